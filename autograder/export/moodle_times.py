"""Moodle's download has no times. Its grading worksheet does, so they are recorded from there."""

from dataclasses import replace

from autograder.collect.store import SubmissionStore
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
            if not row or entry.submission.lms != "Moodle":
                continue
            store = SubmissionStore(course, assignment, student)
            if entry.submission.last_upload and row.handed_in not in ("", "-"):
                if stated := read_time(row.handed_in, course.settings.time_zone):
                    store.offer_time(stated)  # where `grade` will find it
                elif not store.time():
                    unread.append(f"{row}: {row.handed_in}")
            if (time := store.time()) and time != entry.submission.time:
                book.save(replace(entry, submission=replace(entry.submission, time=time)), entry)
    return unread
