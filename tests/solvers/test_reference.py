"""The master's solutions, against scikit-learn and closed forms."""

import numpy as np
import pytest
from masters import problem
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SEEDS = range(12)


@pytest.mark.parametrize("seed", SEEDS)
def test_threshold_minimises_the_lasso_of_one_weight(solvers, seed):
    z, t = np.random.default_rng(seed).uniform([-3, 0], [3, 2])
    grid = np.linspace(-3, 3, 60_001)
    best = grid[np.argmin((grid - z) ** 2 / 2 + t * np.abs(grid))]
    assert solvers.names()["soft_threshold"](z, t) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_lasso_agrees_with_scikit_learn(solvers, seed):
    X, y, rng = problem(seed)
    X -= X.mean(axis=0)
    alpha = rng.uniform(0.05, 0.8) * np.abs(X.T @ y).max() / len(y)
    theirs = Lasso(alpha, fit_intercept=False, tol=1e-14, max_iter=100_000).fit(X, y).coef_
    ours = solvers.names()["lasso_cd"](X, y, alpha)
    np.testing.assert_allclose(ours, theirs, atol=1e-7)
    np.testing.assert_array_equal(ours == 0, theirs == 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_ridge_agrees_with_scikit_learn(solvers, seed):
    X, y, rng = problem(seed)
    lam, unseen = 10 ** rng.uniform(-2, 3), rng.normal(size=(20, X.shape[1]))
    theirs = make_pipeline(StandardScaler(), Ridge(lam)).fit(X, y).predict(unseen)
    w, b = solvers.names()["fit_ridge"](X, y, lam)
    np.testing.assert_allclose(unseen @ w + b, theirs, atol=1e-8)


def test_ridge_of_one_feature_shrinks_the_slope_by_n_over_n_plus_lambda(solvers):
    X, y, _ = problem(0)
    w, _ = solvers.names()["fit_ridge"](X[:, :1], y, 7.0)
    assert w[0] == pytest.approx(np.polyfit(X[:, 0], y, 1)[0] * len(y) / (len(y) + 7))
