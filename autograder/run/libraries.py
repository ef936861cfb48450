"""Load an assignment's libraries once for a class, and not once for each student."""

import contextlib
import importlib
import io
import sys
from collections.abc import Iterable

# Each core gets a judge of its own, and a forked process must not inherit busy threads.
ONE_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


def preload(names: Iterable[str]) -> None:
    """Each is a module, or something in one. What fails to load is left for the code to find."""
    for name in names:
        module, _, attribute = name.rpartition(".")
        with contextlib.suppress(Exception):
            try:
                importlib.import_module(name)
            except ImportError:
                getattr(importlib.import_module(module), attribute)


def draw_once() -> None:
    """The first figure loads the backend, the fonts and the image library."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        return
    figure, axes = pyplot.subplots()
    axes.semilogx([1, 10], [0, 1], label="line")  # its ticks load the parser of formulas
    axes.legend()
    figure.savefig(io.BytesIO(), format="png")
    pyplot.close(figure)
