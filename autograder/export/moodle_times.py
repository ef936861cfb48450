"""Moodle's download has no times. Its grading worksheet does, so they are recorded from there."""

from dataclasses import replace

from autograder.collect.shelf import Shelf
from autograder.collect.times import read_time
from autograder.course import Course
from autograder.export.sheet import Row
from autograder.record.gradebook import Gradebook


def record_times(course: Course, assignment: str, rows: dict[str, Row]) -> list[str]:
    """Returns the rows whose time could not be read."""
    unread = []
    with Gradebook.open(course, assignment) as book:
        for student, entry in book.entries().items():
            row = rows.get(student)
            if not row or entry.submission.lms != "Moodle" or row.handed_in in ("", "-"):
                continue
            time = read_time(row.handed_in, course.settings.time_zone)
            if time is None:
                unread.append(f"{row}: {row.handed_in}")
            elif time != entry.submission.time:
                Shelf(course, assignment, student).set_time(time)  # where `grade` will find it
                book.save(replace(entry, submission=replace(entry.submission, time=time)), entry)
    return unread
