"""Grade whole submissions, one after another, with one warm template."""

import os
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.assignment.load import Assignment
from autograder.assignment.master import Master
from autograder.assignment.plan import plan_tests
from autograder.authoring.guide import load_guide
from autograder.course import Course
from autograder.files import MB
from autograder.judge.paper import Paper, Rubric
from autograder.judge.student import Student
from autograder.recover.alignment import CellAlignment
from autograder.recover.choose import choose, other_assignments
from autograder.result import Result, Written
from autograder.run.launcher import Confinement, Launcher
from autograder.syntax.dependencies import closure

MAX_NOTES = 30


@dataclass
class Verdict:
    result: Result
    alignments: dict[str, CellAlignment] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # by test; for the author's eyes only


class Grader:
    def __init__(self, course: Course, assignment: Assignment, confinement: Confinement) -> None:
        self.assignment, self._confinement = assignment, confinement
        guide, recorded = load_guide(assignment.folder), assignment.recorded
        self._rubrics = [
            Rubric(master, plan_tests(master), guide, recorded, course.settings)
            for master in assignment.masters
        ]
        self._others = other_assignments(course, assignment.name)

    def start(self) -> None:
        """Call this in the process that will grade: it takes over the working folder."""
        folder, files = self.assignment.folder, self.assignment.public_files
        modules = {name for master in self.assignment.masters for name in _modules(master)}
        self.launcher = Launcher(self._confinement, folder, files, sorted(modules))
        # Tests find the assignment's files, and what they write is out of a child's reach.
        desk = self.launcher.home / "judge"
        desk.mkdir(mode=0o700)
        for name in {file.parts[0] for file in files}:
            (desk / name).symlink_to(self.launcher.home / "public" / name)
        os.chdir(desk)
        sys.path.insert(0, str(desk))
        sys.dont_write_bytecode = True

    def grade(self, files: tuple[Path, ...]) -> Verdict:
        choice = choose(files, self.assignment.masters, self._others, self.assignment.public_files)
        result = Result(
            "graded", self.assignment.auto_max, [], [], [], choice.notes, choice.concerns
        )
        verdict = Verdict(result, choice.alignments)
        if not choice.alignments:
            return Verdict(replace(result, status="unreadable", concerns=_once(result.concerns)))
        room = self._confinement.limits.file_mb * MB
        extras = [f for f in files if f.suffix != ".ipynb" and f.stat().st_size <= room]
        for rubric in self._rubrics:
            blank = CellAlignment(rubric.master, [cell.released for cell in rubric.master.cells])
            alignment = choice.alignments.get(rubric.master.name, blank)
            student = Student(self.launcher, extras)
            try:
                _add(Paper(rubric, alignment, student), verdict)
            finally:
                student.forget()
            _add_written(alignment, result, bool(choice.extras))
        status = "needs_review" if result.concerns else "graded"
        notes, concerns = _once(result.notes), _once(result.concerns)
        verdict.result = replace(result, status=status, notes=notes, concerns=concerns)  # type: ignore[arg-type]
        return verdict


def _add(paper: Paper, verdict: Verdict) -> None:
    verdict.result.scores.extend(paper.scores)
    verdict.result.answers.extend(paper.answers)
    verdict.result.notes.extend(paper.notes)
    verdict.result.concerns.extend(paper.concerns)
    for marked in paper.marked:
        for test, outcome in zip(marked.group.tests, marked.best.outcomes, strict=True):
            if outcome.fault:
                verdict.faults[test.id] = outcome.fault


def _add_written(alignment: CellAlignment, result: Result, other_files: bool) -> None:
    master = alignment.master
    for position, cell in enumerate(master.cells):
        if cell.role == "task":
            task = Written(master.key(cell), cell.released.source, "", cell.points, blank=False)
            result.written.append(task)
        elif cell.role == "written":
            found = alignment.written(position)
            text = "\n\n".join(alignment.cells[index].source for index in found)
            above = master.cells[position - 1].released
            question = above.source if position and above.kind != "code" else ""
            # An answer typed somewhere unexpected must reach a person, not score a silent zero.
            blank = not (found or alignment.stray_prose() or other_files)
            if not found and not blank:
                text = "\n\n".join(
                    alignment.cells[index].source for index in alignment.stray_prose()
                )
            if text and found != alignment.copies(position):
                result.notes.append(
                    f"The text for `{cell.grade_id}` was gathered from other cells."
                )
            result.written.append(Written(master.key(cell), question, text, cell.points, blank))


def _once(sentences: list[str]) -> list[str]:
    return list(dict.fromkeys(sentences))[:MAX_NOTES]


def _modules(master: Master) -> set[str]:
    """The libraries that answers are likely to import, to be loaded once in the template."""
    statements = master.released_statements
    used = {name for cell in master.asked.values() for s in cell.statements for name in s.reads}
    return {module for at in closure(statements, used)[0] for module in statements[at].modules}
