"""The judge's end of the fork server, which starts confined children from a warm process."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from autograder.config import Limits
from autograder.files import MB
from autograder.run.connection import Connection
from autograder.run.figures import BACKEND
from autograder.run.sandbox import Mode, readable_paths

ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# What the libraries need to load. No other variable is passed on: any might hold a secret.
PASSED_ON = ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]


@dataclass(frozen=True)
class Confinement:
    """What holds a child in, and which paths it must never read."""

    mode: Mode
    limits: Limits
    secrets: list[Path]


class ForkServer:
    """It has one child at a time."""

    def __init__(
        self, confinement: Confinement, folder: Path, files: list[Path], modules: list[str]
    ) -> None:
        """Children find `files` of `folder` in their working folder, and `modules` imported."""
        self.limits = confinement.limits
        self.home = Path(tempfile.mkdtemp(prefix="autograder-"))
        if confinement.mode == "user":
            self.home.chmod(0o711)
        public = self.home / "public"
        public.mkdir()
        try:
            for file in files:
                (public / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / file, public / file)
        except OSError:
            shutil.rmtree(self.home)
            raise
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = self._start(confinement, theirs.fileno(), modules)

    def _start(
        self, confinement: Confinement, control: int, modules: list[str]
    ) -> subprocess.Popen:
        readable = readable_paths([*confinement.secrets, self.home])
        options = {
            "home": str(self.home),
            "control": control,
            "modules": modules,
            "child": {
                "output_bytes": self.limits.output_kb * 1024,
                "result_bytes": self.limits.result_mb * MB,
            },
            "sandbox": {
                "mode": confinement.mode,
                "readable": [*readable, str(self.home / "public")],
                "memory_mb": self.limits.memory_mb,
                "file_mb": self.limits.file_mb,
            },
        }
        search_path = [*filter(None, sys.path), str(Path(__file__).parents[2])]
        server = subprocess.Popen(
            [sys.executable, "-m", "autograder.run.server_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[control],
            cwd=self.home,
            start_new_session=True,  # so that it outlives a Ctrl-C long enough to clean up
            env={
                **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
                **ONE_THREAD,
                "PATH": os.defpath,
                "PYTHONPATH": os.pathsep.join(search_path),
                "PYTHONUSERBASE": site.getuserbase(),
                "PYTHONHASHSEED": "0",
                "PYTHONUTF8": "1",
                "MPLBACKEND": BACKEND,
                "JOBLIB_MULTIPROCESSING": "0",  # so `n_jobs` runs in this one process
                "MALLOC_ARENA_MAX": "1",  # each arena reserves 64 MB of the memory limit
            },
        )
        assert server.stdin
        with server.stdin:
            server.stdin.write(json.dumps(options).encode())
        return server

    def fresh_child(self) -> Connection:
        """End the last child, and start one that knows nothing of it."""
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"!"], [theirs.fileno()])
        match json.loads(self._control.recv(1024) or "null"):
            case int(pid):
                return Connection(ours, pid, self.home / "scratch", self.limits)
            case [number, reason]:
                raise OSError(number, reason, str(self.home))
        raise RuntimeError("the process that starts student code has stopped")

    def close(self) -> None:
        """The server ends its child, and removes its folder."""
        self._control.close()
        self._process.wait()
