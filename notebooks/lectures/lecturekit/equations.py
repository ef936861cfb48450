"""A fitted polynomial, written out in the units of the data."""

from collections.abc import Sequence

import numpy as np
from sklearn.pipeline import Pipeline

SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def read_off(model: Pipeline, steps: np.ndarray) -> tuple[float, np.ndarray]:
    """The intercept and slopes of a linear model, found by asking it for predictions.

    It is asked at the origin and one step along each axis. Steps of the size of the data keep
    rounding errors small.
    """
    at_origin, *along_axes = model.predict(np.vstack([0 * steps, np.diag(steps)]))
    # The difference of two rounded predictions need not be exactly zero where the weight is.
    return at_origin, np.where(model[-1].coef_ == 0, 0, (along_axes - at_origin) / steps)


def equation_terms(model: Pipeline, X: np.ndarray, names: Sequence[str]) -> list[str]:
    """Such as ["1.5", "− 2 x", "+ 0.3 x³"], for a pipeline that begins with PolynomialFeatures."""
    expansion = model[0]
    sizes = np.abs(expansion.transform(X)).max(axis=0)
    intercept, slopes = read_off(model[1:], np.where(sizes > 0, sizes, 1))
    return [
        ("−" if intercept < 0 else "") + magnitude(intercept),
        *(
            f"{'−' if slope < 0 else '+'} {magnitude(slope)} {_monomial(names, powers)}"
            for slope, powers in zip(slopes, expansion.powers_, strict=True)
            if slope != 0
        ),
    ]


def magnitude(value: float) -> str:
    """The size of a number, to four digits, as one would write it by hand."""
    digits, _, exponent = f"{abs(value):.4g}".partition("e")
    return f"{digits}×10{_raised(int(exponent))}" if exponent else digits


def _monomial(names: Sequence[str], powers: Sequence[int]) -> str:
    factors = zip(names, powers, strict=True)
    return "·".join(name + (_raised(k) if k > 1 else "") for name, k in factors if k)


def _raised(power: int) -> str:
    return str(power).translate(SUPERSCRIPTS)
