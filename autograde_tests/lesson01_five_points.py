"""Kinds of case and known mistakes for lesson 01."""

from collections import Counter
from functools import reduce
from itertools import groupby

import numpy as np

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 48611
WORDS = np.array(["antelope", "badger", "bison", "crab", "crow", "eel", "emu", "owl", "ox"])


def points(rng, rows, features):
    return {
        "X_train": rng.uniform(-9, 9, (rows, features)).round(2),
        "x": rng.uniform(-9, 9, features).round(2),
    }


def grid(rng, rows):
    """Whole numbers, where equal distances are exactly equal however they are computed."""
    return {"X_train": rng.integers(0, 3, (rows, 2)) * 1.0, "x": rng.integers(0, 3, 2) * 1.0}


# euclidean_distances

euclidean = Cases("euclidean_distances")


@euclidean.kind("Each value is the straight-line distance from one row to the query.")
def two_features(rng, size):
    case = points(rng, size + 2, 2)
    if size == 6:  # Rows with one gap of 0, and a row whose gaps are equal.
        case["x"] = case["x"].round()
        case["X_train"][:3] = case["x"] + rng.integers(2, 7) * np.array([[0, 1], [-1, 0], [1, 1]])
    return case


@euclidean.kind("Every feature counts, however many there are.")
def any_number_of_features(rng, size):
    return points(rng, size + 3, [1, 3, 4, 8, 6, 5][size - 1])


@euclidean.kind(
    "Every row gets a distance, even a lone or repeated row, or one equal to the query."
)
def lone_and_matching_rows(rng, size):
    case = points(rng, 1 if size < 3 else size + 1, 3)
    if size > 1:
        case["X_train"][rng.integers(len(case["X_train"]))] = case["x"]
    if size == 6:
        case["X_train"] = case["X_train"][[*range(7), 1, 0]]
    return case


euclidean.mistake(
    "Your result is the square of the distance. Is a step missing at the end?",
    lambda X, x: ((X - x) ** 2).sum(1),
)
euclidean.mistake(
    "Your result is half of the squared distance. `** 1/2` means `(... ** 1) / 2`.",
    lambda X, x: ((X - x) ** 2).sum(1) / 2,
)
euclidean.mistake(
    "You add up the sizes of the gaps, which is the Manhattan distance. For the straight line, "
    "the root comes after the sum of the squares.",
    lambda X, x: abs(X - x).sum(1),
)
euclidean.mistake(
    "You add the gaps before squaring them, so positive and negative gaps cancel.",
    lambda X, x: abs((X - x).sum(1)),
    lambda X, x: (X - x).sum(1) ** 2,
)
euclidean.mistake(
    "The gaps are never squared. `* 2` doubles, and a square needs `** 2`.",
    lambda X, x: np.sqrt(((X - x) * 2).sum(1)),
)
euclidean.mistake(
    "The gaps are added up without being squared.",
    lambda X, x: np.sqrt((X - x).sum(1)),
    lambda X, x: np.sqrt((X - x).sum(1)) ** 2,
    lambda X, x: np.sqrt(abs(X - x).sum(1)),
    lambda X, x: (X - x).sum(1),
)
euclidean.mistake(
    "You square the coordinates and then subtract. It is the gap that has to be squared.",
    lambda X, x: np.sqrt((X**2 - x**2).sum(1)),
    lambda X, x: np.sqrt(abs((X**2 - x**2).sum(1))),
    lambda X, x: np.sqrt(abs(X**2 - x**2).sum(1)),
)
euclidean.mistake(
    "Only one side of the subtraction is squared. Put brackets round the whole gap.",
    lambda X, x: np.sqrt(abs(X - x**2).sum(1)),
    lambda X, x: np.sqrt((X**2 - x).sum(1)),
)
euclidean.mistake(
    "You multiply out the square of a gap, but its middle term is wrong or missing. It is safer "
    "to subtract first and then square.",
    *[lambda X, x, n=n: np.sqrt((X**2 + n * X * x + x**2).sum(1)) for n in (-1, 0, 1)],
)
euclidean.mistake(
    "You take a matrix product, which multiplies the gaps of different rows. Each gap is "
    "multiplied by itself only.",
    lambda X, x: np.sqrt((X - x) @ (X - x).T),
    lambda X, x: np.sqrt(((X - x) @ (X - x).T).sum(1)),
)
euclidean.mistake(
    "You take the standard deviation of the gaps, which measures from their mean. The distance "
    "uses the gaps as they are.",
    lambda X, x: (X - x).std(1),
    lambda X, x: (X - x).std(1, ddof=1),
)
euclidean.mistake(
    "You multiply the squared gaps together. The distance adds them up.",
    lambda X, x: abs(X - x).prod(1),
)
euclidean.mistake(
    "You multiply each row by the query. A gap is a difference.",
    lambda X, x: X @ x,
    lambda X, x: np.sqrt(X @ x),
    lambda X, x: np.linalg.norm(X * x, axis=1),
)
euclidean.mistake(
    "You keep only the largest gap. Every feature adds its own square.",
    lambda X, x: abs(X - x).max(1),
)
euclidean.mistake(
    "You average the squared gaps. The distance adds them up.",
    lambda X, x: np.sqrt(((X - x) ** 2).mean(1)),
)
euclidean.mistake(
    "You add the query to each row. A gap is a difference.",
    lambda X, x: np.linalg.norm(X + x, axis=1),
)
euclidean.mistake(
    "You compare each point's distance from the origin, not the gap between the two points.",
    lambda X, x: abs(np.linalg.norm(X, axis=1) - np.linalg.norm(x)),
    lambda X, x: np.linalg.norm(X, axis=1) - np.linalg.norm(x),
)
euclidean.mistake(
    "Your code is written for exactly two features. It has to work for any number.",
    lambda X, x: np.hypot(X[:, 0] - x[0], X[:, 1] - x[1]),
    lambda X, x: np.linalg.norm(X[:, :2] - x[:2], axis=1),
    lambda X, x: [np.hypot(a - x[0], b - x[1]) for a, b in X],
)
euclidean.mistake(
    "The last feature is left out. Check where your loop or slice ends.",
    lambda X, x: np.linalg.norm((X - x)[:, :-1], axis=1),
)
euclidean.mistake(
    "The first feature is left out. Positions start at 0.",
    lambda X, x: np.linalg.norm((X - x)[:, 1:], axis=1),
)
euclidean.mistake(
    "Only the last feature counts. Does your loop overwrite its total instead of adding to it?",
    lambda X, x: abs(X - x)[:, -1],
)
euclidean.mistake(
    "Each distance includes all the rows before it. Is a running total never reset?",
    lambda X, x: np.sqrt(((X - x) ** 2).sum(1).cumsum()),
)
euclidean.mistake(
    "A row that equals the query is dropped. Its distance is 0, and it keeps its place.",
    lambda X, x: [d for d in np.linalg.norm(X - x, axis=1) if d],
)
euclidean.mistake(
    "You take a root after every feature. Take it once, when the whole sum is complete.",
    lambda X, x: reduce(lambda total, gap: np.sqrt(total + gap**2), (X - x).T, 0),
)
euclidean.mistake(
    "Each distance carries the previous row's distance into its sum. Start each row from 0.",
    lambda X, x: [
        reduce(lambda t, s: np.sqrt(t + s), ((X - x) ** 2).sum(1)[:n], 0)
        for n in range(1, len(X) + 1)
    ],
)
euclidean.mistake(
    "The query is never subtracted, so you measure from the origin.",
    lambda X, x: np.linalg.norm(X, axis=1),
)
euclidean.mistake(
    "Only the first feature counts. Every feature adds its own square.",
    lambda X, x: abs(X - x)[:, 0],
)
euclidean.mistake(
    "You subtract the query's first feature from every column. Pair each feature with its own.",
    lambda X, x: np.linalg.norm(X - x[0], axis=1),
)
euclidean.mistake(
    "You compare every feature of a row with every feature of the query. Pair them one to one.",
    lambda X, x: np.linalg.norm(X[:, :, None] - x, axis=(1, 2)),
)
euclidean.mistake(
    "Your sum of squares is 1 too large. Does its total start at 1?",
    lambda X, x: np.sqrt(1 + ((X - x) ** 2).sum(1)),
)
euclidean.mistake(
    "You square the sum of the squares. The last step is a root.",
    lambda X, x: ((X - x) ** 2).sum(1) ** 2,
)
euclidean.mistake(
    "Your power, or your root, is the number of features. It is always a square and a square root.",
    lambda X, x: (abs(X - x) ** len(x)).sum(1) ** (1 / len(x)),
    lambda X, x: ((X - x) ** 2).sum(1) ** (1 / len(x)),
)
euclidean.mistake(
    "You return only the smallest distance. Return the distance to every row.",
    lambda X, x: np.linalg.norm(X - x, axis=1).min(),
)
euclidean.mistake(
    "Every row gets the same distance, summed over the whole table. Use one row at a time.",
    lambda X, x: [np.linalg.norm(X - x)] * len(X),
)
euclidean.mistake(
    "Every distance is 1, as if raised to the power 0. `1 // 2` is 0, and `1 / 2` is a half.",
    lambda X, x: np.ones(len(X)),
)
euclidean.mistake(
    "You cube the gaps. Each one is squared, however many features there are.",
    lambda X, x: np.sqrt(((X - x) ** 3).sum(1)),
)
euclidean.mistake(
    "You pick from the query by the row's number. Positions in the query are features.",
    lambda X, x: [np.linalg.norm(row - x[i]) for i, row in enumerate(X)],
)
euclidean.mistake(
    "Your loop over the rows runs once for each feature. `len(x)` counts features, and "
    "`len(X_train)` counts rows.",
    lambda X, x: [np.linalg.norm(X[i] - x) for i in range(len(x))],
)
euclidean.mistake(
    "Your loop over the features runs once for each row. `len(X_train)` counts rows, and `len(x)` "
    "counts features.",
    lambda X, x: [np.linalg.norm([(row - x)[j] for j in range(len(X))]) for row in X],
)


# nearest_neighbors

nearest = Cases("nearest_neighbors")


@nearest.kind("The neighbours are the rows at the smallest Euclidean distances, nearest first.")
def distinct_distances(rng, size):
    case = points(rng, 2 * size + 3, 2 + size % 3)
    if size == 6:  # Distances that rounding would turn into ties.
        case = {name: value / 1e6 for name, value in case.items()}
    return case | {"n_neighbors": size + 1}


@nearest.kind("`n_neighbors` can be anything from 1 to the number of rows.")
def one_or_all_rows(rng, size):
    case = points(rng, size + 2, 2) | {"n_neighbors": size + 2 if size % 2 else 1}
    if size == 5:  # Beyond the 999s that stand in for infinity.
        case["X_train"][rng.integers(1, 6)] = rng.integers(2, 7, 2) * 1e6
    return case


@nearest.kind("Rows at equal distances go in row order, and an exact match is a neighbour too.")
def tied_distances(rng, size):
    rows = [5, 8, 24, 40, 60, 70][size - 1]
    return grid(rng, rows) | {"n_neighbors": rows // 2 + 1}


def by(distance, order=lambda d, k: np.argsort(d, kind="stable")[:k], report=lambda d, i: d[i]):
    def answer(X, x, k):
        d = distance(X - x)
        rows = order(d, k)
        return rows, report(d, rows)

    return answer


def straight(gaps):
    return np.sqrt((gaps**2).sum(1))


def popping(d, k):
    left = list(d)
    return [(i := int(np.argmin(left)), left.pop(i)) for _ in range(k)]


nearest.mistake(
    "You return the farthest rows. The nearest have the smallest distances.",
    by(straight, lambda d, k: np.argsort(-d, kind="stable")[:k]),
    by(straight, lambda d, k: np.argsort(d, kind="stable")[::-1][:k]),
    by(straight, lambda d, k: np.argsort(d, kind="stable")[-k:]),
)
nearest.mistake(
    "You skip the nearest row. Positions start at 0.",
    by(straight, lambda d, k: np.argsort(d, kind="stable")[1 : k + 1]),
    by(straight, lambda d, k: np.argsort(d, kind="stable")[1:k]),
)
nearest.mistake(
    "You return every row. Keep only the first `n_neighbors`.",
    by(straight, lambda d, k: np.argsort(d, kind="stable")),
)
nearest.mistake(
    "You cut the list before sorting it, so only the first rows can be neighbours.",
    by(straight, lambda d, k: np.argsort(d[:k], kind="stable")),
)
nearest.mistake(
    "Your indices are right, but the distances are those of the first rows, not of the neighbours.",
    by(straight, report=lambda d, i: d[: len(i)]),
)
nearest.mistake(
    "Your indices are right, but you return the distance to every row, not just to the neighbours.",
    by(straight, report=lambda d, i: d),
    by(straight, report=lambda d, i: np.sort(d)),
)
nearest.mistake(
    "You sort the distances first, so their positions no longer say which rows they came from.",
    by(lambda gaps: np.sort(straight(gaps))),
)
nearest.mistake(
    "You leave out rows at distance 0. An exact match is the nearest neighbour of all.",
    by(straight, lambda d, k: [i for i in np.argsort(d, kind="stable") if d[i]][:k]),
)
nearest.mistake(
    "You rank by Manhattan distance. This exercise uses the Euclidean distance.",
    by(lambda gaps: abs(gaps).sum(1)),
)
nearest.mistake(
    "Removing each chosen distance from the list shifts the later ones, so your indices stop "
    "referring to rows of `X_train`.",
    lambda X, x, k: list(zip(*popping(straight(X - x), k))),
)
nearest.mistake(
    "You return one (index, distance) pair for each neighbour. Return all the indices, then all "
    "the distances.",
    lambda X, x, k: list(zip(*by(straight)(X, x, k))),
)
nearest.mistake(
    "You return the neighbours' coordinates. Return their row numbers.",
    lambda X, x, k: (X[(found := by(straight)(X, x, k))[0]], found[1]),
)
nearest.mistake(
    "Tied rows are lost. A dictionary or a set keeps only one row for each distance.",
    by(straight, lambda d, k: [i for _, i in sorted({v: i for i, v in enumerate(d)}.items())][:k]),
    by(straight, lambda d, k: np.unique(d, return_index=True)[1][:k]),
)
nearest.mistake(
    "You drop the nearest rows and keep the rest. Which side of the colon is `n_neighbors` on?",
    by(straight, lambda d, k: np.argsort(d, kind="stable")[k:]),
)
nearest.mistake(
    "You drop `n_neighbors` rows from the end. Keep that many from the start.",
    by(straight, lambda d, k: np.argsort(d, kind="stable")[:-k]),
)
nearest.mistake(
    "You pick a single position in the sorted order. Take a slice of the first `n_neighbors`.",
    by(straight, lambda d, k: np.argsort(d, kind="stable")[k]),
    by(straight, lambda d, k: np.argsort(d, kind="stable")[k - 1]),
)
nearest.mistake(
    "You keep every row within a cut-off distance, so ties give you too many. Return exactly "
    "`n_neighbors`, nearest first.",
    by(straight, lambda d, k: np.flatnonzero(d <= np.sort(d)[k - 1])),
    by(straight, lambda d, k: np.argsort(d, kind="stable")[: sum(d <= np.sort(d)[k - 1])]),
)
nearest.mistake(
    "You return the first rows, not the nearest. Is anything sorted by distance?",
    by(straight, lambda d, k: np.arange(k)),
)
nearest.mistake(
    "Your indices are the ranks of the first rows. They should say which row is nearest, which is "
    "second, and so on.",
    by(
        straight,
        lambda d, k: np.argsort(d, kind="stable").argsort()[:k],
        lambda d, i: np.sort(d)[: len(i)],
    ),
    by(straight, lambda d, k: np.argsort(d, kind="stable").argsort()[:k]),
)
nearest.mistake(
    "You use row numbers to pick from distances that are already sorted.",
    by(straight, report=lambda d, i: np.sort(d)[i]),
)
nearest.mistake(
    "Your indices are right, but the second result holds the rows' coordinates, not distances.",
    lambda X, x, k: ((rows := by(straight)(X, x, k)[0]), X[rows]),
)
nearest.mistake(
    "You cut the distances to `n_neighbors`, but not the indices.",
    lambda X, x, k: (by(straight)(X, x, len(X))[0], by(straight)(X, x, k)[1]),
)
nearest.mistake(
    "You pick the nearest row again and again. Once chosen, a row has to be ruled out.",
    by(straight, lambda d, k: [d.argmin()] * k),
)
nearest.mistake(
    "You return only the nearest row. Return `n_neighbors` of them.",
    by(straight, lambda d, k: d.argmin()),
    by(straight, lambda d, k: [d.argmin()]),
)
nearest.mistake(
    "You order the rows by something other than their Euclidean distance: the gaps cancel.",
    by(lambda gaps: abs(gaps.sum(1))),
    by(lambda gaps: gaps.sum(1)),
)
nearest.mistake(
    "You go through the sorted rows in steps of `n_neighbors`. Has your slice a colon too many?",
    by(straight, lambda d, k: np.argsort(d, kind="stable")[::k]),
)


# majority_vote

vote = Cases("majority_vote")


def ballots(rng, names, counts):
    return {"labels": rng.permutation(np.repeat(names, counts))}


def some(rng, pool, count):
    return rng.choice(pool, count, replace=False)


@vote.kind("The label with the most votes wins, even with fewer than half of them.", draws=8)
def a_clear_winner(rng, size):
    counts = [[2, 1], [1], [3, 2], [3, 2, 2], [4, 1, 3], [2, 1, 1, 1], [5, 4, 4], [4, 3, 1, 2]]
    names = some(rng, len(counts[size - 1]) + 1, len(counts[size - 1]))
    if size == 5:  # The winner is 0, which counts as False.
        names = [0, *some(rng, [1, 2, 3], 2)]
    if size == 8:  # In sorted order the counts fall, and then rise again.
        names = np.sort(names)[[0, 3, 1, 2]]
    return ballots(rng, names, counts[size - 1])


@vote.kind("Labels can be strings or any integers, and the winner is returned as it is.", draws=8)
def any_labels(rng, size):
    pool = WORDS if size % 2 else np.r_[-40:0, 90:130]
    return ballots(rng, some(rng, pool, 3), [size // 3 + 2, 1, size // 3 + 1])


@vote.kind("When several labels share the most votes, the smallest of them wins.", draws=12)
def tied_votes(rng, size):
    pool = [WORDS, np.arange(6), np.arange(-30, 130)][size % 3]
    if size == 11:  # The smallest number is not the nearest to 0.
        return ballots(rng, some(rng, np.arange(-30, 0), 3), 2)
    if size == 12:  # The smallest number is not the first as text.
        return ballots(rng, [rng.integers(2, 10), *some(rng, np.arange(10, 20), 2)], 2)
    if size == 9:  # The first word is not the shortest, and shares its initial.
        return ballots(rng, [*WORDS[1:3], *some(rng, WORDS[5:], 2)], 2)
    tied = [size // 5 + 1 + (size > 2)] * (2 + size // 7)
    return ballots(rng, some(rng, pool, len(tied) + (size > 2)), tied + [1] * (size > 2))


def tally(labels):
    return np.unique(labels, return_counts=True)


vote.mistake(
    "You return the winner's position among the distinct labels, not the label itself.",
    lambda labels: tally(labels)[1].argmax(),
)
vote.mistake(
    "You use a position among the distinct labels to index the original `labels`.",
    lambda labels: labels[tally(labels)[1].argmax()],
)
vote.mistake(
    "You return how many votes the winner got, not its label.",
    lambda labels: tally(labels)[1].max(),
)
vote.mistake(
    "You return the label together with its count. Return the label alone.",
    lambda labels: (tally(labels)[0][tally(labels)[1].argmax()], tally(labels)[1].max()),
    lambda labels: Counter(labels).most_common(1)[0],
    lambda labels: Counter(labels).most_common(1),
)
vote.mistake("You return the largest label, however few votes it has.", lambda labels: max(labels))
vote.mistake("You return the smallest label, however few votes it has.", lambda labels: min(labels))
vote.mistake("You return the first label without counting the votes.", lambda labels: labels[0])
vote.mistake("You return the last label without counting the votes.", lambda labels: labels[-1])
vote.mistake(
    "You return the label with the fewest votes.",
    lambda labels: tally(labels)[0][tally(labels)[1].argmin()],
    lambda labels: min(labels, key=list(labels).count),
)
vote.mistake(
    "In a tie you pick the label that appears first. It has to be the smallest.",
    lambda labels: Counter(labels).most_common(1)[0][0],
)
vote.mistake(
    "In a tie you pick the largest label. It has to be the smallest.",
    lambda labels: max(sorted(labels, reverse=True), key=list(labels).count),
)
vote.mistake(
    "You use labels as positions, as `np.bincount` does. That fails for strings and negative "
    "numbers.",
    lambda labels: np.bincount(labels).argmax(),
)
vote.mistake(
    "You average the labels or take the middle one. Labels are names: count them.",
    lambda labels: round(np.mean(labels)),
    lambda labels: int(np.mean(labels)),
    lambda labels: np.mean(labels),
    lambda labels: np.median(labels),
    lambda labels: int(np.median(labels)),
    lambda labels: np.sort(labels)[len(labels) // 2],
    lambda labels: np.sort(labels)[(len(labels) - 1) // 2],
)
vote.mistake(
    "You turn the winner into an integer, but labels can be strings. Return it as it is.",
    lambda labels: int(tally(labels)[0][tally(labels)[1].argmax()]),
)


def leaders(labels):
    names, counts = tally(labels)
    return names[counts == counts.max()]


def outright(labels, otherwise):
    names, counts = tally(labels)
    return names[counts.argmax()] if counts.max() > len(labels) / 2 else otherwise


def longest_run(labels):
    return max(((name, len(list(run))) for name, run in groupby(labels)), key=lambda r: r[1])[0]


vote.mistake(
    "In a tie you return the smallest of all the labels. Only those with the most votes compete.",
    lambda labels: leaders(labels)[0] if len(leaders(labels)) == 1 else min(labels),
)
vote.mistake(
    "You fall back on the smallest label unless one has over half of the votes. The most votes "
    "are enough.",
    lambda labels: outright(labels, min(labels)),
)
vote.mistake(
    "You return None unless a label has over half of the votes. The most votes are enough.",
    lambda labels: outright(labels, None),
)
vote.mistake(
    "You return every label that has the most votes. Return one label: the smallest of them.",
    leaders,
    lambda labels: leaders(labels) if len(leaders(labels)) > 1 else leaders(labels)[0],
)
vote.mistake(
    "You use the largest count as a position. You need the place where that count is.",
    lambda labels: tally(labels)[0][tally(labels)[1].max()],
    lambda labels: labels[tally(labels)[1].max()],
)
vote.mistake(
    "You return the position of the largest label. Count the votes first.",
    lambda labels: np.argmax(labels),
)
vote.mistake(
    "You only ever answer 0 or 1. Labels can be any integers, or strings.",
    lambda labels: int(sum(labels == 1) > sum(labels == 0)),
    lambda labels: int(sum(labels == 1) >= sum(labels == 0)),
    lambda labels: int(sum(labels == 1) > len(labels) / 2),
    lambda labels: int(sum(labels != 0) > sum(labels == 0)),
    lambda labels: int(labels.mean() > 0.5),
    lambda labels: int(sum(labels) > len(labels) / 2),
)
vote.mistake(
    "You count only votes that stand next to each other. Count them all.",
    longest_run,
    lambda labels: min((-len(list(run)), name) for name, run in groupby(labels))[1],
)
vote.mistake(
    "You return the counts. Use them to pick the winning label.",
    lambda labels: tally(labels)[1],
    tally,
    Counter,
)
vote.mistake(
    "You return how often the largest label occurs. Are the labels and their counts swapped?",
    lambda labels: tally(labels)[1][-1],
)
vote.mistake(
    "You search the labels and their counts together. Unpack the two, and search the counts.",
    lambda labels: np.argmax(tally(labels)),
)
vote.mistake(
    "You see a tie whenever any two labels have equal counts. Only a tie for first place matters.",
    lambda labels: min(labels if len(set(c := tally(labels)[1])) < len(c) else leaders(labels)),
)
vote.mistake(
    "You return None when no label has more than one vote. Does a count start too low, or the "
    "best count so far too high?",
    lambda labels: leaders(labels)[0] if tally(labels)[1].max() > 1 else None,
)
for kept, says in [
    (slice(1, None), "The first vote is never counted. Positions start at 0."),
    (slice(-1), "The last vote is never counted. Check where your loop ends."),
]:
    vote.mistake(
        says,
        lambda labels, kept=kept: leaders(labels[kept])[0],
        lambda labels, kept=kept: leaders(labels[kept])[0] if len(labels) > 1 else None,
        lambda labels, kept=kept: leaders(labels[kept])[0] if len(labels) > 1 else labels[0],
    )
vote.mistake(
    "The largest label's votes are never compared. Does your loop end before its last group?",
    lambda labels: leaders(rest)[0] if len(rest := labels[labels != max(labels)]) else None,
    lambda labels: leaders(rest)[0] if len(rest := labels[labels != max(labels)]) else labels[0],
)
vote.mistake(
    "In a tie you compare numbers as text, where 10 comes before 9. Compare the labels themselves.",
    lambda labels: min(leaders(labels), key=str),
)
vote.mistake(
    "You use a position among the distinct labels to index the sorted labels, repeats and all.",
    lambda labels: np.sort(labels)[tally(labels)[1].argmax()],
)
vote.mistake(
    "You use a position in the original `labels` to index the distinct labels.",
    lambda labels: tally(labels)[0][np.argmax([sum(labels == name) for name in labels])],
)
vote.mistake(
    "You pass over the label 0. In an `if`, 0 counts as False, just as None does.",
    lambda labels: leaders([name for name in labels if name] or labels)[0],
)
vote.mistake(
    "You compare each count with the one before it. Compare it with the best so far.",
    lambda labels: (t := tally(labels))[0][np.flatnonzero(np.diff(t[1], prepend=0) > 0)[-1]],
)


# voting_weights

weights = Cases("voting_weights")
POWERS = {"uniform": 0, "distance": 1, "distance_squared": 2}


def spread(rng, count, zeros=0):
    distances = rng.uniform(0.2, 6, count).round(2)
    distances[some(rng, count, zeros)] = 0
    return distances


def weighted(size):
    return "distance" if size % 2 else "distance_squared"


@weights.kind("In uniform mode every neighbour gets 1, even when some distance is 0.", draws=4)
def uniform_mode(rng, size):
    return {"distances": spread(rng, size + 1, zeros=size // 2), "mode": "uniform"}


@weights.kind("The weights are 1/d in distance mode, and 1/d² in distance_squared mode.")
def inverse_modes(rng, size):
    return {"distances": spread(rng, size + 1), "mode": weighted(size)}


@weights.kind("If any distance is exactly 0, those neighbours get 1 and all others get 0.", draws=8)
def exact_matches(rng, size):
    distances = spread(rng, size + 2, zeros=1 + size // 3)
    if size <= 2:  # A lone match at each end.
        distances = np.sort(distances)[:: [1, -1][size - 1]]
    return {"distances": distances, "mode": weighted(size)}


@weights.kind("Distances may be integers, or tiny without being 0.")
def integer_and_tiny_distances(rng, size):
    if size <= 3:
        return {"distances": rng.integers(2, 9, size + 2), "mode": weighted(size)}
    distances = spread(rng, 4)
    distances[rng.integers(4)] = float(f"{rng.integers(1, 9)}e-{[9, 13, 20][size - 4]}")
    return {"distances": distances, "mode": weighted(size)}


def weigh(plain=lambda d, p: 1 / d**p, matched=lambda d, p: d == 0, is_match=lambda d: d == 0):
    def answer(distances, mode):
        d, power = distances * 1.0, POWERS[mode]
        if not power:
            return np.ones(len(d))
        return matched(d, power) if is_match(d).any() else plain(d, power)

    return answer


def unguarded(rule):
    return weigh(rule, rule)


SMALL = [10.0**-n for n in (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15)] + [np.finfo(float).eps]

weights.mistake(
    "You divide by a distance of 0, which gives an infinite weight. Exact matches have a rule of "
    "their own.",
    unguarded(lambda d, p: 1 / d**p),
)
weights.mistake(
    "You use a small constant to avoid dividing by 0. The rule is different: exact matches get 1, "
    "all the others get 0, and no distance is altered.",
    *[unguarded(lambda d, p, e=e: 1 / (d + e) ** p) for e in SMALL],
    *[unguarded(lambda d, p, e=e: 1 / (d**p + e)) for e in SMALL],
    *[unguarded(lambda d, p, e=e: 1 / np.maximum(d, e) ** p) for e in SMALL],
    *[unguarded(lambda d, p, e=e: 1 / np.where(d == 0, e, d) ** p) for e in SMALL],
    *[weigh(lambda d, p, e=e: 1 / (d + e) ** p) for e in SMALL],
    *[weigh(lambda d, p, e=e: 1 / (d**p + e)) for e in SMALL],
)
weights.mistake(
    "An exact match gets 1, but the other neighbours keep their weights and can outvote it.",
    unguarded(lambda d, p: 1 / np.where(d == 0, 1, d) ** p),
)
weights.mistake(
    "An exact match gets weight 0, so the best neighbour has no vote. It should be the only voter.",
    unguarded(lambda d, p: 1 / np.where(d == 0, np.inf, d) ** p),
    weigh(matched=lambda d, p: d != 0),
)
weights.mistake(
    "Only the first exact match gets a vote. Every neighbour at distance 0 gets 1.",
    weigh(matched=lambda d, p: np.arange(len(d)) == d.argmin()),
)
weights.mistake(
    "You look for an exact match in the first position only. The distances may be in any order.",
    weigh(is_match=lambda d: d[:1] == 0),
)
weights.mistake(
    "You look for an exact match in the last position only. Does a loop overwrite its flag?",
    weigh(is_match=lambda d: d[-1:] == 0),
)
weights.mistake(
    "You miss an exact match in the first position. Position 0 counts as False, and a loop from 1 "
    "skips it.",
    weigh(is_match=lambda d: d[1:] == 0),
)
weights.mistake(
    "You notice one exact match, but not several. The rule holds for any number of them.",
    weigh(is_match=lambda d: (d == 0).sum() == 1),
)
weights.mistake(
    "When there is an exact match, every weight is 0. The matches should get 1: does your test "
    "find them, and does a later step overwrite them?",
    weigh(matched=lambda d, p: 0 * d),
)
weights.mistake(
    "You apply the exact-match rule in uniform mode too. There, every weight is 1.",
    lambda d, mode: d == 0 if 0 in d else weigh()(d, mode),
)
weights.mistake(
    "You treat a tiny distance as an exact match. Only a distance of exactly 0 is one.",
    *[weigh(matched=lambda d, p, e=e: d < e, is_match=lambda d, e=e: d < e) for e in SMALL],
)
weights.mistake(
    "Your weights grow with the distance. Nearer neighbours should count for more.",
    weigh(lambda d, p: d**p),
    unguarded(lambda d, p: d**p),
)
weights.mistake(
    "Both weighted modes give the same weights. One is 1/d and the other is 1/d².",
    weigh(lambda d, p: 1 / d),
    weigh(lambda d, p: 1 / d**2),
)
weights.mistake("The two weighted modes are swapped.", weigh(lambda d, p: 1 / d ** (3 - p)))
weights.mistake(
    "In distance_squared mode the distance is not squared. A square is `** 2`.",
    weigh(lambda d, p: 1 / (d * p)),
    weigh(lambda d, p: 1 / d * p),
    weigh(lambda d, p: 1 / d ** (1 / p)),
)
weights.mistake(
    "You scale the weights to add up to 1. Return them as they are.",
    lambda d, mode: (w := weigh()(d, mode)) / w.sum(),
    weigh(lambda d, p: d**-p / (d**-p).sum()),
    weigh(matched=lambda d, p: (d == 0) / (d == 0).sum()),
    lambda d, mode: weigh()(d, mode) / (len(d) if mode == "uniform" else 1),
)
weights.mistake(
    "With integer distances your weights lose their fractions. Does your result copy the input's "
    "type, as `np.zeros_like` and `np.reciprocal` do?",
    lambda d, mode: weigh()(d, mode).astype(d.dtype),
)
weights.mistake(
    "In uniform mode you return a single 1. Each neighbour needs its own weight.",
    lambda d, mode: 1 if mode == "uniform" else weigh()(d, mode),
    lambda d, mode: [1] if mode == "uniform" else weigh()(d, mode),
)
weights.mistake(
    "In uniform mode your weights depend on the distances. Does that mode reach its own branch? "
    "A test such as `mode == a or b` is always true.",
    lambda d, mode: weigh()(d, "distance" if mode == "uniform" else mode),
    lambda d, mode: weigh()(d, "distance_squared" if mode == "uniform" else mode),
    lambda d, mode: d if mode == "uniform" else weigh()(d, mode),
)
weights.mistake(
    "In uniform mode every weight is 0. Each neighbour gets 1.",
    lambda d, mode: weigh()(d, mode) * (mode != "uniform"),
)
weights.mistake(
    "In uniform mode you always return the same number of weights. There is one for each distance.",
    *[lambda d, mode, n=n: [1] * n if mode == "uniform" else weigh()(d, mode) for n in (2, 3, 5)],
)
weights.mistake(
    "When there is an exact match, every neighbour gets 1. The others should get 0.",
    weigh(matched=lambda d, p: np.ones(len(d))),
)
weights.mistake(
    "You use the exact-match rule when no distance is 0, so every weight is 0.",
    unguarded(lambda d, p: d == 0),
    weigh(is_match=lambda d: d != 0),
)
weights.mistake(
    "You leave some neighbours out when there is an exact match. Each keeps its place.",
    weigh(matched=lambda d, p: np.ones(sum(d == 0))),
    weigh(matched=lambda d, p: 1 / d[d != 0] ** p),
)
weights.mistake(
    "Your weights are 1/(1 + d) or 1/(1 + d²). Nothing is added to the distance.",
    *[
        guard(rule)
        for guard in (weigh, unguarded)
        for rule in (lambda d, p: 1 / (1 + d) ** p, lambda d, p: 1 / (1 + d**p))
    ],
)
weights.mistake(
    "In distance_squared mode you return the square itself. The weight is 1 divided by it.",
    weigh(lambda d, p: 1 / d if p == 1 else d**2),
)
weights.mistake(
    "In distance_squared mode every weight is 1. `1 / d * d` divides and then multiplies.",
    weigh(lambda d, p: 1 / d if p == 1 else d / d),
)
weights.mistake(
    "Neighbours that come before an exact match keep their weights. Look for a 0 first.",
    weigh(matched=lambda d, p: np.where(np.cumsum(d == 0), d == 0, 1 / d**p)),
)
weights.mistake(
    "You cap the weights at 1. A distance below 1 gives a weight above 1.",
    weigh(lambda d, p: np.minimum(1 / d**p, 1)),
)
