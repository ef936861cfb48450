"""The page that tells one student what they earned, and why."""

from autograder.pages import outline
from autograder.pages.render import render
from autograder.standing import Mark, Standing


def feedback_page(assignment: str, standing: Standing) -> str:
    result, marks = standing.result, standing.marks
    parts = outline.parts(standing)
    written = [
        (answer, marks.get(answer.id) or Mark(None, answer.max_points)) for answer in result.written
    ]
    return render(
        "feedback",
        assignment=assignment,
        standing=standing,
        total=outline.total(standing),
        scored=result.auto_score is not None,
        waiting=sum(marks[cell].max_points for cell in standing.unmarked),
        parts=parts,
        written=written,
        other_marks=_other_marks(standing, parts),
        outcome=outline.outcome,
    )


def _other_marks(standing: Standing, parts: list[outline.Part]) -> dict[str, Mark]:
    """What a person said or gave that has no place beside a test, a function or a question."""
    result = standing.result
    placed = {score.id for score in result.scores} | {answer.id for answer in result.written}
    placed |= {
        name
        for name in (part.answer.name for part in parts)
        if (mark := standing.marks.get(name)) and not (mark.points or mark.max_points)
    }
    scored = result.auto_score is not None
    return {
        cell: mark
        for cell, mark in standing.marks.items()
        if cell not in placed and (mark.comment or mark.by_hand or (scored and mark.max_points))
    }
