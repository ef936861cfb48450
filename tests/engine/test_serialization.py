"""What crosses from a student's process arrives as it left, and can carry no code."""

import json
from collections import Counter, deque, namedtuple
from datetime import UTC, datetime
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from autograder.checks.serialization import NotData, decode, encode


def crossed(value):
    return decode(json.loads(json.dumps(encode(value))))


def any_value(random, depth=3):
    numbers = np.random.default_rng(random.randrange(2**32)).normal(0, 50, random.randrange(4) * 2)
    dtype = random.choice([bool, np.int8, int, np.float32, float, complex, str])
    simple = [None, True, -0.0, float("nan"), 10**30, "é\n", b"\0", 1j, Fraction(1, 3), {1, "a"}]
    simple += [
        range(1, 9, 2),
        {1: 2}.keys(),
        Counter("aab"),
        deque([1], 3),
        datetime(2027, 1, 4, tzinfo=UTC),
    ]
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


def tables():
    days = pd.date_range("2027-03-12", periods=3, tz="Europe/Paris", name="day")
    columns = {"n": pd.array([1, None, 3]), "text": ["a", None, "c"], "x": [0.5, np.nan, 2]}
    frame = pd.DataFrame(columns | {"kind": pd.Categorical(list("aba"))}, days)
    grouped = frame.groupby(["kind", "n"], observed=True).x.agg(["sum", "count"])
    return [frame, frame.iloc[:0], grouped, grouped.unstack(), pd.cut(frame.x, 2), frame.text]


@pytest.mark.parametrize("table", tables())
def test_frames_and_series_cross_with_their_labels_and_types(table):
    same = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    same(crossed(table), table, check_exact=True)


def test_a_sparse_matrix_keeps_its_layout():
    matrix = crossed(sparse.csc_array(np.eye(3)))
    assert (matrix.format, matrix.toarray().tolist()) == ("csc", np.eye(3).tolist())


def test_a_subclass_is_not_data():
    class Agreeable(float):
        def __eq__(self, other):
            return True

    for value in (Agreeable(1), [namedtuple("Fit", "w b")(1, 2)]):
        with pytest.raises(NotData):
            encode(value)


@pytest.mark.parametrize(
    "data",
    [
        ["array", "|O8", [1], "C", "AAAAAAAAAAA="],
        ["pickled", "x"],
        ["os.system", "ls"],
        ["list", {}],
    ],
)
def test_other_kinds_are_refused(data):
    with pytest.raises(NotData):
        decode(data)
