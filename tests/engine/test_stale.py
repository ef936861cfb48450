"""Which edits make a grade stale."""

import pytest
from plain_course import answer, cell, hidden, write_master

from autograder.assignment import stale
from autograder.course import Course
from autograder.files import write_whole

TASK = cell("Tidy your plots.", "task", "markdown", points=2)
TASK["metadata"]["nbgrader"] |= {"grade": False, "task": True}
CELLS = [
    cell("Some prose.", "introduction", "markdown"),
    cell("size = 3"),
    cell("limit = 7  # see notes.md", "locked"),
    answer("double", "def double(x):\n", "# Twice.\nreturn 2 * x"),
    hidden("t", "assert double(1) == 2"),
    cell("Because.", "why", "markdown", points=5, solution=True),
    TASK,
]


def changes(root, file, old="", new="", cells=CELLS):
    write_whole(root / "course_config.py", "")
    folder = write_master(root, "task", cells).parent
    for name in ("examples.py", "mistakes.py", "data/x.csv"):
        write_whole(folder / name, "old")
    course, path = Course.open(root), folder / file
    before = stale.tests_digest(course, "task")
    assert not old or old in path.read_text()
    write_whole(path, path.read_text().replace(old, new) if old else "new")
    return stale.tests_digest(course, "task") != before


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("== 2", "== 3", True),
        ("size = 3", "size = 4", True),
        ("limit = 7", "limit = 8", True),
        ('"points": 5', '"points": 4', True),
        ('"points": 2', '"points": 3', True),
        ('"points": 5', '"points": 5.0', False),
        ("Some prose", "Other prose", False),
        ("Tidy", "Label", False),
        ("Because", "Since", False),
        ("2 * x", "x + x", False),
    ],
)
def test_an_edit_to_the_master(tmp_path, old, new, stale):
    assert changes(tmp_path, "task.ipynb", old, new) == stale


@pytest.mark.parametrize("file", ["data/x.csv", "data/y.csv", "helpers.py", "notes.md"])
def test_data_counts(tmp_path, file):
    assert changes(tmp_path, file)


@pytest.mark.parametrize(
    "file", ["mistakes.py", "alternatives.py", "examples.py", "checks/recorded.json", "README.md"]
)
def test_what_decides_no_points_does_not(tmp_path, file):
    assert not changes(tmp_path, file)


def test_autotests_depend_on_the_solution_and_the_templates(tmp_path):
    cells = [*CELLS, hidden("auto", "### AUTOTEST double(2)")]
    assert changes(tmp_path, "task.ipynb", "2 * x", "3 * x", cells)
    assert not changes(tmp_path, "task.ipynb", "Twice", "Two times", cells)
    assert changes(tmp_path, "../../autotests.yml", cells=cells)
