"""Talking to one child, while holding it to the limits."""

import contextlib
import json
import os
import signal
import socket
import struct
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import psutil

from autograder.config import Limits
from autograder.files import MB
from autograder.run.exchange import ENCODER
from autograder.run.scratch import BYTES_FOR_AN_ENTRY, disk_use
from autograder.run.usage import usage_of

TICK_SECONDS = 0.025
GRACE_SECONDS = 0.2  # to answer an interrupt, before it is killed


class LimitHit(BaseException):
    """Not an `Exception`, so that a test which expects one does not take this for it."""

    def __init__(self, limit: str) -> None:
        self.limit = limit  # a field of `Limits`, "budget" or "crash"


@dataclass
class Allowance:
    """The time that is left for one test or statement."""

    seconds: float
    limit: str = "seconds"  # what to call it when that runs out


class FailedToStart(RuntimeError):
    """No student's doing: their code had yet to run."""


class ChildProcess(Protocol):
    """What a judge can do to a child from outside."""

    @property
    def pid(self) -> int: ...
    def interrupt(self) -> None: ...
    def kill(self) -> None: ...


@dataclass(frozen=True)
class PosixChild:
    """Its parent must not reap it while this is in use, or the id could be another's."""

    pid: int

    def interrupt(self) -> None:
        self._signal(signal.SIGINT)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, number)


class Connection:
    """The judge's end of the line to a child."""

    def __init__(
        self, channel: socket.socket, process: ChildProcess, scratch: Path, limits: Limits
    ) -> None:
        self._channel, self._process, self._limits = channel, process, limits
        self.scratch = scratch
        self.alive = True
        self.traffic = 0  # bytes, both ways
        self._cpu_seconds, self._memory_at_start = 0.0, 0
        # No student code has run yet, so this first line can be believed.
        greeting = b""
        with contextlib.suppress(ConnectionError):
            greeting = channel.recv(4096)
        if problem := json.loads(greeting) if greeting else "it ended at once":
            raise FailedToStart(f"a confined process could not be started ({problem})")
        self._next_tick = time.monotonic() + TICK_SECONDS
        if sys.platform == "linux":
            # Python's own timeouts would cost a second system call for each message.
            tick = struct.pack("ll", 0, int(TICK_SECONDS * 1e6))
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                channel.setsockopt(socket.SOL_SOCKET, option, tick)
        else:
            channel.settimeout(TICK_SECONDS)

    def discount_start(self) -> None:
        """What a child used to load its libraries is not the student's."""
        usage = usage_of(self._process.pid)
        self._cpu_seconds, self._memory_at_start = usage.seconds, usage.memory

    def ask(self, message: list[Any], allowance: Allowance) -> Any:
        """The child's reply, as JSON that may hold anything.

        A child that runs out of time is interrupted, as nbgrader does it, and may then still reply.
        """
        try:
            if not self.alive:
                raise LimitHit("crash")
            self._send(ENCODER.encode(message).encode() + b"\n", allowance)
            return json.loads(self._receive(allowance))
        except OSError, ValueError, RecursionError, psutil.Error:
            self.close()
            raise LimitHit("crash" if allowance.seconds > 0 else allowance.limit) from None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """End the child."""
        if self.alive:
            self._process.kill()
            self._channel.close()
        self.alive = False

    def _send(self, data: bytes, allowance: Allowance) -> None:
        self.traffic += len(data)
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self._channel.send(rest) :]
            except BlockingIOError, TimeoutError:
                self._watch(allowance)

    def _receive(self, allowance: Allowance) -> str:
        line = bytearray()
        while not line.endswith(b"\n"):
            try:
                if not (part := self._channel.recv(65536)):
                    raise ConnectionError
                line += part
            except BlockingIOError, TimeoutError:
                pass
            if len(line) > self._limits.result_mb * MB:
                raise LimitHit("result_mb")
            if time.monotonic() >= self._next_tick:
                self._watch(allowance, answered=line.endswith(b"\n"))
        self.traffic += len(line)
        return line.decode()

    def _watch(self, allowance: Allowance, answered: bool = False) -> None:
        """Charge time spent running or asleep, but not time spent waiting for a processor."""
        self._next_tick = time.monotonic() + TICK_SECONDS
        usage, limits = usage_of(self._process.pid), self._limits
        slept = 0 if answered else usage.asleep * TICK_SECONDS
        had_time = allowance.seconds > 0
        allowance.seconds -= max(usage.seconds - self._cpu_seconds, slept)
        self._cpu_seconds = usage.seconds
        if allowance.seconds <= -GRACE_SECONDS:
            raise LimitHit(allowance.limit)
        if had_time and allowance.seconds <= 0:
            self._process.interrupt()
        if usage.threads > limits.processes:
            raise LimitHit("processes")
        if usage.memory - self._memory_at_start > limits.memory_mb * MB:
            raise LimitHit("memory_mb")
        sizes = disk_use(self.scratch, limits.disk_mb * MB)
        if sys.platform == "win32" and max(sizes.values(), default=0) > limits.file_mb * MB:
            raise LimitHit("file_mb")
        if self._disk_bytes(sizes) > limits.disk_mb * MB:
            raise LimitHit("disk_mb")

    def _disk_bytes(self, sizes: dict[int, int]) -> int:
        """Deleted files take space too, while they are open or mapped. Only Linux shows them."""
        written, pid = 0, self._process.pid
        if sys.platform == "linux":
            with contextlib.suppress(OSError, psutil.Error, AttributeError):
                for entry in list(os.scandir(f"/proc/{pid}/fd")):
                    with contextlib.suppress(FileNotFoundError):
                        if not (status := entry.stat()).st_nlink:
                            sizes[status.st_ino] = max(status.st_size, BYTES_FOR_AN_ENTRY)
                written = psutil.Process(pid).io_counters().write_bytes
        return max(sum(sizes.values()), written)
