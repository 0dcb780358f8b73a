# %% [markdown]
# # Lesson 4: Choosing k
#
# So far we have picked k = 5 out of the air. The obvious remedy is to try many values and keep the
# one that scores best. But scores best *on which rows*? Get that wrong and you can report 100% for a
# poor model, or 81% for data that holds no pattern at all. We shall do both, and then do it properly.
#
# **You will learn** to
#
# - explain why the training score cannot choose k;
# - recognise a k that is too small (variance) or too large (bias);
# - build k-fold and leave-one-out cross-validation;
# - read a validation curve with error bars, and choose k from it;
# - keep the test set honest, and spot leakage.
#
# **Time:** about 75 minutes.
#
# **You need** lessons 1 to 3 (the ideas, none of your code): voting, pipelines and the standard
# deviation.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import (  # noqa: F401
    KNNClassifier,
    check,
    cross_validate_k,
    datasets,
    hint,
    plots,
    widgets,
)

plots.use_style()

# %% [markdown]
# ## A harder problem
#
# The penguins are too easy for k to matter much. Our new data describes 569 breast masses, each found
# to be benign or malignant. We use two features of the cell nuclei in a microscope image, their
# radius and their texture, so that we can draw everything. The source gives no units.
#
# First we set the test rows aside. **We shall not touch them until k has been chosen.**

# %%
train, test = datasets.breast_cancer().columns(0, 1).split()


def scaled_knn(k=5):
    """Return a fresh pipeline that standardises, then lets k neighbours vote."""
    return make_pipeline(StandardScaler(), KNNClassifier(k))


ax = plots.scatter(train.X, train.y, train.feature_names, title=f"{len(train.y)} training rows")
plots.show(ax, "Mean radius against mean texture. Malignant masses lie to the right, with overlap.")

# %% [markdown]
# Malignant masses tend to lie to the right and higher up, but the classes overlap in the middle. No
# sensible boundary will get every row right.
#
# ## The tempting way: score the training rows

# %% [markdown] tags=["practice"]
# **Practice 1.** For several values of k, we fit on the training rows and score on those same rows.
# Which k wins? Pick an answer, run the next cell, then open your choice.
#
# <details><summary>A. k = 1, with a perfect score</summary>Right. Each row's nearest neighbour is itself, at distance 0, so the model reads the answer back. It would do the same if the labels were random.</details>
# <details><summary>B. A middling k, such as 25</summary>Not quite. That may be best for new rows. But these rows are stored in the model, and extra voters can only drown out a row's own correct label.</details>
# <details><summary>C. The largest k, since it uses the most data</summary>Not quite. With a huge k, distant rows outvote the near ones and the prediction drifts towards the commonest class.</details>

# %%
ks = np.array([1, 3, 5, 7, 9, 15, 25, 35, 51, 75, 101, 151, 201, 301])
training_scores = [scaled_knn(k).fit(train.X, train.y).score(train.X, train.y) for k in ks]
pd.DataFrame([training_scores], index=["training accuracy"], columns=ks).round(2)

# %% [markdown]
# This is an exam with the answers printed on the paper. With k = 1 a training row can be missed in
# only one way: another row has exactly the same features and a different label. Look at what the
# "perfect" model has learned.

# %%
fig, axes = plt.subplots(1, 3, figsize=(11, 4.2), sharey=True)
for ax, k in zip(axes, [1, 25, 301]):
    model = scaled_knn(k).fit(train.X, train.y)
    plots.decision_boundary(
        model, train.X, train.y, train.feature_names, ax=ax, resolution=250, legend=k == 301
    )
    ax.set(title=f"k = {k}", xlim=(10, 20), ylim=(11, 29))
plots.show(fig, "Boundaries: ragged with islands at k = 1, smooth at 25, too far right at 301.")

# %% [markdown]
# The panels zoom in on the overlap. At k = 1 stray points get islands of their own. That is **overfitting**: learning the accidents of
# this sample. At k = 301 the benign majority has pushed the boundary deep into malignant territory.
# That is **underfitting**. At k = 25 the boundary follows the trend and ignores the strays.
#
# ## Bias and variance
#
# There are two ways to be wrong.
#
# - **Variance:** the predictions depend on which rows we happened to collect. Another sample would
#   give another model.
# - **Bias:** the predictions are off in the same way whichever sample we collect.
#
# To see them, imagine two hospitals that each have half of our training rows. Slide k from one end to
# the other and compare their models.

# %%
hospitals = train.split(test_size=0.5, random_state=0)


def compare_hospitals(k):
    """Return both models, how often they disagree, and their error on each other's rows."""
    first, second = (scaled_knn(k).fit(own.X, own.y) for own in hospitals)
    disagreement = np.mean(first.predict(train.X) != second.predict(train.X))
    accuracies = [model.score(other.X, other.y) for model, other in zip([second, first], hospitals)]
    return (first, second), disagreement, 1 - np.mean(accuracies)


comparisons = {k: compare_hospitals(k) for k in [1, 3, 5, 9, 15, 25, 51, 101, 151, 201]}
grid = np.stack(np.meshgrid(np.linspace(8, 25, 90), np.linspace(10, 34, 70)), -1).reshape(-1, 2)
malignant_votes = {
    k: sum(model.predict(grid) == "malignant" for model in models).reshape(70, 90)
    for k, (models, _, _) in comparisons.items()
}


def draw_hospitals(ax, k):
    _, disagreement, error = comparisons[k]
    tints = 0.72 + 0.28 * to_rgba_array([plots.COLOURS[0], "black", plots.COLOURS[1]])
    plots.scatter(train.X, train.y, train.feature_names, ax=ax, legend=False)
    ax.imshow(tints[malignant_votes[k]], extent=(8, 25, 10, 34), origin="lower", aspect="auto")
    ax.set(title="grey: the two hospitals' models disagree", xlim=(8, 25), ylim=(10, 34))
    ax.legend(loc="lower right")
    return (
        f"The two models disagree about {disagreement:.0%} of the patients. "
        f"They are wrong about {error:.0%} of each other's patients."
    )


widgets.live(
    draw_hospitals,
    "A map of where two models, fitted on separate halves of the rows, agree and disagree.",
    k=widgets.slider("neighbours, k", list(comparisons)),
)

# %% [markdown]
# Both models say benign in the blue region and malignant in the orange one. In the grey, your
# diagnosis would depend on which hospital you went to. At k = 1 there is a lot of grey: high
# variance. At k = 201 there is none, because both call everyone benign: high bias. The error is
# lowest in between. Raising k trades variance for bias, and we want the best bargain.
#
# ## A better way: hold some rows back
#
# To measure the bargain we need rows that the model has not stored. The test rows are tempting, but
# if they choose k they can no longer judge it: we would pick whichever k was luckiest on them, and
# then report that luck. So we split the *training* rows again, which gives three roles.
#
# | rows | used to | how often |
# |---|---|---|
# | training | fit the model | as often as you like |
# | **validation** | compare values of k | once for each candidate |
# | test | report how good the final model is | once |
#
# Let us hold back a fifth for validation and pick the best k. Then let us do it again with other
# random fifths.

# %%
single_split_winners = []
for seed in range(8):
    kept, held = train.split(random_state=seed)
    accuracies = [scaled_knn(k).fit(kept.X, kept.y).score(held.X, held.y) for k in ks]
    single_split_winners.append(int(ks[np.argmax(accuracies)]))
print("Best k on eight different splits:", single_split_winners)

# %% [markdown]
# The winner jumps about. With 91 validation rows, one patient is worth more than a percentage point,
# so the luck of the split decides.
#
# ## Cross-validation: every row takes a turn
#
# Cut the training rows into five **folds**. Hold out the first, fit on the other four, and score.
# Then hold out the second, and so on. The **cross-validation score** is the mean of the five scores.
# (The method is called *k-fold* cross-validation. That k counts folds and has nothing to do with
# neighbours, so we shall write `n_folds`.)

# %%
fig, ax = plt.subplots(figsize=(7.6, 2.8))
for turn, (fitted_on, held_out) in enumerate(KFold(5).split(np.zeros(17)), start=1):
    ax.scatter(fitted_on, [turn] * len(fitted_on), 200, plots.COLOURS[0], marker="s", alpha=0.35)
    ax.scatter(held_out, [turn] * len(held_out), 200, plots.COLOURS[4], marker="o")
ax.set(xlabel="row number", ylabel="round", xticks=range(17), yticks=range(1, 6), ylim=(5.6, 0.4))
ax.legend(["training", "validation"], loc="upper left", bbox_to_anchor=(1, 1), labelspacing=1.2)
plots.show(fig, "Five rounds over 17 rows. A block of validation rows moves from left to right.")

# %% [markdown]
# Each line is one round. Read down any column: every row is validated exactly once, and never by a
# model that has stored it. 17 rows do not divide by 5, so the two left over go to the first two
# folds, which gives sizes 4, 4, 3, 3, 3.
#
# Some tools for building this:

# %%
print("17 // 5 =", 17 // 5, "and 17 % 5 =", 17 % 5)
print("a run of numbers:", np.arange(4, 8))
print("two runs joined: ", np.concatenate([np.arange(2), np.arange(10, 13)]))

# %% [markdown]
# ### Exercise 1: Make the folds (4 points)
#
# Write `k_fold_indices(n_samples, n_folds)`, for any whole numbers with 2 ≤ `n_folds` ≤ `n_samples`.
# Return a list with one pair `(train, validation)` for each fold. Each half of a pair is an array or
# list of row numbers, in increasing order.
#
# - The validation folds are consecutive blocks, starting from row 0. Do not shuffle.
# - Their sizes differ by at most one: the first `n_samples % n_folds` folds have the extra row.
# - `train` holds all the other rows.
#
# For example, `k_fold_indices(5, 2)` gives `[([3, 4], [0, 1, 2]), ([0, 1, 2], [3, 4])]`.
#
# In every exercise of this lesson, build the method yourself rather than calling the version in
# scikit-learn or `knn_course`, do not round, and leave the input arrays unchanged.


# %% nbgrader={"grade": false, "grade_id": "k_fold_indices", "locked": false, "schema_version": 3, "solution": true, "task": false}
def k_fold_indices(n_samples, n_folds):
    """Return a list of (train, validation) row numbers, one pair for each fold."""
    ### BEGIN SOLUTION
    rows = np.arange(n_samples)
    return [(np.setdiff1d(rows, block), block) for block in np.array_split(rows, n_folds)]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_k_fold_indices", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("k_fold_indices", k_fold_indices)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("k_fold_indices", k_fold_indices)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("k_fold_indices")

# %% [markdown]
# scikit-learn's `KFold` makes the same folds, and `cross_val_score` fits and scores a model on each.

# %% [markdown] tags=["practice"]
# **Practice 2.** The penguin table lists 151 Adelies, then 123 Gentoos, then 68 Chinstraps. We cut it
# into five consecutive folds, without shuffling. The model usually scores about 0.99. What will it
# score on the last fold?
#
# <details><summary>A. About 0.99, like the others</summary>Not quite. A fifth of 342 rows is 68, so the last fold holds exactly the Chinstraps. What is left to train on?</details>
# <details><summary>B. About 0.33, like guessing among three species</summary>Not quite. The model does not guess. It can only give a label that it has stored, and it has stored just two species.</details>
# <details><summary>C. Exactly 0</summary>Right. The last fold is all the Chinstraps, so the training rows have none, and no neighbour can ever vote for one.</details>

# %%
penguins = datasets.penguins()
in_file_order = cross_val_score(scaled_knn(), penguins.X, penguins.y, cv=KFold(5))
print("Score on each fold:", in_file_order.round(2))

# %% [markdown]
# Tables are often sorted, so in practice we **shuffle** the rows before cutting. We also **stratify**:
# deal out each class separately, so that every fold has the same mix. `StratifiedKFold` stratifies,
# and shuffles if asked. We fix its seed so that every k meets the same folds.

# %%
splitter = StratifiedKFold(5, shuffle=True, random_state=0)
shuffled = cross_val_score(scaled_knn(), penguins.X, penguins.y, cv=splitter)
print("Score on each fold:", shuffled.round(2))

# %% [markdown]
# ### Exercise 2: Score each fold (3 points)
#
# Now write your own `cross_val_score`. Recall that `X[rows]` picks rows by their numbers, that
# `model.fit(X, y)` forgets any earlier fit, and that `model.score(X, y)` is the fraction of rows that
# `model.predict(X)` gets right.
#
# Write `fold_scores(model, X, y, folds)`. `X` and `y` are arrays, and `folds` is a list of
# `(train, validation)` pairs of row-number arrays.
#
# - For each pair, fit `model` on the training rows only, and find its accuracy on the validation rows.
# - Return those accuracies, one for each pair, in order. Do not average them.
# - Use the pairs as given. They may be shuffled or unequal, and a pair need not cover every row.
# - Use the `model` that you are given. The check passes in a small classifier of its own, with `fit`,
#   `predict` and `score`.
#
# For example, if the model gets 2 of 4 validation rows right in the first round and 3 of 3 in the
# second, return `[0.5, 1.0]`.


# %% nbgrader={"grade": false, "grade_id": "fold_scores", "locked": false, "schema_version": 3, "solution": true, "task": false}
def fold_scores(model, X, y, folds):
    """Return the model's validation accuracy for each (train, validation) pair in folds."""
    ### BEGIN SOLUTION
    accuracies = []
    for fit_rows, held_rows in folds:
        model.fit(X[fit_rows], y[fit_rows])
        accuracies.append(model.score(X[held_rows], y[held_rows]))
    return accuracies
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_fold_scores", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("fold_scores", fold_scores)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("fold_scores", fold_scores)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("fold_scores")

# %% [markdown]
# Once both exercises pass, this cell sets them against scikit-learn on the breast masses.

# %%
if check("k_fold_indices", k_fold_indices).passed and check("fold_scores", fold_scores).passed:
    my_folds = [(np.array(a, int), np.array(b, int)) for a, b in k_fold_indices(len(train.y), 5)]
    mine = list(fold_scores(scaled_knn(), train.X, train.y, my_folds))
    theirs = cross_val_score(scaled_knn(), train.X, train.y, cv=KFold(5))
    print("Yours:       ", np.round(mine, 3))
    print("scikit-learn:", theirs.round(3))
else:
    print("Come back to this cell when exercises 1 and 2 pass.")

# %% [markdown]
# ## The validation curve
#
# Now we cross-validate every candidate. `cross_validate_k` returns a table with one row for each k
# and one column for each fold. Because we give it a pipeline, the scaler too is fitted afresh in each
# round, on that round's training rows.

# %%
result = cross_validate_k(scaled_knn(), train.X, train.y, ks, cv=splitter)
table = pd.DataFrame(result.scores, index=pd.Index(ks, name="k"), columns=range(1, 6))
table.add_prefix("fold ").loc[[1, 35, 301]].round(3)

# %% [markdown]
# The folds disagree, so their mean is uncertain. With $F$ folds that score $s_1, \dots, s_F$ and have
# mean $\bar{s}$, the **standard error** says by roughly how much:
#
# $$\text{SE} = \frac{\text{sd}}{\sqrt{F}} \qquad\text{where}\qquad
# \text{sd} = \sqrt{\frac{1}{F - 1}\sum_{f=1}^{F} (s_f - \bar{s})^2}$$
#
# Unlike lesson 3's deviation, this one divides by $F - 1$, as is usual when a spread is estimated
# from a few values. NumPy's `std` does so if you pass `ddof=1`. The rounds share training rows, so
# take the SE as a rough guide.

# %%
ax = plots.validation_curve(ks, result.scores, best=result.best_k, log_x=True)
plots.validation_curve(ks, training_scores, ax=ax, label="training", log_x=True)
plots.show(ax, "Training accuracy falls from 1. Validation accuracy peaks at k = 35, then falls.")

# %% [markdown]
# The horizontal axis is logarithmic, and each bar reaches one standard error above and below the mean.
#
# - **Left:** training accuracy is 1.00 but validation accuracy is 0.85. A wide gap means overfitting.
# - **Middle:** validation accuracy peaks at 0.90, at k = 35.
# - **Right:** both curves fall. Two low scores mean underfitting.

# %% [markdown] tags=["practice"]
# **Practice 3.** We draw the same curve for the penguins, with all four features, whose species
# hardly overlap. Where is its peak?
#
# <details><summary>A. Near k = 35 again</summary>Not quite. The best k belongs to a data set, not to the method. Many voters help when labels are mixed up locally, and these are not.</details>
# <details><summary>B. At the very smallest values of k</summary>Right. There are hardly any stray points to outvote, so a larger k gains nothing and adds bias. Not every validation curve has a hump.</details>
# <details><summary>C. At a large k, since the classes are so clean</summary>Not quite. There are only 43 or so Chinstraps to train on in each round. With a large k they are outvoted even on their own ground.</details>

# %%
penguin_train, _ = penguins.split()
penguin_ks = ks[ks <= 151]
penguin_result = cross_validate_k(
    scaled_knn(), penguin_train.X, penguin_train.y, penguin_ks, cv=splitter
)
ax = plots.validation_curve(penguin_ks, penguin_result.scores, log_x=True, title="penguins")
plots.show(ax, "Validation accuracy on penguins starts near 0.99 and falls as k grows.")

# %% [markdown]
# The curve starts at its top, near 0.99, drifts down and then drops. There is no rule of thumb that
# would have found both answers. You have to measure.

# %% [markdown] tags=["practice"]
# **Practice 4.** All our candidates are odd. Does an odd k rule out a tied vote?
#
# <details><summary>A. Yes, always</summary>Not quite. An odd number cannot be split into two equal parts, but with a third class five votes can fall 2, 2 and 1.</details>
# <details><summary>B. Only when the classes are equally common</summary>Not quite. A tie is about the k neighbours of one query. The overall class sizes can make it rarer, but do not rule it out.</details>
# <details><summary>C. Only when there are two classes</summary>Right. With two classes and equal votes, one side must have more. With three, the vote can be 2, 2 and 1, and the tie rule decides.</details>

# %%
voters = ["Gentoo", "Gentoo", "Chinstrap", "Adelie", "Adelie"]
tied = KNNClassifier(5).fit([[1], [2], [3], [4], [5]], voters)
pd.DataFrame(tied.predict_proba([[0]]), index=["share of the vote"], columns=tied.classes_)

# %% [markdown]
# ## When several values of k are about as good
#
# Back to the breast masses. The peak was at k = 35, but its error bar overlaps those on either
# side, so that win may be luck. The **one-standard-error rule** treats near-winners as equals,
# and prefers the simplest of them:
#
# 1. Find the k with the highest mean score.
# 2. Subtract **that k's** standard error from its mean. Call the result the *threshold*.
# 3. Of all the k whose mean reaches the threshold, choose the simplest model.
#
# For kNN the simplest model has the **largest** k: it has the smoothest boundary and depends least on
# any one row.
#
# ### Exercise 3: The one-standard-error rule (4 points)
#
# Write `one_standard_error_k(ks, scores)`. `ks` is an array of different whole numbers, in any order.
# `scores` has one row for each k and one column for each of two or more folds. You may assume that
# just one row has the highest mean.
#
# Return the largest k whose mean score is **at least** the threshold. Use the SE defined above. Any
# k may qualify, even one that lies beyond a dip in the curve.
#
# | k | scores | mean |
# |---|---|---|
# | 1 | 0.80, 0.90 | 0.85 |
# | 5 | 0.88, 0.96 | 0.92 |
# | 9 | 0.89, 0.89 | 0.89 |
# | 15 | 0.84, 0.88 | 0.86 |
#
# In this example k = 5 is best, with sd = 0.057 and SE = 0.04. The threshold is 0.88, which 5 and 9
# reach, so the answer is `9`.
#
# Two tools will help. `np.argmax` gives the position of the largest value, and a comparison in
# square brackets picks entries: `ages[heights > 10]` keeps the ages whose height is above 10.


# %% nbgrader={"grade": false, "grade_id": "one_standard_error_k", "locked": false, "schema_version": 3, "solution": true, "task": false}
def one_standard_error_k(ks, scores):
    """Return the largest k whose mean score is within one standard error of the best."""
    ### BEGIN SOLUTION
    means = scores.mean(axis=1)
    best = means.argmax()
    error = scores[best].std(ddof=1) / np.sqrt(scores.shape[1])
    return ks[means >= means[best] - error].max()
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_one_standard_error_k", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("one_standard_error_k", one_standard_error_k)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("one_standard_error_k", one_standard_error_k)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("one_standard_error_k")

# %% [markdown]
# The figure below zooms in on the top of the curve. Its slider deals the same rows into different
# folds. Watch how far the peak wanders. Once your function passes, run the cell again and a solid line
# marks its choice.

# %%
deals = [
    cross_validate_k(
        scaled_knn(), train.X, train.y, ks, cv=StratifiedKFold(5, shuffle=True, random_state=seed)
    )
    for seed in range(8)
]
rule_choices = []
if check("one_standard_error_k", one_standard_error_k).passed:
    rule_choices = [one_standard_error_k(ks, deal.scores) for deal in deals]


def draw_deal(ax, seed):
    deal = deals[seed]
    peak = pd.Series(deal.scores[ks == deal.best_k][0])
    ax.axhspan(peak.mean() - peak.sem(), peak.mean(), color=plots.INK, alpha=0.1, lw=0)
    if rule_choices:
        ax.axvline(rule_choices[seed], color=plots.COLOURS[4], label=f"rule: {rule_choices[seed]}")
    plots.validation_curve(ks[:-1], deal.scores[:-1], ax=ax, best=deal.best_k)
    ax.set(xscale="log", ylim=(0.82, 0.94))
    ax.set_xticks(ks[:-1], ks[:-1], size=8)
    ax.minorticks_off()
    ax.legend(loc="upper left")
    return f"The peak is at k = {deal.best_k}, with a mean accuracy of {peak.mean():.3f}."


widgets.live(
    draw_deal,
    "A validation curve with a band one standard error deep under its peak.",
    seed=widgets.slider("seed of the shuffle", range(8)),
)

# %% [markdown]
# The grey band hangs one standard error below the peak, and the rule takes the rightmost point inside
# it. Both choices move with the shuffle, but they stay on the same plateau, from 25 to 101, where the
# means are within about two percentage points. Cross-validation finds a good *region* for k. Do not
# read much into the exact winner.
#
# ## Leave-one-out
#
# Take the folds to their limit: as many folds as rows. Each row is predicted from **all the others**.
# This is **leave-one-out** cross-validation, and it needs no shuffle. For most models it is slow,
# since it means n fits. But kNN has nothing to learn, so one table of the distances between all the
# rows is enough. Here is that table for four points on a line, at positions 0, 1, 3 and 7.

# %%
between = np.array([[0, 1, 3, 7], [1, 0, 2, 6], [3, 2, 0, 4], [7, 6, 4, 0]])

fig, ax = plt.subplots(figsize=(4, 3.4))
ax.imshow(np.eye(4), cmap="Greys", vmax=4)
for (row, column), distance in np.ndenumerate(between):
    ax.text(column, row, distance, ha="center", va="center", size=13)
ax.scatter([1, 0, 1, 2], range(4), 800, fc="none", ec=plots.COLOURS[4], lw=2)
ax.set(xlabel="distance to row", ylabel="row left out", xticks=range(4), yticks=range(4))
plots.show(
    fig, "A 4 by 4 distance table. The diagonal is grey; each row's next smallest is ringed."
)

# %% [markdown]
# Read along a line of the table. The grey entry is the row's distance to itself, which it must not
# use. The ring marks its nearest *other* row, whose label becomes the 1-NN prediction.

# %% [markdown] tags=["practice"]
# **Practice 5.** A shortcut suggests itself: a row is its own nearest neighbour, so sort by distance
# and skip the first. Suppose that rows 0 and 1 have identical features. With ties in row order, which
# row does the shortcut use to predict **row 1**?
#
# <details><summary>A. Row 1 itself</summary>Right. Rows 0 and 1 are both at distance 0, and row 0 comes first. The shortcut skips the twin and keeps the very row that it was meant to leave out.</details>
# <details><summary>B. Row 0, its twin</summary>Not quite. That is the row that it should use. But row 0 comes first in the tie, so it is the one that gets skipped.</details>
# <details><summary>C. Row 2, the nearest row that is different</summary>Not quite. Only one entry is skipped, and there are two at distance 0. Skipping both would be wrong too: the twin is a fair neighbour.</details>

# %%
twins = [[5.0], [5.0], [8.0]]
twin_model = KNNClassifier(3).fit(twins, ["benign", "malignant", "benign"])
twin_order = twin_model.kneighbors([twins[1]])[1][0]
print("Rows in order of distance from row 1:", twin_order)

# %% [markdown]
# ### Exercise 4: Leave one out (3 points)
#
# Write `leave_one_out_predictions(distances, y)`. `distances` is a float array of shape (n, n), with
# n ≥ 2, in which `distances[i, j]` is the distance from row `i` to row `j`. `y` is an array of the n
# labels, which may be integers or strings.
#
# - Return n labels: for each row, the label of its nearest **other** row.
# - A different row at distance 0 is a neighbour like any other.
# - Among equally near rows, take the one with the lowest row number.
# - Distances can be of any size.
#
# For example, the table above with labels `["a", "a", "b", "b"]` gives `["a", "a", "a", "b"]`.
#
# You may find these useful: `np.inf` is larger than every number, `np.argmin` gives the position of
# the first smallest value, and `.copy()` gives you an array that is safe to change.


# %% nbgrader={"grade": false, "grade_id": "leave_one_out_predictions", "locked": false, "schema_version": 3, "solution": true, "task": false}
def leave_one_out_predictions(distances, y):
    """Return, for each row, the label of its nearest other row."""
    ### BEGIN SOLUTION
    to_others = distances.copy()
    np.fill_diagonal(to_others, np.inf)
    return y[to_others.argmin(axis=1)]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_leave_one_out_predictions", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("leave_one_out_predictions", leave_one_out_predictions)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("leave_one_out_predictions", leave_one_out_predictions)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("leave_one_out_predictions")

# %% [markdown]
# ## The test set, once
#
# With our original folds (seed 0), the one-standard-error rule chose k = 75. The folds have done their job, so
# we fit that model on **all** the training rows, and at last bring out the test rows.

# %%
final_model = scaled_knn(75).fit(train.X, train.y)
test_accuracy = final_model.score(test.X, test.y)
print(f"Cross-validation estimate: {table.loc[75].mean():.3f}")
print(f"Test accuracy:             {test_accuracy:.3f} on {len(test.y)} rows")

# %% [markdown]
# 0.886 is the number to report. It is close to the estimate: the gap is about one patient. Some other
# k may well do better on these 114 rows, but if we went looking for it they would become validation
# rows, and we would have no test set left.
#
# **Written answer 1 (2 points).** A classmate tries 50 values of k, scores each on the test rows, and
# reports the best of those scores as "the accuracy on new patients". Why is that number likely to be
# too high, and what should they have done? Double-click the cell below and answer in three or four
# sentences.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_test_set", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# Each test score is the model's true accuracy plus some luck on those particular rows. Taking the
# best of 50 favours a k that was lucky, and the luck will not repeat on new patients. They should
# have compared the values of k by cross-validation on the training rows, fitted the chosen model on
# all the training rows, and scored it once on the test rows.
#
# **Rubric**
#
# - 1 point: the maximum selects for luck on these rows, or the test rows helped to choose the model
#   and so no longer stand for unseen data. "It overfits" with no reason does not earn this point.
# - 1 point: choose k by cross-validation or a validation set, and use the test rows once afterwards.

# %% [markdown]
# ## Leakage: a discovery in pure noise
#
# Cross-validation is honest only if the validation rows have had no part in building the model. Here
# is a study that breaks that rule in a way that is easy to miss.
#
# We invent 100 patients with 5,000 measurements each, all of them random numbers. Half the patients
# are labelled ill, for no reason at all. 5,000 features are a lot, so `SelectKBest` first keeps the 20
# that best separate the two labels. Then we cross-validate on those.

# %% [markdown] tags=["practice"]
# **Practice 6.** There is nothing to find in this data. What will the cross-validation score be?
#
# <details><summary>A. About 0.5, like tossing a coin</summary>Not quite. That is the true accuracy, and an honest method would report it. But the features were chosen with the help of every label, including those held out later.</details>
# <details><summary>B. About 0.8</summary>Right. Among 5,000 random columns some match these 100 labels by chance. They were chosen for matching the validation rows too, so they seem to predict them.</details>
# <details><summary>C. Exactly 1, as with k = 1 on the training rows</summary>Not quite. No row is its own neighbour here. Each chosen column matches the labels only weakly, which lifts the score a long way but not to the top.</details>

# %%
noise = np.random.default_rng(1).normal(size=(100, 5000))
is_ill = np.arange(100) % 2

best_columns = SelectKBest(k=20).fit_transform(noise, is_ill)  # Wrong: this sees every label.
leaky_score = cross_val_score(KNNClassifier(5), best_columns, is_ill, cv=splitter).mean()
print(f"Select, then cross-validate: {leaky_score:.2f}")

# %% [markdown]
# Choosing features is part of learning, so it has to happen **inside** each round, on that round's
# training rows. A pipeline sees to that. And since we made up the data, we can settle the matter by
# inventing 500 more patients.

# %%
selecting_model = make_pipeline(SelectKBest(k=20), KNNClassifier(5))
honest_score = cross_val_score(selecting_model, noise, is_ill, cv=splitter).mean()

new_noise = np.random.default_rng(2).normal(size=(500, 5000))
new_score = selecting_model.fit(noise, is_ill).score(new_noise, np.arange(500) % 2)

fig, ax = plt.subplots(figsize=(7, 2.6))
methods = ["select, then cross-validate", "select inside each round", "500 new patients"]
colours = [plots.COLOURS[4], plots.COLOURS[0], plots.COLOURS[0]]
bars = ax.barh(methods, [leaky_score, honest_score, new_score], color=colours)
ax.bar_label(bars, fmt="%.2f", padding=12)
ax.axvline(0.5, color=plots.INK, linestyle=":", label="tossing a coin")
ax.set(xlabel="accuracy (fraction correct)", ylabel="method", xlim=(0, 1), ylim=(2.6, -0.6))
ax.legend(loc="lower right")
plots.show(fig, "The leaky method scores 0.81. The pipeline and the new patients score about 0.5.")

# %% [markdown]
# The leaky method claims 0.81. The pipeline says 0.51, and the new patients agree with the pipeline.
# This leak is far worse than the scaler's in lesson 3, because the selection looked at the *labels*
# and had thousands of chances to be lucky. You need not judge each leak, though: put **every step
# that has a `fit`** in the pipeline.
#
# **Written answer 2 (2 points).** In the leaky study, the classifier was never fitted on a validation
# row. Explain how information about those rows reached it all the same, and what the pipeline does
# differently. Double-click the cell below and answer in three or four sentences.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_leakage", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# The 20 columns were picked using the labels of all 100 rows, including the ones that later served
# for validation. So they are columns in which the validation rows happen to lie near others with the
# same label, and the classifier profits from that. The pipeline repeats the selection in each round
# from that round's training rows alone, so a chance pattern has no reason to carry over to the rows
# that are held out.
#
# **Rubric**
#
# - 1 point: the selection used the validation rows' labels, so the columns fit those rows by chance.
# - 1 point: the pipeline selects again in each round, on the training part only.

# %% [markdown]
# ## Experiments
#
# Predict each result, then try it in the cell below. It starts with the curve that you have seen.
#
# 1. **More features.** Remove `.columns(0, 1)` to use all 30 measurements. What happens to the best
#    score, and to the best k?
# 2. **Fewer rows.** Put the two features back and set `n_rows` to 100. Is k = 51 still a good choice?
#    What happens to the error bars?
# 3. **Weighted votes.** With all 455 rows, set `weights` to `"distance_squared"`. Why does the
#    right-hand end of the curve no longer collapse?

# %%
my_data, _ = datasets.breast_cancer().columns(0, 1).split()
n_rows = 455
weights = "uniform"

my_ks = ks[ks < 0.8 * n_rows]  # A round trains on four fifths of the rows.
my_model = make_pipeline(StandardScaler(), KNNClassifier(weights=weights))
my_result = cross_validate_k(my_model, my_data.X[:n_rows], my_data.y[:n_rows], my_ks, cv=splitter)
ax = plots.validation_curve(my_ks, my_result.scores, best=my_result.best_k, log_x=True)
plots.show(ax, "The validation curve for your settings.")

# %% [markdown]
# ## Recap
#
# - The training score rewards memory, and favours k = 1. It cannot choose k.
# - A small k has high variance and overfits. A large k has high bias and underfits.
# - Cross-validation validates every row once. Shuffle and stratify the folds, and compare all the
#   candidates on the same ones.
# - Differences within a standard error may be luck. Among near-winners, prefer the larger k.
# - Training rows fit, validation rows choose, and test rows report, once.
# - Every step that learns from data belongs inside the pipeline.
#
# kNN could only use those 5,000 columns after we had thrown most of them away. Lesson 5 shows what
# happens when we keep them.
