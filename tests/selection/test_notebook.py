"""The released notebook, as a student runs it and as the grader marks it."""

import json
import re
import subprocess
import sys

from classroom import ROOT, failed_tests, grade, handout
from masters import Master

from autograder.assignment.packing import unpacked

RELEASED = ROOT / "notebooks" / "selection"
PICTURELESS = "import matplotlib; matplotlib.use('Agg')"


def answered(answers):
    notebook = handout("selection")
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], "".join(cell["source"]))
    return notebook


def printed_by(notebook):
    """The output of all the code cells, run in the released folder with no grader in reach."""
    cells = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    barred = "import sys; sys.modules.update(autograder=None, sklearn=None, scipy=None)"
    script = "\n".join([barred, PICTURELESS, *cells])
    done = subprocess.run(
        [sys.executable, "-B", "-"], input=script, cwd=RELEASED, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_untouched_it_says_not_attempted():
    output = printed_by(answered({}))
    assert "0 of 7 functions ready" in output
    assert output.count("Not ready: this cell runs your own code") == 3
    assert "not right yet" not in output


def test_solved_it_finds_the_leavers_and_both_choices(selection):
    output = printed_by(answered(selection.reference))
    assert "7 of 7 functions ready" in output
    assert re.findall(r"Feature (\d) enters at [\d.]+, leaves", output) == ["3", "6"]
    distance = float(re.findall(r"0\.99 +\d+ +([\d.]+)", output)[0])
    assert 0.97 < distance / (0.99**2 / (1 - 0.99**2)) <= 1
    by_minimum, by_rule = map(json.loads, re.findall(r"keeps features (\[.*\])", output))
    assert set(by_minimum) > set(by_rule) == {0, 1, 2}


def test_the_handout_holds_no_line_of_either_assignments_solutions(selection, tmp_path):
    solvers = Master("solvers", tmp_path)
    assert not solvers.reference.keys() & selection.reference.keys()
    packed = unpacked((RELEASED / "selection.ipynb").read_text())
    public = [cell["source"] for cell in answered({})["cells"]]
    public += [packed[name].decode() for name in ("examples.py", "checks/recorded.json")]
    codes = [*solvers.reference.values(), *selection.reference.values()]
    telling = [
        text for code in codes for line in code.splitlines()[2:] if len(text := line.strip()) > 22
    ]
    assert len(telling) > 25
    assert [line for line in telling if line in "\n".join(public)] == []


def test_each_slip_is_named_and_charged_once(selection, course):
    slips = {
        "lasso_warm": (" / scale[j]", ""),
        "cv_lasso": ("np.arange(len(y))", "np.arange(len(y) // k * k)"),
        "one_se_rule": ("].max()", "].min()"),
    }
    wrong = {name: selection.reference[name].replace(*slip) for name, slip in slips.items()}
    notebook = answered(selection.reference | wrong)
    result = grade(course, {"ada": notebook}, assignment="selection")["ada"]

    named = [mistake["id"] for mistake in result["mistakes"]]
    assert named == ["no-column-norm", "drops-rows", "toward-smaller"]
    assert any(selection.failures("lasso_path", wrong["lasso_warm"]))
    own_faults = {test for name, code in wrong.items() for test in selection.failures(name, code)}
    assert failed_tests(result) == own_faults
