"""The master's solutions, against scikit-learn and the definitions."""

import numpy as np
import pytest
from masters import problem
from scipy.stats import sem
from sklearn.linear_model import Lasso, LassoCV, lars_path, lasso_path
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

EXACT = {"tol": 1e-13, "max_iter": 100_000}

seeded = pytest.mark.parametrize("seed", range(8))


def centred_problem(seed):
    X, y, rng = problem(seed)
    return X - X.mean(axis=0), y, rng


@seeded
def test_lambda_max_is_the_first_knot_of_the_exact_path(selection, seed):
    X, y, _ = centred_problem(seed)
    knots = lars_path(X, y, method="lasso")[0]
    assert selection.names()["lambda_max"](X, y) == pytest.approx(knots[0])


@seeded
def test_the_grid_is_scikit_learns(selection, seed):
    (X, y, _), ours = centred_problem(seed), selection.names()
    theirs = LassoCV(alphas=7, eps=0.05, cv=2).fit(X, y).alphas_
    np.testing.assert_allclose(ours["log_grid"](ours["lambda_max"](X, y), 7, 0.05), theirs)


@seeded
def test_any_start_leads_to_scikit_learns_weights(selection, seed):
    (X, y, rng), ours = centred_problem(seed), selection.names()
    alpha = rng.uniform(0.05, 0.8) * ours["lambda_max"](X, y)
    theirs = Lasso(alpha, fit_intercept=False, **EXACT).fit(X, y).coef_
    w, _ = ours["lasso_warm"](X, y, alpha, 5 * rng.normal(size=X.shape[1]), tol=1e-10)
    np.testing.assert_allclose(w, theirs, atol=1e-7)
    assert ours["lasso_warm"](X, y, alpha, theirs)[1] == 1


@seeded
def test_the_path_agrees_with_scikit_learn(selection, seed):
    (X, y, _), ours = centred_problem(seed), selection.names()
    alphas = ours["log_grid"](1.1 * ours["lambda_max"](X, y), 8, 0.03)
    theirs = lasso_path(X, y, alphas=alphas, **EXACT)[1].T
    W, _ = ours["lasso_path"](X, y, alphas, tol=1e-10)
    np.testing.assert_allclose(W, theirs, atol=1e-7)
    np.testing.assert_array_equal(W == 0, theirs == 0)


@seeded
def test_the_fit_predicts_as_a_scaler_and_a_lasso_do(selection, seed):
    X, y, rng = problem(seed)
    alpha, unseen = rng.uniform(0.1, 2), rng.normal(size=(20, X.shape[1]))
    theirs = make_pipeline(StandardScaler(), Lasso(alpha, **EXACT)).fit(X, y).predict(unseen)
    w, b = selection.names()["fit_lasso"](X, y, alpha)
    np.testing.assert_allclose(unseen @ w + b, theirs, atol=1e-3)


@seeded
def test_cross_validation_and_its_choices_agree_with_a_grid_search(selection, seed):
    (X, y, rng), ours = problem(seed), selection.names()
    k, alphas = int(rng.integers(3, 6)), np.array([4, 2, 1, 0.5])
    model = make_pipeline(StandardScaler(), Lasso(**EXACT))
    search = GridSearchCV(
        model, {"lasso__alpha": alphas}, scoring="neg_mean_squared_error", cv=KFold(k)
    ).fit(X, y)
    theirs = -np.array([search.cv_results_[f"split{fold}_test_score"] for fold in range(k)])
    errors = ours["cv_lasso"](X, y, alphas, k)
    np.testing.assert_allclose(errors, theirs, rtol=1e-3)
    assert ours["one_se_rule"](alphas, errors)[0] == search.best_params_["lasso__alpha"]


@seeded
def test_no_larger_penalty_than_the_rules_is_within_one_standard_error(selection, seed):
    rng = np.random.default_rng(seed)
    alphas = 0.8 ** np.arange(25)
    errors = rng.uniform(size=(2 + seed, 25)) + np.linspace(-1, 0.5, 25) ** 2
    alpha_min, alpha_1se = selection.names()["one_se_rule"](alphas, errors)
    (at_best,), (at_choice,) = errors.T[alphas == alpha_min], errors.T[alphas == alpha_1se]
    limit = at_best.mean() + sem(at_best)
    assert at_choice.mean() <= limit < errors[:, alphas > alpha_1se].mean(axis=0).min()


def test_the_grid_path_leaves_where_the_exact_path_does(selection):
    rng, ours = np.random.default_rng(191), selection.names()
    shared, X = rng.normal(size=(40, 1)), rng.normal(size=(40, 8))
    X[:, :2] = 0.97 * shared + 0.24 * X[:, :2]
    X = scale(X)
    y = X[:, :3] @ [2, -1.5, 1] + rng.normal(size=40)
    knots, _, exact = lars_path(X, y, method="lasso")
    alphas = ours["log_grid"](0.2, 20, 0.05)
    W, _ = ours["lasso_path"](X, y, alphas)
    between_knots = [np.interp(-alphas, -knots, weights) for weights in exact]
    np.testing.assert_allclose(W.T, between_knots, atol=1e-4)
    assert np.flatnonzero(((W[:-1] != 0) & (W[1:] == 0)).any(axis=0)).tolist() == [3, 6]
