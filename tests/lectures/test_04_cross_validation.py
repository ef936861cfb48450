import numpy as np
import pytest
from lecturekit.scores import score_sheet
from lecturekit.shortcut import ShortcutLasso
from pytest import approx
from sklearn.linear_model import lars_path_gram
from sklearn.model_selection import KFold, cross_val_score


@pytest.fixture(scope="module")
def lecture(executed):
    return executed(4)


def test_training_error_rises_with_the_penalty(lecture):
    assert lecture.training_mse == approx([35.154, 6.848, 4.398, 4.157], abs=1e-3)


@pytest.mark.parametrize(
    ("method", "errors", "lams"),
    [
        ("shortcut", [4.774, 4.622], [0.2212, 0.1743, 0.2807]),
        ("true lasso, no intercept", [4.714, 4.726], [0.2212, 0.2212, 0.2212]),
        ("scaler and intercept per fold", [4.769, 4.720], [0.2212, 0.1743, 0.2212]),
    ],
)
def test_reference_minima(lecture, method, errors, lams):
    best = [score_sheet(found)[found.best_index_] for found in lecture.results[method]]
    assert [row.mse for row in best[:2]] == approx(errors, abs=5e-4)
    assert [row.lam for row in best] == approx(lams, abs=5e-5)


def test_the_sheet_and_the_rule_match_their_definitions(lecture):
    options = {"cv": lecture.folds, "scoring": "neg_mean_squared_error"}
    models = (lecture.pipeline.set_params(lasso__alpha=lam) for lam in lecture.grid)
    errors = -np.array([cross_val_score(m, lecture.X, lecture.y, **options) for m in models])
    mean, se = errors.mean(axis=1), errors.std(axis=1, ddof=1) / np.sqrt(5)
    assert [row.standard_error for row in lecture.sheet] == approx(se)
    assert lecture.simple.lam == lecture.grid[mean <= mean.min() + se[mean.argmin()]].max()


@pytest.mark.parametrize("seed", range(10))
def test_the_shortcut_is_the_update_without_its_division(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20, rng.integers(2, 40))) * rng.uniform(0.8, 1.3)
    y, w = X[:, 0] + rng.normal(size=20), np.zeros(X.shape[1])
    for _ in range(7):
        for j, x in enumerate(X.T):
            rho = np.mean(x * (y - X @ w + x * w[j]))
            w[j] = np.sign(rho) * max(abs(rho) - 0.05, 0)
    assert ShortcutLasso(0.05, sweeps=7).fit(X, y).coef_ == approx(w)


def test_the_shortcut_solves_the_lasso_with_an_altered_diagonal(lecture):
    rows = lecture.folds[0][0]
    X, y = lecture.X[rows], lecture.y[rows]
    gram = X.T @ X
    np.fill_diagonal(gram, len(y))
    path = lars_path_gram(X.T @ y, gram, n_samples=len(y), alpha_min=0.1, method="lasso")[2]
    assert ShortcutLasso(0.1).fit(X, y).coef_ == approx(path[:, -1])


def test_the_shortcut_diverges_on_data_c_and_the_lasso_does_not(lecture):
    assert lecture.X_c.shape == (100, 200)
    assert [row.mse > 1e6 for row in lecture.shortcut_c] == list(lecture.grid < 0.0854)
    assert max(row.mse for row in lecture.lasso_c) < 50
    assert np.linalg.eigvalsh(lecture.gram)[0] < 0


def test_true_and_false_positives(lecture):
    assert lecture.hits == [5, 5, 5]
    assert lecture.false_alarms[:2] == [18, 11]


def test_only_the_leak_explains_noise(lecture):
    assert lecture.honest < 0 < 0.3 < lecture.leaky


def test_exercise_1_the_rule_by_hand():
    errors = {1: 6.0, 0.5: 5.3, 0.25: 5.0, 0.1: 5.1}
    top = min(errors.values()) + 0.4
    assert top == approx(5.4)
    assert [lam for lam, error in errors.items() if error <= top] == [0.5, 0.25, 0.1]


def test_exercise_4_fold_sizes():
    assert [len(test) for _, test in KFold(5).split(range(103))] == [21, 21, 21, 20, 20]
