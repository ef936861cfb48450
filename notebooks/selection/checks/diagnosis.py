"""What the public examples say about one function. All of it is plain text, safe to show."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """A recognised mistake."""

    id: str
    message: str
    lecture: str = ""  # the lecture that addresses it, as its file's stem


@dataclass(frozen=True)
class Counterexample:
    call: str  # the inputs, written as code
    expected: str
    got: str
    broken: str  # the property that broke, in words


@dataclass(frozen=True)
class Raised:
    kind: str
    text: str
    line: str  # the student's own line of code


@dataclass(frozen=True)
class Diagnosis:
    state: Literal["passed", "not_attempted", "failed"]
    mistakes: list[Finding] = field(default_factory=list)
    example: Counterexample | None = None
    raised: Raised | None = None
    behaviour: str = ""  # equal for functions that fail in the same way
