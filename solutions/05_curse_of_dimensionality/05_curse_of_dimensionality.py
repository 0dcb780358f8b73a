# %% [markdown]
# # Lesson 5: The curse of dimensionality
#
# Two measurements of a penguin's bill are enough to name its species about 97 times in 100. Suppose
# that a keen colleague sends you 200 more columns about the same birds. You still have the two good
# ones, so at worst the new ones will be no help. Surely they cannot do harm?
#
# They can. In this lesson you will watch a good classifier fall apart, find out why, and mend it.
#
# **You will learn**
#
# - why useless features hurt kNN, and why nothing is near in many dimensions;
# - to measure how much nearer the nearest row is than the farthest;
# - why kNN still reads handwriting well in 64 dimensions;
# - two cures, choosing columns and combining them (PCA), and when each fails.
#
# **Time:** about 70 minutes.
#
# **You need:** NumPy arrays and `axis`, standardising (lesson 3) and cross-validation (lesson 4). You
# need none of your answers from those lessons.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import matplotlib.pyplot as plt
import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, SequentialFeatureSelector
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import KNNClassifier, check, datasets, hint, plots, widgets  # noqa: F401

plots.use_style()

# %% [markdown]
# ## More columns, worse answers
#
# Each feature is one axis of the space in which we measure distance, so a table with $d$ features has
# $d$ **dimensions**. We will give the penguins extra dimensions that we know to be useless: columns
# of random numbers, which we call **noise**.
#
# Two helpers serve the whole lesson. One attaches noise to the bill measurements. The other gives the
# 5-fold cross-validated accuracy of kNN, after any preparation steps that we name.

# %%
bills = datasets.penguin_bills()
noise = np.random.default_rng(0).normal(size=(len(bills.y), 200))
folds = StratifiedKFold(5, shuffle=True, random_state=0)


def bills_with_noise(n_columns):
    return np.hstack([bills.X, noise[:, :n_columns]])


def cv_accuracy(X, y, *steps, k=5):
    model = make_pipeline(*steps, KNNClassifier(n_neighbors=k))
    return cross_val_score(model, X, y, cv=folds).mean()


# %% [markdown] tags=["practice"]
# **Practice 1.** We keep both bill measurements, add 50 noise columns and standardise everything. What
# happens to the accuracy of 0.97? Pick an answer, run the next cell, then open your choice.
#
# <details><summary>A. It stays near 0.97, because the bill measurements are still there</summary>Not quite. The information is still there, but kNN cannot tell which columns hold it. Every column has an equal say in the distance.</details>
# <details><summary>B. It rises a little, because more data always helps</summary>Not quite. More rows usually help. More columns help only if they say something about the label.</details>
# <details><summary>C. It falls to about 0.6</summary>Right. Two useful columns are outvoted by 50 useless ones, so the neighbours are mostly birds whose random numbers happen to be alike.</details>
# <details><summary>D. It falls to about 0</summary>Not quite. To be always wrong you would have to know the answer and avoid it. Even a blind guess among three species is right a third of the time.</details>

# %%
noise_counts = [0, 5, 10, 20, 50, 100, 200]
accuracies = [cv_accuracy(bills_with_noise(n), bills.y, StandardScaler()) for n in noise_counts]
baseline = np.mean(bills.y == "Adelie")

fig, ax = plt.subplots()
ax.plot(noise_counts, accuracies, marker="o", label="kNN, k = 5")
for count, accuracy in zip(noise_counts, accuracies):
    ax.annotate(f"{accuracy:.2f}", (count, accuracy), xytext=(6, 4), textcoords="offset points")
ax.axhline(baseline, color=plots.INK, linestyle="--", label=f"always say Adelie ({baseline:.2f})")
ax.set(xlabel="noise columns added", ylabel="accuracy (fraction correct)", ylim=(0.4, 1.02))
ax.legend()
plots.show(fig, "Accuracy falls from 0.97 with no noise to 0.56 with 200 noise columns.")

# %% [markdown]
# Follow the curve from the left. Just five noise columns take the accuracy from 0.97 to 0.91. With 200
# it is 0.56, much closer to the dashed line, which you can reach without looking at the bird at all.
#
# The formula for distance shows why. Split its sum in two:
#
# $$\text{distance}^2 = \underbrace{\text{gap}_1^2 + \text{gap}_2^2}_{\text{the bill}} + \underbrace{\text{gap}_3^2 + \dots + \text{gap}_{202}^2}_{\text{noise}}$$
#
# The first part is small for birds of one species, as it always was. But the second part changes by
# chance from one pair of birds to the next, and those changes are now far bigger than the first part.
#
# ## When everyone is equally far away
#
# Something odd happens to distance itself, even before labels come into it. Scatter 500 points at
# random in a cube whose edges have length 1, and measure how far each one is from a random query.


# %%
def random_distances(n_features, n_rows=500):
    rng = np.random.default_rng(2)
    everyone = KNNClassifier(n_rows).fit(rng.random((n_rows, n_features)), np.zeros(n_rows))
    distances, _ = everyone.kneighbors(rng.random((1, n_features)))
    return distances[0]


fig, axes = plt.subplots(1, 4, figsize=(10, 3), sharey=True)
for ax, d in zip(axes, [2, 10, 100, 1000]):
    nearest, *_, farthest = spread = random_distances(d)
    ax.hist(spread, bins=np.linspace(0, farthest, 41))
    ax.set_title(f"{d} dimensions\nfrom {nearest:.2f} to {farthest:.2f}")
    ax.set_xlabel("distance (cube edges)")
axes[0].set_ylabel("points")
plots.show(fig, "Four histograms of distance. With more dimensions they narrow, far from zero.")

# %% [markdown]
# Each panel runs from zero to its own farthest point. In 2 dimensions some points are almost on top of
# the query, and others are many times farther. In 1,000 dimensions they all sit in one narrow band,
# and the "nearest" neighbour is nearly as far away as the farthest.
#
# It is the effect that you know from dice. One die gives anything from 1 to 6, but the total of a
# thousand dice is almost always within a few per cent of 3,500. A squared distance is a total too,
# with one term for each feature.
#
# We would like one number for this. The tempting one is farthest minus nearest, but work that out for
# each panel: it is larger in 1,000 dimensions than in 2!
# A lead of one metre decides a race across a room and means little in a
# marathon. What counts is the lead *compared with* the distance, the **relative contrast**:
#
# $$\text{relative contrast} = \frac{d_\text{farthest} - d_\text{nearest}}{d_\text{nearest}}$$
#
# A contrast of 3 says that the farthest row is 300% farther than the nearest. A contrast close to 0
# says that being the nearest is nothing special.
#
# ### Exercise 1: Relative contrast (2 points)
#
# Write `relative_contrast(distances)`. It takes a one-dimensional array of distances and returns one
# number, by the formula above.
#
# - There is at least one distance. All are above 0, but they may be tiny, equal or integers.
# - They come in any order. Leave the array as it is.
#
# For example, the distances `[4, 2, 7]` have a contrast of (7 − 2) / 2 = `2.5`.
#
# In every exercise of this lesson, use Python and NumPy only, do not change the inputs, and do not
# round the result.


# %% nbgrader={"grade": false, "grade_id": "relative_contrast", "locked": false, "schema_version": 3, "solution": true, "task": false}
def relative_contrast(distances):
    """Return how much farther the farthest row is than the nearest, relative to the nearest."""
    ### BEGIN SOLUTION
    nearest, farthest = distances.min(), distances.max()
    return (farthest - nearest) / nearest
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_relative_contrast", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("relative_contrast", relative_contrast)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("relative_contrast", relative_contrast)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("relative_contrast")

# %% [markdown]
# Once your function passes, the next cell uses it on the random points. Expect the contrast to be well
# above 10 in 2 dimensions and close to 0.1 in 1,000.

# %%
if check("relative_contrast", relative_contrast).passed:
    for d in [2, 5, 10, 50, 100, 1000]:
        print(f"{d:>4} dimensions: contrast {relative_contrast(random_distances(d)):6.2f}")
else:
    print("Finish exercise 1, then run this cell again.")

# %% [markdown]
# Now back to the penguins. This figure shows the distances from one held-out bird to all the training
# birds. Move the slider to add noise.

# %%
widgets.add_noise(relative_contrast=relative_contrast)

# %% [markdown]
# With no noise, the birds of its own species are on the left, near it, and the others are on the
# right. As you add noise, both heaps slide to the right and into each other. Watch the contrast and
# the accuracy in the caption fall with them.
#
# ## How big is a neighbourhood?
#
# kNN rests on one hope: that the neighbours are so close to the query that they share its label. Let
# us see how close they can be. Spread points evenly through a cube with edges of length 1, and grow a
# small cube from one corner until it holds 1% of them. In 2 dimensions that is a square with an edge
# of about 0.1.

# %% [markdown] tags=["practice"]
# **Practice 2.** In 10 dimensions, how long is the edge of the small cube that holds 1% of the points?
#
# <details><summary>A. About 0.01</summary>Not quite. That is the answer in one dimension, where 1% of the points lie in 1% of the line.</details>
# <details><summary>B. About 0.6</summary>Right. A point has to be inside the edge on all ten features at once, and ten factors of 0.63 multiply to 0.01.</details>
# <details><summary>C. About 0.1, as before</summary>Not quite. Each feature would let only a tenth of the points through, so that cube would hold one point in ten thousand million.</details>

# %%
cloud = np.random.default_rng(0).random((10_000, 100))
dimensions = [1, 2, 3, 5, 10, 20, 50, 100]
# A point is inside the small cube once the edge reaches its largest coordinate.
edges = {d: np.quantile(cloud[:, :d].max(axis=1), 0.01) for d in dimensions}

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), width_ratios=(2, 3))
left.scatter(cloud[:1000, 0], cloud[:1000, 1], s=5)
left.add_patch(plt.Rectangle((0, 0), edges[2], edges[2], fill=False, color=plots.INK, lw=2))
left.set(xlabel="feature 1", ylabel="feature 2", title="1% of a square", aspect="equal")
right.plot(dimensions, list(edges.values()), marker="o")
for d, edge in edges.items():
    right.annotate(f"{edge:.2f}", (d, edge), xytext=(6, -11), textcoords="offset points")
right.set(xlabel="dimensions", ylabel="edge that holds 1% (whole range = 1)", ylim=(-0.08, 1))
plots.show(fig, "A small square in a corner, and a curve of edge length that climbs towards 1.")

# %% [markdown]
# On the left, 1% of the data is a cosy corner. On the right, the same 1% spans 63% of *every* feature's
# range in 10 dimensions, and 96% in 100. Points in such a "neighbourhood" need not be alike at all.
#
# We found those edges by counting, but there is a formula. A square with edge $e$ has area $e^2$, a
# cube has volume $e^3$, and in $d$ dimensions the volume is $e^d$. The points are spread evenly and
# the whole cube has volume 1, so the small cube holds the fraction
#
# $$f = e^d .$$
#
# ### Exercise 2: The edge of a neighbourhood (2 points)
#
# Write `cube_edge(fraction, n_features)`, which returns the edge $e$ of the cube that holds `fraction`
# of the points in `n_features` dimensions. Solve the equation above for $e$. It helps to remember that
# a root is a power: a square root is the power ½.
#
# - `fraction` is one number above 0 and at most 1, so 1% is `0.01`.
# - `n_features` is a whole number, from 1 up to thousands.
#
# For example, `cube_edge(0.125, 3)` is `0.5`, because 0.5 × 0.5 × 0.5 = 0.125.


# %% nbgrader={"grade": false, "grade_id": "cube_edge", "locked": false, "schema_version": 3, "solution": true, "task": false}
def cube_edge(fraction, n_features):
    """Return the edge of the cube that holds this fraction of the unit cube."""
    ### BEGIN SOLUTION
    return fraction ** (1 / n_features)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_cube_edge", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("cube_edge", cube_edge)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("cube_edge", cube_edge)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("cube_edge")

# %% [markdown]
# Could we just collect more rows? To expect 5 neighbours in a cube of edge 0.1, you need 500 rows in 2
# dimensions, 5,000 in 3, and fifty thousand million in 10. Each new feature multiplies that number by ten.
# This hunger for data, and the loss of contrast that goes with it, is the **curse of dimensionality**.
#
# ## A puzzle: handwritten digits
#
# A picture of 8 × 8 pixels is a row of 64 numbers, so it is a point in 64 dimensions. Every
# pixel has the same unit, ink from 0 to 16, so there is no need to standardise.

# %% [markdown] tags=["practice"]
# **Practice 3.** kNN scored 0.62 on three species in 52 dimensions. What will it score on ten kinds of
# digit in 64?
#
# <details><summary>A. About 0.98</summary>Right. The number of columns alone does not decide it. Read on for what does.</details>
# <details><summary>B. About 0.6, as the dimension is much the same</summary>Not quite. Fifty of the penguins' columns were independent noise. Pixels are neither noise nor independent.</details>
# <details><summary>C. About 0.1, no better than guessing</summary>Not quite. That would need distance to say nothing about the label, but two pictures of one digit have ink in much the same places.</details>

# %%
digits = datasets.digits()
train, test = digits.split()
digit_accuracy = KNNClassifier(5).fit(train.X, train.y).score(test.X, test.y)
print(f"Accuracy on held-out digits: {digit_accuracy:.2f}")

# Shuffling each column separately keeps every pixel's values but breaks the links between pixels.
shuffled = np.random.default_rng(0).permuted(digits.X, axis=0)
fig, axes = plt.subplots(2, 8, figsize=(8, 2.4), subplot_kw={"xticks": [], "yticks": []})
for row, pictures, name in zip(axes, [digits.X, shuffled], ["real", "shuffled"]):
    row[0].set_ylabel(name)
    for ax, picture in zip(row, pictures):
        ax.imshow(picture.reshape(8, 8), cmap="gray_r")
plots.show(fig, "A row of eight readable digits above a row of eight shapeless blots.")

# %% [markdown]
# The bottom row is what you get when each pixel is chosen with no regard for the others. Nearly all of
# the 64-dimensional space looks like that, or worse. Real digits fill only a sliver of it, because
# pixels move together: a stroke inks several at once, and there are only so many ways to slant,
# stretch or thicken a 3.
#
# Think of a sheet of paper, crumpled and held up in a room. Every spot on it has three coordinates,
# yet an ant on the sheet can walk in only two directions. The number of directions in which data really
# varies is its **intrinsic dimension**, and that is what the curse depends on. Each noise column gave
# the penguins a whole new direction. Another pixel, much like the one beside it, hardly does.
#
# **Written answer 1 (2 points).** A friend says, "kNN is useless above 50 features." Use the noisy
# penguins and the digits to say what is right and what is wrong in that, in three or four sentences.
# Double-click the cell below to write your answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_curse", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# Many features can ruin kNN: with 50 independent noise columns the penguins fall from 0.97 to 0.62,
# because every column adds to the distance and chance differences drown the two useful ones. But the
# count alone is not the cause, since the digits score 0.98 with 64 features. Their pixels move together
# and carry information about the label, so their intrinsic dimension is low and near still means alike.
#
# **Rubric**
#
# - 1 point: explains the penguins' fall by useless columns dominating the distance (or by lost contrast).
# - 1 point: gives the digits as a counter-example, with a reason: related pixels, or low intrinsic dimension.

# %% [markdown]
# ## First cure: choose your columns
#
# If useless columns do the harm, leave them out. This is **feature selection**. To see what a useful
# column looks like, put one beside a noise column.

# %%
fig, axes = plt.subplots(1, 2, figsize=(9, 3.2), sharey=True)
jitter = np.random.default_rng(1).uniform(-0.25, 0.25, len(bills.y))
species = np.unique(bills.y)
for ax, column in zip(axes, [bills.X[:, 0], noise[:, 0]]):
    for level, name in enumerate(species):
        mine = bills.y == name
        ax.scatter(column[mine], level + jitter[mine], s=12, marker=plots.MARKERS[level])
        ax.vlines(column[mine].mean(), level - 0.4, level + 0.4, color=plots.INK, lw=3)
    ax.axvline(column.mean(), color=plots.INK, linestyle=":")
axes[0].set(xlabel=bills.feature_names[0], ylabel="species", yticks=[0, 1, 2], yticklabels=species)
axes[1].set(xlabel="a noise column (no unit)")
plots.show(fig, "The species' means are far apart in bill length and almost equal in noise.")

# %% [markdown]
# Each thick bar is one species' mean, and the dotted line is the mean of all the birds. In bill length
# the bars stand well away from the line, compared with the spread of the points. In the noise they
# huddle round it.
#
# That comparison makes a score for one column. Write $m$ for the column's mean, $m_c$ for its mean
# within class $c$, and $n_c$ for the number of rows in that class:
#
# $$\text{separation} = \frac{\sum_\text{classes} n_c \, (m_c - m)^2}{\sum_\text{rows} (x_i - m)^2}$$
#
# The bottom is all the variation in the column. The top is what would be left if every value were
# replaced by its class's mean. So the score runs from 0, when the class means are equal, to 1, when
# the class tells you the value exactly. Changing the column's unit does not change it.
#
# ### Exercise 3: Score every column (3 points)
#
# Write `separation_scores(X, y)`. `X` is a float array of shape (n, d), and `y` holds the n labels.
# Return the d scores, in column order.
#
# - Labels may be strings or any integers, in any order. There are two or more classes, of any sizes.
# - A constant column would give 0 / 0. Its score is 0. A column of tiny values is not constant.
#
# For example, take the column `[1, 3, 8]` with labels `["a", "a", "b"]`. Its mean is 4, and the class
# means are 2 and 8. The top is 2 × (2 − 4)² + 1 × (8 − 4)² = 24 and the bottom is 9 + 1 + 16 = 26, so
# the score is 24 / 26, about `0.923`.
#
# Two tools will help: `np.unique(y)` lists the classes, and `X[y == "a"]` picks the rows of one class.


# %% nbgrader={"grade": false, "grade_id": "separation_scores", "locked": false, "schema_version": 3, "solution": true, "task": false}
def separation_scores(X, y):
    """Return, for each column, the share of its variation that lies between the classes."""
    ### BEGIN SOLUTION
    centre = X.mean(axis=0)
    total = ((X - centre) ** 2).sum(axis=0)
    between = np.zeros_like(centre)
    for label in np.unique(y):
        rows = X[y == label]
        between += len(rows) * (rows.mean(axis=0) - centre) ** 2
    return between / np.where(np.ptp(X, axis=0) > 0, total, np.inf)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_separation_scores", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("separation_scores", separation_scores)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("separation_scores", separation_scores)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("separation_scores")

# %% [markdown]
# Once your function passes, this cell scores the bill beside 50 noise columns. Expect about 0.7 for
# each bill measurement, and almost 0 for even the luckiest noise.

# %%
if check("separation_scores", separation_scores).passed:
    length_score, depth_score, *noise_scores = separation_scores(bills_with_noise(50), bills.y)
    print(f"length {length_score:.2f}, depth {depth_score:.2f}, best noise {max(noise_scores):.2f}")
else:
    print("Finish exercise 3, then run this cell again.")

# %% [markdown]
# scikit-learn's `SelectKBest` ranks columns in the same order as your score, and keeps the best few.
# It looks at the labels, so it goes *inside* the pipeline, where it sees only the training folds.
# Choosing columns on the whole table first is the leak that you met in lesson 4.

# %%
noisy = bills_with_noise(50)
all_columns = cv_accuracy(noisy, bills.y, StandardScaler())
best_two = cv_accuracy(noisy, bills.y, StandardScaler(), SelectKBest(k=2))
print(f"All 52 columns: {all_columns:.2f}")
print(f"The best two:   {best_two:.2f}")

# %% [markdown]
# All the lost accuracy is back. But scoring columns one at a time has a blind spot. Here is a small
# table in which someone has recorded bill length twice.

# %%
names = np.array(["length (mm)", "length (inches)", "depth (mm)", "noise A", "noise B"])
doubled = np.column_stack([bills.X[:, 0], bills.X[:, 0] / 25.4, bills.X[:, 1], noise[:, :2]])

# %% [markdown] tags=["practice"]
# **Practice 4.** Bill length has a separation of 0.71 and bill depth 0.68. Which two columns of this
# table will `SelectKBest` keep?
#
# <details><summary>A. One length and the depth</summary>Not quite. That is the best pair, but to see it you must look at columns together, and this score looks at each one alone.</details>
# <details><summary>B. Length in millimetres and a noise column</summary>Not quite. The values in inches are small, but the score does not depend on the unit. Noise scores almost 0.</details>
# <details><summary>C. Both lengths</summary>Right. Each scores 0.71, so they come first and second, although the second tells us nothing new.</details>

# %%
one_by_one = SelectKBest(k=2)
together = SequentialFeatureSelector(KNNClassifier(5), n_features_to_select=2, cv=3)

kept, pair_accuracy = {}, {}
for method, selector in {"one by one": one_by_one, "forward": together}.items():
    make_pipeline(StandardScaler(), selector).fit(doubled, bills.y)
    kept[method] = names[selector.get_support()].tolist()
    pair_accuracy[method] = cv_accuracy(doubled, bills.y, StandardScaler(), selector)
    print(f"{method:>10}: {kept[method]}, accuracy {pair_accuracy[method]:.2f}")

# %% [markdown]
# The second line is **forward selection**. It picks columns as you would pick a team: first the best
# player, then whoever adds most *to the players you already have*. A copy adds nothing, so it is passed
# over. Here are two rounds with three columns and made-up accuracies:
#
# | round | columns tried, and their scores | winner |
# |---|---|---|
# | 1 | `[0]` 0.70, `[1]` 0.60, `[2]` **0.75** | column 2 |
# | 2 | `[2, 0]` 0.76, `[2, 1]` **0.95** | column 1 |
#
# Column 1 was the weakest alone, yet it is the best partner for column 2. The price is time: a whole
# cross-validation for every candidate in every round. And the method is *greedy*. It never takes a
# choice back, so it can miss columns that are useful only as a pair.
#
# ### Exercise 4: Forward selection (3 points)
#
# Write `forward_selection(score, n_features, n_keep)`. The columns are numbered from 0 to
# `n_features - 1`. The argument `score` is itself a function: call it with a list of column numbers,
# as in `score([2, 0])`, and it returns a number. Higher is better, and scores may be negative.
#
# - Start with no columns. In each round, add the unused column that gives the highest score together
#   with all those chosen so far. If several tie, take the lowest column number.
# - Do exactly `n_keep` rounds, even if the score goes down. `n_keep` is from 1 to `n_features`.
# - Return the list of chosen columns **in the order in which you chose them**.
#
# If you keep a best score so far, `-np.inf` is lower than every number.
#
# With the scores in the table, `forward_selection(score, 3, 2)` returns `[2, 1]`.


# %% nbgrader={"grade": false, "grade_id": "forward_selection", "locked": false, "schema_version": 3, "solution": true, "task": false}
def forward_selection(score, n_features, n_keep):
    """Return n_keep column numbers, each the best addition to the ones before it."""
    ### BEGIN SOLUTION
    chosen = []
    for _ in range(n_keep):
        unused = [column for column in range(n_features) if column not in chosen]
        scores = [score(chosen + [column]) for column in unused]
        chosen.append(unused[np.argmax(scores)])
    return chosen
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_forward_selection", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("forward_selection", forward_selection)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("forward_selection", forward_selection)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("forward_selection")

# %% [markdown]
# Let your function loose on the table with the doubled column. It should find the depth and one length.


# %%
def accuracy_with(columns):
    return cv_accuracy(doubled[:, list(columns)], bills.y, StandardScaler())


if check("forward_selection", forward_selection).passed:
    print("Your choice:", names[list(forward_selection(accuracy_with, 5, 2))].tolist())
else:
    print("Finish exercise 4, then run this cell again.")

# %% [markdown]
# ## Second cure: combine your columns
#
# No single pixel says much about a digit, and the pixels overlap in what they say. Instead of picking
# some, we can blend them into a few new features.
#
# **Principal component analysis** (PCA) finds the direction in which the rows are most spread out, and
# calls it the first *component*. The second is the direction of most spread at right angles to the
# first, and so on. Keeping only the first few components gives each row a few coordinates in place of
# many. Here are two made-up data sets, each squeezed from two dimensions to one.

# %%
rng = np.random.default_rng(0)
side = np.repeat([0, 1], 100)
along, across = rng.normal(size=(2, 200))
turn = np.array([[0.8, 0.6], [-0.6, 0.8]])
shapes = {
    "end to end": np.column_stack([along + 5 * side - 2.5, 0.6 * across]) @ turn,
    "side by side": np.column_stack([2.5 * along, 0.25 * across + 1.6 * side - 0.8]) @ turn,
}

fig, axes = plt.subplots(1, 2, figsize=(9, 4.2), sharex=True, sharey=True)
squeezed = {}
for ax, (name, points) in zip(axes, shapes.items()):
    before, after = squeezed[name] = cv_accuracy(points, side), cv_accuracy(points, side, PCA(1))
    title = f"{name}\naccuracy {before:.2f} before PCA, {after:.2f} after"
    plots.scatter(points, side, ["feature 1", "feature 2"], ax=ax, title=title)
    ax.axline((0, 0), PCA(1).fit(points).components_[0], color=plots.INK, label="first component")
    ax.set_aspect("equal")
    ax.legend(loc="upper left")
plots.show(fig, "Two long clouds. The classes differ along the first, and across the second.")

# %% [markdown]
# Imagine every point sliding straight onto the black line. On the left the classes land on different
# stretches of it, and we have halved the dimension for free. On the right they land on top of each
# other, and an almost perfect classifier becomes a coin toss. **PCA never sees the labels.** It keeps what
# varies most, which need not be what matters.
#
# For the digits, it works. PCA reports the spread along each component as a **variance**, the square
# of the standard deviation. (In lesson 4 that word described a model. Here it describes the data.) The
# components' variances add up to that of the whole table, so we can ask what share the first few hold.
# Move the slider to see what survives.

# %%
digit_pca = PCA().fit(train.X)
train_coordinates, test_coordinates = digit_pca.transform(train.X), digit_pca.transform(test.X)
component_counts = [1, 2, 3, 5, 10, 15, 21, 30, 40, 64]
pca_accuracy = {}
for n in component_counts:
    model = KNNClassifier(5).fit(train_coordinates[:, :n], train.y)
    pca_accuracy[n] = model.score(test_coordinates[:, :n], test.y)


def draw_components(axes, n):
    rebuilt = digit_pca.mean_ + test_coordinates[:9, :n] @ digit_pca.components_[:n]
    framed = np.pad(rebuilt.reshape(3, 3, 8, 8), [(0, 0), (0, 0), (1, 1), (1, 1)])
    axes[0].imshow(np.vstack([np.hstack(row) for row in framed]), "gray_r", vmin=0, vmax=16)
    axes[0].set(title="nine digits, rebuilt from the components kept", xticks=[], yticks=[])
    axes[1].plot(component_counts, list(pca_accuracy.values()), marker="o")
    axes[1].axvline(n, color=plots.INK, linestyle=":")
    axes[1].set(xlabel="components kept", ylabel="held-out accuracy (fraction correct)")
    held = digit_pca.explained_variance_ratio_[:n].sum()
    return f"Share of the variance kept: {held:.0%}. Accuracy: {pca_accuracy[n]:.2f}."


widgets.live(
    draw_components,
    "Nine digits that sharpen as components are added, beside a curve of accuracy that levels off.",
    panels=2,
    n=widgets.slider("components kept", component_counts, start=10),
)

# %% [markdown]
# With 2 components the digits are smudges. With 10 you can read most of them, and kNN scores 0.96. The
# first 21 hold 90% of the variance and do as well as all 64 pixels. That is the low intrinsic
# dimension showing. Notice that PCA made the table smaller rather than the answers better: the digits
# were not suffering from the curse to begin with.
#
# We have now compared many settings on these held-out digits, so they have become validation rows
# (lesson 4). Reporting the winner's accuracy would need fresh ones.
#
# A common rule is to keep just enough components to hold a chosen share of the variance.
#
# ### Exercise 5: How many components? (2 points)
#
# Write `components_needed(variances, share)`. `variances` is a one-dimensional array, with the variance
# along each component. Return the smallest number of components that together hold **at least** `share`
# of the total variance.
#
# - The variances come in any order, so take the largest first. They need not add up to 1. Some may be
#   0, but not all.
# - `share` is above 0 and at most 1. Reaching it exactly is enough.
#
# For example, `[2, 5, 1]` has a total of 8. The largest holds 5/8 of it and the largest two hold 7/8, so
# for a share of `0.8` the answer is `2`.
#
# A loop will do. So will `np.cumsum`, which gives running totals: it turns `[1, 2, 3]` into `[1, 3, 6]`.


# %% nbgrader={"grade": false, "grade_id": "components_needed", "locked": false, "schema_version": 3, "solution": true, "task": false}
def components_needed(variances, share):
    """Return the fewest components that hold at least this share of the total variance."""
    ### BEGIN SOLUTION
    held = np.cumsum(np.sort(variances)[::-1])
    return int(np.argmax(held >= share * held[-1])) + 1
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_components_needed", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("components_needed", components_needed)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("components_needed", components_needed)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("components_needed")

# %% [markdown] tags=["practice"]
# **Practice 5.** Choosing the best two columns took the penguins with 50 noise columns from 0.62 back to
# 0.97. What will keeping the first two principal components of the standardised table do?
#
# <details><summary>A. The same: about 0.97</summary>Not quite. Both methods leave two features, but only selection looked at the labels to find them.</details>
# <details><summary>B. Worse than no cure at all: about 0.5</summary>Right. After standardising, noise varies just as much as the bill does. The first components are chance blends of mostly noise, and most of the bill is thrown away.</details>
# <details><summary>C. No change: about 0.62</summary>Not quite. Keeping all 52 components would only turn the axes and change no distance. Dropping 50 of them does change the neighbours.</details>

# %%
first_two_components = cv_accuracy(noisy, bills.y, StandardScaler(), PCA(2))
print(f"All 52 columns:       {all_columns:.2f}")
print(f"Best two columns:     {best_two:.2f}")
print(f"First two components: {first_two_components:.2f}")

# %% [markdown]
# **Written answer 2 (2 points).** You have two tables. Table A has 500 unrelated measurements of each
# patient, of which perhaps five bear on the diagnosis. Table B has the brightness of each fruit at 500
# wavelengths of light, and neighbouring wavelengths are nearly equal. Which cure would you try first on
# each, and why? Double-click the cell below to write your answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "choose_a_cure", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# For A, feature selection inside the pipeline: it uses the labels to find the few useful columns, whereas
# PCA would keep whatever happens to vary most, as it did with the noisy penguins. For B, PCA: the columns
# repeat each other, so a few components hold nearly all the variation, whereas scoring columns one at a
# time would pick near-copies.
#
# **Rubric**
#
# - 1 point: selection for A, because it uses the labels or because PCA cannot tell noise from signal.
# - 1 point: PCA for B, because its columns are strongly related. Accept forward selection if the reason is that it skips near-copies.

# %% [markdown]
# ## Experiments
#
# Predict each result, then try it in the cell below.
#
# 1. **Ask more neighbours.** Change `k` to 25. How much of the lost accuracy comes back? Why might a
#    bigger vote help when each neighbour is only a little better than a guess?
# 2. **Turn the noise down.** Go back to `k=5` and remove `StandardScaler()`. Bill length then has a
#    spread of about 5, against 1 for each noise column. Why does skipping the scaler help here, and why
#    is that only luck?
# 3. **Keep too many.** Put the scaler back, and add `SelectKBest(k=20)` after it. Both good columns are
#    among the 20. Is that enough?

# %%
print(f"{cv_accuracy(bills_with_noise(50), bills.y, StandardScaler(), k=5):.2f}")

# %% [markdown]
# ## Recap
#
# - Every column has a say in the distance, so useless columns drown out useful ones.
# - With many independent features, all distances become alike and relative contrast falls towards 0.
#   A neighbourhood that holds a few rows spans almost the whole range of every feature.
# - What counts is the intrinsic dimension, not the number of columns.
# - Feature selection uses the labels to drop columns. Scoring them one by one is quick but keeps
#   copies; forward selection is slower and judges them together.
# - PCA blends related columns into a few. It ignores the labels, so it can throw the signal away.
# - Either cure belongs inside the pipeline, and cross-validation tells you whether it worked.
#
# Next, we keep the search and change the vote, to predict a number instead of a class.
