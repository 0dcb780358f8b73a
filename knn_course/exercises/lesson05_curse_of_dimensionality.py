"""Exercises of lesson 05: the curse of dimensionality."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom
from knn_course.exercises.judge.slips import close

RELATIVE_CONTRAST = Exercise(
    "relative_contrast",
    returns="one number: the gap between the farthest and the nearest, relative to the nearest",
    hints=(
        "Only two of the distances matter. Which two?",
        "The distances are in no order, so the first need not be the nearest. Arrays have "
        "methods that find their smallest and largest values.",
        "Find the smallest and the largest distance. Work out the gap between them first, and "
        "then divide that gap by the smallest.",
    ),
)

CUBE_EDGE = Exercise(
    "cube_edge",
    returns="the edge of the cube whose volume is `fraction`",
    hints=(
        "A square has area 0.25. How do you find its edge? And for a cube of volume 0.125?",
        "A square root undoes the power 2, and is itself the power 1/2. Which power undoes d?",
        "Raise the fraction to the power that undoes `n_features`. Python works out `**` before "
        "`/`, so that power needs brackets.",
    ),
)

SEPARATION_SCORES = Exercise(
    "separation_scores",
    returns="one score from 0 to 1 for each column of `X`, in column order",
    hints=(
        "Get the worked example right for one column first. The top and the bottom of the "
        "fraction are separate jobs.",
        "With `axis=0`, a mean or a sum gives one value for each column, so you need to loop only "
        "over the classes. Each class adds one term to the top.",
        "Find the column means, and from them the bottom. For each class, pick its rows and add "
        "its size times the squared gap between its means and the column means. Divide at the "
        "end, except in columns whose bottom is 0.",
    ),
    symptoms=(
        Symptom(
            "Your scores are right except for constant columns, which have to score 0.",
            lambda t: (
                not (varies := np.ptp(t.inputs["X"], axis=0) > 0).all()
                and varies.any()
                and close(t.got[varies], t.want[varies])
            ),
        ),
        Symptom(
            "Some of your scores are enormous, so their bottom is nearly 0. Gaps from a mean "
            "cancel unless each is squared before they are added.",
            lambda t: t.got.shape == t.want.shape and np.nanmax(abs(t.got)) > 1e12,
        ),
        Symptom(
            "Constant columns are left out of your result. Each keeps its place and scores 0.",
            lambda t: close(t.got, t.want[np.ptp(t.inputs["X"], axis=0) > 0]),
        ),
    ),
)


class _NotAList(TypeError):
    """The answer called `score` with something other than a list of columns."""


def _select(answer: Callable[..., Any], alone: Any, together: Any, n_keep: int) -> Any:
    def score(columns: Iterable[int]) -> float:
        if not np.iterable(columns):
            raise _NotAList
        team = sorted(set(columns))
        return float(sum(alone[team]) + sum(together[pair] for pair in combinations(team, 2)))

    try:
        return answer(score, len(alone), n_keep)
    except _NotAList:
        return "score was not given a list"


FORWARD_SELECTION = Exercise(
    "forward_selection",
    returns="a list of `n_keep` different column numbers, in the order in which they were chosen",
    call=_select,
    shown_as="# score(columns) adds alone[c] for each column, and together[c, d] for each pair.\n"
    "forward_selection(score, len(alone), n_keep)",
    hints=(
        "Follow the table in the lesson. There is a loop over rounds, and inside it a loop over "
        "the columns that are still unused.",
        "To try a column, score a new list: the chosen columns and that one. Joining two lists "
        "with `+` makes a new list, whereas `.append` changes the old one.",
        "In each round, list the unused columns in order, score each along with those already "
        "chosen, find the first best score, and add the column that earned it (not its position "
        "in your list). Start every round's comparison afresh.",
    ),
    symptoms=(
        Symptom(
            "You choose the same column more than once. Only unused columns are candidates.",
            lambda t: (
                t.got.shape == t.want.shape
                and t.got.dtype.kind == "i"
                and len(set(t.got)) < len(t.got)
                and all(column in t.want for column in t.got)
            ),
        ),
        Symptom(
            "You return more than `n_keep` columns. Each round adds exactly one, after all the "
            "candidates have been tried.",
            lambda t: t.got.ndim == 1 and len(t.got) > len(t.want),
        ),
        Symptom(
            "You find the right columns, but not in the order in which the rounds choose them.",
            lambda t: close(np.sort(t.got), np.sort(t.want)),
        ),
        Symptom(
            "You start well but return fewer than `n_keep` columns. Do every round, even when "
            "the score goes down.",
            lambda t: len(t.got) < len(t.want) and close(t.got, t.want[: len(t.got)]),
        ),
    ),
)

COMPONENTS_NEEDED = Exercise(
    "components_needed",
    returns="the fewest components that hold at least `share` of the total variance",
    hints=(
        "To fill a bucket with as few jugs as possible, which jug do you pour first?",
        "`np.sort` returns a sorted copy, smallest first, and the slice `[::-1]` reverses an "
        "array. `share` is a fraction of the total, not an amount of variance.",
        "Order the variances from the largest down and keep a running total. Find the first place "
        "where it reaches the required part of the whole. Positions start at 0, but counts at 1.",
    ),
)
