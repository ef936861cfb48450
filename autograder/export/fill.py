"""Write grades into a sheet's cells, and keep account of every student."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain

from autograder.export.match import who
from autograder.export.numbers import decimal_sign, read_number, write_number
from autograder.export.sheet import Column, Row, Sheet
from autograder.student_grade import StudentGrade

EXCUSED = {"ex", "excused", "exempt", "exempted", "is exempt", "n/a"}
OPENING, CLOSING = "Autograder:", "Details are in the feedback file."
OUR_COMMENT = re.compile(f"{OPENING}.*?{re.escape(CLOSING)}", re.DOTALL)

UNMARKED = "Left as they were: written answers are unmarked (run `autograder mark`)"
STALE = "Left as they were: the tests have changed since (run `autograder grade` again)"
NO_SCORE = "Left as they were: the work could not be graded"
PROTECTED = "Left as they were: excused or locked in the sheet"
NO_WORK = "Left as they were: in the sheet, but no work was graded"
NO_ROW = "Graded, but not in the sheet"
REPLACED = "Filled in over another value"
REVIEW = "Filled in, but look before you upload"


@dataclass
class Account:
    """How many grades were filled in, and the students to look at, by heading."""

    filled: int = 0
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(
    sheet: Sheet,
    column: Column,
    maximum: float | None,
    grades: list[StudentGrade],
    rows: dict[str, Row],
) -> Account:
    """A cell changes only for a student who has a whole grade."""
    account, table = Account(), sheet.table
    sign = _decimal_sign(sheet, column)
    for grade in grades:
        row, name = rows.get(grade.student), who(grade.submission)
        if row is None:
            account.remarks[NO_ROW].append(name)
            continue
        old = table.cell(row.index, column.index)
        if row.locked or old.casefold() in EXCUSED:
            account.remarks[PROTECTED].append(str(row))
        elif grade.stale:
            account.remarks[STALE].append(str(row))
        elif grade.total is None or not grade.marks:
            ungraded = grade.result.auto_score is None
            why = "".join(f": {concern}" for concern in grade.result.concerns[:1] if ungraded)
            account.remarks[NO_SCORE if ungraded else UNMARKED].append(f"{row}{why}")
        else:
            points, concerns = _scaled(grade, maximum), grade.concerns
            if sheet.lms == "Moodle" and maximum and points > maximum:
                points, concerns = maximum, [*concerns, "Cut to the maximum, or Moodle skips it."]
            if grade.penalty and "extension" in row.status.lower():
                concerns = [*concerns, "Penalised, though Moodle shows an extension."]
            account.remarks[REVIEW] += [f"{row}: {concern}" for concern in concerns]
            account.filled += 1
            new = write_number(points, sign)
            if read_number(old) != read_number(new):
                table.set(row.index, column.index, new)
                if re.search(r"\d", old):
                    account.remarks[REPLACED].append(f"{row}: {old} is now {new}")
            if sheet.comments is not None:
                written = table.cell(row.index, sheet.comments)
                table.set(row.index, sheet.comments, _with_comment(written, grade))
    matched = set(rows.values())
    account.remarks[NO_WORK] = [str(row) for row in sheet.rows if row not in matched]
    return account


def _scaled(grade: StudentGrade, maximum: float | None) -> float:
    total = grade.total or 0
    return total * maximum / grade.max_total if maximum and grade.max_total else total


def _decimal_sign(sheet: Sheet, column: Column) -> str:
    columns = [column, *sheet.columns]
    cells = (sheet.table.cell(row.index, other.index) for other in columns for row in sheet.rows)
    return decimal_sign(chain((other.maximum for other in columns), cells), sheet.table.separator)


def _with_comment(written: str, grade: StudentGrade) -> str:
    """Ours goes beside what the instructor wrote in Moodle, in place of an earlier one of ours."""
    points = f"{write_number(grade.total or 0)} of {write_number(grade.max_total)} points."
    by_hand = [f"{cell}: {mark.comment}" for cell, mark in grade.marks.items() if mark.comment]
    late = [grade.lateness.note] if grade.penalty else []
    # Moodle shows the cell as HTML. The fixed opening keeps it from being a spreadsheet formula.
    text = html.escape(" ".join(" ".join([points, *late, *by_hand]).split()), quote=False)
    comment = f"{OPENING} {text.replace(CLOSING, '')} {CLOSING}"
    if OUR_COMMENT.search(written):
        return OUR_COMMENT.sub(lambda _: comment, written, count=1)
    return f"{written} {comment}".lstrip()
