"""Put functions that were cut across cells together again, even if the parts were moved."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from autograder.syntax.cells import as_python
from autograder.syntax.dependencies import BUILTINS, bound_by

OPENS_FUNCTION = re.compile(r"^(?:def|class)\s", re.M)
FIRST_CODE_LINE = re.compile(r"^([ \t]*)([^\s#].*)", re.M)
STANDS_ALONE = ("def ", "class ", "import ", "from ", "@", "%", "!")
# Every head is tried with every tail, so their number and size are bounded.
MAX_PARTS = 12
MAX_PART_CHARACTERS = 10_000


def rejoin(texts: dict[int, str], known: set[str]) -> list[tuple[int, int]]:
    """Append each tail to its head in `texts`, and return the pairs of cells.

    `known` has global names that the handout defines.
    """
    parts = {at: text for at, text in texts.items() if len(text) < MAX_PART_CHARACTERS}
    heads = [at for at, text in parts.items() if _is_head(text)]
    loose = any(parts[at].endswith((" ", "\t")) for at in heads)
    tails = [at for at, text in parts.items() if at not in heads and _is_tail(text, loose)]
    if not heads or not tails:
        return []
    # A spare copy of a part would be joined on twice, or be left to replace the whole.
    for group in (heads, tails):
        copies = set(group) - set({parts[at]: at for at in group}.values())
        group[:] = [at for at in group if at not in copies][-MAX_PARTS:]
        for at in copies:
            del texts[at]
    known = known.union(BUILTINS, *(bound_by(as_python(text) or ()) for text in parts.values()))
    ends = {head: head for head in heads}
    joins = []
    while options := list(_options(texts, ends, tails, known)):
        _, head, tail, texts[head] = min(options)
        del texts[tail]
        tails.remove(tail)
        ends[head] = tail
        joins.append((head, tail))
    return joins


def _options(
    texts: dict[int, str], ends: dict[int, int], tails: list[int], known: set[str]
) -> Iterator[tuple[tuple[int, ...], int, int, str]]:
    """Each possible join, after its rank: the fewest undefined names, then the nearest cells."""
    for head, end in ends.items():
        if not _is_unfinished(texts[head]):
            continue
        before = as_python(texts[head])
        for tail in tails:
            for text in (f"{texts[head]}\n{texts[tail]}", texts[head] + texts[tail]):
                statements = as_python(text)
                if statements is None:
                    # A part may end on a line that opens a block, which a third part fills.
                    statements = as_python(f"{text}\n{' ' * 80}pass")
                if statements and len(statements) <= len(before or statements):
                    unknown = {name for s in statements for name in s.reads} - known
                    unknown -= bound_by(statements)
                    closes = not _is_unfinished(text)
                    rank = (len(unknown), tail != end + 1, closes, tail < end, abs(tail - end))
                    yield rank, head, tail, text
                    break
            else:
                if before is None and tail == end + 1:  # cut inside a bracket or a string
                    yield (len(known),), head, tail, f"{texts[head]}\n{texts[tail]}"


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
