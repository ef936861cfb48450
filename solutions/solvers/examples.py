"""The examples, hints and pictures behind this assignment's visible checks.

You may read this file, but you need not. The hidden tests use other inputs.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from checks import Example, Question, Trial

FORBIDDEN = ["sklearn", "scipy", "statsmodels", "cvxpy", "skglm", "celer", "glmnet", "pywt"]

YOURS, TARGET = "#d55e00", "#9aa0a6"


def close(a: Any, b: Any, tolerance: float = 1e-4) -> bool:
    return bool(np.allclose(a, b, rtol=tolerance, atol=tolerance * 1e-3))


# ---- soft_threshold


def threshold(holds: str, z: Any, t: float) -> Example:
    return Example(holds, {"z": z, "t": t}, tolerance=2e-8, exact_zeros=True)


NUMBERS = [
    threshold("A number above t moves down by t.", 3.5, 1.25),
    threshold("A number below −t moves up by t.", -3.5, 1.25),
    threshold("A number between −t and t becomes exactly 0.", 0.5, 2.0),
    threshold("A number between −t and t becomes exactly 0.", -1.5, 2.0),
]
ARRAY = threshold("An array is treated element by element.", np.array([4.0, -0.5, -2.6]), 1.5)
LED_BY_ZERO = threshold("No element affects another.", np.array([0.25, 2.7, -4.2]), 0.75)
INTEGERS = threshold("Integers can give fractions.", np.array([3, -2, 1, 7]), 1.25)
EDGES = threshold("z = t and z = −t both give exactly 0.", np.array([2.0, -2.0, 5.0]), 2.0)
WITH_ZERO = threshold("z = 0 gives 0.", np.array([-3.0, 0.0, 1.0]), 0.4)
NO_THRESHOLD = threshold("t = 0 changes nothing.", np.array([-0.3, 0.0, 2.0]), 0.0)
NEAR_EDGE = Example(
    "Only what is within t of 0 becomes 0; the rest is kept in full, however small.",
    {"z": np.array([1.0000004, -1.23456789]), "t": 1.0},
    tolerance=2e-8,
    final=True,
)
REPEATED = Example("Values may repeat.", {"z": np.array([2.5, -3.0, 2.5]), "t": 0.5}, final=True)
ALL_WITHIN = Example(
    "An array gives an array, even if it is all 0.",
    {"z": np.array([0.5, -1.0]), "t": 2.0},
    final=True,
)
TINY_Z = Example(
    "z and t may be in tiny units.",
    {"z": np.array([4.46789e-9, -1.05678e-9, 3e-4]), "t": 1e-9},
    tolerance=1e-15,
    final=True,
)
ONE_ELEMENT = Example(
    "An array of one element stays an array.", {"z": np.array([4.0]), "t": 1.5}, final=True
)
HUGE_Z = Example("z and t may be in huge units.", {"z": 5e15, "t": 2e15}, final=True)


def draw_threshold(soft_threshold: Callable[..., Any], axes: Any) -> None:
    z = np.linspace(-3, 3, 121)
    yours = [np.asarray(soft_threshold(value, 1.0), dtype=float).item() for value in z.tolist()]
    axes.plot([-3, -1, 1, 3], [-2, 0, 0, 2], color=TARGET, lw=6, alpha=0.6, label="target")
    axes.plot(z, yours, ".", color=YOURS, ms=3.5, label="yours")
    axes.set(title="soft_threshold(z, 1), one number at a time", xlabel="z", ylabel="result")
    axes.legend(frameon=False)


def fails_to_run(trial: Trial, example: Example) -> bool:
    return trial.raised(example) is not None


def reads_an_axis(trial: Trial) -> bool:
    error = trial.raised(NUMBERS[0])
    return error is not None and ("as an integer" in error.text or error.kind == "AxisError")


def shrinks_tiny_values(trial: Trial) -> bool:
    """A constant beside |z| takes a larger share of the result, the smaller z is."""
    larger, smaller, _ = trial.got(TINY_Z) / trial.expected(TINY_Z)
    nearly = all(close(trial.got(e), trial.expected(e), 2e-3) for e in trial.usual)
    return nearly and 0 < smaller < larger < 1 and not trial.passes(TINY_Z)


SOFT_THRESHOLD = Question(
    "soft_threshold",
    [
        *(*NUMBERS, ARRAY, LED_BY_ZERO, INTEGERS, EDGES, WITH_ZERO, NO_THRESHOLD, NEAR_EDGE),
        *(REPEATED, ALL_WITHIN, ONE_ELEMENT, TINY_Z, HUGE_Z),
    ],
    penalty="t",
    hints=[
        "Work out z = 3, z = −3 and z = 0.5 by hand, with t = 1. What happens to the size of z? "
        "What happens to its sign?",
        "An `if` asks one question, but an array needs an answer for each element. NumPy's "
        "element-by-element functions take numbers and arrays alike.",
        "Look up `np.maximum`, and how it differs from `np.max` and from Python's `max`.",
    ],
    signs={
        "numbers-only": lambda t: (
            t.passes(*NUMBERS) and (fails_to_run(t, ARRAY) or not t.fits(ARRAY))
        ),
        "arrays-only": lambda t: t.passes(ARRAY) and any(fails_to_run(t, e) for e in NUMBERS),
        "max-not-maximum": reads_an_axis,
        "divides-by-z": lambda t: (
            t.passes(*NUMBERS, ARRAY)
            and any(fails_to_run(t, e) or np.isnan(t.got(e)[1]) for e in (WITH_ZERO, NO_THRESHOLD))
        ),
        "integer-input": lambda t: (
            t.passes(*NUMBERS, ARRAY, LED_BY_ZERO, EDGES) and not t.passes(INTEGERS)
        ),
        "misses-the-edge": lambda t: (
            t.passes(*NUMBERS, ARRAY, LED_BY_ZERO, INTEGERS, WITH_ZERO) and not t.passes(EDGES)
        ),
        "loses-small-results": lambda t: (
            t.first_wrong() in (NEAR_EDGE, TINY_Z) and not t.got(t.first_wrong()).all()
        ),
        "guarded-sign": shrinks_tiny_values,
        "ignores-t": lambda t: all(close(t.got(e), t.got(e, t=0.1), 1e-9) for e in NUMBERS),
        "inexact-zeros": lambda t: (
            all(abs(t.got(e) - t.expected(e)) < 0.05 for e in NUMBERS) and t.got(NUMBERS[3]) != 0
        ),
        "negative-side": lambda t: (
            t.passes(NUMBERS[0], NUMBERS[2])
            and not all(close(t.got(e), t.expected(e), 0.01) for e in (NUMBERS[1], NUMBERS[3]))
        ),
        "low-precision": lambda t: (
            t.first_wrong() not in (REPEATED, ALL_WITHIN, ONE_ELEMENT, HUGE_Z)
            and all(close(t.got(e), t.expected(e), 2e-3) for e in t.usual)
        ),
    },
    picture=draw_threshold,
)


# ---- lasso_cd


def lasso(holds: str, X: Any, y: Any, alpha: float, sweeps: int | None, **options: Any) -> Example:
    inputs = {"X": np.array(X, dtype=float), "y": np.array(y, dtype=float), "alpha": alpha}
    inputs |= {} if sweeps is None else {"n_sweeps": sweeps}
    return Example(holds, inputs, exact_zeros=True, **options)


X_TWO = [[2, 3], [1, -1], [0, 2], [-1, -1], [-2, -3]]
Y_TWO = [8, 2, 5, 1, -6]
X_FOUR = [
    [2, 2, -2, 3],
    [0, 1, 1, 1],
    [-2, 0, -1, 3],
    [-2, -1, -1, -2],
    [-1, 2, 3, -1],
    [3, -4, 0, -4],
]
Y_FOUR = [2, 5, 4, -3, -3, -2]

UNIT_COLUMN = lasso(
    "With one column of variance 1, the weight is S(xᵀy/N, α).",
    *([[1], [1], [-1], [-1]], [5, 2, 0, -2], 0.5, 1),
)
WIDE_COLUMN = lasso(
    "A column may have any variance.",
    [[3], [0], [-3]],
    [-4, 1, 2],
    1.5,
    1,
)
ONE_SWEEP = lasso(
    "A sweep updates column 0, then column 1, which sees the new w[0].", X_TWO, Y_TWO, 0.5, 1
)
TWO_SWEEPS = lasso("The second sweep goes on from where the first ended.", X_TWO, Y_TWO, 0.5, 2)
ALL_ZERO = lasso(
    "When α is above every |xⱼᵀy|/N, all weights are exactly 0.", X_TWO, Y_TWO, 12.0, 3
)
NO_PENALTY = lasso("α = 0 is allowed: nothing is thresholded.", X_FOUR, Y_FOUR, 0.0, 1)
X_IDLE_ENDS = [[0, -1, -2, 2], [2, 2, 0, -1], [0, 2, -3, 1], [-1, -1, 3, 1], [-1, -2, 2, -3]]
FALLING = lasso("Sweeps go on while any weight falls.", X_IDLE_ENDS, [4, -3, -2, -4, 2], 1.5, 4)
RISING = lasso("Sweeps go on while any weight rises.", X_IDLE_ENDS, [-4, 3, 2, 4, -2], 1.5, 2)
COMINGS_AND_GOINGS = lasso(
    "In a later sweep a weight can leave 0, return to 0 or change sign.", X_FOUR, Y_FOUR, 0.5, 3
)
MORE_COLUMNS = lasso(
    "There may be more columns than rows.",
    *(
        [[0.1, 0.9, -0.4, 0.6], [0.2, -0.7, -0.3, 0.5], [-0.3, -0.2, 0.7, -1.1]],
        [3, -1, 0.5],
        0.02,
        2,
    ),
)
CONVERGED = lasso(
    "After enough sweeps, the weights meet the KKT conditions.", X_FOUR, Y_FOUR, 0.5, 25
)
LARGE_UNITS = lasso(
    "Small weights count in full, and sweeps go on until none moves by more than 1e-6.",
    *(np.multiply(X_TWO, 1e5), Y_TWO, 5e4, 4),
    tolerance=1e-8,
    final=True,
)
SMALL_UNITS = lasso(
    "A column may be in small units.",
    *([[0.04], [0], [-0.04]], [-4, 1, 2], 0.02, 1),
    tolerance=3e-3,
    final=True,
)
TINY_COLUMN = lasso(
    "No column is too small to count.",
    *([[0.01], [0], [-0.01]], [-4, 1, 2], 0.005, 1),
    tolerance=0.05,
    final=True,
)
TINY_WEIGHT = lasso(
    "Small weights count in full.",
    *([[3e5, 100], [0, -200], [-3e5, 100]], [0.07, 0, 0], 0.5, 1),
    tolerance=1e-11,
    final=True,
)
X_BUSY = np.array(
    [[200, 3e3, 3.4e3], [-200, 3e3, 2.6e3], [-200, -3e3, -2.6e3], [200, -3e3, -3.4e3]]
)
FEW_MOVE = lasso(
    "Sweeps go on while any one weight moves by more than 1e-6, however many others stand still.",
    np.column_stack([X_BUSY, np.tile([[1], [0], [-1], [0]], 13)]),
    *(X_BUSY @ [0.04, 2e-4, 1.45e-4], 2.0, 5),
    tolerance=1e-6,
    final=True,
)
DEFAULT_SWEEPS = lasso(
    "Without n_sweeps there are 500 sweeps. These columns are so alike that each sweep counts.",
    *([[-100, -96], [0, -8], [100, 104]], [-5.48, -0.04, 5.52], 0.01, None),
    tolerance=1e-6,
    final=True,
)
MORE_SWEEPS = lasso(
    "n_sweeps may be more than 500.",
    *([[-100, -96], [0, -8], [100, 104]], [-5.48, -0.04, 5.52], 0.01, 520),
    tolerance=1e-6,
    final=True,
)
LARGE_WEIGHTS = lasso(
    "Sweeps go on until no weight moves by more than 1e-6, however large the weights are.",
    *(np.multiply(X_TWO, 100), np.multiply(Y_TWO, 1e6), 0.5, 40),
    tolerance=1e-8,
    final=True,
)
# Column 1 is in units so large that only w[0] moves by more than 1e-6.
X_LOPSIDED = np.array([[1, 1.4e7], [1, 2e6], [-1, -2e6], [-1, -1.4e7]])
LONE_MOVES = [
    lasso(f"Sweeps go on after one in which a weight {move}.", X_LOPSIDED, y, alpha, 4, final=True)
    for move, y, alpha in [
        ("drops to 0, or leaves 0", [12, -4, 4, -12], 1.0),
        ("changes only its sign", [6.2, -3.8, 3.8, -6.2], 0.0),
    ]
]
LONE_MOVES += [
    lasso(
        "The last weight's move counts too.", X_LOPSIDED[:, ::-1], [2, 1, 0, -3], 0.0, 4, final=True
    )
]
AS_MANY_COLUMNS = lasso("X may be square.", [[1, -3], [-1, 3]], [5, 2], 0.25, 1, final=True)
FAINT = lasso(
    "A tiny α and a tiny weight count in full.",
    *([[2, 0], [-2, 0], [0, 50], [0, -50]], [3e-9, -3e-9, 0.01, -0.01], 1.5e-9, 1),
    tolerance=1e-13,
    final=True,
)


def draw_kkt(lasso_cd: Callable[..., Any], axes: Any) -> None:
    X, y, alpha = (CONVERGED.inputs[name] for name in ("X", "y", "alpha"))
    w = np.asarray(lasso_cd(X.copy(), y.copy(), alpha, n_sweeps=50), dtype=float).reshape(4)
    pull = np.asarray_chkfinite(X.T @ (y - X @ w) / len(y))
    columns, active = np.arange(4), w != 0
    axes.axhspan(-alpha, alpha, color=TARGET, alpha=0.25, lw=0)
    axes.plot(columns[active], pull[active], "o", color=YOURS, label="w ≠ 0 belongs on an edge")
    axes.plot(
        columns[~active], pull[~active], "o", color=YOURS, mfc="w", label="w = 0 belongs inside"
    )
    reach = 1.9 * max(alpha, np.abs(pull).max())
    axes.set_xticks(columns, [f"w[{j}] = {weight + 0:.3g}" for j, weight in enumerate(w)])
    axes.set(title="Your weights and the KKT band, from −α to α", ylabel="xⱼᵀ(y − Xw) / N")
    axes.set(xlim=(-0.5, 3.5), ylim=(-0.75 * reach, reach))
    axes.legend(frameon=False, ncols=2, loc="upper center", handletextpad=0.1, fontsize="small")


def adds_a_weight(trial: Trial) -> bool:
    return [trial.mark(e)[0] for e in (UNIT_COLUMN, ONE_SWEEP)] == ["(2,)", "(3,)"]


def ignores_sweeps(trial: Trial) -> bool:
    one = trial.got(ONE_SWEEP)
    return one.any() and all(close(one, trial.got(ONE_SWEEP, n_sweeps=n), 1e-9) for n in (0, 30))


def steps_along_gradient(trial: Trial) -> bool:
    """From zero and with no penalty, one gradient step is a multiple of Xᵀy."""
    step = trial.got(NO_PENALTY) / (NO_PENALTY.inputs["X"].T @ NO_PENALTY.inputs["y"])
    return step[0] > 0 and close(step / step[0], 1)


def hovers_near_zero(trial: Trial) -> bool:
    """A penalty that should zero every weight only keeps them small; a huge one throws them out."""

    def size(alpha: float) -> float:
        return np.abs(trial.got(ALL_ZERO, alpha=alpha, n_sweeps=31)).sum()

    return 0 < size(12.0) < size(1e4) and (steps_along_gradient(trial) or size(12.0) < size(0) / 2)


def is_proximal_gradient(trial: Trial) -> bool:
    if steps_along_gradient(trial):
        return not ignores_sweeps(trial)
    never_best = trial.passes(WIDE_COLUMN) and pulls(trial, 1).min() > 1e-4
    return never_best and not trial.got(ONE_SWEEP, n_sweeps=0).any() and reaches_the_minimum(trial)


def starts_elsewhere(trial: Trial) -> bool:
    """With no sweep at all, the start is what comes back."""
    start = trial.got(ONE_SWEEP, n_sweeps=0)
    if not start.any() or close(start, trial.got(ONE_SWEEP, n_sweeps=30)):
        return False
    # A sweep too many also leaves 0 behind, but not when y is 0 or the penalty is huge.
    return trial.got(ONE_SWEEP, alpha=1e4, n_sweeps=0).all()


def reaches_the_minimum(trial: Trial) -> bool:
    return close(trial.got(CONVERGED, n_sweeps=100), trial.expected(CONVERGED), 1e-2)


def pulls(trial: Trial, sweeps: int) -> Any:
    """With no penalty, this is 0 for the column that was visited last."""
    X, y = NO_PENALTY.inputs["X"], NO_PENALTY.inputs["y"]
    return np.abs(X.T @ (y - X @ trial.got(NO_PENALTY, n_sweeps=sweeps)))


def visits_out_of_order(trial: Trial) -> bool:
    after = [pulls(trial, sweeps) for sweeps in range(1, 7)]
    elsewhere = all(pull.min() < 1e-6 for pull in after) and any(pull[-1] > 1e-4 for pull in after)
    return elsewhere and reaches_the_minimum(trial)


def takes_part_steps(trial: Trial) -> bool:
    first, right = trial.got(WIDE_COLUMN), trial.expected(WIDE_COLUMN)
    settles = close(trial.got(WIDE_COLUMN, n_sweeps=200), right, 0.05)
    return first.any() and not close(first, right, 0.05) and settles


def undoes_scaling(trial: Trial, name: str) -> bool:
    """Whether scaling one input at most scales the weights, which a true lasso's never do."""
    w, other = trial.got(ONE_SWEEP), trial.got(ONE_SWEEP, **{name: 3 * ONE_SWEEP.inputs[name]})
    penalised = not close(w, trial.got(ONE_SWEEP, alpha=0.3), 1e-3)
    return penalised and any(
        close(w, other * factor) for factor in (1, 3 if name == "X" else 1 / 3)
    )


def spares_one_column(trial: Trial) -> bool:
    survivors = np.flatnonzero(trial.got(CONVERGED, alpha=1e4, n_sweeps=2)).tolist()
    return survivors in ([0], [3])


def needs_a_square(trial: Trial, example: Example) -> bool:
    square = {"X": np.array([[1.0, 3], [-1, -3]]), "y": np.array([1.0, 4])}
    error = trial.raised(example)
    crashes = error is not None and error.kind in ("ValueError", "IndexError")
    return crashes and trial.got(example, **square) is not None


def stops_too_soon(trial: Trial) -> bool:
    if not trial.passes(ONE_SWEEP, TWO_SWEEPS):
        return False
    example = trial.first_wrong()
    more = trial.got(example, n_sweeps=example.inputs.get("n_sweeps", 500) + 1)
    if not more.any() or not np.array_equal(more, trial.got(example)):
        return False
    return example in (FALLING, CONVERGED, LARGE_UNITS, FEW_MOVE, DEFAULT_SWEEPS)


def stops_by_size(trial: Trial) -> bool:
    """It stops too soon only for large weights, and not because they are kept in 32 bits."""
    w = trial.got(LARGE_WEIGHTS)
    nearly = close(w, trial.expected(LARGE_WEIGHTS), 1e-3)
    return trial.first_wrong() is LARGE_WEIGHTS and nearly and np.any(w != w.astype(np.float32))


def only_whole_numbers(trial: Trial) -> bool:
    w = np.concatenate([trial.got(e) for e in (UNIT_COLUMN, WIDE_COLUMN, ONE_SWEEP, TWO_SWEEPS)])
    return w.any() and np.abs(w).max() < 100 and np.array_equal(w, np.round(w))


LASSO_CD = Question(
    "lasso_cd",
    [
        *(UNIT_COLUMN, WIDE_COLUMN, ONE_SWEEP, TWO_SWEEPS, ALL_ZERO, NO_PENALTY, FALLING, RISING),
        *(COMINGS_AND_GOINGS, MORE_COLUMNS, CONVERGED, SMALL_UNITS, TINY_COLUMN, LARGE_UNITS),
        *(TINY_WEIGHT, FAINT, FEW_MOVE, DEFAULT_SWEEPS, MORE_SWEEPS, LARGE_WEIGHTS, *LONE_MOVES),
        AS_MANY_COLUMNS,
    ],
    needs=["soft_threshold"],
    returns="w",
    penalty="alpha",
    hints=[
        "You need two loops, one inside the other: sweeps outside, columns inside. Get one "
        "column and one sweep right first, since you can check that on paper.",
        "For column j, ask what is left of y once every other column has made its contribution. "
        "ρ measures how well column j lines up with that, as an average over the rows.",
        "N appears twice in the update, and α is compared with ρ before anything is divided by "
        "the column's mean square. Store each new weight at once, so that the next column sees it.",
    ],
    signs={
        "adds-an-intercept": adds_a_weight,
        "rows-and-columns": lambda t: needs_a_square(t, ONE_SWEEP),
        "truncated": only_whole_numbers,
        "subgradient": hovers_near_zero,
        "proximal-gradient": is_proximal_gradient,
        "ignores-n-sweeps": ignores_sweeps,
        "nonzero-start": starts_elsewhere,
        "unpenalised-column": spares_one_column,
        "rescales-columns": lambda t: undoes_scaling(t, "X"),
        "rescales-y": lambda t: undoes_scaling(t, "y"),
        "no-column-norm": lambda t: (
            t.passes(UNIT_COLUMN) and close(t.got(WIDE_COLUMN), 6 * t.expected(WIDE_COLUMN))
        ),
        "counts-updates": lambda t: (
            np.count_nonzero(t.got(NO_PENALTY)) == 1 and t.got(NO_PENALTY, n_sweeps=60).all()
        ),
        "out-of-order": visits_out_of_order,
        "default-sweeps": lambda t: (
            t.first_wrong() is DEFAULT_SWEEPS
            and close(t.got(DEFAULT_SWEEPS, n_sweeps=500), t.expected(DEFAULT_SWEEPS))
        ),
        "caps-sweeps": lambda t: (
            t.first_wrong() is MORE_SWEEPS
            and np.array_equal(t.got(MORE_SWEEPS), t.got(DEFAULT_SWEEPS))
        ),
        "relative-tolerance": stops_by_size,
        "stop-misses-a-move": lambda t: t.first_wrong() in LONE_MOVES,
        "large-guard": lambda t: (
            close(t.got(ONE_SWEEP), t.expected(ONE_SWEEP), 0.05)
            and any(
                0 <= t.got(e)[0] / t.expected(e)[0] < 1 - e.tolerance
                for e in (SMALL_UNITS, TINY_COLUMN)
            )
        ),
        "small-weights-zeroed": lambda t: (
            t.passes(ONE_SWEEP, TWO_SWEEPS)
            and not (
                t.got(LARGE_UNITS).all() and t.got(TINY_WEIGHT)[0] and t.got(FAINT, alpha=0.0)[0]
            )
        ),
        "stops-too-soon": stops_too_soon,
        "part-steps": takes_part_steps,
        "later-sweeps": lambda t: (
            t.passes(ONE_SWEEP, NO_PENALTY) and t.fits(TWO_SWEEPS) and not t.passes(TWO_SWEEPS)
        ),
    },
    picture=draw_kkt,
)


# ---- fit_ridge


def ridge(holds: str, X: Any, y: Any, lam: float, **options: Any) -> Example:
    inputs = {"X": np.array(X, dtype=float), "y": np.array(y, dtype=float), "lam": lam}
    return Example(holds, inputs, **options)


X_HOMES = np.array([[1, 30], [2, 50], [4, 40], [3, 80], [6, 70]], dtype=float)
Y_HOMES = np.array([4, 9, 7, 15, 16], dtype=float)

STANDARD = ridge(
    "With one column that is already standardised, w = xᵀỹ/(N + λ) and b = ȳ.",
    *([[-1], [1]], [1, 7], 3.0),
)
SHIFTED = ridge("w and b are in the units of X as it was given.", [[2], [4], [9]], [1, 6, 8], 2.0)
LEAST_SQUARES = ridge("λ = 0 is least squares with an intercept.", X_HOMES, Y_HOMES, 0.0)
SHRUNK = ridge("The penalty acts on the standardised weights.", X_HOMES, Y_HOMES, 4.0)
OTHER_UNITS = ridge(
    "A feature 1000 times as large gets a weight 1000 times as small; nothing else changes.",
    *(X_HOMES * [1000, 1], Y_HOMES, 4.0),
)
HUGE_PENALTY = ridge("The intercept is free: a huge λ leaves w ≈ 0, b ≈ ȳ.", X_HOMES, Y_HOMES, 1e9)
WIDE = ridge(
    "With λ > 0 there may be more columns than rows.",
    *([[1, 5, -2, 0.5], [3, 4, -7, 0.1], [8, 9, -3, 0.3]], [2, -1, 7], 0.5),
)
ALIKE = ridge(
    "Columns may be strongly correlated.",
    *([[1, 11], [2, 19], [3, 31], [5, 49]], [2, 1, 5, 4], 0.0),
    tolerance=1e-4,
    final=True,
)
TINY_UNITS = ridge(
    "A feature may be in small units.",
    *(X_HOMES * [0.005, 1], Y_HOMES, 4.0),
    tolerance=1e-3,
    final=True,
)
TINIER_UNITS = ridge(
    "No feature is too small to be standardised.",
    *([[-5e-4], [5e-4]], [1, 7], 2.0),
    tolerance=0.25,
    final=True,
)
SMALL_INTERCEPT = ridge(
    "A small intercept counts in full.",
    *([[-1], [1]], [-0.00154454, 0.00245546], 2.0),
    tolerance=1e-8,
    final=True,
)
HUGE_UNITS = ridge(
    "Small weights count in full.",
    *([[-2e5], [0.5e5], [1.5e5]], [-4, 1, 3], 1.0),
    tolerance=1e-9,
    final=True,
)
TINY_PENALTY = ridge(
    "A tiny λ counts in full, and matters when columns are nearly the same.",
    *([[-1, -0.998], [0, -0.004], [1, 1.002]], [0.004, -0.008, 0.004], 2e-5),
    tolerance=5e-3,
    final=True,
)
RARE_FLAG = ridge(
    "A column of 0s and 1s is standardised like any other, and repeated rows all count.",
    *([[0]] * 10 + [[1]], [2, 3] * 5 + [9], 4.0),
    final=True,
)
TINY_Y = ridge(
    "y may be negative, and vary by very little.",
    *([[20], [60]], [-0.001, -0.00099993], 1.0),
    tolerance=1e-13,
    final=True,
)
SQUARE = ridge("X may be square.", [[1, 8], [4, 3]], [2, 7], 0.25, final=True)


def draw_fit(fit_ridge: Callable[..., Any], axes: Any) -> None:
    X, y = np.array([[4.0], [5], [7], [8], [10], [12]]), np.array([3.0, 6, 5, 9, 8, 12])
    axes.plot(X, y, "o", color=TARGET)
    ends = np.array([3.0, 13.0])
    for lam, style in [(0, "-"), (6, "--"), (600, ":")]:
        w, b = (np.asarray(part, dtype=float).item() for part in fit_ridge(X.copy(), y.copy(), lam))
        axes.plot(ends, w * ends + b, style, color=YOURS, label=f"λ = {lam}")
    axes.plot(X.mean(), y.mean(), "k+", ms=14)
    axes.set(title="Your lines should flatten as they pivot on the mean, +", xlabel="x", ylabel="y")
    axes.legend(frameon=False)


def weights(trial: Trial, example: Example = SHRUNK, **changes: Any) -> Any:
    return trial.got(example, **changes)[0]


def intercept(trial: Trial, example: Example = SHRUNK, **changes: Any) -> Any:
    return trial.got(example, **changes)[1]


def right_weights(trial: Trial, *examples: Example) -> bool:
    return all(close(weights(trial, e), trial.expected(e)[0]) for e in examples)


def follows_units(trial: Trial) -> bool:
    return close(weights(trial, OTHER_UNITS) * [1000, 1], weights(trial), 1e-3)


def penalises_intercept(trial: Trial) -> bool:
    """As λ grows, the mean prediction falls from ȳ all the way to 0."""
    w, b = trial.got(HUGE_PENALTY)
    return abs(np.mean(X_HOMES @ w + b)) < 1e-3 < abs(intercept(trial, STANDARD)) < 3.999


def iterates_too_little(trial: Trial) -> bool:
    """A direct solve is as good on one example as on another; a fixed number of steps is not."""
    rough = all(close(weights(trial, e), trial.expected(e)[0], 0.2) for e in (STANDARD, SHIFTED))
    return rough and not np.all(np.abs(weights(trial, HUGE_PENALTY)) < 1e6)


def is_off_by_fixed_factors(trial: Trial) -> bool:
    free, shrunk = (weights(trial, e) / trial.expected(e)[0] for e in (LEAST_SQUARES, SHRUNK))
    return free.all() and close(free, shrunk) and not close(free, 1, 1e-3)


FIT_RIDGE = Question(
    "fit_ridge",
    [
        STANDARD,
        SHIFTED,
        LEAST_SQUARES,
        SHRUNK,
        OTHER_UNITS,
        HUGE_PENALTY,
        WIDE,
        ALIKE,
        TINY_UNITS,
        TINIER_UNITS,
        SMALL_INTERCEPT,
        HUGE_UNITS,
        TINY_PENALTY,
        RARE_FLAG,
        TINY_Y,
        SQUARE,
    ],
    returns="(w, b)",
    penalty="lam",
    hints=[
        "There are three steps: into standard units, solve, and back again. Keep each column's "
        "mean and deviation from the first step, because the last step needs them.",
        "`mean` and `std` take an `axis`; you want one number for each column. "
        "`np.linalg.solve` solves a linear system, and `np.eye` makes an identity matrix.",
        "To find the way back, write the prediction ȳ + Σ vⱼ(xⱼ − μⱼ)/sⱼ, multiply it out, and "
        "read off what multiplies each xⱼ and what is left over.",
    ],
    signs={
        "rows-and-columns": lambda t: needs_a_square(t, SHRUNK),
        "gradient-descent": iterates_too_little,
        "standardised-weights": lambda t: (
            weights(t).any() and close(weights(t, OTHER_UNITS), weights(t))
        ),
        "penalised-intercept": penalises_intercept,
        "no-intercept": lambda t: (
            weights(t).any() and abs(intercept(t)) + abs(intercept(t, STANDARD)) < 1e-9
        ),
        "not-centred": lambda t: not close(weights(t, X=X_HOMES + 50), weights(t), 1e-3),
        "intercept-is-the-mean": lambda t: weights(t).any() and close(intercept(t), Y_HOMES.mean()),
        "wrong-intercept": lambda t: (
            right_weights(t, SHIFTED, LEAST_SQUARES, SHRUNK) and not t.passes(SHIFTED, SHRUNK)
        ),
        "large-guard": lambda t: (
            close(weights(t), t.expected(SHRUNK)[0], 0.05)
            and not (
                close(weights(t, TINY_UNITS) * [0.005, 1], weights(t), 1e-3)
                and t.passes(TINIER_UNITS)
            )
        ),
        "not-standardised": lambda t: right_weights(t, LEAST_SQUARES) and not follows_units(t),
        "wrong-way-back": is_off_by_fixed_factors,
        "nearly-right": lambda t: (
            all(close(weights(t, e), t.expected(e)[0], 0.05) for e in (LEAST_SQUARES, SHRUNK))
            and not right_weights(t, LEAST_SQUARES, ALIKE)
            and t.fits(WIDE)
            and close(weights(t, WIDE), t.expected(WIDE)[0], 0.2)
        ),
        "wrong-shrinkage": lambda t: (
            right_weights(t, LEAST_SQUARES)
            and follows_units(t)
            and np.abs(weights(t, HUGE_PENALTY)).max() < 1e-5
            and not right_weights(t, SHRUNK)
        ),
    },
    picture=draw_fit,
)

QUESTIONS = [SOFT_THRESHOLD, LASSO_CD, FIT_RIDGE]
