"""Small jobs on files."""

import hashlib
import os
from fnmatch import fnmatch
from pathlib import Path

MB = 2**20


def write_whole(path: Path, content: str | bytes) -> None:
    """A kill at any moment leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.draft")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    draft.replace(path)


def files_in(folder: Path, ignoring: list[str]) -> list[Path]:
    """Every file below `folder`, in order, but for files and folders that match a pattern."""
    found = []
    for path in sorted(folder.iterdir()):
        if not any(fnmatch(path.name, pattern) for pattern in ignoring):
            found += files_in(path, ignoring) if path.is_dir() else [path]
    return found


def digest(*parts: str | Path) -> str:
    """A hash of these texts, and of these files' names and contents."""
    total = hashlib.sha256()
    for part in parts:
        total.update(repr(part.name if isinstance(part, Path) else part).encode())
        if isinstance(part, Path):
            total.update(hashlib.sha256(part.read_bytes()).digest())
    return total.hexdigest()


def printable(text: str) -> str:
    """A name must not send commands to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
