"""Small tables for notebook output."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from IPython.display import HTML


def table(columns: Mapping[str, Iterable[object]], digits: int | Sequence[int] = 4) -> HTML:
    """Show named columns. Floats get `digits` decimals: one count for all, or one a column."""
    decimals = [digits] * len(columns) if isinstance(digits, int) else digits
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    rows = ("".join(map(_cell, row, decimals)) for row in zip(*columns.values(), strict=True))
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return HTML(f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>")


def _cell(value: object, decimals: int) -> str:
    text = f"{value:z,.{decimals}f}".replace("-", "−") if isinstance(value, float) else str(value)
    return f"<td>{escape(text)}</td>"
