"""The course's data sets. The order of the random draws is part of each recipe."""

from pathlib import Path

import numpy as np
from sklearn.preprocessing import scale

DATA_FOLDER = Path(__file__).parent.parent / "data"
DIABETES_NAMES = ["age", "sex", "BMI", "BP", "TC", "LDL", "HDL", "TCH", "LTG", "GLU"]

Data = tuple[np.ndarray, np.ndarray]


def data_a(rng: np.random.RandomState | None = None) -> Data:
    """150 rows, 10 standardised features, true weights (4, −3, 2, 0, …), noise deviation 2.

    Pass `RandomState(42)` to get the same data and go on drawing from the generator afterwards.
    """
    rng = rng or np.random.RandomState(42)
    X = rng.randn(150, 10)
    y = X[:, :3] @ [4, -3, 2] + 2 * rng.randn(150)
    return scale(X), y


def data_b() -> Data:
    """200 rows, 12 raw features, true weights (3, −2, 1.5, 1, 0, …), noise deviation 1."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 12))
    return X, X[:, :4] @ [3, -2, 1.5, 1] + rng.normal(size=200)


def data_c(rng: np.random.RandomState | None = None) -> Data:
    """100 rows, 200 standardised features, true weights (3, −2, 4, −1, 2, 0, …), noise 1.5.

    Pass `RandomState(0)` to get the same data and go on drawing from the generator afterwards.
    """
    rng = rng or np.random.RandomState(0)
    X = scale(rng.randn(100, 200))
    return X, X[:, :5] @ [3, -2, 4, -1, 2] + 1.5 * rng.randn(100)


def data_d(seed: int) -> Data:
    """40 rows, 8 standardised features, the first two nearly equal; weights (2, −1.5, 1, 0, …)."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(40, 1))
    X = rng.normal(size=(40, 8))
    X[:, :2] = 0.97 * shared + 0.24 * X[:, :2]
    X = scale(X)
    y = X[:, :3] @ [2, -1.5, 1] + rng.normal(size=40)
    return X, y - y.mean()


def two_features(correlation: float, weights: tuple[float, float]) -> Data:
    """Two standardised features with exactly this correlation and these least-squares weights."""
    first, other, noise = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]], dtype=float)
    X = np.column_stack([first, correlation * first + np.sqrt(1 - correlation**2) * other])
    return X, X @ weights + noise / 2


def equally_correlated(rows: int, columns: int, correlation: float) -> np.ndarray:
    """Standardised features, every pair drawn with the same correlation."""
    rng = np.random.default_rng(0)
    shared, own = rng.normal(size=(rows, 1)), rng.normal(size=(rows, columns))
    return scale(np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own)


def numbered(count: int) -> list[str]:
    """The names x1, x2, … of the columns 0, 1, …"""
    return [f"x{j + 1}" for j in range(count)]


def king_county() -> np.ndarray:
    """One record a sale. `sales["price"]` is a column; `data/README.md` has the credit."""
    return np.genfromtxt(DATA_FOLDER / "king_county.csv", delimiter=",", names=True)
