"""All the code in a submission, with functions that were cut in two put together again."""

import ast
import re
from dataclasses import dataclass, field

from autograder.recover.layout import Layout
from autograder.syntax.cells import Typo, as_python, salvage
from autograder.syntax.statements import Statement, parse

FENCE = re.compile(r"^ *(?:```|~~~).*$", re.M)
LOOKS_LIKE_CODE = re.compile(r"^[ \t]*(?:def|class|import|from|return)\s|^[ \t]*\w+ *=", re.M)
OPENS_FUNCTION = re.compile(r"^(?:def|class)\s", re.M)
FIRST_CODE_LINE = re.compile(r"^([ \t]*)[^\s#]", re.M)
MAX_PROSE_CHARACTERS = 20_000
MAX_HEADS_TRIED = 20


@dataclass(frozen=True)
class Placed:
    """A statement and where it stands."""

    cell: int  # -1 for one that the master supplies
    order: int
    statement: Statement = field(compare=False)
    given: bool = field(compare=False, default=False)  # every student got it


@dataclass
class Code:
    running: list[Placed] = field(default_factory=list)  # in code cells
    dormant: list[Placed] = field(default_factory=list)  # in markdown and raw cells
    typos: list[Typo] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_code(layout: Layout) -> Code:
    code = Code()
    texts = _texts(layout)
    for head, tail in _rejoin(texts, layout):
        code.notes.append(f"A function was split over cells {head + 1} and {tail + 1}; joined.")
    for index, text in texts.items():
        running = layout.cells[index].kind == "code"
        if not running and not LOOKS_LIKE_CODE.search(text):
            continue
        statements, typos = salvage(text)
        origin = layout.origin(index)
        visible_tests = origin.released_statements if origin and origin.role == "test" else ()
        (code.running if running else code.dormant).extend(
            Placed(index, order, statement, statement.source in layout.master.given_sources)
            for order, statement in enumerate(statements)
            if statement not in visible_tests
        )
        code.typos += [typo for typo in typos if running or typo.name]
        if running and typos:
            code.notes.append(f"Cell {index + 1} has invalid Python; its valid parts were read.")
        elif running and not layout.untouched[index] and parse(text) is None:
            code.notes.append(f"Cell {index + 1} has notebook commands; only its Python was read.")
    return code


def _texts(layout: Layout) -> dict[int, str]:
    texts = {}
    previous = None
    for index, cell in enumerate(layout.cells):
        if cell.kind == "code":
            # A second copy of half a function would be joined on twice.
            if cell.source != previous or parse(cell.source) is not None:
                texts[index] = cell.source
        elif not layout.untouched[index] and len(cell.source) < MAX_PROSE_CHARACTERS:
            texts[index] = FENCE.sub("", cell.source)
        previous = cell.source
    return texts


def _rejoin(texts: dict[int, str], layout: Layout) -> list[tuple[int, int]]:
    """Move each cell that continues a function onto the end of the cell that began it."""
    joins = []
    heads = [i for i, text in texts.items() if OPENS_FUNCTION.search(text)][-MAX_HEADS_TRIED:]
    for tail in [index for index in texts if not layout.untouched[index]]:
        above = [head for head in reversed(heads) if head < tail and head in texts]
        if not _is_tail(texts[tail], texts[above[0]] if above else ""):
            continue
        for head in above + [head for head in heads if head > tail and head in texts]:
            if joined := _joined(texts[head], texts[tail]):
                texts[head] = joined
                del texts[tail]
                joins.append((head, tail))
                break
    return joins


def _is_tail(text: str, head: str) -> bool:
    first = FIRST_CODE_LINE.search(text)
    if not first:
        return False
    return bool(first[1] or head.endswith((" ", "\t"))) or as_python(text) is None


def _joined(head: str, tail: str) -> str | None:
    if not _is_unfinished(head):
        return None
    for text in (f"{head}\n{tail}", head + tail):
        statements = as_python(text)
        if statements and len(statements) <= len(as_python(head) or statements):
            return text
    # A third part may be needed to close what these two leave open.
    return f"{head}\n{tail}" if tail.startswith(" ") and as_python(head) is None else None


def _is_unfinished(text: str) -> bool:
    statements = as_python(text)
    if not statements:
        return statements is None
    last = ast.parse(statements[-1].source).body[0]
    if isinstance(last, ast.FunctionDef):
        return not isinstance(last.body[-1], ast.Return | ast.Raise)
    return isinstance(last, ast.ClassDef)
