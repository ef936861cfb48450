"""Run a student's code in a confined child of a warm process."""
