"""Plain data as JSON and back. Decoding runs no code, so the JSON may come from anyone."""

from array import array as typed_list
from collections import deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

MUTABLE = (list, dict, set, np.ndarray)
MAX_YIELDED = 10_000  # a generator may never end
# Each kind, and how it is made again from a list.
COLLECTIONS: dict[str, tuple[Any, Callable[[list[Any]], Any]]] = {
    "tuple": (tuple, tuple),
    "set": (set, set),
    "frozenset": (frozenset, frozenset),
    "keys": (KeysView, lambda items: dict.fromkeys(items).keys()),
    "values": (ValuesView, lambda items: dict(enumerate(items)).values()),
    "items": (ItemsView, lambda items: dict(items).items()),
    "iterator": (Iterator, lambda items: (item for item in items)),
}
NUMBERS = {"complex": complex, "Decimal": Decimal}
DTYPES = {np.dtype(code).name for code in "?bhilqBHILQefdgFD"} | {"str"}


class NotData(TypeError):
    """A value that is more than numbers, text and containers of them."""


def encode(value: Any, seen: dict[int, tuple[int, Any]] | None = None) -> Any:
    """Subclasses lose their methods here, so an object that equals everything equals nothing.

    With `seen`, from `numbered`, an object that occurs twice is decoded as one object.
    """
    if seen is None or not isinstance(value, MUTABLE):
        return _encode(value, lambda item: encode(item, seen))
    if id(value) in seen:
        return {"same": seen[id(value)][0]}
    data = _encode(value, lambda item: encode(item, seen))
    seen[id(value)] = len(seen), value  # holding it keeps its id from being used again
    return {"first": data}


def numbered(known: list[Any]) -> dict[int, tuple[int, Any]]:
    """Objects that the other side has too, and passes to `decode` in the same order."""
    seen: dict[int, tuple[int, Any]] = {}
    for number, value in enumerate(known):
        seen[-number - 1 if id(value) in seen else id(value)] = number, value
    return seen


def _encode(value: Any, inner: Callable[[Any], Any]) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return inner(value.tolist()) if value.dtype == object else _encode_array(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | deque | typed_list):
        return [inner(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[inner(key), inner(item)] for key, item in value.items()]}
    for tag, (kind, _) in COLLECTIONS.items():
        if isinstance(value, kind):
            items = islice(value, MAX_YIELDED) if tag == "iterator" else value
            return {tag: [inner(item) for item in items]}
    for tag, number in NUMBERS.items():
        if isinstance(value, number):
            return {tag: str(value)}
    if isinstance(value, range):
        return {"range": [value.start, value.stop, value.step]}
    if isinstance(value, Fraction):
        return {"Fraction": [value.numerator, value.denominator]}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    # A class from the student's notebook is as good as the array or tuple that it stands for.
    if type(value).__module__ == "__main__":
        if hasattr(value, "__array__"):
            return inner(np.asarray(value))
        if hasattr(value, "__iter__"):
            return inner(tuple(value))
    raise NotData(f"a value of type {type(value).__name__} is not plain data")


def _encode_array(value: np.ndarray | np.generic) -> Any:
    array = np.asarray(value)
    dtype = "str" if array.dtype.kind == "U" else array.dtype.name
    if dtype not in DTYPES:
        raise NotData(f"an array of {dtype} is not plain data")
    carrier = {"c": str, "f": float}.get(array.dtype.kind, array.dtype)
    shape = list(array.shape) if isinstance(value, np.ndarray) else None
    return {"array": [dtype, shape, array.astype(carrier).ravel().tolist()]}


def decode(data: Any, known: list[Any] | None = None) -> Any:
    known = [] if known is None else known
    if isinstance(data, list):
        return [decode(item, known) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, body),) = data.items()
    if tag == "first":
        known.append(decode(body, known))
        return known[-1]
    if tag == "same":
        return known[body]
    if tag == "array" and body[0] in DTYPES:
        dtype, shape, items = body
        array = np.array(items, dtype=dtype)
        return array[0] if shape is None else array.reshape(shape)
    if tag == "dict":
        return dict(decode(body, known))
    if tag in COLLECTIONS:
        return COLLECTIONS[tag][1](decode(body, known))
    if tag in NUMBERS:
        return NUMBERS[tag](body)
    if tag in ("range", "Fraction"):
        return {"range": range, "Fraction": Fraction}[tag](*map(int, body))
    if tag == "bytes":
        return bytes.fromhex(body)
    raise NotData(f"unknown kind of value: {tag}")
