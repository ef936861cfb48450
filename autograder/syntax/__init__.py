"""Notebook cells as Python statements, and which of them a name depends on."""
