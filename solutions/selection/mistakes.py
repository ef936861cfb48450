"""Known wrong solutions. Students get each message and the recorded outputs, never the code."""

from collections.abc import Callable

from autograder.authoring import Mistake

BASICS, DESCENT = "01_ridge_and_lasso", "02_coordinate_descent"
PATH, VALIDATION = "03_the_path", "04_cross_validation"

Edits = dict[str, str]


def mistakes_in(function: str, lecture: str) -> Callable[..., Mistake]:
    def mistake(id: str, message: str, *solutions: Edits, see: str = lecture) -> Mistake:
        return Mistake(function, id, message, see, solutions)

    return mistake


def each(old: str, *new: str) -> list[Edits]:
    """One solution for each replacement."""
    return [{old: text} for text in new]


def lines(depth: int, *statements: str) -> str:
    return ("\n" + "    " * depth).join(statements)


# ---- lambda_max

top = mistakes_in("lambda_max", PATH)
TOP, PULLS, BY_N = "np.max(np.abs(X.T @ y)) / len(y)", "X.T @ y", " / len(y)"

LAMBDA_MAX = [
    top(
        "signed-pulls",
        "Your result is right only when the strongest pull is positive. A weight can enter in "
        "either direction, so it is the size of each pull that counts, before you compare them.",
        *each("np.max(np.abs(X.T @ y))", "np.max(X.T @ y)", "np.abs(np.max(X.T @ y))"),
        {"np.max(np.abs(X.T @ y))": "max(X.T @ y, key=abs)"},
    ),
    top(
        "no-division",
        "Your result is N times too large. That is λ_max for a lasso whose squared error is summed "
        "over the rows; ours is averaged over them, and so is each pull.",
        {BY_N: ""},
    ),
    top(
        "wrong-divisor",
        "You find the strongest pull, but divide it by the wrong number. A pull is an average over "
        "the N rows, not the columns, and the ½ in the objective cancels when you differentiate.",
        *each(BY_N, " / (2 * len(y))", " * 2 / len(y)", " * 2", " / 2", " / X.shape[1]"),
        *each(BY_N, " / (len(y) - 1)", " / X.size", " / np.sqrt(len(y))", " * len(y)"),
        {BY_N: " / len(y) ** 2"},
    ),
    top(
        "rescales-columns",
        "Your result allows for each column's scale. Here the lasso runs on X as it is given, and "
        "a column in larger units really does pull harder and enter sooner.",
        *each(PULLS, "(X / X.std(axis=0)).T @ y", "(X / X.std(axis=0, ddof=1)).T @ y"),
        *each(PULLS, "X.T @ y / X.var(axis=0)", "X.T @ y / np.linalg.norm(X, axis=0)"),
        *each(PULLS, "(X / X.std(axis=0)).T @ y / y.std()", "X.T @ y / (X**2).sum(axis=0)"),
    ),
    top(
        "every-pull",
        "You return one number for each column. λ_max is a single number: the penalty that holds "
        "all the weights at 0, and so the one that the strongest column needs.",
        {TOP: "np.abs(X.T @ y) / len(y)"},
    ),
    top(
        "not-the-largest",
        "You combine the columns' pulls in the wrong way. Each weight is held at 0 separately, so "
        "only the strongest pull matters, not their total, their average or the weakest.",
        *each("np.max(", "np.sum(", "np.mean(", "np.min(", "np.linalg.norm("),
    ),
    top(
        "misses-columns",
        "Not every column has a say in your result. Any of them may have the strongest pull.",
        *each(PULLS, "X[:, -1] @ y", "X[:, 0] @ y", "X[:, 1:].T @ y", "X[:, :-1].T @ y"),
    ),
    top(
        "position",
        "You use the position of the strongest column. λ_max is the size of its pull.",
        *each(TOP, "np.argmax(np.abs(X.T @ y))", "np.argmax(np.abs(X.T @ y)) / len(y)"),
    ),
    top(
        "size-too-early",
        "You take sizes, or the largest, before adding up over the rows. Within a column, rows "
        "that disagree must be allowed to cancel; only the total's size counts.",
        *each(PULLS, "np.abs(X).T @ np.abs(y)", "np.abs(X).T @ y", "X.T @ np.abs(y)", "X.T * y"),
    ),
    top(
        "safety-margin",
        "Your result is slightly too large, as if you had added a margin for safety. Return the "
        "exact boundary; a caller who wants a margin can add one.",
        *each(BY_N, *(BY_N + margin for margin in (" * 1.01", " * 1.001", " * 1.05", " * 1.1"))),
    ),
    top(
        "floor",
        "Your result never falls below a fixed number. λ_max is in the units of the data, so it "
        "can be tiny, and it is 0 when no column pulls at all.",
        *each(TOP, *(f"max({TOP}, {floor})" for floor in (1e-7, 1e-6, 1e-5))),
    ),
    top("rounded", "", *each(TOP, f"round({TOP}, 3)", f"round({TOP}, 6)")),
    top("changes-inputs", "", {"return": "y -= y.mean()\n    return"}),
]


# ---- log_grid

grid = mistakes_in("log_grid", PATH)
GRID, POWERS = "alpha_max * ratio ** np.linspace(0, 1, n_alphas)", "np.linspace(0, 1, n_alphas)"
ENDS = "alpha_max, alpha_max * ratio"

LOG_GRID = [
    grid(
        "equal-steps",
        "Your values are an equal distance apart, which spends nearly all of them on large "
        "penalties. They should be an equal factor apart.",
        *each(GRID, f"np.linspace({ENDS}, n_alphas)", f"np.linspace({ENDS}, n_alphas)[::-1]"),
    ),
    grid(
        "rising",
        "Your grid rises. It must start at the largest penalty, where the answer is known to be 0, "
        "so that each fit can start from the one before.",
        {POWERS: "np.linspace(1, 0, n_alphas)"},
    ),
    grid(
        "ends-as-exponents",
        "`np.logspace` takes the exponents of the two ends, and you gave it the ends themselves.",
        *each(GRID, f"np.logspace({ENDS}, n_alphas)", f"np.logspace({ENDS}, n_alphas)[::-1]"),
        *each(GRID, f"np.exp(np.linspace({ENDS}, n_alphas))"),
        *each(GRID, "alpha_max * np.logspace(0, ratio, n_alphas)"),
        *each(GRID, "alpha_max * np.logspace(1, ratio, n_alphas)"),
    ),
    grid(
        "mixed-bases",
        "You go to logarithms in one base and come back in another. `np.log` and `np.exp` work in "
        "base e, while `np.log10` and `np.logspace` work in base 10.",
        *each(GRID, f"np.logspace(*np.log([{ENDS}]), n_alphas)"),
        *each(GRID, f"np.exp(np.linspace(*np.log10([{ENDS}]), n_alphas))"),
        *each(GRID, "alpha_max * np.logspace(0, np.log(ratio), n_alphas)"),
    ),
    grid(
        "returns-logarithms",
        "You return the logarithms of the penalties. They are evenly spaced, as they should be, "
        "but the last step, back from logarithms, is missing.",
        *each(GRID, f"np.log({GRID})", f"np.log10({GRID})"),
    ),
    grid(
        "ratio-as-end",
        "Your grid ends at `ratio` itself. It should end at that fraction of `alpha_max`, so that "
        "the grid follows the units of the data.",
        {GRID: "np.geomspace(alpha_max, ratio, n_alphas)"},
    ),
    grid(
        "ratio-as-step",
        "You multiply by `ratio` at every step. It is the ratio of the last value to the first, "
        "so all the steps together must make it up.",
        {POWERS: "np.arange(n_alphas)"},
    ),
    grid(
        "ignores-ratio",
        "Your grid always spans the same range. Where it ends should follow from `ratio`.",
        *each("ratio **", "1e-2 **", "1e-3 **", "1e-4 **"),
    ),
    grid(
        "whole-exponents",
        "Your grid stays at the top and then jumps to the end. `//` drops the fraction, and the "
        "exponents between the two ends are all fractions.",
        {POWERS: "(np.arange(n_alphas) // (n_alphas - 1))"},
    ),
    grid(
        "misses-an-end",
        "Your grid misses one of its ends. Both are included, and m values have only m − 1 steps "
        "between them.",
        *each(POWERS, "(np.arange(n_alphas) / n_alphas)"),
        *each(POWERS, "(np.arange(1, n_alphas + 1) / n_alphas)"),
        *each(POWERS, "(np.arange(1, n_alphas + 1) / (n_alphas - 1))"),
    ),
    grid(
        "missing-brackets",
        "The exponent is grouped wrongly. `**` binds tighter than `/`, and `/` tighter than `-`, "
        "and only the ratio is raised to a power. Put brackets where the formula has them.",
        *each(POWERS, "np.arange(n_alphas) / (n_alphas - 1)"),
        *each(POWERS, "(np.arange(n_alphas) / n_alphas - 1)"),
        *each(POWERS, "np.arange(n_alphas) / n_alphas - 1"),
        {"alpha_max * ratio **": "(alpha_max * ratio) **"},
    ),
    grid(
        "ignores-the-top",
        "Your grid starts at 1, whatever `alpha_max` is. The factors are right; they should "
        "multiply `alpha_max`.",
        {"alpha_max * ratio **": "ratio **"},
    ),
    grid(
        "divides-by-ratio",
        "Your grid reaches above `alpha_max`, where every weight is 0. `ratio` is below 1, so "
        "multiplying by it is what makes a penalty smaller.",
        *each(POWERS, f"-{POWERS}", "np.linspace(-1, 0, n_alphas)"),
    ),
    grid(
        "wrong-length",
        "Your grid does not have `n_alphas` values. That count includes both ends.",
        *each("1, n_alphas)", "1, n_alphas + 1)", "1, n_alphas - 1)", "1)"),
    ),
    grid("rounded", "", *each(GRID, f"np.round({GRID}, 4)", f"np.round({GRID}, 6)")),
]


# ---- lasso_warm

warm = mistakes_in("lasso_warm", DESCENT)
START, COLUMNS = "w = w_start.copy()", "for j in range(p):"
RHO = "rho = X[:, j] @ (y - X @ w + X[:, j] * w[j]) / N"
SHRUNK = "np.sign(rho) * max(abs(rho) - alpha, 0.0)"
UPDATE, SCALE = f"w[j] = {SHRUNK} / scale[j]", "(X**2).sum(axis=0) / N"
MOVED, SETTLED = "np.max(np.abs(w - before))", "np.max(np.abs(w - before)) <= tol"
EARLY, LATE = "return w, sweep\n", "return w, max_sweeps"


def running_residual(start: str, change: str = "- X[:, j] * (w[j] - before[j])") -> Edits:
    return {
        START: lines(1, START, f"r = {start}"),
        RHO: "rho = X[:, j] @ (r + X[:, j] * w[j]) / N",
        UPDATE: lines(3, UPDATE, f"r = r {change}"),
    }


def returning(early: str, late: str) -> Edits:
    return {LATE: f"return {late}", EARLY: f"return {early}\n"}


def objective(w: str) -> str:
    return f"(np.mean((y - X @ {w}) ** 2) / 2 + alpha * np.abs({w}).sum())"


LASSO_WARM = [
    warm(
        "changes-inputs",
        "Your function overwrites its input {changed}. `a = b` and `np.asarray(b)` give an array a "
        "second name, not a copy. On a path, each answer is the start of the next fit, so writing "
        "into the start would destroy the answer that the caller has kept.",
        *each(START, "w = w_start", "w = np.asarray(w_start, dtype=float)"),
        {START: lines(1, START, "y -= y.mean()")},
    ),
    warm(
        "ignores-start",
        "Your sweeps do not begin at `w_start`. You would reach the same minimum in the end, but "
        "all the saving of a warm start is lost.",
        *each(START, "w = np.zeros(p)", "w = np.ones(p)"),
    ),
    warm(
        "cold-residual",
        "Your function is right from a start of 0, but not from any other. Something that you set "
        "up before the first sweep assumes that w is 0: the residual is y only then.",
        running_residual("y"),
        running_residual("y + X @ w"),
    ),
    warm(
        "stops-at-once",
        "Your function stops after one sweep although the weights are still moving. If the old "
        "weights are just a second name for the new ones, they never seem to differ. Check too "
        "which way your test faces, and where `return` is indented.",
        {"before = w.copy()": "before = w"},
        *each(SETTLED, f"{MOVED} > tol", f"{MOVED} >= 0"),
    ),
    warm(
        "ignores-tol",
        "When your function stops does not depend on `tol`. Either it is not used, or your measure "
        "of movement never gets small: it must compare each sweep with the one just before, and "
        "start afresh every time.",
        *each(SETTLED, "False", f"{MOVED} <= 1e-6", f"{MOVED} <= 1e-8", f"{MOVED} == 0"),
        {"before = w.copy()": "before = w_start"},
        {
            START: lines(1, START, "moved = 0"),
            f"if {SETTLED}": lines(2, f"moved = max(moved, {MOVED})", "if moved <= tol"),
        },
    ),
    warm(
        "ignores-max-sweeps",
        "Your function goes on past `max_sweeps`. That limit is what keeps a slow problem from "
        "running for ever, so it applies whether or not the weights have settled.",
        {"max_sweeps + 1": "1001", LATE: "return w, 1000"},
    ),
    warm(
        "signed-moves",
        "Your stopping test misses weights that move in one of the two directions. Take the size "
        "of each move first, and then the largest.",
        *each(MOVED, "np.max(w - before)", "np.max(before - w)", "abs(np.max(w - before))"),
        *each(MOVED, "abs(np.max(before - w))", "np.max(np.abs(w) - np.abs(before))"),
    ),
    warm(
        "adds-up-moves",
        "Your stopping test combines the moves of all the weights, as a norm, a sum or a mean. "
        "That is a common rule, but ours looks only at the largest single move.",
        *each(MOVED, "np.linalg.norm(w - before)", "np.abs(w - before).sum()"),
        *each(MOVED, "np.abs(w - before).mean()", "np.sum((w - before) ** 2)"),
    ),
    warm(
        "one-weight-decides",
        "Your function stops as soon as one weight has settled, while others still move. "
        "The test must take in every weight of a whole sweep.",
        *each(MOVED, "abs(w[-1] - before[-1])", "abs(w[0] - before[0])"),
        {MOVED: "np.min(np.abs(w - before))"},
        {UPDATE: lines(3, UPDATE, "if abs(w[j] - before[j]) <= tol:", "    return (w, sweep)")},
    ),
    warm(
        "relative-tolerance",
        "Your stopping test allows larger weights to move further. Ours compares each move with "
        "`tol` alone. Note that `np.allclose` adds a relative tolerance unless you set it to 0.",
        *each(SETTLED, "np.allclose(w, before, atol=tol)", "np.allclose(w, before, tol)"),
        *each(SETTLED, f"{MOVED} <= tol * np.abs(w).max()"),
        *each(SETTLED, f"{MOVED} <= tol * max(1, np.abs(w).max())"),
    ),
    warm(
        "wrong-stopping-rule",
        "Your sweeps are right, but you stop after the wrong one. The rule is about the weights, "
        "not the objective or the residual: stop once a sweep's largest move is at most `tol`, "
        "and return the weights as that sweep left them.",
        *each(MOVED, f"{objective('before')} - {objective('w')}", f"{MOVED} ** 2"),
        *each(MOVED, "np.max(np.abs(X @ (w - before)))", "np.max(scale * np.abs(w - before))"),
        *each(MOVED, "abs(np.sum(w - before))", "abs(np.abs(w).max() - np.abs(before).max())"),
        {EARLY: "return before, sweep\n"},
        {SETTLED: f"sweep > 1 and {SETTLED}"},
    ),
    warm(
        "stop-misses-a-move",
        "You stop after a sweep in which a weight did move. Every move counts, also a drop to 0, "
        "a step away from 0 and a change of sign. Does a `continue` or an `if` skip the line that "
        "measures it?",
        {
            "before = w.copy()": "moved = 0",
            UPDATE: lines(
                3,
                *("if abs(rho) <= alpha:", "    w[j] = 0", "    continue", "old = w[j]", UPDATE),
                "moved = max(moved, abs(w[j] - old))",
            ),
            MOVED: "moved",
        },
        {MOVED: "np.max(np.abs(np.abs(w) - np.abs(before)))"},
    ),
    warm(
        "strictly-below",
        "You sweep again after a move of exactly `tol`. The rule says at most `tol`; with a strict "
        "comparison, a `tol` of 0 could never be met.",
        {"<= tol": "< tol"},
    ),
    warm(
        "other-defaults",
        "Your solver is right when it is told `tol` and `max_sweeps`, but its defaults are not "
        "1e-6 and 1000. Keep the `def` line as it was given: the later parts rely on it.",
        *each("max_sweeps=1000", "max_sweeps=100", "max_sweeps=999", "max_sweeps=10_000"),
        *each("tol=1e-6", "tol=1e-8", "tol=5e-6"),
    ),
    warm(
        "caps-sweeps",
        "You stop at a limit of your own, though the weights still move and `max_sweeps` allows "
        "more. The caller decides how many sweeps there may be.",
        *each("max_sweeps + 1", "min(max_sweeps, 100) + 1", "min(max_sweeps, 1000) + 1"),
    ),
    warm(
        "count-off-by-one",
        "Your weights are right, but your count of sweeps is off by one, at least on one way out "
        "of the loop. Every sweep that you make counts, also the last, and `range` starts at 0.",
        returning("w, sweep - 1", "w, max_sweeps - 1"),
        returning("w, sweep - 1", "w, max_sweeps"),
        returning("w, sweep", "w, max_sweeps - 1"),
        returning("w, sweep", "w, max_sweeps + 1"),
        returning("w, sweep + 1", "w, max_sweeps + 1"),
        returning("w, sweep + 1", "w, max_sweeps"),
    ),
    warm(
        "wrong-count",
        "Your weights are right, but the second result is not the number of sweeps that you made. "
        "A sweep is one pass over all the columns, and you may have stopped before `max_sweeps`.",
        returning("w, max_sweeps", "w, max_sweeps"),
        returning("w, sweep * p", "w, max_sweeps * p"),
        returning("w, 0", "w, 0"),
    ),
    warm(
        "sweeps-off-by-one",
        "Your loop allows one sweep more or one fewer than `max_sweeps`. Try it with a limit of 1.",
        {"max_sweeps + 1": "max_sweeps + 2", LATE: "return w, max_sweeps + 1"},
        {"max_sweeps + 1": "max_sweeps + 2"},
        {"max_sweeps + 1": "max_sweeps", LATE: "return w, max_sweeps - 1"},
        {"max_sweeps + 1": "max_sweeps"},
        {"max_sweeps + 1": "max_sweeps", EARLY: "return w, sweep + 1\n"},
    ),
    warm(
        "nothing-at-the-cap",
        "Your function returns only when the weights settle. When `max_sweeps` runs out first, it "
        "must still return the weights that it has, and the count.",
        {LATE: "return None"},
    ),
    warm(
        "no-column-norm",
        "Your weights are right only when every column has variance 1. Look at what the update "
        "divides by.",
        {" / scale[j]": ""},
        {" / scale[j]": "", RHO: "rho = X[:, j] @ (y - X @ w) / N + w[j]"},
    ),
    warm(
        "wrong-column-norm",
        "The update divides by the wrong measure of the column. It needs the mean of the column's "
        "squares: over N rows, with no square root.",
        *each(SCALE, "(X**2).sum(axis=0)", "X.std(axis=0)", "X.var(axis=0, ddof=1)"),
        *each(SCALE, "np.linalg.norm(X, axis=0)", "np.linalg.norm(X, axis=0) / N"),
        {" / scale[j]": " * scale[j]"},
        {" / scale[j]": " / scale[j] / N**2"},
    ),
    warm(
        "threshold-after-dividing",
        "You divide by the column's mean square and then threshold, so each column feels another "
        "penalty. It is ρ itself that is compared with α.",
        {"- alpha, 0.0)": "- alpha * scale[j], 0.0)"},
    ),
    warm(
        "rho-not-averaged",
        "Your ρ is a sum over the rows, while what you divide it by is a mean. N belongs in both.",
        {"w[j]) / N": "w[j])"},
    ),
    warm(
        "full-residual",
        "Your ρ measures column j against a residual from which its own contribution is still "
        "missing. Put that back first: only the other columns are held fixed.",
        *each(" + X[:, j] * w[j]", "", " - X[:, j] * w[j]"),
    ),
    warm(
        "stale-residual",
        "Your residual falls out of step with your weights. It must equal y − Xw whenever a column "
        "is visited, so after each update it changes by just what that weight's move explains.",
        {"y - X @ w +": "y - X @ before +"},
        running_residual("y - X @ w", ""),
        running_residual("y - X @ w", "- X[:, j] * w[j]"),
        running_residual("y - X @ w", "+ X[:, j] * (w[j] - before[j])"),
    ),
    warm(
        "keeps-old-weight",
        "When ρ is within α of 0 you leave the weight as it was. From a start of 0 that goes "
        "unnoticed, but a weight that starts elsewhere must be set to 0.",
        {UPDATE: lines(3, "if abs(rho) > alpha:", f"    {UPDATE}")},
    ),
    warm(
        "skips-zeros",
        "You skip weights that are 0, so they can never enter. Every sweep visits every column.",
        *each(COLUMNS, "for j in np.flatnonzero(w):"),
        *each(COLUMNS, "for j in range(p) if sweep == 1 else np.flatnonzero(w):"),
    ),
    warm(
        "wrong-columns",
        "A sweep should visit every column once, from the first to the last. Yours leaves one out "
        "or goes in another order.",
        *each("range(p)", "range(1, p)", "range(p - 1)", "reversed(range(p))"),
    ),
    warm(
        "first-column-free",
        "You leave column 0 unpenalised, as if it were an intercept. Here it is a feature like "
        "any other.",
        {"- alpha, 0.0)": "- alpha * (j > 0), 0.0)"},
    ),
    warm(
        "wrong-threshold",
        "The soft threshold inside your update is off. It moves ρ toward 0 by α from either side, "
        "keeps its sign, and stops at 0.",
        *each(SHRUNK, "rho * (abs(rho) > alpha)", "max(rho - alpha, 0.0)"),
        *each(SHRUNK, "max(abs(rho) - alpha, 0.0)", "np.sign(rho) * (abs(rho) - alpha)"),
        *each(SHRUNK, "(rho - alpha) * (abs(rho) > alpha)"),
    ),
    warm(
        "rescales-columns",
        "You standardise the columns. This solver works on X as it is given; standardising is the "
        "job of `fit_lasso`, in part 4.",
        {"N, p = X.shape": lines(1, "N, p = X.shape", "X = X / X.std(axis=0)")},
    ),
    warm(
        "large-guard",
        "Your weights are too small for a column in small units, as if a constant had been added "
        "to what you divide by, or the column skipped. No column is constant: you need no guard.",
        *each(SCALE, f"{SCALE} + 1e-3", f"{SCALE} + 1e-4"),
        {"range(p)": "np.flatnonzero(scale >= 1e-4)"},
    ),
    warm(
        "small-weights-zeroed",
        "You set small weights to 0. The threshold already makes exact zeros, and in large units a "
        "tiny weight can be the one that matters.",
        returning(*(f"w * (np.abs(w) > tol), {count}" for count in ("sweep", "max_sweeps"))),
    ),
    warm("penalty-factor", "", *each("- alpha,", "- alpha / N,", "- alpha / 2,", "- alpha * N,")),
    warm("truncated", "", {START: "w = w_start.astype(int)"}),
    warm("wrong-results", "", returning("w", "w")),
    warm("wrong-order", "", returning("sweep, w", "max_sweeps, w")),
]


# ---- lasso_path

path = mistakes_in("lasso_path", PATH)
SOLVE, STORE = "w, sweeps[i] = lasso_warm(X, y, alpha, w, tol)", "W[i] = w"
FIRST, RESULT = "w = np.zeros(X.shape[1])", "return W, sweeps"
TABLE = "np.zeros((len(alphas), X.shape[1]))"

LASSO_PATH = [
    path(
        "aliased-rows",
        "Every row of your path holds the last answer. Keeping an array in a list does not copy "
        "it: if you go on writing into that array, all the entries change together.",
        {
            TABLE: "[]",
            SOLVE: "w[:], sweeps[i] = lasso_warm(X, y, alpha, w, tol)",
            STORE: "W.append(w)",
        },
        {TABLE: "[np.zeros(X.shape[1])] * len(alphas)", STORE: "W[i][:] = w"},
    ),
    path(
        "cold-starts",
        "Your fits do not start from the answer before them. They head for the right weights, but "
        "by the long way. Check that the start that you pass is updated inside the loop.",
        {"alpha, w, tol": "alpha, np.zeros(X.shape[1]), tol"},
        {"alpha, w, tol": "alpha, W[0], tol"},
    ),
    path(
        "older-start",
        "Each fit starts from the answer two before it, not from the latest one.",
        {"alpha, w, tol": "alpha, W[max(i - 2, 0)], tol"},
    ),
    path(
        "first-start",
        "Your first fit does not start from 0, which is the answer at the top of the grid and the "
        "best guess just below it.",
        *each(FIRST, "w = np.ones(X.shape[1])", "w = np.linalg.lstsq(X, y, rcond=None)[0]"),
    ),
    path(
        "tol-not-passed",
        "Your `tol` has no effect on the fits. Unless you pass it on, `lasso_warm` uses its own "
        "default.",
        *each("w, tol)", "w)", "w, 1e-8)", "w, 1e-4)"),
    ),
    path(
        "few-sweeps",
        "You cut the fits off after too few sweeps. Leave `max_sweeps` at its default.",
        *each("w, tol)", "w, tol, 100)", "w, tol, 50)", "w, tol, 1)", "w, tol, len(alphas))"),
    ),
    path(
        "other-limit",
        "A fit that does not settle should stop after exactly 1000 sweeps, and yours does not. "
        "Leave `max_sweeps` at its default.",
        *each("w, tol)", "w, tol, 999)", "w, tol, 10_000)"),
    ),
    path(
        "wrong-direction",
        "You walk the grid, or return the rows, from the smallest penalty to the largest. Keep to "
        "the order of `alphas`, which already falls.",
        {"enumerate(alphas)": "enumerate(alphas[::-1])"},
        {"enumerate(alphas)": "enumerate(alphas[::-1])", RESULT: "return W[::-1], sweeps[::-1]"},
        *each(RESULT, "return W[::-1], sweeps[::-1]", "return W[::-1], sweeps"),
    ),
    path(
        "one-row-behind",
        "Each row holds the answer for the penalty before it: you keep the start of a fit, where "
        "you should keep its result.",
        {lines(2, SOLVE, STORE): lines(2, STORE, SOLVE)},
    ),
    path(
        "skips-an-end",
        "You do not solve for the first penalty, or for the last. Each gets its own fit: the grid "
        "need not begin at λ_max, so even the first answer need not be 0.",
        *each("enumerate(alphas)", "enumerate(alphas[1:], 1)", "enumerate(alphas[:-1])"),
        {"enumerate(alphas)": "enumerate(alphas[1:], 1)", RESULT: "return W, sweeps[1:]"},
    ),
    path(
        "one-penalty",
        "You solve for the same penalty every time, or for the loop's counter. Fit i needs "
        "`alphas[i]`.",
        *each("y, alpha, w", "y, alphas[0], w", "y, alphas[-1], w", "y, i, w"),
    ),
    path(
        "transposed",
        "Your `W` has a column for each penalty, as in scikit-learn. Here it has a row for each.",
        {RESULT: "return W.T, sweeps"},
    ),
    path(
        "extra-row",
        "Your `W` has one row too many. The zeros that you start from are not part of the path.",
        {RESULT: "return np.vstack([0 * w, W]), sweeps"},
    ),
    path(
        "returns-too-soon",
        "You return the weights of a single fit. Keep every answer, and return once the loop is "
        "over.",
        *each(RESULT, "return w, sweeps", "return w, sweeps[-1]", "return W[:1], sweeps[:1]"),
        {STORE: lines(2, STORE, "break")},
    ),
    path(
        "one-count",
        "Your weights are right, but `sweeps` is a single number. It needs one for each penalty.",
        *each(RESULT, "return W, sweeps.sum()", "return W, sweeps[-1]"),
    ),
    path(
        "wrong-counts",
        "Your weights are right, but `sweeps` is not. Entry i is the count of fit i alone, just as "
        "`lasso_warm` gives it.",
        *each(RESULT, "return W, sweeps.cumsum()", "return W, sweeps + 1", "return W, 0 * sweeps"),
    ),
    path(
        "rescales-columns",
        "You standardise the columns. The path is for X as it is given; standardising is the job "
        "of `fit_lasso`, in part 4.",
        {FIRST: lines(1, FIRST, "X = X / X.std(axis=0)")},
        {FIRST: lines(1, FIRST, "s = X.std(axis=0)", "X = X / s"), STORE: "W[i] = w / s"},
    ),
    path("truncated", "", {TABLE: "np.zeros((len(alphas), X.shape[1]), dtype=int)"}),
    path("wrong-results", "", *each(RESULT, "return W", "return alphas, W, sweeps")),
    path("wrong-order", "", {RESULT: "return sweeps, W"}),
    path("changes-inputs", "", {FIRST: lines(1, FIRST, "y -= y.mean()")}),
]


# ---- fit_lasso

fit = mistakes_in("fit_lasso", BASICS)
DEVIATION, STANDARD = "s = X.std(axis=0)", "Z = (X - mu) / s"
INTERCEPT, BACK = "b = y.mean() - mu @ w", "w = v / s"
FIT = "v, _ = lasso_warm(Z, y - y.mean(), alpha, np.zeros(len(s)))"
RAW = {DEVIATION: "s = np.ones(X.shape[1])"}
WITH_ONES = lines(
    1,
    "u, _ = lasso_warm(np.c_[Z, np.ones(len(y))], y, alpha, np.zeros(len(s) + 1))",
    "v = u[:-1]",
)

FIT_LASSO = [
    fit(
        "not-standardised",
        "Your fit depends on the units of the features, so one in small units is dropped however "
        "well it predicts. Divide each column by its own standard deviation before you solve.",
        RAW,
        {DEVIATION: "s = np.full(X.shape[1], X.std())"},
        {DEVIATION: "s = X.var(axis=0)"},
    ),
    fit(
        "not-centred",
        "The solver gets columns whose means are not 0, so the weights have to do the intercept's "
        "work as well. Subtract each column's own mean, and hand the solver Z, not X.",
        *each(STANDARD, "Z = X / s", "Z = X - mu / s", "Z = X", "Z = (X - X.mean()) / s"),
        RAW | {STANDARD: "Z = X"},
    ),
    fit(
        "whole-matrix",
        "You take one mean and one deviation for the whole of X. Each column needs its own: "
        "look at the `axis` argument.",
        {
            "mu = X.mean(axis=0)": "mu = np.full(X.shape[1], X.mean())",
            DEVIATION: "s = np.full(X.shape[1], X.std())",
        },
    ),
    fit(
        "sample-deviation",
        "Your deviations divide by N − 1. That is right for estimating a population's, but here "
        "they divide by N, which gives each column of Z a mean square of exactly 1.",
        {DEVIATION: "s = X.std(axis=0, ddof=1)"},
    ),
    fit(
        "other-scale",
        "You scale each column by its range or its size. That also removes the units, but it "
        "weights the penalty differently from the standard deviation, which is meant here.",
        *each(DEVIATION, "s = np.ptp(X, axis=0)", "s = np.abs(X).max(axis=0)"),
        *each(DEVIATION, "s = np.linalg.norm(X, axis=0)", "s = np.abs(X - mu).mean(axis=0)"),
    ),
    fit(
        "scales-y",
        "You divide y by its deviation too, which changes what α means. y is only centred.",
        {"y - y.mean(), alpha": "(y - y.mean()) / y.std(), alpha"},
        {"y - y.mean(), alpha": "(y - y.mean()) / y.std(), alpha", BACK: "w = v * y.std() / s"},
    ),
    fit(
        "standardised-weights",
        "Your weights are still in standard units: they apply to Z. The caller has X, so convert "
        "them back, and then the intercept too.",
        {BACK: "w = v"},
        {BACK: "w = v", INTERCEPT: "b = y.mean()"},
        {"return w, b": "return v, b"},
    ),
    fit(
        "multiplies-back",
        "You convert the weights back in the wrong direction. A feature with a large spread needs "
        "a small weight to have the same effect.",
        {BACK: "w = v * s"},
    ),
    fit(
        "no-intercept",
        "Your intercept is always 0. Centring takes it out of the problem that you solve, but the "
        "predictions still need it.",
        {INTERCEPT: "b = 0.0"},
        {INTERCEPT: lines(1, "y = y - y.mean()", "b = y.mean()")},
    ),
    fit(
        "centred-too-soon",
        "Your intercept is short by exactly ȳ. If you take the mean of y after centring it, you "
        "get 0: keep the mean from before.",
        {INTERCEPT: "b = -mu @ w"},
    ),
    fit(
        "intercept-is-the-mean",
        "Your intercept is ȳ, which is right for the centred columns. The caller's X is not "
        "centred, so the intercept must also make up for the columns' means, as they were.",
        {INTERCEPT: "b = y.mean()"},
    ),
    fit(
        "wrong-intercept",
        "Your weights are right, but the intercept is not. At the mean of X, in its own units, the "
        "model must predict the mean of y.",
        *each("- mu @ w", "+ mu @ w", "- mu @ v", "- (mu / s) @ w", "- np.mean(mu * w)"),
    ),
    fit(
        "penalised-intercept",
        "Your intercept is shrunk with the weights, as it is when a column of ones goes into the "
        "solver. Adding 100 to every y should cost nothing; centring is the way to leave it free.",
        {FIT: WITH_ONES, INTERCEPT: "b = u[-1] - mu @ w"},
    ),
    fit(
        "stops-short",
        "Your solver stops before the weights have settled. Leave `tol` and `max_sweeps` at their "
        "defaults, or make them stricter.",
        *each("len(s)))", *(f"len(s)), {tol})" for tol in (1e-2, 1e-3, 1e-4, 1e-5))),
        *each("len(s)))", *(f"len(s)), max_sweeps={cap})" for cap in (1, 10, 50, 100, 200, 500))),
    ),
    fit(
        "large-guard",
        "Your fit changes when a feature is in small units, as if a constant had been added to its "
        "deviation, or a floor put under it. No column is constant, so you need no such guard.",
        *each(DEVIATION, f"{DEVIATION} + 1e-3", "s = np.sqrt(X.var(axis=0) + 1e-5)"),
        *each(DEVIATION, "s = np.maximum(X.std(axis=0), 1e-3)"),
    ),
    fit(
        "small-weights-zeroed",
        "You set small weights to 0. The solver already makes exact zeros, and in large units a "
        "tiny weight can be the one that matters.",
        {BACK: lines(1, BACK, "w[np.abs(w) < 1e-6] = 0")},
    ),
    fit(
        "spares-binary-columns",
        "You do not scale a column of 0s and 1s. Some packages leave those alone, but here every "
        "column is divided by its own deviation.",
        {DEVIATION: "s = np.where(np.isin(X, [0, 1]).all(axis=0), 1.0, X.std(axis=0))"},
    ),
    fit("penalty-factor", "", *each("(), alpha,", "(), alpha * len(y),", "(), alpha / 2,")),
    fit("wrong-order", "", {"return w, b": "return b, w"}),
    fit("wrong-results", "", {"return w, b": "return w"}),
    fit("changes-inputs", "", {STANDARD: lines(1, "X -= mu", "X /= s", "Z = X")}),
]


# ---- cv_lasso

cv = mistakes_in("cv_lasso", VALIDATION)
FOLDS, TRAIN = "np.array_split(rows, k)", "np.delete(rows, held)"
FIT_FOLD = "w, b = fit_lasso(X[train], y[train], alpha)"
MISSES, SCORE = "y[held] - X[held] @ w - b", "np.mean((y[held] - X[held] @ w - b) ** 2)"
OWN_MEAN, OWN_DEVIATION, OWN_Y = "X[train].mean(axis=0)", "X[train].std(axis=0)", "y[train].mean()"
ALL_MEAN, ALL_DEVIATION = "X.mean(axis=0)", "X.std(axis=0)"


def by_hand(
    mean: str = OWN_MEAN,
    deviation: str = OWN_DEVIATION,
    level: str = OWN_Y,
    held_out: str = "(X[held] - mu) / s",
    target: str = "y[train] - b",
    limits: str = "",
) -> Edits:
    """A fold that is standardised on the spot, without `fit_lasso`."""
    return {
        FIT_FOLD: lines(
            3,
            f"mu, s, b = {mean}, {deviation}, {level}",
            "start = np.zeros(X.shape[1])",
            f"w, _ = lasso_warm((X[train] - mu) / s, {target}, alpha, start{limits})",
        ),
        "X[held] @ w": f"({held_out}) @ w",
    }


def cut_at(edges: str) -> Edits:
    return {FOLDS: f"np.split(rows, {edges})[:k]"}


CV_LASSO = [
    cv(
        "leaked-scaling",
        "The held-out rows have a say in the model that is scored on them: the columns' means or "
        "deviations come from all of X. Work them out afresh from each fold's training rows.",
        by_hand(ALL_MEAN, ALL_DEVIATION),
        by_hand(ALL_MEAN, ALL_DEVIATION, "y.mean()"),
        by_hand(ALL_MEAN, ALL_DEVIATION, "0", target="y[train]"),
        by_hand(ALL_MEAN, ALL_DEVIATION, target="y[train]"),
        by_hand(deviation=ALL_DEVIATION),
        by_hand(mean=ALL_MEAN),
    ),
    cv(
        "leaked-mean-of-y",
        "Your intercept uses the mean of all of y, so the model has seen part of the answers that "
        "it is scored on. ȳ too must come from the training rows alone.",
        by_hand(level="y.mean()"),
    ),
    cv(
        "held-out-scaled-apart",
        "You standardise the held-out rows with their own means or deviations. The weights were "
        "learned in the training rows' units, so new rows must be put into those same units.",
        by_hand(held_out="(X[held] - X[held].mean(axis=0)) / X[held].std(axis=0)"),
        by_hand(held_out="(X[held] - X[held].mean(axis=0)) / (X[held].std(axis=0) + 1e-12)"),
        by_hand(held_out="(X[held] - X[held].mean(axis=0)) / s"),
        by_hand(held_out=f"(X[held] - {ALL_MEAN}) / {ALL_DEVIATION}"),
    ),
    cv(
        "mixed-units",
        "Your weights and your held-out rows are in different units. Weights for Z need "
        "standardised rows; weights from `fit_lasso` need raw ones.",
        *(by_hand(held_out=rows) for rows in ("X[held]", "X[held] - mu", "X[held] / s")),
        {"X[held] @ w": f"(X[held] - {OWN_MEAN}) / {OWN_DEVIATION} @ w"},
        {"X[held] @ w": f"(X[held] - {OWN_MEAN}) @ w"},
    ),
    cv(
        "not-standardised",
        "Your fits run on the columns as they are given. The model to be judged is that of part 4, "
        "which centres and scales them, and has an intercept.",
        by_hand(deviation="1"),
        by_hand("0", "1"),
        by_hand("0", "1", "0"),
    ),
    cv(
        "sample-deviation",
        "Your deviations divide by one less than the number of training rows. Standardise as in "
        "part 4, dividing by that number itself.",
        by_hand(deviation="X[train].std(axis=0, ddof=1)"),
    ),
    cv(
        "no-intercept",
        "The intercept is missing from your predictions, or has the wrong sign. The error is y "
        "minus the whole prediction, intercept included.",
        *each("@ w - b", "@ w", "@ w + b"),
        by_hand(level="0"),
    ),
    cv(
        "trains-on-held-out",
        "The held-out rows are among those that you fit on, so your errors flatter small "
        "penalties. Each fit may see only the rows outside its fold.",
        *each(TRAIN, "rows", "np.delete(rows, f)", "np.delete(rows, held[:-1])"),
    ),
    cv(
        "training-error",
        "You score each fit on the rows that it was fitted to. That error always favours the "
        "smallest penalty; score on the held-out fold alone.",
        *each(MISSES, "y[train] - X[train] @ w - b", "y - X @ w - b"),
        {TRAIN: "held"},
    ),
    cv(
        "roles-swapped",
        "You fit on the one fold and score on all the others. It is the other way round.",
        {TRAIN: "held", MISSES: "np.delete(y - X @ w - b, held)"},
    ),
    cv(
        "drops-rows",
        "When k does not divide N, the last rows are never held out. Folds of N // k rows fall "
        "short; the first N % k of them need one row more.",
        cut_at("len(y) // k * np.arange(1, k + 1)"),
        {"np.arange(len(y))": "np.arange(len(y) // k * k)"},
    ),
    cv(
        "uneven-folds",
        "Your folds do not always have the stated rows. They follow on without gap or overlap, "
        "each has N // k rows, and just the first N % k of them have one more.",
        cut_at("np.cumsum(len(y) // k + (np.arange(k) <= len(y) % k))"),
        {FOLDS: f"[rows[part[0] : part[-1] + 2] for part in {FOLDS}]"},
        cut_at("len(y) // k * np.arange(1, k)"),
        cut_at("len(y) * np.arange(1, k) // k"),
        cut_at("-(-len(y) // k) * np.arange(1, k)"),
        cut_at("np.round(len(y) * np.arange(1, k) / k).astype(int)"),
        {FOLDS: f"[rows[len(y) // k * f :][: len(part)] for f, part in enumerate({FOLDS})]"},
    ),
    cv(
        "splits-by-value",
        "You find the training rows by their values, so a row that repeats a held-out value is "
        "lost. Go by the rows' positions.",
        {TRAIN: "~np.isin(y, y[held])"},
    ),
    cv(
        "interleaved",
        "You deal the rows out to the folds in turn, like cards. That is a fair way to split, but "
        "here each fold is a block of consecutive rows.",
        {FOLDS: "[rows[f::k] for f in range(k)]"},
    ),
    cv(
        "shuffles",
        "You shuffle the rows. That is often wise, but here it is left to the caller, so that the "
        "same call always gives the same folds.",
        *each(FOLDS, "np.array_split(np.random.RandomState(0).permutation(rows), k)"),
        *each(FOLDS, "np.array_split(np.random.default_rng(42).permutation(rows), k)"),
    ),
    cv(
        "not-the-mean",
        "Your squared errors are right, but not what you divide their sum by. Each entry is the "
        "plain mean over that fold's own rows: not the sum, and with no factor ½.",
        *each("np.mean(", "np.sum(", "0.5 * np.mean(", "0.5 * np.sum("),
        *each(SCORE, *(f"{SCORE} * len(held) / {n}" for n in ("len(y)", "len(train)", "k"))),
        *each(SCORE, f"{SCORE} * len(held) / (len(y) // k)", f"{SCORE} / k"),
    ),
    cv(
        "other-error",
        "You score with another measure of error. Square each held-out row's error first, then "
        "take their mean, and take no root.",
        *each(SCORE, f"np.sqrt({SCORE})", f"np.mean(np.abs({MISSES}))", f"np.mean({MISSES}) ** 2"),
        *each(SCORE, f"np.mean({MISSES})", f"np.var({MISSES})"),
        *each(SCORE, f"np.linalg.norm({MISSES})", f"np.linalg.norm({MISSES}) / len(held)"),
    ),
    cv(
        "broadcast",
        "You compare every prediction with every held-out y. A column of shape (n, 1) minus an "
        "array of shape (n,) is an n × n table: check the shape of your errors before averaging.",
        {"y[held] -": "y[held, None] -"},
    ),
    cv(
        "scores-the-penalty",
        "Your score includes the penalty. That is part of fitting; a prediction is judged only by "
        "how far it misses.",
        *each(SCORE, *(f"{SCORE}{half} + alpha * np.abs(w).sum()" for half in ("", " / 2"))),
    ),
    cv(
        "averages-the-folds",
        "You return one error for each alpha. Keep a row for each fold: part 6 needs to see how "
        "much they disagree.",
        *each("return errors", "return errors.mean(axis=0)", "return errors[-1]"),
    ),
    cv(
        "transposed",
        "Your `errors` has a row for each alpha, as in scikit-learn. Here it has a row for each "
        "fold.",
        {"return errors": "return errors.T"},
    ),
    cv(
        "aliased-rows",
        "Every row of your `errors` holds the last fold's. Repeating a list with `*`, or appending "
        "one array again and again, makes no copies.",
        {"np.zeros((k, len(alphas)))": "[[0.0] * len(alphas)] * k", "[f, i] =": "[f][i] ="},
    ),
    cv(
        "alphas-mixed-up",
        "Your columns do not line up with `alphas`. Column i needs the fit for `alphas[i]`.",
        *each("y[train], alpha)", "y[train], alphas[0])", "y[train], alphas[-1])"),
        {"enumerate(alphas)": "enumerate(alphas[::-1])"},
    ),
    cv(
        "first-fold-only",
        "Only your first fold is scored. Check where `return` is indented.",
        {"    return errors": "        return errors"},
    ),
    cv(
        "stops-short",
        "Your fits stop before the weights have settled, which shows when columns are much alike. "
        "Leave `tol` and `max_sweeps` at their defaults, or make them stricter.",
        *(by_hand(limits=f", tol={tol}") for tol in (1e-3, 1e-4, 1e-5)),
        *(by_hand(limits=f", max_sweeps={cap}") for cap in (50, 100, 200, 500)),
        see=DESCENT,
    ),
    cv(
        "alters-small-alphas",
        "Your errors are off only when α is very small, as if it had been rounded. Use each α as "
        "it is given: it is in the units of y, so a small one can be a strong penalty.",
        *each("y[train], alpha)", *(f"y[train], round(alpha, {digits}))" for digits in (4, 6))),
    ),
    cv("penalty-factor", "", {"y[train], alpha)": "y[train], alpha / len(train))"}),
    cv("truncated", "", {"len(alphas)))": "len(alphas)), dtype=int)"}),
    cv("changes-inputs", "", {"    rows =": "    X -= X.mean(axis=0)\n    rows ="}),
]


# ---- one_se_rule

rule = mistakes_in("one_se_rule", VALIDATION)
SE, WITHIN = "errors[:, best].std(ddof=1) / np.sqrt(k)", "means <= means[best] + se"
CHOICE, BEST, BOTH = (
    "alphas[within].max()",
    "np.argmin(means)",
    "alphas[best], alphas[within].max()",
)
EVERY_SE = "errors.std(axis=0, ddof=1) / np.sqrt(k)"

ONE_SE_RULE = [
    rule(
        "toward-smaller",
        "You move from the minimum toward smaller penalties, which keep more features. The rule "
        "looks for a simpler model, and `alphas` falls, so that lies toward its start.",
        {CHOICE: "alphas[within].min()"},
        {CHOICE: "alphas[within].min()", "ddof=1": ""},
    ),
    rule(
        "deviation-not-error",
        "Your margin is the folds' standard deviation, which says how much one fold varies. The "
        "mean of k folds varies less: its standard error is smaller by a factor of √k.",
        {" / np.sqrt(k)": ""},
        {".std(ddof=1) / np.sqrt(k)": ".std()"},
    ),
    rule(
        "population-deviation",
        "Your standard error is a little too small: its deviation divides by k, as `np.std` does "
        "unless told otherwise. Here it divides by k − 1.",
        {"ddof=1": ""},
    ),
    rule(
        "counts-the-alphas",
        "Your standard error divides by the root of the number of alphas. It is the folds that "
        "are averaged, and they are the rows of `errors`.",
        {"k = len(errors)": "k = len(alphas)"},
    ),
    rule(
        "each-its-own-error",
        "You give each penalty the margin of its own standard error, so a poor one can qualify by "
        "being erratic. There is one limit for all, and it comes from the column of alpha_min.",
        {SE: EVERY_SE},
    ),
    rule(
        "wrong-margin",
        "Your alpha_min is right, but the margin above its mean is not one standard error. That "
        "comes from the k errors at alpha_min alone: their deviation, dividing by k − 1, over √k.",
        *each("np.sqrt(k)", "k", "np.sqrt(k - 1)", "np.sqrt(k) * 2", "np.sqrt(k) * k"),
        *each(".std(ddof=1)", ".var(ddof=1)"),
        *each(SE, f"np.mean({EVERY_SE})", f"({EVERY_SE})[0]", f"np.min({EVERY_SE})"),
        *each("errors[:, best].std", "errors.std", "means.std"),
    ),
    rule(
        "margin-missing",
        "Your alpha_1se never moves away from alpha_min. The limit lies one standard error above "
        "the lowest mean, and of all the penalties under it you want the largest.",
        {CHOICE: "alphas[best]"},
    ),
    rule(
        "stops-at-a-bump",
        "You walk up from the minimum and stop at the first penalty that fails. The curve can dip "
        "again beyond a bump, so look at the whole grid.",
        {CHOICE: "alphas[max([i + 1 for i in range(best) if not within[i]], default=0)]"},
    ),
    rule(
        "nearest-the-limit",
        "You pick the penalty whose error is nearest to the limit. It must be under the limit, "
        "and among those it is the size of the penalty that decides, not the size of the error.",
        *each(CHOICE, "alphas[np.argmin(np.abs(means - means[best] - se))]"),
        *each(CHOICE, "alphas[within][np.argmax(means[within])]"),
    ),
    rule(
        "one-step-off",
        "Your alpha_1se is one place away from the right one. It is the largest penalty that still "
        "qualifies, not its neighbour.",
        *each(CHOICE, "alphas[max(np.argmax(within) - 1, 0)]", "alphas[np.argmax(within) - 1]"),
        *each(CHOICE, "alphas[min(np.argmax(within) + 1, best)]"),
    ),
    rule(
        "strictly-below",
        "A mean that equals the limit should qualify: the rule says at most. When the folds agree "
        "exactly, the standard error is 0, and with a strict comparison not even alpha_min does.",
        {WITHIN: "means < means[best] + se", CHOICE: "max([alphas[best], *alphas[within]])"},
        {WITHIN: "means < means[best] + se"},
        {WITHIN: "means < means[best] + se", CHOICE: "alphas[np.argmax(within)]"},
    ),
    rule(
        "nearly-equal",
        "You treat means that are close as equal, as rounding or `np.isclose` does. Compare them "
        "as they are: errors are in the units of y squared, so even a tiny difference counts.",
        {BEST: "np.argmax(np.isclose(means, means.min()))"},
        {WITHIN: f"({WITHIN}) | np.isclose(means, means[best] + se)"},
    ),
    rule(
        "tie-to-smaller",
        "When two penalties tie for the lowest mean, you take the smaller. Take the larger, whose "
        "model is simpler.",
        {BEST: "np.flatnonzero(means == means.min())[-1]"},
    ),
    rule(
        "highest-error",
        "You start from the highest mean error. These are errors, not scores: lower is better.",
        {BEST: "np.argmax(means)"},
    ),
    rule(
        "not-the-mean",
        "Your curve is not the mean over the folds. A single fold, the best fold or the median "
        "can each put the minimum somewhere else.",
        *each("errors.mean(axis=0)", "np.median(errors, axis=0)", "errors.min(axis=0)"),
        *each("errors.mean(axis=0)", "errors[0]"),
    ),
    rule(
        "positions",
        "You return positions in the grid. Return the penalties that stand at those positions.",
        {BOTH: "best, np.argmax(within)"},
        {CHOICE: "np.argmax(within)"},
    ),
    rule(
        "returns-errors",
        "You return mean errors. Return the penalties that have them.",
        {BOTH: "means[best], means[within][0]"},
        {CHOICE: "means[best] + se"},
    ),
    rule("wrong-order", "", {BOTH: f"{CHOICE}, alphas[best]"}),
    rule("wrong-results", "", {BOTH: CHOICE}),
    rule("changes-inputs", "", {"    return": "    errors -= means\n    return"}),
]

MISTAKES = [*LAMBDA_MAX, *LOG_GRID, *LASSO_WARM, *LASSO_PATH, *FIT_LASSO, *CV_LASSO, *ONE_SE_RULE]
