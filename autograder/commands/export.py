"""`autograder export`: fill in the LMS's own grade sheet, and zip the feedback."""

from pathlib import Path

from autograder.choosing import graded_chooser
from autograder.collect import handed_in
from autograder.course import Course
from autograder.errors import CourseError
from autograder.export.by_hand import as_decisions, matches_in_force, read_matches
from autograder.export.column import choose_column, column_maximum
from autograder.export.facts import learn_from_sheet
from autograder.export.feedback import Zips, zip_feedback
from autograder.export.fill import Account, Filler
from autograder.export.match import match_rows
from autograder.export.output import check_output, write_output
from autograder.export.people import remember_sheet
from autograder.files import printable
from autograder.late import stray_extensions
from autograder.lms import service_named
from autograder.lms.numbers import read_number, write_number
from autograder.lms.recognise import read_sheet
from autograder.lms.rows import RowIndex
from autograder.lms.sheet import Sheet
from autograder.marking.rubric_edits import follow_rubric_file
from autograder.publish import publish
from autograder.record.decisions import record
from autograder.record.exported import read_exported, save_exported
from autograder.student_grade import StudentGrade
from autograder.submission import Submission

UNREAD_TIMES = "The sheet's time is not one clear date (give it with `autograder decide --time`)"
BY_HAND = "No upload takes their feedback, so attach or mail it"


def run(
    course: Course,
    assignment: str,
    into: Path,
    output: Path,
    column: str = "",
    out_of: str = "",
    match: list[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Write a filled copy of `into`, and account for every student on either side."""
    course.source(assignment)
    sheet = read_sheet(into)
    check_output(course, into, output)
    chosen = choose_column(sheet, assignment, course.assignment_names(), column)
    maximum = _points(out_of) if out_of else column_maximum(chosen)
    index, place = RowIndex(sheet), f"{sheet.lms}: {chosen.title}"
    with course.locked():
        follow_rubric_file(course, assignment)
        chooser = graded_chooser(course, assignment)
        standing = matches_in_force(chooser.decisions)
        given = read_matches(match or [], chooser.graded, index)
        outdated, unread = learn_from_sheet(chooser, index, standing | given)
        grades = publish(course, assignment)
        work = [grade.submission for grade in grades]
        matching = match_rows(index, work, standing | given)
        if not any(matching.rows.values()):
            raise CourseError(_nobody_matches(into, sheet, work))
        exported = read_exported(course, assignment, place)
        filler = Filler(sheet, chosen, maximum, exported, overwrite, outdated)
        account = filler.fill(grades, matching)
        zips = zip_feedback(course, assignment, sheet, grades, account.told)
        save_exported(course, assignment, place, exported)
        write_output(course, output, sheet.table.to_bytes())
        record(course, assignment, as_decisions(given, standing))
        remember_sheet(course, assignment, sheet, matching.rows)
    account.remarks[UNREAD_TIMES] = unread
    account.remarks[BY_HAND] = list(map(str, zips.unreached)) if zips.upload else []
    known = handed_in(course, assignment).union(*(each.members for each in work))
    account.remarks["Check"] = stray_extensions(course.settings, assignment, known)
    if sheet.header:
        account.remarks["Check"].append(f"Delete the rows above the header in {output}.")
    _say(f"{sheet.lms} sheet, column {chosen.title!r}, {_scale(grades, maximum)}.")
    _report(account)
    _say(f"\nFilled in {account.filled} of {len(sheet.rows)} grades: {output}")
    _say_where(course, sheet, zips)


def _points(text: str) -> float:
    if points := read_number(text):
        return points
    raise CourseError(f"--out-of should be a number above 0, such as 20 or 12.5, not {text!r}.")


def _nobody_matches(path: Path, sheet: Sheet, work: list[Submission]) -> str:
    advice = service_named("" if sheet.rows[0].name else work[0].lms).match_advice
    return (
        f"No graded student is in {path}. It has ids like {sheet.rows[0].id!r}, "
        f"and the graded work has ids like {work[0].student!r}. {advice}"
    )


def _scale(grades: list[StudentGrade], maximum: float | None) -> str:
    ours = write_number(max(grade.max_total for grade in grades))
    if maximum is None:
        return f"out of {ours} points, since the sheet gives no maximum (see --out-of)"
    theirs = write_number(maximum)
    return f"out of {ours} points" if theirs == ours else f"{ours} points scaled to {theirs}"


def _report(account: Account) -> None:
    for heading, lines in sorted(account.remarks.items()):
        if lines:
            _say(f"\n{heading}:")
        for line in lines:
            _say(f"  {line}")


def _say_where(course: Course, sheet: Sheet, zips: Zips) -> None:
    service = service_named(sheet.lms)
    _say(f"  Upload it in {service.name}: {service.grades_button}.")
    if not service.feedback_button:
        has_text = sheet.comments is not None
        _say(f"  {'It holds the feedback too.' if has_text else service.text_advice}")
    if zips.upload:
        _say(f"Feedback: {course.shown(zips.upload)}")
        _say(f"  Upload it in {service.name}: {service.feedback_button}.")
    if zips.by_hand:
        _say(f"Feedback to attach or mail: {course.shown(zips.by_hand)}")


def _say(text: str) -> None:
    print(text[:1] + printable(text[1:]))  # the first character may be a new line of our own
