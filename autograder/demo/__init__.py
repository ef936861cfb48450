"""A made-up class, built from an assignment's own right and wrong solutions."""
