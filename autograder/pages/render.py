"""Fill a template. The result is one file that runs no script and fetches nothing."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from autograder.pages import text
from autograder.pages.highlight import highlight
from autograder.pages.question import typeset

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parent / "templates"


def render(page: str, **values: Any) -> str:
    style, policy = _style(page)
    return _environment().get_template(f"{page}.html").render(values, style=style, policy=policy)


@cache
def _style(page: str) -> tuple[Markup, str]:
    """The page's style sheet, and a Content-Security-Policy that allows nothing else."""
    style = "".join((TEMPLATES / f"{name}.css").read_text("utf-8") for name in ("page", page))
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    return Markup(style), policy


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=_bounded,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        brief=text.brief,
        count=text.count,
        highlight=highlight,
        lecture_title=text.lecture_title,
        number=text.number,
        percent=text.percent,
        prose=text.prose,
        typeset=typeset,
        essay=text.essay,
    )
    return environment


def _bounded(value: object) -> object:
    """Every plain string passes through here, so that no template can forget to clip one."""
    return text.clip(value) if type(value) is str else value
