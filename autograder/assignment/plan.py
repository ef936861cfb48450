"""Sort a master's tests by what they are about, and find what each needs from the student."""

import ast
import re
from dataclasses import dataclass
from itertools import groupby

from autograder.assignment.master import Master, MasterCell
from autograder.syntax.dependencies import closure, closure_with_changes
from autograder.syntax.statements import Statement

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
    section: int  # how many answer cells stand above it


@dataclass(frozen=True)
class Group:
    """Tests in a row about one function or variable."""

    subject: str
    tests: tuple[Test, ...]
    final: bool  # the master does not define the subject again further down

    @property
    def uses(self) -> frozenset[str]:
        return frozenset().union(*(test.uses for test in self.tests))


def plan_tests(master: Master) -> list[Group]:
    groups = []
    for (subject, _), members in groupby(_tests(master), lambda t: (t.subject, t.section)):
        tests = tuple(members)
        below = master.cells[tests[-1].position :]
        again = any(subject in s.binds for c in below if c.by_student for s in c.statements)
        groups.append(Group(subject, tests, final=not again))
    return groups


def _tests(master: Master) -> list[Test]:
    needed_by_judge = _needed_by_judge(master)
    tests = []
    theirs: dict[str, None] = {}  # names last set by an answer cell, oldest first
    ours: list[Statement] = []  # through which a test may reach those names
    prelude: list[Statement] = []
    section = 0
    for position, cell in enumerate(master.cells):
        section += cell.by_student
        if cell.role == "test":
            own = {name for s in cell.statements for name in s.binds}
            reads = {name for s in cell.statements for name in s.reads}
            helpers = [s for s in ours if not s.binds & (own | theirs.keys())]
            reached = closure(helpers, reads)[1]
            about = [name for name in theirs if name in reached]
            subject = ([name for name in about if name not in own] or about or [""])[-1]
            uses = (reached | {name for s in prelude for name in s.reads}) & theirs.keys()
            # What the handout does to the student's variables is done in the student's process.
            ahead = tuple(s for s in prelude if not _set_by(s, master) & uses)
            details = (cell, position, ahead, frozenset(uses), subject, section)
            tests.append(Test(master.key(cell), _label(cell), *details))
            ours += [s for s in cell.statements if s.kind == "function"]
            prelude = []
        for statement in cell.statements:
            if _is_theirs(cell, statement):
                for name in sorted(_set_by(statement, master)):
                    theirs.pop(name, None)
                    theirs[name] = None
            elif cell.role != "test" and statement in needed_by_judge:
                prelude.append(statement)
                ours.append(statement)
                for name in statement.binds - statement.reads:
                    theirs.pop(name, None)
    return tests


def _is_theirs(cell: MasterCell, statement: Statement) -> bool:
    return cell.by_student and statement.kind not in ("import", "star_import")


def _set_by(statement: Statement, master: Master) -> set[str]:
    """`items.sort()` in an answer makes `items` the student's, though it binds nothing."""
    if statement.kind != "action" or isinstance(
        ast.parse(statement.source).body[0], ast.FunctionDef
    ):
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
