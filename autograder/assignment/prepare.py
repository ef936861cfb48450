"""The slow part of loading an assignment: nbgrader's own steps from master to release."""

import copy
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader import preprocessors as steps
from traitlets.config import Config, PyFileConfigLoader

from autograder.course import NBGRADER_CONFIG, Course
from autograder.errors import CourseError


class ClearAttachments(steps.NbGraderPreprocessor):
    """nbgrader clears a model answer's text, but leaves the pictures that were pasted into it."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        for name in list(cell.get("attachments", {})):
            if name not in unquote(cell.source):
                del cell.attachments[name]
        return cell, resources


# `nbgrader generate_assignment`, cut where it saves the cells in the gradebook.
BEFORE_SAVING = [
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.CheckCellMetadata,
    steps.ComputeChecksums,
]
AFTER_SAVING = [
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
    ClearAttachments,
]
MISSPELT_MARKER = re.compile(
    r"^\W*(?:#|==)\W*(?:begin|end)[ _-]*(?:solution|hidden|mark scheme).*", re.I | re.M
)
AUTOTEST = re.compile(r"^#+ *(?:HASHED )?AUTOTEST", re.M)


def prepare(course: Course, path: Path) -> dict[str, Any]:
    """The notebook in `full`, as the gradebook has it `saved`, and as it is `released`."""
    config = Config()
    if (course.root / NBGRADER_CONFIG).is_file():
        config = PyFileConfigLoader(NBGRADER_CONFIG, str(course.root)).load_config()
    try:
        full = nbformat.read(path, as_version=4)
        saved = _apply(BEFORE_SAVING, full, config)
        released = _apply(AFTER_SAVING, saved, config)
    except Exception as error:
        reason = error.__context__ or error
        raise CourseError(f"{course.shown(path)} is not a valid master: {reason}") from None
    for cell in released.cells:
        if marker := MISSPELT_MARKER.search(cell.source):
            raise CourseError(
                f"{course.shown(path)}: nbgrader does not know the marker {marker[0].strip()!r}, "
                "so students would see what it marks."
            )
        if AUTOTEST.search(cell.source):
            raise CourseError(f"{course.shown(path)}: write the AUTOTEST lines out as asserts.")
    return {"full": full, "saved": saved, "released": released}


def _apply(preprocessors: list[type], notebook: Any, config: Config) -> Any:
    notebook = copy.deepcopy(notebook)
    for preprocessor in preprocessors:
        notebook, _ = preprocessor(config=config).preprocess(notebook, {})
    return notebook
