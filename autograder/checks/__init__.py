"""The visible checks. Students get a copy of this package, so it needs only numpy."""

# The grader's processes use only the smaller modules.
__lazy_modules__ = ["autograder.checks.notebook"]

from .notebook import check, example, ready, summary
from .question import Example, OwnResult, Question
from .trial import Trial

__all__ = ["Example", "OwnResult", "Question", "Trial", "check", "example", "ready", "summary"]
