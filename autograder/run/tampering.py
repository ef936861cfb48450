"""Notice the usual ways to sway a test that runs inside the student's process."""

import contextlib
import importlib
import sys
from collections.abc import Iterator
from typing import Any

from autograder.run.interpreter import CELL_FILE

ALWAYS_WATCHED = ["builtins", "math", "numpy", "numpy.testing", "pandas.testing", "unittest"]


class Watch:
    """Made before any of the student's code runs."""

    def __init__(self, imports: list[str]) -> None:
        self._holders: list[Any] = []
        for name in ALWAYS_WATCHED + imports:
            if name.partition(".")[0] in sys.modules:
                with contextlib.suppress(ImportError):
                    self._holders.append(importlib.import_module(name))
        if "unittest" in sys.modules:
            self._holders.append(sys.modules["unittest"].TestCase)
        self._before = [
            {name: value for name, value in vars(holder).items() if callable(value)}
            for holder in self._holders
        ]

    def findings(self) -> list[str]:
        """The library functions that have been replaced, and the classes that equal anything."""
        replaced = [
            f"{holder.__name__}.{name}"
            for holder, before in zip(self._holders, self._before, strict=True)
            for name, value in before.items()
            if vars(holder).get(name) is not value
        ]
        return replaced + [kind.__name__ for kind in _classes() if _equals_anything(kind)]


def _classes() -> Iterator[type]:
    seen, waiting = set(), [object]
    while waiting:
        for kind in type.__subclasses__(waiting.pop()):
            if id(kind) not in seen:
                seen.add(id(kind))
                waiting.append(kind)
                yield kind


def _equals_anything(kind: Any) -> bool:
    equals = vars(kind).get("__eq__")
    file = getattr(getattr(equals, "__code__", None), "co_filename", "")
    try:
        return file.startswith(CELL_FILE[:5]) and bool(kind.__eq__(None, object()))
    except Exception:  # an honest one looks at its operands
        return False
