"""Rubric items, and who applied which to whom, in tables beside nbgrader's.

A mark's points and words are also written to nbgrader's own grade and comment, which are what
counts. A mark here stands only for as long as those still say what was written to them.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from autograder.course import Course
from autograder.record.database import has_table, opened
from autograder.student_grade import Applied, Item

TABLES = """
CREATE TABLE IF NOT EXISTS autograder_item (
    assignment TEXT, question TEXT, id TEXT, points REAL, comment TEXT, start BOOLEAN,
    position INTEGER,  -- NULL once it has left the rubric; marks that have it keep it
    PRIMARY KEY (assignment, question, id));
CREATE TABLE IF NOT EXISTS autograder_mark (
    number INTEGER PRIMARY KEY, assignment TEXT, question TEXT, student TEXT,
    items TEXT, adjustment REAL, comment TEXT, marker TEXT, time TEXT,
    visit TEXT,  -- one marker's one look at an answer, however often it was saved
    score REAL, full_comment TEXT,  -- as written to nbgrader's rows
    replaced TEXT, undone BOOLEAN DEFAULT 0);
CREATE INDEX IF NOT EXISTS autograder_mark_of ON autograder_mark (assignment, question, student);
CREATE TABLE IF NOT EXISTS autograder_share (
    key TEXT PRIMARY KEY,  -- of a row in a marker's sheet
    assignment TEXT, question TEXT, marker TEXT,
    seen TEXT, items TEXT,  -- the answers' versions and the items' ids, as they were then
    held BOOLEAN);  -- until the share is taken back
"""
# A question's id is "notebook/cell" if there are several notebooks.
CELL = """SELECT base_cell.id FROM base_cell
    JOIN notebook ON notebook.id = notebook_id JOIN assignment ON assignment.id = assignment_id
    WHERE assignment.name = :assignment
    AND :question IN (base_cell.name, notebook.name || '/' || base_cell.name)"""
MARKS = f"""SELECT student_id, submitted_assignment.id, grade.id, comment.id,
        auto_score, manual_score, extra_credit, needs_manual_grade, coalesce(manual_comment, ''),
        number, items, adjustment, ours.comment, marker, visit, score, full_comment
    FROM grade JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN comment ON comment.notebook_id = grade.notebook_id
        AND comment.cell_id = ({CELL} AND type != 'GradeCell')
    LEFT JOIN autograder_mark AS ours ON number = (
        SELECT max(number) FROM autograder_mark WHERE assignment = :assignment
        AND question = :question AND student = student_id AND NOT undone)
    WHERE grade.cell_id = ({CELL} AND type != 'SolutionCell')"""
THESE_HANDLES = "AND submitted_assignment.id IN (SELECT value FROM json_each(:handles))"


class MarkRow(NamedTuple):
    """nbgrader's rows for one answer and, from `number` on, our last mark of it, if any."""

    student: str
    handle: str  # random, so it tells a marker nothing of who the student is
    grade_id: str
    comment_id: str
    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None
    waiting: bool
    manual_comment: str
    number: int | None
    item_ids: str
    adjustment: float | None
    comment: str
    marker: str
    visit: str
    score: float | None
    full_comment: str

    @property
    def is_ours(self) -> bool:
        """Whether our mark still stands: no one has changed it in formgrader since."""
        return (self.score, self.full_comment) == (self.manual_score, self.manual_comment)

    @property
    def items(self) -> list[str]:
        return json.loads(self.item_ids) if self.is_ours else []


def mark_rows(
    database: sqlite3.Connection, assignment: str, question: str, handles: Collection[str] = ()
) -> list[MarkRow]:
    """One for each student, or each of these `handles`, in an order that is random but lasts."""
    query = f"{MARKS} {THESE_HANDLES if handles else ''} ORDER BY submitted_assignment.id"
    values = {"assignment": assignment, "question": question, "handles": json.dumps([*handles])}
    return list(map(MarkRow._make, database.execute(query, values)))


def stored_items(
    database: sqlite3.Connection, assignment: str, question: str, removed: bool = True
) -> dict[str, Item]:
    """By id, in the rubric's order, and then those that were `removed` from it."""
    query = """SELECT id, points, comment, start FROM autograder_item
        WHERE assignment = ? AND question = ? AND (? OR position NOTNULL)
        ORDER BY position ISNULL, position, id"""
    rows = database.execute(query, [assignment, question, removed])
    return {key: Item(key, points, comment, bool(start)) for key, points, comment, start in rows}


def has_marks(course: Course, assignment: str) -> bool:
    """Whether any was given on the marking page or in a marker's sheet."""
    if not has_table(course, "autograder_mark"):
        return False
    with opened(course) as database:
        query = "SELECT 1 FROM autograder_mark WHERE assignment = ? LIMIT 1"
        return bool(database.execute(query, [assignment]).fetchone())


def applied_rubrics(course: Course, assignment: str) -> dict[str, dict[str, Applied]]:
    """By student, then by question: the marks that agree with nbgrader's grade and comment."""
    if not has_marks(course, assignment):
        return {}
    applied: dict[str, dict[str, Applied]] = defaultdict(dict)
    with opened(course) as database:
        database.execute("BEGIN")  # an item must not change between the reads below
        query = "SELECT DISTINCT question FROM autograder_mark WHERE assignment = ?"
        for (question,) in database.execute(query, [assignment]).fetchall():
            items = stored_items(database, assignment, question)
            for row in mark_rows(database, assignment, question):
                if row.is_ours and row.score is not None:
                    chosen = row.items
                    own = tuple(item for key, item in items.items() if key in chosen)
                    applied[row.student][question] = Applied(own, row.adjustment or 0, row.comment)
    return dict(applied)
