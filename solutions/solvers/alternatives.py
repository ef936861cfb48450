"""Right solutions, written in other ways. Each must earn every point and pass every check."""

from autograder.authoring import Alternative

FORMULA = "np.sign(z) * np.maximum(np.abs(z) - t, 0.0)"

THRESHOLD = {
    "clip": {FORMULA: "z - np.clip(z, -t, t)"},
    "two-ramps": {FORMULA: "np.maximum(z - t, 0) + np.minimum(z + t, 0)"},
    "nested-where": {FORMULA: "np.where(z > t, z - t, np.where(z < -t, z + t, 0))"},
    "select": {FORMULA: "np.select([z >= t, z <= -t], [z - t, z + t], default=0.0)"},
    "copysign": {FORMULA: "np.copysign(np.clip(abs(z) - t, 0, None), z)"},
    "median": {FORMULA: "np.median([z - t, 0 * z, z + t], axis=0)"},
    "sign-by-division": {"np.sign(z)": "z / np.where(z == 0, 1, np.abs(z))"},
    "booleans": {FORMULA: "(z > t) * (z - t) + (z < -t) * (z + t)"},
    "vectorize": """
        @np.vectorize
        def soft_threshold(z, t):
            if abs(z) <= t:
                return 0.0
            return float(z - t if z > 0 else z + t)
    """,
    "masks": """
        def soft_threshold(z, t):
            z = np.asarray(z, dtype=float)
            out = np.zeros_like(z)
            out[z > t] = z[z > t] - t
            out[z < -t] = z[z < -t] + t
            return out if out.ndim else float(out)
    """,
    "lists": """
        def soft_threshold(z, t):
            if np.ndim(z) > 0:
                return [soft_threshold(value, t) for value in z]
            if z > t:
                return z - t
            elif z < -t:
                return z + t
            return 0
    """,
    "ratio": """
        def soft_threshold(z, t):
            size = np.abs(z)
            return np.where(size > t, z * (1 - t / size), 0.0)
    """,
    "lambda": "soft_threshold = lambda z, t: np.sign(z) * np.fmax(np.abs(z) - t, 0)",
}


def stopping(condition: str) -> dict[str, str]:
    return {
        "for j in range(p):": "w_old = w.copy()\n        for j in range(p):",
        "    return w": f"        if {condition}:\n            break\n    return w",
    }


LASSO = {
    "early-stop": stopping("np.max(np.abs(w - w_old)) <= 1e-6"),
    "early-stop-norm": stopping("np.linalg.norm(w - w_old) < 1e-8"),
    "early-stop-allclose": stopping("np.allclose(w, w_old, rtol=0, atol=1e-6)"),
    "early-stop-strict": stopping("np.max(np.abs(w - w_old)) < 1e-6"),
    "early-stop-exact": stopping("np.array_equal(w, w_old)"),
    "early-stop-length": stopping("np.linalg.norm(w - w_old) <= 1e-6"),
    "early-stop-sum": stopping("np.sum(np.abs(w - w_old)) <= 1e-6"),
    "guard": {"/ scale[j]": "/ (scale[j] + 1e-8)"},
    "tiny-guard": {"/ scale[j]": "/ (scale[j] + 1e-12)"},
    "skips-constant-columns": {"range(p)": "np.flatnonzero(scale > 1e-8)"},
    "variance": {"(X**2).sum(axis=0) / N": "X.var(axis=0)"},
    "centres-again": {
        "N, p = X.shape": "X, y = X - X.mean(axis=0), y - y.mean()\n    N, p = X.shape"
    },
    "divides-first": {"(rho, alpha) / scale[j]": "(rho / scale[j], alpha / scale[j])"},
    "prints": {"    return w": '        print("sweep done:", w)\n    return w'},
    "gram": """
        def lasso_cd(X, y, alpha, n_sweeps=500):
            gram, target = X.T @ X / len(y), X.T @ y / len(y)
            w = np.zeros(X.shape[1])
            for _ in range(n_sweeps):
                for j, row in enumerate(gram):
                    w[j] = 0
                    w[j] = soft_threshold(target[j] - row @ w, alpha) / row[j]
            return w
    """,
    "residual": """
        def lasso_cd(X, y, alpha, n_sweeps=500, tol=1e-6):
            n, d = X.shape
            beta = np.zeros(d)
            residual = y.astype(float)
            for sweep in range(n_sweeps):
                biggest = 0.0
                for k in range(d):
                    column = X[:, k]
                    residual += column * beta[k]
                    new = soft_threshold(column @ residual, n * alpha) / (column @ column)
                    biggest = max(biggest, abs(new - beta[k]))
                    beta[k] = new
                    residual -= column * new
                if biggest < tol:
                    break
            return beta
    """,
    "other-columns": """
        def lasso_cd(X, y, alpha, n_sweeps=500):
            w = np.zeros((X.shape[1], 1))
            for _ in range(n_sweeps):
                for j in range(len(w)):
                    rest = y[:, None] - np.delete(X, j, axis=1) @ np.delete(w, j, axis=0)
                    rho = np.mean(X[:, [j]] * rest)
                    w[j] = soft_threshold(rho, alpha) / np.mean(X[:, j] ** 2)
            return w.ravel()
    """,
    "lists": """
        def lasso_cd(X, y, alpha, n_sweeps=500):
            columns, residual, n = X.T.tolist(), y.tolist(), len(y)
            w = [0.0] * len(columns)
            for _ in range(n_sweeps):
                for j, x in enumerate(columns):
                    square = sum(a * a for a in x) / n
                    rho = sum(a * r for a, r in zip(x, residual)) / n + square * w[j]
                    if rho > alpha:
                        new = (rho - alpha) / square
                    elif rho < -alpha:
                        new = (rho + alpha) / square
                    else:
                        new = 0
                    residual = [r - a * (new - w[j]) for a, r in zip(x, residual)]
                    w[j] = new
            return w
    """,
    "class": """
        class Lasso:
            def __init__(self, X, y, alpha):
                self.X, self.y, self.alpha = X, y, alpha
                self.coef = np.zeros(X.shape[1])

            def sweep(self):
                for j, x in enumerate(self.X.T):
                    step = x @ (self.y - self.X @ self.coef) / (x @ x)
                    self.coef[j] = soft_threshold(self.coef[j] + step, self.alpha / np.mean(x * x))


        def lasso_cd(X, y, alpha, n_sweeps=500):
            model = Lasso(X, y, alpha)
            for _ in range(n_sweeps):
                model.sweep()
            return model.coef
    """,
    "rescales-and-compensates": """
        def lasso_cd(X, y, alpha, n_sweeps=500):
            s = X.std(axis=0)
            Z, v = X / s, np.zeros(len(s))
            done = 0
            while done < n_sweeps:
                for j in range(len(s)):
                    v[j] = soft_threshold(v[j] + np.mean(Z[:, j] * (y - Z @ v)), alpha / s[j])
                done += 1
            return v / s
    """,
}

SOLVE = "np.linalg.solve(Z.T @ Z + lam * np.eye(p), Z.T @ centred)"

RIDGE = {
    "guard": {"X.std(axis=0)": "X.std(axis=0) + 1e-8"},
    "tiny-guard": {"X.std(axis=0)": "np.maximum(X.std(axis=0), 1e-12)"},
    "variance-guard": {"X.std(axis=0)": "np.sqrt(X.var(axis=0) + 1e-8)"},
    "jitter": {"lam * np.eye(p)": "(lam + 1e-8) * np.eye(p)"},
    "inverse": {SOLVE: "np.linalg.inv(Z.T @ Z + lam * np.identity(p)) @ Z.T @ centred"},
    "pseudo-inverse": {SOLVE: "np.linalg.pinv(Z.T @ Z + lam * np.eye(p)) @ Z.T @ y"},
    "averaged": {SOLVE: "np.linalg.solve((Z.T @ Z + lam * np.eye(p)) / len(y), Z.T @ y / len(y))"},
    "correlations": {"Z.T @ Z": "len(y) * np.atleast_2d(np.corrcoef(X.T))"},
    "one-pass-variance": {"X.std(axis=0)": "np.sqrt((X**2).mean(axis=0) - mu**2)"},
    "mean-residual": {"y.mean() - mu @ w": "np.mean(y - X @ w)"},
    "lists": {"return w, b": "return [w.tolist(), float(b)]"},
    "zero-dimensional": {"return w, b": "return w, np.array(b)"},
    "svd": """
        def fit_ridge(X, y, lam):
            mean, sd = np.mean(X, 0), np.std(X, 0)
            U, d, Vt = np.linalg.svd((X - mean) / sd, full_matrices=False)
            w = Vt.T @ (d / (d**2 + lam) * (U.T @ (y - np.mean(y)))) / sd
            return w, np.mean(y) - np.dot(mean, w)
    """,
    "extra-rows": """
        def fit_ridge(X, y, lam):
            p = X.shape[1]
            A = np.vstack([X - X.mean(axis=0), np.sqrt(lam) * np.diag(X.std(axis=0))])
            w, *_ = np.linalg.lstsq(A, np.r_[y - y.mean(), np.zeros(p)], rcond=None)
            return w, (y - X @ w).mean()
    """,
    "column-of-ones": """
        def fit_ridge(X, y, lam):
            A = np.c_[np.ones(len(X)), X]
            penalty = lam * np.diag(np.r_[0, X.var(axis=0)])
            theta = np.linalg.solve(A.T @ A + penalty, A.T @ y)
            return theta[1:], theta[0]
    """,
    "class": """
        from collections import namedtuple

        Fit = namedtuple("Fit", "w b")


        class Scaler:
            def __init__(self, X):
                self.mean, self.scale = X.mean(axis=0), X.std(axis=0)

            def transform(self, X):
                return (X - self.mean) / self.scale


        def fit_ridge(X, y, lam):
            scaler = Scaler(X)
            Z = scaler.transform(X)
            values, vectors = np.linalg.eigh(Z.T @ Z)
            w = vectors @ (vectors.T @ Z.T @ y / (values + lam)) / scaler.scale
            return Fit(w, y.mean() - scaler.mean @ w)
    """,
}

ALTERNATIVES = [
    Alternative(function, id, solution)
    for function, ways in [("soft_threshold", THRESHOLD), ("lasso_cd", LASSO), ("fit_ridge", RIDGE)]
    for id, solution in ways.items()
]
