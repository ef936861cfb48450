"""Mark one notebook against one master."""

from dataclasses import dataclass, field
from typing import Any

from autograder.assignment.master import Master
from autograder.assignment.plan import Group
from autograder.authoring.guide import Guide
from autograder.config import Settings
from autograder.judge import remarks
from autograder.judge.explain import explain, undefined
from autograder.judge.student import StandIns, Student
from autograder.judge.tests import Outcome, fresh_namespace, run_group
from autograder.recover.alignment import CellAlignment
from autograder.recover.code import read_code
from autograder.recover.program import Program
from autograder.recover.readings import readings
from autograder.result import Answer, Score
from autograder.syntax.dependencies import closure

SCRATCH = ("action", "constant")


@dataclass(frozen=True)
class Rubric:
    """All that the judge knows before it sees a student."""

    master: Master
    groups: list[Group]
    guide: Guide
    recorded: dict[str, Any]
    settings: Settings

    def helpers(self, name: str) -> set[str]:
        question = self.guide.questions.get(name)
        direct = question.needs if question else ()
        return set(direct).union(*map(self.helpers, direct))

    def stand_ins(self, names: set[str]) -> StandIns:
        cells = [cell for cell in self.master.cells if cell.role != "test"]
        statements = [statement for cell in cells for statement in cell.statements]
        kept = sorted(closure(statements, names)[0])
        return StandIns(frozenset(names), "\n".join(statements[at].source for at in kept))


@dataclass
class Attempt:
    """One run of a group's tests."""

    program: Program
    outcomes: list[Outcome]
    namespace: dict[str, Any]  # as the tests left it
    borrowed: set[str]

    @property
    def points(self) -> float:
        return sum(outcome.points for outcome in self.outcomes)


@dataclass
class Marked:
    group: Group
    best: Attempt
    stand_ins: StandIns = field(default_factory=StandIns)
    remarks: list[str] = field(default_factory=list)

    @property
    def lost_points(self) -> bool:
        return self.best.points < self.group.max_points


class Paper:
    def __init__(self, rubric: Rubric, alignment: CellAlignment, student: Student) -> None:
        self._rubric, self._alignment, self._student = rubric, alignment, student
        self._limits = rubric.settings.limits
        self.code = read_code(alignment)
        self.notes = alignment.notes() + self.code.notes
        self.concerns: list[str] = []
        self._wrong: set[str] = set()
        # One dict, since the tests' own functions keep it as their globals.
        self._namespace = fresh_namespace()
        self._settled = dict(self._namespace)
        self.marked = [self._mark(group) for group in rubric.groups]
        self.notes += self._notes_on_code()
        if self.code.guessed and any(marked.lost_points for marked in self.marked):
            self.concerns.append("A function's parts were scattered, and may be joined wrongly.")
        # What a student reads must come from a child that never saw a hidden input.
        student.forget()
        answers = {m.group.subject: self._answer(m) for m in self.marked if m.group.subject}
        self.answers = list(answers.values())

    @property
    def scores(self) -> list[Score]:
        return [
            Score(test.id, test.label, test.subject, outcome.points, test.cell.points)
            for marked in self.marked
            for test, outcome in zip(marked.group.tests, marked.best.outcomes, strict=True)
        ]

    def _mark(self, group: Group) -> Marked:
        marked = Marked(group, self._own_attempt(group))
        if marked.lost_points:
            self._wrong.add(group.subject)
            self._try_right_helpers(marked)
        self._settled = marked.best.namespace
        if borrowed := remarks.listed(marked.best.borrowed):
            self.concerns.append(f"`{group.subject}` uses {borrowed}, against the rules.")
        self.notes += marked.best.program.notes
        for limit in dict.fromkeys(o.limit for o in marked.best.outcomes if o.limit):
            marked.remarks.append(f"`{group.subject}` {remarks.limit_hit(limit, self._limits)}.")
        return marked

    def _own_attempt(self, group: Group) -> Attempt:
        ways = readings(group, self.code, self._alignment)
        best = self._attempt(group, ways.at_tests)
        if ways.at_definition and best.points < group.max_points:
            fresh = self._attempt(group, ways.at_definition)
            if fresh.points > best.points:
                best = fresh
                self.notes.append(
                    f"Later code broke `{group.subject}`; it was graded without that."
                )
        if ways.at_end:
            last = self._attempt(group, ways.at_end)
            again = f"`{group.subject}`, or a function that it calls, is defined again further down"
            if last.points < best.points:
                self.concerns.append(f"{again}, and less well. The first version was graded.")
            else:
                best = last
                self.notes.append(f"{again}. The last version was graded.")
        return best

    def _try_right_helpers(self, marked: Marked) -> None:
        name, program = marked.group.subject, marked.best.program
        helpers = self._rubric.helpers(name) & self._wrong & program.names
        if not helpers or undefined(name, program, []):
            return
        marked.stand_ins = self._rubric.stand_ins(helpers)
        if not self._rubric.settings.charge_once:
            marked.remarks.append(f"`{name}` calls {remarks.listed(helpers)}; mend that first.")
            return
        helped = self._attempt(marked.group, program, marked.stand_ins)
        gained = helped.points > marked.best.points
        marked.remarks.append(remarks.stood_in(name, helpers, gained))
        if gained:
            marked.best = helped

    def _attempt(self, group: Group, program: Program, helpers: StandIns | None = None) -> Attempt:
        self._namespace.clear()
        self._namespace.update(self._settled)
        self._student.use(program, helpers or StandIns())
        outcomes = run_group(group, self._student, self._namespace, self._limits.seconds)
        return Attempt(program, outcomes, dict(self._namespace), self._borrowed(program))

    def _borrowed(self, program: Program) -> set[str]:
        """Ready-made solvers that the answer imports, openly or not. Scratch work may."""
        forbidden = self._rubric.guide.forbidden
        openly = {module for placed in program.core for module in placed.statement.modules}
        anywhere = {
            module for placed in self._student.loaded for module in placed.statement.modules
        }
        unseen = set() if anywhere.intersection(forbidden) else self._student.imported(forbidden)
        return openly.intersection(forbidden) | unseen

    def _answer(self, marked: Marked) -> Answer:
        name, program = marked.group.subject, marked.best.program
        others = self._rubric.master.asked.keys() - {name}
        statements = [p.statement for p in program.core if not p.statement.binds & others]
        kept = sorted(closure(statements, [name])[0])
        sources = [statements[at].source for at in kept if statements[at].kind != "import"]
        sources += [typo.source for typo in self.code.typos if typo.name == name]
        diagnosis = None
        if marked.lost_points:
            question, recorded = self._rubric.guide.questions.get(name), self._rubric.recorded
            diagnosis = undefined(name, program, self.code.typos) or explain(
                name, question, recorded, self._student, program, marked.stand_ins
            )
        return Answer(name, "\n\n\n".join(sources), diagnosis, marked.remarks)

    def _notes_on_code(self) -> list[str]:
        notes = [
            f"Code in cell {placed.cell + 1} {remarks.limit_hit(limit, self._limits)}; "
            "the rest was graded without it."
            for placed, limit in self._student.fatal.items()
        ]
        notes += [
            f"Code in cell {cell + 1} raised an error; the rest was still run."
            for cell in sorted({p.cell for p in self._student.raising if not p.given})
        ]
        used = {placed for marked in self.marked for placed in marked.best.program.steps}
        for marked in self.marked:
            name = marked.group.subject
            cells = [p.cell for p in marked.best.program.core if name in p.statement.binds]
            if not cells or cells[-1] < 0:
                continue
            origin = self._alignment.origin(cells[-1])
            if not (origin and origin.by_student):
                notes.append(f"`{name}` was found in cell {cells[-1] + 1}, not in its own cell.")
        idle = {
            placed.cell + 1
            for placed in self.code.running
            if not placed.given and placed not in used and placed.statement.kind in SCRATCH
        }
        if idle:
            shown = ", ".join(map(str, sorted(idle)[:10])) + ", …" * (len(idle) > 10)
            notes.append(f"Scratch code that no answer needs was not run (cell {shown}).")
        return notes
