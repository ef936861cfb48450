"""Handles: what a test holds in place of an object that stays in the student's process.

Each of the student's classes gets a mirror here, with the same name, bases and operators. None of
their code is in it, and nothing is imported on their word.
"""

import operator
import sys
from collections.abc import Callable, Collection
from types import GeneratorType
from typing import Any

import numpy as np

from autograder.run.operations import ARITHMETIC, OPERATORS, WITH_OPERAND

Send = Callable[[str, Any, tuple[Any, ...], dict[str, Any]], Any]
# No other special name is fetched: numpy would take `__array_interface__` for an address here.
SPECIAL_ATTRIBUTES = {"__name__", "__qualname__", "__doc__", "__dict__", "__wrapped__"}


def _forwarded(operation: str) -> Callable[..., Any]:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self.__handles__.operate(operation, self, args, kwargs)

    return method


def _get(self: Any, name: str) -> Any:
    if name.startswith("__") and name not in SPECIAL_ATTRIBUTES:
        raise AttributeError(name)
    return self.__handles__.operate("getattr", self, (name,), {})


def _as_array(self: Any, dtype: Any = None, copy: Any = None) -> Any:
    return np.asarray(self.__handles__.operate("__array__", self, (), {}), dtype)


METHODS = {name: _forwarded(name) for name in OPERATORS} | {"__array__": _as_array}
DOCSTRING = property(lambda self: _get(self, "__doc__"))


class Mirror(type):
    """The type of a handle to a class."""

    __real__: type | None = None  # the same class, if one of the master's libraries has it
    __doc__ = DOCSTRING
    __getattr__, __setattr__, __dir__ = _get, _forwarded("setattr"), _forwarded("dir")
    __call__, __getitem__ = METHODS["__call__"], METHODS["__getitem__"]
    __hash__ = type.__hash__

    def __eq__(cls, other: object) -> bool:
        return other is cls or (other is not None and other is cls.__real__)


class Handle:
    """The base of every mirror."""

    __getattr__, __dir__ = _get, _forwarded("dir")
    __setattr__, __delattr__ = _forwarded("setattr"), _forwarded("delattr")
    __dict__ = property(lambda self: _get(self, "__dict__"))  # type: ignore[assignment]

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # type: ignore[override]
        """So that `isinstance` knows a library's class."""
        mirrors = (kind for kind in type(self).__mro__ if type(kind) is Mirror)
        return next((kind.__real__ for kind in mirrors if kind.__real__), type(self))


class Handles:
    """The handles to one process, and the rule for what a test may leave to their objects."""

    def __init__(self, send: Send, libraries: Collection[str], signs: set[str]) -> None:
        self._send, self._libraries, self._signs = send, libraries, signs
        self._by_number: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by the handle's id
        self.allowed: frozenset[str] | None = None  # what the test asked of the solution's objects
        self.asked: set[str] = set()

    def number(self, value: Any) -> int | None:
        """What the other process calls this value, if it is a handle."""
        return self.numbers.get(id(value))

    def decode(self, data: list[Any]) -> Any:
        """The handle for an object or a class, as the child describes it."""
        tag, number, *details = data
        if number not in self._by_number:
            if tag == "class":
                made = self._class(*details)
            else:
                kind = self.decode(details[0])
                made = kind.__new__(kind)
            self._by_number[number], self.numbers[id(made)] = made, number
        handle = self._by_number[number]
        if (handle if tag == "class" else type(handle)).__name__ != "function":
            self._signs.add("indirect")
        return handle

    def operate(self, name: str, target: Any, args: tuple[Any, ...], kwargs: Any) -> Any:
        """An object must not be shown the expected value, and then say that it agrees."""
        if name != "__call__":
            self._signs.add("indirect")
        if name in WITH_OPERAND:
            with_tests_data = name in ("__eq__", "__ne__") and self.number(args[0]) is None
            if with_tests_data or not self._allows(name):
                return self._on_data(name, target, args[0])
        elif name == "getattr" and args[0] not in SPECIAL_ATTRIBUTES and not self._allows(args[0]):
            if (data := self._data(target)) is target:
                raise AttributeError(args[0])
            return getattr(data, args[0])
        return self._send(name, target, args, kwargs)

    def _allows(self, name: str) -> bool:
        self.asked.add(name)
        return self.allowed is None or name in self.allowed

    def _data(self, value: Any) -> Any:
        """The number, array or container that a handle stands for; else the value itself."""
        if self.number(value) is None:
            return value
        self._signs.add("inexact")
        data = self._send("data", value, (), {})
        return data if self.number(data) is None else value

    def _on_data(self, name: str, target: Any, other: Any) -> Any:
        operands = [self._data(target), self._data(other)]
        if name == "__contains__" and operands[0] is target:
            return any(item == other for item in target)
        if any(self.number(operand) is not None for operand in operands):
            return NotImplemented
        if name[2] == "r" and name[3:-2] in ARITHMETIC:
            name, operands = f"__{name[3:]}", operands[::-1]
        return getattr(operator, name, divmod)(*operands)

    def _class(self, module: str, name: str, bases: list[Any], operators: list[str]) -> type:
        real = self._loaded_class(module, name)
        if real and issubclass(real, BaseException):
            return real
        parents = [self.decode(base) for base in bases]
        if not any(type(parent) is Mirror for parent in parents):
            parents.append(Handle)
        members: dict[str, Any] = {operator: METHODS[operator] for operator in operators}
        members |= {"__handles__": self, "__real__": real, "__doc__": DOCSTRING}
        members |= {"__module__": module, "__qualname__": name}
        return Mirror(name.rpartition(".")[2], tuple(parents), members)

    def _loaded_class(self, module: str, name: str) -> type | None:
        if (module, name) == ("builtins", "generator"):
            return GeneratorType
        if module.partition(".")[0] in self._libraries and module in sys.modules:
            found = vars(sys.modules[module]).get(name)
            if isinstance(found, type) and found.__module__.partition(".")[0] in self._libraries:
                return found
        return None
