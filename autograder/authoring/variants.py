"""Wrong and right solutions, from the private `mistakes.py` and `alternatives.py`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from autograder.authoring.files import listed, run_file, shown
from autograder.errors import CourseError

Edits = Mapping[str, str]  # text in the master's answer cell, and what replaces it
Solution = str | Edits


@dataclass(frozen=True)
class Mistake:
    function: str
    id: str
    message: str  # empty keeps a built-in family's own
    lecture: str
    solutions: Sequence[Solution]


@dataclass(frozen=True)
class Alternative:
    function: str
    id: str
    solution: Solution


@dataclass(frozen=True)
class Variant:
    """The whole source of an answer cell."""

    function: str
    id: str
    code: str
    message: str = ""
    lecture: str = ""


def edited(source: str, edits: Edits) -> str:
    for old, new in edits.items():
        if source.count(old) != 1:
            raise CourseError(
                f"the edit of {old!r} no longer applies: that text must occur once in the "
                f"solution, and occurs {source.count(old)} times"
            )
        source = source.replace(old, new)
    return source


def load_mistakes(folder: Path, reference: Mapping[str, str]) -> list[Variant]:
    path = folder / "mistakes.py"
    mistakes = listed(path, run_file(path), "MISTAKES", Mistake) if path.is_file() else []
    _refuse_repeats(path, mistakes)
    for mistake in mistakes:
        if not mistake.solutions or isinstance(mistake.solutions, str | Mapping):
            raise CourseError(f"{_where(path, mistake)}: give a list of one or more solutions.")
    return [
        Variant(m.function, m.id, _code(path, m, solution, reference), m.message, m.lecture)
        for m in mistakes
        for solution in m.solutions
    ]


def load_alternatives(folder: Path, reference: Mapping[str, str]) -> list[Variant]:
    path = folder / "alternatives.py"
    found = listed(path, run_file(path), "ALTERNATIVES", Alternative) if path.is_file() else []
    _refuse_repeats(path, found)
    return [Variant(a.function, a.id, _code(path, a, a.solution, reference)) for a in found]


def _code(
    path: Path, entry: Mistake | Alternative, solution: Solution, reference: Mapping[str, str]
) -> str:
    if entry.function not in reference:
        known = ", ".join(reference)
        raise CourseError(f"{_where(path, entry)}: the graded functions are {known}.")
    if isinstance(solution, str):
        return dedent(solution).strip()
    try:
        return edited(reference[entry.function], solution)
    except CourseError as error:
        raise CourseError(f"{_where(path, entry)}: {error}.") from None


def _refuse_repeats(path: Path, entries: Sequence[Mistake | Alternative]) -> None:
    seen = set()
    for entry in entries:
        if (entry.function, entry.id) in seen:
            raise CourseError(f"{_where(path, entry)}: this id is used twice.")
        seen.add((entry.function, entry.id))


def _where(path: Path, entry: Mistake | Alternative) -> str:
    return f"{shown(path)}: {entry.function}, {entry.id}"
