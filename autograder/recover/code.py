"""All the code in a submission, with functions that were cut in two put together again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.notes import Note, note
from autograder.recover.alignment import CellAlignment
from autograder.recover.splits import rejoin
from autograder.syntax.cells import Typo, salvage, shows_value
from autograder.syntax.statements import Statement, parse

MARKUP = re.compile(r"^ *(?:```|~~~).*$|\A#+ (?=def )", re.M)
# After these cell magics, such as `%%timeit`, the notebook has no new names.
DEFINES_NOTHING = re.compile(r"\A\s*%%(?!(?:time|capture|prun|writefile|file)\b).*")
CODE_LINE = re.compile(r"^[ \t]*(?:(?:def|class|import|from|return)\s|\w+ *=)|\A(?: {4}|\t)", re.M)
MAX_PROSE_CHARACTERS = 20_000


@dataclass(frozen=True, order=True, slots=True)
class LocatedStatement:
    """A statement and where it stands."""

    cell: int  # -1 for one that the master supplies
    order: int
    statement: Statement = field(compare=False)
    given: bool = field(compare=False, default=False)  # every student got it
    shown: bool = field(compare=False, default=False)  # its value, if any, is the cell's output
    of_test: bool = field(compare=False, default=False)  # the visible part of a test cell
    in_test_cell: bool = field(compare=False, default=False)  # its imports and additions too


@dataclass
class Code:
    """A submission's statements."""

    alignment: CellAlignment
    running: list[LocatedStatement] = field(default_factory=list)  # in code cells
    dormant: list[LocatedStatement] = field(default_factory=list)  # in markdown and raw cells
    typos: list[Typo] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    guessed: bool = False  # parts were joined from afar, or some were left over


def read_code(alignment: CellAlignment) -> Code:
    """Locked cells are read from the master, as nbgrader reads them."""
    code, master = Code(alignment), alignment.master
    texts = _texts(alignment)
    own = {index: texts.pop(index) for index in list(texts) if not alignment.untouched[index]}
    known = {name for statement in master.released_statements for name in statement.binds}
    joins = rejoin(own, known, master.functions)
    for head, tail in joins:
        code.guessed |= tail < head or any(alignment.untouched[head:tail])
        code.notes.append(note("joined", head=head + 1, tail=tail + 1))
    for index, text in sorted((texts | own).items()):
        cell = alignment.cells[index]
        running = cell.kind == "code" and not DEFINES_NOTHING.match(cell.source)
        statements, typos = salvage(text)
        (code.running if running else code.dormant).extend(_located(statements, index, alignment))
        code.typos += [typo for typo in typos if running or typo.name]
        if running and typos:
            code.notes.append(note("invalid-python", cell=index + 1))
        elif running and index in own and parse(text) is None:
            code.notes.append(note("commands", cell=index + 1))
    code.guessed |= bool(joins and code.typos)
    return code


def _located(
    statements: tuple[Statement, ...], index: int, alignment: CellAlignment
) -> Iterator[LocatedStatement]:
    origin, given = alignment.origin(index), alignment.master.given_sources
    is_test = bool(origin and origin.role == "test")
    if origin and origin.locked and not alignment.untouched[index]:
        taken = {name for statement in origin.statements for name in statement.binds}
        added = [s for s in statements if s.binds and not s.writes & taken]
        statements = (*origin.released_statements, *added)
    shown = len(statements) - 1 if shows_value(alignment.cells[index].source) else None
    for order, statement in enumerate(statements):
        is_given = statement.source in given
        of_test = is_test and is_given and not statement.is_import
        yield LocatedStatement(index, order, statement, is_given, order == shown, of_test, is_test)


def _texts(alignment: CellAlignment) -> dict[int, str]:
    """By cell, all that might be code."""
    texts = {}
    for index, cell in enumerate(alignment.cells):
        if cell.kind == "code":
            texts[index] = DEFINES_NOTHING.sub("", cell.source)
        elif not alignment.untouched[index] and len(cell.source) < MAX_PROSE_CHARACTERS:
            text = MARKUP.sub("", cell.source)
            texts |= {index: text} if CODE_LINE.search(text) else {}
    return texts
