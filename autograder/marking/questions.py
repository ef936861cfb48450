"""The questions that a person marks, each with its model answer."""

import re
from dataclasses import dataclass

from autograder.assignment.load import load_assignment
from autograder.assignment.master import Master
from autograder.course import Course

SECRET = re.compile(
    r"^.*BEGIN (?:SOLUTION|MARK SCHEME).*\n((?s:.*?))^.*END (?:SOLUTION|MARK SCHEME).*$", re.M
)


@dataclass(frozen=True)
class Question:
    """A written answer's cell, or a task."""

    id: str  # as in results: "notebook/cell" if the assignment has several notebooks
    notebook: str
    cell: str
    text: str  # Markdown, as students got it
    model: str  # the model answer and the mark scheme; code if `in_code`
    max_points: float
    in_code: bool
    answers_above: tuple[str, ...]  # the answer cells since the question before, by id


def read_questions(course: Course, assignment: str) -> dict[str, Question]:
    """By id, in the assignment's order."""
    questions = []
    for master in load_assignment(course, assignment).masters:
        answers: list[str] = []
        for position, cell in enumerate(master.cells):
            if cell.role in ("written", "task"):
                questions.append(_question(master, position, tuple(answers)))
                answers = []
            elif cell.role == "answer":
                answers.append(cell.grade_id)
    return {question.id: question for question in questions}


def _question(master: Master, position: int, answers: tuple[str, ...]) -> Question:
    cell = master.cells[position]
    in_code = cell.role == "written" and cell.full.kind == "code"
    model = "\n".join(SECRET.findall(cell.full.source))
    if cell.role == "task":
        text = cell.released.source
    else:
        above = master.cells[position - 1].released
        text = above.source if position and above.kind != "code" else ""
        model = cell.solved if in_code or not model else model
    key, model = master.key(cell), model.strip("\n")
    return Question(key, master.name, cell.grade_id, text, model, cell.points, in_code, answers)
