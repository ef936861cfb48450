"""A slip in `soft_threshold` that costs a right `lasso_cd` points costs its own points too."""

import pytest

from autograder.authoring.variants import load_alternatives

SIZES = [10.0**power for power in range(-17, -3)]
SHRUNK = "(z - np.clip(z, -t, t))"


@pytest.mark.parametrize(
    ("formula", "numbers"),
    [
        ("z / (np.abs(z) + {}) * np.maximum(np.abs(z) - t, 0)", SIZES),
        ("z * np.maximum(1 - t / (np.abs(z) + {}), 0)", SIZES),
        (SHRUNK + " * (np.abs(z) > t + {})", SIZES),
        (SHRUNK + " * (1 + {})", SIZES),
        ("np.round(" + SHRUNK + ", {})", range(4, 18)),
        ("np.clip(" + SHRUNK + ", -1 / {0}, 1 / {0})", SIZES),
    ],
)
def test_a_threshold_with_full_marks_costs_no_right_lasso_anything(solvers, formula, numbers):
    right = load_alternatives(solvers.folder, solvers.reference)
    callers = ["", *(v.code for v in right if v.id in ("divides-first", "residual"))]
    codes = [f"def soft_threshold(z, t):\n    return {formula.format(n)}\n" for n in numbers]
    kept = [code for code in codes if not any(solvers.failures("soft_threshold", code))]
    assert len(kept) < len(codes)
    for code in kept:
        for caller in callers:
            assert list(solvers.failures("lasso_cd", code + caller)) == [], code
