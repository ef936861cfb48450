"""Hold an assignment to what it claims, by grading its own solutions with the real engine."""

from collections.abc import Iterator

from autograder.authoring.variants import Variant
from autograder.judge.grader import MadeUp
from autograder.judge.pool import Done, Job, Judges


def grade_made_up(judges: Judges, works: list[MadeUp]) -> list[Done]:
    """In the order given."""
    graded = judges.grade(Job(str(number), work) for number, work in enumerate(works))
    return sorted(graded, key=lambda done: int(done.name))


def right_problems(who: str, done: Done) -> Iterator[str]:
    """The points that a right solution lost."""
    if done.result.auto_score is None:
        yield f"{who} got no result: {done.faults.get('grader') or done.result.concerns[0]}"
    for score in done.result.scores:
        if score.points < score.max_points:
            yield f"{who} fails the test in cell {score.id!r}: {done.faults[score.id]}"


def free_points(blank: Done) -> list[str]:
    """The tests in which an untouched handout earns points."""
    return [score.id for score in blank.result.scores if score.points]


def mistake_problems(mistake: Variant, done: Done, named: list[str]) -> Iterator[str]:
    """Whether a known mistake goes unpunished, or unnamed."""
    who = f"the mistake {mistake.id!r} in {mistake.function}"
    result = done.result
    scores = [score for score in result.scores if score.function == mistake.function]
    dropped = [score for score in scores if not score.max_points and score.id in done.faults]
    if result.auto_score is None:
        yield from right_problems(who, done)
    elif all(score.points == score.max_points for score in scores):
        if not dropped and any(score.max_points for score in scores):
            yield f"{who} loses no points"
    elif named != [mistake.id]:
        yield f"{who} is taken for {' and '.join(named)}" if named else f"{who} is not recognised"
