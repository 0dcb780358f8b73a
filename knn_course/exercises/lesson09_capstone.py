"""Exercises of lesson 09: the capstone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from knn_course.exercises.catalogue import examples_of
from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close

PASS_MARK = 0.8


def apple_register() -> Any:
    """The lesson's DataFrame of 240 synthetic apples, drawn like those that grade Exercise 3."""
    cases = examples_of("09_capstone")["predict_use"].cases
    return next(case for case in cases if case.kind == "messy records").inputs()["train"]


def _by_column(answer: Callable[..., Any], table: Any) -> Any:
    """A table's columns by name, so that their order and dtypes make no difference."""
    result = answer(table)
    if not hasattr(result, "columns"):
        return result
    cells = result.to_numpy(dtype=object, na_value=np.nan, copy=True)
    return dict(sorted(zip(map(str, result.columns), cells.T.tolist()), key=lambda pair: pair[0]))


def _columns(trial: Trial) -> set[str]:
    return set(trial.got.keys())


def _values_in_gaps(trial: Trial) -> set[Any]:
    """What a result holds wherever a measurement should be missing."""
    numeric = [name for name, column in trial.want.items() if column.dtype.kind == "f"]
    return {value for name in numeric for value in trial.got[name][np.isnan(trial.want[name])]}


def _sorted_rows(columns: dict[str, Any]) -> list[str]:
    return sorted(map(repr, zip(*(column.tolist() for column in columns.values()))))


CLEAN_TABLE = Exercise(
    "clean_table",
    returns="a new DataFrame of the four feature columns, with every row in its place",
    call=_by_column,
    hints=(
        "There are three jobs: choose the columns, mark the failed readings, tidy the text. Do "
        "one at a time, and look at `clean_table(apples)` after each.",
        "Name the columns to keep, not those to drop: new apples have no `use`. Most pandas "
        "methods return a changed copy, which is lost unless you assign it to something.",
        "Select the features. Swap the failure code for NaN across that whole table. Overwrite "
        "its skin column with a version that has been through two `.str` methods, and return it.",
    ),
    symptoms=(
        Symptom(
            "The result is not a DataFrame. Later steps need the columns' names.",
            lambda t: isinstance(t.got, np.ndarray | list),
        ),
        Symptom(
            "`use` is still in the table. It is the label, so it cannot be a feature.",
            lambda t: "use" in _columns(t),
        ),
        Symptom(
            "Your table has columns other than the four features. Keep only those, whatever "
            "else the input holds.",
            lambda t: _columns(t) > set(t.want),
        ),
        Symptom(
            "One of the four feature columns is missing from your table, or has another name.",
            lambda t: set(t.want) - _columns(t),
        ),
        Symptom(
            "Rows have gone missing. Every apple needs a prediction, so every row has to stay.",
            lambda t: len(t.got["skin"]) < len(t.want["skin"]),
        ),
        Symptom(
            "The rows have been reordered, so they no longer line up with their labels.",
            lambda t: _sorted_rows(t.got) == _sorted_rows(t.want),
        ),
        Symptom(
            "A measurement column holds text. A gap is the number `np.nan`, with no quotes.",
            lambda t: any(t.got[name].dtype.kind == "U" for name in t.want if name != "skin"),
        ),
        Symptom(
            "The code -999 is still in your table. It has to become NaN in every measurement.",
            lambda t: -999 in _values_in_gaps(t),
        ),
        Symptom(
            "A gap has been filled with a number. Leave it as NaN: filling is learnt from the "
            "training rows, so it belongs in the pipeline.",
            lambda t: any(np.isfinite(value) and value != -999 for value in _values_in_gaps(t)),
        ),
        Symptom(
            "A real reading has become NaN. Only the entries that hold -999 should change.",
            lambda t: any(
                (np.isnan(t.got[name]) > np.isnan(t.want[name])).any()
                for name in t.want
                if name != "skin"
            ),
        ),
        Symptom(
            "Some skin colours have become NaN. No fixed list can hold every spelling of every "
            "colour, so tidy the text itself.",
            lambda t: set(t.got["skin"][t.got["skin"] != t.want["skin"]].astype(str)) == {"nan"},
        ),
        Symptom(
            "The measurements are right, but `skin` is not. It should be in lower case, with no "
            "spaces at either end and nothing else changed.",
            lambda t: [name for name in t.want if not close(t.got[name], t.want[name])] == ["skin"],
        ),
    ),
)


def _only_unseen_rows_differ(trial: Trial) -> bool:
    rows = zip(trial.got, trial.want, strict=True)
    return all(close(got, want) for got, want in rows if want.any())


ONE_HOT = Exercise(
    "one_hot",
    returns="a row for each value and a column for each category, holding 1 where they match",
    hints=(
        "Write the result out on paper for three values and two categories. Which question does "
        "each entry answer?",
        "Comparing an array of strings with one string gives True or False for each entry. The "
        "columns come from `categories` alone, never from what `values` happens to hold.",
        "Start from zeros of the right shape. Go through the categories with their positions, and "
        "mark in that column the rows whose value equals the category.",
    ),
    symptoms=(
        Symptom(
            "The number of columns is wrong. There is one for each of `categories`, whichever "
            "values turn up.",
            lambda t: (
                t.got.ndim == 2 and len(t.got) == len(t.want) and t.got.shape[1] != t.want.shape[1]
            ),
        ),
        Symptom(
            "The known values are right, but one that is not among the categories does not get a "
            "row of zeros.",
            _only_unseen_rows_differ,
        ),
        Symptom(
            "The number of rows is wrong. There is one for each of `values`, repeats included.",
            lambda t: t.got.shape[1:] == t.want.shape[1:] and len(t.got) not in (1, len(t.want)),
        ),
        Symptom(
            "Your table holds numbers other than 0 and 1. A match is marked with 1, whichever "
            "category it is.",
            lambda t: t.got.shape == t.want.shape and t.got.max() > 1,
        ),
        Symptom(
            "Some matches are never marked, so their rows stay at 0. Is every value compared "
            "with every category, using `==`, and is a 1 kept once it is set?",
            lambda t: t.got.shape == t.want.shape and not t.got[t.got != t.want].any(),
        ),
        Symptom(
            "A row has more than one 1. Each entry compares one value with one category.",
            lambda t: t.got.shape == t.want.shape and t.got.sum(axis=1).max() > 1,
        ),
    ),
)


def _predict(answer: Callable[..., Any], train: Any, new: Any, later: Any = None) -> Any:
    """One list of predictions: for `new`, then for a `later` delivery if the case has one."""
    if later is None:
        return answer(train, new)
    second, first = answer(train.copy(), later), answer(train, new)
    if np.ndim(first) == np.ndim(second) == 1:
        return [*first, *second]
    return first


# A case's expected value holds the true "use" of its first rows and, under other keys, twins:
# pairs of rows that differ in one respect only.
def _flips(trial: Trial, respect: str) -> float:
    """The share of twins that got different predictions."""
    if respect not in trial.want:
        return 0.0
    first, second = trial.got[trial.want[respect]].T
    return float(np.mean(first != second))


def _accuracy(trial: Trial) -> float:
    return float(np.mean(trial.got[: len(trial.want["use"])] == trial.want["use"]))


def _ignores(trial: Trial, column: str) -> bool:
    return _accuracy(trial) < PASS_MARK and _flips(trial, column) < 0.35


def _rarest_share(trial: Trial) -> float:
    scored = trial.got[: len(trial.want["use"])]
    return min(float(np.mean(scored == use)) for use in set(trial.want["use"]))


_BROKEN_PROMISES = (
    Symptom(
        "The result is not a flat sequence of labels. Return the predictions themselves, not a "
        "model, a score, a table or probabilities.",
        lambda t: not isinstance(t.got, np.ndarray) or t.got.ndim != 1,
    ),
    Symptom(
        "There must be one prediction for each row of `new`. Do you drop some of its rows, or "
        "predict for another table?",
        lambda t: len(t.got) != len(t.inputs["new"]) + len(t.inputs.get("later", ())),
    ),
    Symptom(
        "Some predictions are not labels from the `use` column of `train`. Return them as they "
        "are written there.",
        lambda t: not set(t.got.tolist()) <= set(t.want["use"].tolist()),
    ),
    Symptom(
        "Identical apples get different predictions. Is something random, or have the rows of "
        "`new` been put in another order?",
        lambda t: _flips(t, "nothing"),
    ),
    Symptom(
        "Changing only `price_pence` changes your prediction. The price is set after the use is "
        "known, so it leaks the label, and new apples do not have one yet.",
        lambda t: _flips(t, "price_pence"),
    ),
    Symptom(
        "Changing only `apple_id` changes your prediction. It records the order of typing, and "
        "says nothing about a new apple.",
        lambda t: _flips(t, "apple_id"),
    ),
    Symptom(
        "A reading of -999 and a blank lead to different predictions. Both mean that nothing "
        "was measured.",
        lambda t: _flips(t, "gap"),
    ),
    Symptom(
        "Changing only the capitals or spaces in `skin` changes your prediction. Are both "
        "tables cleaned?",
        lambda t: _flips(t, "spelling"),
    ),
    Symptom(
        "The same apple gets one prediction in `new` and another in a `later` delivery. Either "
        "something is learnt from `new`, or a step is random. Fill values, scales and categories "
        "must come from `train` alone.",
        lambda t: _flips(t, "company"),
    ),
)

# These explain a low accuracy. They fail nobody by themselves.
_CAUSES_OF_LOW_ACCURACY = (
    Symptom(
        "Your accuracy is fine on complete records, and too low once there are gaps. Does -999, or "
        "another far-off stand-in, reach the scaler and squash the real readings?",
        lambda t: "gap" in t.want and _accuracy(t) < PASS_MARK,
    ),
    Symptom(
        "One of the uses is hardly ever predicted. Do both tables get the same columns and the "
        "same scaling? Is the model fitted to rows of every use, with k well below their number?",
        lambda t: _rarest_share(t) < 0.1,
    ),
    Symptom(
        "Your predictions hardly react to `sugar_pct` or to `acid_pct`. Are they left out, or "
        "drowned by a column with far larger numbers?",
        lambda t: _ignores(t, "sugar_pct") and _ignores(t, "acid_pct"),
    ),
    Symptom(
        "Your predictions hardly react to `acid_pct`, whose numbers are far smaller than those "
        "of `mass_g`. Is it among your features, and is each column scaled by its own spread, in "
        "both tables? A k above 25 can blur it too.",
        lambda t: _ignores(t, "acid_pct"),
    ),
    Symptom(
        "Your predictions hardly react to `sugar_pct`. Is it left out, or squashed by -999s "
        "that reach the scaler?",
        lambda t: _ignores(t, "sugar_pct"),
    ),
    Symptom(
        "Your predictions are little better than guesses. Does each training row still have its "
        "own label, and are the predictions in the order of `new`?",
        lambda t: _accuracy(t) < 0.45,
    ),
)


def _judge_pipeline(trial: Trial) -> str | None:
    for fault in _BROKEN_PROMISES:
        if fault.shows(trial):
            return fault.says
    if (accuracy := _accuracy(trial)) < PASS_MARK:
        return f"Your accuracy on the new apples is {accuracy:.2f}, below {PASS_MARK:.2f}."
    return None


PREDICT_USE = Exercise(
    "predict_use",
    returns="one label for each row of `new`, in order",
    call=_predict,
    shown_as="predict_use(train, new)",
    verify=_judge_pipeline,
    symptoms=_BROKEN_PROMISES + _CAUSES_OF_LOW_ACCURACY,
    forbidden=(),
    hints=(
        "Start with the three measurements alone, and get that to pass. Which steps lie between "
        "a raw table and a distance that makes sense?",
        "Both tables need the same cleaning. Whatever is learnt (fill values, means, deviations) "
        "is learnt from `train`, and a pipeline sees to that for you.",
        "Turn each table into numbers in the same way. Chain an imputer, a scaler and a "
        "classifier, fit the chain to the training numbers and their uses, and predict the rest.",
    ),
)

MENDED_STUDY = Exercise(
    "mended_study",
    returns="the chosen k and its RMSE on the test rows",
    parts=("k", "rmse"),
    forbidden=(),
    hints=(
        "Take the methods one sentence at a time, and find the line that should carry it out. "
        "Does it?",
        "Print things. How many columns has `X`? Which row numbers are in each of the three "
        "parts, and is each part used?",
        "Look at which columns become features, where the test rows start, which rows the scaler "
        "learns from, and which rows the values of k compete on.",
    ),
    symptoms=(
        Symptom(
            "You return a single value. Return two things together: (k, rmse).",
            lambda t: t.got.ndim == 0,
        ),
        Symptom(
            "Your results are right but swapped. The order is (k, rmse).",
            lambda t: close(t.got[::-1], t.want),
        ),
        Symptom(
            "Your RMSE is rounded. Return the full value, and round only when you print.",
            lambda t: any(close(t.got, np.round(t.want, places), 1e-12) for places in range(7)),
        ),
        Symptom(
            "You report the mean squared error. The RMSE takes one more step.",
            lambda t: close(t.got, [t.want[0], t.want[1] ** 2]),
        ),
        Symptom(
            "You sometimes choose the wrong k. Every k in `ks`, in whatever order, competes on its "
            "validation RMSE, however large, with features standardised by the training rows.",
            lambda t: len(t.got) == 2 and t.got[0] != t.want[0] and t.got[0] in t.inputs["ks"],
        ),
    ),
)
