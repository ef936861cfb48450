"""The judge's side of the line to a student's process. Nothing that comes over it is believed."""

import builtins
import contextlib
import io
import pickle
import sys
import warnings
from binascii import b2a_base64
from collections.abc import Callable, Collection, Iterable
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from autograder.checks.diagnosis import Raised
from autograder.judge.handles import Handle, Handles, Mirror
from autograder.run.connection import Allowance, Connection, LimitHit
from autograder.run.exchange import UNSENT, Exchange

IGNORE_ALL = ("ignore", None, Warning, None, 0)  # a judge's own filter of warnings


class BridgeFailure(BaseException):
    """A test did what cannot be done across two processes. No `except Exception` may hide that."""


class Bridge(Exchange):
    """Makes requests of one child, and gives their results and exceptions as if they were local.

    `signs` collects what may have set a result apart from that in one process: "indirect" (more
    than calls with data), "inexact" (a copy did not follow its original) and "refused".
    """

    def __init__(
        self, connection: Connection, namespace: dict[str, Any], libraries: Collection[str]
    ) -> None:
        super().__init__(namespace, first_number=0)
        self.connection = connection
        self.signs: set[str] = set()
        self.handles = Handles(self._operate, libraries, self.signs)
        self._handle_numbers = self.handles.numbers
        self.allowance = Allowance(0)
        self.stopped: LimitHit | BridgeFailure | None = None  # even if a test has caught it
        self.raised: Raised | None = None  # the last exception, in the child's words
        self.requests = 0
        self.disk_full = False
        self._quiet, self._filters = (sys.stdout, sys.stderr), warnings.filters
        self._callbacks: list[Callable[..., Any]] = []
        self._accepted: frozenset[str] = frozenset()
        self._following: tuple[frozenset[str], ...] | None = None

    def begin(self, allowance: Allowance) -> None:
        """Start on a test or a statement, whatever became of the last one."""
        self.allowance, self.stopped = allowance, None
        self.requests = self.connection.traffic = 0
        self.signs.clear()

    def request(self, kind: str, *args: Any, **context: Any) -> Any:
        """Call one of the methods of `Child`."""
        if self.stopped:
            raise self.stopped
        if (sys.stdout, sys.stderr) != self._quiet:
            context["listening"] = True
        self.requests += 1
        try:
            kind, value = self._exchange(kind, args, context)
            while kind == "callback":
                kind, value = self._exchange(*self._call_back(*value), context)
        except (LimitHit, BridgeFailure) as stop:
            self.stopped = stop
            raise
        if kind == "raise":
            raise value
        return value

    def follow(
        self,
        fetched: frozenset[str],
        shared: frozenset[str] = frozenset(),
        returned: frozenset[str] = frozenset(),
        as_given: frozenset[str] = frozenset(),
    ) -> None:
        """Fetch some globals, and keep them in step; send `shared` ones, and take `returned` ones.

        Those `as_given` are fetched as the handout set them.
        """
        if self._following == (wanted := (fetched, shared, returned, as_given)):
            return
        self._accepted = (fetched - as_given) | returned
        given = self.request("follow", *map(sorted, (fetched - as_given, returned, as_given)))
        self.namespace.update({name: given[name] for name in as_given if name in given})
        # Or Python's own would pass the test in place of a missing answer.
        self.namespace.update(
            dict.fromkeys((fetched & vars(builtins).keys()) - self.namespace.keys())
        )
        self.sent_names = {name: self.look_up(name) for name in self._accepted | shared}
        self._following = () if self.signs else wanted

    def unfollow(self, lending: Iterable[str] = ()) -> None:
        """Send the last changes, and the globals that a test is `lending` to the cells below."""
        self.sent_names |= dict.fromkeys(lending, UNSENT)
        if self._following is not None or self.sent_names:
            try:
                self.request("follow", (), (), ())
            finally:
                for name in self._following[0] if self._following else self._accepted:
                    self.namespace.pop(name, None)
                self.sent_names, self._accepted, self._following = {}, frozenset(), None

    def accepts(self, name: str) -> bool:
        """A student's code must not set the test's own names."""
        return name in self._accepted

    def encode_object(self, value: Any) -> Any:
        """A function of the test's stays here. A library's object goes as a pickle."""
        self.signs.add("indirect")
        if isinstance(value, ModuleType):
            return ["module", value.__name__]
        try:
            file = io.BytesIO()
            _LibraryPickler(file).dump(value)
        except Exception:
            if not callable(value) or isinstance(value, type | Handle):
                what = "class" if isinstance(value, type) else type(value).__name__
                raise BridgeFailure(f"it hands over a {what} of its own") from None
            if not any(value is known for known in self._callbacks):
                self._callbacks.append(value)
            number = [known is value for known in self._callbacks].index(True)
            return ["callback", number, str(getattr(value, "__name__", "callback"))]
        tag = "imported" if hasattr(value, "__name__") and callable(value) else "pickled"
        return [tag, b2a_base64(file.getvalue()).decode()]

    def decode_object(self, data: list[Any]) -> Any:
        """Never a pickle."""
        if data[0] not in ("object", "class", "callback"):
            raise ValueError("a child may not send that")
        return self._callbacks[data[1]] if data[0] == "callback" else self.handles.decode(data)

    def _operate(self, name: str, target: Any, args: tuple[Any, ...], kwargs: Any) -> Any:
        # A hash is needed in the middle of reading a set, when the copies are not yet in step.
        context = {"brief": True} if name == "__hash__" else {}
        if warnings.filters is not self._filters or warnings.filters[:1] != [IGNORE_ALL]:
            context["warned"] = True  # the test has its own filters, and they decide
        return self.request("operate", name, target, args, *kwargs, *kwargs.values(), **context)

    def _call_back(self, number: int, args: Any, kwargs: Any) -> tuple[str, Any]:
        try:
            return "return", self._callbacks[number](*args, **kwargs)
        except Exception as error:
            return "raise", error

    def _exchange(self, kind: str, value: Any, context: dict[str, Any]) -> tuple[str, Any]:
        try:
            packed = self.pack([value], catch_up="brief" not in context)
        except Exception as error:
            self._fail(error)
        reply = self.connection.ask([kind, packed, context], self.allowance)
        try:
            kind, value, effects = self._read(*reply)
        except Exception as error:
            self._fail(error)
        if self.allowance.seconds <= 0:
            if kind == "callback":  # the child would wait for its outcome
                self.connection.close()
            raise LimitHit(self.allowance.limit)
        if effects:
            self._apply(effects)
        return kind, value

    def _read(self, kind: str, packed: Any, effects: Any) -> tuple[str, Any, dict[str, Any]]:
        if effects.get("limit") in ("memory_mb", "file_mb"):
            self.connection.close()  # what the code had built up goes with the child
            raise LimitHit(effects["limit"])
        if "raised" in effects:
            self.raised = Raised.bounded(*map(str, effects["raised"]))
        if kind not in ("return", "raise", "callback"):
            raise ValueError(self.raised and self.raised.text)
        was_indirect = "indirect" in self.signs
        value = self.unpack(packed)
        if "warnings" in effects:
            warned = effects["warnings"]
            effects["warnings"] = [(self.handles.decode(kind), str(text)) for kind, text in warned]
        if kind == "raise":
            value = _rebuilt(*value)
            if not was_indirect and type(type(value)) is not Mirror:
                self.signs.discard("indirect")
        elif kind == "callback":
            number, args, kwargs = value
            value = int(number), tuple(args), dict(kwargs)
        if self.inexact or effects.get("inexact"):
            self.signs.add("inexact")
            self.inexact = False
        return kind, value, effects

    def _apply(self, effects: dict[str, Any]) -> None:
        self.disk_full |= bool(effects.get("disk_full"))
        if effects.get("refused"):
            self.signs.add("refused")
        for stream, text in zip((sys.stdout, sys.stderr), effects.get("printed", ()), strict=False):
            stream.write(text)
        for category, text in effects.get("warnings", ()):
            real = (kind for kind in category.__mro__ if type(kind) is not Mirror)
            warnings.warn(text, next(real), stacklevel=7)

    def _fail(self, error: Exception) -> NoReturn:
        """The two sides' copies may be out of step, so this child is of no more use."""
        self.connection.close()
        raise BridgeFailure(f"a value does not travel: {type(error).__name__}: {error}") from None


def _rebuilt(error: Any, args: tuple[Any, ...], attributes: dict[str, Any]) -> BaseException:
    """A handle to an exception is an exception already, but an empty one."""
    kind = type(error)
    if kind.__module__ == "builtins" and type(kind) is not Mirror:
        with contextlib.suppress(Exception):
            error = kind(*args)
    BaseException.args.__set__(error, args)  # type: ignore[attr-defined]
    if type(kind) is not Mirror:
        vars(error).update({k: v for k, v in attributes.items() if not hasattr(kind, k)})
    return error


class _LibraryPickler(pickle.Pickler):
    """What the tests define would be looked up among the student's names."""

    def reducer_override(self, value: Any) -> Any:
        is_handle = issubclass(type(value), Handle | Mirror)
        if is_handle or (isinstance(value, type | FunctionType) and value.__module__ == "__main__"):
            raise pickle.PicklingError
        return NotImplemented
