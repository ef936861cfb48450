"""A slip in a helper that costs its right callers points costs the helper points too."""

import pytest

from autograder.authoring import edited

SIZES = [digit * 10.0**power for power in range(-10, -2) for digit in (1, 3)]
DIGITS = range(3, 13)
CAPS = [20, 100, 400, 500, 550, 600, 650, 999]
SCALE, DEVIATION = "(X**2).sum(axis=0) / N", "X.std(axis=0)"

# The helper, its text, what replaces that, and the numbers to try, from harmless to harmful.
SLIPS = [
    ("lasso_warm", SCALE, SCALE + " + {}", SIZES),
    ("lasso_warm", "np.sign(rho)", "rho / (abs(rho) + {})", SIZES),
    ("lasso_warm", "- alpha,", "- max(alpha, {}),", SIZES),
    ("lasso_warm", "/ scale[j]", "/ scale[j]; w[j] = round(w[j], {})", DIGITS),
    ("lasso_warm", "/ scale[j]", "/ scale[j]; w[j] *= abs(w[j]) > {}", SIZES),
    ("lasso_warm", "<= tol", "<= tol + {}", SIZES),
    ("lasso_warm", "<= tol", "<= tol * (1 + 10 * {})", SIZES),
    ("lasso_warm", "<= tol", "<= tol + {} * np.abs(w).max()", SIZES),
    ("lasso_warm", "tol=1e-6", "tol={}", SIZES),
    ("lasso_warm", "max_sweeps=1000", "max_sweeps={}", CAPS),
    ("lasso_warm", "max_sweeps + 1", "min(max_sweeps, {}) + 1", CAPS),
    ("fit_lasso", DEVIATION, DEVIATION + " + {}", SIZES),
    ("fit_lasso", DEVIATION, "np.sqrt(X.var(axis=0) + {})", SIZES),
    ("fit_lasso", "(X - mu) / s", "(X - mu) / (s + {})", SIZES),
    ("fit_lasso", "v / s", "v / (s + {})", SIZES),
    ("fit_lasso", "v / s", "np.round(v / s, {})", DIGITS),
    ("fit_lasso", "w, b", "w, round(b, {})", DIGITS),
    ("fit_lasso", "(), alpha,", "(), max(alpha, {}),", SIZES),
    ("fit_lasso", "len(s)))", "len(s)), tol={})", SIZES),
    ("fit_lasso", "len(s)))", "len(s)), max_sweeps={})", CAPS),
]


@pytest.mark.parametrize(("helper", "old", "new", "numbers"), SLIPS)
def test_a_helper_with_full_marks_costs_its_callers_nothing(selection, helper, old, new, numbers):
    callers = [name for name, question in selection.questions.items() if helper in question.needs]
    # The docstring may hold the same text.
    head, _, *body = selection.reference[helper].splitlines()
    source = "\n".join([head, *body])
    codes = {number: edited(source, {old: new.format(number)}) for number in numbers}
    kept = {n: code for n, code in codes.items() if not any(selection.failures(helper, code))}
    assert len(kept) < len(codes)
    for number, code in kept.items():
        assert [test for name in callers for test in selection.failures(name, code)] == [], number
