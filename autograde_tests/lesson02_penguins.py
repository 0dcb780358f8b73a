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
    if size == 3:  # Equal weights, as in a plain vote.
        whole[:] = 1
    if size % 2 == 0:
        whole[rng.permutation(size + 3)[:2]] = 0
    return case | {"weights": whole if size < 5 else whole / 10.0 ** (3 * size - 6)}


def totals(labels, weights, classes, combine=np.sum):
    return np.array([combine(weights[labels == c]) if c in labels else 0.0 for c in classes])


def normalised(values):
    return np.array(values) / np.sum(values)


def right(labels, weights, classes):
    return normalised(totals(labels, weights, classes))


def by_class(combine):
    return lambda labels, w, classes: normalised(totals(labels, w, classes, combine))


def by_position(labels, weights, classes):
    found = np.zeros(len(classes))
    np.add.at(found, labels, weights)
    return normalised(found)


def by_search(labels, weights, classes):
    return by_position(np.searchsorted(classes, labels), weights, classes)


def divided_in_place(*ballot):
    found = totals(*ballot) * 1.0
    for i in range(len(found)):
        found[i] /= found.sum()
    return found


def as_dictionary(labels, weights, classes):
    return dict(zip(classes, right(labels, weights, classes)))


shares.mistake("You return each class's total weight. Shares have to add up to 1.", totals)
shares.mistake(
    "You count the neighbours in each class. Add up their weights instead.",
    by_class(len),
    lambda labels, w, classes: totals(labels, w, classes, len) * w.mean(),
    lambda labels, w, classes: totals(labels, w, classes, len) / len(classes),
    lambda labels, w, classes: totals(labels, w, classes, len),
    lambda labels, w, classes: totals(labels, w, classes, len) / w.sum(),
)
shares.mistake(
    "You divide by the number of neighbours. Divide by their total weight.",
    lambda labels, w, classes: totals(labels, w, classes) / len(labels),
)
shares.mistake(
    "You divide by the number of classes. Divide by the total weight.",
    lambda labels, w, classes: totals(labels, w, classes) / len(classes),
)
shares.mistake(
    "You divide by the largest total, so the winner always gets 1. Divide by the total weight.",
    lambda *ballot: totals(*ballot) / totals(*ballot).max(),
)
shares.mistake(
    "You average each class's weights, so extra neighbours add nothing. Add them up.",
    by_class(np.mean),
    lambda *ballot: totals(*ballot, np.mean),
    lambda labels, w, classes: normalised([w[labels == c].mean() for c in classes]),
    lambda labels, w, classes: [w[labels == c].mean() / w.sum() for c in classes],
)
for pick, says in [
    (lambda w: w[-1], "Only the last neighbour of each class counts. Do you overwrite a total?"),
    (lambda w: w[0], "Only the first neighbour of each class counts. Add up all of them."),
    (np.max, "Only the heaviest neighbour of each class counts. Add up all of them."),
]:
    shares.mistake(
        says,
        by_class(pick),
        lambda labels, w, classes, pick=pick: totals(labels, w, classes, pick) / w.sum(),
    )
shares.mistake(
    "Each class's total includes the classes before it. Is a running total never reset?",
    lambda labels, w, classes: totals(labels, w, classes).cumsum() / w.sum(),
    lambda *ballot: normalised(totals(*ballot).cumsum()),
)
shares.mistake(
    "You divide by the total so far, before every class has been added to it.",
    lambda *ballot: totals(*ballot) / totals(*ballot).cumsum(),
)
shares.mistake(
    "You give shares only to the labels that occur. Go through `classes`, in its order.",
    lambda labels, w, classes: right(labels, w, np.unique(labels)),
    lambda labels, w, classes: right(labels, w, dict.fromkeys(labels)),
)
shares.mistake(
    "Your shares are in sorted order of the labels. They have to follow `classes` as given.",
    lambda labels, w, classes: right(labels, w, np.sort(classes)),
)
shares.mistake(
    "You rely on `classes` being sorted, as `np.searchsorted` does. It may be in any order.",
    by_search,
)
shares.mistake(
    "You treat a label as a position in `classes`. Labels can be strings or any integers.",
    by_position,
    lambda labels, w, classes: normalised(np.bincount(labels, w, len(classes))),
    lambda labels, w, classes: normalised(np.bincount(labels, w)),
    lambda labels, w, classes: normalised([w[labels == i].sum() for i in range(len(classes))]),
    lambda labels, w, classes: [w[labels == i].sum() / w.sum() for i in range(len(classes))],
)
shares.mistake(
    "You return one share for each neighbour. Combine the neighbours of each class.",
    lambda labels, w, classes: normalised(w),
    lambda labels, w, classes: totals(labels, w, labels) / w.sum(),
)
shares.mistake(
    "You return a dictionary. Return just the shares, in the order of `classes`.", as_dictionary
)
shares.mistake(
    "You return the winning label. This exercise asks for every class's share.",
    lambda labels, w, classes: classes[right(labels, w, classes).argmax()],
)
shares.mistake(
    "You use 1 divided by each weight. They are weights already, not distances.",
    lambda labels, w, classes: right(labels, 1 / w, classes),
)
shares.mistake(
    "Your totals lose their fractions. Are they kept in an array of integers?",
    lambda labels, w, classes: right(labels, np.trunc(w), classes),
    lambda labels, w, classes: totals(labels, np.trunc(w), classes) / w.sum(),
    lambda *ballot: normalised(np.trunc(totals(*ballot))),
    lambda labels, w, classes: np.trunc(totals(labels, w, classes)) / w.sum(),
)
shares.mistake(
    "You add a small constant to the total weight. It is never 0, so divide by it as it is.",
    *[
        lambda labels, w, classes, e=10.0**-n: totals(labels, w, classes) / (w.sum() + e)
        for n in (6, 8, 9, 10, 12)
    ],
)
shares.mistake(
    "You pass the totals through an exponential. A share is a plain fraction of the total.",
    lambda *ballot: normalised(np.exp(totals(*ballot))),
)
shares.mistake(
    "You pick out each class's weights, but never add them up.",
    lambda labels, w, classes: [w[labels == c] / w.sum() for c in classes],
    lambda labels, w, classes: [w[labels == c] for c in classes],
)
shares.mistake(
    "You give every neighbour of a class the weight of its first one. Looking a label up by its "
    "value always finds the first.",
    by_class(lambda w: w[0] * len(w)),
    lambda labels, w, classes: totals(labels, w, classes, lambda v: v[0] * len(v)) / w.sum(),
)
shares.mistake(
    "You find a weight by the class's position. Weights go with `labels`, one for each neighbour.",
    lambda labels, w, classes: normalised([w[i] * sum(labels == c) for i, c in enumerate(classes)]),
    lambda labels, w, classes: [w[i] * sum(labels == c) / w.sum() for i, c in enumerate(classes)],
)
shares.mistake(
    "You divide each class's total by itself. Divide by the weight of all the neighbours.",
    lambda *ballot: totals(*ballot) / totals(*ballot),
    lambda *ballot: totals(*ballot) > 0,
)
shares.mistake(
    "The last neighbour is left out. Check where your loop ends.",
    lambda labels, w, classes: right(labels[:-1], w[:-1], classes),
    lambda labels, w, classes: totals(labels[:-1], w[:-1], classes) / w.sum(),
)
shares.mistake(
    "The first neighbour is left out. Positions start at 0.",
    lambda labels, w, classes: right(labels[1:], w[1:], classes),
    lambda labels, w, classes: totals(labels[1:], w[1:], classes) / w.sum(),
)
shares.mistake(
    "Every class gets 1 extra. Do your totals start at 1?",
    lambda *ballot: normalised(totals(*ballot) + 1),
    lambda labels, w, classes: (totals(labels, w, classes) + 1) / w.sum(),
)
shares.mistake(
    "Your shares are in the order in which the labels turn up. They have to follow `classes`.",
    lambda labels, w, classes: right(labels, w, dict.fromkeys([*labels, *classes])),
)
shares.mistake(
    "Your shares are rounded. Return the full values.",
    *[
        lambda labels, w, classes, n=n: (totals(labels, w, classes) / w.sum()).round(n)
        for n in (2, 3, 4)
    ],
)
shares.mistake(
    "Your total changes while you divide by it. Work it out once, before any share is replaced.",
    divided_in_place,
)
shares.mistake(
    "You add up the labels themselves. Use the mask to pick from the weights.",
    lambda labels, w, classes: [labels[labels == c].sum() / w.sum() for c in classes],
)
shares.mistake(
    "Your result has the type of `classes`, as `np.zeros_like` gives it. Shares are floats.",
    lambda labels, w, classes: right(labels, w, classes).astype(classes.dtype),
)
shares.mistake(
    "Your loop over the neighbours runs once for each class. `len(classes)` counts classes, and "
    "`len(labels)` counts neighbours.",
    lambda labels, w, classes: right(labels[(n := np.arange(len(classes)))], w[n], classes),
    lambda labels, w, c: totals(labels[(n := np.arange(len(c)))], w[n], c) / w.sum(),
)
shares.mistake(
    "The zeros of absent classes are all at the end. Each share goes in its own class's place.",
    lambda labels, w, c: right(labels, w, sorted(c, key=lambda name: name not in labels)),
)
shares.mistake(
    "Equal weights in a class count only once. A set drops repeats.",
    by_class(lambda w: sum(set(w))),
)
shares.mistake(
    "You walk through `classes` in step with the neighbours. Each class has to be compared with "
    "every neighbour.",
    lambda labels, w, classes: [(a == c) * v / w.sum() for a, v, c in zip(labels, w, classes)],
)


# KNNMemory

memory = Cases("KNNMemory")


def table(rng, size, rows, features=2):
    return {
        "X": rng.uniform(-9, 9, (rows, features)).round(1),
        "y": each_at_least_once(rng, names(rng, size, min(rows, 2 + size // 3)), rows),
        "n_neighbors": 2,
        "weights": "uniform" if size % 3 else "distance",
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
    return case | {"n_neighbors": size}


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
    case["X"][[0, 1, -1, 2][size - 1], size % 2] = np.nan if size < 4 else 0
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


CONVERT = "X, y = np.array(X, dtype=float), np.array(y)"
DIMENSIONS, LABELS, MISSING = "X.ndim != 2", "y.shape != (len(X),)", "np.isnan(X).any()"
RANGE = "not 1 <= self.n_neighbors <= len(X)"
MODES = 'self.weights not in ("uniform", "distance")'


def accepting_k(condition):
    return {RANGE: f"not ({condition})".replace("k", "self.n_neighbors")}


memory.mistake(
    "`fit` raises nothing on bad input. Printing or returning a message does not stop the caller: "
    "that takes `raise`.",
    {"raise ": "return "},
)
memory.mistake(
    "You refuse bad input, but with another kind of error. It has to be `ValueError`.",
    *[
        {"ValueError": kind}
        for kind in ("Exception", "AssertionError", "TypeError", "RuntimeError")
    ],
)
memory.mistake(
    "Some of `X_`, `y_` and `classes_` are not on the model after `fit`. Each needs `self.` in "
    "front and an underscore behind.",
    *[
        {f"self.{name} =": "_ =" for name in lost} | ending
        for lost in (["X_", "y_", "classes_"], ["X_", "y_"], ["X_"], ["y_"], ["classes_"])
        for ending in ({}, {"return self": "return"})
    ],
)
memory.mistake(
    "You use `X` or `y` as an array while it is still a list. Convert both before you check them.",
    {CONVERT: "X.shape; " + CONVERT},
)
memory.mistake("An `X` with the wrong number of dimensions gets through.", {DIMENSIONS: "False"})
memory.mistake(
    "An `X` with three dimensions gets through. It must have exactly two.",
    {DIMENSIONS: "X.ndim < 2"},
)
memory.mistake(
    "A one-dimensional `X` gets through. It must have exactly two dimensions.",
    {DIMENSIONS: "X.ndim > 2"},
)
memory.mistake(
    "You ask for the columns of an `X` that has only one dimension. Check its dimensions first.",
    {DIMENSIONS: "X.shape[1] < 1 or X.ndim != 2"},
    {DIMENSIONS: "X.shape[1] < 1"},
)
memory.mistake(
    "You demand two columns. Two dimensions means rows and columns, with any number of each.",
    {DIMENSIONS: "X.shape[1] != 2"},
    {DIMENSIONS: "X.ndim != 2 or X.shape[1] != 2"},
)
memory.mistake("A `y` of the wrong shape gets through: see rule 2.", {LABELS: "False"})
memory.mistake(
    "A column-shaped `y` gets through. It has the right length, but two dimensions.",
    {LABELS: "len(y) != len(X)"},
)
memory.mistake(
    "A `y` of the wrong length gets through. It needs exactly one label for each row.",
    {LABELS: "y.ndim != 1"},
    {LABELS: "y.ndim != 1 or len(y) < len(X)"},
    {LABELS: "y.ndim != 1 or len(y) > len(X)"},
)
memory.mistake(
    "An `X` with one NaN gets through. `==` and `in` cannot find NaN, and one is enough to refuse.",
    {MISSING: "False"},
)
memory.mistake(
    "You miss a NaN in some positions. Look at every row and every column.",
    *[{MISSING: f"np.isnan(X[{part}]).any()"} for part in ("0", "-1", ":, 0", ":, -1")],
)
memory.mistake(
    "You refuse an `n_neighbors` equal to the number of rows. Every row may vote.",
    accepting_k("1 <= k < len(X)"),
)
memory.mistake("You refuse `n_neighbors=1`, which is allowed.", accepting_k("1 < k <= len(X)"))
memory.mistake(
    "You refuse both ends of the range. `n_neighbors` may be 1, or the number of rows.",
    accepting_k("1 < k < len(X)"),
)
memory.mistake(
    "An `n_neighbors` below 1 gets through. A vote needs at least one voter.",
    accepting_k("0 <= k <= len(X)"),
    accepting_k("k <= len(X)"),
    accepting_k("0 != k <= len(X)"),
)
memory.mistake("An `n_neighbors` above the number of rows gets through.", accepting_k("1 <= k"))
memory.mistake(
    "No `n_neighbors` is ever refused. Does that check `raise`, and does it use `or`? A number "
    "cannot be too small and too large at once.",
    {RANGE: "False"},
)
memory.mistake(
    "You compare `n_neighbors` with the number of columns. Its limit is the number of rows.",
    accepting_k("1 <= k <= X.shape[1]"),
)
memory.mistake(
    "A mistyped `weights` gets through. Only the two exact words are allowed.",
    {MODES: "False"},
    {MODES: 'self.weights not in "uniform, distance"'},
)
memory.mistake(
    "`fit` raises ValueError on good input too. If the message below is yours, a condition is "
    "always true: check its `or`, `and` and `not`. If it is NumPy's, is a whole array in an `if`?",
    {MODES: "True"},
)
memory.mistake(
    'You accept only one of "uniform" and "distance". Both are allowed.',
    {MODES: 'self.weights != "uniform"'},
    {MODES: 'self.weights != "distance"'},
)
memory.mistake(
    "`classes_` is in order of first appearance. It has to be sorted.",
    {"np.unique(y)": "np.array(list(dict.fromkeys(y)))"},
)
memory.mistake(
    "`classes_` has repeats. It should hold each label once.",
    {"np.unique(y)": "np.sort(y)"},
    {"np.unique(y)": "y.copy()"},
)
memory.mistake(
    "`classes_` comes from the measurements. The classes are the distinct labels.",
    {"np.unique(y)": "np.unique(X)"},
)
memory.mistake(
    "You turn the labels into numbers, but they can be strings. Keep them as they are.",
    {"np.array(y)": "np.array(y, dtype=float)"},
)
memory.mistake(
    "You compare the number of labels with something other than the number of rows.",
    {LABELS: "y.shape != (X.shape[1],)"},
    {LABELS: "len(y) != X.shape[1]"},
    {LABELS: "len(y) != X.size"},
)
memory.mistake(
    "You compare `n_neighbors` with the number of classes. Its limit is the number of rows.",
    {RANGE: "not 1 <= self.n_neighbors <= len(set(y))"},
)
memory.mistake(
    "You look for NaN in the labels, which can be strings. Only `X` needs that check.",
    {MISSING: f"{MISSING} or np.isnan(y).any()"},
)
memory.mistake(
    "`X_` has lost its fractions. Measurements are not integers.",
    {"self.X_ = X": "self.X_ = X.astype(int)"},
)
memory.mistake(
    "`y_` is sorted, so the labels no longer go with their rows. Only `classes_` is sorted.",
    {"self.y_ = y": "self.y_ = np.sort(y)"},
)
memory.mistake(
    "`classes_` holds counts as well as labels. Store the labels alone.",
    {"np.unique(y)": "np.unique(y, return_counts=True)"},
)


# KNNVoter

voter = Cases("KNNVoter")


def distances_between(X, X_train):
    return np.linalg.norm(X[:, None] - X_train, axis=2)


def neighbourhood(rng, size, k, weights, *, rows=None, features=2, queries=None):
    """A case in which no query is equally far from two rows, so every search agrees."""
    rows, queries = rows or size + 4, queries or 2 + size // 3
    while True:
        X_train, X = np.split(rng.uniform(-9, 9, (rows + queries, features)).round(1), [rows])
        ranked = np.sort(distances_between(X, X_train))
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
    k, query = 3 + size // 3, size % 2
    while True:
        case = neighbourhood(rng, size, k, "uniform" if size in (2, 5) else "distance")
        X_train, y_train, X = case["X_train"], case["y_train"], case["X"]
        rivals = np.unique(y_train, return_index=True)[1][:2]
        if size == 6:  # Very near, but no match.
            X[query], X_train[rivals] = 0, [[1e-9, 0], [0, rng.integers(2, 9) / 1e9]]
        else:
            X_train[rivals[: 1 + (size > 2)]] = X[query]
        distances = distances_between(X, X_train)
        is_contested = len(set(y_train[distances[query].argsort()[:k]])) > 1
        if is_contested and np.diff(np.sort(distances))[:, k - 1].min() > 1e-3:
            return case


@voter.kind("It works for one query, any number of features, and k from 1 to all rows.", draws=4)
def any_sizes(rng, size):
    k, features, queries = [(1, 2, 3), (3, 1, 1), (7, 3, 2), (3, 5, 4)][size - 1]
    weights = "uniform" if size == 1 else "distance"
    return neighbourhood(rng, size, k, weights, features=features, queries=queries)


UNIFORM, MATCHED, INVERSE = 'self.weights == "uniform"', "matches.any()", "1 / distances"
ONLY_MATCHES, VOTERS = "matches.astype(float)", "self.y_[rows]"
SMALL = [f"1e-{n}" for n in (3, 5, 6, 8, 9, 10, 12)]


def unguarded(weights):
    return {MATCHED: "False", INVERSE: weights}


voter.mistake(
    'Every neighbour gets an equal vote, even when `self.weights` is "distance".',
    {UNIFORM: "True"},
    {INVERSE: "np.ones(len(rows))"},
)
voter.mistake(
    'You weigh votes by distance even when `self.weights` is "uniform".',
    {UNIFORM: "False"},
    {UNIFORM: "False"} | unguarded(INVERSE),
)
voter.mistake("The two kinds of weights are swapped.", {UNIFORM: 'self.weights != "uniform"'})
voter.mistake(
    "You use the distances themselves as weights, so farther neighbours count for more.",
    {INVERSE: "distances"},
    unguarded("distances"),
    {UNIFORM: "False"} | unguarded("distances"),
)
voter.mistake("Your weights are 1/d². This exercise uses 1/d.", {INVERSE: "1 / distances**2"})
voter.mistake(
    "You divide by a distance of 0, and the infinite weight turns into NaN. Exact matches have a "
    "rule of their own.",
    unguarded(INVERSE),
)
voter.mistake(
    "You add a constant to the distances, or put one in place of 0. Leave them as they are: if "
    "there are exact matches, only they vote.",
    *[unguarded(f"1 / (distances + {e})") for e in [1, *SMALL]],
    *[unguarded(f"1 / np.maximum(distances, {e})") for e in SMALL[:4]],
    *[unguarded(f"1 / np.where(matches, {e}, distances)") for e in SMALL[:4]],
)
voter.mistake(
    "An exact match gets weight 1, but the other neighbours still vote. They should get 0.",
    unguarded("1 / np.where(matches, 1, distances)"),
)
voter.mistake(
    "An exact match gets no vote. It should be the only voter.",
    unguarded("1 / np.where(matches, np.inf, distances)"),
    {ONLY_MATCHES: "1.0 - matches"},
)
voter.mistake(
    "When there is an exact match, every neighbour gets an equal vote. Only the matches should.",
    {ONLY_MATCHES: "np.ones(len(rows))"},
)
voter.mistake(
    "Only one exact match gets a vote. Every neighbour at distance 0 gets weight 1.",
    {ONLY_MATCHES: "np.eye(len(rows))[0]"},
)
voter.mistake(
    "You apply the exact-match rule with uniform weights too. There, every neighbour gets 1.",
    {UNIFORM: f"{UNIFORM} and not matches.any()"},
)
voter.mistake(
    "One query's exact match changes the weights of the other queries. Decide for each separately.",
    {MATCHED: "(all_distances == 0).any()"},
)
voter.mistake(
    "You treat a tiny distance as an exact match. Only a distance of exactly 0 is one.",
    {"distances == 0": "np.isclose(distances, 0)"},
)
voter.mistake(
    "The first training rows vote, whatever the query. Look up the neighbours' labels.",
    {VOTERS: "self.y_[: len(rows)]"},
)
voter.mistake(
    "Every query uses the first query's neighbours.",
    {VOTERS: "self.y_[all_rows[0]]"},
    {"self.X_, X,": "self.X_, X[[0] * len(X)],"},
)
voter.mistake(
    "You search for the neighbours of the training rows. The queries are in `X`.",
    {"self.X_, X,": "self.X_, self.X_,"},
)
voter.mistake(
    "The training rows and the queries are swapped in the search.",
    {"self.X_, X,": "X, self.X_,"},
    {
        "self.X_, X,": "X, self.X_,",
        "zip(all_distances, all_rows)": "zip(all_distances, all_rows[: len(X)])",
    },
)
voter.mistake(
    "The nearest neighbour is left out of the vote. Positions start at 0.",
    {"zip(all_distances, all_rows)": "zip(all_distances[:, 1:], all_rows[:, 1:])"},
)
voter.mistake(
    "The number of neighbours is fixed. Use the model's own `n_neighbors`.",
    *[{"self.n_neighbors": str(k)} for k in (1, 3, 5)],
)
voter.mistake(
    "Every training row votes. Only the `n_neighbors` nearest should.",
    {"self.n_neighbors": "len(self.X_)"},
)
voter.mistake(
    "You return the winning labels. `predict_proba` returns every class's share.",
    {"np.array(table)": "self.classes_[np.argmax(table, axis=1)]"},
)
voter.mistake(
    "You vote over a list of labels with repeats. The columns are the distinct `classes_`.",
    {"self.classes_": "self.y_"},
    {"self.classes_": VOTERS},
)
voter.mistake(
    "Every query is weighed by the first query's distances.",
    {"zip(all_distances, all_rows)": "zip(all_distances[[0] * len(X)], all_rows)"},
)
voter.mistake(
    "Your weights come from the row numbers. They should come from the distances.",
    {INVERSE: "1 / rows"},
)
voter.mistake(
    "Your weights fall in a straight line, as 1 - d. This exercise uses 1/d.",
    {INVERSE: "1 - distances"},
)
voter.mistake(
    "You use the exact-match rule when no distance is 0, so nobody votes.",
    {MATCHED: "True"},
    {MATCHED: "distances.any()"},
)
voter.mistake(
    "You use one neighbour too many or too few. Ask for exactly `n_neighbors`.",
    {"self.n_neighbors": "self.n_neighbors + 1"},
    {"self.n_neighbors": "self.n_neighbors - 1"},
)
voter.mistake(
    "You scale the features. Here the distances are between the rows just as they are given.",
    {"self.X_, X,": "self.X_ / self.X_.std(0), X / self.X_.std(0),"},
)
voter.mistake(
    "In uniform mode you make one weight for each query. A vote needs one for each neighbour.",
    {"np.ones(len(rows))": "np.ones(len(X))"},
)
voter.mistake(
    "All the shares are in one flat list. Each query needs a row of its own: `append` adds a "
    "row, while `extend` and `+=` add its entries.",
    {"table.append": "table.extend"},
)
voter.mistake(
    "Your loop over the queries runs once for each neighbour. `len(X)` counts the queries.",
    {"self.X_, X,": "self.X_, X[np.arange(self.n_neighbors)],"},
)
voter.mistake(
    "You put the neighbours or their labels in a new order, so they no longer go with their "
    "weights.",
    {VOTERS: "self.y_[np.sort(rows)]"},
    {VOTERS: f"np.sort({VOTERS})"},
)
voter.mistake(
    "Your weights fall off by some other formula than 1/d.",
    *[{INVERSE: w} for w in ("1 / (1 + distances)", "np.exp(-distances)", "distances**-0.5")],
)


# MyKNN

classifier = Cases("MyKNN")


@classifier.kind("`predict` gives each query the label with the largest share, as it is in `y`.")
def winning_labels(rng, size):
    queries = [2, 1, 4, 5, 6, 3][size - 1]
    case = neighbourhood(rng, size, 1 if size == 6 else 3, "uniform", queries=queries)
    return case | {"y_train": each_at_least_once(rng, names(rng, size, 2), size + 4)}


@classifier.kind("`predict` follows the model's `weights`, so a near minority can win.", draws=4)
def weighted_winners(rng, size):
    # Every row votes, so the order of the distances plays no part.
    case = neighbourhood(rng, size + 1, size + 5, "distance", queries=2 * size + 1)
    labels, counts = np.unique(case["y_train"], return_counts=True)
    outvoted = np.argmax(case["y_train"] != labels[counts.argmax()])
    case["X"][0] = (case["X_train"][outvoted] + [0.02, 0.01]).round(2)
    return case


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
    nearest = distances_between(case["X"], case["X_train"]).argmin(axis=1)
    y = case["y_train"][nearest]
    y[:: 2 + size % 3] = rng.choice(case["y_train"], len(y[:: 2 + size % 3]))
    return case | {"y": y}


COLUMNS, WINNERS = "self.predict_proba(X).argmax(axis=1)", "self.classes_[winning_columns]"
ACCURACY = "is_correct.mean()"

classifier.mistake(
    "`predict` returns column positions. Turn each into the label that its column stands for.",
    {WINNERS: "winning_columns"},
)
classifier.mistake(
    "`predict` uses a column position to pick from the training labels. The columns stand for "
    "`classes_`.",
    {WINNERS: "self.y_[winning_columns]"},
)
classifier.mistake(
    "`predict` returns the largest share, not the label that has it.",
    {WINNERS: "self.predict_proba(X).max(axis=1)"},
)
classifier.mistake(
    "`predict` returns the whole table of shares. Pick one label for each row.",
    {WINNERS: "self.predict_proba(X)"},
)
classifier.mistake(
    "`predict` picks the class next to the winner. A column's position needs no adjusting.",
    *[{WINNERS: f"self.classes_[winning_columns {shift}]"} for shift in ("- 1", "+ 1")],
)
classifier.mistake("`predict` picks the class with the smallest share.", {"argmax": "argmin"})
classifier.mistake(
    "`predict` looks down the columns, so it finds a query for each class. Look along each row.",
    {"axis=1": "axis=0"},
)
classifier.mistake(
    "`predict` finds one largest share in the whole table. Each row needs its own: give an `axis`.",
    {"axis=1": ""},
)
classifier.mistake(
    "In a tie you pick the largest label. It has to be the smallest.",
    {COLUMNS: "-1 - self.predict_proba(X)[:, ::-1].argmax(axis=1)"},
)
classifier.mistake(
    "`predict` asks for more than half of the vote. The largest share wins, however small.",
    {COLUMNS: "(self.predict_proba(X) > 0.5).argmax(axis=1)"},
)
classifier.mistake(
    "`predict` only ever chooses between the first two classes. There can be more.",
    {COLUMNS: "(self.predict_proba(X)[:, 1] > 0.5).astype(int)"},
    {COLUMNS: "self.predict_proba(X)[:, :2].argmax(axis=1)"},
)
classifier.mistake(
    "`predict` holds a plain vote even with distance weights. Go by the shares of `predict_proba`.",
    {"self.predict_proba(X)": "MyKNN(self.n_neighbors).fit(self.X_, self.y_).predict_proba(X)"},
)
classifier.mistake(
    "`predict` follows the single nearest neighbour. Go by the shares of `predict_proba`.",
    {WINNERS: "self.y_[find_neighbors(self.X_, X, 1)[1][:, 0]]"},
)
classifier.mistake(
    "`predict` answers only the first query. Is `return` inside a loop?",
    {WINNERS: "self.classes_[winning_columns[0]]"},
    {WINNERS: "self.classes_[winning_columns[:1]]"},
)
classifier.mistake(
    "`predict` answers only the last query. Does a loop overwrite its result?",
    {WINNERS: "self.classes_[winning_columns[-1]]"},
    {WINNERS: "self.classes_[winning_columns[-1:]]"},
)
classifier.mistake(
    "`predict` turns integer labels into text. Keep each label's own type.",
    {WINNERS: f"{WINNERS}.astype(str)"},
)
classifier.mistake(
    "`predict` makes numbers of the labels, but they can be strings. Is it filling an array of "
    "zeros?",
    {WINNERS: f"{WINNERS}.astype(float)"},
)
classifier.mistake(
    "`predict` cuts each label down to one character. Is it filling a `dtype=str` array?",
    {WINNERS: f"{WINNERS}.astype('U1')"},
)
classifier.mistake(
    "`predict` carries its best share over from one query to the next. Start each row afresh.",
    {
        COLUMNS: "[(P := self.predict_proba(X))[: i + 1].argmax() % P.shape[1] "
        "for i in range(len(X))]"
    },
)
classifier.mistake(
    "`predict` picks the last class with any votes. Is the best share so far ever updated?",
    {COLUMNS: "[np.flatnonzero(row)[-1] for row in self.predict_proba(X)]"},
)
classifier.mistake(
    "`predict` picks the first class with any votes. Look at every share before you choose.",
    {COLUMNS: "(self.predict_proba(X) > 0).argmax(axis=1)"},
)
classifier.mistake(
    "`predict` overlooks the first class's share. Positions start at 0.",
    {COLUMNS: "self.predict_proba(X)[:, 1:].argmax(axis=1) + 1"},
    {COLUMNS: "(self.predict_proba(X) * (self.classes_ != self.classes_[0])).argmax(axis=1)"},
)
classifier.mistake(
    "`predict` overlooks the last class's share. Check where your loop ends.",
    {COLUMNS: "self.predict_proba(X)[:, :-1].argmax(axis=1)"},
)
classifier.mistake(
    "`predict` names the columns in the order in which the labels turn up. They stand for "
    "`classes_`, which is sorted.",
    {WINNERS: "np.array(list(dict.fromkeys(self.y_)))[winning_columns]"},
)
classifier.mistake(
    "`predict` returns every label of a tie. Each query gets just one: the smallest.",
    {COLUMNS: "np.where((P := self.predict_proba(X)) == P.max(axis=1, keepdims=True))[1]"},
)
classifier.mistake(
    "`predict` compares each share with the one before it. Compare it with the best so far.",
    {COLUMNS: "[np.flatnonzero(np.diff(p, prepend=-1) > 0)[-1] for p in self.predict_proba(X)]"},
)
classifier.mistake(
    "`predict` gives every query the first query's label. Use each row of the shares in turn.",
    {WINNERS: "self.classes_[winning_columns[[0] * len(X)]]"},
)
classifier.mistake(
    "`predict` returns each distinct label once. Every query needs its own, in order.",
    {WINNERS: f"np.unique({WINNERS})"},
)
for wrong, says in {
    "is_correct.sum()": "returns the number of right predictions, not their fraction.",
    "1 - is_correct.mean()": "returns the fraction that are wrong, not right.",
    "100 * is_correct.mean()": "returns a percentage. Return a fraction of 1.",
    "is_correct": "returns one True or False for each query. Combine them into a fraction.",
    "is_correct.sum() / len(self.y_)": "divides by the number of training rows, not of queries.",
    "is_correct.sum() / X.size": "divides by the number of entries in `X`, not of its rows.",
    "is_correct.all()": "is all or nothing: it gives 0 as soon as one prediction is wrong.",
    "is_correct[0] / len(y)": "counts only the first query. Is `return` inside a loop?",
    "np.mean(self.predict(self.X_) == self.y_)": "tests the training rows, not `X` and `y`.",
    "is_correct.any() / len(y)": "never counts past 1. Is the count set, rather than added to? "
    "Or is it the `len` of the tuple that `np.where` returns?",
    "is_correct[-1]": "reflects only the last query. Does a loop overwrite its result?",
    "is_correct[0]": "reflects only the first query. Does a loop end too soon?",
    "is_correct[:-1].sum() / len(y)": "never counts the last query. Check where your loop ends.",
    "is_correct[1:].sum() / len(y)": "never counts the first query. Positions start at 0.",
    "is_correct.sum() / (len(y) - 1)": "divides by one less than the number of queries.",
    "is_correct.sum() / len(self.classes_)": "divides by the number of classes, not of queries.",
    "is_correct.sum() / self.n_neighbors": "divides by `n_neighbors`, not the number of queries.",
    "is_correct.sum() / (~is_correct).sum()": "divides by the wrong predictions, not by them all.",
    "np.mean(self.fit(X, y).predict(X) == y)": "fits the model again, on the rows that it tests.",
    "np.mean(self.predict_proba(X).argmax(1) == y)": "never finds a match. Does it compare `y` "
    "with labels rather than column positions, and with `==`?",
    "(self.predict(X)[:, None] == y).sum() / len(y)": "compares every prediction with every true "
    "label. Pair them one to one.",
    "self.predict_proba(X).max(1).mean()": "averages the winning shares and never looks at `y`.",
    "np.isin(self.predict(X), y).mean()": "accepts a label found anywhere in `y`. Go row by row.",
    "(is_correct.sum() + 1) / len(y)": "counts one too many. Does its count start at 1?",
    "np.mean(np.sort(self.predict(X)) == np.sort(y))": "sorts the labels, so they no longer go "
    "with their queries.",
    "None": "returns None. It has to `return` the accuracy.",
}.items():
    classifier.mistake(f"`score` {says}", {ACCURACY: wrong})
