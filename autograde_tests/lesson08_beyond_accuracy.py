"""Kinds of case and known mistakes for lesson 08."""

import math
import operator

import numpy as np

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 880291
WORDS = np.array(["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"])
LOOKALIKES = np.array(["Cat", "cat", "cattle"])

# confusion_counts

confusion = Cases("confusion_counts")


def labelled(rng, classes, counts):
    """Shuffled cases that have this confusion matrix."""
    cells = rng.permutation(np.repeat(np.arange(counts.size), counts.ravel()))
    truth, prediction = np.divmod(cells, len(classes))
    # By way of lists, so that an array of strings is only as wide as the labels that it holds.
    y_true, y_pred = (np.array(classes[positions].tolist()) for positions in (truth, prediction))
    return {"y_true": y_true, "y_pred": y_pred, "classes": classes}


def lopsided(rng, n):
    counts = rng.integers(0, 3, (n, n)) + np.eye(n, dtype=int)
    counts[0, 1] = counts[1, 0] + 1
    return counts


@confusion.kind("Entry [i, j] counts the cases of class i that were predicted as class j.", draws=4)
def numbered_classes(rng, size):
    n = max(2, size)
    return labelled(rng, np.arange(n), lopsided(rng, n))


@confusion.kind(
    "Labels can be strings or any integers, and follow the order of `classes`.", draws=8
)
def any_labels_in_any_order(rng, size):
    if size > 6:  # Labels that are easily taken for one another.
        classes = [np.roll(LOOKALIKES, 1), np.array([11, -1, 1])][size - 7]
        return labelled(rng, classes, lopsided(rng, 3) + 1)
    n = 2 + size // 3
    pool = [np.arange(n), WORDS, np.arange(-9, 40)][size % 3]
    classes = np.sort(rng.choice(pool, n, replace=False))
    return labelled(rng, np.roll(classes, size > 2), lopsided(rng, n))


@confusion.kind("Every class has a row and a column, even if it never occurs.", draws=7)
def absent_classes(rng, size):
    if size == 7:
        return labelled(rng, LOOKALIKES, np.pad(lopsided(rng, 2), (0, 1)))
    n = 3 + size // 4
    counts, absent = lopsided(rng, n) + 1, size % n
    if size % 3 != 0:
        counts[absent] = 0
    if size % 3 != 2:
        counts[:, absent] = 0
    return labelled(rng, WORDS[:n] if size % 2 else np.arange(n), counts)


def matrix(y, p, classes, both=operator.and_):
    return np.array([[both(y == a, p == b).sum() for b in classes] for a in classes])


def by_position(y, p, n):
    counts = np.zeros((n, n))
    for pair in zip(y, p):
        counts[pair] += 1
    return counts


confusion.mistake(
    "Your table is transposed. True classes are the rows, and predicted classes the columns.",
    lambda y, p, c: matrix(p, y, c),
)
confusion.mistake(
    "You use labels as positions in the table. Find where each label stands in `classes`.",
    lambda y, p, c: by_position(y, p, len(c)),
    lambda y, p, c: by_position(map(int, y), map(int, p), len(c)),
    lambda y, p, c: by_position(y - 1, p - 1, len(c)),
    lambda y, p, c: by_position(y, p, max(c) + 1),
)
confusion.mistake(
    "You compare the labels with the positions 0, 1, 2 and so on. Compare them with the entries "
    "of `classes`.",
    lambda y, p, c: matrix(y, p, range(len(c))),
)
confusion.mistake(
    "Your table follows the sorted order of the labels. Keep the order of `classes`.",
    lambda y, p, c: matrix(y, p, np.sort(c)),
)
confusion.mistake(
    "You look labels up as if `classes` were sorted, as `np.searchsorted` does. It need not be.",
    lambda y, p, c: by_position(np.searchsorted(c, y), np.searchsorted(c, p), len(c)),
)
confusion.mistake(
    "You take the classes from the data, so one that never occurs is lost. Use `classes`.",
    lambda y, p, c: matrix(y, p, np.unique(y)),
    lambda y, p, c: matrix(y, p, np.unique(p)),
    lambda y, p, c: matrix(y, p, np.union1d(y, p)),
    lambda y, p, c: matrix(y, p, c[np.isin(c, np.r_[y, p])]),
    lambda y, p, c: [[np.sum((y == a) & (p == b)) for b in np.unique(p)] for a in np.unique(y)],
)
confusion.mistake(
    "No cell gets past 1. Setting a cell to 1 counts repeats only once, and so does `+= 1` with "
    "whole arrays of positions.",
    lambda y, p, c: matrix(y, p, c).clip(max=1),
)
confusion.mistake(
    "A case is counted when either of its labels matches. Both have to.",
    lambda y, p, c: matrix(y, p, c, operator.or_),
)
confusion.mistake(
    "You count the cases where the two tests agree, even when both are false. Both must be true.",
    lambda y, p, c: matrix(y, p, c, operator.eq),
)
confusion.mistake(
    "You count only the right predictions. The mistakes belong in the table too.",
    lambda y, p, c: np.diag(matrix(y, p, c).diagonal()),
    lambda y, p, c: matrix(y, p, c).diagonal(),
)
confusion.mistake(
    "You count only the mistakes. Right predictions go on the diagonal.",
    lambda y, p, c: matrix(y[y != p], p[y != p], c),
)
confusion.mistake(
    "You return fractions. Return the counts themselves.",
    lambda y, p, c: matrix(y, p, c) / len(y),
    lambda y, p, c: (m := matrix(y, p, c)) / m.sum(1)[:, None],
    lambda y, p, c: (m := matrix(y, p, c)) / m.sum(1)[:, None].clip(1),
)
confusion.mistake(
    "Your code is written for exactly two classes. There can be more.",
    lambda y, p, c: matrix(y, p, c[:2]),
    lambda y, p, c: matrix(y, p, [0, 1]),
    lambda y, p, c: matrix(y != c[0], p != c[0], [0, 1]),
    lambda y, p, c: matrix(y == c[1], p == c[1], [0, 1]),
)
confusion.mistake(
    "All your rows are the same. Are they one list, repeated by `[row] * n`, or is the true label "
    "never tested?",
    lambda y, p, c: [matrix(y, p, c).sum(0)] * len(c),
)
confusion.mistake(
    "Some of the cases are never counted. Check what your loop runs over, and where it returns.",
    *[
        lambda y, p, c, part=part: matrix(y[part], p[part], c)
        for part in (slice(1, None), slice(-1), slice(1), slice(-1, None))
    ],
    lambda y, p, c: matrix(y[: len(c)], p[: len(c)], c),
)
confusion.mistake(
    "You pair every true label with every prediction. Each case has just one of each.",
    lambda y, p, c: matrix(y[:, None], p, c),
)
confusion.mistake(
    "You compare one array of labels with itself, so every case lands on the diagonal.",
    lambda y, p, c: matrix(y, y, c),
    lambda y, p, c: matrix(p, p, c),
)
confusion.mistake(
    "Every cell holds the number of all cases. `len` counts False as well as True.",
    lambda y, p, c: np.full((len(c), len(c)), len(y)),
)
confusion.mistake(
    "Put brackets round each comparison: Python works out `&` before `==`.",
    lambda y, p, c: [[np.sum((y == a) & p == b) for b in c] for a in c],
)
confusion.mistake(
    "Each cell looks at only one of a case's two labels. It has to test both.",
    lambda y, p, c: [[np.sum(y == a)] * len(c) for a in c],
)
confusion.mistake(
    "You count the true labels and the predictions separately, then combine the counts. Test "
    "both labels of each case first, and count afterwards.",
    *[
        lambda y, p, c, join=join: [[join(sum(y == a), sum(p == b)) for b in c] for a in c]
        for join in (operator.add, operator.and_, min, lambda a, b: a and b)
    ],
)
confusion.mistake(
    "Only one row of your table is filled. Is the table made, or returned, inside the loop?",
    lambda y, p, c: matrix(y, p, c) * (c == c[0])[:, None],
    lambda y, p, c: matrix(y, p, c) * (c == c[-1])[:, None],
)
confusion.mistake(
    "You test both labels against the same class. The row gives one class, and the column another.",
    lambda y, p, c: np.tile(matrix(y, p, c).diagonal(), (len(c), 1)),
    lambda y, p, c: np.tile(matrix(y, p, c).diagonal(), (len(c), 1)).T,
)
confusion.mistake(
    "Each cell includes the counts of the cells before it. Is the counter never reset?",
    lambda y, p, c: matrix(y, p, c).cumsum(1),
    lambda y, p, c: matrix(y, p, c).cumsum().reshape(len(c), -1),
)
confusion.mistake(
    "Your table is symmetric. Calling a cat a dog is not the same mistake as calling a dog a cat.",
    lambda y, p, c: (m := matrix(y, p, c)) + m.T,
    lambda y, p, c: (m := matrix(y, p, c)) + m.T - np.diag(m.diagonal()),
    lambda y, p, c: np.triu(m := matrix(y, p, c)) + np.triu(m, 1).T,
)
confusion.mistake(
    "Every cell holds 1. Do you take the `len` of something that wraps the matches, such as the "
    "tuple from `np.where`?",
    lambda y, p, c: np.ones((len(c), len(c))),
)
confusion.mistake(
    "You size the table by the labels that occur. It needs room for every one of `classes`.",
    *[
        lambda y, p, c, used=used: by_position(
            map(list(c).index, y), map(list(c).index, p), len(set(used(y, p)))
        )
        for used in (lambda y, p: y, np.union1d)
    ],
)
confusion.mistake(
    "Your table follows the order in which the labels turn up. Keep the order of `classes`.",
    lambda y, p, c: matrix(y, p, list(dict.fromkeys([*y, *p, *c]))),
    lambda y, p, c: matrix(y, p, list(dict.fromkeys(y))),
)


# precision_recall

rates = Cases("precision_recall")


def outcomes(rng, *counts):
    """Shuffled cases, from the numbers of TN, FP, FN and TP."""
    case = labelled(rng, np.arange(2), np.array(counts))
    return {"actual": case["y_true"], "flagged": case["y_pred"]}


@rates.kind("Precision is TP / (TP + FP), and recall is TP / (TP + FN).")
def ordinary_counts(rng, size):
    return outcomes(rng, *rng.choice(np.arange(1, 2 * size + 3), 4, replace=False))


@rates.kind("Precision and recall can each be exactly 0 or exactly 1.", draws=6)
def perfect_and_hopeless(rng, size):
    if size == 6:
        return outcomes(rng, 0, 0, 0, 1)
    present = [(1, 0, 1, 1), (0, 1, 0, 1), (1, 1, 1, 0), (1, 0, 0, 1), (1, 1, 0, 1)][size - 1]
    counts = rng.integers(2, 6, 4) * present
    counts[3] = min(counts[3], 1 if size in (1, 5) else 5)
    return outcomes(rng, *counts)


@rates.kind("With nothing flagged precision is 0, and with no real positives recall is 0.", draws=3)
def nothing_to_divide_by(rng, size):
    present = [(1, 0, 1, 0), (1, 1, 0, 0), (1, 0, 0, 0)][size - 1]
    return outcomes(rng, *rng.integers(2, 5, 4) * present)


def guarded(top, bottom, otherwise=0):
    return top / bottom if bottom else otherwise


def from_counts(*formulas):
    return [
        lambda a, f, formula=formula: formula(*matrix(a, f, [0, 1]).ravel()) for formula in formulas
    ]


def ratios(*formulas):
    """Each formula gives (top, bottom, top, bottom). It is tried with and without a guard."""
    return from_counts(
        *[
            lambda *counts, terms=terms, divide=divide: [
                divide(*pair) for pair in np.reshape(terms(*counts), (2, 2))
            ]
            for terms in formulas
            for divide in (guarded, operator.truediv)
        ]
    )


rates.mistake(
    "Precision and recall are swapped. Precision comes first, and is out of the flagged cases.",
    *ratios(lambda tn, fp, fn, tp: (tp, tp + fn, tp, tp + fp)),
)
rates.mistake(
    "You divide the catches by the mistakes alone. The catches belong underneath as well.",
    *ratios(lambda tn, fp, fn, tp: (tp, fp, tp, fn)),
)
rates.mistake(
    "You count every right prediction as a catch. A true negative is not one. (If you join "
    "comparisons with `&`, each needs its own brackets.)",
    *ratios(
        lambda tn, fp, fn, tp: (tp + tn, tp + fp, tp + tn, tp + fn),
        lambda tn, fp, fn, tp: (tp + tn, tp + tn + fp, tp + tn, tp + tn + fn),
    ),
)
rates.mistake(
    "Your first value is the accuracy. Precision looks only at the flagged cases.",
    *ratios(lambda tn, fp, fn, tp: (tp + tn, tn + fp + fn + tp, tp, tp + fn)),
)
rates.mistake(
    "You divide by the number of all cases. Precision is out of the flagged ones, and recall out "
    "of the real positives.",
    *ratios(
        lambda tn, fp, fn, tp: (tp, tn + fp + fn + tp) * 2,
        lambda tn, fp, fn, tp: (tp, tp + fp, tp, tn + fp + fn + tp),
        lambda tn, fp, fn, tp: (tp, tn + fp + fn + tp, tp, tp + fn),
    ),
)
rates.mistake(
    "Your recall counts true negatives where it needs misses. A miss is really positive, but not "
    "flagged.",
    *ratios(
        lambda tn, fp, fn, tp: (tp, tp + fp, tp, tp + tn),
        lambda tn, fp, fn, tp: (tp, tp + fp, tp, tp + tn + fn),
    ),
)
rates.mistake(
    "You measure how well the negatives are recognised. The positive class is 1.",
    *ratios(
        lambda tn, fp, fn, tp: (tn, tn + fn, tn, tn + fp),
        lambda tn, fp, fn, tp: (tp, tp + fp, tn, tn + fp),
    ),
)
rates.mistake(
    "Both of your values have the same total underneath. Each ratio has its own.",
    *ratios(
        lambda tn, fp, fn, tp: (tp, tp + fp) * 2,
        lambda tn, fp, fn, tp: (tp, tp + fn) * 2,
        lambda tn, fp, fn, tp: (tp, tp + fp + fn) * 2,
    ),
)
rates.mistake(
    "A case counts as a catch when either array has a 1. Both must.",
    *ratios(lambda tn, fp, fn, tp: (tp + fp + fn, tp + fp, tp + fp + fn, tp + fn)),
)
rates.mistake(
    "Brackets are missing round a sum: `a / a + b` divides before it adds.",
    *from_counts(
        lambda tn, fp, fn, tp: (tp / tp + fp, tp / tp + fn),
        lambda tn, fp, fn, tp: (tp / tp + fp if tp + fp else 0, tp / tp + fn if tp + fn else 0),
        lambda tn, fp, fn, tp: (1 + fp, 1 + fn) if tp else (0, 0),
    ),
)
rates.mistake(
    "With nothing to divide by, you return 1 or None. In this exercise that ratio is 0.",
    *from_counts(
        *[
            lambda tn, fp, fn, tp, p=p, r=r: (guarded(tp, tp + fp, p), guarded(tp, tp + fn, r))
            for p, r in [(1, 1), (1, 0), (0, 1), (None, None)]
        ]
    ),
)
rates.mistake(
    "With nothing to divide by, you return a single 0. The result is always a pair.",
    *from_counts(
        lambda tn, fp, fn, tp: (tp / (tp + fp), tp / (tp + fn)) if tp + fp and tp + fn else 0
    ),
)
rates.mistake(
    "You return 0 when there are no false alarms or no misses. It is the whole total underneath "
    "that must not be 0.",
    *from_counts(lambda tn, fp, fn, tp: (tp / (tp + fp) if fp else 0, tp / (tp + fn) if fn else 0)),
)
rates.mistake(
    "You add a constant to avoid dividing by 0, which changes every result. Test for 0 instead.",
    *ratios(
        *[
            lambda tn, fp, fn, tp, e=e: (tp, tp + fp + e, tp, tp + fn + e)
            for e in (1, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8)
        ]
    ),
)
rates.mistake(
    "You use arrays of 0 and 1 as masks, but NumPy reads integers as positions. Compare with 1 "
    "to get True and False.",
    lambda a, f: (guarded(a[f].sum(), f.sum()), guarded(a[f].sum(), a.sum())),
    lambda a, f: (a[f].mean() if f.any() else 0, f[a].mean() if a.any() else 0),
)
rates.mistake(
    "On integers, `~` does not swap 0 and 1: it gives -1 and -2. Compare with 0 instead.",
    *ratios(lambda tn, fp, fn, tp: (tp, -tp - fp, tp, -tp - fn)),
)
rates.mistake(
    "You count misses as false alarms, or false alarms as misses. Each ratio has its own kind of "
    "mistake.",
    *ratios(
        lambda tn, fp, fn, tp: (tp, tp + fp + fn, tp, tp + fn),
        lambda tn, fp, fn, tp: (tp, tp + fp, tp, tp + fp + fn),
    ),
)
rates.mistake(
    "Your precision counts true negatives as false alarms. A false alarm is really negative, and "
    "flagged as well.",
    *ratios(
        lambda tn, fp, fn, tp: (tp, tp + tn, tp, tp + fn),
        lambda tn, fp, fn, tp: (tp, tp + fp + tn, tp, tp + fn),
    ),
)
rates.mistake(
    "The catches are counted twice underneath. The flagged cases already include them, and so do "
    "the real positives.",
    *ratios(lambda tn, fp, fn, tp: (tp, 2 * tp + fp, tp, 2 * tp + fn)),
)
rates.mistake(
    "What you have on top is not the catches. A catch is 1 in both arrays.",
    *ratios(
        lambda tn, fp, fn, tp: (tp + fn, tp + fp, tp + fp, tp + fn),
        lambda tn, fp, fn, tp: (tp + fn, tp + fp, tp + fn, tp + fn),
        lambda tn, fp, fn, tp: (tp + fp, tp + fp, tp + fp, tp + fn),
        lambda tn, fp, fn, tp: (tp + fp, tn + fp + fn + tp, tp + fn, tn + fp + fn + tp),
    ),
)
rates.mistake(
    "None of your counts gets past 1. Does each case add to a counter, or only set it?",
    *ratios(lambda tn, fp, fn, tp: np.sign([tp, tp, tp, tp]) + np.sign([0, fp, 0, fn])),
)
rates.mistake(
    "Some of the cases are never counted. Check what your loop runs over, and where it returns.",
    *[
        lambda a, f, part=part, answer=answer: answer(a[part], f[part])
        for part in (slice(1, None), slice(-1), slice(1), slice(-1, None))
        for answer in ratios(lambda tn, fp, fn, tp: (tp, tp + fp, tp, tp + fn))[:1]
    ],
)


# threshold_for_recall

threshold = Cases("threshold_for_recall")


def scored(rng, positives, negatives, target):
    """Shuffled cases, from each class's scores in hundredths."""
    actual = np.repeat([1, 0], [len(positives), len(negatives)])
    order, scores = rng.permutation(len(actual)), np.r_[positives, negatives] / 100
    return {"actual": actual[order], "scores": scores[order], "target": target}


def interleaved(rng, count, target):
    """A negative on each side of every positive, so that being one place out always shows."""
    scores = np.sort(rng.choice(np.arange(1, 100), 2 * count + 1, replace=False))
    return scored(rng, scores[1::2], scores[::2], target)


@threshold.kind("The result is the highest score whose recall is at least the target.", draws=9)
def targets_between_recalls(rng, size):
    if size == 7:  # The highest score wins, and it is 1.
        return scored(rng, [100, rng.integers(1, 50)], rng.integers(50, 100, 2), 0.4)
    if size == 8:  # No negatives, scores that nearly tie, and a recall that just falls short.
        return scored(rng, rng.integers(10, 90) + np.array([1, 2, 3]) * 1e-5, [], 0.667)
    if size == 9:  # Positives that score 0 still count towards the total.
        low, middle, high = np.sort(rng.choice(np.arange(1, 100), 3, replace=False))
        return scored(rng, [0, 0, low, high], [0, middle], 0.4)
    count, target = [(2, 0.3), (3, 0.4), (4, 0.8), (7, 0.6), (9, 0.75), (6, 0.05)][size - 1]
    return interleaved(rng, count, target)


@threshold.kind("A recall that equals the target is enough.", draws=5)
def targets_met_exactly(rng, size):
    # Quarters and eighths are exact in binary, so every right method agrees on them.
    return interleaved(rng, *[(2, 0.5), (4, 0.75), (4, 0.25), (8, 0.625), (6, 0.5)][size - 1])


@threshold.kind("A target of 1 needs every positive, even one whose score is 0.", draws=4)
def catching_everything(rng, size):
    if size % 2:
        return interleaved(rng, 2 * size - 1, 1.0)
    return scored(rng, np.r_[0, rng.integers(1, 100, size)], rng.integers(1, 100, 3), 1.0)


@threshold.kind("Cases with equal scores are flagged together, and each of them counts.", draws=4)
def repeated_scores(rng, size):
    # In 64ths, which a search in steps of 0.01 or 0.001 never lands on.
    levels = np.sort(rng.choice(np.arange(1, 64, 2), 4, replace=False)) * 100 / 64
    repeats = [(1, 1, 1, 4), (4, 1, 1, 1), (1, 2, 5, 1), (2, 4, 1, 2)][size - 1]
    target = [0.55, 0.45, 0.65, 0.4][size - 1]
    return scored(rng, np.repeat(levels, repeats), rng.choice(levels, 4), target)


def recall(a, flagged):
    return a[flagged].sum() / a.sum()


def scan(order=lambda s: np.unique(s)[::-1], flag=operator.ge, rate=recall, enough=operator.ge):
    """The first threshold that is enough, with each usual result for finding none."""
    return [
        lambda a, s, target, none=none: next(
            (t for t in order(s) if enough(rate(a, flag(s, t)), target)), none(s)
        )
        for none in (lambda s: None, lambda s: 0, min)
    ] + [lambda a, s, target: [t for t in order(s) if enough(rate(a, flag(s, t)), target)][0]]


def nth_positive(position):
    return lambda a, s, target: np.sort(s[a == 1])[::-1][position(target * a.sum())]


def right(a, s, target):
    return nth_positive(lambda needed: math.ceil(needed) - 1)(a, s, target)


threshold.mistake(
    "You return the lowest score, which flags everybody. Find the highest that still works.",
    lambda a, s, target: s.min(),
)
threshold.mistake(
    "You return the lowest score of any positive case, which catches them all whatever the target.",
    lambda a, s, target: s[a == 1].min(),
)
threshold.mistake(
    "You try the scores in the order given, so the one that you return need not be the highest.",
    *scan(order=list),
    *scan(order=lambda s: s[::-1]),
)
threshold.mistake(
    "A case whose score equals the threshold is not flagged in your code. It should be.",
    *scan(flag=operator.gt),
    *scan(flag=operator.gt, enough=operator.gt),
)
threshold.mistake(
    "You ask for a recall above the target. One that equals it is enough.",
    *scan(enough=operator.gt),
    nth_positive(int),
    lambda a, s, target: np.sort(s[a == 1])[::-1][min(int(target * a.sum()), a.sum() - 1)],
)
threshold.mistake(
    "You ask for a recall exactly equal to the target. It may have to be higher.",
    *scan(enough=operator.eq),
)
threshold.mistake(
    "You compare the precision with the target. Recall is out of the real positives.",
    *scan(rate=lambda a, flagged: a[flagged].mean()),
)
threshold.mistake(
    "You count every flagged case as a catch. Only the really positive ones are.",
    *scan(rate=lambda a, flagged: flagged.mean()),
    *scan(rate=lambda a, flagged: flagged.sum() / a.sum()),
)
threshold.mistake(
    "You divide the catches by the number of all cases. Recall is out of the real positives.",
    *scan(rate=lambda a, flagged: a[flagged].sum() / len(a)),
)
threshold.mistake(
    "You try thresholds in fixed steps. The result has to be one of the scores themselves.",
    *[
        answer
        for steps in (10, 20, 100, 1000)
        for answer in scan(order=lambda s, steps=steps: np.arange(steps, -1, -1) / steps)
    ],
    *scan(order=lambda s: np.linspace(1, 0, 101)),
    *scan(order=lambda s: np.linspace(0, 1, 101)[::-1]),
)
threshold.mistake(
    "Your threshold can fall just short of the target. If you count the catches needed, round up.",
    nth_positive(lambda needed: int(needed) - 1),
    nth_positive(lambda needed: max(int(needed), 1) - 1),
    nth_positive(lambda needed: round(needed) - 1),
    nth_positive(lambda needed: max(round(needed), 1) - 1),
)
threshold.mistake(
    "You go one positive case too far down the scores. Positions start at 0.",
    nth_positive(math.ceil),
)
threshold.mistake(
    "You count the positives from the lowest score up. The highest scores are flagged first.",
    lambda a, s, target: -right(a, -s, target),
)
threshold.mistake(
    "Your threshold lies between two scores, as a quantile can. It has to be one of the scores.",
    lambda a, s, target: np.quantile(s[a == 1], 1 - target),
    lambda a, s, target: np.quantile(s[a == 1], target),
)
threshold.mistake(
    "You return the recall that is reached. Return the threshold that reaches it.",
    lambda a, s, target: recall(a, s >= right(a, s, target)),
)
threshold.mistake(
    "Positive cases with equal scores are counted once. Each of them is a catch.",
    lambda a, s, target: right(np.ones(len(u := np.unique(s[a == 1]))), u, target),
)
threshold.mistake(
    "You sort the scores but not `actual`, so the scores no longer belong to their cases.",
    lambda a, s, target: right(a, np.sort(s)[::-1], target),
    lambda a, s, target: right(a, np.sort(s), target),
)
threshold.mistake(
    "You return 0 or None although some score reaches the target. Does your loop give up too "
    "early, or never keep what it finds?",
    *scan(order=lambda s: [s.max()])[:2],
)
threshold.mistake(
    "You compare the scores themselves with `target`. It is a target for the recall.",
    lambda a, s, target: s[s >= target].max(),
    lambda a, s, target: s[s >= target].min(),
    lambda a, s, target: s[s <= target].max(),
)
threshold.mistake(
    "You stop at the top of the scores, whatever the target. Do your comparisons point the right "
    "way, and is it a fraction, not a count, that you compare with `target`?",
    lambda a, s, target: s.max(),
    lambda a, s, target: s[a == 1].max(),
)
threshold.mistake(
    "You return a position among the scores. Return the score itself.",
    lambda a, s, target: list(s).index(right(a, s, target)),
    lambda a, s, target: np.sum(s > right(a, s, target)),
)
threshold.mistake(
    "You use `actual` as a mask, but NumPy reads integers as positions. Compare it with 1 first.",
    {"actual == 1": "actual"},
    lambda a, s, target: np.sort(s[a])[::-1][math.ceil(target * a.sum()) - 1],
)
threshold.mistake(
    "You compare the accuracy with the target. Recall looks only at the real positives.",
    *scan(rate=lambda a, flagged: np.mean(flagged == a)),
)
threshold.mistake(
    "You measure the share of the negatives that are flagged. The positive class is 1.",
    *scan(rate=lambda a, flagged: recall(1 - a, flagged)),
)
threshold.mistake(
    "You flag only the cases whose score equals the threshold. Higher scores are flagged too.",
    *scan(flag=operator.eq),
)
threshold.mistake(
    "You find no threshold when it has to be the lowest score, 0. That one must be tried too.",
    *scan(order=lambda s: np.unique(s[s > 0])[::-1])[::3],
)
threshold.mistake(
    "Going up the scores, you return the first one that fails. Return the last one that works.",
    *scan(order=np.unique, enough=operator.lt),
)
threshold.mistake(
    "You return every score that reaches the target. Return only the highest of them.",
    *[
        lambda a, s, target, order=order: order(s[s <= right(a, s, target)])
        for order in (list, np.sort, np.unique, lambda s: -np.sort(-s), lambda s: -np.unique(-s))
    ],
)
threshold.mistake(
    "You find a position among the sorted scores, and look it up in the unsorted ones.",
    lambda a, s, target: s[
        np.argmax(a[np.argsort(-s, kind="stable")].cumsum() >= target * a.sum())
    ],
)
threshold.mistake(
    "You pick the recall that is closest to the target. One that falls short will not do.",
    lambda a, s, target: min(np.unique(s)[::-1], key=lambda t: abs(recall(a, s >= t) - target)),
    lambda a, s, target: min(np.unique(s), key=lambda t: abs(recall(a, s >= t) - target)),
)
threshold.mistake(
    "Your threshold is rounded. Return the score exactly as it is.",
    *[
        lambda a, s, target, places=places: right(a, s, target).round(places)
        for places in (1, 2, 3)
    ],
)


# rebalance_shares

rebalance = Cases("rebalance_shares")


def votes(rng, queries, classes, empty=0):
    ballots = rng.multinomial(
        20 - classes + empty, np.ones(classes - empty) / (classes - empty), queries
    )
    shares = rng.permuted(np.pad(ballots + 1, [(0, 0), (0, empty)]), axis=1) / 20
    return {"shares": shares, "class_counts": rng.choice(np.arange(2, 90), classes, replace=False)}


@rebalance.kind("Each share is divided by its class's count, and each row adds up to 1.", draws=4)
def many_queries(rng, size):
    return votes(rng, *[(3, 2), (2, 3), (5, 3), (3, 6)][size - 1])


@rebalance.kind("Counts go with columns and totals with rows, in a square table too.", draws=3)
def as_many_queries_as_classes(rng, size):
    return votes(rng, size + 1, size + 1)


@rebalance.kind("The result is a table even with one query.", draws=3)
def one_query(rng, size):
    return votes(rng, 1, size + 1)


@rebalance.kind("Shares can be 0 or 1, and classes tiny, huge or equal in size.", draws=4)
def zero_shares_and_tiny_classes(rng, size):
    if size == 4:  # A unanimous vote, two classes of one size, and a third that dwarfs them.
        shares = np.vstack([votes(rng, 2, 3)["shares"], [0, 0, 1], [0.95, 0, 0.05]])
        return {"shares": shares, "class_counts": np.r_[[rng.integers(2, 9)] * 2, 1200]}
    case = votes(rng, size + 3, size + 2, empty=1 + size // 3)
    case["class_counts"][rng.integers(size + 2)] = 1
    return case


def by_row(table):
    return table / table.sum(1)[:, None]


def rescaled_as_it_changes(row):
    for j in range(len(row)):
        row[j] /= row.sum()
    return row


def scaled_or_not(correct):
    return correct, lambda s, n: by_row(correct(s, n))


rebalance.mistake(
    "You correct for the class sizes, but your rows no longer add up to 1.",
    lambda s, n: s / n,
    lambda s, n: s / (n / n.sum()),
)
rebalance.mistake(
    "You multiply by the counts, which helps the common classes even more. Divide by them.",
    *scaled_or_not(lambda s, n: s * n),
    lambda s, n: s * n / (s * n).sum(),
    lambda s, n: s * n / n.sum(),
)
rebalance.mistake(
    "You divide by the total of the whole table. Each row needs its own total.",
    lambda s, n: s / n / (s / n).sum(),
)
rebalance.mistake(
    "You make each column add up to 1. It is each query's row that should.",
    lambda s, n: s / n / (s / n).sum(0),
)
rebalance.mistake(
    "Your row totals are lined up with the columns. Stand them upright before you divide.",
    lambda s, n: s / n / (s / n).sum(1),
)
rebalance.mistake(
    "Your class counts are lined up with the rows. Each class is a column.",
    *scaled_or_not(lambda s, n: s / n[:, None]),
    lambda s, n: by_row(s / n[np.arange(len(s)), None]),
)
rebalance.mistake(
    "Your result is the same as `shares`. Does each class get divided by its own count, and is "
    "it the new table that you return?",
    lambda s, n: s,
)
rebalance.mistake(
    "You return each query's winner. Return the whole table of new shares.",
    lambda s, n: (s / n).argmax(1),
)
rebalance.mistake(
    "The division is upside down. The shares go on top and the counts underneath.",
    *scaled_or_not(lambda s, n: n / s),
)
rebalance.mistake(
    "You weight each class by the share of rows outside it. Divide by its own count.",
    *scaled_or_not(lambda s, n: s * (1 - n / n.sum())),
)
rebalance.mistake(
    "Your second division uses the wrong total. It needs the sum of that row's corrected shares.",
    lambda s, n: s / n / n.sum(),
    lambda s, n: s / n / (1 / n).sum(),
    lambda s, n: s / n / len(n),
)
rebalance.mistake(
    "You divide the original shares by the new totals. Divide the corrected shares.",
    lambda s, n: s / (s / n).sum(1)[:, None],
)
rebalance.mistake(
    "A row's total changes while you are dividing by it. Work it out once, before the row changes.",
    lambda s, n: [rescaled_as_it_changes(row) for row in s / n],
)
rebalance.mistake(
    "Your shares have lost their fractions. Are they stored as integers, or divided with `//`?",
    lambda s, n: by_row(s / n).astype(int),
)
rebalance.mistake(
    "You scale each row so that its largest share, its mean or its length is 1. Its sum should be.",
    lambda s, n: s / n / (s / n).max(1)[:, None],
    lambda s, n: s / n / (s / n).mean(1)[:, None],
    lambda s, n: s / n / np.linalg.norm(s / n, axis=1)[:, None],
)
rebalance.mistake(
    "You add a constant to the counts or the totals. None of them is 0, so divide as they are.",
    *[lambda s, n, e=e: by_row(s / (n + e)) for e in (1, 1e-3, 1e-6)],
    *[lambda s, n, e=e: s / n / ((s / n).sum(1)[:, None] + e) for e in (1e-6, 1e-8, 1e-9, 1e-10)],
)
