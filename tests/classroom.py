"""A scratch course, notebooks to hand in, and the real command line."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.assignment.load import load_assignment
from autograder.cli import GRADING
from autograder.course import Course
from autograder.demo.damage import code_cell
from autograder.run.fork_server import ForkServer
from autograder.run.sandbox import NATIVE
from autograder.run.spawn_pool import SpawnPool
lazy from autograder.record.schema import save_assignment

ROOT = Path(__file__).parents[1]
WINDOWS = sys.platform == "win32"
SANDBOX = "none" if WINDOWS else NATIVE
STARTERS = [ForkServer, SpawnPool] if sys.platform == "linux" else [SpawnPool]

needs_confinement = pytest.mark.skipif(WINDOWS, reason="Windows has no confinement")
needs_posix = pytest.mark.skipif(WINDOWS, reason="needs signals, links or a shell")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

RIGHT = {
    "soft_threshold": """\
def soft_threshold(z, t):
    size = np.maximum(np.abs(z) - t, 0)
    return np.sign(z) * size""",
    "lasso_cd": """\
def lasso_cd(X, y, alpha, n_sweeps=500):
    n, p = X.shape
    w = np.zeros(p)
    for _ in range(n_sweeps):
        for j in range(p):
            rho = X[:, j] @ (y - X @ w + X[:, j] * w[j]) / n
            w[j] = soft_threshold(rho, alpha) / (X[:, j] @ X[:, j] / n)
    return w""",
    "fit_ridge": """\
def fit_ridge(X, y, lam):
    mean, spread = X.mean(axis=0), X.std(axis=0)
    Z = (X - mean) / spread
    v = np.linalg.solve(Z.T @ Z + lam * np.eye(X.shape[1]), Z.T @ (y - y.mean()))
    return v / spread, y.mean() - mean @ (v / spread)""",
}
NO_COLUMN_NORM = RIGHT["lasso_cd"].replace(" / (X[:, j] @ X[:, j] / n)", "")
HARD_THRESHOLD = "def soft_threshold(z, t):\n    return np.where(np.abs(z) > t, z, 0.0)"


def make_course(root, settings=""):
    root.mkdir(parents=True, exist_ok=True)
    for name in ("solutions", "notebooks"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "nbgrader_config.py", root)
    (root / "course_config.py").write_text((ROOT / "course_config.py").read_text() + settings)
    return root


def prepare(root, name):
    """Leave the assignment loaded and in the gradebook, as `release` does."""
    course = Course.open(root)
    with course.locked():
        save_assignment(course, assignment := load_assignment(course, name))
        assignment.recorded  # noqa: B018
    return root


def configure(root, settings):
    with (root / "course_config.py").open("a") as file:
        file.write(f"\n{settings}\n")


def handout(assignment="solvers"):
    return json.loads((ROOT / "notebooks" / assignment / f"{assignment}.ipynb").read_text())


def position(notebook, grade_id):
    ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in notebook["cells"]]
    return ids.index(grade_id)


def solved(first=(), last=(), **sources):
    """The `solvers` handout with right answers, but for `sources`, and with extra code cells."""
    notebook = handout()
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    for grade_id, source in ({"why_units": "It is about units."} | RIGHT | sources).items():
        if source is not None:
            notebook["cells"][position(notebook, grade_id)]["source"] = source
    notebook["cells"] = [*map(code_cell, first), *notebook["cells"], *map(code_cell, last)]
    return notebook


def starting_with(function, code):
    """A right answer whose body first runs `code`."""
    head, body = RIGHT[function].split("\n", 1)
    return "\n".join([head, *(f"    {line}" for line in code.split("\n")), body])


def hand_in(folder, notebooks):
    folder.mkdir(parents=True, exist_ok=True)
    for student, notebook in notebooks.items():
        content = notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode()
        (folder / f"{student}.ipynb").write_bytes(content)
    return folder


def run(root, module, *arguments, check=True, **options):
    if WINDOWS and module == "autograder" and arguments[0] in GRADING:
        arguments += ("--no-sandbox",)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=root,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def refusal(root, *arguments):
    done = run(root, "autograder", *arguments, check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def grade(root, notebooks, *options, assignment="solvers"):
    """Results by student, from `autograder grade --json` on a folder of these notebooks."""
    folder = hand_in(root / "inbox", notebooks)
    done = run(root, "autograder", "grade", assignment, folder, "--json", *options)
    return {result["student"]: result for result in json.loads(done.stdout)}


def has_full_marks(result):
    return result["auto_score"] == result["auto_max"] > 0


def failed_tests(result):
    return {test for test, points in result["tests"].items() if points == 0}
