"""What a finished grid search found, as one row for each λ."""

from typing import NamedTuple

from sklearn.model_selection import GridSearchCV


class Score(NamedTuple):
    """One candidate's cross-validated error."""

    lam: float
    mse: float
    standard_error: float
    excess: float
    """How far `mse` lies above the best candidate's, in that candidate's standard errors."""


def score_sheet(search: GridSearchCV) -> list[Score]:
    """The rows of a search over one parameter, scored by negative MSE, in the grid's order."""
    results = search.cv_results_
    # scikit-learn's deviation divides by k, so this is the sample deviation over √k.
    errors = results["std_test_score"] / (search.n_splits_ - 1) ** 0.5
    unit = errors[search.best_index_]
    return [
        Score(next(iter(setting.values())), -score, error, (search.best_score_ - score) / unit)
        for setting, score, error in zip(
            results["params"], results["mean_test_score"], errors, strict=True
        )
    ]
