"""What the four services' grade sheets have in common."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from autograder.export.table import Table


@dataclass(frozen=True)
class Column:
    """A column that takes grades."""

    index: int
    title: str
    maximum: str  # as written; empty if the sheet does not say


@dataclass(frozen=True)
class Row:
    """A student."""

    index: int
    id: str
    other_ids: tuple[str, ...] = ()  # logins, e-mail addresses, the registrar's numbers
    name: str = ""
    locked: bool = False
    handed_in: str = ""
    status: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


@dataclass(frozen=True)
class Sheet:
    """`header` is the index of a row of `table`, and `comments` that of a column."""

    lms: str
    table: Table
    header: int
    columns: list[Column]
    rows: list[Row]
    comments: int | None = None


class Header:
    """Finds columns by title, whatever the case and spacing."""

    def __init__(self, table: Table, row: int) -> None:
        self.table, self.row = table, row
        self.titles = [" ".join(normalize("NFKC", title).split()) for title in table.cells(row)]
        self._keys = [_key(title) for title in self.titles]

    def find(self, *titles: str) -> int | None:
        """The column of the first of these titles that the sheet has."""
        return next(iter(self.find_all(*titles)), None)

    def find_all(self, *titles: str) -> list[int]:
        return [self._keys.index(key) for key in map(_key, titles) if key in self._keys]

    def matching(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        """The columns whose whole title fits `pattern`."""
        found = (re.fullmatch(pattern, title[:500], re.IGNORECASE) for title in self.titles)
        return [(index, match) for index, match in enumerate(found) if match]

    def rows_with(self, *columns: int) -> list[int]:
        """The rows below that have something in one of `columns`, other than its title again."""
        return [
            row
            for row in range(self.row + 1, len(self.table.rows))
            if any(_key(self.table.cell(row, c)) not in ("", self._keys[c]) for c in columns)
        ]

    def values(self, row: int, columns: list[int]) -> tuple[str, ...]:
        """The cells of `row` in these columns, without the empty ones."""
        return tuple(filter(None, (self.table.cell(row, column) for column in columns)))


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", title).casefold()
