"""Kinds of case and known mistakes for lesson 04."""

from math import ceil

import numpy as np

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 905273
WORDS = np.array(["ant", "bear", "crow", "dingo", "eel", "ferret", "gull", "heron"])

HARMLESS_MUTANTS = {
    "leave_one_out_predictions: return y[to_others.argmin(axis=0)]": "Distances are symmetric.",
}


# k_fold_indices

folding = Cases("k_fold_indices")


@folding.kind("Each fold is a block of consecutive rows, and all the other rows train.", draws=5)
def equal_folds(rng, size):
    n_folds = size + 1 if size < 3 else rng.integers(2, 7)
    return {"n_samples": n_folds * (2 if size == 1 else rng.integers(2, 7)), "n_folds": n_folds}


@folding.kind("The first `n_samples % n_folds` folds each have one extra row.", draws=7)
def rows_left_over(rng, size):
    if size == 7:  # A set of the rows 5 to 8 does not list them in order.
        return {"n_samples": 9, "n_folds": 2}
    n_folds, left_over = [(2, 1), (3, 2), (4, 1), (5, 3), (6, 2), (7, 5)][size - 1]
    rows_each = 2 if size == 1 else rng.integers(2, 6)
    return {"n_samples": n_folds * rows_each + left_over, "n_folds": n_folds}


@folding.kind("A fold may be a single row, up to as many folds as there are rows.", draws=5)
def single_row_folds(rng, size):
    if size == 5:
        return {"n_samples": 2, "n_folds": 2}
    n_folds = 3 if size == 1 else rng.integers(4, 12)
    return {"n_samples": n_folds + (size > 2) * rng.integers(1, 4), "n_folds": n_folds}


def blocks(bounds):
    """Folds whose validation rows run from start to stop, as `bounds(n, f, i)` gives them."""

    def answer(n, f):
        rows = np.arange(n)
        held = [rows[slice(*bounds(n, f, i))] for i in range(f)]
        return [(np.setdiff1d(rows, block), block) for block in held]

    return answer


def edge(n, f, i):
    return i * (n // f) + min(i, n % f)


def reshaped(change):
    right = blocks(lambda n, f, i: (edge(n, f, i), edge(n, f, i + 1)))
    return lambda n, f: change(right(n, f))


def each(change):
    return reshaped(lambda folds: [change(*pair) for pair in folds])


folding.mistake(
    "The rows left over by the division are never validated. They go one each to the first folds.",
    blocks(lambda n, f, i: (i * (n // f), (i + 1) * (n // f))),
    lambda n, f: reshaped(list)(n - n % f, f),
)
folding.mistake(
    "All the rows left over go to the last fold. They go one each to the first folds.",
    blocks(lambda n, f, i: (i * (n // f), n if i == f - 1 else (i + 1) * (n // f))),
)
folding.mistake(
    "All the rows left over go to the first fold. They go one each to the first folds.",
    blocks(lambda n, f, i: (i and i * (n // f) + n % f, (i + 1) * (n // f) + n % f)),
)
folding.mistake(
    "The larger folds come last. It is the first folds that get the extra rows.",
    blocks(lambda n, f, i: (n - edge(n, f, f - i), n - edge(n, f, f - i - 1))),
)
folding.mistake(
    "You round the fold size and use it for every fold, so the blocks do not come out even. "
    "Only the first `n_samples % n_folds` folds are larger.",
    blocks(lambda n, f, i: (i * ceil(n / f), (i + 1) * ceil(n / f))),
    blocks(lambda n, f, i: (i * round(n / f), (i + 1) * round(n / f))),
    blocks(lambda n, f, i: (i * (n // f + 1), (i + 1) * (n // f + 1))),
)
folding.mistake(
    "One fold too many gets an extra row. Folds are counted from 0: check your comparison.",
    blocks(lambda n, f, i: [j * (n // f) + min(j, n % f + 1) for j in (i, i + 1)]),
)
folding.mistake(
    "The sizes are right, but a fold does not always start where the one before it stopped. The "
    "earlier folds' extra rows move the start along.",
    blocks(lambda n, f, i: (i * (n // f), (i + 1) * (n // f) + (i < n % f))),
    blocks(lambda n, f, i: [j * (n // f + (i < n % f)) for j in (i, i + 1)]),
)
folding.mistake(
    "The folds keep growing, or stay large. Work out each fold's size afresh.",
    lambda n, f: [
        (np.r_[: stop - size, stop:n], np.arange(stop - size, stop))
        for sizes in [n // f + np.minimum(np.arange(1, f + 1), n % f)]
        for size, stop in zip(sizes, sizes.cumsum())
    ],
)
folding.mistake(
    "Every fold starts at row 0. Move the start along after each one.",
    blocks(lambda n, f, i: (0, n // f + (i < n % f))),
)
folding.mistake(
    "Each fold stops one row early. A range or slice already leaves out its end.",
    blocks(lambda n, f, i: (edge(n, f, i), edge(n, f, i + 1) - 1)),
)
folding.mistake(
    "Each fold runs one row into the next. Check where your range or slice ends.",
    blocks(lambda n, f, i: (edge(n, f, i), edge(n, f, i + 1) + 1)),
)
folding.mistake(
    "You deal the rows out in turn, like cards. Here each fold is a block of consecutive rows.",
    blocks(lambda n, f, i: (i, n, f)),
)
folding.mistake(
    "Each pair is the wrong way round. The training rows come first, then the validation rows.",
    each(lambda train, held: (held, train)),
)
folding.mistake(
    "You return only the validation rows. Each fold needs a pair: (train, validation).",
    each(lambda train, held: held),
)
folding.mistake(
    "The training rows include the validation rows, so the model would be marked on rows that it "
    "has stored.",
    each(lambda train, held: (np.union1d(train, held), held)),
)
folding.mistake(
    "You train only on the rows after the fold. Those before it count too.",
    each(lambda train, held: (train[train > held[0]], held)),
)
folding.mistake(
    "You train only on the rows before the fold. Those after it count too.",
    each(lambda train, held: (train[train < held[0]], held)),
)
folding.mistake(
    "Your row numbers start at 1. They should start at 0.",
    each(lambda train, held: (train + 1, held + 1)),
)
folding.mistake(
    "You return masks of True and False. Return the row numbers themselves.",
    each(lambda *pair: [np.isin(range(sum(map(len, pair))), rows) for rows in pair]),
)
folding.mistake(
    "You return all the training rows, then all the validation rows. Return one pair for each "
    "fold.",
    reshaped(lambda folds: list(zip(*folds))),
)
folding.mistake(
    "The pairs are run together in one flat list. Each fold should be one item: a pair.",
    reshaped(lambda folds: [rows for pair in folds for rows in pair]),
)
folding.mistake(
    "You return only the first fold. Is `return` inside the loop?",
    reshaped(lambda folds: folds[0]),
    reshaped(lambda folds: folds[:1]),
)
folding.mistake(
    "You return only the last fold. Is each pair stored inside the loop?",
    reshaped(lambda folds: folds[-1]),
    reshaped(lambda folds: folds[-1:]),
)
folding.mistake(
    "The last fold is missing. Check where your loop ends.", reshaped(lambda folds: folds[:-1])
)
folding.mistake(
    "It is the wrong folds that get an extra row. Only the first `n_samples % n_folds` do: check "
    "your comparison.",
    *[
        blocks(
            lambda n, f, i, larger=larger: [
                j * (n // f) + sum(larger(n, f, fold) for fold in range(j)) for j in (i, i + 1)
            ]
        )
        for larger in (
            lambda n, f, i: i > n % f,
            lambda n, f, i: i >= n % f,
            lambda n, f, i: i == n % f,
            lambda n, f, i: i < n // f,
            lambda n, f, i: i + 1 < n % f,
        )
    ],
)


# fold_scores

scoring = Cases("fold_scores")


def labelled(rng, rows, names, features=2):
    """Overlapping classes, so that the score depends on which rows the model was fitted on."""
    codes = rng.permutation(np.arange(rows) % len(names))
    X = rng.normal(size=(rows, features)) + 0.5 * codes[:, None]
    return {"X": X.round(3), "y": np.asarray(names)[codes]}


def pairs(rows, n_folds):
    return [(rows[~np.isin(rows, held)], held) for held in np.array_split(rows, n_folds)]


@scoring.kind("Each score comes from fitting on the training rows and scoring the others.", draws=5)
def consecutive_folds(rng, size):
    if size == 5:  # Leave-one-out on one feature. The last row lies among the other class.
        X = np.array([[0], [1], [8], [9], [2]]) + rng.uniform(0, 0.5, (5, 1)).round(2)
        return {"X": X, "y": np.array([0, 0, 1, 1, 1]), "folds": pairs(np.arange(5), 5)}
    rows = 6 * size
    return labelled(rng, rows, [0, 1]) | {"folds": pairs(np.arange(rows), size + 1)}


@scoring.kind("Folds may be shuffled and unequal, and labels may be strings.", draws=4)
def shuffled_folds(rng, size):
    rows = 6 * size + 5
    case = labelled(rng, rows, WORDS[:3], features=6 if size == 4 else 2)
    return case | {"folds": pairs(rng.permutation(rows), 2 + size // 2)}


@scoring.kind("Each pair is used as given, even if it leaves some rows out.", draws=4)
def partial_folds(rng, size):
    rows = 6 * size + 8
    orders = [rng.permutation(rows) for _ in range(size)]
    folds = [(order[: size + 3], order[-(rows // 2) :]) for order in orders]
    return labelled(rng, rows, [1, 4, 7]) | {"folds": folds}


FIT, SCORE = "model.fit(X[fit_rows], y[fit_rows])", "model.score(X[held_rows], y[held_rows])"
LOOP, RETURN = "for fit_rows, held_rows in folds:", "return accuracies"
RIGHT_SO_FAR = "sum(a * len(held) for a, (_, held) in zip(accuracies[: i + 1], folds))"
MEAN = "sum(accuracies) / len(folds)"

scoring.mistake(
    "You fit on all the rows, so the model has already seen the ones that it is scored on.",
    {FIT: "model.fit(X, y)"},
)
scoring.mistake(
    "You fit on the validation rows and score those same rows. Fit on the training rows.",
    {FIT: "model.fit(X[held_rows], y[held_rows])"},
)
scoring.mistake(
    "You score the rows that the model was fitted on. Score the validation rows.",
    {SCORE: "model.score(X[fit_rows], y[fit_rows])"},
)
scoring.mistake(
    "You score every row, the training rows included. Score the validation rows only.",
    {SCORE: "model.score(X, y)"},
)
scoring.mistake(
    "You fit and score on the whole table in every round. Use each pair's row numbers.",
    {FIT: "model.fit(X, y)", SCORE: "model.score(X, y)"},
)
scoring.mistake(
    "You fit on the validation rows and score the training rows. In each pair, the training rows "
    "come first.",
    {LOOP: "for held_rows, fit_rows in folds:"},
)
scoring.mistake(
    "The model is fitted on one pair's training rows and used for every fold. Fit it again in "
    "each round.",
    *[{FIT: f"model.fit(X[folds[{i}][0]], y[folds[{i}][0]])"} for i in (0, -1)],
)
scoring.mistake(
    "You train on everything outside the validation rows. Use the training rows that the pair "
    "gives, which may be fewer.",
    lambda model, X, y, folds: [
        model.fit(np.delete(X, held, 0), np.delete(y, held)).score(X[held], y[held])
        for _, held in folds
    ],
)
scoring.mistake(
    "You make folds of your own. Use the pairs in `folds` as they are.",
    lambda model, X, y, folds: [
        model.fit(X[train], y[train]).score(X[held], y[held])
        for train, held in pairs(np.arange(len(y)), len(folds))
    ],
)
scoring.mistake(
    "You return the mean. Return one score for each fold.",
    {RETURN: f"return {MEAN}"},
    {RETURN: f"return [{MEAN}]"},
)
scoring.mistake(
    "You return only the best score. Return one for each fold.", {RETURN: "return max(accuracies)"}
)
scoring.mistake(
    "You return the mean as well. Return the scores alone.",
    {RETURN: f"return accuracies, {MEAN}"},
    {RETURN: f"return {MEAN}, accuracies"},
)
scoring.mistake(
    "You count the right predictions. An accuracy is a fraction of the validation rows.",
    {SCORE: f"round({SCORE} * len(held_rows))"},
)
scoring.mistake(
    "You divide the right predictions by the wrong total. It is the size of that validation fold.",
    *[
        {SCORE: f"{SCORE} * len(held_rows) / {total}"}
        for total in ("len(y)", "len(fit_rows)", "len(folds)", "(len(y) // len(folds))")
    ],
)
scoring.mistake(
    "Each score includes the right predictions of earlier folds. Is a count never reset?",
    {RETURN: f"return [{RIGHT_SO_FAR} / len(folds[i][1]) for i in range(len(folds))]"},
    {
        RETURN: f"return [{RIGHT_SO_FAR} / sum(len(held) for _, held in folds[: i + 1]) "
        "for i in range(len(folds))]"
    },
)
scoring.mistake(
    "You pair the training rows with the validation labels. Pick rows and labels with the same "
    "row numbers.",
    {"y[fit_rows]": "y[held_rows]"},
    {"y[fit_rows]": "y[held_rows]", "X[held_rows]": "X[fit_rows]"},
)
scoring.mistake(
    "You return the predictions. Compare them with the true labels to get an accuracy.",
    {SCORE: "model.predict(X[held_rows])"},
)
scoring.mistake(
    "You return True or False for each row. Each fold needs one number: the fraction right.",
    {SCORE: "model.predict(X[held_rows]) == y[held_rows]"},
)
scoring.mistake(
    "Every score is 1. Are the predictions compared with themselves instead of the true labels?",
    {SCORE: "1.0"},
)
scoring.mistake(
    "The labels do not belong to the rows that you score. Pick both with the same row numbers.",
    {"y[held_rows]": "y[: len(held_rows)]"},
    {"y[held_rows]": "y[fit_rows]"},
)
scoring.mistake(
    "You standardise the whole table first, which lets the validation rows shape the model. Use "
    "`X` as it is: any scaling belongs to `model`.",
    {LOOP: f"X = (X - X.mean(0)) / X.std(0)\n    {LOOP}"},
)
scoring.mistake(
    "Every round uses the same pair of `folds`. Each needs its own.",
    *[{LOOP: f"for fit_rows, held_rows in [folds[{i}]] * len(folds):"} for i in (0, -1)],
)
scoring.mistake(
    "You take the rows from one row number to another, as a slice. Pick exactly the rows listed, "
    "which need not be consecutive.",
    *[
        {SCORE: f"model.score(X[{rows}], y[{rows}])"}
        for rows in ("held_rows[0] : held_rows[-1]", "held_rows[0] : held_rows[-1] + 1")
    ],
)
scoring.mistake(
    "The labels do not belong to the rows that you fit on. Pick both with the same row numbers.",
    {"y[fit_rows]": "y[: len(fit_rows)]"},
)
scoring.mistake(
    "Every score is 0 or 1, where it should be the fraction of rows that are right. Is it lost in "
    "an array of integers or by `//`, or do you ask whether the whole fold is right?",
    {SCORE: f"{SCORE} == 1"},
)


# one_standard_error_k

rule = Cases("one_standard_error_k")

# How far each mean lies below the best, in standard errors. Those near 1 tell formulas apart.
SHORTFALLS = np.array([0.3, 0.6, 0.8, 0.96, 1.05, 1.3, 1.8, 2.5, 4])


def curve(rng, shortfalls, n_folds, flat_best=False):
    """Scores in increasing order of k, with every mean well clear of the threshold."""

    def wobble():
        gaps = rng.permutation(np.linspace(-1, 1, n_folds) + rng.uniform(-0.2, 0.2, n_folds))
        return (gaps - gaps.mean()) / gaps.std(ddof=1) * n_folds**0.5

    error = rng.uniform(0.025, 0.035)
    rows = [
        0.75 + error * (wobble() * (rng.uniform(0.2, 1.7) if below else not flat_best) - below)
        for below in shortfalls
    ]
    ks = np.sort(rng.choice(np.arange(1, 80, 2), len(rows), replace=False))
    return {"ks": ks, "scores": np.round(rows, 4)}


def in_32nds(rng, counts):
    """Scores of four folds, for which no step of the rule has to round."""
    ks = np.sort(rng.choice(np.arange(2, 400, 2), len(counts), replace=False))
    return {"ks": ks, "scores": (np.array(counts) + rng.integers(20, 29)) / 32}


def hump(rng, size):
    falling = [0.6, 2.5] if size == 1 else SHORTFALLS[np.sort(rng.permutation(9)[: size + 1])]
    return [*[3, 0.5][: 1 + (size > 2)], 0, *falling]


@rule.kind("The answer is the largest k within one standard error of the best mean.", draws=11)
def one_peak(rng, size):
    if size == 11:  # Two means lie just either side of the threshold, and round to the same.
        scores = np.array([[0.03, 0.09], [0.02, 0.04003], [0.01, 0.04997]]) + 0.00002
        return curve(rng, [0, 1, 1], 2) | {"scores": (scores + rng.integers(60, 90) / 100).round(5)}
    if size > 8:  # A long, gentle slope, on which the answer reveals the margin that was used.
        return curve(rng, [9, 0, *np.geomspace(0.1, 4, 20)], 3 if size == 9 else 7)
    return curve(rng, hump(rng, size), [2, 3, 5, 4, 5, 3, 6, 2][size - 1])


@rule.kind("A k qualifies wherever it is: `ks` may be in any order, and a curve may dip.", draws=10)
def dips_and_any_order(rng, size):
    if size > 8:  # Two values of k qualify with the same mean.
        case = in_32nds(rng, [[-1, 3, -1, -1], [0, -1, 0, -1], [-1, 0, -1, 0], [-1, -1, -2, -1]])
        return {name: values[:: 1 if size == 9 else -1] for name, values in case.items()}
    case = curve(rng, [0.5, 0, 2.5, *SHORTFALLS[2 : 3 + size // 2]], 3 + size % 3)
    order = rng.permutation(len(case["ks"])) if size % 2 == 0 else slice(None)
    return {name: values[order] for name, values in case.items()}


@rule.kind("Every k that reaches the threshold qualifies, even if the margin is 0.", draws=8)
def winner_or_last(rng, size):
    if size == 8:
        return curve(rng, [0], 3)
    if size == 7:  # One mean lies on the threshold.
        return in_32nds(rng, [[-3, -2, -2, -1], [-1, 3, -1, -1], [0, -2, 0, -2], [-4, -1, -2, -3]])
    shortfalls = [[2.5, 0, 1.3], [1.8, 0.6, 0], [0, 0.3, 0.8]][size % 3]
    return curve(rng, shortfalls, 2 + size // 2, flat_best=size in (3, 4))


ERROR = "scores[best].std(ddof=1) / np.sqrt(scores.shape[1])"
GOOD = "means >= means[best] - error"
CHOICE = f"ks[{GOOD}].max()"
ROOT = "np.sqrt(scores.shape[1])"


def misapplied(says, *edits):
    """Each edit alone, and together with the commonest slip: a deviation that divides by F."""
    rule.mistake(says, *edits, *[edit | {"ddof=1": "ddof=0"} for edit in edits])


rule.mistake(
    "Your standard error is a little too small, as it is when the deviation divides by the number "
    "of folds. It should divide by one less.",
    {"ddof=1": "ddof=0"},
)
rule.mistake(
    "You always return the k with the best mean, though a larger k may be within one standard "
    "error of it. Is that step missing, or is your margin far too small?",
    {CHOICE: "ks[best]"},
)
rule.mistake("You return the largest k, whatever its score.", {CHOICE: "ks.max()"})
misapplied(
    "You choose the smallest k that qualifies. In kNN the simplest model has the largest k.",
    {CHOICE: f"ks[{GOOD}].min()"},
    {CHOICE: f"ks[{GOOD}][0]"},
)
misapplied(
    "You take the last k in the list that qualifies, but `ks` may be in any order.",
    {CHOICE: f"ks[{GOOD}][-1]"},
)
misapplied(
    "You return a position in `ks`. Return the k itself.",
    {CHOICE: f"np.flatnonzero({GOOD}).max()"},
    {CHOICE: f"list(ks).index({CHOICE})"},
)
misapplied("You return every k that qualifies. Choose one of them.", {CHOICE: f"ks[{GOOD}]"})
misapplied(
    "You return a mean score. Return the k that it belongs to.",
    {CHOICE: f"means[ks == {CHOICE}][0]"},
    {CHOICE: f"means[{GOOD}].max()"},
)
misapplied(
    "You use the standard deviation as the margin. The standard error divides it by the square "
    "root of the number of folds.",
    {ROOT: "1"},
)
misapplied(
    "Your margin is too small: the deviation is divided by the number of folds, without the root.",
    {ROOT: "scores.shape[1]"},
)
misapplied(
    "Your standard error counts the values of k. It should count the folds, which are the columns.",
    {ROOT: "np.sqrt(len(ks))"},
    {ROOT: "np.sqrt(scores.size)"},
)
rule.mistake(
    "Your standard error is a little too large. The deviation divides by one less than the number "
    "of folds, but the root below it is of the number itself.",
    {ROOT: "np.sqrt(scores.shape[1] - 1)"},
)
rule.mistake(
    "Your margin is a fixed number. It has to be the best k's standard error, from its own scores.",
    *[{ERROR: margin} for margin in ("0.01", "0.02", "0.04", "0.05")],
)
misapplied(
    "You accept a k whose error bar reaches the threshold. Its mean has to.",
    {GOOD: f"means + scores.std(axis=1, ddof=1) / {ROOT} >= means[best] - error"},
)
misapplied(
    "You find a position among the k that qualify, and use it in the whole of `ks`.",
    {CHOICE: f"ks[ks[{GOOD}].argmax()]"},
)
misapplied(
    "You take each k's median score. The rule uses its mean.",
    {"scores.mean(axis=1)": "np.median(scores, axis=1)"},
)
misapplied("You round the means. Compare them as they are.", {"(axis=1)": "(axis=1).round(2)"})
misapplied("Your standard error assumes 5 folds. Count the columns.", {ROOT: "np.sqrt(5)"})
misapplied(
    "Your threshold lies above the best mean, out of every k's reach. Subtract the error.",
    {"- error": "+ error"},
)
misapplied(
    "You choose the k whose mean is nearest to the threshold. Choose the largest that reaches it.",
    {CHOICE: "ks[abs(means - means[best] + error).argmin()]"},
    {CHOICE: f"ks[means == means[{GOOD}].min()][0]"},
)
misapplied(
    "Each k gets its own standard error. The threshold uses only that of the best k.",
    {"scores[best].std(": "scores.std(axis=1, "},
)
misapplied(
    "Your deviation is not that of the best k's own fold scores. Use that one row only.",
    {"scores[best].std(": "scores.std("},
    {"scores[best].std(": "means.std("},
    {"scores[best].std(": "means.std(", ROOT: "np.sqrt(len(ks))"},
    {ERROR: f"scores.std(axis=1, ddof=1).mean() / {ROOT}"},
    {"scores[best].std(": "scores[-1].std("},
)
STRICT = "A mean that equals the threshold qualifies too, but your comparison shuts it out."
rule.mistake(STRICT, {CHOICE: "max([ks[best], *ks[means > means[best] - error]])"})
misapplied(
    STRICT,
    {">=": ">"},
    *[{CHOICE: f"max(ks[means > means[best] - error], default={none})"} for none in (None, 0, -1)],
)
misapplied(
    "You keep the values of k that fall below the threshold. Those that reach it qualify.",
    {">=": "<="},
    {">=": "<"},
)
misapplied(
    "You stop at the first k that misses the threshold. A larger one may still reach it.",
    {CHOICE: f"ks[best:][np.logical_and.accumulate(({GOOD})[best:])][-1]"},
    {CHOICE: f"ks[ks < min(ks[(ks > ks[best]) & ~({GOOD})], default=99)].max()"},
)
misapplied(
    "You start from the lowest mean. These scores are accuracies, so the best is the highest.",
    {"argmax": "argmin", ">= means[best] -": "<= means[best] +"},
)
misapplied(
    "You average each fold over the values of k. Each k needs its mean over the folds: check your "
    "`axis`.",
    {"mean(axis=1)": "mean(axis=0)"},
)
misapplied(
    "You use the first k's scores where the rule needs those of the best k.",
    {"scores[best].std(": "scores[0].std("},
    {"means[best] -": "means[0] -"},
)
misapplied(
    "You add up each k's scores, but the threshold is for their mean.",
    {"scores.mean(axis=1)": "scores.sum(axis=1)"},
)
misapplied(
    "Your margin is far too wide. The deviation is divided by the root of the number of folds.",
    {f"/ {ROOT}": f"* {ROOT}"},
)
misapplied(
    "You go by the highest score of any one fold. The rule compares each k's mean.",
    {"scores.mean(axis=1)": "scores.max(axis=1)"},
    {"means.argmax()": "scores.max(axis=1).argmax()"},
    {"means[best] -": "scores.max() -"},
)
misapplied(
    "Your threshold starts from the mean of all the scores. It starts from the best k's mean.",
    {"means[best] -": "means.mean() -"},
)


# leave_one_out_predictions

leaving = Cases("leave_one_out_predictions")


def table(positions, y):
    """Whole-number positions on a street grid, so that equal distances are exactly equal."""
    return {"distances": abs(positions[:, None] - positions).sum(axis=2) * 1.0, "y": y}


def untied(rng, rows):
    """Positions on a line whose neighbouring gaps all differ."""
    return rng.permutation(rng.choice(np.arange(1, 20), rows, replace=False).cumsum())[:, None]


def labels(rng, rows, size):
    return rng.permutation(np.resize(WORDS[: 2 + size] if size % 2 else [3, 10, -1, 6], rows))


@leaving.kind("Each row gets the label of its nearest other row, however far away.", draws=9)
def distinct_distances(rng, size):
    rows = [3, 2, 5, 6, 8, 7, 9, 7, 7][size - 1]
    unit = {5: 0.001, 6: 100, 7: 1e150, 8: 1e-20, 9: 1e-10}.get(size, 1)
    case = table(untied(rng, rows) * unit, labels(rng, rows, size))
    if size == 9:  # Nearly equal is not equal.
        case["distances"] += 1 - np.eye(rows)
    return case


@leaving.kind(
    "Only the row itself is left out. Another row at distance 0 is its neighbour.", draws=7
)
def identical_rows(rng, size):
    if size == 7:  # Every row is the same.
        return table(np.zeros((3, 1)), rng.permutation(3))
    positions = untied(rng, size + 1)
    twinned = rng.permutation(np.vstack([positions, positions[: 1 + size // 3]]))
    return table(twinned, rng.permutation(len(twinned)))


@leaving.kind("Among equally near rows, the one with the lowest row number is chosen.", draws=5)
def tied_distances(rng, size):
    rows, width = [(3, 3), (5, 5), (8, 3), (20, 5), (24, 5)][size - 1]
    positions = np.column_stack(np.divmod(rng.permutation(rows), width))
    return table(positions, rng.permutation(rows))


def choosing(pick):
    """`pick` gets one line of the table and its row number, and returns a row number."""
    return lambda D, y: [y[pick(line, i)] for i, line in enumerate(D)]


def without_self(line, i, value=np.inf):
    return np.where(np.arange(len(line)) == i, value, line)


def nearest(D):
    return np.array([without_self(line, i).argmin() for i, line in enumerate(D)])


leaving.mistake(
    "Each row finds itself, at distance 0, and gets its own label. It has to be left out.",
    choosing(lambda line, i: line.argmin()),
    choosing(lambda line, i: i),
)
leaving.mistake(
    "You skip the first row in order of distance, but with identical rows that need not be the "
    "row itself. Leave it out by its position.",
    choosing(lambda line, i: line.argsort(kind="stable")[1]),
)
leaving.mistake(
    "You leave out every distance of 0. A different row at distance 0 is the nearest neighbour.",
    choosing(lambda line, i: np.where(line == 0, np.inf, line).argmin()),
)
leaving.mistake(
    "You look the nearest distance up by its value, which can find the row itself when another "
    "row is identical to it.",
    choosing(lambda line, i: list(line).index(np.sort(line)[1])),
)
leaving.mistake(
    "Removing a row's own distance shifts the later positions by one, so they no longer match `y`.",
    choosing(lambda line, i: np.delete(line, i).argmin()),
)
leaving.mistake(
    "Among equally near rows you take the last. It should be the lowest row number.",
    choosing(lambda line, i: len(line) - 1 - without_self(line, i)[::-1].argmin()),
)
leaving.mistake(
    "Among equally near rows you take the smallest label. It should be the lowest row number.",
    lambda D, y: [min(zip(without_self(line, i), y))[1] for i, line in enumerate(D)],
)
leaving.mistake(
    "The smallest distance so far carries over from one row to the next. Start afresh for each.",
    lambda D, y: [y[nearest(D)[np.sort(D)[: i + 1, 1].argmin()]] for i in range(len(y))],
)
leaving.mistake(
    "You take the farthest row. The nearest has the smallest distance.",
    choosing(lambda line, i: line.argmax()),
    choosing(lambda line, i: line.argsort(kind="stable")[-1]),
)
leaving.mistake(
    "You skip the nearest other row as well as the row itself, and take the next one.",
    choosing(lambda line, i: without_self(line, i).argsort(kind="stable")[1]),
)
leaving.mistake(
    "A fixed number stands in for 'very far', but real distances can be larger. Use `np.inf`.",
    *[
        choosing(lambda line, i, far=far: without_self(line, i, far).argmin())
        for far in (99, 100, 999, 1000, 10**9)
    ],
)
leaving.mistake(
    "A row's own distance is replaced by the largest one, which can tie with a real neighbour. "
    "Use `np.inf`.",
    lambda D, y: y[(D + np.eye(len(y)) * D.max()).argmin(1)],
)
leaving.mistake(
    "You always take the first other row, whatever its distance. Does your table have NaN in it "
    "(0 times infinity is NaN), or does your loop stop comparing too soon?",
    lambda D, y: y[(D + np.eye(len(y)) * np.inf).argmin(1)],
)
leaving.mistake(
    "You return the neighbours' row numbers. Return their labels.", lambda D, y: nearest(D)
)
leaving.mistake(
    "You return the distances to the neighbours. Return their labels.",
    lambda D, y: np.sort(D)[:, 1],
)
leaving.mistake(
    "You compare the predictions with the true labels. Return the predicted labels themselves.",
    lambda D, y: np.mean(y[nearest(D)] == y),
    lambda D, y: y[nearest(D)] == y,
)
leaving.mistake(
    "You store the labels in an array of numbers, but labels can be strings.",
    lambda D, y: y[nearest(D)].astype(float),
)
leaving.mistake(
    "You look only at the rows after each row. Those before it can be neighbours too.",
    choosing(lambda line, i: np.where(np.arange(len(line)) > i, line, np.inf).argmin()),
)
leaving.mistake(
    "You always take the last other row, whatever its distance. Is the smallest distance so far "
    "updated along with its row?",
    choosing(lambda line, i: len(line) - 1 - (i == len(line) - 1)),
)
leaving.mistake(
    "You always take the last row, whatever its distance. Keep a row only if it is another row "
    "and is also the nearest so far.",
    choosing(lambda line, i: -1),
)
leaving.mistake(
    "Row 0 is never a neighbour. Your search has to start there.",
    choosing(lambda line, i: without_self(without_self(line, i), 0).argmin()),
    choosing(lambda line, i: 1 + without_self(line, i)[1:].argmin()),
)
leaving.mistake(
    "The last row is never a neighbour. Check where your range ends.",
    choosing(lambda line, i: without_self(line, i)[:-1].argmin()),
)
leaving.mistake(
    "You look only at the rows before each row. Those after it can be neighbours too.",
    choosing(lambda line, i: line[:i].argmin() if i else 0),
    lambda D, y: [y[line[:i].argmin()] if i else None for i, line in enumerate(D)],
)
leaving.mistake(
    "No row ever becomes the nearest. Can a real distance beat the value that your search starts "
    "from, and is the comparison the right way round?",
    choosing(lambda line, i: None),
)
leaving.mistake(
    "Every row gets the label of row 0, so no distance ever beats another. Do you overwrite a "
    "whole line of the table, or start your search from a value that nothing can beat?",
    choosing(lambda line, i: 0),
)
leaving.mistake(
    "You leave out every row that has the same label. Only the row itself is left out, and it is "
    "known by its position.",
    lambda D, y: y[np.where(y[:, None] == y, np.inf, D).argmin(1)],
)
