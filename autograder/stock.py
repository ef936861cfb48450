"""Settings that let stock nbgrader work in a course folder, fairly and without leaks."""

from pathlib import Path
from typing import Any

from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbgrader import preprocessors

from autograder.course import CLUTTER, PRIVATE_FILES, Course


class HideOutputs(preprocessors.NbGraderPreprocessor):
    """Any cell that ran after a hidden test may show it: in a traceback, or by printing it."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code":
            cell.outputs = []
        return cell, resources


def configure(config: Any, root: Path) -> None:
    course = Course.open(root)
    course.grading.mkdir(exist_ok=True)
    config.CourseDirectory.update(
        root=str(course.root),
        course_id=course.settings.course,
        source_directory="solutions",
        release_directory="notebooks",
        submitted_directory="grading/submitted",
        autograded_directory="grading/autograded",
        feedback_directory="grading/feedback",
        db_url=f"sqlite:///{course.gradebook}",
        ignore=[*CLUTTER, *PRIVATE_FILES, "feedback"],
    )
    # nbgrader gives no points for a cell that writes to stderr, as a warning does.
    config.IgnorePattern.update(enabled=True, pattern="(?s).")
    # The visible checks are not graded cells. `validate` cannot filter output, so stop warnings.
    config.Validator.validate_all = True
    config.Execute.extra_arguments = [
        "--HistoryManager.hist_file=:memory:",
        "--IPKernelApp.exec_lines=__import__('warnings').simplefilter('ignore')",
    ]
    config.GenerateFeedback.preprocessors = [
        preprocessors.GetGrades,
        preprocessors.ClearHiddenTests,
        preprocessors.ClearMarkScheme,
        HideOutputs,
        CSSHTMLHeaderPreprocessor,
    ]
