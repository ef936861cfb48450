"""Children as fresh interpreters, started ahead of need, where a process may not fork."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from base64 import b64encode
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from autograder.run.connection import ChildProcess, Connection, PosixChild
from autograder.run.scratch import Scratch
from autograder.run.starter import ChildStarter

WARM = 2  # children that load their libraries while the present one is at work


@dataclass
class Spawned:
    """A child, and the judge's ends of the lines to it."""

    process: subprocess.Popen
    channel: socket.socket
    interrupts: socket.socket | None = None  # Windows has no signal for that

    @property
    def pid(self) -> int:
        return self.process.pid

    def interrupt(self) -> None:
        if self.interrupts:
            self.interrupts.send(b"!")
        else:
            PosixChild(self.pid).interrupt()

    def kill(self) -> None:
        """Also waits, since Windows keeps a process's files locked until it has gone."""
        if self.process.returncode is None and sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        for line in filter(None, (self.channel, self.interrupts)):
            line.close()


class SpawnPool(ChildStarter):
    """Each child is used once. A janitor process cleans up, in case the judge cannot."""

    def _warm_up(self) -> None:
        self._scratch = Scratch(self.home / "scratch", self.home / "public")
        self._janitor = self._python("autograder.run.janitor", Path(sys.executable).parent)
        self._tell_janitor(os.fsencode(self.home).hex())
        self._present: ChildProcess | None = None
        self._waiting = deque(self._spawn() for _ in range(WARM))

    def _start_child(self) -> Connection:
        if self._present:
            self._present.kill()
        self._scratch.renew()
        self._waiting.append(self._spawn())
        self._present = child = self._waiting.popleft()
        connection = Connection(child.channel, child, self._scratch.folder, self.limits)
        connection.discount_start()
        return connection

    def close(self) -> None:
        for child in filter(None, (self._present, *self._waiting)):
            child.kill()
        self._janitor.communicate()

    def _spawn(self) -> Spawned:
        if sys.platform == "win32":
            ours, theirs = zip(socket.socketpair(), socket.socketpair(), strict=True)
            process = self._python("autograder.run.spawned_main", self.home)
            ours[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            lines = [b64encode(line.share(process.pid)).decode() for line in theirs]
        else:
            ours, theirs = zip(socket.socketpair(), strict=True)
            lines = [theirs[0].fileno()]
            process = self._python("autograder.run.spawned_main", self.home, *lines)
        self._tell_janitor(str(process.pid))
        self._send_options(process, lines=lines)
        for line in theirs:
            line.close()
        return Spawned(process, *ours)

    def _tell_janitor(self, line: str) -> None:
        assert self._janitor.stdin
        self._janitor.stdin.write(f"{line}\n".encode())
