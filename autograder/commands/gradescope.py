"""`autograder gradescope`: build the zip that Gradescope takes."""

from autograder.assignment.load import load_assignment
from autograder.course import Course
from autograder.files import write_whole
from autograder.gradescope.bundle import bundle
from autograder.privacy import check_private_files


def run(course: Course, assignment: str) -> None:
    """Also prints the points to enter in Gradescope."""
    course.source(assignment)
    with course.locked():
        loaded = load_assignment(course, assignment)
        check_private_files(course, loaded)
        path = course.grading / f"{assignment}-gradescope.zip"
        write_whole(path, bundle(course, assignment))
    print(f"Wrote {course.shown(path)}")
    print(
        "It holds the solutions. Upload it under Configure Autograder, and give it to no student."
    )
    print(f"Set Autograder Points to {loaded.auto_max:g}.")
    for master in loaded.masters:
        for cell in master.cells:
            if cell.points and cell.role != "test":
                print(f"Add a manually graded question for {master.key(cell)}: {cell.points:g}.")
