"""Write results down: the gradebook, the notebooks for marking, and the grades table."""
