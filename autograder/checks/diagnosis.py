"""What the public examples say about one function. All of it is plain text, safe to show."""

import linecache
import traceback
from dataclasses import dataclass, field
from typing import Any, Literal

from .values import shorten


@dataclass(frozen=True)
class Finding:
    """A recognised mistake."""

    id: str
    message: str
    lecture: str = ""  # the lecture that addresses it, as its file's stem


@dataclass(frozen=True)
class Counterexample:
    """A public example that fails."""

    call: str  # the inputs, written as code
    expected: str
    got: str
    broken: str  # the property that broke, in words


@dataclass(frozen=True)
class Raised:
    """An exception, in words."""

    kind: str
    text: str
    line: str  # the student's own line of code

    @classmethod
    def of(cls, error: BaseException, student: dict[str, Any] | None = None) -> "Raised":
        """`student` is the namespace of the code whose line is to be quoted."""
        if isinstance(error, StudentError):
            return error.raised
        lines = [
            linecache.getline(frame.f_code.co_filename, number or 0).strip()
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_globals is student
        ]
        return cls.bounded(type(error).__name__, str(error), "".join(lines[-1:]))

    @classmethod
    def bounded(cls, kind: str, text: str, line: str) -> "Raised":
        """Cut to a length that a page can show."""
        return cls(shorten(kind, 80), shorten(text), shorten(line))


class StudentError(Exception):
    """Stands for an exception that has been put into words already."""

    def __init__(self, raised: Raised) -> None:
        self.raised = raised


class Stopped(BaseException):
    """Ends code that ran for too long. An `except Exception` of the student's lets it pass."""

    line = ""  # the student's own, where it was
    example: Any = None


@dataclass(frozen=True)
class Diagnosis:
    """How a function does on the public examples, and why."""

    state: Literal["passed", "not_attempted", "failed"]
    mistakes: list[Finding] = field(default_factory=list)
    example: Counterexample | None = None
    raised: Raised | None = None
    behaviour: str = ""  # equal for functions that fail in the same way
