"""Which statements a set of names depends on."""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence

from autograder.syntax.statements import Statement

BUILTINS = frozenset(dir(builtins)) | {"display", "get_ipython"}


def closure(statements: Sequence[Statement], names: Iterable[str]) -> tuple[set[int], set[str]]:
    """The positions of the statements that define `names`, and every name that those involve."""
    writers = defaultdict(list)
    for position, statement in enumerate(statements):
        for name in statement.writes:
            writers[name].append(position)
    kept: set[int] = set()
    needed = set(names)
    waiting = list(needed)
    while waiting:
        for position in writers[waiting.pop()]:
            if position not in kept:
                kept.add(position)
                waiting += statements[position].reads - needed
                needed |= statements[position].reads
    return kept, needed


def closure_with_changes(
    statements: Sequence[Statement], names: Iterable[str], fixed: Iterable[str] = ()
) -> tuple[set[int], set[str]]:
    """As `closure`, with the statements that may change that data or draw from its random stream.

    The names in `fixed` are known not to change.
    """
    changers: set[int] = set()
    while True:
        reads = (name for position in changers for name in statements[position].reads)
        kept, needed = closure(statements, [*names, *reads])
        actions = [statements[p] for p in kept | changers if statements[p].kind == "action"]
        # A function that alters a global counts as data: calling it changes something.
        data = {name for a in actions for name in a.binds if name in needed or a.alters}
        data.difference_update(fixed)
        random = any("random" in statements[p].source for p in kept)
        found = {
            position
            for position, statement in enumerate(statements)
            if statement.kind == "action"
            and (statement.reads & data or (random and "random" in statement.source))
        }
        if found <= changers:
            return kept | changers, needed
        changers |= found


def bound_by(statements: Iterable[Statement]) -> set[str]:
    """The names that these really define. A stub is a placeholder, not a definition."""
    return {name for s in statements if s.kind != "stub" for name in s.binds}
