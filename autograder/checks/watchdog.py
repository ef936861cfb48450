"""Stopping code that does not end, on any system: Windows has neither fork nor alarms."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from .diagnosis import Stopped

T = TypeVar("T")
TICK_SECONDS = 0.05
PATIENCE = 3  # time spent waiting, as for a busy processor, counts this many times less


def within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or `Stopped`, raised at the line that it had reached."""
    thread = ctypes.c_ulong(threading.get_ident())
    done, raising = threading.Event(), threading.Lock()
    wall, processor = time.monotonic(), time.process_time()
    running = True

    def watch() -> None:
        # Again and again, since a bare `except:` swallows it.
        while running and not done.wait(TICK_SECONDS):
            waited, worked = time.monotonic() - wall, time.process_time() - processor
            with raising:
                if running and max(min(waited, worked), waited / PATIENCE) > seconds:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stopped))

    try:
        threading.Thread(target=watch, daemon=True).start()
        return work()
    finally:
        running = False
        with raising:  # one that is on its way arrives here, and not in a later cell
            done.set()
