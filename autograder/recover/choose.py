"""Pick, among the files handed in, the notebook that answers a master."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.assignment.master import Master
from autograder.notebook import Cell, Unreadable, read_cells
from autograder.recover.layout import Layout
from autograder.submission import RECEIPT

DEFINITION = re.compile(r"^[ \t]*def +(\w+)|^(\w+) *=", re.M)
MAX_NAMED = 5


@dataclass
class Choice:
    layouts: dict[str, Layout] = field(default_factory=dict)  # by master
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)  # other files, which may hold a written answer


def marks_of(cells: list[Cell]) -> set[str]:
    """What tells one assignment from another: its cells' labels and the functions defined."""
    labels = {f"cell {cell.grade_id}" for cell in cells if cell.grade_id}
    lines = {cell.source.strip().partition("\n")[0] for cell in cells if cell.kind != "code"}
    return labels | (lines - {""}) | _defined(cells)


def _defined(cells: list[Cell]) -> set[str]:
    return {"".join(names) for cell in cells for names in DEFINITION.findall(cell.source)}


def choose(
    files: tuple[Path, ...],
    masters: list[Master],
    others: dict[str, set[str]],
    released: Iterable[Path],
) -> Choice:
    """`others` has the `marks_of` each other assignment; `released` came with the notebooks."""
    choice = Choice()
    faults = []
    found: dict[str, list[tuple[Path, Layout]]] = {master.name: [] for master in masters}
    notebooks = [path for path in files if ".ipynb" in path.name.lower()]
    for path in notebooks or files:
        try:
            cells = read_cells(path.read_bytes())
            master = _master_of(cells, masters, others)
            found[master.name].append((path, Layout(master, cells)))
        except Unreadable as fault:
            faults.append(f"`{path.name}` {fault}.")
    for name, candidates in found.items():
        if not candidates:
            choice.concerns += faults or [f"No notebook for `{name}.ipynb` was handed in."]
            continue
        path, layout = max(candidates, key=lambda c: (_effort(c[1]), c[0].stem == name, c[0].name))
        choice.layouts[name] = layout
        choice.notes += faults
        if path.name != f"{name}.ipynb":
            choice.notes.append(f"`{path.name}` was graded as `{name}.ipynb`.")
        if len({tuple(_work(other)) for _, other in candidates if _work(other)}) > 1:
            choice.concerns.append(f"Several notebooks were handed in; `{path.name}` was graded.")
    read = {path for candidates in found.values() for path, _ in candidates}
    choice.extras = _extras(set(files) - read - set(notebooks), released)
    if choice.layouts and choice.extras:
        named = ", ".join(f"`{name}`" for name in choice.extras[:MAX_NAMED])
        more = " and more" * (len(choice.extras) > MAX_NAMED)
        choice.notes.append(f"Also handed in, and not marked automatically: {named}{more}.")
    return choice


def _extras(files: set[Path], released: Iterable[Path]) -> list[str]:
    names = {path.name for path in files if path.suffix.lower() not in (".py", ".pyc")}
    return sorted(names - {RECEIPT, *(path.name for path in released)})


def _master_of(cells: list[Cell], masters: list[Master], others: dict[str, set[str]]) -> Master:
    marks, defined = marks_of(cells), _defined(cells)

    def likeness(master: Master) -> int:
        return len(marks & (marks_of([c.released for c in master.cells]) | master.asked.keys()))

    master = masters[0] if len(masters) == 1 else max(masters, key=likeness)
    if master.asked and master.asked.keys() <= defined:
        shared = any(master.asked.keys() <= theirs for theirs in others.values())
        if not shared:
            return master
    other = max(others, key=lambda name: len(marks & others[name]), default="")
    if other and len(marks & others[other]) > likeness(master):
        raise Unreadable(f"is a notebook for another assignment, `{other}`")
    if not defined & master.asked.keys() and likeness(master) < 2:
        raise Unreadable("is a notebook, but it holds nothing of this assignment")
    return master


def _work(layout: Layout) -> list[str]:
    return [
        cell.source for cell, old in zip(layout.cells, layout.untouched, strict=True) if not old
    ]


def _effort(layout: Layout) -> int:
    """How many of the answers were attempted."""
    changed = [Cell("code", source) for source in _work(layout)]
    return len(_defined(changed) & layout.master.asked.keys()) + bool(changed)
