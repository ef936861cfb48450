"""The student's process: it runs statements and answers requests. The judge trusts none of it.

Each message is one line of JSON: its kind, its value as `Exchange` packs it, and its side effects.
"""

import builtins
import errno
import importlib
import json
import pickle
import random
import signal
import sys
import threading
import warnings
from binascii import a2b_base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple
from functools import partial
from typing import Any, BinaryIO

from autograder.checks.diagnosis import Raised
from autograder.checks.values import shorten
from autograder.run import figures
from autograder.run.exchange import ENCODER, UNSENT, UNSET, Exchange
from autograder.run.interpreter import Interpreter
from autograder.run.operations import operate, operators_of
from autograder.run.tampering import Watch

MAX_WARNINGS = 9


class Child(Exchange):
    """Each request is a method, which gets the reply's side effects and then its arguments."""

    def __init__(self, output_bytes: int, result_bytes: int) -> None:
        self.forget()
        self._output_bytes, self._result_bytes = output_bytes, result_bytes
        self._preloaded = set(sys.modules)
        self._one_callback = threading.RLock()
        self._busy = False
        # Bound now, so that a test which patches `json` does no harm.
        self._loads, self._dumps = json.JSONDecoder().raw_decode, ENCODER.encode

    def connect(self, requests: BinaryIO, replies: BinaryIO) -> None:
        """Serve the judge, for good. All else is made beforehand."""
        self._requests, self._replies = requests, replies
        random.seed(0)  # a fork seeds it anew
        signal.signal(signal.SIGINT, self._interrupt)
        self.serve()

    def serve(self) -> tuple[str, Any]:
        """Answer requests, until the judge sends the outcome of a callback."""
        while True:
            kind, packed, context = self._loads(self._requests.readline().decode())[0]
            if kind in ("return", "raise"):
                return kind, self.unpack(packed)
            effects: dict[str, Any] = {}
            try:
                box = [self.unpack(packed)]
                kind = self._answer(kind, box, context, effects)
                packed = self.pack(box, catch_up=not context.get("brief"))
            except Exception as error:
                kind, packed = "failure", []
                effects |= self._described(error)
            self._send(kind, packed, effects)

    def _answer(
        self, request: str, box: list[Any], context: dict[str, Any], effects: dict[str, Any]
    ) -> str:
        """Puts the result, or the exception, in place of the arguments in `box`."""
        interpreter = self._interpreter
        if "cell" in context:
            interpreter.begin_cell(context["cell"], self._output_bytes)
        if listening := context.get("listening"):
            interpreter.stdout.take(), interpreter.stderr.take()
            interpreter.stdout.room = interpreter.stderr.room = self._result_bytes
        try:
            try:
                self._busy = True
                answer = getattr(self, request)
                if "warned" in context:
                    answer = self._noting_warnings(effects)(answer)
                box.append(answer(effects, *box.pop()))
            finally:
                self._busy = False
            kind = "return"
        except BaseException as error:
            effects |= self._described(error)
            kind, box[:] = "raise", [(error, error.args, _attributes(error))]
            error.__traceback__ = None  # its frames would keep the arguments alive
        if listening:
            effects["printed"] = interpreter.stdout.take(), interpreter.stderr.take()
            interpreter.stdout.room = interpreter.stderr.room = self._output_bytes
        return kind

    @contextmanager
    def _noting_warnings(self, effects: dict[str, Any]) -> Iterator[None]:
        with warnings.catch_warnings(record=True, action="default") as warned:
            try:
                yield
            finally:
                effects["warnings"] = [
                    (self.encode_object(each.category), shorten(str(each.message)))
                    for each in warned[:MAX_WARNINGS]
                ]

    def _send(self, kind: str, packed: list[Any], effects: dict[str, Any]) -> None:
        if self.inexact:
            effects["inexact"], self.inexact = True, False
        self._replies.write(self._dumps([kind, packed, effects]).encode() + b"\n")
        self._replies.flush()

    def _interrupt(self, *_: object) -> None:
        if self._busy:
            raise KeyboardInterrupt

    def _described(self, error: BaseException) -> dict[str, Any]:
        causes = [error]
        while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
            causes.append(cause)
        numbers = {cause.errno for cause in causes if isinstance(cause, OSError)}
        return {
            "raised": astuple(Raised.of(error, self.namespace)),
            "limit": "memory_mb"
            if isinstance(error, MemoryError)
            else "file_mb" * (errno.EFBIG in numbers),
            "refused": any(isinstance(cause, PermissionError) for cause in causes),
            "disk_full": bool(numbers & {errno.ENOSPC, errno.EDQUOT}),
        }

    def _findings(self) -> list[str]:
        return self._watch.findings() if self._watch else []

    def look_up(self, name: str) -> Any:
        """`_` lives among the built-ins, so that a notebook's own `_` hides it."""
        last_value = vars(builtins)[name] if name in ("_", "__") else UNSET
        return self.namespace.get(name, last_value)

    def encode_object(self, value: Any) -> Any:
        """A handle: the object stays here."""
        for number, callback in self._callbacks.items():
            if value is callback:
                return ["callback", number]
        self._objects[id(value)] = value
        if not isinstance(value, type):
            return ["object", id(value), self.encode_object(type(value))]
        bases = [self.encode_object(base) for base in value.__bases__ if base is not object]
        names = str(value.__module__), value.__qualname__
        return ["class", id(value), *names, bases, operators_of(value)]

    def decode_object(self, data: list[Any]) -> Any:
        """The judge is trusted, so it may send pickles."""
        tag, body, *name = data
        if tag == "object":
            return self._objects[body]
        if tag == "callback":
            callback = partial(self._call_back, body)
            vars(callback).update(__name__=name[0], __qualname__=name[0])
            return self._callbacks.setdefault(body, callback)
        return importlib.import_module(body) if tag == "module" else pickle.loads(a2b_base64(body))

    def _call_back(self, number: int, /, *args: Any, **kwargs: Any) -> Any:
        with self._one_callback:
            self._busy = False
            self._send("callback", self.pack([(number, args, kwargs)]), {})
            kind, value = self.serve()
            self._busy = True
        if kind == "raise":
            raise value
        return value

    # The requests.

    def forget(self, _: Any = None) -> None:
        """Start on a new notebook. What the last one did to the libraries stays."""
        self._interpreter = Interpreter()
        super().__init__(self._interpreter.names, first_number=1)
        self._objects: dict[int, Any] = {}  # that the judge has handles to, by id
        self._callbacks: dict[int, Callable[..., Any]] = {}
        self._as_given: dict[str, Any] = {}
        self._watch: Watch | None = None

    def prepare(self, _: Any, seeded: bool, source: str, names: list[str], watch: Any) -> None:
        """Before any of the student's code: right helpers, and the watch for tests run inside."""
        if seeded:
            self.link_random_streams(leading=False)
        self._interpreter.stand_in(source, names)
        self._watch = Watch(watch) if watch is not None else None

    def run(self, effects: dict[str, Any], source: str, shown: bool, given: list[str]) -> None:
        """One statement. If it is the handout's, what it sets is remembered under `given`."""
        self._interpreter.shell.passed_over = False
        self._interpreter.run(source, shown)
        self._as_given |= {name: self.namespace[name] for name in given if name in self.namespace}
        effects["refused"] = self._interpreter.shell.passed_over

    def follow(self, _: Any, fetched: list[str], others: list[str], given: list[str]) -> Any:
        """From now on, send changes to these globals. Returns the `given` ones as they were set."""
        self.sent_names = {name: self.look_up(name) for name in others}
        self.sent_names |= dict.fromkeys(fetched, UNSENT)
        return {name: self._as_given[name] for name in given if name in self._as_given}

    def operate(self, _: Any, name: str, target: Any, args: tuple[Any, ...], *named: Any) -> Any:
        """Do something with an object that the judge has a handle to.

        `named` has the names of any keyword arguments, and then their values.
        """
        count = len(named) // 2
        return operate(name, target, args, dict(zip(named[:count], named[count:], strict=True)))

    def test(self, _: Any, source: str, shown: bool, password: str) -> Any:
        """A whole test cell: the password, its value as text or its error, and any tampering."""
        findings, text, fault = self._findings(), "", ""
        try:
            value = self._interpreter.run(source, shown)
            text = "" if value is None else shorten(repr(value))
        except KeyboardInterrupt, MemoryError, PermissionError:
            raise
        except BaseException as error:
            fault = f"{type(error).__name__}: {Raised.of(error).text.strip()}"
        return password, text, fault, tuple(findings + self._findings())

    def pictures(self, _: Any) -> tuple[bytes, ...]:
        """The figures that the present cell has drawn."""
        return tuple(figures.pictures())

    def imported(self, _: Any, modules: list[str]) -> tuple[str, ...]:
        """Those of these modules that the student's code has loaded."""
        return tuple(
            name for name in modules if name in sys.modules and name not in self._preloaded
        )


def _attributes(error: BaseException) -> dict[str, Any]:
    return {name: value for name, value in vars(error).items() if not name.startswith("_")}
