"""The copied package, as a student's notebook uses it."""

import os
import subprocess
import sys

from autograder.checks.diagnosis import Counterexample, Diagnosis, Raised
from autograder.checks.display import Panel

STUBS = """
def total(x): raise NotImplementedError()
def damp(x, k): raise NotImplementedError()
def shout(word): raise NotImplementedError()
"""


def run(toy, code, **environment):
    (toy.folder / "work.py").write_text(f"from checks import check, ready, summary\n{code}")
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | environment
    options = {"capture_output": True, "encoding": "utf-8", "env": environment, "check": False}
    return subprocess.run([sys.executable, "work.py"], cwd=toy.folder, **options)


def shown(toy, code):
    done = run(toy, code)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_untouched_work_is_not_attempted_and_loads_nothing_heavy(toy):
    code = "check(damp); assert not ready(damp); summary(); check(len); import sys\n"
    code += "assert not {'matplotlib', 'IPython', 'autograder'} & set(sys.modules)"
    text = shown(toy, STUBS + code)
    assert "○ `damp`: not attempted" in text
    assert "Not ready" in text
    assert "0 of 3 functions ready" in text
    assert "these functions only" in text


def test_right_work_is_told_that_hidden_tests_remain(toy):
    code = "\n".join(toy.reference.values()) + "\nshout = str.upper\n"
    text = shown(toy, code + "check(shout); assert ready(total, damp); summary()")
    assert "✓ `shout`: passes" in text
    assert "Hidden tests will" in text
    assert "3 of 3 functions ready" in text


def test_a_failing_helper_is_blamed_only_if_it_is_called(toy):
    calls = f"def total(x): return 0\n{toy.reference['damp']}\ncheck(damp)\n"
    alone = "def damp(x, k): return x / (2.25 - k), x.sum()\ncheck(damp)\n"
    first, second = shown(toy, calls + alone).split("✗")
    assert "mend `total` first" in first
    assert "k is added. (See lecture 2, signs.)" in second


def test_prints_warnings_and_exits_stay_inside_the_check(toy):
    code = """
import sys, warnings
def total(x):
    for _ in range(10_000):
        print("flood"); print("flood", file=sys.stderr); warnings.warn("flood")
    sys.exit("enough")
check(total)
"""
    text = shown(toy, code)
    assert "flood" not in text
    assert 'sys.exit("enough")\n    SystemExit: enough' in text


def test_only_the_validator_gets_an_exception(toy):
    right = "\n".join(toy.reference.values()) + "\ncheck(damp); summary()"
    assert run(toy, right, NBGRADER_EXECUTION="validate").returncode == 0
    assert run(toy, STUBS + "check(damp)", NBGRADER_EXECUTION="autograde").returncode == 0
    refused = run(toy, STUBS + "check(damp)", NBGRADER_EXECUTION="validate")
    assert "NotReady: `damp`: not attempted" in refused.stderr


def test_a_students_text_stays_text_and_hints_nest():
    attack = "<script>`<img src=x>`"
    panel = Panel("failed", attack)
    panel.explain(Diagnosis("failed", [], Counterexample(*[attack] * 4), Raised(*[attack] * 3)))
    panel.offer([attack, "second"])
    html = panel._repr_html_()
    assert "<script" not in html and "<img" not in html
    assert html.endswith("second</details></details></div>")


def test_a_picture_that_cannot_be_drawn_is_left_out():
    panel = Panel("failed", "title")
    panel.draw(lambda axes: axes.plot([1, 2], [3]))
    assert "<img" not in panel._repr_html_()
    panel.draw(lambda axes: axes.plot([1, 2], [3, 4]))
    assert "data:image/png" in panel._repr_html_()
