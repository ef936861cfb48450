"""Grade on Gradescope with the same engine: the zip, and what runs inside it."""
