"""Kills, second runs, regrades and marks given by hand."""

import csv
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
from classroom import (
    HARD_THRESHOLD,
    NO_COLUMN_NORM,
    configure,
    failed_tests,
    grade,
    hand_in,
    has_full_marks,
    needs_posix,
    position,
    refusal,
    run,
    solved,
    starting_with,
)
from nbgrader.api import Gradebook
from plain_course import hidden


@pytest.fixture
def course(prepared_course):
    return prepared_course


def gradebook(course):
    return Gradebook(f"sqlite:///{course}/grading/gradebook.db")


def mark(course, student, points, comment):
    with gradebook(course) as book:
        cell = ("why_units", "solvers", "solvers", student)
        book.find_grade(*cell).manual_score = points
        book.find_grade(*cell).needs_manual_grade = False
        book.find_comment(*cell).manual_comment = comment
        book.db.commit()


def table(course):
    with (course / "grading/solvers-grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def change_master(course, change):
    path = course / "solutions/solvers/solvers.ipynb"
    master = json.loads(path.read_text())
    change(master)
    path.write_text(json.dumps(master))


def graded_at(course):
    return {p.parts[-3]: p.stat().st_mtime_ns for p in course.glob("grading/autograded/*/*/*")}


def saved_count(course):
    with suppress(sqlite3.Error):
        address = f"file:{course}/grading/gradebook.db?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute("SELECT count(*) FROM autograder_result").fetchone()[0]
    return 0


@needs_posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_killed_run_leaves_nothing_behind_and_can_be_finished(course, ending):
    slow = starting_with("fit_ridge", "import time; time.sleep(0.02)")
    endless = starting_with("fit_ridge", "import time\nwhile True: time.sleep(0.01)")
    notebooks = {f"s{number:02}": solved(fit_ridge=slow) for number in range(12)}
    inbox = hand_in(course / "inbox", notebooks | {"s02-endless": solved(fit_ridge=endless)})
    configure(course, "LIMITS['seconds'] = 60")
    originals = {path: path.read_bytes() for path in inbox.iterdir()}
    command = [sys.executable, "-m", "autograder", "grade", "solvers", inbox, "--jobs", "2"]
    grading = psutil.Popen(command, cwd=course, stdout=subprocess.DEVNULL)
    while saved_count(course) < 3:
        assert grading.poll() is None
        time.sleep(0.05)
    assert "Another autograder run" in refusal(course, "grade", "solvers", inbox)
    family = grading.children(recursive=True)
    grading.send_signal(signal.Signals[ending])
    grading.wait(10)

    def survivors():
        with suppress(psutil.NoSuchProcess):
            return [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
        return survivors()

    deadline = time.monotonic() + 10
    while survivors() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(family) >= 5
    assert survivors() == []
    assert {path: path.read_bytes() for path in inbox.iterdir()} == originals

    done = graded_at(course)
    results = grade(course, {"s02-endless": solved()})
    assert len(results) == 13
    assert all(map(has_full_marks, results.values()))
    assert graded_at(course)["s00"] == done["s00"]


def test_only_what_changed_is_graded_again(course):
    first = grade(course, {"a": solved(), "b": solved(soft_threshold=HARD_THRESHOLD)})
    before = graded_at(course)
    (course / first["a"]["feedback"]).unlink()
    assert grade(course, {}) == first
    assert graded_at(course) == before
    assert (course / first["a"]["feedback"]).is_file()

    assert failed_tests(grade(course, {"a": solved(lasso_cd=NO_COLUMN_NORM)})["a"])
    assert graded_at(course)["b"] == before["b"]

    assert all(test.startswith("threshold") for test in failed_tests(first["b"]))
    configure(course, "CHARGE_ONCE = False")
    assert "lasso_kkt" in failed_tests(grade(course, {})["b"])

    with gradebook(course) as book:  # as another grader might
        book.find_grade("ridge_optimality", "solvers", "solvers", "b").auto_score = 0
        book.db.commit()
    grade(course, {})
    assert table(course)["b"]["ridge_optimality"] != "0"

    moved = course.rename(course.with_name("moved"))
    before = graded_at(moved)
    grade(moved, {})
    assert graded_at(moved) == before


def test_marks_given_by_hand_survive(course):
    full = grade(course, {"a": solved(), "b": solved()})["a"]["auto_max"]
    assert table(course)["a"]["total"] == ""
    mark(course, "a", 1.5, "Nicely put")
    mark(course, "b", 1, "Fine")

    # Adding a test also regrades b, who is not in this download.
    extra = hidden("extra", "assert soft_threshold(5, 1) == 4") | {"id": "extra"}
    change_master(course, lambda master: master["cells"].append(extra))
    shutil.rmtree(course / "inbox")
    result = grade(course, {"a": solved()})["a"]
    assert (result["status"], result["auto_score"]) == ("graded", full + 1)
    assert [float(table(course)[s]["total"]) for s in "ab"] == [full + 2.5, full + 2]
    assert "Nicely put" in (course / result["feedback"]).read_text()

    change_master(course, lambda master: master["cells"].pop())
    assert grade(course, {"a": solved(why_units="Rewritten")})["a"]["status"] == "needs_review"
    assert float(table(course)["a"]["total"]) == full + 1.5
    mark(course, "a", 2, "Better")
    assert grade(course, {})["a"]["status"] == "graded"

    change_master(course, lambda master: master["cells"].pop(position(master, "introduction")))
    change_master(course, lambda master: master["cells"].pop(position(master, "why_units")))
    assert "given by hand" in refusal(course, "grade", "solvers", "inbox")
    with gradebook(course) as book:
        assert book.find_submission("solvers", "a").score == full + 2


def test_changed_points_hold_the_export_until_graded_again(course):
    def exported():
        (course / "sheet.csv").write_text(
            "Student,ID,solvers (1)\nPoints Possible,,27\nSample,7,\n"
        )
        command = ("export", "solvers", "--into", "sheet.csv", "--output", "filled.csv")
        return run(course, "autograder", *command).stdout

    def lower(master):
        master["cells"][position(master, "why_units")]["metadata"]["nbgrader"]["points"] = 2

    grade(course, {"7": solved()})
    mark(course, "7", 5, "")
    change_master(course, lower)
    assert "the tests have changed" in exported()
    assert (course / "filled.csv").read_text().endswith("Sample,7,\n")
    grade(course, {})
    assert "above its maximum" in exported()


def test_a_written_answer_is_found_wherever_it_is(course):
    def with_text_at(where):
        notebook = solved(why_units=None)
        cell = {"cell_type": "markdown", "source": "Units matter here.", "metadata": {}}
        notebook["cells"].insert(where(position(notebook, "why_units")), cell)
        return notebook

    stripped = solved(why_units="Units matter here.")
    for cell in stripped["cells"]:
        cell.update(metadata={}, id="")
    notebooks = {"below": with_text_at(lambda at: at + 1), "top": with_text_at(lambda at: 0)}
    results = grade(course, notebooks | {"stripped": stripped, "blank": solved(why_units=None)})
    for student in ("below", "top", "stripped"):
        assert "Units matter here." in (course / results[student]["feedback"]).read_text()
        assert table(course)[student]["why_units"] == ""
    assert table(course)["blank"]["why_units"] == "0"


def test_random_code_always_gets_the_same_points(course):
    flaky = solved(
        fit_ridge=starting_with("fit_ridge", "assert np.random.default_rng().random() < 0.8")
    )
    results = grade(course, {f"s{number}": flaky for number in range(6)})
    assert len({json.dumps(result["tests"]) for result in results.values()}) == 1
