"""From the gradebook to feedback pages, the grades table and the class report. Runs no code."""

import json
import logging
import sys
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from filelock import FileLock

from autograder.assignment.stale import format_1_tests_digest, tests_digest
from autograder.course import CLUTTER, Course
from autograder.files import digest, files_in, printable, write_whole
from autograder.identical import identical_work, shared_samples
from autograder.late import due_date, lateness
from autograder.pages import feedback
from autograder.pages.report import report_page
from autograder.record.decisions import read_decisions
from autograder.record.due_dates import copy_due_date
from autograder.record.gradebook import Gradebook, nothing_graded
from autograder.record.rubrics import applied_rubrics
from autograder.record.table import grades_csv
from autograder.student_grade import StudentGrade
from autograder.submission import Collection

log = logging.getLogger(__name__)


def publish(
    course: Course, assignment: str, download: Collection | None = None
) -> list[StudentGrade]:
    """Without a new `download`, the report keeps what it said of the last one."""
    course.cache.mkdir(parents=True, exist_ok=True)
    # Marking publishes without the course's lock. Older marks must not be written over newer ones.
    with FileLock(course.cache / "publishing.lock"):
        return _publish(course, assignment, download)


def _publish(course: Course, assignment: str, download: Collection | None) -> list[StudentGrade]:
    grades, unused_dates = _read(course, assignment)
    for warning in unused_dates:
        _say_once(warning)
    log.debug("Publishing %d grades of %s", len(grades), assignment)
    memory = course.cache / f"{assignment}.published"
    last = json.loads(memory.read_bytes()) if memory.is_file() else {"pages": {}, "loose": [[], []]}
    loose_ends = (download.set_aside, download.warnings) if download else last["loose"]
    pages = _write_feedback(course, assignment, grades, last["pages"])
    set_aside, warnings = loose_ends
    identical = identical_work(course, assignment, grades)
    report = report_page(course, assignment, grades, set_aside, warnings + unused_dates, identical)
    write_whole(course.grades_csv(assignment), grades_csv(grades))
    write_whole(course.report(assignment), report)
    write_whole(memory, json.dumps({"pages": pages, "loose": loose_ends}))
    return grades


def read_grades(course: Course, assignment: str) -> list[StudentGrade]:
    """Every graded student, in order of id."""
    return _read(course, assignment)[0]


def _write_feedback(
    course: Course, assignment: str, grades: list[StudentGrade], last: dict[str, list]
) -> dict[str, list]:
    """Only the pages that would change, or that something else has written over."""
    design, pages = digest(*files_in(Path(feedback.__file__).parent, CLUTTER)), {}
    for grade in grades:
        path, content = course.feedback(grade.student, assignment), digest(design, repr(grade))
        if last.get(grade.student) != [content, *_stamp(path)]:
            plots = course.autograded(grade.student, assignment)
            write_whole(path, feedback.feedback_page(assignment, grade, plots))
        pages[grade.student] = [content, *_stamp(path)]
    return pages


def _stamp(path: Path) -> list[int]:
    try:
        facts = path.stat()
    except FileNotFoundError:
        return []
    return [facts.st_ino, facts.st_mtime_ns, facts.st_size]


def _read(course: Course, assignment: str) -> tuple[list[StudentGrade], list[str]]:
    tests = tests_digest(course, assignment)
    if not course.gradebook.is_file():
        raise nothing_graded(assignment)
    decided = defaultdict(list)
    for decision in read_decisions(course, assignment):
        decided[decision.student].append(decision)
    due, unused_dates = copy_due_date(course, assignment, due_date(course.settings, assignment))
    rubrics = applied_rubrics(course, assignment)
    with Gradebook.open(course, assignment) as book:
        book.restamp(format_1_tests_digest(course, assignment), tests)
        book.commit()  # or markers' saves would wait for all of the reading below
        if not (entries := book.entries()):
            raise nothing_graded(assignment)
        marks = book.marks(entries)
        for student, by_question in rubrics.items():
            for key in by_question.keys() & marks[student].keys():
                marks[student][key] = replace(marks[student][key], rubric=by_question[key])
        grades = [
            StudentGrade(
                entry.submission,
                entry.result,
                marks[student],
                lateness(course.settings, assignment, entry.submission, decided[student]),
                stale=entry.tests != tests,
                work=entry.files,
                decisions=tuple(decided[student]),
                zone=course.settings.time_zone,
            )
            for student, entry in sorted(entries.items())
        ]
        book.save_lateness(due, grades)
    shared = shared_samples(grades)
    flagged = [replace(g, shares_id=True) if g.result.sample_id in shared else g for g in grades]
    return flagged, unused_dates


@cache
def _say_once(warning: str) -> None:
    print(printable(warning), file=sys.stderr)
