"""Typeset an instructor's question: markdown with a little mathematics."""

from functools import lru_cache

from markupsafe import Markup


@lru_cache(maxsize=256)
def typeset(question: str) -> Markup:
    import mistune

    return Markup(mistune.create_markdown(plugins=["table", "math"])(question))
