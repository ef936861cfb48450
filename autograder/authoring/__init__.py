"""Reading the files beside a master, and recording what its visible checks need."""

from autograder.authoring.variants import Alternative, Mistake, edited

__all__ = ["Alternative", "Mistake", "edited"]
