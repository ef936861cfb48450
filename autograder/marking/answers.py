"""One question's answers in piles: the same answer, with the same mark, is marked once."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.course import Course
from autograder.files import digest
from autograder.lms.listing import is_notebook
from autograder.marking.handed_in import Output, outputs_of, own_files, pasted_pictures
from autograder.marking.questions import Question
from autograder.notebook import read_cells
from autograder.record.gradebook import StoredResult
from autograder.record.rubrics import MarkRow
from autograder.result import Written

State = Literal["unmarked", "outdated", "marked", "formgrader", "blank", "decided"]
PICTURE = re.compile(r"!\[|<img", re.I)


@dataclass(frozen=True)
class Answer:
    """What one student handed in for one question."""

    question: Question
    entry: StoredResult
    written: Written
    course: Course
    assignment: str

    @property
    def typed(self) -> str:
        """What the student typed into the LMS's own box."""
        return self.entry.submission.typed

    @property
    def other_files(self) -> list[Path]:
        """What was handed in besides notebooks. The answer may be in one."""
        return [file for file in own_files(self.entry.submission) if not is_notebook(file.name)]

    @property
    def has_picture(self) -> bool:
        """Whether the text calls for one, which two equal texts need not share."""
        return bool(PICTURE.search(self.written.text))

    @cached_property
    def version(self) -> str:
        """Changes when the student hands in something else for this question."""
        is_whole = self.written.text and not (self.question.in_code or self.has_picture)
        return digest(self.written.text, self.typed, "" if is_whole else self.entry.files)[:12]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Equal for answers that read alike. Others' work cannot stand in for a missing text."""
        text, submission = self.written.text, self.entry.submission
        if self.written.blank and not (self.typed or submission.passed_over):
            return ()
        if not text or self.other_files or submission.passed_over or self.has_picture:
            return ("", submission.student)
        spaced = text.strip() if self.question.in_code else " ".join(text.split())
        # With data of one's own, the same words may be right for one student and not another.
        return spaced, self.typed, self.entry.result.sample_id

    def outputs(self) -> list[Output]:
        """What the answer printed and drew, after the plots made since the question before."""
        if not (self.question.in_code or self.entry.result.plots):
            return []
        folder = self.course.autograded(self.entry.submission.student, self.assignment)
        path = folder / f"{self.question.notebook}.ipynb"
        cells = read_cells(path.read_bytes()) if path.is_file() else []
        own = [cell for cell in cells if cell.grade_id == self.question.cell]
        above = [cell for cell in cells if cell.grade_id in self.question.answers_above]
        plots = [output for cell in above for output in outputs_of(cell) if output.picture]
        return plots + [output for cell in own for output in outputs_of(cell)]

    def pictures(self) -> list[Output]:
        """Those pasted into the text."""
        if not self.has_picture:
            return []
        return pasted_pictures(self.written.text, self.entry.submission)


@dataclass(frozen=True)
class Pile:
    """Students whose answer and mark are the same."""

    number: int  # the first one's place in the class's random order
    rows: list[MarkRow]
    answer: Answer
    state: State

    @property
    def row(self) -> MarkRow:
        """The one that stands for them all."""
        return self.rows[0]

    @property
    def handles(self) -> list[str]:
        return [row.handle for row in self.rows]

    @property
    def is_waiting(self) -> bool:
        return self.state in ("unmarked", "outdated")


class Answers:
    """The class's answers to one question, as last graded."""

    def __init__(self, by_student: Mapping[str, Answer]) -> None:
        self.by_student = by_student
        counts = Counter(answer.words for answer in by_student.values())
        self._likeness = {
            # The same words may be true of one student's plot, and not of another's.
            student: (*answer.words, digest(repr(answer.outputs())))
            if answer.words and counts[answer.words] > 1
            else answer.words
            for student, answer in by_student.items()
        }

    def piles(self, rows: list[MarkRow], decided: Collection[str]) -> list[Pile]:
        """In the rows' order. `decided` are students whose final grade has been set."""
        alike, numbers = defaultdict(list), {}
        for number, row in enumerate((row for row in rows if row.student in self.by_student), 1):
            state = self._state(row, row.student in decided)
            mark = row.manual_score, row.manual_comment, row.extra_credit, row.is_ours
            alike[self._likeness[row.student], state, mark].append(row)
            numbers[row.student] = number
        return [
            Pile(numbers[same[0].student], same, self.by_student[same[0].student], state)
            for (_, state, _), same in alike.items()
        ]

    def version(self, row: MarkRow) -> str:
        """Changes with the answer or its mark, but not with the rubric."""
        theirs = "" if row.is_ours else digest(repr((row.manual_score, row.manual_comment)))[:12]
        ours = digest(row.item_ids, repr(row.adjustment), row.comment)[:12] if row.number else ""
        return f"{self.by_student[row.student].version}/{row.number}.{ours}.{theirs}"

    def is_unchanged(self, row: MarkRow, seen: str, visit: str) -> bool:
        """Since the version `seen`, but for what this same visit has saved."""
        if row.student not in self.by_student:
            return False
        now = self.version(row)
        same_answer = now.partition("/")[0] == seen.partition("/")[0]
        return now == seen or (same_answer and row.is_ours and row.visit == visit)

    def _state(self, row: MarkRow, decided: bool) -> State:
        answer = self.by_student[row.student]
        if row.manual_score is None:
            if row.auto_score is not None:
                return "blank"
            return "decided" if decided else "unmarked"
        if row.waiting and answer.question.id in answer.entry.replaced and not decided:
            return "outdated"
        return "marked" if row.is_ours else "formgrader"
