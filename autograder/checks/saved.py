"""Finding the notebook that is running, in each editor's own way."""

import json
import os
import sys
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

COLAB_SECONDS = 10
NAME_IT = 'run `summary("your-file.ipynb")` in a new cell, with your file\'s name'


class NotFound(Exception):
    """Its text tells the student what to do."""


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str  # nbgrader's, or else Jupyter's


@dataclass(frozen=True)
class Saved:
    """The notebook as it would be handed in."""

    cells: list[Cell]
    folder: Path
    where: str  # a sentence that says which file to hand in


def find_saved(file: str | os.PathLike[str] | None, names: dict[str, Any], usual: str) -> Saved:
    """`names` are the notebook's variables, and `usual` is its name as it was handed out."""
    named = file or names.get("__vsc_ipynb_file__")  # VS Code sets this as the kernel starts
    if not named and "google.colab" in sys.modules:
        return _from_colab()
    if not named and (session := os.environ.get("JPY_SESSION_NAME", "")).endswith(".ipynb"):
        # Older Jupyter servers give it from their own folder, and start the kernel beside it.
        named = session if Path(session).is_absolute() else Path(session).name
    if not named and not Path(usual).is_file():
        raise NotFound(f"This editor does not say which file is open. Save it, and {NAME_IT}.")
    path = Path(named or usual).absolute()
    try:
        cells, saved_at = _cells(json.loads(path.read_bytes())), path.stat().st_mtime
    except OSError:
        raise NotFound(
            f"There is no file `{path}` to read. If you have renamed or moved the notebook, save "
            f"it, restart the kernel and run all cells. Or {NAME_IT}."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise NotFound(f"`{path}` is not a whole notebook. Save, and run this again.") from None
    when = time.strftime("%H:%M on %d %b", time.localtime(saved_at))
    return Saved(cells, path.parent, f"The file to hand in is `{path}`, saved at {when}.")


def _from_colab() -> Saved:
    """Colab has no file on this machine. The page sends the notebook, as a download would be."""
    try:
        ask = import_module("google.colab._message").blocking_request
        cells = _cells(ask("get_ipynb", request="", timeout_sec=COLAB_SECONDS)["ipynb"])
    except Exception:  # its own error, or None for no reply
        raise NotFound(
            "Colab did not send the notebook. Keep its tab open, and run this cell again."
        ) from None
    where = "To get the file to hand in, choose File → Download → Download .ipynb."
    return Saved(cells, Path.cwd(), where)


def _cells(notebook: Any) -> list[Cell]:
    cells = []
    for cell in notebook["cells"]:
        metadata = cell.get("metadata", {})
        label = metadata.get("nbgrader", {}).get("grade_id") or cell.get("id") or metadata.get("id")
        cells.append(Cell(cell["cell_type"], "".join(cell.get("source", "")), label or ""))
    return cells
