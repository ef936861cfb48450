"""A child's working folder: links to the handout's files, and whatever the child writes."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

WRITING = os.O_WRONLY | os.O_RDWR
OPENING = {"open", "sqlite3.connect"}  # among audit events, of which each `id()` is one
BYTES_FOR_AN_ENTRY = 4096
LINKS = sys.platform != "win32"  # where making one takes a privilege


class Scratch:
    """Nothing that one child wrote may reach the next."""

    def __init__(self, folder: Path, public: Path) -> None:
        self.folder, self._public = folder, public
        folder.mkdir()

    def renew(self) -> None:
        """Call this only while no child is alive."""
        if not is_changed(self.folder):
            return
        empty(self.folder)
        for source, _, files in os.walk(self._public):
            target = self.folder / Path(source).relative_to(self._public)
            target.mkdir(exist_ok=True)
            for name in files:
                lend(Path(source, name), target / name)
        for folder, _, _ in os.walk(self.folder):
            os.utime(folder, (0, 0))


def lend(source: str | Path, target: str | Path) -> None:
    """A link to the file, or else a copy that is dated 0, so that a change to it shows."""
    if LINKS:
        Path(target).symlink_to(source)
    else:
        shutil.copyfile(source, target)
        os.utime(target, (0, 0))


def empty(folder: Path) -> None:
    """Unlike `shutil.rmtree`, this minds neither depth nor permissions."""
    number = 0
    while entries := list(os.scandir(folder)):
        for entry in entries:
            path = Path(entry)
            if not entry.is_dir(follow_symlinks=False):
                if not LINKS:
                    path.chmod(0o600)  # Windows keeps a file that is read-only
                path.unlink()
                continue
            path.chmod(0o700)
            for inner in list(os.scandir(path)):
                if inner.is_dir(follow_symlinks=False):
                    Path(inner).chmod(0o700)
                while os.path.lexists(lifted := folder / str(number)):
                    number += 1
                Path(inner).rename(lifted)
            path.rmdir()


def is_changed(folder: Path) -> bool:
    """Links cannot be written to, so any change since `Scratch.renew` shows in some other date."""
    waiting = [str(folder)]
    while waiting:
        if os.stat(inner := waiting.pop()).st_mtime:  # noqa: PTH116
            return True
        for entry in list(os.scandir(inner)):
            if entry.is_dir(follow_symlinks=False):
                waiting.append(entry.path)
            elif not LINKS and Path(entry).stat().st_mtime:
                return True
    return False


def disk_use(folder: Path, enough: int) -> dict[int, int]:
    """Bytes by inode, until there are `enough`. A folder that hides its contents counts as that."""
    sizes, total, waiting = {}, 0, [str(folder)]
    while waiting and total <= enough:
        try:
            for entry in os.scandir(waiting.pop()):
                if entry.is_symlink():
                    continue
                # Windows lists the size that a file had when it was last closed.
                status = entry.stat(follow_symlinks=False) if LINKS else Path(entry).lstat()
                lent = not (LINKS or status.st_mtime)
                sizes[status.st_ino] = 0 if lent else max(status.st_size, BYTES_FOR_AN_ENTRY)
                total += sizes[status.st_ino]
                waiting += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError:
            if LINKS:  # Windows refuses to show a file that is being deleted
                return {0: enough + 1}
    return sizes


def path_to_write(event: str, details: tuple[Any, ...]) -> Any:
    """For an `OPENING` event, the file that is about to be written to, if any."""
    writes = event != "open" or details[2] & WRITING
    return details[0] if writes and not isinstance(details[0], int) else None


def copy_before_writing() -> None:
    """From now on, a link to one of the handout's files gives way to a copy when it is written."""

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event in OPENING and (path := path_to_write(event, details)) and os.path.islink(path):  # noqa: PTH114
            original = os.path.realpath(path)
            os.unlink(path)  # noqa: PTH108
            shutil.copyfile(original, path)

    sys.addaudithook(hook)
