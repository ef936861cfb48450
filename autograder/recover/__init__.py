"""Find a student's answers in a notebook by what the cells hold, not by their metadata."""
