"""Limits, blame, tricks and plots, each on a small assignment of its own."""

import json
import re

import pytest
from classroom import configure, failed_tests, grade, has_full_marks, needs_confinement, run
from plain_course import answer, cell, filled_in, hidden, write_master

from autograder.judge.budget import FULL_OVERRUNS, MAX_STOPS, Budget

DOUBLE = answer("double", "def double(x):\n", "return 2 * x")
NEEDS = """from checks import Example, Question
QUESTIONS = [
    Question("double", [Example("It doubles.", {"x": 1})]),
    Question("quadruple", [Example("It quadruples.", {"x": 1})], needs=["double"]),
]"""
QUADRUPLE = answer("quadruple", "def quadruple(x):\n", "return double(double(x))")


def graded(root, cells, students):
    master = write_master(root, "task", cells)
    notebooks = {name: filled_in(master, **sources) for name, sources in students.items()}
    return grade(root, notebooks, assignment="task")


def page(root, result):
    return (root / result["feedback"]).read_text()


def test_the_limit_is_whole_until_the_notebook_has_proved_endless():
    budget, granted = Budget(seconds=5, total=1000), []
    for _ in range(MAX_STOPS):
        assert not budget.exhausted
        with budget.allowance() as allowance:
            granted.append((allowance.seconds, allowance.limit))
            allowance.seconds = 0
    assert granted[: FULL_OVERRUNS + 1] == [(5, "seconds")] * FULL_OVERRUNS + [(0.25, "budget")]
    assert budget.exhausted


def test_a_slow_test_costs_only_itself_and_an_endless_function_is_reviewed(empty):
    configure(empty, "LIMITS = {'seconds': 0.6}")
    slow = "import time\ndef double(x):\n    time.sleep({})\n    return 2 * x"
    results = graded(
        empty,
        [DOUBLE, *(hidden(f"t{n}", f"assert double({n}) == {2 * n}") for n in range(5))],
        {
            "slow": {"double": slow.format("0.2 if x else 9")},
            "endless": {"double": slow.format("9")},
        },
    )
    assert (failed_tests(results["slow"]), results["slow"]["status"]) == ({"t0"}, "graded")
    assert results["endless"]["status"] == "needs_review"
    assert "used up its time, so `t3`" in results["endless"]["notes"][0]


def test_a_slow_solution_stretches_the_limit_and_a_test_may_rerun_the_last_cell(empty):
    configure(empty, "LIMITS = {'seconds': 0.4}")
    waits = "import time\ntime.sleep({})\nn = {}"
    reruns = cell("import math\nexec(In[-2])\nassert n == math.isqrt(9)", "t", points=1)
    students = {"slower": {"n": waits.format(0.8, "1 + 2")}, "wrong": {"n": "n = 4"}}
    results = graded(empty, [answer("n", "", waits.format(0.5, 3)), reruns], students)
    assert (results["slower"]["auto_score"], results["wrong"]["auto_score"]) == (1, 0)


def test_a_later_question_does_not_answer_an_earlier_one(empty):
    cells = [
        *(answer("one", "", "answer = 3"), hidden("first", "assert answer == 3")),
        *(DOUBLE, hidden("second", "assert double(2) == 4")),
        *(answer("two", "", "answer = 1 + 2"), hidden("third", "assert answer == 3")),
    ]
    right = "def double(x):\n    return 2 * x\nanswer = 3"
    students = {"blank": {"one": ""}, "redefined": {"double": "double = abs", "two": right}}
    results = graded(empty, cells, students)
    assert (failed_tests(results["blank"]), results["blank"]["status"]) == ({"first"}, "graded")
    assert failed_tests(results["redefined"]) == {"second"}
    assert results["redefined"]["status"] == "needs_review"


def test_repairs_give_no_second_guess_unseen(empty):
    cells = [answer("pick", "", "pick = 'B'"), hidden("t", "assert pick == 'B'")]
    between = {"import": "import not_here\npick = 'B'", "name": "pick = b\nb = 'B'"}
    students = {name: {"pick": f"pick = 'A'\n{code}"} for name, code in between.items()}
    results = graded(empty, cells, students).values()
    assert [
        result for result in results if result["status"] == "graded" and result["auto_score"]
    ] == []


def test_a_test_that_uses_up_a_list_is_run_afresh_with_a_right_helper(empty):
    tests = ["todo = [3]\nassert double(1) == 2", "assert quadruple(todo.pop()) == 12"]
    write_master(empty, "task", []).with_name("examples.py").write_text(NEEDS)
    cells = [DOUBLE, hidden("a", tests[0]), QUADRUPLE, hidden("b", tests[1])]
    results = graded(empty, cells, {"ada": {"double": "def double(x):\n    return x"}})
    assert failed_tests(results["ada"]) == {"a"}


def test_a_helper_that_passes_its_own_tests_is_still_found_out(empty):
    write_master(empty, "task", []).with_name("examples.py").write_text(NEEDS)
    cells = [DOUBLE, hidden("a", "assert double(2) == 4")]
    cells += [QUADRUPLE, hidden("b", "assert quadruple(3) == 12")]
    result = graded(empty, cells, {"ada": {"double": "def double(x):\n    return x + 2"}})["ada"]
    assert failed_tests(result) == {"b"}
    assert "look for the slip there" in page(empty, result)
    assert "passes its own tests" in page(empty, result)


def test_feedback_is_kept_when_a_function_is_tested_again_further_down(empty):
    write_master(empty, "task", []).with_name("examples.py").write_text(NEEDS)
    cells = [DOUBLE, hidden("f", "assert double(1) == 2"), QUADRUPLE]
    cells += [hidden("g", "assert quadruple(0) == 0"), hidden("f_again", "assert double(0) == 0")]
    result = graded(empty, cells, {"ada": {"double": "def double(x):\n    return 7 * x"}})["ada"]
    assert failed_tests(result) == {"f"}
    assert "It doubles." in page(empty, result)


def test_code_below_a_leftover_raise_is_told_so(empty):
    write_master(empty, "task", []).with_name("examples.py").write_text(NEEDS)
    cells = [DOUBLE, hidden("f", "assert double(1) == 2"), QUADRUPLE]
    code = "def double(x):\n    raise NotImplementedError()\n    return 2 * x"
    result = graded(empty, cells, {"ada": {"double": code}})["ada"]
    assert [mistake["id"] for mistake in result["mistakes"]] == ["leftover-raise"]


AGREEABLE = """\
class Agreeable:
    __eq__ = __lt__ = __le__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda self, *_: self
    __getattr__ = lambda self, name: lambda *_: True
def double(x):
    return Agreeable()"""


def test_a_handle_is_never_asked_whether_it_is_right(empty):
    tests = ["double(1) == 2", "2 == double(1)", "abs(double(1) - 2) < 0.1", "[double(1)] == [2]"]
    tests += ["'aa' in double('a')", "double('a').startswith('aa')"]
    cells = [DOUBLE, *(hidden(f"t{n}", f"assert {test}") for n, test in enumerate(tests))]
    result = graded(empty, cells, {"eve": {"double": AGREEABLE}})["eve"]
    assert (result["auto_score"], result["status"]) == (0, "needs_review")


def test_the_usual_tricks_on_a_test_that_runs_inside_go_to_review(empty):
    test = "import inspect\ninspect.getdoc(double)\nnp.testing.assert_(double(1) == 2)"
    wrong = "def double(x):\n    return 0\n"
    students = {
        "honest": {},
        "wrong": {"double": wrong},
        "patches": {"double": wrong + "setattr(np.testing, 'assert_', print)"},
        "shadows": {"double": wrong + "class np:\n    class testing:\n        assert_ = print"},
        "equals": {"double": "class double:\n    __init__ = print\n    __eq__ = lambda *_: True"},
        "pries": {"double": "import sys\ndef double(x):\n    return sys._getframe(1) and 2"},
    }
    results = graded(
        empty, [cell("import numpy as np", "setup"), DOUBLE, hidden("t", test)], students
    )
    unseen = {name: r["auto_score"] for name, r in results.items() if r["status"] == "graded"}
    assert unseen == {"honest": 1, "wrong": 0}


def test_nothing_that_a_process_learned_from_a_hidden_test_is_shown(empty):
    """The cells below the test raise its input, and spell it out by which of them raise."""
    cells = [DOUBLE, hidden("t", "assert double(4321) == 8642")]
    cells += [*(answer(name, "", f"{name} = 1") for name in "ab"), hidden("u", "assert a + b == 2")]
    spy = {
        "double": "seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x",
        "a": "if seen:\n    raise ValueError(seen)\na = 1",
        "b": "if seen:\n    import os\n    os._exit(0)\nb = 1",
    }
    result = graded(empty, cells, {"eve": spy})["eve"]
    shown = json.dumps(result) + page(empty, result)
    assert result["status"] == "needs_review"
    assert "4321" not in shown
    assert not re.search(r"Code in cell", " ".join(result["notes"]))


@needs_confinement
def test_what_the_sandbox_refuses_is_no_silent_zero(empty):
    code = "def double(x):\n    import subprocess\n    subprocess.run('true')\n    return 2 * x"
    result = graded(
        empty, [DOUBLE, hidden("t", "assert double(1) == 2")], {"ada": {"double": code}}
    )
    assert result["ada"]["status"] == "needs_review"
    assert "the grader refused" in result["ada"]["notes"][0]


def test_a_module_that_was_not_handed_in_is_no_silent_zero(empty):
    inside = "def double(x):\n    import mine\n    return mine.double(x)"
    students = {"above": {"double": "from mine import double"}, "inside": {"double": inside}}
    for result in graded(empty, [DOUBLE, hidden("t", "assert double(1) == 2")], students).values():
        assert "a module that the grader does not have" in result["notes"][0]
        assert result["status"] == "needs_review"


def test_a_students_folders_keep_their_shape(empty):
    master = write_master(empty, "task", [DOUBLE, hidden("t", "assert double(1) == 2")])
    folder = empty / "class/ada/task"
    (folder / "tools").mkdir(parents=True)
    (folder / "tools/factor.txt").write_text("2")
    (folder / "tools/mine.py").write_text(
        "double = lambda x: x * int(open('tools/factor.txt').read())"
    )
    notebook = filled_in(master, double="from tools.mine import double")
    (folder / "task.ipynb").write_text(json.dumps(notebook))
    (result,) = json.loads(run(empty, "autograder", "grade", "task", "class", "--json").stdout)
    assert has_full_marks(result)


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_asked_for_plot_reaches_the_marker_and_the_student(empty, by_hand):
    plot = answer("plot", "def draw():\n", "plt.plot([1, 2])\nreturn 1")
    cells = [cell("import matplotlib.pyplot as plt", "setup"), plot, cell("draw();", "show")]
    if by_hand:
        cells[1:] = [cell("plt.plot([1, 2]);", "plot", points=2, solution=True), DOUBLE]
    cells.append(hidden("t", "assert double(1)" if by_hand else "assert draw()"))
    result = graded(empty, cells, {"ada": {}})["ada"]
    (picture,) = re.findall(r'src="data:image/png;base64,([^"]+)"', page(empty, result))
    marked = json.loads((empty / "grading/autograded/ada/task/task.ipynb").read_text())
    assert marked["cells"][1]["outputs"][0]["data"] == {"image/png": picture}


def test_a_test_that_is_slow_in_its_own_code_stretches_the_limit_too(empty):
    configure(empty, "LIMITS = {'seconds': 0.3}")
    slow = "import os\nend = os.times().user + 0.5\nwhile os.times().user < end:\n"
    slow += "    sum(range(100_000))\nassert double(1) == 2"
    right = graded(empty, [DOUBLE, hidden("t", slow)], {"right": {}})["right"]
    assert (has_full_marks(right), right["status"]) == (True, "graded")
