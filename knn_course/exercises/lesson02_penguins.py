"""Exercises of lesson 02: store, search, vote."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close

STORED = ("X_", "y_", "classes_")


def _fit(
    answer: type, X: Any, y: Any, n_neighbors: int, weights: str, should_refuse: bool = False
) -> Any:
    if should_refuse:
        try:
            answer(n_neighbors, weights).fit(X, y)
        except ValueError:
            return "ValueError"
        return "no error"
    model = answer(n_neighbors, weights)
    returned = model.fit(X, y)
    stored = {name: getattr(model, name, "missing") for name in STORED}
    arrays = [value for value in stored.values() if isinstance(value, np.ndarray)]
    given = [value for value in (X, y) if isinstance(value, np.ndarray)]
    return stored | {
        "all are arrays": len(arrays) == len(STORED),
        "all are copies": not any(np.shares_memory(a, b) for a in arrays for b in given),
        "fit returns self": returned is model,
    }


def _fitted(answer: type, X_train: Any, y_train: Any, n_neighbors: int, weights: str) -> Any:
    model = answer(n_neighbors, weights)
    # An unwritten `fit` must not hide whether this exercise has been attempted.
    with suppress(NotImplementedError):
        model.fit(X_train, y_train)
    return model


def _predict_proba(answer: type, X: Any, **training: Any) -> Any:
    return _fitted(answer, **training).predict_proba(X)


def _predict_or_score(answer: type, X: Any, y: Any = None, **training: Any) -> Any:
    model = _fitted(answer, **training)
    return model.predict(X) if y is None else model.score(X, y)


def _after_good_input(shows: Callable[[dict[str, Any]], Any]) -> Callable[[Trial], Any]:
    """A fault in what `fit` leaves behind, whether or not bad input also gets through."""
    return lambda t: "should_refuse" in t.inputs or shows(t.got)


def _wrong_only_at_matches(trial: Trial) -> bool:
    stored = trial.inputs["X_train"].tolist()
    is_new = [query not in stored for query in trial.inputs["X"].tolist()]
    return close(trial.got[is_new], trial.want[is_new])


def _is_a_score(trial: Trial) -> bool:
    return "y" in trial.inputs and trial.got.ndim == 0 and trial.got.dtype.kind in "iuf"


def _in_predictions(shows: Callable[[Trial], Any]) -> Callable[[Trial], Any]:
    """A fault in `predict`, which spoils `score` as well. List it after the faults of `score`."""
    return lambda t: _is_a_score(t) if "y" in t.inputs else shows(t)


def _is_cut_short(trial: Trial) -> bool:
    pairs = zip(trial.got, trial.want, strict=True)
    return all(str(want).startswith(got) for got, want in pairs) and trial.want.dtype.kind == "U"


VOTE_PROBABILITIES = Exercise(
    "vote_probabilities",
    returns="one share of the total weight for each class, in the order of `classes`",
    hints=(
        "Do one class on paper. Which neighbours belong to it, and what do they weigh together?",
        "Go through `classes`, not through `labels`: then an absent class still gets its place. "
        "Comparing an array with one value gives a mask that can pick from another array.",
        "For each class in turn, add up the weights of the neighbours with that label. Then "
        "divide every total by the weight of all the neighbours.",
    ),
    symptoms=(
        Symptom(
            "Classes with no votes are left out. Each of `classes` needs a share, even if it is 0.",
            lambda t: (
                len(t.got) < len(t.want) and close(np.sort(t.got), np.sort(t.want)[-len(t.got) :])
            ),
        ),
        Symptom(
            "A class with no neighbour gets NaN or None. Its share is 0.",
            lambda t: (
                not np.isin(t.inputs["classes"], t.inputs["labels"]).all()
                and close(np.nan_to_num(t.got.astype(float)), t.want)
            ),
        ),
        Symptom(
            "Your shares are in the right proportions, but they do not add up to 1. What do you "
            "divide by?",
            lambda t: (
                close(t.got / t.got.sum(), t.want)
                and not close(t.got, t.want, 1e-2)
                and not close(t.got, 100 * t.want)
            ),
        ),
        Symptom(
            "You return a value for every pair of a class and a neighbour. Store each class's "
            "share once, after the inner loop has finished.",
            lambda t: t.got.shape == (len(t.want) * len(t.inputs["labels"]),) != t.want.shape,
        ),
    ),
)

KNN_MEMORY = Exercise(
    "KNNMemory",
    returns="the model itself, holding `X_`, `y_` and `classes_`, or raise ValueError on bad input",
    call=_fit,
    shown_as="KNNMemory(n_neighbors, weights).fit(X, y)",
    hints=(
        "`fit` has three parts: convert, check, store. Get the first and last working, then add "
        "the checks one at a time.",
        "Once `X` and `y` are arrays, `.ndim`, `.shape` and `len` describe them. The settings "
        "are attributes of `self`. NaN equals nothing, so `==` cannot find it.",
        "Make array copies of both inputs. Write one `if` with a `raise` for each of the five "
        "rules, in the order listed. Set the three attributes, and hand back the object itself.",
    ),
    symptoms=(
        Symptom(
            "Good input is stored properly, but `fit` lets some bad input through. Which of the "
            "five rules does this input break?",
            lambda t: "should_refuse" in t.inputs,
        ),
        Symptom(
            "After `fit`, one of `X_`, `y_` and `classes_` is not on the model. Each needs `self.` "
            "in front and an underscore behind.",
            _after_good_input(lambda got: any(close(got[name], "missing") for name in STORED)),
        ),
        Symptom(
            "`fit` has to end by returning the model itself, so that calls can be chained.",
            _after_good_input(lambda got: not got["fit returns self"]),
        ),
        Symptom(
            "`X_`, `y_` and `classes_` must all be NumPy arrays, whatever `fit` is given.",
            _after_good_input(lambda got: not got["all are arrays"]),
        ),
        Symptom(
            "`X_` and `y_` do not hold what their names say. `X_` is the table of measurements, "
            "and `y_` is the labels.",
            _after_good_input(lambda got: got["X_"].ndim == 1 or got["y_"].ndim == 2),
        ),
        Symptom(
            "The model shares an array with its caller. It needs a copy of its own.",
            _after_good_input(lambda got: not got["all are copies"]),
        ),
    ),
)

KNN_VOTER = Exercise(
    "KNNVoter",
    returns="one row for each query and one column for each of `classes_`",
    call=_predict_proba,
    shown_as="KNNVoter(n_neighbors, weights).fit(X_train, y_train).predict_proba(X)",
    hints=(
        "Most of the work is done: `find_neighbors` searches, and your `vote_probabilities` "
        "votes. What does the vote need that the search does not give you?",
        "The search gives one line of distances and one line of row numbers for each query. "
        "Row numbers are not labels, but they can pick labels out of what `fit` stored.",
        "Search once. Then, for each query: choose its weights by the table's three cases, look "
        "up its neighbours' labels, and vote over all the stored classes. Collect the results.",
    ),
    symptoms=(
        Symptom(
            "Your rows do not have one column for each class in `classes_`. A class with no "
            "neighbour keeps its column, with a 0 in it.",
            lambda t: (
                len(t.got) == len(t.want)
                and all(close(np.sum(row), 1) for row in t.got)
                and any(len(row) < t.want.shape[1] for row in t.got)
            ),
        ),
        Symptom(
            "Your rows are in the right proportions, but they do not add up to 1.",
            lambda t: (
                close(t.got / t.got.sum(axis=1, keepdims=True), t.want)
                and not close(t.got, t.want, 1e-2)
            ),
        ),
        Symptom(
            "No class gets any votes. Does the vote receive the neighbours' labels, rather than "
            "their row numbers or distances?",
            lambda t: t.got.shape == t.want.shape and not np.nan_to_num(t.got).any(),
        ),
        Symptom(
            "Your shares are right except when a query equals a training row. With distance "
            "weights, each of that query's exact matches gets 1, and its other neighbours get 0.",
            lambda t: t.inputs["weights"] == "distance" and _wrong_only_at_matches(t),
        ),
        Symptom(
            "Uniform weights work, but distance weights do not. Print one query's distances beside "
            "the weights that you give them, and compare with the exercise's table.",
            lambda t: t.inputs["weights"] == "distance" and t.got.shape == t.want.shape,
        ),
        Symptom(
            "Distance weights work, but uniform weights do not. There, each of a query's "
            "neighbours gets a weight of 1.",
            lambda t: t.inputs["weights"] == "uniform",
        ),
    ),
)

MY_KNN = Exercise(
    "MyKNN",
    returns="one label for each query from `predict`, and the fraction correct from `score`",
    call=_predict_or_score,
    shown_as="model = MyKNN(n_neighbors, weights).fit(X_train, y_train)\n"
    "model.predict(X)  # or model.score(X, y), if there is a y above",
    hints=(
        "Neither method needs to search or to vote. Each can call a method that you already have.",
        "`np.argmax` gives the position of the first largest value, and it takes an `axis`. A "
        "column's position is not its label: which attribute says what the columns stand for?",
        "In `predict`, find each row's winning column and turn those positions into labels. In "
        "`score`, compare the predictions with `y` and work out the fraction that match.",
    ),
    symptoms=(
        Symptom(
            "`score` gives 0 even when some predictions are right. Compare each predicted label "
            "with its own true label, using `==`, and divide with `/`.",
            lambda t: "y" in t.inputs and close(t.got, 0),
        ),
        Symptom(
            "`score` gives 1 even when some predictions are wrong. Count only the queries whose "
            "prediction equals their true label.",
            lambda t: "y" in t.inputs and close(t.got, 1),
        ),
        Symptom(
            "Your result is rounded. `score` has to return the full value.",
            lambda t: _is_a_score(t) and any(close(t.got, t.want.round(n)) for n in range(1, 7)),
        ),
        Symptom(
            "`predict` passes its cases, but `score` is not the fraction of right predictions. "
            "Print the number that you count and the number that you divide by.",
            _is_a_score,
        ),
        Symptom(
            "`predict` cuts labels short. An array of strings has a fixed width, set when it is "
            "made: pick from `classes_`, or collect the labels in a list.",
            _in_predictions(_is_cut_short),
        ),
        Symptom(
            "`predict` has the right labels, but each is wrapped in a list or a row of its own. "
            "Return one flat sequence.",
            _in_predictions(lambda t: close(t.got, t.want[:, None])),
        ),
        Symptom(
            "`predict` returns labels, but not always the one with the largest share. Print "
            "`classes_` and a row of `predict_proba` beside the label that you pick from it.",
            _in_predictions(
                lambda t: t.got.shape == t.want.shape and np.isin(t.got, t.inputs["y_train"]).all()
            ),
        ),
    ),
)
