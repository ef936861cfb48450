"""The student's process: it runs statements and answers calls. The judge trusts none of it.

Requests are pickles, since they come from the judge. Replies are one line of JSON each.
"""

import __future__

import builtins
import errno
import io
import json
import pickle
import random
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np

from autograder.checks.plain import encode

STUDENT_FILE = "<student {}>"
MAX_TEXT = 500


class Printed(io.RawIOBase):
    """Keeps the start of what is printed, and drops a flood at almost no cost."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data[: max(self.room, 0)]
        self.room -= len(data)
        return len(data)

    def take(self) -> str:
        text, self.kept = self.kept.decode(errors="replace"), bytearray()
        return text


class NoShell:
    """Stands in for IPython: magics and shell commands do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


class Session:
    def __init__(self, output_bytes: int) -> None:
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        self.names = vars(main)
        self.stand_ins: dict[str, Any] = {}
        self.sources: dict[str, list[str]] = {}
        self.printed = Printed(output_bytes)
        self._capture_output()
        vars(builtins).update(get_ipython=NoShell, display=lambda *args, **kwargs: None)
        seed_everything()

    def _capture_output(self) -> None:
        stream = io.TextIOWrapper(self.printed, "utf-8", "replace", write_through=True)  # type: ignore[type-var]
        sys.stdout, real_print = stream, print

        def print_unless_full(*args: Any, file: Any = None, **options: Any) -> None:
            if self.printed.room > 0 or (file or sys.stdout) not in (stream, sys.stderr):
                real_print(*args, file=file, **options)

        builtins.print = print_unless_full  # type: ignore[assignment]

    def run(self, source: str) -> None:
        filename = STUDENT_FILE.format(len(self.sources))
        self.sources[filename] = source.split("\n")
        try:
            exec(
                compile(source, filename, "exec", __future__.annotations.compiler_flag), self.names
            )
        finally:
            self.names.update(self.stand_ins)

    def stand_in(self, source: str, names: list[str]) -> None:
        """Put right helpers in place of the student's own."""
        namespace: dict[str, Any] = {}
        exec(source, namespace)
        self.stand_ins = {name: namespace[name] for name in names}
        self.names.update(self.stand_ins)

    def get(self, name: str) -> Any:
        if name not in self.names:
            raise NameError(f"name {name!r} is not defined")
        value = self.names[name]
        return {"function": True} if callable(value) else {"value": encode(value)}

    def call(self, name: str, arguments: bytes, deleted: list[str]) -> Any:
        args, kwargs = given = pickle.loads(arguments)
        before = pickle.dumps(given)
        function = self.names[name]
        put_away = {name: self.names.pop(name) for name in deleted if name in self.names}
        try:
            reply = {"value": encode(function(*args, **kwargs))}
        finally:
            self.names.update(put_away)
        if pickle.dumps(given) != before:
            reply["arguments"] = [_encode_changed(value) for value in (*args, *kwargs.values())]
        return reply

    def loaded(self, modules: list[str]) -> list[str]:
        return [module for module in modules if module in sys.modules]

    def describe(self, error: BaseException) -> dict[str, Any]:
        frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        lines = [self.sources[file][number - 1] for file, number in frames if file in self.sources]
        return {
            "kinds": [kind.__name__ for kind in type(error).__mro__],
            "text": str(error)[:MAX_TEXT],
            "line": lines[-1].strip()[:MAX_TEXT] if lines else "",
            "file_too_large": getattr(error, "errno", None) == errno.EFBIG,
        }


def _encode_changed(value: Any) -> Any:
    return encode(value) if isinstance(value, np.ndarray | list | dict | set) else None


def seed_everything() -> None:
    """The same submission must always earn the same points."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]


def serve(requests: BinaryIO, replies: BinaryIO, output_bytes: int) -> None:
    session = Session(output_bytes)
    # Bound now, so that a notebook which happens to rebind these in `json` does no harm.
    load, dumps = pickle.load, json.dumps
    while True:
        action, *details = load(requests)
        try:
            reply = dumps([getattr(session, action)(*details), None, session.printed.take()])
        except BaseException as error:
            reply = dumps([None, session.describe(error), session.printed.take()])
        replies.write(reply.encode() + b"\n")
        replies.flush()
