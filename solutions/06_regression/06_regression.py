# %% [markdown]
# # Lesson 6: Same search, another vote
#
# So far every question has been "which kind?" Many are "how much?" How heavy is this penguin? How far
# will this patient's illness have gone in a year? Predicting a number is called **regression**, and kNN
# needs only one change to do it. By the end of this lesson your own code will show that: a classifier
# and a regressor that share everything but one small method, and that scikit-learn accepts as its own.
#
# **You will learn**
#
# - to predict a number with a weighted mean of the neighbours' values;
# - why kNN cannot follow a trend beyond its data;
# - to measure error with RMSE, and to judge it against two baselines;
# - to write a base class once, with a distance function that can be swapped, and build two models on it.
#
# **Time:** about 75 minutes.
#
# **You need:** neighbours and weights (lesson 1), a class with `fit` and `predict` (lesson 2), and
# cross-validation (lesson 4). You need none of your answers from those lessons.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import math

import matplotlib.pyplot as plt
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import KNNRegressor, check, datasets, hint, plots, widgets  # noqa: F401

plots.use_style()

# %% [markdown]
# ## From a vote to a mean
#
# Here are seven made-up seedlings. We know the age and height of each, and want the height of a seedling
# that is 10 days old. The number to be predicted is called the **target**. The search is the one that you
# know: find the three rows nearest in age.

# %%
ages = np.array([[2.0], [4.0], [6.0], [9.0], [12.0], [16.0], [19.0]])
heights = np.array([2.0, 3.0, 5.0, 10.0, 18.0, 24.0, 29.0])

three_nearest = KNNRegressor(n_neighbors=3, weights="distance").fit(ages, heights).explain([10.0])
three_nearest

# %% [markdown]
# It is tempting to hold a vote, as before. But heights of 10, 18 and 5 cm get one vote each, and with
# measured numbers that is how it nearly always goes. A vote also ignores that 10 is closer to 5 than to
# 18. Numbers can do something that labels cannot: they can be averaged.
#
# The plain mean is (10 + 18 + 5) / 3 = 11. To let nearer rows count for more, give each target $y_i$ a
# weight $w_i$ and take the **weighted mean**:
#
# $$\hat{y} = \frac{w_1 y_1 + w_2 y_2 + \dots + w_k y_k}{w_1 + w_2 + \dots + w_k}$$
#
# The hat on $\hat{y}$ marks a prediction. With every weight equal to 1, this is the plain mean.

# %% [markdown] tags=["practice"]
# **Practice 1.** The table gives weights of 1, 0.5 and 0.25 to the heights 10, 18 and 5. What is the
# weighted mean? Pick an answer, run the next cell, then open your choice.
#
# <details><summary>A. 6.75</summary>Not quite. That divides 20.25 by the number of neighbours. Try it on three heights of 10: you would predict less than 10.</details>
# <details><summary>B. About 11.6</summary>Right. The weighted total is 10 + 9 + 1.25 = 20.25, and the weights add up to 1.75.</details>
# <details><summary>C. 20.25</summary>Not quite. That is the weighted total, and it is taller than all three neighbours. It still has to be divided by the total weight.</details>

# %%
height_at_ten = KNNRegressor(3, weights="distance").fit(ages, heights).predict([[10.0]])[0]

fig, ax = plt.subplots()
ax.scatter(ages, heights, label="seedlings")
for row, weight in zip(three_nearest["row"], three_nearest["weight"]):
    end = ages[row, 0], heights[row]
    ax.plot([10, end[0]], [height_at_ten, end[1]], color=plots.INK, lw=4 * weight, zorder=0)
    ax.annotate(f"weight {weight:g}", end, xytext=(8, -10), textcoords="offset points")
ax.scatter(10, height_at_ten, 250, plots.COLOURS[1], marker="*", label=f"{height_at_ten:.1f} cm")
ax.set(xlabel="age (days)", ylabel="height (cm)", xticks=range(0, 21, 2))
ax.legend()
plots.show(
    fig, "A star at 10 days and 11.6 cm, joined to three seedlings by lines of varied width."
)

# %% [markdown]
# Think of the lines as elastic bands that pull the star up or down: the thicker, the stronger. Only age,
# the horizontal gap, decides who the neighbours are and how hard they pull. Height is the thing that we
# do not know about the query, so it plays no part in the distance.
#
# ### Exercise 1: One prediction (3 points)
#
# Write `regression_prediction(targets, distances, mode="uniform")`. The two arrays hold the targets and
# distances of neighbours that have already been found. Return their weighted mean, as one number.
#
# | `mode` | weight of a neighbour at distance $d$ |
# |---|---|
# | `"uniform"`, the default | 1, whatever the distance |
# | `"distance"` | $1/d$ |
# | `"distance_squared"` | $1/d^2$ |
#
# - In the last two modes, if any distance is **exactly** 0, those neighbours get weight 1 and all the
#   others get 0. A tiny distance is not 0.
# - The neighbours come in any order. Targets and distances may be integers, and targets may be negative.
#
# For example, targets `[10, 40]` at distances `[1, 2]` give `25`, `20` and `16` in the three modes. Targets
# `[10, 40, 20]` at distances `[0, 2, 0]` give `15` in both weighted modes.
#
# In every exercise of this lesson, do the arithmetic with Python and NumPy, do not change the inputs, and
# do not round the result.


# %% nbgrader={"grade": false, "grade_id": "regression_prediction", "locked": false, "schema_version": 3, "solution": true, "task": false}
def regression_prediction(targets, distances, mode="uniform"):
    """Return the weighted mean of the neighbours' targets."""
    ### BEGIN SOLUTION
    if mode == "uniform":
        return np.mean(targets)
    exact = distances == 0
    if exact.any():
        return np.mean(targets[exact])
    weights = 1 / distances if mode == "distance" else 1 / distances**2
    return np.sum(weights * targets) / np.sum(weights)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_regression_prediction", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("regression_prediction", regression_prediction)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("regression_prediction", regression_prediction)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("regression_prediction")

# %% [markdown]
# ## The shape of the predictions
#
# Predict at every age and you get a curve. This time we have 40 made-up seedlings, scattered round a
# growth curve that we know. Move the query, then change k and the weights. The star is placed by your
# function, once you have written it.


# %%
def true_height(age):
    return 3 + 1.4 * age - 2.5 * np.sin(age / 2)


rng = np.random.default_rng(3)
tray_ages = rng.uniform(1, 20, (40, 1))
tray_heights = true_height(tray_ages[:, 0]) + rng.normal(0, 2, 40)
age_grid = np.linspace(1, 20, 200)[:, None]


def draw_curve(ax, age, k, weights):
    model = KNNRegressor(k, weights=weights).fit(tray_ages, tray_heights)
    (distances,), (rows,) = model.kneighbors([[age]])
    neighbours, ours = (tray_heights[rows], distances, weights), model.predict([[age]])[0]
    height, note = widgets.attempt(
        regression_prediction, *neighbours, expected=ours, name="regression_prediction"
    )
    ax.plot(age_grid, true_height(age_grid), "--", color="grey", label="true curve")
    ax.plot(age_grid, model.predict(age_grid), color=plots.COLOURS[1], lw=2, label="kNN")
    ax.scatter(tray_ages, tray_heights, 16, label="seedlings")
    ax.scatter(tray_ages[rows], tray_heights[rows], 80, fc="none", ec=plots.INK, label="neighbours")
    ax.scatter(age, height, 220, plots.INK, marker="*", zorder=3, label="prediction")
    ax.set(xlabel="age (days)", ylabel="height (cm)")
    ax.legend(loc="upper left")
    return f"Predicted height at {age} days: {height:.1f} cm.{note}"


widgets.live(
    draw_curve,
    "Seedling heights against age, with a stepped kNN curve that follows the true curve.",
    age=widgets.slider("query age (days)", range(1, 21), start=10),
    k=widgets.slider("neighbours, k", [1, 2, 3, 5, 9, 15, 25, 40], start=5),
    weights=widgets.choice("weights", ["uniform", "distance", "distance_squared"]),
)

# %% [markdown]
# With uniform weights the curve is a staircase: it stays level until one neighbour is swapped for
# another. At k = 1 it visits every point, noise and all. At k = 5 the noise partly cancels and the curve
# is closer to the truth. At k = 40 everyone is a neighbour, and it is one flat line at the mean height.
# This is lesson 4's trade between variance and bias, drawn as a curve.
#
# With distance weights the curve bends towards each point, and passes through it whatever k is, since an
# exact match has the only say.
#
# ## Beyond the data

# %% [markdown] tags=["practice"]
# **Practice 2.** The oldest of these seedlings are nearly 20 days old and about 30 cm tall, and
# they have been growing by about 1.4 cm a day. What does kNN, with k = 5, predict at 35 days?
#
# <details><summary>A. About 50 cm</summary>Not quite. That continues the trend, as a straight line would. kNN has no idea of a trend: it only averages heights that it has seen.</details>
# <details><summary>B. An error, as no seedling is near</summary>Not quite. Some five rows are always the nearest, however far away they are. kNN gives no warning.</details>
# <details><summary>C. A little under 30 cm</summary>Right. The neighbours are the five oldest seedlings, and they would be the same five at 350 days.</details>

# %%
future = np.linspace(1, 35, 300)[:, None]
by_knn = KNNRegressor(5).fit(tray_ages, tray_heights).predict(future)
by_line = LinearRegression().fit(tray_ages, tray_heights).predict(future)

fig, ax = plt.subplots()
ax.axvspan(tray_ages.max(), 35, color="0.93", label="no training data")
ax.scatter(tray_ages, tray_heights, 16, label="seedlings")
ax.plot(future, by_knn, color=plots.COLOURS[1], lw=2, label="kNN, k = 5")
ax.plot(future, by_line, "-.", color=plots.COLOURS[2], label="straight line")
ax.set(xlabel="age (days)", ylabel="height (cm)")
ax.legend()
plots.show(fig, "Past the last seedling, the kNN curve is flat while a straight line keeps rising.")

# %% [markdown]
# In the grey region the kNN curve goes flat. A weighted mean always lies between the smallest and the
# largest of the values averaged, so **kNN can never predict outside the range of its training targets**.
# Going beyond the data is called *extrapolation*. The straight line, fitted by *linear regression*, does
# extrapolate, though not always wisely: it expects a five-metre seedling within a year.
#
# **Written answer 1 (2 points).** A shop's sales have risen every year for ten years. Its owner wants to
# forecast next year's with kNN, using the year as the only feature, k = 3 and uniform weights. What will
# the forecast be, and can another k or other weights mend it? Double-click the cell below to write your
# answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_extrapolation", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# The neighbours are the last three years, so the forecast is their mean, which is below this year's sales
# although sales keep rising. No k or weighting mends that: a weighted mean cannot exceed its largest
# target, so the most that kNN can forecast is this year's figure, with k = 1. A model with a trend, such
# as a straight line, suits the job better.
#
# **Rubric**
#
# - 1 point: the forecast is the mean of the last three years, and so is too low.
# - 1 point: no setting helps, because a weighted mean stays within the range of the training targets.

# %% [markdown]
# ## How wrong are we?
#
# Accuracy is no use now: a prediction of 11.6 for a height of 11.7 is excellent, but not *equal*. We look
# at the **errors** instead, each one a prediction minus the true value.
#
# The tempting summary is their mean. But errors of +10 and −10 have a mean of 0, which would make a poor
# model look perfect. So we square the errors first, to stop them cancelling, then take the mean, and then
# the square root, to get back to the target's own unit. That is the **root mean squared error**:
#
# $$\text{RMSE} = \sqrt{\frac{1}{n} \sum_{i=1}^{n} (\hat{y}_i - y_i)^2}$$
#
# Lower is better, and 0 is perfect.

# %% [markdown] tags=["practice"]
# **Practice 3.** On four seedlings, model A is out by 2, 2, 2 and 2 cm. Model B is out by 0, 0, 0 and 8 cm.
# Which has the lower RMSE?
#
# <details><summary>A. Model A</summary>Right. Its RMSE is 2 and model B's is 4. Squaring makes one big miss cost more than several small ones.</details>
# <details><summary>B. Model B</summary>Not quite. It is exactly right more often, but RMSE does not count hits. Its one miss adds 64 to the sum of squares.</details>
# <details><summary>C. They are equal</summary>Not quite. Both miss by 2 cm on average, which is called the mean absolute error. RMSE squares the errors before it averages them.</details>

# %%
misses = {"model A": np.array([2, 2, 2, 2]), "model B": np.array([0, 0, 0, 8])}

fig, axes = plt.subplots(1, 2, figsize=(8, 3.6), sharey=True)
for ax, (name, errors) in zip(axes, misses.items()):
    ax.bar(np.cumsum(errors + 1) - errors, errors, width=errors, align="edge")
    title = f"{name}: total area {errors @ errors} cm²"
    ax.set(title=title, xlabel="cm", xlim=(0, 13), ylim=(0, 9), aspect="equal")
axes[0].set_ylabel("error (cm)")
plots.show(fig, "Four small squares with a total area of 16, beside one large square of area 64.")

# %% [markdown]
# Each error is drawn as a square, so model B's three errors of 0 do not show. Share the total area equally
# among the four seedlings, and RMSE is the side of one share: 2 cm for model A, and 4 cm for model B.
#
# One trap before you write it. Values sometimes arrive as a column, of shape (n, 1), instead of a flat
# array of shape (n,). Mix the two, and NumPy pairs *every* value with every other, without complaint:

# %%
flat = np.array([1, 2, 3])
column = np.array([[1], [2], [3]])
print(column - flat)  # Nine differences, where we wanted three zeros.
print(column.ravel())  # ravel() makes any array flat.

# %% [markdown]
# ### Exercise 2: Root mean squared error (2 points)
#
# Write `rmse(y_true, y_pred)`, which returns one number, by the formula above.
#
# - The two arrays hold the same number of values, at least one. They may be integers.
# - Either array, or both, may be a column of shape (n, 1). The result must be the same as for flat arrays.
#
# For example, true values `[10, 20]` and predictions `[11, 13]` have errors of 1 and −7. The mean of their
# squares is 25, so the RMSE is `5`.


# %% nbgrader={"grade": false, "grade_id": "rmse", "locked": false, "schema_version": 3, "solution": true, "task": false}
def rmse(y_true, y_pred):
    """Return the root mean squared error of the predictions."""
    ### BEGIN SOLUTION
    errors = np.ravel(y_pred) - np.ravel(y_true)
    return np.sqrt(np.mean(errors**2))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_rmse", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("rmse", rmse)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("rmse", rmse)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("rmse")

# %% [markdown]
# ## Real data, and two baselines
#
# The diabetes data has ten measurements of each of 442 patients. The target is a score, from 25 to 346, for
# how far the disease had progressed a year later. Is an RMSE of 60 good? On its own, nobody can say. We need
# **baselines**, simple models that ours ought to beat:
#
# - always predict the mean of the training targets;
# - linear regression, the straight line's version for many features.
#
# We set a test set aside and cross-validate on the rest. scikit-learn likes scores where higher is better,
# so it reports RMSE with a minus sign, which we remove.

# %%
train, test = datasets.diabetes().split()
folds = KFold(5, shuffle=True, random_state=0)


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def fold_errors(model, data=train):
    return -cross_val_score(model, data.X, data.y, cv=folds, scoring="neg_root_mean_squared_error")


# %% [markdown] tags=["practice"]
# **Practice 4.** Which has the lower cross-validated RMSE here: kNN with k = 1, or always predicting the mean?
#
# <details><summary>A. k = 1, by a long way</summary>Not quite. It would be perfect on its own training rows, but these errors are measured on held-out rows.</details>
# <details><summary>B. They are exactly equal</summary>Not quite. kNN turns into the mean at the other extreme, when k is the number of training rows.</details>
# <details><summary>C. The mean, by a little</summary>Right. It scores 78, against 82. Patients who measure alike can fare very differently, and one neighbour passes on all of their own luck.</details>

# %%
ks = [1, 3, 5, 9, 15, 25, 51, 101, 201]
knn_errors = np.array([fold_errors(scaled(KNNRegressor(k))) for k in ks])
best_k = ks[knn_errors.mean(axis=1).argmin()]
mean_error = fold_errors(DummyRegressor()).mean()
line_error = fold_errors(LinearRegression()).mean()

ax = plots.validation_curve(
    ks, knn_errors, label="kNN", ylabel="RMSE (points of the score)", best=best_k, log_x=True
)
ax.axhline(mean_error, color=plots.COLOURS[1], ls="--", label=f"always the mean: {mean_error:.0f}")
ax.axhline(
    line_error, color=plots.COLOURS[2], ls="-.", label=f"linear regression: {line_error:.0f}"
)
ax.legend(loc=(0.25, 0.45))
plots.show(ax, "A U-shaped error curve, mostly below the mean's error and always above the line's.")

# %% [markdown]
# This is an error, so look for the *bottom* of the curve. It falls from 82 at k = 1 to about 59 for any k
# from 15 to 51, then climbs to 69 at k = 201, on its way back to the mean's 78. A well-chosen k clearly beats
# the mean. It does not beat linear regression, at 55. That is worth knowing, and only a baseline could have
# told us.
#
# With k chosen, we use the test set, once.

# %%
final = scaled(KNNRegressor(best_k)).fit(train.X, train.y)
predicted = final.predict(test.X)

fig, ax = plt.subplots(figsize=(5, 4.8))
ax.scatter(test.y, predicted, 20, label="test patients")
ax.plot([25, 346], [25, 346], color=plots.INK, lw=1, label="perfect prediction")
ax.set(xlabel="true progression (score)", ylabel="predicted progression (score)", aspect="equal")
ax.legend()
plots.show(
    fig, "Predicted against true scores. The cloud rises, but less steeply than the diagonal."
)

print(f"Test RMSE, by scikit-learn:  {root_mean_squared_error(test.y, predicted):.1f}")
if check("rmse", rmse).passed:
    print(f"Test RMSE, by your function: {rmse(test.y, predicted):.1f}")

# %% [markdown]
# A point's error is its height above or below the diagonal, and the RMSE of these errors is about 55. The
# cloud is flatter than the diagonal: the mildest cases are predicted too high and the worst too low. Averaging
# 25 patients pulls every prediction towards the middle.
#
# Do not set this 55 against the line's 55, which was measured on other patients. Errors can be compared only on
# the same rows.
#
# ## Write the search once
#
# Put the two kinds of kNN side by side:
#
# | step | classifier | regressor |
# |---|---|---|
# | store the training rows | the same | the same |
# | find the k nearest | the same | the same |
# | vote | the label with most weight | the weighted mean |
#
# You could copy a classifier and edit its last lines. Then every bug in the search would have to be found and
# mended twice. Python has a better way, **inheritance**: a *base class* holds what is shared, and each
# *subclass* adds only what differs. Here it is on something small.


# %%
class Animal:
    def greet(self):
        return f"{self.sound()}, nice to meet you!"


class Penguin(Animal):  # A Penguin has every method of Animal, and these too.
    def sound(self):
        return "Honk"


class Seal(Animal):
    def sound(self):
        return "Arf"


# %% [markdown] tags=["practice"]
# **Practice 5.** `Animal` has no `sound`, and `Penguin` does not define `greet`. What does
# `Penguin().greet()` do?
#
# <details><summary>A. It returns "Honk, nice to meet you!"</summary>Right. <code>greet</code> is inherited, and inside it <code>self</code> is still the penguin, so <code>self.sound()</code> finds the penguin's method.</details>
# <details><summary>B. It fails, because Penguin has no greet</summary>Not quite. When a class lacks a method, Python looks in the base class named in its brackets.</details>
# <details><summary>C. It fails, because Animal has no sound</summary>Not quite. <code>Animal().greet()</code> would fail. But Python looks for <code>sound</code> on the actual object, at the moment of the call.</details>

# %%
print(Penguin().greet())
print(Seal().greet())

# %% [markdown]
# Our base class will call `self.vote(...)` just as `Animal` calls `self.sound()`, and leave the vote to its
# subclasses. It will not fix the distance either. A function can be stored in a variable and called later, so
# the user can plug in any function that measures the distance between **two single rows**:


# %%
def largest_gap(a, b):
    return max(abs(a - b))


for measure in [math.dist, largest_gap]:  # No brackets: we mean the functions, not their results.
    print(measure.__name__, measure(np.array([0, 0]), np.array([3, 4])))

# %% [markdown]
# Python's own `math.dist` is the Euclidean distance, and will be our default.
#
# Last, our base class itself inherits from scikit-learn's `BaseEstimator`. That lets tools such as
# `cross_val_score` make a fresh copy of a model for each fold, provided that we keep three rules:
#
# 1. `__init__` only stores each setting, unchanged, under its own name. That is how the copies are made.
# 2. What `fit` learns goes in attributes whose names end in `_`. That is how a fitted model is recognised.
# 3. `fit` returns `self`, so that `model.fit(X, y).predict(queries)` works.
#
# ### Exercise 3: The base class (4 points)
#
# `__init__` is written for you. Complete the other two methods of `KNNBase`.
#
# **`fit(X, y)`** stores the rows in `self.X_` and their targets in `self.y_`, both as NumPy arrays, in place
# of any stored before. It returns `self`. The targets may be numbers or strings: keep them as they are.
#
# **`predict(X)`** returns an array with one prediction for each row of `X`, in order. For each of these queries:
#
# 1. Measure its distance to every training row with `self.metric`, one pair of rows at a time.
# 2. Find the `self.n_neighbors` nearest rows, nearest first. Equal distances go in training-row order, which
#    `np.argsort` promises only with `kind="stable"`. An exact match is a neighbour like any other.
# 3. Call `self.vote(targets, distances)` with those neighbours' targets and distances, as two **NumPy arrays**.
#    Whatever it returns, a fraction or a string, is the prediction.
#
# Both methods may be given lists or pandas objects, which `np.asarray` turns into arrays. Assume that the input
# is valid and that `n_neighbors` is from 1 to the number of training rows. Leave `self.weights` to the
# subclasses, and do not use a ready-made neighbour search.
#
# For example, with rows `[[0], [4], [9]]`, targets `[10, 20, 30]` and two neighbours, the query `[3]` leads to a
# vote on the targets `[20, 10]` at the distances `[1, 3]`. The check brings a subclass of its own, which notes
# what its `vote` is given.


# %% nbgrader={"grade": false, "grade_id": "KNNBase", "locked": false, "schema_version": 3, "solution": true, "task": false}
class KNNBase(BaseEstimator):
    """Stores rows and searches them. A subclass adds vote(targets, distances)."""

    def __init__(self, n_neighbors=5, weights="uniform", metric=math.dist):
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric

    def fit(self, X, y):
        """Store the training rows and their targets."""
        ### BEGIN SOLUTION
        self.X_ = np.asarray(X)
        self.y_ = np.asarray(y)
        return self
        ### END SOLUTION

    def predict(self, X):
        """Return the result of the neighbours' vote for each row of X."""
        ### BEGIN SOLUTION
        predictions = []
        for query in np.asarray(X):
            distances = np.array([self.metric(row, query) for row in self.X_])
            nearest = np.argsort(distances, kind="stable")[: self.n_neighbors]
            predictions.append(self.vote(self.y_[nearest], distances[nearest]))
        return np.array(predictions)
        ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_KNNBase", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("KNNBase", KNNBase)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("KNNBase", KNNBase)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("KNNBase")

# %% [markdown]
# Now for the reward. A subclass can have several parents, and scikit-learn offers small ones called *mixins*.
# `RegressorMixin` marks a model as a regressor and gives it a `score` method. That score is $R^2$, which is 1 for
# perfect predictions and 0 for doing no better than the mean. `ClassifierMixin` does the same for a classifier,
# with accuracy. The mixin goes first in the brackets.
#
# ### Exercise 4: The regressor (1 point)
#
# Complete `vote` in `MyRegressor`, and leave the rest of the class as it is. It gets the neighbours' targets and
# distances as arrays, and returns their weighted mean by the rules of exercise 1. The mode, a word such as
# `"distance"`, is in `self.weights`. You have done the work already, so reuse it: one line is enough.
#
# For example, `MyRegressor(weights="distance")` votes `20` on targets `[10, 40]` at distances `[1, 2]`.
#
# Whenever you change `KNNBase`, run the cells of its subclasses again, or they will keep the old version.


# %% nbgrader={"grade": false, "grade_id": "MyRegressor", "locked": false, "schema_version": 3, "solution": true, "task": false}
class MyRegressor(RegressorMixin, KNNBase):
    """Predicts the weighted mean of the neighbours' targets."""

    def vote(self, targets, distances):
        ### BEGIN SOLUTION
        return regression_prediction(targets, distances, self.weights)
        ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_MyRegressor", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("MyRegressor", MyRegressor)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("MyRegressor", MyRegressor)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("MyRegressor")

# %% [markdown]
# A classifier's vote looks quite different, but there is a weighted mean hiding in it. Ask each neighbour a
# yes-or-no question, such as "are you a Gentoo?", and write 1 for yes and 0 for no:
#
# | label | distance | weight, $1/d$ | Adelie? | Gentoo? |
# |---|---|---|---|---|
# | Gentoo | 1 | 1 | 0 | 1 |
# | Adelie | 2 | 0.5 | 1 | 0 |
# | Adelie | 4 | 0.25 | 1 | 0 |
# | **weighted mean** | | | 0.75 / 1.75 = **0.43** | 1 / 1.75 = **0.57** |
#
# The weighted mean of the answers is that label's share of the vote. Classification is regression on ones and
# zeros, once for each label, and the largest share wins.
#
# ### Exercise 5: The classifier (3 points)
#
# Complete `vote` in `MyClassifier`, and leave the rest of the class as it is. Here `targets` holds the neighbours'
# labels. Return the label with the largest total weight.
#
# - The weights are those of exercise 1, exact matches included, and the mode is in `self.weights`.
# - If labels tie, return the smallest (for strings, the first in alphabetical order).
# - Labels may be strings or any integers. Return the label itself.
#
# The given `classes_` is for scikit-learn, and you need not use it. (`@property` lets a method be read
# without brackets.)
#
# For the table above, the vote is `"Gentoo"` with `weights="distance"` and `"Adelie"` with `weights="uniform"`.
#
# You may reuse exercise 1. `np.unique` lists the distinct labels in sorted order, and comparing an array with one
# label gives an array of True and False, which count as 1 and 0.


# %% nbgrader={"grade": false, "grade_id": "MyClassifier", "locked": false, "schema_version": 3, "solution": true, "task": false}
class MyClassifier(ClassifierMixin, KNNBase):
    """Predicts the label with the most weight among the neighbours."""

    @property
    def classes_(self):  # scikit-learn's scoring tools ask a classifier for this list.
        return np.unique(self.y_)

    def vote(self, targets, distances):
        ### BEGIN SOLUTION
        labels = np.unique(targets)
        shares = [regression_prediction(targets == c, distances, self.weights) for c in labels]
        return labels[np.argmax(shares)]
        ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_MyClassifier", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("MyClassifier", MyClassifier)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("MyClassifier", MyClassifier)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("MyClassifier")

# %% [markdown]
# ## Your models against scikit-learn's
#
# Your classes should now work in a pipeline and in `cross_val_score`, neither of which has heard of them. We
# compare them with scikit-learn's own fold by fold, on problems where neither is perfect, since two different
# models can easily agree on a score of 1.

# %%
wine = datasets.wine()


def fold_accuracies(model):
    return cross_val_score(model, wine.X, wine.y, cv=folds, scoring="accuracy")


their_errors = fold_errors(scaled(KNeighborsRegressor(15, weights="distance")))
their_accuracies = fold_accuracies(scaled(KNeighborsClassifier(5, weights="distance")))

print("Diabetes RMSE, scikit-learn:", their_errors.round(2))
if check("KNNBase", KNNBase).passed and check("MyRegressor", MyRegressor).passed:
    my_errors = fold_errors(scaled(MyRegressor(15, weights="distance")))
    print("Diabetes RMSE, yours:       ", my_errors.round(2))

print("Wine accuracy, scikit-learn:", their_accuracies.round(3))
if check("KNNBase", KNNBase).passed and check("MyClassifier", MyClassifier).passed:
    my_accuracies = fold_accuracies(scaled(MyClassifier(5, weights="distance")))
    print("Wine accuracy, yours:       ", my_accuracies.round(3))

# %% [markdown]
# Your lines appear once exercises 3 to 5 pass, and they match scikit-learn's in every fold. On other data the two
# can differ where distances tie, because scikit-learn does not promise to break ties in row order.
#
# **Written answer 2 (2 points).** You want to add two things: a new way of measuring distance, and a regressor that
# predicts the *median* of its neighbours' targets. For each, say what you would write and what you could leave
# untouched. Double-click the cell below to write your answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "extend_the_design", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# For the distance I would write a function of two rows and pass it as `metric`. No class changes, and both the
# classifier and the regressor can use it. For the median I would write one more subclass of `RegressorMixin` and
# `KNNBase`, whose `vote` returns the median of the targets. It inherits `fit` and `predict` as they are.
#
# **Rubric**
#
# - 1 point: the distance is a function passed as `metric`, with no change to any class.
# - 1 point: the median is a new subclass with only its own `vote`; storing and searching are inherited.

# %% [markdown]
# ## Experiments
#
# Predict each result, then try it in the cell below. `MyRegressor` can take the place of `KNNRegressor`, though it
# will be slower.
#
# 1. **Forget to scale.** Replace `scaled(KNNRegressor(15))` with `KNNRegressor(15)`. Does the error rise or fall?
# 2. **Weigh a crowd.** With the scaler back, try k = 201, first as it is and then with `weights="distance_squared"`.
#    Why do weights help when k is too large?
# 3. **Plug in a distance.** Go back to k = 15 and pass `metric=lambda a, b: abs(a[0] - b[0])`, which compares
#    patients by age alone. Then try column 2, the body mass index. Which of them beats the mean's 78?

# %%
print(f"RMSE: {fold_errors(scaled(KNNRegressor(15))).mean():.1f}")

# %% [markdown]
# ## Recap
#
# - kNN regression keeps the search and replaces the vote with a weighted mean.
# - A small k follows the noise, and a large k flattens towards the mean of all the targets.
# - A prediction never leaves the range of the training targets, so kNN cannot extrapolate.
# - RMSE is in the target's unit and punishes big misses. Measure it on held-out rows, beside the mean and a linear
#   model.
# - A base class holds what is shared, a subclass adds what differs, and a function passed as a setting makes the
#   distance pluggable.
#
# Your `predict` measures one pair of rows at a time. The next lesson makes that search fast.
