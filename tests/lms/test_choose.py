"""Which of a student's files is graded, and what is said of the others."""

import json
from pathlib import Path

import pytest
from plain_course import answer, cell

from autograder.assignment.master import Master
from autograder.recover.choose import choose
from autograder.submission import RECEIPT


def master(name):
    full = {"cells": [answer("f", "def f(x):\n", "return x")]}
    released = {"cells": [cell("def f(x):\n    raise NotImplementedError()", "f", solution=True)]}
    return Master(name, "", full, released)


def work(result):
    return json.dumps({"cells": [cell(f"def f(x):\n    return {result}", "f", solution=True)]})


@pytest.fixture
def chosen(tmp_path):
    def chosen(files, names=("hw",)):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        paths = tuple(tmp_path / name for name in sorted(files))
        return choose(paths, [master(name) for name in names], {}, [Path("data/poem.txt")])

    return chosen


def results(choice):
    return {
        name: alignment.cells[0].source.split()[-1] for name, alignment in choice.alignments.items()
    }


@pytest.mark.parametrize("notebook", ["hw.ipynb", "hw.json"])
def test_files_that_may_hold_a_written_answer_are_named(chosen, notebook):
    beside = ["answer.pdf", "onlinetext.html", "util.py", "data/poem.txt", RECEIPT]
    choice = chosen({notebook: work(1)} | dict.fromkeys(beside, "text"))
    assert choice.extras == ["answer.pdf", "onlinetext.html"]
    assert "`answer.pdf`, `onlinetext.html`" in str(choice.notes[-1])


@pytest.mark.parametrize("folder", ["backup", "old"])
def test_the_shallower_of_two_notebooks_is_graded(chosen, folder):
    choice = chosen({"hw.ipynb": work("new"), f"{folder}/hw.ipynb": work("old")})
    assert results(choice) == {"hw": "new"}
    assert f"`hw.ipynb` was graded, and not `{folder}/hw.ipynb`" in str(choice.concerns[0])


def test_work_in_a_folder_beats_an_untouched_handout(chosen):
    handout = json.dumps(master("hw").released)
    assert results(chosen({"hw.ipynb": handout, "mine/hw.ipynb": work(1)})) == {"hw": "1"}


@pytest.mark.parametrize("pattern", ["{}.ipynb", "Ann {} (1).ipynb"])
def test_the_name_tells_apart_notebooks_that_are_alike(chosen, pattern):
    names = ["p1", "p10", "p2"]
    choice = chosen({pattern.format(name): work(name) for name in names}, names)
    assert results(choice) == {name: name for name in names}
    assert not choice.concerns
