"""A notebook as the steps to take, in order or repaired."""

from plain_course import answer, cell, hidden, master_of

from autograder.assignment.plan import PlannedTest, grouped, plan_tests
from autograder.notebook import cells_of
from autograder.recover.alignment import CellAlignment
from autograder.recover.code import read_code
from autograder.recover.program import as_written
from autograder.recover.repairs import Repairs

SETUP, TEST = cell("import math", "setup"), hidden("t", "assert f(1)")
MASTER = master_of([SETUP, answer("f", "def f(x):\n", "return math.exp(x)"), TEST])
TESTS = plan_tests(MASTER)
F = "def f(x):\n    return math.exp(x)"


def own(source):
    return cell(source, "f", solution=True)


def code_of(*cells):
    return read_code(CellAlignment(MASTER, cells_of({"cells": list(cells)})))


def steps(program):
    return [
        step.id if isinstance(step, PlannedTest) else step.statement.source
        for step in program.steps
        if isinstance(step, PlannedTest) or program.runs(step)
    ]


def mended(*cells):
    code = code_of(*cells)
    return Repairs(grouped(TESTS)[0], code, as_written(TESTS, code)).mended()


def test_scratch_work_is_left_out_where_it_cannot_matter():
    code = code_of(SETUP, cell("print(1)"), own(F), TEST, cell("f = 0"))
    assert steps(as_written(TESTS, code)) == ["import math", F, "t"]


def test_all_cells_run_in_order_where_it_could():
    stateful = F.replace("(x)", "(x, seen=[])", 1)
    for answer_cell in (stateful, f"1 / 0\n{F}"):
        code = code_of(SETUP, cell("print(1)"), own(answer_cell), TEST)
        assert "print(1)" in steps(as_written(TESTS, code))


def test_a_locked_cell_is_read_from_the_master():
    code = code_of(cell("import cmath as math", "setup"), own(F), TEST)
    assert steps(as_written(TESTS, code)) == ["import math", F, "t"]


def test_a_deleted_test_runs_where_it_stood():
    assert steps(as_written(TESTS, code_of(SETUP, own(F))))[-1] == "t"


def test_an_answer_is_found_below_its_test_or_in_a_text_cell():
    for found in (cell(F), cell(f"```python\n{F}\n```", kind="markdown")):
        assert steps(mended(SETUP, TEST, found))[-2:] == [F, "t"]


def test_a_lost_import_is_put_back_and_noted():
    program = mended(own(F), TEST)
    assert steps(program) == ["import math", F, "t"]
    assert [note.id for note in program.notes] == ["put-back"]


def test_a_function_cut_in_two_is_joined():
    code = code_of(SETUP, own("def f(x):"), cell("    return math.exp(x)"), TEST)
    assert steps(as_written(TESTS, code)) == ["import math", F, "t"]
    assert [note.id for note in code.notes] == ["joined"]
