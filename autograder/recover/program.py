"""Choose the statements to run, so that some names are defined as the student meant them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

from autograder.assignment.master import Master
from autograder.recover.code import Code, Placed
from autograder.syntax.dependencies import BUILTINS, bound_by, closure, closure_with_changes
from autograder.syntax.statements import Statement


@dataclass(frozen=True)
class Program:
    steps: tuple[Placed, ...]  # to run, in order
    core: tuple[Placed, ...]  # those that the names are made of
    names: frozenset[str]  # every name that the core involves
    notes: tuple[str, ...]


def program_for(names: Iterable[str], code: Code, master: Master, last_cell: float) -> Program:
    """As the notebook stands at `last_cell`, with whatever is missing there found elsewhere."""
    names = frozenset(names)
    pool = [placed for placed in code.running if placed.cell <= last_cell]
    missing = _missing(pool, names)
    if missing & bound_by(_plain(code.running)):
        pool = code.running
    pool, notes = _with_spares(pool, names, code.dormant, master)
    pool = _without_replaced(pool)
    statements = _plain(pool)
    core, involved = closure(statements, names)
    unknown = involved - bound_by(statements) - BUILTINS
    stars = {at for at, statement in enumerate(statements) if statement.kind == "star_import"}
    if not unknown and all(_only_defines(statements[at]) for at in core):
        steps = core | stars
    else:
        steps = _everything_that_may_matter(pool, names, master) | stars
    return Program(
        tuple(pool[at] for at in sorted(steps)),
        tuple(pool[at] for at in sorted(core | stars if unknown else core)),
        frozenset(involved),
        tuple(notes),
    )


def _plain(pool: Iterable[Placed]) -> list[Statement]:
    return [placed.statement for placed in pool]


def _missing(pool: list[Placed], names: frozenset[str]) -> set[str]:
    statements = _plain(pool)
    return closure(statements, names)[1] - bound_by(statements) - (BUILTINS - names)


def _with_spares(
    pool: list[Placed], names: frozenset[str], dormant: list[Placed], master: Master
) -> tuple[list[Placed], list[str]]:
    """Take names that no code cell defines from text cells, or else from the handout."""
    notes = []
    while missing := _missing(pool, names):
        if found := [placed for placed in dormant if bound_by([placed.statement]) & missing]:
            notes += [f"Cell {p.cell + 1} was not a code cell; it was read as one." for p in found]
        elif found := _from_handout(master, missing):
            lost = ", ".join(f"`{name}`" for name in sorted(bound_by(_plain(found)) & missing))
            notes.append(f"The handout's definition of {lost} was missing and was put back.")
        else:
            break
        pool = sorted({*pool, *found}, key=lambda placed: (placed.cell, placed.order))
    return pool, notes


def _from_handout(master: Master, missing: set[str]) -> list[Placed]:
    cells = [cell for cell in master.cells if cell.role != "test"]
    statements = [statement for cell in cells for statement in cell.released_statements]
    return [
        Placed(-1, order, statement, given=True)
        for order, statement in enumerate(statements)
        if bound_by([statement]) & missing
    ]


def _without_replaced(pool: list[Placed]) -> list[Placed]:
    """Drop stubs that were answered elsewhere, and drafts that a later `def` replaces unused."""
    answered = bound_by(_plain(pool))
    redefined: set[str] = set()
    kept = []
    for placed in reversed(pool):
        statement = placed.statement
        replaced = {"stub": answered, "function": redefined}.get(statement.kind)
        if replaced is not None and statement.binds <= replaced:
            continue
        kept.append(placed)
        if statement.kind == "function":
            redefined |= statement.binds
        if statement.binds:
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
    pool: list[Placed], names: frozenset[str], master: Master
) -> set[int]:
    """All that the student wrote, and as much of the handout's code as that relies on."""
    statements = _plain(pool)
    own = {at for at, p in enumerate(pool) if not p.given and p.statement.kind != "import"}
    reads = {name for at in own for name in statements[at].reads}
    return own | closure_with_changes(statements, names | reads, fixed=master.functions)[0]
