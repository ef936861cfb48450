"""Show a student's code in colour, with Pygments."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from markupsafe import Markup
from pygments import highlight as format_code
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.lexers.special import TextLexer

from autograder.pages.text import clip

LONGEST_CODE = 8000
MOST_LINES = 150
LONGEST_COLOURED = 500  # characters; the lexer's time can grow with the square of a line's length
DEEPEST_INDENT = 4  # levels that the style sheet tells apart
DOCSTRING = re.compile(
    r'(?P<opening>:(?: *+#[^\n]*+)?\n[ \t]+r?""")\s*+'
    r'(?P<summary>(?:(?!""")[^\n])*+)\n(?:(?!""").)*+"""',
    re.DOTALL,
)


class _HangingLines(HtmlFormatter):
    """An element for each line, so that one that wraps hangs below its own indent."""

    def wrap(self, source: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        for line, (is_code, html) in zip(self.options["lines"], source, strict=False):
            spaced = line.expandtabs(4)
            indent = min((len(spaced) - len(spaced.lstrip())) // 4, DEEPEST_INDENT)
            yield is_code, f'<span class="line indent{indent}">{html}</span>'


def highlight(code: str, culprit: str = "", colour: bool = True) -> Markup:
    """The HTML of `code`, in which the line that reads `culprit` is marked."""
    code = clip(code.strip("\n"), LONGEST_CODE, MOST_LINES)
    # A whole docstring would push the code away from the message about it.
    code = DOCSTRING.sub(r'\g<opening>\g<summary> …"""', code)
    lines, culprit = code.split("\n"), culprit.strip()
    found = [number for number, line in enumerate(lines, 1) if culprit and line.strip() == culprit]
    # Of two equal lines, there is no telling which one raised.
    marked = tuple(found) if len(found) == 1 else ()
    return _formatted(code, marked, colour and max(map(len, lines)) <= LONGEST_COLOURED)


@lru_cache(maxsize=256)
def _formatted(code: str, marked: tuple[int, ...], colour: bool) -> Markup:
    formatter = _HangingLines(hl_lines=marked, lines=code.split("\n"), cssclass="")
    lexer = (PythonLexer if colour else TextLexer)(stripnl=False)
    html = format_code(code + "\n", lexer, formatter)
    return Markup(html.removeprefix("<div>").removesuffix("</div>\n"))
