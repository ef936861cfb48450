"""What a question may share with its solution and its hidden tests."""

import json
from pathlib import Path

import pytest
from plain_course import answer, cell, hidden, master_of

from autograder.assignment.leaks import refuse_leaks
from autograder.assignment.load import Assignment
from autograder.errors import CourseError

LOOP = "total = 0\nfor number in range(1, 100):\n    total += number * number"
CHECK = "assert total == sum(number**2 for number in range(100))"
TOTAL, TEST = answer("total", "", LOOP), hidden("t", CHECK)


def text(words, code):
    return cell(f"{words}\n```python\n{code}\n```", kind="markdown")


def released(*cells):
    master = master_of(cells)
    forms = {"task": {"full": master.full, "released": master.released}}
    assignment = Assignment("task", Path(), "", forms, Path())
    refuse_leaks([assignment], {Path("task.ipynb"): json.dumps(master.released).encode()})
    return assignment


@pytest.mark.parametrize("code", [LOOP, "total = 328350"])
def test_a_question_sets_out_the_code_to_type_only_on_purpose(code):
    question = text("Type this:", code)
    with pytest.raises(CourseError, match="QUOTED ON PURPOSE"):
        released(question, answer("total", "", code), TEST)
    assert released(question, answer("total", "", f"# QUOTED ON PURPOSE\n{code}"), TEST)


def test_an_example_that_is_only_alike_is_no_leak():
    assert released(text("Such as:", "total = 10"), answer("a", "", "total = 1"))


@pytest.mark.parametrize(
    ("cells", "start"),
    [
        ([TOTAL, text("Below", LOOP), TEST], "Below"),
        ([cell(LOOP), TOTAL, TEST], "total = 0"),
        ([text("Checked by", CHECK), TOTAL, TEST], "Checked by"),
        ([TOTAL, text("Checked by", CHECK), TEST], "Checked by"),
    ],
)
def test_a_copy_is_refused_and_its_cell_is_named(cells, start):
    with pytest.raises(CourseError, match=f"holds the .*, in the cell that starts '{start}"):
        released(*cells)


def test_a_hidden_test_may_take_its_inputs_from_the_questions_example():
    inputs, call = (
        "names = ['ann', 'bo', 'cy', 'di']\nages = [31, 45, 27, 52]",
        "got = f(names, ages)",
    )
    test = hidden("t", f"{inputs}\n{call}\n{CHECK}")
    test["source"] = f"{call}\n{test['source']}"
    assert released(text("For example:", inputs), TOTAL, test)
    for shown in (text("For example:", f"{inputs}\n{call}\n{CHECK}"), cell(inputs)):
        with pytest.raises(CourseError, match="holds the hidden part"):
            released(shown, TOTAL, test)
