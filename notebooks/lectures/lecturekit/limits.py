"""How large a problem lecture 7 takes on, so that its sliders keep answering."""

from math import comb

import numpy as np

MAX_MEGABYTES = 10
MIN_ROWS, MAX_ROWS = 8, 25_000
MAX_TERMS = 120
MAX_DEGREE = 12
MAX_MAGNITUDE = 1e100  # of any term; its square must still fit in a float


class DataError(ValueError):
    """The data cannot be used. The message says why, and what to do."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone: the cause is in the data, not in this code."""
        return [f"DataError: {self}"]


def degrees_for(X: np.ndarray) -> list[int]:
    """The degrees whose polynomials in the columns of X stay within the limits."""
    features = X.shape[1]
    if features > MAX_TERMS:
        raise DataError(
            f"{features} features are more than the limit of {MAX_TERMS} terms. "
            "Choose some with features=[...]."
        )
    largest = np.abs(X).max()
    return [
        degree
        for degree in range(1, MAX_DEGREE + 1)
        if _terms(features, degree) <= MAX_TERMS and largest <= MAX_MAGNITUDE ** (1 / degree)
    ]


def check_degree(X: np.ndarray, degree: int) -> None:
    """Refuse a degree that is past the limits, before any memory is spent on it."""
    allowed = degrees_for(X)
    if degree not in allowed:
        raise DataError(
            f"Degree {degree} is not possible here: choose from 1 to {len(allowed)}. The limits "
            f"are degree {MAX_DEGREE}, {MAX_TERMS} terms, and no term above {MAX_MAGNITUDE:g}."
        )


def _terms(features: int, degree: int) -> int:
    return comb(features + degree, degree) - 1
