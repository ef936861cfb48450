"""Time `autograder grade` against `nbgrader autograde`, as whole processes in one run.

python benchmarks/grading.py [ASSIGNMENT] [--large N]
"""

import argparse
import compileall
import contextlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.assignment.load import PACKAGE, load_assignment
from autograder.commands import init
from autograder.course import Course
from autograder.demo.students import make_class

CLASS = 300
NBGRADER_SAMPLE = 15


@dataclass
class Run:
    seconds: float
    megabytes: float


def timed(root: Path, *command: object) -> Run:
    """Memory is the peak sum of every process's resident size, so shared pages count twice."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        [sys.executable, "-m", *map(str, command)],
        cwd=root,
        env=os.environ | {"PATH": path},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    sampled = started
    while process.poll() is None:
        time.sleep(0.005)
        if time.perf_counter() - sampled > 0.5:
            sampled = time.perf_counter()
            with contextlib.suppress(psutil.Error):
                top = psutil.Process(process.pid)
                family = [top, *top.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
    if process.returncode:
        sys.exit(f"{command} failed")
    return Run(time.perf_counter() - started, peak / 1e6)


def course_with_class(root: Path, assignment: str, size: int, folder: str) -> Path:
    """A new course with nothing cached, and distinct submissions, a third of them wrong."""
    with contextlib.redirect_stdout(None):
        init.run(root)
    course = Course.open(root)
    loaded = load_assignment(course, assignment)
    shutil.rmtree(course.grading)
    make_class(loaded, root / folder, size, seed=2027, messy=False)
    return root


def main(assignment: str, large: int, scratch: Path) -> None:
    for folder in (sysconfig.get_path("purelib"), PACKAGE):
        compileall.compile_dir(folder, quiet=2, workers=0)

    def stock(size: int) -> float:
        root = course_with_class(scratch / f"stock-{size}", assignment, size, "grading/submitted")
        timed(root, "nbgrader", "generate_assignment", assignment, "--force")
        return timed(root, "nbgrader", "autograde", assignment).seconds

    def ours(size: int) -> tuple[Run, Run]:
        root = course_with_class(scratch / f"ours-{size}", assignment, size, "class")
        command = ("autograder", "grade", assignment, "class")
        return timed(root, *command), timed(root, *command)

    stock_one, stock_sample = stock(1), stock(NBGRADER_SAMPLE)
    # nbgrader's start-up is charged to it once for the class, not once for each sample.
    stock_each = (stock_sample - stock_one) / (NBGRADER_SAMPLE - 1)
    stock_class = stock_one + (CLASS - 1) * stock_each
    (one, _), (first, again), (big, _) = ours(1), ours(CLASS), ours(large)
    growth = (big.seconds / large) / (first.seconds / CLASS)

    print(f"{assignment}, {os.cpu_count()} cores; nbgrader: {stock_each:.2f} s a submission")
    print(
        f"{CLASS}: {first.seconds:.1f} s, {stock_class / first.seconds:.0f} times nbgrader's rate"
    )
    print(f"{large}: {big.seconds:.1f} s, {growth:.2f} of the time each, {big.megabytes:.0f} MB")
    print(f"1: {one.seconds:.1f} s, {one.seconds / stock_one:.2f} of nbgrader's time")
    print(f"{CLASS} again: {again.seconds:.2f} s, {again.seconds / first.seconds:.2f} of the first")
    print(f"--help: {timed(scratch, 'autograder', '--help').seconds:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignment", nargs="?", default="solvers")
    parser.add_argument("--large", type=int, default=3000)
    with tempfile.TemporaryDirectory() as folder:
        main(**vars(parser.parse_args()), scratch=Path(folder))
