"""Known solutions, beyond what `release` verifies of each in test_course.py."""

from itertools import count

import numpy as np
import pytest
from classroom import ROOT
from masters import memorising, named_by_signs, some_of, spoiled

from autograder.authoring.variants import load_alternatives, load_mistakes

FUNCTIONS = [
    *("lambda_max", "log_grid", "lasso_warm", "lasso_path"),
    *("fit_lasso", "cv_lasso", "one_se_rule"),
]

for_each_function = pytest.mark.parametrize("function", FUNCTIONS)


def variants(load, selection, function):
    return [v for v in load(selection.folder, selection.reference) if v.function == function]


def names_given(selection, function, code):
    return [found.id for found in selection.diagnose(function, code).mistakes]


@for_each_function
def test_right_solutions_pass_and_so_does_all_that_is_built_on_them(selection, function):
    callers = [name for name, question in selection.questions.items() if function in question.needs]
    right = variants(load_alternatives, selection, function)
    assert len(right) > 5
    for variant in right:
        for name in (function, *callers):
            assert selection.diagnose(name, variant.code).state == "passed", variant.id


@for_each_function
def test_the_feedback_names_a_mistake_as_the_notebook_does(selection, function):
    wrong = variants(load_mistakes, selection, function)
    assert len(wrong) > 25
    assert all((ROOT / f"notebooks/lectures/{each.lecture}.ipynb").is_file() for each in wrong)
    for variant in some_of(wrong):
        (found,) = selection.feedback(function, variant.code).mistakes
        assert found.id == variant.id, variant.code
        assert "{" not in found.message


@for_each_function
def test_each_sign_names_its_mistake_with_no_recorded_outputs(selection, function):
    assert named_by_signs(selection, function) == set(selection.questions[function].signs)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("function", "old", "new", "mistake"),
    [
        ("lambda_max", "/ len(y)", "/ len(y) / 1.3**({seed} + 1)", "wrong-divisor"),
        ("lasso_warm", "<= tol", "<= tol * 1.7**({seed} + 1)", "wrong-stopping-rule"),
        ("cv_lasso", "rows, k", "np.random.default_rng({seed}).permutation(rows), k", "shuffles"),
        ("one_se_rule", "+ se", "+ se * 1.15 * 1.1**{seed}", "wrong-margin"),
    ],
)
def test_mistakes_that_vary_are_named_whatever_their_numbers(
    selection, function, old, new, mistake, seed
):
    code = selection.reference[function].replace(old, new.format(seed=seed))
    assert names_given(selection, function, code) == [mistake]


@pytest.mark.parametrize("fallback", [0.0, 1.0, np.nan])
@for_each_function
def test_memorising_the_public_examples_earns_nothing(selection, function, fallback):
    code = memorising(selection, function, fallback)
    assert selection.diagnose(function, code).state == "passed"
    assert list(selection.failures(function, code)) == list(selection.tests[function])


@pytest.mark.parametrize(
    ("function", "old", "new", "lost"),
    [
        ("lasso_warm", "w_start.copy()", "w_start", ["warm_keeps_inputs"]),
        ("lasso_warm", "return w, sweep\n", "return w, sweep - 1\n", ["warm_counts_sweeps"]),
        ("lasso_path", "alpha, w, tol", "alpha, 0 * w, tol", ["path_warm_starts"]),
        ("fit_lasso", "return w, b", "return w[:, None], b", ["fit_any_shape"]),
        ("cv_lasso", "np.arange(len(y))", "np.arange(len(y) // k * k)", ["cv_uneven_folds"]),
        ("one_se_rule", "means <=", "means <", ["rule_ties"]),
    ],
)
def test_a_small_slip_costs_one_test(selection, function, old, new, lost):
    code = selection.reference[function].replace(old, new)
    assert list(selection.failures(function, code)) == lost


@for_each_function
def test_hidden_tests_use_one_function_and_disturb_no_names(selection, function):
    names = dict.fromkeys(["np", "abs", "max", "len", "range", "sum", "X", "w", "alphas", "rng"])
    names[function] = selection.names()[function]
    before = dict(names)
    for cell in selection.tests[function].values():
        exec(cell, names)
    assert {name: names[name] for name in names if name != "__builtins__"} == before


@for_each_function
def test_the_signs_survive_results_that_turn_to_junk(selection, function):
    rng, right = np.random.default_rng(0), selection.names()[function]

    def erratic(*args, **options):
        answer = right(*args, **options)
        if next(calls) and rng.random() < 0.6:
            return answer
        return spoiled(answer, rng)

    for _ in range(10):
        calls = count()  # The first call is always spoiled.
        assert selection.diagnose(function, erratic).state == "failed"
