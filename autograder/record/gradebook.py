"""Students' rows in nbgrader's gradebook.

They are read and written in SQL: importing nbgrader alone takes longer than a regrade should.
Our own table is in the same file, so that a result and its points are saved in one transaction.
"""

import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from autograder.course import Course
from autograder.errors import CourseError
from autograder.record.database import has_table, opened
from autograder.result import Result
from autograder.student_grade import Mark, StudentGrade
from autograder.submission import Submission

OUR_TABLE = """CREATE TABLE IF NOT EXISTS autograder_result (
    submission_id VARCHAR(32) PRIMARY KEY REFERENCES submitted_assignment (id), entry TEXT)"""
CELLS = """SELECT notebook.id, notebook.name, base_cell.id, base_cell.name, base_cell.type,
        coalesce(grade_cells.max_score, task_cells.max_score, 0)
    FROM notebook JOIN assignment ON assignment.id = notebook.assignment_id
    JOIN base_cell ON base_cell.notebook_id = notebook.id
    LEFT JOIN grade_cells ON grade_cells.id = base_cell.id
    LEFT JOIN task_cells ON task_cells.id = base_cell.id WHERE assignment.name = ?"""
OF_STUDENTS = """JOIN submitted_notebook ON submitted_notebook.id = notebook_row
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    WHERE submitted_assignment.assignment_id = ?"""
GRADED = """SELECT name FROM assignment
    JOIN submitted_assignment ON assignment_id = assignment.id
    JOIN autograder_result ON submission_id = submitted_assignment.id
    GROUP BY name ORDER BY max(autograder_result.rowid) DESC"""


@dataclass(frozen=True)
class StoredResult:
    """What is kept for one student, beside nbgrader's own rows."""

    submission: Submission
    result: Result
    graded_with: str  # a digest of the assignment and the settings
    files: str  # of the work
    tests: str  # of all that the points depend on
    replaced: list[str] = field(default_factory=list)  # cells marked by hand on earlier work


STORED_RESULT = TypeAdapter(StoredResult)


@dataclass(frozen=True)
class CellRow:
    """A master's cell as the gradebook knows it. `key` is its id in results."""

    notebook: str
    id: str
    key: str
    graded: bool
    commented: bool
    max_points: float


def last_graded_first(course: Course) -> list[str]:
    """The assignments in which anyone has been graded, found without reading any result."""
    if not has_table(course, "autograder_result"):
        return []
    names = course.assignment_names()
    with opened(course) as database:
        return [name for (name,) in database.execute(GRADED) if name in names]


def nothing_graded(assignment: str | None = None) -> CourseError:
    """The refusal of a command that needs grades."""
    command = f"autograder grade {assignment or 'ASSIGNMENT'} PATH"
    return CourseError(f"Nothing is graded yet. Run `{command}` first.")


class Gradebook:
    """One assignment's rows. nbgrader's tables must exist: see `save_assignment`."""

    def __init__(self, database: sqlite3.Connection, course: Course, assignment: str) -> None:
        self._db, self._course = database, course
        database.execute(OUR_TABLE)
        found = database.execute(
            "SELECT id FROM assignment WHERE name = ?", [assignment]
        ).fetchone()
        self._assignment = found[0] if found else None
        rows = database.execute(CELLS, [assignment]).fetchall()
        several = len({row[0] for row in rows}) > 1
        self._cells = {
            cell: CellRow(
                notebook,
                cell,
                f"{notebook_name}/{name}" if several else name,
                kind != "SolutionCell",
                kind != "GradeCell",
                points,
            )
            for notebook, notebook_name, cell, name, kind, points in rows
        }

    @classmethod
    @contextmanager
    def open(cls, course: Course, assignment: str) -> Iterator[Gradebook]:
        """Commits on leaving, or rolls back after an error."""
        with opened(course) as database:
            yield cls(database, course, assignment)

    def commit(self) -> None:
        self._db.commit()

    def checksums(self) -> set[str]:
        """Of the master's cells as the gradebook knows them."""
        query = """SELECT checksum FROM source_cell JOIN notebook ON notebook.id = notebook_id
            WHERE assignment_id = ?"""
        return {checksum for (checksum,) in self._db.execute(query, [self._assignment])}

    def entries(self) -> dict[str, StoredResult]:
        """By student. Those stored by an earlier release are brought up to date."""
        query = """SELECT student_id, entry FROM autograder_result
            JOIN submitted_assignment ON id = submission_id WHERE assignment_id = ?"""
        rows = self._db.execute(query, [self._assignment]).fetchall()  # frees the file at once
        return {student: self._read(text) for student, text in rows}

    def students(self) -> set[str]:
        """Those who have an entry."""
        query = """SELECT student_id FROM autograder_result
            JOIN submitted_assignment ON id = submission_id WHERE assignment_id = ?"""
        return {student for (student,) in self._db.execute(query, [self._assignment])}

    def restamp(self, old: str, new: str) -> None:
        """Results that were stored with the tests digest `old` now have `new`."""
        self._db.execute(
            """UPDATE autograder_result SET entry = json_set(entry, '$.tests', ?)
            WHERE json_extract(entry, '$.tests') = ?
            AND submission_id IN (SELECT id FROM submitted_assignment WHERE assignment_id = ?)""",
            [new, old, self._assignment],
        )

    def overwritten(self, entries: dict[str, StoredResult]) -> set[str]:
        """Students whose automatic points are not ours, as after `nbgrader autograde --force`."""
        saved = {
            (student, self._cells[cell].key): points
            for student, cell, points in self._of_students("grade", "auto_score")
        }
        return {
            student
            for student, entry in entries.items()
            if any(saved.get((student, s.id)) != s.points for s in entry.result.scores)
        }

    def save(self, entry: StoredResult, before: StoredResult | None) -> None:
        """Never touches a mark or a comment given by hand."""
        submission = self._submission_row(entry.submission)
        notebooks = {
            notebook: self._row(
                "submitted_notebook", assignment_id=submission, notebook_id=notebook
            )
            for notebook in {cell.notebook for cell in self._cells.values()}
        }
        points = {score.id: score.points for score in entry.result.scores}
        if not (entry.submission.passed_over or entry.submission.typed):  # it may be the answer
            points |= {written.id: 0 for written in entry.result.written if written.blank}
        changed = _changed_cells(entry, before)
        for cell in self._cells.values():
            where = {"cell": cell.id, "notebook": notebooks[cell.notebook], "id": _new_id()}
            if cell.graded:
                self._db.execute(
                    """INSERT INTO grade (id, cell_id, notebook_id, auto_score, needs_manual_grade)
                    VALUES (:id, :cell, :notebook, :points, :points IS NULL)
                    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_score = :points,
                        needs_manual_grade = CASE WHEN manual_score IS NULL THEN :points IS NULL
                        ELSE needs_manual_grade OR :changed END""",
                    where | {"points": points.get(cell.key), "changed": cell.key in changed},
                )
            if cell.commented:
                self._db.execute(
                    """INSERT OR IGNORE INTO comment (id, cell_id, notebook_id)
                    VALUES (:id, :cell, :notebook)""",
                    where,
                )
        marked = {key for key in changed if self._is_marked(key, notebooks)}
        replaced = sorted(marked.union(before.replaced if before else []))
        self._store(submission, replace(entry, replaced=replaced))

    def relabel(self, entry: StoredResult, submission: Submission) -> None:
        """The same work with other facts, such as a time. Much quicker than `save`."""
        before, new = entry.submission, replace(entry, submission=submission)
        if (before.passed_over, before.typed) != (submission.passed_over, submission.typed):
            self.save(new, entry)
        else:
            self._store(self._submission_row(submission), new)

    def forget(self, student: str) -> None:
        """Their result. nbgrader's rows stay, with any marks, in case they are graded again."""
        query = """DELETE FROM autograder_result WHERE submission_id IN
            (SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?)"""
        self._db.execute(query, [self._assignment, student])

    def marks(self, entries: dict[str, StoredResult]) -> dict[str, dict[str, Mark]]:
        """By student, then by cell."""
        comments = {
            (student, self._cells[cell].key): text
            for student, cell, text in self._of_students("comment", "manual_comment")
            if text
        }
        marks: dict[str, dict[str, Mark]] = defaultdict(dict)
        columns = "auto_score, manual_score, extra_credit, needs_manual_grade"
        for student, cell, auto, manual, extra, waiting in self._of_students("grade", columns):
            row, by_hand = self._cells[cell], manual is not None
            points = manual if by_hand else auto
            replaced = student in entries and row.key in entries[student].replaced
            marks[student][row.key] = Mark(
                None if points is None else points + (extra or 0),
                row.max_points,
                by_hand,
                comments.pop((student, row.key), ""),
                outdated=by_hand and replaced and bool(waiting),
                extra=extra or 0,
            )
        for (student, key), text in comments.items():
            marks[student][key] = Mark(0, 0, comment=text)
        return marks

    def save_lateness(self, due: datetime | None, grades: list[StudentGrade]) -> None:
        """So that `nbgrader export` gives the same totals."""
        query = "UPDATE assignment SET duedate = ? WHERE id = ?"
        self._db.execute(query, [_timestamp(due), self._assignment])
        notebooks = sorted({cell.notebook for cell in self._cells.values()})
        self._db.executemany(
            """UPDATE submitted_notebook SET late_submission_penalty = ?1
            WHERE notebook_id = ?2 AND late_submission_penalty IS NOT ?1 AND assignment_id =
                (SELECT id FROM submitted_assignment
                WHERE assignment_id = ?3 AND student_id = ?4)""",
            [(s.deduction, notebooks[0], self._assignment, s.student) for s in grades],
        )

    def _store(self, row: str, entry: StoredResult) -> None:
        text = STORED_RESULT.dump_json(self._rooted(entry, relative=True)).decode()
        self._db.execute("INSERT OR REPLACE INTO autograder_result VALUES (?, ?)", [row, text])

    def _of_students(self, table: str, columns: str) -> list[tuple]:
        rows = f"(SELECT *, notebook_id AS notebook_row FROM {table})"
        query = f"SELECT student_id, cell_id, {columns} FROM {rows} {OF_STUDENTS}"
        return self._db.execute(query, [self._assignment]).fetchall()

    def _is_marked(self, key: str, notebooks: dict[str, str]) -> bool:
        query = "SELECT 1 FROM grade WHERE cell_id = ? AND notebook_id = ? AND manual_score NOTNULL"
        cells = [cell for cell in self._cells.values() if cell.key == key]
        return any(self._db.execute(query, [c.id, notebooks[c.notebook]]).fetchone() for c in cells)

    def _submission_row(self, submission: Submission) -> str:
        # `nbgrader export` writes names into its CSV with no quoting at all.
        name = re.sub(r'[,"<>\n\r]|^[=+@\s-]+', "", submission.name)
        query = "INSERT OR IGNORE INTO student (id, last_name) VALUES (?, ?)"
        self._db.execute(query, [submission.student, name or None])
        where = {"assignment_id": self._assignment, "student_id": submission.student}
        row = self._row("submitted_assignment", **where)
        query = "UPDATE submitted_assignment SET timestamp = ? WHERE id = ?"
        self._db.execute(query, [_timestamp(submission.time), row])
        return row

    def _row(self, table: str, **key: str | None) -> str:
        """The id of the row with this pair of columns, which is made if need be."""
        first, second = key
        query = f"INSERT OR IGNORE INTO {table} (id, {first}, {second}) VALUES (?, ?, ?)"
        self._db.execute(query, [_new_id(), *key.values()])
        query = f"SELECT id FROM {table} WHERE {first} = ? AND {second} = ?"
        return self._db.execute(query, list(key.values())).fetchone()[0]

    def _read(self, text: str) -> StoredResult:
        entry = STORED_RESULT.validate_json(text)
        return self._rooted(replace(entry, submission=entry.submission.migrated()))

    def _rooted(self, entry: StoredResult, relative: bool = False) -> StoredResult:
        """Paths are stored relative to `grading/`, so that the course folder can be moved."""
        root = self._course.grading

        def moved(file: Path) -> Path:
            # `relative_to` is slow enough to show in a large class.
            return Path(str(file).removeprefix(f"{root}{os.sep}")) if relative else root / file

        files = tuple(map(moved, entry.submission.files))
        return replace(entry, submission=replace(entry.submission, files=files))


def _changed_cells(entry: StoredResult, before: StoredResult | None) -> set[str]:
    """The cells for which the student has handed in something else since."""
    if not before:
        return set()
    # Release 0.1.0 kept no typed text, and no attempt's key.
    retyped = before.submission.attempt and before.submission.typed != entry.submission.typed
    written = {answer.id for answer in entry.result.written if retyped}
    if before.files == entry.files:
        return written
    old, new = _work(before), _work(entry)
    return written | {key for key in old | new if old.get(key) != new.get(key)}


def _work(entry: StoredResult) -> dict[str, object]:
    """What each cell's mark rests on. A task, or an answer in another file, rests on everything."""
    result = entry.result
    code = {answer.name: answer.code for answer in result.answers}
    work: dict[str, object] = {s.id: code.get(s.function, entry.files) for s in result.scores}
    for written in result.written:
        plots = [plot.file for plot in result.plots if plot.cell == written.id]
        work[written.id] = (written.text, plots) if written.text or written.blank else entry.files
    return work


def _new_id() -> str:
    return os.urandom(16).hex()  # as long as nbgrader's UUIDs, in a fifth of the time


def _timestamp(time: datetime | None) -> str | None:
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f") if time else None
