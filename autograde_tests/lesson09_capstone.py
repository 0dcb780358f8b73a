"""Kinds of case and known mistakes for lesson 09. Every apple here is synthetic."""

from itertools import combinations, product

import numpy as np
import pandas as pd

from knn_course.instructor.authoring.cases import Cases

HIDDEN_SEED = 730_518_264_907
HARMLESS_MUTANTS = {
    f"predict_use: model = make_pipeline(SimpleImputer({fill}), StandardScaler(), "
    f"KNNClassifier({k}))": "Any sound pipeline is right."
    for fill, k in [("strategy='median'", 6), ("strategy='median'", 8), ("", 7)]
}

MEASUREMENTS = ["mass_g", "sugar_pct", "acid_pct"]
FEATURES = [*MEASUREMENTS, "skin"]
USES = np.array(["cider", "cooking", "eating"])
SKINS = np.array(["russet", "green", "red"])  # The commonest for each use.
# Mass, sugar, acid and price. Only sugar parts cider from cooking, and only acid from eating.
MEANS = np.array([[170, 14.2, 0.88, 12], [190, 10.0, 0.92, 30], [180, 13.8, 0.40, 55]])
SPREADS = np.array([45, 0.8, 0.09, 2])
TWINS = 16


def orchard(rng, uses):
    """Tidy records of apples with these uses, given as positions in USES."""
    mass, sugar, acid, price = (MEANS[uses] + SPREADS * rng.normal(size=(len(uses), 4))).T
    skins = (uses + rng.choice(3, len(uses), p=[0.46, 0.27, 0.27])) % 3
    return pd.DataFrame(
        {
            "apple_id": 1001 + np.arange(len(uses)),
            "mass_g": mass.clip(60).round(),
            "sugar_pct": sugar.round(1),
            "acid_pct": acid.round(2),
            "skin": SKINS[skins],
            "price_pence": price.round().astype(int),
        }
    )


def misspelt(rng, table):
    styles = np.resize(np.array(["{0}"] * 4 + ["{1}", "{0} "]), len(table))
    pairs = zip(rng.permutation(styles), table["skin"])
    return table.assign(skin=[style.format(skin, skin.title()) for style, skin in pairs])


def with_gaps(rng, table):
    failed, blank, _ = np.split(rng.permutation(len(table)), [len(table) // 16, len(table) // 10])
    table = table.copy()
    table.loc[failed, "sugar_pct"] = -999
    table.loc[blank, "acid_pct"] = np.nan
    return table


# clean_table

clean = Cases("clean_table")


def few_apples(rng, rows, labelled=True):
    uses = rng.integers(0, 3, rows)
    return orchard(rng, uses).assign(**({"use": USES[uses]} if labelled else {}))


@clean.kind("Only the four features are kept, and every row stays in its place.", draws=3)
def columns_and_rows(rng, size):
    table = few_apples(rng, size + 1, labelled=size != 2)
    if size == 3:
        table = table.iloc[[3, 0, 0, 2, 1], ::-1].assign(waste_pct=rng.integers(1, 9, 5))
    return {"table": table}


@clean.kind("-999 in any measurement becomes NaN, and every other value stays.", draws=4)
def failed_readings(rng, size):
    if size == 4:  # A row and a column with no reading at all, and odd numbers that are not codes.
        table = few_apples(rng, 4)
        table["mass_g"] = [-999.0, 0, 999, -999]
        table["sugar_pct"] = [-999, -999, np.nan, -999]
        table["acid_pct"] = [-999, -0.015, -1000, 0.5]
        return {"table": table}
    table = few_apples(rng, 2 * size + 1)
    rows = rng.permutation(len(table))
    for row, column in zip(rows, ["sugar_pct", "acid_pct", "mass_g"][:size]):
        table.loc[row, column] = -999
    if size > 1:
        table.loc[rows[-1], "acid_pct"] = [np.nan, 0][size - 2]
    return {"table": table}


@clean.kind("`skin` is in lower case with no spaces at its ends, whatever the colour.", draws=3)
def spellings(rng, size):
    skins = [["Red", "green "], [" russet", "GREEN", " Red  "], ["Yellow", "dark red ", "red"]]
    return {"table": few_apples(rng, len(skins[size - 1])).assign(skin=skins[size - 1])}


TIDY = ".str.strip().str.lower()"
MARK = ".replace(-999, np.nan)"
CHOOSE = 'table[["mass_g", "sugar_pct", "acid_pct", "skin"]]'
clean.mistake(
    "The code -999 is still in your table. Do you look for exactly that number, without quotes, "
    "and keep the changed copy that pandas returns?",
    {MARK: ".copy()"},
)
clean.mistake(
    "Only `sugar_pct` has its -999s marked. Any of the three instruments can fail.",
    {MARK: '.replace({"sugar_pct": -999}, np.nan)'},
)
clean.mistake(
    "A reading of 0 has become NaN. Only -999 means that the instrument failed.",
    {MARK: ".replace([-999, 0], np.nan)"},
)
clean.mistake(
    "-999 has become 0, which is one more false reading. It has to become NaN.",
    {MARK: ".replace(-999, 0)"},
    {MARK: MARK + ".fillna(0)"},
)
clean.mistake(
    "Rows with a gap are dropped. Every apple needs a prediction, so every row has to stay.",
    {MARK: MARK + ".dropna()"},
    {MARK: MARK + "[(table != -999).all(axis=1)]"},
)
clean.mistake(
    "Repeated rows are dropped. Every row has to stay in its place.",
    {MARK: MARK + ".drop_duplicates()"},
)
clean.mistake(
    "The rows have been reordered, so they no longer line up with their labels.",
    {CHOOSE: f'table.sort_values("apple_id")[{FEATURES}]'},
    {MARK: MARK + '.sort_values("mass_g")'},
)
clean.mistake(
    "`skin` comes back as it went in. The `.str` methods return a new column, which you have "
    "to store in the table that you return.",
    {TIDY: ""},
)
clean.mistake("Spaces are left at the ends of `skin`.", {TIDY: ".str.lower()"})
clean.mistake("Capital letters are left in `skin`.", {TIDY: ".str.strip()"})
clean.mistake(
    "Spaces are removed from only one end of `skin`.",
    {".strip()": ".rstrip()"},
    {".strip()": ".lstrip()"},
)
clean.mistake(
    "Spaces inside a colour's name are removed too. Only those at the ends should go.",
    {".strip()": '.replace(" ", "")'},
)
clean.mistake(
    "`skin` is consistent, but not in lower case.",
    {".lower()": ".upper()"},
    {".lower()": ".title()"},
    {".lower()": ".capitalize()"},
)
clean.mistake(
    "Your code fails on a table with no `use` column, and new apples have none. Name the "
    "columns to keep, not those to drop.",
    {CHOOSE: 'table.drop(columns=["apple_id", "price_pence", "use"])'},
    {CHOOSE: f'table.drop(columns="use")[{FEATURES}]'},
)
clean.mistake(
    "`price_pence` is still in the table. It is set after the use is known, so it leaks the label.",
    {CHOOSE: f"table[{[*FEATURES, 'price_pence']}]"},
)
clean.mistake(
    "`apple_id` is still in the table. It says nothing about the apple.",
    {CHOOSE: f"table[{[*FEATURES, 'apple_id']}]"},
)
clean.mistake(
    "You pick the columns by position, so a table in another order gives the wrong ones. Use "
    "their names.",
    {CHOOSE: "table.iloc[:, 1:5]"},
)


# one_hot

encode = Cases("one_hot")
COLOURS = np.array(["amber", "brown", "green", "pink", "red", "russet", "yellow"])


def colours(rng, count):
    return np.sort(rng.choice(COLOURS, count, replace=False))


@encode.kind("Each row has a 1 in the column of its own category, and 0 elsewhere.", draws=4)
def every_category_present(rng, size):
    categories = colours(rng, size + 1)
    values = np.append(categories[::-1], rng.choice(categories, size))
    return {"values": values, "categories": categories.tolist()}


@encode.kind("The columns are exactly those of `categories`, in order, used or not.", draws=6)
def given_columns(rng, size):
    if size == 6:  # Names that contain one another, or differ only in a capital.
        name = str(rng.choice(COLOURS))
        categories = [f"{name}-gold", name, f"dark {name}", name.title()]
        return {"values": np.array([name, name.title(), name]), "categories": categories}
    categories = np.roll(colours(rng, size + 2), 1)
    if size == 1:
        values = categories[1:2]
    else:
        values = np.resize(rng.permutation(categories)[size % 2 :], size + 4 - 2 * (size == 4))
    return {"values": values, "categories": categories.tolist()}


@encode.kind("A value that is not one of the categories gets a row of zeros.", draws=5)
def unseen_values(rng, size):
    if size == 5:  # One category, and several near misses.
        name = str(rng.choice(COLOURS))
        return {"values": np.array([name, f"{name}-gold", f"{name} "]), "categories": [name]}
    categories = colours(rng, size + 1).tolist()
    stranger = ["blue", "white", f"dark {categories[0]}", categories[-1][:-1]][size - 1]
    return {"values": rng.permutation([*categories, stranger]), "categories": categories}


def marks(values, categories):
    return np.array([[value == category for category in categories] for value in values])


def by_position(position):
    return lambda v, c: np.eye(len(c))[[position(value, c) for value in v]]


encode.mistake(
    "The columns come from the values that turn up, not from `categories`. Two tables would "
    "get different columns.",
    lambda v, c: marks(v, np.unique(v)),
    lambda v, c: marks(v, list(dict.fromkeys(v))),
)
encode.mistake(
    "The columns are in alphabetical order. They have to follow the order of `categories`.",
    lambda v, c: marks(v, sorted(c)),
)
encode.mistake(
    "A category that no value uses has lost its column. It should be a column of zeros.",
    lambda v, c: marks(v, [category for category in c if category in v]),
)
encode.mistake(
    "Your code fails when a category is used by no value. That column should be all zeros.",
    lambda v, c: pd.get_dummies(v)[c],
)
encode.mistake(
    "A category that no value uses gets a column of NaN. It should be zeros.",
    lambda v, c: pd.get_dummies(v).reindex(columns=c),
)
encode.mistake(
    "Your code fails on a value that is not among the categories. It should get a row of zeros.",
    by_position(lambda value, c: c.index(value)),
    by_position(lambda value, c: {name: i for i, name in enumerate(c)}[value]),
    by_position(lambda value, c: np.flatnonzero(np.array(c) == value)[0]),
)
encode.mistake(
    "An unseen value is counted as the first category. It should get a row of zeros.",
    by_position(lambda value, c: c.index(value) if value in c else 0),
)
encode.mistake(
    "An unseen value is counted as the last category (position -1 is the last column). It "
    "should get a row of zeros.",
    by_position(lambda value, c: c.index(value) if value in c else -1),
)
encode.mistake(
    "An unseen value loses its row. It keeps its place, as a row of zeros.",
    lambda v, c: marks([value for value in v if value in c], c),
)
encode.mistake(
    "An unseen value gets a column of its own. It should get a row of zeros.",
    lambda v, c: marks(v, list(dict.fromkeys([*c, *v]))),
)
encode.mistake(
    "Part of a name counts as a match. Between strings, `in` looks for a piece of text.",
    lambda v, c: [[category in value for category in c] for value in v],
    lambda v, c: [[value in category for category in c] for value in v],
)
encode.mistake(
    "You return each value's position among the categories. That is one number a value, with "
    "a false order. Each value needs a whole row.",
    lambda v, c: [c.index(value) for value in v],
    lambda v, c: [c.index(value) if value in c else -1 for value in v],
    lambda v, c: [c.index(value) if value in c else 0 for value in v],
)
encode.mistake(
    "All the rows are alike, with a 1 for every category that turns up anywhere. Do they share "
    "one list, or do you mark whole columns?",
    lambda v, c: [marks(v, c).any(axis=0)] * len(v),
)
encode.mistake(
    "Each row keeps the 1s of the rows before it. Start every row from zeros.",
    lambda v, c: np.maximum.accumulate(marks(v, c)),
)
encode.mistake(
    "A value that repeats is marked only the first time.",
    lambda v, c: marks(v, c) & (marks(v, c).cumsum(axis=0) == 1),
)
encode.mistake(
    "Only the first row is filled in. Is `return` inside a loop?",
    lambda v, c: marks(v, c) * (np.arange(len(v)) == 0)[:, None],
)
encode.mistake(
    "Only the first column is filled in. Is `return` inside a loop?",
    lambda v, c: marks(v, c) * (np.arange(len(c)) == 0),
)
encode.mistake("The 0s and 1s are the wrong way round.", lambda v, c: ~marks(v, c))
encode.mistake(
    "One category has no column. For distances, every category needs its own.",
    lambda v, c: marks(v, c[1:]),
    lambda v, c: marks(v, c[:-1]),
)
encode.mistake(
    "An unseen value gets the 1 of the value before it. It should get a row of zeros.",
    lambda v, c: (
        pd.DataFrame(marks(v, c) * 1.0).where(pd.Series(np.isin(v, c)), axis=0).ffill().fillna(0)
    ),
)
encode.mistake(
    "An unseen value ends your loop, so the values after it are never marked.",
    lambda v, c: marks(v, c) * np.isin(v, c).cumprod()[:, None],
)
encode.mistake(
    "You mark a match with the category's position. Every mark is 1.",
    lambda v, c: marks(v, c) * np.arange(len(c)),
)
encode.mistake(
    "Your 1s are one column out. Positions start at 0, for categories as for columns.",
    lambda v, c: np.roll(marks(v, c), -1, axis=1),
)
encode.mistake(
    "You look values up as if `categories` were sorted, as `np.searchsorted` does. It need not be.",
    by_position(lambda value, c: np.searchsorted(c, value)),
)
encode.mistake(
    "Your 1s are in the wrong cells. `reshape` refills a table in reading order: it does not turn "
    "rows into columns.",
    lambda v, c: marks(v, c).T.reshape(len(v), -1),
)
encode.mistake(
    "Your rows and columns are mixed up. A value has a row, and a category a column.",
    lambda v, c: marks(v, c).T[np.ix_(range(len(v)), range(len(c)))],
)
encode.mistake(
    "You make a row for each different value. Every one of `values` needs a row, in its own place.",
    lambda v, c: marks(np.unique(v), c),
    lambda v, c: marks(dict.fromkeys(v), c),
)


# predict_use

pipeline = Cases("predict_use")


def borderline(rng, count):
    """Apples halfway from cider to another use, whose predictions the least influence can tip."""
    table = orchard(rng, np.zeros(count, int))
    halfway = (MEANS[0] + MEANS[1 + np.arange(count) % 2]) / 2
    return table.assign(
        apple_id=1120,
        price_pence=30,
        sugar_pct=rng.normal(halfway[:, 1], 0.15).round(1),
        acid_pct=rng.normal(halfway[:, 2], 0.015).round(2),
    )


def twins(rng, respect):
    """Two tables of the same apples, which differ in one respect."""
    if respect in MEASUREMENTS:
        cider = orchard(rng, np.zeros(TWINS, int))
        other = {"sugar_pct": 10, "acid_pct": 0.4}
        return cider, cider.assign(**{respect: other[respect]})
    table = borderline(rng, TWINS)
    if respect == "nothing":
        return table, table
    if respect == "gap":
        lost = np.resize(MEASUREMENTS, TWINS)[:, None] == table.columns.to_numpy(dtype=str)
        lost[1] = table.columns.isin(MEASUREMENTS)
        lost[[0, -1]] = False  # So that twins have the same rows around them, too.
        return table.mask(lost), table.mask(lost, -999)
    column, *values = {
        "apple_id": ("apple_id", 1005, 1235),
        "price_pence": ("price_pence", 12, 55),
        "spelling": ("skin", table["skin"], " " + table["skin"].str.upper() + " "),
    }[respect]
    return [table.assign(**{column: value}) for value in values]


def delivery(rng, respects, names=USES):
    """A register, new apples with twins after them, and what the judge knows about those."""
    known, unknown = np.repeat([0, 1, 2], 80), rng.permutation(np.repeat([0, 1, 2], 50))
    train, new = misspelt(rng, orchard(rng, known)), misspelt(rng, orchard(rng, unknown))
    if "gap" in respects:
        train, new = with_gaps(rng, train), with_gaps(rng, new)
    new = new.assign(apple_id=new["apple_id"] + 1000, price_pence=0)
    facts = {"use": names[unknown]}
    for respect in ["nothing", "apple_id", "price_pence", "sugar_pct", "acid_pct", *respects]:
        facts[respect] = len(new) + np.arange(2 * TWINS).reshape(2, -1).T
        new = pd.concat([new, *twins(rng, respect)], ignore_index=True)
    return {"train": train.assign(use=names[known]), "new": new}, facts


@pipeline.kind("Accuracy is at least 0.80, with the labels that `train` uses.", draws=1)
def complete_records(rng, size):
    return delivery(rng, [], names=rng.permutation(["Juice", "pie", "table fruit"]))


@pipeline.kind("Accuracy is at least 0.80, despite gaps and odd spellings.", draws=1)
def messy_records(rng, size):
    return delivery(rng, ["gap", "spelling"])


@pipeline.kind("Nothing is learnt from `new`, which may hold other skin colours.", draws=1)
def odd_delivery(rng, size):
    inputs, facts = delivery(rng, ["gap"], names=rng.permutation(["press", "bake", "shop"]))
    same = borderline(rng, 3 * TWINS).assign(skin="red")  # So `later` lacks two known colours.
    same.loc[::8, "sugar_pct"] = same.loc[1::8, "acid_pct"] = same.loc[2::3, "mass_g"] = np.nan
    crab_apples = orchard(rng, np.ones(72, int))
    crab_apples = crab_apples.assign(mass_g=20.0, sugar_pct=8, acid_pct=2.5, skin="amber")
    # Shuffled, so that filling a gap from the rows beside it shows too.
    places = rng.permutation(len(same) + len(crab_apples))
    later = pd.concat([same, crab_apples]).iloc[places.argsort()].reset_index(drop=True)
    positions = [np.arange(len(same)), len(same) + places[: len(same)]]
    facts["company"] = len(inputs["new"]) + np.column_stack(positions)
    inputs["new"] = pd.concat([inputs["new"], same], ignore_index=True)
    return inputs | {"later": later}, facts


pipeline.mistake(
    "Your code works on complete records and fails when a measurement is missing. A distance "
    "needs every number: are the gaps in both tables filled before the search?",
    {'SimpleImputer(strategy="median"), ': ""},
)
pipeline.mistake(
    "Your code fails only on a delivery with a skin colour that `train` does not have, and "
    "without some that it has. The columns must be fixed by `train`, whichever colours turn up.",
    {", skins)": ', sorted(set(clean["skin"])))'},
    {", skins)": ', [{s: s for s in skins}[s] for s in sorted(set(clean["skin"]))])'},
)
pipeline.mistake(
    "Your code fails when the uses have other names. Take the labels from `train`.",
    {'train["use"].to_numpy()': f'[u for u in train["use"] if {USES.tolist()}.index(u) >= 0]'},
)


# mended_study

study = Cases("mended_study")
FAULTS = {
    "the target is among the features": {"table.drop(columns=target)": "table"},
    "the test rows overlap the other rows": {"test = rows[3 * n // 4 :]": "test = rows[n // 4 :]"},
    "the test rows are used to choose k": {"error(k, validation)": "error(k, test)"},
    "the scaler learns from other rows too": {"fit(X[train])": "fit(X)"},
}
LEAK, OVERLAP, PEEK, SCALE_ON_ALL = FAULTS.values()


def report(X, y, ks, leak=False, overlap=False, peek=False, scale_on_all=False, **other):
    """A study's (k, squared error) with these FAULTS, or None if rounding could decide it.

    `other` can give other `validation` rows, another `scale`, or another `power` of the errors.
    """
    n = len(y)
    train, test = slice(n // 2), slice(n // 4 if overlap else 3 * n // 4, n)
    validation = other.get("validation", slice(n // 2, 3 * n // 4))
    X = np.column_stack([X, y]) if leak else X
    Z = X / other.get("scale", (X if scale_on_all else X[train]).std(axis=0))
    distances = np.linalg.norm(Z[:, None] - Z[train], axis=2)
    ranked = y[distances.argsort(axis=1)]
    errors = abs(np.array([ranked[:, :k].mean(axis=1) - y for k in ks])) ** other.get("power", 2)
    choosing = errors[:, test if peek else validation].mean(axis=1)
    if min(np.diff(np.sort(v)).min(initial=1) for v in (distances, choosing)) < 1e-6:
        return None
    return ks[choosing.argmin()], errors[choosing.argmin(), test].mean().round(4)


def shows_every_fault(X, y, ks):
    """Whether each fault that can matter here changes the report, whichever others remain."""
    n, middle = len(y), len(ks) // 2
    honest, peeking = report(X, y, ks), report(X, y, ks, peek=True)
    if not (honest and peeking):
        return False
    # The middle two ks win on validation and on test rows, which tells wrong choices apart.
    if middle and [honest[0], peeking[0]] != ks[middle - 1 : middle + 1]:
        return False
    strays = [slice(0, 3 * n // 4), slice(n // 3, 3 * n // 4), slice(n // 2, n)]
    if middle > 1 and winner(X, y, ks[middle:]) != ks[-1]:
        return False  # A k that beats the one before it need not be the best.
    if middle > 1 and any(report(X, y, ks, validation=rows) == honest for rows in strays):
        return False
    reports = {on: report(X, y, ks, *on) for on in product([False, True], repeat=4)}
    can_matter = np.flatnonzero([True, True, len(ks) > 1, X.shape[1] > 1])
    return all(reports.values()) and all(
        reports[on] != reports[(*on[:i], not on[i], *on[i + 1 :])]
        for on in reports
        for i in can_matter
    )


def winner(X, y, ks, **faults):
    return (report(X, y, ks, **faults) or [None])[0]


def last_k_wins(X, y, ks):
    """Whether the error rises before it falls to its lowest, and only the RMSE picks that k."""
    chosen = winner(X, y, ks)
    return (
        chosen == ks[-1]
        and winner(X, y, ks[:2]) == ks[0]
        and all(winner(X, y, ks, **fault) in ks[:-1] for fault in [{"power": 1}, {"peek": True}])
        and all(report(X, y, ks, *on) for on in product([False, True], repeat=4))
    )


def scaling_decides_k(X, y, ks):
    """Whether the wrong scaling picks the other k, though the wrong rows do not."""
    return (
        winner(X, y, ks, scale_on_all=True) == winner(X, y, ks, scale=1) == ks[0]
        and winner(X, y, ks) == winner(X, y, ks, peek=True) == ks[1]
        and all(report(X, y, ks, *on) for on in product([False, True], repeat=4))
    )


def patients(rng, rows, features, ks, place, suits=shows_every_fault, unit=1):
    """A table with its target in column number `place`."""
    while True:
        Z = rng.normal(size=(rows, features))
        X = (Z * [10, 1, 100][:features] + 50).round(2)
        X[:, 2:] = X[:, 2:].round()
        y = (unit * (100 + 20 * Z.sum(axis=1) + rng.normal(0, 25, rows))).round(1)
        if suits(X, y, ks):
            table = pd.DataFrame(X, columns=["a", "old_score", "c"][:features])
            if "c" in table:
                table["c"] = table["c"].astype(int)
            target = "progression" if rows == 8 else "score"
            table.insert(place, target, y)
            return {"table": table, "target": target, "ks": ks}


@study.kind("The target is not a feature, and the test rows are the last quarter.", draws=2)
def columns_and_parts(rng, size):
    return patients(rng, 4 + 4 * size, 1, [size + 1], place=2 - size)


@study.kind("k is chosen on the validation rows.", draws=3)
def choice_of_k(rng, size):
    if size == 3:
        return patients(rng, 20, 1, [6, 1, 3], place=1, suits=last_k_wins, unit=1000)
    return patients(rng, 8 + 8 * size, 1, [[1, 4], [2, 4, 7, 12]][size - 1], place=1)


@study.kind("Every feature is used, and scaled by the training rows alone.", draws=2)
def scaling(rng, size):
    if size == 1:
        return patients(rng, 16, 2, [2, 3], place=2, suits=scaling_decides_k)
    return patients(rng, 80, 3, [4], place=3)


for count, left in enumerate(
    ["One fault is", "Two faults are", "Three faults are", "All four are"]
):
    for faults in combinations(FAULTS, count + 1):
        study.mistake(
            f"{left} left. Your numbers are what comes out when {faults[0]}.",
            {old: new for fault in faults for old, new in FAULTS[fault].items()},
        )


def slip(says, *edits, beside=(LEAK, OVERLAP, PEEK, SCALE_ON_ALL)):
    """A mistake made while mending: alone, or beside one fault that is still to be mended.

    `beside` leaves out a fault that would hide the mistake, or make `says` untrue.
    """
    for edit, fault in product(edits, [{}, *beside]):
        if not any(a in b or b in a for a, b in product(fault, edit)):
            study.mistake(says, edit | fault)


slip(
    "You report the error on the validation rows. They chose k, so they flatter it.",
    {"error(best, test)": "error(best, validation)"},
    {"test = rows[3 * n // 4 :]": "test = validation"},
    beside=[LEAK, SCALE_ON_ALL],
)
slip(
    "You report the error on the training rows, each of which is its own neighbour.",
    {"error(best, test)": "error(best, train)"},
    beside=[LEAK, PEEK, SCALE_ON_ALL],
)
slip(
    "You choose the smallest k. Is each k scored on the validation rows alone? A training row is "
    "its own nearest neighbour.",
    {"error(k, validation)": "error(k, train)"},
    beside=[OVERLAP, SCALE_ON_ALL],
)
slip(
    "You choose the k with the largest error. RMSE is better when it is lower.",
    {"argmin": "argmax"},
    beside=[SCALE_ON_ALL],
)
slip(
    "Your test rows are the whole second half, which includes the validation rows.",
    {"test = rows[3 * n // 4 :]": "test = rows[n // 2 :]"},
)
slip(
    "Your test rows are the first quarter, which the model was trained on.",
    {"test = rows[3 * n // 4 :]": "test = rows[: n // 4]"},
)
slip(
    "The features are not standardised.",
    {"StandardScaler()": "StandardScaler(with_std=False)"},
    beside=[LEAK, OVERLAP, PEEK],
)
study.mistake(
    "The scaler learns from rows other than the training rows.",
    {"fit(X[train])": "fit(X[validation])"},
    {"fit(X[train])": "fit(X[test])"},
    {"fit(X[train])": "fit(X[: 3 * n // 4])"},
)
slip(
    "Each part is standardised by its own mean and deviation. Use the training rows' for all.",
    {"predict(Z[part])": "predict(StandardScaler().fit_transform(X[part]))"},
)
slip(
    "You take the target to be the last column. It is the one that `target` names.",
    {"table.drop(columns=target)": "table.iloc[:, :-1]"},
)
study.mistake(
    "The final model learns from the validation rows too. The methods keep to the training rows.",
    {
        "error(best, test)": "root_mean_squared_error(y[test], KNNRegressor(best)"
        ".fit(Z[: test[0]], y[: test[0]]).predict(Z[test]))"
    },
)
study.mistake(
    "The model learns from every row, including those that it is scored on.",
    {"fit(Z[train], y[train])": "fit(Z, y)"},
)
study.mistake(
    "You return the position of the best k in `ks`, not k itself.",
    {"return best,": "return ks.index(best),"},
)
slip(
    "The RMSE is that of the last k in `ks`, not of the k that you chose.",
    {"error(best, test)": "error(ks[-1], test)"},
)
slip(
    "Your test rows are off by one row. They are exactly the last quarter.",
    {"rows[3 * n // 4 :]": "rows[3 * n // 4 : -1]"},
    {"rows[3 * n // 4 :]": "rows[3 * n // 4 + 1 :]"},
    {"rows[3 * n // 4 :]": "rows[3 * n // 4 - 1 :]"},
)
study.mistake(
    "Your code works only when the target is called `progression`. Use the argument `target`.",
    {"columns=target": 'columns="progression"'},
)
study.mistake(
    "The validation and test rows have swapped jobs. The third quarter chooses k, and the last "
    "gives the RMSE.",
    {"error(k, validation)": "error(k, test)", "error(best, test)": "error(best, validation)"},
)
slip(
    "Your test rows are the first three quarters, most of which the model was trained on.",
    {"test = rows[3 * n // 4 :]": "test = rows[: 3 * n // 4]"},
)
slip(
    "You report the lowest test error of any k. Report that of the k that you chose.",
    {"error(best, test)": "min(error(k, test) for k in ks)"},
    beside=[SCALE_ON_ALL],
)
slip(
    "You take the target to be the first column. It is the one that `target` names.",
    {"table.drop(columns=target)": "table.iloc[:, 1:]"},
)
study.mistake(
    "Your training rows are not the first half of the table.",
    {"rows[: n // 2]": "rows[: 3 * n // 4]"},
    {"rows[: n // 2]": "rows[: n // 2 + 1]"},
    {"rows[: n // 2]": "rows[: n // 2 - 1]"},
)
study.mistake(
    "The model is fitted to rows other than the training rows.",
    {"fit(Z[train], y[train])": "fit(Z[part], y[part])"},
    {"fit(Z[train], y[train])": "fit(Z[validation], y[validation])"},
)
study.mistake(
    "The model is fitted and scored in different units. Both need the standardised features.",
    {"predict(Z[part])": "predict(X[part])"},
    {"fit(Z[train]": "fit(X[train]"},
)
study.mistake(
    "You shuffle the rows. They are already in random order, so cut them as they stand.",
    *[
        {"np.arange(n)": f"np.random.{generator}({seed}).permutation(n)"}
        for generator, seed in product(["default_rng", "RandomState"], [0, 42])
    ],
)
study.mistake(
    "The test rows are used to choose k, along with the validation rows.",
    {"error(k, validation)": "error(k, rows[n // 2 :])"},
)
study.mistake(
    "The training rows help to choose k, which favours the smallest k. Each is its own neighbour.",
    {"error(k, validation)": "error(k, rows[: 3 * n // 4])"},
)
study.mistake(
    "You weight the neighbours by distance. Keep the regressor's uniform weights.",
    {"KNNRegressor(k)": 'KNNRegressor(k, weights="distance")'},
)
study.mistake(
    "The regressor never gets the k that you are trying.",
    {"KNNRegressor(k)": "KNNRegressor()"},
)
study.mistake(
    "You measure the mean absolute error. The methods ask for the RMSE.",
    {"root_mean_squared_error(": "(lambda a, b: abs(a - b).mean())("},
)
study.mistake(
    "You scale each feature by its range. The methods use its mean and deviation.",
    {"StandardScaler().fit(X[train]).transform(X)": "X / np.ptp(X[train], axis=0)"},
)
study.mistake(
    "You use the position of the best k in `ks` as if it were k.",
    {
        "best = ks[np.argmin([error(k, validation) for k in ks])]": (
            "best = 1 + np.argmin([error(k, validation) for k in ks])"
        )
    },
)
