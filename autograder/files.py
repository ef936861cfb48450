"""Small jobs on files."""

import errno
import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

MB = 2**20
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


def write_whole(path: Path, content: str | bytes) -> None:
    """A kill at any moment leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        error.filename = str(path)  # a failed write names no file
        raise


def cached(path: Path, key: str, work_out: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What `work_out` gives, kept at `path` as JSON for as long as `key` stays the same."""
    kept = json.loads(path.read_bytes()) if path.is_file() else {}
    if kept.get("key") != key:
        text = json.dumps({"key": key, "value": work_out()})
        write_whole(path, text)
        kept = json.loads(text)
    return kept["value"]


def files_in(folder: Path, ignoring: list[str]) -> list[Path]:
    """Every file below `folder`, in order, but for files and folders that match a pattern."""
    found = []
    for path in sorted(folder.iterdir()):
        if not any(fnmatch(path.name, pattern) for pattern in ignoring):
            found += files_in(path, ignoring) if path.is_dir() else [path]
    return found


def digest(*items: str | Path) -> str:
    """A hash of these texts, and of these files' contents and paths from their common folder."""
    folders = [item.parent for item in items if isinstance(item, Path)]
    top = os.path.commonpath(folders) if folders else ""
    total = hashlib.sha256()
    for item in items:
        if isinstance(item, Path):
            total.update(repr(item.relative_to(top).as_posix()).encode())
            with item.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        else:
            total.update(repr(item).encode())
    return total.hexdigest()


def printable(text: str) -> str:
    """A name must not send commands to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
