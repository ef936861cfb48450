"""What the master alone says of each test."""

import pytest
from plain_course import answer, cell, hidden, master_of

from autograder.assignment.plan import grouped, is_seeded, plan_tests

F, G = answer("f", "def f(x):\n", "return x"), answer("g", "def g(x):\n", "return f(x) + rate")


def planned(*cells):
    return plan_tests(master_of(cells))


def test_answers_are_fetched_and_checkers_are_the_judges_own():
    given = cell(
        "import math\nexpected = 2\ndef close(a):\n    return math.isclose(a, expected)", "s"
    )
    (test,) = planned(given, cell("print('a demonstration')"), F, hidden("t", "assert close(f(2))"))
    assert (test.subject, test.fetched) == ("f", {"f"})
    assert test.trusted == {"close", "expected", "math"}
    assert len(test.setup) == 3
    assert not test.inside


SQUARE = "def square(x):\n    return x * x"


@pytest.mark.parametrize(
    ("given", "source", "theirs"),
    [
        (cell(SQUARE, "s"), "assert f(square)\nassert f(x=square)", True),
        (cell(SQUARE, "s"), "assert f(square) == square(2)", False),
        (cell(SQUARE, "s"), "assert f(1) in map(square, [1])", False),
        (cell(SQUARE), "assert f(square)", False),
        (cell("calls = []\ndef square(x):\n    calls.append(x)", "s"), "f(square)", False),
        (cell(SQUARE, "s"), "square = abs\nassert f(square)", False),
    ],
)
def test_a_function_that_tests_only_pass_on_stays_with_the_student(given, source, theirs):
    (test,) = planned(given, F, hidden("t", source))
    assert (test.subject, "square" in test.fetched & test.locked) == ("f", theirs)


def test_a_global_that_the_solution_reads_is_shared_and_no_other():
    (test,) = planned(
        cell("rate = 1"), F, G, hidden("t", "rate = 2\nwant = 3\nassert g(1) == want")
    )
    assert (test.shared, test.private) == ({"rate"}, {"want"})


def test_a_test_depends_on_one_whose_variable_it_reads():
    first, second = planned(F, hidden("a", "x = f(1)"), hidden("b", "assert x"))
    assert second.subject == "f"
    assert first.independent
    assert not second.independent


def test_tests_are_grouped_by_subject_and_place():
    tests = [hidden(f"t{n}", f"assert {name}(1)") for n, name in enumerate("ffgf")]
    groups = grouped(planned(cell("rate = 1"), F, *tests[:2], G, *tests[2:]))
    assert [(group.subject, len(group.tests)) for group in groups] == [("f", 2), ("g", 1), ("f", 1)]


@pytest.mark.parametrize(
    ("source", "inside"),
    [
        ("import inspect\nassert inspect.signature(f)", True),
        ("import math\nmath.pi = 3\nassert f(1)", True),
        ("input = lambda: 1\nassert f(1)", True),
        ("assert f.__code__.co_argcount == 1", True),
        ("dis = f(1)\nassert dis.real", False),
        ("from unittest.mock import patch\nwith patch('sys.stdout'):\n    f(1)", False),
    ],
)
def test_only_a_test_of_the_process_itself_is_sent_inside(source, inside):
    (test,) = planned(F, hidden("t", source))
    assert bool(test.inside) == inside


@pytest.mark.parametrize(
    ("source", "inside"),
    [
        ("assert 'np' in dir()", True),
        ('def has_alias():\n    return "np" in globals()\nassert has_alias() and f(1)', True),
        ("assert 'math' in dir() and np.isclose(f(1), 1)", False),
        ("assert f('np') == np.str_('np')", False),
    ],
)
def test_an_import_that_the_student_was_to_write_is_looked_for_inside(source, inside):
    imports = cell("import math", "setup"), answer("alias", "", "import numpy as np")
    (test,) = planned(*imports, F, hidden("t", source))
    assert bool(test.inside) == inside


@pytest.mark.parametrize(
    ("source", "seeded"),
    [("np.random.seed(1)", True), ("import random as r\nr.seed(1)", True), ("rng.seed(1)", False)],
)
def test_only_a_global_seed_ties_the_random_streams(source, seeded):
    assert is_seeded(master_of([F, hidden("t", source)])) == seeded
