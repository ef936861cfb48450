"""A widely taught and subtly wrong lasso solver, which lecture 4 takes apart."""

from typing import Self
from warnings import catch_warnings

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lasso_path


class ShortcutLasso(RegressorMixin, BaseEstimator):
    """Coordinate descent that takes every ‖xⱼ‖²/N to be 1, whatever it really is. No intercept.

    That is scikit-learn's own solver, handed a Gram matrix whose diagonal is overwritten.
    """

    def __init__(self, alpha: float = 1.0, sweeps: int = 200) -> None:
        self.alpha = alpha
        self.sweeps = sweeps

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Make exactly `sweeps` sweeps from zero, converging or not."""
        gram = X.T @ X
        np.fill_diagonal(gram, len(y))
        with catch_warnings(action="ignore", category=ConvergenceWarning):
            _, weights, _ = lasso_path(
                np.asfortranarray(X),
                y,
                alphas=[self.alpha],
                precompute=gram,
                Xy=X.T @ y,
                check_input=False,  # the check would, rightly, refuse this matrix
                max_iter=self.sweeps,
                tol=0,
            )
        self.coef_ = weights[:, 0]
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The fitted values."""
        return X @ self.coef_
