"""Write a made-up class as an nbgrader `submitted/` tree. No two notebooks are alike."""

import copy
import json
import re
from pathlib import Path
from random import Random

from autograder.assignment.load import Assignment
from autograder.authoring.variants import load_alternatives, load_mistakes
from autograder.demo.damage import DAMAGE, Cells
from autograder.files import write_whole

ONE_WRONG_IN = 3
COMMON_MISTAKES = 6
DAMAGED_SHARE = 1 / 4


def make_class(assignment: Assignment, folder: Path, size: int, seed: int, messy: bool) -> None:
    """A `messy` class also has damaged notebooks, an untouched one and one cut short."""
    random = Random(seed)
    right = load_alternatives(assignment.folder, assignment.reference)
    wrong = load_mistakes(assignment.folder, assignment.reference)
    if messy:  # in a real class, a few mistakes are common
        wrong = random.sample(wrong, min(len(wrong), COMMON_MISTAKES))
    for number in range(1, size + 1):
        student = f"sample-{number:0{len(str(size))}}"
        functions = dict(assignment.reference)
        for variant in random.sample(right, min(len(right), len(functions))):
            functions[variant.function] = variant.code
        if wrong and number % ONE_WRONG_IN == 0:
            variant = random.choice(wrong)
            functions[variant.function] = variant.code
        signed = {name: _signed(code, student) for name, code in functions.items()}
        untouched, cut_short = (messy and number == last for last in (size - 1, size))
        notebooks = assignment.filled({} if untouched else signed, solved=not untouched)
        for name, notebook in copy.deepcopy(notebooks).items():
            if not untouched:
                _write_prose(notebook["cells"], f"A made-up answer by {student}.")
            if messy and not untouched and random.random() < DAMAGED_SHARE:
                random.choice(DAMAGE)(notebook["cells"], random)
            text = json.dumps(notebook, indent=1)
            path = folder / student / assignment.name / f"{name}.ipynb"
            write_whole(path, text[: len(text) // 2] if cut_short else text)


def _write_prose(cells: Cells, text: str) -> None:
    for cell in cells:
        if cell["cell_type"] == "markdown" and cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = text


def _signed(code: str, student: str) -> str:
    """Makes every function's text differ, as in a real class, so no cache can flatter a timing."""
    return re.sub(r"(?m)^(def .*:)$", rf"\1  # by {student}", code)
