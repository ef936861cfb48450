"""Show a student's code in colour."""

import re
from functools import cache, lru_cache
from typing import Any

from markupsafe import Markup, escape

from autograder.pages.text import clip

LONGEST_CODE = 8000
MOST_LINES = 150
LONGEST_DOCSTRING = 4  # lines; a longer one would push the code away from the message about it
# One line, or the several that a triple-quoted string spans.
PIECE = re.compile(r"""(?:#[^\n]*|\"{3}.*?\"{3}|'{3}.*?'{3}|[^\n])*\n""", re.DOTALL)
CSS_CLASSES = {
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Name.Function": "defined",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "literal",
    "Token.Comment": "remark",
}


def highlight(code: str, culprit: str = "") -> Markup:
    """One element for each line of `code`. The line that reads `culprit` is marked."""
    lines: list[tuple[str, str]] = []
    for piece in PIECE.findall(clip(code.strip("\n"), LONGEST_CODE, MOST_LINES) + "\n"):
        lines += _coloured(piece)
    suspects = [at for at, (text, _) in enumerate(lines) if text and text == culprit.strip()]
    # Of two equal lines, there is no telling which one raised.
    marked = suspects[0] if len(suspects) == 1 else None
    return Markup(
        "".join(
            f'<mark class="line">{html}\n</mark>'
            if at == marked
            else f'<span class="line">{html}\n</span>'
            for at, (_, html) in enumerate(lines)
        )
    )


@lru_cache(maxsize=8192)
def _coloured(piece: str) -> tuple[tuple[str, str], ...]:
    """Each line's text and HTML. Lexing is slow, and most lines recur throughout a class."""
    texts = piece.split("\n")[:-1]
    if _is_long_docstring(texts):
        summary = texts[0] if texts[0].strip(' "') else texts[0] + texts[1].strip()
        return (("", f'<span class="string">{escape(summary)} …"""</span>'),)
    html = "".join(
        "\n".join(_span(part, _css_class(kind)) for part in value.split("\n"))
        for _, kind, value in _lexer().get_tokens_unprocessed(piece)
    )
    return tuple(zip(map(str.strip, texts), html.split("\n"), strict=False))


def _is_long_docstring(lines: list[str]) -> bool:
    opens, closes = lines[0].lstrip().startswith('"""'), lines[-1].rstrip().endswith('"""')
    return len(lines) > LONGEST_DOCSTRING and opens and closes


def _span(text: str, css_class: str) -> str:
    return f'<span class="{css_class}">{escape(text)}</span>' if css_class else str(escape(text))


@cache
def _css_class(kind: Any) -> str:
    return "" if kind is None else CSS_CLASSES.get(str(kind)) or _css_class(kind.parent)


@cache
def _lexer() -> Any:
    from pygments.lexers.python import PythonLexer  # slow, and full marks never need it

    return PythonLexer()
