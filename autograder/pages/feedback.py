"""The page that tells one student what they earned, and why."""

from base64 import b64encode
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from autograder.pages import outline
from autograder.pages.render import render
from autograder.student_grade import Mark, StudentGrade


def feedback_page(assignment: str, grade: StudentGrade, plots: Path = Path()) -> str:
    """One HTML file that needs no other. The result's `plots` lie in that folder."""
    result, marks = grade.result, grade.marks
    sections = outline.sections(grade)
    written = [
        (answer, marks.get(answer.id) or Mark(None, answer.max_points)) for answer in result.written
    ]
    return render(
        "feedback",
        assignment=assignment,
        grade=grade,
        total=outline.total(grade),
        scored=result.auto_score is not None,
        waiting=sum(marks[cell].max_points for cell in grade.unmarked),
        sections=sections,
        written=written,
        plots=_plots(grade, plots),
        other_marks=_other_marks(grade, sections),
    )


def _plots(grade: StudentGrade, folder: Path) -> dict[tuple[str, str], list[Markup]]:
    """As addresses that hold the pictures, by the part of the page that shows them."""
    written = {answer.id for answer in grade.result.written}
    found = defaultdict(list)
    for plot in grade.result.plots:
        place = ("answer", plot.answer) if plot.answer else ("other", "")
        with suppress(FileNotFoundError):  # `nbgrader autograde --force` empties the folder
            picture = b64encode((folder / plot.file).read_bytes()).decode()
            address = Markup("data:image/png;base64,") + picture
            found[("written", plot.cell) if plot.cell in written else place].append(address)
    return found


def _other_marks(grade: StudentGrade, sections: list[outline.Section]) -> dict[str, Mark]:
    """What a person said or gave that has no place beside a test, a function or a question."""
    result = grade.result
    placed = {score.id for score in result.scores} | {answer.id for answer in result.written}
    placed |= {
        name
        for name in (section.answer.name for section in sections)
        if (mark := grade.marks.get(name)) and not (mark.points or mark.max_points)
    }
    scored = result.auto_score is not None
    return {
        cell: mark
        for cell, mark in grade.marks.items()
        if cell not in placed and (mark.comment or mark.by_hand or (scored and mark.max_points))
    }
