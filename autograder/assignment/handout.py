"""What students get of an assignment."""

from pathlib import Path

from autograder.assignment.load import Assignment
from autograder.assignment.public import ADVICE
from autograder.errors import CourseError


def released_files(assignment: Assignment) -> dict[Path, bytes]:
    """The same files as `nbgrader generate_assignment` writes, relative to their folder."""
    import nbformat  # slow, and slower still before an assignment is loaded

    files = {path: (assignment.folder / path).read_bytes() for path in assignment.public_files}
    for master in assignment.masters:
        text = nbformat.writes(nbformat.from_dict(master.released)) + "\n"
        files[Path(f"{master.name}.ipynb")] = text.encode()
    return files


def refuse_lacking_files(assignment: Assignment) -> None:
    """No student could do what the solution does with a file that they do not get."""
    lacking = [
        f"the solution in cell {master.key(cell)!r} needs {file.as_posix()}"
        for master in assignment.masters
        for cell in master.cells
        if cell.by_student
        for file in assignment.files.wanted.get(master.key(cell), [])
    ]
    if lacking:
        heading = f"{assignment.name} needs a file that students would not get. {ADVICE}."
        raise CourseError("\n  ".join([heading, *lacking]))
