"""The solvers master, with its test cells run in this process."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import pytest

from autograder.authoring.guide import load_guide
from autograder.authoring.recording import record
from autograder.checks.diagnosis import Diagnosis
from autograder.checks.matching import diagnose, no_warnings
from autograder.checks.student import Sink

SETUP = "import numpy as np"


class Solvers:
    folder = Path(__file__).parents[2] / "solutions" / "solvers"

    def __init__(self) -> None:
        cells = json.loads((self.folder / f"{self.folder.name}.ipynb").read_bytes())["cells"]
        self.cells = {cell["id"]: "".join(cell["source"]) for cell in cells}
        self.reference: dict[str, str] = {}
        self.tests: dict[str, dict[str, Any]] = {}
        for cell in cells:
            role, source = cell["metadata"]["nbgrader"], self.cells[cell["id"]]
            if cell["cell_type"] == "code" and role["solution"]:
                self.reference[cell["id"]] = re.sub(r"\n *### (BEGIN|END) SOLUTION", "", source)
                following = self.tests[cell["id"]] = {}
            elif cell["cell_type"] == "code" and role["grade"]:
                following[cell["id"]] = compile(source, cell["id"], "exec")
        self.questions = load_guide(self.folder).questions
        self.recorded = record(self.folder, self.reference, SETUP)

    def names(self, code: str = "") -> dict[str, Any]:
        """The right answers, with `code` run after them."""
        names: dict[str, Any] = {"__name__": "__main__"}
        for source in (SETUP, *self.reference.values(), code):
            exec(source, names)
        return names

    def failures(self, function: str, code: str) -> Iterator[str]:
        names = self.names(code)
        for test, cell in self.tests[function].items():
            try:
                with no_warnings(), redirect_stdout(Sink()):
                    exec(cell, names)
            except Exception:
                yield test

    def diagnose(self, function: str, code: str | Callable[..., Any]) -> Diagnosis:
        answer = self.names(code)[function] if isinstance(code, str) else code
        with redirect_stdout(Sink()):
            return diagnose(self.questions[function], self.recorded[function], answer)


@pytest.fixture(scope="session")
def solvers() -> Solvers:
    return Solvers()
