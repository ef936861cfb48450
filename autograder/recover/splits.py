"""Put functions that were cut across cells together again, even if the parts were moved."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from textwrap import indent

from autograder.syntax.cells import WRAPPING_MAGIC, as_python
from autograder.syntax.dependencies import BUILTINS, bound_by

OPENS_FUNCTION = re.compile(r"^(?:def|class)\s", re.M)
FIRST_CODE_LINE = re.compile(r"^([ \t]*)([^\s#].*)", re.M)
STANDS_ALONE = ("def ", "class ", "import ", "from ", "@", "%", "!")
# Every head is tried with every tail, so their number and size are bounded.
MAX_PARTS = 12
MAX_CHARACTERS = 10_000


def rejoin(texts: dict[int, str], known: set[str], asked: frozenset[str]) -> list[tuple[int, int]]:
    """Append each tail to its head in `texts`, and return the pairs of cells.

    `known` has the global names that the handout defines, and `asked` the functions to write.
    """
    joins = _join_decorators(texts)
    parts = {at: WRAPPING_MAGIC.sub("", t) for at, t in texts.items() if len(t) < MAX_CHARACTERS}
    heads = [at for at, text in parts.items() if _is_head(text)]
    loose = any(parts[at].endswith((" ", "\t")) for at in heads)
    tails = [at for at, text in parts.items() if at not in heads and _is_tail(text, loose)]
    if not heads or not tails:
        return joins
    # A spare copy of a part would be joined on twice, or be left to replace the whole.
    for group in (heads, tails):
        copies = set(group) - set({parts[at]: at for at in group}.values())
        group[:] = [at for at in group if at not in copies][-MAX_PARTS:]
        for at in copies:
            del texts[at]
    known = known.union(BUILTINS, *(bound_by(as_python(text) or ()) for text in parts.values()))
    ends = {head: head for head in heads}
    while options := [
        ((*rank, tail < end, abs(tail - end)), head, tail, text)
        for head, end in ends.items()
        for tail in tails
        for rank, text in _joined(texts[head], parts[tail], tail == end + 1, known, asked)
    ]:
        _, head, tail, texts[head] = min(options)
        del texts[tail]
        tails.remove(tail)
        ends[head] = tail
        joins.append((head, tail))
    return joins


def _join_decorators(texts: dict[int, str]) -> list[tuple[int, int]]:
    ends_in_one = [at for at, text in texts.items() if text.rstrip().rpartition("\n")[2][:1] == "@"]
    joins = [(at, at + 1) for at in ends_in_one if at + 1 in texts]
    for first, second in joins:
        texts[second] = f"{texts.pop(first)}\n{texts[second]}"
    return joins


def _joined(
    head: str, tail: str, adjacent: bool, known: set[str], asked: frozenset[str]
) -> Iterator[tuple[tuple[int, ...], str]]:
    """The join, if there is one, after its rank: fewest undefined names first."""
    if not _is_unfinished(head):
        return
    before, alone = as_python(head), as_python(tail)
    expected = not before or alone is None or (adjacent and before[-1].binds & asked)
    dedented = [
        f"{head}\n{indent(tail, ' ' * width)}" for width in (4, 2, 8) if adjacent and not alone
    ]
    for text in (f"{head}\n{tail}", head + tail, *dedented):
        # A part may end on a line that opens a block, which a third part fills.
        statements = as_python(text) or as_python(f"{text}\n{' ' * 80}pass")
        if statements and not (before and before[-1] in statements):
            grown = statements[len(before) - 1 : len(before)] if before else statements
            unknown = {name for s in grown for name in s.reads} - known - bound_by(statements)
            # Scratch code that merely starts with a space uses none of the function's own names.
            if expected or any(s.reads - known - unknown for s in alone or ()):
                yield (len(unknown), not adjacent, not _is_unfinished(text)), text
            return
    if before is None and adjacent:  # cut inside a bracket or a string
        yield (len(known),), f"{head}\n{tail}"


def _is_head(text: str) -> bool:
    return bool(OPENS_FUNCTION.search(text)) and not _is_tail(text, False) and _is_unfinished(text)


def _is_tail(text: str, cut_in_line: bool) -> bool:
    first = FIRST_CODE_LINE.search(text)
    if not first:
        return False
    if first[2].startswith(STANDS_ALONE):
        return bool(first[1]) and as_python(text) is None
    return bool(first[1]) or (
        not OPENS_FUNCTION.search(text) and (cut_in_line or not as_python(text))
    )


@lru_cache(maxsize=512)
def _is_unfinished(text: str) -> bool:
    statements = as_python(text)
    if not statements:
        return statements is None
    last = ast.parse(statements[-1].source).body[0]
    if isinstance(last, ast.FunctionDef):
        return not isinstance(last.body[-1], ast.Return | ast.Raise)
    return isinstance(last, ast.ClassDef)
