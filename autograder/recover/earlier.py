"""Cells that differ from the master's only because the handout was an earlier one."""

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
    if cell.source == now.released.source or cell.nbgrader.get("checksum") != cell.checksum:
        return False
    # The student's code may use a name that only the earlier cell sets.
    names = bound_by(salvage(cell.source)[0]) if cell.kind == "code" else set()
    return names <= bound_by(now.released_statements)
