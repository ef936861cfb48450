"""Tests that would look at a proxy, not at the work, and so pass whatever was handed in."""

import ast
import re
from collections.abc import Iterator

from autograder.assignment.master import Master

OBSTACLES = {
    r"\b(?:inspect|dis)\.|\bgetsource\b|\b__(?:code|doc|defaults|annotations|globals)__\b": (
        "it looks at a function's source, signature or docstring"
    ),
    r"\b(?:doctest|testmod|run_docstring_examples)\b": "doctests are in the student's docstrings",
    r"\b(?:may_share_memory|shares_memory)\b|\.(?:base|owndata)\b": "arrays cross as copies",
    r"\bpatch(?:\.object)?\((?!['\"]sys\.stdout)": "a patch does not reach the student's process",
    r"\b(?:In|Out|_ih)\[": "the notebook's history is not kept",
}


def obstacles(master: Master) -> Iterator[str]:
    for cell in master.cells:
        # Unparsed, so that a word in a comment does not count.
        code = "\n".join(ast.unparse(ast.parse(s.source)) for s in cell.statements)
        for pattern, reason in OBSTACLES.items():
            if cell.role == "test" and re.search(pattern, code):
                yield f"the test in cell {master.key(cell)!r} cannot cross: {reason}"
