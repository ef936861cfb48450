"""Grade nbgrader assignments quickly, fairly and in isolation."""
