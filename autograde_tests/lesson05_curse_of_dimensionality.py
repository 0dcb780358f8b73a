"""Kinds of case and known mistakes for lesson 05."""

import math

import numpy as np

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 7305529
SMALL = [10.0**-n for n in (3, 5, 6, 7, 8, 9, 10, 12, 15)] + [np.finfo(float).eps]


# relative_contrast

contrast = Cases("relative_contrast")


@contrast.kind(
    "The contrast compares the farthest distance with the nearest, wherever they stand.", draws=7
)
def any_order(rng, size):
    if size == 7:  # Already in order, and far apart.
        return {"distances": (rng.uniform(1, 9, 3) * [0.01, 1, 1000]).round(3)}
    distances = np.sort(rng.choice(np.arange(20, 900), 2 * size + 1, replace=False)) / 100
    return {"distances": np.roll(distances, rng.integers(1, len(distances)))}


@contrast.kind(
    "One distance, or several equal ones, have a contrast of 0. Repeats are allowed.", draws=7
)
def lone_and_equal_distances(rng, size):
    if size == 7:
        return {"distances": rng.uniform([5, 1], [9, 4]).round(2)[[0, 1, 0]]}
    values = rng.uniform(1, 9, 1 + size // 4).round(2)
    return {"distances": rng.permutation(np.repeat(values, size // 2 + 1))}


@contrast.kind(
    "Distances may be integers, tiny or nearly equal, and the formula stays the same.", draws=8
)
def integer_and_extreme_distances(rng, size):
    whole = rng.choice([7, 9, 11, 13, 17, 19, 23], size // 2 + 2, replace=False)
    if size <= 3:
        return {"distances": whole}
    extremes = [whole + 1000.0, whole / 1e8, whole / 1e18, whole * 1e20, 1 + whole / 1e7]
    return {"distances": extremes[size - 4]}


def ends(formula):
    return lambda d: formula(d.min(), d.max())


contrast.mistake(
    "You divide by the farthest distance. The gap is measured against the nearest.",
    ends(lambda near, far: (far - near) / far),
)
contrast.mistake(
    "You divide by a typical distance. The gap is measured against the nearest.",
    lambda d: np.ptp(d) / d.mean(),
    lambda d: np.ptp(d) / np.median(d),
)
contrast.mistake(
    "You divide by the sum of the two distances. The gap is measured against the nearest alone.",
    ends(lambda near, far: (far - near) / (far + near)),
)
contrast.mistake(
    "You return the gap itself. It still has to be compared with the nearest distance.",
    lambda d: np.ptp(d),
)
contrast.mistake(
    "You return the ratio of the farthest to the nearest, which is 1 too large. The top of the "
    "fraction is the gap between them.",
    ends(lambda near, far: far / near),
)
contrast.mistake(
    "Your result is the farthest distance minus 1. Python divides before it subtracts: are "
    "brackets missing?",
    ends(lambda near, far: far - 1),
)
contrast.mistake(
    "The nearest and the farthest have changed places. The nearest is the smallest distance.",
    ends(lambda near, far: (near - far) / far),
)
contrast.mistake(
    "You take the first and last distances to be the nearest and farthest. They come in any order.",
    lambda d: (d[-1] - d[0]) / d[0],
    lambda d: abs(d[-1] - d[0]) / d[0],
    lambda d: (d[0] - d[-1]) / d[-1],
)
contrast.mistake(
    "You take the first distance to be the nearest. They come in any order.",
    lambda d: (d.max() - d[0]) / d[0],
    lambda d: np.ptp(d) / d[0],
)
contrast.mistake(
    "You use the positions of the nearest and farthest, not their distances.",
    lambda d: (d.argmax() - d.argmin()) / d.argmin(),
)
contrast.mistake(
    "You skip the smallest distance. Here the query is not among the rows, so that is the nearest.",
    lambda d: (d.max() - np.sort(d)[1]) / np.sort(d)[1],
)
contrast.mistake(
    "You use the mean distance where the formula has the farthest.",
    lambda d: (d.mean() - d.min()) / d.min(),
)
contrast.mistake(
    "You compare the standard deviation with the mean. The contrast uses only the two extremes.",
    lambda d: d.std() / d.mean(),
)
contrast.mistake(
    "You add the two distances. The gap between them is a difference.",
    ends(lambda near, far: (far + near) / near),
)
contrast.mistake(
    "You guard the division with a small constant, which spoils the result for tiny distances. "
    "No distance is 0, so no guard is needed.",
    *[ends(lambda near, far, e=e: (far - near) / (near + e)) for e in SMALL],
    *[ends(lambda near, far, e=e: (far - near) / max(near, e)) for e in SMALL],
)
contrast.mistake(
    "You divide the nearest by the farthest. The gap between them goes on top, over the nearest.",
    ends(lambda near, far: near / far),
)
contrast.mistake(
    "You square the distances. The formula takes them as they are.",
    ends(lambda near, far: (far**2 - near**2) / near**2),
)
contrast.mistake(
    "You divide by the number of distances. The gap is measured against the nearest.",
    lambda d: np.ptp(d) / len(d),
)
contrast.mistake(
    "You multiply the gap by the nearest distance. It has to be divided by it.",
    ends(lambda near, far: (far - near) * near),
)
contrast.mistake(
    "You take the last distance to be the farthest. They come in any order.",
    lambda d: (d[-1] - d.min()) / d.min(),
)
contrast.mistake(
    "You use the second-nearest distance where the formula has the farthest.",
    lambda d: (np.sort(d)[1] - d.min()) / d.min(),
)
contrast.mistake(
    "Your smallest so far starts at a fixed number, but every distance may be larger than that.",
    *[
        ends(lambda near, far, start=start: far / min(near, start) - 1)
        for start in (1, 100, 999, 1000)
    ],
)
contrast.mistake(
    "A distance that is the nearest so far is never tried as the farthest. It can be both, so "
    "`elif` skips too much.",
    *[
        lambda d, start=start: (
            max(d[1:][d[1:] >= np.minimum.accumulate(d)[:-1]], default=start) / d.min() - 1
        )
        for start in (0, -np.inf)
    ],
)


# cube_edge

edge = Cases("cube_edge")


def some_fraction(rng):
    return int(rng.integers(2, 90)) / 100


@edge.kind("A cube with this edge has a volume of `fraction`.")
def few_dimensions(rng, size):
    return {"fraction": some_fraction(rng), "n_features": size + 1}


@edge.kind("The same formula holds in hundreds or thousands of dimensions.", draws=4)
def many_dimensions(rng, size):
    return {"fraction": some_fraction(rng), "n_features": int(rng.integers(5, 9) ** size)}


@edge.kind("There may be only one dimension, and the fraction may be tiny or exactly 1.", draws=7)
def extremes(rng, size):
    if size == 7:
        return {"fraction": 0.5 ** int(rng.integers(90, 120)), "n_features": 100}
    fraction = [some_fraction(rng), 1.0, float(f"{rng.integers(1, 9)}e-{size + 3}")][(size - 1) % 3]
    return {"fraction": fraction, "n_features": 1 if size % 3 == 1 else int(rng.integers(3, 30))}


edge.mistake(
    "Your result is the fraction divided by `n_features`. You need a root, and a power that is a "
    "fraction needs brackets: `a ** 1 / 2` means `(a ** 1) / 2`.",
    lambda f, d: f / d,
)
edge.mistake(
    "You raise the fraction to the power `n_features`. That turns an edge into a volume, and you "
    "need the way back.",
    lambda f, d: f**d,
)
edge.mistake(
    "You always take the square root, which is right only in 2 dimensions.", lambda f, d: f**0.5
)
edge.mistake(
    "You always take the cube root, which is right only in 3 dimensions.", lambda f, d: f ** (1 / 3)
)
edge.mistake("Your power is rounded down to 0. `//` drops fractions.", lambda f, d: f ** (1 // d))
edge.mistake(
    "You use a negative power, which means 1 divided by a power. A root is a fractional power.",
    lambda f, d: np.float64(f) ** -d,
    lambda f, d: f**-d,
    lambda f, d: f ** (-1 / d),
)
edge.mistake(
    "The two arguments have changed places. It is the fraction whose root you need.",
    lambda f, d: d ** (1 / f),
    lambda f, d: np.float64(d) ** (1 / f),
    lambda f, d: (1 / d) ** f,
    lambda f, d: d**f,
)
edge.mistake(
    "You treat `fraction` as a percentage. It is already a fraction: 1% arrives as 0.01.",
    lambda f, d: (f / 100) ** (1 / d),
    lambda f, d: (f * 100) ** (1 / d),
)
edge.mistake(
    "You use the fraction of the points outside the cube, not inside it.",
    lambda f, d: (1 - f) ** (1 / d),
    lambda f, d: 1 - (1 - f) ** (1 / d),
)
edge.mistake(
    "Your root is off by one dimension. The volume has exactly `n_features` factors.",
    lambda f, d: f ** (1 / (d - 1)),
    lambda f, d: f ** (1 / (d + 1)),
)
edge.mistake(
    "Your result is the logarithm of the edge. Is a last step missing?", lambda f, d: np.log(f) / d
)
edge.mistake(
    "Your logarithm and your power have different bases, so one does not undo the other.",
    lambda f, d: np.exp(np.log10(f) / d),
    lambda f, d: 10 ** (np.log(f) / d),
)
edge.mistake(
    "You take a logarithm, which would find the power. The unknown here is the edge: use a root.",
    lambda f, d: np.log(f) / np.log(d),
    lambda f, d: np.emath.logn(d, f),
    lambda f, d: math.log(f, d),
    lambda f, d: math.log(d, f),
    lambda f, d: np.log(d) / np.log(f),
)
edge.mistake(
    "You read the e in the equation as the number 2.718. Here it stands for the unknown edge.",
    lambda f, d: np.exp(d),
    lambda f, d: np.exp(1 / d),
    lambda f, d: np.exp(f / d),
)
edge.mistake(
    "You take square roots, but a square root undoes only the power 2. You need one root that "
    "undoes the power `n_features`.",
    lambda f, d: f ** (d / 2),
    lambda f, d: f ** (0.5**d),
    lambda f, d: f ** (0.5 ** (d - 1)),
    lambda f, d: f**0.5 / d,
    lambda f, d: (f / d) ** 0.5,
)
edge.mistake(
    "You take the square root of `n_features`. It is the fraction whose root you need.",
    lambda f, d: f ** (d**0.5),
    lambda f, d: f ** (1 / d**0.5),
)
edge.mistake("You multiply the two arguments. The edge is a root.", lambda f, d: f * d)


# separation_scores

separation = Cases("separation_scores")


def table(rng, labels, counts, columns):
    y = rng.permutation(np.repeat(labels, counts))
    shifts = rng.uniform(-5, 5, (len(counts), columns))[np.unique(y, return_inverse=True)[1]]
    return {"X": (shifts + rng.uniform(0, 9, shifts.shape)).round(1), "y": y}


@separation.kind("Each column's score is the share of its variation between the classes.", draws=4)
def two_classes(rng, size):
    return table(rng, [0, 1], [size + 1, size], [2, 1, 3, 4][size - 1])


@separation.kind(
    "There may be many classes of any sizes, labelled by strings or any integers.", draws=8
)
def any_classes(rng, size):
    if size > 6:  # Labels that look alike, and as many columns as rows, or more.
        return table(
            rng, ["a", "ant", "antelope"] if size == 7 else [-2, 0, 2], [2, 1, 1], size - 3
        )
    pool = ["ant", "bee", "cat", "dog", "eel"] if size % 2 else [-7, -2, 3, 11, 40]
    counts = [[2, 1, 1], [1, 3, 2], [3, 3], [2, 4, 1, 3], [2, 1, 2, 3, 2], [5, 2]][size - 1]
    return table(rng, rng.choice(pool, len(counts), replace=False), counts, 2)


@separation.kind("A constant column scores 0, and a column's unit makes no difference.", draws=7)
def constant_and_tiny_columns(rng, size):
    if size == 7:  # None is constant: a mean of 0, no spread within a class, equal class means.
        X = np.array([[0, -4, 1, 3, 0], [2, 2, 7, 7, 2], [1, 3, 1, 3, 2]]).T
        return {"X": X * rng.integers(1, 9, 3) / 2, "y": np.array([0, 0, 1, 1, 0])}
    case = table(rng, [0, 1], [2, size // 2 + 1], 2 + size // 3)
    column = rng.integers(case["X"].shape[1])
    if size <= 4:
        case["X"][:, column] = rng.integers(1, 9) * (size != 4)
    else:
        case["X"][:, column] /= [1e6, 1e12][size - 5]
    return case


def guarded(top, bottom):
    return np.where(bottom > 0, top / bottom, 0)


def scoring(
    term=lambda n, gap: n * gap**2,
    combine=lambda terms: np.sum(terms, axis=0),
    bottom=lambda X, groups: len(X) * X.var(0),
    centre=lambda X, groups: X.mean(0),
    mean=lambda rows: rows.mean(0),
    classes=np.unique,
    divide=guarded,
):
    def answer(X, y):
        groups = [X[y == label] for label in classes(y)]
        terms = [term(len(rows), mean(rows) - centre(X, groups)) for rows in groups]
        return divide(combine(terms), bottom(X, groups))

    return answer


def slip(**changes):
    """A mistake, with and without the rule for constant columns."""
    return scoring(**changes), scoring(**changes, divide=np.divide)


def within(X, groups):
    return sum(len(rows) * rows.var(0) for rows in groups)


separation.mistake(
    "Every class counts once on top, whatever its size. Each term is multiplied by the class's "
    "number of rows.",
    *slip(term=lambda n, gap: gap**2),
    *slip(
        term=lambda n, gap: gap**2, combine=lambda t: np.mean(t, 0), bottom=lambda X, g: X.var(0)
    ),
)
separation.mistake(
    "Each class's term is multiplied by the number of all the rows, not of its own. The length of "
    "a True-or-False mask counts both.",
    *slip(term=lambda n, gap: gap**2, bottom=lambda X, groups: X.var(0)),
)
separation.mistake(
    "Your scores are too large by a factor of the number of columns. `.size` counts every entry "
    "of a table, not its rows.",
    *slip(term=lambda n, gap: n * len(gap) * gap**2),
)
separation.mistake(
    "The gap between a class's mean and the overall mean is not squared.",
    *slip(term=lambda n, gap: n * gap),
    *slip(term=lambda n, gap: n * abs(gap)),
)
separation.mistake(
    "Each class's size counts twice over. Do you square it along with the gap, or loop over every "
    "row's label instead of the distinct labels?",
    *slip(term=lambda n, gap: (n * gap) ** 2),
)
separation.mistake(
    "Your scores are too large by a factor of the number of rows. The bottom is a sum of squares, "
    "and a variance is their mean.",
    *slip(bottom=lambda X, groups: X.var(0)),
)
separation.mistake(
    "You divide by a standard deviation or a sample variance. The bottom is a sum of squares.",
    *slip(bottom=lambda X, groups: X.std(0)),
    *slip(bottom=lambda X, groups: X.var(0, ddof=1)),
)
separation.mistake(
    "Your scores are too small by a factor of the number of rows. Top and bottom are both sums.",
    *slip(bottom=lambda X, groups: len(X) ** 2 * X.var(0)),
)
separation.mistake(
    "Your bottom measures each row from its own class's mean. It should use the column's mean.",
    *slip(bottom=within),
)
separation.mistake(
    "Your top measures the rows from their class's mean. It should measure each class's mean from "
    "the column's mean.",
    *[
        scoring(divide=lambda top, bottom, divide=divide: divide(bottom - top, bottom))
        for divide in (guarded, np.divide)
    ],
)
separation.mistake(
    "Your bottom squares the values themselves. Subtract the column's mean first.",
    *slip(bottom=lambda X, groups: (X**2).sum(0)),
)
separation.mistake(
    "Your bottom adds up all the columns together. Each column has its own: is an `axis` missing?",
    *slip(bottom=lambda X, groups: len(X) * X.var(0).sum()),
)
separation.mistake(
    "You take a mean over all the columns at once. Each column has its own: is an `axis` missing?",
    *slip(mean=np.mean),
    *slip(centre=lambda X, groups: X.mean()),
    *slip(centre=lambda X, g: X.mean(), bottom=lambda X, g: ((X - X.mean()) ** 2).sum(0)),
)
separation.mistake(
    "Your overall mean is the mean of the class means. It should be the mean of all the rows.",
    *slip(centre=lambda X, groups: np.mean([rows.mean(0) for rows in groups], axis=0)),
)
separation.mistake(
    "Only the last class counts. Does your loop overwrite the top instead of adding to it?",
    *slip(combine=lambda terms: terms[-1]),
)
separation.mistake(
    "Only the first class counts. Is `return` inside the loop?",
    *slip(combine=lambda terms: terms[0]),
)
separation.mistake(
    "You average the classes' terms. The top adds them up.",
    *slip(combine=lambda terms: np.mean(terms, axis=0)),
)
separation.mistake(
    "Each column's top includes the columns before it. Is a running total never reset?",
    *slip(combine=lambda terms: np.sum(terms, axis=0).cumsum()),
)
separation.mistake(
    "You assume that the labels are 0, 1, 2 and so on. They can be strings or any integers.",
    *slip(classes=lambda y: range(len(set(y)))),
    *slip(classes=lambda y: range(y.max() + 1)),
    *slip(classes=lambda y: [0, 1]),
)
separation.mistake(
    "Labels that look alike are merged into one class. Compare whole labels, as they are.",
    {"    centre =": "    y = y.astype('U1') if y.dtype.kind == 'U' else y; centre ="},
    {"    centre =": "    y = abs(y) if y.dtype.kind == 'i' else y; centre ="},
)
separation.mistake(
    "Only two classes count. There may be any number.", *slip(classes=lambda y: np.unique(y)[:2])
)
separation.mistake(
    "You return the top of the fraction. It still has to be divided by the bottom.",
    scoring(divide=lambda top, bottom: top),
)
separation.mistake(
    "A constant column gives 0 / 0, which is NaN. Its score has to be 0.", scoring(divide=np.divide)
)
separation.mistake(
    "One constant column makes you return 0 for the whole table. The others keep their scores.",
    scoring(divide=lambda top, bottom: top / bottom if bottom.all() else 0),
    scoring(divide=lambda top, bottom: top / bottom if bottom.all() else 0 * top),
)
separation.mistake(
    "A small constant or threshold spoils the score of a column of tiny values. Only a bottom of "
    "exactly 0 is special.",
    *[scoring(divide=lambda top, bottom, e=e: top / (bottom + e)) for e in SMALL],
    *[scoring(divide=lambda top, bottom, e=e: top / np.maximum(bottom, e)) for e in SMALL],
    *[scoring(divide=lambda top, bottom, e=e: guarded(top, bottom * (bottom > e))) for e in SMALL],
)
separation.mistake(
    "You use a total where the formula has a mean.",
    *slip(mean=lambda rows: rows.sum(0)),
    *slip(centre=lambda X, groups: X.sum(0)),
    *slip(centre=lambda X, g: X.sum(0), bottom=lambda X, g: ((X - X.sum(0)) ** 2).sum(0)),
    *slip(bottom=lambda X, groups: ((X - X.sum(0)) ** 2).sum(0)),
)
separation.mistake(
    "Your top squares the class means themselves. Subtract the column's mean first.",
    *slip(centre=lambda X, groups: 0),
)
separation.mistake(
    "The gaps on the bottom are not squared.",
    *slip(bottom=lambda X, groups: abs(X - X.mean(0)).sum(0)),
)
separation.mistake(
    "A class's size is added to its squared gap. The two are multiplied.",
    *slip(term=lambda n, gap: n + gap**2),
)
separation.mistake(
    "You divide each class's squared gap by its size. The two are multiplied.",
    *slip(term=lambda n, gap: gap**2 / n),
)
separation.mistake(
    "Your bottom covers only the last class. It runs over all the rows.",
    *slip(bottom=lambda X, groups: ((groups[-1] - X.mean(0)) ** 2).sum(0)),
)
separation.mistake(
    "Each term is multiplied by the number of classes. It needs that class's number of rows.",
    *slip(term=lambda n, gap: gap**2, combine=lambda terms: len(terms) * np.sum(terms, axis=0)),
)
separation.mistake(
    "You take a median where the formula has a mean.",
    *slip(mean=lambda rows: np.median(rows, axis=0)),
    *slip(centre=lambda X, groups: np.median(X, axis=0)),
)
separation.mistake(
    "You add the top to the bottom. The bottom holds all the variation already.",
    scoring(divide=lambda top, bottom: guarded(top, top + bottom)),
)
separation.mistake(
    "For each class you pick the rows outside it. Pick those that have its label.",
    {"y == label": "y != label"},
)
separation.mistake(
    "A bracket on top is out of place. Take the gap between the two means first, then square it, "
    "then multiply by the class's size.",
    {"(rows.mean(axis=0) - centre) ** 2": "(rows.mean(axis=0) - centre**2)"},
    {"(rows.mean(axis=0) - centre) ** 2": "rows.mean(axis=0) - centre**2"},
    {"(rows.mean(axis=0) - centre) ** 2": "(rows.mean(axis=0) ** 2 - centre)"},
    {"len(rows) * (rows.mean(axis=0)": "(len(rows) * rows.mean(axis=0)"},
)
separation.mistake(
    "Your fraction is upside down. The variation between the classes goes on top.",
    scoring(divide=lambda top, bottom: guarded(bottom, top)),
    scoring(divide=lambda top, bottom: bottom / top),
)


# forward_selection

forward = Cases("forward_selection")


def rounds(alone, together, n_keep):
    """The gains on offer in each round of a right selection."""
    gains = alone.astype(float)
    for _ in range(n_keep):
        yield gains
        winner = gains.argmax()
        gains = gains + together[winner]
        gains[winner] = -np.inf


def teams(rng, columns, n_keep, alone, together, ties=False):
    """Whole-number scores, redrawn until a round has a tie or until none has, as asked."""
    while True:
        pairs = np.triu(rng.integers(*together, (columns, columns)), 1)
        case = {"alone": rng.integers(*alone, columns), "together": pairs + pairs.T}
        if ties == any((g == g.max()).sum() > 1 for g in rounds(**case, n_keep=n_keep)):
            return case | {"n_keep": n_keep}


@forward.kind(
    "Each round adds the column that scores best together with those already chosen.", draws=7
)
def best_partners(rng, size):
    if size == 7:  # Close fractions, as accuracies are. A power of 2 keeps their sums exact.
        case = teams(rng, 6, 4, alone=(4000, 4012), together=(-5, 5))
        return case | {name: case[name] / 2**14 for name in ("alone", "together")}
    return teams(rng, size + 2, size // 2 + 2, alone=(20, 40), together=(-5, 30))


@forward.kind("Scores may be negative or go down, and `n_keep` is from 1 to all columns.", draws=11)
def falling_scores(rng, size):
    if size == 11:  # The winning scores are exactly 0, then exactly 1.
        together = np.array([[0, 0, 3], [0, 0, 0], [3, 0, 0]])
        return {"alone": np.array([0, -rng.integers(3, 9), -2]), "together": together, "n_keep": 3}
    if size == 10:
        case = teams(rng, 4, 3, alone=(-30, -2), together=(-50, -20))
        return case | {name: case[name] * 10**12 for name in ("alone", "together")}
    if size > 6:  # These rise for a few rounds before they fall.
        return teams(rng, 6, 5, alone=(20, 40), together=(-18, -8))
    columns, n_keep = [(3, 1), (3, 3), (1, 1), (5, 5), (5, 3), (6, 4)][size - 1]
    alone = (1, 20) if size in (2, 4) else (-9000, -1000) if size == 6 else (-30, -2)
    return teams(rng, columns, n_keep, alone, together=(-50, -20))


@forward.kind("When several columns share the best score, the lowest column number wins.", draws=7)
def tied_scores(rng, size):
    if size == 7:  # Every round is a tie, and a set of the last four columns is out of order.
        return {"alone": np.full(9, rng.integers(2, 9)), "together": np.zeros((9, 9)), "n_keep": 6}
    return teams(rng, size + 2 + size // 6 * 4, size // 2 + 2, (1, 3), (0, 2), ties=True)


def selecting(
    trial=lambda chosen, column: [*chosen, column],
    pick=lambda unused, scores: unused[np.argmax(scores)],
    candidates=lambda n, chosen: [column for column in range(n) if column not in chosen],
    extra_rounds=0,
    report=lambda chosen, score: chosen,
):
    def answer(score, n_features, n_keep):
        chosen = []
        for _ in range(n_keep + extra_rounds):
            unused = candidates(n_features, chosen)
            chosen.append(pick(unused, [score(trial(chosen, column)) for column in unused]))
        return report(chosen, score)

    return answer


def with_record(start, reset=True):
    """A selection that keeps a best score so far, in each of the ways that learners write one."""

    def variant(nobody, forget, give_up):
        def answer(score, n_features, n_keep):
            chosen, best, winner = [], start, nobody
            for _ in range(n_keep):
                best, winner = start if reset else best, nobody if forget else winner
                for column in range(n_features):
                    if column not in chosen and (value := score([*chosen, column])) > best:
                        best, winner = value, column
                if give_up and winner is None:
                    break
                chosen.append(winner)
            return chosen

        return answer

    ways = [variant(nobody, forget, False) for nobody in (None, -1, 0) for forget in (True, False)]
    return [*ways, variant(None, True, True)] if reset else ways


def never_taking_back(score, n_features, n_keep):
    chosen = []
    for _ in range(n_keep):
        unused = [column for column in range(n_features) if column not in chosen]
        scores = [score(chosen + unused[: i + 1]) for i in range(len(unused))]
        chosen.append(unused[np.argmax(scores)])
    return chosen


def popping_positions(score, n_features, n_keep):
    chosen, unused = [], list(range(n_features))
    for _ in range(n_keep):
        chosen.append(np.argmax([score([*chosen, column]) for column in unused]))
        unused.pop(chosen[-1])
    return chosen


def choosing_every_leader(score, n_features, n_keep):
    chosen = []
    for _ in range(n_keep):
        best = -np.inf
        for column in range(n_features):
            if column not in chosen and (value := score([*chosen, column])) > best:
                best = value
                chosen.append(column)
    return chosen


def sharing_one_list(keep):
    def answer(score, n_features, n_keep):
        chosen = list(range(n_features))
        winner = np.argmax([score(chosen[: i + 1]) for i in chosen])
        return chosen + [winner] + [keep(winner)] * (n_keep - 1)

    return answer


forward.mistake(
    "You rank the columns by their scores alone. Each candidate has to be scored together with "
    "the columns already chosen.",
    selecting(trial=lambda chosen, column: [column]),
    lambda score, n, k: np.argsort([score([c]) for c in range(n)], kind="stable")[::-1][:k],
)
forward.mistake(
    "You score each candidate with only the latest choice. Use all the columns chosen so far.",
    selecting(trial=lambda chosen, column: [*chosen[-1:], column]),
)
forward.mistake(
    "Columns that you tried earlier in the round stay in the list that you score. Make a new list "
    "for each candidate.",
    never_taking_back,
)
forward.mistake(
    "You return the first columns, whatever they score. Does each round try every candidate, and "
    "is that candidate in the list that you score?",
    lambda score, n, k: list(range(k)),
)
forward.mistake(
    "You pick the lowest score. Higher is better.",
    selecting(pick=lambda unused, scores: unused[np.argmin(scores)]),
)
forward.mistake(
    "In a tie you pick the highest column number. It has to be the lowest.",
    selecting(pick=lambda unused, scores: max(zip(scores, unused))[1]),
)
forward.mistake(
    "You record the winner's position among the unused columns, not its column number.",
    selecting(pick=lambda unused, scores: np.argmax(scores)),
    popping_positions,
)
forward.mistake(
    "You always add the last column that you tried, not the best one.",
    selecting(pick=lambda unused, scores: unused[-1]),
    lambda score, n, k: [n - 1] * k,
)
forward.mistake(
    "A column that is already chosen can win again. Only unused columns are candidates.",
    selecting(candidates=lambda n, chosen: list(range(n))),
)
forward.mistake(
    "Column 0 is never tried. The columns are numbered from 0.",
    selecting(candidates=lambda n, chosen: [c for c in range(1, n) if c not in chosen]),
)
forward.mistake(
    "The last column is never tried. Check where your range ends.",
    selecting(candidates=lambda n, chosen: [c for c in range(n - 1) if c not in chosen]),
)
forward.mistake(
    "Every column that you try ends up chosen. `trial = chosen` gives one list two names, so "
    "appending to either changes both. Make a new list for each candidate.",
    sharing_one_list(lambda winner: None),
    sharing_one_list(lambda winner: winner),
)
forward.mistake(
    "`score` needs a list of columns, even for one column. You give it a bare number, or the None "
    "that `.append` returns.",
    selecting(trial=lambda chosen, column: column),
)
forward.mistake(
    "Only the first `n_keep` columns are ever tried. There are `n_features` candidates.",
    lambda score, n, k: selecting()(score, k, k),
)
forward.mistake(
    "You return the scores. Return the numbers of the columns that earned them.",
    selecting(report=lambda chosen, score: score(chosen)),
    selecting(report=lambda chosen, score: [score(chosen[: i + 1]) for i in range(len(chosen))]),
)
forward.mistake(
    "You add a column as soon as it takes the lead. Wait until the round has tried them all.",
    choosing_every_leader,
)
forward.mistake("You do one round too many.", selecting(extra_rounds=1))
forward.mistake("You do one round too few.", selecting(extra_rounds=-1))
forward.mistake(
    "You return only the best single column. Is `return` inside the loop, or is your list of "
    "choices emptied in each round?",
    selecting(report=lambda chosen, score: chosen[:1]),
)
forward.mistake(
    "You find the right columns, but return them sorted. Keep the order in which you chose them.",
    selecting(report=lambda chosen, score: sorted(chosen)),
)
forward.mistake(
    "You return a score as well as the columns. Return the columns alone.",
    selecting(report=lambda chosen, score: (chosen, score(chosen))),
)
forward.mistake(
    "When every score is low enough, no column wins. Does your best score so far start at a number "
    "such as 0 or -1000? Every score has to be able to beat it.",
    *[answer for start in (0, -1, -100, -1000, -1e9) for answer in with_record(start)],
)
forward.mistake(
    "A column has to beat the best score of earlier rounds, so none wins when scores go down. "
    "Start the comparison afresh in each round.",
    *with_record(-np.inf, reset=False),
    *with_record(0, reset=False),
    *with_record(-1, reset=False),
)
forward.mistake(
    "A round stops at the first column that is already chosen. Skip that one and try the rest: "
    "`break` ends the loop, whereas `continue` moves on.",
    *[
        selecting(
            candidates=lambda n, chosen: list(range(min({n, *chosen} - {None, -1}))),
            pick=lambda unused, scores, nobody=nobody: (
                unused[np.argmax(scores)] if unused else nobody
            ),
        )
        for nobody in (None, -1)
    ],
)
forward.mistake(
    "You try only the columns after your latest choice. Every unused column is a candidate.",
    selecting(candidates=lambda n, chosen: list(range(max(chosen, default=-1) + 1, n))),
)
forward.mistake(
    "You start with column 0 already chosen. The first column has to win a round too.",
    selecting(pick=lambda unused, scores: 0 if 0 in unused else unused[np.argmax(scores)]),
)
forward.mistake(
    "You compare the scores without their signs. A negative score is a low one.",
    selecting(pick=lambda unused, scores: unused[np.argmax(np.abs(scores))]),
)
forward.mistake(
    "You return the columns that are left over. Return the ones that you chose.",
    lambda score, n, k: sorted(set(range(n)) - set(selecting()(score, n, k))),
)
forward.mistake(
    "You return only the last round's winner. Collect the winner of every round.",
    selecting(report=lambda chosen, score: chosen[-1]),
    selecting(report=lambda chosen, score: chosen[-1:]),
)


# components_needed

components = Cases("components_needed")


def spectrum(rng, count, total=None):
    """Variances from the largest down, and a share that lies well between two running totals."""
    variances = np.sort(rng.choice(np.arange(10, 900), count, replace=False))[::-1] / 100
    variances = variances if total is None else (variances * total / variances.sum()).round(4)
    held = np.r_[0, variances.cumsum() / variances.sum()]
    last = rng.integers(1, count)
    return variances, float((held[last] + rng.uniform(0.2, 0.8) * np.diff(held)[last]).round(4))


@components.kind("It is the first count that holds at least `share` of the total.", draws=9)
def largest_first(rng, size):
    if size == 9:
        variances, share = spectrum(rng, 5)
        return {"variances": (100 * variances).round().astype(int), "share": share}
    variances, share = spectrum(rng, size + 2, total=[1, None, 0.2, None][size % 4])
    return {"variances": variances, "share": share}


@components.kind("The variances come in any order, and the largest are taken first.", draws=8)
def unsorted_variances(rng, size):
    variances, share = spectrum(rng, 2 * size + 1)
    return {"variances": np.roll(variances[::-1], size // 2), "share": share}


@components.kind(
    "Reaching the share exactly is enough, even with equal or zero variances.", draws=9
)
def exact_shares(rng, size):
    if size == 9:  # Very nearly reaching it is not.
        percent = int(rng.integers(60, 96))
        return {"variances": np.array([percent - 0.003, 100.003 - percent]), "share": percent / 100}
    # A total of 16 or 64 keeps every share exact, however it is computed.
    count, total = size // 2 + 2, 16 if size < 3 else 64
    parts = rng.multinomial(total - count, np.full(count, 1 / count)) + 1
    variances = np.sort(np.full(4, total // 4) if size == 5 else parts)[::-1]
    kept = {1: 1, 3: count, 4: count, 5: 3}.get(size) or rng.integers(1, count)
    share = variances[:kept].sum() / total
    return {"variances": np.r_[variances, [0.0] * 2 * (size in (4, 8))], "share": float(share)}


@components.kind("The answer can be as low as 1 or as high as the number of components.", draws=4)
def one_or_all(rng, size):
    variances = np.sort(rng.uniform(1, 9, [1, 3, 4, 6][size - 1]).round(2))[::-1]
    return {"variances": variances, "share": 0.995 if size % 2 else 0.05}


def descending(variances):
    return np.sort(variances)[::-1]


def counting(order=descending, total=np.sum, reaches=np.greater_equal, report=lambda n: n):
    """A count, with each of the results that learners' code gives if the share is never reached."""

    def variant(otherwise):
        def answer(variances, share):
            enough = reaches(np.cumsum(order(variances)) / total(variances), share)
            return report(enough.argmax() + 1) if enough.any() else otherwise(variances)

        return answer

    endings = (len, lambda v: len(v) + 1, lambda v: None, lambda v: 1, lambda v: v[len(v)])
    return [variant(ending) for ending in endings]


components.mistake(
    "Your result is 1 too small. A position starts at 0, but a count starts at 1.",
    *counting(report=lambda n: n - 1),
)
components.mistake("Your result is always 1 too large.", *counting(report=lambda n: n + 1))
components.mistake(
    "You take the variances in the order given. Take the largest first.", *counting(order=np.array)
)
components.mistake(
    "You take the smallest variances first. `np.sort` and `sorted` put the smallest first.",
    *counting(order=np.sort),
)
components.mistake(
    "You reverse the variances without sorting them.", *counting(order=lambda v: v[::-1])
)
components.mistake(
    "Equal variances are counted only once. Each belongs to a component of its own.",
    *counting(order=lambda v: np.unique(v)[::-1]),
    *counting(order=lambda v: np.unique(v)[::-1], total=lambda v: np.unique(v).sum()),
)
components.mistake(
    "You compare an amount of variance with `share`, which is a fraction of the total.",
    *counting(total=lambda v: 1),
    *counting(order=np.array, total=lambda v: 1),
)
components.mistake(
    "You always return 1. Do you compare `share` with a running total, as a fraction of the whole?",
    *counting(total=np.max),
)
components.mistake(
    "You divide by the number of components, not by their total variance.", *counting(total=len)
)
components.mistake(
    "You divide by the sum of the running totals. The total variance is the last of them.",
    *counting(total=lambda v: descending(v).cumsum().sum()),
)
components.mistake(
    "You insist on more than `share`. Reaching it exactly is enough.", *counting(reaches=np.greater)
)
components.mistake(
    "You count the running totals that stay within the share, so you can stop short of it.",
    lambda v, share: (descending(v).cumsum() / v.sum() <= share).sum(),
)
components.mistake(
    "You count all the running totals that reach the share. You need the place of the first one.",
    lambda v, share: (descending(v).cumsum() / v.sum() >= share).sum(),
)
components.mistake(
    "You compare each variance with the share on its own. They have to reach it together.",
    lambda v, share: (v / v.sum() >= share).sum(),
    *[
        lambda v, share, otherwise=otherwise: 1 if v.max() >= share * v.sum() else otherwise(v)
        for otherwise in (len, lambda v: None)
    ],
)
components.mistake(
    "You square the variances. They are squares already: add them up as they are.",
    *counting(order=lambda v: descending(v) ** 2, total=lambda v: (v**2).sum()),
)
components.mistake(
    "You return how much variance the components hold. Return how many of them there are.",
    lambda v, share: (held := descending(v).cumsum() / v.sum())[held >= share - 1e-12][0],
    lambda v, share: (held := descending(v).cumsum())[held / v.sum() >= share - 1e-12][0],
)
components.mistake(
    "You pick the running total closest to the share, which may fall short of it.",
    lambda v, share: abs(descending(v).cumsum() / v.sum() - share).argmin() + 1,
)
components.mistake(
    "You never try all the components together. Check where your range ends.",
    lambda v, share: n if (n := counting()[0](v, share)) < len(v) else None,
)
components.mistake(
    "You take that share of the number of components. It is a share of their variance.",
    lambda v, share: np.ceil(share * len(v)),
    lambda v, share: int(share * len(v)),
)
components.mistake(
    "You do not take the largest variances first, and you return a position, which starts at 0, "
    "where a count starts at 1.",
    *counting(order=np.array, report=lambda n: n - 1),
    *counting(order=np.sort, report=lambda n: n - 1),
)
components.mistake(
    "You hold the share that may be left out. `share` is the part that has to be kept.",
    *counting(reaches=lambda held, share: held >= 1 - share),
)
components.mistake(
    "You wait for a running total that equals the share. One that passes it is enough too.",
    *counting(reaches=np.equal),
)
components.mistake(
    "You always return the number of components. Stop at the first count that is enough.",
    lambda v, share: len(v),
)
components.mistake(
    "You count the components that are left out. Count those that are kept.",
    lambda v, share: len(v) - counting()[0](v, share),
)
components.mistake(
    "You add up standard deviations, the roots of the variances. Use the variances as they are.",
    *counting(order=lambda v: descending(v) ** 0.5, total=lambda v: (v**0.5).sum()),
)
components.mistake(
    "You add up positions, as `np.argsort` gives them. It is the variances that are added.",
    *counting(order=lambda v: v.argsort()[::-1], total=lambda v: v.argsort().sum()),
    *counting(order=lambda v: v.argsort()[::-1]),
)
components.mistake(
    "You test the running total before adding the next variance, so your count is 1 too large, or "
    "never comes.",
    lambda v, share: n + 1 if (n := counting()[0](v, share)) < len(v) else None,
)
