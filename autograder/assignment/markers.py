"""Markers that nbgrader passes over, so that students would see what they were to hide."""

import re
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any

from nbgrader import preprocessors as steps
from nbgrader.utils import is_grade, is_task

# Each is a whole line, without its spaces and signs: a sentence that starts alike is no marker.
SOLUTION, HIDDEN, SCHEME = "solutions?", "hidden(?:tests?|testcases?)?", "mark(?:ing)?scheme"
LIKENESS = 0.9  # one or two letters may be wrong
DECORATED = re.compile(r"\W*(?:#|==)")


class MendMarkers(steps.NbGraderPreprocessor):
    """Spells a pair rightly where its meaning is plain. That only ever hides more."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if is_task(cell):
            step = steps.ClearMarkScheme(config=self.config)
            pair = step.begin_mark_scheme_delimeter, step.end_mark_scheme_delimeter
            cell.source = _mended(cell.source, SCHEME, *pair)
        elif is_grade(cell) and cell.cell_type == "code":
            step = steps.ClearHiddenTests(config=self.config)
            pair = step.begin_test_delimeter, step.end_test_delimeter
            cell.source = _mended(cell.source, HIDDEN, *pair)
        return cell, resources


class CheckMarkers(steps.NbGraderPreprocessor):
    """Runs last, when the markers that nbgrader knows are gone."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        solutions = steps.ClearSolutions(config=self.config)
        self._stubs = "\n".join([solutions.text_stub, *solutions.code_stub.values()]).split("\n")
        self._markers = [
            solutions.begin_solution_delimeter,
            steps.ClearHiddenTests(config=self.config).begin_test_delimeter,
            steps.ClearMarkScheme(config=self.config).begin_mark_scheme_delimeter,
        ]
        return super().preprocess(notebook, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        lines = [line.strip() for line in cell.source.split("\n")]
        for at, line in enumerate(lines):
            meant = self._meant(line)
            if meant and self._shows_something(cell, line, lines[at + 1 :]):
                raise ValueError(
                    f"nbgrader does not know the marker {line!r}, so students would see what it "
                    f"marks; the marker is spelt {meant!r}"
                )
        return cell, resources

    def _meant(self, line: str) -> str:
        for spelling, marker in zip((SOLUTION, HIDDEN, SCHEME), self._markers, strict=True):
            if _means(line, marker, f"begin{spelling}"):
                return marker
        return ""

    def _shows_something(self, cell: Any, marker: str, below: list[str]) -> bool:
        inside = list(takewhile(lambda line: not _is_end(line), below))
        if cell.cell_type != "code" and inside == below and not marker.isupper():
            return False  # a heading
        shown = [line for line in inside if line and line not in self._stubs]
        return any(cell.cell_type != "code" or not line.startswith("#") for line in shown)


def _mended(source: str, spelling: str, begin: str, end: str) -> str:
    """As it was, unless each opening line is followed by a closing one."""
    lines, found = source.split("\n"), []
    for at, line in enumerate(lines):
        for marker, word in ((begin, "begin"), (end, "end")):
            if marker in line or _means(line, marker, word + spelling):
                lines[at] = line if marker in line else f"### {marker}"
                found.append(marker)
                break
    return "\n".join(lines) if found == [begin, end] * (len(found) // 2) else source


def _means(line: str, marker: str, spelling: str) -> bool:
    if not DECORATED.match(line):
        return False
    letters = re.sub("^start", "begin", _letters(line))
    alike = SequenceMatcher(None, letters[:100], _letters(marker)).ratio() >= LIKENESS
    return alike or bool(re.fullmatch(spelling, letters))


def _is_end(line: str) -> bool:
    return bool(DECORATED.match(line) and re.match("end(?:$|sol|hid|mark)", _letters(line)))


def _letters(line: str) -> str:
    return re.sub(r"[\W_]", "", line).lower()
