"""A spawned child's own process. It warms up, and ends when its judge does or has done with it."""

import json
import os
import signal
import socket
import sys
import threading
from base64 import b64decode
from typing import Any

from autograder.run.confined import WarmProcess, streams


def main(options: dict[str, Any]) -> None:
    if sys.platform == "win32":
        channel, interrupts = (socket.fromshare(b64decode(line)) for line in options["lines"])
        channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=_pass_on, args=[interrupts], daemon=True).start()
        requests, replies = channel.makefile("rb"), channel.makefile("wb")
    else:
        requests, replies = streams(*options["lines"])
    process = WarmProcess(options, forks=False)
    try:
        process.serve(requests, replies)
    finally:
        os._exit(0)


def _pass_on(interrupts: socket.socket) -> None:
    try:
        while interrupts.recv(1):
            signal.raise_signal(signal.SIGINT)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(json.load(sys.stdin))
