"""What `run_autograder` does in Gradescope's container: grade one submission."""

import json
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from autograder.assignment.load import load_assignment
from autograder.collect import NoWork
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import MB, write_whole
from autograder.gradescope.results import results, unreadable
from autograder.grading import grade_class
from autograder.judge.pool import Judges
from autograder.run.sandbox import Mode, confinement_problem

# The metadata holds the hidden results of the student's earlier submissions.
PRIVATE = ["source", "submission", "results", "submission_metadata.json"]
CONTAINER_MB = 768
GRADER_MB = 400
MEMORY_LIMIT_FILES = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]


def check(root: Path) -> None:
    """Also leaves the prepared assignment in the image, which each run then starts from."""
    course = _course(root)
    loaded = load_assignment(course, course.assignment_names()[0])
    # A fault in examples.py or mistakes.py shows now, and not at the first wrong answer.
    checked = len(loaded.recorded)
    with Judges(course, loaded, _sandbox(root), workers=1):
        print(f"The solution earns {loaded.auto_max:g} of {loaded.auto_max:g} points.")
    print(f"Functions with public examples: {checked}.")


def grade(root: Path) -> None:
    output = root / "results" / "results.json"
    output.parent.mkdir(exist_ok=True)
    output.unlink(missing_ok=True)
    course, sandbox = _course(root), _sandbox(root)
    (assignment,) = course.assignment_names()
    with tempfile.TemporaryDirectory() as scratch:
        grading = shutil.copytree(course.grading, Path(scratch, "grading"))
        course = replace(course, grading=grading)
        # In submitted/, every file is this student's, whatever service its name may suggest.
        work = course.submitted("student", assignment)
        shutil.copytree(root / "submission", work, symlinks=True)
        try:
            (grade,) = grade_class(course, assignment, work, 1, sandbox)
        except NoWork:
            write_whole(output, json.dumps(unreadable(["No file was handed in."])))
            return
    # With no results file, Gradescope reports a failed autograder, which is not a zero.
    if grade.status == "grader_error":
        raise CourseError(" ".join(grade.concerns))
    write_whole(output, json.dumps(results(grade), indent=1))


def _course(root: Path) -> Course:
    """A student must reach their own memory limit first, or the container's would end the run."""
    course = Course.open(root / "source" / "course")
    limits = course.settings.limits
    memory = max(64, min(limits.memory_mb, _container_mb() - GRADER_MB))
    limits = limits.model_copy(update={"memory_mb": memory})
    return replace(course, settings=course.settings.model_copy(update={"limits": limits}))


def _container_mb() -> int:
    for path in map(Path, MEMORY_LIMIT_FILES):
        # cgroup v2 writes "max" for no limit, and v1 a number near 2**63.
        if path.is_file() and (text := path.read_text().strip()).isdecimal() and len(text) < 16:
            return int(text) // MB
    return CONTAINER_MB


def _sandbox(root: Path) -> Mode:
    for path in (root / name for name in PRIVATE):
        if path.exists():
            path.chmod(path.stat().st_mode & 0o700)
    if not (problem := confinement_problem()):
        return "landlock"
    if os.geteuid() != 0:
        raise CourseError(f"Students' code cannot be confined: {problem}, and this is not root.")
    print(f"Students' code runs as the user nobody, because {problem}.")
    return "user"


if __name__ == "__main__":
    try:
        (check if "--check" in sys.argv[2:] else grade)(Path(sys.argv[1]))
    except CourseError as error:
        sys.exit(f"autograder: {error}")
