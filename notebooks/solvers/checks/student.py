"""A student's function, called in their own notebook as the grader would call it."""

import io
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from .serialization import decode, encode


class Sink(io.TextIOBase):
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
            noted = RuntimeError(str(error))
            vars(noted).update(student_kind=type(error).__name__, student_line=self._line(error))
            raise noted from None
        return decode(encode(value))

    def _line(self, error: BaseException) -> str:
        own = [
            (frame.f_code.co_filename, number)
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_globals is self.namespace
        ]
        return linecache.getline(*own[-1]).strip() if own else ""
