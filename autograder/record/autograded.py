"""The notebook that nbgrader's formgrader shows: the handout, filled in with a student's work."""

import json
import re
from base64 import b64encode
from typing import Any

from autograder.assignment.load import Assignment
from autograder.assignment.master import Master
from autograder.course import Course
from autograder.files import write_whole
from autograder.judge.grader import GradedSubmission
from autograder.notebook import Cell

# Formgrader renders markdown as it is. A word joiner keeps tags and links from forming.
OPENS_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:])")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
MAX_OUTPUTS = 10
MAX_TEXT = 5_000


def write_autograded(
    course: Course, assignment: Assignment, student: str, graded: GradedSubmission
) -> None:
    """Write the student's notebooks, and the plots that their feedback shows."""
    folder = course.autograded(student, assignment.name)
    for file, picture in graded.pictures.items():
        write_whole(folder / file, picture)
    for master in assignment.masters:
        notebook = _filled(master, graded)
        write_whole(folder / f"{master.name}.ipynb", json.dumps(notebook))


def _filled(master: Master, graded: GradedSubmission) -> dict[str, Any]:
    alignment, result = graded.alignments.get(master.name), graded.result
    written = {answer.id: answer.text for answer in result.written}
    answers = {answer.name: answer.code for answer in result.answers}
    failed = {score.id for score in result.scores if score.points < score.max_points}
    notebook = master.filled({})
    shown: set[int] = set()
    for position, (cell, copy) in enumerate(zip(master.cells, notebook["cells"], strict=True)):
        if cell.role == "test" and master.key(cell) in failed:
            error = {"ename": "Failed", "evalue": "", "traceback": ["This test failed."]}
            copy["outputs"] = [{"output_type": "error", **error}]
        if not (alignment and cell.by_student):
            continue
        own = [index for index in alignment.copies(position) if not alignment.untouched[index]]
        recovered = [code for name, code in answers.items() if master.asked.get(name) is cell]
        text = "\n\n".join([alignment.cells[index].source for index in own] or recovered)
        copy["source"] = written.get(master.key(cell), text) or copy["source"]
        shown.update(own)
        if cell.full.kind == "code":
            saved = [output for index in own for output in _outputs(alignment.cells[index])]
            plots = [graded.pictures[p.file] for p in result.plots if p.cell == master.key(cell)]
            drawn = [_picture(b64encode(plot).decode()) for plot in plots]
            copy["outputs"] = [each for each in saved if "text" in each or not drawn] + drawn
        else:
            copy["source"] = OPENS_MARKUP.sub("\\g<0>\u2060", copy["source"])
    if alignment:
        others = [i for i, old in enumerate(alignment.untouched) if not old and i not in shown]
        notebook["cells"] += [_other(index, alignment.cells[index], notebook) for index in others]
    return notebook


def _other(index: int, cell: Cell, notebook: dict[str, Any]) -> dict[str, Any]:
    source = cell.source if cell.kind == "code" else re.sub(r"(?m)^", "# ", cell.source)
    return {
        "cell_type": "code",
        "source": f"# Also handed in, as cell {index + 1}:\n{source}",
        "metadata": {},
        "execution_count": None,
        "outputs": _outputs(cell),
    } | ({"id": f"handed-in-{index}"} if notebook["nbformat_minor"] >= 5 else {})


def _outputs(cell: Cell) -> list[dict[str, Any]]:
    """The pictures and text that the student saved, for a marker to see; never their HTML."""
    kept = []
    for output in cell.outputs[:MAX_OUTPUTS]:
        data = output.get("data")
        data = data if isinstance(data, dict) else {"text/plain": output.get("text", "")}
        picture, text = _joined(data.get("image/png")), _joined(data.get("text/plain"))
        if BASE64.fullmatch(picture):
            kept.append(_picture(picture))
        elif text:
            kept.append({"output_type": "stream", "name": "stdout", "text": text[:MAX_TEXT]})
    return kept


def _picture(base64: str) -> dict[str, Any]:
    return {"output_type": "display_data", "data": {"image/png": base64}, "metadata": {}}


def _joined(text: Any) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
