"""Stopping code that does not end, on any system: Windows has neither fork nor alarms."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from .diagnosis import Stopped

T = TypeVar("T")
TICK_SECONDS = 0.05
PATIENCE = 3  # time spent waiting, as for a busy processor, counts this many times less


def within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or `Stopped`, raised at the line that it had reached."""
    thread, tracer = ctypes.c_ulong(threading.get_ident()), sys.gettrace()
    done, raising = threading.Event(), threading.Lock()
    wall, processor = time.monotonic(), time.process_time()
    running = True

    def watch() -> None:
        stop: Any = Stopped
        while running and not done.wait(TICK_SECONDS):
            waited, worked = time.monotonic() - wall, time.process_time() - processor
            with raising:
                if running and max(min(waited, worked), waited / PATIENCE) > seconds:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(stop))
                    stop = _StoppedAgain

    try:
        threading.Thread(target=watch, daemon=True).start()
        return work()
    finally:
        running = False
        try:
            with raising:  # one that is on its way arrives here, and not in a later cell
                done.set()
        finally:
            if sys.gettrace() is not tracer:
                sys.settrace(tracer)


class _StoppedAgain(Stopped):
    """A bare `except:` has swallowed the first. This one raises anew inside that handler."""

    def __init__(self) -> None:
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code is not within.__code__:
            if frame.f_globals.get("__name__") == "__main__":  # a library may still clean up
                frame.f_trace = _stop_at_next_line
            frame = frame.f_back
        sys.settrace(lambda *_: None)


def _stop_at_next_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise Stopped
    return _stop_at_next_line
