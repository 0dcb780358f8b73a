"""Kinds of case and known mistakes for lesson 06."""

import math
from collections import Counter

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 9160877
SCALED = "Scaling every weight alike leaves a weighted mean as it was."
GIVEN = "That line is given, and every case sets `n_neighbors`."
HARMLESS_MUTANTS = {
    f"regression_prediction: weights = {a} / distances if mode == 'distance' "
    f"else {b} / distances ** 2": SCALED
    for a, b in [(2, 1), (1, 2)]
} | {
    f"KNNBase: def __init__(self, n_neighbors={k}, weights='uniform', metric=math.dist):": GIVEN
    for k in (4, 6)
}
POWERS = {"uniform": 0, "distance": 1, "distance_squared": 2}
WORDS = np.array(["ant", "bee", "crab", "donkey", "eel", "ferret", "gnu", "heron"])
SMALL = [10.0**-n for n in (3, 5, 6, 8, 9, 10, 12)] + [np.finfo(float).eps]


def weighted(size):
    return "distance" if size % 2 else "distance_squared"


def spread(rng, count, zeros=0):
    distances = rng.choice(np.arange(20, 600), count, replace=False) / 100
    distances[rng.choice(count, zeros, replace=False)] = 0
    return distances


def neighbours(rng, count, zeros=0):
    return {"targets": rng.uniform(-20, 60, count).round(1), "distances": spread(rng, count, zeros)}


def repeating(rng):
    """Two neighbours share a target, and two others a distance."""
    case = neighbours(rng, 3)
    return {"targets": case["targets"][[0, 0, 1, 2]], "distances": case["distances"][[0, 1, 2, 2]]}


def far_away(rng):
    case = neighbours(rng, 3)
    return case | {"distances": case["distances"] * 1e10}


def awkward_matches(rng, several):
    """Exact matches with a target of 0, repeats and a fractional mean, beside a near match."""
    targets = [*[3 * rng.integers(1, 9) + 1] * 2 * several, 0, rng.integers(30, 60)]
    return {"targets": np.array(targets), "distances": np.r_[np.zeros(len(targets) - 1), 1e-12]}


def weigh(plain=lambda d, p: 1 / d**p, matched=lambda d, p: d == 0, is_match=lambda d: d == 0):
    def weights(distances, mode):
        d, power = distances * 1.0, POWERS[mode]
        if not power:
            return np.ones(len(d))
        return 1.0 * (matched(d, power) if is_match(d).any() else plain(d, power))

    return weights


def unguarded(rule):
    return weigh(rule, rule)


RIGHT_WEIGHTS = weigh()

# Wrong weights spoil a mean and a vote alike.
WRONG_WEIGHTS = {
    "Every neighbour counts equally, whatever the mode. Is the mode used, or passed on?": [
        lambda d, mode: np.ones(len(d))
    ],
    "You weigh by distance even in uniform mode. Check how the mode is tested or passed on.": [
        lambda d, mode: RIGHT_WEIGHTS(d, "distance"),
        lambda d, mode: RIGHT_WEIGHTS(d, "distance_squared"),
        lambda d, mode: RIGHT_WEIGHTS(d, "distance" if mode == "uniform" else mode),
        lambda d, mode: RIGHT_WEIGHTS(d, "distance_squared" if mode == "uniform" else mode),
    ],
    "Both weighted modes give the same weights. One is 1/d and the other is 1/d².": [
        weigh(lambda d, p: 1 / d),
        weigh(lambda d, p: 1 / d**2),
    ],
    "The two weighted modes are swapped.": [weigh(lambda d, p: d ** (p - 3))],
    "In distance_squared mode every neighbour counts equally. Are brackets missing? `1 / d * d` "
    "means `(1 / d) * d`, which is 1.": [weigh(lambda d, p: 1 / d ** (2 - p))],
    "Your weights grow with the distance. Nearer neighbours should count for more.": [
        weigh(lambda d, p: d**p),
        weigh(lambda d, p: d if p == 1 else 1 / d**2),
        weigh(lambda d, p: 1 / d if p == 1 else d**2),
        unguarded(lambda d, p: d**p),
    ],
    "An exact match gets weight 1, but the other neighbours keep their weights instead of 0.": [
        unguarded(lambda d, p: 1 / np.where(d == 0, 1, d) ** p)
    ],
    "An exact match has no say at all. Exact matches should be the only ones that count.": [
        unguarded(lambda d, p: 1 / np.where(d == 0, np.inf, d) ** p)
    ],
    "You apply the exact-match rule in uniform mode too. There, every neighbour counts equally.": [
        lambda d, mode: 1.0 * (d == 0) if 0 in d else RIGHT_WEIGHTS(d, mode)
    ],
    "Only the first exact match counts. All the neighbours at distance 0 count equally.": [
        weigh(matched=lambda d, p: np.arange(len(d)) == d.argmin())
    ],
}


class Base(BaseEstimator):
    """A parent for wrong subclasses. In their cases every row but the first is a neighbour."""

    def __init__(self, n_neighbors, weights):
        self.n_neighbors, self.weights = n_neighbors, weights

    def fit(self, X, y):
        self.X_, self.y_ = X, y
        return self

    def predict(self, X):
        return np.array([self.vote(self.y_[1:], self.X_[1:, 0])])


def subclass(mixin, rule):
    class Wrong(mixin, Base):
        def vote(self, targets, distances):
            return rule(targets, distances, self.weights)

    return Wrong


# regression_prediction

prediction = Cases("regression_prediction")


@prediction.kind(
    "Uniform mode is the default. It takes the plain mean, even if a distance is 0.", draws=7
)
def uniform_mode(rng, size):
    if size == 7:
        return repeating(rng) | {"mode": "uniform"}
    case = neighbours(rng, size // 2 + 3, zeros=size // 3)
    return case if size % 2 == 0 else case | {"mode": "uniform"}


@prediction.kind(
    "The weights are 1/d in distance mode, and 1/d² in distance_squared mode.", draws=8
)
def inverse_modes(rng, size):
    if size > 6:
        return (repeating if size == 7 else far_away)(rng) | {"mode": weighted(size)}
    return neighbours(rng, [2, 3, 1, 4, 5, 7][size - 1]) | {"mode": weighted(size)}


@prediction.kind(
    "If any distance is exactly 0, the result is the mean of those neighbours alone.", draws=8
)
def exact_matches(rng, size):
    if size > 6:
        return awkward_matches(rng, several=size == 8) | {"mode": weighted(size)}
    return neighbours(rng, size + 2, zeros=(size + 1) // 2) | {"mode": weighted(size)}


@prediction.kind("Targets and distances may be integers, and a tiny distance is not 0.")
def integers_and_tiny_distances(rng, size):
    if size <= 3:
        case = {"targets": rng.integers(1, 50, size + 2), "distances": rng.integers(2, 9, size + 2)}
        return case | {"mode": list(POWERS)[size % 3]}
    case = neighbours(rng, 3)
    case["distances"] /= [1e6, 1e11, 1e20][size - 4]
    return case | {"mode": weighted(size)}


def averaging(weights=RIGHT_WEIGHTS, combine=lambda y, w, d: y @ w / w.sum()):
    return lambda y, d, mode="uniform": combine(y, weights(d, mode), d)


def when_weighted(combine):
    """A wrong formula, with the plain means of uniform mode and exact matches right or not."""
    wrong, right = averaging(combine=combine), averaging()
    return [
        wrong,
        lambda y, d, mode="uniform": (right if mode == "uniform" else wrong)(y, d, mode),
        lambda y, d, mode="uniform": (right if mode == "uniform" or 0 in d else wrong)(y, d, mode),
    ]


WRONG_MEANS = {says: list(map(averaging, rules)) for says, rules in WRONG_WEIGHTS.items()} | {
    "You return the weighted total. It still has to be divided by the total weight.": (
        when_weighted(lambda y, w, d: y @ w)
    ),
    "You divide by the number of neighbours. A weighted mean divides by the total weight.": (
        when_weighted(lambda y, w, d: y @ w / len(y))
    ),
    "You divide by the total distance. A weighted mean divides by the total weight.": (
        when_weighted(lambda y, w, d: y @ w / d.sum())
    ),
    "You divide twice: by the total weight, and again by the number of neighbours.": (
        when_weighted(lambda y, w, d: y @ w / w.sum() / len(y))
    ),
    "The weights are on the bottom of your fraction but not on top. Each target is multiplied by "
    "its own weight.": when_weighted(lambda y, w, d: y.sum() / w.sum())[1:],
    "Only the last neighbour counts in one of your totals. Does a loop overwrite it instead of "
    "adding to it?": [
        *when_weighted(lambda y, w, d: y @ w / w[-1])[1:],
        *when_weighted(lambda y, w, d: y[-1] * w[-1] / w.sum())[1:],
    ],
    "Only the first neighbour counts. Is `return` inside your loop?": [
        lambda y, d, mode="uniform": y[0],
        *when_weighted(lambda y, w, d: y[0] * w[0] / w[0]),
        *when_weighted(lambda y, w, d: y[0] * w[0] / w.sum()),
    ],
    "You divide by the mean weight. A weighted mean divides by the total weight.": (
        when_weighted(lambda y, w, d: y @ w / w.mean())
    ),
    "You divide by the total of the targets. A weighted mean divides by the total weight.": (
        when_weighted(lambda y, w, d: y @ w / y.sum())
    ),
    "You add each weight to its target. The two are multiplied.": (
        when_weighted(lambda y, w, d: (y + w).sum() / w.sum())
    ),
    "You multiply the total weight by the total of the targets. Each target is multiplied by its "
    "own weight, before the adding.": when_weighted(lambda y, w, d: w.sum() * y.sum() / w.sum())[
        1:
    ],
    "Your total weight is 1 too large. Does it start at 1?": (
        when_weighted(lambda y, w, d: y @ w / (w.sum() + 1))
    ),
    "On top, each target is multiplied by its distance, or divided by its weight. It has to be "
    "multiplied by its weight.": [
        *when_weighted(lambda y, w, d: y @ d / w.sum()),
        *when_weighted(lambda y, w, d: (y / w).sum() / w.sum()),
    ],
    "You average the distances, not the targets.": [
        *when_weighted(lambda y, w, d: d @ w / w.sum()),
        lambda y, d, mode="uniform": averaging()(d, y, mode),
    ],
    "You take the median, the middle target. This exercise asks for the mean.": [
        lambda y, d, mode="uniform": np.median(y),
        lambda y, d, mode="uniform": np.median(y) if mode == "uniform" else averaging()(y, d, mode),
    ],
    "You divide by a distance of 0, which makes the result NaN. Exact matches have a rule of "
    "their own.": [averaging(unguarded(lambda d, p: 1 / d**p))],
}

for says, wrong_means in WRONG_MEANS.items():
    prediction.mistake(says, *wrong_means)
prediction.mistake(
    "You use a small constant to avoid dividing by 0. The rule is different: exact matches alone "
    "count, and no distance is altered.",
    *[averaging(unguarded(lambda d, p, e=e: 1 / (d + e) ** p)) for e in SMALL],
    *[averaging(unguarded(lambda d, p, e=e: 1 / (d**p + e))) for e in SMALL],
)
prediction.mistake(
    "You treat tiny distances as exact matches, or raise them to some minimum. Only a distance of "
    "exactly 0 is special.",
    *[averaging(unguarded(lambda d, p, e=e: 1 / np.maximum(d, e) ** p)) for e in SMALL],
    *[
        averaging(weigh(matched=lambda d, p, e=e: d < e, is_match=lambda d, e=e: d < e))
        for e in SMALL
    ],
)
prediction.mistake(
    "You look for an exact match in the first position only. The neighbours come in any order.",
    averaging(weigh(is_match=lambda d: d[:1] == 0)),
)
prediction.mistake(
    "Your weights fall with distance, but they are not 1/d and 1/d².",
    *[
        averaging(make(rule))
        for make in (weigh, unguarded)
        for rule in (
            lambda d, p: 1 - d**p / (d**p).sum(),
            lambda d, p: 1 / (1 + d**p),
            lambda d, p: 1 / (1 + d) ** p,
            lambda d, p: 1 / d ** (1 / p),
        )
    ],
)
prediction.mistake(
    "You sort the distances but not the targets, so each target gets another neighbour's weight.",
    averaging(lambda d, mode: RIGHT_WEIGHTS(np.sort(d), mode)),
)
prediction.mistake(
    "With integer inputs your weights lose their fractions. Do they copy an input's type, as "
    "`np.zeros_like` and `np.reciprocal` do?",
    averaging(lambda d, mode: RIGHT_WEIGHTS(d, mode).astype(d.dtype)),
)
prediction.mistake(
    'When `mode` is left out it has to be "uniform". Keep that default in the `def` line.',
    lambda y, d, mode="distance": averaging()(y, d, mode),
    lambda y, d, mode: averaging()(y, d, mode),
)


# rmse

error = Cases("rmse")


def outcomes(rng, count):
    truth = rng.uniform(-20, 60, count).round(1)
    return {"y_true": truth, "y_pred": (truth + rng.uniform(-9, 9, count)).round(1)}


@error.kind("The errors are squared, then averaged, and the root comes last.", draws=7)
def flat_arrays(rng, size):
    if size == 7:  # A true value of 0, a repeated pair and one perfect prediction.
        truth = np.r_[0, rng.integers(1, 50, 2)][[0, 1, 1, 2]] / 2
        return {"y_true": truth, "y_pred": truth + np.array([2.5, -1.5, -1.5, 0])}
    return outcomes(rng, 2 * size)


@error.kind("There may be a single value, integers, or no error at all.", draws=8)
def small_and_whole_values(rng, size):
    if size > 6:  # Integers on one side only.
        case, name = outcomes(rng, 4), "y_true" if size == 7 else "y_pred"
        return case | {name: case[name].astype(int)}
    truth = rng.integers(1, 50, [1, 2, 3, 3, 5, 7][size - 1])
    errors = rng.choice([-7, -4, -2, 1, 3, 5, 8], len(truth), replace=False)
    return {"y_true": truth, "y_pred": truth + errors * (size != 3)}


@error.kind("Either array may be a column of shape (n, 1), and the result is the same.", draws=7)
def columns(rng, size):
    case = outcomes(rng, size % 7 + 1)
    for name in [["y_true", "y_pred"], ["y_pred"], ["y_true"]][size % 7 % 3]:
        case[name] = case[name][:, None]
    return case


def of_errors(summary):
    """A wrong summary, with and without flattening first."""
    return (
        lambda truth, guess: summary(guess.ravel() - truth.ravel()),
        lambda truth, guess: summary(guess - truth),
    )


def root_mean_square(errors):
    return np.sqrt(np.mean(errors**2))


error.mistake(
    "Your result is the mean squared error, the square of the RMSE. Is a step missing at the end?",
    *of_errors(lambda e: np.mean(e**2)),
)
error.mistake(
    "Your result is half of the mean squared error. `** 1/2` means `(... ** 1) / 2`.",
    *of_errors(lambda e: np.mean(e**2) / 2),
)
error.mistake(
    "Your result is the mean absolute error. The root comes after the mean, not before it.",
    *of_errors(lambda e: np.mean(abs(e))),
)
error.mistake(
    "You add up the squared errors but never divide by how many there are.",
    *of_errors(lambda e: np.sqrt(np.sum(e**2))),
    *of_errors(lambda e: np.sum(e**2)),
)
error.mistake(
    "You divide by the number of values after taking the root, or twice before it. One division "
    "belongs inside the root.",
    *of_errors(lambda e: np.sqrt(np.sum(e**2)) / len(e)),
)
error.mistake(
    "You divide by one less than the number of values. RMSE uses the plain mean.",
    *of_errors(lambda e: np.sqrt(np.sum(e**2) / (len(e) - 1))),
)
error.mistake(
    "You combine the errors before squaring them, so positive and negative errors cancel.",
    *of_errors(lambda e: abs(e.mean())),
    *of_errors(lambda e: np.sqrt(e.sum() ** 2 / len(e))),
)
error.mistake(
    "The errors are never squared. A square is `** 2`.",
    *of_errors(lambda e: e.mean()),
    *of_errors(lambda e: np.sqrt(e.mean())),
    *of_errors(lambda e: np.sqrt(-e.mean())),
    *of_errors(lambda e: np.sqrt(abs(e).mean())),
    *of_errors(lambda e: np.sqrt((2 * e).mean())),
    *of_errors(lambda e: np.sqrt((-2 * e).mean())),
)
error.mistake(
    "You take the standard deviation of the errors, which forgives a model that is always out by "
    "the same amount.",
    *of_errors(np.std),
)
error.mistake(
    "Only the last error counts. Does your loop overwrite its total instead of adding to it?",
    *of_errors(lambda e: np.sqrt(e.flat[-1] ** 2 / len(e))),
)
error.mistake(
    "Only the first error counts. Is `return` inside your loop?",
    *of_errors(lambda e: np.sqrt(e.flat[0] ** 2 / len(e))),
    *of_errors(lambda e: abs(e.flat[0])),
)
error.mistake(
    "You take the root of each error's square and then add up. The root comes last of all.",
    *of_errors(lambda e: abs(e).sum() / np.sqrt(len(e))),
    *of_errors(lambda e: abs(e).sum()),
)
error.mistake(
    "The root covers only part of the formula. It goes round the whole mean of the squares.",
    *of_errors(lambda e: np.sum(e**2) / np.sqrt(len(e))),
)
error.mistake(
    "Your mean loses its fraction. `//` rounds down.",
    *of_errors(lambda e: np.sqrt(np.sum(e**2) // len(e))),
)
error.mistake(
    "You square the values before subtracting. It is the error that has to be squared.",
    lambda truth, guess: np.sqrt(np.mean(guess.ravel() ** 2 - truth.ravel() ** 2)),
    lambda truth, guess: np.sqrt(np.mean(truth.ravel() ** 2 - guess.ravel() ** 2)),
    lambda truth, guess: np.sqrt(np.mean(abs(guess.ravel() ** 2 - truth.ravel() ** 2))),
)
error.mistake(
    "When a column meets a flat array, every value is compared with every other. Make both inputs "
    "flat before you subtract, and keep what `ravel` returns.",
    lambda truth, guess: root_mean_square(guess - truth),
    lambda truth, guess: root_mean_square(guess.ravel() - truth),
    lambda truth, guess: root_mean_square(guess - truth.ravel()),
)
error.mistake(
    "You compare every prediction with every true value, or with their mean. Each has one partner.",
    lambda truth, guess: root_mean_square(guess.ravel() - truth.mean()),
    lambda truth, guess: root_mean_square(guess.mean() - truth.ravel()),
    lambda truth, guess: root_mean_square(guess.reshape(-1, 1) - truth.ravel()),
    lambda truth, guess: np.linalg.norm(guess.reshape(-1, 1) - truth.ravel()) / len(truth) ** 0.5,
)
error.mistake(
    "You square the mean squared error. The last step is its root.",
    *of_errors(lambda e: np.mean(e**2) ** 2),
)
error.mistake(
    "You multiply by the number of values. A mean divides by it.",
    *of_errors(lambda e: np.sqrt(np.sum(e**2) * len(e))),
)
error.mistake(
    "You divide by 2, however many values there are.",
    *of_errors(lambda e: np.sqrt(np.sum(e**2) / 2)),
)
error.mistake(
    "You take the median of the squared errors. RMSE uses their mean.",
    *of_errors(lambda e: np.sqrt(np.median(e**2))),
)
error.mistake(
    "You add each prediction to its true value. An error is their difference.",
    lambda truth, guess: root_mean_square(guess.ravel() + truth.ravel()),
)
error.mistake(
    "You divide by the number of values twice. A mean has already divided by it.",
    *of_errors(lambda e: root_mean_square(e) / len(e)),
)
error.mistake(
    "Your loop leaves out the first or the last error. Check its range.",
    *of_errors(lambda e: np.sqrt(np.sum(e[1:] ** 2) / len(e))),
    *of_errors(lambda e: np.sqrt(np.sum(e[:-1] ** 2) / len(e))),
)


# KNNBase

base = Cases("KNNBase")


def searching(rng, rows, features, k, queries=2, metric="math.dist"):
    return {
        "X_train": rng.uniform(-9, 9, (rows, features)).round(2),
        "y_train": rng.choice(np.arange(1, 99), rows, replace=False),
        "queries": rng.uniform(-9, 9, (queries, features)).round(2),
        "n_neighbors": k,
        "metric": metric,
    }


@base.kind(
    "`vote` gets the targets and distances of each query's neighbours, nearest first.", draws=6
)
def nearest_rows(rng, size):
    if size > 4:
        case, unit = searching(rng, 6, 2, k=4), 1e12 if size == 5 else 1e-7
        return case | {name: case[name] * unit for name in ("X_train", "queries")}
    return searching(rng, size + 3, size // 2 + 1, [2, 1, 6, 3][size - 1], [2, 1, 2, 3][size - 1])


@base.kind("Distances come from `self.metric`, whatever function that is.", draws=3)
def another_metric(rng, size):
    return searching(rng, size + 3, size + 1, k=size + 1, metric="cityblock")


@base.kind("Equal distances go in row order, and an exact match is a neighbour too.", draws=3)
def equal_distances(rng, size):
    rows = [6, 24, 50][size - 1]
    X = rng.integers(0, 3, (rows, 2)) * 1.0
    return searching(rng, rows, 2, k=rows // 2 + 1) | {"X_train": X, "queries": X[-1:]}


@base.kind(
    "Inputs may be lists or pandas objects, and targets may be strings or fractions.", draws=6
)
def any_inputs(rng, size):
    case = searching(rng, 5, 2, k=2, queries=3)
    if size == 5:
        return case | {"X_train": rng.choice(20, (5, 2), replace=False) - 10}
    if size == 6:  # Queries and targets may repeat.
        queries, targets = case["queries"][[0, 1, 0]], case["y_train"][[0, 1, 0, 1, 0]]
        return case | {"y_train": targets, "queries": queries}
    if size % 2:
        # Three rows as queries, so that each predicted word is longer than the one before.
        case["y_train"] = np.array(["ox", "eel", "donkey", *rng.choice(WORDS, 2)])
        case["queries"] = (case["X_train"][:3] + 0.01).round(2)
    else:
        case["y_train"] = rng.uniform(0, 9, 5).round(1)
    if size in (1, 2):
        return case | {name: case[name].tolist() for name in ("X_train", "y_train", "queries")}
    if size == 4:
        case |= {
            name: pd.DataFrame(case[name], columns=["a", "b"]) for name in ("X_train", "queries")
        }
    return case


def searcher(
    measure=lambda model, query: [model.metric(row, query) for row in model.X_],
    order=lambda d, k: np.argsort(d, kind="stable")[:k],
    ballot=lambda model, d, i: (model.y_[i], d[i]),
    queries=lambda model, X: np.asarray(X),
    collect=lambda model, votes: np.array(list(votes)),
    store=lambda model, X, y: (np.asarray(X), np.asarray(y)),
    fitted=lambda model: model,
):
    class Wrong(BaseEstimator):
        def __init__(self, n_neighbors, metric):
            self.n_neighbors, self.metric = n_neighbors, metric

        def fit(self, X, y):
            self.X_, self.y_ = store(self, X, y)
            return fitted(self)

        def predict(self, X):
            distances = (np.array(measure(self, query)) for query in queries(self, X))
            ballots = (ballot(self, d, order(d, self.n_neighbors)) for d in distances)
            return collect(self, (self.vote(*arguments) for arguments in ballots))

    return Wrong


def ranked(distances):
    return np.argsort(distances, kind="stable")


def accumulating(model, query):
    model.seen = getattr(model, "seen", []) + [model.metric(row, query) for row in model.X_]
    return model.seen


def appending(model, X, y):
    if not hasattr(model, "X_"):
        return np.asarray(X), np.asarray(y)
    return np.vstack([model.X_, X]), np.concatenate([model.y_, y])


base.mistake("`fit` has to end by returning `self`.", searcher(fitted=lambda model: None))
base.mistake(
    "After `fit`, the rows have to be in `self.X_` and the targets in `self.y_`, under exactly "
    "those names.",
    {"self.X_": "self.rows"},
)
base.mistake(
    "`fit` stores lists and tables as they come. `self.X_` and `self.y_` have to be NumPy arrays.",
    searcher(store=lambda model, X, y: (X, y)),
    searcher(store=lambda model, X, y: (np.asarray(X), y)),
    searcher(store=lambda model, X, y: (X.copy(), y.copy())),
)
base.mistake(
    "A second `fit` does not replace what the first one stored.",
    searcher(store=appending),
    searcher(store=lambda m, X, y: (getattr(m, "X_", np.array(X)), getattr(m, "y_", np.array(y)))),
)
base.mistake(
    "Targets or predictions are forced to be numbers, but they may be strings. Keep their type, "
    "and collect the votes in a list.",
    searcher(store=lambda model, X, y: (np.asarray(X), np.asarray(y, dtype=float))),
)
base.mistake(
    "Predictions are stored with the targets' type, so the mean of integers loses its fraction.",
    searcher(collect=lambda model, votes: np.array(list(votes)).astype(model.y_.dtype)),
)
base.mistake(
    "Longer strings are cut to the length of the first prediction. Collect the votes in a list.",
    searcher(collect=lambda model, votes: np.array(v := list(votes), np.array(v[0]).dtype)),
)
base.mistake(
    "`predict` stops after the first query. Is `return` inside the loop?",
    searcher(collect=lambda model, votes: np.array([next(votes)])),
    searcher(collect=lambda model, votes: next(votes)),
)
base.mistake(
    "Only the last query gets a prediction. Is a step outside the loop that belongs inside it?",
    searcher(queries=lambda model, X: np.asarray(X)[-1:]),
    searcher(collect=lambda model, votes: np.array(list(votes)[-1:])),
    searcher(collect=lambda model, votes: list(votes)[-1]),
)
base.mistake(
    "`predict` does not turn its input into an array. A loop over a DataFrame gives the column "
    "names, not the rows.",
    searcher(queries=lambda model, X: X),
    searcher(queries=lambda model, X: (X[i] for i in range(len(X)))),
)
base.mistake(
    "You predict for the training rows, not for the queries.",
    searcher(queries=lambda model, X: model.X_),
)
base.mistake(
    "`self.metric` measures between two single rows, and you give it something else, such as a "
    "whole table. Call it once for each training row.",
    searcher(measure=lambda model, query: model.metric(model.X_, query)),
)
base.mistake(
    "You measure each query against the queries. Its neighbours are among the stored rows.",
    {"for row in self.X_": "for row in np.asarray(X)"},
)
base.mistake(
    "You measure only as many training rows as there are queries. Every stored row is a candidate.",
    {"for row in self.X_": "for row in self.X_[: len(X)]"},
)
base.mistake(
    "You leave out the first or the last training row. Check the range of that loop.",
    {"for row in self.X_": "for row in self.X_[:-1]"},
    {"for row in self.X_": "for row in self.X_[1:]"},
)
base.mistake(
    "You sort the table of distances along the wrong axis. Each query ranks the training rows.",
    {
        "np.argsort(distances, kind": "np.argsort([[self.metric(r, q) for r in self.X_] "
        "for q in np.asarray(X)], axis=0, kind",
        '"stable")[': '"stable")[len(predictions), ',
    },
)
base.mistake(
    "`fit` alters the rows, by standardising them or making them integers. Store them as they are.",
    {"self.X_ = np.asarray(X)": "self.X_ = np.asarray(X, dtype=int)"},
    {"self.X_ = np.asarray(X)": "X = np.asarray(X); self.X_ = (X - X.mean(0)) / X.std(0)"},
)
base.mistake(
    "The queries lose their fractions when the training rows are integers. Keep their own type.",
    {"in np.asarray(X)": "in np.asarray(X, dtype=self.X_.dtype)"},
)
base.mistake(
    "You measure with the first feature only. Give `self.metric` two whole rows.",
    {"(row, query)": "(row[:1], query[:1])"},
)
base.mistake(
    "You always use the Euclidean distance. Measure with `self.metric`, so that it can be swapped.",
    searcher(measure=lambda model, query: [math.dist(row, query) for row in model.X_]),
)
base.mistake(
    "The distances of earlier queries are still in your list. Start a new one for each query.",
    searcher(measure=accumulating),
)
base.mistake(
    "You take the farthest rows. The nearest have the smallest distances.",
    searcher(order=lambda d, k: ranked(-d)[:k]),
    searcher(order=lambda d, k: ranked(d)[::-1][:k]),
    searcher(order=lambda d, k: ranked(d)[-k:]),
)
base.mistake(
    "You skip the nearest row. Positions start at 0, and an exact match is a neighbour too.",
    searcher(order=lambda d, k: ranked(d)[1 : k + 1]),
    searcher(order=lambda d, k: ranked(d)[1:k]),
    searcher(order=lambda d, k: [i for i in ranked(d) if d[i]][:k]),
)
base.mistake(
    "The number of voters is not `self.n_neighbors`.",
    searcher(order=lambda d, k: ranked(d)),
    searcher(order=lambda d, k: ranked(d)[:5]),
    searcher(order=lambda d, k: ranked(d)[k:]),
    searcher(order=lambda d, k: ranked(d)[:3]),
    searcher(order=lambda d, k: ranked(d)[: k + 1]),
    searcher(order=lambda d, k: ranked(d)[: k - 1]),
)
base.mistake(
    "`vote` gets the targets of the first rows, not those of the neighbours. Sorting the "
    "distances themselves loses the rows that they came from.",
    searcher(ballot=lambda model, d, i: (model.y_[: len(i)], d[i])),
)
base.mistake(
    "`vote` gets the right targets, but not those neighbours' own distances.",
    searcher(ballot=lambda model, d, i: (model.y_[i], d)),
    searcher(ballot=lambda model, d, i: (model.y_[i], np.sort(d))),
    searcher(ballot=lambda model, d, i: (model.y_[i], d[: len(i)])),
)
base.mistake(
    "You give `vote` the distances first. The targets come first.",
    searcher(ballot=lambda model, d, i: (d[i], model.y_[i])),
)
base.mistake(
    "You give `vote` the neighbours' row numbers or features. It needs their targets.",
    searcher(ballot=lambda model, d, i: (i, d[i])),
    searcher(ballot=lambda model, d, i: (model.X_[i], d[i])),
)
base.mistake(
    "`vote` takes exactly two arguments: the neighbours' targets and their distances.",
    searcher(ballot=lambda model, d, i: (model.y_[i],)),
)
base.mistake(
    "You give `vote` a list or a tuple. Both of its arguments have to be NumPy arrays.",
    searcher(ballot=lambda model, d, i: (model.y_[i], list(d[i]))),
)


# MyRegressor

regressor = Cases("MyRegressor")


def nearest_first(targets, distances, mode):
    return {"targets": targets, "distances": np.sort(distances), "mode": mode}


@regressor.kind(
    "With uniform weights the vote is the plain mean, even if a distance is 0.", draws=4
)
def plain_means(rng, size):
    if size == 4:
        return nearest_first(**repeating(rng), mode="uniform")
    targets = rng.choice(50, size + 2, replace=False) if size > 1 else np.array([1, 2, 7])
    return nearest_first(targets, spread(rng, size + 2, zeros=size // 2), "uniform")


@regressor.kind("The weights follow `self.weights`: 1/d, or 1/d².", draws=8)
def weighted_means(rng, size):
    if size == 8:
        return nearest_first(rng.choice(50, 3, replace=False), np.array([2, 3, 7]), "distance")
    if size > 5:
        return nearest_first(**(repeating if size == 7 else far_away)(rng), mode=weighted(size))
    case = neighbours(rng, size + 1)
    case["distances"] /= 1e15 if size == 5 else 1
    return nearest_first(**case, mode=weighted(size))


@regressor.kind("In a weighted mode, exact matches alone count, and count equally.", draws=6)
def means_of_exact_matches(rng, size):
    if size > 4:
        return nearest_first(**awkward_matches(rng, several=size == 6), mode=weighted(size))
    return nearest_first(**neighbours(rng, size + 2, size // 2 + 1), mode=weighted(size))


NO_RETURN = "`vote` returns None. It has to `return` its result."
regressor.mistake(NO_RETURN, subclass(RegressorMixin, lambda y, d, mode: None))
for says, wrong_means in WRONG_MEANS.items():
    regressor.mistake(says, *[subclass(RegressorMixin, rule) for rule in wrong_means])
regressor.mistake(
    "`self.y_` holds the targets of all the training rows. Only those in `targets` vote.",
    {"prediction(targets,": "prediction(self.y_,"},
    {"regression_prediction(targets, distances, self.weights)": "self.y_.mean()"},
)


# MyClassifier

classifier = Cases("MyClassifier")


def labels_from(rng, size, count):
    pool = [np.arange(-30, 130), WORDS, np.arange(4)][size % 3]
    return rng.choice(pool, count, replace=False)


def totals(labels, weights):
    distinct, codes = np.unique(labels, return_inverse=True)
    return distinct, np.bincount(codes, weights)


def winner(labels, weights):
    distinct, votes = totals(labels, weights)
    return distinct[votes.argmax()]


@classifier.kind("With uniform weights the commonest label wins, even if a distance is 0.", draws=5)
def counted_votes(rng, size):
    if size == 5:
        return nearest_first(np.array([rng.integers(1, 9), 0, 0]), spread(rng, 3), "uniform")
    pattern = [[0, 1, 1], [0, 1, 1, 2, 1], [1, 0, 2, 2], [0]][size - 1]
    labels = labels_from(rng, size, 3)[pattern]
    return nearest_first(labels, spread(rng, len(labels), zeros=int(size == 2)), "uniform")


@classifier.kind("Each label gets the total of its neighbours' weights, 1/d or 1/d².", draws=14)
def weighted_votes(rng, size):
    """Drawn until the winner is clear, and other powers of the distance agree or not, as listed."""
    if size > 10:  # The larger label wins: at whole, huge or equal distances, or by a hair.
        pattern, distances = [
            ([1, 0, 0], [2, 5, 6]),
            ([1, 0, 0], [2e10, 5e10, 6e10]),
            ([0, 1, 1], [2.5, 3.5, 3.5]),
            ([0, 1, 1], [1, 1.998, 2.001]),
        ][size - 11]
        return nearest_first(np.sort(labels_from(rng, 1, 2))[pattern], distances, "distance")
    mode, names = weighted(size), labels_from(rng, size, 2 + size // 7)
    other = -POWERS[weighted(size + 1)]
    agreement = [{0: False}, {other: False}, {0: True, 1: False}, {-50: False}, {0: False}]
    while True:
        labels, distances = rng.choice(names, size // 3 + 3), np.sort(spread(rng, size // 3 + 3))
        weights = RIGHT_WEIGHTS(distances, mode)
        *_, second, first = np.sort([0, *totals(labels, weights)[1]])
        telling = all(
            (winner(labels, distances**power) == winner(labels, weights)) == agrees
            for power, agrees in agreement[(size - 1) // 2].items()
        )
        if telling and first > 1.02 * second:
            return nearest_first(labels, distances / (1e20 if size == 10 else 1), mode)


@classifier.kind("In a weighted mode, exact matches alone vote, with one vote each.", draws=5)
def votes_of_exact_matches(rng, size):
    if size == 5:  # The label 0 matches, and another very nearly does.
        labels = np.array([0, 1, 1]) * -rng.integers(1, 9)
        return nearest_first(labels, [0, 1e-12, 2e-12], "distance")
    small, large = np.sort(labels_from(rng, size, 2))
    matches = [large] if size < 3 else [small, large, large]
    others = rng.uniform(*((3, 6) if size == 2 else (0.1, 0.6)), 2).round(2)
    distances = np.r_[np.zeros(len(matches)), others]
    return nearest_first(np.array([*matches, small, small]), distances, weighted(size))


@classifier.kind(
    "When several labels have the same total weight, the smallest of them wins.", draws=8
)
def tied_labels(rng, size):
    if size == 7:  # As text, the larger number would come first.
        return nearest_first(rng.integers([10, 2], [20, 10]), spread(rng, 2), "uniform")
    if size == 8:  # One near neighbour ties with two far ones. Halves add up exactly.
        labels = np.sort(labels_from(rng, size, 2))[[0, 1, 1]]
        return nearest_first(labels, [1.0, 2.0, 2.0], "distance")
    pattern = [[1, 0], [2, 0, 1], [0, 1, 1, 0], [2, 1, 1, 0, 2], [1, 0, 1], [1, 0]][size - 1]
    names = np.sort(labels_from(rng, size, 3))
    while size in (3, 6) and next(iter(set(names[pattern]))) == names[0]:
        # A set of these integers must not happen to list the smallest first.
        names = np.sort(labels_from(rng, size, 3))
    labels = names[pattern]
    if size == 6:
        return nearest_first(labels, np.repeat(spread(rng, 1), 2), "distance")
    zeros, mode = (2, "distance") if size == 5 else (0, "uniform")
    return nearest_first(labels, spread(rng, len(labels), zeros), mode)


def electing(weights=RIGHT_WEIGHTS, decide=winner):
    return subclass(ClassifierMixin, lambda labels, d, mode: decide(labels, weights(d, mode)))


def from_totals(decide):
    """A wrong choice among the neighbours' labels, and the same among all of `classes_`."""

    class AmongClasses(ClassifierMixin, Base):
        def vote(self, labels, distances):
            classes, weights = np.unique(self.y_), RIGHT_WEIGHTS(distances, self.weights)
            return decide(labels, classes, (classes[:, None] == labels) @ weights)

    among_voters = electing(decide=lambda labels, weights: decide(labels, *totals(labels, weights)))
    return among_voters, AmongClasses


def first_to_appear(labels, weights):
    votes = Counter()
    for label, weight in zip(labels, weights):
        votes[label] += weight
    return votes.most_common(1)[0][0]


def heaviest_on_average(labels, weights):
    distinct, votes = totals(labels, weights)
    return distinct[(votes / totals(labels, None)[1]).argmax()]


def latest_weight(labels, weights):
    votes = dict(zip(labels, weights))
    return max(sorted(votes), key=votes.get)


classifier.mistake(NO_RETURN, electing(decide=lambda labels, weights: None))
for says, rules in WRONG_WEIGHTS.items():
    classifier.mistake(says, *map(electing, rules))
classifier.mistake(
    "You return the winner's position among the distinct labels, not the label itself.",
    *from_totals(lambda labels, distinct, votes: votes.argmax()),
)
classifier.mistake(
    "You use a position among the distinct labels to index `targets`.",
    *from_totals(lambda labels, distinct, votes: labels[votes.argmax()]),
)
classifier.mistake(
    "You use a position among the neighbours' labels to index `classes_`, which lists the labels "
    "of all the training rows.",
    {"labels[np.argmax": "self.classes_[np.argmax"},
)
classifier.mistake(
    "You give `regression_prediction` the distances first. The ones and zeros are its targets.",
    {"(targets == c, distances,": "(distances, targets == c,"},
)
classifier.mistake(
    "You average the labels, so each label gets the same share. Average its ones and zeros.",
    {"(targets == c,": "(targets,"},
)
classifier.mistake(
    "You return the winner's weight or share, not its label.",
    *from_totals(lambda labels, distinct, votes: votes.max()),
    *from_totals(lambda labels, distinct, votes: votes.max() / votes.sum()),
)
classifier.mistake(
    "You return every label's share. Return the one label with the largest.",
    *from_totals(lambda labels, distinct, votes: votes / votes.sum()),
)
classifier.mistake(
    "You return the label with the least weight.",
    *from_totals(lambda labels, distinct, votes: distinct[votes.argmin()]),
)
classifier.mistake(
    "You return the largest label, whatever its weight. Do you compare the labels themselves, as "
    "`max` of a dictionary does, or never update your best weight so far?",
    *from_totals(lambda labels, distinct, votes: distinct[-1]),
)
classifier.mistake(
    "You return the smallest label, whatever its weight. Do all the labels get the same share?",
    *from_totals(lambda labels, distinct, votes: distinct[0]),
)
classifier.mistake(
    "In a tie you pick the largest label. It has to be the smallest.",
    *from_totals(lambda labels, distinct, votes: max(zip(votes, distinct))[1]),
)
classifier.mistake(
    "In a tie you pick the label that appears first. It has to be the smallest.",
    electing(decide=first_to_appear),
)
classifier.mistake(
    "A narrow lead counts as a tie. Compare the labels' shares as they are, without rounding.",
    {"np.argmax(shares)": "np.argmax(np.round(shares, 2))"},
)
classifier.mistake(
    "The nearest neighbour always wins. Add up the weights of each label's neighbours.",
    electing(decide=lambda labels, weights: labels[0]),
)
classifier.mistake(
    "A label's weights are averaged or overwritten. They have to be added up.",
    electing(decide=heaviest_on_average),
    electing(decide=latest_weight),
)
classifier.mistake(
    "You average the labels themselves. Labels are names: each needs a share of its own.",
    electing(decide=lambda labels, weights: np.average(labels, weights=weights)),
    {"labels[np.argmax(shares)]": "regression_prediction(targets, distances, self.weights)"},
    electing(decide=lambda labels, weights: round(np.average(labels, weights=weights))),
)
classifier.mistake(
    "You use labels as positions, as `np.bincount` does. Labels may be strings, or negative.",
    electing(decide=lambda labels, weights: np.bincount(labels, weights).argmax()),
)
classifier.mistake(
    "You turn the winner into an integer, but labels can be strings. Return it as it is.",
    electing(decide=lambda labels, weights: int(winner(labels, weights))),
)
classifier.mistake(
    "You use a small constant to avoid dividing by 0. The rule is different: exact matches alone "
    "vote, and no distance is altered.",
    *[electing(unguarded(lambda d, p, e=e: 1 / (d + e) ** p)) for e in SMALL],
    *[electing(unguarded(lambda d, p, e=e: 1 / (d**p + e))) for e in SMALL],
)
classifier.mistake(
    "You look for a label with half of the vote. The largest share wins, however small it is.",
    *from_totals(
        lambda labels, distinct, votes: next(iter(distinct[2 * votes >= votes.sum()]), None)
    ),
    *from_totals(
        lambda labels, distinct, votes: next(iter(distinct[2 * votes > votes.sum()]), None)
    ),
)
classifier.mistake(
    "You divide by a distance of 0, and infinite weights cannot be counted. Exact matches have a "
    "rule of their own.",
    electing(unguarded(lambda d, p: 1 / d**p)),
)
