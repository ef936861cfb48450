"""Arrange one student's standing as both pages tell it: function by function."""

from dataclasses import dataclass

from autograder.result import Answer, Score
from autograder.standing import Mark, Standing


@dataclass(frozen=True)
class Part:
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
        return [score for score, mark in self.tests if outcome(mark) in ("some", "none")]

    @property
    def went_wrong(self) -> bool:
        """It was attempted, and fails a test or a public example."""
        state = self.answer.diagnosis.state if self.answer.diagnosis else None
        return state == "failed" or (state != "not_attempted" and bool(self.failed))


def outcome(mark: Mark) -> str:
    """How much of the points a mark gives: "all", "some", "none", or "waiting"."""
    if mark.points is None:
        return "waiting"
    return "all" if mark.points >= mark.max_points else "some" if mark.points > 0 else "none"


def parts(standing: Standing) -> list[Part]:
    found = {answer.name: Part(answer, []) for answer in standing.result.answers}
    for score in standing.result.scores:
        if score.function not in found:
            found[score.function] = Part(Answer(score.function, code=""), [])
        mark = standing.marks.get(score.id) or Mark(score.points, score.max_points)
        found[score.function].tests.append((score, mark))
    return list(found.values())


def total(standing: Standing) -> float | None:
    """The grade, if there is one. Work that could not be graded has one only from a person."""
    by_hand = any(mark.by_hand for mark in standing.marks.values())
    return standing.total if standing.result.auto_score is not None or by_hand else None
