"""Cells that differ from the master's only because the handout was an earlier one."""

import hashlib
from dataclasses import replace

from autograder.assignment.master import Master, MasterCell
from autograder.notebook import Cell
from autograder.syntax.cells import salvage
from autograder.syntax.dependencies import bound_by


def brought_up_to_date(cells: list[Cell], master: Master) -> list[Cell]:
    """Locked cells and blank written answers get today's text, if the student left them alone."""
    current = {
        cell.grade_id: cell
        for cell in master.cells
        if cell.locked or (cell.role == "written" and cell.full.kind != "code")
    }
    return [
        replace(cell, source=now.released.source)
        if (now := current.get(cell.grade_id)) and _is_outdated(cell, now)
        else cell
        for cell in cells
    ]


def _is_outdated(cell: Cell, now: MasterCell) -> bool:
    if cell.source == now.released.source or cell.nbgrader.get("checksum") != _checksum(cell):
        return False
    # The student's code may use a name that only the earlier cell sets.
    names = bound_by(salvage(cell.source)[0]) if cell.kind == "code" else set()
    return names <= bound_by(now.released_statements)


def _checksum(cell: Cell) -> str:
    """As nbgrader works it out at release. Importing nbgrader for it would be slow."""
    grade, solution, locked = (bool(cell.nbgrader.get(k)) for k in ("grade", "solution", "locked"))
    points = cell.nbgrader.get("points") if grade else ""
    flags = f"{grade}{solution}{not solution and (grade or locked)}"
    worth = f"{points}.0" if type(points) is int else points
    text = f"{cell.source}{cell.kind}{flags}{cell.grade_id}{worth}"
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
