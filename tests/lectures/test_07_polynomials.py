import warnings

import numpy as np
import pytest
from lecturekit import limits
from lecturekit.draw import polynomials as draw
from lecturekit.equations import equation_terms, read_off
from lecturekit.limits import DataError
from lecturekit.own_data import Dataset
from pytest import approx
from sklearn.preprocessing import PolynomialFeatures


@pytest.fixture(scope="module")
def lecture(executed):
    return executed(7)


def terms(lecture, data, *settings):
    return equation_terms(lecture.fit(data, *settings), data.X, data.features)


def random_data(features, rows=30, names=None, target="y"):
    X = np.random.default_rng(0).normal(size=(rows, features))
    return Dataset(X, X.sum(axis=1) ** 2, names or [f"c{j}" for j in range(features)], target)


@pytest.mark.parametrize("seed", range(8))
def test_least_squares_coefficients_match_numpy_in_any_units(lecture, seed):
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(-1, 2, size=40) * 10.0 ** rng.integers(-3, 5), rng.normal(size=40) + 100
    degree = int(rng.integers(1, 11))
    model = lecture.fit(Dataset(x[:, None], y, ["x"], "y"), "least squares", degree, 0)
    intercept, slopes = read_off(model[1:], np.abs(x).max() ** np.arange(1, degree + 1))
    expected = np.polynomial.Polynomial.fit(x, y, degree).convert().coef
    assert [intercept, *slopes] == approx(expected, rel=1e-5, abs=0)


def test_the_equation_is_written_as_by_hand(lecture):
    u, v = np.random.default_rng(0).normal(size=(2, 30))
    y = -1.5 + 2 * u - 3e6 * v + 0.25 * u**2 - u * v + 7 * v**2
    data = Dataset(np.column_stack([u, v]), y, ["u", "v"], "y")
    written = draw.title("y", terms(lecture, data, "least squares", 2, 0))
    assert written == "y = −1.5 + 2 u − 3×10⁶ v + 0.25 u² − 1 u·v + 7 v²"


def test_the_lasso_leaves_out_zero_terms_and_prefers_a_neighbour(lecture):
    powers = [term.split()[-1] for term in terms(lecture, lecture.train, "lasso", 10, 0.1)[1:]]
    assert len(powers) < 10
    assert "x⁵" in powers
    assert "x³" not in powers


@pytest.mark.parametrize(("degree", "possible"), [(2, True), (4, False)])
def test_the_slider_finds_the_true_surface_only_at_a_low_degree(lecture, degree, possible):
    train, _ = lecture.split(lecture.surface, train_size=60)
    assert lecture.fit(train, "lasso", 4, 1)[-1].coef_.size == 14
    found = [terms(lecture, train, "lasso", degree, a)[1:] for a in np.logspace(0.5, -3, 15)]
    assert (
        ["u", "u·v", "v²"] in [[term.split()[-1] for term in each] for each in found]
    ) == possible


def test_least_squares_overfits_and_penalties_do_not(lecture):
    training, testing = lecture.by_degree["least squares"].T
    assert np.all(np.diff(training) <= 0)
    assert training[-1] < 1 < 50 * testing[2] < testing[-1]
    assert max(lecture.by_degree[method][-1, 1] for method in ("ridge", "lasso")) < 3


@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_the_intercept_is_free(lecture, method):
    far = lecture.train._replace(y=lecture.train.y + 1e4)
    assert lecture.fit(far, method, 5, 1e12).predict(far.X) == approx(far.y.mean())


def test_a_long_equation_is_cut_short_and_says_by_how_much():
    written = draw.title("y", ["1"] + ["+ 2.345 x"] * 90)
    assert written.count("\n") == 2
    assert written.endswith(f"({90 - written.count('x')} more)")


@pytest.mark.parametrize("features", [1, 2, 3])
def test_column_names_stay_text(lecture, features):
    names = [r"$\bad{", "cost in $", "<b>_^"][:features]
    data = random_data(features, names=names, target="$ per $_")
    with warnings.catch_warnings(action="error"):
        chart = draw.fitted(lecture.fit(data, "ridge", 2, 1), data, data)
        assert chart.png().startswith(b"\x89PNG")
    assert chart.get_suptitle().startswith("$ per $_ = ")
    assert all(name in chart.get_suptitle() for name in names)
    assert chart.axes[0].name == ("3d" if features == 2 else "rectilinear")


def test_the_figure_owns_up_when_the_lasso_has_not_converged(lecture):
    def notes(alpha):
        model = lecture.fit(lecture.train, "lasso", 12, alpha)
        return [text.get_text() for text in draw.fitted(model, lecture.train, lecture.test).texts]

    assert "not converged" in "".join(notes(1e-6))
    assert "not converged" not in "".join(notes(1))


def test_too_many_terms_are_refused_and_never_offered(lecture):
    assert (limits.MAX_MEGABYTES, limits.MAX_ROWS, limits.MAX_TERMS) == (10, 25_000, 120)
    assert PolynomialFeatures(3, include_bias=False).fit(np.eye(10)).n_output_features_ == 285
    assert limits.degrees_for(np.eye(10)) == [1, 2]
    assert limits.degrees_for(np.array([[1e30]])) == [1, 2, 3]
    with pytest.raises(DataError, match=r"choose from 1 to 2.*120 terms"):
        lecture.fit(random_data(10), "ridge", 50, 1)
    with pytest.raises(DataError, match="121 features"):
        lecture.fit(random_data(121), "ridge", 1, 1)


def test_exercise_3_sparsity_depends_on_the_origin(lecture):
    x = np.linspace(-2, 2, 30)
    centred, shifted = (Dataset(x[:, None] + shift, x**2, ["t"], "y") for shift in (0, 10))
    assert terms(lecture, shifted, "least squares", 2, 0) == ["100", "− 20 t", "+ 1 t²"]
    scores = [lecture.fit(d, "lasso", 2, 0.1).score(d.X, d.y) for d in (centred, shifted)]
    assert scores[1] < 0.1 < 0.9 < scores[0]
