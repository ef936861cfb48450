"""A matplotlib backend that treats figures as Jupyter's does. It loads matplotlib only if used."""

import io
import sys
from typing import Any

import numpy as np
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from matplotlib.image import imsave

BACKEND = f"module://{__name__}"
MAX_FIGURES = 4  # of one cell
MAX_PIXELS = 900  # across or down
MARGIN = 0.1  # inches
QUICKLY = {"compress_level": 1}

_shown: list[Any] = []


def __getattr__(name: str) -> Any:
    if name != "FigureCanvas":
        raise AttributeError(name)
    return globals().setdefault(name, FigureCanvasAgg)  # pyplot also looks for it in `vars`


def show(*args: Any, **kwargs: Any) -> None:
    """`plt.show()`: the open figures become the cell's output, and are closed."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        _shown.extend(map(pyplot.figure, pyplot.get_fignums()[: MAX_FIGURES - len(_shown)]))
        pyplot.close("all")


def discard() -> None:
    """Close and forget the figures of the last cell."""
    show()
    _shown.clear()


def pictures() -> list[bytes]:
    """The present cell's figures, as PNG files."""
    show()
    return [_as_png(figure) for figure in _shown if figure.axes]


def _as_png(figure: Any) -> bytes:
    """Framed as by `bbox_inches="tight"`, which would draw every figure twice."""
    figure.set_dpi(min(figure.dpi, MAX_PIXELS / max(figure.get_size_inches())))
    (canvas := FigureCanvasAgg(figure)).draw()
    drawn, file = figure.get_tightbbox(), io.BytesIO()
    if all(figure.bbox_inches.contains(*corner) for corner in drawn.get_points()):
        frame = drawn.padded(MARGIN).extents * figure.dpi
        left, bottom, right, top = frame.round().astype(int).clip(0)
        pixels = np.asarray(canvas.buffer_rgba())[::-1][bottom:top, left:right][::-1]
        imsave(file, pixels, format="png", pil_kwargs=QUICKLY)
    else:
        figure.savefig(file, format="png", dpi="figure", bbox_inches="tight", pil_kwargs=QUICKLY)
    return file.getvalue()
