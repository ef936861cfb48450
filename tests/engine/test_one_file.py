"""A released notebook works alone, and is graded as the plain one was."""

import json
import re
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom import (
    HARD_THRESHOLD,
    RIGHT,
    grade,
    hand_in,
    handout,
    has_full_marks,
    position,
    run,
    solved,
)
from nbclient import NotebookClient
from plain_course import answer, cell, filled_in, hidden, write_master, write_words

from autograder.assignment.packing import payload, unpacked
from autograder.files import write_whole
from autograder.notebook import without_packed

STORED = Path(__file__).parents[1] / "stored/format-1.zip"


def shown_by(notebook, folder):
    """All output, from a real kernel in `folder` that cannot import the grader."""
    folder.mkdir(exist_ok=True)
    notebook = nbformat.reads(json.dumps(notebook), 4)
    barred = "import sys; sys.modules['autograder'] = None"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(barred))
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    return json.dumps([made.get("outputs") for made in notebook.cells], ensure_ascii=False)


def set_up(notebook):
    return notebook["cells"][position(notebook, "setup")]


def test_alone_it_names_mistakes_with_hints_and_pictures(tmp_path):
    shown = shown_by(solved(soft_threshold=HARD_THRESHOLD), tmp_path)
    assert all(part in shown for part in ("not right yet", "passes every", "Hint", "image/png"))
    assert list(tmp_path.iterdir()) == []


def test_it_wins_over_an_old_folder_and_may_run_twice(tmp_path):
    write_whole(tmp_path / "checks/__init__.py", "OLD = True")
    source = set_up(solved())["source"]
    last = "import checks\nassert not hasattr(checks, 'OLD')\nassert checks is first\nprint(checks)"
    sources = ["import checks", source, "import checks as first", source, last]
    notebook = handout() | {"cells": [cell(source) for source in sources], "nbformat_minor": 4}
    folder = re.search(r"from '(.*?)checks.__init__", shown_by(notebook, tmp_path))[1]
    assert not Path(folder).exists(), "it is removed with the kernel"


def test_the_cell_is_locked_and_says_what_the_summary_needs():
    made = set_up(solved())
    assert (made["metadata"]["editable"], made["metadata"]["cellView"]) == (False, "form")
    about = json.loads(unpacked(made["source"])["checks/assignment.json"])
    assert (about["notebook"], about["setup"], about["files"]) == ("solvers.ipynb", "setup", [])
    assert [written["id"] for written in about["written"]] == ["why_units"]


def test_small_data_travel_inside_and_large_data_are_asked_for(empty):
    cells = [
        cell("Later, try data/big.bin.", kind="markdown"),
        cell("import helper"),
        answer("n", "", "n = helper.size() + 1"),
        hidden("t", "assert n == 4"),
    ]
    folder = write_master(empty, "task", cells).parent
    write_whole(folder / "helper.py", "def size():\n    return len(open('data/é.txt').read())")
    write_whole(folder / "data/é.txt", "abc")
    write_whole(folder / "data/big.bin", bytes(600_000))
    run(empty, "autograder", "release")
    notebook = filled_in(empty / "notebooks/task/task.ipynb", n="n = helper.size() + 1\nprint([n])")
    shown = shown_by(notebook, alone := empty / "alone")
    assert f"Copy data/big.bin from the handout to {alone}/data/big.bin" in shown
    assert "[4]" in shown
    write_whole(alone / "data/big.bin", "")
    write_whole(alone / "data/é.txt", "my own")
    shown = shown_by(notebook, alone)
    assert ("[7]" in shown, "big.bin" in shown) == (True, False)
    result = grade(empty, {"a": notebook}, assignment="task")["a"]
    assert (has_full_marks(result), result["notes"]) == (True, [])


def test_stock_nbgrader_grades_a_notebook_with_an_added_cell(empty):
    write_words(empty)
    run(empty, "nbgrader", "generate_assignment", "words")
    master = json.loads((empty / "solutions/words/problem1.ipynb").read_text())
    own = [made for made in master["cells"] if made["metadata"].get("nbgrader", {}).get("solution")]
    answers = {made["metadata"]["nbgrader"]["grade_id"]: made["source"] for made in own}
    notebook = filled_in(empty / "notebooks/words/problem1.ipynb", **answers)
    folder = hand_in(empty / "grading/submitted/a/words", {"problem1": notebook})
    assert "Success" in run(empty, "nbgrader", "validate", folder / "problem1.ipynb").stdout
    run(empty, "nbgrader", "autograde", "words")
    run(empty, "nbgrader", "export")
    assert ",7.0,8.0" in (empty / "grades.csv").read_text()


def test_packed_or_not_work_is_graded_alike(prepared_course):
    course = prepared_course
    plain, damaged = solved(), solved()
    set_up(plain)["source"] = without_packed(set_up(plain)["source"])
    set_up(damaged)["source"] = set_up(damaged)["source"].replace("AAAA", "")
    calls = solved(lasso_cd=f"check(soft_threshold)\nsummary()\n{RIGHT['lasso_cd']}")
    work = {"packed": solved(), "plain": plain, "damaged": damaged, "calls": calls}
    results = grade(course, work)
    assert all(has_full_marks(r) and r["status"] == "graded" for r in results.values())
    assert [results[who]["notes"] for who in ("packed", "plain", "damaged")] == [[], [], []]
    assert "_set_up" not in (course / "grading/autograded/packed/solvers/solvers.ipynb").read_text()


def test_an_earlier_handout_with_its_files_is_graded_without_a_note(tmp_path):
    zipfile.ZipFile(STORED).extractall(tmp_path)
    folder = tmp_path / "inbox/new/averages"
    folder.parent.mkdir(parents=True)
    (tmp_path / "notebooks/averages").rename(folder)
    work = tmp_path / "grading/submitted/ann/averages/averages.ipynb"
    (folder / "averages.ipynb").write_bytes(work.read_bytes())
    run(tmp_path, "autograder", "release")
    assert [path.name for path in tmp_path.glob("notebooks/averages/*")] == ["averages.ipynb"]
    done = run(tmp_path, "autograder", "grade", "averages", "inbox", "--json")
    (result,) = json.loads(done.stdout)
    assert has_full_marks(result)
    assert [note for note in result["notes"] if "late" not in note and "time" not in note] == []


def test_cells_that_the_author_has_changed_since_are_not_held_against_a_student(empty):
    def release(version):
        stub = f"Answer, please ({version}).\n### BEGIN SOLUTION\nSo.\n### END SOLUTION"
        cells = [
            cell(f"import math  # {version}", "setup"),
            DOUBLE,
            cell(f"assert double({version}) == 2 * {version}", "t", points=1),
            cell(stub, "why", "markdown", points=1, solution=True),
        ]
        write_master(empty, "task", cells)
        run(empty, "autograder", "release")

    release(1)
    path, right = empty / "notebooks/task/task.ipynb", "def double(x):\n    return x + x"
    work = {"old": filled_in(path, double=right)}
    work["edited"] = filled_in(path, double=right, setup="import math  # mine")
    release(2)
    results = grade(empty, work, assignment="task")
    assert has_full_marks(results["old"])
    assert [len(results[who]["notes"]) for who in work] == [0, 1]
    assert "please (1)" not in (empty / "grading/autograded/old/task/task.ipynb").read_text()


EXAMPLES = """from checks import Example, Question
QUESTIONS = [Question("double", [Example("Twice.", {"x": 3})], hints=[%r])]"""
DOUBLE = answer("double", "def double(x):\n", "return 2 * x")


def test_a_test_that_calls_the_checks_gets_the_real_ones(empty):
    cells = [
        cell("from checks import ready"),
        DOUBLE,
        hidden("t", "assert ready('double')\ndouble"),
    ]
    master = write_master(empty, "task", cells)
    write_whole(master.parent / "examples.py", EXAMPLES % "Add.")
    wrong = filled_in(master, double="def double(x):\n    return x")
    results = grade(empty, {"right": filled_in(master), "wrong": wrong}, assignment="task")
    assert (results["right"]["auto_score"], results["wrong"]["auto_score"]) == (1, 0)


def test_the_leak_check_reads_what_is_packed(empty):
    master = write_master(empty, "task", [DOUBLE, hidden("t", "assert double(1) == 2")])
    write_whole(master.parent / "examples.py", EXAMPLES % "Write `return 2 * x`.")
    said = run(empty, "autograder", "release", check=False).stderr
    assert "examples.py holds the solution" in said


@pytest.mark.parametrize(("number", "kept"), [("0.30000000000000004", True), ("0.31", False)])
def test_another_machines_last_digits_change_no_byte(number, kept):
    first = payload({"checks/recorded.json": b"[0.3]"}, {}, "")
    again = payload({"checks/recorded.json": f"[{number}]".encode()}, {}, f'_set_up("{first}")')
    assert (again == first) == kept
