"""The released notebook, as a student runs it and as the grader marks it."""

import json
import re

import pytest
from classroom import failed_tests, grade
from handing_in import Release, summaries_and_grades
from masters import Master

BARRED = "import sys; sys.modules.update(autograder=None, sklearn=None, scipy=None)"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return Release(tmp_path_factory.mktemp("released"), "selection")


def printed_by(released, notebook, folder):
    """The output of all the code cells, run in a student's folder with no grader in reach."""
    released.save(notebook, folder)
    cells = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return released.printed(folder, "\n".join([BARRED, *cells]), MPLBACKEND="Agg")


def test_untouched_it_says_not_attempted(released, tmp_path):
    output = printed_by(released, released.notebook(), tmp_path)
    assert "0 of 8 answers done" in output
    assert output.count("Not ready: this cell runs your own code") == 3
    assert "not right yet" not in output


def test_solved_it_finds_the_leavers_and_both_choices(released, tmp_path):
    output = printed_by(released, released.solved(), tmp_path)
    assert "7 of 7 functions ready" in output
    assert re.findall(r"Feature (\d) enters at [\d.]+, leaves", output) == ["3", "6"]
    distance = float(re.findall(r"0\.99 +\d+ +([\d.]+)", output)[0])
    assert 0.97 < distance / (0.99**2 / (1 - 0.99**2)) <= 1
    by_minimum, by_rule = map(json.loads, re.findall(r"keeps features (\[.*\])", output))
    assert set(by_minimum) > set(by_rule) == {0, 1, 2}


def test_the_handout_holds_no_line_of_either_assignments_solutions(selection, released, tmp_path):
    solvers = Master("solvers", tmp_path)
    assert not solvers.reference.keys() & selection.reference.keys()
    released.save(released.notebook(), tmp_path / "student")
    unpacked = """
from pathlib import Path
for file in ("../examples.py", "recorded.json"):
    print((Path(_checks.__file__).parent / file).read_text())"""
    public = [cell["source"] for cell in released.notebook()["cells"]]
    public.append(released.printed(tmp_path / "student", unpacked))
    codes = [*solvers.reference.values(), *selection.reference.values()]
    telling = [
        text for code in codes for line in code.splitlines()[2:] if len(text := line.strip()) > 22
    ]
    assert len(telling) > 25
    assert [line for line in telling if line in "\n".join(public)] == []


def test_each_slip_is_named_and_charged_once(selection, released, course):
    slips = {
        "lasso_warm": (" / scale[j]", ""),
        "cv_lasso": ("np.arange(len(y))", "np.arange(len(y) // k * k)"),
        "one_se_rule": ("].max()", "].min()"),
    }
    wrong = {name: selection.reference[name].replace(*slip) for name, slip in slips.items()}
    notebook = released.solved(**wrong)
    result = grade(course, {"ada": notebook}, assignment="selection")["ada"]

    named = [mistake["id"] for mistake in result["mistakes"]]
    assert named == ["no-column-norm", "drops-rows", "toward-smaller"]
    assert any(selection.failures("lasso_path", wrong["lasso_warm"]))
    own_faults = {test for name, code in wrong.items() for test in selection.failures(name, code)}
    assert failed_tests(result) == own_faults


def test_ready_means_full_automatic_points(released, tmp_path):
    counts, falsely_ready = summaries_and_grades(released, tmp_path, sample=3)
    assert falsely_ready == []
    assert counts[True, True] and counts[False, False]
