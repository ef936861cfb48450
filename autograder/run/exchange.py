"""Values between two processes, so that both see what one process would.

Data is copied. A copy of something mutable stays linked to its original for as long as both sides
hold it: each message carries the changes since the last one. Each side has its own way to send what
is not data.
"""

import pickle
import random
import sys
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass
from itertools import count
from operator import is_
from typing import Any

import numpy as np

from autograder.checks.serialization import NotData, decode, encode

CONTAINERS = {"list", "dict", "set"} | {
    f"collections.{name}" for name in ("Counter", "OrderedDict", "defaultdict", "deque")
}
MUTABLE = CONTAINERS | {
    *("array", "numpy.ndarray", "numpy.matrix", "bytearray", "array.array", "pickled"),
    *("pandas.DataFrame", "pandas.Series", "numpy.Generator", "numpy.RandomState", "random.Random"),
}
OBJECT_TAGS = {"object", "class", "callback", "pickled", "imported", "module"}
AS_THEY_ARE = frozenset({type(None), bool, float, str})
UNSET: Any = object()
UNSENT: Any = object()  # in `sent_names`, for a global that the other side has yet to get


@dataclass(slots=True)
class Link:
    """An object that the other side has a copy of, and its state as that side knows it."""

    value: Any
    tag: str
    state: Any = None

    def look(self) -> Any:
        """The object's present state."""
        value = self.value
        if self.tag == "array":
            return value.shape, value.tobytes()
        if self.tag in CONTAINERS:
            return [*value, *value.values()] if isinstance(value, dict) else list(value)
        return list(value.flat) if self.tag == "numpy.ndarray" else pickle.dumps(value)

    def changed(self) -> bool:
        """What a container holds has links of its own, so only its identity counts here."""
        try:
            now = self.look()
        except Exception:  # it was given something that cannot be pickled
            return True
        if type(now) is list:
            return len(now) != len(self.state) or not all(map(is_, now, self.state))
        return bool(now != self.state)


class Exchange(ABC):
    """One side. The two number their links apart, one from 0 and one from 1."""

    def __init__(self, namespace: dict[str, Any], first_number: int) -> None:
        self.namespace = namespace
        self.sent_names: dict[str, Any] = {}  # globals kept in step, as the other side has them
        self.inexact = False  # something happened that the copies do not show
        self._links: dict[int, Link] = {}
        self._numbers: dict[int, int] = {}  # by the object's id
        self._next = count(first_number, 2)
        self._fresh: list[int] = []

    @abstractmethod
    def encode_object(self, value: Any) -> Any:
        """For a value that is not data."""

    @abstractmethod
    def decode_object(self, data: list[Any]) -> Any:
        """For what the other side's `encode_object` made."""

    def handle_number(self, value: Any) -> int | None:
        """If the value stands for an object of the other side's, that object's number."""
        return None

    def accepts(self, name: str) -> bool:
        """Whether the other side may set this global."""
        return True

    def link_random_streams(self, leading: bool) -> None:
        """Both sides must call this. The streams of the `leading` one count."""
        self._link(-1, np.random.mtrand._rand, "numpy.RandomState")  # type: ignore[attr-defined]
        self._link(-2, random._inst, "random.Random")  # type: ignore[attr-defined]
        if leading:
            self._links[-1].state = self._links[-2].state = None

    @property
    def has_links(self) -> bool:
        """Whether a change on one side could still matter to the other."""
        return bool(self._links)

    def pack(self, box: list[Any], catch_up: bool = True) -> list[Any]:
        """Takes the value out of `box`, so that what only the message held is let go."""
        self._fresh = []
        try:
            changed = [n for n, link in self._links.items() if link.changed()] if catch_up else []
            changes = [(number, self._change(number)) for number in changed]
            renamed = self._renamed() if catch_up else {}
            names = {name: self._variable(value) for name, value in renamed.items()}
            body = self._encode(box.pop())
        except BaseException:
            self._unlink(self._fresh)
            raise
        self.sent_names.update(renamed)
        del renamed
        dropped = [number for number, change in changes if change is None]
        self._unlink(dropped)
        for number in set(changed).difference(dropped):
            self._links[number].state = self._links[number].look()
        return [changes, names, body, dropped + self._let_go() if catch_up else []]

    def unpack(self, packed: list[Any]) -> Any:
        """Apply the other side's changes, and return its value."""
        changes, names, body, dropped = packed
        for number, change in changes:
            if change is not None:
                link = self._links[number]
                overwrite(link.value, decode(change, self._decode))
                link.state = link.look()
        for name, variable in names.items():
            value = self._decode(variable[0]) if variable else UNSET
            if self.accepts(name):
                self.namespace.pop(name, None)
                self.namespace.update({name: value} if variable else {})
                if name in self.sent_names:
                    self.sent_names[name] = value
        value = self._decode(body)
        self._unlink(dropped)
        return value

    def _renamed(self) -> dict[str, Any]:
        now = ((name, self.look_up(name), old) for name, old in self.sent_names.items())
        return {name: value for name, value, old in now if value is not old}

    def look_up(self, name: str) -> Any:
        """The value of a global, or `UNSET`."""
        return self.namespace.get(name, UNSET)

    def _variable(self, value: Any) -> list[Any]:
        return [] if value is UNSET else [self._encode(value)]

    def _change(self, number: int) -> Any:
        try:
            return encode(self._links[number].value, self._encode)
        except NotData:
            self.inexact = True
            del self._numbers[id(self._links[number].value)]  # from here on it is another object
            return None

    def _encode(self, value: Any) -> Any:
        if type(value) in AS_THEY_ARE:
            return value
        if id(value) in self._numbers:
            return ["link", self._numbers[id(value)]]
        if (remote := self.handle_number(value)) is not None:
            return ["object", remote]
        try:
            data = encode(value, self._encode)
        except NotData:
            data = self.encode_object(value)
        if type(data) is not list or not _is_mutable(data[0]):
            return data
        if data[0] == "array" and value.base is not None:
            self._notice_view(value)
        self._fresh.append(number := next(self._next))
        self._link(number, value, data[0])
        return ["new", number, data]

    def _notice_view(self, array: np.ndarray) -> None:
        arrays = (link.value for link in self._links.values() if link.tag == "array")
        self.inexact |= any(np.may_share_memory(array, other) for other in arrays)

    def _decode(self, data: Any) -> Any:
        if type(data) is not list:
            return decode(data)
        if data[0] == "link":
            return self._links[data[1]].value
        if data[0] == "new":
            if not _is_mutable(data[2][0]):
                raise NotData("only mutable data is linked")
            value = self._decode(data[2])
            self._link(data[1], value, data[2][0])
            return value
        return self.decode_object(data) if data[0] in OBJECT_TAGS else decode(data, self._decode)

    def _link(self, number: int, value: Any, tag: str) -> None:
        link = self._links[number] = Link(value, tag)
        link.state = link.look()
        self._numbers[id(value)] = number

    def _unlink(self, numbers: list[int]) -> None:
        for number in numbers:
            if link := self._links.pop(number, None):
                self._numbers.pop(id(link.value), None)

    def _let_go(self) -> list[int]:
        """Unlink what nothing else on this side holds. Containers come before their contents."""
        unused = []
        for number in reversed(list(self._links)):
            if sys.getrefcount(self._links[number].value) <= ONLY_THE_LINK:
                self._unlink([number])
                unused.append(number)
        return unused


def overwrite(original: Any, new: Any) -> None:
    """Make an object look like another of its type, in place."""
    if type(original) is not type(new):
        raise TypeError("an object cannot change its type")
    if isinstance(original, np.ndarray):
        if original.shape != new.shape:
            original.resize(new.shape, refcheck=original.size != new.size)
        original[...] = new
    elif isinstance(original, np.random.Generator):
        original.bit_generator.state = new.bit_generator.state
    elif hasattr(original, "__setstate__"):
        original.__setstate__(new.__getstate__())
    elif type(original).__module__.startswith("scipy."):
        vars(original).update(vars(new))
    elif isinstance(original, dict | set | deque):
        original.clear()
        original.extend(new) if isinstance(original, deque) else original.update(new)
    else:
        original[:] = new


def _is_mutable(tag: str) -> bool:
    return tag in MUTABLE or tag.startswith("scipy.")


_PROBE = Link([], "list")
ONLY_THE_LINK = sys.getrefcount(_PROBE.value)
