"""The visible checks. Students get a copy of this package, so it needs only numpy."""
