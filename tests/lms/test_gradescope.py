"""Gradescope's two scripts, run for real in a copy of its folder layout."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from classroom import NO_COLUMN_NORM, hand_in, needs_linux, run, solved, starting_with

pytestmark = needs_linux


@pytest.fixture(scope="module")
def root(shared_course):
    """As Gradescope builds its image. Not under pytest's folder, which other users cannot enter."""
    run(shared_course, "autograder", "gradescope", "solvers")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        with zipfile.ZipFile(shared_course / "grading/solvers-gradescope.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111 == 0o111
            archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        as_there = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        subprocess.run(["bash", root / "source/setup.sh"], check=True, timeout=600, env=as_there)
        yield root


def submit(root, notebooks, pictures=()):
    """Returns results.json, and the most memory in use, in MB."""
    shutil.rmtree(root / "submission", ignore_errors=True)
    hand_in(root / "submission", notebooks)
    for name in pictures:
        (root / "submission" / name).write_text("picture")
    process, peak = psutil.Popen([root / "run_autograder"], cwd=root, env={"PATH": os.defpath}), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    assert process.returncode == 0
    return json.loads((root / "results/results.json").read_text()), peak / 2**20


def full_marks(results):
    return sum(test["max_score"] for test in results["tests"])


def before_publication(results):
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    return shown, results.get("output"), results["stdout_visibility"]


def test_points_and_explanations_wait_for_publication(root):
    right, _ = submit(root, {"renamed": solved()})
    wrong, _ = submit(root, {"solvers": solved(lasso_cd=NO_COLUMN_NORM)})
    assert right["score"] == full_marks(right) > wrong["score"] > 0
    assert wrong["score"] == sum(test["score"] for test in wrong["tests"])
    assert any("expected:" in test["output"] for test in wrong["tests"])
    assert before_publication(right) == before_publication(wrong)
    assert {test["visibility"] for test in wrong["tests"] if test["max_score"]} == {
        "after_published"
    }


def test_the_image_has_the_examples_outputs_so_that_no_student_waits_for_them(root):
    assert (root / "source/course/grading/.cache/solvers.recorded").is_file()


def test_a_flagged_student_sees_a_total_whatever_lies_beside_the_notebook(root):
    pictures = [f"Screenshot_20270312_13050{number}_Chrome.jpg" for number in (1, 2)]
    notebooks = {"solvers": solved(), "hw_1_2_old": solved(lasso_cd=NO_COLUMN_NORM)}
    results, _ = submit(root, notebooks, pictures)
    assert results["score"] == full_marks(results)
    assert "Needs review" in [test["name"] for test in results["tests"]]
    assert "hidden" not in [test["visibility"] for test in results["tests"]]


@pytest.mark.parametrize("files", [{}, {"solvers": b'{"cells": ['}])
def test_an_unreadable_file_is_explained_at_once(root, files):
    (test,) = submit(root, files)[0]["tests"]
    assert (test["status"], test["visibility"]) == ("failed", "visible")


def test_a_greedy_function_stays_within_the_container(root):
    greedy = starting_with("fit_ridge", "kept = []\nwhile True: kept.append(np.ones(2**21))")
    results, peak = submit(root, {"solvers": solved(fit_ridge=greedy)})
    assert 0 < results["score"] < full_marks(results)
    assert peak < 768


@pytest.fixture(params=["landlock", "user"])
def kernel(request, root):
    """With "user", the runner finds a kernel that has no Landlock."""
    if request.param == "user":
        python = (root / "runtime/venv/bin/python").resolve()
        if os.geteuid() or not all(folder.stat().st_mode & 1 for folder in python.parents):
            pytest.skip("needs root, and a Python that other users can read")
        (root / "runtime/lib/landlockpy.py").write_text("raise OSError('not in this kernel')")
    yield
    (root / "runtime/lib/landlockpy.py").unlink(missing_ok=True)


def test_students_code_reaches_no_secret_and_no_result(root, kernel):
    (root / "submission_metadata.json").write_text("{}")
    places = [
        ("source/course/solutions/solvers/solvers.ipynb", "r"),
        ("source/course/grading/.cache/solvers.json", "r"),
        ("submission_metadata.json", "r"),
        ("results/results.json", "w"),
        ("runtime/lib/autograder/__init__.py", "a"),
        ("run_autograder", "a"),
    ]
    # It is right only if every one of them is refused.
    probe = (
        f"for path, mode in {[(str(root / path), mode) for path, mode in places]}:\n"
        "    try: open(path, mode)\n"
        "    except PermissionError: continue\n"
        "    return None"
    )
    results, _ = submit(root, {"solvers": solved(fit_ridge=starting_with("fit_ridge", probe))})
    assert results["score"] == full_marks(results)
