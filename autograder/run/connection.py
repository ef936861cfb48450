"""Talking to one child, while holding it to the limits."""

import contextlib
import json
import os
import pickle
import signal
import socket
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from autograder.config import Limits
from autograder.files import MB

TICK_SECONDS = 0.025
BYTES_FOR_A_FILE = 4096


class LimitHit(BaseException):
    """Not an `Exception`, so that a test which expects one does not take this for it."""

    def __init__(self, limit: str) -> None:
        self.limit = limit  # a field of `Limits`, or "crash"


@dataclass
class Allowance:
    seconds: float


class Connection:
    def __init__(self, channel: socket.socket, pid: int, scratch: Path, limits: Limits) -> None:
        self._channel, self._pid, self._limits = channel, pid, limits
        self.scratch = scratch
        self.alive = True
        self._cpu_seconds = 0.0
        self._next_tick = time.monotonic() + TICK_SECONDS
        # No student code has run yet, so this first line can be believed.
        greeting = channel.recv(4096)
        if problem := json.loads(greeting) if greeting else "it ended at once":
            raise RuntimeError(f"a confined process could not be started: {problem}")
        channel.settimeout(TICK_SECONDS)

    def ask(self, request: tuple[Any, ...], allowance: Allowance) -> Any:
        """The child's reply, as JSON that may hold anything."""
        try:
            self._send(pickle.dumps(request), allowance)
            return json.loads(self._receive(allowance))
        except (OSError, ValueError, RecursionError, psutil.Error):
            self.close()
            raise LimitHit("crash") from None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        # The template does not reap the child before the next one starts, so the id is still its.
        if self.alive:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
            self._channel.close()
        self.alive = False

    def _send(self, data: bytes, allowance: Allowance) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self._channel.send(rest) :]
            except TimeoutError:
                self._watch(allowance)

    def _receive(self, allowance: Allowance) -> bytearray:
        line = bytearray()
        while not line.endswith(b"\n"):
            try:
                if not (part := self._channel.recv(65536)):
                    raise LimitHit("crash")
                line += part
            except TimeoutError:
                pass
            if len(line) > self._limits.result_mb * MB:
                raise LimitHit("result_mb")
            self._watch(allowance)
        return line

    def _watch(self, allowance: Allowance) -> None:
        """Charge time spent running or asleep, but not time spent waiting for a processor."""
        if time.monotonic() < self._next_tick:
            return
        self._next_tick = time.monotonic() + TICK_SECONDS
        process = psutil.Process(self._pid)
        with process.oneshot():
            used, status, threads = (
                sum(process.cpu_times()[:2]),
                process.status(),
                process.num_threads(),
            )
        asleep = status not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        allowance.seconds -= max(used - self._cpu_seconds, TICK_SECONDS if asleep else 0)
        self._cpu_seconds = used
        if allowance.seconds <= 0:
            raise LimitHit("seconds")
        if threads > self._limits.processes:
            raise LimitHit("processes")
        if self._disk_bytes(process) > self._limits.disk_mb * MB:
            raise LimitHit("disk_mb")

    def _disk_bytes(self, process: psutil.Process) -> int:
        """Deleted files take space too, while they are open or mapped."""
        sizes = {}
        written = 0
        with contextlib.suppress(OSError, psutil.Error, AttributeError):
            for folder in (self.scratch, f"/proc/{self._pid}/fd"):
                for entry in list(os.scandir(folder)):
                    with contextlib.suppress(FileNotFoundError):
                        status = entry.stat(follow_symlinks=folder != self.scratch)
                        if folder == self.scratch or not status.st_nlink:
                            sizes[status.st_ino] = max(status.st_size, BYTES_FOR_A_FILE)
            written = process.io_counters().write_bytes
        return max(sum(sizes.values()), written)
