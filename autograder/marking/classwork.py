"""One graded assignment, open for marking. Marks are read afresh; results only when they change."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from threading import Lock

from autograder.course import Course
from autograder.errors import CourseError
from autograder.marking.answers import Answer, Answers, Pile
from autograder.marking.marks import Marks, writing
from autograder.marking.questions import Question, read_questions
from autograder.marking.rubric import Rubric
from autograder.pages.text import count
from autograder.record.database import opened
from autograder.record.decisions import read_decisions
from autograder.record.gradebook import Gradebook, StoredResult
from autograder.record.rubrics import TABLES, MarkRow, mark_rows, stored_items
from autograder.student_grade import Item

# Saving a result replaces its row, which gives it a higher rowid.
RESULTS_STAMP = "SELECT count(*), max(rowid) FROM autograder_result"
HANDLES = """SELECT submitted_assignment.id, student_id FROM submitted_assignment
    JOIN assignment ON assignment_id = assignment.id WHERE name = ? ORDER BY 1"""


@dataclass(frozen=True)
class Change:
    """A mark for one pile, as typed on the page or in a sheet."""

    question: str
    visit: str
    seen: dict[str, str]  # by each student's handle, the version that the marker had
    items: list[str]
    adjustment: str
    comment: str


class Classwork:
    """Safe to use from several threads, and while `grade` runs."""

    def __init__(self, course: Course, assignment: str, demo: bool = False) -> None:
        self.course, self.assignment = course, assignment
        self.questions = read_questions(course, assignment)
        self.rubric = Rubric(course, assignment, self.questions, demo)
        self._lock, self._stamp = Lock(), None
        self._entries: dict[str, StoredResult] = {}
        self._answers: dict[str, Answers] = {}
        with opened(course) as database:
            database.executescript(TABLES)
        self.rubric.follow_file()

    def question(self, key: str) -> Question:
        if key not in self.questions:
            raise CourseError(f"{self.assignment} has no written question {key!r}.")
        return self.questions[key]

    def entries(self) -> dict[str, StoredResult]:
        """By student."""
        with self._lock, opened(self.course) as database:
            stamp = database.execute(RESULTS_STAMP).fetchone()
            if stamp != self._stamp:
                entries = Gradebook(database, self.course, self.assignment).entries()
                if self._stamp:  # the masters may have changed with the results
                    self.questions = read_questions(self.course, self.assignment)
                    self.rubric.ask(self.questions)
                self._entries, self._answers, self._stamp = entries, {}, stamp
            return self._entries

    def follow_changes(self) -> bool:
        """Take in a regrade or an edit to the rubric's file. Says if marks may have changed."""
        self.entries()
        return self.rubric.follow_file()

    def answers(self, key: str) -> Answers:
        """Without students whose work could not be read: they are in the review queue."""
        self.entries()
        question = self.question(key)
        with self._lock:
            if key not in self._answers:
                self._answers[key] = Answers(
                    {
                        student: Answer(question, entry, written, self.course, self.assignment)
                        for student, entry in self._entries.items()
                        for written in entry.result.written
                        if written.id == key
                    }
                )
            return self._answers[key]

    def handles(self) -> dict[str, str]:
        """Each student's id by their handle, in the class's random order."""
        with opened(self.course) as database:
            return dict(database.execute(HANDLES, [self.assignment]))

    def piles(self, key: str) -> list[Pile]:
        answers, decisions = self.answers(key), read_decisions(self.course, self.assignment)
        decided = {
            each.student for each in decisions if each.kind == "grade" and not each.undone_by
        }
        with opened(self.course) as database:
            return answers.piles(mark_rows(database, self.assignment, key), decided)

    def items(self, key: str, removed: bool = False) -> dict[str, Item]:
        with opened(self.course) as database:
            return stored_items(database, self.assignment, key, removed)

    def save(self, changes: Collection[Change], marker: str) -> dict[str, str]:
        """Returns, by visit, why each that met a conflict was left out. An error saves none."""
        self.entries()  # any slow reading is done before others are locked out
        conflicts = {}
        with writing(self.course) as database:
            marks_of = cache(lambda key: Marks(database, self.assignment, self.question(key)))
            handles = {handle for change in changes for handle in change.seen}
            rows_of = cache(lambda key: {row.handle: row for row in marks_of(key).rows(handles)})
            answers = {key: self.answers(key) for key in {each.question for each in changes}}
            for change in changes:
                key = change.question
                rows = [rows_of(key).get(handle) for handle in change.seen]
                draft = marks_of(key).draft(change.items, change.adjustment, change.comment)
                if conflict := _conflict(answers[key], rows, change):
                    conflicts[change.visit] = conflict
                else:
                    marks_of(key).give([row for row in rows if row], draft, marker, change.visit)
        return conflicts

    def take_back(self, key: str, visit: str) -> None:
        with writing(self.course) as database:
            Marks(database, self.assignment, self.question(key)).take_back(visit)


def _conflict(answers: Answers, rows: list[MarkRow | None], change: Change) -> str:
    for row in rows or [None]:
        if not row:
            return "That answer is no longer in the gradebook."
        if not answers.is_unchanged(row, change.seen[row.handle], change.visit):
            return _change(answers, row, change.seen[row.handle])
    return ""


def _change(answers: Answers, row: MarkRow, seen: str) -> str:
    answer = answers.by_student.get(row.student)
    if not (answer and seen.startswith(answer.version)):
        return "The student has handed in another answer since."
    who = row.marker if row.is_ours else "Someone in formgrader"
    if row.manual_score is None:
        return f"{who if row.manual_comment else 'Someone'} has changed this mark since."
    return f"{who} has since given this answer {count(row.manual_score, 'point')}."
