"""Sliders that redraw a chart, and leave a still of it wherever there is no kernel."""

import gc
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from lecturekit.style import SHOWN_WIDTH, Chart

# Discarded figures set off the garbage collector, and a slider would stutter while it walked
# through every imported library. Those stay for good, so it need not look at them.
gc.freeze()


def slider(label: str, values: Iterable[float], start: float) -> widgets.SelectionSlider:
    """A slider over `values`, which begins at the one nearest to `start`."""
    stops = list(values)
    return widgets.SelectionSlider(
        description=label,
        options=[(f"{float(f'{value:.4g}'):g}", value) for value in stops],
        value=min(stops, key=lambda value: abs(value - start)),
        layout={"width": "420px"},
    )


def buttons(options: Iterable[str], start: str) -> widgets.ToggleButtons:
    """A row of buttons, of which one is down."""
    return widgets.ToggleButtons(options=list(options), value=start, style={"button_width": "auto"})


class Explorer(widgets.VBox):
    """Controls above a chart. `draw` gets each control's value as the argument of that name."""

    def __init__(self, draw: Callable[..., Chart], **controls: widgets.ValueWidget) -> None:
        self._draw, self._controls = draw, controls
        # Swapping the bytes of one image does not flicker, as clearing an output would.
        self._image = widgets.Image(format="png", width=SHOWN_WIDTH)
        row = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self._image])
        for control in controls.values():
            control.observe(self._redraw, names="value")
        self._redraw()

    def _redraw(self, _change: object = None) -> None:
        self._chart = self._draw(**{name: each.value for name, each in self._controls.items()})
        self._image.value = self._chart.png()

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still, metadata = self._chart._repr_mimebundle_()
        return super()._repr_mimebundle_(**kwargs) | still, metadata
