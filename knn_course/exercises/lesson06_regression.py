"""Exercises of lesson 06: regression, and one base class for both kinds of kNN."""

import math
from collections.abc import Sized
from typing import Any

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close

_READY_MADE_SEARCHES = ("sklearn.neighbors", "knn_course.reference")
_TARGETS, _DISTANCES = "targets given to vote", "distances given to vote"
_NOT_STORED = "fit did not leave NumPy arrays in X_ and y_"
_GROWS = "a second call of predict gave more predictions than the first"


def _has_exact_match(trial: Trial) -> bool:
    return trial.inputs.get("mode", "uniform") != "uniform" and 0 in trial.inputs["distances"]


def _has_repeats(trial: Trial) -> bool:
    """Whether distances repeat, or targets do that are measurements rather than labels."""
    targets, distances = trial.inputs["targets"], trial.inputs["distances"]
    return len(set(distances)) < len(distances) or (
        targets.dtype.kind == "f" and len(set(targets)) < len(targets)
    )


def _only_in(mode: str, rule: str) -> Symptom:
    return Symptom(
        f'You go wrong only in "{mode}" mode, where {rule}.',
        lambda t: t.inputs.get("mode", "uniform") == mode,
    )


_ONE_MODE_SYMPTOMS = (
    Symptom(
        "You are right except for tiny distances. Only a distance of exactly 0 is special, so use "
        "no threshold, rounding or small constant.",
        lambda t: 0 < t.inputs["distances"].max() < 1e-4,
    ),
    Symptom(
        "You are right except for huge distances, whose weights are tiny but still count. Use no "
        "threshold, rounding or small constant.",
        lambda t: t.inputs["distances"].min() > 1e6,
    ),
    Symptom(
        "You are right except when the inputs are integers. Is a fraction lost, by `//` or in an "
        "array that copies an input's type?",
        lambda t: t.inputs["distances"].dtype.kind == "i",
    ),
    Symptom(
        "You are right except when neighbours share a value. Each counts separately, but a set, "
        "`np.unique` or the keys of a dictionary keep only one of them.",
        _has_repeats,
    ),
    _only_in("uniform", "every neighbour counts equally, whatever its distance"),
    _only_in("distance", "a neighbour's weight is 1 divided by its distance"),
    _only_in("distance_squared", "the distance is squared first and 1 is divided by the result"),
)

REGRESSION_PREDICTION = Exercise(
    "regression_prediction",
    returns="one number, the weighted mean of the targets",
    hints=(
        "There are two jobs: decide each neighbour's weight, then take the weighted mean. Do the "
        "worked examples on paper first.",
        "A distance of 0 matters only in the two weighted modes, and you must look for it before "
        "you divide. Comparing an array with 0 gives True or False for every neighbour.",
        "In uniform mode, average all the targets. Otherwise, if there are exact matches, average "
        "theirs alone. If not, work out the weights, add up weight times target, and divide by "
        "the total weight.",
    ),
    symptoms=(
        Symptom(
            "You are right except when a weighted mode meets a distance of 0. Then all the exact "
            "matches count equally, and no other neighbour counts.",
            _has_exact_match,
        ),
        *_ONE_MODE_SYMPTOMS,
    ),
)

RMSE = Exercise(
    "rmse",
    returns="one number, the root of the mean of the squared errors",
    hints=(
        "Read the name backwards: error, squared, mean, root.",
        "Print the shape of your errors when one input is a column. There should be n of them.",
        "Flatten both arrays, subtract one from the other, square each error, average the "
        "squares, and take the root last of all.",
    ),
    symptoms=(
        Symptom(
            "Your result is NaN, as the root of a negative number is. Squares are never negative: "
            "do brackets go round the whole error before it is squared?",
            lambda t: np.isnan(t.got).all() and t.got.size == 1,
        ),
        Symptom(
            "You are right for flat arrays, but not when an input is a column of shape (n, 1). "
            "Make both inputs flat first.",
            lambda t: any(values.ndim == 2 for values in t.inputs.values()),
        ),
        Symptom(
            "You are right except when the inputs are integers. Is a fraction lost, by `//` or "
            "in an array that copies an input's type?",
            lambda t: any(values.dtype.kind == "i" for values in t.inputs.values()),
        ),
        Symptom(
            "You are right except when a value or an error is 0, or is repeated. Every pair counts "
            "once, in the total and in the number that it is divided by.",
            lambda t: (t.inputs["y_true"] == 0).any() and 0 in np.diff(t.inputs["y_true"]),
        ),
    ),
)


class _Misuse(TypeError):
    """The answer called `metric` or `vote` with the wrong kind of argument."""


def _count(predictions: Any) -> int:
    return len(predictions) if isinstance(predictions, Sized) and np.iterable(predictions) else 0


def _search(
    base: Any, X_train: Any, y_train: Any, queries: Any, n_neighbors: int, metric: str
) -> Any:
    """Fit a subclass of `base` and predict, noting what its vote is given."""
    # Slow to import, and only the classes need them.
    from scipy.spatial.distance import cityblock
    from sklearn.base import clone

    measure = {"math.dist": math.dist, "cityblock": cityblock}[metric]
    ballots: dict[str, tuple[Any, Any]] = {}

    def between_rows(a: Any, b: Any) -> float:
        if not np.asarray(a).ndim == np.asarray(b).ndim == 1:
            raise _Misuse("metric was not given two single rows")
        return measure(a, b)

    class Reporter(base):
        def vote(self, targets: Any, distances: Any = None, *extra: Any) -> Any:
            if distances is None or extra:
                raise _Misuse("vote was not given exactly two arguments")
            if not (isinstance(targets, np.ndarray) and isinstance(distances, np.ndarray)):
                raise _Misuse("vote was not given NumPy arrays")
            # Keyed by content, since an answer may repeat a vote in order to print it.
            ballots[str([targets.tolist(), distances.tolist()])] = targets.copy(), distances.copy()
            return targets.mean() if targets.dtype.kind in "if" else targets.flat[0]

    model = clone(Reporter(n_neighbors=n_neighbors, metric=between_rows))
    model.fit(X_train[::-1], y_train[::-1])  # A second fit has to replace the first.
    fitted = model.fit(X_train, y_train)
    if fitted is not model:
        return "fit did not return self"
    if not all(isinstance(getattr(model, name, None), np.ndarray) for name in ("X_", "y_")):
        return _NOT_STORED
    try:
        predictions = model.predict(queries)
        first_ballots = list(ballots.values())
        count = _count(predictions)
        if _count(model.predict(queries)) > count:
            return _GROWS
    except _Misuse as misuse:
        return str(misuse)
    return {
        _TARGETS: [targets for targets, _ in first_ballots],
        _DISTANCES: [distances for _, distances in first_ballots],
        "predictions": predictions,
    }


def _right(trial: Trial, *observations: str) -> bool:
    return all(close(trial.got[name], trial.want[name]) for name in observations)


def _first_rows_vote(trial: Trial) -> bool:
    first = sorted(trial.inputs["y_train"][: trial.inputs["n_neighbors"]])
    return all(sorted(voters) == first for voters in trial.got[_TARGETS])


KNN_BASE = Exercise(
    "KNNBase",
    returns="from `predict`, the result of one vote for each query, and from `fit`, the model",
    call=_search,
    shown_as="# Reporter is a subclass of your KNNBase. Its vote notes what it is given, and\n"
    "# returns the mean of numbers or the first of some strings.\n"
    "Reporter(n_neighbors, metric=metric).fit(X_train, y_train).predict(queries)",
    forbidden=_READY_MADE_SEARCHES,
    hints=(
        "`fit` only remembers. For `predict`, work out what to do for one query, then repeat it "
        "for each.",
        "`self.metric` takes two rows and gives one number, so one query needs a call for each "
        "training row. Put those numbers in an array: an array, unlike a list, can be indexed "
        "with several positions at once.",
        "Turn the queries into an array and loop over them. For each, collect its distances, "
        "order their positions with a stable sort and keep the first few. Use those positions to "
        "pick both the targets and the distances for the vote. Collect the votes in a list, and "
        "make that an array after the loop.",
    ),
    symptoms=(
        Symptom(
            "After `fit`, both `self.X_` and `self.y_` have to be NumPy arrays, whatever came in.",
            lambda t: t.got.item() == _NOT_STORED,
        ),
        Symptom(
            "A second call of `predict` returns the earlier predictions too. Start a new list in "
            "each call.",
            lambda t: t.got.item() == _GROWS,
        ),
        Symptom(
            "`predict` returns None. It has to `return` the predictions that it collects.",
            lambda t: t.got["predictions"].tolist() is None,
        ),
        Symptom(
            "`predict` never calls `self.vote`. The base class only searches, and leaves the "
            "decision to its subclass.",
            lambda t: t.got[_TARGETS].size == 0,
        ),
        Symptom(
            "You are right except when distances are huge or tiny. Do you round them, or let a "
            "fixed number stand in for 'very far'?",
            lambda t: not 1e-4 < t.want[_DISTANCES].max() < 1e6,
        ),
        Symptom(
            "The same row votes twice. Looking a distance up by its value always finds the first "
            "row at that distance: sort the positions instead.",
            lambda t: (
                _right(t, _DISTANCES)
                and (np.diff(t.want[_DISTANCES]) == 0).any()
                and any(len(set(voters)) < len(voters) for voters in t.got[_TARGETS])
            ),
        ),
        Symptom(
            "Your distances are right, but rows at equal distances are not taken in row order. "
            "Is your sort stable, and does nothing else break the tie?",
            lambda t: (
                _right(t, _DISTANCES)
                and not _right(t, _TARGETS)
                and (np.diff(t.want[_DISTANCES]) == 0).any()
            ),
        ),
        Symptom(
            "All of a query's distances are the same. Is it measured against each training row "
            "in turn?",
            lambda t: (
                t.got[_DISTANCES].shape[1] == t.inputs["n_neighbors"]
                and not np.ptp(t.got[_DISTANCES], axis=1).any()
            ),
        ),
        Symptom(
            "The voters are the first rows of the table, wherever the query is. Rank all the rows "
            "by distance before you keep any.",
            _first_rows_vote,
        ),
        Symptom(
            "Your distances have lost their fractions. Are they stored in an array of integers?",
            lambda t: (
                t.got[_DISTANCES].dtype.kind == "i"
                and close(t.got[_DISTANCES][0], np.floor(t.want[_DISTANCES][0]))
            ),
        ),
        Symptom(
            "`vote` gets the right neighbours, but not nearest first.",
            lambda t: (
                not _right(t, _DISTANCES) and close(np.sort(t.got[_DISTANCES]), t.want[_DISTANCES])
            ),
        ),
        Symptom(
            "Your search is right, but `predict` does not return the votes as they are: one for "
            "each query, in one flat array.",
            lambda t: _right(t, _TARGETS, _DISTANCES),
        ),
        Symptom(
            "`vote` gets the right targets, but not those neighbours' own distances.",
            lambda t: _right(t, _TARGETS),
        ),
        Symptom(
            "`vote` gets the right distances, but not those neighbours' own targets. Pick both "
            "with the same positions.",
            lambda t: _right(t, _DISTANCES),
        ),
        Symptom(
            "Only the first query is searched rightly. Does something carry over from one query "
            "to the next, such as a list that is started outside the loop, or a position that "
            "stays at 0?",
            lambda t: (
                len(t.want[_TARGETS]) > 1
                and all(close(t.got[name][0], t.want[name][0]) for name in (_TARGETS, _DISTANCES))
            ),
        ),
        Symptom(
            "You are right only when the distance is Euclidean. Measure with `self.metric`.",
            lambda t: t.inputs["metric"] != "math.dist",
        ),
        Symptom(
            "The number of voters is not `self.n_neighbors`.",
            lambda t: np.size(t.got[_TARGETS][0]) != t.inputs["n_neighbors"],
        ),
    ),
)


def _vote(subclass: Any, targets: Any, distances: Any, mode: str) -> dict[str, Any]:
    """Hold one vote directly, then the same one through `fit` and `predict`.

    The second has one more training row, too far away to vote, whose target sorts first.
    """
    from sklearn.base import clone
    from sklearn.utils import get_tags

    model = clone(subclass(n_neighbors=len(targets), weights=mode))
    rows = distances[:, None].copy()
    model.X_, model.y_ = rows, targets  # As after fit, which may not be written yet.
    stranger = "aardvark" if targets.dtype.kind == "U" else targets.min() - 1
    X, y = np.vstack([rows.max() + 1, rows]), np.hstack([stranger, targets])
    return {
        "vote": model.vote(targets, distances),
        "prediction": model.fit(X, y).predict(np.zeros((1, 1))),
        "scikit-learn sees a": get_tags(model).estimator_type,
    }


def _is_tie(trial: Trial) -> bool:
    """Whether the label that came back has as much say as the right one."""
    labels, distances = trial.inputs["targets"], trial.inputs["distances"]
    got, want = labels == trial.got["vote"], labels == trial.want["vote"]
    if trial.inputs["mode"] == "uniform":
        return got.sum() == want.sum()
    say = distances == 0 if 0 in distances else 1 / distances
    return say[got].sum() == say[want].sum()


_VOTE_SHOWN_AS = (
    "model = {}(n_neighbors=len(targets), weights=mode)\n"
    "vote = model.vote(targets, distances)\n"
    "# X and y hold those neighbours of the query 0, and one more row that is too far to vote.\n"
    "prediction = model.fit(X, y).predict([[0]])"
)
_VOTE_SYMPTOMS = (
    Symptom(
        "Your vote is right, but scikit-learn does not see the right kind of model. The class "
        "needs its mixin, first in the brackets.",
        lambda t: _right(t, "vote", "prediction"),
    ),
    Symptom(
        "Your vote is right only when every training row is a neighbour. `self.y_`, and anything "
        "made from it, covers all the rows. The neighbours' values are in `targets`.",
        lambda t: _right(t, "vote") and not _right(t, "prediction"),
    ),
    Symptom(
        "You are right except when a weighted mode meets a distance of 0. Then all the exact "
        "matches count equally, and no other neighbour counts.",
        lambda t: _has_exact_match(t) and not _right(t, "vote"),
    ),
)

MY_REGRESSOR = Exercise(
    "MyRegressor",
    returns="from `vote`, the weighted mean of the targets in the mode `self.weights`",
    call=_vote,
    shown_as=_VOTE_SHOWN_AS.format("MyRegressor"),
    forbidden=_READY_MADE_SEARCHES,
    hints=(
        "Which of your functions already turns targets and distances into a prediction?",
        "That function takes three arguments, and `vote` is given only two of them. The third "
        "is a setting that `__init__` stored on the model.",
        "Call your function from exercise 1 with the targets, the distances and the model's own "
        "weighting mode, and return what it gives.",
    ),
    symptoms=(*_VOTE_SYMPTOMS, *_ONE_MODE_SYMPTOMS),
)

MY_CLASSIFIER = Exercise(
    "MyClassifier",
    returns="from `vote`, the label with the most weight, and the smallest such label in a tie",
    call=_vote,
    shown_as=_VOTE_SHOWN_AS.format("MyClassifier"),
    forbidden=_READY_MADE_SEARCHES,
    hints=(
        "Follow the table in the lesson: one share for each distinct label, then a winner.",
        "A label's share is a weighted mean of ones and zeros, and you have a function for "
        "weighted means. `np.argmax` gives the position of the first largest value.",
        "List the distinct labels in sorted order. For each, mark the neighbours that have it and "
        "take the weighted mean of those marks in the model's mode. Return the label, not the "
        "position, of the first largest share.",
    ),
    symptoms=(
        *_VOTE_SYMPTOMS,
        Symptom(
            "You go wrong only when the label 0 should win. Does a test such as `if not best:` "
            "take 0 for False?",
            lambda t: not _right(t, "vote") and t.want["vote"].item() == 0,
        ),
        Symptom(
            "You find a label with the most weight, but in a tie it has to be the smallest one. "
            "The order of a set or a dictionary does not promise that.",
            lambda t: not _right(t, "vote") and _is_tie(t),
        ),
        *_ONE_MODE_SYMPTOMS,
    ),
)
