"""The assignment's public data, which lie in and beside this package."""

import json
import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .question import Question

PACKAGE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Assignment:
    """What `release` hands out."""

    questions: dict[str, Question]  # by function
    recorded: dict[str, Any]  # by function
    forbidden: frozenset[str]
    notebook: str  # the file's name as it was handed out
    written: dict[str, str]  # the text that each written answer's cell starts with, by its id
    files: list[str]  # data, relative to the notebook


@cache
def assignment() -> Assignment:
    """Read on first use, so that the set-up cell is quick."""
    examples = runpy.run_path(str(PACKAGE.parent / "examples.py"))
    about = PACKAGE / "assignment.json"
    described = json.loads(about.read_bytes()) if about.is_file() else {}
    return Assignment(
        {question.function: question for question in examples["QUESTIONS"]},
        json.loads((PACKAGE / "recorded.json").read_bytes()),
        frozenset(examples.get("FORBIDDEN", ())),
        described.get("notebook", ""),
        {cell["id"]: cell["stub"] for cell in described.get("written", ())},
        described.get("files", []),
    )
