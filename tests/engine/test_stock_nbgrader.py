"""Stock nbgrader works in the same folder, and agrees on every test."""

import csv
import html
import json
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from classroom import (
    HARD_THRESHOLD,
    NO_COLUMN_NORM,
    RIGHT,
    ROOT,
    WINDOWS,
    configure,
    grade,
    hand_in,
    handout,
    has_full_marks,
    make_course,
    run,
    solved,
    starting_with,
)
from nbgrader.api import Gradebook
from plain_course import write_words

from autograder.assignment.load import load_assignment
from autograder.authoring.variants import load_mistakes
from autograder.course import Course
from autograder.files import files_in

CLASS = {
    "right": solved(fit_ridge=starting_with("fit_ridge", "import warnings; warnings.warn(str(y))")),
    "untouched": handout(),
    "calls-check": solved(soft_threshold=f"check('fit_ridge')\n{RIGHT['soft_threshold']}"),
    "hard": solved(soft_threshold=HARD_THRESHOLD),
    "mixed": solved(
        lasso_cd=NO_COLUMN_NORM,
        fit_ridge=RIGHT["fit_ridge"].replace("std(axis=0)", "std(axis=0, ddof=1)"),
        last=["print(In)", "open('notes.txt', 'w').write(str(In))"],
    ),
}


def points(root, assignment="solvers"):
    with Gradebook(f"sqlite:///{root}/grading/gradebook.db") as book:
        return {
            (submission.student_id, grade.name): (grade.auto_score, grade.needs_manual_grade)
            for submission in book.assignment_submissions(assignment)
            for grade in submission.notebooks[0].grades
        }


def with_class(root, settings=""):
    make_course(root, settings)
    for student, notebook in CLASS.items():
        hand_in(root / "grading/submitted" / student / "solvers", {"solvers": notebook})
    return root


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    root = with_class(tmp_path_factory.mktemp("stock"))
    run(root, "nbgrader", "generate_assignment", "solvers", "--force")
    run(root, "nbgrader", "autograde", "solvers")
    return root


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    root = with_class(tmp_path_factory.mktemp("ours"), "CHARGE_ONCE = False")
    run(root, "autograder", "grade", "solvers", "grading/submitted")
    return root


def test_both_graders_give_the_same_points(stock, ours):
    assert points(ours) == points(stock)
    assert all(score != 0 for (who, _), (score, _) in points(stock).items() if who == "right")


def test_both_graders_agree_on_the_second_assignment(course):
    configure(course, "CHARGE_ONCE = False")
    loaded = load_assignment(Course.open(course), "selection")
    wrong = {v.function: v.code for v in load_mistakes(loaded.folder, loaded.reference)}
    slips = {name: wrong[name] for name in ("log_grid", "cv_lasso")}
    hand_in(course / "grading/submitted/a/selection", loaded.filled(slips))
    run(course, "autograder", "grade", "selection", "grading/submitted")
    ours = points(course, "selection")
    run(course, "nbgrader", "autograde", "selection", "--force")
    assert points(course, "selection") == ours
    assert {0, 1} <= {score for score, _ in ours.values()}


def test_both_release_the_same_files(stock):
    def contents(root):
        folder = root / "notebooks/solvers"
        files = files_in(folder, ["__pycache__"])
        # On Windows nbgrader ends its lines with CRLF.
        return {p.relative_to(folder): p.read_bytes().replace(b"\r\n", b"\n") for p in files}

    assert contents(stock) == contents(ROOT)


@pytest.mark.parametrize("grader", ["stock", "ours"])
def test_stock_feedback_shows_no_hidden_test(grader, request):
    root = request.getfixturevalue(grader)
    run(root, "nbgrader", "generate_feedback", "solvers", "--force", "--student", "mixed")
    folder = root / "grading/feedback/mixed/solvers"
    page = html.unescape(re.sub(r"<[^>]*>", "", (folder / "solvers.html").read_text()))
    master = json.loads((root / "solutions/solvers/solvers.ipynb").read_text())
    sources = "\n".join("".join(cell["source"]) for cell in master["cells"])
    regions = re.findall(r"BEGIN HIDDEN TESTS(.*?)END HIDDEN TESTS", sources, re.S)
    asserts = [line.strip() for line in "".join(regions).split("\n") if "assert" in line]
    assert asserts
    assert "def lasso_cd" in page
    assert [line for line in asserts if line in page] == []
    assert files_in(folder, []) == [folder / "solvers.html"]


def test_stock_export_reads_our_gradebook(stock, ours):
    def exported(root):
        run(root, "nbgrader", "export")
        with (root / "grades.csv").open() as file:
            return {
                row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)
            }

    assert exported(ours) == exported(stock)


def test_our_gradebook_has_the_revision_that_stock_gives_its_own(stock, ours):
    def revision(root):
        with closing(sqlite3.connect(root / "grading/gradebook.db")) as database:
            return database.execute("SELECT * FROM alembic_version").fetchall()

    assert revision(ours) == revision(stock)


def test_validate_tells_right_from_untouched(stock):
    def verdict(student):
        path = f"grading/autograded/{student}/solvers/mine.ipynb"
        (stock / path).write_text(json.dumps(CLASS[student]))
        return run(stock, "nbgrader", "validate", path).stdout

    assert "Success" in verdict("right")
    assert "VALIDATION FAILED" in verdict("untouched")


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_a_course_folder_may_have_any_name(tmp_path):
    name = "My%20Course, why lasso? [2027] #1 {a} *é'&;"
    root = tmp_path / (re.sub("[?*]", "", name) if WINDOWS else name)
    write_words(root)
    (root / "solutions/words/old-mistakes.py").touch()
    (root / "course_config.py").touch()
    shutil.copy(ROOT / "nbgrader_config.py", root)
    master = (root / "solutions/words/problem1.ipynb").read_bytes()
    assert has_full_marks(grade(root, {"a": master}, assignment="words")["a"])
    run(root, "nbgrader", "generate_assignment", "words", "--force")
    assert not (root / "notebooks/words/old-mistakes.py").exists()
    run(root, "nbgrader", "autograde", "words", "--force")
    run(root, "nbgrader", "export")
    assert ",7.0,8.0" in (root / "grades.csv").read_text()

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "autograder", "mark", "--formgrader", "--no-browser"]
    command.append(f"--port={port}")
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stdout if "http" in line).split()[-1]
            base, _, token = address.partition("/gradebook")
            while server.poll() is None and not is_listening(urlsplit(address).port):
                time.sleep(0.05)

            def get(page):
                with build_opener(ProxyHandler({})).open(base + page + token) as reply:
                    return reply.read().decode()

            assert [found["name"] for found in json.loads(get("/api/assignments"))] == ["words"]
            (notebook,) = json.loads(get("/api/submitted_notebooks/words/problem1"))
            assert "Counting words" in get(f"/submissions/{notebook['id']}/")
        finally:
            server.kill()
    assert list(tmp_path.iterdir()) == [root]
    assert [path.name for path in root.rglob("*.db")] == ["gradebook.db"]
