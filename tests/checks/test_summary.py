"""`summary()` judges the saved file, and nothing else of the student's."""

import time

import pytest
from classroom import RIGHT, grade, has_full_marks, position, starting_with
from handing_in import READY

from autograder.demo.damage import SCRATCH, code_cell, strip_metadata

SHRINK = "def shrink(z, t):\n    return np.sign(z) * np.maximum(np.abs(z) - t, 0)"
BY_SHRINK = "def soft_threshold(z, t):\n    return shrink(z, t)"


def told(solvers, folder, notebook):
    path = solvers.save(notebook, folder)
    return solvers.printed(folder, "summary()", JPY_SESSION_NAME=str(path))


def each_told(solvers, folder, notebooks):
    """As `told`, with one Python for them all."""
    names = [solvers.save(each, folder, f"{n}.ipynb").name for n, each in enumerate(notebooks)]
    code = f"for name in {names}:\n    summary(name); print('=====')"
    return solvers.printed(folder, code).split("=====")[:-1]


def with_cells(notebook, *sources):
    at = position(notebook, "soft_threshold")
    notebook["cells"][at:at] = map(code_cell, sources)
    return notebook


LOSING = [
    ("fit_ridge", "", "`fit_ridge`: no code cell of the file defines it"),
    ("fit_ridge", RIGHT["fit_ridge"].replace("lam *", "-lam *"), "`fit_ridge`: not right yet"),
    ("fit_ridge", RIGHT["fit_ridge"].replace("):", ")"), "at `def fit_ridge(X, y, lam)`"),
    ("soft_threshold", BY_SHRINK, "uses `shrink`, which no code cell of the file defines"),
    ("soft_threshold", f"from mine import shrink\n{BY_SHRINK}", "imports `mine`, which the"),
    ("soft_threshold", f"from mine import *\n{BY_SHRINK}", "imports `mine`, which the"),
    ("soft_threshold", f"%run mine.py\n{BY_SHRINK}", "uses `shrink`"),
    ("fit_ridge", starting_with("fit_ridge", "if lam > 1e30: import mine"), "imports `mine`"),
    ("fit_ridge", starting_with("fit_ridge", "open(FOLDER + '/mine.py', 'w')"), "your file"),
    ("fit_ridge", starting_with("fit_ridge", "import os; os._exit(0)"), "ended Python"),
    ("fit_ridge", starting_with("fit_ridge", "input()"), "EOFError"),
    ("fit_ridge", starting_with("fit_ridge", "raise NotImplementedError()"), "leftover"),
    ("why_units", " \n", "`why_units`: blank"),
]


def test_a_file_that_would_lose_points_is_told_why(solvers, tmp_path, subtests):
    (tmp_path / "mine.py").write_text(mine := f"import numpy as np\n{SHRINK}")
    notebooks = [
        solvers.solved(**{cell: source.replace("FOLDER", repr(str(tmp_path)))})
        for cell, source, _ in LOSING
    ]
    for text, (*_, words) in zip(each_told(solvers, tmp_path, notebooks), LOSING, strict=True):
        with subtests.test(words):
            assert words in text
            assert "ready" not in text and "3 of 3" not in text
    assert (tmp_path / "mine.py").read_text() == mine


def test_the_written_cell_says_how_to_edit_it_and_that_is_no_answer(solvers, tmp_path):
    stub = solvers.source("why_units")
    assert "Double-click" in stub
    sources = stub.split("\n")[0], f"{stub}\nThe scale.", stub
    notebooks = [solvers.solved(why_units=source) for source in sources]
    strip_metadata(notebooks[-1]["cells"], None)
    shortened, answered, unlabelled = each_told(solvers, tmp_path, notebooks)
    assert "blank" in shortened and "blank" in unlabelled
    assert READY in answered


def test_forbidden_modules_are_named_just_where_the_grader_flags_them(solvers, tmp_path):
    by_scipy = RIGHT["fit_ridge"].replace("np.linalg.solve", "solve")
    indirect = starting_with("fit_ridge", "__import__('sci' + 'py')")
    notebooks = {
        "above": with_cells(solvers.solved(fit_ridge=by_scipy), "from scipy.linalg import solve"),
        "inside": solvers.solved(soft_threshold=starting_with("soft_threshold", "import scipy")),
        "indirect": solvers.solved(fit_ridge=indirect),
        "scratch": with_cells(solvers.solved(), "import sklearn, math\nprint(sklearn.__version__)"),
    }
    results = grade(solvers.root, notebooks)
    for name, text in zip(notebooks, each_told(solvers, tmp_path, notebooks.values()), strict=True):
        allowed = name == "scratch"
        assert (READY in text) == allowed == (results[name]["status"] == "graded")
        assert ("uses `scipy`, against the rules" in text) != allowed


def test_scratch_work_is_not_run_and_the_file_is_named_within_three_seconds(solvers, tmp_path):
    writes = f"open({str(tmp_path / 'notes.txt')!r}, 'w')"
    scratch = [*SCRATCH, writes, "summary()", "%%bash\nsleep 99", "np?", "X = y = w = input()"]
    path = solvers.save(with_cells(solvers.solved(), *scratch), tmp_path, "ada's (1).ipynb")
    before, start = sorted(tmp_path.rglob("*")), time.monotonic()
    text = solvers.printed(tmp_path, "summary()", JPY_SESSION_NAME=str(path))
    assert time.monotonic() - start < 3
    assert f"3 of 3 functions {READY}" in text and f"The file to hand in is `{path}`" in text
    assert sorted(tmp_path.rglob("*")) == before


def test_what_a_function_needs_is_run_however_it_is_written(solvers, tmp_path):
    cells = [
        "%%time\nSIGNS = []\n!ls\nfor s in (1,):\n    SIGNS.append(s)",
        "def prepare():\n    global ZERO\n    ZERO = 0\nprepare()",
        f"%%writefile made.py\nimport numpy as np\n{SHRINK}",
        "from made import shrink\ncheck, ready, summary = 1, 1, 1",
    ]
    answer = f"{BY_SHRINK} * SIGNS[ZERO] * check * ready * summary"
    notebook = with_cells(solvers.solved(soft_threshold=answer), *cells)
    assert READY in told(solvers, tmp_path, notebook)
    assert has_full_marks(grade(solvers.root, {"roundabout": notebook})["roundabout"])
    assert not (tmp_path / "made.py").exists()


def test_an_endless_helper_is_waited_for_once(solvers, tmp_path):
    endless = starting_with("soft_threshold", "while True: pass")
    text = told(solvers, tmp_path, solvers.solved(soft_threshold=endless))
    assert "`soft_threshold`: does not finish" in text
    assert "mend `soft_threshold` first" in text and "✓ `fit_ridge`" in text


def test_the_assignments_data_are_there_as_copies(toy):
    (toy.folder / "data").mkdir()
    (toy.folder / "data/given.txt").write_text("given")
    about = '{"notebook": "toy.ipynb", "written": [], "files": ["data/given.txt"]}'
    (toy.folder / "checks/assignment.json").write_text(about)
    total = """def total(x):
    with open('data/given.txt', 'r+') as file:
        assert file.read(5) == 'given' and file.write('!')
    return sum(x)"""
    toy.save(*(toy.reference | {"total": total}).values())
    assert READY in toy.run("summary()").stdout
    assert (toy.folder / "data/given.txt").read_text() == "given"


@pytest.mark.parametrize("content", [None, '{"cells": [', "[]"])
def test_a_file_that_is_gone_or_cut_short_is_never_ready(solvers, tmp_path, content):
    solvers.save(solvers.solved(), tmp_path)  # not the one that is open
    if content:
        (tmp_path / "open.ipynb").write_text(content)
    text = solvers.printed(tmp_path, "summary()", JPY_SESSION_NAME=str(tmp_path / "open.ipynb"))
    assert "could not be checked" in text and "open.ipynb" in text and "ready" not in text


def test_where_the_editor_names_no_file_the_student_can(solvers, tmp_path):
    solvers.save(solvers.solved(), tmp_path, "renamed.ipynb")
    unnamed, named = solvers.printed(tmp_path, "summary(); summary('renamed.ipynb')").split("✓", 1)
    assert 'summary("your-file.ipynb")' in unnamed and "ready" not in unnamed
    assert READY in named
