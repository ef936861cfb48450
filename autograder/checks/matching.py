"""From a function's behaviour on the public examples to a diagnosis."""

import hashlib
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import factors, families, values
from .diagnosis import Counterexample, Diagnosis, Finding, Raised, Stopped
from .frames import is_frame, side_by_side
from .known import nearest_known, partly_known
from .question import Example, Question
from .rearranging import rearrangements
from .trial import Trial

ENDLESS = "endless-loop"


@dataclass(frozen=True)
class Explanation:
    ids: list[str] = field(default_factory=list)
    factor: factors.Factor | None = None


@contextmanager
def no_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def diagnose(
    question: Question, recorded: dict[str, Any], function: Callable[..., Any]
) -> Diagnosis:
    with no_warnings():
        trial = Trial(question, recorded, function)
        try:
            return diagnosis_of(trial)
        except Stopped as stopped:
            return _endless(trial, stopped)


def diagnosis_of(trial: Trial) -> Diagnosis:
    required = [example for example in trial.usual if not example.probe]
    if all((r := trial.raised(e)) and r.kind == "NotImplementedError" for e in required):
        return Diagnosis("not_attempted")
    wrong = trial.first_wrong()
    overwritten = next((e for e in required if trial.outcome(e).changed), None)
    shown = wrong or overwritten
    if shown is None:
        return Diagnosis("passed")
    explanation = _explain(trial) if wrong else Explanation()
    ids = explanation.ids + ["changes-inputs"] * (overwritten is not None)
    return Diagnosis(
        "failed",
        _findings(trial, list(dict.fromkeys(ids)), explanation.factor),
        _counterexample(trial, shown),
        trial.raised(shown),
        _behaviour(trial),
    )


def _endless(trial: Trial, stopped: Stopped) -> Diagnosis:
    message = (
        f"It was still running after {trial.question.seconds:g} seconds, so it was stopped. Look "
        "for an endless loop: does each `while` have a condition that its body can make false?"
    )
    example = stopped.example and Counterexample(
        _as_code(trial, stopped.example),
        values.show(trial.answers[stopped.example]),
        "no result",
        "The function comes to an end.",
    )
    where = Raised("", "", stopped.line) if stopped.line else None
    return Diagnosis("failed", [Finding(ENDLESS, message)], example, where)


def _explain(trial: Trial) -> Explanation:
    """The strongest evidence comes first: outputs that a known cause reproduces exactly."""
    if mistake := nearest_known(trial):
        return Explanation([mistake])
    possible = list(rearrangements(trial))
    for slips, reading in possible:
        if reading.first_wrong() is None:
            return Explanation(slips)
        if mistake := (slips and nearest_known(reading)) or families.distortion(reading):
            return Explanation([*slips, mistake])
    slips, reading = possible[0] if possible else ([], trial)
    found = _by_factor(reading) or _by_sign(reading)
    if found:
        return Explanation(slips + found.ids, found.factor)
    last_resorts = [partly_known(reading), families.misfit(reading)]
    return Explanation([*slips, *filter(None, last_resorts)])


def _by_factor(trial: Trial) -> Explanation | None:
    if not factors.could_be_scaled(trial):
        return None
    if factor := factors.find_factor(trial):
        return Explanation(["penalty-factor"], factor)
    for factor in factors.COMMON:
        if mistake := nearest_known(factors.undone(trial, factor)):
            return Explanation([mistake, "penalty-factor"], factor)
    return None


def _by_sign(trial: Trial) -> Explanation | None:
    for mistake, is_shown in trial.question.signs.items():
        # A sign that cannot be evaluated on these results is not shown by them.
        with suppress(LookupError, ArithmeticError, ValueError, TypeError, AttributeError):
            if is_shown(trial):
                return Explanation([mistake])
    return None


def _findings(trial: Trial, ids: list[str], factor: factors.Factor | None) -> list[Finding]:
    fields = families.fields(trial) | {"acts_as": f"{trial.question.penalty}{factor}"}
    findings = []
    for mistake in ids:
        message, lecture = trial.recorded["messages"].get(mistake) or (
            families.MESSAGES[mistake],
            "",
        )
        message = re.sub(r"\{(\w+)\}", lambda found: fields.get(found[1], found[0]), message)
        findings.append(Finding(mistake, message, lecture))
    return findings


def _counterexample(trial: Trial, example: Example) -> Counterexample:
    outcome, code = trial.outcome(example), _as_code(trial, example)
    if trial.passes(example):
        name, became = next(iter(outcome.changed.items()))
        before, after = map(values.show, side_by_side(example.inputs[name], became, 0))
        return Counterexample(
            code,
            f"{name} is still {before}",
            f"{name} is now {after}",
            "Inputs are left unchanged.",
        )
    digits = 7 if example.tolerance >= 1e-6 else 12
    expected, got = _expected_and_got(trial, example, digits)
    if outcome.raised:
        got = f"raised {outcome.raised.kind}"
    return Counterexample(code, expected, got, example.holds)


def _expected_and_got(trial: Trial, example: Example, digits: int) -> tuple[str, str]:
    """Of several results that have names, only the first wrong one is shown."""
    names, right, own = trial.question.parts, trial.answers[example], trial.outcome(example).value
    name = ""
    if names and not (isinstance(own, tuple | list) and len(own) == len(names)):
        return trial.question.returns or ", ".join(names), values.show(own, digits)
    if names:
        at = next(iter(trial.wrong_parts(example)), 0)
        name, right, own = f"{names[at]}: ", right[at], own[at]
    right, own = side_by_side(right, own, example.tolerance)
    return name + values.show(right, digits), name + values.show(own, digits)


def _as_code(trial: Trial, example: Example) -> str:
    """Lines that a student can paste into a cell to repeat the call."""
    function, lines, arguments = trial.question.function, [], []
    if fetched := any(map(is_frame, example.inputs.values())):  # too long to write out
        names = ", ".join(example.inputs)
        number = list(trial.question.examples).index(example) + 1
        lines.append(f'{names} = _checks.example("{function}", {number})')
    for name, value in example.inputs.items():
        text = name if fetched else values.show(value, 15)
        if isinstance(value, np.ndarray | list | dict) and not fetched:
            lines.append(f"{name} = {text}")
            text = name
        arguments.append(f"{name}={text}" if name in trial.recorded["keywords"] else text)
    return "\n".join([*lines, f"{function}({', '.join(arguments)})"])


def _behaviour(trial: Trial) -> str:
    seen = [
        (trial.passes(e) or values.blurred(trial.mark(e), 3), sorted(trial.outcome(e).changed))
        for e in trial.tried()
        if not e.probe
    ]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:12]
