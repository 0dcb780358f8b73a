# %% [markdown]
# # Lesson 2: Store, search, vote
#
# You are on an island in Antarctica, holding a penguin and a pair of callipers. Its bill is 46.8 mm long and 16.1 mm deep. Which species is it?
#
# You have a notebook of penguins that an expert has already identified, so you can use **k-nearest neighbours** (kNN): *store* the known penguins, *search* for the $k$ most similar, and let them *vote*. Today you will see how well that works on real data, and build a classifier that gives the same answers as scikit-learn's.
#
# **You will learn** to
#
# - test a model fairly, on rows that it has not seen;
# - turn votes into probabilities;
# - read a decision boundary, and see what $k$ does to it;
# - write a Python class with `fit`, `predict_proba`, `predict` and `score`.
#
# **Time:** about 75 minutes. The start of section 6 is a good place for a break.
#
# **You need** the ideas of lesson 1, but none of its code. You do not need to have written a class before.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial import KDTree, Voronoi, voronoi_plot_2d
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import KNNClassifier, check, datasets, hint, plots, widgets  # noqa: F401

plots.use_style()

# %% [markdown]
# ## 1. Meet the penguins
#
# Kristen Gorman and the Palmer Station Long Term Ecological Research programme recorded 344 penguins of three species. We will use two features: the length of the bill, and its depth from top to bottom.

# %%
penguin_table = datasets.penguin_table()
penguin_table[["species", "bill_length_mm", "bill_depth_mm"]].head()

# %% [markdown]
# Row 3 says `NaN`, "not a number": that bird's bill was not measured. There is no distance to a missing value, so we drop the two such rows and keep 342.

# %%
bills = datasets.penguin_bills()
feature_names = bills.feature_names

ax = plots.scatter(bills.X, bills.y, feature_names, title=f"{len(bills.y)} penguins")
plots.show(
    ax,
    "Bill depth against bill length. The three species form three clusters that touch at "
    "their edges.",
)

# %% [markdown]
# Each mark is one penguin. Adelie bills are short and deep, Gentoo bills are long and shallow, and Chinstrap bills are long and deep. Birds that are close on the page are usually the same species, which is just what kNN needs. Expect trouble where the clusters touch.
#
# ## 2. A fair test
#
# A model's **accuracy** is the fraction of its predictions that are right. In code it is called `score`. The tempting way to measure it is to store all the penguins, and then ask about those same penguins.

# %% [markdown] tags=["practice"]
# **Practice 1.** We store all 342 penguins, and predict each of them with $k = 1$. What accuracy do we get? Pick an answer, run the next cell, then click your choice.
#
# <details><summary>A. About one third</summary>Not quite. That is what blind guessing among three species would get. Think about which stored penguin is nearest to each query.</details>
# <details><summary>B. About 0.95, because the clusters touch</summary>Not quite. That would be a fair guess for new penguins. But each of these queries is already in the store.</details>
# <details><summary>C. Exactly 1</summary>Right. Each penguin finds itself, at distance 0, and copies its own label. We have tested memory, and learnt nothing about new birds.</details>

# %%
memory_score = KNNClassifier(n_neighbors=1).fit(bills.X, bills.y).score(bills.X, bills.y)
print(memory_score)

# %% [markdown]
# That was an exam with the answers on the desk. For a fair test, we **hold out** some penguins. We shuffle the rows, store 80% as the **training set**, and keep 20% aside as the **test set**. The split is **stratified**: each species has about the same share of both sets. It uses a fixed seed, so your numbers will match the text.

# %%
train, test = bills.split(test_size=0.2, random_state=42)

print(len(train.y), "training rows and", len(test.y), "test rows")
for species in np.unique(bills.y):
    print(f"{species:10} {sum(train.y == species):4} {sum(test.y == species):4}")

# %% [markdown]
# One more preparation. Bill length varies much more than bill depth, so it would have more say in every distance. `StandardScaler` puts the two on an equal footing, by measuring each in standard deviations from its mean. It learns those from the training rows only, because the test rows stand for birds that we have not met yet. Lesson 3 is all about this step. For now, `Z` means "scaled `X`".

# %%
scaler = StandardScaler().fit(train.X)
Z_train, Z_test = scaler.transform(train.X), scaler.transform(test.X)

uniform = KNNClassifier(n_neighbors=5).fit(Z_train, train.y)
weighted = KNNClassifier(n_neighbors=5, weights="distance").fit(Z_train, train.y)
print(f"equal votes:           {uniform.score(Z_test, test.y):.3f}")
print(f"votes weighted by 1/d: {weighted.score(Z_test, test.y):.3f}")

# %% [markdown]
# Both kinds of vote get 66 of the 69 unseen penguins right, an accuracy of 0.957.
#
# ## 3. Look inside a prediction
#
# A kNN model can always show you its evidence. Here are the training rows nearest to test row 0. The distances are in scaled units.

# %%
uniform.explain(Z_test[0]).set_index("row").round(3)

# %% [markdown]
# Five Adelies, all very close: an easy case. The contested cases teach us more, so let us zoom in on three of those too.


# %%
def draw_close_up(ax, row, k):
    """Draw a test penguin and its neighbours, with the axes stretched as the scaler does."""
    (distances,), (rows,) = uniform.kneighbors(Z_test[[row]], n_neighbors=len(Z_train))
    reach = max(0.45, 1.1 * distances[k - 1])
    near = train.rows(rows[distances < 1.5 * reach])
    plots.neighbours(
        near.X, near.y, feature_names, test.X[row], range(k), ax=ax, classes=train.y, legend=False
    )
    left, bottom = test.X[row] - reach * scaler.scale_
    right, top = test.X[row] + reach * scaler.scale_
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect=scaler.scale_[0] / scaler.scale_[1])


fig, axes = plt.subplots(2, 2, figsize=(7.6, 7.4))
for ax, row in zip(axes.flat, [0, 7, 55, 63]):
    draw_close_up(ax, row, 5)
    ax.set_title(
        f"test row {row}: truly {test.y[row]}\npredicted {uniform.predict(Z_test[[row]])[0]}"
    )
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=5)
plots.show(
    fig,
    "Four test penguins joined to five neighbours each. Row 0 has only Adelie neighbours."
    " Rows 7, 55 and 63 have a mixture of Chinstrap and Gentoo.",
)

# %% [markdown]
# In each panel the star is the test penguin, and the lines lead to its five voters. Rows 7, 55 and 63 lie where Chinstraps and Gentoos mingle, and each vote is three to two. The majority is wrong for rows 7 and 55. It is right for row 63, the penguin that you were holding at the start: a Gentoo.
#
# ## 4. From votes to probabilities
#
# A bare label hides the difference between five to nil and three to two. It is more honest to report each class's **share of the vote**, as an estimate of its probability. If neighbour $i$ has weight $w_i$, then
#
# $$P(\text{class } c) = \frac{\text{total weight of the neighbours in class } c}{w_1 + w_2 + \dots + w_k}$$
#
# With uniform weights every $w_i$ is 1, so three votes in five make 0.6. With distance weights, $w_i = 1/d_i$. The method `predict_proba` gives these shares, one column for each class in `classes_`.

# %%
print(uniform.classes_)
print(uniform.predict_proba(Z_test[[0, 7, 55, 63]]))

# %% [markdown]
# Every row adds up to 1. A species with no votes keeps its column, with a 0 in it, so a column always means the same thing.

# %% [markdown] tags=["practice"]
# **Practice 2.** Test row 63 has two Chinstrap neighbours, at distances 0.20 and 0.25, and three Gentoos, at 0.26, 0.31 and 0.31. Gentoo's share is 0.6. What happens to it with weights of $1/d$?
#
# <details><summary>A. It stays at 0.6</summary>Not quite. It is still three birds in five, but a share is now a fraction of the weight, and the nearer birds weigh more.</details>
# <details><summary>B. It falls, but Gentoo still wins</summary>Right. The Chinstraps weigh about 5 + 4 = 9, and the Gentoos about 3.8 + 3.2 + 3.2 = 10.2. Gentoo's share falls to 0.53.</details>
# <details><summary>C. It falls so far that Chinstrap wins</summary>Not quite. The two nearest birds are Chinstraps, but they are not near enough to outweigh three Gentoos.</details>

# %%
print(weighted.predict_proba(Z_test[[63]]).round(2))
weighted.explain(Z_test[63]).set_index("row").round(2)

# %% [markdown]
# To work out a share, you need the entries of one array that go with certain entries of another. A comparison makes a **mask** of `True` and `False`, and a mask in square brackets keeps the entries where it is `True`.

# %%
fish = np.array(["cod", "eel", "cod", "ray"])
kilograms = np.array([2.0, 0.5, 3.0, 6.0])
is_heavy = kilograms > 2.5

print("a mask:               ", is_heavy)
print("what it keeps:        ", fish[is_heavy])
print("masks work on words:  ", fish == "cod")
print("the sum of no entries:", np.sum([]))

# %% [markdown]
# ### Exercise 1: shares of the vote (4 points)
#
# Write `vote_probabilities(labels, weights, classes)`. All three are NumPy arrays.
#
# - `labels` and `weights` have one entry for each neighbour. Labels can be strings or any integers. Weights can be integers, tiny or 0, but are never all 0.
# - `classes` lists every possible label, not always in sorted order.
# - Return one share for each class, **in the order of `classes`**. The shares add up to 1, and a class with no neighbour gets 0.
#
# For example, labels `["owl", "auk", "owl"]`, weights `[1, 2, 5]` and classes `["auk", "emu", "owl"]` give `[0.25, 0, 0.75]`.
#
# In all four exercises, leave the arguments unchanged, do not round, and do not hand the work to scikit-learn or `knn_course`.


# %% nbgrader={"grade": false, "grade_id": "vote_probabilities", "locked": false, "schema_version": 3, "solution": true, "task": false}
def vote_probabilities(labels, weights, classes):
    """Return each class's share of the total weight, in the order of classes."""
    ### BEGIN SOLUTION
    totals = np.array([weights[labels == name].sum() for name in classes])
    return totals / totals.sum()
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_vote_probabilities", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("vote_probabilities", vote_probabilities)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("vote_probabilities", vote_probabilities)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("vote_probabilities")

# %% [markdown]
# Now watch the shares move. This figure runs your `vote_probabilities` once it is written (run the cell again when it is).


# %%
def draw_shares(axes, row, k, weights):
    voter = KNNClassifier(k, weights=weights).fit(Z_train, train.y)
    ballot = voter.explain(Z_test[row])
    shares, note = widgets.attempt(
        vote_probabilities,
        np.array(ballot["label"], dtype=str),
        np.array(ballot["weight"]),
        voter.classes_,
        expected=voter.predict_proba(Z_test[[row]])[0],
        name="vote_probabilities",
    )
    draw_close_up(axes[0], row, k)
    axes[0].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, labelspacing=0.9)
    axes[1].bar_label(axes[1].bar(voter.classes_, shares, color=plots.COLOURS), fmt="%.2f")
    axes[1].set(xlabel="species", ylabel="share of the vote", ylim=(0, 1.08))
    return f"Test row {row} is truly {test.y[row]}.{note}"


widgets.live(
    draw_shares,
    "A test penguin joined to its neighbours, beside each species' share of their vote.",
    panels=(3, 2),
    row=widgets.choice("test row", [0, 7, 22, 55, 63], start=63),
    k=widgets.slider("neighbours, k", range(1, 26), start=5),
    weights=widgets.choice("weights", ["uniform", "distance"]),
)

# %% [markdown]
# The voters are on the left, and their shares on the right. Slide $k$ down to 1. The model is now completely sure that row 63 is a Chinstrap, and it is wrong. A share tells you how far the neighbours agree. It is no guarantee.
#
# ## 5. A map of every prediction
#
# With two features we can ask the model about every point of the plane, and tint each point by the answer. The lines where the tint changes are the **decision boundary**. Below, `make_pipeline` joins the scaler to the classifier, so that we can ask, and draw, in millimetres.


# %%
def penguin_model(k, weights="uniform"):
    """A fitted classifier that takes bills in millimetres, and scales them itself."""
    return make_pipeline(StandardScaler(), KNNClassifier(k, weights=weights)).fit(train.X, train.y)


def draw_map(ax, model, title):
    plots.decision_boundary(
        model, train.X, train.y, feature_names, ax=ax, legend=False, resolution=200
    )
    ax.set_title(f"{title}: test accuracy {model.score(test.X, test.y):.3f}")


fig, axes = plt.subplots(2, 2, figsize=(9.6, 7.4))
for ax, (k, mode) in zip(
    axes.flat, [(1, "uniform"), (5, "uniform"), (25, "uniform"), (5, "distance")]
):
    draw_map(ax, penguin_model(k, mode), f"k = {k}, {mode}")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)
plots.show(
    fig,
    "Four maps of the predicted species. The boundary is ragged at k = 1, smoother at k ="
    " 5 and smoothest at k = 25. Distance weights make it a little rougher again.",
)

# %% [markdown]
# The marks are the training penguins. A mark on another species' tint is a bird that the model would get wrong.
#
# - At **k = 1** the boundary is ragged. It bends round every stray penguin.
# - At **k = 5** the strays are outvoted, and at **k = 25** the boundary is smoother still.
# - With **distance weights**, a stray wins the vote right beside itself, so the boundary is a little rougher again. Every mark now sits on its own tint, though some of those patches are too small to see.
#
# The maps differ much more than the scores: 0.942 against 0.957 is one penguin in 69. That is too little to choose $k$ by. Lesson 4 shows a sound way.
#
# ### The two extremes
#
# With $k = 1$, each training row owns all the points that are nearer to it than to any other row. That territory is called its **Voronoi cell**. Here are the cells of just 20 penguins.

# %%
few_Z, few_y = Z_train[:20], train.y[:20]
scaled_names = ["bill length (standard deviations)", "bill depth (standard deviations)"]

fig, ax = plt.subplots(figsize=(6.4, 4.5))
plots.decision_boundary(
    KNNClassifier(1).fit(few_Z, few_y), few_Z, few_y, scaled_names, ax=ax, legend=False
)
limits = ax.axis()
voronoi_plot_2d(Voronoi(few_Z), ax, show_points=False, show_vertices=False, line_alpha=0.5)
ax.axis(limits)
ax.set(aspect="equal", title="k = 1: one cell for each penguin")
ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
plots.show(
    fig, "Twenty penguins, each in a cell with straight walls, tinted by that penguin's species."
)

# %% [markdown]
# Every wall is exactly halfway between two penguins (the dashed walls run on for ever). The decision boundary is made of the walls that separate different species. That is why the $k = 1$ map is all straight pieces and corners. Now for the other extreme.

# %% [markdown] tags=["practice"]
# **Practice 3.** The training set has 121 Adelies, 54 Chinstraps and 98 Gentoos. What does the map look like with $k = 273$ and uniform weights?
#
# <details><summary>A. One colour everywhere</summary>Right. Every query has the same 273 voters, so Adelie always wins. The accuracy, 0.435, is just the share of Adelies in the test set: the baseline that any useful model has to beat.</details>
# <details><summary>B. Three regions with very smooth borders</summary>Not quite. A larger k does smooth the borders at first. But when every row votes equally, the query's position no longer matters at all.</details>
# <details><summary>C. Two regions, with no Chinstrap</summary>Not quite. That does happen on the way, at k = 201 for instance. By 273 the Gentoos are always outvoted too.</details>

# %%
everyone = penguin_model(273)
print("species ever predicted:", np.unique(everyone.predict(test.X)))
print(f"test accuracy: {everyone.score(test.X, test.y):.3f}")

# %% [markdown]
# Travel between the two extremes yourself. (The `metric` menu offers other ways to measure distance, which lesson 3 explains.)

# %%
widgets.explore_boundary(train, test)

# %% [markdown]
# With uniform weights, watch which region is the first to vanish as $k$ grows. It is the Chinstraps': the smallest class is the easiest to outvote.
#
# ### A query that equals a training row
#
# Its distance to that row is 0, and $1/0$ is no use as a weight. So with distance weights, **exact matches are the only voters**.

# %% [markdown] tags=["practice"]
# **Practice 4.** Training row 210 is a Chinstrap whose four nearest companions are all Adelies. We use that very row as a query, with $k = 5$. What share does Chinstrap get?
#
# <details><summary>A. 1 with either kind of weights</summary>Not quite. With uniform weights an exact match has one vote in five, like any other neighbour.</details>
# <details><summary>B. 0 with either kind of weights</summary>Not quite. The model does not know that the query is a training row, so it does not leave that row out. It is the nearest neighbour.</details>
# <details><summary>C. 0.2 with uniform weights, and 1 with distance weights</summary>Right. It is outvoted four to one in the plain vote, and it is the only voter in the weighted one.</details>

# %%
print(uniform.classes_)
print("uniform: ", uniform.predict_proba(Z_train[[210]])[0])
print("distance:", weighted.predict_proba(Z_train[[210]])[0])
print(f"accuracy on the training rows, uniform:  {uniform.score(Z_train, train.y):.3f}")
print(f"accuracy on the training rows, distance: {weighted.score(Z_train, train.y):.3f}")

# %% [markdown]
# **Written answer 1 (2 points).** A friend looks at those last two numbers and says: "Distance weights score 1.000 and uniform weights only 0.971, so distance weights are better at identifying penguins." In three or four sentences, explain where the 1.000 comes from. Which numbers in this lesson should your friend compare instead, and what do they show?
#
# Double-click the cell below, replace its text with your answer, and press Shift + Enter.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_perfect_score", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# Those scores are on the training rows. Each query finds itself at distance 0, and with distance weights it is then the only voter, so it gets its own label back. My friend should compare accuracy on the held-out test rows. Both models score 0.957 there, so this split gives no sign that either is better.
#
# **Rubric**
#
# - 1 point: each training row is its own exact match, and so decides the weighted vote alone. "It overfits", with no mechanism, is not enough.
# - 1 point: points to the held-out scores, and says that they are equal (0.957), so they do not favour either model.

# %% [markdown]
# ## 6. Build your own classifier
#
# Every scikit-learn model is used in the same way: make it, `fit` it, then ask it to `predict`. In between, it has to remember things. In Python, a thing that holds data and has functions of its own is an **object**, and a **class** is the recipe for making one. (This has nothing to do with a class of penguins. The word just has two jobs.)
#
# ### Classes in five minutes
#
# Here is a very simple model. It learns the usual height of the tide, plus a safety margin.


# %%
class TideGauge:
    def __init__(self, margin):
        self.margin = margin

    def fit(self, heights):
        if len(heights) == 0:
            raise ValueError("heights is empty. Give at least one measurement.")
        self.level_ = np.mean(heights) + self.margin
        return self


gauge = TideGauge(margin=0.5)
gauge.fit([1.0, 2.0, 3.0])
print(gauge.margin, gauge.level_)

# %% [markdown]
# - A function inside a class is a **method**. Its first parameter, `self`, is the object itself: `gauge.fit(heights)` runs `fit` with `self` set to `gauge`.
# - `__init__` runs when the object is made. It keeps the settings.
# - `self.level_` is an **attribute**: a variable that lives on the object. A plain `level` would be forgotten as soon as `fit` ended. By custom, whatever is learnt from data ends in an underscore.
# - `raise ValueError("...")` stops at once, with a message for whoever gave the bad input.
# - `return self` lets calls be chained, as in `TideGauge(0.5).fit(heights)`.
#
# A class can also build on another. A **subclass** names its parent in brackets, inherits all of the parent's methods, and adds its own.


# %%
class FloodAlarm(TideGauge):
    def is_flood(self, height):
        return height > self.level_

    def report(self, height):
        return "Run!" if self.is_flood(height) else "All calm."


FloodAlarm(margin=0.5).fit([1.0, 2.0, 3.0]).report(2.8)

# %% [markdown]
# `FloodAlarm` got `__init__` and `fit` for free. Notice too how one method calls another, through `self`.
#
# You will build your classifier in the same way, in three small steps that are checked one by one.
#
# | class | builds on | adds |
# |---|---|---|
# | `KNNMemory` | | `fit` |
# | `KNNVoter` | `KNNMemory` | `predict_proba` |
# | `MyKNN` | `KNNVoter` | `predict` and `score` |
#
# **After you edit a class, run its cell and then the cells of the classes below it.** A subclass keeps the old version of its parent until you do.
#
# ### Step 1: store
#
# For kNN, fitting is just remembering. It is tempting to keep whatever we are given and be done. There are two traps in that.

# %% [markdown] tags=["practice"]
# **Practice 5.** We run `kept = np.asarray(original)` and `copied = np.array(original)` on an array holding `[1, 2, 3]`. Later, someone sets `original[0] = 99`. Which of our two arrays now starts with 99?
#
# <details><summary>A. Neither</summary>Not quite. Giving an array a second name does not copy it, and nor does <code>np.asarray</code> when it is handed an array.</details>
# <details><summary>B. Only kept</summary>Right. <code>kept</code> is the very same array under another name, while <code>np.array</code> made a new one. A model with no copy of its own can change behind your back.</details>
# <details><summary>C. Both</summary>Not quite. <code>np.array</code> makes a new array, whether you give it an array, a list or a pandas table.</details>

# %%
original = np.array([1, 2, 3])
kept, copied = np.asarray(original), np.array(original)
original[0] = 99
print("kept:", kept, " copied:", copied)

# %% [markdown]
# The second trap is bad input, which often causes no error at all. It just gives wrong answers, much later. A good `fit` refuses it at the door. Missing values are the most slippery kind, because NaN is not equal to anything, even to itself.

# %%
readings = np.array([[39.1, 18.7], [np.nan, 17.4], [40.3, 18.0]])

print("looking with ==:      ", np.sum(readings == np.nan), "found")
print("looking with np.isnan:", np.sum(np.isnan(readings)), "found")
print("dimensions:", readings.ndim, " shape:", readings.shape, " rows:", len(readings))
print("a single column has shape", readings[:, 1].shape, "and", readings[:, 1].ndim, "dimension")
print("is the unit unknown?", "inch" not in ["mm", "cm"])

# %% [markdown]
# `readings[:, 1]` means "every row, column 1". The last line shows `not in`, which tests a value against a whole list of allowed ones.
#
# ### Exercise 2: a model that remembers (4 points)
#
# Complete `fit(self, X, y)` in `KNNMemory`, and leave `__init__` as it is. `X` may be an array, a list of lists or a pandas table. `y` may be an array or a list, of strings or integers.
#
# **Raise `ValueError`**, with a helpful message of your own, if any of these five rules is broken:
#
# 1. `X` has exactly two dimensions: rows and columns.
# 2. `y` has exactly one dimension, with one label for each row of `X`.
# 3. `X` has no NaN.
# 4. `self.n_neighbors` is at least 1, and at most the number of rows.
# 5. `self.weights` is `"uniform"` or `"distance"`.
#
# **Otherwise store** three NumPy arrays, and **return `self`**:
#
# - `self.X_` and `self.y_`: the model's own copies of `X` and `y`;
# - `self.classes_`: the distinct labels in sorted order, which is what `np.unique` gives.
#
# For example, `KNNMemory(2).fit([[1, 2], [3, 4], [5, 6]], ["owl", "auk", "owl"]).classes_` holds `["auk", "owl"]`. With `KNNMemory(4)`, the same call raises `ValueError`.


# %% nbgrader={"grade": false, "grade_id": "KNNMemory", "locked": false, "schema_version": 3, "solution": true, "task": false}
class KNNMemory:
    """The part of a classifier that checks and remembers the training rows."""

    def __init__(self, n_neighbors, weights="uniform"):
        self.n_neighbors = n_neighbors
        self.weights = weights

    def fit(self, X, y):
        """Check the input, store X_, y_ and classes_, and return the model."""
        ### BEGIN SOLUTION
        X, y = np.array(X, dtype=float), np.array(y)
        if X.ndim != 2:
            raise ValueError(f"X must have rows and columns, but its shape is {X.shape}.")
        if y.shape != (len(X),):
            raise ValueError(f"y must hold one label for each row, but its shape is {y.shape}.")
        if np.isnan(X).any():
            raise ValueError("X has missing values. Drop or fill them first.")
        if not 1 <= self.n_neighbors <= len(X):
            raise ValueError("n_neighbors must be from 1 to the number of rows.")
        if self.weights not in ("uniform", "distance"):
            raise ValueError(f"weights must be uniform or distance, not {self.weights}.")
        self.X_ = X
        self.y_ = y
        self.classes_ = np.unique(y)
        return self
        ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_KNNMemory", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("KNNMemory", KNNMemory)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("KNNMemory", KNNMemory)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("KNNMemory")

# %% [markdown]
# ### Step 2: search and vote
#
# Searching was lesson 1's job, so here is a ready-made search from SciPy. It takes many queries at once, and it returns the **distances first**, as scikit-learn does. That is the other way round from your function in lesson 1. (It does not promise row order for equal distances. No graded case depends on that.)


# %% nbgrader={"grade": false, "grade_id": "given_search", "locked": true, "schema_version": 3, "solution": false, "task": false}
def find_neighbors(X_train, X, n_neighbors):
    """Return (distances, rows). Each has one line for each query in X, nearest first."""
    ranks = list(range(1, n_neighbors + 1))
    return KDTree(X_train).query(X, k=ranks)


# %%
found_distances, found_rows = find_neighbors(Z_train, Z_test[:2], 3)

print("both have shape", found_rows.shape, "which means 2 queries with 3 neighbours each")
for i in range(2):
    print(f"query {i}: training rows {found_rows[i]} at {found_distances[i].round(3)}")
print("Row numbers can pick from an array:", train.y[found_rows[0]])

# %% [markdown]
# ### Exercise 3: a model that votes (4 points)
#
# Complete `predict_proba(self, X)` in `KNNVoter`. `X` is a two-dimensional array of one or more queries, with the same features as the training rows.
#
# Return a table with **one row for each query and one column for each class in `self.classes_`**. A row holds the shares of the vote among that query's `self.n_neighbors` nearest training rows. Do not scale anything here. Choose the weights for each query separately:
#
# | `self.weights` | this query's distances | weights |
# |---|---|---|
# | `"uniform"` | any | 1 for every neighbour |
# | `"distance"` | none is 0 (a tiny distance is not 0) | $1/d$ |
# | `"distance"` | some are exactly 0 | 1 for each of those, and 0 for the rest |
#
# For example, store the rows `[0]`, `[4]` and `[9]` with the labels `"auk"`, `"emu"` and `"owl"`, and take $k = 2$. The queries `[[1], [4]]` give `[[0.5, 0.5, 0], [0.5, 0.5, 0]]` with uniform weights, and `[[0.75, 0.25, 0], [0, 1, 0]]` with distance weights.
#
# Use `find_neighbors` and your `vote_probabilities`. A `for` loop over the queries is fine. Collect their results in a list, and `np.array` will turn it into a table.


# %% nbgrader={"grade": false, "grade_id": "KNNVoter", "locked": false, "schema_version": 3, "solution": true, "task": false}
class KNNVoter(KNNMemory):
    """A KNNMemory that can also hold a vote."""

    def predict_proba(self, X):
        """Return the vote shares: a row for each query in X, a column for each of classes_."""
        ### BEGIN SOLUTION
        all_distances, all_rows = find_neighbors(self.X_, X, self.n_neighbors)
        table = []
        for distances, rows in zip(all_distances, all_rows):
            matches = distances == 0
            if self.weights == "uniform":
                weights = np.ones(len(rows))
            elif matches.any():
                weights = matches.astype(float)
            else:
                weights = 1 / distances
            table.append(vote_probabilities(self.y_[rows], weights, self.classes_))
        return np.array(table)
        ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_KNNVoter", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("KNNVoter", KNNVoter)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("KNNVoter", KNNVoter)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("KNNVoter")

# %% [markdown]
# ### Step 3: decide, and keep score
#
# The prediction is the class with the largest share. Beware of two near misses. `max` gives the largest value, and `argmax` gives its position (the first, if there is a tie). Neither of them is a label.

# %%
fish_caught = np.array([[3, 8, 1], [6, 2, 6]])  # two boats, on Monday, Tuesday and Wednesday

print("each boat's best catch:", fish_caught.max(axis=1))
print("the column it is in:   ", fish_caught.argmax(axis=1))
print("True counts as 1, and False as 0:", np.sum([True, False, True, True]))

# %% [markdown]
# ### Exercise 4: the finished classifier (4 points)
#
# Complete both methods of `MyKNN`. `X` is a two-dimensional array of one or more queries.
#
# - `predict(self, X)` returns one label for each query: the class with the largest share of the vote. A tie goes to the smallest label (for words, the first in alphabetical order). Labels can be strings or any integers, and keep their type.
# - `score(self, X, y)` returns the accuracy, from 0 to 1: the fraction of the queries whose prediction equals their true label in the array `y`.
#
# For example, if `classes_` is `["auk", "emu", "owl"]` and the shares are `[[0.2, 0.2, 0.6], [0, 0.5, 0.5]]`, the predictions are `["owl", "emu"]`. Against the true labels `["owl", "owl"]`, the score is 0.5.


# %% nbgrader={"grade": false, "grade_id": "MyKNN", "locked": false, "schema_version": 3, "solution": true, "task": false}
class MyKNN(KNNVoter):
    """A complete k-nearest-neighbours classifier."""

    def predict(self, X):
        """Return the winning label for each query in X."""
        ### BEGIN SOLUTION
        winning_columns = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winning_columns]
        ### END SOLUTION

    def score(self, X, y):
        """Return the fraction of the rows of X that are predicted correctly."""
        ### BEGIN SOLUTION
        is_correct = self.predict(X) == y
        return is_correct.mean()
        ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_MyKNN", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("MyKNN", MyKNN)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("MyKNN", MyKNN)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("MyKNN")

# %% [markdown]
# ## 7. Three classifiers, one answer
#
# How do you know that your classifier is right? Compare it with ones that were written independently. Equal scores would be weak evidence, since two models can be wrong about different penguins. So we also compare *which* rows they get wrong, and every share of every vote.

# %%
contenders = {"scikit-learn": KNeighborsClassifier, "knn_course": KNNClassifier}
if check("MyKNN", MyKNN).passed:
    contenders["yours"] = MyKNN
else:
    print("Your class will join this comparison when exercise 4 passes.")

comparison = {}
for mode in ["uniform", "distance"]:
    standard = KNeighborsClassifier(5, weights=mode).fit(Z_train, train.y).predict_proba(Z_test)
    for name, Classifier in contenders.items():
        contender = Classifier(5, weights=mode).fit(Z_train, train.y)
        accuracy = contender.score(Z_test, test.y)
        missed = np.flatnonzero(contender.predict(Z_test) != test.y).tolist()
        agrees = np.allclose(contender.predict_proba(Z_test), standard)
        comparison[mode, name] = accuracy, missed, agrees
        print(
            f"{mode:9}{name:13} score {accuracy:.3f}, misses rows {missed}, same shares: {agrees}"
        )

# %% [markdown]
# They all miss the same three penguins: rows 7, 22 and 55. It helps that the score is below 1. On data so easy that everything scores 1, a faulty classifier could agree with a sound one by luck.
#
# ## 8. A model that never trains
#
# Look back at your `fit`. It checks and copies, and learns nothing. Most models work the other way round. **Logistic regression**, for instance, works hard in `fit` to boil the data down to a fixed handful of numbers, its **parameters**, and then needs the rows no more. Such a model is called **parametric**.

# %%
logistic = make_pipeline(StandardScaler(), LogisticRegression()).fit(train.X, train.y)
n_parameters = logistic[-1].coef_.size + logistic[-1].intercept_.size

fig, axes = plt.subplots(1, 2, figsize=(9.6, 4.1))
draw_map(axes[0], logistic, "logistic regression")
draw_map(axes[1], penguin_model(5), "kNN, k = 5")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
plots.show(
    fig,
    "Logistic regression divides the species with three straight lines. The kNN boundary "
    "bends to follow the data.",
)
print(f"Logistic regression keeps {n_parameters} numbers.")
print(f"kNN keeps {train.X.size} measurements and {train.y.size} labels.")

# %% [markdown]
# On the left, nine numbers make three straight borders, which serve these penguins nearly as well. On the right, kNN assumes no shape, and its borders bend wherever the data does. It pays for that freedom later.
#
# | | logistic regression | kNN |
# |---|---|---|
# | `fit` | searches for the best parameters | stores the rows |
# | one prediction | a few multiplications | a search of the stored rows |
# | with 1,000 times the rows | still 9 numbers | 1,000 times as much to store |
#
# A plain search measures the distance to every stored row, for every query. Lesson 7 looks at ways to speed that up. There is one last thing to know about a model that only ever asks "who is nearest?".

# %% [markdown] tags=["practice"]
# **Practice 6.** The longest bill in our data is under 60 mm. A pelican chick wanders by, with a bill 100 mm long and 40 mm deep. What does our $k = 5$ model say?
#
# <details><summary>A. It raises an error</summary>Not quite. These are two perfectly good numbers, and nothing in kNN checks whether they are plausible.</details>
# <details><summary>B. About one third for each species</summary>Not quite. That would be a sensible way to say "no idea". But shares depend only on which five rows are nearest, however far off they are.</details>
# <details><summary>C. It is certain of one species</summary>Right. Its five nearest penguins are all Chinstraps, so Chinstrap gets a share of 1. Only the distances, all above 10, give the game away. Test row 0's were below 0.13.</details>

# %%
pelican = scaler.transform([[100, 40]])
print(uniform.classes_, uniform.predict_proba(pelican)[0])
uniform.explain(pelican[0]).set_index("row").round(1)

# %% [markdown]
# **Written answer 2 (2 points).** You are making a bird-identifying app for a small phone, and have ten million labelled birds to learn from. Someone suggests kNN, "because it takes no time to train, so it must be the cheapest". In three or four sentences, name two costs that they have overlooked, and say how a parametric model differs on each. Double-click the cell below to answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_query_cost", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# kNN postpones its work. The phone would have to hold all ten million rows, whereas a parametric model keeps a fixed number of parameters, however much data it was trained on. Each prediction would also have to search those rows, whereas a parametric model does the same few sums every time. Its slow training happens once, and need not happen on the phone.
#
# **Rubric**
#
# - 1 point: storage. kNN has to keep all the rows, against a fixed set of parameters.
# - 1 point: time or battery for each prediction. kNN's search grows with the data, against a fixed small calculation after training once.

# %% [markdown]
# ## Experiments
#
# Change the settings in the next cell, and put them back between experiments. Say what you expect before each run.
#
# 1. **Rescue a huge k.** Set `my_k = 273`. Then set `my_weights = "distance"` as well. Everyone still votes, so why does the accuracy recover?
# 2. **Store fewer penguins.** Try `n_stored = 20`, then 10, then 5. Which of them stay above 0.9? With only 5 stored, why does `my_k = 1` do so much better?
# 3. **Spoil some labels.** Set `n_spoilt = 60`, which gives that many training penguins a random species. Compare `my_k = 1` with `my_k = 15`.
# 4. **Forget to scale the queries.** In the last line, replace `Z_test` with `test.X`. There is no error message, but what happens to the accuracy? Think of the pelican.

# %%
my_k = 5
my_weights = "uniform"
n_stored = 273
n_spoilt = 0

my_labels = train.y.copy()
my_labels[:n_spoilt] = np.random.default_rng(0).choice(uniform.classes_, n_spoilt)
my_model = KNNClassifier(my_k, weights=my_weights).fit(Z_train[:n_stored], my_labels[:n_stored])
print(f"test accuracy: {my_model.score(Z_test, test.y):.3f}")

# %% [markdown]
# ## Recap
#
# - kNN **stores** the training rows, **searches** them for each query, and lets the neighbours **vote**. All its real work happens at prediction time.
# - Judge a model on held-out rows. On its own training rows, kNN can just look up the answers.
# - A class's probability is its share of the neighbours' weight. It measures agreement, even when the neighbours are far away.
# - A small $k$ gives a ragged boundary, and a larger $k$ a smoother one. When every row has an equal vote, the largest class always wins.
# - A model is an object. `fit` checks and stores, and `predict_proba`, `predict` and `score` each build on the one before.
#
# We scaled the features today with hardly a word of explanation. Lesson 3 shows what goes wrong if you do not.
