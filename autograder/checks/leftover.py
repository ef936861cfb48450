"""Code that never runs, because the stub's `raise NotImplementedError()` still stands above it."""

import ast
import textwrap

from .diagnosis import Finding

LEFTOVER = Finding(
    "leftover-raise",
    "The line `raise NotImplementedError()` is still there. It ends the function, so the code "
    "below it never runs. Delete that line once your own code is in place.",
)


def has_unreached_code(source: str) -> bool:
    """Whether a statement follows that line, in the same block."""
    blocks = [getattr(node, "body", None) for node in ast.walk(ast.parse(textwrap.dedent(source)))]
    return any(
        isinstance(statement, ast.Raise) and "NotImplementedError" in ast.unparse(statement)
        for block in blocks
        if isinstance(block, list)
        for statement in block[:-1]
    )
