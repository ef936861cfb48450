"""The fork server's own process: warm, and forked for each run of student code.

When the judge goes away, however it goes, it ends the child and cleans up.
"""

import contextlib
import json
import os
import signal
import socket
import sys
from pathlib import Path
from typing import Any

from autograder.run.confined import WarmProcess, streams
from autograder.run.scratch import Scratch, empty


def main(options: dict[str, Any]) -> None:
    """Fork a child for each socket that the judge sends."""
    home = Path(options["home"])
    control = socket.socket(fileno=options["control"])
    pid = 0
    try:
        scratch = Scratch(home / "scratch", home / "public")
        process = WarmProcess(options, forks=True)
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            _end(pid)
            pid = 0
            scratch.renew()
            if not (pid := os.fork()):
                try:
                    control.close()
                    os.setsid()
                    process.serve(*streams(descriptors[0]))
                finally:
                    os._exit(0)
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


def _end(pid: int) -> None:
    if pid:
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


if __name__ == "__main__":
    main(json.load(sys.stdin))
    os._exit(0)  # the judge is waiting, and tidying up a heap of libraries takes a while
