"""The moments at which a notebook may hold the answer that its author meant."""

import math
from dataclasses import dataclass

from autograder.assignment.plan import Group
from autograder.recover.alignment import CellAlignment
from autograder.recover.code import Code
from autograder.recover.program import Program, program_for


@dataclass(frozen=True)
class Readings:
    at_tests: Program  # what nbgrader would grade
    at_end: Program | None  # if a function is defined again further down
    at_definition: Program | None  # if code between the `def` and the tests has a hand in it


def readings(group: Group, code: Code, alignment: CellAlignment) -> Readings:
    def until(last_cell: float) -> Program:
        return program_for(group.uses | group.given, code, alignment.master, last_cell)

    at_tests = until(_tests_cell(group, alignment))
    if not group.final:
        return Readings(at_tests, None, None)
    at_end = until(math.inf)
    definitions = [
        placed.cell
        for placed in at_tests.core
        if placed.statement.kind == "function" and group.subject in placed.statement.binds
    ]
    at_definition = until(definitions[-1]) if definitions else at_tests
    return Readings(
        at_tests,
        at_end if _functions(at_end) - _functions(at_tests) else None,
        at_definition if at_definition.steps != at_tests.steps else None,
    )


def _tests_cell(group: Group, alignment: CellAlignment) -> float:
    """Where the tests stand; if they are gone, where the next part of the handout begins."""
    position = group.tests[-1].position
    above = [at for at in range(position) if alignment.master.cells[at].by_student]
    answer = min(alignment.copies(above[-1]), default=-1) if above else -1
    if below := [index for index in alignment.copies(position) if index > answer]:
        return below[0]
    later = enumerate(alignment.origins)
    return next((i - 1 for i, at in later if i > answer and at and at > position), math.inf)


def _functions(program: Program) -> set[str]:
    return {p.statement.source for p in program.core if p.statement.kind == "function"}
