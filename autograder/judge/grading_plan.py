"""All that a judge knows of one master before it sees a student."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.assignment.master import Master
from autograder.assignment.plan import PlannedTest, TestGroup, grouped, is_seeded
from autograder.authoring.guide import Guide
from autograder.config import Settings
from autograder.judge.student_process import StandIns
from autograder.syntax.cells import joined
from autograder.syntax.dependencies import closure

# Raising one of their exceptions would skip a test, or stop the judge.
NEVER_KNOWN = {"unittest", "pytest", "_pytest", "nose", "autograder"}
DRAWS = re.compile(r"\b(?:plt|sns|pylab|ax\w*)(?:\[.*?\])?\.\w+\(|\.(?:plot|hist|boxplot)\b")


@dataclass(frozen=True)
class GradingPlan:
    """A master's tests, with the author's guide and the course's settings."""

    master: Master
    tests: list[PlannedTest]
    guide: Guide
    recorded: Callable[[], dict[str, Any]]  # slow the first time, and full marks never need it
    settings: Settings
    innocent: frozenset[str] | None = None  # what looks like tampering in the solution itself

    @cached_property
    def groups(self) -> list[TestGroup]:
        """The tests, by what they are about."""
        return grouped(self.tests)

    @cached_property
    def seeded(self) -> bool:
        """Whether the tests and the student's code draw from one random stream."""
        return is_seeded(self.master)

    @cached_property
    def imports(self) -> list[str]:
        """Whatever the master imports, by dotted name."""
        return sorted({name for statement in self.master.statements for name in statement.imports})

    @cached_property
    def libraries(self) -> frozenset[str]:
        """The packages whose classes and exceptions a test is to recognise."""
        packages = {name.partition(".")[0] for name in self.imports}
        return frozenset(packages | {"builtins", "numpy"}) - NEVER_KNOWN

    @cached_property
    def plots(self) -> dict[int, int]:
        """The cells that show an answer's plot, each with that answer's cell, by position."""
        plots, drawing = {}, dict[str, int]()
        for position, cell in enumerate(self.master.cells):
            if cell.by_student and DRAWS.search(joined(cell.statements)):
                plots[position] = position
                functions = [
                    s for s in cell.statements if s.is_definition and DRAWS.search(s.source)
                ]
                drawing |= {name: position for function in functions for name in function.binds}
            elif called := [n for s in cell.released_statements for n in s.reads if n in drawing]:
                plots[position] = drawing[min(called)]
        return plots

    def helpers(self, name: str) -> set[str]:
        """The other answers that this one is meant to call, directly or not."""
        question = self.guide.questions.get(name)
        direct = question.needs if question else ()
        return set(direct).union(*map(self.helpers, direct))

    def stand_ins(self, names: Iterable[str]) -> StandIns:
        """The master's own versions of these functions."""
        cells = [cell for cell in self.master.cells if cell.role != "test"]
        statements = [statement for cell in cells for statement in cell.statements]
        kept = sorted(closure(statements, names)[0])
        return StandIns(frozenset(names), joined(statements[at] for at in kept))
