"""Known solutions, beyond what `release` verifies of each in test_course.py."""

import json

import numpy as np
import pytest
from masters import memorising, named_by_signs, some_of, spoiled

from autograder.authoring.variants import load_alternatives, load_mistakes

FUNCTIONS = ["soft_threshold", "lasso_cd", "fit_ridge"]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_right_solutions_pass_every_example(solvers, function):
    right = load_alternatives(solvers.folder, solvers.reference)
    codes = {v.id: v.code for v in right if v.function == function} | {"master": ""}
    assert len(codes) > 10
    for name, code in codes.items():
        assert solvers.diagnose(function, code).state == "passed", name


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_feedback_names_a_mistake_as_the_notebook_does(solvers, function):
    wrong = [v for v in load_mistakes(solvers.folder, solvers.reference) if v.function == function]
    assert len(wrong) > 50
    assert all(variant.lecture for variant in wrong)
    for variant in some_of(wrong):
        (found,) = solvers.feedback(function, variant.code).mistakes
        assert found.id == variant.id, variant.code
        assert "{" not in found.message


@pytest.mark.parametrize("function", FUNCTIONS)
def test_each_sign_names_its_mistake_with_no_recorded_outputs(solvers, function):
    assert named_by_signs(solvers, function) == set(solvers.questions[function].signs)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("np.zeros(p)", "np.random.default_rng({seed}).normal(size=p)", "nonzero-start"),
        ("range(p)", "np.random.default_rng([{seed}, _]).permutation(p)", "out-of-order"),
        ("(rho, alpha)", "(rho, alpha * 0.3 * 1.7**{seed} / N**0.5)", "penalty-factor"),
    ],
)
def test_mistakes_that_vary_are_named_whatever_their_numbers(solvers, old, new, mistake, seed):
    code = solvers.reference["lasso_cd"].replace(old, new.format(seed=seed))
    assert [found.id for found in solvers.diagnose("lasso_cd", code).mistakes] == [mistake]


def test_two_slips_are_both_named(solvers):
    code = solvers.reference["lasso_cd"].replace("alpha) / scale[j]", "alpha / N)")
    norm, factor = solvers.diagnose("lasso_cd", code).mistakes
    assert norm.id == "no-column-norm"
    assert "alpha / N" in factor.message


@pytest.mark.parametrize("fallback", [0.0, 1.0, np.nan])
@pytest.mark.parametrize("function", FUNCTIONS)
def test_memorising_the_public_examples_earns_nothing(solvers, function, fallback):
    code = memorising(solvers, function, fallback)
    assert solvers.diagnose(function, code).state == "passed"
    assert list(solvers.failures(function, code)) == list(solvers.tests[function])


@pytest.mark.parametrize(
    ("function", "old", "new", "lost"),
    [
        ("lasso_cd", "return w", "return w[:, None]", ["lasso_shape"]),
        ("lasso_cd", "=500", "=499", ["lasso_default_sweeps"]),
        ("fit_ridge", "return w, b", "return w[:, None], b", ["ridge_any_shape"]),
    ],
)
def test_a_small_slip_costs_one_test(solvers, function, old, new, lost):
    assert list(solvers.failures(function, solvers.reference[function].replace(old, new))) == lost


def test_hidden_tests_neither_use_nor_disturb_the_students_names(solvers):
    for function, cells in solvers.tests.items():
        names = dict.fromkeys(["np", "abs", "max", "len", "range", "sum", "X", "w", "rng"])
        names[function] = solvers.names()[function]
        before = dict(names)
        for cell in cells.values():
            exec(cell, names)
        assert {name: names[name] for name in names if name != "__builtins__"} == before


def test_nothing_public_holds_a_line_of_a_solution(solvers):
    given = [text for cell, text in solvers.cells.items() if "### BEGIN" not in text]
    public = [*given, (solvers.folder / "examples.py").read_text(), json.dumps(solvers.recorded)]
    lines = [line.strip() for code in solvers.reference.values() for line in code.splitlines()[2:]]
    telling = [line for line in lines if len(line) > 22]
    assert len(telling) > 6
    assert [line for line in telling if line in "\n".join(public)] == []


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_signs_survive_results_that_turn_to_junk(solvers, function, seed):
    rng, right = np.random.default_rng(seed), solvers.names()[function]

    def erratic(*args, **options):
        answer = right(*args, **options)
        if rng.random() < 0.6:
            return answer
        return spoiled(answer, rng)

    assert solvers.diagnose(function, erratic).state == "failed"
