"""Data as JSON and back, with its exact type. Decoding runs no code, so anyone may send it.

A value is a JSON scalar, or a list of a tag and the value's parts.
"""

import datetime as dt
import random
import re
from array import array as typed_list
from binascii import a2b_base64, b2a_base64
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

SCALARS = frozenset({type(None), bool, int, float, str})
LONGEST_INTEGER = 2**4096  # Python refuses to write a much longer one in decimal
DTYPE = re.compile(r"[<>|][biufcUSMm]\d{1,6}(\[\w{1,8}\])?")
FACTORIES = {str(kind): kind for kind in (None, int, float, str, list, set, dict)}
BIT_GENERATORS = {"MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"}


class NotData(TypeError):
    """A value that has behaviour of its own, so that no copy can stand for it."""


class Codec(NamedTuple):
    """How one type is taken apart and put together."""

    parts: Callable[[Any], Iterable[Any]]
    build: Callable[[list[Any]], Any]
    holds_objects: bool = False  # its parts are other values, which keep their own identity


def encode(value: Any, held: Callable[[Any], Any] | None = None) -> Any:
    """`held` encodes what a container holds, in place of this function."""
    kind: type = type(value)
    if kind in SCALARS and (kind is not int or abs(value) < LONGEST_INTEGER):
        return value
    if kind is np.ndarray and (code := _dtype_code(value.dtype)):
        order = "F" if value.flags.fnc else "C"
        return ["array", code, list(value.shape), order, _text(value.tobytes(order))]  # type: ignore[arg-type]
    tag = tag_of(kind)
    if not (codec := codec_for(tag)):
        raise NotData(f"a value of type {kind.__name__} is not plain data")
    parts = list(codec.parts(value))
    if SCALARS.issuperset(kinds := set(map(type, parts))) and not _has_long_integer(parts, kinds):
        return [tag, *parts]
    return [tag, *map(held if held and codec.holds_objects else encode, parts)]


def decode(data: Any, held: Callable[[Any], Any] | None = None) -> Any:
    """The inverse of `encode`. Data that it did not make may raise any `Exception`."""
    if type(data) in SCALARS:
        return data
    tag, *parts = data
    if tag == "array":
        code, shape, order, text = parts
        flat = np.frombuffer(a2b_base64(text), _dtype(code))
        return flat.reshape(shape, order=order).copy(order)
    if not (codec := codec_for(tag)):
        raise NotData(f"unknown kind of value: {tag}")
    inner = held if held and codec.holds_objects else decode
    return codec.build([inner(part) if type(part) is list else _scalar(part) for part in parts])


def codec_for(tag: str) -> Codec | None:
    """Codecs for pandas and SciPy are loaded only when one of their values turns up."""
    if tag.startswith(("pandas.", "scipy.")):
        return _library_codecs(tag.partition(".")[0]).get(tag)
    return CODECS.get(tag)


@cache
def _library_codecs(library: str) -> dict[str, Codec]:
    from . import tables

    codecs = tables.pandas_codecs() if library == "pandas" else tables.sparse_codecs()
    return {tag_of(kind): Codec(*functions) for kind, functions in codecs.items()}


@cache
def tag_of(kind: type) -> str:
    """The name under which a type's codec is listed."""
    module = str(kind.__module__).partition(".")[0]
    if module == "numpy" and issubclass(kind, np.generic):
        return "numpy.scalar"
    if module == "numpy" and issubclass(kind, np.dtype):
        return "numpy.dtype"
    return kind.__name__ if module == "builtins" else f"{module}.{kind.__name__}"


def _scalar(part: Any) -> Any:
    if type(part) not in SCALARS:
        raise NotData("this is not an encoded value")
    return part


def _has_long_integer(parts: list[Any], kinds: set[type]) -> bool:
    return int in kinds and any(type(x) is int and abs(x) >= LONGEST_INTEGER for x in parts)


def _text(content: bytes) -> str:
    return b2a_base64(content, newline=False).decode()


@cache
def _dtype_code(dtype: np.dtype) -> str:
    return dtype.str if DTYPE.fullmatch(dtype.str) and dtype.itemsize else ""


@cache
def _dtype(code: str) -> np.dtype:
    if not DTYPE.fullmatch(code):
        raise NotData(f"an array of {code} is not plain data")
    return np.dtype(code)


def _objects(array: np.ndarray) -> list[Any]:
    if array.dtype != object:
        raise NotData(f"an array of {array.dtype} is not plain data")
    return [array.shape, *array.flat]


def _dtype_parts(dtype: np.dtype) -> list[str]:
    return ["O" if dtype.kind == "O" else _dtype(dtype.str).str]


def _items(mapping: Any) -> Iterable[Any]:
    return chain.from_iterable(mapping.items())


def _paired(parts: list[Any]) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _defaults(mapping: defaultdict[Any, Any]) -> list[Any]:
    if str(mapping.default_factory) not in FACTORIES:
        raise NotData("a defaultdict with a function of its own is not plain data")
    return [str(mapping.default_factory), *_items(mapping)]


def _fields(kind: type, *names: str) -> Codec:
    return Codec(lambda value: [getattr(value, name) for name in names], lambda parts: kind(*parts))


def _clock(kind: Any, *names: str) -> Codec:
    names += ("hour", "minute", "second", "microsecond", "tzinfo", "fold")
    return _fields(kind, *names)._replace(build=lambda parts: kind(*parts[:-1], fold=parts[-1]))


def _bit_generator(state: dict[str, Any]) -> Any:
    if state["bit_generator"] not in BIT_GENERATORS:
        raise NotData("this random generator is not one of numpy's own")
    # numpy does not check that the position lies inside the buffer.
    if not 0 <= state["state"].get("pos", 0) <= 624 or not 0 <= state.get("buffer_pos", 0) <= 4:
        raise NotData("this random generator is damaged")
    generator = getattr(np.random, state["bit_generator"])(0)
    generator.state = state
    return generator


def _random_state(parts: list[Any]) -> np.random.RandomState:
    generator = np.random.RandomState(_bit_generator(parts[0]))
    generator.set_state(parts[0])
    return generator


def _random(parts: list[Any]) -> random.Random:
    generator = random.Random(0)
    generator.setstate(parts[0])
    return generator


CODECS: dict[str, Codec] = {
    **{kind.__name__: Codec(iter, kind, True) for kind in (list, tuple, set, frozenset)},
    "dict": Codec(_items, _paired, True),
    "collections.Counter": Codec(_items, lambda parts: Counter(_paired(parts)), True),
    "collections.OrderedDict": Codec(_items, lambda parts: OrderedDict(_paired(parts)), True),
    "collections.defaultdict": Codec(
        _defaults, lambda parts: defaultdict(FACTORIES[parts[0]], _paired(parts[1:])), True
    ),
    "collections.deque": Codec(lambda d: [d.maxlen, *d], lambda p: deque(p[1:], p[0]), True),
    "dict_keys": Codec(iter, lambda parts: dict.fromkeys(parts).keys(), True),
    "dict_values": Codec(iter, lambda parts: dict(enumerate(parts)).values(), True),
    "dict_items": Codec(iter, lambda parts: dict(parts).items(), True),
    "int": Codec(lambda number: [hex(number)], lambda parts: int(parts[0], 16)),
    "bytes": Codec(lambda content: [_text(content)], lambda parts: a2b_base64(parts[0])),
    "bytearray": Codec(lambda content: [bytes(content)], lambda parts: bytearray(parts[0])),
    "array.array": Codec(lambda a: [a.typecode, a.tobytes()], lambda parts: typed_list(*parts)),
    "complex": _fields(complex, "real", "imag"),
    "range": _fields(range, "start", "stop", "step"),
    "slice": _fields(slice, "start", "stop", "step"),
    "ellipsis": Codec(lambda _: [], lambda _: ...),
    "NotImplementedType": Codec(lambda _: [], lambda _: NotImplemented),
    "decimal.Decimal": Codec(lambda number: [str(number)], lambda parts: Decimal(parts[0])),
    "fractions.Fraction": _fields(Fraction, "numerator", "denominator"),
    "datetime.date": _fields(dt.date, "year", "month", "day"),
    "datetime.time": _clock(dt.time),
    "datetime.datetime": _clock(dt.datetime, "year", "month", "day"),
    "datetime.timedelta": _fields(dt.timedelta, "days", "seconds", "microseconds"),
    "datetime.timezone": Codec(lambda zone: [zone.utcoffset(None)], lambda p: dt.timezone(p[0])),
    "zoneinfo.ZoneInfo": _fields(ZoneInfo, "key"),
    "random.Random": Codec(lambda generator: [generator.getstate()], _random),
    "numpy.RandomState": Codec(lambda generator: [generator.get_state(False)], _random_state),
    "numpy.Generator": Codec(
        lambda generator: [generator.bit_generator.state],
        lambda parts: np.random.Generator(_bit_generator(parts[0])),
    ),
    "numpy.scalar": Codec(lambda number: [np.asarray(number)], lambda parts: parts[0][()]),
    "numpy.dtype": Codec(_dtype_parts, lambda p: np.dtype("O") if p == ["O"] else _dtype(p[0])),
    "numpy.matrix": Codec(lambda matrix: [np.asarray(matrix)], lambda p: np.asmatrix(p[0])),
    "numpy.ndarray": Codec(_objects, lambda p: np.fromiter(p[1:], object).reshape(p[0]), True),
}
