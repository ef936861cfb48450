"""Choose the statements to run, so that some names are defined as the student meant them."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

from autograder.assignment.master import Master
from autograder.recover.code import Code, LocatedStatement
from autograder.syntax.dependencies import BUILTINS, bound_by, closure, closure_with_changes
from autograder.syntax.statements import Statement


@dataclass(frozen=True)
class Program:
    steps: tuple[LocatedStatement, ...]  # to run, in order
    core: tuple[LocatedStatement, ...]  # those that the names are made of
    names: frozenset[str]  # every name that the core involves
    notes: tuple[str, ...]


def program_for(names: Iterable[str], code: Code, master: Master, last_cell: float) -> Program:
    """As the notebook stands at `last_cell`, with whatever is missing there found elsewhere."""
    names = frozenset(names)
    pool = [placed for placed in code.running if placed.cell <= last_cell]
    missing = _missing(pool, names)
    # A lost import is better taken from the handout than from a later `np = 0`.
    imported = bound_by(s for s in master.released_statements if s.kind == "import")
    further = [s for s in _plain(code.running) if s.kind == "import" or not s.binds & imported]
    if missing & bound_by(further):
        pool = code.running
    pool, notes = _with_spares(pool, names, code.dormant, master)
    # What scratch code did with a name before its `def` matters only if the answer keeps it.
    for only_definitions in (True, False):
        kept = _without_replaced(pool, only_definitions)
        if all(kept[at].statement.kind != "action" for at in closure(_plain(kept), names)[0]):
            break
    pool = kept
    statements = _plain(pool)
    core, involved = closure(statements, names)
    unknown = involved - bound_by(statements) - BUILTINS
    stars = {at for at, statement in enumerate(statements) if statement.kind == "star_import"}
    for at in stars:  # what a library that is already loaded provides is no mystery
        unknown -= set(dir(sys.modules.get(statements[at].source.split()[1])))
    if not unknown and all(_only_defines(statements[at]) for at in core):
        steps = core | stars
    else:
        steps = _everything_that_may_matter(pool, names, master) | stars
    # The student's own import may sit behind that of a library which is not installed here.
    backups = [p for p in _from_handout(master, involved & imported, False) if p not in pool]
    return Program(
        (*backups, *(pool[at] for at in sorted(steps))),
        tuple(pool[at] for at in sorted(core | stars if unknown else core)),
        frozenset(involved),
        tuple(notes),
    )


def _plain(pool: Iterable[LocatedStatement]) -> list[Statement]:
    return [placed.statement for placed in pool]


def _missing(pool: list[LocatedStatement], names: frozenset[str]) -> set[str]:
    statements = _plain(pool)
    return closure(statements, names)[1] - bound_by(statements) - (BUILTINS - names)


def _with_spares(
    pool: list[LocatedStatement],
    names: frozenset[str],
    dormant: list[LocatedStatement],
    master: Master,
) -> tuple[list[LocatedStatement], list[str]]:
    """Take names that no code cell defines from text cells, or else from the handout."""
    notes = []
    while missing := _missing(pool, names):
        if found := [placed for placed in dormant if bound_by([placed.statement]) & missing]:
            notes += [
                f"Cell {p.cell + 1} would not have run as code; it was read as code." for p in found
            ]
        elif found := _from_handout(master, missing, tests=False):
            lost = ", ".join(f"`{name}`" for name in sorted(bound_by(_plain(found)) & missing))
            notes.append(f"The handout's definition of {lost} was missing and was put back.")
        elif not (found := _from_handout(master, missing - names, tests=True)):
            break
        pool = sorted({*pool, *found}, key=lambda placed: (placed.cell, placed.order))
    return pool, notes


def _from_handout(master: Master, missing: set[str], tests: bool) -> list[LocatedStatement]:
    statements = [(cell, s) for cell in master.cells for s in cell.released_statements]
    return [
        LocatedStatement(-1, order, statement, given=True)
        for order, (cell, statement) in enumerate(statements)
        if (cell.role == "test") == tests and bound_by([statement]) & missing
    ]


def _without_replaced(
    pool: list[LocatedStatement], only_definitions: bool
) -> list[LocatedStatement]:
    """Drop stubs that were answered elsewhere, and whatever a later `def` replaces unused."""
    answered = bound_by(_plain(pool))
    redefined: set[str] = set()
    kept = []
    for placed in reversed(pool):
        statement = placed.statement
        if statement.binds and statement.binds <= (
            answered if statement.kind == "stub" else redefined
        ):
            continue
        kept.append(placed)
        if statement.kind == "function":
            redefined |= statement.binds
        if statement.kind == "function" or (statement.binds and not only_definitions):
            redefined -= statement.reads
    return kept[::-1]


def _only_defines(statement: Statement) -> bool:
    """True if no other statement can have a hand in what this one defines."""
    return statement.kind != "action" and all(map(_is_installed, statement.modules))


@cache
def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ValueError:  # `__main__`
        return False


def _everything_that_may_matter(
    pool: list[LocatedStatement], names: frozenset[str], master: Master
) -> set[int]:
    """All that the student wrote, and as much of the handout's code as that relies on."""
    statements = _plain(pool)
    own = {at for at, p in enumerate(pool) if not p.given and p.statement.kind != "import"}
    reads = {name for at in own for name in statements[at].reads}
    return own | closure_with_changes(statements, names | reads, fixed=master.functions)[0]
