"""An assignment, loaded from `solutions/` or from what an earlier run worked out."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from autograder.assignment.master import Master
from autograder.assignment.public import Files, is_generated, sort_files, uses_checks_library
from autograder.assignment.shared import shared_files
from autograder.course import CLUTTER, NBGRADER_CONFIG, Course
from autograder.files import cached, digest, files_in
from autograder.syntax.cells import salvage
from autograder.syntax.dependencies import closure
lazy from autograder.authoring.recording import Recording
lazy from autograder.authoring.variants import load_mistakes

PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Assignment:
    """The masters of one folder in `solutions/`, each in the forms that `prepare` gives."""

    name: str
    folder: Path
    fingerprint: str  # changes with the masters, their files, and the grader itself
    notebooks: dict[str, dict[str, Any]]
    cache: Path
    withheld: list[Path] = field(default_factory=list)  # from students, whatever their names

    @cached_property
    def masters(self) -> list[Master]:
        several = len(self.notebooks) > 1
        return [
            Master(name, f"{name}/" if several else "", forms["full"], forms["released"])
            for name, forms in self.notebooks.items()
        ]

    @property
    def auto_max(self) -> float:
        """The points that the tests can give, without those given by hand."""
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
        student_id = f"made-up-{digest(*functions.values())[:8]}"  # other work, other data
        for master in self.masters:
            own = {master.asked[f].grade_id: functions[f] for f in functions.keys() & master.asked}
            answers = (master.model_answers if solved else {}) | own
            notebooks[master.name] = master.filled(answers, student_id if solved else "")
        return notebooks

    @cached_property
    def files(self) -> Files:
        """Those beside the masters: which students get, and which stay."""
        return sort_files(self.folder, self.withheld, self.masters)

    @property
    def reference(self) -> dict[str, str]:
        """The source of the master's answer cell, by each name that it defines."""
        return {name: cell.solved for m in self.masters for name, cell in m.asked.items()}

    @cached_property
    def recorded(self) -> dict[str, Any]:
        """What the solution and each known mistake give on the public examples."""
        return self._kept(lambda: self._recording().outputs)

    def name_mistakes(self) -> list[list[str]]:
        """What the checks call each known mistake. `recorded` then costs nothing."""
        recording = self._recording()
        self._kept(lambda: recording.outputs)
        return recording.names()

    def _kept(self, outputs: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        return cached(self.cache / f"{self.name}.recorded", self.fingerprint, outputs)

    def _recording(self) -> Recording:
        if not any((self.folder / name).is_file() for name in ("examples.py", "mistakes.py")):
            return Recording(self.folder, {}, "")
        given = [
            statement
            for master in self.masters
            for cell in master.cells
            if cell.role == "given"
            for statement in cell.statements
        ]
        answers = [cell for master in self.masters for cell in master.asked.values()]
        statements = [statement for cell in answers for statement in cell.statements]
        with contextlib.chdir(self.folder):
            # A wrong solution may use an import that the right one does not.
            for mistake in load_mistakes(self.folder, self.reference):
                statements += salvage(mistake.code)[0]
            needed = closure(given, {name for each in statements for name in each.reads})[0]
            setup = "\n".join(given[position].source for position in sorted(needed))
            return Recording(self.folder, self.reference, setup)


def fingerprint(course: Course, name: str) -> str:
    """A digest of all that loading an assignment reads, and of the grader that reads it."""
    outside = [*course.root.glob(NBGRADER_CONFIG), *shared_files(course, name).paths]
    source = course.source(name)
    unread = [*CLUTTER, "*rubric*.toml*"]  # markers edit it, and it decides no automatic points
    own = [file for file in files_in(source, unread) if not is_generated(source, file)]
    folders = digest(*own), _grader_digest()
    term = course.settings.term if uses_checks_library(source) else ""
    return digest(sys.version, version("numpy"), term, *folders, *map(digest, outside))


@cache
def _grader_digest() -> str:
    return digest(*files_in(PACKAGE, CLUTTER))


def load_assignment(course: Course, name: str) -> Assignment:
    """From the cache if it can: importing nbgrader takes longer than grading fifty students."""
    # jsonschema would spend most of a second building this optional parser of web addresses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    current = fingerprint(course, name)

    def notebooks() -> dict[str, Any]:
        from autograder.assignment.prepare import prepare

        return {path.stem: prepare(course, path) for path in course.masters(name)}

    prepared = cached(course.cache / f"{name}.json", current, notebooks)
    withheld = shared_files(course, name).paths
    return Assignment(name, course.source(name), current, prepared, course.cache, withheld)
