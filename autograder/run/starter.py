"""The one interface that starts a child, whether by fork or by spawn."""

import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.config import Limits
from autograder.files import MB
from autograder.run.connection import Connection
from autograder.run.figures import BACKEND
from autograder.run.libraries import ONE_THREAD
from autograder.run.sandbox import NATIVE, Mode, readable_paths, true_path
from autograder.run.scratch import is_changed

# What the libraries need to load. No other variable is passed on: any might hold a secret.
PASSED_ON = ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]
if sys.platform == "win32":
    PASSED_ON += ["PATH", "SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA"]


@dataclass(frozen=True)
class Confinement:
    """What holds a child in, and which paths it must never read."""

    mode: Mode
    limits: Limits
    secrets: list[Path]


class ChildStarter(ABC):
    """It has one child at a time. However its process ends, the child and the folder go too."""

    def __init__(
        self, confinement: Confinement, folder: Path, files: list[Path], modules: list[str]
    ) -> None:
        """Children find `files` of `folder` in their working folder, and `modules` imported."""
        self.mode, self.limits = confinement.mode, confinement.limits
        self.home = true_path(Path(tempfile.mkdtemp(prefix="autograder-")))
        if confinement.mode == "user":
            self.home.chmod(0o711)
        public = self.home / "public"
        try:
            public.mkdir()
            for file in files:
                (public / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / file, public / file)
        except OSError:
            shutil.rmtree(self.home)
            raise
        self._environment = _environment()  # now, before a judge's own folder is on the path
        # Windows' pipes hold 4 KB. With more to send, a judge would wait for each child to load.
        has_rules = confinement.mode == NATIVE
        readable = readable_paths([*confinement.secrets, self.home]) if has_rules else []
        self._options = {
            "home": str(self.home),
            "modules": modules,
            "child": {
                "output_bytes": self.limits.output_kb * 1024,
                "result_bytes": self.limits.result_mb * MB,
            },
            "sandbox": {
                "mode": confinement.mode,
                "readable": [*readable, str(public)],
                "memory_mb": self.limits.memory_mb,
                "file_mb": self.limits.file_mb,
            },
        }
        self._last: Connection | None = None
        self._warm_up()

    def fresh_child(self) -> Connection:
        """End the last child, and start one that knows nothing of it."""
        if self._last:
            self._last.close()
        self._last = self._start_child()
        return self._last

    def used_child(self) -> Connection | None:
        """The last child, if it was left running and has written no file."""
        last = self._last
        return last if last and last.alive and not is_changed(last.scratch) else None

    @abstractmethod
    def close(self) -> None:
        """End every process, and remove `home`."""

    @abstractmethod
    def _start_child(self) -> Connection:
        """In a scratch folder that holds the public files alone."""

    @abstractmethod
    def _warm_up(self) -> None:
        """Start loading the libraries, without waiting for them."""

    def _python(self, module: str, folder: Path, *descriptors: int) -> subprocess.Popen:
        """A fresh interpreter. It is out of a Ctrl-C's reach, so that it can clean up after one."""
        program, environment = sys.executable, self._environment
        apart: dict[str, Any] = {"start_new_session": True, "pass_fds": descriptors}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
            if sys.prefix != sys.base_prefix:  # a venv's python.exe only starts the real one
                program = sys._base_executable  # type: ignore[attr-defined]
                environment = environment | {"__PYVENV_LAUNCHER__": sys.executable}
        return subprocess.Popen(
            [program, "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            cwd=folder,
            env=environment,
            **apart,
        )

    def _send_options(self, process: subprocess.Popen, **more: Any) -> None:
        assert process.stdin
        with process.stdin:
            process.stdin.write(json.dumps(self._options | more).encode())


def _environment() -> dict[str, str]:
    search_path = [*filter(None, sys.path), str(Path(__file__).parents[2])]
    return {
        "PATH": os.defpath,
        **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
        **ONE_THREAD,
        "PYTHONPATH": os.pathsep.join(search_path),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": BACKEND,
        "JOBLIB_MULTIPROCESSING": "0",  # so `n_jobs` runs in this one process
        "MALLOC_ARENA_MAX": "1",  # each arena reserves 64 MB of the memory limit
    }
