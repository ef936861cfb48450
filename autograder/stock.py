"""Settings that let stock nbgrader work in a course folder, fairly and without leaks."""

import glob
import os
import shutil
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbgrader import preprocessors
from nbgrader.converters import NbGraderException

from autograder.assignment.handout import (
    make_standalone,
    released_files,
    released_texts,
    supply_checks,
)
from autograder.assignment.leaks import refuse_leaks
from autograder.assignment.load import load_assignment
from autograder.assignment.markers import MendMarkers
from autograder.assignment.points import FillPoints
from autograder.assignment.prepare import ClearAttachments, UpgradeMetadata
from autograder.assignment.public import has_checks, is_master_as_text, uses_checks_library
from autograder.assignment.term import FillTerm
from autograder.course import CLUTTER, PRIVATE_FILES, Course
from autograder.errors import CourseError
from autograder.files import files_in, write_whole
from autograder.notebook import without_packed
from autograder.privacy import check_private_files
from autograder.record.schema import database_url


class HideOutputs(preprocessors.NbGraderPreprocessor):
    """Any cell that ran after a hidden test may show it: in a traceback, or by printing it."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code":
            cell.outputs = []
        return cell, resources


def _hand_out_files(course: Course, notebook: Any, resources: Any) -> tuple[Any, Any]:
    """nbgrader has copied every file by now. This is a step, for it ignores an error in a hook."""
    name = resources["nbgrader"]["assignment"]
    folder = course.notebooks / name
    for path in folder.glob("*"):
        if path.suffix != ".ipynb":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    try:
        assignment = load_assignment(course, name)
        check_private_files(course, assignment)
        files = released_files(assignment, {})
        refuse_leaks([assignment], {name / path: content for path, content in files.items()})
    except CourseError as error:
        raise NbGraderException(str(error)) from None
    for path in assignment.files.public:
        write_whole(folder / path, files[path])
    return notebook, resources


def _pack(
    course: Course, earlier: dict[str, dict[str, str]], notebook: Any, resources: Any
) -> tuple[Any, Any]:
    """The gradebook has the plain cell by now, which is the one that grading runs."""
    names = resources["nbgrader"]
    assignment = load_assignment(course, names["assignment"])
    (master,) = [master for master in assignment.masters if master.name == names["notebook"]]
    make_standalone(notebook, assignment, master, earlier.get(assignment.name, {}))
    return notebook, resources


def _unpack(notebook: Any, resources: Any) -> tuple[Any, Any]:
    for cell in notebook.cells:
        cell.source = without_packed(cell.source)
    return notebook, resources


def _supply_checks(course: Course, notebook: Any, resources: Any) -> tuple[Any, Any]:
    """In the folder where nbgrader is about to run a notebook that has nothing packed."""
    name = resources["nbgrader"]["assignment"]
    if has_checks(course.source(name)) or uses_checks_library(course.source(name)):
        supply_checks(load_assignment(course, name), Path(resources["metadata"]["path"]))
    return notebook, resources


def _keep_only_pages(course: Course, assignment: str, student: str, **_: Any) -> None:
    """nbgrader hands back every file that the student's code wrote while the hidden tests ran."""
    folder = course.feedback(student, assignment).parent
    pages = {folder / f"{master.stem}.html" for master in course.masters(assignment)}
    for path in set(files_in(folder, [])) - pages:
        path.unlink()
    for stamp in course.submitted(student, assignment).glob("timestamp.txt"):
        shutil.copy(stamp, folder)


def _masters_as_text(course: Course) -> list[str]:
    files = files_in(course.solutions, CLUTTER) if course.solutions.is_dir() else []
    return [glob.escape(path.name) for path in files if is_master_as_text(path)]


def _take_literally(root: str) -> None:
    """nbgrader takes the root for a pattern, and so finds nothing in `ML [2027]/`."""

    def find(pattern: str) -> list[str]:
        # Not by `glob.escape`: on Windows that respells the separators, which nbgrader compares.
        start = root + os.sep if pattern.startswith(root + os.sep) else ""
        found = glob.glob(pattern.removeprefix(start), root_dir=start or None)  # noqa: PTH207
        return [start + path for path in found]

    if glob.escape(root) != root:
        for module in ("apps.api", "converters.base", "utils"):
            vars(import_module(f"nbgrader.{module}"))["glob"] = SimpleNamespace(glob=find)


def configure(config: Any, root: Path) -> None:
    """Fill in nbgrader's `config` for the course at `root`. nbgrader_config.py calls this."""
    course = Course.open(root)
    course.grading.mkdir(exist_ok=True)
    _take_literally(str(course.root))
    config.CourseDirectory.update(
        root=str(course.root),
        course_id=course.settings.course,
        source_directory="solutions",
        release_directory="notebooks",
        submitted_directory="grading/submitted",
        autograded_directory="grading/autograded",
        feedback_directory="grading/feedback",
        db_url=database_url(course.gradebook),
        ignore=[*CLUTTER, *PRIVATE_FILES, *_masters_as_text(course), "feedback"],
    )
    # nbgrader gives no points for a cell that writes to stderr, as a warning does.
    config.IgnorePattern.update(enabled=True, pattern="(?s).")
    # The visible checks are not graded cells. `validate` cannot filter output, so stop warnings.
    config.Validator.validate_all = True
    config.Execute.extra_arguments = [
        "--HistoryManager.hist_file=:memory:",
        "--IPKernelApp.exec_lines=__import__('warnings').simplefilter('ignore')",
    ]
    config.FillTerm.term = course.settings.term
    for converter in (config.GenerateAssignment, config.GenerateSolution):
        converter.preprocessors.insert(1, UpgradeMetadata)  # once the header is in
        converter.preprocessors.insert(2, FillPoints)
        converter.preprocessors.insert(3, FillTerm)
        converter.preprocessors.insert(4, MendMarkers)
        converter.preprocessors.insert(0, partial(_supply_checks, course))
    config.Autograde.sanitize_preprocessors.prepend([UpgradeMetadata, _unpack])
    config.Autograde.autograde_preprocessors.insert(0, partial(_supply_checks, course))
    config.GenerateAssignment.preprocessors.insert(0, partial(_hand_out_files, course))
    # Read now, since `--force` removes them before any step runs.
    earlier = {name: released_texts(course.notebooks / name) for name in course.assignment_names()}
    config.GenerateAssignment.preprocessors.extend(
        [ClearAttachments, partial(_pack, course, earlier)]
    )
    config.GenerateFeedback.post_convert_hook = partial(_keep_only_pages, course)
    config.GenerateFeedback.preprocessors = [
        preprocessors.GetGrades,
        preprocessors.ClearHiddenTests,
        preprocessors.ClearMarkScheme,
        HideOutputs,
        CSSHTMLHeaderPreprocessor,
    ]
