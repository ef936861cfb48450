import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import lars_path
from sklearn.preprocessing import scale

ORDER = [
    *("sqft_living", "grade", "view", "waterfront", "yr_built", "bathrooms"),
    *("bedrooms", "condition", "floors", "sqft_lot", "yr_renovated", "sqft_basement"),
]


@pytest.fixture(scope="module")
def lecture(executed):
    return executed(6)


def test_the_data(lecture):
    assert (len(lecture.house), len(lecture.ids)) == (21_613, 21_613 - 177)
    assert lecture.odd["bedrooms"] == 33
    assert np.array_equal(lecture.parts, lecture.sales["sqft_living"])


def test_the_reference_path(lecture):
    assert [lecture.names[j] for j in lecture.order] == ORDER
    assert lecture.knots[0] == approx(257_730, abs=0.5)
    assert list(np.count_nonzero(lecture.path, axis=0)) == list(range(13))
    assert np.take(lecture.training, [0, 5, 12]) == approx([367_119, 223_438, 216_483], abs=0.5)


def test_no_house_is_on_both_sides_of_a_fold(lecture):
    for train, test in lecture.folds["by house"]:
        assert set(lecture.house[train]).isdisjoint(lecture.house[test])


def test_folds_by_row_flatter_the_model_that_remembers(lecture):
    lasso, nearest = np.divide(lecture.leak["by house"], lecture.leak["by row"])
    assert lasso == approx(1, abs=0.01)
    assert nearest > 1.05


def test_the_rule_keeps_six_variables_though_no_penalty_predicts_best(lecture):
    assert min(lecture.sheet, key=lambda row: row.mse).lam == 0
    assert [lecture.names[j] for j in lecture.kept] == ORDER[:6]
    assert len(set(lecture.sizes)) > 1


def test_the_model_in_dollars_makes_the_same_predictions(lecture):
    by_hand = lecture.intercept + lecture.X @ lecture.per_unit
    assert by_hand == approx(lecture.model.predict(lecture.X), abs=0.01)


def test_both_ends_of_the_predictions_are_too_low(lecture):
    errors = (lecture.price - lecture.held_out)[lecture.held_out.argsort()]
    low, *middle, high = (part.mean() for part in np.array_split(errors, 10))
    assert min(low, high) > 0 > np.mean(middle)


def test_exercise_1_age(lecture):
    assert lecture.per_unit[lecture.names.index("yr_built")] < 0
    assert 0 < np.corrcoef(lecture.sales["yr_built"], lecture.price)[0, 1] < 0.1


def test_exercise_2_mending_the_bedrooms(lecture):
    X = lecture.X.copy()
    X[X[:, 0] == 33, 0] = 3
    order = lars_path(scale(X), lecture.price - lecture.price.mean(), method="lasso")[1]
    assert [lecture.names[j] for j in order] == ORDER


def test_exercise_4_the_parts_are_never_both_positive(lecture):
    X = scale(np.column_stack([lecture.X, lecture.sales["sqft_above"]]))
    path = lars_path(X, lecture.price - lecture.price.mean(), method="lasso", alpha_min=1)[2]
    assert not np.any((path[-1] > 0) & (path[lecture.names.index("sqft_basement")] > 0))
