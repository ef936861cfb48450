"""Spawned children give what forked ones give. `AUTOGRADER_SPAWN=1 pytest` spawns in every test."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
from classroom import (
    HARD_THRESHOLD,
    NO_COLUMN_NORM,
    SANDBOX,
    configure,
    failed_tests,
    grade,
    has_full_marks,
    needs_linux,
    run,
    solved,
    starting_with,
)
from plain_course import answer, cell, hidden, write_master

from autograder.run.start import SWITCH

RIDGE_AFTER = {
    "random": "assert np.random.default_rng().random() < 0.8 and np.random.rand() < 0.9",
    "hashed": "assert hash(str(X.shape)) % 3",
    "writes": "open('examples.py', 'a').write('é'); open('mine', 'w').write('x')",
    "exits": "exit()",
    "crashes": "import os; os._exit(0)",
    "endless": "while True: pass",
    "sleeps": "import time; time.sleep(99)",
    "greedy": "hog = [bytearray(10**8) for _ in range(99)]",
    "pries": "import os; os.kill(os.getppid(), 0)",
}

# A judge that has a child in an endless loop, and says which processes are its own.
BUSY_JUDGE = """
import json, sys, psutil
from pathlib import Path
from autograder.config import Limits
from autograder.run.connection import Allowance
from autograder.judge.bridge import Bridge
from autograder.run.spawn_pool import SpawnPool
from autograder.run.starter import Confinement

pool = SpawnPool(Confinement(sys.argv[1], Limits(), []), Path(), [], [])
bridge = Bridge(pool.fresh_child(), {}, [])
print(json.dumps([str(pool.home), [p.pid for p in psutil.Process().children()]]), flush=True)
bridge.begin(Allowance(60))
bridge.request("run", "open('started', 'w').close()\\nwhile True: pass", False, ())
"""


@needs_linux
def test_points_notes_and_feedback_are_the_same_either_way(course, monkeypatch):
    configure(course, "LIMITS.update(seconds=0.5, memory_mb=200)")
    notebooks = {
        "right": solved(),
        "helper": solved(soft_threshold=HARD_THRESHOLD),
        "wrong": solved(lasso_cd=NO_COLUMN_NORM),
        **{k: solved(fit_ridge=starting_with("fit_ridge", v)) for k, v in RIDGE_AFTER.items()},
    }

    def graded(spawn):
        monkeypatch.setenv(SWITCH, spawn)
        shutil.rmtree(course / "grading/autograded", ignore_errors=True)  # so all are graded again
        results = grade(course, notebooks)
        return results, (course / results["wrong"]["feedback"]).read_text()

    by_fork, by_spawn = graded("0"), graded("1")
    assert by_spawn == by_fork
    results, _ = by_spawn
    assert {name for name in results if has_full_marks(results[name])} == {"right", "writes"}
    assert all(test.startswith("threshold") for test in failed_tests(results["helper"]))


def test_a_spawned_judge_verifies_an_assignment_that_is_already_recorded(empty, monkeypatch):
    """A test that calls the checks has them recorded before any judge starts."""
    monkeypatch.setenv(SWITCH, "1")
    double = answer("double", "def double(x):\n", "return 2 * x")
    cells = [
        cell("from checks import ready"),
        double,
        hidden("t", "assert ready('double')\ndouble"),
    ]
    folder = write_master(empty, "task", cells).parent
    (folder / "examples.py").write_text(
        "from checks import Example, Question\n"
        "QUESTIONS = [Question('double', [Example('Doubles.', {'x': 3})])]"
    )
    (folder / "mistakes.py").write_text(
        "from autograder.authoring import Mistake\n"
        "MISTAKES = [Mistake('double', 'more', 'No.', '', [{'2 *': '3 *'}, {'2 *': '4 *'}])]"
    )
    assert "named: 1 (wrong solutions: 2)" in run(empty, "autograder", "verify").stdout


def eventually(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_judge_leaves_no_child_and_no_folder():
    command = [sys.executable, "-c", BUSY_JUDGE, SANDBOX]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as launcher:
        try:
            home, children = json.loads(launcher.stdout.readline())
            eventually(lambda: Path(home, "scratch/started").exists())
            psutil.Process(children[0]).parent().kill()
        finally:
            launcher.kill()
    assert len(children) >= 3
    eventually(lambda: all(map(has_gone, children)) and not Path(home).exists())
