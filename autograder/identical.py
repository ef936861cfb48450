"""Submissions that are the same apart from spacing. It is for a person to say what that means."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.files import digest, write_whole
from autograder.lms.listing import is_notebook
from autograder.notebook import Cell, Unreadable, read_cells
from autograder.student_grade import StudentGrade

SHORT = 60  # characters; answers below this may well agree by chance


@dataclass(frozen=True)
class Identical:
    """Students who handed in the same, and are not one group."""

    students: list[str]
    question: str = ""  # a written answer's id; empty for whole notebooks
    text: str = ""

    @property
    def short(self) -> bool:
        return bool(self.question) and len(_squeezed(self.text)) < SHORT


def identical_work(course: Course, assignment: str, grades: list[StudentGrade]) -> list[Identical]:
    """Whole notebooks first, then the longest answers. Code alone is never listed."""
    whole = [Identical(_ids(same)) for same in _same_notebooks(course, assignment, grades)]
    writers = defaultdict(list)
    for grade in grades:
        for answer in grade.result.written:
            if _squeezed(answer.text) and not answer.blank:
                writers[answer.id, _squeezed(answer.text)].append((grade, answer.text))
    listed = {tuple(each.students) for each in whole}
    answers = [
        Identical(students, question, pairs[0][1])
        for (question, _), pairs in writers.items()
        if _apart(same := [grade for grade, _ in pairs])
        and tuple(students := _ids(same)) not in listed
    ]
    return whole + sorted(answers, key=lambda each: -len(_squeezed(each.text)))


def shared_samples(grades: list[StudentGrade]) -> dict[str, list[str]]:
    """The ids from which several submissions drew their data, and whose those are."""
    sampled = (grade for grade in grades if grade.result.sample_id)
    return {
        same[0].result.sample_id: _ids(same)
        for same in _alike(sampled, lambda grade: grade.result.sample_id)
    }


def _same_notebooks(
    course: Course, assignment: str, grades: list[StudentGrade]
) -> list[list[StudentGrade]]:
    """Only work with the same answers is opened, and each file once."""
    scored = (grade for grade in grades if grade.result.auto_score is not None)
    candidates = [grade for same in _alike(scored, _answers) for grade in same]
    memory = course.cache / f"{assignment}.contents"
    known = json.loads(memory.read_bytes()) if memory.is_file() else {}
    contents = {g.work: known.get(g.work) or _content(g.submission.files) for g in candidates}
    if contents != known:
        write_whole(memory, json.dumps(contents))
    _, given_prose = _content(course.masters(assignment)) if candidates else ("", 0)
    with_words = (
        grade
        for grade in candidates
        if contents[grade.work][0]
        and (contents[grade.work][1] > given_prose or any(w.text for w in grade.result.written))
    )
    return _alike(with_words, lambda grade: contents[grade.work][0])


def _answers(grade: StudentGrade) -> tuple[str, ...]:
    texts = [each.code for each in grade.result.answers] + [w.text for w in grade.result.written]
    return tuple(map(_squeezed, texts))


def _content(files: Iterable[Path]) -> list:
    """A digest of the notebooks' text, whatever their names; and how many cells hold prose."""
    notebooks = [cells for file in files if (cells := _cells(file))]
    texts = sorted("".join(_squeezed(cell.source) for cell in cells) for cells in notebooks)
    prose = [c for cells in notebooks for c in cells if c.kind != "code" and c.source.strip()]
    return [digest(*texts) if texts else "", len(prose)]


def _cells(file: Path) -> list[Cell]:
    try:
        return read_cells(file.read_bytes()) if is_notebook(file.name) else []
    except Unreadable, OSError:
        return []


def _alike(
    grades: Iterable[StudentGrade], key: Callable[[StudentGrade], Hashable]
) -> list[list[StudentGrade]]:
    found = defaultdict(list)
    for grade in grades:
        found[key(grade)].append(grade)
    return [same for same in found.values() if _apart(same)]


def _apart(grades: list[StudentGrade]) -> bool:
    return len({frozenset(g.submission.members) or g.student for g in grades}) > 1


def _ids(grades: list[StudentGrade]) -> list[str]:
    return [grade.student for grade in grades]


def _squeezed(text: str) -> str:
    return "".join(text.split())
