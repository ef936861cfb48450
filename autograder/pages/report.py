"""The page that tells an instructor how the class did, and whose work to look at."""

import os
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup, escape

from autograder.course import Course
from autograder.pages import outline
from autograder.pages.histogram import Bar, histogram
from autograder.pages.render import render
from autograder.pages.tally import Tally
from autograder.pages.text import brief
from autograder.standing import Standing

URGENCY = ["grader_error", "unreadable", "needs_review"]


@dataclass(frozen=True)
class Distribution:
    final: bool  # of whole grades; until all is marked, only the tests' points compare fairly
    full: float
    median: float
    mean: float
    bars: list[Bar]


def report_page(
    course: Course,
    assignment: str,
    standings: list[Standing],
    set_aside: list[tuple[str, str]],
    warnings: Sequence[str] = (),
) -> str:
    standings = sorted(standings, key=lambda standing: _name(standing).casefold())
    tally = Tally(standings)
    totals = {standing.student: outline.total(standing) for standing in standings}
    folder = course.report(assignment).parent
    return render(
        "report",
        assignment=assignment,
        course=course.settings.course,
        standings=standings,
        totals=totals,
        tally=tally,
        distribution=_distribution(standings, tally, totals),
        to_review=_to_review(standings),
        to_mark=_to_mark(standings),
        set_aside=set_aside,
        warnings=warnings,
        links={
            standing.student: _link(standing, course.feedback(standing.student, assignment), folder)
            for standing in standings
        },
        lectures={
            path.stem: _url(path, folder) for path in course.notebooks.glob("lectures/*.ipynb")
        },
    )


def _distribution(
    standings: list[Standing], tally: Tally, totals: dict[str, float | None]
) -> Distribution | None:
    if not tally.test_points:
        return None
    final = all(totals[student] is not None for student in tally.test_points)
    if final:
        scores = [total for total in totals.values() if total is not None]
        full = max(standing.max_total for standing in standings)
    else:
        scores, full = list(tally.test_points.values()), tally.max_test_points
    return Distribution(
        final, full, statistics.median(scores), statistics.fmean(scores), histogram(scores, full)
    )


def _to_review(standings: list[Standing]) -> dict[str, list[tuple[tuple[str, ...], list[str]]]]:
    """By status, each set of concerns and its students: one cause can touch hundreds."""
    groups: dict[str, dict[tuple[str, ...], list[str]]] = {status: {} for status in URGENCY}
    for standing in standings:
        if standing.status in groups:
            students = groups[standing.status].setdefault(tuple(standing.concerns), [])
            students.append(standing.student)
    return {
        status: sorted(reasons.items(), key=lambda reason: -len(reason[1]))
        for status, reasons in groups.items()
        if reasons
    }


def _to_mark(standings: list[Standing]) -> dict[str, list[str]]:
    """For each question, the students whose written answer waits for a mark."""
    waiting = defaultdict(list)
    for standing in standings:
        for answer in standing.result.written:
            if answer.id not in standing.marks or standing.marks[answer.id].points is None:
                waiting[answer.id].append(standing.student)
    return waiting


def _name(standing: Standing) -> str:
    return standing.submission.name.strip() or standing.student


def _link(standing: Standing, feedback: Path, folder: Path) -> Markup:
    url, name = _url(feedback, folder), escape(brief(_name(standing)))
    return Markup(f'<a href="{url}" dir="auto">{name}</a>')


def _url(path: Path, folder: Path) -> str:
    return quote(os.fsencode(os.path.relpath(path, folder).replace(os.sep, "/")))
