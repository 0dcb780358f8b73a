# %% [markdown]
# # Lesson 1: One prediction by hand
#
# How would you guess the rent of a flat that you have never seen? You would probably look up a few similar flats and go by those. That is the whole idea of **k-nearest neighbours** (kNN): to predict something about a new example, find the $k$ known examples most like it, and let them vote.
#
# A computer needs every word of that sentence made exact. What is "most like"? What if two examples are equally alike? Does everyone get the same vote? We will settle all of this on just five points, so that you can check each number with a pencil.
#
# **You will learn** to
#
# - measure the distance from one point to many others;
# - pick the $k$ nearest, and deal fairly with ties;
# - turn neighbours into a prediction by a plain vote, a weighted vote or an average.
#
# **Time:** about 60 minutes.
#
# **You need** Python functions, `if` and `for`, and to have met a NumPy array. We introduce the rest as we go. Keep paper and a pencil to hand.

# %% [markdown]
# ## How this notebook works
#
# A notebook is a column of **cells**. Some hold text, like this one, and some hold code. To run a code cell, click in it and press **Shift + Enter**. Its result appears underneath. Run every code cell as you reach it, from the top down, because later cells use what earlier ones made.
#
# You will meet three kinds of task.
#
# | task | what you do | points? |
# |---|---|---|
# | **Practice** | Predict a result, run a cell to find out, then click your choice to read why. | no |
# | **Exercise** | Write a small function, and test it with `check`. | yes |
# | **Written answer** | Explain something in a few sentences, for your instructor to mark. | yes |
#
# If things get into a muddle, restart and run everything again: *Runtime → Restart session and run all* in Colab, or *Run → Restart Kernel and Run All Cells* in JupyterLab. What you have typed stays.
#
# Try it now. First run the set-up cell just above this section (it may be folded to one line, and there is no need to read it). Then run the next cell, which loads our tools and prints nothing.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import matplotlib.pyplot as plt
import numpy as np

from knn_course import KNNClassifier, KNNRegressor, check, datasets, hint, plots, widgets  # noqa: F401

plots.use_style()

# %% [markdown]
# ## 1. Five points and a question
#
# Here is everything we know. Each **row** of `X_train` is one example, and each **column** is a **feature**: something that we measured. `y_train` holds each row's **label**, which says what **class** it belongs to. Together they are the **training data**. The **query** is a new point whose class we want to predict.

# %%
X_train = np.array([[1.0, 1.0], [2.0, 3.0], [3.0, 3.0], [4.0, 4.0], [5.0, 5.0]])
y_train = np.array([0, 0, 1, 1, 1])
query = np.array([2.5, 2.5])

print("X_train has shape", X_train.shape, "which means 5 rows of 2 features.")
print("Row 1 is", X_train[1], "and its label is", y_train[1])

# %% [markdown]
# Rows are numbered from 0, as always in Python. With two features, each row is a point on the page. You do not need to follow the drawing code in this course: run it, and study the picture.


# %%
def draw_points(ax, neighbours=(), title=""):
    """Draw the five numbered points, and join the query to the rows in neighbours."""
    names = ["feature 1", "feature 2"]
    plots.neighbours(X_train, y_train, names, query, neighbours, ax=ax, title=title, legend=False)
    for row, (across, up) in enumerate(X_train):
        ax.text(
            across - 0.1,
            up + 0.3,
            f"row {row}",
            ha="center",
            bbox={"fc": "white", "lw": 0, "pad": 0},
        )
    marks, labels = ax.get_legend_handles_labels()
    ax.legend(marks[:2] + marks[3:], labels[:2] + labels[3:], loc="lower right", labelspacing=0.9)
    ax.set(xlim=(0, 6), ylim=(0, 6), aspect="equal")


fig, ax = plt.subplots(figsize=(4.8, 4.6))
draw_points(ax, title="Which class is the star?")
plots.show(
    fig,
    "Two class 0 points at lower left, three class 1 points at upper right, and the query"
    " between them.",
)

# %% [markdown]
# The circles are class 0 and the triangles are class 1. The star is the query, right where the two groups meet. Make a guess at its class now. Then we will work it out with $k = 3$, in three steps: **measure**, **pick** and **vote**.
#
# ## 2. Measure: how far is each point?
#
# Start with the **gaps**: a row's features minus the query's. It is tempting to add up the gaps and call that the distance. Try it on row 1.

# %%
print("gaps of row 1:", X_train[1] - query)
print("their sum:    ", sum(X_train[1] - query))

# %% [markdown]
# A distance of 0 would mean that row 1 sits on the query, and it plainly does not. One gap is negative and the other positive, so they cancelled.
#
# Pythagoras has the cure. The two gaps are the short sides of a right-angled triangle, and the distance is its long side.

# %%
fig, ax = plt.subplots(figsize=(4.8, 4.6))
draw_points(ax, [0], "From the query to row 0")
ax.plot([1, 2.5, 2.5], [1, 1, 2.5], "--", color=plots.INK, lw=1, zorder=0)
ax.text(1.85, 0.65, "gap 1.5", ha="center")
ax.text(2.6, 1.6, "gap 1.5")
ax.text(1.62, 1.88, "2.121", ha="center", va="center", rotation=45, weight="bold")
plots.show(
    fig,
    "A right-angled triangle between the query and row 0, with short sides of 1.5 and a "
    "long side of 2.121.",
)

# %% [markdown]
# The dashed lines are the gaps, and the solid line is the distance: $\sqrt{(-1.5)^2 + (-1.5)^2} = \sqrt{4.5} \approx 2.121$. Squares are never negative, so nothing can cancel.
#
# This is the **Euclidean distance**. For a row $a$ and a query $x$ with $m$ features each, there is one square for each feature:
#
# $$d(a, x) = \sqrt{(a_1 - x_1)^2 + (a_2 - x_2)^2 + \dots + (a_m - x_m)^2}$$
#
# We cannot draw 7 features, but the formula works just the same. **Work out the other four distances on paper now.** You will see the answers in section 3.
#
# ### NumPy does every row at once
#
# Here are three tools, shown on the marks of three students in two tests.

# %%
marks = np.array([[6, 8], [9, 4], [7, 7]])

print("Add 1 to the first test and 2 to the second, in every row:")
print(marks + np.array([1, 2]))
print("** is a power, taken entry by entry:", np.array([1, 2, 3]) ** 3)
print("np.sqrt works entry by entry too:   ", np.sqrt(np.array([4, 9, 25])))

# %% [markdown]
# In the first line, NumPy repeated the short array for each row of the table. That is called **broadcasting**. The last tool you need is `sum`, which takes an `axis` to say in which direction it should add.

# %% [markdown] tags=["practice"]
# **Practice 1.** `marks` has the rows `[6, 8]`, `[9, 4]` and `[7, 7]`. What is `marks.sum(axis=1)`? Pick an answer, run the next cell, then click your choice.
#
# <details><summary>A. 41</summary>Not quite. That is <code>marks.sum()</code>. With no axis, everything is added into one number.</details>
# <details><summary>B. [22, 19]</summary>Not quite. That is <code>axis=0</code>, which adds down the columns and leaves one total for each test.</details>
# <details><summary>C. [14, 13, 14]</summary>Right. The axis that you name is the one that disappears. The shape goes from (3, 2) to (3,): one total for each row.</details>

# %%
marks.sum(axis=1)

# %% [markdown]
# ### Exercise 1: distances to a query (3 points)
#
# Write `euclidean_distances(X_train, x)`.
#
# - `X_train` is an array with one or more rows and any number of features. `x` is one query with the same features.
# - Return one Euclidean distance for each row, in row order. A row equal to `x` gets 0.
#
# For example, with rows `[3, 4]` and `[0, 1]` and the query `[0, 0]`, the result is `[5.0, 1.0]`.
#
# **For every exercise, unless it says otherwise:** replace the line `raise NotImplementedError()` with your code, and keep the function's name. `return` the result, unrounded; printing it is not enough. Use only the function's arguments, not the notebook's data, and leave those arguments unchanged. Loops and lists are as welcome as NumPy, but do not hand the work to scikit-learn or `knn_course`.
#
# Run your cell, then the `check` cell below it. `check` tries your function on many inputs. If one goes wrong, it shows you that input and, where it can, the likely mistake. Check as often as you like, and **run your own cell again after each edit**, or Python will still have the old version. Under each check is a `hint` cell with three hints. They cost no points.


# %% nbgrader={"grade": false, "grade_id": "euclidean_distances", "locked": false, "schema_version": 3, "solution": true, "task": false}
def euclidean_distances(X_train, x):
    """Return the distance from each row of X_train to the query x."""
    ### BEGIN SOLUTION
    gaps = X_train - x
    return np.sqrt((gaps**2).sum(axis=1))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_euclidean_distances", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("euclidean_distances", euclidean_distances)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("euclidean_distances", euclidean_distances)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("euclidean_distances")

# %% [markdown]
# ## 3. Pick: which three are nearest?
#
# The course comes with a finished kNN, called `KNNClassifier`, so that the lesson keeps running whether or not your exercises are done. `fit` hands it the training data, and `explain` lists a query's neighbours. Ask for all five, and compare them with your paper.

# %%
everyone = KNNClassifier(n_neighbors=5).fit(X_train, y_train).explain(query)
everyone.set_index("row")[["distance", "label"]].round(3)

# %%
fig, ax = plt.subplots(figsize=(4.8, 4.6))
draw_points(ax, [1, 2, 0], "Two rings, two ties")
for radius in everyone["distance"][[0, 2]]:
    ax.add_patch(plt.Circle(query, radius, fill=False, linestyle=":", color="grey"))
plots.show(
    fig,
    "Rows 1 and 2 lie on a small ring round the query. Rows 0 and 3 lie on a larger ring."
    " Rows 1, 2 and 0 are joined to the query.",
)

# %% [markdown]
# Points on the same dotted ring are equally far from the query. Rows 1 and 2 tie at 0.707, which does no harm, since both get in. But rows 0 and 3 tie at 2.121, and there is only one place left.
#
# Geometry cannot choose between them, so we need a rule.
#
# > **Rule 1.** Rows at equal distances go in row order: the earlier row comes first.
#
# So our three neighbours are rows **1, 2 and 0**, the ones joined to the star.
#
# ### Sorting without forgetting who is who
#
# To find the smallest values, the obvious move is to sort them. Here it is on the times of four runners.

# %%
seconds = np.array([14.2, 11.9, 15.0, 12.5])
np.sort(seconds)

# %% [markdown]
# Now we know the winning time, but not who won! In the same way, sorted distances do not say which rows they came from, and we need the rows to look up their labels. The tool for that is `np.argsort`.

# %% [markdown] tags=["practice"]
# **Practice 2.** `seconds` is `[14.2, 11.9, 15.0, 12.5]`. What is `np.argsort(seconds)`?
#
# <details><summary>A. [1, 3, 0, 2]</summary>Right. It lists positions, from the smallest value to the largest: runner 1 won, then came runners 3, 0 and 2.</details>
# <details><summary>B. [2, 0, 3, 1]</summary>Not quite. That gives each runner's rank. <code>argsort</code> answers the opposite question: who came first, who came second, and so on.</details>
# <details><summary>C. [2, 4, 1, 3]</summary>Not quite. The order is the right one, but positions are counted from 0.</details>

# %%
np.argsort(seconds)

# %% [markdown]
# A position in an array is also called an **index** (plural: indices). Two more tools go with it. A slice keeps the start of an array, and an array of indices picks out several entries at once.

# %%
runners = np.array(["Ana", "Ben", "Cai", "Dee"])
print("the first two entries:", runners[:2])
print("entries 3 and 0:      ", runners[np.array([3, 0])])

# %% [markdown]
# That second trick works on arrays only. If you have a plain list, `np.array(my_list)` turns it into one.
#
# One warning. A sort that keeps equal values in their original order is called **stable**, and that is just what Rule 1 asks for. NumPy's default sort makes no such promise. It can look stable on a short array and then shuffle the ties in a long one. Both `np.sort` and `np.argsort` take the extra argument `kind="stable"`. Python's own `sorted` is always stable.
#
# ### Exercise 2: the nearest rows (3 points)
#
# Write `nearest_neighbors(X_train, x, n_neighbors)`. (Code uses the American spelling, as scikit-learn does.)
#
# - Return two things, as in `return indices, distances`: the row numbers of the `n_neighbors` nearest rows, and their Euclidean distances.
# - Both go nearest first. Rows at equal distances go in row order. Distances can be tiny or huge.
# - `n_neighbors` can be anything from 1 to the number of rows. A row equal to `x` is a neighbour like any other.
#
# For example, with rows `[0, 5]`, `[2, 0]` and `[0, 2]`, the query `[0, 0]` and `n_neighbors=2`, the indices are `[1, 2]` and the distances are `[2.0, 2.0]`. You may call your `euclidean_distances`.


# %% nbgrader={"grade": false, "grade_id": "nearest_neighbors", "locked": false, "schema_version": 3, "solution": true, "task": false}
def nearest_neighbors(X_train, x, n_neighbors):
    """Return (indices, distances) of the rows nearest to x, nearest first."""
    ### BEGIN SOLUTION
    distances = euclidean_distances(X_train, x)
    indices = np.argsort(distances, kind="stable")[:n_neighbors]
    return indices, distances[indices]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_nearest_neighbors", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("nearest_neighbors", nearest_neighbors)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("nearest_neighbors", nearest_neighbors)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("nearest_neighbors")

# %% [markdown]
# ## 4. Vote: what do the neighbours say?
#
# Rows 1, 2 and 0 have the labels 0, 1 and 0. That is two votes to one, so we predict **class 0**. The finished model agrees. (Its `predict` takes a list of queries, hence the square brackets.)

# %%
model = KNNClassifier(n_neighbors=3).fit(X_train, y_train)
model.predict([query])

# %% [markdown]
# You might be tempted to skip the counting, and just average the labels and round. With only 0 and 1, that happens to work. Now try it where 0 means cat, 1 means dog and 2 means fish.

# %%
pets = np.array([0, 0, 0, 2, 2])  # three cats and two fish
round(pets.mean())

# %% [markdown]
# Three cats and two fish have elected a dog. Labels are names, even when they look like numbers, so all we may do is **count** them. `np.unique` can help: it gives the distinct values in sorted order and, if asked, how often each occurs.

# %%
weather = np.array(["sun", "rain", "sun", "fog", "rain", "sun"])
print(np.unique(weather, return_counts=True))
print("np.argmax finds the position of the first largest value:", np.argmax([4, 9, 2, 9]))

# %% [markdown]
# A vote can be tied too, so we need a second rule. It is no wiser than tossing a coin, but it gives the same answer every time.
#
# > **Rule 2.** A tied vote goes to the smallest label. For words, that is the first in alphabetical order.

# %% [markdown] tags=["practice"]
# **Practice 3.** Keep the same query, and let $k$ go through 1, 2, 3, 4 and 5. The neighbours' labels, nearest first, are 0, 1, 0, 1, 1. For which $k$ is the prediction class 1?
#
# <details><summary>A. For none: the nearest point is always class 0</summary>Not quite. The nearest point has just one vote, like the others, and it can be outvoted.</details>
# <details><summary>B. Only for k = 5</summary>Right. At k = 2 and k = 4 the vote is tied and Rule 2 gives class 0. At k = 5 every row votes, so the larger class wins, wherever the query is.</details>
# <details><summary>C. For k = 2, 4 and 5</summary>Not quite. At k = 2 and k = 4 class 1 only draws level, and a tie goes to the smaller label.</details>

# %%
by_k = {k: KNNClassifier(k).fit(X_train, y_train).predict([query])[0] for k in range(1, 6)}
for k, label in by_k.items():
    print(f"k = {k}: class {label}")

# %% [markdown]
# ### Exercise 3: the vote (3 points)
#
# Write `majority_vote(labels)`.
#
# - `labels` is an array of one or more labels. They can be strings or any integers, even negative ones.
# - Return the one label that occurs most often, even if it has fewer than half of the votes.
# - If several labels share the most votes, return the smallest of them.
#
# For example, `[7, 2, 7]` gives `7`, and `["owl", "bee", "owl", "bee", "ant"]` gives `"bee"`.


# %% nbgrader={"grade": false, "grade_id": "majority_vote", "locked": false, "schema_version": 3, "solution": true, "task": false}
def majority_vote(labels):
    """Return the commonest label. A tie goes to the smallest."""
    ### BEGIN SOLUTION
    candidates, votes = np.unique(labels, return_counts=True)
    return candidates[np.argmax(votes)]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_majority_vote", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("majority_vote", majority_vote)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("majority_vote", majority_vote)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("majority_vote")

# %% [markdown]
# ### Move the query
#
# That is a complete classifier: measure, pick, vote. The next figure is live. Drag its sliders to move the star and to change $k$. It runs your own functions once you have written them (run the cell again when you have), and the course's until then.

# %%
widgets.move_query(nearest_neighbors=nearest_neighbors, majority_vote=majority_vote)

# %% [markdown]
# The lines on the left lead to the neighbours, and the bars on the right count their votes. Nudge feature 1 up by a single step. Row 3, at (4, 4), takes the place of row 0, at (1, 1), and the prediction flips. Our query is balanced right on the border between the classes.
#
# ## 5. How much can a tie matter?

# %% [markdown] tags=["practice"]
# **Practice 4.** We store the same five points, with the same labels, in reverse order. The query and $k = 3$ stay as they were. What is predicted now?
#
# <details><summary>A. Class 0, because no point has moved</summary>Not quite. The distances are the same, but Rule 1 also looks at the order of the rows, and there is a tie for third place.</details>
# <details><summary>B. Class 0 or class 1, at random</summary>Not quite. Nothing in our rules is random. The same rows in the same order always give the same answer.</details>
# <details><summary>C. Class 1</summary>Right. The point (4, 4) now comes before (1, 1), so it takes third place, and class 1 wins by two votes to one.</details>

# %%
backwards = KNNClassifier(n_neighbors=3).fit(X_train[::-1], y_train[::-1])  # [::-1] reverses
print("original order:", model.predict([query])[0])
print("reversed order:", backwards.predict([query])[0])

# %% [markdown]
# Did we rig this? Our five points were chosen to tie, yes. But real measurements are rounded, and rounded values repeat. Here are the flipper lengths of the penguins that you will meet in lesson 2, recorded in whole millimetres.

# %%
flippers = datasets.penguins().X[:, 2]
print(len(flippers), "penguins have only", len(set(flippers)), "different flipper lengths.")

fig, ax = plt.subplots(figsize=(6.4, 3))
ax.hist(flippers, bins=np.arange(170.5, 233), rwidth=0.8)
ax.set(xlabel="flipper length (mm)", ylabel="number of penguins", title="Real data is full of ties")
plots.show(
    fig,
    "One bar for each whole millimetre of flipper length. Most bars hold several "
    "penguins, and the tallest holds 22.",
)

# %% [markdown]
# All the penguins in one bar are exactly the same distance from any query. With this feature alone, a query of 190 mm has 22 nearest neighbours, all at distance 0, and row order picks which three of them vote.
#
# **Written answer 1 (2 points).** A friend says: "Reversing the rows changed the prediction, so the code must have a bug." In three or four sentences, explain what really happened, using the distances and labels. Then give a different value of $k$ for which the order of these five rows could not change this query's prediction, and say why.
#
# Double-click the cell below, replace its text with your answer, and press Shift + Enter.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_ties", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# There is no bug. The two nearest points split their votes, and (1, 1) of class 0 and (4, 4) of class 1 are both 2.121 away, so they tie for the deciding third place. The rule takes whichever is stored first, and reversing the rows swaps them. With k = 4 both get in, so the same four points vote in any order.
#
# **Rubric**
#
# - 1 point: says that two points of different classes tie for the last place, and that row order picks the one which decides the vote.
# - 1 point: gives k = 2, 4 or 5, because the cut then separates no tied points. Do not accept k = 1, where the two nearest points tie and differ in class.

# %% [markdown]
# ## 6. Should every neighbour count the same?
#
# Row 0 is three times as far away as row 1, yet its vote counted just as much. We can give each neighbour a **weight** $w$ that shrinks with its distance $d$. Each class then adds up its neighbours' weights, and the largest total wins. There are three common modes:
#
# | mode | weight | a neighbour twice as far away counts |
# |---|---|---|
# | `"uniform"` | $w = 1$ | the same |
# | `"distance"` | $w = 1/d$ | half as much |
# | `"distance_squared"` | $w = 1/d^2$ | a quarter as much |

# %%
ballots = {
    mode: KNNClassifier(3, weights=mode).fit(X_train, y_train).explain(query)
    for mode in ["uniform", "distance", "distance_squared"]
}

fig, axes = plt.subplots(1, 3, figsize=(9, 3.6), sharey=True)
for ax, (mode, ballot) in zip(axes, ballots.items()):
    heights = [0, 0]
    for row, weight, label in zip(ballot["row"], ballot["weight"], ballot["label"]):
        colour = (plots.COLOURS[label], 0.45)
        block = ax.bar(label, weight, 0.7, bottom=heights[label], color=colour, ec="white", lw=2)
        ax.bar_label(block, [f"row {row}"], label_type="center")
        heights[label] += weight
    for label, height in enumerate(heights):
        ax.text(label, height + 0.04, f"{height:.3f}", ha="center", weight="bold")
    ax.set(title=mode, xlabel="class", xticks=[0, 1], ylim=(0, 2.5))
axes[0].set_ylabel("total weight")
plots.show(
    fig,
    "Stacked votes for class 0 and class 1: 2 to 1 with uniform weights, 1.886 to 1.414 "
    "with 1/d, and 2.222 to 2.000 with 1/d squared.",
)

# %% [markdown]
# Each block is one neighbour's vote. Rows 1 and 2 are equally near, so they always balance. Watch row 0's block shrink from left to right. Class 0 wins every time, but its lead falls from 2 against 1, to 1.886 against 1.414, to 2.222 against 2.000.
#
# ### When a distance is 0
#
# If the query lands exactly on a training row, $1/d$ divides by zero. A tempting patch is to add a small number to every distance. But which small number? Suppose that one neighbour is an exact match, and two from another class are 0.001 away.

# %%
for small in [0.01, 0.000001]:
    match, rivals = 1 / (0 + small), 2 / (0.001 + small)
    print(f"adding {small:f}: the match weighs {match:.0f}, its two rivals weigh {rivals:.0f}")

# %% [markdown]
# The winner depends on a number that we made up. There is a cleaner way. As a neighbour comes closer, its weight grows without limit, until the others count for nothing beside it. So we go straight to that result.
#
# > **Rule 3.** In the two weighted modes, if any neighbours are at distance exactly 0, only they vote. They get weight 1, and all the others get 0.

# %% [markdown] tags=["practice"]
# **Practice 5.** Put the query at (2, 3), exactly on row 1, which is class 0. With $k = 5$, what do `"uniform"` and `"distance"` predict?
#
# <details><summary>A. Both predict class 0</summary>Not quite. Rule 3 is for the weighted modes only. In uniform mode an exact match has one vote, like everyone else.</details>
# <details><summary>B. Uniform predicts class 1, and distance predicts class 0</summary>Right. In uniform mode class 1 wins by three votes to two. In distance mode the exact match is the only voter.</details>
# <details><summary>C. Both predict class 1</summary>Not quite. Class 1 has more neighbours, but in distance mode all three of them get weight 0.</details>
# <details><summary>D. Distance mode stops with an error</summary>Not quite. Rule 3 deals with the exact match before anything is divided.</details>

# %%
on_row_1 = {
    mode: KNNClassifier(5, weights=mode).fit(X_train, y_train).predict([[2, 3]])[0]
    for mode in ["uniform", "distance"]
}
for mode, label in on_row_1.items():
    print(f"{mode}: class {label}")

# %% [markdown]
# For the last exercise you need to ask a question of a whole array. A comparison gives one `True` or `False` for each entry. That is called a **mask**.

# %%
degrees = np.array([4, -2, 7, -5])
freezing = degrees < 0

print("the mask:       ", freezing)
print("is any True?    ", freezing.any())
print("as numbers:     ", freezing.astype(float))
print("one 1 for each: ", np.ones(len(degrees)))

# %% [markdown]
# ### Exercise 4: voting weights (4 points)
#
# Write `voting_weights(distances, mode)`. Return one weight for each distance, in the same order. Do not rescale them to add up to 1.
#
# - `"uniform"`: every weight is 1, even if a distance is 0.
# - `"distance"`: $1/d$. `"distance_squared"`: $1/d^2$.
# - In those last two modes, if any distance is exactly 0, every such neighbour gets 1 and all the others get 0.
# - `distances` is an array, in any order. It may hold integers. A tiny distance such as `1e-13` is not 0.
#
# | `distances` | `"uniform"` | `"distance"` | `"distance_squared"` |
# |---|---|---|---|
# | `[2, 4]` | `[1, 1]` | `[0.5, 0.25]` | `[0.25, 0.0625]` |
# | `[3, 0, 0]` | `[1, 1, 1]` | `[0, 1, 1]` | `[0, 1, 1]` |


# %% nbgrader={"grade": false, "grade_id": "voting_weights", "locked": false, "schema_version": 3, "solution": true, "task": false}
def voting_weights(distances, mode):
    """Return one weight for each distance."""
    ### BEGIN SOLUTION
    if mode == "uniform":
        return np.ones(len(distances))
    exact = distances == 0
    if exact.any():
        return exact.astype(float)
    power = 1 if mode == "distance" else 2
    return 1 / distances**power
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_voting_weights", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("voting_weights", voting_weights)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("voting_weights", voting_weights)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("voting_weights")

# %% [markdown]
# ## 7. Predicting a number
#
# Rent is not a class but an amount. Predicting a class is called **classification**, and predicting an amount is called **regression**. For kNN, measuring and picking stay the same. Only the last step changes: we take the **mean** of the neighbours' values, which are now called **targets**.
#
# $$\hat{y} = \frac{y_1 + y_2 + \dots + y_k}{k}$$
#
# Read $\hat{y}$ as "y hat", the prediction. Averaging was wrong for cats and fish, but it is right for amounts. So pretend that our 0s and 1s are amounts, say centimetres of rain.

# %% [markdown] tags=["practice"]
# **Practice 6.** The targets of the five rows are 0, 0, 1, 1 and 1. With $k = 3$, what does regression predict for our query at (2.5, 2.5)?
#
# <details><summary>A. 0</summary>Not quite. That is the winner of a vote. A mean can lie between the targets.</details>
# <details><summary>B. 0.333</summary>Right. The neighbours are still rows 1, 2 and 0, and the mean of 0, 1 and 0 is one third.</details>
# <details><summary>C. 0.6</summary>Not quite. That is the mean of all five targets. Only the three neighbours take part.</details>

# %%
rain = KNNRegressor(n_neighbors=3).fit(X_train, y_train).predict([query])[0]
print(f"{rain:.3f}")

# %% [markdown]
# Why the mean? Suppose that we must give one guess $c$ for all three neighbours, and that each miss costs us its square. The total cost is $(0 - c)^2 + (1 - c)^2 + (0 - c)^2$. Let us try many guesses.

# %%
guesses = np.linspace(-0.25, 1, 151)
costs = (0 - guesses) ** 2 + (1 - guesses) ** 2 + (0 - guesses) ** 2

fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot(guesses, costs)
ax.axvline(rain, color=plots.INK, linestyle=":", label=f"the mean, {rain:.3f}")
ax.set(xlabel="guess, c (cm)", ylabel="total squared error (cm²)", ylim=(0, 2.1))
ax.legend()
plots.show(
    fig, "A bowl-shaped curve of total squared error against the guess, lowest at the mean, 0.333."
)

# %% [markdown]
# The bottom of the bowl is exactly at the mean. That holds for any targets: the mean is the **least-squares** guess. Lesson 6 builds on this.
#
# ## 8. Your functions, working together
#
# Once your first three exercises pass, this cell makes the lesson's prediction with nothing but your code.

# %%
needed = [
    check("nearest_neighbors", nearest_neighbors),
    check("majority_vote", majority_vote),
]
if all(verdict.passed for verdict in needed):
    my_rows, my_distances = nearest_neighbors(X_train, query, 3)
    my_prediction = majority_vote(y_train[np.array(my_rows)])
    print("rows", np.array(my_rows), "at", np.round(my_distances, 3), "vote for", my_prediction)
else:
    print("Finish exercises 1 to 3, then run this cell again.")

# %% [markdown]
# ## Experiments
#
# Change the values in the next cell. Say what you expect before each run.
#
# 1. **Step off the border.** Move `my_query` to `[2.6, 2.5]`. Which neighbour is replaced, and what is predicted?
# 2. **Ask everyone.** Set `my_k = 5` and `my_query = [1.5, 1.5]`, deep among class 0. Then change `my_mode` to `"distance"`. Why does the prediction change?
# 3. **Plant a mistake.** Go back to `"uniform"`, and keep that query. Add the point `[1.5, 1.6]` to `my_points`, and the wrong label `1` to `my_labels`. Compare `my_k = 1` with `my_k = 3`. Which one is fooled?

# %%
my_points = [[1, 1], [2, 3], [3, 3], [4, 4], [5, 5]]
my_labels = [0, 0, 1, 1, 1]
my_query = [2.5, 2.5]
my_k = 3
my_mode = "uniform"

my_model = KNNClassifier(my_k, weights=my_mode).fit(my_points, my_labels)
print("predicted class:", my_model.predict([my_query])[0])
my_model.explain(my_query).set_index("row").round(3)

# %% [markdown]
# ## Recap
#
# - kNN predicts in three steps: **measure** the distance to every training row, **pick** the $k$ nearest, and **vote**.
# - Euclidean distance squares the gaps, so that they cannot cancel.
# - Ties are common in real data. Equal distances go in row order, and a tied vote goes to the smallest label.
# - Weights of $1/d$ or $1/d^2$ give nearer neighbours more say. In those modes, exact matches are the only voters.
# - Count labels, but average amounts.
#
# In lesson 2 we swap five made-up points for 342 real penguins, and find out how often kNN is right.
