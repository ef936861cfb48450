"""The gradebook's SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from pydantic import ValidationError

from autograder.course import Course
from autograder.errors import CourseError


@contextmanager
def opened(course: Course) -> Iterator[sqlite3.Connection]:
    """Commits on leaving, or rolls back after an error."""
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=30)) as database, database:
            yield database
    except (sqlite3.DatabaseError, ValidationError) as error:
        raise CourseError(f"{course.shown(course.gradebook)} cannot be used: {error}") from None


def has_table(course: Course, name: str) -> bool:
    """False also where there is no gradebook, which this does not create."""
    if not course.gradebook.is_file():
        return False
    with opened(course) as database:
        return bool(database.execute("SELECT * FROM pragma_table_info(?)", [name]).fetchone())
