"""The Python in a cell, whatever magics, prose or typing errors surround it."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from autograder.syntax.statements import UNPARSABLE, Statement, parse

WRAPPING_MAGIC = re.compile(r"\A(?:(?:\s*#.*\n)*\s*%%(?:time|capture|prun)\b.*\n)+")
CAPTURE = re.compile(r"\s*%%capture(?: +--\S+)* +([^\W\d]\w*)")
SILENCED = re.compile(r"^[^#]*;\s*(?:#.*)?$")
INVISIBLE = str.maketrans("\xa0", " ", "\u200b\ufeff")  # pasted from a web page
PYLAB = re.compile(r"^%pylab\b.*", re.M)
TIMED_LINE = re.compile(r"^([ \t]*(?:[\w, ]{1,200}=[ \t]*)?)%time[ \t]+", re.M)
WRITE_FILE = re.compile(r"\A\s*%%(?:writefile|file) +(-a +)?(\S+) *\n")
RUN_FILE = re.compile(r"^%run +(?:-i +)?(\S+\.py) *$", re.M)
BLOCK_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.M)
DEFINED_NAME = re.compile(r"\s*(?:def|class)\s+(\w+)")
# A string or a bracket may run on over lines that look like the start of a block.
MAX_BLOCKS_IN_STATEMENT = 30
MAX_BLOCKS = 500


@dataclass(frozen=True)
class Typo:
    """Code that is not valid Python."""

    name: str  # of the function that it tries to define, if any
    source: str
    message: str
    line: str


def as_python(source: str) -> tuple[Statement, ...] | None:
    """The statements of a cell that Jupyter would accept, else None."""
    statements = parse(source)
    return parse(_without_magics(source)) if statements is None else statements


@lru_cache(maxsize=512)
def salvage(source: str) -> tuple[tuple[Statement, ...], tuple[Typo, ...]]:
    """The statements that are sound, and the rest. One bad line must not sink its neighbours."""
    if (whole := as_python(source)) is not None:
        return whole, ()
    blocks = BLOCK_START.split(source, maxsplit=MAX_BLOCKS)
    sound: list[Statement] = []
    typos = []
    while blocks:
        for count in range(1, min(len(blocks), MAX_BLOCKS_IN_STATEMENT) + 1):
            read = as_python if count == 1 else parse
            if (statements := read("".join(blocks[:count]))) is not None:
                sound += statements
                break
        else:
            count = 1
            typos.append(_typo(blocks[0]))
        del blocks[:count]
    return tuple(sound), tuple(typos)


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    if file := WRITE_FILE.match(source):
        mode, text = "a" if file[1] else "w", source[file.end() :]
        return f"with open({file[2]!r}, {mode!r}) as _file:\n    _file.write({text!r})"
    capture = CAPTURE.match(source)
    source = WRAPPING_MAGIC.sub("", source).translate(INVISIBLE)
    if capture and (statements := as_python(source)):
        return _captured(statements, capture[1])
    source = PYLAB.sub("from pylab import *; import numpy as np", source)
    source = RUN_FILE.sub(lambda run: f"exec(open({run[1]!r}).read())", source)
    source = textwrap.dedent(TIMED_LINE.sub(r"\1", source))
    try:
        with warnings.catch_warnings(action="ignore"):
            return TransformerManager().transform_cell(source)
    except Exception:  # IPython's tokeniser fails in many ways on text that is not code
        return source


def _captured(statements: tuple[Statement, ...], name: str) -> str:
    block = ast.parse(f"with get_ipython().capture() as {name}: pass").body[0]
    block.body = ast.parse(joined(statements)).body  # type: ignore[attr-defined]
    return ast.unparse(block)


def joined(statements: Iterable[Statement]) -> str:
    """The statements as the source of one cell."""
    return "\n".join(statement.source for statement in statements)


def shows_value(source: str) -> bool:
    """Whether Jupyter would show the value of a closing expression, which a semicolon hides."""
    return not SILENCED.search(source.rstrip().rpartition("\n")[2])


def _typo(source: str) -> Typo:
    message, line = "invalid syntax", ""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<cell>", "exec")
    except SyntaxError as error:
        message, line = error.msg, (error.text or "").strip()
    except UNPARSABLE:
        message = "Python cannot read this code"
    name = DEFINED_NAME.match(source)
    return Typo(name[1] if name else "", source.rstrip(), message, line)
