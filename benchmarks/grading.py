"""Time `autograder grade` against `nbgrader autograde`, as whole processes in one run.

python benchmarks/grading.py [ASSIGNMENT] [--large N]

The assignment `frames`, which uses pandas and matplotlib, is made up on the spot.
"""

import argparse
import compileall
import contextlib
import itertools
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import frames
import psutil

from autograder.assignment.load import PACKAGE, load_assignment
from autograder.commands import init
from autograder.course import Course
from autograder.demo.students import make_class
from autograder.notebook import read_cells
from autograder.run import figures

CLASS = 300
SAMPLE = 12  # of the class, for nbgrader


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
    if assignment == "frames":
        frames.write_assignment(root / "solutions/frames")
    course = Course.open(root)
    loaded = load_assignment(course, assignment)
    shutil.rmtree(course.grading)
    make_class(loaded, root / folder, size, seed=2027, messy=False)
    (root / "solutions/frames/mistakes.py").unlink(missing_ok=True)
    return root


def floor(root: Path, assignment: str) -> float:
    """Processor seconds for one submission's answers and tests, with no grader around them."""
    (master,) = load_assignment(Course.open(root), assignment).masters
    files, spent = sorted(root.glob("class/*/*/*.ipynb")), 0.0
    whole = {
        c.grade_id: compile(c.full.source, "", "exec") for c in master.cells if c.role == "test"
    }
    with contextlib.chdir(root / "solutions" / assignment), contextlib.redirect_stdout(None):
        sys.path.insert(0, str(Path.cwd()))
        for file in [files[0], *files]:  # the first run imports the libraries
            wanted = {"setup", *whole, *(cell.grade_id for cell in master.asked.values())}
            cells = [cell for cell in read_cells(file.read_bytes()) if cell.grade_id in wanted]
            names: dict[str, object] = {}
            started = time.process_time()
            for cell in cells:
                with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
                    exec(whole.get(cell.grade_id, cell.source), names)
            figures.discard()
            spent += (time.process_time() - started) * (file != files[0])
    return spent / (len(files) - 1)


def main(assignment: str, large: int, scratch: Path) -> None:
    """Each grader has released the assignment before it is timed, unless a line says otherwise."""
    for folder in (sysconfig.get_path("purelib"), PACKAGE):
        compileall.compile_dir(folder, quiet=2, workers=0)
    folders = (scratch / str(number) for number in itertools.count())

    def stock(size: int, side_by_side: int = 1) -> float:
        places = itertools.islice(folders, side_by_side)
        roots = [course_with_class(root, assignment, size, "grading/submitted") for root in places]
        for root in roots:
            timed(root, "nbgrader", "generate_assignment", assignment, "--force")
        with ThreadPoolExecutor() as pool:
            runs = pool.map(lambda root: timed(root, "nbgrader", "autograde", assignment), roots)
            return max(run.seconds for run in runs)

    def ours(size: int, *commands: str) -> tuple[Path, list[Run]]:
        root = course_with_class(next(folders), assignment, size, "class")
        lines = [(c, assignment, "class") if c == "grade" else (c, assignment) for c in commands]
        return root, [timed(root, "autograder", *line) for line in lines]

    # nbgrader's start-up is charged to it once for the class, not once for each sample.
    stock_one = stock(1)
    each, each_of_two = ((stock(SAMPLE, n) - stock_one) / (SAMPLE - 1) / n for n in (1, 2))
    stock_class, stock_two = (stock_one + (CLASS - 1) * rate for rate in (each, each_of_two))
    _, (release, release_again, one) = ours(1, "release", "release", "grade")
    root, (_, first, again) = ours(CLASS, "release", "grade", "grade")
    (cold_one,), (cold,) = ours(1, "grade")[1], ours(CLASS, "grade")[1]
    big = ours(large, "release", "grade")[1][1]
    growth = (big.seconds / large) / (first.seconds / CLASS)
    least = floor(root, assignment)
    at_floor = stock_class / (least * CLASS / (os.cpu_count() or 1))

    print(f"{assignment}, {os.cpu_count()} cores; nbgrader: {each:.2f} s a submission")
    print(
        f"{CLASS}: {first.seconds:.1f} s, {stock_class / first.seconds:.0f} times nbgrader's rate"
    )
    print(f"  against two nbgraders side by side: {stock_two / first.seconds:.0f} times")
    print(f"  never released: {cold.seconds:.1f} s, {stock_class / cold.seconds:.0f} times")
    print(f"  the floor: {least * 1000:.0f} ms a submission, or {at_floor:.0f} times on all cores")
    print(f"{large}: {big.seconds:.1f} s, {growth:.2f} of the time each, {big.megabytes:.0f} MB")
    print(f"1: {one.seconds:.2f} s, {one.seconds / stock_one:.2f} of nbgrader's time")
    print(f"  never released: {cold_one.seconds:.2f} s, {cold_one.seconds / stock_one:.2f}")
    print(f"{CLASS} again: {again.seconds:.2f} s, {again.seconds / first.seconds:.2f} of the first")
    print(f"release: {release.seconds:.1f} s; with nothing changed, {release_again.seconds:.2f} s")
    print(f"--help: {timed(scratch, 'autograder', '--help').seconds:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignment", nargs="?", default="solvers")
    parser.add_argument("--large", type=int, default=3000)
    with tempfile.TemporaryDirectory() as folder:
        main(**vars(parser.parse_args()), scratch=Path(folder))
