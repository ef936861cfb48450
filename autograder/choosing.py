"""Bring the gradebook and the decisions to bear on which attempts count. Runs no student's code."""

import json
from pathlib import Path

from autograder.collect import open_stores
from autograder.collect.counting import Chooser, Shares
from autograder.collect.store import SubmissionStore
from autograder.course import Course
from autograder.files import write_whole
from autograder.record.decisions import read_decisions
from autograder.record.gradebook import Gradebook, nothing_graded
from autograder.recover.choose import Recogniser
from autograder.result import Result


def chooser_for(course: Course, assignment: str, find_shares: Shares | None = None) -> Chooser:
    """Without `find_shares`, attempts are compared by what was found when they were last judged."""
    graded: set[str] = set()
    if course.gradebook.is_file():
        with Gradebook.open(course, assignment) as book:
            graded = book.students()
    return Chooser(
        course,
        assignment,
        Recogniser(course, assignment),
        read_decisions(course, assignment),
        graded,
        find_shares or (lambda _: known_shares(course, assignment)),
    )


def graded_chooser(course: Course, assignment: str) -> Chooser:
    """Refuses if nobody has been graded."""
    if (chooser := chooser_for(course, assignment)).graded:
        return chooser
    raise nothing_graded(assignment)


def stores_at_rest(course: Course, assignment: str) -> list[SubmissionStore]:
    """Everyone's attempts, with the times written since. Edited files wait for `grade`."""
    masters = [master.name for master in course.masters(assignment)]
    stores = open_stores(course, assignment, set())
    for store in stores:
        if store.ledger.shown and not store.ledger.shown.digest:  # as release 0.1.0 left it
            store.notice_edits(masters)
        store.notice_time()
    return stores


def share(result: Result) -> float:
    """Of the full marks, if every written answer that is not blank earns its points."""
    hoped = sum(answer.max_points for answer in result.written if not answer.blank)
    full = result.auto_max + sum(answer.max_points for answer in result.written)
    return ((result.auto_score or 0) + hoped) / full if full else 0


def known_shares(course: Course, assignment: str, rules: str = "") -> dict[str, float]:
    """By the digest of an attempt. With `rules`, none that was judged under others."""
    path = _shares_file(course, assignment)
    kept = json.loads(path.read_bytes()) if path.is_file() else {}
    return kept["shares"] if kept and rules in ("", kept["rules"]) else {}


def keep_shares(course: Course, assignment: str, rules: str, shares: dict[str, float]) -> None:
    write_whole(_shares_file(course, assignment), json.dumps({"rules": rules, "shares": shares}))


def _shares_file(course: Course, assignment: str) -> Path:
    return course.cache / f"{assignment}.shares"
