"""The fork server's own process: warm, and forked for each run of student code.

It is a fresh interpreter that is never told of a master, a test or a submission, because a child
inherits its memory. When the judge goes away, however it goes, it ends the child and cleans up.
"""

import contextlib
import gc
import json
import os
import signal
import socket
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any, NoReturn

from autograder.checks import tables  # noqa: F401  (a child cannot read this package)
from autograder.run.child import Child
from autograder.run.libraries import preload
from autograder.run.sandbox import Sandbox
from autograder.run.scratch import Scratch, copy_before_writing, empty


def main(options: dict[str, Any]) -> None:
    """Fork a child for each socket that the judge sends."""
    home = Path(options["home"])
    control = socket.socket(fileno=options["control"])
    pid = 0
    try:
        warnings.simplefilter("ignore")
        preload(["numpy.linalg", "numpy.random", *options["modules"]])
        scratch = Scratch(home / "scratch", home / "public")
        sandbox = Sandbox(scratch=scratch.folder, **options["sandbox"])
        child = Child(**options["child"])
        _move_to(scratch.folder)
        gc.set_threshold(10_000)
        gc.freeze()  # or the child's collector would copy every page that it looks at
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            _end(pid)
            pid = 0
            scratch.renew()
            if not (pid := os.fork()):
                control.close()
                _become(child, descriptors[0], sandbox)
            os.close(descriptors[0])
            control.sendall(json.dumps(pid).encode())
    except ConnectionError:
        pass
    except OSError as error:
        control.sendall(json.dumps([error.errno, error.strerror]).encode())
    finally:
        _end(pid)
        empty(home)
        home.rmdir()


def _move_to(scratch: Path) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=str(scratch), MPLCONFIGDIR=str(scratch))
    tempfile.tempdir = sys.path[0] = str(scratch)


def _end(pid: int) -> None:
    if pid:
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _become(child: Child, descriptor: int, sandbox: Sandbox) -> NoReturn:
    try:
        os.setsid()
        null = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(null, standard)
        os.close(null)
        try:
            sandbox.enter()
            copy_before_writing()
            problem = ""
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        os.write(descriptor, json.dumps(problem).encode() + b"\n")
        if not problem:
            child.connect(descriptor)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(json.load(sys.stdin))
    os._exit(0)  # the judge is waiting, and tidying up a heap of libraries takes a while
