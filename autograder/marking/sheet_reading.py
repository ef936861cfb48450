"""Read a marker's sheet back, as a workbook or as CSV, with the checks that the page makes."""

import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import MB, printable
from autograder.lms.table import candidate_tables
from autograder.marking.classwork import Change, Classwork
from autograder.marking.marks import Marks, draft_of
from autograder.marking.sheet_writing import TO_FILL
from autograder.record.database import opened
from autograder.record.rubrics import TABLES

COLUMNS = ("Key", *TO_FILL)
MAX_UNPACKED_MB = 200
MAX_ROWS = 50_000
MAX_COLUMNS = 50
MAX_LISTED = 20
Grid = list[list[str]]


class Share(NamedTuple):
    """What the gradebook remembers of a sheet's row."""

    assignment: str
    question: str
    marker: str
    seen: str
    items: str


class Filled(NamedTuple):
    """A row as the marker left it."""

    number: int
    key: str
    letters: str
    adjustment: str
    comment: str


@dataclass(frozen=True)
class MarkerSheet:
    """The rows that were filled in, and how many were not."""

    path: Path
    assignment: str
    marker: str
    rows: list[tuple[Filled, Share]]
    empty: int

    def save(self, work: Classwork) -> tuple[int, list[str]]:
        """How many marks stand, and the conflicts. Any row that is wrong stops them all."""
        changes, problems = {}, []
        with opened(work.course) as database:
            marks = {key: Marks(database, self.assignment, q) for key, q in work.questions.items()}
            given = {(key, row.handle): row for key in marks for row in marks[key].rows()}
        for row, share in self.rows:
            try:
                own = marks[work.question(share.question).id]
                items = _items(row.letters, json.loads(share.items), own)
                draft = own.draft(items, row.adjustment, row.comment)
            except CourseError as error:
                problems.append(f"Row {row.number}: {error}")
                continue
            seen = json.loads(share.seen)
            now = [given.get((share.question, handle)) for handle in seen]
            if not all(r and not r.waiting and draft_of(r) == draft for r in now):
                change = Change(share.question, row.key, seen, items, row.adjustment, row.comment)
                changes[row.number] = change
        _refuse(self.path, problems)
        found = work.save(changes.values(), self.marker)
        conflicts = [f"Row {n}: {found[c.visit]}" for n, c in changes.items() if c.visit in found]
        return len(self.rows) - len(conflicts), conflicts


def read_marker_sheet(course: Course, path: Path) -> MarkerSheet:
    """Rows may be in any order, and other columns may have been added."""
    with opened(course) as database:
        database.executescript(TABLES)
        query = f"SELECT key, {', '.join(Share._fields)} FROM autograder_share"
        shares = {key: Share(*rest) for key, *rest in database.execute(query)}
    rows = list(_filled_rows(path))
    filled: dict[str, Filled] = {}
    problems = []
    for row in (row for row in rows if row.letters or row.adjustment or row.comment):
        if row.key not in shares:
            problems.append(f"Row {row.number}: its key, {row.key!r}, is not from this gradebook.")
        elif (first := filled.setdefault(row.key, row))[1:] != row[1:]:
            problems.append(f"Row {row.number}: it has row {first.number}'s key, but another mark.")
    _refuse(path, problems)
    owners = {(shares[r.key].assignment, shares[r.key].marker) for r in rows if r.key in shares}
    if len(owners) != 1:
        fault = "rows from several markers' sheets" if owners else "no row from this gradebook"
        raise CourseError(f"{path} has {fault}. Nothing was saved.")
    ((assignment, marker),) = owners
    empty = len({row.key for row in rows if row.key in shares} - filled.keys())
    marked = [(row, shares[key]) for key, row in filled.items()]
    return MarkerSheet(path, assignment, marker, marked, empty)


def _items(letters: str, ids: list[str], marks: Marks) -> list[str]:
    """`ids` are the rubric's when the sheet was written. A deduction brings its start along."""
    by_letter = {get_column_letter(number): key for number, key in enumerate(ids, 1)}
    chosen = re.findall(r"[^\s,;+]+" if len(ids) > 26 else r"[^\s,;+]", letters.upper())
    if (letters and not chosen) or not by_letter.keys() >= set(chosen):
        known = " ".join(by_letter) or "none"
        raise CourseError(f"{letters!r} is not a list of items. The rubric's letters: {known}.")
    starts = [key for key in ids if marks.items[key].start]
    return [*starts, *(by_letter[letter] for letter in chosen)] if chosen else []


def _filled_rows(path: Path) -> Iterator[Filled]:
    wanted = [title.casefold() for title in COLUMNS]
    for grid in _grids(path):
        for header, cells in enumerate(grid):
            titles = [cell.casefold() for cell in cells]
            if not set(titles) >= set(wanted):
                continue
            if twice := [title for title in COLUMNS if titles.count(title.casefold()) > 1]:
                raise CourseError(f"{path} has two columns called {twice[0]}. Rename one.")
            columns = [titles.index(title) for title in wanted]
            for number, row in enumerate(grid[header + 1 :], header + 2):
                key, *mark = (row[column] if column < len(row) else "" for column in columns)
                if key.casefold() != "key":  # the header again
                    yield Filled(number, key.lower(), *mark)
            return
    raise CourseError(f"{path} is not a marker's sheet: it needs the columns {', '.join(COLUMNS)}.")


def _grids(path: Path) -> Iterator[Grid]:
    if is_zipfile(path):
        yield from _worksheets(path)
    else:
        for table in candidate_tables(path):
            yield [[*map(_text, table.cells(row))] for row in range(len(table.rows))]


def _worksheets(path: Path) -> list[Grid]:
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_MB * MB:
                raise CourseError(f"{path} is over the limit of {MAX_UNPACKED_MB} MB, unpacked.")
            return [_grid(path, sheet) for sheet in load_workbook(file, read_only=True).worksheets]
    except CourseError:
        raise
    except Exception:  # openpyxl's errors share no base class
        raise CourseError(f"{path} is not an Excel workbook. Save it as .xlsx or CSV.") from None


def _grid(path: Path, sheet: Any) -> Grid:
    sheet.reset_dimensions()  # some programs state too few rows
    grid: Grid = []
    for number, row in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS), 1):
        if number > MAX_ROWS:
            raise CourseError(f"{path} is over the limit of {MAX_ROWS:,} rows.")
        grid.append([_typed(cell) for cell in row])
    return grid


def _typed(cell: Any) -> str:
    """A date, a percentage or a formula stays recognisable, and so is refused as points."""
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{cell.value:.0%}"
    return "" if cell.value is None else _text(str(cell.value))


def _text(cell: str) -> str:
    return cell.replace("\r\n", "\n").strip()


def _refuse(path: Path, problems: list[str]) -> None:
    if problems:
        more = [f"And {len(problems) - MAX_LISTED} more."] * (len(problems) > MAX_LISTED)
        lines = "".join(f"\n  {printable(line)[:300]}" for line in problems[:MAX_LISTED] + more)
        raise CourseError(f"Nothing in {path} was saved. Mend these, and read it again.{lines}")
