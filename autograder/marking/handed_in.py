"""A student's files as a marker may safely see them: text and pictures, never their HTML."""

import json
import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.files import MB
from autograder.lms.listing import is_notebook
from autograder.notebook import Cell, Unreadable, read_cells
from autograder.submission import RECEIPT, Submission

PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
}
SHOWN_TYPES = (*PICTURE_TYPES.values(), "image/svg+xml")  # in an <img>, SVG runs no script
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
INLINE_PICTURE = re.compile(r"data:(image/(?:png|jpeg|gif));base64,([A-Za-z0-9+/=]+)")
MOST_OUTPUTS = 20
LARGEST_SHOWN_MB = 20
LONGEST_SHOWN = 20_000


@dataclass(frozen=True)
class Output:
    """Either text, or a picture in base64 with its media type."""

    text: str = ""
    picture: str = ""
    type: str = ""


@dataclass(frozen=True)
class ShownFile:
    """A notebook has `cells`; another file may have a picture, or the start of its text."""

    path: Path
    cells: list[Cell]
    outputs: list[Output]


def own_files(submission: Submission) -> list[Path]:
    """Without what the LMS added."""
    return [file for file in submission.files if file.name != RECEIPT]


def shown_file(path: Path) -> ShownFile:
    """As much of it as a page can show. The marker can download the rest."""
    if not path.is_file() or path.stat().st_size > LARGEST_SHOWN_MB * MB:
        return ShownFile(path, [], [])
    data = path.read_bytes()
    if kind := PICTURE_TYPES.get(path.suffix.lower()):
        return ShownFile(path, [], [Output(picture=b64encode(data).decode(), type=kind)])
    with suppress(Unreadable):
        return ShownFile(path, read_cells(data), [])
    start = data[:LONGEST_SHOWN]
    is_text = start and b"\0" not in start and not start.startswith(b"%PDF")
    return ShownFile(path, [], [Output(start.decode(errors="replace"))] if is_text else [])


def outputs_of(cell: Cell) -> list[Output]:
    """What the cell printed, drew or raised."""
    found = []
    for output in cell.outputs[:MOST_OUTPUTS]:
        error = f"{output['ename']}: {output.get('evalue', '')}" if "ename" in output else ""
        found += _shown(output.get("data") or {"text/plain": output.get("text", error)})
    return found


def pasted_pictures(text: str, submission: Submission) -> list[Output]:
    """Colab puts a picture in the text itself; Jupyter attaches it to the text's cell."""
    found = [Output(picture=data, type=kind) for kind, data in INLINE_PICTURE.findall(text)]
    notebooks = [file for file in submission.files if is_notebook(file.name)]
    for file in notebooks if "attachment:" in text else ():
        with suppress(OSError, ValueError, RecursionError, LookupError, TypeError, AttributeError):
            for cell in json.loads(file.read_bytes(), strict=False)["cells"]:
                source = _joined(cell.get("source")).replace("\r\n", "\n").strip()
                if "attachment:" in source and source in text:
                    for bundle in cell.get("attachments", {}).values():
                        found += _shown(bundle)
    return found[:MOST_OUTPUTS]


def without_inline_pictures(text: str) -> str:
    """Their megabytes would push the rest of an answer past what is typeset."""
    return INLINE_PICTURE.sub("picture", text)


def _shown(bundle: Any) -> list[Output]:
    if not isinstance(bundle, dict):
        return []
    for kind in SHOWN_TYPES:
        data = _joined(bundle.get(kind))
        data = b64encode(data.encode(errors="replace")).decode() if "svg" in kind else data
        if BASE64.fullmatch(data):
            return [Output(picture="".join(data.split()), type=kind)]
    text = _joined(bundle.get("text/plain"))
    return [Output(text)] if text else []


def _joined(text: Any) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
