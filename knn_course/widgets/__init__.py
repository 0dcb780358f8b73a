"""Figures that redraw when a control moves: `live`, and the ready figures built on it."""

from knn_course.widgets.live_figure import LiveFigure, choice, live, slider
from knn_course.widgets.ready import (
    add_noise,
    explore_boundary,
    move_query,
    move_threshold,
    stretch_feature,
)
from knn_course.widgets.student_code import attempt

__all__ = [
    "LiveFigure",
    "add_noise",
    "attempt",
    "choice",
    "explore_boundary",
    "live",
    "move_query",
    "move_threshold",
    "slider",
    "stretch_feature",
]
