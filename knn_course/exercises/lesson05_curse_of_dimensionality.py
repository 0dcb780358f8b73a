"""Exercises of lesson 05: the curse of dimensionality."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.plain import OPAQUE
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
    symptoms=(
        Symptom(
            "You divide by 0, yet every distance is above 0. Does your smallest so far start at "
            "0, where no distance can beat it?",
            lambda t: np.isinf(t.got),
        ),
        Symptom(
            "You are right except for tiny distances. None is 0, so use no threshold, rounding or "
            "small constant.",
            lambda t: t.inputs["distances"].min() < 1e-3,
        ),
        Symptom(
            "You are right except when every distance is large. Does your smallest so far start "
            "at a fixed number? Real distances can be larger.",
            lambda t: t.inputs["distances"].min() > 1e6,
        ),
        Symptom(
            "Your contrast is 0 although the distances differ. Print your nearest and farthest, "
            "and check how each is found.",
            lambda t: t.got == 0 and t.got.ndim == 0,
        ),
        Symptom(
            "You are right except when the nearest is also the farthest. The formula needs no "
            "special case there: it gives 0.",
            lambda t: t.want == 0,
        ),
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
    symptoms=(
        Symptom(
            "You are right except for tiny fractions. None is 0, so use no threshold, rounding or "
            "small constant.",
            lambda t: t.inputs["fraction"] < 1e-20,
        ),
    ),
)


def _varies(trial: Trial) -> Any:
    return np.ptp(trial.inputs["X"], axis=0) > 0


def _ratios(trial: Trial) -> Any:
    return (trial.got / trial.want)[trial.want > 0].round(9)


def _is_out_by_a_factor(trial: Trial) -> bool:
    factor, *others = _ratios(trial)
    # A percentage has a message of its own.
    return factor > 0 and factor not in (1, 100) and np.allclose(others, factor)


def _lacks_a_class(trial: Trial) -> bool:
    """With two classes, each one's part of the score is the other's share of the rows."""
    _, counts = np.unique(trial.inputs["y"], return_counts=True)
    parts = _ratios(trial)
    if len(counts) > 2:
        return bool((parts < 1).all())
    return any(np.allclose(parts, share) for share in counts / counts.sum())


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
                not (varies := _varies(t)).all()
                and varies.any()
                and close(t.got[varies], t.want[varies])
            ),
        ),
        Symptom(
            "You are right except for columns of tiny values. Only a bottom of exactly 0 is "
            "special, so use no threshold, rounding or small constant.",
            lambda t: (_varies(t) & (np.ptp(t.inputs["X"], axis=0) < 1e-4)).any(),
        ),
        Symptom(
            "A column that varies scores 0. Does your test for a constant column catch others "
            "too? A column is constant only if all its values are the same.",
            lambda t: t.got.any() and close(t.got, np.where(t.got == 0, 0, t.want)),
        ),
        Symptom(
            "Every score is 0. Have they lost their fractions, in an array of integers or by "
            "`//`? Or does your test for a constant column catch the others too?",
            lambda t: (
                t.got.shape == t.want.shape
                and not np.nan_to_num(t.got)[t.want < 1].any()
                and 0 in t.got
            ),
        ),
        Symptom(
            "Some of your scores are enormous, so their bottom is nearly 0. Gaps from a mean "
            "cancel unless each is squared before they are added.",
            lambda t: (
                t.got.shape == t.want.shape and ((abs(t.got) > 1e12).any() or not t.got.any())
            ),
        ),
        Symptom(
            "Constant columns are left out of your result. Each keeps its place and scores 0.",
            lambda t: close(t.got, t.want[_varies(t)]),
        ),
        Symptom(
            "You return column numbers or ranks. Return the scores, in column order.",
            lambda t: t.got.dtype.kind == "i" and sorted(t.got) == [*range(len(t.want))],
        ),
        Symptom(
            "Every column scores 1, so your top equals your bottom. On top, each row is stood in "
            "for by its class's mean.",
            lambda t: np.allclose(t.got[_varies(t)], 1),
        ),
        Symptom(
            "Not every class counts on top. Does your loop overwrite the top instead of adding "
            "to it, or end early?",
            _lacks_a_class,
        ),
        Symptom(
            "Only the first column's score is right. Does a total carry over from one column to "
            "the next, or does your loop stay on the first?",
            lambda t: t.got.shape == t.want.shape and close(t.got[0], t.want[0]),
        ),
        Symptom(
            "In each table, all your scores are out by one factor. Top and bottom are plain sums: "
            "do you multiply or divide one of them by a count, or by a constant?",
            _is_out_by_a_factor,
        ),
    ),
)


_NO_WINNER, _NESTED = "score was given None as a column", "score was given a list inside a list"


class _Misuse(TypeError):
    """The answer called `score` with something other than a list of columns."""


def _select(answer: Callable[..., Any], alone: Any, together: Any, n_keep: int) -> Any:
    def score(columns: Iterable[int]) -> float:
        if not np.iterable(columns):
            raise _Misuse("score was not given a list")
        columns = list(columns)
        if any(column is None for column in columns):
            raise _Misuse(_NO_WINNER)
        if any(isinstance(column, list) for column in columns):
            raise _Misuse(_NESTED)
        team = sorted(set(columns))
        return float(sum(alone[team]) + sum(together[pair] for pair in combinations(team, 2)))

    try:
        return answer(score, len(alone), n_keep)
    except _Misuse as misuse:
        return str(misuse)


def _parts_at_a_tie(trial: Trial) -> bool:
    """Whether the first wrong choice was worth as much as the right one."""
    turn = np.flatnonzero(trial.got != trial.want)[0]
    worth = trial.inputs["alone"] + trial.inputs["together"][trial.want[:turn]].sum(axis=0)
    return bool(worth[trial.got[turn]] == worth[trial.want[turn]])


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
            "You return a set, which has no order. Return a list, in the order of your choices.",
            lambda t: t.got[OPAQUE] == "set",
        ),
        Symptom(
            "You give `score` a list with another list inside it. It needs one flat list of "
            "column numbers.",
            lambda t: t.got.item() == _NESTED,
        ),
        Symptom(
            "A round ends with no winner, and None joins your columns. Is any column left to try, "
            "can its score beat your starting value, and do you then note that column?",
            lambda t: {None, _NO_WINNER} & set(t.got.flat),
        ),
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
            "You are right except when the scores are close fractions. Do you round them, store "
            "them as integers, or ask for a minimum lead?",
            lambda t: (t.inputs["alone"] % 1).any(),
        ),
        Symptom(
            "You go wrong only where columns tie. The lowest column number has to win, which the "
            "order of a set or a reversed sort does not promise.",
            _parts_at_a_tie,
        ),
        Symptom(
            "You go wrong only where the best score is exactly 0. Does a test such as `if not "
            "best:` take 0 for False?",
            lambda t: t.got.shape == t.want.shape and t.inputs["alone"].max() == 0,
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
        Symptom(
            "Column 0 is never chosen. Does your range start at 1, or does a test such as "
            "`if column:` take 0 for False?",
            lambda t: t.got.ndim == 1 and 0 in t.want and 0 not in t.got.tolist(),
        ),
    ),
)


def _largest_share(trial: Trial) -> float:
    return trial.inputs["variances"].max() / trial.inputs["variances"].sum()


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
    symptoms=(
        Symptom(
            "You return the components or their variances. Return how many of them there are.",
            lambda t: t.got.shape == (t.want,) and t.got.dtype == t.inputs["variances"].dtype,
        ),
        Symptom(
            "You return one of the variances. Return how many components are needed.",
            lambda t: (
                t.got.dtype == t.inputs["variances"].dtype and t.got.item() in t.inputs["variances"]
            ),
        ),
        Symptom(
            "You are right only when the largest variances already come first. Sort them, and "
            "keep what the sort returns.",
            lambda t: (np.diff(t.inputs["variances"]) > 0).any(),
        ),
        Symptom(
            "You are right except when the variances are integers. Are fractions stored in an "
            "array that copies their type?",
            lambda t: t.inputs["variances"].dtype.kind == "i",
        ),
        Symptom(
            "You accept a total that falls just short of the share. Compare the two as they are, "
            "with no rounding and no extra margin.",
            lambda t: t.got == 1 and 0 < t.inputs["share"] - _largest_share(t) < 1e-4,
        ),
        Symptom(
            "You are right except when some variances are 0. Components that add nothing are "
            "never needed.",
            lambda t: 0 in t.inputs["variances"],
        ),
    ),
)
