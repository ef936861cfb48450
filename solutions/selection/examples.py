"""The examples, hints and pictures behind this assignment's visible checks.

You may read this file, but you need not. The hidden tests use other inputs.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from checks import Example, Question, Trial

FORBIDDEN = ["sklearn", "scipy", "statsmodels", "cvxpy", "skglm", "celer", "glmnet", "pywt"]

YOURS, TARGET = "#d55e00", "#9aa0a6"
SETTLED = 1e-4  # how far two right solvers may differ once both have settled


def close(a: Any, b: Any, tolerance: float = 1e-4) -> bool:
    return bool(np.allclose(a, b, rtol=tolerance, atol=tolerance * 1e-3))


def arrays(**inputs: Any) -> dict[str, Any]:
    """The inputs, with each list made an array of floats."""
    return {
        name: np.array(value, dtype=float) if np.ndim(value) else value
        for name, value in inputs.items()
    }


def right_part(trial: Trial, part: int, *examples: Example) -> bool:
    """Whether one result of a pair is right, whatever the other is."""
    return all(close(trial.got(e)[part], trial.expected(e)[part]) for e in examples)


X_TWO = [[2, 3], [1, -1], [0, 2], [-1, -1], [-2, -3]]
Y_TWO = [8, 2, 5, 1, -6]
X_THREE = [[1, 2, -1], [2, -1, -2], [-1, 3, 0], [0, -2, 3], [-3, -1, 1], [1, -1, -1]]
Y_THREE = [9, -2, 7, 6, -5, 1]
X_WIDE = [[0.1, 0.9, -0.4, 0.6], [0.2, -0.7, -0.3, 0.5], [-0.3, -0.2, 0.7, -1.1]]
Y_WIDE = [3, -1, 0.5]


# ---- lambda_max


def top(holds: str, X: Any, y: Any, **options: Any) -> Example:
    return Example(holds, arrays(X=X, y=y), **options)


PULLS = [
    top("With one column, λ_max is |xᵀy|/N.", [[2], [0], [-2]], [5, 1, -2]),
    top("The column with the strongest pull decides.", X_TWO, Y_TWO),
    top("A negative pull counts by its size.", X_THREE, [-4, 5, -9, 1, 2, 3]),
    top("There may be more columns than rows.", X_WIDE, Y_WIDE),
]
FAINT_PULL = top(
    "A small λ_max counts in full.", X_WIDE, [3.217e-4, 0, 0], tolerance=2e-8, final=True
)
TIED_PULLS = top(
    "Two pulls may be equally strong.", [[1, -2], [-3, 2], [2, 0]], [4, 0, 2], final=True
)
LAST_PULL = top(
    "The strongest pull may be the last column's, even if another lines up better with y.",
    *([[1, 0, 2, 9], [0, 1, -1, -20], [-1, -1, -1, 11]], [1, 0, -1.5]),
    final=True,
)
NO_PULL = top("With no pull at all, λ_max is 0.", X_TWO, [2] * 5, tolerance=2e-8, final=True)


def off_by_a_factor(trial: Trial) -> bool:
    """On data of one shape, the result is always the same multiple of the right one."""
    example = PULLS[2]
    factor = trial.got(example) / trial.expected(example)
    # Column 1 decides this example, and would not if the columns were put on one scale.
    changed = trial.got(example, X=example.inputs["X"] * [0.5, -3, 0.1], y=2 * example.inputs["y"])
    scales = close(changed, 6 * trial.got(example))
    return factor > 0 and not close(factor, 1, 0.1) and scales and not trial.passes(PULLS[0])


LAMBDA_MAX = Question(
    "lambda_max",
    [*PULLS, FAINT_PULL, TIED_PULLS, LAST_PULL, NO_PULL],
    hints=[
        "Work out the pull on one column first. It is one number: an average over the rows.",
        "One matrix product gives the pulls on all the columns at once. Check that it has shape "
        "`(p,)`. Then ask which is the strongest, and whether −5 is stronger than 3.",
    ],
    signs={
        "every-pull": lambda t: all(t.mark(e)[0] == str(e.inputs["X"].shape[1:]) for e in PULLS),
        "rescales-columns": lambda t: (
            t.got(PULLS[1]) % 1 > 0
            and close(t.got(PULLS[1], X=PULLS[1].inputs["X"] * [7, 3]), t.got(PULLS[1]))
            and not close(t.got(PULLS[1], y=PULLS[1].inputs["y"][[1, 0, 2, 3, 4]]), t.got(PULLS[1]))
        ),
        "wrong-divisor": off_by_a_factor,
    },
)


# ---- log_grid


def grid(holds: str, alpha_max: float, n_alphas: int, ratio: float, **options: Any) -> Example:
    return Example(holds, {"alpha_max": alpha_max, "n_alphas": n_alphas, "ratio": ratio}, **options)


HALVING = grid(
    "The grid falls by equal factors from alpha_max to ratio * alpha_max.", 8.0, 4, 0.125
)
TWO_ENDS = grid("Both ends are included.", 3.0, 2, 0.1)
UNEVEN = grid("Each value is the one before it times the same factor.", 0.7, 5, 0.03)
FAINT_GRID = grid("Small values count in full.", 0.0456, 3, 1e-3, tolerance=2e-8, final=True)
EXTREME_RATIOS = [
    grid("ratio may be anywhere between 0 and 1.", 2.3, 3, ratio, tolerance=2e-8, final=True)
    for ratio in (0.9, 1e-7)
]
WHOLE_TOP = grid("alpha_max may be an integer.", 5, 3, 0.3, final=True)
LONG_GRIDS = [
    grid("There are exactly n_alphas values, for any n_alphas.", 6.0, count, 0.2, final=True)
    for count in (7, 99, 104)
]


def draw_grid(log_grid: Callable[..., Any], axes: Any) -> None:
    yours = np.asarray_chkfinite(log_grid(5.0, 12, 0.01), dtype=float)
    axes.plot([0, 11], [5, 0.05], color=TARGET, lw=6, alpha=0.6, label="target")
    axes.plot(yours, "o", color=YOURS, label="yours")
    axes.set(title="log_grid(5, 12, 0.01): straight, on a log scale", xlabel="position", ylabel="λ")
    axes.set(yscale="log" if yours.min() > 0 else "symlog")
    axes.legend(frameon=False)


LOG_GRID = Question(
    "log_grid",
    [HALVING, TWO_ENDS, UNEVEN, FAINT_GRID, *EXTREME_RATIOS, WHOLE_TOP, *LONG_GRIDS],
    hints=[
        "Equal factors between numbers are equal steps between their logarithms. How many steps "
        "lie between the first of m values and the last?",
        "Follow the formula, or look up `np.geomspace`. Its cousin `np.logspace` takes the "
        "exponents of the two ends, not the ends themselves.",
    ],
    signs={
        "wrong-length": lambda t: all(
            np.ndim(t.outcome(e).value) == 1 and not t.fits(e) for e in (HALVING, TWO_ENDS, UNEVEN)
        ),
        "equal-steps": lambda t: (
            t.got(UNEVEN).min() >= 0
            and np.diff(t.got(UNEVEN)).all()
            and close(np.diff(t.got(UNEVEN), 2), 0)
        ),
        "rising": lambda t: (
            np.all(np.diff(t.got(UNEVEN)) > 0) and close(t.got(UNEVEN)[-1], t.expected(UNEVEN)[0])
        ),
    },
    picture=draw_grid,
)


# ---- lasso_warm


def warm(holds: str, X: Any, y: Any, alpha: float, w_start: Any, **limits: float) -> Example:
    return Example(holds, arrays(X=X, y=y, alpha=alpha, w_start=w_start) | limits, exact_zeros=True)


X_UNIT, Y_UNIT = [[1], [1], [-1], [-1]], [5, 2, 0, -2]
X_ALIKE = [[1, 2, 1], [2, 1, 1], [-1, 0, -2], [0, -1, 1], [-2, -2, -1]]
Y_ALIKE = [-9, 12, -4, 15, 1]

FROM_ZERO = [
    warm("One sweep from 0 gives S(xᵀy/N, α) here.", X_UNIT, Y_UNIT, 0.5, [0], max_sweeps=1),
    warm("A column may have any variance.", [[3], [0], [-3]], [-4, 1, 2], 1.5, [0], max_sweeps=1),
    warm("Each update sees the ones before it.", X_TWO, Y_TWO, 0.5, [0, 0], max_sweeps=1),
]
FROM_START = warm("The sweeps begin at w_start.", X_TWO, Y_TWO, 0.5, [-1, 3], max_sweeps=1)
CAPPED = warm("It stops at max_sweeps, settled or not.", X_TWO, Y_TWO, 0.5, [-1, 3], max_sweeps=3)
AT_MINIMUM = warm(
    "A start at the minimum takes 1 sweep.", X_UNIT, Y_UNIT, 0.5, [1.75], max_sweeps=5
)
ONE_MOVE = warm(
    "The first sweep moves the weight, and the second, which also counts, finds it settled.",
    *(X_UNIT, Y_UNIT, 0.5, [4]),
    max_sweeps=5,
)
BACK_TO_ZERO = warm(
    "Under a large α, weights that start elsewhere return to exactly 0.",
    *(X_TWO, Y_TWO, 12.0, [0.5, -0.25]),
    max_sweeps=6,
)
LATE_ENTRY = warm(
    "Every sweep visits every column, so a weight can leave 0 or change sign.",
    *([[-2, -3, 2], [3, 0, -3], [-1, 0, -1], [3, -1, 2], [-3, 4, 0]], [-2, 6, 5, -6, -2]),
    *(0.5, [0, 1, -2]),
    max_sweeps=4,
)
MORE_COLUMNS = warm(
    "There may be more columns than rows, and α may be 0.",
    *(X_WIDE, Y_WIDE, 0.0, [1, 0, -1, 2]),
    max_sweeps=1,
)
STOPS = "It stops after the first sweep in which no weight moves by more than tol, up or down."
STOPPING = [
    warm(STOPS, X_ALIKE, np.multiply(Y_ALIKE, sign), 0.5, [0, 0, 0], tol=tol, max_sweeps=12)
    for sign, tol in [(1, 1.6), (1, 1.5), (-1, 1.5)]
]
# These columns settle so slowly that each way to measure a move stops at another sweep.
X_SLOW = [
    [3, -1, 1, 0],
    [3, -3, -3, -3],
    [-2, 1, 0, 2],
    [2, 0, 1, 3],
    [-3, 3, 1, 2],
    [-3, 0, 0, -4],
]
STOPPING += [warm(STOPS, X_SLOW, [-19, 20, 0, 11, -4, -7], 0.1, [0] * 4, tol=0.0091, max_sweeps=60)]
SMALL_MOVE = warm(
    "A move is compared with tol alone, however large the weight is.",
    *(X_UNIT, Y_UNIT, 0.5, [1.750009]),
)
STRICT = warm(
    "tol may be smaller than its default.",
    *(X_UNIT, Y_UNIT, 0.5, [1.7500005]),
    tol=1e-7,
    max_sweeps=5,
)
SMALL_WEIGHT = Example(
    "Small weights count in full.",
    arrays(X=[[3e5, 100], [0, -200], [-3e5, 100]], y=[0.07, 0, 0], alpha=0.5, w_start=[0, 0])
    | {"max_sweeps": 1},
    tolerance=1e-11,
    final=True,
)
SMALL_COLUMN = Example(
    "A column may be in small units.",
    arrays(X=[[0.04], [0], [-0.04]], y=[-4, 1, 2], alpha=0.02, w_start=[0]) | {"max_sweeps": 1},
    tolerance=3e-3,
    final=True,
)
TINY_COLUMN = Example(
    "No column is too small to count.",
    arrays(X=[[0.01], [0], [-0.01]], y=[-4, 1, 2], alpha=0.005, w_start=[0]) | {"max_sweeps": 1},
    tolerance=0.05,
    final=True,
)


def edge(holds: str, X: Any, y: Any, alpha: float, w_start: Any, **limits: float) -> Example:
    return Example(holds, arrays(X=X, y=y, alpha=alpha, w_start=w_start) | limits, final=True)


# Column 1 is in larger units, so that only w[0] moves by more than tol.
X_LOPSIDED = [[1, 140], [1, 20], [-1, -20], [-1, -140]]
LONE_MOVES = [
    edge("A drop to 0 is a move.", X_UNIT, Y_UNIT, 3.0, [0.5]),
    edge("A change of sign is a move.", X_UNIT, Y_UNIT, 0.5, [-1.75]),
    edge("A step away from 0 is a move.", X_LOPSIDED, [12, -4, 4, -12], 1.0, [0, 0], tol=1.0),
]
NO_PULL_AT_FIRST = edge(
    "A column that y alone does not pull on can enter once another has.",
    *(X_LOPSIDED, [6, -6, 6, -6], 1.0, [0, 0]),
    max_sweeps=2,
)
STAYS_AT_ZERO = edge("A sweep that leaves every weight at 0 counts too.", X_UNIT, Y_UNIT, 3.0, [0])
EXACTLY_TOL = edge("A move of exactly tol counts as settled.", X_UNIT, Y_UNIT, 3.0, [5], tol=5.0)
OVER_TOL = edge("A move just over tol is too much.", X_UNIT, Y_UNIT, 3.0, [5.000001], tol=5.0)
ZERO_TOL = edge("tol may be 0.", X_UNIT, Y_UNIT, 3.0, [1e-11], tol=0.0)
AROUND_TOL = [
    edge("Without tol, a move may be 1e-6 at most.", X_UNIT, Y_UNIT, 0.5, [1.75 - move])
    for move in (0.9e-6, 1.1e-6)
]
X_CRAWL, Y_CRAWL = [[-5, -4.8], [0, -0.4], [5, 5.2]], [-14.6, -0.8, 15.4]
DEFAULT_CAP = edge("Without max_sweeps, it stops after 1000.", X_CRAWL, Y_CRAWL, 0.1, [0, 0])
HIGHER_CAP = edge("max_sweeps may be above 1000.", X_CRAWL, Y_CRAWL, 0.1, [0, 0], max_sweeps=1020)
FAINT_WEIGHT = Example(
    "A tiny α and a tiny weight count in full.",
    arrays(X=[[2], [-2]], y=[3e-9, -3e-9], alpha=1.5e-9, w_start=[0]),
    tolerance=1e-13,
    final=True,
)
UPDATES = [*FROM_ZERO, FROM_START, MORE_COLUMNS]


def draw_sweeps(lasso_warm: Callable[..., Any], axes: Any) -> None:
    X, y = np.array(X_ALIKE, dtype=float), np.array(Y_ALIKE, dtype=float)
    starts = [("from 0", [0.0, 0, 0], TARGET), ("from nearby", [8.0, -9, 2], YOURS)]
    for label, start, colour in starts:
        fits = [lasso_warm(X.copy(), y.copy(), 0.5, np.array(start), 1e-6, n) for n in range(1, 25)]
        weights = np.asarray_chkfinite([start, *(w for w, _ in fits)])
        axes.plot(weights, ".-", color=colour, label=[label, "_", "_"])
    axes.set(title="Your three weights: two starts should meet", xlabel="sweeps", ylabel="weight")
    axes.legend(frameon=False, loc=(0.65, 0.62))


def ignores_start(trial: Trial) -> bool:
    w, sweeps = trial.got(FROM_START)
    other = trial.got(FROM_START, w_start=np.array([2.0, -5.0]))[0]
    return sweeps <= 1 and w.any() and np.array_equal(w, other)


def sweeps_rightly(trial: Trial) -> bool:
    """Whether the weights are right wherever max_sweeps, and not tol, ends the work."""
    return right_part(trial, 0, *UPDATES, CAPPED, LATE_ENTRY)


def follows_tol(trial: Trial) -> bool:
    loose, strict = (trial.got(STOPPING[0], tol=tol)[0] for tol in (1e3, 1e-9))
    return not np.array_equal(loose, strict)


def runs_past_the_cap(trial: Trial) -> bool:
    """Its weights do not depend on max_sweeps, and they are those of many sweeps."""
    w = trial.got(FROM_START)[0]
    return trial.got(FROM_START)[1] > 4 and np.array_equal(w, trial.got(CAPPED)[0])


def has_other_defaults(trial: Trial) -> bool:
    """The first example that fails comes right once the defaults are spelled out."""
    example = trial.first_wrong()
    if example not in (SMALL_MOVE, *AROUND_TOL, DEFAULT_CAP):
        return False
    return (
        trial.got(example, tol=1e-6, max_sweeps=1000)[1]
        == trial.expected(example)[1]
        != trial.got(example)[1]
    )


LASSO_WARM = Question(
    "lasso_warm",
    [
        *(*FROM_ZERO, FROM_START, AT_MINIMUM, ONE_MOVE, CAPPED, BACK_TO_ZERO, LATE_ENTRY),
        *(MORE_COLUMNS, *STOPPING, SMALL_MOVE, STRICT, SMALL_COLUMN, TINY_COLUMN, SMALL_WEIGHT),
        *(FAINT_WEIGHT, *LONE_MOVES, STAYS_AT_ZERO, EXACTLY_TOL, OVER_TOL, ZERO_TOL),
        *(*AROUND_TOL, NO_PULL_AT_FIRST, DEFAULT_CAP, HIGHER_CAP),
    ],
    returns="(w, sweeps)",
    penalty="alpha",
    hints=[
        "Begin with your own `lasso_cd`, and the `soft_threshold` that it calls. The update stays "
        "as it is. What changes is where you start, when you stop and what you return.",
        "Assigning an array to a new name does not copy it. That matters twice here: for the "
        "start, and for whatever remembers the weights as they were before a sweep.",
        "If you keep a running residual, it equals y only when w is 0. And decide whether to stop "
        "once a sweep is over, by the largest of its moves, whichever way they went.",
    ],
    signs={
        "ignores-max-sweeps": runs_past_the_cap,
        "ignores-start": ignores_start,
        "no-column-norm": lambda t: (
            right_part(t, 0, FROM_ZERO[0])
            and close(t.got(FROM_ZERO[1])[0], t.expected(FROM_ZERO[1])[0] * 6)
        ),
        "cold-residual": lambda t: (
            right_part(t, 0, *FROM_ZERO, STOPPING[0]) and not right_part(t, 0, FROM_START)
        ),
        "stops-at-once": lambda t: (
            right_part(t, 0, *UPDATES) and close(t.got(CAPPED)[0], t.expected(FROM_START)[0])
        ),
        "ignores-tol": lambda t: sweeps_rightly(t) and not follows_tol(t),
        "wrong-stopping-rule": lambda t: sweeps_rightly(t) and not right_part(t, 0, *STOPPING),
        "wrong-count": lambda t: (
            right_part(t, 0, *t.usual) and not t.passes(*FROM_ZERO, CAPPED, *STOPPING)
        ),
        "large-guard": lambda t: (
            close(t.got(FROM_START)[0], t.expected(FROM_START)[0], 0.01)
            and any(
                0 <= t.got(e)[0][0] / t.expected(e)[0][0] < 1 - e.tolerance
                for e in (SMALL_COLUMN, TINY_COLUMN)
            )
        ),
        "small-weights-zeroed": lambda t: (
            t.passes(*UPDATES)
            and not (t.got(SMALL_WEIGHT)[0][0] and t.got(FAINT_WEIGHT, alpha=0.0)[0][0])
        ),
        "stop-misses-a-move": lambda t: (
            (e := t.first_wrong()) in LONE_MOVES and t.got(e)[1] < t.expected(e)[1]
        ),
        "strictly-below": lambda t: t.first_wrong() is EXACTLY_TOL and t.got(EXACTLY_TOL)[1] == 2,
        "other-defaults": has_other_defaults,
        "caps-sweeps": lambda t: (
            t.first_wrong() in (DEFAULT_CAP, HIGHER_CAP)
            and np.array_equal(t.got(HIGHER_CAP)[0], t.got(DEFAULT_CAP)[0])
        ),
    },
    picture=draw_sweeps,
)


# ---- lasso_path


def path(holds: str, X: Any, y: Any, alphas: Any, **limits: float) -> Example:
    return Example(holds, arrays(X=X, y=y, alphas=alphas) | limits, exact_zeros=True)


ONE_COLUMN = path("Row i holds the weights for alphas[i].", X_UNIT, Y_UNIT, [3, 1.5, 0.5])
ONE_ALPHA = path("The first fit starts from 0.", X_TWO, Y_TWO, [0.5], tol=0.05)
WARM = path(
    "Each fit starts from the answer before it, and stops by the tol that was given.",
    *(X_ALIKE, Y_ALIKE, [4, 2, 1.9, 0.25]),
    tol=0.5,
)
DEFAULT_TOL = path("The weights settle at every α.", X_THREE, Y_THREE, [9, 3, 1, 0])
WIDE_PATH = path("There may be more columns than rows.", X_WIDE, Y_WIDE, [0.5, 0.2, 0.1], tol=0.05)
SLOW = Example(
    "A fit gets as many sweeps as it needs, up to the default of 1000.",
    arrays(X=[[-5, -4.2], [0, -0.8], [5, 5]], y=[-21, -2, 23], alphas=[0.5]) | {"tol": 1e-7},
    final=True,
)
UNSETTLED = Example(
    "A fit stops after 1000 sweeps, settled or not, and the next goes on from there.",
    arrays(X=X_CRAWL, y=Y_CRAWL, alphas=[0.1, 0.0999999999]) | {"tol": 5e-5},
    final=True,
)
LEAVING = Example(
    "A weight may return to 0 as α falls.",
    arrays(X=[[1, 14], [1, 2], [-1, -2], [-1, -14]], y=[2, 6, -6, -2], alphas=[10, 1.5]),
    exact_zeros=True,
    final=True,
)
FAINT_PATH = Example(
    "Tiny penalties and weights count in full, and tol is 1e-6 unless it is given.",
    arrays(X=[[1], [-1]], y=[-4e-6, 4e-6], alphas=[3.9987654e-6, 2.9e-6, 2e-6, 0]),
    tolerance=1e-12,
    final=True,
)


def draw_path(lasso_path: Callable[..., Any], axes: Any) -> None:
    X, y = np.array(X_THREE, dtype=float), np.array([9.0, 0, -7, 6, -8, 5])
    alphas = 10 * 0.8 ** np.arange(22)
    W = np.asarray_chkfinite(lasso_path(X, y, alphas.copy(), 1e-2)[0])
    axes.plot(alphas, W, ".-", color=YOURS)
    axes.set(title="Your path: the weights should leave 0 one by one", ylabel="weight")
    axes.set(xscale="log", xlim=alphas[[0, -1]], xlabel="λ, falling")
    axes.minorticks_off()


def starts_cold(trial: Trial) -> bool:
    """The last row is the same whether or not the others came before it."""
    alone = trial.got(WARM, alphas=WARM.inputs["alphas"][[0, 0, 0, -1]] * [3, 2, 1, 1])[0]
    return trial.passes(ONE_ALPHA) and np.array_equal(alone[-1], trial.got(WARM)[0][-1])


def is_cut_off(trial: Trial) -> bool:
    """A stricter tol earns no more sweeps, though there are fewer than the fit needs."""
    sweeps, stricter = trial.got(SLOW)[1][0], trial.got(SLOW, tol=1e-9)[1][0]
    return trial.passes(ONE_COLUMN, ONE_ALPHA) and sweeps == stricter < trial.expected(SLOW)[1][0]


LASSO_PATH = Question(
    "lasso_path",
    [ONE_COLUMN, ONE_ALPHA, WARM, DEFAULT_TOL, WIDE_PATH, SLOW, LEAVING, FAINT_PATH, UNSETTLED],
    needs=["lambda_max", "log_grid", "lasso_warm"],
    returns="(W, sweeps)",
    hints=[
        "`lasso_warm` does the solving. You need one loop, and a name that carries the latest "
        "weights from one turn of it to the next.",
        "`lasso_warm` returns two things, and both need keeping. It also needs to be told `tol`.",
    ],
    signs={
        "aliased-rows": lambda t: all(
            close(t.got(e)[0], t.expected(e)[0][-1]) and right_part(t, 1, e)
            for e in (ONE_COLUMN, WARM)
        ),
        "first-start": lambda t: t.got(ONE_ALPHA, y=np.zeros(5), alphas=np.zeros(1), tol=1e9)[
            0
        ].any(),
        "tol-not-passed": lambda t: (
            close(t.got(DEFAULT_TOL)[0], t.expected(DEFAULT_TOL)[0], 0.01)
            and np.array_equal(t.got(WARM)[0], t.got(WARM, tol=1e-3)[0])
        ),
        "cold-starts": lambda t: right_part(t, 0, ONE_COLUMN) and starts_cold(t),
        "wrong-counts": lambda t: right_part(t, 0, *t.usual) and not t.passes(*t.usual),
        "few-sweeps": is_cut_off,
        "other-limit": lambda t: t.first_wrong() is UNSETTLED and t.got(UNSETTLED)[1][0] != 1000,
    },
    picture=draw_path,
)


# ---- fit_lasso


def fit(holds: str, X: Any, y: Any, alpha: float, **options: Any) -> Example:
    options = {"tolerance": SETTLED, "exact_zeros": True} | options
    return Example(holds, arrays(X=X, y=y, alpha=alpha), **options)


X_HOMES = np.array([[1, 50], [2, 70], [4, 30], [3, 80], [6, 70]], dtype=float)
Y_HOMES = np.array([4, 9, 7, 15, 16], dtype=float)

STANDARD = fit("With a standardised column, w = S(xᵀy/N, α) and b = ȳ.", [[-1], [1]], [1, 7], 0.5)
SHIFTED = fit("w and b are in the units of X as it was given.", [[2], [4], [9]], [1, 6, 8], 0.75)
LEAST_SQUARES = fit("α = 0 is least squares with an intercept.", X_HOMES, Y_HOMES, 0.0)
SHRUNK = fit("The penalty acts on the standardised weights.", X_HOMES, Y_HOMES, 0.6)
OTHER_UNITS = fit(
    "A feature 1000 times as large gets a weight 1000 times as small; nothing else changes.",
    *(X_HOMES * [1000, 1], Y_HOMES, 0.6),
)
ALL_DROPPED = fit("The intercept is free: a large α leaves w = 0, b = ȳ.", X_HOMES, Y_HOMES, 500.0)
WIDE_FIT = fit(
    "There may be more columns than rows.",
    *([[1, 5, -2, 0.5], [3, 4, -7, 0.1], [8, 9, -3, 0.2]], [2, -1, 7], 1.5),
)
TINY_UNITS = fit(
    "A feature may be in small units.",
    *(X_HOMES * [0.005, 1], Y_HOMES, 0.6),
    tolerance=1e-3,
    final=True,
)
TINIER_UNITS = fit(
    "No feature is too small to be standardised.",
    *([[-5e-4], [5e-4]], [1, 7], 1.2),
    tolerance=0.25,
    final=True,
)
HUGE_UNITS = fit(
    "Small weights count in full.",
    *([[-2e7, 1e3], [0, -2e3], [2e7, 1e3]], [-4, 5, 3], 1.0),
    tolerance=3e-9,
    final=True,
)
ALIKE = fit(
    "Columns that are much alike need many sweeps: go on until no weight moves by over 1e-6.",
    *([[-3, -2], [-1, -2], [1, 2], [3, 2]], [-5, -2, 3, 4], 0.1),
    tolerance=1e-5,
    final=True,
)
X_TWINS, Y_TWINS = [[-1.2, -1.11], [0, -0.18], [1.2, 1.29]], [-0.475, 0.05, 1.925]
TWINS = fit(
    "Columns that are nearly the same can need well over 500 sweeps.",
    *(X_TWINS, Y_TWINS, 0.0),
    tolerance=1e-4,
    final=True,
)
TINY_Y = fit(
    "y may be negative, and vary by very little: α, w and b all count in full.",
    *([[20], [60]], [-0.001, -0.00099993], 1.3579e-8),
    tolerance=1e-13,
    final=True,
)
RARE_FLAG = fit(
    "A column of 0s and 1s is standardised like any other, and repeated rows all count.",
    *([[0]] * 10 + [[1]], [2, 3] * 5 + [9], 0.5),
    final=True,
)


def stops_short(trial: Trial) -> bool:
    """One column takes one sweep, so only the fits that need several are off."""
    nearly = close(trial.got(SHRUNK)[0], trial.expected(SHRUNK)[0], 0.01)
    return nearly and trial.passes(STANDARD, SHIFTED, HUGE_UNITS) and not trial.passes(ALIKE, TWINS)


FIT_LASSO = Question(
    "fit_lasso",
    [
        *(STANDARD, SHIFTED, LEAST_SQUARES, SHRUNK, OTHER_UNITS, ALL_DROPPED, WIDE_FIT),
        *(TINY_UNITS, TINIER_UNITS, HUGE_UNITS, ALIKE, TWINS, TINY_Y, RARE_FLAG),
    ],
    needs=["lambda_max", "log_grid", "lasso_warm", "lasso_path"],
    returns="(w, b)",
    penalty="alpha",
    hints=[
        "The outline is that of your `fit_ridge`: into standard units, solve, and back again. "
        "Only the middle step is new, and you have already written it.",
        "`lasso_warm` needs a start with one entry for each column, and returns a pair, of which "
        "you want only the weights.",
    ],
    signs={
        "standardised-weights": lambda t: (
            t.got(SHRUNK)[0].any() and close(t.got(OTHER_UNITS)[0], t.got(SHRUNK)[0])
        ),
        "no-intercept": lambda t: (
            t.got(SHRUNK)[0].any() and abs(t.got(SHRUNK)[1]) + abs(t.got(STANDARD)[1]) < 1e-9
        ),
        "penalised-intercept": lambda t: t.got(ALL_DROPPED)[1] == 0 < t.got(STANDARD)[1] < 3.999,
        "intercept-is-the-mean": lambda t: (
            t.got(SHRUNK)[0].any() and close(t.got(SHRUNK)[1], Y_HOMES.mean())
        ),
        "stops-short": stops_short,
        "wrong-intercept": lambda t: (
            right_part(t, 0, SHIFTED, LEAST_SQUARES, SHRUNK)
            and not close(t.got(SHRUNK)[1], t.expected(SHRUNK)[1], 0.01)
        ),
        "large-guard": lambda t: (
            close(t.got(SHRUNK)[0], t.expected(SHRUNK)[0], 0.02)
            and not (
                close(t.got(TINY_UNITS)[0] * [0.005, 1], t.got(SHRUNK)[0], 1e-3)
                and t.passes(TINIER_UNITS)
            )
        ),
        "small-weights-zeroed": lambda t: t.passes(SHIFTED, SHRUNK) and not t.got(HUGE_UNITS)[0][0],
        "not-centred": lambda t: (
            not right_part(t, 0, LEAST_SQUARES)
            and np.isfinite(t.got(SHIFTED)[0]).all()
            and not close(t.got(SHIFTED, X=SHIFTED.inputs["X"] - 5)[0], t.got(SHIFTED)[0])
            and right_part(t, 0, STANDARD)
        ),
        "not-standardised": lambda t: (
            right_part(t, 0, LEAST_SQUARES)
            and not close(t.got(OTHER_UNITS)[0] * [1000, 1], t.got(SHRUNK)[0], 1e-3)
        ),
    },
)


# ---- cv_lasso


def folds(holds: str, X: Any, y: Any, alphas: Any, k: int, **options: Any) -> Example:
    options = {"tolerance": SETTLED} | options
    return Example(holds, arrays(X=X, y=y, alphas=alphas, k=k), **options)


X_LINE = np.array([[1], [3], [2], [6], [9], [14], [5], [11]], dtype=float)
Y_LINE = np.array([2, 7, 3, 12, 16, 31, 8, 25], dtype=float)
X_PLANE = [[1, 70], [3, 20], [2, 40], [6, 90], [9, 30], [14, 60], [5, 10], [11, 80], [4, 50]]
Y_PLANE = [9, 7, 8, 22, 19, 35, 8, 33, 12]

MEANS_ONLY = folds(
    "Under a huge α every weight is 0, so each fold is predicted by the mean y of the other rows.",
    *(X_LINE[:6], Y_LINE[:6], [1000], 3),
)
NO_PENALTY = folds("With α = 0 each fit is least squares.", X_LINE[:6], Y_LINE[:6], [0], 2)
PENALISED = folds(
    "Each fit standardises with the means and deviations of its own training rows.",
    *(X_LINE[:6], Y_LINE[:6], [0.75], 2),
)
SEVERAL = folds(
    "errors[f, i] belongs to fold f and alphas[i].", X_LINE[:6], Y_LINE[:6], [4, 1.5, 0.25], 2
)
EXTRA_ROWS = [
    folds("The first N % k folds get one row more.", X_LINE[:n], Y_LINE[:n], [1000], k)
    for n, k in [(5, 2), (8, 3), (7, 3), (6, 4)]
]
ONE_ROW_EACH = folds("With k = N each row is a fold.", X_LINE[:7], Y_LINE[:7], [1000], 7)
TWO_COLUMNS = folds("Each column has its own mean and deviation.", X_PLANE, Y_PLANE, [2, 0.5], 3)
SMALL_ALPHA = folds(
    "A small α counts in full.",
    *(X_LINE[:6], Y_LINE[:6] / 300, [2.3456e-5], 2),
    tolerance=5e-9,
    final=True,
)
SLOW_FOLD = folds(
    "Each fit is as accurate as in part 4, even if that takes well over 500 sweeps.",
    *([*X_TWINS, [1, -1], [-1, 0], [0.5, 1.5]], [*Y_TWINS, -2.5, 1.5, 3.5], [0], 2),
    tolerance=3e-4,
    final=True,
)
REPEATS = folds(
    "Values and whole rows may repeat: only its position puts a row in a fold.",
    *([[1], [4], [2], [4], [1], [7]], [3, 8, 5, 8, 3, 9], [1000], 2),
    final=True,
)
FEW_ROWS = folds(
    "A fit may have as many columns as rows, and a column may be in huge units.",
    [[1e7, 7, 1], [4e7, 1, 8], [6e7, 6, 2], [2e7, 3, 9], [5e7, 8, 1], [9e7, 2, 7]],
    *([2, 8, 12, 4, 10, 18], [1.5], 2),
    final=True,
)
SQUARE_TABLE = folds(
    "There may be as many alphas as folds, and every one gets its fit.",
    *(X_LINE, [9, 2, 7, 1, 3, 8, 4, 6], [90, 80, 0.2, 0.1], 4),
    final=True,
)
EVEN = [MEANS_ONLY, NO_PENALTY, PENALISED, SEVERAL, ONE_ROW_EACH, TWO_COLUMNS]


def leaks(trial: Trial) -> bool:
    """For a model that has not seen a row, the error is a parabola in that row's x."""
    X = PENALISED.inputs["X"]
    errors = [trial.got(PENALISED, X=X + step * np.eye(6, 1))[0, 0] for step in (0, 3, 6, 9)]
    return abs(np.diff(errors, 3)[0]) > 1e-4


def recentres_held_out(trial: Trial) -> bool:
    """The first fold's error depends on its rows' x, but not on a shift that they all share."""
    shifted, spread = (
        trial.got(PENALISED, X=PENALISED.inputs["X"] + np.c_[[*shifts, 0, 0, 0]])[0]
        for shifts in ([4, 4, 4], [4, 0, 1])
    )
    return close(shifted, trial.got(PENALISED)[0]) and not close(shifted, spread)


def scales_the_errors(trial: Trial) -> bool:
    factors = [trial.got(e) / trial.expected(e) for e in (MEANS_ONLY, SEVERAL, TWO_COLUMNS)]
    return all(f.min() > 0 and close(f, f.min(), 1e-3) for f in factors) and not close(
        factors[0], 1
    )


def reorders_rows(trial: Trial) -> bool:
    got, expected = trial.got(ONE_ROW_EACH)[:, 0], trial.expected(ONE_ROW_EACH)[:, 0]
    in_order = close(got, expected) or close(got[::-1], expected)
    return close(np.sort(got), np.sort(expected)) and not in_order


def alters_small_alphas(trial: Trial) -> bool:
    """Only the small α is off, and a nudge to it changes nothing."""
    nudged = trial.got(SMALL_ALPHA, alphas=SMALL_ALPHA.inputs["alphas"] * 1.001)
    return trial.first_wrong() is SMALL_ALPHA and np.array_equal(nudged, trial.got(SMALL_ALPHA))


CV_LASSO = Question(
    "cv_lasso",
    [
        *(MEANS_ONLY, NO_PENALTY, PENALISED, SEVERAL, *EXTRA_ROWS, ONE_ROW_EACH, TWO_COLUMNS),
        *(SMALL_ALPHA, SLOW_FOLD, REPEATS, FEW_ROWS, SQUARE_TABLE),
    ],
    needs=["lambda_max", "log_grid", "lasso_warm", "lasso_path", "fit_lasso"],
    returns="errors",
    penalty="alphas",
    hints=[
        "Get the folds right first. For N = 8 and k = 3, print the held-out and the training row "
        "numbers of each fold: between them, every row should appear once.",
        "`np.array_split` cuts an array into nearly equal blocks. A mask of booleans, or "
        "`np.delete`, gives you the rows outside a block.",
        "Hand `fit_lasso` the raw training rows and nothing can leak: it does its own "
        "standardising, and its result applies to raw held-out rows as they are.",
    ],
    signs={
        "averages-the-folds": lambda t: all(
            t.mark(e)[0] == str(e.inputs["alphas"].shape) for e in EVEN
        ),
        "shuffles": reorders_rows,
        "uneven-folds": lambda t: t.passes(*EVEN) and not t.passes(*EXTRA_ROWS),
        "not-the-mean": scales_the_errors,
        "held-out-scaled-apart": lambda t: t.passes(MEANS_ONLY) and recentres_held_out(t),
        "leaked-scaling": lambda t: t.passes(MEANS_ONLY) and leaks(t),
        "alters-small-alphas": alters_small_alphas,
        "stops-short": lambda t: (
            t.passes(NO_PENALTY, SEVERAL, SMALL_ALPHA)
            and close(t.got(TWO_COLUMNS), t.expected(TWO_COLUMNS), 0.05)
            and not t.passes(SLOW_FOLD)
        ),
    },
)


# ---- one_se_rule


def rule(holds: str, alphas: Any, errors: Any, **options: Any) -> Example:
    return Example(holds, arrays(alphas=alphas, errors=errors), **options)


WITHIN = rule(
    "The means are 9, 5.5, 5, 5.25 and 8, and the SE at the lowest is 1, so up to 6 qualifies.",
    *([8, 4, 2, 1, 0.5], [[8, 5, 4, 5, 6], [10, 6, 6, 5.5, 10]]),
)
NARROW = rule(
    "The errors at alpha_min have mean 21 and deviation 6, dividing by k − 1: the SE is 6/√4.",
    [9, 7, 5, 3, 1.5, 0.5],
    [
        [3, 24, 23.9, 18, 24, 24],
        [99, 24, 24, 18, 21, 27],
        [18, 24, 24, 18, 24, 27],
        [36, 24.1, 24, 30, 21, 36],
    ],
)
ALONE = rule(
    "If nothing larger qualifies, alpha_1se is alpha_min.",
    *([3, 1.25, 0.5], [[9, 6, 1], [8, 7, 3]]),
)
AT_THE_TOP = rule("The minimum may be at the top.", [3, 1.25, 0.5], [[1, 2, 9], [3, 3, 8]])
ALL_QUALIFY = rule("Every penalty may qualify.", [3, 1.25, 0.5], [[4, 3, 1], [3, 3.5, 5]])
BUMP = rule(
    "alpha_1se is the largest that qualifies anywhere, even beyond a bump.",
    *([8, 4, 2, 1, 0.5], [[9, 5, 8, 5.5, 4], [9, 5.5, 7, 6, 6]]),
)
TIE = rule(
    "A tie for the lowest mean goes to the larger penalty.", [6, 3, 1], [[9, 2, 1], [8, 4, 5]]
)
AGREED = rule(
    "A mean equal to the limit qualifies: with an SE of 0, that leaves alpha_min.",
    *([6, 3, 1], [[7, 2, 5], [8, 2, 6]]),
)
ONLY_ALPHA = rule("The grid may hold one penalty.", [0.123456], [[3], [5]])
AT_LIMIT = rule(
    "At alpha_min the mean is 43 and the SE is 3, so a mean of exactly 46 qualifies, and no more.",
    *([8, 4, 2, 1, 0.5], [[46.00001, 46, 40, 43, 38]] * 3 + [[46.00001, 46, 52, 43, 58]]),
    final=True,
)
FAR_AWAY = rule(
    "alpha_1se may lie far from alpha_min, and errors may be in huge units.",
    np.arange(9, 0, -1),
    1e11 * (np.array([8, 3.5, 7, 7, 6, 7, 5, 6, 3]) + np.c_[[-1, 1]]),
    final=True,
)
NEAR_TIE = rule(
    "Means that differ only a little do not tie, and the penalty may be 0.",
    *([3, 0], [[5.0000004, 5]] * 2),
    final=True,
)
# A curve that rises so gently that the choice shows, to within 5%, what margin was allowed.
STEPS = 1.05 ** np.arange(70, -50, -1)
LADDER = rule(
    "The margin is one standard error.",
    np.arange(123, 0, -1),
    50
    + np.r_[STEPS, 0, 0.5, 9]
    + np.outer([-5, -2, -1, 0, 1, 7], np.r_[1.5 + 0 * STEPS, 1, 0.7, 2]),
    probe=True,
)

ONE_SE_RULE = Question(
    "one_se_rule",
    [
        *(WITHIN, ALONE, AT_THE_TOP, ALL_QUALIFY, BUMP, TIE, AGREED, NARROW, ONLY_ALPHA, LADDER),
        *(AT_LIMIT, NEAR_TIE, FAR_AWAY),
    ],
    returns="(alpha_min, alpha_1se)",
    hints=[
        "First make the curve: one mean for each alpha, so you average over the folds, which are "
        "the rows. `np.argmin` gives a position, and on a tie it gives the first.",
        "The limit is a single number, and it comes from a single column of `errors`. "
        "`np.std` divides by k unless you set its `ddof`.",
        "Comparing the curve with the limit gives a mask. Of the penalties that it picks out, "
        "which one makes the simplest model?",
    ],
    signs={
        "toward-smaller": lambda t: (
            right_part(t, 0, WITHIN, LADDER)
            and all(t.got(e)[1] < t.got(e)[0] for e in (WITHIN, LADDER))
        ),
        "strictly-below": lambda t: (
            t.passes(WITHIN, ALONE, NARROW, TIE)
            and (t.raised(AGREED) or (t.first_wrong() is AT_LIMIT and t.got(AT_LIMIT)[1] == 2))
        ),
        "wrong-margin": lambda t: (
            right_part(t, 0, *t.usual)
            and t.passes(AGREED, AT_THE_TOP)
            and 5 < t.got(LADDER)[1] < 123
            and abs(t.got(LADDER)[1] - t.expected(LADDER)[1]) > 1
        ),
    },
)

QUESTIONS = [LAMBDA_MAX, LOG_GRID, LASSO_WARM, LASSO_PATH, FIT_LASSO, CV_LASSO, ONE_SE_RULE]
