"""Kinds of case and known mistakes for lesson 02."""

import numpy as np
import pandas as pd

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 7350219
BIRDS = np.array(["auk", "emu", "gull", "hen", "jay", "kiwi", "owl", "tern", "wren"])
NUMBERS = np.r_[-9:0, 10:40]
HARMLESS_MUTANTS = {
    "KNNMemory: X, y = (np.array(X), np.array(y))": "Whole numbers may be stored as they are.",
    "KNNVoter: weights = 2 / distances": "A common factor cancels in the shares.",
}


def names(rng, size, count):
    return rng.choice(BIRDS if size % 2 else NUMBERS, count, replace=False)


def each_at_least_once(rng, classes, count):
    return rng.permutation(np.r_[classes, rng.choice(classes, count - len(classes))])


# vote_probabilities

shares = Cases("vote_probabilities")


def ballot(rng, present, classes, count):
    return {
        "labels": each_at_least_once(rng, present, count),
        "weights": rng.uniform(0.2, 5, count).round(1),
        "classes": classes,
    }


@shares.kind("A class's share is the weight of its neighbours over the weight of all of them.")
def weighted_shares(rng, size):
    classes = np.arange(2 + size // 3)
    return ballot(rng, classes, classes, size + 2)


@shares.kind("Labels can be strings or any integers, and a class with no neighbour gets 0.")
def absent_classes(rng, size):
    classes = np.sort(names(rng, size, 3 + size // 4))
    present = np.delete(classes, [size % 3] if size > 1 else [0, 2])
    return ballot(rng, present, classes, size + 1 if size > 1 else 1)


@shares.kind("The shares follow the order of `classes`, which need not be sorted.")
def unsorted_classes(rng, size):
    classes = np.arange(3) if size == 2 else np.sort(names(rng, size, 3 + size // 4))
    return ballot(rng, classes, np.roll(classes, 1 + size % 2), size + 3)


@shares.kind("Weights may be integers, tiny, or 0 for some of the neighbours.")
def unusual_weights(rng, size):
    classes = np.arange(3)
    case = ballot(rng, classes, classes, size + 3)
    whole = rng.integers(1, 6, size + 3)
    if size % 2 == 0:
        whole[rng.permutation(size + 3)[:2]] = 0
    return case | {"weights": whole if size < 5 else whole / 10.0 ** (3 * size - 6)}


def totals(labels, weights, classes, combine=np.sum):
    return np.array([combine(weights[labels == c]) if c in labels else 0.0 for c in classes])


def normalised(values):
    return np.array(values) / np.sum(values)


def right(labels, weights, classes):
    return normalised(totals(labels, weights, classes))


shares.mistake("You return each class's total weight. Shares have to add up to 1.", totals)


# KNNMemory

memory = Cases("KNNMemory")


def table(rng, size, rows, features=2):
    return {
        "X": rng.uniform(-9, 9, (rows, features)).round(1),
        "y": each_at_least_once(rng, names(rng, size, min(rows, 2 + size // 3)), rows),
        "n_neighbors": 2,
        "weights": "uniform" if size % 2 else "distance",
    }


def spoilt(case, **changes):
    return case | changes | {"should_refuse": True}


@memory.kind("`fit` stores array copies `X_` and `y_` and the sorted `classes_`, and returns self.")
def storing(rng, size):
    case = table(rng, size, size + 2, 2 + size // 4)
    if size in (3, 4):
        return case | {"X": case["X"].tolist(), "y": case["y"].tolist()}
    if size == 5:
        return case | {"X": pd.DataFrame(case["X"], columns=["length", "depth", "mass"])}
    return case


@memory.kind("`X` must be two-dimensional, and `y` one-dimensional with a label for each row.", 8)
def shapes(rng, size):
    case = table(rng, size, 3 + size // 4, 1 if size == 1 else 2)
    X, y = case["X"], case["y"]
    faults = [{"X": X[:, 0]}, {"y": y[1:]}, {"X": X[1:]}, {"y": y[:, None]}, {"X": X[:, :, None]}]
    faults.append({"X": X[:, 0].tolist(), "y": y.tolist()})
    return spoilt(case, **faults[size - 2]) if 1 < size < 8 else case


@memory.kind("One NaN anywhere in `X` is refused. Zeros and negative values are fine.", draws=4)
def missing_values(rng, size):
    case = table(rng, size, size + 2)
    case["X"][size - 1, size % 2] = np.nan if size < 4 else 0
    return spoilt(case) if size < 4 else case


@memory.kind('`n_neighbors` is from 1 to the number of rows; `weights` "uniform" or "distance".', 8)
def settings(rng, size):
    rows = 3 + size // 3
    case = table(rng, size, rows)
    if size <= 2:
        return case | {"n_neighbors": [1, rows][size - 1]}
    if size <= 5:
        return spoilt(case, n_neighbors=[0, rows + 1, -2][size - 3])
    return spoilt(case, weights=["distanse", "dist", "nearest"][size - 6])


memory.mistake("`fit` has to end by returning the model itself.", {"return self": "return"})


# KNNVoter

voter = Cases("KNNVoter")


def neighbourhood(rng, size, k, weights, *, rows=None, features=2, queries=None):
    """A case in which no query is equally far from two rows, so every search agrees."""
    rows, queries = rows or size + 4, queries or 2 + size // 3
    while True:
        X_train, X = np.split(rng.uniform(-9, 9, (rows + queries, features)).round(1), [rows])
        ranked = np.sort(np.linalg.norm(X[:, None] - X_train, axis=2))
        if np.diff(ranked, prepend=0).min() > 1e-3:
            break
    y_train = each_at_least_once(rng, names(rng, size, 2 + (size > 1)), rows)
    return {"X_train": X_train, "y_train": y_train, "n_neighbors": k, "weights": weights, "X": X}


@voter.kind("With uniform weights, a class's share is its fraction of the neighbours.", draws=5)
def uniform_weights(rng, size):
    return neighbourhood(rng, size, [3, 2, 4, 5, 3][size - 1], "uniform")


@voter.kind("With distance weights, each neighbour's vote weighs 1/d.", draws=5)
def distance_weights(rng, size):
    return neighbourhood(rng, size, [3, 4, 3, 5, 6][size - 1], "distance")


@voter.kind("With distance weights only, a query's exact matches share the whole of its vote.")
def exact_matches(rng, size):
    case = neighbourhood(rng, size, 3 + size // 3, "uniform" if size in (2, 5) else "distance")
    X_train, X, k = case["X_train"], case["X"], case["n_neighbors"]
    pair = np.unique(case["y_train"], return_index=True)[1][:2]
    if size == 6:  # Very near, but no match.
        X[0], X_train[pair] = 0, [[1e-9, 0], [0, rng.integers(2, 9) / 1e9]]
    else:
        X_train[pair[: 1 + (size > 2)]] = X[size % 2]
    ranked = np.sort(np.linalg.norm(X[:, None] - X_train, axis=2))
    mixed = len(set(case["y_train"][np.argsort(np.linalg.norm(X_train - X[size % 2], axis=1))[:k]]))
    return (
        case
        if mixed > 1 and min(ranked[:, k] - ranked[:, k - 1]) > 1e-3
        else exact_matches(rng, size)
    )


@voter.kind("It works for one query, any number of features, and k from 1 to all rows.", draws=4)
def any_sizes(rng, size):
    k, features, queries = [(1, 2, 3), (3, 1, 1), (7, 3, 2), (3, 5, 4)][size - 1]
    weights = "uniform" if size == 1 else "distance"
    return neighbourhood(rng, size, k, weights, features=features, queries=queries)


voter.mistake("Your weights grow with the distance.", {"1 / distances": "distances"})


# MyKNN

classifier = Cases("MyKNN")


@classifier.kind("`predict` gives each query the label with the largest share, as it is in `y`.")
def winning_labels(rng, size):
    queries = [2, 1, 4, 5, 6, 3][size - 1]
    case = neighbourhood(rng, size, 1 if size == 6 else 3, "uniform", queries=queries)
    return case | {"y_train": each_at_least_once(rng, names(rng, size, 2), size + 4)}


@classifier.kind("`predict` follows the model's `weights`, so a near minority can win.", draws=4)
def weighted_winners(rng, size):
    case = neighbourhood(rng, size + 1, size + 4, "distance", queries=2 * size + 1)
    labels, counts = np.unique(case["y_train"], return_counts=True)
    outvoted = np.argmax(case["y_train"] != labels[counts.argmax()])
    case["X"][0] = (case["X_train"][outvoted] + [0.013, 0.007]).round(3)
    return case if is_decided(case) else weighted_winners(rng, size)


def is_decided(case):
    ranked = np.sort(np.linalg.norm(case["X"][:, None] - case["X_train"], axis=2))
    return np.diff(ranked).min() > 1e-6


@classifier.kind("A tied vote goes to the smallest of the tied labels.", draws=4)
def tied_votes(rng, size):
    rows = [2, 4, 6, 9][size - 1]
    case = neighbourhood(rng, 1, [2, 4, 2, 3][size - 1], "uniform", rows=rows, queries=2 * size)
    classes = names(rng, size, 2 + (size > 2))
    return case | {"y_train": rng.permutation(np.resize(classes, rows))}


@classifier.kind("`score` is the fraction of the rows of `X` whose prediction equals `y`.", draws=8)
def scores(rng, size):
    weights = "uniform" if size % 2 else "distance"
    case = neighbourhood(rng, size, 3, weights, queries=[3, 3, 6, 7, 7, 9, 9, 11][size - 1])
    nearest = np.linalg.norm(case["X"][:, None] - case["X_train"], axis=2).argmin(axis=1)
    y = case["y_train"][nearest]
    y[:: 2 + size % 3] = rng.choice(case["y_train"], len(y[:: 2 + size % 3]))
    return case | {"y": y}


classifier.mistake("`predict` picks the smallest share.", {"argmax": "argmin"})
