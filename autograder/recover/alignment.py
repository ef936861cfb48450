"""Match a submission's cells to the master's, and find the written answers among them."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from autograder.assignment.master import Master, MasterCell
from autograder.notebook import Cell
from autograder.notes import Note, note


def _words(source: str) -> str:
    return " ".join(source.split())


@dataclass(frozen=True)
class CellAlignment:
    """A submission's cells, each traced to the master's cell that it came from."""

    master: Master
    cells: list[Cell]

    @cached_property
    def origins(self) -> list[int | None]:
        """For each cell, the position in the master of the cell that it came from."""
        released = list(enumerate(cell.released for cell in self.master.cells))
        texts = [_words(cell.source) for _, cell in released]
        repeats = Counter(texts)
        by_text = {text: at for at, text in enumerate(texts) if text and repeats[text] == 1}
        by_grade_id = {cell.grade_id: at for at, cell in released if cell.grade_id}
        by_id = {cell.id: at for at, cell in released if cell.id}
        return [
            by_grade_id.get(cell.grade_id, by_text.get(_words(cell.source), by_id.get(cell.id)))
            for cell in self.cells
        ]

    @cached_property
    def untouched(self) -> list[bool]:
        """For each cell, whether it holds nothing that the student wrote."""
        released = {"", *(_words(cell.released.source) for cell in self.master.cells)}
        return [_words(cell.source) in released for cell in self.cells]

    def origin(self, index: int) -> MasterCell | None:
        """None for a cell that the student added."""
        position = self.origins[index]
        return None if position is None else self.master.cells[position]

    def copies(self, position: int) -> list[int]:
        """The cells that came from this one of the master's."""
        return [index for index, origin in enumerate(self.origins) if origin == position]

    def test_place(self, position: int) -> float:
        """The last cell to run before this test; if it is gone, before the handout goes on."""
        above = [at for at in range(position) if self.master.cells[at].by_student]
        answer = min(self.copies(above[-1]), default=-1) if above else -1
        if below := [index for index in self.copies(position) if index > answer]:
            return below[0]
        later = enumerate(self.origins)
        return next((i - 1 for i, at in later if i > answer and at and at > position), math.inf)

    def written(self, position: int) -> list[int]:
        """The cells with the answer to a written question: its own, and new ones beside it."""
        own = self.copies(position)
        found = set(own)
        prose = self.master.cells[position].full.kind != "code"
        for start in own + self.copies(position - 1):
            index = start + 1
            while index < len(self.cells) and self.origins[index] is None:
                found.add(index)
                index += 1
        found = {index for index in found if not self.untouched[index]}
        alike = {i for i in found if i in own or (self.cells[i].kind != "code") == prose}
        once = {_words(self.cells[index].source): index for index in sorted(alike or found)}
        return sorted(once.values())

    def stray_prose(self) -> list[int]:
        """Text that the student wrote outside the answer cells."""
        return [
            index
            for index, cell in enumerate(self.cells)
            if cell.kind != "code"
            and not self.untouched[index]
            and not ((origin := self.origin(index)) and origin.by_student)
        ]

    def notes(self) -> list[Note]:
        """What is amiss with the cells."""
        notes = []
        counts = Counter(origin for origin in self.origins if origin is not None)
        marked = [at for at, cell in enumerate(self.master.cells) if cell.grade_id]
        tests = [at for at in marked if self.master.cells[at].role == "test"]
        if any(count > 1 for count in counts.values()):
            notes.append(note("copied-cell"))
        if any(at not in counts for at in tests):
            notes.append(note("no-test-cells"))
        ids = {cell.grade_id for cell in self.cells}
        lost = [cell for at in marked if (cell := self.master.cells[at]).grade_id not in ids]
        if any(cell.by_student for cell in lost) or (lost and not notes):
            notes.append(note("no-labels"))
        order = list(counts)
        if order != sorted(order):
            notes.append(note("out-of-order"))
        for index, copy in enumerate(self.cells):
            locked = (origin := self.origin(index)) and origin.locked
            if locked and copy.kind == "code" and not self.untouched[index]:
                notes.append(note("locked-changed", cell=index + 1))
        return notes
