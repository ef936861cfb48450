"""Other ways to read a notebook, for answers that fail when its cells run in order."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.assignment.plan import TestGroup
from autograder.notes import Note, listed, note
from autograder.recover.code import Code, LocatedStatement
from autograder.recover.program import Program, arranged, core_of, statements_of
from autograder.syntax.dependencies import BUILTINS, bound_by, closure


@dataclass(frozen=True)
class Repairs:
    """The repairs for one group of tests, each as a program that ends in those tests."""

    group: TestGroup
    code: Code
    written: Program

    def mended(self) -> Program:
        """With whatever is missing where the tests stand found elsewhere."""
        return self._until(self._place)

    def at_definition(self, mended: Program) -> Program | None:
        """Without the student's code between the function and its tests, if there is any."""
        functions = [s for s in self.core(mended) if s.statement.kind == "function"]
        cells = [s.cell for s in functions if self.group.subject in s.statement.binds]
        above = mended.before(self.group.tests[0])
        if cells and any(s.cell > cells[-1] and not s.given for s in above):
            return self._until(cells[-1])
        return None

    def at_end(self, core: list[LocatedStatement]) -> Program | None:
        """The whole notebook, if it defines part of `core` again below the tests, and unasked."""
        below = [s for s in self.code.running if not s.given and s.cell > self._place]
        involved = self.group.fetched.union(*(s.statement.reads for s in core))
        missing = self.group.fetched - bound_by(statements_of(core))
        again = bound_by(s.statement for s in below if s.statement.kind == "function") & involved
        again |= bound_by(statements_of(below)) & missing
        if not again or again & self._asked_again:
            return None
        program = self._until(math.inf)
        added = set(statements_of(self.core(program))) - set(statements_of(core))
        return program if added else None

    def core(self, program: Program) -> list[LocatedStatement]:
        """The statements that the group's names are made of."""
        return program.core(self.group.tests[-1], self.group.fetched)

    def in_later_question(self, located: LocatedStatement) -> bool:
        """Whether this stands in the answer cell of a question below the tests."""
        origin = self.code.alignment.origins[located.cell] if located.cell >= 0 else None
        cells = self.code.alignment.master.cells
        return origin is not None and origin > self._position and cells[origin].by_student

    @property
    def _position(self) -> int:
        return self.group.tests[-1].position

    @cached_property
    def _place(self) -> float:
        return max(self.code.alignment.test_place(test.position) for test in self.group.tests)

    @property
    def _asked_again(self) -> set[str]:
        """A later value of one of these names is the answer to something else."""
        below = self.code.alignment.master.cells[self._position :]
        return bound_by(s for cell in below if cell.role != "test" for s in cell.statements)

    def _until(self, last_cell: float) -> Program:
        pool = [s for s in self.code.running if s.cell <= last_cell and not s.of_test]
        pool, notes = self._with_spares(pool)
        # The student's own import may sit behind that of a library which is not installed here.
        involved = closure(statements_of(pool), self.group.fetched)[1]
        backups = [s for s in self._from_handout(involved) if s.statement.is_import]
        earlier = self.written.only(self.group.tests).tests
        places = {test: self.code.alignment.test_place(test.position) for test in earlier}
        places |= dict.fromkeys(self.group.tests, math.inf)
        program = arranged(_without_stubs(sorted({*backups, *pool})), places)
        return replace(program, forgiving=True, notes=tuple(notes))

    def _with_spares(
        self, pool: list[LocatedStatement]
    ) -> tuple[list[LocatedStatement], list[Note]]:
        """Take names that the pool lacks from further down, from text cells or from the handout."""
        notes = []
        while missing := self._missing(pool):
            # A lost import is better taken from the handout than from a later `np = 0`.
            found = [s for s in self._from_handout(missing) if s.statement.is_import]
            if found := found or self._whole_cells(self.code.running, missing):
                pass
            elif found := self._whole_cells(self.code.dormant, missing):
                notes += [note("not-code", cell=s.cell + 1) for s in found]
            elif not (found := self._from_handout(missing)):
                break
            if lost := bound_by(s.statement for s in found if s.cell < 0) & missing:
                notes.append(note("put-back", names=listed(lost)))
            pool = sorted({*pool, *found})
        return pool, notes

    def _missing(self, pool: list[LocatedStatement]) -> set[str]:
        statements, names = statements_of(pool), self.group.fetched
        return closure(statements, names)[1] - bound_by(statements) - (BUILTINS - names)

    def _whole_cells(
        self, source: list[LocatedStatement], missing: set[str]
    ) -> list[LocatedStatement]:
        """What the first cell that may define one of these names has to do with it."""
        alignment = self.code.alignment
        for located in source:
            names = bound_by([located.statement]) & missing
            if names and not located.of_test:
                origin = alignment.origins[located.cell]
                if origin is None or origin > self._position:
                    names -= self._asked_again
                if self.in_later_question(located):
                    names -= alignment.master.asked.keys()
                if names:
                    cell = [s for s in source if s.cell == located.cell]
                    users = [s for s in cell if s.statement.kind == "action"]
                    return core_of(cell, names) + [s for s in users if s.statement.reads & names]
        return []

    def _from_handout(self, names: set[str]) -> list[LocatedStatement]:
        """What the handout gives above the tests, other than the answers' placeholders."""
        cells = self.code.alignment.master.cells[: self._position]
        return [
            LocatedStatement(-1, order, statement, given=True)
            for order, (cell, statement) in enumerate(
                (cell, statement) for cell in cells for statement in cell.released_statements
            )
            if bound_by([statement]) & names and (cell.role != "test" or statement.is_import)
        ]


def _without_stubs(pool: list[LocatedStatement]) -> list[LocatedStatement]:
    """Drop the stubs of functions that are answered elsewhere."""
    answered = bound_by(statements_of(pool))
    return [s for s in pool if not (s.statement.kind == "stub" and s.statement.binds <= answered)]
