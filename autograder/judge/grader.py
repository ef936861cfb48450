"""Grade whole submissions, one after another, with one starter of children."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.assignment.load import Assignment
from autograder.assignment.plan import plan_tests
from autograder.authoring.guide import load_guide
from autograder.course import Course
from autograder.files import MB, write_whole
from autograder.judge.budget import Budget
from autograder.judge.desk import Desk
from autograder.judge.grading_plan import GradingPlan
from autograder.judge.notebook import GradedNotebook, grade_notebook, try_answer
from autograder.judge.rehearsal import Rehearsal, rehearse, solution_of
from autograder.judge.runner import Runner
from autograder.judge.student_process import Workspace
from autograder.judge.visible_checks import checks_for_grading
from autograder.notebook import cells_of
from autograder.notes import Note
from autograder.recover.alignment import CellAlignment
from autograder.recover.choose import Choice, choose, other_assignments
from autograder.recover.code import read_code
from autograder.recover.program import as_written
from autograder.recover.written import written_answers
from autograder.result import Plot, Result, Score
from autograder.run.start import child_starter
from autograder.run.starter import Confinement

MAX_NOTES = 30


@dataclass
class GradedSubmission:
    """A result, with what is needed to show the work behind it."""

    result: Result
    alignments: dict[str, CellAlignment] = field(default_factory=dict)  # by master
    pictures: dict[str, bytes] = field(default_factory=dict)  # by the file names in `result.plots`
    faults: dict[str, str] = field(default_factory=dict)  # by test; for the author's eyes only


@dataclass(frozen=True)
class MadeUp:
    """The handout, filled in with the author's own code."""

    answers: dict[str, str]  # the source of a cell, by a name that it defines
    solved: bool = True  # whether the other cells hold the solution
    focus: str = ""  # only this answer is tested, and only until it loses a point


class Grader:
    """Made in the main process, and started in each judge."""

    def __init__(self, course: Course, assignment: Assignment, confinement: Confinement) -> None:
        self.assignment, self.confinement = assignment, confinement
        guide, recorded = load_guide(assignment.folder), lambda: assignment.recorded
        self._plans = [
            GradingPlan(master, plan_tests(master), guide, recorded, course.settings)
            for master in assignment.masters
        ]
        self._files = assignment.files
        self._checks = checks_for_grading(assignment, self._plans)
        # Earlier handouts had the checks as files, and students hand those in too.
        self._handed_out = [*self._files.public, *map(Path, self._checks)]
        self._others = other_assignments(course, assignment.name)
        self._libraries = sorted({name for plan in self._plans for name in _worth_loading(plan)})

    def start(self) -> None:
        """Call this in the process that will grade: it takes over the working folder."""
        folder = self.assignment.folder
        self.server = child_starter(self.confinement, folder, self._files.public, self._libraries)
        for name, content in self._checks.items():
            write_whole(self.server.home / "public" / name, content)
        self._desk = Desk(self.server.home, folder, self._files.private)

    def rehearse(self) -> list[Rehearsal]:
        """One for each master."""
        return [rehearse(plan, self._runner, self._files) for plan in self._plans]

    def learn(self, rehearsals: list[Rehearsal]) -> None:
        """No student is graded before this."""
        if self._plans[0].innocent is None:
            self._plans = list(map(Rehearsal.applied, rehearsals, self._plans))

    def grade(self, work: tuple[Path, ...] | MadeUp) -> GradedSubmission:
        """A student's files, or the author's own answers."""
        if not isinstance(work, MadeUp):
            choice = choose(work, self.assignment.masters, self._others, self._handed_out)
            return self._grade(choice, work)
        notebooks = self.assignment.filled(work.answers, work.solved)
        masters = self.assignment.masters
        alignments = {m.name: CellAlignment(m, cells_of(notebooks[m.name])) for m in masters}
        return self._grade(Choice(alignments), (), work.focus)

    def _grade(self, choice: Choice, files: tuple[Path, ...], focus: str = "") -> GradedSubmission:
        if not choice.alignments:
            reasons = _worded(choice.concerns)
            return GradedSubmission(
                Result("unreadable", self.assignment.auto_max, concerns=reasons)
            )
        graded = GradedSubmission(Result("graded", self.assignment.auto_max), choice.alignments)
        notes, concerns, sample_id = choice.notes, choice.concerns, ""
        for plan in self._plans:
            blank = CellAlignment(plan.master, [cell.released for cell in plan.master.cells])
            alignment = choice.alignments.get(plan.master.name, blank)
            runner = self._runner(plan, alignment, self._own_files(files, choice, plan))
            notebook = (
                try_answer(alignment, runner, focus) if focus else grade_notebook(alignment, runner)
            )
            written, on_written = written_answers(alignment, bool(choice.extras))
            _add(graded, notebook, plan)
            graded.result.written.extend(written)
            notes += notebook.notes + on_written
            concerns += notebook.concerns
            sample_id = sample_id or notebook.sample_id
        graded.result = replace(
            graded.result,
            status="needs_review" if concerns else "graded",
            notes=_worded(notes),
            concerns=_worded(concerns),
            sample_id=sample_id,
        )
        return graded

    def _runner(
        self, plan: GradingPlan, alignment: CellAlignment, files: dict[Path, Path] | None = None
    ) -> Runner:
        self._desk.clear()
        seconds = plan.settings.limits.seconds
        budget = Budget(seconds, seconds * sum(c.full.kind == "code" for c in plan.master.cells))
        workspace = Workspace(
            self.server, alignment.cells, files or {}, plan.libraries, plan.seeded, budget
        )
        return Runner(plan, workspace)

    def _own_files(
        self, files: tuple[Path, ...], choice: Choice, plan: GradingPlan
    ) -> dict[Path, Path]:
        """By where the code finds them: as they lay in the notebook's folder, or else beside it."""
        room, folder = self.confinement.limits.file_mb * MB, choice.folders.get(plan.master.name)
        kept = [file for file in files if file.suffix != ".ipynb" and file.stat().st_size <= room]
        below = {f.relative_to(folder): f for f in kept if folder and f.is_relative_to(folder)}
        elsewhere = set(kept).difference(below.values())
        return {Path(file.name): file for file in sorted(elsewhere)} | below


def _add(graded: GradedSubmission, notebook: GradedNotebook, plan: GradingPlan) -> None:
    result, master = graded.result, plan.master
    result.answers.extend(notebook.answers)
    for test, outcome in notebook.results.items():
        score = Score(test.id, test.label, test.subject, outcome.points, test.cell.points)
        result.scores.append(score)
        if not outcome.passed:
            graded.faults[test.id] = outcome.fault
    for position, pictures in notebook.pictures.items():
        cell = master.cells[position]
        names = [name for name, asked_in in master.asked.items() if asked_in is cell]
        subject = next((a.name for a in notebook.answers if a.name in names), "")
        for picture in pictures:
            file = f"plot-{hashlib.sha256(picture).hexdigest()[:12]}.png"
            graded.pictures[file] = picture
            result.plots.append(Plot(master.key(cell), subject, file))


def _worded(notes: Iterable[Note]) -> list[str]:
    return list(dict.fromkeys(map(str, notes)))[:MAX_NOTES]


def _worth_loading(plan: GradingPlan) -> set[str]:
    """What grading the solution imports in the student's process."""
    program = as_written(plan.tests, read_code(solution_of(plan.master)))
    names = plan.imports if plan.plots or not program.skipped else program.imports
    unwanted = {"checks", "__future__", *plan.guide.forbidden}
    return {name for name in names if name.partition(".")[0] not in unwanted}
