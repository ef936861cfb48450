"""A notebook's statements, run in a confined child that is started again whenever it has to be."""

import errno
import logging
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.assignment.plan import PlannedTest
from autograder.checks.diagnosis import Raised
from autograder.files import MB
from autograder.judge.bridge import Bridge, BridgeFailure
from autograder.judge.budget import Budget
from autograder.notebook import Cell
from autograder.recover.code import LocatedStatement
from autograder.recover.program import Program
from autograder.run.connection import Allowance, LimitHit
from autograder.run.starter import ChildStarter

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StandIns:
    """Right helpers. Nothing but points and mistakes' names may leave a child that has them."""

    names: frozenset[str] = frozenset()
    source: str = ""


@dataclass
class Incidents:
    """What went wrong with statements."""

    errors: dict[LocatedStatement, Raised] = field(default_factory=dict)
    limits: dict[LocatedStatement, str] = field(default_factory=dict)  # these are not run again
    not_reached: set[LocatedStatement] = field(default_factory=set)  # below an error in their cell
    refused: set[LocatedStatement] = field(default_factory=set)

    def add(self, other: Incidents) -> None:
        """Take in another process's."""
        for name, found in vars(other).items():
            getattr(self, name).update(found)


@dataclass
class Workspace:
    """What all the processes of one notebook have in common."""

    server: ChildStarter
    cells: list[Cell]
    files: dict[Path, Path]  # the student's own, by where they lie beside the notebook
    libraries: Collection[str]  # whose classes a test knows
    seeded: bool
    budget: Budget
    shares_children: bool = False  # with other notebooks, all of them the author's own
    # A process that has seen a secret could spell it out in the statements that it lets fail.
    public: Incidents = field(default_factory=Incidents)
    secret_limits: dict[LocatedStatement, str] = field(default_factory=dict)


class StudentProcess:
    """Goes through a program, stopping wherever it is told to. Use it in a `with`."""

    def __init__(
        self,
        workspace: Workspace,
        program: Program,
        namespace: dict[str, Any],
        stand_ins: StandIns,
        watched: list[str] | None = None,
    ) -> None:
        """`namespace` is the judge's. The `watched` modules are checked for tampering."""
        self._workspace, self._program, self._namespace = workspace, program, namespace
        self._stand_ins, self._watched = stand_ins, watched
        self._clean = not stand_ins.names
        self._bridge: Bridge | None = None
        self._done = 0  # steps
        self._cell: int | None = None
        self._failed_cells: set[int] = set()
        self.incidents = Incidents()
        self.lost_state = False  # a child has died that earlier tests may have left things in

    def __enter__(self) -> StudentProcess:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    @property
    def bridge(self) -> Bridge:
        """To the present child."""
        assert self._bridge
        return self._bridge

    @contextmanager
    def timed(self, secret: bool) -> Iterator[Bridge]:
        """For one test, or for one function's public examples, which are not `secret`."""
        self._clean &= not secret
        with self._workspace.budget.allowance() as allowance:
            self.bridge.begin(allowance)
            yield self.bridge

    def advance(self, stop: int) -> None:
        """Run the statements among the program's first `stop` steps."""
        while True:
            if not (self._bridge and self._bridge.connection.alive):
                self._start()
            steps = self._program.steps[self._done : stop]
            waiting = [s for s in steps if not isinstance(s, PlannedTest) and self._program.runs(s)]
            if self._run_all(waiting):
                self._done = max(self._done, stop)
                return

    def _start(self) -> None:
        self.lost_state |= bool(self._bridge) and not self._clean
        self._end()
        workspace = self._workspace
        used = workspace.server.used_child() if workspace.shares_children else None
        connection = used or workspace.server.fresh_child()
        for place, file in workspace.files.items():
            _copy_in(file, connection.scratch / place)
        self._bridge = bridge = Bridge(connection, self._namespace, workspace.libraries)
        self._done, self._cell, self._failed_cells = 0, None, set()
        bridge.begin(Allowance(workspace.budget.seconds))
        if used:
            bridge.request("forget")
        if workspace.seeded or self._stand_ins.names or self._watched is not None:
            helpers = self._stand_ins.source, sorted(self._stand_ins.names)
            bridge.request("prepare", workspace.seeded, *helpers, self._watched)
        if workspace.seeded:
            bridge.link_random_streams(leading=True)

    def _end(self) -> None:
        if bridge := self._bridge:
            if not self._workspace.shares_children:
                bridge.connection.close()
            home, room = self._workspace.server.home, self._workspace.server.limits.disk_mb * MB
            if bridge.disk_full and shutil.disk_usage(home).free < room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(home))

    def _run_all(self, waiting: list[LocatedStatement]) -> bool:
        """False if the child died."""
        while waiting:
            for located in waiting:
                self._run(located)
                if not self.bridge.connection.alive:
                    self._workspace.budget.crashes += 1
                    return False
            # A cell that was moved above what it needs gets another go.
            errors = self.incidents.errors if self._program.forgiving else {}
            too_early = [s for s in waiting if s in errors and errors[s].kind == "NameError"]
            waiting = too_early if len(too_early) < len(waiting) else []
        return True

    def _run(self, located: LocatedStatement) -> None:
        """As under Jupyter, an error ends the cell."""
        workspace = self._workspace
        records = [self.incidents, workspace.public] if self._clean else [self.incidents]
        if located.cell in self._failed_cells and not self._program.forgiving:
            self.incidents.not_reached.add(located)
            return
        for record in records:
            record.errors.pop(located, None)
        try:
            self._request(located)
        except (LimitHit, BridgeFailure) as stop:
            limit = stop.limit if isinstance(stop, LimitHit) else "crash"
            log.debug("cell %d: %s", located.cell + 1, limit)
            (workspace.public.limits if self._clean else workspace.secret_limits)[located] = limit
            self.incidents.limits[located] = limit
            self._failed_cells.add(located.cell)
        except BaseException:
            log.debug("cell %d: %r", located.cell + 1, self.bridge.raised)
            for record in records:
                record.errors[located] = self.bridge.raised or Raised("Exception", "", "")
            self._failed_cells.add(located.cell)
        if "refused" in self.bridge.signs:
            self.incidents.refused.add(located)

    def _request(self, located: LocatedStatement) -> None:
        workspace, statement = self._workspace, located.statement
        self.bridge.signs.clear()
        # Each try that kills a child is on one of the two lists, so the tries come to an end.
        hidden = workspace.secret_limits if not self._clean else {}
        if limit := workspace.public.limits.get(located) or hidden.get(located):
            raise LimitHit(limit)
        if workspace.budget.exhausted and statement.kind == "action" and not located.given:
            raise LimitHit("budget")
        context = {}
        if located.cell != self._cell and self._program.opens_cell(located):
            self._cell = located.cell
            context["cell"] = workspace.cells[located.cell].source if located.cell >= 0 else ""
        given = tuple(statement.binds) if located.given and statement.kind != "import" else ()
        with self.timed(secret=False) as bridge:
            bridge.unfollow()
            bridge.request("run", statement.source, located.shown, given, **context)


def _copy_in(file: Path, copy: Path) -> None:
    """Where the handout has a file of that name, that one counts, as under nbgrader."""
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("xb") as target:
            target.write(file.read_bytes())
    except FileExistsError, NotADirectoryError:
        pass
