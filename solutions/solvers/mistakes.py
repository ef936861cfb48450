"""Known wrong solutions. Students get each message and the recorded outputs, never the code."""

from autograder.authoring import Mistake, edited

BASICS, DESCENT, PATH = "01_ridge_and_lasso", "02_coordinate_descent", "03_the_path"
ROWS_AND_COLUMNS = (
    "Your function runs only when X is square, so rows and columns are mixed up somewhere. X has "
    "N rows and p columns: check each size, index, transpose and `axis`."
)


# ---- soft_threshold

FORMULA = "np.sign(z) * np.maximum(np.abs(z) - t, 0.0)"


def threshold(id: str, message: str, *solutions: str | dict[str, str]) -> Mistake:
    return Mistake("soft_threshold", id, message, DESCENT, solutions)


def returning(*expressions: str) -> list[dict[str, str]]:
    return [{FORMULA: expression} for expression in expressions]


def body(*lines: str) -> dict[str, str]:
    return {f"return {FORMULA}": "\n    ".join(lines)}


def branches(above: str, below: str, between: str) -> dict[str, str]:
    """The three cases as if and elif, which also fails on arrays."""
    return body(
        *("if z > t:", f"    return {above}", "elif z < -t:", f"    return {below}"),
        *("else:", f"    return {between}"),
    )


THRESHOLD = [
    threshold(
        "numbers-only",
        "Your function is right for a single number but not for an array. `if`, `max` and "
        "`float` handle one value, and `np.max` boils an array down to one; here each element "
        "needs its own answer.",
        branches("z - t", "z + t", "0.0"),
        *returning("np.sign(z) * max(abs(z) - t, 0)", "float(np.sign(z) * max(abs(z) - t, 0))"),
    ),
    threshold(
        "arrays-only",
        "Your function is right for an array but raises an error for a single number, which "
        "cannot be indexed or looped over. `lasso_cd` will call it with single numbers.",
        *returning("np.array([np.sign(x) * max(abs(x) - t, 0.0) for x in z])"),
        body("size = np.abs(z) - t", "size[size < 0] = 0", "return np.sign(z) * size"),
    ),
    threshold(
        "max-not-maximum",
        "`np.max` finds the largest element of one array, and reads a second argument as an axis. "
        "You need the larger of two values, element by element, which is another function.",
        *returning("np.sign(z) * np.max(np.abs(z) - t, 0)", "np.sign(z) * np.max(abs(z) - t, 0.0)"),
    ),
    threshold(
        "hard-threshold",
        "This is the hard threshold: it zeroes small values but leaves the others as they are. "
        "The soft threshold also moves those toward 0 by t, so that it has no jump.",
        *returning("np.where(np.abs(z) > t, z, 0.0)", "np.where(np.abs(z) < t, 0.0, z)"),
        branches("z", "z", "0.0"),
    ),
    threshold(
        "no-dead-zone",
        "Values between −t and t do not stop at 0: they overshoot and come out as something "
        "else. Shrinking by t must end at 0, and that is where the lasso's zeros come from.",
        *returning("np.sign(z) * (np.abs(z) - t)", "np.sign(z) * np.abs(np.abs(z) - t)"),
        *returning("np.where(z > 0, z - t, z + t)", "np.where(z >= 0, z - t, z + t)"),
        *returning("np.where(z > t, z - t, z + t)", "np.where(z < -t, z + t, z - t)"),
        *returning("z - t if z > 0 else z + t"),
    ),
    threshold(
        "keeps-small-values",
        "Values between −t and t come back unchanged. They are the ones that should become 0.",
        *returning("np.where(np.abs(z) > t, z - np.sign(z) * t, z)"),
        *returning("np.where(np.abs(z) >= t, z - np.sign(z) * t, z)"),
        branches("z - t", "z + t", "z"),
    ),
    threshold(
        "loses-the-sign",
        "Your results have the right size, but negative inputs come out positive. "
        "Shrinking changes how large z is, never which side of 0 it is on.",
        *returning("np.maximum(np.abs(z) - t, 0.0)"),
        branches("z - t", "-z - t", "0.0"),
    ),
    threshold(
        "one-sided",
        "Only one side of 0 works: values on the other side all become 0, however large. "
        "It is the size of z that is compared with t, so both sides need the same treatment.",
        *returning("np.maximum(z - t, 0.0)", "np.minimum(z + t, 0.0)"),
        *returning("np.sign(z) * np.maximum(z - t, 0.0)"),
        body("if z > t:", "    return z - t", "return 0.0"),
    ),
    threshold(
        "negative-side",
        "Large positive inputs are right, but the case for negative ones is not. For a negative "
        "z, toward 0 is upward, and that case begins below −t, not below t or 0.",
        *returning("np.where(np.abs(z) > t, z - t, 0.0)", "np.where(np.abs(z) >= t, z - t, 0.0)"),
        *returning("np.where(z > t, z - t, np.where(z < t, z + t, 0.0))"),
        *returning("np.where(z > t, z - t, np.where(z < -t, z, 0.0))"),
        *returning("np.where(z > t, z - t, np.where(z < -t, t - z, 0.0))"),
        *returning("np.maximum(z - t, 0.0) + np.minimum(z - t, 0.0) * (z < 0)"),
        branches("z - t", "z - t", "0.0"),
        body("if z > t:", "    return z - t", "elif z < t:", "    return z + t", "return 0.0"),
    ),
    threshold(
        "grows",
        "Your function moves values away from 0 by t. A penalty should move them toward it.",
        *returning("np.sign(z) * np.maximum(np.abs(z) + t, 0.0)"),
        *returning("np.where(np.abs(z) > t, z + np.sign(z) * t, 0.0)"),
        branches("z + t", "z - t", "0.0"),
    ),
    threshold(
        "misplaced-bracket",
        "The pieces are there but grouped wrongly. Take the size of z first, then subtract t, "
        "then stop at 0, and only then put the sign back.",
        *returning("np.sign(z) * np.maximum(np.abs(z - t), 0.0)"),
        *returning("np.maximum(np.sign(z) * (np.abs(z) - t), 0.0)"),
    ),
    threshold(
        "always-subtracts",
        "Your function comes down to z − t for every z. That is right only above t: below −t the "
        "move toward 0 is upward, and in between the result is 0. Check your brackets.",
        *returning("np.sign(z) * np.maximum(np.abs(z), 0.0) - t"),
        *returning("np.sign(z - t) * np.maximum(np.abs(z - t), 0.0)"),
    ),
    threshold(
        "ignores-t",
        "Your results do not depend on t. Is there a fixed number where t should be?",
        *returning("np.sign(z) * np.maximum(np.abs(z) - 1, 0.0)"),
    ),
    threshold(
        "wrong-amount",
        "Your function does not take exactly t off the size of z. The amount is the same for "
        "every z beyond the threshold, and nothing is squared.",
        *returning("np.sign(z) * np.maximum(np.abs(z) - t**2, 0.0)"),
        *returning("np.sign(z) * np.sqrt(np.maximum(z**2 - t**2, 0.0))"),
        *returning("np.where(np.abs(z) > t, z - np.sign(z) * t / 2, 0.0)"),
        *returning("np.where(np.abs(z) > t, np.sign(z) * t, 0.0)"),
    ),
    threshold(
        "keeps-the-wrong-part",
        "Your function keeps the part of z that lies within t of 0, or what is missing from it. "
        "The soft threshold keeps the part that lies beyond t. Check each comparison's direction.",
        *returning("np.clip(z, -t, t)", "np.sign(z) * np.minimum(np.abs(z) - t, 0.0)"),
        *returning("np.sign(z) * np.maximum(t - np.abs(z), 0.0)"),
    ),
    threshold(
        "floor-is-not-zero",
        "Small values end up with size t, not 0. Look at where the shrinking stops.",
        *returning("np.sign(z) * np.maximum(np.abs(z), t)"),
        *returning("np.sign(z) * np.maximum(np.abs(z) - t, t)"),
    ),
    threshold(
        "times-z",
        "The shrunken size is multiplied by z itself. It should take only the sign of z.",
        *returning("z * np.maximum(np.abs(z) - t, 0.0)"),
    ),
    threshold(
        "proportional-shrinkage",
        "Your function shrinks by a proportion, as ridge does, so it never reaches 0. "
        "The lasso takes the same amount, t, off every size.",
        *returning("z / (1 + t)", "z * (1 - t)"),
    ),
    threshold(
        "whole-array",
        "Your function measures the array as a whole, so one element's result depends on the "
        "others. (With the norm, that is the group lasso.) Treat each element by itself.",
        *returning("z * max(1 - t / np.linalg.norm(z), 0.0)"),
        *returning("np.sign(z) * np.max(np.maximum(np.abs(z) - t, 0.0))"),
    ),
    threshold(
        "masks-see-changes",
        "Some elements are handled twice. Once a value has been shrunk, a later step looks at the "
        "new value and takes it for a small one. Decide every case from the original z.",
        body(
            *("out = np.array(z, dtype=float)", "out[out > t] -= t", "out[out < -t] += t"),
            *("out[np.abs(out) <= t] = 0", "return out"),
        ),
    ),
    threshold(
        "arguments-swapped",
        "Your function takes its first argument for the threshold. It is called with z first.",
        {"(z, t):": "(t, z):"},
    ),
    threshold(
        "divides-by-z",
        "Your function fails at z = 0, because it divides by the size of z. "
        "There is a way to get the sign that needs no division.",
        *returning("z / np.abs(z) * np.maximum(np.abs(z) - t, 0.0)"),
        *returning("z * np.maximum(1 - t / np.abs(z), 0.0)"),
    ),
    threshold(
        "guarded-sign",
        "Tiny values come out too small, as they do when you divide by the size of z plus a small "
        "constant. `lasso_cd` meets such values when the data are in small units. There is a way "
        "to get the sign that needs no division, and so no guard.",
        *({"np.sign(z)": f"z / (np.abs(z) + {guard})"} for guard in (1e-6, 1e-8, 1e-12)),
        *returning("z / np.maximum(np.abs(z), 1e-8) * np.maximum(np.abs(z) - t, 0.0)"),
    ),
    threshold(
        "misses-the-edge",
        "Your function is wrong only where z is exactly t or −t. None of your cases includes "
        "the edges, where the result should be 0.",
        *returning("np.where(np.abs(z) < t, 0.0, np.where(np.abs(z) > t, z - np.sign(z) * t, z))"),
    ),
    threshold(
        "integer-input",
        "Floats work, but an array of integers does not. An array made from z inherits its "
        "integer type, and cannot hold the fractions that subtracting t gives.",
        body("size = np.array(np.abs(z))", "size -= t", "return np.sign(z) * np.maximum(size, 0)"),
    ),
    threshold(
        "truncated",
        "Your results lose their fractions, because they are stored as integers. An array made "
        "like an integer z is an integer array, and `np.vectorize` takes its type from the first "
        "result, for which 0 is not the same as 0.0.",
        body(
            *("z = np.asarray(z)", "out = np.zeros_like(z)", "out[z > t] = z[z > t] - t"),
            *("out[z < -t] = z[z < -t] + t", "return out"),
        ),
        *returning("np.vectorize(lambda x: x - t if x > t else x + t if x < -t else 0)(z)"),
    ),
    threshold(
        "loses-small-results",
        "Results that are small but not 0 are set to 0. Only |z| ≤ t should give 0, and that "
        "needs no tolerance.",
        *returning("np.where(np.abs(z) > t + 1e-6, z - np.sign(z) * t, 0.0)"),
        *returning(f"np.where(np.isclose(z, 0), 0.0, {FORMULA})"),
    ),
    threshold(
        "low-precision",
        "Your results are right to a few digits only. Keep to ordinary 64-bit floats, "
        "and add no small constant.",
        *returning(f"({FORMULA}).astype(np.float32)"),
    ),
    threshold(
        "penalty-factor",
        "Your function thresholds at {acts_as}, not at t. That suits an objective with other "
        "constants, but here the caller has already allowed for those.",
        *returning("np.sign(z) * np.maximum(np.abs(z) - t / 2, 0.0)"),
        *returning("np.sign(z) * np.maximum(np.abs(z) - 2 * t, 0.0)"),
    ),
    threshold(
        "inexact-zeros",
        "",
        *returning("np.sign(z) * np.maximum(np.abs(z) - t, 1e-12)"),
        *returning("np.sign(z) * np.logaddexp(0, 20 * (np.abs(z) - t)) / 20"),
    ),
    threshold("rounded", "", *returning(f"np.round({FORMULA}, 4)")),
    threshold("negated", "", *returning("np.sign(z) * np.minimum(t - np.abs(z), 0.0)")),
    threshold("wrong-shape", "", *returning(f"np.atleast_1d({FORMULA})")),
    threshold("returns-nothing", "", body(f"print({FORMULA})")),
    threshold(
        "changes-inputs",
        "",
        body("z = np.asarray(z, dtype=float)", "z -= np.clip(z, -t, t)", "return z"),
    ),
]


# ---- lasso_cd

START = "w = np.zeros(p)"
SCALE = "(X**2).sum(axis=0) / N"
SWEEPS = "for _ in range(n_sweeps):"
COLUMNS = "for j in range(p):"
PARTIAL = "y - X @ w + X[:, j] * w[j]"
RHO = "X[:, j] @ partial / N"
NEW = "soft_threshold(rho, alpha) / scale[j]"
UPDATE = f"w[j] = {NEW}"
IN_SWEEP, IN_COLUMN = "\n" + " " * 8, "\n" + " " * 12

NO_SCALE = {f"    scale = {SCALE}\n": "", NEW: "soft_threshold(rho, alpha)"}
SUMMED_RHO = {RHO: "X[:, j] @ partial"}
SUMMED_SCALE = {SCALE: "(X**2).sum(axis=0)"}
ADD_WEIGHT = {f"partial = {PARTIAL}": "r = y - X @ w", RHO: "X[:, j] @ r / N + w[j]"}

RESIDUAL = """
def lasso_cd(X, y, alpha, n_sweeps=500):
    n, p = X.shape
    w = np.zeros(p)
    r = y.copy()
    norms = np.mean(X**2, axis=0)
    for sweep in range(n_sweeps):
        for j in range(p):
            old = w[j]
            rho = X[:, j] @ r / n + norms[j] * old
            w[j] = soft_threshold(rho, alpha) / norms[j]
            r -= X[:, j] * (w[j] - old)
    return w
"""
RESIDUAL_UPDATE = "r -= X[:, j] * (w[j] - old)"

GRADIENT = """
def lasso_cd(X, y, alpha, n_sweeps=500):
    n, p = X.shape
    w = np.zeros(p)
    step = 0.01
    for _ in range(n_sweeps):
        gradient = X.T @ (X @ w - y) / n
        w = w - step * (gradient + alpha * np.sign(w))
    return w
"""
PROXIMAL = edited(
    GRADIENT,
    {"w - step * (": "soft_threshold(w - step * ", " + alpha * np.sign(w))": ", step * alpha)"},
)


def lasso(id: str, message: str, *solutions: str | dict[str, str], see: str = DESCENT) -> Mistake:
    return Mistake("lasso_cd", id, message, see, solutions)


def updating(*expressions: str) -> list[dict[str, str]]:
    return [{NEW: expression} for expression in expressions]


def stopping(condition: str, old: str = "w.copy()") -> dict[str, str]:
    return {
        COLUMNS: f"w_old = {old}{IN_SWEEP}{COLUMNS}",
        "    return w": f"        if {condition}:\n            break\n    return w",
    }


def rescaled(by: str, back: bool) -> dict[str, str]:
    edits = {"N, p = X.shape": f"N, p = X.shape\n    size = {by}\n    X = X / size"}
    return edits | ({"return w": "return w / size"} if back else {})


def convention(acts_as: str, objective: str) -> str:
    return (
        f"Your solver treats α as if it were {acts_as}. It is right for {objective}, a convention "
        "that you may meet elsewhere. Ours divides the squared error by 2N, so ρ is an average "
        "over the rows and is compared with α itself."
    )


LASSO = [
    lasso(
        "no-column-norm",
        "Your weights are right only when every column has variance 1, as many texts assume. "
        "Here a column may have any variance. Look at what the update divides by.",
        NO_SCALE,
        NO_SCALE | ADD_WEIGHT,
        NO_SCALE | SUMMED_RHO | {NEW: "soft_threshold(rho, N * alpha) / N"},
    ),
    lasso(
        "unit-length-columns",
        "Your update is right only for columns of length 1, and for a squared error that is not "
        "divided by N, as some courses have it. Here ρ is an average over the rows, and the "
        "result is divided by the column's mean square.",
        NO_SCALE | SUMMED_RHO,
        NO_SCALE | SUMMED_RHO | {NEW: "soft_threshold(rho, alpha / 2)"},
        NO_SCALE | SUMMED_RHO | {NEW: "soft_threshold(rho, alpha * N)"},
        NO_SCALE | ADD_WEIGHT | {RHO: "X[:, j] @ r + w[j]"},
    ),
    lasso(
        "alpha-over-n",
        convention("α/N", "½‖y − Xw‖² + α‖w‖₁"),
        SUMMED_RHO | SUMMED_SCALE,
        *updating("soft_threshold(rho, alpha / N) / scale[j]"),
    ),
    lasso(
        "alpha-over-2n",
        convention("α/(2N)", "‖y − Xw‖² + α‖w‖₁"),
        SUMMED_RHO | SUMMED_SCALE | {"(rho, alpha)": "(rho, alpha / 2)"},
    ),
    lasso(
        "alpha-halved",
        convention("α/2", "‖y − Xw‖²/N + α‖w‖₁"),
        {"(rho, alpha)": "(rho, alpha / 2)"},
    ),
    lasso(
        "alpha-times-n",
        "Your solver treats α as if it were Nα. Thresholding at Nα is right when ρ is a sum over "
        "the rows, but yours is already an average, so N is counted twice.",
        {"(rho, alpha)": "(rho, N * alpha)"},
    ),
    lasso(
        "penalty-factor",
        "",
        {"(rho, alpha)": "(rho, 2 * alpha)"},
        {RHO: "X[:, j] @ partial / (N - 1)", SCALE: "X.var(axis=0, ddof=1)"},
        {RHO: "X[:, j] @ partial / p", SCALE: "(X**2).sum(axis=0) / p"},
    ),
    lasso(
        "sum-and-average",
        "One of ρ and the divisor is a sum over the rows while the other is an average, so each "
        "update is off by a factor of N. Both should be averages.",
        SUMMED_RHO,
        SUMMED_SCALE,
        SUMMED_RHO | {"(rho, alpha)": "(rho, N * alpha)"},
        {SCALE: "(X**2).sum(axis=0)", NEW: "soft_threshold(rho, alpha) / scale[j] / N"},
    ),
    lasso(
        "stray-constant",
        "Each update is off by a constant factor. The 2 in the objective's 2N cancels when the "
        "square is differentiated, so ρ and the divisor are both divided by N and nothing else.",
        {RHO: "X[:, j] @ partial / (2 * N)"},
        {RHO: "2 * X[:, j] @ partial / N"},
        {SCALE: "(X**2).sum(axis=0) / (2 * N)"},
        {SCALE: "2 * (X**2).sum(axis=0) / N"},
        {RHO: "X[:, j] @ partial / p"},
        {RHO: "X[:, j] @ partial / (N - 1)"},
    ),
    lasso(
        "sample-variance",
        "You divide by the sample variance, which has N − 1 below the line. The update's divisor "
        "is the column's mean square, with N.",
        {SCALE: "X.var(axis=0, ddof=1)"},
    ),
    lasso(
        "norm-not-squared",
        "You divide by the column's length or its standard deviation. The update divides by its "
        "mean square: ‖xⱼ‖ is squared.",
        {SCALE: "X.std(axis=0)"},
        {SCALE: "np.linalg.norm(X, axis=0) / N"},
        {SCALE: "np.linalg.norm(X, axis=0)"},
        {SCALE: "np.linalg.norm(X, axis=0)", **SUMMED_RHO},
        {SCALE: "np.linalg.norm(X, axis=0)", **SUMMED_RHO, "(rho, alpha)": "(rho, N * alpha)"},
    ),
    lasso(
        "wrong-divisor",
        "The thresholded ρ is not divided by the mean square of its own column. Check that you "
        "divide rather than multiply, and that you average down column j alone.",
        *updating("soft_threshold(rho, alpha) * scale[j]"),
        *updating("soft_threshold(rho, alpha) / scale[j] ** 2"),
        *updating("soft_threshold(rho, alpha) / scale[0]"),
        *updating("soft_threshold(rho, alpha) / scale.sum()"),
        *updating("soft_threshold(rho, alpha) / scale.mean()"),
        {SCALE: "(X**2).sum(axis=1) / N"},
        {SCALE: "(X**2).mean(axis=1)"},
        {SCALE: "np.abs(X).mean(axis=0)"},
    ),
    lasso(
        "threshold-after-dividing",
        "You divide by the column's mean square first and threshold afterwards, so each column "
        "meets a different penalty. α is compared with ρ itself; if you divide ρ first, the "
        "threshold has to be divided too.",
        *updating("soft_threshold(rho / scale[j], alpha)"),
    ),
    lasso(
        "threshold-divided",
        "The threshold is divided by the column's mean square, but ρ is not, or not as often. "
        "Compare ρ with α, and then divide the result once.",
        *updating("soft_threshold(rho, alpha / scale[j])"),
        *updating("soft_threshold(rho, alpha / scale[j]) / scale[j]"),
    ),
    lasso(
        "own-part-missing",
        "Your first sweep is right, but later ones are not: ρ is computed from the full residual. "
        "Column j's own contribution must be put back first, or its weight is fitted to what it "
        "has already explained.",
        {PARTIAL: "y - X @ w"},
        {PARTIAL: "y - X @ w", "w[j] = soft": "w[j] += soft"},
    ),
    lasso(
        "own-part-wrong",
        "Your first sweep is right, but later ones put column j's own contribution back wrongly. "
        "It is added to the residual as xⱼwⱼ, which adds wⱼ times the column's mean square to ρ; "
        "adding wⱼ alone is right only for variance 1.",
        ADD_WEIGHT,
        {PARTIAL: "y - X @ w - X[:, j] * w[j]"},
        ADD_WEIGHT | {RHO: "(X[:, j] @ r + w[j]) / N"},
        ADD_WEIGHT | {RHO: "X[:, j] @ r / N + N * scale[j] * w[j]"},
    ),
    lasso(
        "later-sweeps",
        "Your first sweep is right and your second is not. What is new in the second is that the "
        "weights are no longer 0: look at how the old wⱼ enters ρ, and what is carried over.",
        {PARTIAL: "y - X @ w + X[:, j] * w[j] / 2"},
    ),
    lasso(
        "rows-and-columns",
        ROWS_AND_COLUMNS,
        {"N, p = X.shape": "p, N = X.shape"},
        {RHO: "X[j] @ partial / N"} | {PARTIAL: "y - X @ w + X[j] * w[j]"},
    ),
    lasso(
        "adds-to-the-weight",
        "Your first sweep is right, but later ones add the update to the old weight. "
        "The formula gives the new weight itself, not a step.",
        {"w[j] = soft": "w[j] += soft"},
    ),
    lasso(
        "stale-residual",
        "Within a sweep, every weight is updated from the same old residual. In coordinate descent "
        "each update sees the ones before it; without that, correlated columns all explain the "
        "same thing and the weights can diverge.",
        {COLUMNS: f"r = y - X @ w{IN_SWEEP}{COLUMNS}", PARTIAL: "r + X[:, j] * w[j]"},
    ),
    lasso(
        "residual-never-updated",
        "Each column is fitted to y as if the other weights were still 0. The residual has to "
        "follow every change in w. (A change measured after the old weight is overwritten is 0.)",
        {PARTIAL: "y"},
        NO_SCALE | {PARTIAL: "y"},
        edited(RESIDUAL, {f"            {RESIDUAL_UPDATE}\n": ""}),
    ),
    lasso(
        "residual-drifts",
        "The residual that you keep stops being y − Xw. When a weight changes, the residual "
        "falls by that column times the change: check the sign, and that the old weight is undone.",
        edited(RESIDUAL, {"r -= X": "r += X"}),
        edited(RESIDUAL, {"(w[j] - old)": "w[j]"}),
        edited(RESIDUAL, {RESIDUAL_UPDATE: "r += X[:, j] * old"}),
        edited(RESIDUAL, {RESIDUAL_UPDATE: "r -= X[:, j] * old"}),
        edited(RESIDUAL, {"(w[j] - old)": "w[j]", " + norms[j] * old": ""}),
        edited(RESIDUAL, {"        for j in": "        r = y.copy()\n        for j in"}),
        edited(RESIDUAL, {RESIDUAL_UPDATE: "r = y - X[:, j] * w[j]"}),
    ),
    lasso(
        "residual-sign",
        "A sign is the wrong way round in ρ. The residual is the data minus the prediction, and "
        "column j's own contribution is then added back.",
        {PARTIAL: "X @ w - y + X[:, j] * w[j]"},
        {PARTIAL: "X @ w - y - X[:, j] * w[j]"},
        {PARTIAL: "y + X @ w - X[:, j] * w[j]"},
    ),
    lasso(
        "one-sweep-only",
        "You always get the result of a single sweep. Is `return` inside the loop, is w reset, or "
        "are the loops nested the wrong way? If you stop early, check the test: `w_old = w` makes "
        "no copy, so the two never differ.",
        stopping("np.max(np.abs(w - w_old)) < 1e-6", old="w"),
        {"    return w": "        return w"},
        {SWEEPS + IN_SWEEP + COLUMNS: COLUMNS + IN_SWEEP + SWEEPS},
    ),
    lasso(
        "one-update-only",
        "Only the first weight is ever updated. Does a `return` or `break` sit inside the loop "
        "over the columns?",
        {"    return w": "            return w"},
    ),
    lasso(
        "last-column-only",
        "Only the last weight is ever updated. The update seems to sit after the loop over the "
        "columns rather than inside it: check its indentation.",
        {f"    {UPDATE}": UPDATE},
    ),
    lasso(
        "sweep-count",
        "Your sweeps are right, but you return the weights after too many or too few of them. "
        "Check the loop's bounds, and that you return the latest weights.",
        {"range(n_sweeps)": "range(n_sweeps // 2)"},
        {"range(n_sweeps)": "range(1, n_sweeps)"},
        {"range(n_sweeps)": "range(n_sweeps + 1)"},
    ),
    lasso(
        "counts-updates",
        "You mix up single updates and sweeps. One sweep updates each of the p weights once, "
        "and `n_sweeps` counts sweeps.",
        {"range(n_sweeps)": "range(n_sweeps * p)"},
        {"range(n_sweeps)": "range(n_sweeps // p)"},
        {SWEEPS: "for step in range(n_sweeps):", COLUMNS: "for j in [step % p]:"},
    ),
    lasso(
        "skips-a-column",
        "One column is never visited, so its weight stays 0. A sweep runs from column 0 to "
        "column p − 1; here column 0 is a feature, not an intercept.",
        {"range(p)": "range(1, p)"},
        {"range(p)": "range(p - 1)"},
    ),
    lasso(
        "unpenalised-column",
        "The first (or the last) column escapes the penalty. That is right where it holds ones "
        "for an intercept, but here there is no intercept and every weight is thresholded.",
        *updating("(rho if j == 0 else soft_threshold(rho, alpha)) / scale[j]"),
        *updating("rho if j == 0 else soft_threshold(rho, alpha) / scale[j]"),
        NO_SCALE | {NEW: "rho if j == 0 else soft_threshold(rho, alpha)"},
    ),
    lasso(
        "rescales-columns",
        "You rescale the columns of X inside the solver. That is often wise, but it changes the "
        "problem: each weight then meets a different penalty. Solve it for X as it is given.",
        *(
            rescaled(by, back)
            for by in ("X.std(axis=0)", "X.std(axis=0, ddof=1)", "np.linalg.norm(X, axis=0)")
            for back in (False, True)
        ),
        see=BASICS,
    ),
    lasso(
        "rescales-y",
        "You rescale y inside the solver, which changes what α means. Use y as it is given.",
        {START: f"y = (y - y.mean()) / y.std()\n    {START}"},
        see=BASICS,
    ),
    lasso(
        "no-penalty",
        "Your weights do not depend on α: they head for least squares. Where is ρ thresholded?",
        *updating("rho / scale[j]"),
    ),
    lasso(
        "hard-threshold",
        "Small weights become 0, but the others are not shrunk: that is the hard threshold. "
        "The lasso also takes α off the size of every ρ that survives.",
        *updating("rho / scale[j] if abs(rho) > alpha else 0.0"),
    ),
    lasso(
        "threshold-slip",
        "Your update does not apply the soft threshold: it mishandles a negative ρ, or one "
        "between −α and α. Calling your own `soft_threshold` would cover all three cases.",
        *updating("max(rho - alpha, 0.0) / scale[j]", "max(abs(rho) - alpha, 0.0) / scale[j]"),
        *updating("(rho - alpha * np.sign(rho)) / scale[j]", "(rho - alpha) / scale[j]"),
        *updating("(rho - alpha) / scale[j] if abs(rho) > alpha else 0.0"),
        *updating("(rho + alpha * np.sign(rho)) / scale[j] if abs(rho) > alpha else 0.0"),
        *updating("(rho - alpha if rho > alpha else rho + alpha) / scale[j]"),
    ),
    lasso(
        "arguments-swapped",
        "You threshold α by ρ. `soft_threshold` takes the value first and the threshold second.",
        {"(rho, alpha)": "(alpha, rho)"},
    ),
    lasso(
        "ridge-update",
        "α appears in your divisor, which is how a squared penalty acts (ridge, or the elastic "
        "net). In the lasso, α acts through the threshold alone.",
        *updating("rho / (scale[j] + alpha)", "soft_threshold(rho, alpha) / (scale[j] + alpha)"),
        see=BASICS,
    ),
    lasso(
        "thresholds-least-squares",
        "You fit without a penalty and threshold afterwards. That equals the lasso only when "
        "XᵀX/N is the identity. Otherwise, shrinking one weight changes the best value of the "
        "others, so the threshold belongs inside each update.",
        {NEW: "rho / scale[j]", "return w": "return soft_threshold(w, alpha)"},
        """
        def lasso_cd(X, y, alpha, n_sweeps=500):
            w = np.linalg.lstsq(X, y, rcond=None)[0]
            return soft_threshold(w, alpha)
        """,
        see=PATH,
    ),
    lasso(
        "thresholds-twice",
        "Your weights are shrunk once more than they should be. Each update already holds the "
        "whole penalty, so nothing remains to be done after a sweep or at the end.",
        {"return w": "return soft_threshold(w, alpha)"},
        {"    return w": "        w = soft_threshold(w, alpha)\n    return w"},
    ),
    lasso(
        "zeros-stay-zero",
        "Once one of your weights is 0, it is never looked at again. But a column that is useless "
        "at first can become useful as the other weights move, so every sweep visits them all.",
        {
            SWEEPS: "for sweep in range(n_sweeps):",
            "partial =": f"if sweep and w[j] == 0:{IN_COLUMN}    continue{IN_COLUMN}partial =",
        },
        {"range(p)": "np.flatnonzero(np.abs(X.T @ y) / N > alpha)"},
        see="05_paths_are_not_monotone",
    ),
    lasso(
        "never-returns-to-zero",
        "When |ρ| ≤ α you leave the weight as it was. It should become 0: a weight that entered "
        "in one sweep may have to leave in the next.",
        {UPDATE: f"if abs(rho) > alpha:{IN_COLUMN}    {UPDATE}"},
        see="05_paths_are_not_monotone",
    ),
    lasso(
        "stop-ignores-direction",
        "Your test for stopping sees changes in one direction only, so it stops while weights "
        "still move the other way. Measure the size of each change, whichever way it goes.",
        stopping("np.max(w_old - w) < 1e-6"),
        stopping("np.max(w - w_old) < 1e-6"),
    ),
    lasso(
        "stop-watches-one-weight",
        "You stop when one weight stands still, though others are moving. A weight that stays at "
        "0 says nothing about the rest: judge a whole sweep, by its largest change.",
        stopping("np.min(np.abs(w - w_old)) < 1e-6"),
        stopping("abs(w[j] - w_old[j]) < 1e-6"),
        *(
            edited(RESIDUAL, {RESIDUAL_UPDATE: f"{RESIDUAL_UPDATE}{IN_COLUMN}{check}"})
            for leave in ("break", "return w")
            for check in [f"if abs(w[j] - old) < 1e-6:{IN_COLUMN}    {leave}"]
        ),
    ),
    lasso(
        "stops-too-soon",
        "Your sweeps are right, but you stop while the weights are still moving. You may stop "
        "only once a whole sweep moves no weight by more than 1e-6. Check your tolerance, "
        "any cap on the number of sweeps, and what you measure: the mean move, or the change in "
        "the norm of w, can be tiny while one weight still moves.",
        stopping("np.max(np.abs(w - w_old)) < 1e-4"),
        stopping("np.linalg.norm(w - w_old) < 1e-2"),
        stopping("np.sum((w - w_old) ** 2) < 1e-6"),
        stopping("np.array_equal(w != 0, w_old != 0)"),
        stopping("np.mean(np.abs(w - w_old)) <= 1e-6"),
        stopping("np.sqrt(np.mean((w - w_old) ** 2)) <= 1e-6"),
        stopping("abs(np.linalg.norm(w) - np.linalg.norm(w_old)) <= 1e-6"),
        stopping("abs(np.abs(w).sum() - np.abs(w_old).sum()) <= 1e-6"),
    ),
    lasso(
        "relative-tolerance",
        "Your test for stopping lets large weights move further than small ones, as `np.allclose` "
        "does unless its `rtol` is 0. The limit is 1e-6, whatever the size of the weights.",
        stopping("np.allclose(w, w_old)"),
        stopping("np.max(np.abs(w - w_old)) <= 1e-6 * np.max(np.abs(w))"),
    ),
    lasso(
        "stop-misses-a-move",
        "You stop after a sweep in which a weight did move. Every weight's move counts, also a "
        "drop to 0, a step away from 0 and a change of sign. Does a `continue` or an `if` skip "
        "the line that measures it?",
        stopping("np.max(np.abs(w - w_old) * (w != 0)) <= 1e-6"),
        stopping("np.max(np.abs(np.abs(w) - np.abs(w_old))) <= 1e-6"),
    ),
    lasso(
        "caps-sweeps",
        "You never make more than 500 sweeps. That is only the default: a caller may ask for more.",
        {"range(n_sweeps)": "range(min(n_sweeps, 500))"},
    ),
    lasso(
        "ignores-n-sweeps",
        "`n_sweeps` makes no difference to your result. The caller decides how many sweeps there "
        "are, at most: not a fixed number, and not convergence alone.",
        {"range(n_sweeps)": "range(10)"},
    ),
    lasso(
        "default-sweeps",
        "Your solver is right when it is told how many sweeps to make, but its default is not "
        "500. Keep the `def` line as it was given.",
        {"n_sweeps=500": "n_sweeps=100"},
    ),
    lasso(
        "nonzero-start",
        "Your weights do not start at 0. Any start leads to the minimum in the end, but the "
        "weights after a few sweeps depend on it, and this assignment starts from w = 0.",
        {START: "w = np.ones(p)"},
        {START: "w = np.random.default_rng(0).normal(scale=0.01, size=p)"},
        {START: "w = np.linalg.lstsq(X, y, rcond=None)[0]"},
        {START: "w = X.T @ y / N"},
    ),
    lasso(
        "out-of-order",
        "You visit the columns in another order: reversed, random or greedy. That can reach the "
        "same minimum, but here each sweep visits j = 0, 1, …, p − 1, once each and in that order.",
        {"range(p)": "reversed(range(p))"},
        {START: f"{START}\n    rng = np.random.default_rng(0)", "range(p)": "rng.permutation(p)"},
        {
            START: f"{START}\n    rng = np.random.default_rng(1)",
            "range(p)": "rng.integers(p, size=p)",
        },
    ),
    lasso(
        "subgradient",
        "You take gradient steps on the penalty as if |w| were smooth (subgradient descent). Such "
        "steps hop across 0 and never land on it. Coordinate descent sets one weight at a time to "
        "its exact best value, and the threshold gives true zeros.",
        GRADIENT,
        edited(GRADIENT, {"0.01": "1 / np.linalg.norm(X, 2) ** 2"}),
        {UPDATE: "w[j] += 0.01 * (rho - scale[j] * w[j] - alpha * np.sign(w[j]))"},
        *updating("(rho - alpha * np.sign(w[j])) / scale[j]"),
    ),
    lasso(
        "proximal-gradient",
        "You move all the weights at once along the gradient, and then threshold (proximal "
        "gradient, or ISTA). That is a real lasso method, but not this one: coordinate descent "
        "updates one weight at a time, each from the latest residual, and has no step size.",
        PROXIMAL,
        edited(PROXIMAL, {"0.01": "n / np.linalg.norm(X, 2) ** 2"}),
    ),
    lasso(
        "part-steps",
        "Each update moves the weight only part of the way, or too far, as with a learning rate. "
        "The formula gives the exact best value for that weight, so go straight to it.",
        {UPDATE: f"w[j] += 0.5 * ({NEW} - w[j])"},
        *updating("soft_threshold(w[j] + 0.1 * (rho - scale[j] * w[j]), 0.1 * alpha)"),
    ),
    lasso(
        "large-guard",
        "Columns in small units go wrong. A constant that guards your division, or a cut-off for "
        "small columns, is large enough to change the answer. No column is constant, so omit it.",
        *updating("soft_threshold(rho, alpha) / (scale[j] + 1e-3)"),
        {"range(p)": "np.flatnonzero(scale >= 1e-4)"},
    ),
    lasso(
        "small-weights-zeroed",
        "You set small weights to 0. A weight is small when its column is in large units, however "
        "much it matters. The threshold already gives exact zeros, so no clean-up is needed.",
        *(
            {"return w": f"return np.where(np.abs(w) < {cut}, 0.0, w)"}
            for cut in (1e-4, 1e-5, 1e-6)
        ),
    ),
    lasso(
        "adds-an-intercept",
        "You return one weight too many, as if for an intercept. The columns have mean 0 and this "
        "lasso has no intercept: there is one weight for each column of X.",
        {"N, p = X.shape": "X = np.column_stack([np.ones(len(y)), X])\n    N, p = X.shape"},
        see=BASICS,
    ),
    lasso(
        "truncated",
        "Your weights are all whole numbers. An array of integers drops the fraction of whatever "
        "is stored in it, so w has to hold floats from the start.",
        {START: "w = np.array([0] * p)"},
    ),
    lasso(
        "never-updates",
        "Your weights never leave 0. Is each new value stored in the array that you return, "
        "and does the loop run at all?",
        {UPDATE: f"w_j = {NEW}"},
    ),
    lasso(
        "wrong-shape",
        "",
        {"return w": "return w.reshape(-1, 1)"},
        {"return w": "return w.squeeze()"},
    ),
    lasso("wrong-results", "", {"return w": "return w, y.mean()"}),
    lasso("rounded", "", {"return w": "return np.round(w, 3)"}),
    lasso("inexact-zeros", "", {"return w": "return w + 1e-12"}),
    lasso("returns-nothing", "", {"return w": "print(w)"}),
    lasso(
        "changes-inputs",
        "",
        edited(RESIDUAL, {"y.copy()": "y"}),
        {START: f"y -= y.mean()\n    {START}"},
        {START: f"X -= X.mean(axis=0)\n    {START}"},
    ),
]


# ---- fit_ridge

DEVIATION = "X.std(axis=0)"
STANDARDISE = "(X - mu) / s"
SOLVE = "np.linalg.solve(Z.T @ Z + lam * np.eye(p), Z.T @ centred)"
PENALTY = "lam * np.eye(p)"
BACK = "w = v / s"
SVD = "U, d, Vt = np.linalg.svd(Z, full_matrices=False)"
INTERCEPT = "y.mean() - mu @ w"

UNSCALED = {f"    s = {DEVIATION}\n": "", STANDARDISE: "X - mu", BACK: "w = v"}
MEAN_ONLY = {INTERCEPT: "y.mean()"}
RAW_Y = {"    centred = y - y.mean()\n": "", "Z.T @ centred": "Z.T @ y"}

ONES = """
def fit_ridge(X, y, lam):
    mu, s = X.mean(axis=0), X.std(axis=0)
    A = np.column_stack([np.ones(len(y)), (X - mu) / s])
    penalty = lam * np.eye(A.shape[1])
    theta = np.linalg.solve(A.T @ A + penalty, A.T @ y)
    w = theta[1:] / s
    return w, theta[0] - mu @ w
"""
RAW_ONES = """
def fit_ridge(X, y, lam):
    A = np.column_stack([np.ones(len(y)), X])
    theta = np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)
    return theta[1:], theta[0]
"""


def ridge(id: str, message: str, *solutions: str | dict[str, str]) -> Mistake:
    return Mistake("fit_ridge", id, message, BASICS, solutions)


RIDGE = [
    ridge(
        "not-standardised",
        "Your penalty acts on the weights in their original units, so a change of units changes "
        "the predictions. That is what scikit-learn's `Ridge` does by itself, but here each column "
        "is first divided by its own standard deviation.",
        UNSCALED,
        {DEVIATION: "np.sqrt(X.std(axis=0))"},
    ),
    ridge(
        "raw-columns",
        "You solve with X as it was given, neither centred nor scaled. The formula is for Z: "
        "without centring, the intercept is not free, and without scaling, the units matter.",
        UNSCALED | {STANDARDISE: "X"},
        UNSCALED | {STANDARDISE: "X"} | MEAN_ONLY,
        UNSCALED | {STANDARDISE: "X"} | RAW_Y,
        UNSCALED | {STANDARDISE: "X", INTERCEPT: "0.0"} | RAW_Y,
        {SOLVE: "np.linalg.solve(X.T @ X + lam * np.eye(p), X.T @ centred)"},
    ),
    ridge(
        "not-centred",
        "You do not subtract each column's own mean from it. Taking ȳ out of y frees the "
        "intercept only if every column has mean 0 as well.",
        {STANDARDISE: "X / s"},
        {STANDARDISE: "X / s"} | MEAN_ONLY,
        {STANDARDISE: "X / s"} | RAW_Y,
    ),
    ridge(
        "standardise-bracket",
        "Your Z is not standardised: only the mean gets divided by the deviation, or the steps "
        "come in the wrong order. Subtract first, then divide the whole difference.",
        {STANDARDISE: "X - mu / s"},
        {STANDARDISE: "X / s - mu"},
    ),
    ridge(
        "rows-and-columns",
        ROWS_AND_COLUMNS,
        {"np.eye(p)": "np.eye(len(y))"},
        {DEVIATION: "X.std(axis=1)"},
    ),
    ridge(
        "singular-values",
        "Your route through the singular values d has the wrong powers. ZᵀZ has eigenvalues d², "
        "so those are what λ is added to, and Zᵀ brings in one more d.",
        *(
            {f"v = {SOLVE}": f"{SVD}\n    v = Vt.T @ ({shrink} * (U.T @ centred))"}
            for shrink in (
                "d / (d + lam)",
                "1 / (d + lam)",
                "1 / (d**2 + lam)",
                "d**2 / (d**2 + lam)",
            )
        ),
    ),
    ridge(
        "nearly-right",
        "Your weights are close but not exact, even with λ = 0. Does an iteration stop too soon, "
        "or is a constant added to λ for safety? One plain linear solve gives the exact answer.",
        {PENALTY: "(lam + 1e-3) * np.eye(p)"},
    ),
    ridge(
        "mixes-x-and-z",
        "One side of your linear system uses the standardised Z and the other the original X. "
        "Both sides are in standard units.",
        {"Z.T @ centred": "X.T @ centred"},
        {"Z.T @ Z": "X.T @ X"},
    ),
    ridge(
        "penalised-intercept",
        "Your intercept is penalised along with the weights: as λ grows it goes to 0, not to ȳ. "
        "A column of ones must be left out of the penalty; centring avoids the column altogether.",
        ONES,
        {INTERCEPT: "y.sum() / (len(y) + lam) - mu @ w"},
    ),
    ridge(
        "raw-columns-and-penalised-intercept",
        "Two things differ from this assignment. The columns are not standardised, so the units "
        "matter; and the intercept is penalised with the weights, so a large λ sends it to 0.",
        RAW_ONES,
    ),
    ridge(
        "standardised-weights",
        "You return the weights for the standardised Z. The caller has X, so they have to be "
        "converted back to the original units, and the intercept with them.",
        {"return w, b": "return v, y.mean()"},
        {BACK: "w = v"},
        {"return w, b": "return v, b"},
    ),
    ridge(
        "wrong-way-back",
        "Your weights are not converted back to the original units rightly. A column that was "
        "divided by s needs its weight divided by that s, once, so that xⱼwⱼ stays the same.",
        {BACK: "w = v * s"},
        {BACK: "w = v / s**2"},
        {BACK: "w = v * s"} | MEAN_ONLY,
        {BACK: "w = v * s", INTERCEPT: "y.mean() - mu @ (v / s)"},
        {BACK: "w = (v - mu) / s"},
        {BACK: "w = v * s + mu"},
    ),
    ridge(
        "converts-without-scaling",
        "You divide the weights by s at the end, but the columns were never divided by s at the "
        "start. The two steps come as a pair.",
        {STANDARDISE: "X - mu"},
    ),
    ridge(
        "intercept-is-the-mean",
        "Your intercept is ȳ. That is right for the centred Z, but the columns of X do not have "
        "mean 0, so b has to make up for what the weights predict at the mean of X.",
        MEAN_ONLY,
    ),
    ridge(
        "no-intercept",
        "Your intercept is always 0. The fitted line should pass through the point of means, "
        "whatever λ is.",
        {INTERCEPT: "0.0"},
    ),
    ridge(
        "intercept-lacks-the-mean",
        "Your weights are right, but the intercept is short by ȳ. It was taken out of y before "
        "solving and has to be put back. (The mean of the centred y is 0.)",
        {INTERCEPT: "centred.mean() - mu @ w"},
    ),
    ridge(
        "intercept-from-standardised-weights",
        "Your weights are right, but the intercept is computed from the standardised weights v. "
        "The means of X are in original units, so they go with w.",
        {INTERCEPT: "y.mean() - mu @ v"},
    ),
    ridge(
        "intercept-sign",
        "Your weights are right, but the intercept has a sign wrong. At the mean of X, the "
        "prediction should come out as exactly ȳ.",
        {INTERCEPT: "y.mean() + mu @ w"},
        {INTERCEPT: "mu @ w - y.mean()"},
    ),
    ridge(
        "wrong-intercept",
        "Your weights are right, but the intercept is not. Choose it so that the prediction at "
        "the mean of X is exactly ȳ; the residuals then average 0.",
        {INTERCEPT: "y.mean() - (mu / s) @ w"},
        {INTERCEPT: "y.mean() - np.mean(mu * w)"},
        {INTERCEPT: "np.median(y - X @ w)"},
    ),
    ridge(
        "intercept-per-column",
        "Your intercept is an array with one entry for each column. The means times the weights "
        "have to be summed, as a dot product, to give a single number.",
        {INTERCEPT: "y.mean() - mu * w"},
    ),
    ridge(
        "sample-deviation",
        "You standardise with the sample deviation, which divides by N − 1 (`ddof=1`, as pandas "
        "and R do). This assignment divides by N, so your penalty is a little too strong.",
        {DEVIATION: "X.std(axis=0, ddof=1)"},
    ),
    ridge(
        "two-deviations",
        "You scale the columns with one deviation and convert back with another: one divides by "
        "N and the other by N − 1. Use the same one both ways, with N.",
        {BACK: "w = v / X.std(axis=0, ddof=1)"},
        {STANDARDISE: "(X - mu) / X.std(axis=0, ddof=1)"},
    ),
    ridge(
        "variance-not-deviation",
        "You divide each column by its variance. Standardising divides by the square root of that.",
        {DEVIATION: "X.var(axis=0)"},
        {STANDARDISE: "(X - mu) / s**2"},
    ),
    ridge(
        "other-scale",
        "You scale the columns by something else than their standard deviation, such as their "
        "range or their distance from 0. That is a valid recipe, but it gives λ another meaning.",
        {DEVIATION: "np.ptp(X, axis=0)"},
        {DEVIATION: "np.ptp(X, axis=0)", "X.mean(axis=0)": "X.min(axis=0)"},
        {DEVIATION: "np.abs(X).max(axis=0)"},
        {DEVIATION: "np.linalg.norm(X, axis=0)"},
        {DEVIATION: "np.sqrt((X**2).mean(axis=0))"},
        {DEVIATION: "np.abs(X - mu).mean(axis=0)"},
    ),
    ridge(
        "missing-axis",
        "You take one mean or one deviation over the whole of X. Each column needs its own: "
        "look at the `axis` argument.",
        {DEVIATION: "X.std()"},
        {"X.mean(axis=0)": "X.mean()", INTERCEPT: "y.mean() - np.sum(mu * w)"},
        {
            "X.mean(axis=0)": "X.mean()",
            DEVIATION: "X.std()",
            INTERCEPT: "y.mean() - np.sum(mu * w)",
        },
        {"X.mean(axis=0)": "X.mean()", DEVIATION: "X.std()", "mu @ w": "X.mean(axis=0) @ w"},
    ),
    ridge(
        "lam-times-n",
        "Your fit treats λ as if it were Nλ. That is right when the squared error is averaged over "
        "the rows, or the columns are scaled to length 1. Here it is a plain sum, and the columns "
        "have deviation 1.",
        {PENALTY: "len(y) * lam * np.eye(p)"},
    ),
    ridge(
        "lam-doubled",
        "Your fit treats λ as if it were 2λ. That is right when only the squared error is halved. "
        "Here differentiating gives a 2 in both terms, and they cancel.",
        {PENALTY: "2 * lam * np.eye(p)"},
    ),
    ridge(
        "penalty-factor",
        "",
        {PENALTY: "lam / len(y) * np.eye(p)"},
        {PENALTY: "lam / 2 * np.eye(p)"},
        {PENALTY: "2 * len(y) * lam * np.eye(p)"},
    ),
    ridge(
        "lam-power",
        "Your fit uses the square, root or reciprocal of λ. It enters the system as it is. "
        "(Extra rows for least squares do hold √λ, because least squares then squares them.)",
        {PENALTY: "lam**2 * np.eye(p)"},
        {PENALTY: "np.sqrt(lam) * np.eye(p)"},
        {PENALTY: "np.eye(p) / (lam + 1e-12)"},
    ),
    ridge(
        "lam-everywhere",
        "You add λ to every entry of ZᵀZ. It belongs on the diagonal only, which is what the "
        "identity matrix is for.",
        {PENALTY: "lam"},
    ),
    ridge(
        "lam-subtracted",
        "You subtract λ from the diagonal, which rewards large weights. A penalty adds it.",
        {f"+ {PENALTY}": f"- {PENALTY}"},
    ),
    ridge(
        "no-penalty",
        "Your fit does not depend on λ. Where does it enter the linear system?",
        {f" + {PENALTY}": ""},
        {SOLVE: "np.linalg.lstsq(Z, centred, rcond=None)[0]"},
        {PENALTY: "np.eye(p)"},
    ),
    ridge(
        "first-weight-unpenalised",
        "One weight escapes the penalty. That is right for a column of ones, but after centring "
        "there is no such column, and every weight is penalised alike.",
        {PENALTY: "lam * np.diag([0] + [1] * (p - 1))"},
        {PENALTY: "lam * np.diag([1] * (p - 1) + [0])"},
    ),
    ridge(
        "ignores-correlation",
        "You fit each column as if the others were not there, or shrink least squares by one "
        "factor. That is right only for uncorrelated columns. Solve the whole linear system; "
        "note that `*` and `/` work entry by entry.",
        {SOLVE: "Z.T @ centred / (len(y) + lam)"},
        {SOLVE: "np.linalg.lstsq(Z, centred, rcond=None)[0] / (1 + lam)"},
        {SOLVE: "np.linalg.lstsq(Z, centred, rcond=None)[0] * len(y) / (len(y) + lam)"},
    ),
    ridge(
        "not-a-solve",
        "You do not solve the linear system. The whole of ZᵀZ + λI has to be inverted, as a "
        "matrix: `1 / A` and `A ** -1` work entry by entry.",
        {SOLVE: f"(Z.T @ Z + {PENALTY}) ** -1 @ (Z.T @ centred)"},
        {SOLVE: f"(Z.T @ Z + {PENALTY}) @ (Z.T @ centred)"},
        {SOLVE: f"(np.linalg.pinv(Z.T @ Z) + {PENALTY}) @ (Z.T @ centred)"},
    ),
    ridge(
        "one-side-averaged",
        "One side of your linear system is divided by N and the other is not, as when ZᵀZ is "
        "replaced by a correlation matrix. Here neither side is.",
        {"Z.T @ Z": "Z.T @ Z / len(y)"},
        {"Z.T @ Z": "Z.T @ Z / (len(y) - 1)"},
        {"Z.T @ centred": "Z.T @ centred / len(y)"},
    ),
    ridge(
        "rescales-y",
        "You divide y by its deviation and never undo it. y only needs to be centred.",
        {"centred = y - y.mean()": "centred = (y - y.mean()) / y.std()"},
    ),
    ridge(
        "gradient-descent",
        "Your fit is roughly right for a small λ but blows up for a large one, as gradient descent "
        "with a fixed step does. Ridge needs no iteration: one linear solve is exact.",
        {
            f"v = {SOLVE}": "v = np.zeros(p)\n    for _ in range(150):\n"
            "        v -= 0.01 * (Z.T @ (Z @ v - centred) + lam * v)"
        },
    ),
    ridge(
        "large-guard",
        "Features in small units go wrong. A constant that guards your division is large enough "
        "to change the answer. No column is constant, so you need none.",
        {DEVIATION: "X.std(axis=0) + 1e-3"},
        {DEVIATION: "np.sqrt(X.var(axis=0) + 1e-5)"},
        {DEVIATION: "np.maximum(X.std(axis=0), 1.0)"},
        {DEVIATION: "np.maximum(X.std(axis=0), 1e-3)"},
    ),
    ridge(
        "wrong-shrinkage",
        "With λ = 0 you are right, and the units are handled well, but for λ > 0 your weights are "
        "shrunk by the wrong amount. Check what each column is divided by, and that exactly λ "
        "is added to each diagonal entry of ZᵀZ.",
        {PENALTY: "lam * np.diag(np.arange(1, p + 1))"},
    ),
    ridge(
        "alters-small-lam",
        "Your fit is off only when λ is tiny, as if it had been rounded or taken for 0. Use λ as "
        "it is given: when columns are nearly the same, even a tiny one changes the weights.",
        {PENALTY: "round(lam, 4) * np.eye(p)"},
    ),
    ridge(
        "spares-binary-columns",
        "You do not scale a column of 0s and 1s. Some packages leave those alone, but here every "
        "column is divided by its own deviation.",
        {DEVIATION: "np.where(np.isin(X, [0, 1]).all(axis=0), 1.0, X.std(axis=0))"},
    ),
    ridge("wrong-order", "", {"return w, b": "return b, w"}),
    ridge(
        "wrong-results", "", {"return w, b": "return w"}, {"return w, b": "return np.append(b, w)"}
    ),
    ridge(
        "wrong-shape",
        "",
        {"return w, b": "return w.reshape(-1, 1), b"},
        {"return w, b": "return w, np.array([b])"},
    ),
    ridge(
        "rounded",
        "",
        {"return w, b": "return np.round(w, 4), round(b, 4)"},
        *({"return w, b": f"return w, round(b, {digits})"} for digits in range(2, 7)),
    ),
    ridge("returns-nothing", "", {"return w, b": "print(w, b)"}),
    ridge(
        "changes-inputs",
        "",
        {f"Z = {STANDARDISE}": "Z = X\n    Z -= mu\n    Z /= s"},
        {"centred = y - y.mean()": "y_mean = y.mean()\n    y -= y_mean"}
        | {"Z.T @ centred": "Z.T @ y", INTERCEPT: "y_mean - mu @ w"},
    ),
]

MISTAKES = [*THRESHOLD, *LASSO, *RIDGE]
