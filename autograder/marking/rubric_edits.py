"""A rubric's file may have been edited since the marking page was last open."""

from autograder.course import Course
from autograder.record.rubrics import has_marks
lazy from autograder.marking.questions import read_questions
lazy from autograder.marking.rubric import Rubric


def follow_rubric_file(course: Course, assignment: str) -> None:
    """Bring the marks up to it. Each command that publishes grades does this first."""
    if has_marks(course, assignment):
        Rubric(course, assignment, read_questions(course, assignment), demo=False).follow_file()
