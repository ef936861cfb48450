"""Hold an assignment to what it claims, by grading its own solutions with the real engine."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.assignment.obstacles import obstacles
from autograder.authoring.variants import Variant
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.judge.grader import Grader
from autograder.judge.pool import Done, Job, grade_all

WHAT_CROSSES = (
    "Tests run outside the student's process. Numbers, text, arrays and containers of them cross "
    "between the two; other objects, functions and files written on either side do not."
)


def grade_notebooks(grader: Grader, handed_in: list[dict[str, Any]], jobs: int) -> list[Done]:
    """Each item maps the masters' names to notebooks."""
    with tempfile.TemporaryDirectory() as folder:
        queue = []
        for number, notebooks in enumerate(handed_in):
            paths = tuple(Path(folder, str(number), f"{name}.ipynb") for name in notebooks)
            for path, notebook in zip(paths, notebooks.values(), strict=True):
                write_whole(path, json.dumps(notebook))
            queue.append(Job(str(number), paths))
        return sorted(grade_all(grader, queue, jobs), key=lambda done: int(done.name))


def require_sound(grader: Grader) -> None:
    """Tests that the master's own solution fails would cost every student points."""
    (done,) = grade_notebooks(grader, [grader.assignment.filled({})], 1)
    problems = [found for master in grader.assignment.masters for found in obstacles(master)]
    if problems := problems + list(right_problems("the solution", done)):
        heading = f"{grader.assignment.name} cannot be graded:"
        raise CourseError("\n  ".join([heading, *problems]) + f"\n{WHAT_CROSSES}")


def right_problems(who: str, done: Done) -> Iterator[str]:
    if done.result.auto_score is None:
        yield f"{who} got no result: {done.faults.get('grader') or done.result.concerns[0]}"
    for score in done.result.scores:
        if score.points < score.max_points or score.id in done.faults:
            fault = done.faults.get(score.id, f"it gives {score.points:g} points")
            yield f"{who} fails the test in cell {score.id!r}: {fault}"


def blank_problems(done: Done) -> Iterator[str]:
    for score in done.result.scores:
        if score.points:
            yield f"an untouched handout earns points in cell {score.id!r}"


def mistake_problems(mistake: Variant, done: Done) -> Iterator[str]:
    who = f"the mistake {mistake.id!r} in {mistake.function}"
    result = done.result
    diagnoses = [a.diagnosis for a in result.answers if a.name == mistake.function and a.diagnosis]
    named = [finding.id for diagnosis in diagnoses for finding in diagnosis.mistakes]
    if result.auto_score is None:
        yield from right_problems(who, done)
    elif all(s.points == s.max_points for s in result.scores if s.function == mistake.function):
        yield f"{who} loses no points"
    elif named != [mistake.id]:
        yield f"{who} is taken for {' and '.join(named)}" if named else f"{who} is not recognised"
