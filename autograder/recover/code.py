"""All the code in a submission, with functions that were cut in two put together again."""

import re
from dataclasses import dataclass, field

from autograder.recover.alignment import CellAlignment
from autograder.recover.splits import rejoin
from autograder.syntax.cells import Typo, salvage
from autograder.syntax.statements import Statement, parse

MARKUP = re.compile(r"^ *(?:```|~~~).*$|\A#+ (?=def )", re.M)
# After these cell magics, such as `%%timeit`, the notebook has no new names.
DEFINES_NOTHING = re.compile(r"\A\s*%%(?!(?:time|capture|prun|writefile|file)\b).*")
CODE_LINE = re.compile(r"^[ \t]*(?:(?:def|class|import|from|return)\s|\w+ *=)|\A(?: {4}|\t)", re.M)
MAX_PROSE_CHARACTERS = 20_000


@dataclass(frozen=True)
class LocatedStatement:
    """A statement and where it stands."""

    cell: int  # -1 for one that the master supplies
    order: int
    statement: Statement = field(compare=False)
    given: bool = field(compare=False, default=False)  # every student got it


@dataclass
class Code:
    running: list[LocatedStatement] = field(default_factory=list)  # in code cells
    dormant: list[LocatedStatement] = field(default_factory=list)  # in markdown and raw cells
    typos: list[Typo] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    guessed: bool = False  # parts were joined from afar, or some were left over


def read_code(alignment: CellAlignment) -> Code:
    code = Code()
    texts = _texts(alignment)
    own = {index: texts.pop(index) for index in list(texts) if not alignment.untouched[index]}
    known = {name for statement in alignment.master.released_statements for name in statement.binds}
    joins = rejoin(own, known, alignment.master.functions)
    for head, tail in joins:
        code.guessed |= tail < head or any(alignment.untouched[head:tail])
        code.notes.append(f"A function was split over cells {head + 1} and {tail + 1}; joined.")
    for index, text in sorted((texts | own).items()):
        cell = alignment.cells[index]
        running = cell.kind == "code" and not DEFINES_NOTHING.match(cell.source)
        statements, typos = salvage(text)
        origin = alignment.origin(index)
        tests = origin.statements if origin and origin.role == "test" else ()
        (code.running if running else code.dormant).extend(
            LocatedStatement(
                index, order, statement, statement.source in alignment.master.given_sources
            )
            for order, statement in enumerate(statements)
            if statement not in tests
        )
        code.typos += [typo for typo in typos if running or typo.name]
        if running and typos:
            code.notes.append(f"Cell {index + 1} has invalid Python; its valid parts were read.")
        elif running and not alignment.untouched[index] and parse(text) is None:
            code.notes.append(f"Cell {index + 1} has notebook commands; only its Python was read.")
    code.guessed |= bool(joins and code.typos)
    return code


def _texts(alignment: CellAlignment) -> dict[int, str]:
    """By cell, all that might be code."""
    texts = {}
    for index, cell in enumerate(alignment.cells):
        if cell.kind == "code":
            texts[index] = DEFINES_NOTHING.sub("", cell.source)
        elif not alignment.untouched[index] and len(cell.source) < MAX_PROSE_CHARACTERS:
            texts[index] = MARKUP.sub("", cell.source)
    return {
        i: t for i, t in texts.items() if alignment.cells[i].kind == "code" or CODE_LINE.search(t)
    }
