"""Plain nbgrader assignments, and what `verify` and `release` refuse."""

import json
import shutil
import zipfile
from pathlib import Path

import nbgrader
import pytest
from classroom import ROOT, failed_tests, grade, hand_in, has_full_marks, refusal, run
from plain_course import answer, cell, hidden, write_master, write_words

DOUBLE = answer("double", "def double(x):\n", "return 2 * x")


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "course_config.py").touch()
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    return tmp_path


def filled_in(path, **sources):
    notebook = json.loads(path.read_text())
    for made in notebook["cells"]:
        grade_id = made["metadata"].get("nbgrader", {}).get("grade_id")
        made["source"] = sources.get(grade_id, made["source"])
    return notebook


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


def test_nbgraders_own_example_of_two_notebooks(empty):
    example = Path(nbgrader.__file__).parent / "docs/source/user_guide"
    shutil.copytree(example / "source/ps1", empty / "solutions/ps1")
    done = run(empty, "autograder", "grade", "ps1", example / "submitted", "--json")
    scores = {result["student"]: result["auto_score"] for result in json.loads(done.stdout)}
    assert scores == {"bitdiddle": 1.5, "hacker": 3}  # as in nbgrader's manual


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (
            [answer("box", "", "class Box:\n    size = 1"), hidden("t", "assert Box().size == 1")],
            ["'t'", "cannot cross", "Box"],
        ),
        (
            [answer("at", "def at(f):\n", "return f(1)"), hidden("t", "assert at(lambda x: x)")],
            ["'t'", "cannot cross", "an argument of at"],
        ),
        ([DOUBLE, hidden("t", "assert double(1) == 3")], ["solution fails", "'t'"]),
        ([DOUBLE, hidden("t", "assert True")], ["untouched handout earns", "'t'"]),
        (
            [DOUBLE, cell("### BEGIN HIDDEN TEST\nassert double(1)\n### END", "t", points=1)],
            ["BEGIN HIDDEN TEST", "students would see"],
        ),
        ([DOUBLE, DOUBLE], ["not a valid master", "double"]),
    ],
)
def test_release_says_what_is_wrong(empty, cells, said):
    write_master(empty, "task", cells)
    message = refusal(empty, "release")
    assert all(part in message for part in said), message
    assert not (empty / "handout.zip").exists()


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
