"""Arrange one student's grade as both pages tell it: function by function."""

from dataclasses import dataclass

from autograder.result import Answer, Score
from autograder.student_grade import Mark, StudentGrade


@dataclass(frozen=True)
class Section:
    """A function that the assignment asks for, with its tests and the points that count."""

    answer: Answer
    tests: list[tuple[Score, Mark]]

    @property
    def points(self) -> float:
        return sum(mark.points or 0 for _, mark in self.tests)

    @property
    def max_points(self) -> float:
        return sum(mark.max_points for _, mark in self.tests)

    @property
    def failed(self) -> list[Score]:
        """The tests that cost points."""
        return [score for score, mark in self.tests if credit(mark) in ("some", "none")]

    @property
    def went_wrong(self) -> bool:
        """It was attempted, and fails a test or a public example."""
        state = self.answer.diagnosis.state if self.answer.diagnosis else None
        return state == "failed" or (state != "not_attempted" and bool(self.failed))


def credit(mark: Mark) -> str:
    """How much of the points a mark gives: "all", "some", "none", or "waiting"."""
    if mark.points is None:
        return "waiting"
    return "all" if mark.points >= mark.max_points else "some" if mark.points > 0 else "none"


def sections(grade: StudentGrade) -> list[Section]:
    """One for each answer, in the assignment's order."""
    found = {answer.name: Section(answer, []) for answer in grade.result.answers}
    for score in grade.result.scores:
        if score.function not in found:
            found[score.function] = Section(Answer(score.function, code=""), [])
        mark = grade.marks.get(score.id) or Mark(score.points, score.max_points)
        found[score.function].tests.append((score, mark))
    return list(found.values())


def total(grade: StudentGrade) -> float | None:
    """The grade, if there is one. Work that could not be graded has one only from a person."""
    by_hand = any(mark.by_hand for mark in grade.marks.values())
    return grade.total if grade.result.auto_score is not None or by_hand else None
