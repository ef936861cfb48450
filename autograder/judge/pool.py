"""Judges on all cores. None outlives the process that started it."""

import gc
import multiprocessing
import os
import resource
import signal
import sys
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from multiprocessing.util import Finalize
from pathlib import Path

import psutil

from autograder.assignment.load import Assignment
from autograder.course import Course, packaged_course
from autograder.errors import CourseError
from autograder.files import MB
from autograder.judge.grader import Grader, Verdict
from autograder.result import Result
from autograder.run.launcher import Confinement
from autograder.run.sandbox import Mode, landlock_problem

JUDGE_MEMORY_MB = 4096
JUDGE_TESTS_WORTH = 12  # of its own processor time for one submission; then the system ends it

_grader: Grader
_then: Callable[[str, Verdict], None] | None


@dataclass(frozen=True)
class Job:
    name: str
    files: tuple[Path, ...]


@dataclass(frozen=True)
class Done:
    name: str
    result: Result
    faults: dict[str, str] = field(default_factory=dict)


def make_grader(course: Course, assignment: Assignment, mode: Mode, *secrets: Path) -> Grader:
    if mode == "landlock" and (problem := landlock_problem()):
        raise CourseError(
            f"Students' code cannot be confined here: {problem}. Grade on Linux 5.13 or newer "
            "(a virtual machine or WSL 2 will do), or pass --no-sandbox for work that you trust."
        )
    hidden = [course.solutions, course.grading, course.root / ".git", *secrets]
    hidden += [packaged_course() / "solutions"]
    return Grader(course, assignment, Confinement(mode, course.settings.limits, hidden))


def grade_all(
    grader: Grader,
    jobs: Iterable[Job],
    workers: int,
    then: Callable[[str, Verdict], None] | None = None,
) -> Generator[Done, None, None]:
    """Results as they come. `then` is called with each in the judge's own process."""
    global _grader, _then
    _grader, _then = grader, then  # the judges inherit these when they are forked
    waiting = deque(jobs)
    while waiting:
        suspects: list[Job] = []
        yield from _until_broken(waiting, min(workers, len(waiting)), suspects)
        # A judge died. Give each job in hand a judge of its own, to see which one does that.
        for job in suspects:
            guilty: list[Job] = []
            yield from _until_broken(deque([job]), 1, guilty)
            if guilty:
                yield _failure(job, "the judge's process ended unexpectedly")


def _until_broken(waiting: deque[Job], workers: int, unfinished: list[Job]) -> Iterator[Done]:
    running: dict[Future[Done], Job] = {}
    before = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_judge) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < 4 * workers:
                    future = pool.submit(_grade, waiting[0])
                    running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield future.result()
                    del running[future]
        except BrokenProcessPool:
            unfinished += running.values()
        except BaseException:
            for judge in set(multiprocessing.active_children()) - before:
                judge.kill()
            raise


def _start_judge() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    os.environ["MPLBACKEND"] = "agg"
    warnings.simplefilter("ignore")
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    os.dup2(sys.stdout.fileno(), 1)  # `grade --json` owns the real one
    _grader.start()
    Finalize(None, _grader.launcher.close, exitpriority=0)
    if sys.platform == "linux":
        # A small reply can stand for a huge array.
        wanted = psutil.Process().memory_info().vms + JUDGE_MEMORY_MB * MB
        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (wanted, resource.RLIM_INFINITY))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _grade(job: Job) -> Done:
    # Reading a notebook that is built to be slow to parse must not hold up the class.
    signal.setitimer(signal.ITIMER_PROF, JUDGE_TESTS_WORTH * _grader.launcher.limits.seconds)
    try:
        verdict = _grader.grade(job.files)
        if _then:
            _then(job.name, verdict)
        return Done(job.name, verdict.result, verdict.faults)
    except Exception:
        return _failure(job, traceback.format_exc())
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _failure(job: Job, cause: str) -> Done:
    concern = "The grader failed on this submission. That is no fault of the student's."
    result = Result("grader_error", _grader.assignment.auto_max, concerns=[concern])
    return Done(job.name, result, {"grader": cause})
