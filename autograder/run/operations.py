"""What the judge may ask of an object that stays in the student's process."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from autograder.checks.values import nearest_data

ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()  # noqa: SIM905
# Their other operand may be the test's expected value, which the object could simply agree with.
WITH_OPERAND = frozenset(
    f"__{name}__"
    for name in ["eq", "ne", "lt", "le", "gt", "ge", "contains"]
    + [prefix + name for name in ARITHMETIC for prefix in ("", "r", "i")]
)
OTHERS = """call iter next reversed len bool hash str repr format int float complex index round
    trunc floor ceil abs neg pos invert getitem setitem delitem enter exit array"""
OPERATORS = WITH_OPERAND | {f"__{name}__" for name in OTHERS.split()}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "__array__": lambda value: np.array(np.asarray(value)),
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "dir": dir,
    "data": nearest_data,
}


def operate(name: str, target: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """As Python's own operators do, this looks for special methods on the type."""
    if name == "__call__":
        return target(*args, **kwargs)
    return (FUNCTIONS.get(name) or getattr(type(target), name))(target, *args)


@cache
def operators_of(kind: type) -> list[str]:
    """Those that this class defines itself. `object`'s own need no asking."""
    as_array = ["__array__"] if kind in (int, float, complex) else []  # numpy knows them by type
    return sorted(OPERATORS.intersection(vars(kind))) + as_array if kind is not object else []
