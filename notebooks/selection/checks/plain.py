"""Plain data as JSON and back. Decoding runs no code, so the JSON may come from anyone."""

from array import array as typed_list
from collections import deque
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}
NUMBERS = {"complex": complex, "Decimal": Decimal}
DTYPES = {np.dtype(code).name for code in "?bhilqBHILQefdgFD"} | {"str"}


class NotPlain(TypeError):
    """A value that is more than numbers, text and containers of them."""


def encode(value: Any) -> Any:
    """Subclasses lose their methods here, so an object that equals everything equals nothing."""
    if isinstance(value, np.ndarray | np.generic):
        return _encode_array(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | range | deque | typed_list):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    for tag, collection in COLLECTIONS.items():
        if isinstance(value, collection):
            return {tag: [encode(item) for item in value]}  # type: ignore[attr-defined]
    for tag, number in NUMBERS.items():
        if isinstance(value, number):
            return {tag: str(value)}
    if isinstance(value, Fraction):
        return {"Fraction": [value.numerator, value.denominator]}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    # A class from the student's notebook is as good as the array or tuple that it stands for.
    if type(value).__module__ == "__main__":
        if hasattr(value, "__array__"):
            return encode(np.asarray(value))
        if hasattr(value, "__iter__"):
            return encode(tuple(value))
    raise NotPlain(f"a value of type {type(value).__name__} is not plain data")


def _encode_array(value: np.ndarray | np.generic) -> Any:
    array = np.asarray(value)
    if array.dtype == object:
        return encode(array.tolist())
    dtype = "str" if array.dtype.kind == "U" else array.dtype.name
    if dtype not in DTYPES:
        raise NotPlain(f"an array of {dtype} is not plain data")
    carrier = {"c": str, "f": float}.get(array.dtype.kind, array.dtype)
    shape = list(array.shape) if isinstance(value, np.ndarray) else None
    return {"array": [dtype, shape, array.astype(carrier).ravel().tolist()]}


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, body),) = data.items()
    if tag == "array" and body[0] in DTYPES:
        dtype, shape, items = body
        array = np.array(items, dtype=dtype)
        return array[0] if shape is None else array.reshape(shape)
    if tag == "dict":
        return {decode(key): decode(item) for key, item in body}
    if tag in COLLECTIONS:
        return COLLECTIONS[tag](decode(body))
    if tag in NUMBERS:
        return NUMBERS[tag](body)
    if tag == "Fraction":
        return Fraction(int(body[0]), int(body[1]))
    if tag == "bytes":
        return bytes.fromhex(body)
    raise NotPlain(f"unknown kind of value: {tag}")
