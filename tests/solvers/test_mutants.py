"""Every small mechanical change to a solution loses points, unless it changes nothing."""

import numpy as np
import pytest
from masters import mutants


def inputs(function, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(7, 4)) * [1, 3, 0.4, 2] + 2, rng.normal(size=7) + 3
    return {
        "soft_threshold": (X.ravel() - 2, 0.8),
        "lasso_cd": (X - X.mean(axis=0), y, 0.1, 3),
        "fit_ridge": (X, y, 2.0),
    }[function]


@pytest.mark.parametrize(
    ("function", "at_least"), [("soft_threshold", 30), ("lasso_cd", 300), ("fit_ridge", 300)]
)
def test_only_equivalent_mutants_survive(solvers, function, at_least):
    original, changed = mutants(solvers.reference[function])
    assert len(changed) >= at_least
    for code in changed:
        survives = next(solvers.failures(function, code), None) is None
        # The visible check must agree: it neither reassures wrong work nor alarms right work.
        assert survives == (solvers.diagnose(function, code).state == "passed"), code
        if survives:
            for seed in range(5):
                got, right = (
                    np.hstack(solvers.names(source)[function](*inputs(function, seed)))
                    for source in (code, original)
                )
                np.testing.assert_allclose(got, right, atol=1e-9, err_msg=code)
