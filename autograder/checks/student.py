"""A student's function, called in their own notebook as the grader would call it."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from .diagnosis import Raised, Stopped, StudentError
from .values import simplified
from .watchdog import within


class Sink(io.TextIOBase):
    """Drops what is printed, and remembers that something was."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


class StudentFunction:
    """Keeps prints out of the check, stops an endless loop, and notes the student's own line."""

    def __init__(self, function: Callable[..., Any], namespace: dict[str, Any], seconds: float):
        self.function = function
        self.namespace = namespace
        self.seconds = seconds
        self.output = Sink()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            with redirect_stdout(self.output), redirect_stderr(self.output):
                value = within(self.seconds, lambda: self.function(*args, **kwargs))
        except Stopped as stopped:
            stopped.line = Raised.of(stopped, self.namespace).line
            raise
        except (Exception, SystemExit) as error:
            raise StudentError(Raised.of(error, self.namespace)) from None
        return simplified(value)
