"""A student's code in a child process, which is started again whenever it has to be."""

import builtins
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks.diagnosis import Raised
from autograder.checks.serialization import NotData
from autograder.recover.code import LocatedStatement
from autograder.recover.program import Program
from autograder.run.connection import Allowance, Connection, LimitHit
from autograder.run.launcher import Launcher

# Code that has run out of time once gets this share from then on, so a loop is paid for once.
SECOND_CHANCE = 1 / 20
MAX_FATAL_STATEMENTS = 20
MAX_TEXT = 500


@dataclass(frozen=True)
class StandIns:
    """Right helpers. Nothing but points and mistakes' names may leave a child that has them."""

    names: frozenset[str] = frozenset()
    source: str = ""


class Student:
    def __init__(self, launcher: Launcher, files: list[Path]) -> None:
        self._launcher, self._files = launcher, files
        self._child: Connection | None = None
        self._program = Program((), (), frozenset(), ())
        self._stand_ins = StandIns()
        self.loaded: set[LocatedStatement] = set()
        self._slow: set[str] = set()
        self._allowance = Allowance(0)
        self.fatal: dict[
            LocatedStatement, str
        ] = {}  # statements left out, and the limit that each hit
        self.raising: set[LocatedStatement] = set()
        self.load_errors: dict[LocatedStatement, Raised] = {}  # in the present child only

    def use(self, program: Program, stand_ins: StandIns) -> None:
        """Carry on in the same child if the program only adds to what it has run."""
        extra = self.loaded.difference(program.steps)
        if stand_ins != self._stand_ins or any(p.statement.writes & program.names for p in extra):
            self.forget()
        self._program, self._stand_ins = program, stand_ins

    def forget(self) -> None:
        """Whatever comes next runs in a new child, which has seen nothing of what came before."""
        if self._child:
            self._child.close()
        self._child = None
        self.loaded, self.load_errors = set(), {}

    def begin(self) -> None:
        """Get ready for one test, with a new allowance of time."""
        self._load()
        slow = self._slow & (self._program.names - self._stand_ins.names)
        self._allowance = Allowance(self._launcher.limits.seconds * (SECOND_CHANCE if slow else 1))

    def rebinds(self, name: str) -> bool:
        return any(name in p.statement.binds and not p.given for p in self._program.steps)

    def imported(self, modules: tuple[str, ...]) -> set[str]:
        try:
            loaded = self._ask(("loaded", list(modules)), Allowance(1))
            return {module for module in modules if module in loaded}
        except (Exception, LimitHit):
            return set()

    def ask_about(self, name: str, request: tuple[Any, ...]) -> dict[str, Any]:
        try:
            reply = self._ask(request, self._allowance)
        except LimitHit as hit:
            if hit.limit == "seconds":
                self._slow.add(name)
            raise
        if not isinstance(reply, dict):
            raise LimitHit("crash")
        self._stop_at_limit(reply.get("error"))
        return reply

    def _ask(self, request: tuple[Any, ...], allowance: Allowance) -> Any:
        if not (self._child and self._child.alive):
            raise LimitHit("crash")
        match self._child.ask(request, allowance):
            case [reply, None, str(printed)]:
                sys.stdout.write(printed)  # for tests that capture it
                return reply
            case [_, error, _]:
                self._stop_at_limit(error)
                raise rebuilt(error)
        self.forget()
        raise LimitHit("crash")

    def _stop_at_limit(self, error: Any) -> None:
        """Two limits show as exceptions. What the code had built up by then goes with the child."""
        match error:
            case {"kinds": [*kinds]} if "MemoryError" in kinds or error.get("file_too_large"):
                self.forget()
                raise LimitHit("memory_mb" if "MemoryError" in kinds else "file_mb")

    def _load(self) -> None:
        """Run the program. A statement that kills the child is left out of the next one."""
        while True:
            if not (self._child and self._child.alive):
                self._start()
            steps = [p for p in self._program.steps if p not in self.loaded and p not in self.fatal]
            if len(self.fatal) >= MAX_FATAL_STATEMENTS:
                steps = [placed for placed in steps if placed.statement.kind != "action"]
            if self._run_all(steps) or len(self.fatal) >= 2 * MAX_FATAL_STATEMENTS:
                return

    def _start(self) -> None:
        self.forget()
        self._child = self._launcher.fresh_child()
        for file in self._files:
            if not (copy := self._child.scratch / file.name).exists():
                copy.write_bytes(file.read_bytes())
        if self._stand_ins.names:
            request = ("stand_in", self._stand_ins.source, sorted(self._stand_ins.names))
            self._ask(request, Allowance(self._launcher.limits.seconds))

    def _run_all(self, steps: list[LocatedStatement]) -> bool:
        seconds = self._launcher.limits.seconds
        shared = Allowance(seconds * (SECOND_CHANCE if "seconds" in self.fatal.values() else 1))
        while steps:
            too_early = []
            for placed in steps:
                # Slow scratch work must not use up the time of the code that is graded.
                essential = placed in self._program.core and len(self.fatal) < MAX_FATAL_STATEMENTS
                share = SECOND_CHANCE if any(p in self._program.core for p in self.fatal) else 1
                self.loaded.add(placed)
                self.load_errors.pop(placed, None)
                try:
                    allowance = Allowance(seconds * share) if essential else shared
                    self._ask(("run", placed.statement.source), allowance)
                except LimitHit as hit:
                    self.fatal[placed] = hit.limit
                    return False
                except Exception as error:
                    self.load_errors[placed] = raised(error)
                    too_early += [placed] if isinstance(error, NameError) else []
            # A cell that was moved above what it needs gets another go.
            steps = too_early if len(too_early) < len(steps) else []
        self.raising.update(self.load_errors)
        return True


def raised(error: Exception) -> Raised:
    kind = getattr(error, "student_kind", type(error).__name__)
    return Raised(kind, str(error)[:MAX_TEXT], getattr(error, "student_line", ""))


def rebuilt(description: Any) -> Exception:
    """The nearest built-in class, so that `except ValueError` in a test works."""
    match description:
        case {"kinds": [*names], "text": str(text), "line": str(line)}:
            kinds = [str(name) for name in names]
        case _:
            return RuntimeError("the reply made no sense")
    error: Exception = RuntimeError(text[:MAX_TEXT])
    known = {**vars(builtins), "NotData": NotData, "LinAlgError": np.linalg.LinAlgError}
    for kind in (known.get(name) for name in kinds):
        # Unicode errors and groups cannot be made from a message alone.
        if not isinstance(kind, type) or issubclass(kind, UnicodeError | BaseExceptionGroup):
            continue
        if issubclass(kind, Exception):
            error = kind(text[:MAX_TEXT])
            break
    vars(error).update(student_kind="".join(kinds[:1])[:80], student_line=line[:MAX_TEXT])
    return error
