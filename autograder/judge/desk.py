"""A judge's working folder, where tests find the assignment's files. No child can reach it."""

import os
import sys
from pathlib import Path
from typing import Any

from autograder.judge.bridge import BridgeFailure
from autograder.run.scratch import OPENING, path_to_write

WATCHED = OPENING | {"os.remove", "os.rename", "os.mkdir", "os.rmdir", "shutil.rmtree"}


class Desk:
    """Making one takes over this process's working folder."""

    def __init__(self, home: Path, files: list[Path]) -> None:
        self._folder = home / "judge"
        self._folder.mkdir(mode=0o700)
        names = {file.parts[0] for file in files}
        for name in names:
            (self._folder / name).symlink_to(home / "public" / name)
        self._modules = {name.removesuffix(".py") for name in names} - sys.modules.keys()
        os.chdir(self._folder)
        sys.path.insert(0, str(self._folder))
        sys.dont_write_bytecode = True
        sys.addaudithook(self._refuse_changes)

    def clear(self) -> None:
        """Forget the assignment's own modules, whose variables the last student's tests changed."""
        for name in self._modules:
            sys.modules.pop(name, None)

    def _refuse_changes(self, event: str, details: tuple[Any, ...]) -> None:
        """The student's code would not see the change, and the next student's tests would."""
        if event not in WATCHED:
            return
        path = path_to_write(event, details) if event in OPENING else details[0]
        if (
            path
            and path != ":memory:"
            and (self._folder / os.fsdecode(path)).is_relative_to(self._folder)
        ):
            raise BridgeFailure("it writes files")
