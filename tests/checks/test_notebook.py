"""The copied package, as a student's notebook uses it."""

import pytest

from autograder.checks.diagnosis import Counterexample, Diagnosis, Raised
from autograder.checks.display import Panel

STUBS = """
def total(x): raise NotImplementedError()
def damp(x, k): raise NotImplementedError()
def shout(word): raise NotImplementedError()
"""


def shown(toy, code):
    done = toy.run(code)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_untouched_work_is_not_attempted_and_loads_nothing_heavy(toy):
    code = "check(damp); assert not ready(damp); summary('toy.ipynb'); check(len)\n"
    code += "import sys\n"
    toy.save(STUBS)
    code += "assert not {'matplotlib', 'IPython', 'autograder'} & set(sys.modules)"
    text = shown(toy, STUBS + code)
    assert "○ `damp`: not attempted" in text
    assert "Not ready" in text
    assert "0 of 3 answers done" in text
    assert "these functions only" in text


def test_right_work_is_told_that_hidden_tests_remain(toy):
    code = "\n".join(toy.reference.values()) + "\nshout = str.upper\n"
    toy.save(code)
    text = shown(toy, code + "check(shout); assert ready(total, damp); summary('toy.ipynb')")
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


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: time.sleep(0.01)",
        "while True:\n        try: time.sleep(0.01)\n        except: continue",
    ],
)
def test_an_endless_loop_is_stopped_and_named_and_later_code_runs_on(toy, body):
    examples = toy.folder / "examples.py"
    examples.write_text(examples.read_text().replace("hints=", "seconds=0.2, hints="))
    code = f"import time\ndef total(x):\n    {body}\ncheck(total); time.sleep(0.2); print('on')"
    text = shown(toy, code)
    assert "`total`: does not finish" in text and "endless loop" in text
    assert "x = [1.5, 2.0]" in text and "this line of yours" in text
    assert text.endswith("on\n")


def test_code_below_a_leftover_raise_is_told_so(toy):
    code = "def total(x):\n    raise NotImplementedError()\n    return sum(x)\ncheck(total)"
    text = shown(toy, code)
    assert "below it never runs" in text and "not attempted" not in text


def test_under_nbgrader_the_summary_needs_no_saved_file(toy):
    right = "\n".join(toy.reference.values()) + "\nsummary()"
    assert "3 of 3" in toy.run(right, NBGRADER_EXECUTION="autograde").stdout
    assert "NotReady" in toy.run(STUBS + "summary()", NBGRADER_EXECUTION="validate").stderr


def test_only_the_validator_gets_an_exception(toy):
    right = "\n".join(toy.reference.values()) + "\ncheck(damp); summary()"
    assert toy.run(right, NBGRADER_EXECUTION="validate").returncode == 0
    assert toy.run(STUBS + "check(damp)", NBGRADER_EXECUTION="autograde").returncode == 0
    refused = toy.run(STUBS + "check(damp)", NBGRADER_EXECUTION="validate")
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
