"""Small jobs on files."""

import errno
import hashlib
import io
import json
import os
import sys
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any
lazy from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

MB = 2**20
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
WINDOWS_PATH_LETTERS = 260
SHORT_PART_BYTES = 56  # twice, beside a course's path of 80 letters and our own folders
IN_USE_SECONDS = 1
IN_USE_OR_READ_ONLY = {5, 32, 33}  # Windows' numbers for access denied, shared and locked


def write_whole(path: Path, content: str | bytes) -> None:
    """A kill at any moment leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        put_in_place(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        error.filename = str(path)  # a failed write names no file
        raise


def put_in_place(draft: Path, path: Path) -> None:
    """Windows replaces no file that is open. A virus scanner soon lets go; Excel does not."""
    deadline = time.monotonic() + IN_USE_SECONDS
    while True:
        try:
            draft.replace(path)
            return
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


@cache
def allows_long_paths() -> bool:
    """Windows does so only if that has been switched on."""
    if sys.platform != "win32":
        return True
    import ctypes

    enabled = getattr(ctypes.WinDLL("ntdll"), "RtlAreLongPathsEnabled", None)
    return bool(enabled and enabled() & 0xFF)  # it returns one byte


def longest_path_part(usual: int) -> int:
    """Bytes for a name or path that a student chose, so that the whole path fits this system."""
    return usual if allows_long_paths() else min(usual, SHORT_PART_BYTES)


def ignores_case(folder: Path) -> bool:
    """Whether `Ada` and `ada` are one file on its disk, as on most Macs and on Windows."""
    other = folder.with_name(folder.name.swapcase())
    return other.exists() and other.samefile(folder)


def describe(error: OSError) -> str:
    """The file and what is wrong with it, without Python's numbers and escapes."""
    if not (error.strerror and isinstance(error.filename, str | Path)):
        return str(error)
    path = error.filename2 or error.filename
    # A folder's path must leave room for a short name.
    too_long = len(str(Path(path).absolute())) >= WINDOWS_PATH_LETTERS - 12
    if too_long and not allows_long_paths():
        return (
            f"{path}: that path is too long for Windows. Move the course to a folder "
            "with a shorter path, or switch on Win32 long paths."
        )
    if getattr(error, "winerror", None) in IN_USE_OR_READ_ONLY:
        return (
            f"{path} is read-only, or open in another program, such as Excel. "
            "Close it, then run this again."
        )
    return f"{path}: {error.strerror}."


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


def zipped(files: Mapping[str, bytes], scripts: Collection[str] = (), dated: bool = False) -> bytes:
    """Unless it is `dated`, it says nothing of when or on which system it was made."""
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            entry = ZipInfo(name, time.localtime()[:6]) if dated else ZipInfo(name)
            entry.create_system = 3  # Unix, so that the modes count
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            # Large files are mostly pictures and numbers, on which more effort gains little.
            archive.writestr(entry, content, ZIP_DEFLATED, 9 if len(content) < MB / 4 else 1)
    return buffer.getvalue()


def printable(text: str) -> str:
    """A name must not send commands to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
