"""Finding, from outside, the factor by which a function misreads one of its parameters."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from .known import SLACK
from .question import Example
from .trial import Trial
from .values import distance

# How a factor may depend on the N rows and p columns of the first input.
GROWTHS: dict[str, Callable[[int, int], float]] = {
    "": lambda n, p: 1,
    " × N": lambda n, p: n,
    " / N": lambda n, p: 1 / n,
    " × (N − 1)": lambda n, p: max(n - 1, 1),
    " / (N − 1)": lambda n, p: 1 / max(n - 1, 1),
    " × N / (N − 1)": lambda n, p: n / max(n - 1, 1),
    " × (N − 1) / N": lambda n, p: max(n - 1, 1) / n,
    " × √N": lambda n, p: n**0.5,
    " / √N": lambda n, p: n**-0.5,
    " × N²": lambda n, p: n**2,
    " / N²": lambda n, p: n**-2,
    " × p": lambda n, p: p,
    " / p": lambda n, p: 1 / p,
    " × N / p": lambda n, p: n / p,
    " × p / N": lambda n, p: p / n,
}
STEP = 8.0
MAX_STEPS = 5
MAX_REFINEMENTS = 30


@dataclass(frozen=True)
class Factor:
    constant: float
    growth: str = ""

    def on(self, example: Example) -> float:
        n, p = (*np.shape(next(iter(example.inputs.values()))), 1, 1)[:2]
        return self.constant * GROWTHS[self.growth](max(n, 1), max(p, 1))

    def __str__(self) -> str:
        ratio = Fraction(self.constant).limit_denominator(1000)
        if (
            not math.isclose(ratio, self.constant, rel_tol=1e-4)
            or 1 not in ratio.as_integer_ratio()
        ):
            return f"{self.growth} × {self.constant:.4g}"
        if ratio.denominator > 1:
            return f"{self.growth} / {ratio.denominator}"
        return self.growth + (f" × {ratio}" if ratio > 1 else "")


COMMON = [
    *(Factor(1, " / N"), Factor(0.5), Factor(0.5, " / N")),
    *(Factor(1, " × N"), Factor(2), Factor(2, " × N"), Factor(0.5, " × N")),
]


def undone(trial: Trial, factor: Factor) -> Trial:
    """The function's behaviour when it is handed a value that cancels the factor."""
    name = trial.question.penalty
    return trial.with_inputs(
        lambda e: {name: e.inputs[name] / factor.on(e)} if name in e.inputs else {}
    )


def could_be_scaled(trial: Trial) -> bool:
    """A wrong factor shows plainly in the very first example that the parameter bears on."""
    for example in trial.usual:
        right = trial.right[example]
        if np.any(example.inputs.get(trial.question.penalty, 0)) and any(right[1:]):
            return trial.fits(example) and distance(trial.mark(example), right) > SLACK
    return False


def find_factor(trial: Trial) -> Factor | None:
    """The factor whose cancelling makes every example right."""
    name = trial.question.penalty
    required = [example for example in trial.usual if not example.probe]
    wrong = [example for example in required if not trial.passes(example)]
    if not all(np.any(e.inputs.get(name, 0)) and trial.fits(e) for e in wrong):
        return None
    # A result of all zeros is right for a whole range of values, so it pins down no factor.
    example = next((e for e in wrong if any(trial.right[e][1:])), None)
    size = _solve(trial, example) if example else None
    if example is None or size is None:
        return None
    others = sorted(required, key=lambda e: (e not in wrong, e is example))
    for growth in GROWTHS:
        factor = Factor(size / Factor(1, growth).on(example), growth)
        if undone(trial, factor).passes(*others):
            return factor
    return None


def _solve(trial: Trial, example: Example) -> float | None:
    """The constant factor that explains one example, by false position on its logarithm."""
    right = np.array(trial.right[example][1:])
    direction = np.array(trial.mark(example)[1:]) - right

    def error(log_factor: float) -> float:
        """1 with no factor, and 0 where the result is right."""
        other = undone(trial, Factor(math.exp(log_factor)))
        if not other.fits(example):
            return math.nan
        return float((other.mark(example)[1:] - right) @ direction / (direction @ direction))

    near, near_error = 0.0, 1.0
    far, far_error = next(((x, e) for x in _outwards() if (e := error(x)) <= 0), (0.0, math.nan))
    for _ in range(MAX_REFINEMENTS):
        if not abs(far_error) > 1e-9 or far_error == near_error:
            break
        middle = far - far_error * (far - near) / (far_error - near_error)
        if not math.isfinite(middle):
            return None
        middle_error = error(middle)
        # Halving the end that stays put keeps false position from stalling (the Illinois rule).
        crossed = middle_error * far_error < 0
        near, near_error = (far, far_error) if crossed else (near, near_error / 2)
        far, far_error = middle, middle_error
    return math.exp(far) if undone(trial, Factor(math.exp(far))).passes(example) else None


def _outwards() -> Iterator[float]:
    for steps in range(1, MAX_STEPS + 1):
        yield from (-steps * math.log(STEP), steps * math.log(STEP))
