"""Show a student's code in colour."""

import re
from functools import cache, lru_cache
from html import escape
from typing import Any

from markupsafe import Markup

from autograder.pages.text import clip

LONGEST_CODE = 8000
MOST_LINES = 150
LONGEST_COLOURED = 500  # characters; the lexer's time can grow with the square of a line's length
DEEPEST_INDENT = 4  # levels that the style sheet tells apart
# One line, or the several that a triple-quoted string spans.
PIECE = re.compile(r"""((?:#[^\n]*|\"{3}.*?\"{3}|'{3}.*?'{3}|[^\n])*)\n""", re.DOTALL)
DOCSTRING = re.compile(
    r'(?P<opening>:(?: *+#[^\n]*+)?\n[ \t]+r?""")\s*+'
    r'(?P<summary>(?:(?!""")[^\n])*+)\n(?:(?!""").)*+"""',
    re.DOTALL,
)
CSS_CLASSES = {
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Name.Function": "defined",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "literal",
    "Token.Comment": "remark",
}


def highlight(code: str, culprit: str = "", colour: bool = True) -> Markup:
    """One element for each line of `code`. The line that reads `culprit` is marked."""
    code = clip(code.strip("\n"), LONGEST_CODE, MOST_LINES)
    # A whole docstring would push the code away from the message about it.
    code = DOCSTRING.sub(r'\g<opening>\g<summary> …"""', code)
    html = "\n".join(map(_coloured, PIECE.findall(code + "\n"))) if colour else escape(code)
    lines = code.split("\n")
    # Of two equal lines, there is no telling which one raised.
    culprit = culprit.strip()
    certain = culprit and [line.strip() for line in lines].count(culprit) == 1
    elements = []
    for line, line_html in zip(lines, html.split("\n"), strict=True):
        tag = "mark" if certain and line.strip() == culprit else "span"
        elements.append(f'<{tag} class="line indent{_indent(line)}">{line_html}\n</{tag}>')
    return Markup("".join(elements))


def _indent(line: str) -> int:
    spaced = line.expandtabs(4)
    return min((len(spaced) - len(spaced.lstrip())) // 4, DEEPEST_INDENT)


@lru_cache(maxsize=8192)
def _coloured(piece: str) -> str:
    """Lexing is slow, and most lines recur throughout a class, so each is lexed once."""
    if len(piece) > LONGEST_COLOURED:
        return escape(piece)
    return "".join(
        "\n".join(_span(part, _css_class(kind)) for part in value.split("\n"))
        for _, kind, value in _lexer().get_tokens_unprocessed(piece)
    )


def _span(text: str, css_class: str) -> str:
    return f'<span class="{css_class}">{escape(text)}</span>' if css_class else escape(text)


@cache
def _css_class(kind: Any) -> str:
    return "" if kind is None else CSS_CLASSES.get(str(kind)) or _css_class(kind.parent)


@cache
def _lexer() -> Any:
    from pygments.lexers.python import PythonLexer  # slow, and full marks never need it

    return PythonLexer()
