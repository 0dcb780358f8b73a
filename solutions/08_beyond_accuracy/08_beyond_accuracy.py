# %% [markdown]
# # Lesson 8: Beyond accuracy
#
# Here is a cancer test that is right 95% of the time: tell every patient that they are healthy. It is
# cheap, it is instant, and it has never found a tumour. If accuracy cannot tell that test from a
# useful one, we need better questions.
#
# **You will learn** to
#
# - compare any score with a baseline;
# - read a confusion matrix, and work out precision and recall;
# - choose a threshold to suit what each kind of mistake costs;
# - give a rare class a fair vote;
# - explain why some errors can never be removed, and how near kNN gets to that limit.
#
# **Time:** about 70 minutes.
#
# **You need:** vote shares (lesson 2), pipelines (lesson 3), cross-validation (lesson 4), and NumPy
# comparisons such as `y == 1`.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import norm
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import KNNClassifier, check, datasets, hint, plots, widgets  # noqa: F401

plots.use_style()

# %% [markdown]
# ## 1. A score needs a baseline
#
# Each row of the breast cancer data describes the cells of one lump, which proved either benign
# (harmless) or malignant (Wolberg, Street and Mangasarian, 1995). In screening, disease is rare. To
# imitate that, we keep all 357 benign rows and only 20 malignant ones.


# %%
def make_rare(data, label, count):
    """Keep `count` random rows of one class, and every row of the others."""
    kept = np.random.default_rng(2).choice(np.flatnonzero(data.y == label), count, replace=False)
    return data.rows(np.concatenate([np.flatnonzero(data.y != label), kept]))


cancer = make_rare(datasets.breast_cancer(), "malignant", 20)
ax = plots.scatter(cancer.X[:, :2], cancer.y, cancer.feature_names[:2])
plots.show(ax.figure, "A crowd of 357 benign lumps, with 20 malignant ones mostly to its right.")

# %% [markdown]
# The picture shows two of the 30 features. The malignant lumps tend to be larger, but they are few,
# and some sit inside the benign crowd.
#
# A 20% test set would hold only four of them. So we use `cross_val_predict`, which predicts each row
# with a model fitted on the other folds. Every row gets a prediction from a model that has not seen it.


# %%
def scaled_knn(k):
    return make_pipeline(StandardScaler(), KNNClassifier(k))


folds = StratifiedKFold(5, shuffle=True, random_state=0)
diagnoses = cross_val_predict(scaled_knn(25), cancer.X, cancer.y, cv=folds)
knn_accuracy = metrics.accuracy_score(cancer.y, diagnoses)
print(f"accuracy with k = 25: {knn_accuracy:.3f}")

# %% [markdown]
# It is tempting to report 96% and go home. First, though, ask what a model would score for no effort.
# Such a model is called a **baseline**.

# %% [markdown] tags=["practice"]
# **Practice 1.** `DummyClassifier` ignores the measurements and always predicts the commonest
# training label. What is its accuracy here? Pick an answer, run the next cell, then open your choice.
#
# <details><summary>A. About 0.05</summary>Not quite. That is the share of malignant rows, which are the only ones that it gets wrong.</details>
# <details><summary>B. About 0.50</summary>Not quite. Tossing a coin would score that. Always backing the larger class does far better.</details>
# <details><summary>C. About 0.95</summary>Right. It is right on all 357 benign rows out of 377, which is 0.947.</details>

# %%
lazy_diagnoses = cross_val_predict(DummyClassifier(), cancer.X, cancer.y, cv=folds)
baseline_accuracy = metrics.accuracy_score(cancer.y, lazy_diagnoses)
print(f"baseline accuracy: {baseline_accuracy:.3f}")

# %% [markdown]
# Our model beats doing nothing by about one percentage point.
#
# ## 2. Which mistakes?
#
# Accuracy lumps all mistakes together. A **confusion matrix** keeps them apart. It has a row for each
# true class and a column for each predicted class, and each cell counts the cases with that pair.


# %%
def draw_confusion(ax, y_true, y_pred, title):
    metrics.ConfusionMatrixDisplay.from_predictions(
        y_true, y_pred, ax=ax, cmap="Blues", colorbar=False
    )
    ax.set(xlabel="predicted class", ylabel="true class", title=title)


fig, axes = plt.subplots(1, 2, figsize=(8, 3.4))
draw_confusion(axes[0], cancer.y, lazy_diagnoses, "baseline")
draw_confusion(axes[1], cancer.y, diagnoses, "kNN, k = 25")
plots.show(fig, "Two confusion matrices. Of 20 cancers the baseline finds none and kNN finds 5.")

# %% [markdown]
# Right answers lie on the diagonal from top left to bottom right. Read along the bottom row of the
# kNN's matrix: of 20 malignant lumps it finds 5, and calls **15 of them benign**. That is what 96% was
# hiding.
#
# ### Exercise 1: Build a confusion matrix (3 points)
#
# Write `confusion_counts(y_true, y_pred, classes)`. All three are flat NumPy arrays. Return a square
# table whose entry `[i, j]` is the number of cases with true label `classes[i]` and predicted label
# `classes[j]`.
#
# - Labels can be strings or any integers, and there can be two classes or more.
# - Rows and columns follow the order of `classes`, which need not be sorted.
# - `classes` lists every label in use, and perhaps others. Those get a row and a column of zeros.
# - As in every exercise here, leave the inputs unchanged, and use neither scikit-learn nor
#   `knn_course`.
#
# For true labels `["cat", "cat", "dog", "cat"]`, predictions `["cat", "dog", "dog", "dog"]` and
# classes `["cat", "dog"]`, the result is `[[1, 2], [0, 1]]`.
#
# A useful tool: `a & b` is true wherever two arrays of True and False both are, and a sum counts each
# True as 1. Put brackets round comparisons that you join, as in `(age > 12) & (age < 20)`.


# %% nbgrader={"grade": false, "grade_id": "confusion_counts", "locked": false, "schema_version": 3, "solution": true, "task": false}
def confusion_counts(y_true, y_pred, classes):
    """Return the table of counts: a row for each true class, a column for each predicted one."""
    ### BEGIN SOLUTION
    counts = np.zeros((len(classes), len(classes)))
    for i, truth in enumerate(classes):
        for j, prediction in enumerate(classes):
            counts[i, j] = np.sum((y_true == truth) & (y_pred == prediction))
    return counts
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_confusion_counts", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("confusion_counts", confusion_counts)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("confusion_counts", confusion_counts)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("confusion_counts")

# %% [markdown]
# ## 3. Precision and recall
#
# Call the class that we are looking for **positive**, and say that a case is **flagged** when the
# model predicts that class. The four cells now have names:
#
# | | not flagged | flagged |
# |---|---|---|
# | **really negative** | true negative (TN) | false positive (FP): a false alarm |
# | **really positive** | false negative (FN): a miss | true positive (TP): a catch |
#
# Two ratios ask two different questions about the catches:
#
# $$\text{precision} = \frac{TP}{TP + FP} \qquad\qquad \text{recall} = \frac{TP}{TP + FN}$$
#
# **Precision** reads down the flagged column: when the alarm rings, how often is it real? **Recall**
# reads along the positive row: of the real cases, how many do we catch? Neither uses the true
# negatives, so a crowd of easy benign rows cannot flatter them.

# %% [markdown] tags=["practice"]
# **Practice 2.** Look at the kNN's confusion matrix again. What are its precision and recall for
# malignant lumps?
#
# <details><summary>A. Precision 1.00, recall 0.25</summary>Right. All 5 alarms are real, but they cover only 5 of the 20 cancers.</details>
# <details><summary>B. Precision 0.25, recall 1.00</summary>Not quite. These are swapped. The 15 misses count against recall, which is about the real cases.</details>
# <details><summary>C. Both about 0.96</summary>Not quite. Accuracy is high because of the 357 true negatives, and neither ratio counts those.</details>

# %%
is_malignant = cancer.y == "malignant"


def report(flagged):
    print(f"accuracy:  {metrics.accuracy_score(is_malignant, flagged):.3f}")
    print(f"precision: {metrics.precision_score(is_malignant, flagged, zero_division=0):.3f}")
    print(f"recall:    {metrics.recall_score(is_malignant, flagged):.3f}")


report(diagnoses == "malignant")

# %% [markdown]
# Always quote the two together, since either is easy to win alone. Flag everybody and recall is 1.
# Flag only the most blatant case and precision is likely to be 1.
#
# ### Exercise 2: Precision and recall (3 points)
#
# Write `precision_recall(actual, flagged)`. Both are integer arrays of the same length, holding 1 for
# positive and 0 for negative. `actual` is the truth and `flagged` is the model's verdict. Return the
# pair `(precision, recall)`, as unrounded fractions from 0 to 1.
#
# - If nothing is flagged, precision would be 0/0. Return 0 for it.
# - Likewise, if nothing is really positive, recall is 0.
#
# For `actual = [1, 1, 1, 1, 0]` and `flagged = [1, 0, 0, 0, 1]` there is one catch, one false alarm
# and three misses, so the result is `(0.5, 0.25)`.


# %% nbgrader={"grade": false, "grade_id": "precision_recall", "locked": false, "schema_version": 3, "solution": true, "task": false}
def precision_recall(actual, flagged):
    """Return (precision, recall). A ratio with nothing to divide by is 0."""
    ### BEGIN SOLUTION
    caught = np.sum(actual & flagged)
    precision = caught / flagged.sum() if flagged.any() else 0.0
    recall = caught / actual.sum() if actual.any() else 0.0
    return precision, recall
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_precision_recall", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("precision_recall", precision_recall)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("precision_recall", precision_recall)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("precision_recall")

# %% [markdown]
# ## 4. Move the threshold
#
# Why does the model miss so many? To win the vote, malignant needs 13 of the 25 neighbours, and each
# fold trains on only 16 malignant rows. Yet a lump with 8 malignant neighbours is hardly reassuring.
#
# So keep the share of the vote as a **score**, and flag a case when its score is at least some
# **threshold**. The majority vote is just a threshold of 0.5, and we are free to choose another.

# %% [markdown] tags=["practice"]
# **Practice 3.** We lower the threshold from 0.5 to the **prevalence**, the share of all rows that
# are malignant: 20/377, or 0.053. What happens?
#
# <details><summary>A. Precision and recall both rise</summary>Not quite. Precision is already 1, and the newly flagged rows include some benign ones.</details>
# <details><summary>B. Recall rises and precision falls</summary>Right. Recall goes from 0.25 to 0.95, and precision from 1.00 to 0.76. We catch 14 more cancers for 6 false alarms.</details>
# <details><summary>C. Recall falls and precision rises</summary>Not quite. Whatever was flagged before is still flagged, so lowering a threshold can never lower recall.</details>
# <details><summary>D. Nothing, until we fit again</summary>Not quite. The scores stay the same, but the threshold decides what we do about them.</details>

# %%
fold_shares = cross_val_predict(
    scaled_knn(25), cancer.X, cancer.y, cv=folds, method="predict_proba"
)
risk = fold_shares[:, 1]  # The columns are in sorted order: benign, then malignant.
prevalence = is_malignant.mean()
report(risk >= prevalence)

# %% [markdown]
# The prevalence is a natural first try: it flags a lump whose neighbourhood is more malignant than
# the data as a whole. Now move the threshold yourself. Once your `precision_recall` is written, it
# works out the caption.

# %%
widgets.move_threshold(cancer.y, risk, "malignant", precision_recall=precision_recall)

# %% [markdown]
# Each mark is one lump, spread up and down only so that you can see it. Triangles left of the line
# are misses, and circles on or right of it are false alarms. Slide left until no triangle is missed,
# and see what the last one costs: its score is 0, so catching it means flagging everybody. The next
# figure shows every threshold at once.

# %%
precisions, recalls, thresholds = metrics.precision_recall_curve(is_malignant, risk)

fig, ax = plt.subplots(figsize=(6.4, 3.8))
ax.plot(thresholds, precisions[:-1], "o-", drawstyle="steps-pre", label="precision")
ax.plot(thresholds, recalls[:-1], "^--", drawstyle="steps-pre", label="recall")
ax.axvline(prevalence, color=plots.INK, linestyle=":", label="prevalence")
ax.axvline(0.5, color=plots.INK, linewidth=1, label="majority vote")
ax.set(xlabel="threshold (share of the vote)", ylabel="precision or recall (0 to 1)")
ax.legend(loc="lower center")
plots.show(fig, "As the threshold rises, precision climbs quickly to 1 and recall falls steadily.")

# %% [markdown]
# Going right, the model grows more cautious: recall falls and precision climbs. The curves move in
# steps, because nothing changes until the threshold passes some row's score. So the scores themselves
# are the only thresholds worth trying. The prevalence was only a first try: on these rows, 0.12 catches
# just as many cancers, with no false alarm.
#
# Is the last cancer worth flagging everybody for? The data cannot say, because that depends on what a
# miss and a false alarm cost. A clinic might decide: "we must catch at least 90% of cancers, and flag
# as few lumps as that allows." That asks for the highest threshold whose recall is still 0.9 or more.
#
# ### Exercise 3: Meet a recall target (4 points)
#
# Write `threshold_for_recall(actual, scores, target)`. `actual` is an integer array of 0 and 1 with at
# least one 1. `scores` holds a float from 0 to 1 for each case. Return the **highest** value in
# `scores` that, used as the threshold, gives a recall of **at least** `target`.
#
# - A case is flagged when its score is greater than **or equal to** the threshold.
# - Scores come in any order and can repeat. A positive case can have a score of 0.
# - `target` is above 0 and at most 1.
#
# Take `actual = [1, 0, 1, 1]` and `scores = [0.2, 0.7, 0.9, 0.6]`. Thresholds of 0.9, 0.7, 0.6 and 0.2
# give recalls of 1/3, 1/3, 2/3 and 1. So for a target of 0.5, the result is 0.6.
#
# Two tools: `scores[actual == 1]` picks out the scores of the positive cases, and
# `sorted(values, reverse=True)` lists values from the highest down.


# %% nbgrader={"grade": false, "grade_id": "threshold_for_recall", "locked": false, "schema_version": 3, "solution": true, "task": false}
def threshold_for_recall(actual, scores, target):
    """Return the highest score that, as a threshold, gives a recall of at least target."""
    ### BEGIN SOLUTION
    positives = scores[actual == 1]
    return max(score for score in scores if np.mean(positives >= score) >= target)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_threshold_for_recall", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("threshold_for_recall", threshold_for_recall)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("threshold_for_recall", threshold_for_recall)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("threshold_for_recall")

# %%
if check("threshold_for_recall", threshold_for_recall).passed:
    clinic_threshold = threshold_for_recall(is_malignant.astype(int), risk, 0.9)
    print("threshold:", clinic_threshold)
    report(risk >= clinic_threshold)
else:
    print("Finish exercise 3, then run this cell again.")

# %% [markdown]
# Do not trust that result too far. A threshold is a setting, like $k$, and we have just scored it on
# the very rows that chose it. An honest final figure needs a test set that played no part in the
# choice. And with only 20 cancers, a single patient moves recall by 0.05.

# %% [markdown]
# **Written answer 1 (2 points).** A flagged lump gets a second test, and an unflagged one gets none. A
# colleague says: "The majority vote is 96% accurate and never raises a false alarm, so let us use
# it." Reply with numbers from this lesson, and say what you would do. Double-click the cell below to
# write your answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "answer_the_colleague", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# Calling every lump benign is already 94.7% accurate, so 96% says little. The majority vote has a
# recall of 0.25: it sends home 15 of the 20 patients with cancer. A miss may cost a life, while a false
# alarm costs a second test, so I would lower the threshold. At the prevalence it catches 19 of 20 for 6
# false alarms. I would confirm the choice on patients who played no part in making it.
#
# **Rubric**
#
# - 1 point: shows why 96% misleads, using the baseline (0.947) or the recall (0.25, or 15 misses).
# - 1 point: proposes a lower threshold, and justifies it by the cost of a miss against a false alarm.

# %% [markdown]
# ## 5. A fair vote for a rare class
#
# With three classes there is no single threshold to move, but the same trouble arises. We go back to
# the penguins' bills, and suppose that only 10 Chinstraps had been measured for training. The test set
# keeps all of its 27.

# %%
full_train, test = datasets.penguin_bills().split(test_size=0.4)
train = make_rare(full_train, "Chinstrap", 10)
species, species_counts = np.unique(train.y, return_counts=True)
print(dict(zip(species.tolist(), species_counts.tolist())))

# %% [markdown] tags=["practice"]
# **Practice 4.** With $k = 25$, how many of the 27 test Chinstraps are recognised?
#
# <details><summary>A. Nearly all</summary>Not quite. They do form a cluster of their own, but 25 neighbours reach far outside it.</details>
# <details><summary>B. About half</summary>Not quite. Even in the middle of the Chinstraps, at least 15 of the 25 votes must go to other species.</details>
# <details><summary>C. None</summary>Right. Ten votes could win only if the other fifteen split almost evenly, and for these birds the Chinstraps never come out ahead.</details>

# %%
penguin_model = scaled_knn(25).fit(train.X, train.y)
plain_guesses = penguin_model.predict(test.X)
print(metrics.classification_report(test.y, plain_guesses, zero_division=0))

# %% [markdown]
# The report treats each species in turn as the positive class. Its "support" is the number of true
# cases, and its "f1-score" is $2PR/(P + R)$, a blend of precision $P$ and recall $R$ that is high only
# when both are. The last two lines average over the species: equally ("macro"), or by their support.
#
# The vote is unfair: a common class fills the neighbourhood just by being common. The remedy is to
# divide each class's share $s_c$ by its number of training rows $n_c$, and then scale the results so
# that they add up to 1 again:
#
# $$\text{new share of class } c = \frac{s_c / n_c}{s_1 / n_1 + s_2 / n_2 + \dots}$$
#
# | | Adelie | Chinstrap |
# |---|---|---|
# | share of the vote | 0.75 | 0.25 |
# | training rows | 90 | 10 |
# | share ÷ rows | 1/120 | 3/120 |
# | new share | 0.25 | 0.75 |
#
# In effect we ask, "how much of each class lives round here?" With two classes, this is the same as
# moving the threshold to the prevalence.
#
# ### Exercise 4: Rebalance the votes (4 points)
#
# Write `rebalance_shares(shares, class_counts)`. `shares` has one row for each query and one column
# for each class, and each row adds up to 1. `class_counts` is an integer array with the number of
# training rows in each class, all above 0. Return the new shares, in a table of the same shape.
#
# - Each row of the result adds up to 1, and a share of 0 stays 0.
# - There can be one query or many, and two classes or more.
#
# For `shares = [[0.75, 0.25], [1, 0]]` and `class_counts = [90, 10]`, the result is
# `[[0.25, 0.75], [1, 0]]`.
#
# Mind the shapes. NumPy lines up a flat array with the *columns* of a table. To line up one number
# with each *row*, make it a column first, with `[:, None]`, which turns shape (m,) into (m, 1).


# %% nbgrader={"grade": false, "grade_id": "rebalance_shares", "locked": false, "schema_version": 3, "solution": true, "task": false}
def rebalance_shares(shares, class_counts):
    """Return each query's shares, corrected for the size of each class."""
    ### BEGIN SOLUTION
    corrected = shares / class_counts
    return corrected / corrected.sum(axis=1)[:, None]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_rebalance_shares", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("rebalance_shares", rebalance_shares)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("rebalance_shares", rebalance_shares)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("rebalance_shares")

# %% [markdown]
# To see the effect we only need each query's winner, and the final scaling cannot change who wins.


# %%
class FairVote:
    """Predict the species with the most neighbours for its size."""

    def predict(self, X):
        votes = penguin_model.predict_proba(X).T
        return species[np.argmax([vote / size for vote, size in zip(votes, species_counts)], 0)]


fair_guesses = FairVote().predict(test.X)

fig, axes = plt.subplots(2, 2, figsize=(9, 7), height_ratios=(3, 2))
voters = {"plain vote": penguin_model, "rebalanced vote": FairVote()}
for (title, voter), (above, below) in zip(voters.items(), axes.T):
    plots.decision_boundary(
        voter, train.X, train.y, train.feature_names, ax=above, title=title, resolution=100
    )
    draw_confusion(below, test.y, voter.predict(test.X), "test penguins")
    below.set_aspect("auto")
plots.show(fig, "Chinstraps have no region under the plain vote, and a wide one rebalanced.")

# %% [markdown]
# The top row shows the training birds over each rule's predictions. On the left, the Chinstraps stand
# on other species' ground. On the right they have a region of their own, and the matrix below shows
# their recall rising from 0 to 25 of 27, or 0.93. It is not free: 7 birds of other species are now
# called Chinstraps.
#
# ## 6. How good could any model be?
#
# Some mistakes are nobody's fault. If two classes overlap, the same measurements can come from either,
# and even a perfect model has to guess. To study that, we invent a world whose rules we know: two
# equally common classes, each a bell curve with standard deviation 1, and their centres 2 apart.

# %%
line = np.linspace(-4.5, 4.5, 301)
bells = [norm.pdf(line, centre) / 2 for centre in (-1, 1)]

fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(line, bells[0], label="class 0")
ax.plot(line, bells[1], "--", label="class 1")
ax.fill_between(line, np.minimum(*bells), color=plots.INK, alpha=0.25, lw=0, label="unavoidable")
ax.axvline(0, color=plots.INK, linestyle=":", label="best boundary")
ax.set(xlabel="feature value", ylabel="probability density")
ax.legend()
plots.show(fig, "Two overlapping bell curves. The area under both of them is shaded.")

bayes_error = norm.cdf(-1)  # The share of a bell that lies more than 1 to the left of its centre.
print(f"shaded area: {bayes_error:.3f}")

# %% [markdown]
# A curve is high where its class is common, and the area under a stretch of it is a share of all the
# cases. The best possible rule picks whichever curve is higher, so it cuts at 0. It is still wrong on
# the shaded cases, which fall on the other class's side. Their share, 0.159 here, is the
# **Bayes error**. No classifier that uses this feature can do better on average.

# %% [markdown] tags=["practice"]
# **Practice 5.** We give 1-NN more and more training rows from this world, up to 3,000. Where does its
# error on new rows end up?
#
# <details><summary>A. Near 0</summary>Not quite. Its error on its own training rows is 0, but on new rows nothing beats the Bayes error.</details>
# <details><summary>B. Near 0.16, the Bayes error</summary>Not quite. That needs the likelier class every time, and a single neighbour sometimes belongs to the less likely one.</details>
# <details><summary>C. Between 0.16 and 0.32</summary>Right. It stays near 0.23, above the Bayes error but below twice that.</details>
# <details><summary>D. Near 0.5</summary>Not quite. That would be guessing. Away from the overlap, the nearest row nearly always has the right label.</details>


# %%
def simulate(rng, n_rows, gap):
    labels = rng.integers(2, size=n_rows)
    return rng.normal(gap * (labels - 0.5))[:, None], labels


def simulated_error(n_rows, k, gap=2):
    """The error on new rows, averaged over five training sets."""
    rng = np.random.default_rng(0)
    models = [KNNClassifier(k).fit(*simulate(rng, n_rows, gap)) for _ in range(5)]
    return np.mean([1 - model.score(*simulate(rng, 1000, gap)) for model in models])


sizes = [10, 30, 100, 300, 1000, 3000]
errors_one = [simulated_error(n_rows, 1) for n_rows in sizes]
errors_many = [simulated_error(n_rows, round(n_rows**0.5)) for n_rows in sizes]

fig, ax = plt.subplots(figsize=(7.4, 3.8))
ax.axhline(2 * bayes_error, color=plots.INK, linestyle=":", label="twice the Bayes error")
ax.semilogx(sizes, errors_one, "o-", label="k = 1")
ax.semilogx(sizes, errors_many, "^--", label="k = √n")
ax.axhline(bayes_error, color=plots.INK, linewidth=1, label="Bayes error")
ax.set(xlabel="training rows, n", ylabel="error on new rows (fraction wrong)", ylim=(0, 0.35))
ax.set_xticks(sizes, sizes)
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plots.show(fig, "1-NN stays between the Bayes error and twice it. A growing k nears the former.")

# %% [markdown]
# More data does not bring 1-NN down to the solid line. When $k$ grows with the data, though, the vote
# averages out the luck, and the error comes within about 0.01 of the limit. (The points wobble a
# little, because they are measured on random samples.)
#
# Why twice? Take a place where the less likely class has probability $p$. The best rule is wrong there
# with probability $p$. With plenty of data, the query and its nearest row are in practically the same
# place, so their labels are like two tosses of the same bent coin. 1-NN is wrong when they differ:
#
# $$p(1 - p) + (1 - p)p = 2p(1 - p) \le 2p$$
#
# So with unlimited data, **1-NN's error is at most twice the Bayes error** (Cover and Hart, 1967). That
# is a lot to get from copying one neighbour. But the promise is about unlimited data, and lesson 5
# showed how far away the nearest row can be when there are many features.

# %% [markdown]
# **Written answer 2 (2 points).** In this simulated world, a friend plans to bring the error below
# 0.05 by collecting a million rows and tuning $k$. Can it work? What could? Double-click the cell below
# to write your answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_the_limit", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# It cannot. The classes overlap, so even the best rule is wrong on 15.9% of new cases. More rows and a
# good k bring kNN close to that Bayes error, but never below it on average. The limit belongs to the
# features, so the friend needs a new or more precise measurement on which the classes overlap less.
#
# **Rubric**
#
# - 1 point: no, because the overlap sets a floor (the Bayes error, about 0.16) for any model and any
#   amount of data.
# - 1 point: better or additional features, which separate the classes more, are what can lower it.

# %% [markdown]
# ## Experiments
#
# 1. **Fewer neighbours.** In section 1, change `scaled_knn(25)` to `scaled_knn(5)` and run on to the
#    end of section 3. Which moves more, accuracy or recall?
# 2. **A rarer disease.** Keep 10 malignant rows in place of 20, with $k = 25$. Can the majority vote
#    ever flag a lump now? Does the accuracy go down or up?
# 3. **A better feature.** Run `simulated_error(1000, 1, gap=4)`. The Bayes error is now
#    `norm.cdf(-2)`. Which helped 1-NN more: this, or more rows?
#
# ## Recap
#
# - A score means little until you know the baseline's.
# - A confusion matrix shows which mistakes are made. Precision is the share of alarms that are real,
#   and recall is the share of real cases that are caught.
# - Lowering the threshold buys recall, usually with precision. Choose it from the costs, and test it on
#   fresh rows.
# - A large $k$ drowns a rare class. Dividing each class's votes by its size gives it a voice again.
# - The Bayes error is a floor set by the features. With unlimited data, 1-NN is within twice that.
