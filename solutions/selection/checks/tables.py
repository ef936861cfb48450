"""How pandas' and SciPy's values are taken apart and put together, by public constructors only."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .serialization import NotData

Codecs = dict[type, tuple[Callable[[Any], list[Any]], Callable[[list[Any]], Any]]]
NULLABLE = re.compile(r"U?Int\d+|Float\d+|boolean|string|str")


def pandas_codecs() -> Codecs:
    """Frames, series, indexes, the arrays behind them, and their scalars."""
    import pandas as pd

    def values(column: Any) -> Any:
        return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array

    def series(array: Any, **labels: Any) -> Any:
        return pd.Series(array, dtype=array.dtype, copy=False, **labels)

    def frame_parts(frame: Any) -> list[Any]:
        return [frame.index, frame.columns, frame.attrs, *(values(c) for _, c in frame.items())]

    def frame(parts: list[Any]) -> Any:
        index, columns, attrs, *arrays = parts
        numbered = dict(enumerate(map(series, arrays)))
        built = pd.DataFrame(numbered, index=pd.RangeIndex(len(index)))
        built.index, built.columns, built.attrs = index, columns, attrs
        return built

    def nullable_parts(array: Any) -> list[Any]:
        return [array.dtype.name, *array.to_numpy(object, na_value=None)]

    def nullable(parts: list[Any]) -> Any:
        if not NULLABLE.fullmatch(parts[0]):
            raise NotData(f"an array of {parts[0]} is not plain data")
        return pd.array(parts[1:], dtype=parts[0])

    def in_utc(times: Any) -> Any:
        return (times.tz_convert(None) if times.tz else times).to_numpy()

    def in_zone(times: Any, zone: Any) -> Any:
        return times.tz_localize("UTC").tz_convert(zone) if zone else times

    arrays = pd.arrays
    nullables = ["IntegerArray", "FloatingArray", "BooleanArray", "StringArray", "ArrowStringArray"]
    return {
        pd.DataFrame: (frame_parts, frame),
        pd.Series: (
            lambda s: [values(s), s.index, s.name],
            lambda p: series(p[0], index=p[1], name=p[2]),
        ),
        **dict.fromkeys(
            [pd.Index, pd.CategoricalIndex, pd.IntervalIndex, pd.PeriodIndex],
            (
                lambda index: [values(index), index.name],
                lambda p: pd.Index(p[0], dtype=p[0].dtype, name=p[1], tupleize_cols=False),
            ),
        ),
        **{
            kind: (
                lambda index: [values(index), index.freqstr, index.name],
                lambda p, kind=kind: kind(p[0], freq=p[1], name=p[2]),  # type: ignore[misc]
            )
            for kind in (pd.DatetimeIndex, pd.TimedeltaIndex)
        },
        pd.RangeIndex: (
            lambda index: [index.start, index.stop, index.step, index.name],
            lambda p: pd.RangeIndex(*p[:3], name=p[3]),
        ),
        pd.MultiIndex: (
            lambda index: [list(index.levels), list(index.codes), list(index.names)],
            lambda p: pd.MultiIndex(p[0], p[1], names=p[2], verify_integrity=True),
        ),
        **{getattr(arrays, name): (nullable_parts, nullable) for name in nullables},
        pd.Categorical: (
            lambda array: [array.codes, array.categories, array.ordered],
            lambda p: pd.Categorical.from_codes(p[0], p[1], p[2]),
        ),
        arrays.DatetimeArray: (
            lambda array: [in_utc(array), array.tz],
            lambda p: in_zone(pd.array(p[0]), p[1]),
        ),
        arrays.PeriodArray: (
            lambda array: [array.asi8, array.freqstr],
            lambda p: pd.PeriodIndex.from_ordinals(p[0], freq=p[1]).array,
        ),
        arrays.IntervalArray: (
            lambda array: [array.left, array.right, array.closed],
            lambda p: arrays.IntervalArray.from_arrays(p[0], p[1], p[2]),
        ),
        pd.Timestamp: (lambda t: [in_utc(t), t.tz], lambda p: in_zone(pd.Timestamp(p[0]), p[1])),
        pd.Timedelta: (lambda span: [span.to_numpy()], lambda p: pd.Timedelta(p[0])),
        pd.Period: (
            lambda period: [period.ordinal, period.freqstr],
            lambda p: pd.Period(ordinal=p[0], freq=p[1]),
        ),
        pd.Interval: (lambda i: [i.left, i.right, i.closed], lambda p: pd.Interval(*p)),
        type(pd.NA): (lambda _: [], lambda _: pd.NA),
        type(pd.NaT): (lambda _: [], lambda _: pd.NaT),
    }


def sparse_codecs() -> Codecs:
    """All travel as coordinates, the one format whose constructor checks every index."""
    from scipy import sparse

    def parts(matrix: Any) -> list[Any]:
        listed = matrix.tocoo()
        return [listed.data, listed.coords, listed.shape]

    return {
        kind: (parts, lambda p, kind=kind: kind(sparse.coo_array((p[0], p[1]), shape=p[2])))  # type: ignore[misc]
        for layout in ("coo", "csr", "csc", "lil", "dok", "dia")
        for kind in (getattr(sparse, f"{layout}_matrix"), getattr(sparse, f"{layout}_array"))
    }
