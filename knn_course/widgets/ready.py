"""Live figures that several lessons, or a student's own experiments, can use."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import datasets, plots
from knn_course.datasets import Dataset
from knn_course.reference import KNNClassifier
from knn_course.widgets.live_figure import Function, choice, live, slider
from knn_course.widgets.student_code import attempt


def _two_features(data: Dataset) -> Dataset:
    if data.X.shape[1] != 2:
        raise ValueError(f"Cannot draw {data.X.shape[1]} features. Pick 2: data.columns(0, 1).")
    return data


def move_query(
    data: Dataset | None = None,
    *,
    query: ArrayLike | None = None,
    k: int = 3,
    scale: bool = False,
    nearest_neighbors: Function | None = None,
    majority_vote: Function | None = None,
) -> None:
    """Move a query over two features (the five points by default); watch its neighbours vote.

    With `scale`, the search is on standardised features and the axes keep their units.
    """
    query = (2.5, 2.5) if data is None and query is None else query
    data = _two_features(data or datasets.five_points())
    start = np.median(data.X, axis=0) if query is None else np.ravel(query).astype(float)
    scaler = StandardScaler(with_mean=scale, with_std=scale).fit(data.X)
    Z, classes = scaler.transform(data.X), np.unique(data.y)
    stops = [
        np.union1d(MaxNLocator(80, steps=[1, 2, 5]).tick_values(c.min(), c.max()), first)
        for c, first in zip(data.X.T, start)
    ]

    def draw(axes: Any, across: float, up: float, k: int) -> str:
        point = np.round([across, up], 12)
        z = scaler.transform([point])
        (ranked,), (order,) = KNNClassifier(len(Z)).fit(Z, data.y).kneighbors(z)
        by_row = ranked[order.argsort()]
        (rows, _), search_note = attempt(
            nearest_neighbors, Z, z[0], k,
            expected=(order[:k], ranked[:k]),
            name="nearest_neighbors",
            usable=lambda found: np.isin(found[0], order).all(),
            # Rounding may order equally distant rows either way.
            agrees=lambda found: np.allclose([by_row[found[0]], found[1]], ranked[:k]),
        )  # fmt: skip
        voters = data.y[rows]
        winner, vote_note = attempt(
            majority_vote, voters,
            expected=KNNClassifier(k).fit(Z[rows], voters).predict(z)[0],
            name="majority_vote",
            usable=lambda label: label in classes,
        )  # fmt: skip
        plots.neighbours(data.X, data.y, data.feature_names, point, rows, ax=axes[0])
        axes[0].set_aspect(scaler.scale_[0] / scaler.scale_[1] if scale else 1, "datalim")
        votes = (voters == classes[:, None]).sum(axis=1)
        axes[1].bar(classes.astype(str), votes, width=0.6, color=plots.COLOURS)
        axes[1].set(xlabel=data.target_name, ylabel="votes", ylim=(0, k))
        axes[1].set_title(f"predicted {data.target_name}: {winner}")
        axes[1].yaxis.set_major_locator(MaxNLocator(5, integer=True))
        tally = ", ".join(f"{c} gets {n}" for c, n in zip(classes, votes))
        return (
            f"Votes by {data.target_name}: {tally}. Prediction: {winner}.{search_note}{vote_note}"
        )

    live(
        draw,
        "A query point joined to its nearest neighbours, beside a bar chart of their votes.",
        panels=(2, 1),
        across=slider(data.feature_names[0], stops[0], start[0]),
        up=slider(data.feature_names[1], stops[1], start[1]),
        k=slider("neighbours, k", range(1, min(len(Z), max(k, 25)) + 1), k),
    )


def explore_boundary(train: Dataset | None = None, test: Dataset | None = None) -> None:
    """Change k, the weights and the metric over a decision boundary on standardised features.

    The default is the penguin bills' split. With `test`, the caption scores those rows too.
    """
    if train is None:
        train, test = datasets.penguin_bills().split()
    ks = [k for k in (1, 2, 3, 5, 7, 9, 15, 25, 51, 101) if k < len(train.y)] + [len(train.y)]

    def draw(ax: Axes, k: int, weights: str, metric: str) -> str:
        model = make_pipeline(StandardScaler(), KNNClassifier(k, weights=weights, metric=metric))
        model.fit(train.X, train.y)
        # A large k costs more a point, and its smooth boundary needs fewer points.
        resolution = min(100, int((250_000 / k) ** 0.5))
        plots.decision_boundary(
            model, train.X, train.y, train.feature_names, ax=ax, resolution=resolution
        )
        held_out = f", {model.score(test.X, test.y):.3f} on held-out rows" if test else ""
        return f"Accuracy: {model.score(train.X, train.y):.3f} on the training rows{held_out}."

    live(
        draw,
        "Training rows over regions tinted by the class that the model predicts there.",
        k=slider("neighbours, k", ks, min(5, ks[-1])),
        weights=choice("weights", ["uniform", "distance", "distance_squared"]),
        metric=choice("metric", ["euclidean", "manhattan", "chebyshev"]),
    )


def stretch_feature(data: Dataset | None = None, *, standardize: Function | None = None) -> None:
    """Multiply the second of two features (penguin bills by default), with or without scaling."""
    train, test = _two_features(data or datasets.penguin_bills()).split()

    def draw(ax: Axes, factor: float, scaled: bool) -> str:
        A, B = train.X * [1, factor], test.X * [1, factor]
        names, note = [train.feature_names[0], f"{train.feature_names[1]} × {factor:g}"], ""
        if scaled:
            scaler = StandardScaler().fit(A)
            expected = scaler.transform(A), scaler.transform(B)
            (A, B), note = attempt(standardize, A, B, expected=expected, name="standardize")
            names = [f"{name}, standardised" for name in names]
        model = KNNClassifier(5).fit(A, train.y)
        plots.decision_boundary(model, A, train.y, names, ax=ax, resolution=100)
        return f"Accuracy on held-out rows with k = 5: {model.score(B, test.y):.3f}.{note}"

    live(
        draw,
        "Decision regions when the feature on the vertical axis is measured in another unit.",
        factor=slider("multiply the vertical by", [0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100, 1000], 1),
        scaled=choice("features", {"as they are": False, "standardised": True}),
    )


def add_noise(data: Dataset | None = None, *, relative_contrast: Function | None = None) -> None:
    """Add columns of noise to standardised data (penguin bills by default); watch distances."""
    train, test = (data or datasets.penguin_bills()).split()
    counts = [0, 1, 2, 5, 10, 20, 50, 100, 200, 500]
    scaler, rng = StandardScaler().fit(train.X), np.random.default_rng(0)
    A, B = (
        np.hstack([scaler.transform(part.X), rng.normal(size=(len(part.X), counts[-1]))])
        for part in (train, test)
    )

    # A row with an exact twin has infinite contrast, so follow the first one without.
    nearest, _ = KNNClassifier(1).fit(train.X, train.y).kneighbors(test.X)
    row = np.argmax(nearest > 0)

    def draw(ax: Axes, noise: int) -> str:
        width = train.X.shape[1] + noise
        accuracy = KNNClassifier(5).fit(A[:, :width], train.y).score(B[:, :width], test.y)
        everyone = KNNClassifier(len(A)).fit(A[:, :width], train.y)
        (ranked,), (rows,) = everyone.kneighbors(B[[row], :width])
        contrast, note = attempt(
            relative_contrast, ranked[rows.argsort()],
            expected=ranked[-1] / ranked[0] - 1,
            name="relative_contrast",
        )  # fmt: skip
        same, shares = train.y[rows] == test.y[row], ranked / ranked[-1]
        edges = np.linspace(0, 1, 51)
        groups = {"the same": (same, ""), "another": (~same, "////")}
        for (which, (members, hatch)), colour in zip(groups.items(), plots.COLOURS):
            heights, label = np.histogram(shares[members], edges)[0], f"{which} {train.target_name}"
            ax.stairs(
                heights, edges, fill=True, fc=(colour, 0.5), ec=colour, hatch=hatch, label=label
            )
        ax.set(xlabel="distance from one held-out row (farthest = 1)", ylabel="training rows")
        ax.legend(loc="upper left")
        return (
            f"Relative contrast for this row: {contrast:.2f}. "
            f"Accuracy on all held-out rows with k = 5: {accuracy:.3f}.{note}"
        )

    live(
        draw,
        "Histograms of the distances from one row to rows of its own class and of other classes.",
        noise=slider("noise columns", counts),
    )


def move_threshold(
    y_true: ArrayLike,
    scores: ArrayLike,
    positive: Any,
    *,
    precision_recall: Function | None = None,
) -> None:
    """Flag the rows whose score (0 to 1) reaches a threshold; watch precision and recall.

    `positive` is the label that `scores` are for. ``precision_recall(actual, flagged)`` gets two
    arrays of 0 and 1, and returns (precision, recall); with nothing flagged, precision is 0.
    """
    actual, scores = np.asarray(y_true) == positive, np.asarray(scores, dtype=float)
    if scores.shape != actual.shape or not ((scores >= 0) & (scores <= 1)).all():
        raise ValueError("scores must hold one number from 0 to 1 for each label in y_true.")
    if not actual.any():
        raise ValueError(f"No label in y_true is {positive!r}.")

    def draw(ax: Axes, threshold: float) -> str:
        flagged = scores.round(12) >= threshold
        (_, false_alarms), (missed, caught) = confusion_matrix(actual, flagged, labels=[0, 1])
        rates = precision_recall_fscore_support(actual, flagged, average="binary", zero_division=0)
        (precision, recall), note = attempt(
            precision_recall, actual.astype(int), flagged.astype(int),
            expected=rates[:2],
            name="precision_recall",
        )  # fmt: skip
        heights = actual + np.random.default_rng(0).uniform(-0.35, 0.35, len(actual))
        names = [f"score for {positive} (0 to 1)", "true label"]
        plots.scatter(np.column_stack([scores, heights]), actual, names, ax=ax, legend=False)
        ax.axvspan(threshold, 1.03, color=plots.INK, alpha=0.08, lw=0)
        ax.axvline(threshold, color=plots.INK)
        ax.set(xlim=(-0.03, 1.03), title="rows on or right of the line are flagged")
        ax.set_yticks([0, 1], [f"not {positive}", str(positive)], rotation=90, va="center")
        return (
            f"Caught: {caught}. Missed: {missed}. False alarms: {false_alarms}. "
            f"Precision {precision:.2f}, recall {recall:.2f}.{note}"
        )

    live(
        draw,
        "Each row's score, grouped by true label, with a vertical line at the threshold.",
        threshold=slider("threshold", np.arange(101) / 100, 0.5),
    )
