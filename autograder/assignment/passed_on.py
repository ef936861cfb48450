"""The handout's functions that tests only pass on, as in `integrate(square, 0, 1)`.

The student's process has these too. Passing its own copy saves a round trip for each call, and
gives nothing away: the code is public, and the test never calls it.
"""

import ast
from collections import Counter
from collections.abc import Iterator

from autograder.assignment.master import Master
from autograder.syntax.dependencies import BUILTINS, TIDY_MODULES, only_defines
from autograder.syntax.statements import Statement


def only_passed_on(master: Master) -> set[str]:
    """Locked functions that keep no record of their calls, and go only to the answers."""
    imported = {name for s in master.statements if s.is_import for name in s.binds}
    bindings = Counter(name for s in master.statements if not s.is_import for name in s.binds)
    fixed = (imported | BUILTINS) - bindings.keys()
    names = {
        name
        for cell in master.cells
        if cell.role == "given" and cell.locked
        for s in cell.released_statements
        if s.kind == "function" and s.reads <= fixed and only_defines(s, TIDY_MODULES)
        for name in s.binds
        if bindings[name] == 1
    }
    authors = [s for cell in master.cells if not cell.by_student for s in cell.statements]
    users = [statement for statement in authors if statement.reads & names]
    used = {name for s in users for name in s.reads & names}
    return used.difference(*(_other_uses(s, master.functions) for s in users))


def _other_uses(statement: Statement, answers: frozenset[str]) -> Iterator[str]:
    """The names that stand anywhere but as an argument of one of the `answers`."""
    nodes = list(ast.walk(ast.parse(statement.source)))
    calls = [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") in answers]
    passed = {node for call in calls for node in (*call.args, *(k.value for k in call.keywords))}
    return (node.id for node in nodes if isinstance(node, ast.Name) and node not in passed)
