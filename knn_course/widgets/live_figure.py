"""A figure that redraws when a control moves."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from knn_course import plots

Function = Callable[..., Any]


@dataclass(frozen=True)
class Control:
    """One input of a live figure. Make it with `slider` or `choice`."""

    kind: type
    label: str
    options: dict[str, Any]
    start: str

    def widget(self) -> Any:
        """Build the control. Its value is the text of the chosen option."""
        return self.kind(
            options=list(self.options),
            value=self.start,
            description=self.label,
            style={"description_width": "12em"},
            layout={"width": "34em", "max_width": "98%"},
        )


def slider(label: str, values: Iterable[Any], start: Any = None) -> Control:
    """A slider over a range, list or array of `values`, at `start` or else the first."""
    return _control(ipywidgets.SelectionSlider, label, values, start)


def choice(label: str, values: Iterable[Any], start: Any = None) -> Control:
    """A drop-down list of `values`. A dict gives the text to show for each value."""
    return _control(ipywidgets.Dropdown, label, values, start)


def _control(kind: type, label: str, values: Iterable[Any], start: Any) -> Control:
    options = values if isinstance(values, dict) else {_text(value): value for value in values}
    starts = [
        text for text, value in options.items() if start is None or _text(value) == _text(start)
    ]
    if not starts:
        raise ValueError(f"{label!r} cannot start at {start!r}: its options are {list(options)}.")
    return Control(kind, label, options, starts[0])


def _text(value: Any) -> str:
    # Rounding hides the 0.30000000000000004 and 2e-16 that arange and linspace leave.
    return f"{round(value, 12) + 0:g}" if isinstance(value, float) else str(value)


class LiveFigure:
    """The controls and picture behind `live`."""

    def __init__(
        self, draw: Function, alt: str, widths: Sequence[float], controls: dict[str, Control]
    ):
        self.draw, self.alt, self.widths, self.controls = draw, alt, widths, controls
        self.positions: list[Any] = []
        self.start = {name: control.start for name, control in controls.items()}
        self.png, self.html = self.render(self.start)

    def render(self, chosen: dict[str, str]) -> tuple[str, str]:
        """Draw for the chosen options. Return the PNG, and HTML of it with its caption."""
        values = {name: self.controls[name].options[text] for name, text in chosen.items()}
        with plt.rc_context(plots.STYLE):
            fig = Figure(figsize=(6.8, 4.2) if len(self.widths) == 1 else (9.6, 4.2))
            # Layout is slow and makes the axes jump about. So the first one is kept, and it
            # leaves room for tick labels to grow.
            roomy = ConstrainedLayoutEngine(w_pad=0.15, h_pad=0.08, rect=(0.02, 0, 0.98, 1))
            fig.set_layout_engine("none" if self.positions else roomy)
            axes = fig.subplots(1, len(self.widths), width_ratios=self.widths)
            caption = self.draw(axes, **values)
            for ax, position in zip(fig.axes, self.positions):
                ax.set_position(position)
            png = plots.encode_png(fig)
        self.positions = self.positions or [ax.get_position(original=True) for ax in fig.axes]
        settings = "; ".join(f"{self.controls[name].label}: {chosen[name]}" for name in chosen)
        text = escape(caption) if isinstance(caption, str) else ""
        paragraph = f'<p style="max-width:46em;line-height:1.4;white-space:pre-line">{text}</p>'
        return png, plots.image_tag(png, f"{self.alt} ({settings})") + paragraph

    def show(self) -> None:
        """Display the widgets, then a still picture that they hide wherever they run."""
        if get_ipython() is None:
            return
        inputs = {name: control.widget() for name, control in self.controls.items()}
        picture = ipywidgets.HTML(self.html)

        def redraw(change: object) -> None:
            try:
                _, picture.value = self.render({name: w.value for name, w in inputs.items()})
            except Exception as error:  # JupyterLab would log it out of sight.
                picture.value = escape(f"Cannot draw these settings: {error}")

        for widget in inputs.values():
            widget.observe(redraw, "value")
        # One output holding both would not do: on reopening, JupyterLab picks the dead widget.
        still = f"knn-still-{picture.model_id}"
        hide_still = ipywidgets.HTML(f"<style>.{still} {{display: none}}</style>")
        box = ipywidgets.VBox([*inputs.values(), picture, hide_still])
        view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        note = "<p><em>This is a still picture. Run the cell to get its controls.</em></p>"
        html = f'<div class="{still}">{self.html}{note}</div>'
        display({"text/html": html, "image/png": self.png, "text/plain": self.alt}, raw=True)


def live(
    draw: Function, alt: str, *, panels: int | Sequence[float] = 1, **controls: Control
) -> None:
    """Show a figure that calls ``draw(ax, **values)`` again whenever a control moves.

    `draw` gets an empty Axes and each control's value by name. A string that it returns is the
    caption. `alt` describes the figure for screen readers. For a row of Axes, which `draw` gets as
    an array, set `panels` to their number or their relative widths.

    Examples
    --------
    >>> def draw(ax, power):
    ...     ax.plot([x**power for x in range(10)])
    ...     return f"9 to the power {power} is {9**power}."
    >>> live(draw, "A rising curve.", power=slider("power", range(1, 6), start=2))
    """
    for name, control in controls.items():
        if not isinstance(control, Control):
            raise TypeError(f"{name} must be made by widgets.slider or widgets.choice.")
    widths = [1] * panels if isinstance(panels, int) else panels
    LiveFigure(draw, alt, widths, controls).show()
