"""A notebook as the steps to take: its statements in order, with the tests where they stand."""

import re
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.assignment.plan import PlannedTest
from autograder.notes import Note
from autograder.recover.code import Code, LocatedStatement
from autograder.syntax.dependencies import BUILTINS, bound_by, closure, only_defines
from autograder.syntax.statements import Statement

Step = LocatedStatement | PlannedTest
SETTING = re.compile(r"\b(?:setrecursionlimit|seterr|set_printoptions)\(")  # felt by every function


@dataclass(frozen=True, eq=False)
class Program:
    """What one process runs."""

    steps: tuple[Step, ...]
    skipped: frozenset[LocatedStatement] = frozenset()  # these can have no hand in a result
    forgiving: bool = False  # a cell goes on past an error, and what came too early is tried again
    with_visible_tests: bool = False  # in place of the whole tests
    notes: tuple[Note, ...] = ()

    @cached_property
    def tests(self) -> list[PlannedTest]:
        """In the order in which they run."""
        return [step for step in self.steps if isinstance(step, PlannedTest)]

    @cached_property
    def imports(self) -> set[str]:
        """What the statements that run import, by dotted name."""
        located = [step for step in self.steps if isinstance(step, LocatedStatement)]
        return {name for step in located if self.runs(step) for name in step.statement.imports}

    @property
    def modules(self) -> set[str]:
        """The packages among `imports`."""
        return {name.partition(".")[0] for name in self.imports}

    def runs(self, located: LocatedStatement) -> bool:
        """Whether this step is taken."""
        return located not in self.skipped and (self.with_visible_tests or not located.of_test)

    def opens_cell(self, located: LocatedStatement) -> bool:
        """A test enters its own cell in `In`, so the imports that run ahead of it must not."""
        return self.with_visible_tests or not located.in_test_cell

    def unabridged(self) -> Program:
        """With nothing skipped."""
        return replace(self, skipped=frozenset())

    def public(self) -> Program:
        """As the student can run it."""
        return replace(self, with_visible_tests=True)

    def only(self, tests: Iterable[PlannedTest]) -> Program:
        """With these tests, and the earlier ones that could have a hand in their results."""
        wanted, kept, needs_earlier = set(tests), list[Step](), False
        if wanted.issuperset(self.tests):
            return self
        for step in reversed(self.steps):
            if isinstance(step, PlannedTest) and step in wanted:
                kept.append(step)
                needs_earlier |= not step.independent
            elif kept and (needs_earlier or isinstance(step, LocatedStatement)):
                kept.append(step)
        return replace(self, steps=tuple(reversed(kept)))

    def before(self, test: PlannedTest) -> list[LocatedStatement]:
        """The statements that stand before this test."""
        steps = self.steps[: self._places[test]]
        return [step for step in steps if isinstance(step, LocatedStatement) and not step.of_test]

    def core(self, test: PlannedTest, names: Collection[str]) -> list[LocatedStatement]:
        """The statements that these names are made of when this test runs."""
        return core_of(self.before(test), names)

    def rebound(self, test: PlannedTest) -> frozenset[str]:
        """The locked variables of this test's that the student has swapped for others."""
        return test.locked.intersection(name for s in self._own(test) for name in s.binds)

    def shadowed(self, test: PlannedTest) -> set[str]:
        """The test's own names, and its locked variables, that the student's code sets as well."""
        own = [statement for statement in self._own(test) if not statement.is_import]
        bound = {name for s in own for name in (s.writes if s.is_definition else s.binds)}
        return (bound & test.trusted) | self.rebound(test)

    def entangled(self, test: PlannedTest) -> bool:
        """Whether the test and the student's code share more names than the solution does."""
        read = test.private & test.trusted
        stray = (s.reads & (test.private if s.is_definition else read) for s in self._own(test))
        return any(stray) or bool(self.shadowed(test))

    def borrowed(self, test: PlannedTest) -> list[str]:
        """What the test leaves behind for statements below it that use it."""
        below = self.steps[self._places[test] :] if test.lent else ()
        running = [s for s in below if isinstance(s, LocatedStatement) and self.runs(s)]
        return sorted(test.lent.intersection(name for s in running for name in s.statement.reads))

    @cached_property
    def _places(self) -> dict[PlannedTest, int]:
        return {step: at for at, step in enumerate(self.steps) if isinstance(step, PlannedTest)}

    @cached_property
    def _own_steps(self) -> list[tuple[int, Statement]]:
        located = [(at, s) for at, s in enumerate(self.steps) if isinstance(s, LocatedStatement)]
        return [(at, step.statement) for at, step in located if not step.given]

    def _own(self, test: PlannedTest) -> list[Statement]:
        return [statement for at, statement in self._own_steps if at < self._places[test]]


def as_written(tests: list[PlannedTest], code: Code) -> Program:
    """The notebook as nbgrader runs it, down to the last test."""
    places = {test: code.alignment.test_place(test.position) for test in tests}
    last = max(places.values(), default=-1)
    return arranged([s for s in code.running if s.cell <= last], places)


def with_demonstrations(code: Code, cells: Collection[int]) -> Program:
    """The whole notebook as the student runs it. Only in `cells` do its demonstrations run."""
    return Program(tuple(_all_but_checks(code.running, cells)), with_visible_tests=True)


def arranged(pool: list[LocatedStatement], places: Mapping[PlannedTest, float]) -> Program:
    """Each test goes after the cell that is its place."""

    def place(step: Step) -> tuple[float, int, int]:
        if isinstance(step, PlannedTest):
            return places[step], 1, step.position
        return step.cell, 0, step.order

    pool = _all_but_checks(pool)
    steps: list[Step] = [*pool, *places]
    return Program(tuple(sorted(steps, key=place)), frozenset(_skippable(pool, list(places))))


def statements_of(pool: Iterable[LocatedStatement]) -> list[Statement]:
    """Without their places."""
    return [located.statement for located in pool]


def core_of(pool: list[LocatedStatement], names: Collection[str]) -> list[LocatedStatement]:
    """The statements that define these names, with each star import that may supply one."""
    statements = statements_of(pool)
    kept, involved = closure(_without_replaced(statements, names), names)
    stars = {at: s for at, s in enumerate(statements) if s.kind == "star_import"}
    unknown = involved - bound_by(statements) - BUILTINS if stars else set()
    for star in stars.values():  # what a library that is already loaded provides is no mystery
        unknown.difference_update(*(dir(sys.modules.get(module)) for module in star.imports))
    return [pool[at] for at in sorted(kept | stars.keys() if unknown else kept)]


def _without_replaced(statements: list[Statement], names: Collection[str]) -> list[Statement]:
    """What a name was before its last `def` is no part of the answer, unless that keeps it."""
    last = {name: at for at, s in enumerate(statements) if s.kind == "function" for name in s.binds}
    live = list(statements)
    for at, statement in enumerate(statements):
        if statement.binds and all(last.get(name, 0) > at for name in statement.binds):
            live[at] = replace(statement, binds=frozenset())
    actions = [at for at in closure(live, names)[0] if live[at].kind == "action"]
    keeps_one = any(last.get(name, 0) > at for at in actions for name in live[at].reads)
    return statements if keeps_one else live


def _skippable(pool: list[LocatedStatement], tests: list[PlannedTest]) -> set[LocatedStatement]:
    """All that the tests do not need; nothing, if leaving it out could change a result."""
    if not all(test.independent and not test.inside and not test.reads_files for test in tests):
        return set()
    rest = [located for located in pool if not located.of_test]
    statements = statements_of(rest)
    if any(SETTING.search(s.source) for s in statements if s.kind == "action"):
        return set()
    kept, involved = closure(statements, frozenset().union(*(test.fetched for test in tests)))
    kept |= {at for at, statement in enumerate(statements) if statement.kind == "star_import"}
    defined = {name for at in kept for name in statements[at].binds}
    if involved - defined - BUILTINS or not all(only_defines(statements[at]) for at in kept):
        return set()
    # An error further up a cell would keep the definition from running.
    last = {rest[at].cell: rest[at].order for at in sorted(kept)}
    above = [s for s in rest if s.order < last.get(s.cell, 0)]
    if any(located.statement.kind == "action" for located in above):
        return set()
    return set(pool).difference(rest[at] for at in kept)


def _all_but_checks(
    pool: list[LocatedStatement], spared: Collection[int] = ()
) -> list[LocatedStatement]:
    """The handout's visible checks, and the demonstrations that wait on them, change nothing."""
    checks = bound_by(s.statement for s in pool if s.given and s.statement.imports_visible_checks)
    own_uses = any(s.statement.reads & checks for s in pool if not s.given or s.cell in spared)
    unused = set() if own_uses else checks
    return [
        s
        for s in pool
        if s.cell in spared
        or not (s.given and (s.statement.reads & checks or s.statement.binds & unused))
    ]
