"""A matplotlib backend that treats figures as Jupyter's does. It loads matplotlib only if used."""

import io
import sys
from typing import Any

BACKEND = f"module://{__name__}"
MAX_FIGURES = 4  # of one cell
MAX_PIXELS = 900  # across or down
MARGIN = 0.1  # inches

_shown: list[Any] = []


def __getattr__(name: str) -> Any:
    if name != "FigureCanvas":
        raise AttributeError(name)
    from matplotlib.backends.backend_agg import FigureCanvasAgg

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
    files = []
    for figure in filter(lambda figure: figure.axes, _shown):
        file, dpi = io.BytesIO(), min(figure.dpi, MAX_PIXELS / max(figure.get_size_inches()))
        # "tight" draws the figure twice, which only one that lays itself out needs.
        box = "tight" if figure.get_layout_engine() else figure.get_tightbbox().padded(MARGIN)
        figure.savefig(
            file, format="png", dpi=dpi, bbox_inches=box, pil_kwargs={"compress_level": 1}
        )
        files.append(file.getvalue())
    return files
