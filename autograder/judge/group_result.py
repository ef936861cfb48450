"""Where one group of tests stands, as the steps of grading go over it."""

from dataclasses import dataclass, field
from functools import cached_property

from autograder.assignment.plan import TestGroup
from autograder.judge.runner import Run
from autograder.judge.student_process import StandIns
from autograder.notes import Note
from autograder.recover.code import LocatedStatement


@dataclass(frozen=True)
class GroupRun:
    """A group's share of a run."""

    group: TestGroup
    run: Run

    @property
    def points(self) -> float:
        """What the group's tests earned."""
        return sum(self.run.results[test].points for test in self.group.tests)

    @property
    def lost_points(self) -> bool:
        """A test that is worth nothing loses nothing."""
        return any(self.run.results[test].points < test.cell.points for test in self.group.tests)

    @cached_property
    def core(self) -> list[LocatedStatement]:
        """The statements that the answer is made of."""
        return self.run.program.core(self.group.tests[-1], self.group.fetched)


@dataclass
class GroupResult:
    """The run that counts, and what is to be said about it."""

    best: GroupRun
    notes: list[Note] = field(default_factory=list)
    concerns: list[Note] = field(default_factory=list)
    remarks: list[Note] = field(default_factory=list)  # shown beside the answer
    stand_ins: StandIns = field(default_factory=StandIns)  # for its wrong helpers
    fails_a_caller: bool = False

    @property
    def subject(self) -> str:
        """The function or variable that the tests are about."""
        return self.best.group.subject
