"""What `diagnose` names, what it leaves unnamed, and what it survives."""

import dataclasses
import json
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from autograder.checks.diagnosis import Raised, StudentError

pytestmark = pytest.mark.filterwarnings("error")


def damp(x, k):
    return x / (2 + k), x.sum()


def overwrites(x, k):
    total = x.sum()
    x /= 2 + k
    return x, total


def raising(error):
    def function(x, k):
        raise error

    return function


@pytest.mark.parametrize(
    "function",
    [
        damp,
        lambda x, k: [list(x / (2 + k)), np.array(x.sum())],
        lambda x, k: (x / (2 + k + 1e-9), Fraction(x.sum())),
        lambda x, k: damp(x, k) if k >= 0 else 1 / 0,  # fails the probe only
    ],
)
def test_right_work_passes_and_is_never_named(toy, function):
    diagnosis = toy.diagnose(function)
    assert (diagnosis.state, diagnosis.mistakes, diagnosis.example) == ("passed", [], None)


@pytest.mark.parametrize(
    ("function", "ids"),
    [
        (lambda x, k: (x * (2.25 - k) ** -1, x.sum()), ["minus"]),
        (lambda x, k: (x.sum(), x / (2.25 - k)), ["wrong-order", "minus"]),
        (lambda x, k: (x / (2.25 - k / 2), x.sum()), ["minus", "penalty-factor"]),
        (lambda x, k: (x / (2 + k), x.sum() + 777), ["too-large"]),
        (lambda x, k: damp(x, k)[::-1], ["wrong-order"]),
        (lambda x, k: damp(x[:, None], k), ["wrong-shape"]),
        (lambda x, k: (damp(x, k)[0][1:], x.sum()), ["wrong-shape"]),
        (lambda x, k: damp(x, k)[0], ["wrong-results"]),
        (lambda x, k: (*damp(x, k), k), ["wrong-results"]),
        (lambda x, k: np.append(*damp(x, k)), ["wrong-results"]),
        (lambda x, k: tuple(map(np.trunc, damp(x, k))), ["truncated"]),
        (lambda x, k: (np.round(x / (2 + k), 2), x.sum()), ["rounded"]),
        (lambda x, k: damp(x + 1e-13, k), ["inexact-zeros"]),
        (lambda x, k: damp(-x, k), ["negated"]),
        (lambda x, k: None, ["returns-nothing"]),
        (overwrites, ["changes-inputs"]),
        (lambda x, k: overwrites(x, k)[::-1], ["wrong-order", "changes-inputs"]),
        (lambda x, k: damp(x, k**2 + 1), []),
        (lambda x, k: (x * np.nan, np.nan), []),
        (raising(ValueError("no")), []),
    ],
)
def test_names(toy, function, ids):
    diagnosis = toy.diagnose(function)
    assert diagnosis.state == "failed"
    assert [mistake.id for mistake in diagnosis.mistakes] == ids


@pytest.mark.parametrize("seed", range(20))
def test_any_factor_on_the_penalty_is_found_and_stated(toy, seed):
    rng = random.Random(seed)
    constant, power = 10 ** rng.uniform(0.1, 2), rng.choice([-1, 0, 1])
    constant **= rng.choice([-1, 1])
    (found,) = toy.diagnose(lambda x, k: damp(x, k * constant * len(x) ** power)).mistakes
    growth = {-1: " / N", 0: "", 1: " × N"}[power]
    assert f"k{growth} × {constant:.4g}." in found.message


def test_an_author_rewords_a_family(toy):
    (found,) = toy.diagnose(overwrites).mistakes
    assert (found.message, found.lecture) == ("Hands off `x`.", "01")


def test_results_that_are_not_numbers(toy):
    assert toy.diagnose(str.upper, "shout").state == "passed"
    assert [m.id for m in toy.diagnose(str.lower, "shout").mistakes] == ["whispers"]
    assert toy.diagnose(str.title, "shout").example.got == "'Ab'"


def test_the_smallest_failing_example_can_be_pasted_and_run(toy):
    example = toy.diagnose(lambda x, k: damp(x, k if len(x) < 3 else 0)).example
    assert example.broken == "Zero stays."
    assert example.expected == "(np.array([0.0, -1.0, 2.8]), 4.5)"
    calls = []
    exec(example.call, {"np": np, "damp": lambda x, k: calls.append((list(x), k))})
    assert calls == [([0, -2.5, 7], 0.5)]


def test_an_exception_keeps_the_students_kind_and_line(toy):
    error = StudentError(Raised.bounded("MyError", "x" * 10**6, "return boom()"))
    raised = toy.diagnose(raising(error)).raised
    assert (raised.kind, raised.line) == ("MyError", "return boom()")
    assert len(raised.text) < 1000


def test_a_stub_is_not_attempted_and_a_limit_gets_through(toy):
    assert toy.diagnose(raising(NotImplementedError())).state == "not_attempted"
    with pytest.raises(KeyboardInterrupt):
        toy.diagnose(raising(KeyboardInterrupt()))


def test_behaviour_is_equal_for_the_same_failure_only(toy):
    one, same, other = (
        toy.diagnose(lambda x, k, shift=shift: damp(x + shift, k)).behaviour
        for shift in (1.1, 1.1 + 1e-12, 2.2)
    )
    assert one == same != other


LEAVES = [
    *(None, True, "", "1.5", "\ud800" * 9999, b"\0", 10**5000, 1e308, -np.inf, np.nan, 2j),
    *(Decimal("sNaN"), Decimal("1e999999"), Fraction(10**400), np.float16(1), np.str_("a")),
    *(np.array(["a", "b"]), np.zeros((0, 10**9)), np.zeros((2,) * 15), np.array(3), np.ones(2)),
    *(np.array([np.inf, 1e308]), np.array([1j, 2]), np.array([True, False]), range(10**30)),
    *({1, "a"}, ["a" * 10**5, *"b" * 10**4], [0.0] * 10**5),
]


def junk(rng, depth=2):
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(LEAVES)
    items = [junk(rng, depth - 1) for _ in range(rng.choice([0, 1, 2, 2, 2, 3]))]
    return rng.choice([list, tuple, lambda found: dict(enumerate(found))])(items)


@pytest.mark.parametrize("seed", range(10))
def test_any_returned_value_gives_a_short_diagnosis(toy, seed):
    rng = random.Random(seed)
    deep = []
    for _ in range(3000):
        deep = [deep]
    for value in [deep, *LEAVES[seed::10], *(junk(rng) for _ in range(15))]:
        # Always junk; junk only where a sign or the search for a factor looks; ever new junk.
        for function in (
            lambda x, k, value=value: value,
            lambda x, k, value=value: damp(x, 3 * k) if k in (1, 0.5, 2) else value,
            lambda x, k: junk(rng, 1),
        ):
            diagnosis = toy.diagnose(function)
            assert diagnosis.state == "failed"
            assert (
                len(json.dumps(dataclasses.asdict(diagnosis), ensure_ascii=False).encode()) < 4000
            )
