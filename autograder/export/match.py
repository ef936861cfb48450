"""Find each submission's row in a sheet. Where two would fit, stop and ask."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

from autograder.errors import CourseError
from autograder.export.sheet import Row, Sheet
from autograder.submission import Submission


def match_rows(sheet: Sheet, work: list[Submission], by_hand: dict[str, str]) -> dict[str, Row]:
    """Rows by student id. `by_hand` gives a student the sheet's id, or "" to leave them out."""
    if unknown := sorted(set(by_hand).difference(submission.student for submission in work)):
        raise CourseError(f"--match: no work was graded for {', '.join(unknown)}.")
    roster, problems = Roster(sheet), []
    takers: dict[Row, list[Submission]] = defaultdict(list)
    for submission in work:
        given = by_hand.get(submission.student)
        rows = roster.rows_for(submission) if given is None else roster.with_id(given)
        if given and not rows:
            raise CourseError(f"--match: the sheet has no student with the id {given!r}.")
        if len(rows) > 1:
            places = " or ".join(f"{row} in row {row.index + 1}" for row in rows)
            problems.append(f"{who(submission)} could be {places}.")
        elif rows and given is None and sheet.lms == "Moodle" and _differ(submission, rows[0]):
            problems.append(f"{who(submission)} has the id of {rows[0]}, but another name.")
        elif rows:
            takers[rows[0]].append(submission)
    problems += [
        f"{' and '.join(map(who, found))} both fit {row}."
        for row, found in takers.items()
        if len(found) > 1
    ]
    if problems:
        raise CourseError(
            "The match between students and the sheet is ambiguous, so nothing was written.\n"
            + "".join(f"  {problem}\n" for problem in problems)
            + "Say who is who with --match STUDENT=SHEET_ID, or leave one out with --match STUDENT="
        )
    return {found[0].student: row for row, found in takers.items()}


def who(submission: Submission) -> str:
    """A student as messages name them."""
    return f"{submission.name} ({submission.student})" if submission.name else submission.student


class Roster:
    """A sheet's rows, indexed by every form of id and name."""

    def __init__(self, sheet: Sheet) -> None:
        def index(keys: Callable[[Row], Iterable[str]]) -> dict[str, list[Row]]:
            rows = defaultdict(list)
            for row in sheet.rows:
                for key in set(keys(row)) - {""}:
                    rows[key].append(row)
            return rows

        self.lms = sheet.lms
        self.ids = index(lambda row: [_exact(row.id)])
        self.numbers = index(lambda row: [_loose(row.id)])
        self.any_ids = index(lambda row: map(_exact, (row.id, *row.other_ids)))
        self.any_numbers = index(
            lambda row: (_loose(id.partition("@")[0]) for id in (row.id, *row.other_ids))
        )
        self.names = index(lambda row: _name_keys(row.name))

    def with_id(self, id: str) -> list[Row]:
        """An exact match if there is one; else what a spreadsheet may have made of the id."""
        return self.any_ids.get(_exact(id)) or self.any_numbers.get(_loose(id), [])

    def rows_for(self, submission: Submission) -> list[Row]:
        """Every row that could be this student's: by id, and failing that by name."""
        student = submission.student
        # These three put the sheet's own id in the download, so a name would only mislead.
        if submission.lms == self.lms != "Brightspace":
            return self.ids.get(_exact(student)) or self.numbers.get(_loose(student), [])
        rows = self.with_id(student)
        if submission.lms:  # another system's number may equal one of the sheet's by chance
            rows = [row for row in rows if not _differ(submission, row)]
        name = submission.name or student
        # Some Brightspace sites put the username before the name.
        if not rows and " - " in name:
            rows = self.with_id(name.partition(" - ")[0])
        named = (row for key in _name_keys(name) for row in self.names.get(key, []))
        return rows or list(dict.fromkeys(named))


def _exact(id: str) -> str:
    return unicodedata.normalize("NFKC", id).casefold().strip().lstrip("#'")


def _loose(id: str) -> str:
    """As a spreadsheet program leaves a number: 0042 as 42, 42.0 or, if long, 1,042."""
    id = _exact(id)
    number = re.fullmatch(r"(\d+|\d{1,3}(?:[,. ]\d{3})+)(?:[.,]00?)?", id)
    return (re.sub(r"\D", "", number[1]).lstrip("0") or "0") if number else id


def _words(name: str) -> list[str]:
    """Without the apostrophes and such that file names drop."""
    text = unicodedata.normalize("NFKC", name).casefold()
    return re.findall(r"[^\W_]+", re.sub(r"['’.]", "", text))


def _name_keys(name: str) -> list[str]:
    """Family name first or last, spaced or not."""
    words = _words(name)
    return ["".join(words[start:] + words[:start]) for start in range(min(len(words), 8))]


def _differ(submission: Submission, row: Row) -> bool:
    """True if both have names, and they share nothing. Blind marking calls all `Participant`."""
    ours, theirs = _words(submission.name), _words(row.name)
    if not ours or not theirs or ours == ["participant"] or "?" in row.name:
        return False
    return not any(word in "".join(ours) for word in theirs) and not any(
        word in "".join(theirs) for word in ours
    )
