"""The judge's end of the fork server, which starts confined children from a warm process."""

import json
import socket

from autograder.run.connection import Connection, PosixChild
from autograder.run.starter import ChildStarter


class ForkServer(ChildStarter):
    """The libraries are loaded once, and each child is a copy of the process that has them."""

    def _warm_up(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = self._python("autograder.run.server_main", self.home, theirs.fileno())
            self._send_options(self._process, control=theirs.fileno())

    def _start_child(self) -> Connection:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"!"], [theirs.fileno()])
        match json.loads(self._control.recv(1024) or "null"):
            case int(pid):
                return Connection(ours, PosixChild(pid), self.home / "scratch", self.limits)
            case [number, reason]:
                raise OSError(number, reason, str(self.home))
        raise RuntimeError("the process that starts student code has stopped")

    def close(self) -> None:
        self._control.close()
        self._process.wait()
