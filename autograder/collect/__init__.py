"""Turn a download into one submission for each student, and account for every other file."""

import glob
import logging
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from autograder.collect.attempts import by_student
from autograder.collect.choice import HasNotebook, choose_attempt
from autograder.collect.contents import CLUTTER_REASON
from autograder.collect.download import claim, open_download
from autograder.collect.folders import with_student
from autograder.course import Course
from autograder.errors import CourseError
from autograder.late import stray_extensions
from autograder.submission import Collection

log = logging.getLogger(__name__)


class NoWork(CourseError):
    """The download holds nothing for this assignment."""


def collect(course: Course, assignment: str, path: Path, has_notebook: HasNotebook) -> Collection:
    """Call under `course.locked()`. Nothing at `path` is changed."""
    masters = [master.name for master in course.masters(assignment)]
    collection = Collection([])
    choose = partial(choose_attempt, course, assignment, masters, has_notebook, collection)
    with ExitStack() as opened:
        listing = open_download(course, path, opened)
        assignments = course.assignment_names()
        listing = with_student(listing, path.resolve(), assignment, assignments, masters)
        claims = claim(course, assignment, masters, [e for e in listing if not e.is_clutter])
        if not claims:
            raise NoWork(_nothing_found(path, assignment, [e.name for e in listing]))
        log.debug("%s holds %d files, %d of them work", path, len(listing), len(claims))
        claimed = {id(found.listed) for found in claims}
        unclaimed = f"not a student's work for {assignment}"
        collection.set_aside += [
            (listed.name, CLUTTER_REASON if listed.is_clutter else listed.problem or unclaimed)
            for listed in listing
            if id(listed) not in claimed
        ]
        students = by_student(claims, collection.warnings)
        in_place = defaultdict(list)
        for found in claims:
            if found.in_place:
                in_place[found.student].append(found)
        for student in sorted({*students, *in_place}):
            submission = choose(student, students.get(student, []), in_place[student])
            collection.submissions.append(submission)
    folders = course.grading.glob(f"submitted/*/{glob.escape(assignment)}")
    known = (folder.parent.name for folder in folders)
    collection.warnings += stray_extensions(course.settings, assignment, known)
    return collection


def _nothing_found(path: Path, assignment: str, names: list[str]) -> str:
    holds = (
        f"It holds {', '.join(names[:3])}{' ...' * (len(names) > 3)}" if names else "It is empty"
    )
    return (
        f"Found no work for {assignment} in {path}. {holds}. Give an LMS download, "
        f"folders like STUDENT/{assignment}/, or notebooks named STUDENT.ipynb."
    )
