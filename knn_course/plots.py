"""The course's figures, in one style that does not rely on telling colours apart.

Each drawing function draws on `ax`, or on a new figure without one, and returns the Axes.
"""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# Okabe and Ito's colour-blind-safe palette, then three of Paul Tol's, to make one for each digit.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#F0E442"),
    *("#332288", "#882255", "#999933"),
)
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "p")
INK = "#222222"

STYLE: dict[Any, Any] = {
    "figure.figsize": (6.4, 4.2),
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "axes.facecolor": "white",
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "image.cmap": "cividis",
    "legend.fontsize": 9,
    "legend.framealpha": 0.9,
}


def use_style() -> None:
    """Give every later matplotlib figure the course's style."""
    plt.rcParams.update(STYLE)


def scatter(
    X: ArrayLike,
    y: ArrayLike,
    feature_names: Sequence[str],
    *,
    ax: Axes | None = None,
    title: str = "",
    classes: ArrayLike | None = None,
    legend: bool = True,
) -> Axes:
    """Draw rows of two features, each class in its own colour and marker.

    The i-th class in sorted order gets ``COLOURS[i]`` and ``MARKERS[i]``. If `y` lacks some class,
    list them all in `classes` to keep the colours of other figures.
    """
    X, y = _labelled_points(X, y, feature_names)
    classes = _classes(y, classes)
    ax = ax or plt.subplots()[1]
    for label, colour, marker in zip(classes, COLOURS, MARKERS):
        name = label if isinstance(label, str) else f"class {label}"
        across, up = X[y == label].T
        ax.scatter(
            across, up, _marker_area(X), colour, marker=marker, ec="white", lw=0.5, label=name
        )
    ax.set(xlabel=feature_names[0], ylabel=feature_names[1], title=title)
    if legend:
        ax.legend()
    return ax


def neighbours(
    X: ArrayLike,
    y: ArrayLike,
    feature_names: Sequence[str],
    query: ArrayLike,
    indices: ArrayLike,
    *,
    ax: Axes | None = None,
    title: str = "",
    classes: ArrayLike | None = None,
    legend: bool = True,
) -> Axes:
    """Draw a `scatter` with `query` as a star, joined to the rows at `indices`, which are ringed.

    For lengths on the page to be true distances, follow it with ``ax.set_aspect("equal")``.
    """
    query = np.ravel(query)
    if query.shape != (2,):
        raise ValueError(f"query must be one point with 2 features, not {query.size} numbers.")
    ax = scatter(X, y, feature_names, ax=ax, title=title, classes=classes, legend=False)
    X = np.asarray(X, dtype=float)
    ends = X[np.ravel(indices).tolist()]
    ax.add_collection(LineCollection([[query, end] for end in ends], color=INK, lw=1, zorder=0.9))
    ax.scatter(
        ends[:, 0], ends[:, 1], 3 * _marker_area(X), fc="none", ec=INK, lw=1, label="neighbour"
    )
    ax.scatter(
        query[0], query[1], 220, INK, marker="*", ec="white", lw=0.7, zorder=3, label="query"
    )
    if legend:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, labelspacing=0.9)
    return ax


def decision_boundary(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    feature_names: Sequence[str],
    *,
    ax: Axes | None = None,
    title: str = "",
    classes: ArrayLike | None = None,
    legend: bool = True,
    resolution: int = 300,
) -> Axes:
    """Tint the plane by what a fitted `model` predicts, under a `scatter` of `X` and `y`.

    `model` is anything with ``predict``. Give a Pipeline that scales its input, and the axes stay
    in the units of `X`. It is asked about ``resolution ** 2`` points.
    """
    X, y = _labelled_points(X, y, feature_names)
    margin = 0.06 * np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1 + abs(X[0]))
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    centres = np.linspace(low, high, 2 * resolution + 1)[1::2]
    grid = np.stack(np.meshgrid(*centres.T), axis=-1).reshape(-1, 2)
    if hasattr(model, "feature_names_in_"):
        grid = pd.DataFrame(grid, columns=model.feature_names_in_)
    predicted = np.asarray(model.predict(grid))

    known = np.union1d(y, getattr(model, "classes_", y))
    classes = _classes(np.union1d(known, predicted), classes)
    tints = 0.72 + 0.28 * to_rgba_array(COLOURS)
    regions = tints[np.searchsorted(classes, predicted)].reshape(resolution, resolution, 4)
    ax = scatter(X, y, feature_names, ax=ax, title=title, classes=classes, legend=legend)
    extent = (low[0], high[0], low[1], high[1])
    ax.imshow(regions, extent=extent, origin="lower", aspect="auto", interpolation="bilinear")
    return ax


def validation_curve(
    ks: ArrayLike,
    scores: ArrayLike,
    *,
    ax: Axes | None = None,
    title: str = "",
    label: str = "validation",
    xlabel: str = "number of neighbours, k",
    ylabel: str = "accuracy (fraction correct)",
    best: float | None = None,
    log_x: bool = False,
) -> Axes:
    """Draw the mean of `scores` (one row a k, one column a fold) ± one standard error.

    With one score a k there are no error bars. Call it again on the same `ax` to add a curve in
    the next colour and marker. `best` marks one k with a dotted line.
    """
    ks, scores = np.asarray(ks), np.asarray(scores, dtype=float)
    if scores.ndim not in (1, 2) or len(scores) != len(ks):
        raise ValueError(
            f"scores needs one row for each of {len(ks)} ks, not shape {scores.shape}."
        )
    folds = pd.DataFrame(scores)
    errors = folds.sem(axis=1, skipna=False) if folds.shape[1] > 1 else None
    ax = ax or plt.subplots()[1]
    turn = len(ax.containers) % len(COLOURS)
    style: dict[str, Any] = {"color": COLOURS[turn], "marker": MARKERS[turn], "markersize": 5}
    means = folds.mean(axis=1, skipna=False)
    ax.errorbar(ks, means, errors, elinewidth=0.8, capsize=2, label=label, **style)
    if best is not None:
        ax.axvline(best, color=INK, linestyle=":", label=f"best: {best:g}")
    if log_x:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title or ax.get_title())
    ax.legend()
    return ax


def show(fig: Figure | Axes, alt: str) -> None:
    """Display a figure (or the figure of an Axes) with `alt` for screen readers, and close it.

    Outside a notebook it only closes the figure.
    """
    if not alt.strip():
        raise ValueError("alt must say what the figure shows, for readers who cannot see it.")
    figure: Any = fig.figure
    if get_ipython() is not None:
        png = encode_png(figure)
        # JupyterLab and nbconvert ignore alt text in a PNG's metadata, so they get an <img> too.
        bundle = {"text/html": image_tag(png, alt), "image/png": png, "text/plain": alt}
        display(bundle, metadata={"image/png": {"alt": alt}}, raw=True)
    plt.close(figure)


def encode_png(fig: Figure) -> str:
    """Render a figure on opaque white, so that it reads in a dark theme, as a base64 PNG."""
    buffer = BytesIO()
    fig.savefig(buffer, format="png", facecolor="white", transparent=False)
    return b64encode(buffer.getvalue()).decode()


def image_tag(png: str, alt: str) -> str:
    """Wrap a base64 PNG and its alt text as HTML."""
    return f'<img src="data:image/png;base64,{png}" alt="{escape(alt)}" style="max-width:100%">'


def _labelled_points(
    X: ArrayLike, y: ArrayLike, feature_names: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or X.shape[1] != 2 or len(X) == 0:
        raise ValueError(f"X must have some rows and exactly 2 columns, not shape {X.shape}.")
    if not np.isfinite(X).all():
        raise ValueError("X has missing or infinite values. Drop or fill them before drawing.")
    if y.shape != (len(X),):
        raise ValueError(f"y must have one label for each of {len(X)} rows, not shape {y.shape}.")
    if isinstance(feature_names, str) or len(feature_names) != 2:
        raise ValueError(f"feature_names must name the 2 axes, not {feature_names!r}.")
    return X, y


def _marker_area(X: np.ndarray) -> float:
    return np.clip(4000 / len(X), 30, 90)


def _classes(labels: np.ndarray, classes: ArrayLike | None) -> np.ndarray:
    classes = np.unique(labels if classes is None else classes)
    if len(classes) > len(COLOURS):
        raise ValueError(f"Cannot tell {len(classes)} classes apart; the most is {len(COLOURS)}.")
    if left_out := np.setdiff1d(labels, classes).tolist():
        raise ValueError(f"classes leaves out {left_out}.")
    return classes
