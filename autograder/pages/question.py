"""Typeset a question, a comment or an answer: markdown with a little mathematics."""

import html
from functools import cache, lru_cache
from typing import Any
lazy from xml.etree.ElementTree import tostring

from markupsafe import Markup
lazy import mistune
lazy from latex2mathml.converter import convert_to_element

from autograder.pages.text import clip, with_amounts


@lru_cache(maxsize=256)
def typeset(text: str, line_breaks: bool = False) -> Markup:
    """HTML stays text, and pictures are left out. Text typed in a box keeps its `line_breaks`."""
    text = with_amounts(clip(text, length=12_000, lines=200), r"\$")
    return Markup(_markdown(line_breaks)(text))


@cache
def _markdown(line_breaks: bool) -> mistune.Markdown:
    class Renderer(mistune.HTMLRenderer):
        def heading(self, text: str, level: int, **attrs: Any) -> str:
            return f"<h3>{text}</h3>"  # below the page's own headings, whatever its level

        def image(self, text: str, url: str, title: str | None = None) -> str:
            return f"[{text or 'picture'}]"  # the page fetches nothing

        def link(self, text: str, url: str, title: str | None = None) -> str:
            # A link from one notebook to another leads nowhere from here.
            on_web = url.startswith(("https://", "http://"))
            return super().link(text, url, title) if on_web else text

        def inline_math(self, text: str) -> str:
            return _mathml(text, "inline")

        def block_math(self, text: str) -> str:
            return _mathml(text, "block")

    return mistune.create_markdown(
        renderer=Renderer(escape=True), hard_wrap=line_breaks, plugins=["table", "math"]
    )


def _mathml(tex: str, display: str) -> str:
    """Browsers typeset MathML without a script. TeX that will not convert is shown as typed.

    Not by math-core, as on the lectures' site: a student's deep nesting would crash the process.
    """
    try:
        math = convert_to_element(tex, display=display)
        for element in math.iter():
            element.text = html.unescape(element.text or "")  # it writes its signs as entities
            for attribute in ("href", "src", "style", "class", "id"):  # TeX can ask for these
                element.attrib.pop(attribute, None)
        return tostring(math, encoding="unicode")
    except Exception:  # the converter's errors share no base class
        return f"<code>{html.escape(tex)}</code>"
