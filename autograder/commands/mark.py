"""`autograder mark`: mark written answers and settle reviews, in the browser or in sheets."""

from dataclasses import replace
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import printable
from autograder.marking.classwork import Classwork
from autograder.marking.links import marker_names
from autograder.marking.republish import Republisher
from autograder.pages.text import count
from autograder.record.gradebook import last_graded_first, nothing_graded
lazy from autograder.marking import server
lazy from autograder.marking.formgrader import serve_formgrader
lazy from autograder.marking.sheet_reading import read_marker_sheet
lazy from autograder.marking.sheet_writing import write_sheets
lazy from autograder.publish import publish


def run(
    course: Course,
    assignment: str | None,
    port: int,
    browser: bool,
    markers: list[str],
    demo: bool,
    formgrader: bool,
    to_sheets: Path | None,
    from_sheet: Path | None,
) -> None:
    """With no assignment named, the one that was graded last."""
    if formgrader and (demo or markers):
        raise CourseError("Formgrader knows neither --demo nor --marker. Use the marking page.")
    if from_sheet and markers:
        raise CourseError("A sheet's marks are its own marker's. Leave out --marker.")
    course = replace(course, grading=course.grading / "demo") if demo else course
    graded = _graded(course, assignment, demo)
    if from_sheet:
        _read_sheet(course, assignment, from_sheet, demo)
    elif to_sheets:
        _write_sheets(Classwork(course, graded[0], demo), marker_names(markers), to_sheets)
    elif formgrader:
        _serve_formgrader(course, assignment, graded, port, browser)
    else:
        _serve(course, graded[0], marker_names(markers), port, browser, demo)


def _graded(course: Course, assignment: str | None, demo: bool) -> list[str]:
    if assignment:
        course.source(assignment)
    if graded := [name for name in last_graded_first(course) if assignment in (None, name)]:
        return graded
    if not demo:
        raise nothing_graded(assignment)
    command = f"autograder demo {assignment or ''}".strip()
    raise CourseError(f"Nothing is graded yet. Run `{command}` first.")


def _serve(
    course: Course, assignment: str, markers: list[str], port: int, browser: bool, demo: bool
) -> None:
    site = server.Site(course, markers, demo)
    try:
        work, _ = site.open(assignment)
        sockets = server.listen(course, port)
        _say_progress(work)
        for marker in markers:
            who = f"{marker} marks" if len(markers) > 1 else "Mark"
            print(f"{who} at {server.address(sockets)}{site.page(marker, assignment)}")
        print("Marks are saved as you go. Press Ctrl-C here when you are done.", flush=True)
        if browser:
            server.open_browser(site, sockets, site.page(markers[0], assignment))
        server.serve(site, sockets)
    finally:
        site.republisher.close()
    if problem := site.republisher.published[assignment].problem:
        raise CourseError(problem)
    _say_progress(work)


def _serve_formgrader(
    course: Course, assignment: str | None, graded: list[str], port: int, browser: bool
) -> None:
    republisher = Republisher(course)

    def changed() -> None:
        for name in graded:
            republisher.ask(name)

    try:
        changed()
        serve_formgrader(course, assignment, port, browser, changed)
    finally:
        republisher.close()
    for name in graded:
        if problem := republisher.published[name].problem:
            raise CourseError(problem)


def _write_sheets(work: Classwork, markers: list[str], folder: Path) -> None:
    written, left = write_sheets(work, markers, folder)
    publish(work.course, work.assignment)  # the rubric's file may have changed some marks
    for path, answers in written.items():
        print(f"{path}: {count(answers, 'answer')}")
    for reason, answers in left.items():
        print(f"Not in these sheets: {count(answers, 'answer')} {reason}.")
    if not written:
        print("No sheet was written: there is nothing to put in one.")


def _read_sheet(course: Course, assignment: str | None, path: Path, demo: bool) -> None:
    sheet = read_marker_sheet(course, path)
    if assignment not in (None, sheet.assignment):
        raise CourseError(f"{path} is a sheet of {sheet.assignment}, not of {assignment}.")
    work = Classwork(course, sheet.assignment, demo)
    saved, conflicts = sheet.save(work)
    publish(course, work.assignment)
    print(f"Saved {count(saved, 'mark')} by {sheet.marker}. Rows left empty: {sheet.empty}.")
    _say_progress(work)
    if conflicts:
        lines = "".join(f"\n  {printable(conflict)}" for conflict in conflicts)
        raise CourseError(f"These rows were not saved. Settle them on the marking page.{lines}")


def _say_progress(work: Classwork) -> None:
    piles = [pile for key in work.questions for pile in work.piles(key)]
    everyone = {row.student for pile in piles for row in pile.rows}
    waiting = {row.student for pile in piles if pile.is_waiting for row in pile.rows}
    print(f"{work.assignment}: {len(waiting)} of {len(everyone)} students still to mark.")
