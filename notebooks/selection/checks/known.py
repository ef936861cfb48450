"""Matching a function with the recorded outcomes of known wrong solutions."""

from typing import Any

from . import values
from .question import Example
from .trial import Trial
from .values import Flat

DIGITS = 9
SLACK = 1e-3  # lets a mistake be known through a guard against zero or an early stop
MAX_MISSES = 2
RIGHT, UNTRIED = 1, 0


def behaviour(trial: Trial) -> list[Any]:
    tried = trial.tried()
    return [
        UNTRIED
        if example not in tried
        else RIGHT
        if trial.passes(example)
        else values.blurred(trial.mark(example), DIGITS)
        for example in trial.examples
    ]


def is_telling(trial: Trial) -> bool:
    """Unrelated faults all raise or blow up alike, so that alone identifies nothing."""
    return any(len(values.blurred(trial.mark(example), DIGITS)) > 1 for example in trial.usual) or (
        not trial.right[trial.examples[0]][1:] and not all(map(trial.raised, trial.usual))
    )


def nearest_known(trial: Trial) -> str | None:
    """The id of the recorded mistake that behaves like this function on every example."""
    candidates = [(0.0, mistake, marks) for mistake, marks in trial.recorded["known"]]
    for index, example in enumerate(trial.examples):
        if example.final and example not in trial.tried():
            candidates = [found for found in candidates if found[2][index] == UNTRIED]
        if all(marks[index] == UNTRIED for _, _, marks in candidates):
            continue
        got = values.blurred(trial.mark(example), DIGITS)
        candidates = [
            (total + gap, mistake, marks)
            for total, mistake, marks in candidates
            if (gap := _gap(trial, example, got, marks[index])) is not None
        ]
    return min(candidates, key=lambda found: found[0])[1] if candidates else None


def partly_known(trial: Trial) -> str | None:
    """The one mistake whose wrong numbers these are, though a second slip spoils some examples."""
    got = {
        index: values.blurred(trial.mark(example), DIGITS)
        for index, example in enumerate(trial.usual)
        if not trial.raised(example)
    }
    by_misses: dict[int, set[str]] = {}
    for mistake, marks in trial.recorded["known"]:
        hits = [i for i in got if _gap(trial, trial.usual[i], got[i], marks[i]) is not None]
        telling = sum(marks[i] != RIGHT and len(marks[i]) > 1 for i in hits)
        misses = len(got) - len(hits)
        if misses <= MAX_MISSES and telling > 2 * misses:
            by_misses.setdefault(misses, set()).add(mistake)
    best = by_misses[min(by_misses)] if by_misses else set()
    return best.pop() if len(best) == 1 else None


def _gap(trial: Trial, example: Example, got: Flat, known: Any) -> float | None:
    """How far the outcome is from the known one; None if they are not the same outcome."""
    if known == UNTRIED:
        return 0.0
    right = trial.right[example]
    if known == RIGHT:
        gap = values.distance(trial.mark(example), right)
        return gap if gap <= max(SLACK, example.tolerance) else None
    gap = values.distance(got, known)
    if gap > max(SLACK, example.tolerance) or trial.passes(example):
        return None
    # A subtle mistake is matched only by what is far nearer to it than to the right result.
    return gap if gap <= values.distance(known, right) / 20 else None
