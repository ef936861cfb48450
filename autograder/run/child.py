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
import warnings
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np

from autograder.checks.serialization import NotData, encode, numbered

STUDENT_FILE = "<student {}>"
MAX_TEXT = 500
RECURSION_LIMIT = 10_000  # the notebook may have raised it, in a statement that is not run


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


class Interpreter:
    def __init__(self, output_bytes: int) -> None:
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        self.names = vars(main)
        self.stand_ins: dict[str, Any] = {}
        self.sources: dict[str, list[str]] = {}
        self.printed = Printed(output_bytes)
        self._capture_output()
        vars(builtins).update(get_ipython=NoShell, display=lambda *args, **kwargs: None)
        sys.setrecursionlimit(RECURSION_LIMIT)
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

    def get(self, name: str, fetched: list[str]) -> Any:
        if name not in self.names:
            raise NameError(f"name {name!r} is not defined")
        value, known = self.names[name], [self.names.get(other) for other in fetched]
        return {"function": True} if callable(value) else {"value": encode(value, numbered(known))}

    def call(self, name: str, arguments: bytes, deleted: list[str], state: Any) -> Any:
        args, kwargs, shared = pickle.loads(arguments)
        inputs = [*args, *kwargs.values(), *shared.values()]
        before, function = pickle.dumps(inputs), self.names[name]
        self.names.update(shared)
        put_away = {name: self.names.pop(name) for name in deleted if name in self.names}
        if state:
            random.setstate(state[0])
            np.random.set_state(state[1])
        reply: dict[str, Any] = {}
        with warnings.catch_warnings(record=True, action="default") as warned:
            try:
                reply["value"] = encode(function(*args, **kwargs), numbered(inputs))
            except BaseException as error:
                reply["error"] = self.describe(error)
        self.names.update(put_away)
        after = [*args, *kwargs.values(), *map(self.names.get, shared)]
        if pickle.dumps(after) != before:
            reply["inputs"] = list(map(_encode_changed, after))
        if state:
            reply["random"] = encode((random.getstate(), np.random.get_state()))
        if warned:
            reply["warnings"] = [
                (w.category.__name__, str(w.message)[:MAX_TEXT]) for w in warned[:9]
            ]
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
    if isinstance(value, np.random.Generator):
        return encode(value.bit_generator.state)
    if isinstance(value, np.random.RandomState | random.Random):
        return encode(value.getstate() if isinstance(value, random.Random) else value.get_state())
    try:
        return None if isinstance(value, Iterator) else encode(value)
    except NotData:
        return None


def seed_everything() -> None:
    """The same submission must always earn the same points."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]


def serve(requests: BinaryIO, replies: BinaryIO, output_bytes: int) -> None:
    interpreter = Interpreter(output_bytes)
    # Bound now, so that a notebook which happens to rebind these in `json` does no harm.
    load, dumps = pickle.load, json.dumps
    while True:
        action, *details = load(requests)
        try:
            reply = dumps(
                [getattr(interpreter, action)(*details), None, interpreter.printed.take()]
            )
        except BaseException as error:
            reply = dumps([None, interpreter.describe(error), interpreter.printed.take()])
        replies.write(reply.encode() + b"\n")
        replies.flush()
