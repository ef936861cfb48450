"""What crosses from a student's process arrives as it left, and can carry no code."""

import json
from collections import namedtuple
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from autograder.checks.serialization import NotData, decode, encode, numbered


def crossed(value):
    return decode(json.loads(json.dumps(encode(value))))


def any_value(random, depth=3):
    numbers = np.random.default_rng(random.randrange(2**32)).normal(0, 50, random.randrange(4) * 2)
    dtype = random.choice([bool, np.int8, int, np.float32, float, complex, str])
    simple = [None, True, -0.0, float("nan"), 10**30, "é\n", b"\0", 1j, Fraction(1, 3), {1, "a"}]
    simple += [range(1, 9, 2), {1: 2}.keys()]
    simple += [numbers.astype(dtype).reshape(2, -1), np.array(0.1), np.float32(0.1), np.int64(3)]
    if not depth or random.random() < 0.4:
        return random.choice(simple)
    items = [any_value(random, depth - 1) for _ in range(random.randrange(4))]
    return random.choice([items, tuple(items), {(n, "key"): item for n, item in enumerate(items)}])


def described(value):
    if isinstance(value, np.ndarray | np.generic):
        return type(value), value.dtype.kind, value.shape, repr(value.tolist())
    if isinstance(value, list | tuple | dict):
        return type(value), list(map(described, value.items() if type(value) is dict else value))
    return type(value), value if isinstance(value, set) else repr(value)


def test_plain_data_crosses_unchanged():
    for seed in range(500):
        value = any_value(Random(seed))
        assert described(crossed(value)) == described(value), seed


def test_one_object_stays_one_object():
    argument, row = np.zeros(2), [1]
    data = json.loads(json.dumps(encode((row, [1], row, argument), numbered([argument]))))
    theirs = np.zeros(2)
    first, equal, again, returned = decode(data, [theirs])
    assert first is again
    assert first is not equal
    assert returned is theirs


def test_subclasses_lose_their_behaviour():
    class Agreeable(float):
        def __eq__(self, other):
            return True

    assert crossed(Agreeable(1)) != 2
    assert type(crossed(namedtuple("Fit", "w b")(1, 2))) is tuple


@pytest.mark.parametrize("data", [{"array": ["object", [1], [1]]}, {"pickle": "x"}])
def test_other_kinds_are_refused(data):
    with pytest.raises(NotData):
        decode(data)
