"""What honest students do to notebooks. Each function changes a list of cells in place."""

import copy
import re
from random import Random
from typing import Any

Cells = list[dict[str, Any]]

SCRATCH = [
    "import os\nos._exit(1)",
    "while True:\n    pass",
    "name = input('Your name? ')",
    "%pip install pandas\n!ls\n%matplotlib inline",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "for i in range(10**9):\n    print(i)",
    "big = [0] * 10**12",
    "Ask about this in class!",
]


def code_cell(source: str) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def _answers(cells: Cells) -> list[int]:
    return [at for at, cell in enumerate(cells) if re.match(r"def .*\n", cell["source"])]


def copy_cell(cells: Cells, random: Random) -> None:
    at = random.choice(_answers(cells) or range(len(cells)))
    cells.insert(at + 1, copy.deepcopy(cells[at]))


def split_answer(cells: Cells, random: Random) -> None:
    for at in random.sample(_answers(cells), len(_answers(cells)))[:1]:
        lines = cells[at]["source"].split("\n")
        cut = random.randrange(1, len(lines))
        halves = ("\n".join(lines[:cut]), "\n".join(lines[cut:]))
        cells[at : at + 1] = [{**copy.deepcopy(cells[at]), "source": half} for half in halves]


def move_cell(cells: Cells, random: Random) -> None:
    cell = cells.pop(random.choice([at for at, c in enumerate(cells) if c["cell_type"] == "code"]))
    cells.insert(random.randrange(len(cells)), cell)


def answer_as_markdown(cells: Cells, random: Random) -> None:
    for at in random.sample(_answers(cells), len(_answers(cells)))[:1]:
        kept = {key: cells[at][key] for key in ("source", "metadata")}
        cells[at] = {**kept, "cell_type": "markdown"}


def strip_metadata(cells: Cells, random: Random) -> None:
    for cell in cells:
        cell["metadata"] = {}
        cell.pop("id", None)


def delete_tests(cells: Cells, random: Random) -> None:
    flags = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    tests = [flag.get("grade") and not flag.get("solution") for flag in flags]
    cells[:] = [cell for cell, test in zip(cells, tests, strict=True) if not test]


def add_scratch(cells: Cells, random: Random) -> None:
    cells.insert(random.randrange(len(cells)), code_cell(random.choice(SCRATCH)))


DAMAGE = [
    copy_cell,
    split_answer,
    move_cell,
    answer_as_markdown,
    strip_metadata,
    delete_tests,
    add_scratch,
]
