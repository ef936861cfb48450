"""Plain nbgrader assignments, and what `verify` and `release` refuse."""

import json
import shutil
import zipfile
from pathlib import Path

import nbgrader
import pytest
from classroom import (
    failed_tests,
    grade,
    hand_in,
    has_full_marks,
    needs_confinement,
    position,
    refusal,
    run,
)
from plain_course import answer, cell, filled_in, hidden, write_master, write_words

DOUBLE = answer("double", "def double(x):\n", "return 2 * x")


def test_functions_variables_files_and_partial_credit(empty):
    write_words(empty)
    run(empty, "autograder", "release")
    assert {Path(name).name for name in zipfile.ZipFile(empty / "handout.zip").namelist()} == {
        "problem1.ipynb",
        "poem.txt",
    }
    master = empty / "solutions/words/problem1.ipynb"
    results = grade(
        empty,
        {
            "right": filled_in(master),
            "own-count": filled_in(master, count="def count(s):\n    return len(s.split())"),
            "early-value": filled_in(master, first="value = 5 ** 0.5", second="value = {3, 4, 5}"),
            "half": filled_in(master, third="letters = ['a']"),
        },
        assignment="words",
    )
    assert has_full_marks(results["right"])
    assert failed_tests(results["own-count"]) == {"count_uses_words"}
    assert failed_tests(results["early-value"]) == {"lengths", "root"}
    assert results["half"]["tests"]["half_marks"] == 1


def test_state_crosses_as_it_would_in_one_kernel(empty):
    cells = [
        cell("import numpy as np, unittest, warnings\ntable = [3, 1, 2]\ncalls = 0", "setup"),
        answer("roll", "def roll(n):\n", "return np.random.randint(1, 7, n)"),
        hidden("seeded", "np.random.seed(42)\nassert list(roll(5)) == [4, 5, 3, 5, 5]"),
        answer("draw", "def draw(rng):\n", "return rng.random()"),
        hidden("generator", "rng = np.random.default_rng(0)\nassert draw(rng) != draw(rng)"),
        answer("top", "def top():\n", "global calls\ncalls += 1\nreturn max(table)"),
        hidden("globals", "assert top() == 3\nassert (table, calls) == ([3, 1, 2], 1)"),
        answer("rows", "def rows(row):\n", "return [list(row), list(row)]"),
        hidden("identity", "row = [0]\na, b = rows(row)\nassert a is not b and a is not row"),
        answer("same", "def same(x):\n", "return x"),
        hidden("quiet", "with warnings.catch_warnings(action='error'):\n    assert same(1) == 1"),
        hidden(
            "unit",
            "class Case(unittest.TestCase):\n    def test(self): self.assertEqual(same(2), 2)\n"
            "assert unittest.main(argv=[''], exit=False).result.wasSuccessful()",
        ),
        cell("size = 3  # try others"),
        answer("zeros", "", "zeros = [0] * size"),
        hidden("edited", "assert len(zeros) == size"),
        cell("limit = 7", "limit"),
        answer("twice", "", "twice = 2 * limit"),
        hidden("locked", "assert twice == 2 * limit"),
        cell("twice = twice + 1", "later"),
        hidden("afterwards", "assert twice == 15"),
    ]
    master = write_master(empty, "task", cells)
    wrong = {
        "roll": "def roll(n):\n    return np.random.randint(0, 6, n)",
        "draw": "def draw(rng):\n    return np.random.default_rng(1).random()",
        "top": "def top():\n    global calls\n    calls += 1\n    table.sort()\n    return 3",
        "rows": "def rows(row):\n    return [list(row)] * 2",
        "same": "def same(x):\n    warnings.warn('!')\n    return 1",
        "zeros": "zeros = []",
        "twice": "limit = twice = 0",
    }
    right = filled_in(master)
    right["cells"][-8]["source"] = "size = 20"
    results = grade(empty, {"right": right, "wrong": filled_in(master, **wrong)}, assignment="task")
    assert failed_tests(results["right"]) == set()
    assert failed_tests(results["wrong"]) == results["wrong"]["tests"].keys()


def test_nbgraders_own_example_of_two_notebooks(empty):
    example = Path(nbgrader.__file__).parent / "docs/source/user_guide"
    shutil.copytree(example / "source/ps1", empty / "solutions/ps1")
    done = run(empty, "autograder", "grade", "ps1", example / "submitted", "--json")
    scores = {result["student"]: result["auto_score"] for result in json.loads(done.stdout)}
    assert scores == {"bitdiddle": 1.5, "hacker": 3}  # as in nbgrader's manual


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([DOUBLE, hidden("t", "assert double(1)\nassert (")], ["'t'", "not valid Python"]),
        pytest.param(
            [answer("s", "", "import os\nos.fork()\nx = 1"), hidden("t", "assert x")],
            ["'t'", "cell 1 needs a program", "beside the master"],
            marks=needs_confinement,
        ),
        ([DOUBLE, hidden("t", "assert double(1) == 3")], ["solution fails", "'t'"]),
        ([DOUBLE, hidden("t", "assert True")], ["untouched handout earns", "'t'"]),
        (
            [DOUBLE, cell("### BEGIN HIDDEN TEST\nassert double(1)\n### END", "t", points=1)],
            ["BEGIN HIDDEN TEST", "students would see"],
        ),
        ([DOUBLE, hidden("t", "assert await double(1)")], ["'t'", "`await` is not run"]),
        ([DOUBLE, DOUBLE], ["not a valid master", "double"]),
    ],
)
def test_release_says_what_is_wrong(empty, cells, said):
    write_master(empty, "task", cells)
    message = refusal(empty, "release")
    assert all(part in message for part in said), message
    assert not (empty / "handout.zip").exists()


def test_verify_holds_each_known_solution_to_what_is_claimed_of_it(empty):
    folder = write_master(empty, "task", [DOUBLE, hidden("t", "assert double(2) == 4")]).parent
    (folder / "examples.py").write_text(
        "from checks import Example, Question\n"
        "QUESTIONS = [Question('double', [Example('Doubles.', {'x': 3})])]"
    )
    claims = {
        "named": "2 * x + 1",
        "twin": "1 + x + x",
        "unpunished": "x * x",
        "unseen": "6",
        "ends-python": "2 * x if x == 3 else __import__('os')._exit(0)",
    }
    mistakes = [
        f"Mistake('double', {k!r}, 'No.', '', [{{'2 * x': {v!r}}}])" for k, v in claims.items()
    ]
    (folder / "mistakes.py").write_text(
        f"from autograder.authoring import Mistake\nMISTAKES = [{', '.join(mistakes)}]"
    )
    (folder / "alternatives.py").write_text(
        "from autograder.authoring import Alternative\n"
        "ALTERNATIVES = [Alternative('double', 'triple', {'2 * x': '3 * x'})]"
    )
    assert refusal(empty, "verify").split("\n  ")[1:] == [
        "the alternative 'triple' fails the test in cell 't': AssertionError",
        "the mistake 'twin' in double is taken for named",
        "the mistake 'unpunished' in double loses no points",
        "the mistake 'unseen' in double is not recognised",
        "the mistake 'ends-python' in double is not recognised\n",
    ]


def test_a_test_that_is_worth_nothing_blocks_nothing(empty):
    dropped = [hidden("broken", "assert double(1) == 3", 0), hidden("free", "assert True", 0)]
    master = write_master(empty, "task", [DOUBLE, hidden("t", "assert double(1) == 2"), *dropped])
    assert "earns 1/1, and the stubs 0" in run(empty, "autograder", "release").stdout
    result = grade(empty, {"ada": filled_in(master)}, assignment="task")["ada"]
    assert (has_full_marks(result), result["status"]) == (True, "graded")


def test_any_test_of_the_course_may_be_dropped(course):
    path = course / "solutions/solvers/solvers.ipynb"
    master = json.loads(path.read_text())
    master["cells"][position(master, "lasso_default_sweeps")]["metadata"]["nbgrader"]["points"] = 0
    path.write_text(json.dumps(master))
    said = run(course, "autograder", "release", "solvers").stdout
    assert "24/24" in said
    assert "inside" not in said
    assert "| `lasso_cd` | 11 |" in (course / "notebooks/solvers/solvers.ipynb").read_text()


def test_a_broken_test_stops_grading_before_it_costs_points(empty):
    master = write_master(empty, "task", [DOUBLE, hidden("t", "assert double(1) == 3")])
    hand_in(empty / "inbox", {"a": filled_in(master)})
    assert "solution fails" in refusal(empty, "grade", "task", "inbox")
    assert not (empty / "grading/gradebook.db").exists()


def test_a_stray_copy_of_a_solution_is_not_released(empty):
    solution = "total = sum(number * number for number in numbers)\nreturn total"
    test = hidden("t", "assert squares([2]) == 4")
    master = write_master(empty, "task", [answer("s", "def squares(numbers):\n", solution), test])
    (empty / "notebooks").mkdir()
    shutil.copy(master, empty / "notebooks/backup.ipynb")
    assert "backup.ipynb holds the solution" in refusal(empty, "release")


def test_backups_and_a_model_answers_pictures_are_not_released(empty):
    model = cell("![](attachment:plot.png)", "why", "markdown", points=1, solution=True)
    model["attachments"] = {"plot.png": {"image/png": "c2VjcmV0"}}
    master = write_master(empty, "task", [DOUBLE, hidden("t", "assert double(1) == 2"), model])
    shutil.copy(master, master.with_suffix(".ipynb.bak"))
    master.with_suffix(".md").write_text("---\njupytext:\n---\ngrade_id: double\nreturn 2 * x")
    run(empty, "autograder", "release")
    (released,) = (empty / "notebooks/task").iterdir()
    assert "c2VjcmV0" not in released.read_text()
    run(empty, "nbgrader", "generate_assignment", "task", "--force")
    assert list((empty / "notebooks/task").iterdir()) == [released]
    assert "c2VjcmV0" not in released.read_text()
