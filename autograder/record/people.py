"""The people behind the submissions. An id in a download may be a group's, or last one assignment.

`export` learns who is who from the grade sheet, and keeps that here.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from autograder.course import Course
from autograder.lms import service_named
from autograder.lms.rows import words
from autograder.record.database import opened
from autograder.record.gradebook import Gradebook
from autograder.student_grade import StudentGrade
from autograder.submission import Submission

TABLES = [
    "CREATE TABLE IF NOT EXISTS autograder_person (key TEXT PRIMARY KEY, name TEXT, ids TEXT)",
    "CREATE TABLE IF NOT EXISTS autograder_behind (assignment TEXT, student TEXT, key TEXT)",
]


@dataclass(frozen=True)
class Person:
    """One human being. `key` is the same in every assignment."""

    key: str
    name: str


def people(
    course: Course, assignment: str, grades: Iterable[StudentGrade]
) -> dict[str, list[Person]]:
    """By the id of each graded submission, everyone who gets its grade."""
    with opened(course) as database:
        return _Known(database).behind(assignment, [grade.submission for grade in grades])


def roster(course: Course) -> list[Person]:
    """Everyone who is in a grade sheet or behind graded work, in order of key."""
    if not course.gradebook.is_file():
        return []
    with opened(course) as database:
        known = _Known(database)
        everyone = dict(known.by_key)
        for assignment in course.assignment_names():
            entries = Gradebook(database, course, assignment).entries().values()
            for found in known.behind(assignment, [each.submission for each in entries]).values():
                everyone |= {p.key: p for p in found if p.name or p.key not in everyone}
    return [everyone[key] for key in sorted(everyone)]


def remember_people(
    course: Course,
    assignment: str,
    ids: Mapping[Person, Iterable[str]],
    behind: Mapping[str, Iterable[Person]],
) -> None:
    """A sheet's people with the ids that they go by, and those behind each submission."""
    with opened(course) as database:
        for table in TABLES:
            database.execute(table)
        database.executemany(
            "REPLACE INTO autograder_person VALUES (?, ?, ?)",
            [(person.key, person.name, json.dumps(list(ids[person]))) for person in ids],
        )
        database.execute(
            """DELETE FROM autograder_behind
            WHERE assignment = ? AND student IN (SELECT value FROM json_each(?))""",
            [assignment, json.dumps(list(behind))],
        )
        database.executemany(
            "INSERT INTO autograder_behind VALUES (?, ?, ?)",
            [(assignment, student, p.key) for student, found in behind.items() for p in found],
        )


class _Known:
    def __init__(self, database: sqlite3.Connection) -> None:
        for table in TABLES:
            database.execute(table)
        self._database = database
        self.by_key: dict[str, Person] = {}
        self._by_id: dict[str, set[Person]] = defaultdict(set)
        self._by_name: dict[str, set[Person]] = defaultdict(set)
        for key, name, ids in database.execute("SELECT * FROM autograder_person"):
            person = self.by_key[key] = Person(key, name)
            self._by_name[_name_key(name)].add(person)
            for id in (key, *json.loads(ids)):
                self._by_id[id.casefold()].add(person)

    def behind(self, assignment: str, work: list[Submission]) -> dict[str, list[Person]]:
        matched = defaultdict(list)
        query = "SELECT student, key FROM autograder_behind WHERE assignment = ? ORDER BY rowid"
        for student, key in self._database.execute(query, [assignment]):
            matched[student].append(self.by_key[key])
        names = Counter(submission.name for submission in work)
        found = {}
        for each in work:
            listed = [self._member(member) for member in each.members]
            if matched[each.student]:  # the sheet knows them, perhaps by other ids
                listed = [person for person in listed if person.key in self.by_key]
            everyone = list(dict.fromkeys(matched[each.student] + listed))
            found[each.student] = everyone or [self._author(each, names[each.name] == 1)]
        return found

    def _author(self, work: Submission, name_is_unique: bool) -> Person:
        """Of work that no sheet has been matched with yet."""
        by_name = self._with_name(work.name) if name_is_unique else None
        service = service_named(work.lms)
        if service.renumbers_people:
            key = work.name if work.name and name_is_unique else work.lms_label
            return by_name or Person(key, work.name)
        by_id = self._with_id(work.student) if service.shares_ids_with_sheet else by_name
        return by_id or Person(work.student, work.name)

    def _member(self, text: str) -> Person:
        return self._with_id(text) or self._with_name(text) or Person(text, "")

    def _with_name(self, name: str) -> Person | None:
        named = self._by_name[key] if (key := _name_key(name)) else set()
        return next(iter(named)) if len(named) == 1 else None

    def _with_id(self, id: str) -> Person | None:
        found = self._by_id[id.casefold()]
        return self.by_key.get(id) or (next(iter(found)) if len(found) == 1 else None)


def _name_key(name: str) -> str:
    """The same whichever name comes first, and whatever a file's name has dropped of it."""
    return " ".join(sorted(words(name)))
