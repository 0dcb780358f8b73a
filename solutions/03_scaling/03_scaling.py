# %% [markdown]
# # Lesson 3: Distance depends on units
#
# Two bill measurements were enough to name about 96% of penguins. The researchers also measured
# flippers and weighed each bird, so let us give the classifier all four numbers. It will get much
# *worse*, with no error or warning to tell us why. This lesson finds the cause and mends it.
#
# **You will learn** to
#
# - work out which feature is deciding a distance;
# - put features on a common scale, learned from the training rows only;
# - tell when scaling helps and when it hurts;
# - chain filling, scaling and voting into one pipeline;
# - measure distance in other ways than the straight line.
#
# **Time:** about 70 minutes.
#
# **You need** lessons 1 and 2 (the ideas, none of your code), and NumPy's `axis` argument.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from knn_course import KNNClassifier, check, datasets, hint, plots, widgets  # noqa: F401

plots.use_style()

# %% [markdown]
# ## More measurements, worse predictions
#
# Here are the penguins again, split into training and test rows as before, now with four features.

# %%
penguins = datasets.penguins()
train, test = penguins.split()
pd.DataFrame(train.X, columns=train.feature_names).assign(species=train.y).head()

# %% [markdown]
# The obvious thing to do is to hand the table to the classifier as it is.

# %%
raw_model = KNNClassifier(5).fit(train.X, train.y)
raw_accuracy = raw_model.score(test.X, test.y)
print(f"Accuracy with all four measurements: {raw_accuracy:.3f}")

# %% [markdown]
# 0.739: one penguin in four is wrong. When a model surprises you, look at a single mistake. Test
# row 12 is a Chinstrap that was taken for an Adelie. Below it are two birds from the training rows.
# Cover the last column: which one looks more like it?

# %%
trio = pd.DataFrame(
    [[50.0, 19.5, 196, 3900], [40.8, 18.4, 195, 3900], [50.6, 19.4, 193, 3800]],
    index=["query (Chinstrap)", "an Adelie", "a Chinstrap"],
    columns=train.feature_names,
)
apart, order = KNNClassifier(3).fit(trio, trio.index).kneighbors(trio.head(1))
trio.iloc[order[0]].assign(distance=apart[0].round(1))

# %% [markdown]
# The Chinstrap has almost the same bill, while the Adelie's is 9 mm shorter. Yet the distance puts
# the Adelie ten times closer. The Chinstrap is a mere 100 g lighter, but the
# formula treats a gap of 100 g just like a gap of 100 mm:
#
# $$\text{distance}^2 = \underbrace{0.6^2}_{\text{bill length}} + \underbrace{0.1^2}_{\text{bill depth}} +
# \underbrace{3^2}_{\text{flipper}} + \underbrace{100^2}_{\text{mass}} = 10\,009.37$$
#
# The formula sees only numbers. It knows nothing about units.

# %% [markdown] tags=["practice"]
# **Practice 1.** We rewrite body mass in kilograms, in the training and the test rows alike. No
# penguin changes. What happens to the accuracy of 0.739? Pick an answer, run the next cell, then
# click your choice.
#
# <details><summary>A. Nothing: the information is the same</summary>Not quite. The information is the same, but the gaps in mass become 1,000 times smaller while the other gaps stay put. Different rows become the nearest.</details>
# <details><summary>B. It falls, because mass loses precision</summary>Not quite. 3.825 kg is as precise as 3825 g. What mass loses is its influence on the distance, and it had far too much.</details>
# <details><summary>C. It rises a long way</summary>Right. It rises to 0.986. A gap of 100 g now counts as 0.1, so the bill and the flipper get a say. A choice of unit was steering the model.</details>

# %%
to_kilograms = np.array([1, 1, 1, 0.001])
kilogram_model = KNNClassifier(5).fit(train.X * to_kilograms, train.y)
kilogram_accuracy = kilogram_model.score(test.X * to_kilograms, test.y)
print(f"Accuracy with mass in kilograms: {kilogram_accuracy:.3f}")

# %% [markdown]
# ## Which feature decides?
#
# A squared distance is a sum with one term for each feature. So we can ask what **share** of it
# feature $j$ supplies, between two rows $a$ and $b$ with $d$ features:
#
# $$\text{share}_j = \frac{(a_j - b_j)^2}{(a_1 - b_1)^2 + \dots + (a_d - b_d)^2}$$
#
# For our two Chinstraps, mass supplies $10\,000 / 10\,009.37$, or 99.9%.
#
# ### Exercise 1: Each feature's share (2 points)
#
# Write `distance_shares(a, b)`. Each argument is one row: an array of d floats.
#
# - Return the d shares, in feature order, as fractions that add up to 1.
# - If the two rows are exactly equal there is nothing to share out: return d zeros (`np.zeros(3)`
#   makes three). Rows that differ only slightly still get their true shares.
#
# For example, `[1, 2, 5]` and `[4, 6, 5]` have squared gaps 9, 16 and 0, so the shares are
# `[0.36, 0.64, 0]`.
#
# In every exercise of this lesson, use Python and NumPy rather than scikit-learn or `knn_course`,
# do not round, and leave the input arrays unchanged.


# %% nbgrader={"grade": false, "grade_id": "distance_shares", "locked": false, "schema_version": 3, "solution": true, "task": false}
def distance_shares(a, b):
    """Return the fraction of the squared distance from a to b that each feature supplies."""
    ### BEGIN SOLUTION
    squared_gaps = (a - b) ** 2
    total = squared_gaps.sum()
    if total == 0:
        return np.zeros(len(a))
    return squared_gaps / total
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_distance_shares", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("distance_shares", distance_shares)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("distance_shares", distance_shares)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("distance_shares")

# %% [markdown]
# That was one pair of birds. To speak about all pairs we need a measure of how spread out a feature
# is. For one column with values $x_1, \dots, x_n$, the **mean** $\mu$ and the **standard deviation**
# $\sigma$ are
#
# $$\mu = \frac{1}{n}\sum_{i=1}^{n} x_i \qquad\qquad
# \sigma = \sqrt{\frac{1}{n}\sum_{i=1}^{n} (x_i - \mu)^2}$$
#
# Think of $\sigma$ as the typical gap between a value and the mean. Its square is the **variance**.
# Averaged over all pairs of rows, a feature's squared gap is twice its variance, so the variances
# tell us who supplies the average squared distance.

# %%
variances = pd.DataFrame(train.X, columns=train.feature_names).var(ddof=0)
percentages = 100 * variances / variances.sum()

fig, ax = plt.subplots(figsize=(6.4, 2.6))
ax.bar_label(ax.barh(percentages.index, percentages), fmt="%.3f%%", padding=3)
ax.set(xlabel="share of the average squared distance (%)", ylabel="feature", xlim=(0, 118))
plots.show(
    fig, "A bar for each feature. Body mass has 99.96%; the other bars are too short to see."
)

# %% [markdown]
# Three of the bars are too short to see. Body mass holds 99.96% of the variance, so our
# four-feature classifier is little more than a weighing machine. That is bad luck, because Adelies
# and Chinstraps weigh about the same.
#
# Perhaps mass is simply a poor feature? To rule that out, we make up data in which two features are
# **equally useful**, and then multiply one of them by 1,000, as if we had switched from metres to
# millimetres.

# %%
rng = np.random.default_rng(3)
classes = np.arange(400) % 2
in_metres = rng.normal(5, 1, size=(400, 2)) + 2 * classes[:, None]
versions = {
    "same unit": (in_metres, "height (m)"),
    "height × 1,000": (in_metres * [1, 1000], "height (mm)"),
}

fig, axes = plt.subplots(1, 2, figsize=(9.6, 4))
made_up_accuracy = {}
for ax, (title, (points, height)) in zip(axes, versions.items()):
    model = KNNClassifier(5).fit(points[:150], classes[:150])
    made_up_accuracy[title] = model.score(points[150:], classes[150:])
    plots.decision_boundary(
        model, points[:150], classes[:150], ["width (m)", height], ax=ax, resolution=150
    )
    ax.set_title(f"{title}: accuracy {made_up_accuracy[title]:.2f} on new rows")
plots.show(fig, "Two decision boundaries on the same points: diagonal, then horizontal stripes.")

# %% [markdown]
# The points are the same in both panels; only the numbers on the vertical axis differ. On the left
# the boundary runs diagonally, using both features. On the right it has collapsed into horizontal
# stripes: move left or right and the prediction stays the same. The model has gone blind to width,
# and its accuracy drops.
#
# ## Standardising
#
# Kilograms happened to work for the penguins, but we cannot hunt for a lucky unit for every column.
# Instead we let each column supply its own unit: its standard deviation.
#
# $$z = \frac{x - \mu}{\sigma}$$
#
# This is called **standardising**. A $z$ of 2 means "two standard deviations above the mean",
# whether the column began in grams or in tonnes. Every column ends up with variance 1, and so with
# an equal share of the average squared distance.
#
# scikit-learn's `StandardScaler` does it in two steps: `fit` learns each column's $\mu$ and
# $\sigma$, and `transform` applies them.

# %%
scaler = StandardScaler().fit(train.X)
train_z, test_z = scaler.transform(train.X), scaler.transform(test.X)

fig, axes = plt.subplots(1, 2, figsize=(9.6, 3), sharey=True)
heights = np.arange(4) + rng.uniform(-0.25, 0.25, train.X.shape)
axes[0].plot(train.X, heights, ".", alpha=0.4)
axes[0].set(title="as measured", xlabel="value (mm or g)", ylabel="feature")
axes[0].set_yticks(range(4), train.feature_names)
axes[1].plot(train_z, heights, ".", alpha=0.4)
axes[1].set(title="standardised", xlabel="z (standard deviations from the mean)")
plots.show(fig, "Four features on one ruler. Only mass is spread out at first; afterwards all are.")

# %% [markdown]
# Each dot is one training penguin's value. On the left, the three lengths shrink to slivers next to
# body mass. On the right, all four are centred on 0 and about equally wide. Each feature keeps its
# shape: the flippers still fall into two clumps.

# %%
scaled_model = KNNClassifier(5).fit(train_z, train.y)
scaled_accuracy = scaled_model.score(test_z, test.y)
print(f"Accuracy after standardising: {scaled_accuracy:.3f}")

# %% [markdown]
# From 0.739 to all 69 test penguins right, with the same birds and the same k.

# %% [markdown] tags=["practice"]
# **Practice 2.** Standardising has two parts: subtract the mean, then divide by the standard
# deviation. Suppose that we only subtract the training mean from every row. What is the accuracy?
#
# <details><summary>A. 0.739, as if we had done nothing</summary>Right. Subtracting the same number from a whole column slides every point by the same amount, and no gap changes. For kNN it is the division that does the work.</details>
# <details><summary>B. Somewhere between 0.739 and 1.000</summary>Not quite. Half the recipe does not give half the benefit. The gap between 3900 and 3800 is still 100 after you subtract 4200 from both.</details>
# <details><summary>C. 1.000, because the large numbers are gone</summary>Not quite. The distance never saw the size of the values, only the gaps between them, and the gaps in mass are as large as ever.</details>

# %%
centring = StandardScaler(with_std=False).fit(train.X)
centred_model = KNNClassifier(5).fit(centring.transform(train.X), train.y)
centred_accuracy = centred_model.score(centring.transform(test.X), test.y)
print(f"Accuracy after only subtracting the mean: {centred_accuracy:.3f}")

# %% [markdown]
# ### Whose mean?
#
# We fitted the scaler on the training rows and used it for the test rows too. It is tempting to
# think that each table should be standardised by its own mean and deviation. Let us try that.

# %% [markdown] tags=["practice"]
# **Practice 3.** A field team visits a Gentoo colony and sends us 25 birds: the Gentoos of our test
# set, which `scaled_model` has just got right. We fit a **new** scaler on these 25 and pass the
# result to the same model. How many does it now call Gentoo?
#
# <details><summary>A. All 25: they are the same birds</summary>Not quite. They are the same birds, but the model receives different numbers. It is told how each one compares with other Gentoos, and reads that as a comparison with all penguins.</details>
# <details><summary>B. Fewer than half</summary>Right. Only 5. The new scaler moves the average Gentoo to 0, where the model expects the average penguin. Being large was what marked them out, and we subtracted it.</details>
# <details><summary>C. About 23: a few borderline birds change</summary>Not quite. That can happen when a batch has the same mix as the training rows, which is why this bug hides so well. This batch has a very different mean.</details>

# %%
colony = test.X[test.y == "Gentoo"]
colony_z = {
    "the training scaler": scaler.transform(colony),
    "their own scaler": StandardScaler().fit_transform(colony),
}

fig, axes = plt.subplots(1, 2, figsize=(9.6, 3.8), sharex=True, sharey=True)
called_gentoo = {}
for ax, (title, z) in zip(axes, colony_z.items()):
    called_gentoo[title] = (scaled_model.predict(z) == "Gentoo").sum()
    names = ["bill depth (z)", "flipper length (z)"]
    plots.scatter(train_z[:, 1:3], train.y, names, ax=ax, legend=False)
    ax.scatter(z[:, 1], z[:, 2], 90, plots.INK, marker="*", label="new Gentoos")
    ax.set_title(f"with {title}: {called_gentoo[title]} of 25 called Gentoo")
axes[1].legend(loc="upper left", bbox_to_anchor=(1, 1))
plots.show(fig, "New Gentoos land among the training Gentoos, or far from them with a new scaler.")

# %% [markdown]
# On the left the stars land among the training Gentoos. On the right they have been dragged to the
# centre and stretched, away from their own species. Training rows and queries must be measured with
# **the same ruler**.
#
# Why not make that ruler from all the rows, training and test together? Because the test rows stand
# in for penguins that we have not met yet. Letting them shape any part of the model is called
# **leakage**. For a scaler on this data the harm is too small to see (Experiment 2 measures it), but
# in lesson 4 the same habit turns pure noise into an apparent discovery. So the rule is:
#
# > **Learn from the training rows only. Apply what you learned to every row.**
#
# Two tools for the next exercises. An array's summaries (`sum`, `mean`, `std`, `min` and `max`) take
# `axis=0` to give one value for each column. And `np.where(condition, this, that)` chooses entry by
# entry, which `if` cannot do. Below, `scores[:, 1]` means "every row, column 1".

# %%
scores = np.array([[3.0, 40.0], [5.0, 70.0], [4.0, 10.0]])
print("column totals:", scores.sum(axis=0))
print("capped at 50: ", np.where(scores[:, 1] > 50, 50, scores[:, 1]))

# %% [markdown]
# ### Exercise 2: Standardise (4 points)
#
# Write `standardize(X_train, X_test)`. The arguments are tables of floats with the same columns.
# They may have different numbers of rows, and either may have just one.
#
# - Return the pair `(Z_train, Z_test)`, with the same shapes.
# - Use each column's **training** mean and **training** standard deviation for both tables.
# - The deviation is the $\sigma$ above, which divides by $n$. NumPy's `std` does that; pandas'
#   divides by $n - 1$ unless told otherwise.
# - A column that is constant in the training rows has a deviation of exactly 0. Subtract its mean as
#   usual, then divide by 1 instead. A small deviation is used as it is.
#
# For example, training rows `[[1, 7], [5, 7]]` have means 3 and 7, and deviations 2 and 0. They
# become `[[-1, 0], [1, 0]]`, and the test row `[[6, 9]]` becomes `[[1.5, 2]]`.


# %% nbgrader={"grade": false, "grade_id": "standardize", "locked": false, "schema_version": 3, "solution": true, "task": false}
def standardize(X_train, X_test):
    """Return (Z_train, Z_test), both scaled by the training mean and standard deviation."""
    ### BEGIN SOLUTION
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    divisor = np.where(deviation == 0, 1, deviation)
    return (X_train - mean) / divisor, (X_test - mean) / divisor
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_standardize", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("standardize", standardize)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("standardize", standardize)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("standardize")

# %% [markdown]
# Now change a unit yourself. The slider multiplies bill depth. Push it to both ends, then switch the
# features to *standardised* and do it again. Once your `standardize` is written, the figure runs it.

# %%
widgets.stretch_feature(standardize=standardize)

# %% [markdown]
# With the features as they are, a large factor gives horizontal stripes (only depth counts) and a
# small one gives vertical stripes (only length counts). Standardised, the slider does nothing: the
# factor multiplies $x - \mu$ and $\sigma$ alike, and cancels.
#
# ## Another ruler: min-max scaling
#
# **Min-max scaling** sends each column's smallest training value to 0 and its largest to 1:
#
# $$x' = \frac{x - \min}{\max - \min}$$
#
# It suits features with natural limits, such as percentages. But it rests on just two values, so one
# slip of the keyboard can ruin it. Here somebody types one penguin's mass with an extra zero.

# %%
with_typo = train.X.copy()
with_typo[0, 3] *= 10
squeezed = MinMaxScaler().fit_transform(with_typo)

fig, ax = plt.subplots(figsize=(7.4, 3))
ax.plot(squeezed, heights, ".", alpha=0.4)
ax.annotate("the typo", (1, heights[0, 3]), (0.8, 3), arrowprops={"arrowstyle": "->"})
ax.set(xlabel="value after min-max scaling (0 to 1)", ylabel="feature")
ax.set_yticks(range(4), train.feature_names)
plots.show(fig, "Three features fill 0 to 1. Body mass is squeezed near 0 by one value at 1.")

# %% [markdown]
# Three features fill the range. In the fourth, the typo takes the value 1 and every real mass is
# squeezed below 0.1, so mass now hardly counts. A typo inflates the standard deviation as well,
# though less. No scaler spares you from looking at your data.
#
# ### Exercise 3: Min-max scaling (3 points)
#
# Write `min_max_scale(X_train, X_test)`, with the same kind of arguments as `standardize`.
#
# - Return the pair (scaled training rows, scaled test rows).
# - Use each column's **training** minimum and maximum for both tables.
# - A test value outside the training range lands below 0 or above 1. Leave it there: an unusual
#   penguin should look unusual.
# - If a training column's range is exactly 0, subtract its minimum as usual, then divide by 1. A
#   small range is used as it is.
#
# For example, training rows `[[2, 7], [6, 7], [3, 7]]` become `[[0, 0], [1, 0], [0.25, 0]]`, and the
# test row `[[8, 5]]` becomes `[[1.5, -2]]`.


# %% nbgrader={"grade": false, "grade_id": "min_max_scale", "locked": false, "schema_version": 3, "solution": true, "task": false}
def min_max_scale(X_train, X_test):
    """Return both tables, scaled so that each training column runs from 0 to 1."""
    ### BEGIN SOLUTION
    low = X_train.min(axis=0)
    span = X_train.max(axis=0) - low
    divisor = np.where(span == 0, 1, span)
    return (X_train - low) / divisor, (X_test - low) / divisor
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_min_max_scale", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("min_max_scale", min_max_scale)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("min_max_scale", min_max_scale)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("min_max_scale")

# %% [markdown]
# ## Pipelines keep the steps together
#
# We now have a scaler and a classifier, and must remember to put every query through the first
# before the second. Forget once, and nothing complains:

# %%
forgetful_predictions = scaled_model.predict(test.X)  # Wrong: these rows are not scaled.
pd.Series(forgetful_predictions, name="predicted").value_counts()

# %% [markdown]
# Every bird is a Gentoo, since a mass of 3,900 is read as 3,900 standard deviations above average.
#
# A **pipeline** joins the steps into one model. Its `fit` fits each step in turn on the training
# rows. Its `predict` and `score` send queries through those fitted steps and learn nothing from them.

# %%
pipeline = make_pipeline(StandardScaler(), KNNClassifier(5))
pipeline_accuracy = pipeline.fit(train.X, train.y).score(test.X, test.y)
print(f"Accuracy of the pipeline, given rows in mm and g: {pipeline_accuracy:.3f}")

# %% [markdown]
# ### Missing values
#
# Real tables have holes, which NumPy stores as `NaN` ("not a number"). Any sum that includes a NaN
# is NaN, so one hole spoils every distance to its row, and the classifier refuses such a table. Let
# us knock out about a tenth of the measurements and see what it would cost to drop the damaged rows.

# %%
holes = np.random.default_rng(0).random(penguins.X.shape) < 0.1
holed = datasets.Dataset(
    np.where(holes, np.nan, penguins.X), penguins.y, penguins.feature_names, "species"
)
print(
    f"{holes.mean():.0%} of the values are missing, in {holes.any(axis=1).mean():.0%} of the rows"
)

# %% [markdown]
# About a third of the rows would go, and we would still have no answer for a query with a hole in it.
# The alternative is to **impute**: fill each hole with a guess. Zero is the tempting guess; the
# column's median (its middle value) is a more believable one. A median is something learned from
# data, so it comes from the training rows and belongs in the pipeline. One split can be lucky, so
# we compare the two guesses over ten.


# %%
def mean_accuracy(model, data):
    """Return the test accuracy, averaged over ten different splits."""
    splits = [data.split(random_state=seed) for seed in range(10)]
    return np.mean([model.fit(old.X, old.y).score(new.X, new.y) for old, new in splits])


fillers = {
    "zero": SimpleImputer(strategy="constant", fill_value=0),
    "the training median": SimpleImputer(strategy="median"),
}
filled_accuracy = {}
for name, filler in fillers.items():
    model = make_pipeline(filler, StandardScaler(), KNNClassifier(5))
    filled_accuracy[name] = mean_accuracy(model, holed)
    print(f"Holes filled with {name}: accuracy {filled_accuracy[name]:.3f}")

# %% [markdown]
# Either way every query gets an answer, though not as good a one as with complete rows. The median
# does a little better here, and it is the safer habit: a flipper of 0 mm is far from every real
# flipper, so zeros make birds into neighbours just for having the same hole.
#
# ## Does scaling always help?
#
# Let us bring in two more data sets, again averaging over ten splits. **Wine** has 13
# chemical measurements on very different scales. **Digits** has 8 × 8 pictures of handwriting, where
# each of the 64 features is the ink in one pixel, from 0 to 16.

# %% [markdown] tags=["practice"]
# **Practice 4.** On which of the three data sets will standardising raise the accuracy?
#
# <details><summary>A. All three: scaling is always good practice</summary>Not quite. Scaling is a claim that every feature deserves an equal say. That is often a good guess, but it is false for pixels that are nearly always blank.</details>
# <details><summary>B. Penguins only</summary>Not quite. Wine gains the most. One of its measurements, proline, runs into the hundreds and drowns the other twelve.</details>
# <details><summary>C. Penguins and digits</summary>Not quite. Having many features is no reason to scale. What matters is whether their sizes are comparable, and the pixels already share a unit.</details>
# <details><summary>D. Penguins and wine</summary>Right. Both mix very different scales. The pixels already share a unit, and standardising them makes the result slightly worse.</details>

# %%
digits = datasets.digits()
data_sets = {"penguins": penguins, "wine": datasets.wine(), "digits": digits}
models = {
    "as measured": KNNClassifier(5),
    "standardised": make_pipeline(StandardScaler(), KNNClassifier(5)),
}
comparison = pd.DataFrame(
    [[mean_accuracy(model, data) for model in models.values()] for data in data_sets.values()],
    index=list(data_sets),
    columns=list(models),
)
comparison.round(3)

# %% [markdown]
# Penguins go from 0.78 to 0.99 and wine from 0.67 to 0.97. Digits slip from 0.985 to 0.976. To see
# why, look at what the scaler divides each pixel by.

# %%
pixel_deviations = np.sqrt(StandardScaler().fit(digits.X).var_).reshape(8, 8)

fig, axes = plt.subplots(1, 2, figsize=(8.4, 3.4))
fig.colorbar(axes[0].imshow(digits.X[3].reshape(8, 8), cmap="gray_r"), label="ink (0 to 16)")
fig.colorbar(axes[1].imshow(pixel_deviations), label="standard deviation (ink)")
for ax, title in zip(axes, ["one digit", "spread of each pixel, over all digits"]):
    ax.set(title=title, xlabel="pixel column", ylabel="pixel row")
plots.show(fig, "A handwritten 3, and a map of pixel deviations: high inside, near 0 at the sides.")

# %% [markdown]
# The middle pixels, where the pen goes, have deviations of about 6. The dark ones at the sides are
# almost always blank: several have deviations below 0.1, and three are constant. Dividing by 0.1
# turns a stray speck into a gap of 10, while a full stroke in the middle counts for less than 3.
#
# So scale when the units are different or arbitrary. When the features share a unit, their
# differences in spread may be worth keeping: try both.
#
# **Written answer (3 points).** A clinic wants to use kNN with three features: age (20 to 90 years),
# height (1.5 to 2.0 metres) and yearly income (10,000 to 200,000 euros). (a) Which feature will pick
# the neighbours if nothing is scaled, and why? (b) A colleague suggests standardising each morning's
# new patients by that morning's mean and deviation. What can go wrong? (c) What should they do
# instead? Double-click the cell below and answer in four to six sentences.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_scaling", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# Income picks the neighbours: its gaps run to tens of thousands, against tens for age and fractions
# for height, so its squared gap is nearly the whole sum. That comes from the unit, not from its
# medical value. With a new scaler each morning, a patient's numbers depend on who else came in: on a
# morning for pensioners, a 70-year-old looks young and is matched with young training patients. The
# clinic should learn the means and deviations once, from the training rows, and apply those to every
# new patient, for instance with a pipeline.
#
# **Rubric**
#
# - 1 point: names income, because its gaps or spread are numerically the largest (not because it is
#   the most important, and not only because its values are large).
# - 1 point: the new patients would be on a different scale from the training rows, or a prediction
#   would depend on the rest of the batch. "Leakage" alone does not earn this point.
# - 1 point: fit the scaler on the training rows and reuse it for every query.

# %% [markdown]
# ## Other ways to measure distance
#
# Scaling sets the size of each gap. The **metric** is the rule that combines the gaps into one
# distance. So far that has been the straight line. But a taxi in a city of square blocks cannot drive
# through the buildings, so its journey is the sum of the gaps' sizes: the **Manhattan distance**.
#
# $$\text{distance} = |a_1 - b_1| + |a_2 - b_2| + \dots + |a_d - b_d|$$
#
# The bars mean the absolute value, which drops a minus sign: $|-3| = 3$. In code it is `abs`, or
# `np.abs`, and both work entry by entry on an array.

# %%
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot([0, 4], [0, 3], label="Euclidean: 5")
ax.plot([0, 4, 4], [0, 0, 3], "--", lw=2.5, label="Manhattan: 4 + 3 = 7")
ax.plot([0, 0, 1, 1, 3, 3, 4], [0, 1, 1, 2, 2, 3, 3], ":", lw=2.5, label="another route: also 7")
ax.plot([0, 4], [0, 3], "o", color=plots.INK)
ax.set(xlabel="blocks east", ylabel="blocks north", xticks=range(5), yticks=range(4), aspect=1)
ax.grid(alpha=0.3)
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plots.show(fig, "From (0, 0) to (4, 3): a straight line of length 5, and two routes of length 7.")

# %% [markdown]
# Every route along the streets that never doubles back has the same length, 7. The straight line
# cuts the corner.
#
# ### Exercise 4: Manhattan distance (2 points)
#
# Write `manhattan_distances(X_train, x)`. `X_train` is a table of floats with n rows and d columns,
# and the query `x` is an array of d floats. Either n or d may be 1.
# Return the n Manhattan distances from the query to the
# rows, in row order.
#
# For example, from the query `[1, 1]` to the rows `[[4, -1], [1, 1]]` the distances are `[5, 0]`.


# %% nbgrader={"grade": false, "grade_id": "manhattan_distances", "locked": false, "schema_version": 3, "solution": true, "task": false}
def manhattan_distances(X_train, x):
    """Return the Manhattan distance from each row of X_train to the query x."""
    ### BEGIN SOLUTION
    gap_sizes = np.abs(X_train - x)
    return gap_sizes.sum(axis=1)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_manhattan_distances", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("manhattan_distances", manhattan_distances)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("manhattan_distances", manhattan_distances)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("manhattan_distances")

# %% [markdown]
# Both metrics belong to one family, the **Minkowski distance** with a power $p \ge 1$:
#
# $$\text{distance} = \left(|a_1 - b_1|^p + \dots + |a_d - b_d|^p\right)^{1/p}$$
#
# $p = 1$ is Manhattan and $p = 2$ is Euclidean. The larger $p$ is, the more the biggest gap
# dominates. In the limit only that gap counts, which is the **Chebyshev distance**.

# %% [markdown] tags=["practice"]
# **Practice 5.** The query is at (0, 0). Row A is at (3, 0) and row B is at (2, 2). Which is the
# nearest neighbour?
#
# <details><summary>A. Row A under both Manhattan and Euclidean</summary>Not quite. A is 3 away under both, but the straight line to B is only the root of 8, about 2.83.</details>
# <details><summary>B. Row A under Manhattan, row B under Euclidean</summary>Right. Manhattan gives 3 against 4, and Euclidean 3 against 2.83. Squaring punishes one large gap more than two moderate ones.</details>
# <details><summary>C. Row B under both</summary>Not quite. Each of B's gaps is smaller than 3, but Manhattan adds them up to 4.</details>
# <details><summary>D. Row B under Manhattan, row A under Euclidean</summary>Not quite. It is the other way round: the taxi pays in full for both of B's gaps, and the straight line cuts the corner.</details>

# %%
rivals = np.array([[3.0, 0.0], [2.0, 2.0]])
nearest_by = {}
for metric in ["manhattan", "euclidean"]:
    nearest_by[metric] = (
        KNNClassifier(1, metric=metric).fit(rivals, ["A", "B"]).predict([[0, 0]])[0]
    )
    print(f"{metric}: row {nearest_by[metric]}")

# %% [markdown]
# A good way to picture a metric is its **unit ball**: all the points within distance 1 of the query.
# A neighbour search is like inflating that shape until it has swallowed k rows. Slide $p$ and find
# where the nearest row changes.


# %%
def draw_balls(axes, p):
    angles = np.linspace(0, 2 * np.pi, 361)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ball = circle / cdist(circle, [[0, 0]], "minkowski", p=p)
    to_a, to_b = cdist([[0, 0]], rivals, "minkowski", p=p)[0]
    for ax, radius in zip(axes, [1, min(to_a, to_b)]):
        ax.fill(*(radius * ball).T, fc=(plots.COLOURS[0], 0.2), ec=plots.COLOURS[0])
        ax.plot(0, 0, "*", color=plots.INK, markersize=13)
        ax.set(xlabel="gap in feature 1", ylabel="gap in feature 2", aspect=1)
    axes[0].plot(*circle.T, ":", color=plots.INK, lw=1)
    axes[0].set(title=f"unit ball for p = {p:g}", xlim=(-1.2, 1.2), ylim=(-1.2, 1.2))
    axes[1].set(title="inflated until it meets a row", xlim=(-3.8, 3.8), ylim=(-3.8, 3.8))
    axes[1].plot(*rivals.T, "o", color=plots.COLOURS[4])
    for label, row in zip("AB", rivals):
        axes[1].annotate(label, row, (5, 5), textcoords="offset points")
    return f"A is {to_a:.2f} away and B is {to_b:.2f}. Nearest: {'A' if to_a < to_b else 'B'}."


widgets.live(
    draw_balls,
    "The Minkowski unit ball, and the same shape enlarged until it touches row A or row B.",
    panels=2,
    p=widgets.slider("power, p", [1, 1.2, 1.4, 1.6, 1.8, 2, 3, 5, 10, np.inf]),
)

# %% [markdown]
# At $p = 1$ the ball is a diamond, whose tip reaches A first. It swells to the dotted circle at
# $p = 2$ and towards a square beyond. Between 1.6 and 1.8 its shoulder starts to reach B first.

# %% [markdown] tags=["practice"]
# **Practice 6.** Manhattan distance does not square the gaps. Can it rescue the **unscaled**
# penguins, which scored 0.739?
#
# <details><summary>A. No: it stays near 0.75</summary>Right. A gap of 100 g still outweighs a gap of 9 mm, squared or not. Here the scaling matters far more than the metric.</details>
# <details><summary>B. Yes: it reaches about 0.99</summary>Not quite. Without squares, mass dominates a little less, but its typical gap is still over 50 times that of any other feature.</details>
# <details><summary>C. No: it falls to about 0.4, like guessing</summary>Not quite. Mass still picks the neighbours, and mass alone is enough to tell most Gentoos from the rest.</details>

# %%
by_metric = pd.DataFrame(columns=["as measured", "standardised"], dtype=float)
for metric in ["manhattan", "euclidean", "chebyshev"]:
    model = KNNClassifier(5, metric=metric)
    by_metric.loc[metric] = [
        model.fit(train.X, train.y).score(test.X, test.y),
        model.fit(train_z, train.y).score(test_z, test.y),
    ]
by_metric.round(3)

# %% [markdown]
# Reading down a column changes the metric, and little happens. Reading across a row changes the
# scaling, and gains about 25 penguins in every hundred. Get the scales right first.
#
# ## Experiments
#
# Predict each result, then try it in the cell below.
#
# 1. **A bad unit.** Set `units` to `[1, 1000, 1, 1]`, so that bill depth is in micrometres. Which
#    feature decides now, and which of the two accuracies moves? Then try `[1, 1, 0.1, 0.001]`
#    (flippers in centimetres, mass in kilograms).
# 2. **Two wrong rulers.** Fit the scaler on all the rows: put `np.vstack([old, new])` in place of
#    `old` in the `ruler` line. You should see no change. Now fit it on one bird only, `old[:1]`.
#    Why is the scaled accuracy back where we began?
# 3. **Another scaler.** In the `models` dictionary further up, replace `StandardScaler` with
#    `MinMaxScaler` and run that cell again. Why are the digits no longer harmed?

# %%
units = [1, 1, 1, 1]
old, new = train.X * units, test.X * units
ruler = StandardScaler().fit(old)

before = KNNClassifier(5).fit(old, train.y).score(new, test.y)
after = KNNClassifier(5).fit(ruler.transform(old), train.y).score(ruler.transform(new), test.y)
print(f"Unscaled: {before:.3f}. Scaled: {after:.3f}.")

# %% [markdown]
# ## Recap
#
# - A distance adds up numbers, whatever their units. The feature with the widest spread picks the
#   neighbours, useful or not.
# - Standardising and min-max scaling give the features a comparable say. For kNN it is the division
#   that matters.
# - Learn means, deviations, ranges and medians from the training rows, and apply them to every row.
#   A pipeline does that for you.
# - Scaling is an assumption. It can hurt when the features already share a unit.
# - Manhattan, Euclidean and Chebyshev distance are Minkowski distances with $p$ = 1, 2 and ∞. None of
#   them cures bad scales.
#
# We have used k = 5 throughout without asking why. Lesson 4 shows how to choose it.
