"""A tiny assignment on another subject, so that the checks are tested apart from the lasso."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from handing_in import ENVIRONMENT, Release

from autograder.authoring.guide import load_guide
from autograder.authoring.recording import Recording, write_checks
from autograder.checks.diagnosis import Diagnosis
from autograder.checks.matching import diagnose
from autograder.demo.damage import code_cell

EXAMPLES = """
import numpy as np
from checks import Example, Question

def damped(holds, x, k, **options):
    return Example(holds, {"x": np.array(x), "k": k}, exact_zeros=True, **options)

SMALL = damped("Two values.", [1.5, 4.0], 1.0)
FORBIDDEN = ["scipy"]
QUESTIONS = [
    Question("total", [Example("Adds up.", {"x": [1.5, 2.0]})], hints=["<b>One</b>", "Two"]),
    Question(
        "damp",
        [
            SMALL,
            damped("Zero stays.", [0.0, -2.5, 7.0], 0.5),
            damped("Five values.", [3.0, 1, 4, 1, 5], 2.0),
            damped("Only a probe.", [9.0], -1.0, probe=True),
        ],
        needs=["total"],
        returns="(damped, total)",
        penalty="k",
        signs={"too-large": lambda trial: trial.got(SMALL)[1] > 100},
        picture=lambda damp, axes: axes.plot(damp(np.arange(3.0), 1.0)[0]),
    ),
    Question("shout", [Example("Capitals.", {"word": "ab"}), Example("Empty.", {"word": ""})]),
]
"""
MISTAKES = """
from autograder.authoring import Mistake

MISTAKES = [
    Mistake("damp", "minus", "k is added.", "02_signs", [{"(2 + k)": "(2.25 - k)"}]),
    Mistake("damp", "too-large", "Far too large.", "", [{"total(x)": "total(x) + 500"}]),
    Mistake("damp", "changes-inputs", "Hands off {changed}.", "01", [{"x /": "x.fill(0) or x /"}]),
    Mistake("shout", "whispers", "Too quiet.", "", ["def shout(word): return word"]),
]
"""


class Toy:
    setup = "import numpy as np"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.reference = {
            "total": "def total(x):\n    return sum(x)",
            "damp": "def damp(x, k):\n    return x / (2 + k), total(x)",
            "shout": "def shout(word):\n    return word.upper()",
        }
        (folder / "examples.py").write_text(EXAMPLES)
        (folder / "mistakes.py").write_text(MISTAKES)
        self.questions = load_guide(folder).questions
        self.recorded = self.record()
        write_checks(folder, self.recorded)

    def record(self) -> dict[str, Any]:
        return Recording(self.folder, self.reference, self.setup).outputs

    def save(self, *cells: str) -> None:
        notebook = {"cells": [code_cell(cell) for cell in cells]}
        (self.folder / "toy.ipynb").write_text(json.dumps(notebook))

    def run(self, code: str, **environment: str) -> subprocess.CompletedProcess[str]:
        (self.folder / "work.py").write_text(f"from checks import check, ready, summary\n{code}")
        return subprocess.run(
            [sys.executable, "work.py"],
            cwd=self.folder,
            env=ENVIRONMENT | environment,
            capture_output=True,
            encoding="utf-8",
        )

    def diagnose(self, function: Any, name: str = "damp") -> Diagnosis:
        return diagnose(self.questions[name], self.recorded[name], function)


@pytest.fixture
def toy(tmp_path: Path) -> Toy:
    return Toy(tmp_path)


@pytest.fixture(scope="session")
def solvers(tmp_path_factory: pytest.TempPathFactory) -> Release:
    """The real first assignment, for what only a whole notebook can show."""
    return Release(tmp_path_factory.mktemp("released"), "solvers")
