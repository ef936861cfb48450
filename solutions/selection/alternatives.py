"""Right solutions, written in other ways. Each must earn every point and pass every check."""

from autograder.authoring import Alternative

TOP = "np.max(np.abs(X.T @ y)) / len(y)"

LAMBDA_MAX = {
    "infinity-norm": {TOP: "float(np.linalg.norm(y @ X / X.shape[0], np.inf))"},
    "means": {TOP: "np.abs((X * y[:, None]).mean(axis=0)).max()"},
    "centres-both": {"X.T @ y": "(X - X.mean(axis=0)).T @ (y - y.mean())"},
    "covariances": {TOP: "max(abs(np.cov(x, y, bias=True)[0, 1]) for x in X.T)"},
    "zero-dimensional": {TOP: f"np.array({TOP})"},
    "guard": {TOP: f"{TOP} + 1e-8"},
    "plain-loops": """
        def lambda_max(X, y):
            best = 0
            for column in zip(*X.tolist()):
                pull = sum(a * b for a, b in zip(column, y)) / len(column)
                best = max(best, pull, -pull)
            return best
    """,
}

GRID = "alpha_max * ratio ** np.linspace(0, 1, n_alphas)"

LOG_GRID = {
    "geomspace": {GRID: "np.geomspace(alpha_max, alpha_max * ratio, n_alphas)"},
    "logspace": {
        GRID: "np.logspace(np.log10(alpha_max * ratio), np.log10(alpha_max), n_alphas)[::-1]"
    },
    "exp": {GRID: "np.exp(np.log(alpha_max) + np.linspace(0, np.log(ratio), n_alphas))"},
    "list": {GRID: "[alpha_max * ratio ** (i / (n_alphas - 1)) for i in range(n_alphas)]"},
    "guard": {GRID: "np.geomspace(alpha_max + 1e-8, alpha_max * ratio + 1e-12, n_alphas)"},
    "repeated-factor": """
        def log_grid(alpha_max, n_alphas, ratio):
            if n_alphas < 2 or not 0 < ratio < 1:
                raise ValueError("not a grid")
            values = [alpha_max]
            while len(values) < n_alphas:
                values.append(values[-1] * ratio ** (1 / (n_alphas - 1)))
            return values
    """,
}

LASSO_WARM = {
    "no-move-above": {"np.max(np.abs(w - before)) <= tol": "not any(abs(w - before) > tol)"},
    "allclose": {"np.max(np.abs(w - before)) <= tol": "np.allclose(w, before, rtol=0, atol=tol)"},
    "variance": {"(X**2).sum(axis=0) / N": "X.var(axis=0)"},
    "guard": {"/ scale[j]": "/ (scale[j] + 1e-8)"},
    "tiny-guard": {"/ scale[j]": "/ (scale[j] + 1e-12)"},
    "skips-constant-columns": {"range(p)": "np.flatnonzero(scale > 1e-8)"},
    "centres-y": {"w = w_start.copy()": "w, y = np.array(w_start), y - y.mean()"},
    "prints": {"before = w.copy()": "before = w + 0\n        print(sweep, w)"},
    "running-residual": """
        def soft_threshold(z, t):
            return np.sign(z) * np.maximum(np.abs(z) - t, 0)

        def lasso_warm(X, y, alpha, w_start, tol=1e-6, max_sweeps=1000):
            n = len(y)
            w = np.array(w_start, dtype=float)
            r = y - X @ w
            count, largest = 0, np.inf
            while largest > tol and count < max_sweeps:
                largest = 0
                for j, x in enumerate(X.T):
                    r += x * w[j]
                    new = soft_threshold(x @ r, n * alpha) / (x @ x)
                    largest = max(largest, abs(new - w[j]))
                    w[j] = new
                    r -= x * new
                count += 1
            return w, count
    """,
    "gram": """
        def lasso_warm(X, y, alpha, w_start, tol=1e-6, max_sweeps=1000):
            gram, pull = X.T @ X / len(y), X.T @ y / len(y)
            history = [w_start]
            for done in np.arange(max_sweeps):
                w = history[-1].copy()
                for j in range(len(w)):
                    w[j] = 0
                    rho = pull[j] - gram[j] @ w
                    w[j] = (rho - np.clip(rho, -alpha, alpha)) / gram[j, j]
                history.append(w)
                if (abs(w - history[-2]) <= tol).all():
                    break
            return [history[-1], done + 1]
    """,
    "lists": """
        def lasso_warm(X, y, alpha, w_start, tol=1e-6, max_sweeps=1000):
            rows, w, n = X.tolist(), list(w_start), len(y)
            for sweep in range(max_sweeps):
                moves = []
                for j in range(len(w)):
                    others = [sum(r[m] * w[m] for m in range(len(w)) if m != j) for r in rows]
                    rho = sum(r[j] * (t - o) for r, t, o in zip(rows, y, others)) / n
                    shrunk = rho - alpha if rho > alpha else rho + alpha if rho < -alpha else 0
                    new = shrunk / (sum(r[j] ** 2 for r in rows) / n)
                    moves.append(abs(new - w[j]))
                    w[j] = new
                if max(moves) <= tol:
                    break
            return w, sweep + 1
    """,
    "class-and-warning": """
        class Descent:
            def __init__(self, X, y, w):
                self.X, self.y, self.w = X, y, np.copy(w)

            def step(self, j, alpha):
                x, old = self.X[:, j], self.w[j]
                square = np.mean(x * x)
                free = old + np.mean(x * (self.y - self.X @ self.w)) / square
                self.w[j] = np.sign(free) * max(abs(free) - alpha / square, 0)
                return abs(self.w[j] - old)

        def lasso_warm(X, y, alpha, w_start, tol=1e-6, max_sweeps=1000):
            import warnings

            descent = Descent(X, y, w_start)
            for count in range(1, max_sweeps + 1):
                if max(descent.step(j, alpha) for j in range(X.shape[1])) <= tol:
                    break
            else:
                warnings.warn("did not settle")
            return descent.w, float(count)
    """,
}

LASSO_PATH = {
    "row-before": {"alpha, w, tol": "alpha, W[i - 1], tol=tol"},
    "float-counts": {", dtype=int": ""},
    "sorts": {"enumerate(alphas)": "enumerate(sorted(alphas, reverse=True))"},
    "top-shortcut": {
        "lasso_warm(X, y, alpha, w, tol)": (
            "(w, 1) if alpha > lambda_max(X, y) else lasso_warm(X, y, alpha, w, tol)"
        )
    },
    "lists": """
        def lasso_path(X, y, alphas, tol=1e-6):
            fits = [(np.zeros(X.shape[1]), 0)]
            for alpha in alphas:
                fits.append(lasso_warm(X, y, alpha, np.array(fits[-1][0]), tol, 1000))
            return [list(w) for w, _ in fits[1:]], [count for _, count in fits[1:]]
    """,
    "recursive": """
        def lasso_path(X, y, alphas, tol=1e-6):
            if len(alphas) == 0:
                return [], []
            W, sweeps = lasso_path(X, y, alphas[:-1], tol)
            w, count = lasso_warm(X, y, alphas[-1], W[-1] if W else 0 * X[0], tol)
            return [*W, w], [*sweeps, count]
    """,
    "own-descent": """
        def lasso_path(X, y, alphas, tol=1e-6):
            gram, pull = X.T @ X / len(y), X.T @ y / len(y)
            w, columns, counts = np.zeros(len(gram)), [], []
            for alpha in alphas:
                for count in range(1, 1001):
                    old = w.copy()
                    for j in range(len(w)):
                        rho = pull[j] - gram[j] @ w + gram[j, j] * w[j]
                        w[j] = np.sign(rho) * max(abs(rho) - alpha, 0) / (gram[j, j] + 1e-8)
                    if abs(w - old).max() <= tol:
                        break
                columns.append(w.copy())
                counts.append(count)
            return np.column_stack(columns).T, tuple(counts)
    """,
}

SOLVE = "v, _ = lasso_warm(Z, y - y.mean(), alpha, np.zeros(len(s)))"

FIT_LASSO = {
    "y-as-given": {"y - y.mean(), alpha": "y, alpha"},
    "guard": {"X.std(axis=0)": "X.std(axis=0) + 1e-8"},
    "guard-under-root": {"X.std(axis=0)": "np.sqrt(X.var(axis=0) + 1e-8)"},
    "guard-one-way": {"(X - mu) / s": "(X - mu) / (s + 1e-8)"},
    "stricter": {"len(s)))": "len(s)), tol=1e-12, max_sweeps=100_000)"},
    "other-start": {"np.zeros(len(s))": "np.linalg.lstsq(Z, y, rcond=None)[0]"},
    "start-at-ones": {"np.zeros(len(s))": "np.ones(len(s))"},
    "mean-residual": {"y.mean() - mu @ w": "np.mean(y - X @ w)"},
    "lists": {"return w, b": "return [w.tolist(), np.array(b)]"},
    "path-of-one": {SOLVE: "v = lasso_path(Z, y, np.array([alpha]))[0][0]"},
    "down-the-path": {
        SOLVE: "above = [a for a in log_grid(lambda_max(Z, y), 4, 0.1) if a > alpha]\n"
        "    v = lasso_path(Z, y, np.array([*above, alpha]))[0][-1]"
    },
    "scales-y-and-alpha": {
        "y - y.mean(), alpha,": "y / y.std(), alpha / y.std(),",
        "len(s)))": "len(s)), 1e-8)",
        "w = v / s": "w = v / s * y.std()",
    },
    "own-solver": """
        def lasso_cd(X, y, alpha, n_sweeps=500):
            w = np.zeros(X.shape[1])
            for _ in range(n_sweeps):
                for j, x in enumerate(X.T):
                    rho = np.mean(x * (y - X @ w)) + w[j]
                    w[j] = np.sign(rho) * max(abs(rho) - alpha, 0)
            return w

        def fit_lasso(X, y, alpha):
            centred = X - np.mean(X, 0)
            spread = np.sqrt(np.mean(centred**2, 0))
            w = lasso_cd(centred / spread, y - np.mean(y), alpha, 1000) / spread
            return w, float(np.mean(y) - np.sum(np.mean(X, 0) * w))
    """,
}

CV_LASSO = {
    # fit_lasso standardises again inside the fold, which undoes the leak.
    "standardises-twice": {
        "    rows =": "    X = (X - X.mean(axis=0)) / X.std(axis=0)\n    rows ="
    },
    "centres-y-first": {"    rows =": "    y = y - y.mean()\n    rows ="},
    "mask": {"np.delete(rows, held)": "~np.isin(rows, held)"},
    "training-rows-reversed": {"np.delete(rows, held)": "np.setdiff1d(rows, held)[::-1]"},
    "warm-path": """
        def cv_lasso(X, y, alphas, k):
            size, extra = divmod(len(y), k)
            table, stop = [], 0
            for fold in range(k):
                start, stop = stop, stop + size + (fold < extra)
                A, t = np.vstack([X[:start], X[stop:]]), np.r_[y[:start], y[stop:]]
                mean, spread = A.mean(axis=0), A.std(axis=0) + 1e-8
                W, _ = lasso_path((A - mean) / spread, t - t.mean(), alphas)
                predicted = np.array(W) @ ((X[start:stop] - mean) / spread).T + t.mean()
                table.append(((predicted - y[start:stop]) ** 2).mean(axis=1))
            return np.array(table)
    """,
    "labels-and-lists": """
        def fold_error(X, y, alpha, test):
            w, b = fit_lasso(X[~test], y[~test], alpha)
            misses = [t - np.dot(row, w) - b for row, t in zip(X[test], y[test])]
            return sum(miss**2 for miss in misses) / len(misses)

        def cv_lasso(X, y, alphas, k):
            labels = np.sort(np.arange(len(y)) % k)
            return [[fold_error(X, y, a, labels == f) for a in alphas] for f in range(k)]
    """,
    "alphas-outside": """
        def cv_lasso(X, y, alphas, k):
            parts = np.array_split(np.column_stack([X, y]), k)
            out = np.empty((len(alphas), k))
            for i, f in np.ndindex(out.shape):
                rest = np.concatenate(parts[:f] + parts[f + 1 :])
                w, b = fit_lasso(rest[:, :-1], rest[:, -1], alphas[i])
                out[i, f] = np.square(parts[f] @ np.append(w, -1) + b).mean()
            return out.T
    """,
}

ONE_SE_RULE = {
    "first-true": {"alphas[within].max()": "alphas[np.argmax(within)]"},
    "same-error": {".std(ddof=1) / np.sqrt(k)": ".std() / np.sqrt(k - 1)"},
    "difference": {"means <= means[best] + se": "means - means.min() <= se"},
    "guard": {"means[best] + se": "means[best] + se + 1e-8"},
    "corrects-afterwards": {
        ".std(ddof=1)": ".std() * np.sqrt(k / (k - 1))",
        "means <= means[best] + se": "means - means[best] <= se",
    },
    "near-ties": {"np.argmin(means)": "np.flatnonzero(means <= means.min() + 1e-12)[0]"},
    "array": {"alphas[best], alphas[within].max()": "alphas[[best, np.flatnonzero(within)[0]]]"},
    "statistics": """
        def one_se_rule(alphas, errors):
            import statistics

            columns = dict(zip(alphas.tolist(), errors.T.tolist()))
            best = min(columns, key=lambda a: (statistics.fmean(columns[a]), -a))
            at_best = columns[best]
            limit = statistics.fmean(at_best) + (statistics.variance(at_best) / len(at_best)) ** 0.5
            return best, max(a for a in columns if statistics.fmean(columns[a]) <= limit)
    """,
    "scan-with-default": """
        def one_se_rule(alphas, errors):
            curve = np.mean(errors, 0)
            bars = np.std(errors, 0, ddof=1) / errors.shape[0] ** 0.5
            low = list(curve).index(min(curve))
            for i in range(low):
                if curve[i] <= curve[low] + bars[low]:
                    return float(alphas[low]), float(alphas[i])
            return float(alphas[low]), float(alphas[low])
    """,
}

ALTERNATIVES = [
    Alternative(function, id, solution)
    for function, solutions in {
        "lambda_max": LAMBDA_MAX,
        "log_grid": LOG_GRID,
        "lasso_warm": LASSO_WARM,
        "lasso_path": LASSO_PATH,
        "fit_lasso": FIT_LASSO,
        "cv_lasso": CV_LASSO,
        "one_se_rule": ONE_SE_RULE,
    }.items()
    for id, solution in solutions.items()
]
