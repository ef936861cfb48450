import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, lars_path


@pytest.fixture(scope="module")
def lecture(executed):
    return executed(2)


def test_the_drawn_iterates_follow_the_derived_update(lecture):
    for correlation, (X, y) in lecture.problems.items():
        w = np.zeros(2)
        for drawn in lecture.runs[correlation][1:]:
            for j, x in enumerate(X.T):
                rho = np.mean(x * (y - X @ w + x * w[j]))
                w[j] = np.sign(rho) * max(abs(rho) - 0.05, 0) / np.mean(x**2)
            assert drawn == approx(w, abs=1e-9)


def test_one_sweep_suffices_without_correlation_and_a_sign_changes_with_it(lecture):
    assert lecture.runs[0][1] == approx(lecture.runs[0][-1])
    assert lecture.runs[0.8][1, 0] > 0 > lecture.runs[0.8][-1, 0]


def test_reference_figures_of_data_a(lecture):
    assert (lecture.X.shape, lecture.X_c.shape) == ((150, 10), (100, 200))
    assert lecture.lam_max == approx(4.2017, abs=5e-5)
    assert lecture.model.coef_ == approx([3.5463, -2.9119, 1.6434] + [0] * 7, abs=1e-4)
    assert lecture.least_squares == approx([3.7252, -3.1290, 1.8683], abs=5e-5)
    assert lecture.columns["moved by λ"] == approx([3.5040, -2.9078, 1.6471], abs=1e-4)


def test_the_fit_meets_the_kkt_conditions(lecture):
    assert lecture.correlations[:3] == approx(lecture.lam * np.array([1, -1, 1]))
    assert np.abs(lecture.correlations[3:]).max() < lecture.lam


def test_only_the_first_feature_enters_just_below_lambda_max(lecture):
    assert list(np.flatnonzero(lecture.w)) == [0]


def test_warm_starts_save_more_at_a_loose_tolerance(lecture):
    loose, tight = (warm.sum() / cold.sum() for cold, warm in lecture.sweeps.values())
    assert loose < tight < 1


def test_exercise_1_one_update():
    x, y = np.array([[2.0]]), np.array([-3 / 2])  # c = 4 and ρ = −3
    assert Lasso(1, fit_intercept=False).fit(x, y).coef_ == approx([-0.5])
    assert Lasso(1, fit_intercept=False).fit([[1.0]], [-0.75]).coef_ == approx([0])


def test_exercise_2_a_certified_solution(lecture):
    X, y = lecture.datasets.two_features(0.5, np.linalg.solve([[1, 0.5], [0.5, 1]], [3, 1]))
    assert lars_path(X, y)[0][0] == approx(3)
    assert Lasso(1, tol=1e-12).fit(X, y).coef_ == approx([2, 0])
