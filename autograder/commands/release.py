"""`autograder release`: verify, write `notebooks/`, and zip the handout."""

import io
import time
import zipfile
from fnmatch import fnmatch
from pathlib import Path

from autograder.assignment.handout import leaks, released_files
from autograder.assignment.load import Assignment, load_assignment
from autograder.authoring.recording import write_checks
from autograder.commands.verify import verified
from autograder.course import CLUTTER, PRIVATE_FILES, Course
from autograder.errors import CourseError
from autograder.files import files_in, write_whole
from autograder.record.gradebook import Gradebook
from autograder.run.sandbox import Mode

# What a lecturer who works in notebooks/ leaves there.
NOT_FOR_STUDENTS = [*CLUTTER, ".*", "build", "venv"]


def run(course: Course, assignment: str | None, jobs: int, sandbox: Mode) -> None:
    """Release one assignment, or all."""
    names = [assignment] if assignment else course.assignment_names()
    for name in names:
        loaded = load_assignment(course, name)
        print(verified(course, loaded, jobs, sandbox))
        if loaded.recorded:
            write_checks(loaded.folder, loaded.recorded)
        _register(course, loaded)

    course.notebooks.mkdir(exist_ok=True)
    present = [
        path.relative_to(course.notebooks) for path in files_in(course.notebooks, NOT_FOR_STUDENTS)
    ]
    handout = {p: (course.notebooks / p).read_bytes() for p in present if p.parts[0] not in names}
    released = {
        name / path: content
        for name in names
        for path, content in released_files(load_assignment(course, name)).items()
    }
    _refuse_leaks(course, handout | released)

    for path in set(present) - handout.keys() - released.keys():
        (course.notebooks / path).unlink()
    for path, content in released.items():
        write_whole(course.notebooks / path, content)
    write_whole(course.root / "handout.zip", _zipped(course.settings.course, handout | released))
    print(f"Wrote {', '.join(f'notebooks/{name}/' for name in names)} and handout.zip.")
    print("Give students handout.zip, never this folder.")


def _register(course: Course, assignment: Assignment) -> None:
    """Put its cells in the gradebook, as nbgrader's release does. Grades are left to `grade`."""
    if course.gradebook.exists():
        with Gradebook.open(course, assignment.name) as book:
            if book.checksums() == assignment.checksums or book.entries():
                return
    from autograder.record.schema import save_assignment

    with course.locked():
        save_assignment(course, assignment)


def _refuse_leaks(course: Course, handout: dict[Path, bytes]) -> None:
    assignments = [load_assignment(course, name) for name in course.assignment_names()]
    found = list(leaks(assignments, handout))
    private = [path for path in handout if any(fnmatch(path.name, p) for p in PRIVATE_FILES)]
    found += [f"{path} is for instructors only" for path in private]
    if found:
        raise CourseError(
            "\n  ".join(["Nothing was released. Take these out of the handout:", *found])
        )


def _zipped(folder: str, files: dict[Path, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as handout:
        for path, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{folder}/{path.as_posix()}", time.localtime()[:6])
            entry.external_attr = 0o100644 << 16
            handout.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
