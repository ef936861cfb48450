"""The warm process that is forked for each run of student code.

It is a fresh interpreter that is never told of a master, a test or a submission, because a child
inherits its memory. When the judge goes away, however it goes, it ends the child and cleans up.
"""

import contextlib
import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any, NoReturn

from autograder.run.child import serve
from autograder.run.sandbox import Sandbox

ALWAYS_WARM = ["numpy.linalg", "numpy.random", "psutil", "resource"]


def main(options: dict[str, Any]) -> None:
    home = Path(options["home"])
    control = socket.socket(fileno=options["control"])
    child = 0
    try:
        sandbox = Sandbox(**options["sandbox"])
        for module in ALWAYS_WARM + options["modules"]:
            with contextlib.suppress(ImportError):
                importlib.import_module(module)
        gc.freeze()  # or the child's collector would copy every page that it looks at
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            _end(child)
            child = 0
            scratch = _fresh_scratch(home)
            if not (child := os.fork()):
                control.close()
                _become_child(descriptors[0], scratch, sandbox, options["output_bytes"])
            os.close(descriptors[0])
            control.sendall(f"{child}\n".encode())
    except ConnectionError:
        pass
    finally:
        _end(child)
        shutil.rmtree(home, ignore_errors=True)


def _end(child: int) -> None:
    if child:
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _fresh_scratch(home: Path) -> Path:
    """Nothing that one child wrote may reach the next."""
    scratch = home / "scratch"
    if scratch.exists():
        shutil.rmtree(scratch)
    scratch.mkdir()
    for entry in (home / "public").iterdir():
        (scratch / entry.name).symlink_to(entry)
    return scratch


def _become_child(descriptor: int, scratch: Path, sandbox: Sandbox, output_bytes: int) -> NoReturn:
    try:
        requests, replies = os.fdopen(descriptor, "rb"), os.fdopen(descriptor, "wb", closefd=False)
        os.setsid()
        os.chdir(scratch)
        os.environ.update(HOME=str(scratch), MPLCONFIGDIR=str(scratch))
        tempfile.tempdir = sys.path[0] = str(scratch)
        warnings.simplefilter("ignore")
        null = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(null, standard)
        os.close(null)
        try:
            sandbox.enter(scratch)
            problem = ""
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        os.write(descriptor, json.dumps(problem).encode() + b"\n")
        if not problem:
            serve(requests, replies, output_bytes)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(json.load(sys.stdin))
