"""Kinds of case and known mistakes for lesson 03."""

from functools import reduce

import numpy as np

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 730519
SMALL = [10.0**-n for n in (3, 4, 5, 6, 7, 8, 9, 10, 12, 15)] + [np.finfo(float).eps]


def values(rng, *shape):
    return rng.uniform(-9, 9, shape).round(1)


# distance_shares

shares = Cases("distance_shares")


@shares.kind("A feature's share is its squared gap over the sum of all the squared gaps.")
def different_rows(rng, size):
    a, b = values(rng, 2, size + 1)
    if size == 5:  # The same values in another order.
        b = np.roll(a, 1)
    return {"a": a, "b": b}


@shares.kind("Equal rows give all zeros. Otherwise a feature with no gap just has share 0.", 8)
def equal_values(rng, size):
    a = values(rng, size // 2 + 2)
    # The feature with no gap is the first, then the last, then one in between.
    gaps = np.roll(np.arange(len(a)), 1 - size // 2) * (size % 2 == 0)
    if size != 6:  # Gaps of both signs, then all of one sign, then all of the other.
        gaps[:: 1 if size == 8 else 2] *= -1
    return {"a": a, "b": (a + gaps).round(1)}


@shares.kind("Any gaps give shares that add up to 1, even if they are tiny or cancel out.")
def tiny_and_opposite_gaps(rng, size):
    if size <= 2:
        a = rng.integers(1, 9, size + 1) * 1.0
        return {"a": a, "b": a + rng.permutation([[2, -2], [1, 2, -3]][size - 1])}
    unit = 10 ** [2, 4, 6, 10][size - 3]
    return {"a": rng.permutation(9)[:3] / unit, "b": rng.integers(9, 20, 3) / unit}


def sharing(says, *rules):
    """Each rule on the gaps, with a right guard for equal rows, a wrong one and none."""
    shares.mistake(
        says,
        *[lambda a, b, rule=rule: rule(a - b) if (a != b).any() else 0 * a for rule in rules],
        *[lambda a, b, rule=rule: rule(a - b) if (a != b).any() else 0 for rule in rules],
        *[lambda a, b, rule=rule: rule(a - b) for rule in rules],
    )


def divided_in_place(gaps):
    squares = gaps**2
    for i in range(len(squares)):
        squares[i] /= squares.sum()
    return squares


def zeros_when(condition):
    return lambda a, b: 0 * a if condition(a, b) else (a - b) ** 2 / sum((a - b) ** 2)


shares.mistake(
    "For equal rows you divide 0 by 0, which gives NaN. That case should give all zeros.",
    zeros_when(lambda a, b: False),
)
sharing(
    "You share out the sizes of the gaps. The shares are of the squared gaps.",
    lambda g: abs(g) / abs(g).sum(),
)
sharing(
    "The gaps are never squared, so some shares come out negative. A square is `** 2`.",
    lambda g: g / g.sum(),
)
shares.mistake(
    "The gaps are never squared, so some shares come out negative. A square is `** 2`.",
    {"** 2": "* 2"},
)
sharing(
    "You divide by the distance. The squared gaps add up to the squared distance.",
    lambda g: g**2 / np.linalg.norm(g),
)
sharing(
    "You divide each gap by the distance. Both need to be squared.",
    lambda g: abs(g) / np.linalg.norm(g),
    lambda g: g / np.linalg.norm(g),
)
sharing(
    "Only the bottom of your fraction has squared gaps. The top needs its square too.",
    lambda g: abs(g) / (g**2).sum(),
    lambda g: g / (g**2).sum(),
)
sharing(
    "The bottom of your fraction is not the sum of the squared gaps. Square each, then add.",
    lambda g: g**2 / g.sum() ** 2,
    lambda g: g**2 / abs(g).sum() ** 2,
    lambda g: g**2 / abs(g).sum(),
    lambda g: g**2 / g.sum(),
)
sharing("You return the squared gaps. Each has to become a share of their total.", lambda g: g**2)
sharing(
    "You divide by the largest squared gap, so the shares do not add up to 1.",
    lambda g: g**2 / (g**2).max(),
)
sharing(
    "You divide by the mean of the squared gaps, so the shares do not add up to 1.",
    lambda g: g**2 / (g**2).mean(),
)
sharing("You return percentages. Return fractions of 1.", lambda g: 100 * g**2 / (g**2).sum())
sharing(
    "Each share is divided by the total so far. Finish adding up before you divide.",
    lambda g: g**2 / (g**2).cumsum(),
    lambda g: np.nan_to_num(g**2 / (g**2).cumsum()),
)
shares.mistake(
    "You square the values and then subtract. It is the gap that has to be squared.",
    {"(a - b) ** 2": "a**2 - b**2"},
    {"(a - b) ** 2": "abs(a**2 - b**2)"},
)
shares.mistake("You add the two rows. A gap is a difference.", {"a - b": "a + b"})
shares.mistake(
    "Only `b` is squared. Put brackets round the subtraction.", {"(a - b) ** 2": "a - b**2"}
)
shares.mistake(
    "You use a small constant to avoid dividing by 0, which spoils the shares of tiny gaps. "
    "Treat equal rows as a case of their own.",
    *[{"/ total": f"/ (total + {e})"} for e in SMALL],
)
shares.mistake(
    "You treat rows that are merely close as equal. Only exactly equal rows give zeros.",
    zeros_when(np.allclose),
    *[{"total == 0": f"total < {e}"} for e in SMALL],
)
shares.mistake(
    "You return zeros as soon as one feature has no gap. The rows are equal only if none has.",
    zeros_when(lambda a, b: (a == b).any()),
)
shares.mistake(
    "You return zeros for rows that differ. `a.all()` asks whether `a` has no zeros: compare the "
    "rows first, and then ask whether all the entries agree.",
    zeros_when(lambda a, b: a.all() == b.all()),
)
shares.mistake(
    "You take rows to be equal when their gaps add up to 0, but opposite gaps can cancel.",
    zeros_when(lambda a, b: (a - b).sum() == 0),
)
shares.mistake(
    "For equal rows you return a single 0. Return one 0 for each feature.",
    {"np.zeros(len(a))": "0"},
    {"np.zeros(len(a))": "[0]"},
)
shares.mistake(
    "Your test for equal rows is back to front: rows that differ get the zeros.",
    {"total == 0": "total != 0"},
)
sharing(
    "You divide by the last squared gap alone. Does your loop overwrite its total?",
    lambda g: g**2 / g[-1] ** 2,
    lambda g: g**2 / g[-1] ** 2 if g[-1] else 0 * g,
)
sharing(
    "You divide by the number of features. Divide by the sum of the squared gaps.",
    lambda g: g**2 / len(g),
)
shares.mistake(
    "You take rows to be equal when just their first or last features are. Compare every feature.",
    zeros_when(lambda a, b: a[0] == b[0]),
    zeros_when(lambda a, b: a[-1] == b[-1]),
)
shares.mistake(
    "You take rows to be equal when they hold the same values in any order. Compare each feature "
    "with its own partner.",
    zeros_when(lambda a, b: set(a) == set(b)),
)
sharing(
    "Your total changes while you divide by it. Work it out once, before any share is replaced.",
    divided_in_place,
)
sharing(
    "Each share includes the features before it. A share has one squared gap on top.",
    lambda g: (g**2).cumsum() / (g**2).sum(),
)
sharing(
    "Your fraction is upside down. The total goes on the bottom.", lambda g: (g**2).sum() / g**2
)
sharing(
    "You leave each feature's own squared gap out of the total. The total has them all.",
    lambda g: g**2 / ((g**2).sum() - g**2),
)
shares.mistake(
    "You take rows to be equal when their largest or smallest gap is 0, but gaps have signs.",
    zeros_when(lambda a, b: (a - b).max() == 0),
    zeros_when(lambda a, b: (a - b).min() == 0),
)


# standardize and min_max_scale: both subtract a centre and divide by a spread.


def tables(rng, rows, test_rows, features):
    """Columns of different sizes, none of them constant."""
    units = rng.permutation([1, 10, 1, 100, 10][:features])
    steps = rng.permuted(np.tile(np.arange(-20, 60), (features, 1)), axis=1).T
    return {
        "X_train": steps[:rows] * units / 10,
        "X_test": rng.integers(-50, 90, (test_rows, features)) * units / 10,
    }


def scaling_cases(name, rule, centre, spread, centre_name, spread_name):
    cases = Cases(name)

    @cases.kind(rule)
    def ordinary_tables(rng, size):
        case = tables(rng, size + 2, size // 2 + 2, [2, 4, 3, 2, 5, 3][size - 1])
        train = case["X_train"]
        if size == 5:  # Columns below 0, above 0, starting from 0 and ending at 0.
            train[:, :2] = (abs(train[:, :2]) + 1) * [-1, 1]
            train[:, 2:4] -= [train[:, 2].min(), train[:, 3].max()]
        if size == 6:  # Repeated values in a column that is not constant.
            train[[1, -1], 0] = train[0, 0]
        return case | {"X_train": train.round(1)}

    @cases.kind(f"{rule} That holds for any shape, and for tiny values.", draws=5)
    def lone_rows_and_small_values(rng, size):
        case = tables(rng, size + 2, 1 if size % 2 else 2, 1 if size in (2, 3) else 2)
        # No smaller than this, so that `np.isclose` remains a fair test for a constant column.
        return {key: table / [1, 1, 1, 1e2, 1e6][size - 1] for key, table in case.items()}

    @cases.kind(f"{rule} A constant column is divided by 1.", draws=5)
    def constant_columns(rng, size):
        case = tables(rng, [2, 4, 3, 1, 5][size - 1], 2, 2 + size // 2)
        for column in rng.choice(2 + size // 2, 1 + size // 5, replace=False):
            case["X_train"][:, column] = rng.integers(2, 9) * [1, -1, 0, 1, 1][size - 1]
        return case

    def mistake(says, *rules):
        """A rule gets both tables and a guard for spreads. It is tried with and without one."""
        guards = (lambda s: np.where(s == 0, 1, s), lambda s: s)
        cases.mistake(says, *[lambda A, B, r=r, g=g: r(A, B, g) for r in rules for g in guards])

    def by(middle=lambda T: centre(T, 0), width=lambda T: spread(T, 0), step=None, source=None):
        def rule(A, B, guard):
            T = source(A, B) if source else A
            c, s = middle(T), guard(width(T))
            return [step(X, c, s) if step else (X - c) / s for X in (A, B)]

        return rule

    def guarded(guard):
        return lambda A, B: by()(A, B, guard)

    def alone(T, guard, axis=0):
        return (T - centre(T, axis, keepdims=True)) / guard(spread(T, axis, keepdims=True))

    both = f"{centre_name} and {spread_name}"
    cases.mistake(
        f"A constant column has a {spread_name} of 0, and dividing by it gives NaN or infinity. "
        "Divide that column by 1.",
        guarded(lambda s: s),
    )
    mistake(
        f"You scale the test rows by their own {both}. Both tables need the training ones.",
        lambda A, B, g: (alone(A, g), alone(B, g)),
    )
    mistake(
        f"You shift the test rows by their own {centre_name}. Use the training one.",
        lambda A, B, g: [(T - centre(T, 0)) / g(spread(A, 0)) for T in (A, B)],
    )
    mistake(
        f"You divide the test rows by their own {spread_name}. Use the training one.",
        lambda A, B, g: [(T - centre(A, 0)) / g(spread(T, 0)) for T in (A, B)],
    )
    mistake(
        f"You learn the {both} from both tables together. Learn from the training rows only.",
        by(source=lambda A, B: np.vstack([A, B])),
    )
    mistake(
        f"You learn the {both} from the test rows. Learn from the training rows only.",
        by(source=lambda A, B: B),
    )
    mistake(
        f"You use one {centre_name} or {spread_name} for the whole table. Each column needs its "
        "own: is an `axis` missing?",
        by(centre, spread),
        by(middle=centre),
        by(width=spread),
    )
    mistake(
        f"You take the {both} of each row. They belong to each column: check your `axis`.",
        lambda A, B, g: (alone(A, g, 1), alone(B, g, 1)),
        by(lambda T: centre(T, 1), lambda T: spread(T, 1)),
        by(lambda T: centre(T, 1)[:, None], lambda T: spread(T, 1)[:, None]),
    )
    mistake(
        f"Only the {centre_name} gets divided. Put brackets round the subtraction.",
        by(step=lambda X, c, s: X - c / s),
    )
    mistake(
        f"The {both} are swapped. Subtract the {centre_name}, then divide by the {spread_name}.",
        by(lambda T: spread(T, 0), lambda T: centre(T, 0)),
    )
    mistake(
        "Your result has the opposite sign. Is a subtraction the wrong way round?",
        by(width=lambda T: -spread(T, 0)),
        by(step=lambda X, c, s: (c - X) / s),
    )
    mistake(f"You add the {centre_name}. Subtract it.", by(step=lambda X, c, s: (X + c) / s))
    mistake(
        f"You multiply by the {spread_name}. Divide by it.", by(step=lambda X, c, s: (X - c) * s)
    )
    mistake(
        f"Every column is scaled by one column's {both}. Each needs its own.",
        *[by(source=lambda A, B, j=j: A[:, [j]]) for j in (0, -1)],
    )
    mistake(f"You never subtract the {centre_name}.", by(step=lambda X, c, s: X / s))
    mistake(f"You never divide by the {spread_name}.", by(step=lambda X, c, s: X - c))
    mistake(
        f"The test rows come back unscaled. They need the {both} of the original training rows, "
        "from before those were scaled.",
        lambda A, B, g: (alone(A, g), B),
    )
    mistake(
        "You return the scaled training rows twice. The second table is made from `X_test`.",
        lambda A, B, g: (alone(A, g), alone(A, g)),
    )
    cases.mistake(
        "You use a small constant to avoid dividing by 0, so test values in a constant column "
        f"become huge. Divide by 1 there, and leave every other {spread_name} as it is.",
        *[guarded(lambda s, e=e: s + e) for e in SMALL],
        *[guarded(lambda s, e=e: np.where(s == 0, e, s)) for e in SMALL],
        *[guarded(lambda s, e=e: np.maximum(s, e)) for e in SMALL],
    )
    cases.mistake(
        f"You replace a small {spread_name} by 1. Only one that is exactly 0 is replaced.",
        *[guarded(lambda s, e=e: np.where(s < e, 1, s)) for e in (1, 1e-2, 1e-3)],
    )
    cases.mistake(
        f"Your guard is back to front: it keeps a {spread_name} of 0 and replaces the others.",
        guarded(lambda s: np.where(s == 0, s, 1)),
    )
    cases.mistake(
        "When one column is constant, you divide every column by 1. Decide column by column.",
        guarded(lambda s: s if s.all() else 1),
    )
    cases.mistake(
        "You guard against dividing by 0 only when every column is constant. Decide column by "
        "column.",
        guarded(lambda s: s if s.any() else 1),
    )
    cases.mistake(
        "You take a column to be constant when two of its values are equal. All of them must be.",
        *[
            lambda A, B, i=i: by()(A, B, lambda s: np.where(A[0] == A[i % len(A)], 1, s))
            for i in (1, -1)
        ],
    )
    cases.mistake(
        "You look for constant columns in the test rows. Only the training rows decide that.",
        lambda A, B: by()(A, B, lambda s: np.where(np.ptp(B, 0) == 0, 1, s)),
        lambda A, B: by()(A, B, lambda s: np.where(s * np.ptp(B, 0) == 0, 1, s)),
    )
    cases.mistake(
        "You guard only one constant column. There can be several.",
        guarded(lambda s: s + ((s == 0) & (np.cumsum(s == 0) == 1))),
        guarded(lambda s: s + ((s == 0) & (np.cumsum(s == 0) == sum(s == 0)))),
    )
    cases.mistake(
        f"Your guard tests the {centre_name}. It is the {spread_name} that must not be 0.",
        lambda A, B: by()(A, B, lambda s: np.where(centre(A, 0) == 0, 1, s)),
    )
    cases.mistake(
        f"You add 1 to every {spread_name}. Only one that is 0 becomes 1.", guarded(lambda s: s + 1)
    )
    cases.mistake(
        "You set a constant column to 0 in the test rows too. A test value can differ from the "
        f"training one: subtract the {centre_name} and divide by 1.",
        guarded(lambda s: np.where(s == 0, np.inf, s)),
    )
    cases.mistake(
        "You drop constant columns. Keep every column, and divide the constant ones by 1.",
        lambda A, B: by()(A[:, (keep := spread(A, 0) > 0)], B[:, keep], lambda s: s),
    )
    return cases, mistake, by


standardizing, mistake, by = scaling_cases(
    "standardize",
    "Both tables use each column's training mean and training standard deviation.",
    np.mean,
    np.std,
    "mean",
    "deviation",
)
mistake(
    "Your deviation divides by n - 1, as pandas and `statistics.stdev` do. This one divides by n.",
    by(width=lambda T: T.std(0, ddof=1)),
    by(width=lambda T: np.nan_to_num(T.std(0, ddof=1))),
)
mistake(
    "You divide by the variance. The standard deviation is its square root.",
    by(width=lambda T: T.var(0)),
)
mistake(
    "Your deviation adds up the squared gaps without averaging them.",
    by(width=lambda T: T.std(0) * len(T) ** 0.5),
)
mistake(
    "Your deviation divides by n after the square root. The division goes inside it.",
    by(width=lambda T: T.std(0) / len(T) ** 0.5),
)
mistake(
    "You average the sizes of the gaps. A standard deviation squares them first, and ends with a "
    "root.",
    by(width=lambda T: abs(T - T.mean(0)).mean(0)),
)
mistake(
    "You divide by the column's range. Standardising divides by its standard deviation.",
    by(width=lambda T: np.ptp(T, 0)),
    by(lambda T: T.min(0), lambda T: np.ptp(T, 0)),
)
mistake(
    "Your deviation squares the values themselves. Square their gaps from the mean.",
    by(width=lambda T: np.sqrt((T**2).mean(0))),
)
mistake(
    "Your deviation averages by the number of columns. n is the number of training rows.",
    by(width=lambda T: T.std(0) * (len(T) / T.shape[1]) ** 0.5),
)
mistake(
    "Each column's deviation includes the columns before it. Is a running total never reset?",
    by(width=lambda T: np.sqrt(T.var(0).cumsum())),
)
mistake("You subtract the median. Standardising subtracts the mean.", by(lambda T: np.median(T, 0)))

min_max, mistake, by = scaling_cases(
    "min_max_scale",
    "Both tables use each column's training minimum and range, even for values outside it.",
    np.min,
    np.ptp,
    "minimum",
    "range",
)
mistake(
    "You divide by the maximum. The range is the maximum minus the minimum.",
    by(width=lambda T: T.max(0)),
    by(lambda T: 0, lambda T: T.max(0)),
    by(width=lambda T: np.where(np.ptp(T, 0), T.max(0), 1)),
)
mistake(
    "You divide by the maximum and then subtract the minimum. The whole range needs brackets.",
    lambda A, B, g: [(T - A.min(0)) / g(A.max(0)) - A.min(0) for T in (A, B)],
)
mistake(
    "Division comes before subtraction, so the top and the bottom of the fraction need brackets.",
    lambda A, B, g: [T - A.min(0) / g(A.max(0)) - A.min(0) for T in (A, B)],
)
mistake(
    "You clip the test values to lie between 0 and 1. Leave them where they land.",
    by(step=lambda X, c, s: np.clip((X - c) / s, 0, 1)),
)
mistake("You subtract the mean. Min-max scaling subtracts the minimum.", by(lambda T: T.mean(0)))
mistake(
    "You measure from the maximum. It is the minimum that should become 0.",
    by(lambda T: T.max(0)),
    by(lambda T: T.max(0), step=lambda X, c, s: (c - X) / s),
    by(lambda T: T.max(0), lambda T: -np.ptp(T, 0)),
)
mistake(
    "You take the first and last rows for the minimum and maximum, but the rows are not sorted.",
    by(lambda T: T[0], lambda T: T[-1] - T[0]),
)
mistake(
    "You use the positions of the smallest and largest values. Use the values themselves.",
    by(lambda T: T.argmin(0), lambda T: T.argmax(0) - T.argmin(0)),
)
mistake(
    "Your minimum is never above 0. Does your search for it start from 0?",
    by(lambda T: T.min(0, initial=0), lambda T: T.max(0) - T.min(0, initial=0)),
    by(lambda T: T.min(0, initial=0), lambda T: T.max(0, initial=0) - T.min(0, initial=0)),
)
min_max.mistake(
    "Your guard tests the maximum. It is the range that must not be 0.",
    {"span == 0": "X_train.max(axis=0) == 0"},
    lambda A, B: by(width=lambda T: T.max(0) + (T.max(0) == 0) - T.min(0))(A, B, lambda s: s),
)
mistake(
    "Your maximum is never below 0. Does your search for it start from 0?",
    by(width=lambda T: T.max(0, initial=0) - T.min(0)),
)
mistake(
    "A column's smallest or largest value carries over to the next. Start each column afresh.",
    by(
        lambda T: np.minimum.accumulate(T.min(0)),
        lambda T: np.maximum.accumulate(T.max(0)) - np.minimum.accumulate(T.min(0)),
    ),
)
mistake(
    "You divide by the standard deviation. Min-max scaling divides by the range.",
    by(width=lambda T: T.std(0)),
    by(lambda T: T.mean(0), lambda T: T.std(0)),
)
mistake(
    "You use the smallest or largest value of the whole table. Each column needs its own: is an "
    "`axis` missing?",
    by(width=lambda T: T.max() - T.min(0)),
    by(np.min, lambda T: T.max(0) - T.min()),
)


# manhattan_distances

manhattan = Cases("manhattan_distances")


def points(rng, rows, features):
    return {"X_train": values(rng, rows, features), "x": values(rng, features)}


@manhattan.kind("Each value adds up the sizes of the gaps between one row and the query.")
def two_features(rng, size):
    case = points(rng, size + 2, 2)
    if size == 6:  # Rows with one gap of 0, and a row whose gaps are equal.
        case["x"] = case["x"].round()
        case["X_train"][:3] = case["x"] + rng.integers(2, 7) * np.array([[0, 1], [-1, 0], [1, 1]])
    return case


@manhattan.kind("Every feature counts, however many there are.")
def any_number_of_features(rng, size):
    return points(rng, size + 3, [1, 3, 4, 7, 6, 5][size - 1])


@manhattan.kind(
    "Every row gets a distance, even a lone or repeated row, or one equal to the query."
)
def lone_and_matching_rows(rng, size):
    case = points(rng, 1 if size < 3 else size, 3)
    if size > 1:
        case["X_train"][rng.integers(len(case["X_train"]))] = case["x"]
    if size == 6:
        case["X_train"] = case["X_train"][[*range(6), 1, 0]]
    return case


manhattan.mistake(
    "The gaps keep their signs, so positive and negative ones cancel. Each needs its absolute "
    "value.",
    lambda X, x: (X - x).sum(1),
    lambda X, x: (x - X).sum(1),
)
manhattan.mistake(
    "You take the absolute value after adding, when opposite gaps have already cancelled.",
    lambda X, x: abs((X - x).sum(1)),
)
manhattan.mistake(
    "You take the absolute values of the coordinates. It is each gap that loses its sign.",
    lambda X, x: (abs(X) - abs(x)).sum(1),
    lambda X, x: abs(abs(X) - abs(x)).sum(1),
    lambda X, x: abs((abs(X) - abs(x)).sum(1)),
    lambda X, x: (abs(X) - x).sum(1),
    lambda X, x: (X - abs(x)).sum(1),
)
manhattan.mistake(
    "This is the Euclidean distance. The Manhattan distance has no squares and no root.",
    lambda X, x: np.linalg.norm(X - x, axis=1),
)
manhattan.mistake(
    "You square the gaps. That removes their signs, but also changes their sizes.",
    lambda X, x: ((X - x) ** 2).sum(1),
)
manhattan.mistake(
    "You take a square root at the end. Nothing was squared, so there is nothing to undo.",
    lambda X, x: np.sqrt(abs(X - x).sum(1)),
)
manhattan.mistake(
    "You average the gaps. The distance adds them up.", lambda X, x: abs(X - x).mean(1)
)
manhattan.mistake(
    "You keep only the largest gap, which is the Chebyshev distance. Every gap counts.",
    lambda X, x: abs(X - x).max(1),
)
manhattan.mistake(
    "You add the query to each row. A gap is a difference.",
    lambda X, x: abs(X + x).sum(1),
    lambda X, x: (abs(X) + abs(x)).sum(1),
)
manhattan.mistake(
    "Negative gaps count as 0. A gap of -2 is as long as a gap of 2.",
    lambda X, x: np.maximum(X - x, 0).sum(1),
)
manhattan.mistake(
    "Your code is written for exactly two features. It has to work for any number.",
    lambda X, x: abs(X[:, 0] - x[0]) + abs(X[:, 1] - x[1]),
    lambda X, x: abs(X - x)[:, :2].sum(1),
    lambda X, x: [abs(a - x[0]) + abs(b - x[1]) for a, b in X],
)
manhattan.mistake(
    "The last feature is left out. Check where your loop or slice ends.",
    lambda X, x: abs(X - x)[:, :-1].sum(1),
)
manhattan.mistake(
    "The first feature is left out. Positions start at 0.", lambda X, x: abs(X - x)[:, 1:].sum(1)
)
manhattan.mistake(
    "Only the last feature counts. Does your loop overwrite its total instead of adding to it?",
    lambda X, x: abs(X - x)[:, -1],
)
manhattan.mistake(
    "Each distance includes all the rows before it. Is a running total never reset?",
    lambda X, x: abs(X - x).sum(1).cumsum(),
)
manhattan.mistake(
    "You store a total after every feature. Store it once, when the row is finished.",
    lambda X, x: abs(X - x).cumsum(1).ravel(),
)
manhattan.mistake(
    "You return the separate gaps. Each row's gaps still have to be added up.",
    lambda X, x: abs(X - x),
    lambda X, x: abs(X - x).ravel(),
)
manhattan.mistake(
    "A row that equals the query is dropped. Its distance is 0, and it keeps its place.",
    lambda X, x: [d for d in abs(X - x).sum(1) if d],
)
manhattan.mistake(
    "Only the first feature counts. Every feature adds its own gap.", lambda X, x: abs(X - x)[:, 0]
)
manhattan.mistake(
    "You subtract the query's first feature from every column. Pair each feature with its own.",
    lambda X, x: abs(X - x[0]).sum(1),
)
manhattan.mistake(
    "You compare every feature of a row with every feature of the query. Pair them one to one.",
    lambda X, x: abs(X[:, :, None] - x).sum((1, 2)),
)
manhattan.mistake(
    "You take the absolute value of the running total. It is each gap that loses its sign.",
    lambda X, x: reduce(lambda total, gap: abs(total + gap), (X - x).T, 0),
)
manhattan.mistake(
    "You return only the smallest distance. Return the distance to every row.",
    lambda X, x: abs(X - x).sum(1).min(),
)
manhattan.mistake(
    "You pick from the query by the row's number. Positions in the query are features.",
    lambda X, x: [abs(row - x[i]).sum() for i, row in enumerate(X)],
)
manhattan.mistake(
    "Your loop over the rows runs once for each feature. `len(x)` counts features, and "
    "`len(X_train)` counts rows.",
    lambda X, x: [abs(X[i] - x).sum() for i in range(len(x))],
)
manhattan.mistake(
    "Your loop over the features runs once for each row. `len(X_train)` counts rows, and `len(x)` "
    "counts features.",
    lambda X, x: [sum(abs(row - x)[j] for j in range(len(X))) for row in X],
)
manhattan.mistake(
    "You subtract one feature of a point from another. A gap is between the row and the query, in "
    "the same feature.",
    lambda X, x: abs(X[:, 0] - X[:, 1]) + abs(x[0] - x[1]),
)
manhattan.mistake(
    "You multiply the gaps together. The distance adds them up.", lambda X, x: abs(X - x).prod(1)
)
manhattan.mistake(
    "You keep only the smallest gap. Every gap counts.", lambda X, x: abs(X - x).min(1)
)
manhattan.mistake(
    "You lose an axis when there is just one row or one feature, as `np.squeeze` does. Keep the "
    "table two-dimensional.",
    lambda X, x: abs(X - x).squeeze().sum(-1),
)
manhattan.mistake(
    "Gaps of equal size count only once. A set drops repeats.",
    lambda X, x: [sum(set(gaps)) for gaps in abs(X - x)],
)
