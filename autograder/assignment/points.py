"""Fill in `[[points of GRADE_ID]]` and `[[total points]]` in a master's markdown."""

import re
from typing import Any

from nbgrader import utils
from nbgrader.preprocessors import NbGraderPreprocessor

PLACEHOLDER = re.compile(r"\[\[ *(?:total points|points of ([^\[\]]+?)) *\]\]")


class FillPoints(NbGraderPreprocessor):
    """An answer is worth its own points and those of the tests below it, down to the next code
    answer. Any other cell is worth its own. Several ids, with commas between, are added up."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        self._points: dict[str, float] = {}
        self._covers: dict[str, set[str]] = {}
        answer: set[str] = set()
        for cell in notebook.cells:
            flags = cell.metadata.get("nbgrader", {})
            if not (name := flags.get("grade_id")):
                continue
            scored = utils.is_grade(cell) or utils.is_task(cell)
            self._points[name] = flags.get("points", 0) if scored else 0
            self._covers[name] = {name}
            if cell.cell_type == "code" and utils.is_solution(cell):
                answer = self._covers[name]
            elif cell.cell_type == "code":
                answer.add(name)
        return super().preprocess(notebook, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "markdown":
            cell.source = PLACEHOLDER.sub(self._sum, cell.source)
        return cell, resources

    def _sum(self, placeholder: re.Match[str]) -> str:
        names = placeholder[1].replace(",", " ").split() if placeholder[1] else self._points
        if unknown := [name for name in names if name not in self._covers]:
            raise ValueError(f"no cell has the grade id {unknown[0]!r} in {placeholder[0]}")
        cells = {cell for name in names for cell in self._covers[name]}
        return f"{sum(self._points[cell] for cell in cells):g}"
