"""What students get, and the check that it gives nothing away."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from autograder.assignment.load import Assignment
from autograder.notebook import Unreadable, read_cells

MARKER = re.compile(r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")
# A shorter passage, such as `return x`, turns up by chance.
MIN_SECRET_CHARACTERS = 40


def released_files(assignment: Assignment) -> dict[Path, bytes]:
    """The same files as `nbgrader generate_assignment` writes, relative to their folder."""
    import nbformat  # slow, and slower still before an assignment is loaded

    files = {path: (assignment.folder / path).read_bytes() for path in assignment.public_files}
    for master in assignment.masters:
        text = nbformat.writes(nbformat.from_dict(master.released)) + "\n"
        files[Path(f"{master.name}.ipynb")] = text.encode()
    return files


def leaks(assignments: list[Assignment], files: dict[Path, bytes]) -> Iterator[str]:
    """A sentence for each of these files that holds a solution or a hidden test."""
    secrets = [secret for assignment in assignments for secret in _secrets(assignment)]
    for path, content in files.items():
        text = _squeezed(_text(content))
        for secret, where in secrets:
            if secret in text:
                yield f"{path} holds {where}"


def _secrets(assignment: Assignment) -> Iterator[tuple[str, str]]:
    for master in assignment.masters:
        for cell in master.cells:
            lines = cell.full.source.split("\n")
            public = set(cell.released.source.split("\n"))
            for passage in _passages(lines, public):
                if len(secret := _squeezed(passage)) >= MIN_SECRET_CHARACTERS:
                    kind = "solution" if cell.by_student else "hidden part"
                    yield secret, f"the {kind} of {assignment.name}'s cell {cell.grade_id!r}"


def _passages(lines: list[str], public: set[str]) -> Iterator[str]:
    """The runs of lines that the release takes out, without their markers."""
    for hidden, run in groupby(lines, lambda line: _is_secret(line, public)):
        if hidden:
            yield "\n".join(run)


def _is_secret(line: str, public: set[str]) -> bool:
    return not line.strip() or not (line in public or MARKER.search(line))


def _text(content: bytes) -> str:
    if b'"cells"' in content:  # under any name, such as a backup's
        try:
            return "\n".join(cell.source for cell in read_cells(content))
        except Unreadable:
            pass
    return content.decode(errors="replace")


def _squeezed(text: str) -> str:
    return "".join(text.split())
