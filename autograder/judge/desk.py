"""A judge's working folder, where tests find the assignment's files. No child can reach it."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from autograder.judge.bridge import BridgeFailure
from autograder.run.scratch import OPENING, lend, path_to_write

WATCHED = OPENING | {"os.remove", "os.rename", "os.mkdir", "os.rmdir", "shutil.rmtree"}


class Desk:
    """Making one takes over this process's working folder."""

    def __init__(self, home: Path, source: Path, private: list[Path]) -> None:
        """It holds all that children find, and the `private` files of `source`."""
        self._folder = home / "judge"
        shutil.copytree(home / "public", self._folder, copy_function=lend)
        self._folder.chmod(0o700)  # it took the public folder's mode
        for file in private:
            (self._folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / file, self._folder / file)
        names = {path.name for path in self._folder.iterdir()}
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
            and path not in (":memory:", os.devnull)
            and Path(os.fsdecode(path)).absolute().is_relative_to(self._folder)
        ):
            raise BridgeFailure("it writes files")
