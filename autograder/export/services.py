"""Recognise the grade sheets of Canvas, Moodle, Blackboard and Brightspace by their headers."""

import re
from pathlib import Path

from autograder.errors import CourseError
from autograder.export.numbers import read_number
from autograder.export.sheet import Column, Header, Row, Sheet
from autograder.export.table import candidate_tables

MAX_TITLE_ROWS = 20
NAMES = ("First Name", "Last Name")
EMAILS = ("Email", "Email address", "E-Mail-Adresse")


def read_sheet(path: Path) -> Sheet:
    """Refuses a sheet that is unknown, or in which a grade could land in the wrong place."""
    for table in candidate_tables(path):
        for row in range(min(len(table.rows), MAX_TITLE_ROWS + 1)):
            header = Header(table, row)
            if sheet := (
                _brightspace(header) or _blackboard(header) or _canvas(header) or _moodle(header)
            ):
                _check(path, sheet)
                return sheet
    raise CourseError(
        f"{path} is not a grade sheet that autograder knows. It looks for these columns:\n"
        "  Canvas: Student, ID, and the assignment's\n"
        "  Moodle (the assignment's grading worksheet): Identifier, Grade, Maximum Grade\n"
        "  Blackboard: Username, and TITLE [Total Pts: 10] |123\n"
        "  Brightspace: OrgDefinedId or Username, and TITLE Points Grade"
    )


def _check(path: Path, sheet: Sheet) -> None:
    for index, cells in enumerate(sheet.table.rows[sheet.header :], sheet.header):
        if any(cell.startswith('"') and not cell.rstrip().endswith('"') for cell in cells):
            raise CourseError(f"{path}, row {index + 1}, has a quotation mark that never closes.")
    if not sheet.rows:
        raise CourseError(f"{path} has a {sheet.lms} header but no students.")
    width = len(sheet.table.rows[sheet.header])
    for row in sheet.rows:
        if any(sheet.table.cells(row.index)[width:]):
            raise CourseError(
                f"{path}, row {row.index + 1}, has more cells than the header, so a grade could "
                "land in the wrong column. Download the sheet again."
            )
        if re.fullmatch(r"\d[.,]\d+E\+\d+", row.id, re.IGNORECASE):
            raise CourseError(
                f"{path}, row {row.index + 1}: a spreadsheet program has rounded the id to "
                f"{row.id}. Download the sheet again."
            )


def _canvas(header: Header) -> Sheet | None:
    table, ids = header.table, header.find("ID")
    names = header.find_all("Student", *NAMES)
    if ids is None or not names:
        return None
    students = [row for row in header.rows_with(ids) if table.cell(row, ids)[0].isdigit()]
    # The label of the Points Possible row may be translated; its numbers give it away.
    others = sorted(set(header.rows_with(*names)).difference(header.rows_with(ids)))
    points = [row for row in others if "points possible" in table.cell(row, names[0]).lower()]
    points += [row for row in others if students and row < students[0]]
    columns = [
        Column(index, match[1], table.cell(points[0], index) if points else "")
        for index, match in header.matching(r"(.+?) ?\(\d+\)")
        if not re.search(r"(Current|Final) (Score|Points|Grade)$", match[1])
    ]
    logins = header.find_all("SIS User ID", "SIS Login ID", "Integration ID")
    rows = [
        Row(row, table.cell(row, ids), header.values(row, logins), _name(header, row, names))
        for row in students
    ]
    return Sheet("Canvas", table, header.row, columns, rows)


def _blackboard(header: Header) -> Sheet | None:
    found = header.matching(r"(.*?) ?(?:\[([^\[\]]*)\])? ?\| ?\d+")
    if not found or len(header.titles) < 2:
        return None
    username = header.find("Username")
    if username is None:
        if found[0][0] < 3:
            return None
        username = 2  # translated; it follows the last and first names
    columns = []
    for index, match in found:
        maximum = re.search(r": ?(up to )?([\d.,]*\d)", match[2] or "", re.IGNORECASE)
        if not (maximum and maximum[1]):  # "up to" marks a calculated column
            columns.append(Column(index, match[1], maximum[2] if maximum else ""))
    others, names = header.find_all("Student ID", *EMAILS), header.find_all(*NAMES)
    rows = [
        Row(
            row,
            header.table.cell(row, username),
            header.values(row, others),
            _name(header, row, names),
        )
        for row in header.rows_with(username)
    ]
    return Sheet("Blackboard", header.table, header.row, columns, rows)


def _brightspace(header: Header) -> Sheet | None:
    ids = header.find_all("OrgDefinedId", "Username")
    found = header.matching(r"(.+?) Points Grade ?(<.*>)?")
    if not ids or not found:
        return None
    columns = []
    for index, match in found:
        maximum = re.search(r"Max\W?_?Points ?: ?([\d.,]*\d)", match[2] or "", re.IGNORECASE)
        columns.append(Column(index, match[1], maximum[1] if maximum else ""))
    others, names = ids + header.find_all(*EMAILS), header.find_all(*NAMES)
    rows = []
    for row in header.rows_with(*ids):
        first, *rest = (value.removeprefix("#") for value in header.values(row, others))
        rows.append(Row(row, first, tuple(rest), _name(header, row, names)))
    return Sheet("Brightspace", header.table, header.row, columns, rows)


def _moodle(header: Header) -> Sheet | None:
    table = header.table
    ids, grade, maximum, handed_in, comments = (
        header.find(*titles)
        for titles in (
            ("Identifier", "ID"),
            ("Grade", "Bewertung"),
            ("Maximum Grade", "Bestwertung"),
            ("Last modified (submission)", "Zuletzt geändert (Abgabe)"),
            ("Feedback comments", "Feedback als Kommentar"),
        )
    )
    if ids is not None and grade is not None and header.find("Scale") is not None:
        raise CourseError("This Moodle assignment is graded on a scale. Set it to use points.")
    names = header.find_all("Full name", "Vollständiger Name")
    if ids is None or grade is None or maximum is None:
        if not (by_place := _moodle_by_place(header)):
            return None
        ids, names = 0, []
        grade, maximum, handed_in, comments = by_place
    others = header.find_all("Username", "ID number", *EMAILS)
    changeable = header.find("Grade can be changed", "Bewertung kann geändert werden")
    rows = [
        Row(
            row,
            number[1],
            header.values(row, others),
            _name(header, row, names),
            locked=table.cell(row, changeable).lower() in ("no", "nein"),
            handed_in=table.cell(row, handed_in),
            status=table.cell(row, header.find("Status")),
        )
        for row in header.rows_with(ids)
        if (number := re.fullmatch(r"\D*(\d+)", table.cell(row, ids)))
    ]
    maxima = {table.cell(row.index, maximum) for row in rows} - {""}
    if len({read_number(text) for text in maxima}) > 1:
        raise CourseError(f"The sheet's rows have different maxima: {', '.join(sorted(maxima))}.")
    column = Column(grade, header.titles[grade], min(maxima, default=""))
    return Sheet("Moodle", table, header.row, [column], rows, comments)


def _moodle_by_place(header: Header) -> tuple[int, int, int, int | None] | None:
    """In any language: grade, maximum, ..., `X (submission)`, ..., `X (grade)`, comments."""
    dated = header.matching(r"(.+?) ?\(.+\)")
    if len(dated) < 2 or dated[-2][1][1] != dated[-1][1][1]:
        return None
    handed_in, marked = dated[-2][0], dated[-1][0]
    rows = header.rows_with(0)
    for maximum in range(handed_in - 1, 1, -1):
        values = {read_number(header.table.cell(row, maximum)) for row in rows}
        if len(values) == 1 and values.pop():
            comments = marked + 1 if any(header.titles[marked + 1 : marked + 2]) else None
            return maximum - 1, maximum, handed_in, comments
    return None


def _name(header: Header, row: int, columns: list[int]) -> str:
    return " ".join(header.values(row, columns))
