import re

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, Ridge

FACTORS = {
    "": lambda n: 1,
    r"\frac{1}{2}": lambda n: 1 / 2,
    r"\frac{1}{N}": lambda n: 1 / n,
    r"\frac{1}{2N}": lambda n: 1 / (2 * n),
}
CONVENTION = re.compile(r"\| \$(.*)\\text\{RSS\} \+ (\S+) \\lVert w \\rVert_(\d).*`(.+)` \|")


@pytest.fixture(scope="module")
def lecture(executed):
    return executed(1)


@pytest.mark.parametrize("seed", range(3))
def test_each_row_of_the_conventions_table_minimises_its_own_objective(lecture, seed):
    rng = np.random.default_rng(seed)
    n, lam = int(rng.integers(10, 40)), rng.uniform(0.1, 0.4)
    X = rng.normal(size=(n, 3))
    y = X @ [3, -4, 5] + rng.normal(size=n)
    rows = CONVENTION.findall("\n".join(cell.source for cell in lecture.saved.cells))
    assert len(rows) == 8
    for factor, strength, norm, call in rows:
        model = eval(call, {"Lasso": Lasso, "Ridge": Ridge, "lam": lam, "N": n})
        w = model.set_params(tol=1e-14).fit(X, y).coef_
        weight = {r"\lambda": lam, r"\frac{\lambda}{2}": lam / 2}[strength]
        pull_of_data = FACTORS[factor](n) * 2 * X.T @ (y - model.predict(X))
        assert pull_of_data == approx(weight * (np.sign(w) if norm == "1" else 2 * w)), call


def test_simulated_bias_and_variance_follow_the_derived_formula(lecture):
    d, axes = np.linalg.eigh(lecture.X.T @ lecture.X)
    theta, lam = axes.T @ lecture.true_w, lecture.lams[:, None]
    bias = np.sum(lam**2 * theta**2 / (d + lam) ** 2, axis=1)
    variance = np.sum(3**2 * d / (d + lam) ** 2, axis=1)
    assert lecture.errors == approx(np.column_stack([bias, variance]), rel=0.08, abs=0.03)
    assert lecture.totals.min() < lecture.totals[-1] / 4


def test_the_three_shrinkage_curves_are_the_closed_forms(lecture):
    z = lecture.z[np.abs(np.abs(lecture.z) - 1) > 1e-9]  # rounding decides at the jump itself
    kept = np.isin(lecture.z, z)
    assert lecture.soft[kept] == approx(np.sign(z) * np.maximum(np.abs(z) - 1, 0))
    assert lecture.hard[kept] == approx(np.where(np.abs(z) > 1, z, 0))
    assert lecture.rescaled[kept] == approx(z / 2)


def test_only_unstandardised_penalties_feel_a_change_of_units(lecture):
    change = np.subtract(*map(lecture.r_squared, (lecture.in_centimetres, lecture.in_metres)))
    assert change[[0, 3, 4]] == approx(0, abs=1e-9)
    assert min(change[[1, 2]]) > 0.4


def test_exercise_1_orthogonal_weights():
    X = np.sqrt(3) * np.eye(3)
    y = X @ [3, -0.5, 1.2]
    assert Lasso(1, fit_intercept=False).fit(X, y).coef_ == approx([2, 0, 0.2])
    assert Ridge(3, fit_intercept=False).fit(X, y).coef_ == approx([1.5, -0.25, 0.6])


def test_exercise_4_conversion():
    X = np.random.default_rng(0).normal(size=(150, 1))
    model = Lasso(alpha=0.1).fit(X, X[:, 0])
    assert 2 * X.T @ (X[:, 0] - model.predict(X)) == approx([30])
