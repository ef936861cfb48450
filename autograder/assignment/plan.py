"""Sort a master's tests by what they are about, and find what each needs from the student."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from autograder.assignment.master import Master, MasterCell
from autograder.syntax.dependencies import closure, closure_with_changes
from autograder.syntax.statements import Statement

DEFINITION = re.compile(r"@|(?:def|class)\s")
LOOK_UP_BY_TEXT = {"eval", "exec", "globals", "locals", "vars", "dir"}
METHOD_CALL = re.compile(r"^\s*(\w+)\.\w+\(", re.M)


@dataclass(frozen=True)
class Test:
    id: str
    label: str
    cell: MasterCell
    position: int  # of its cell in the master
    prelude: tuple[Statement, ...]  # what the judge must run of the cells since the last test
    uses: frozenset[str]  # the names that come from the student
    subject: str
    section: int  # how many times the student's names have been set above it
    given: frozenset[str]  # the handout's variables that the student's code may have changed
    editable: frozenset[str]  # those of them in cells that are not locked
    shared: frozenset[str]  # globals that both this test and the answer's functions use
    seeded: bool  # the tests seed the global random generators


@dataclass(frozen=True)
class Group:
    """Tests in a row about one function or variable."""

    subject: str
    tests: tuple[Test, ...]
    final: bool  # the master does not define the subject again further down

    @property
    def max_points(self) -> float:
        return sum(test.cell.points for test in self.tests)

    @property
    def uses(self) -> frozenset[str]:
        return frozenset().union(*(test.uses for test in self.tests))

    @property
    def given(self) -> frozenset[str]:
        return frozenset().union(*(test.given for test in self.tests))


def plan_tests(master: Master) -> list[Group]:
    groups = []
    for (subject, _), members in groupby(_tests(master), lambda t: (t.subject, t.section)):
        tests = tuple(members)
        below = master.cells[tests[-1].position :]
        again = any(subject in s.binds for c in below if c.role != "test" for s in c.statements)
        groups.append(Group(subject, tests, final=not again))
    return groups


@dataclass
class _Walk:
    """What is known on reaching a cell of the master."""

    theirs: dict[str, None] = field(default_factory=dict)  # names set by answers, oldest first
    answers: list[Statement] = field(default_factory=list)
    ours: list[Statement] = field(default_factory=list)  # through which a test may reach theirs
    prelude: list[Statement] = field(default_factory=list)
    variables: dict[str, MasterCell] = field(default_factory=dict)  # ours, by where last set
    section: int = 0


def _tests(master: Master) -> list[Test]:
    needed_by_judge = _needed_by_judge(master)
    tests, walk = [], _Walk()
    for position, cell in enumerate(master.cells):
        if cell.role == "test":
            tests.append(_test(master, position, walk))
            walk.ours += [s for s in cell.statements if s.kind == "function"]
            walk.prelude = []
        for statement in cell.statements:
            if _is_theirs(cell, statement):
                walk.answers.append(statement)
                walk.section += 1
                for name in sorted(_set_by(statement, master)):
                    walk.theirs.pop(name, None)
                    walk.theirs[name] = None
                continue
            walk.variables |= dict.fromkeys(_variables(statement), cell)
            if cell.role != "test" and statement in needed_by_judge:
                walk.prelude.append(statement)
                walk.ours.append(statement)
                walk.section += bool(_set_by(statement, master) & walk.theirs.keys())
                for name in statement.binds - statement.reads:
                    walk.theirs.pop(name, None)
    return tests


def _test(master: Master, position: int, walk: _Walk) -> Test:
    cell = master.cells[position]
    own = {name for s in cell.statements for name in s.binds}
    reads = {name for s in cell.statements for name in s.reads}
    if reads & LOOK_UP_BY_TEXT:
        reads |= set(re.findall(r"\w+", cell.full.source))
    helpers = [s for s in walk.ours if not s.binds & (own | walk.theirs.keys())]
    reached = closure(helpers, reads)[1]
    about = [name for name in walk.theirs if name in reached]
    uses = (reached | {name for s in walk.prelude for name in s.reads}) & walk.theirs.keys()
    behind = closure(walk.answers + walk.ours, uses)[1] - walk.theirs.keys()
    handouts = {n: c for n, c in walk.variables.items() if c.role != "test" and n in reached - own}
    editable = {name for name, origin in handouts.items() if not origin.grade_id}
    set_here = {name for s in cell.statements for name in _variables(s)}
    return Test(
        master.key(cell),
        _label(cell),
        cell,
        position,
        # What the handout does to the student's variables is done in the student's process.
        prelude=tuple(s for s in walk.prelude if not _set_by(s, master) & uses),
        uses=frozenset(uses),
        subject=([name for name in about if name not in own] or about or [""])[-1],
        section=walk.section,
        given=frozenset(handouts.keys() & (behind | editable) - uses),
        editable=frozenset(editable),
        shared=frozenset(behind & (walk.variables.keys() & reached | set_here)),
        seeded=any(c.role == "test" and "seed(" in c.full.source for c in master.cells),
    )


def _variables(statement: Statement) -> frozenset[str]:
    is_data = statement.kind in ("action", "constant") and not DEFINITION.match(statement.source)
    return statement.binds if is_data else frozenset()


def _is_theirs(cell: MasterCell, statement: Statement) -> bool:
    return cell.by_student and statement.kind not in ("import", "star_import")


def _set_by(statement: Statement, master: Master) -> set[str]:
    """`items.sort()` in an answer makes `items` the student's, though it binds nothing."""
    if statement.kind != "action" or DEFINITION.match(statement.source):
        return set(statement.binds)
    modules = {n for c in master.cells for s in c.statements if s.kind == "import" for n in s.binds}
    called = statement.reads.intersection(METHOD_CALL.findall(statement.source))
    return set(statement.writes | called) - modules


def _needed_by_judge(master: Master) -> set[Statement]:
    """Demonstrations and visible checks are left out, which saves most of a notebook's time."""
    cells = [cell for cell in master.cells if cell.role != "test"]
    given = [s for cell in cells for s in cell.statements if not _is_theirs(cell, s)]
    names: set[str] = set()
    for cell in master.cells:
        defined: set[str] = set()
        for statement in cell.statements if cell.role == "test" else ():
            # `x = x + 1` needs an earlier x, but a loop sets its variables before it reads them.
            inner = statement.binds if "\n" in statement.source else frozenset()
            names |= statement.reads - defined - inner
            defined |= statement.binds
    kept, _ = closure_with_changes(given, names)
    return {s for p, s in enumerate(given) if p in kept or s.kind == "star_import"}


def _label(cell: MasterCell) -> str:
    """The comment or docstring that opens the visible part of the cell."""
    first = cell.released.source.strip().partition("\n")[0]
    return (first.strip("#\"' ") if first[:1] in "#\"'" else "") or cell.grade_id
