"""Kinds of case and known mistakes for lesson 07."""

from functools import reduce

import numpy as np

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 770413

# pairwise_distances

pairwise = Cases("pairwise_distances")


def tables(rng, m, n, d):
    return {"A": rng.uniform(-2, 2, (m, d)).round(2), "B": rng.uniform(-2, 2, (n, d)).round(2)}


@pairwise.kind("Entry [i, j] is the Euclidean distance from row i of `A` to row j of `B`.", draws=5)
def different_lengths(rng, size):
    if size == 5:  # As wide as a picture, with opposite corners, the origin and a repeated row.
        A, B = tables(rng, 4, 3, 64).values()
        A[0], B[1], A[1], A[3] = -2, 2, 0, A[2]
        return {"A": A, "B": B}
    return tables(rng, *[(2, 3, 2), (4, 2, 3), (3, 5, 4), (6, 4, 7)][size - 1])


@pairwise.kind("`A` and `B` can hold different rows even when they have the same shape.", draws=3)
def equal_lengths(rng, size):
    # Where every length is the same, a mistake about axes gives numbers that can be recognised.
    return tables(rng, size + 2, size + 2, [2, 4, 4][size - 1])


@pairwise.kind("The result is a table even with one row or one feature.", draws=4)
def single_rows_and_features(rng, size):
    return tables(rng, *[(1, 4, 3), (4, 1, 3), (5, 6, 1), (1, 1, 8)][size - 1])


@pairwise.kind("Identical and nearly identical rows get their true distance, never NaN.", draws=6)
def identical_rows(rng, size):
    # Enough rows that the shortcut rounds some square below 0, in whatever order it adds.
    rows, features = [(4, 3), (8, 5), (12, 3), (14, 6), (16, 9), (16, 12)][size - 1]
    A = tables(rng, rows, 1, features)["A"]
    twins = A + 1e-9 * (size > 4)  # Some forms of the shortcut cancel exactly on equal rows.
    nearby = (A[:1] + 0.002).round(3)
    if size == 2:  # Just too far apart to be rounded to 0.
        nearby = np.vstack([nearby, A[1] + 2e-6])
    return {"A": A, "B": np.vstack([twins if size % 2 else rng.permutation(twins), nearby])}


def gaps(A, B):
    return A[:, None] - B


def table(A, B):
    return np.linalg.norm(gaps(A, B), axis=2)


def own(X):
    return (X**2).sum(1)


def shortcut(squares):
    """The same wrong squares under each way of dealing with negative ones."""
    return [
        lambda A, B, mend=mend: np.sqrt(mend(squares(A, B).round(12)))
        for mend in (lambda s: np.maximum(s, 0), abs, lambda s: s)
    ]


def filled(cells, value=lambda D, i, j: D[i, j], mirror=False):
    def answer(A, B):
        D, result = table(A, B), np.zeros((len(A), len(B)))
        for i, j in cells(len(A), len(B)):
            result[i, j] = value(D, i, j)
            if mirror:
                result[j, i] = D[i, j]
        return result

    return answer


pairwise.mistake(
    "Your table holds the squares of the distances. Is a step missing at the end?",
    lambda A, B: table(A, B) ** 2,
)
pairwise.mistake(
    "You add up the sizes of the gaps, which is the Manhattan distance. The root comes after the "
    "sum of the squares.",
    lambda A, B: abs(gaps(A, B)).sum(2),
)
pairwise.mistake(
    "You add the gaps before squaring them, so positive and negative gaps cancel.",
    lambda A, B: abs(gaps(A, B).sum(2)),
)
pairwise.mistake(
    "You average the squared gaps. The distance adds them up.",
    lambda A, B: np.sqrt((gaps(A, B) ** 2).mean(2)),
)
pairwise.mistake(
    "You add up along the wrong axis. The sum runs over the features, which are the last axis.",
    lambda A, B: np.linalg.norm(gaps(A, B), axis=1),
    lambda A, B: np.linalg.norm(gaps(A, B), axis=0),
)
pairwise.mistake(
    "You pair row i of `A` only with row i of `B`. Every row has to meet every row.",
    lambda A, B: np.linalg.norm(A - B, axis=1),
)
pairwise.mistake(
    "Your table holds dot products. They are only one term of the squared distance.",
    lambda A, B: A @ B.T,
    *shortcut(lambda A, B: A @ B.T),
)
pairwise.mistake(
    "The dot product is taken away only once. Expand (a - b)² again and count.",
    *shortcut(lambda A, B: own(A)[:, None] + own(B) - A @ B.T),
)
pairwise.mistake(
    "You measure the length of a + b, not of a - b. Check your signs.",
    lambda A, B: table(A, -B),
)
pairwise.mistake(
    "The second sum of squares is taken away. In (a - b)², both squares are added.",
    *shortcut(lambda A, B: own(A)[:, None] - own(B) - 2 * A @ B.T),
)
pairwise.mistake(
    "The sums of squares do not line up with the table. Those of `A` have to run down it, as a "
    "column, and those of `B` across it.",
    *shortcut(lambda A, B: own(A) + own(B) - 2 * A @ B.T),
    *shortcut(lambda A, B: own(A) + own(B)[:, None] - 2 * A @ B.T),
    *shortcut(lambda A, B: own(A)[:, None] + own(B)[:, None] - 2 * A @ B.T),
)
pairwise.mistake(
    "You use each row's length where the shortcut needs its squared length.",
    *shortcut(lambda A, B: own(A)[:, None] ** 0.5 + own(B) ** 0.5 - 2 * A @ B.T),
)
pairwise.mistake(
    "You add up the squares of a whole array. Each row needs its own sum.",
    *shortcut(lambda A, B: own(A).sum() + own(B).sum() - 2 * A @ B.T),
)
pairwise.mistake(
    "You add up each row and then square the total. Square first.",
    *shortcut(lambda A, B: A.sum(1)[:, None] ** 2 + B.sum(1) ** 2 - 2 * A @ B.T),
)
pairwise.mistake(
    "Every row of your table equals the last one. `[row] * m` repeats one list, and so does "
    "appending the same list again.",
    filled(np.ndindex, lambda D, i, j: D[-1, j]),
)
pairwise.mistake(
    "You leave the diagonal at 0, but row i of `A` need not be row i of `B`.",
    filled(np.ndindex, lambda D, i, j: D[i, j] * (i != j)),
)
pairwise.mistake(
    "You fill half of the table and mirror it. That works only when `A` and `B` are the same.",
    filled(lambda m, n: zip(*np.triu_indices(m, 0, n)), mirror=True),
    filled(lambda m, n: zip(*np.triu_indices(m, 1, n)), mirror=True),
)
pairwise.mistake(
    "Your table is always square. Its rows should come from `A`, and its columns from `B`.",
    lambda A, B: table(A, B)[:, np.arange(len(A))],
    lambda A, B: table(A, B)[np.arange(len(B))],
)
pairwise.mistake(
    "Only the first row of your table is filled. Is `return` inside a loop?",
    filled(lambda m, n: np.ndindex(1, n)),
)
pairwise.mistake(
    "Your code is written for exactly two features. It has to work for any number.",
    lambda A, B: table(A[:, [0, 1]], B[:, [0, 1]]),
)
pairwise.mistake(
    "One distance is spread over many entries. Does a sum or a norm run with no `axis`?",
    filled(np.ndindex, lambda D, i, j: np.linalg.norm(D[i])),
    filled(np.ndindex, lambda D, i, j: np.linalg.norm(D[:, j])),
    lambda A, B: np.linalg.norm(table(A, B), axis=1),
)
pairwise.mistake(
    "The gaps are added up without being squared. A square is `** 2`.",
    lambda A, B: np.sqrt(gaps(A, B).sum(2).round(12)),
    lambda A, B: np.sqrt(abs(gaps(A, B)).sum(2)),
)
pairwise.mistake(
    "Both sums of squares come from the same array. One is for `A` and one is for `B`.",
    *shortcut(lambda A, B: 2 * own(A)[:, None] - 2 * A @ B.T),
    *shortcut(lambda A, B: own(A)[:, None] + own(A) - 2 * A @ B.T),
)
pairwise.mistake(
    "Your table holds half of each squared distance. `** 1/2` means `(... ** 1) / 2`.",
    lambda A, B: table(A, B) ** 2 / 2,
)
pairwise.mistake(
    "You take the root of single terms. It comes last, once the three terms are combined.",
    lambda A, B: own(A)[:, None] ** 0.5 + own(B) ** 0.5 - 2 * A @ B.T,
)
pairwise.mistake(
    "Some features are left out of the distance. Does your loop reach them all, and add each one "
    "to the total?",
    *[
        lambda A, B, part=part: table(A[:, part], B[:, part])
        for part in (slice(1, None), slice(-1), slice(1), slice(-1, None))
    ],
)
pairwise.mistake(
    "Each distance includes the gaps of the pairs before it. Start the total afresh for each pair.",
    lambda A, B: np.sqrt((table(A, B) ** 2).cumsum(1)),
    lambda A, B: np.sqrt((table(A, B) ** 2).cumsum().reshape(len(A), -1)),
)
pairwise.mistake(
    "You square the coordinates and then subtract them. It is the gap that gets squared.",
    *shortcut(lambda A, B: own(A)[:, None] - own(B)),
)
pairwise.mistake(
    "The first two terms add up each row's values. They need the squares of those values.",
    *shortcut(lambda A, B: A.sum(1)[:, None] + B.sum(1) - 2 * A @ B.T),
    *shortcut(lambda A, B: 2 * A.sum(1)[:, None] + 2 * B.sum(1) - 2 * A @ B.T),
)
pairwise.mistake(
    "One of the shortcut's three terms is missing. Compare your sum with the formula.",
    *shortcut(lambda A, B: own(B) - 2 * A @ B.T),
    *shortcut(lambda A, B: own(A)[:, None] - 2 * A @ B.T),
    lambda A, B: np.sqrt(own(A)[:, None] + own(B)),
)
pairwise.mistake(
    "Your last term is not the table of dot products of rows with rows. Compare it with "
    "`overlaps_no_loop`.",
    *[
        answer
        for product in (np.matmul, np.multiply, lambda A, B: A * B.T, lambda A, B: A.T @ B)
        for answer in shortcut(lambda A, B, p=product: own(A)[:, None] + own(B) - 2 * p(A, B))
    ],
)
pairwise.mistake(
    "Your table of dot products is the wrong way round. Its rows should come from `A`.",
    *shortcut(lambda A, B: own(A)[:, None] + own(B) - 2 * B @ A.T),
)
pairwise.mistake(
    "You add up the squares down each column. Each row needs its own sum.",
    *shortcut(lambda A, B: own(A.T)[:, None] + own(B.T) - 2 * A @ B.T),
)
pairwise.mistake(
    "An array times its own transpose pairs every row with every other. The first two terms need "
    "each row with itself only.",
    *shortcut(lambda A, B: A @ A.T + B @ B.T - 2 * A @ B.T),
)
pairwise.mistake(
    "You take the root after each feature. Take it once, when all the squares are added up.",
    lambda A, B: reduce(lambda total, gap: np.sqrt(total + gap**2), gaps(A, B).T, 0).T,
)
pairwise.mistake(
    "The same counter picks the row of `A` and the row of `B`. Each array needs its own.",
    filled(np.ndindex, lambda D, i, j: D[i, i]),
    filled(np.ndindex, lambda D, i, j: D[j, j]),
)
pairwise.mistake(
    "Both of your loops run over the length of the same array. `A` and `B` can differ in length.",
    filled(lambda m, n: np.ndindex(m, m)),
    filled(lambda m, n: np.ndindex(n, n)),
)


# select_nearest

select = Cases("select_nearest")


def distinct(rng, m, n):
    return np.array([rng.choice(np.arange(1, 20 * n), n, replace=False) for _ in range(m)]) / 10


@select.kind("Each row lists the columns of its smallest distances, nearest first.", draws=8)
def distinct_distances(rng, size):
    if size > 5:  # Tiny, nearly equal, and huge. The nearest come last.
        start, step = [(0, 1e-13), (1, 1e-8), (0, 1e12)][size - 6]
        steps = np.array([np.r_[rng.permutation(4) + 3, 2, 1] for _ in range(2)])
        return {"D": start + step * steps, "n_neighbors": 3}
    m, n, k = [(2, 4, 2), (3, 6, 3), (5, 5, 3), (7, 4, 2), (2, 30, 12)][size - 1]
    return {"D": distinct(rng, m, n), "n_neighbors": k}


@select.kind("There may be one query, and `n_neighbors` can be from 1 to n.", draws=4)
def one_or_all(rng, size):
    m, n, k = [(3, 4, 1), (3, 4, 4), (1, 9, 3), (2, 7, 7)][size - 1]
    return {"D": distinct(rng, m, n), "n_neighbors": k}


@select.kind("Equal distances go in column order, and a distance of 0 counts too.", draws=4)
def ties_among_neighbours(rng, size):
    n, k = [(5, 4), (8, 6), (30, 24), (60, 45)][size - 1]
    return {"D": rng.integers(0, 3, (2, n)) * 1.0, "n_neighbors": k}


@select.kind("When several columns tie for the last place, the earliest gets it.", draws=4)
def ties_for_last_place(rng, size):
    n, k = [(6, 2), (12, 4), (40, 5), (80, 9)][size - 1]
    row = np.r_[np.arange(1, k // 2 + 1) / 2, np.full(n // 2, 6), np.full(n // 2 - k // 2, 9)]
    return {"D": np.array([rng.permutation(row) for _ in range(3)]), "n_neighbors": k}


def ranked(D, axis=-1):
    return np.argsort(D, axis=axis, kind="stable")


def each_row(pick):
    """As a list of rows, as an array, and stored in a table. Odd lengths break the last two."""
    return [
        lambda D, k, wrap=wrap: wrap([pick(row, k) for row in D], k)
        for wrap in (
            lambda rows, k: rows,
            lambda rows, k: np.array(rows),
            lambda rows, k: [np.broadcast_to(row, k) for row in rows],
        )
    ]


def popped(row, k):
    left = list(row)
    for _ in range(k):
        yield (position := left.index(min(left)))
        del left[position]


def shortlist(row, k):
    return np.flatnonzero(row <= np.sort(row)[k - 1])


select.mistake(
    "You return positions within the shortlist. Turn them back into column numbers of `D`.",
    {"shortlist[order[:n_neighbors]]": "order[:n_neighbors]"},
    *each_row(lambda row, k: ranked(row[np.sort(ranked(row)[:k])])),
)
select.mistake(
    "A tie for the last place leaves you with too many columns. Cut each row to `n_neighbors`.",
    *each_row(lambda row, k: ranked(row)[: len(shortlist(row, k))]),
)
select.mistake(
    "You cut the shortlist to `n_neighbors` before sorting it, so a nearer column can be lost.",
    *each_row(lambda row, k: (kept := shortlist(row, k)[:k])[ranked(row[kept])]),
)
select.mistake(
    "Your columns are in their original order. They have to be sorted, nearest first.",
    *each_row(lambda row, k: shortlist(row, k)[:k]),
    *each_row(shortlist),
    lambda D, k: np.sort(ranked(D)[:, :k]),
)
select.mistake(
    "Columns exactly at the cut-off are left out. They belong on the shortlist too.",
    {"<= cutoff": "< cutoff"},
    *each_row(lambda row, k: [j for j in ranked(row) if row[j] < np.sort(row)[k - 1]]),
)
select.mistake(
    "Your code fails when `n_neighbors` equals the number of columns. Positions start at 0, so "
    "where does the k-th smallest value sit?",
    {"n_neighbors - 1": "n_neighbors"},
    {"np.partition(distances, last)[last]": "np.sort(distances)[n_neighbors]"},
)
select.mistake(
    "You take the cut-off from the unsorted row. Find the k-th smallest distance first.",
    {"np.partition(distances, last)[last]": "distances[last]"},
)
select.mistake(
    "You keep the first `n_neighbors` rows of the table. Keep that many columns of every row.",
    lambda D, k: ranked(D)[:k],
)
select.mistake(
    "You sort down the columns, comparing one query with another. Sort within each row.",
    lambda D, k: ranked(D, 0)[:, :k],
    lambda D, k: ranked(D, 0)[:k],
    lambda D, k: ranked(D, 0)[:k].T,
)
select.mistake(
    "You cut each row before sorting it, so only the first columns can be neighbours.",
    lambda D, k: ranked(D[:, :k]),
)
select.mistake(
    "Every query gets the columns 0, 1, 2 and so on. Do you sort the distances first, which loses "
    "their columns, or sort by column number instead of by distance?",
    lambda D, k: ranked(np.sort(D))[:, :k],
)
select.mistake(
    "You leave out distances of 0. An exact match is the nearest neighbour of all.",
    *each_row(lambda row, k: [j for j in ranked(row) if row[j]][:k]),
    lambda D, k: ranked(np.where(D == 0, np.inf, D))[:, :k],
)
select.mistake(
    "Tied columns are lost. A dictionary, a set or `np.unique` keeps one for each distance.",
    *each_row(lambda row, k: np.unique(row, return_index=True)[1][:k]),
    *each_row(lambda row, k: [j for _, j in sorted({v: j for j, v in enumerate(row)}.items())][:k]),
)
select.mistake(
    "You return the distances as well. Return only the table of column numbers.",
    lambda D, k: (ranked(D)[:, :k], np.sort(D)[:, :k]),
    lambda D, k: (np.sort(D)[:, :k], ranked(D)[:, :k]),
)
select.mistake(
    "Each query gets one neighbour too few. A slice already stops before its end.",
    lambda D, k: ranked(D)[:, : k - 1],
)
select.mistake(
    "Each query gets one neighbour too many. Check where your slice ends.",
    lambda D, k: ranked(D)[:, : k + 1],
)
select.mistake(
    "You use one cut-off for the whole table. Each query needs its own.",
    *[
        lambda D, k, wrap=wrap, cutoff=cutoff: wrap(
            [ranked(row)[: min(k, np.sum(row <= cutoff(D, k)))] for row in D]
        )
        for wrap in (list, np.array)
        for cutoff in (lambda D, k: np.sort(D, None)[k - 1], lambda D, k: np.sort(D[0])[k - 1])
    ],
)
select.mistake(
    "You return the ranks of the first columns. Return the columns that hold the first ranks.",
    lambda D, k: ranked(ranked(D))[:, :k],
)
select.mistake(
    "You keep the columns at the cut-off or beyond it. The neighbours are at or below it.",
    {"<= cutoff": ">= cutoff"},
    {"<= cutoff": "== cutoff"},
)
select.mistake(
    "Removing a distance moves the later ones along, so their positions are no longer columns.",
    lambda D, k: [list(popped(row, k)) for row in D],
)
select.mistake(
    "You rank the whole table as one list. Each query's row is ranked on its own.",
    lambda D, k: ranked(D, None)[:k],
)
select.mistake(
    "You find the shortlist in a rearranged copy of the row, whose positions are not its columns.",
    {"distances <= cutoff": "np.sort(distances) <= cutoff"},
)


# tally_votes

tally = Cases("tally_votes")


def ballots(rng, m, k, pool, n_classes):
    return {"neighbor_labels": rng.choice(pool, (m, k)), "n_classes": n_classes}


@tally.kind("Entry [i, c] counts the neighbours of query i that have label c.", draws=5)
def repeated_votes(rng, size):
    m, k, n_classes = [(2, 4, 3), (3, 5, 2), (4, 4, 4), (6, 9, 3), (5, 25, 12)][size - 1]
    labels = rng.permutation(np.arange(m * k) % n_classes).reshape(m, k)
    return {"neighbor_labels": labels, "n_classes": n_classes}


@tally.kind("Every class has its own column, even if nobody votes for it.", draws=4)
def classes_with_no_votes(rng, size):
    pool = [[0, 1], [1, 2, 4], [0, 3, 4], [2, 5, 6]][size - 1]
    return ballots(rng, size + 1, size + 3, pool, size + 3)


@tally.kind("There may be one query, neighbour or class, or hundreds of neighbours.", draws=5)
def one_query_or_neighbour(rng, size):
    if size == 5:  # One class, with more votes than a byte can count.
        return ballots(rng, 1, rng.integers(260, 280), 1, 1)
    m, k = [(1, 8), (8, 1), (1, 11), (10, 1)][size - 1]
    return ballots(rng, m, k, size + 2, size + 2)


def counts(labels, n):
    return (labels[:, :, None] == np.arange(n)).sum(1)


def cast(labels, n, cell):
    result = np.zeros((len(labels), n))
    for (i, j), label in np.ndenumerate(labels):
        result[cell(i, j, label)] += 1
    return result


def stored(labels, n, assignments):
    result = np.zeros((len(labels), n))
    for where, values in assignments:
        result[where] = values
    return result


def columns(values):
    return [(np.s_[:, c], column) for c, column in enumerate(values.T)]


tally.mistake(
    "A class gets at most one vote from each query. With a list of positions, `+= 1` counts "
    "repeats only once, and so does `= 1`.",
    lambda labels, n: counts(labels, n).clip(max=1),
)
tally.mistake(
    "You return shares of the vote. Return the counts.",
    lambda labels, n: counts(labels, n) / labels.shape[1],
)
tally.mistake(
    "You return each query's winner. Return the whole table of counts.",
    lambda labels, n: counts(labels, n).argmax(1),
)
tally.mistake(
    "You pool the votes of all the queries. Each query needs its own count.",
    lambda labels, n: counts(labels, n).sum(0),
    lambda labels, n: np.bincount(labels.ravel()),
    lambda labels, n: [counts(labels, n).sum(0)] * len(labels),
)
tally.mistake(
    "Each row includes the votes of the queries before it. Are the counters never reset?",
    lambda labels, n: counts(labels, n).cumsum(0),
)
tally.mistake(
    "You count down the columns of `neighbor_labels`. One query's votes lie along a row.",
    lambda labels, n: counts(labels.T, n),
    lambda labels, n: counts(labels.T, n).T,
    lambda labels, n: np.zeros((len(labels), n)) + counts(labels.T, n),
    lambda labels, n: stored(labels, n, columns(counts(labels.T, n))),
)
tally.mistake(
    "Your rows stop at the largest label that got a vote. Each needs `n_classes` entries.",
    lambda labels, n: counts(labels, labels.max() + 1),
    lambda labels, n: [np.bincount(row) for row in labels],
    lambda labels, n: np.array([np.bincount(row) for row in labels]),
    lambda labels, n: stored(labels, n, enumerate(map(np.bincount, labels))),
)
tally.mistake(
    "Classes with no votes are left out, so the columns no longer match the labels.",
    lambda labels, n: counts(labels, n)[:, np.unique(labels)],
    lambda labels, n: [row[row > 0] for row in counts(labels, n)],
    lambda labels, n: np.array([row[row > 0] for row in counts(labels, n)]),
    lambda labels, n: [np.r_[row[row > 0], row[row == 0]] for row in counts(labels, n)],
)
tally.mistake(
    "The last class is never counted. `range(n)` already stops at n - 1.",
    lambda labels, n: counts(labels, n - 1),
    lambda labels, n: counts(labels, n) * (np.arange(n) < n - 1),
)
tally.mistake(
    "Class 0 is not counted in column 0. Labels start at 0, as positions do.",
    lambda labels, n: counts(labels - 1, n),
    lambda labels, n: counts(labels - 1, n - 1),
    lambda labels, n: counts((labels - 1) % n, n),
    lambda labels, n: counts(labels, n) * (np.arange(n) > 0),
)
tally.mistake(
    "Your table has one column too many. Labels run from 0 to `n_classes - 1`.",
    lambda labels, n: counts(labels, n + 1),
)
tally.mistake(
    "You add up the labels themselves. Each vote counts as 1.",
    lambda labels, n: counts(labels, n) * np.arange(n),
)
tally.mistake(
    "Some of each query's neighbours are not counted. Check the range of your loop over them.",
    lambda labels, n: counts(labels[:, 1:], n),
    lambda labels, n: counts(labels[:, :-1], n),
    lambda labels, n: counts(labels[:, :1], n),
    lambda labels, n: counts(labels[:, -1:], n),
    lambda labels, n: counts(labels[:, np.arange(n)], n),
)
tally.mistake(
    "Only part of the table is filled before you return it. Is `return` inside a loop?",
    lambda labels, n: counts(labels, n) * (np.arange(n) == 0),
    lambda labels, n: counts(labels, n) * (np.arange(len(labels)) == 0)[:, None],
)
tally.mistake(
    "Your table has the shape of `neighbor_labels`. It needs one column for each class.",
    lambda labels, n: counts(labels, labels.shape[1]),
    lambda labels, n: counts(labels, labels.shape[1])[:, np.r_[: max(n, labels.shape[1])]],
)
tally.mistake(
    "A class also gets the votes of other labels. Count only the labels that equal it.",
    lambda labels, n: counts(labels, n).cumsum(1),
    lambda labels, n: counts(labels, n)[:, ::-1].cumsum(1)[:, ::-1],
    lambda labels, n: labels.shape[1] - counts(labels, n),
)
tally.mistake(
    "Your counts are in one long row, class after class. Each class needs its own column.",
    lambda labels, n: counts(labels, n).T.ravel(),
)
tally.mistake(
    "Your counts are in the wrong cells. `reshape` refills a table in reading order: it does not "
    "turn rows into columns.",
    lambda labels, n: counts(labels, n).T.reshape(-1, n),
)
tally.mistake(
    "Every count is 1 too large. The counters have to start at 0.",
    lambda labels, n: counts(labels, n) + 1,
)
tally.mistake(
    "Every cell holds the number of all the neighbours. `len` counts False as well as True.",
    lambda labels, n: np.full((len(labels), n), labels.shape[1]),
)
tally.mistake(
    "Your bins are spread between each row's own smallest and largest label, so they do not line "
    "up with the classes.",
    lambda labels, n: [np.histogram(row, n)[0] for row in labels],
)
tally.mistake(
    "Your rows and columns are mixed up. A query has a row of the result, and a class a column.",
    lambda labels, n: cast(labels, n, lambda i, j, label: (label, i)),
    lambda labels, n: stored(labels, n, enumerate(counts(labels, n).T)),
)
tally.mistake(
    "Each vote goes to the column of the neighbour's position. It belongs in that of its label.",
    lambda labels, n: cast(labels, n, lambda i, j, label: (i, j)),
)
tally.mistake(
    "Your loop over the classes runs to the number of neighbours. There are `n_classes` of them.",
    lambda labels, n: stored(labels, n, columns(counts(labels, labels.shape[1]))),
)


# search_in_chunks

chunks = Cases("search_in_chunks")


def job(rng, rows, chunk_size):
    shape = (rows, 3 if rows == 12 else 2)  # Just once, the queries are as wide as the results.
    return {"queries": rng.choice(99, shape, replace=False) + 1.0, "chunk_size": chunk_size}


@chunks.kind("The queries are searched in full chunks, and the results keep their order.", draws=4)
def equal_chunks(rng, size):
    return job(rng, *[(4, 2), (6, 2), (12, 4), (20, 5)][size - 1])


@chunks.kind("Queries left over after the last full chunk are searched too.", draws=5)
def a_short_last_chunk(rng, size):
    if size == 5:  # Repeats and zeros. With one feature, the results are one column of fractions.
        values = np.r_[0, rng.choice(np.arange(1.0, 99, 2), 4, replace=False)]
        return {"queries": values[[1, 0, 2, 1, 3, 4, 0, 0], None], "chunk_size": 3}
    return job(rng, *[(3, 2), (10, 4), (11, 3), (22, 7)][size - 1])


@chunks.kind("`chunk_size` can be 1, or as large as the number of queries, or larger.", draws=4)
def tiny_and_huge_chunks(rng, size):
    return job(rng, *[(3, 1), (4, 9), (5, 5), (1, 3)][size - 1])


def chunked(starts=lambda n, c: range(0, n, c), stop=lambda s, c: s + c, join=np.vstack):
    return lambda search, Q, c: join([search(Q[s : stop(s, c)]) for s in starts(len(Q), c)])


def full_chunks(n, c):
    return range(0, n - c + 1, c)


chunks.mistake(
    "Queries left over after the last full chunk are never searched.",
    chunked(full_chunks),
    chunked(full_chunks, join=lambda parts: [row for part in parts for row in part]),
)
chunks.mistake(
    "The last chunk is never searched. Check where your range ends.",
    chunked(lambda n, c: range(0, n - c, c)),
)
chunks.mistake(
    "A last chunk of just one query is never searched. Check where your range ends.",
    chunked(lambda n, c: range(0, n - 1, c)),
)
chunks.mistake(
    "When `chunk_size` divides the number of queries exactly, you search one more, empty chunk.",
    chunked(lambda n, c: range(0, n + 1, c)),
)
chunks.mistake(
    "Every chunk after the first is empty. A slice takes a start and a stop, not a length.",
    chunked(stop=lambda s, c: c),
)
chunks.mistake(
    "Each chunk loses its last query. A slice already stops before its end.",
    chunked(stop=lambda s, c: s + c - 1),
)
chunks.mistake(
    "Your chunks overlap, so some queries are searched twice. Each starts where the last stopped.",
    chunked(stop=lambda s, c: s + c + 1),
    chunked(lambda n, c: range(n)),
    chunked(lambda n, c: range(-(-n // c))),
    chunked(stop=lambda s, c: None),
)
chunks.mistake(
    "You return the chunks' results as separate tables. Stack them into one.",
    chunked(join=list),
    chunked(join=np.array),
)
chunks.mistake(
    "You join the results side by side. They go one below another.",
    chunked(join=np.hstack),
)
chunks.mistake(
    "Your results are flattened into one long row. Keep a row for each query. Without an `axis`, "
    "`np.append` flattens.",
    chunked(join=lambda parts: np.vstack(parts).ravel()),
)
chunks.mistake(
    "Only the first chunk's result is returned. Is `return` inside the loop, or are the later "
    "results never stored?",
    chunked(join=lambda parts: parts[0]),
    chunked(lambda n, c: [0]),
    chunked(lambda n, c: [0], join=list),
)
chunks.mistake(
    "Only the last chunk's result is returned. Does your loop overwrite it each time?",
    chunked(join=lambda parts: parts[-1]),
)
chunks.mistake(
    "The chunks' results are in reverse order. Each new one goes at the end.",
    chunked(join=lambda parts: np.vstack(parts[::-1])),
)
chunks.mistake(
    "You split the queries into `chunk_size` pieces. It is the number of queries in a piece.",
    lambda search, Q, c: np.vstack([search(part) for part in np.array_split(Q, c)]),
    lambda search, Q, c: np.vstack([search(part) for part in np.split(Q, c)]),
)
chunks.mistake(
    "You round the number of chunks down, so the leftover queries do not fit. Round it up.",
    lambda search, Q, c: np.vstack([search(part) for part in np.array_split(Q, len(Q) // c)]),
)
chunks.mistake(
    "Each time round the loop you search all the queries, not just the chunk.",
    lambda search, Q, c: np.vstack([search(Q) for _ in range(0, len(Q), c)]),
)
chunks.mistake(
    "You search the first chunk again and again. The slice has to move on each time.",
    chunked(lambda n, c: [0] * -(-n // c)),
)
chunks.mistake(
    "Only the first query of each chunk is searched. A chunk is a slice of rows.",
    chunked(stop=lambda s, c: s + 1),
)
chunks.mistake(
    "Your result begins with rows of zeros that `search` never gave. Start with nothing.",
    chunked(join=lambda parts: np.vstack([0 * parts[0][:1], *parts])),
    chunked(join=lambda parts: np.vstack([0 * np.vstack(parts), *parts])),
    chunked(join=lambda parts: np.vstack([np.zeros(3), *parts])),
    chunked(join=lambda parts: np.vstack([np.zeros((sum(map(len, parts)), 3)), *parts])),
)
chunks.mistake(
    "You return the queries themselves, without calling `search`.",
    lambda search, Q, c: Q,
)
chunks.mistake(
    "Your table of results is as wide as `queries`. `search` can return any number of columns.",
    lambda search, Q, c: np.broadcast_to(chunked()(search, Q, c), Q.shape),
)
chunks.mistake(
    "Your code goes wrong when the queries and the results have just one column. Either can have "
    "any number of columns.",
    chunked(join=lambda parts: np.vstack(parts) * np.ones(3)),
    chunked(join=lambda parts: np.vstack(parts).reshape(-1, 3)),
)
chunks.mistake(
    "Your results lose their fractions. `search` need not return whole numbers.",
    chunked(join=lambda parts: np.vstack(parts).astype(int)),
)
chunks.mistake(
    "Your code fails when the chunks cannot all be the same size. The last one may be shorter.",
    lambda search, Q, c: np.vstack([search(part) for part in np.split(Q, -(-len(Q) // c))]),
    lambda search, Q, c: np.vstack([search(part) for part in Q.reshape(-1, c, Q.shape[1])]),
)
chunks.mistake(
    "Your loop already steps by `chunk_size`, and you multiply by it again.",
    chunked(lambda n, c: range(0, n * c, c * c)),
)
chunks.mistake(
    "Your loop runs over the number of features or of entries. It needs the number of queries.",
    *[
        lambda search, Q, c, end=end: chunked(lambda n, c: range(0, end(Q), c))(search, Q, c)
        for end in (np.size, lambda Q: Q.shape[1])
    ],
)
chunks.mistake(
    "The first queries are never searched. Positions start at 0.",
    chunked(lambda n, c: range(1, n, c)),
    chunked(lambda n, c: range(c, n, c)),
)
