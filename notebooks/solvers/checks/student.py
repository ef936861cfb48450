"""A student's function, called in their own notebook as the grader would call it."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from .diagnosis import Raised, StudentError
from .values import simplified


class Sink(io.TextIOBase):
    """Drops what is printed, and remembers that something was."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


class StudentFunction:
    """Keeps prints out of the check, and notes the student's own line when it raises."""

    def __init__(self, function: Callable[..., Any], namespace: dict[str, Any]):
        self.function = function
        self.namespace = namespace
        self.output = Sink()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            with redirect_stdout(self.output), redirect_stderr(self.output):
                value = self.function(*args, **kwargs)
        except (Exception, SystemExit) as error:
            raise StudentError(Raised.of(error, self.namespace)) from None
        return simplified(value)
