"""Values between two processes, so that both see what one process would.

Data is copied. A copy of something mutable stays linked to its original for as long as both sides
hold it: each message carries the changes since the last one. Each side has its own way to send what
is not data.
"""

import json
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

from autograder.checks.serialization import SCALARS, NotData, decode, encode

CONTAINERS = {"list", "dict", "set"} | {
    f"collections.{name}" for name in ("Counter", "OrderedDict", "defaultdict", "deque")
}
MUTABLE = CONTAINERS | {
    *("array", "numpy.ndarray", "numpy.matrix", "bytearray", "array.array", "pickled"),
    *("pandas.DataFrame", "pandas.Series", "numpy.Generator", "numpy.RandomState", "random.Random"),
}
OBJECT_TAGS = {"object", "class", "callback", "pickled", "imported", "module"}
AS_THEY_ARE = frozenset({type(None), bool, float, str})
ENCODER = json.JSONEncoder(check_circular=False, separators=(",", ":"))  # a message is a tree
UNSET: Any = object()
UNSENT: Any = object()  # in `sent_names`, for a global that the other side has yet to get


@dataclass(slots=True)
class Link:
    """An object that the other side has a copy of, and its state as that side knows it."""

    value: Any
    tag: str
    identity: int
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
        self._handle_numbers: dict[int, int] = {}  # of the other side's objects, by a handle's id
        self._next = count(first_number, 2)
        self._fresh: list[int] = []

    @abstractmethod
    def encode_object(self, value: Any) -> Any:
        """For a value that is not data."""

    @abstractmethod
    def decode_object(self, data: list[Any]) -> Any:
        """For what the other side's `encode_object` made."""

    def accepts(self, name: str) -> bool:
        """Whether the other side may set this global."""
        return True

    def link_random_streams(self, leading: bool) -> None:
        """Both sides must call this. The streams of the `leading` one count."""
        numpy_stream, python_stream = np.random.mtrand._rand, random._inst  # type: ignore[attr-defined]
        self._link(-1, Link(numpy_stream, "numpy.RandomState", id(numpy_stream)))
        self._link(-2, Link(python_stream, "random.Random", id(python_stream)))
        if leading:
            self._links[-1].state = self._links[-2].state = None

    @property
    def has_links(self) -> bool:
        """Whether a change on one side could still matter to the other."""
        return bool(self._links)

    def pack(self, box: list[Any], catch_up: bool = True) -> list[Any]:
        """Takes the value out of `box`, so that what only the message held is let go."""
        self._fresh, changes, names, dropped = [], [], {}, []
        try:
            if catch_up:
                changed = [number for number, link in self._links.items() if link.changed()]
                changes = [(number, self._change(number)) for number in changed]
            renamed = self._renamed() if catch_up else {}
            if renamed:
                names = {name: self._variable(value) for name, value in renamed.items()}
            body = self._encode(box.pop())
        except BaseException:
            self._unlink(self._fresh)
            raise
        self.sent_names.update(renamed)
        del renamed
        for number, change in changes:
            if change is None:
                dropped.append(number)
            else:
                self._links[number].state = self._links[number].look()
        self._unlink(dropped)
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
        sent = self.sent_names
        return {name: now for name in sent if (now := self.look_up(name)) is not sent[name]}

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
            del self._numbers[self._links[number].identity]  # from here on it is another object
            return None

    def _encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in AS_THEY_ARE or (kind is int and value.bit_length() < 64):
            return value
        if kind is tuple:  # every message is one, so it is spared the way through its codec
            return ["tuple", *map(self._encode, value)]
        identity = id(value)  # once: it is slow in a process with an audit hook
        if identity in self._numbers:
            return ["link", self._numbers[identity]]
        if identity in self._handle_numbers:  # it may have the very name of a type of data
            return ["object", self._handle_numbers[identity]]
        try:
            data = encode(value, self._encode)
        except NotData:
            data = self.encode_object(value)
        if type(data) is not list or not _is_mutable(data[0]):
            return data
        if data[0] == "array" and value.base is not None:
            self._notice_view(value)
        self._fresh.append(number := next(self._next))
        self._link(number, Link(value, data[0], identity))
        return ["new", number, data]

    def _notice_view(self, array: np.ndarray) -> None:
        arrays = (link.value for link in self._links.values() if link.tag == "array")
        self.inexact |= any(np.may_share_memory(array, other) for other in arrays)

    def _decode(self, data: Any) -> Any:
        if type(data) is not list:
            return data if type(data) in SCALARS else decode(data)
        tag = data[0]
        if tag == "tuple":
            return tuple([self._decode(part) for part in data[1:]])
        if tag == "link":
            return self._links[data[1]].value
        if tag == "new":
            _, number, inner = data
            if not _is_mutable(inner[0]):
                raise NotData("only mutable data is linked")
            value = self._decode(inner)
            self._link(number, Link(value, inner[0], id(value)))
            return value
        return self.decode_object(data) if tag in OBJECT_TAGS else decode(data, self._decode)

    def _link(self, number: int, link: Link) -> None:
        link.state = link.look()
        self._links[number], self._numbers[link.identity] = link, number

    def _unlink(self, numbers: list[int]) -> None:
        for number in numbers:
            if link := self._links.pop(number, None):
                self._numbers.pop(link.identity, None)

    def _let_go(self) -> list[int]:
        """Unlink what nothing else on this side holds. Containers come before their contents."""
        unused, links = [], self._links
        for number in list(links)[::-1]:
            if sys.getrefcount(links[number].value) <= ONLY_THE_LINK:
                self._numbers.pop(links.pop(number).identity, None)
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


_PROBE = Link([], "list", 0)
ONLY_THE_LINK = sys.getrefcount(_PROBE.value)
