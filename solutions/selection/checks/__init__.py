"""The visible checks. Students get a copy of this package, so it needs only numpy."""

from .notebook import check, ready, summary
from .question import Example, Question
from .trial import Trial

__all__ = ["Example", "Question", "Trial", "check", "ready", "summary"]
