"""An assignment, loaded from `solutions/` or from what an earlier run worked out."""

import contextlib
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from autograder.assignment.master import Master
from autograder.course import CLUTTER, NBGRADER_CONFIG, PRIVATE_FILES, Course
from autograder.errors import CourseError
from autograder.files import digest, files_in, write_whole
from autograder.notebook import Unreadable, read_cells
from autograder.syntax.dependencies import closure

PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    fingerprint: str  # changes with the masters, their files, and the grader itself
    notebooks: dict[str, dict[str, Any]]
    cache: Path

    @cached_property
    def masters(self) -> list[Master]:
        several = len(self.notebooks) > 1
        return [
            Master(name, f"{name}/" if several else "", forms["full"], forms["released"])
            for name, forms in self.notebooks.items()
        ]

    @property
    def auto_max(self) -> float:
        tests = [cell for master in self.masters for cell in master.cells if cell.role == "test"]
        return round(sum((test.points for test in tests), 0.0), 6)

    @property
    def checksums(self) -> set[str]:
        """nbgrader's, of each cell that the gradebook must know."""
        cells = [cell for forms in self.notebooks.values() for cell in forms["saved"]["cells"]]
        flags = [cell["metadata"].get("nbgrader", {}) for cell in cells]
        kinds = ("grade", "solution", "locked", "task")
        return {flag.get("checksum") for flag in flags if any(map(flag.get, kinds))}

    def filled(self, functions: dict[str, str], solved: bool = True) -> dict[str, dict[str, Any]]:
        """By name, notebooks as handed in: with these functions' cells, and the rest solved."""
        notebooks = {}
        for master in self.masters:
            own = {master.asked[f].grade_id: functions[f] for f in functions.keys() & master.asked}
            notebooks[master.name] = master.filled((master.model_answers if solved else {}) | own)
        return notebooks

    @cached_property
    def public_files(self) -> list[Path]:
        """What students get beside the notebooks, relative to the folder."""
        return [
            path.relative_to(self.folder)
            for path in files_in(self.folder, CLUTTER)
            if not any(fnmatch(path.name, private) for private in [*PRIVATE_FILES, "*.ipynb"])
        ]

    @property
    def reference(self) -> dict[str, str]:
        """The source of the master's answer cell, by each name that it defines."""
        return {name: cell.solved for m in self.masters for name, cell in m.asked.items()}

    @cached_property
    def recorded(self) -> dict[str, Any]:
        """What the solution and each known mistake give on the public examples."""
        return _cached(self.cache / f"{self.name}.recorded", self.fingerprint, self._record)

    def _record(self) -> dict[str, Any]:
        from autograder.authoring.recording import record

        if not any((self.folder / name).is_file() for name in ("examples.py", "mistakes.py")):
            return {}
        given = [
            statement
            for master in self.masters
            for cell in master.cells
            if cell.role == "given"
            for statement in cell.statements
        ]
        answers = [cell for master in self.masters for cell in master.asked.values()]
        names = {name for cell in answers for s in cell.statements for name in s.reads}
        setup = "\n".join(given[position].source for position in sorted(closure(given, names)[0]))
        with contextlib.chdir(self.folder):
            return record(self.folder, self.reference, setup)


def fingerprint(course: Course, name: str) -> str:
    files = files_in(course.source(name), CLUTTER) + files_in(PACKAGE, CLUTTER)
    files += course.root.glob(NBGRADER_CONFIG)
    return digest(sys.version, version("numpy"), *files)


def tests_digest(course: Course, name: str) -> str:
    """Of the cells that carry points. Quick, so that an export can tell if the grades are stale."""
    try:
        cells = [cell for path in course.masters(name) for cell in read_cells(path.read_bytes())]
    except Unreadable as fault:
        raise CourseError(f"A master in {course.source(name)} {fault}.") from None
    scored = [(c, c.nbgrader["points"]) for c in cells if "points" in c.nbgrader]
    return digest(
        *(f"{c.grade_id} {n} {'' if c.nbgrader.get('solution') else c.source}" for c, n in scored)
    )


def load_assignment(course: Course, name: str) -> Assignment:
    current = fingerprint(course, name)

    def notebooks() -> dict[str, Any]:
        # jsonschema would spend most of a second building this optional parser of web addresses.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        from autograder.assignment.prepare import prepare

        return {path.stem: prepare(course, path) for path in course.masters(name)}

    prepared = _cached(course.cache / f"{name}.json", current, notebooks)
    return Assignment(name, course.source(name), current, prepared, course.cache)


def _cached(path: Path, fingerprint: str, work_out: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Importing nbgrader alone takes longer than grading fifty students."""
    kept = json.loads(path.read_bytes()) if path.is_file() else {}
    if kept.get("fingerprint") != fingerprint:
        text = json.dumps({"fingerprint": fingerprint, "value": work_out()})
        write_whole(path, text)
        kept = json.loads(text)
    return kept["value"]
