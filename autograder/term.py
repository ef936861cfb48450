"""Every student across the assignments, with weights. Missing work is kept apart from zeros."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.course import CONFIG_FILE, Course
from autograder.errors import CourseError
from autograder.marking.rubric_edits import follow_rubric_file
from autograder.pages import outline
from autograder.publish import publish
from autograder.record.gradebook import last_graded_first, nothing_graded
from autograder.record.people import Person, people, roster
from autograder.record.table import as_text, csv_text
from autograder.student_grade import StudentGrade

State = Literal["graded", "missing", "to mark", "to review"]


@dataclass(frozen=True)
class Column:
    """One graded assignment."""

    assignment: str
    full: float
    share: float  # of the grade so far; the shares add up to 1


@dataclass(frozen=True)
class Entry:
    """One student's standing in one assignment."""

    state: State = "missing"
    points: float | None = None  # only if graded
    student: str = ""  # the id under which the work was graded, which may be a group's


@dataclass
class Row:
    """One person's term."""

    person: Person
    entries: dict[str, Entry] = field(default_factory=dict)

    def entry(self, column: Column) -> Entry:
        return self.entries.get(column.assignment, Entry())


@dataclass(frozen=True)
class Term:
    """The whole table."""

    columns: list[Column]
    rows: list[Row]

    def count(self, row: Row, *states: State) -> int:
        return sum(row.entry(column).state in states for column in self.columns)

    def percent(self, row: Row, with_missing: bool = True) -> float | None:
        """None while some of the work waits for a person, or if there is nothing to weigh."""
        columns = [c for c in self.columns if with_missing or row.entry(c).state != "missing"]
        weight = sum(column.share for column in columns)
        if self.count(row, "to mark", "to review") or not weight:
            return None
        earned = sum(c.share * (row.entry(c).points or 0) / c.full for c in columns if c.share)
        return round(100 * earned / weight, 2)


def read_term(course: Course) -> Term:
    """An assignment that no one has been graded in yet is left out, and has no weight."""
    if not (graded := last_graded_first(course)):
        raise nothing_graded()
    full, rows = {}, {person.key: Row(person) for person in roster(course)}
    for assignment in sorted(graded, key=course.assignment_names().index):
        follow_rubric_file(course, assignment)
        grades = publish(course, assignment)
        full[assignment] = max(grade.max_total for grade in grades)
        who = people(course, assignment, grades)
        for grade in grades:
            for person in who[grade.student]:
                entries = rows.setdefault(person.key, Row(person)).entries
                # Two pieces of work for one person are for the instructor to choose between.
                twice = Entry("to review", student=grade.student)
                entries[assignment] = twice if assignment in entries else _entry(grade)
    by_name = sorted(rows.values(), key=lambda r: (r.person.name or r.person.key).casefold())
    return Term(_columns(course, full), by_name)


def term_csv(term: Term) -> str:
    """Where there are no points, a word says why."""
    titles = [
        as_text(f"{c.assignment} (of {c.full:g}, weight {c.share:.1%})") for c in term.columns
    ]
    table: list[list[object]] = [
        ["student", "name", *titles, "missing", "percent", "percent_of_handed_in"]
    ]
    for row in term.rows:
        entries = [row.entry(column) for column in term.columns]
        percents = term.percent(row), term.percent(row, with_missing=False)
        table.append(
            [
                *map(as_text, (row.person.key, row.person.name)),
                *(each.state if each.points is None else f"{each.points:g}" for each in entries),
                term.count(row, "missing"),
                *("" if each is None else f"{each:g}" for each in percents),
            ]
        )
    return csv_text(table)


def _entry(grade: StudentGrade) -> Entry:
    total = outline.total(grade)
    if grade.status == "needs_review" or (total is None and grade.status != "graded"):
        return Entry("to review", student=grade.student)
    return Entry("to mark" if total is None else "graded", total, grade.student)


def _columns(course: Course, full: dict[str, float]) -> list[Column]:
    given = {name: course.settings.schedule(name).weight for name in full}
    unweighted = [name for name, weight in given.items() if weight is None]
    if unweighted and any(given.values()):
        raise CourseError(
            f'{CONFIG_FILE}: ASSIGNMENTS: some have a "weight", but not {", ".join(unweighted)}. '
            "Give each one a weight, or none, to weigh them by their points."
        )
    weights = {n: (full[n] if w is None else w) if full[n] else 0 for n, w in given.items()}
    total = sum(weights.values()) or 1
    return [Column(name, full[name], weight / total) for name, weight in weights.items()]
