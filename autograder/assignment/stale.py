"""What points depend on, as a digest: a grade stored with another one is stale."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.assignment.public import is_generated, own_files
from autograder.assignment.shared import shared_files
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import digest
from autograder.notebook import Cell, Unreadable, read_cells

AUTOTEST = re.compile(r"^[ \t]*#.*AUTOTEST", re.M)
COMMENT_OR_BLANK = re.compile(r"^[ \t]*(?:#.*)?(?:\n|\Z)", re.M)
IMPORTS_EXAMPLES = re.compile(r"^[ \t]*(?:from|import) +examples\b", re.M)


def tests_digest(course: Course, name: str) -> str:
    """Of the points, the tests, the given code and the data. It needs neither nbgrader nor a
    kernel, so that an export can tell at once if the grades are stale."""
    shared, folder = shared_files(course, name), course.source(name)
    files = [file for file in (shared.header, *course.masters(name), shared.footer) if file]
    cells = [cell for file in files for cell in _cells(course, file)]
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    autotested = bool(AUTOTEST.search(code))
    data = [file for file in own_files(folder, shared.paths) if _is_data(folder, file, code)]
    return digest(
        *(text for cell in cells for text in _deciding(cell, autotested)),
        *(f"{file.as_posix()} {digest(folder / file)}" for file in data),
        *([shared.autotests] if autotested and shared.autotests else []),
    )


def format_1_tests_digest(course: Course, name: str) -> str:
    """What release 0.1.0 stored in place of `tests_digest`. This must never change."""
    cells = [cell for path in course.masters(name) for cell in _cells(course, path)]
    scored = [(c, c.nbgrader["points"]) for c in cells if "points" in c.nbgrader]
    return digest(
        *(f"{c.grade_id} {n} {'' if c.nbgrader.get('solution') else c.source}" for c, n in scored)
    )


def _cells(course: Course, path: Path) -> list[Cell]:
    try:
        return read_cells(path.read_bytes())
    except Unreadable as fault:
        raise CourseError(f"{course.shown(path)} {fault}.") from None


def _deciding(cell: Cell, autotested: bool) -> Iterator[str]:
    flags = cell.nbgrader
    if flags.get("grade") or flags.get("task"):
        points = flags.get("points") or 0
        with suppress(TypeError, ValueError):  # the oldest schema has text
            points = float(points)
        yield f"{cell.grade_id} {points} {bool(flags.get('solution'))}"
    if cell.kind != "code" or not cell.source.strip():
        return
    if not flags.get("solution"):
        yield cell.source.strip()
    elif autotested:  # the expected values come from the solution
        yield COMMENT_OR_BLANK.sub("", cell.source).strip()


def _is_data(folder: Path, file: Path, code: str) -> bool:
    if file == Path("examples.py"):
        return bool(IMPORTS_EXAMPLES.search(code))
    if is_generated(folder, folder / file):
        return False
    is_prose = file.suffix == ".md" or file.stem.upper() == "README"
    return not is_prose or file.name in code
