"""For ways of handing out that do not verify: see that the solution needs no private file."""

from autograder.assignment.handout import refuse_lacking_files
from autograder.assignment.load import Assignment
from autograder.course import Course


def check_private_files(course: Course, assignment: Assignment) -> None:
    """A test may pass a file's name to the solution, which only running them shows."""
    refuse_lacking_files(assignment)
    if assignment.files.wanted:
        from autograder.judge.pool import Judges

        # The code is the author's own, so it needs no confinement.
        with Judges(course, assignment, "none", workers=1):
            pass
