"""Judges on all cores. None outlives the process that started it."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict, dataclass, field
from functools import partial
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

import psutil

from autograder.assignment.load import Assignment
from autograder.course import Course, packaged_course
from autograder.errors import CourseError
from autograder.files import MB, NO_ROOM, cached, digest
from autograder.judge.bridge import BridgeFailure
from autograder.judge.grader import GradedSubmission, Grader, MadeUp
from autograder.judge.rehearsal import Rehearsal
from autograder.notes import note
from autograder.result import Result
from autograder.run import logs
from autograder.run.connection import LimitHit
from autograder.run.figures import BACKEND
from autograder.run.libraries import ONE_THREAD
from autograder.run.probe import probe
from autograder.run.sandbox import NATIVE, Mode, require_confinement
from autograder.run.start import spawns
from autograder.run.starter import Confinement
from autograder.run.timers import ended_after

log = logging.getLogger(__name__)
JUDGE_MEMORY_MB = 4096
JUDGE_TESTS_WORTH = 12  # of its own processor time for one submission; then the system ends it
MAX_WORKERS = 61 if sys.platform == "win32" else sys.maxsize  # that Python can wait for

Then = Callable[[str, GradedSubmission], None]
# Set in each judge's own process.
_grader: Grader
_then: Then | None
_failed_to_start: OSError | CourseError | None = None


@dataclass(frozen=True)
class Job:
    """One submission to grade."""

    name: str
    work: tuple[Path, ...] | MadeUp  # a student's files, or the author's own answers


@dataclass(frozen=True)
class Done:
    """A job's result."""

    name: str
    result: Result
    faults: dict[str, str] = field(default_factory=dict)  # by test; for the author's eyes only


class Judges:
    """Use it in a `with`, which refuses an assignment whose own solution fails its tests.

    Each judge probes its confinement as it starts, and raises `NotConfined` in place of any work.
    """

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        mode: Mode,
        workers: int,
        secrets: Iterable[Path] = (),
        then: Then | None = None,
    ) -> None:
        """`then` is called with each result, in the judge's own process, so it must pickle."""
        if mode == NATIVE:
            require_confinement()
        hidden = [course.solutions, course.grading, course.root / ".git", *secrets]
        hidden += [course.archive, packaged_course() / "solutions"]
        confinement = Confinement(mode, course.settings.limits, hidden)
        self._grader = Grader(course, assignment, confinement)
        self._make_grader = partial(Grader, course, assignment, confinement)
        self._master = course.masters(assignment.name)[0]
        self._workers, self._then = min(workers, MAX_WORKERS), then
        self._others = set(multiprocessing.active_children())
        self.rehearsals: list[Rehearsal] = []

    def __enter__(self) -> Judges:
        self._pool = self._new_pool()
        try:
            self.rehearsals = self._rehearsed()
        except BaseException:
            self.__exit__(BaseException)
            raise
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        for judge in set(multiprocessing.active_children()) - self._others if error else ():
            judge.kill()
        self._pool.shutdown(cancel_futures=True)

    def grade(self, jobs: Iterable[Job]) -> Iterator[Done]:
        """Results as they come."""
        waiting = deque(jobs)
        while waiting:
            suspects: list[Job] = []
            yield from self._until_broken(waiting, suspects)
            # A judge died. Grade each job in hand by itself, to see which one does that.
            for job in suspects:
                guilty: list[Job] = []
                yield from self._until_broken(deque([job]), guilty)
                if guilty:
                    yield _failure(self._grader, job, "the judge's process ended unexpectedly")

    def name_mistakes(self) -> Callable[[], list[list[str]]]:
        """Set one judge to `Assignment.name_mistakes`. What is returned waits for the result."""
        future = self._pool.submit(_name_mistakes)

        def names() -> list[list[str]]:
            try:
                return future.result()
            except BrokenProcessPool:
                name = self._grader.assignment.name
                raise CourseError(f"A known solution of {name} ends Python.") from None

        return names

    def _until_broken(self, waiting: deque[Job], unfinished: list[Job]) -> Iterator[Done]:
        running: dict[Future[Done], Job] = {}
        try:
            while waiting or running:
                while waiting and len(running) < 4 * self._workers:
                    future = self._pool.submit(_grade, waiting[0], self.rehearsals)
                    running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield future.result()
                    del running[future]
        except BrokenProcessPool:
            unfinished += running.values()
            self._pool.shutdown()
            self._pool = self._new_pool()

    def _rehearsed(self) -> list[Rehearsal]:
        assignment, confinement = self._grader.assignment, self._grader.confinement

        def rehearse() -> dict[str, Any]:
            log.debug("Running the solution of %s", assignment.name)
            try:
                rehearsals = self._pool.submit(_rehearse).result()
            except BrokenProcessPool:
                raise CourseError(
                    f"{assignment.name} cannot be graded: one of its tests ends Python. "
                    "With --debug, it is the one after the last that is logged."
                ) from None
            if problems := [problem for each in rehearsals for problem in each.problems]:
                raise CourseError("\n  ".join([f"{assignment.name} cannot be graded:", *problems]))
            return dict(zip(assignment.notebooks, map(asdict, rehearsals), strict=True))

        key = digest(assignment.fingerprint, repr(confinement.limits), confinement.mode)
        kept = cached(assignment.cache / f"{assignment.name}.rehearsal", key, rehearse)
        return [Rehearsal(**fields) for fields in kept.values()]

    def _new_pool(self) -> ProcessPoolExecutor:
        """A forked judge inherits the grader. A spawned one makes its own."""
        method, grader = (
            ("spawn", self._make_grader) if spawns() else ("fork", lambda: self._grader)
        )
        os.environ.update(ONE_THREAD)  # so that a test rounds its sums as a child does
        arguments = grader, self._then, self._master, log.isEnabledFor(logging.DEBUG)
        context = multiprocessing.get_context(method)
        pool = ProcessPoolExecutor(self._workers, context, _start_judge, arguments)
        for _ in range(self._workers):
            pool.submit(int)  # each starts only once there is a job for it
        return pool


def _start_judge(
    grader: Callable[[], Grader], then: Then | None, master: Path, debug: bool
) -> None:
    global _grader, _then, _failed_to_start
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if debug:
        logs.log_to_stderr()
    _grader, _then = grader(), then
    gc.freeze()
    os.environ["MPLBACKEND"] = BACKEND
    warnings.simplefilter("ignore")
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    os.dup2(sys.stdout.fileno(), 1)  # `grade --json` owns the real one
    try:
        _grader.start()
        Finalize(None, _clear_up, exitpriority=0)
        probe(_grader.server, master)
    except (OSError, CourseError) as error:
        _failed_to_start = error
        return
    if sys.platform == "linux":
        import resource

        # A small reply can stand for a huge array.
        wanted = psutil.Process().memory_info().vms + JUDGE_MEMORY_MB * MB
        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (wanted, resource.RLIM_INFINITY))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _clear_up() -> None:
    os.chdir(_grader.server.home.parent)  # Windows keeps a folder that a process is in
    _grader.server.close()


def _ready() -> None:
    if _failed_to_start:
        raise _failed_to_start


def _rehearse() -> list[Rehearsal]:
    _ready()
    return _grader.rehearse()


def _name_mistakes() -> list[list[str]]:
    _ready()
    return _grader.assignment.name_mistakes()


def _grade(job: Job, rehearsals: list[Rehearsal]) -> Done:
    _ready()
    log.debug("grading %r", job.name)
    try:
        # Reading a notebook that is built to be slow to parse must not hold up the class.
        with ended_after(JUDGE_TESTS_WORTH * _grader.confinement.limits.seconds):
            _grader.learn(rehearsals)
            graded = _grader.grade(job.work)
            if _then:
                _then(job.name, graded)
        return Done(job.name, graded.result, graded.faults)
    except (Exception, LimitHit, BridgeFailure) as error:
        if isinstance(error, CourseError) or getattr(error, "errno", None) in NO_ROOM:
            raise  # every other submission would fail too
        return _failure(_grader, job, traceback.format_exc())


def _failure(grader: Grader, job: Job, cause: str) -> Done:
    concerns = [str(note("grader-failed"))]
    result = Result("grader_error", grader.assignment.auto_max, concerns=concerns)
    return Done(job.name, result, {"grader": cause})
