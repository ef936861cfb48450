"""The one place where the supported versions of scikit-learn need different calls."""

import sklearn


def grid_points(count: int) -> dict[str, int]:
    """The argument that has `lasso_path` choose `count` penalties. Version 1.9 renamed it."""
    version = tuple(int(part) for part in sklearn.__version__.split(".")[:2])
    return {"alphas" if version >= (1, 9) else "n_alphas": count}
