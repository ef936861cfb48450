"""Tell a full disk from other failures, and say which disk it is."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.files import MB, NO_ROOM

NEARLY_FULL_BYTES = 4 * MB


def full_disk(error: BaseException) -> str:
    """One line on which disk is full, if that is behind `error`."""
    for cause in _causes(error):
        sqlite = getattr(cause, "sqlite_errorname", "")
        if isinstance(cause, OSError) and cause.errno in NO_ROOM:
            state = "is full" if cause.errno == errno.ENOSPC else "is full (over your quota)"
            if isinstance(cause.filename, str | Path):
                return _no_room(Path(cause.filename), state)
            if _free_bytes(fullest := _fullest()) < NEARLY_FULL_BYTES:
                return _no_room(fullest, state)
            return f"A disk {state}: the course's, the temporary one, or that of the output."
        if sqlite == "SQLITE_FULL":
            return _no_room(Path("grading"), "is full")
        # SQLite reports a used-up quota, or no room for its journal, as some other fault.
        if sqlite.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
            if _free_bytes(fullest := _fullest()) < NEARLY_FULL_BYTES:
                return _no_room(fullest, "is full")
            if sqlite.startswith("SQLITE_IOERR"):
                return _no_room(Path("grading"), "is full, over your quota, or failing")
    return ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """SQLAlchemy, and our own refusals, wrap the error that the system gave."""
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _no_room(path: Path, state: str) -> str:
    path, course, temporary = path.absolute(), Path.cwd(), _temporary_folder()
    # One of the two may lie inside the other.
    holders = [folder for folder in (course, temporary) if path.is_relative_to(folder)]
    holder = max(holders, key=lambda folder: len(folder.parts), default=None)
    if holder == course:
        disk, remedy = f"The course's disk ({course})", "Free some space"
    elif holder == temporary:
        disk, remedy = f"The temporary disk ({temporary})", "Free some space or set TMPDIR"
    else:
        disk, remedy = f"The disk that holds {path}", "Free some space"
    return f"{disk} {state}. Nothing is lost. {remedy}, then run this again."


def _fullest() -> Path:
    """For an error that names no file."""
    return min(Path("grading"), Path.cwd(), _temporary_folder(), key=_free_bytes)


def _temporary_folder() -> Path:
    # `gettempdir` would try to write there, and name another folder if it could not.
    return Path(tempfile.tempdir or os.environ.get("TMPDIR") or "/tmp").absolute()


def _free_bytes(folder: Path) -> float:
    return shutil.disk_usage(folder).free if folder.exists() else float("inf")
