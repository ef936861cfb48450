"""The slow part of loading an assignment: nbgrader's own steps from master to release."""

import copy
import logging
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader import preprocessors as steps
from nbgrader.nbgraderformat import MetadataValidator

from autograder.assignment.autotests import InstantiateTests
from autograder.assignment.markers import CheckMarkers, MendMarkers
from autograder.assignment.points import FillPoints
from autograder.assignment.shared import nbgrader_config, shared_files
from autograder.assignment.term import FillTerm
from autograder.course import Course
from autograder.errors import CourseError

log = logging.getLogger(__name__)


class UpgradeMetadata(steps.NbGraderPreprocessor):
    """What `nbgrader update` does, without a change to the file."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        self._validator = MetadataValidator()
        return super().preprocess(notebook, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        return self._validator.upgrade_cell_metadata(cell), resources


class CheckMetadata(steps.NbGraderPreprocessor):
    """nbgrader's own check does not say which cell failed, or why."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        self._validator, self._ids = MetadataValidator(), set[str]()
        return super().preprocess(notebook, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        self._validator.validate_cell(cell)
        flags = cell.metadata.get("nbgrader", {})
        if any(map(flags.get, ("grade", "solution", "locked"))):
            if flags.grade_id in self._ids:
                raise ValueError("a cell above has the same grade id")
            self._ids.add(flags.grade_id)
        return cell, resources


class ClearAttachments(steps.NbGraderPreprocessor):
    """nbgrader clears a model answer's text, but leaves the pictures that were pasted into it."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        for name in list(cell.get("attachments", {})):
            if name not in unquote(cell.source):
                del cell.attachments[name]
        return cell, resources


# `nbgrader generate_assignment`, cut at each form of the notebook that is kept.
STEPS: dict[str, list[type]] = {
    "full": [UpgradeMetadata, CheckMetadata, MendMarkers, FillPoints, FillTerm, InstantiateTests],
    "saved": [steps.LockCells, steps.ClearSolutions, steps.ClearOutput, steps.ComputeChecksums],
    "released": [
        steps.ClearHiddenTests,
        steps.ClearMarkScheme,
        steps.ComputeChecksums,
        ClearAttachments,
        CheckMarkers,
    ],
}
METADATA_ADVICE = (
    "Set the cell's type and points in nbgrader's Create Assignment panel, with an id of its own "
    "made of letters, digits, _ and -."
)
ADVICE = {
    UpgradeMetadata: METADATA_ADVICE,
    CheckMetadata: METADATA_ADVICE,
    FillPoints: "Use the id of an answer, a test or a task in this notebook.",
    FillTerm: (
        'For each student\'s own data, give the master the lines STUDENT_ID = "" and '
        'TERM = "[[term]]", each in a code cell with no nbgrader type.'
    ),
    InstantiateTests: (
        "AUTOTEST lines need a test cell, a solution that runs from top to bottom, and "
        "nbgrader's autotests.yml in the assignment's folder or the course's."
    ),
    steps.ClearSolutions: "Pair each BEGIN SOLUTION with an END SOLUTION, in a Python answer cell.",
    steps.ClearHiddenTests: "Pair each BEGIN HIDDEN TESTS with an END HIDDEN TESTS, in a test.",
    steps.ClearMarkScheme: (
        "Pair each BEGIN MARK SCHEME with an END MARK SCHEME, in a task cell, and attach no "
        "picture between them."
    ),
    CheckMarkers: "Correct it, or reword it if it is only a comment.",
}


def prepare(course: Course, path: Path) -> dict[str, Any]:
    """The notebook in `full`, as the gradebook has it `saved`, and as it is `released`."""
    log.debug("Preparing %s", path)
    config, shared = nbgrader_config(course), shared_files(course, path.parent.name)
    config.FillTerm.term = course.settings.term
    read = {file: _read(course, file) for file in (shared.header, path, shared.footer) if file}
    cells = [
        (copy.deepcopy(cell), _place(course, file, number, cell))
        for file in filter(None, (shared.header, path, shared.footer))
        for number, cell in enumerate(read[file].cells, 1)
    ]
    notebook = read[path]
    notebook.cells = [cell for cell, _ in cells]
    _settle_ids(notebook)
    forms = {}
    for form, preprocessors in STEPS.items():
        forms[form] = notebook = copy.deepcopy(notebook)
        for step in preprocessors:
            resources: dict[str, Any] = {"folder": path.parent, "autotests": shared.autotests}
            try:
                _noting_the_cell(step(config=config)).preprocess(notebook, resources)
            except Exception as error:
                place = cells[resources["cell"]][1] if "cell" in resources else course.shown(path)
                refusal = f"{place}: not a valid master: {_reason(error)}. {ADVICE.get(step, '')}"
                raise CourseError(refusal.strip()) from error
    return forms


def _read(course: Course, path: Path) -> Any:
    """In format 4. Unlike `nbformat.read`, this makes up no random cell ids."""
    try:
        notebook = nbformat.reader.reads(path.read_text("utf-8-sig"))
        if notebook.nbformat < 4:
            notebook = nbformat.convert(notebook, 4)
            notebook.nbformat_minor = 4
        for cell in notebook.cells:
            cell.source = "".join(cell.get("source", ""))
    except Exception as error:
        raise CourseError(
            f"{course.shown(path)} is not a valid master: {_reason(error)}. "
            "Open it in Jupyter and save it again."
        ) from error
    return notebook


def _settle_ids(notebook: Any) -> None:
    """From format 4.5 on, each cell has an id of its own. A header may be in another format."""
    seen = set()
    for number, cell in enumerate(notebook.cells, 1):
        if notebook.get("nbformat_minor", 0) < 5:
            cell.pop("id", None)
        elif not cell.get("id") or cell.id in seen:
            cell.id = f"numbered-{number}"
        seen.add(cell.get("id"))


def _place(course: Course, file: Path, number: int, cell: Any) -> str:
    flags = cell.metadata.get("nbgrader")
    grade_id = flags.get("grade_id") if isinstance(flags, dict) else None
    return f"{course.shown(file)}, cell {number}" + (f" ({grade_id!r})" if grade_id else "")


def _noting_the_cell(step: Any) -> Any:
    """nbgrader's errors do not say which cell they are about."""
    preprocess_cell = step.preprocess_cell

    def noting(cell: Any, resources: Any, index: int) -> Any:
        resources["cell"] = index
        return preprocess_cell(cell, resources, index)

    step.preprocess_cell = noting
    return step


def _reason(error: Exception) -> str:
    """On one line, without the schema that jsonschema appends or nbgrader's own advice."""
    text = str(getattr(error, "message", error)).partition("; please")[0]
    return " ".join(text.split())[:300].rstrip(".") or type(error).__name__
