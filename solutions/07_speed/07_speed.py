# %% [markdown]
# # Lesson 7: From loops to matrices
#
# kNN takes no time to train, and pays for it at every prediction. With a few hundred penguins
# nobody notices. With a million photographs, the way you write the search decides whether you wait
# for a second or for an hour. In this lesson you build a fast search, piece by piece, and use it to
# read handwriting.
#
# **You will learn** to
#
# - count the work that a search does, and hand its loops to NumPy;
# - find all distances with one matrix product, and know when rounding spoils them;
# - pick neighbours without a full sort, and count many votes at once;
# - keep memory in check by working in chunks;
# - say when trees and approximate search help, and what no speed-up can mend.
#
# **Time:** about 75 minutes.
#
# **You need:** Euclidean distance and the tie rule from lesson 1, and NumPy's slices and `axis`.
# Lesson 5 helps with the part on trees.
#
# No points depend on a clock. A slow, right answer earns full marks, so make it right first and fast
# afterwards.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import timeit

import matplotlib.pyplot as plt
import numpy as np
from scipy import ndimage
from sklearn.neighbors import KDTree
from threadpoolctl import threadpool_limits

from knn_course import KNNClassifier, check, datasets, hint, plots, widgets  # noqa: F401

plots.use_style()

# %% [markdown]
# ## 1. A picture is a row of numbers
#
# These digits were written by hand and shrunk to 8 × 8 pixels (Alpaydin and Kaynak, 1998). Each
# pixel holds an amount of ink from 0 to 16. Lay the eight rows of pixels end to end and a picture
# becomes one row with 64 features. They all share one unit, so we do not scale them.

# %%
train, test = datasets.digits().split()
model = KNNClassifier(5).fit(train.X, train.y)
print("training rows:", train.X.shape, " queries:", test.X.shape)
print(f"accuracy: {model.score(test.X, test.y):.3f}")


# %%
def draw_digit(ax, row, title):
    ax.imshow(row.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
    ax.set(title=title, xticks=[], yticks=[], frame_on=False)


fig, axes = plt.subplots(1, 10, figsize=(9, 1.3))
for digit, ax in enumerate(axes):
    draw_digit(ax, train.X[train.y == digit][0], digit)
plots.show(fig, "One blocky 8 by 8 picture of each handwritten digit from 0 to 9.")

# %% [markdown]
# Darker means more ink, and the label is above each picture. Two pictures are near each other when
# they have similar ink in the same places. That idea alone reads 98.3% of the test digits correctly.
#
# What did it cost? One query is compared with each of $n$ training rows, in each of $d$ features.
# We say that a query takes $O(nd)$ time: the work grows in proportion to $n \times d$. For $m$
# queries it is $m \times n \times d$, here $360 \times 1437 \times 64$, or 33 million gaps.

# %% [markdown] tags=["practice"]
# **Practice 1.** A better scanner gives 16 × 16 pictures, and you collect twice as many training
# rows. How much more work is one query? Pick an answer, run the next cell, then open your choice.
#
# <details><summary>A. 2 times as much</summary>Not quite. That counts the extra rows, but every row has become longer too.</details>
# <details><summary>B. 4 times as much</summary>Not quite. Doubling the side of a picture gives four times the pixels, not twice.</details>
# <details><summary>C. 8 times as much</summary>Right. Twice the rows times four times the features. The two costs multiply.</details>

# %%
growth = (2 * 1437 * 16 * 16) / (1437 * 8 * 8)
growth

# %% [markdown]
# ## 2. Two loops, one loop, none
#
# We will time a close relative of the distance. The **dot product** of two rows multiplies them
# feature by feature and adds up the results:
#
# $$a \cdot b = a_1 b_1 + a_2 b_2 + \dots + a_d b_d$$
#
# NumPy writes it `a @ b`. For two pictures it measures how much their ink overlaps. Here are three
# ways to fill a table with the dot product of every row of `A` and every row of `B`. The first is the
# one that most of us would write. The last uses `B.T`, the **transpose** of `B`: the same table with
# its rows turned into columns. It is needed because `@` pairs the rows on its left with the *columns*
# on its right.


# %%
def overlaps_two_loops(A, B):
    table = np.empty((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            table[i, j] = A[i] @ B[j]  # one pair at a time
    return table


def overlaps_one_loop(A, B):
    table = np.empty((len(A), len(B)))
    for i in range(len(A)):
        table[i] = B @ A[i]  # one row of A with all of B
    return table


def overlaps_no_loop(A, B):
    return A @ B.T  # all of A with all of B: a matrix product


# %%
def milliseconds(function, *arguments):
    """The best of three runs, since other programs can only slow a run down."""
    with threadpool_limits(1):  # One processor core for everybody, to keep the race fair.
        return 1000 * min(timeit.repeat(lambda: function(*arguments), number=1, repeat=3))


ways = {"two loops": overlaps_two_loops, "one loop": overlaps_one_loop, "no loop": overlaps_no_loop}
times = [milliseconds(way, test.X[:100], train.X) for way in ways.values()]

fig, ax = plt.subplots(figsize=(6.4, 2.4))
ax.bar_label(ax.barh(list(ways), times), fmt="%.1f ms", padding=4)
ax.set(xlabel="time for 100 queries against 1,437 rows (ms)", xlim=(0, 1.2 * max(times)))
ax.invert_yaxis()
plots.show(fig, "Bars of running time for two loops, one loop and no loop, labelled in ms.")

# %% [markdown]
# Shorter is faster. Your times depend on your computer, but expect the top bar to dwarf the others.
# All three give the same table from the same multiplications. The difference is how often Python
# has to stop and call NumPy: 143,700 times, 100 times, or once. Each call has a fixed cost, far
# larger than that of 64 multiplications. Handing over whole arrays is called **vectorising**. The
# work is still $O(nd)$ a query, but each step is much cheaper.
#
# ## 3. All the distances at once
#
# At school you learnt that $(a - b)^2 = a^2 + b^2 - 2ab$. Apply that to every feature and add up:
#
# $$\text{distance}(a, b)^2 = a \cdot a + b \cdot b - 2\, a \cdot b$$
#
# This is the **dot-product shortcut**. The last term is the table that we have just learnt to fill
# quickly. The other two are each row's own sum of squares, so they need working out only once a row.
#
# To combine one number for each row with one number for each column, use **broadcasting**: NumPy
# repeats any axis of length 1 until the shapes match. Indexing with `[:, None]` stands a flat array
# upright, as a column.

# %% [markdown] tags=["practice"]
# **Practice 2.** `tens` holds 3 numbers and `units` holds 4. What is the shape of
# `tens[:, None] + units`?
#
# <details><summary>A. (3, 4)</summary>Right. The column is repeated across and the row is repeated down, so every pair meets once.</details>
# <details><summary>B. (4, 3)</summary>Not quite. The array that was made into a column runs down the table, and that one has 3 numbers.</details>
# <details><summary>C. None: it is an error</summary>Not quite. Plain <code>tens + units</code> is an error, but a column has an axis of length 1 that can stretch.</details>

# %%
tens, units = np.array([10, 20, 30]), np.array([1, 2, 3, 4])
tens[:, None] + units

# %% [markdown]
# The shortcut is exact on paper. A computer, though, keeps only about 16 significant digits.

# %% [markdown] tags=["practice"]
# **Practice 3.** Two points on a line lie at 100,000,000.1 and 100,000,000, so their squared distance
# is 0.01. What does $a^2 - 2ab + b^2$ give?
#
# <details><summary>A. 0.01, to many decimal places</summary>Not quite. Subtracting first would be close. But each square here has 17 digits before the point, so the decimals are lost.</details>
# <details><summary>B. Something inexact, but never negative</summary>Not quite. A true square is never negative, but this is a difference of rounded numbers, and rounding can go either way.</details>
# <details><summary>C. A negative number</summary>Right. It gives -2. Huge terms almost cancel, and only their rounding errors are left.</details>

# %%
far, farther = 100_000_000.0, 100_000_000.1
shortcut_square = farther * farther - 2 * farther * far + far * far
print("subtract first:", (farther - far) ** 2)
print("shortcut:      ", shortcut_square)

# %% [markdown]
# It happens with ordinary numbers too. For a row and itself, the shortcut is twice
# $a \cdot a - a \cdot a$, which ought to be 0. But a sum of squares and a matrix product add their
# terms in different orders, and so round differently. Whole numbers of this size are stored exactly,
# so we divide the ink by 10 to see it.

# %%
faint = train.X / 10
self_squares = 2 * (np.square(faint).sum(axis=1) - overlaps_no_loop(faint, faint).diagonal())

fig, ax = plt.subplots(figsize=(6.4, 3))
ax.hist(self_squares * 1e14, bins=41)
ax.axvspan(ax.get_xlim()[0], -0.2, color=plots.COLOURS[4], alpha=0.15, label="negative: no root")
ax.set(xlabel="squared distance from a row to itself (× 10⁻¹⁴)", ylabel="rows", xmargin=0)
ax.legend()
plots.show(fig, "A histogram of tiny squared self-distances, spread on both sides of zero.")

# %% [markdown]
# With exact arithmetic there would be a single bar at 0. Rows to its right end up about $10^{-7}$
# away from themselves, so an exact match no longer looks exact. Rows in the shaded part fare worse:
# the square root of a negative number is `nan`, "not a number".
#
# The cure for `nan` is to replace negative squares with 0 before taking the root.
# `np.maximum(values, 0)` does that, entry by entry. It cannot bring lost digits back, so when data lie
# far from the origin, centre them first or subtract directly.
#
# ### Exercise 1: Every distance (4 points)
#
# Write `pairwise_distances(A, B)`. `A` has shape (m, d) and `B` has shape (n, d); both hold floats.
# Return a table of shape (m, n) whose entry `[i, j]` is the Euclidean distance from row `i` of `A`
# to row `j` of `B`.
#
# - Any of m, n and d may be 1, and the same row may be in both arrays. Never return `nan`.
# - Coordinates are between -2 and 2, and each distance must be right to within 0.000001. The shortcut
#   is accurate enough for that.
# - As in every exercise here, leave the inputs unchanged, and use neither scikit-learn nor
#   `knn_course`.
#
# For `A = [[0, 0], [0, 1]]` and `B = [[0, 1], [0, -2], [0, 0]]`, the result is
# `[[1, 2, 0], [0, 3, 1]]`. Start with loops if you like, then see how many you can remove.


# %% nbgrader={"grade": false, "grade_id": "pairwise_distances", "locked": false, "schema_version": 3, "solution": true, "task": false}
def pairwise_distances(A, B):
    """Return the table of distances from each row of A to each row of B."""
    ### BEGIN SOLUTION
    squares = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T
    return np.sqrt(np.maximum(squares, 0))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_pairwise_distances", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("pairwise_distances", pairwise_distances)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("pairwise_distances", pairwise_distances)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("pairwise_distances")

# %% [markdown]
# Once it passes, time it. Does yours take about as long as two loops did, or one, or none?

# %%
if check("pairwise_distances", pairwise_distances).passed:
    print(f"100 queries: {milliseconds(pairwise_distances, test.X[:100], train.X):.1f} ms")
else:
    print("Finish exercise 1, then run this cell again.")

# %% [markdown]
# ## 4. Sort only what you need
#
# Sorting $n$ distances takes about $n \log n$ steps, and then we throw away all but $k$ of them. A
# **partition** does less, in about $n$ steps. `np.partition(values, p)` returns a copy in which
# position `p` holds the value that a full sort would put there. Nothing before it is larger and
# nothing after it is smaller. Within each side, it promises no order at all.

# %%
shuffled = np.random.default_rng(0).permutation(1000)
partitioned = np.partition(shuffled, 400)
stages = {"as given": shuffled, "partitioned at 400": partitioned, "sorted": np.sort(shuffled)}

fig, axes = plt.subplots(1, 3, figsize=(9, 3), sharey=True)
for ax, (title, values) in zip(axes, stages.items()):
    ax.plot(values, ".", markersize=3)
    ax.axvline(400, color=plots.INK, linewidth=1)
    ax.axhline(400, color=plots.INK, linewidth=1)
    ax.set(title=title, xlabel="position")
axes[0].set_ylabel("value")
plots.show(fig, "Values against position: scattered, then in two opposite corners, then a line.")

many = np.random.default_rng(0).random(200_000)
print(f"stable sort of 200,000 values: {milliseconds(lambda: np.sort(many, kind='stable')):.1f} ms")
print(f"partition of the same values:  {milliseconds(np.partition, many, 4):.1f} ms")

# %% [markdown]
# Each dot is one value. In the middle panel the 400 smallest have all moved left of the line, but
# most values are still out of order. (NumPy may happen to sort a stretch near the line. You cannot
# count on that.) Not tidying up is what saves the time.
#
# It is tempting to call `np.argpartition`, which gives positions in place of values, and keep the
# first $k$. That breaks two rules from lesson 1. The neighbours may not come nearest first. And when
# several rows tie for the last place, it keeps whichever it likes, not the earliest. Sorting
# afterwards cannot bring back a row that was dropped. This is no rare event:

# %%
six_nearest, _ = model.kneighbors(test.X, 6)
tied_queries = np.isclose(six_nearest[:, 4], six_nearest[:, 5]).sum()
print(tied_queries, "of 360 queries have a tie between their 5th and 6th neighbours")

# %% [markdown]
# The safe way is to use the partition only to find a **cut-off**, the $k$-th smallest distance.
# Every row at or below the cut-off goes on a shortlist, and only the shortlist gets a stable sort.
# With $k = 3$:
#
# | row | 0 | 1 | 2 | 3 | 4 | 5 |
# |---|---|---|---|---|---|---|
# | distance | 4 | 9 | 1 | 4 | 7 | 4 |
# | at most the cut-off, 4? | yes | | yes | yes | | yes |
# | place after a stable sort | 2nd | | 1st | 3rd | | 4th, dropped |
#
# Two tools will help. `np.flatnonzero(mask)` lists the positions where `mask` is true, and
# `np.argsort` keeps equal values in their original order when given `kind="stable"`.
#
# ### Exercise 2: The nearest few, for every query (4 points)
#
# Write `select_nearest(D, n_neighbors)`. `D` is a table of distances of shape (m, n), with one row
# for each query. Return a table of shape (m, `n_neighbors`) that holds, for each query, the **column
# numbers** of its smallest distances.
#
# - The nearest comes first. Equal distances go in column order, also when they tie for the last place.
# - `n_neighbors` can be anything from 1 to n, and there may be just one query.
# - A distance of 0 counts like any other.
#
# For `D = [[4, 9, 1, 4, 7, 4], [5, 0, 8, 6, 2, 3]]` and 3 neighbours, the result is
# `[[2, 0, 3], [1, 4, 5]]`. A loop over the queries is fine.


# %% nbgrader={"grade": false, "grade_id": "select_nearest", "locked": false, "schema_version": 3, "solution": true, "task": false}
def select_nearest(D, n_neighbors):
    """Return the columns of the smallest distances in each row of D, nearest first."""
    ### BEGIN SOLUTION
    last = n_neighbors - 1
    chosen = []
    for distances in D:
        cutoff = np.partition(distances, last)[last]
        shortlist = np.flatnonzero(distances <= cutoff)
        order = np.argsort(distances[shortlist], kind="stable")
        chosen.append(shortlist[order[:n_neighbors]])
    return np.array(chosen)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_select_nearest", "locked": true, "points": 4, "schema_version": 3, "solution": false, "task": false}
check("select_nearest", select_nearest)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("select_nearest", select_nearest)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("select_nearest")

# %% [markdown]
# ## 5. Every vote at once
#
# Index the training labels with a whole table of row numbers, and you get a table of labels of the
# same shape. Here are the five neighbours' labels for three queries.

# %%
neighbour_rows = model.kneighbors(test.X, return_distance=False)
train.y[neighbour_rows[[0, 36, 51]]]

# %% [markdown]
# To count them, we give each class a counter. There is a tempting way to add all of a query's votes
# in one line.

# %% [markdown] tags=["practice"]
# **Practice 4.** Three counters start at 0, and the neighbours' labels are 2, 0, 2, 2. What is in
# `counters` after `counters[[2, 0, 2, 2]] += 1`?
#
# <details><summary>A. [1, 0, 3]</summary>Not quite. A loop would give that. NumPy reads all four old values first, adds 1 to each, and only then writes them back.</details>
# <details><summary>B. [1, 0, 1]</summary>Right. Counter 2 is set to 0 + 1 three times over, so repeated votes count once, with no warning.</details>
# <details><summary>C. [4, 4, 4]</summary>Not quite. Only the positions in the list are touched, and nobody voted for class 1.</details>

# %%
counters = np.zeros(3, dtype=int)
counters[[2, 0, 2, 2]] += 1
counters

# %% [markdown]
# A safer way is to turn the question round. There are many queries and few classes, so take one class
# at a time and ask the whole table about it. Comparing an array with a number gives True or False
# for every entry, and in a sum True counts as 1. If you must keep a loop, keep the short one. Start
# from `np.zeros((rows, columns))`, and `table[:, c] = values` fills the whole of column `c` at once.
#
# ### Exercise 3: Count the votes (3 points)
#
# Write `tally_votes(neighbor_labels, n_classes)`. `neighbor_labels` has shape (m, k), with one row
# for each query, and holds whole numbers from 0 to `n_classes - 1`. Return a table of shape
# (m, `n_classes`) whose entry `[i, c]` is the number of query `i`'s neighbours that have label `c`.
#
# - Return counts, not shares or winners.
# - Every class has a column, even if nobody votes for it. Both m and k may be 1.
#
# For `[[2, 0, 2], [1, 1, 1]]` and 4 classes, the result is `[[1, 0, 2, 0], [0, 3, 0, 0]]`.


# %% nbgrader={"grade": false, "grade_id": "tally_votes", "locked": false, "schema_version": 3, "solution": true, "task": false}
def tally_votes(neighbor_labels, n_classes):
    """Return the number of votes that each query gives to each class."""
    ### BEGIN SOLUTION
    columns = [(neighbor_labels == label).sum(axis=1) for label in range(n_classes)]
    return np.column_stack(columns)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_tally_votes", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("tally_votes", tally_votes)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("tally_votes", tally_votes)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("tally_votes")

# %% [markdown]
# ## 6. Memory, and chunks
#
# Removing the loops has a price: the whole table must be in memory at once, at 8 bytes a number.

# %% [markdown] tags=["practice"]
# **Practice 5.** You have 20,000 queries and 100,000 training rows, with 64 features each. Together
# they take 61 MB. How large is the table of distances?
#
# <details><summary>A. About 60 MB</summary>Not quite. The data grow with m + n, but the table has an entry for every pair, so it grows with m × n.</details>
# <details><summary>B. About 16 GB</summary>Right. Two billion distances at 8 bytes each, which would fill the memory of many laptops.</details>
# <details><summary>C. About 1,000 GB</summary>Not quite. That is what it takes to keep every gap in every feature, as a three-axis broadcast would. The table has one number a pair.</details>

# %%
data_bytes = (20_000 + 100_000) * 64 * 8
table_bytes = 20_000 * 100_000 * 8
print(f"data: {data_bytes / 1e6:.0f} MB, distances: {table_bytes / 1e9:.0f} GB")
print(f"every gap in every feature: {table_bytes * 64 / 1e9:.0f} GB")

# %% [markdown]
# We do not need it all at once, because no query's answer depends on another's. So take a **chunk**
# of queries, find their neighbours, and let that part of the table go before starting the next.

# %%
fig, ax = plt.subplots(figsize=(6.4, 3))
chunks = [(0, 150, "done: only the neighbours are kept"), (150, 300, "in memory now")]
for (top, bottom, words), shade in zip([*chunks, (300, 360, "still to do")], [0.15, 0.55, 0]):
    ax.axhspan(top, bottom, facecolor=(plots.COLOURS[5], shade), edgecolor=plots.INK)
    ax.text(1437 / 2, (top + bottom) / 2, words, ha="center", va="center")
ax.set(xlim=(0, 1437), ylim=(360, 0), yticks=[0, 150, 300, 360])
ax.set(xlabel="training row", ylabel="query", title="the table of distances, in chunks of 150")
plots.show(fig, "A table cut into three horizontal bands. Only the middle one is in memory.")

# %% [markdown]
# Each band is one chunk, and only the darkest exists at this moment. The last band is shorter,
# because 150 does not divide 360. With chunks of 200 queries, the 16 GB above shrinks to 160 MB, and
# the loop turns only 100 times.
#
# Three tools: `range(0, 10, 4)` counts 0, 4, 8. A slice that runs past the end of an array just stops
# at the end. And `np.vstack` takes a list of tables and stacks them, one below another.
#
# ### Exercise 4: Search in chunks (3 points)
#
# Write `search_in_chunks(search, queries, chunk_size)`. Here `search` is a **function**, which you
# call as `search(chunk)`. It takes a table of one or more queries and returns a table with one row of
# results for each, which need not be as wide as the queries. Return what `search(queries)` would,
# with the rows in the same order, but:
#
# - never give `search` more than `chunk_size` queries at a time, and never an empty chunk;
# - call it as few times as that allows.
#
# `queries` has at least one row, and `chunk_size` can be anything from 1 up. With 10 queries and
# `chunk_size=4`, you call `search` three times, for instance on rows 0 to 3, 4 to 7, and 8 to 9, and
# return one table of 10 rows.


# %% nbgrader={"grade": false, "grade_id": "search_in_chunks", "locked": false, "schema_version": 3, "solution": true, "task": false}
def search_in_chunks(search, queries, chunk_size):
    """Return search(queries), worked out at most chunk_size queries at a time."""
    ### BEGIN SOLUTION
    starts = range(0, len(queries), chunk_size)
    return np.vstack([search(queries[start : start + chunk_size]) for start in starts])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "test_search_in_chunks", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("search_in_chunks", search_in_chunks)
### BEGIN HIDDEN TESTS
__import__("autograde_tests").score("search_in_chunks", search_in_chunks)
### END HIDDEN TESTS

# %%
# Stuck? Remove the # below and run this cell. Each run gives one more hint.
# hint("search_in_chunks")

# %% [markdown]
# Your four functions now make a whole classifier. `argmax` picks the first of several equal counts,
# so a tied vote goes to the smallest label, as it should.


# %%
def my_search(chunk):
    return select_nearest(pairwise_distances(chunk, train.X), 5)


pieces = {
    "pairwise_distances": pairwise_distances,
    "select_nearest": select_nearest,
    "tally_votes": tally_votes,
    "search_in_chunks": search_in_chunks,
}
if all(check(name, piece).passed for name, piece in pieces.items()):
    my_rows = np.asarray(search_in_chunks(my_search, test.X, 150))
    my_digits = np.argmax(np.asarray(tally_votes(train.y[my_rows], 10)), axis=1)
    print(f"your accuracy: {np.mean(my_digits == test.y):.3f}")
    print("agrees with KNNClassifier on", np.sum(my_digits == model.predict(test.X)), "of 360")
else:
    print("Finish the four exercises, then run this cell again.")

# %% [markdown]
# ## 7. Looking at fewer rows
#
# So far we have measured every distance, only faster. This is **brute force**. A **k-d tree** tries to
# skip most of them. Before any query arrives, it cuts the training rows in half along one feature,
# then cuts each half again, until the rows sit in small boxes. A search starts in the nearest box.
# It can then ignore any box that is farther away than the $k$-th best row found so far.

# %%
dots, spot = np.random.default_rng(1).random((256, 2)), np.array([0.47, 0.45])
small_tree = KDTree(dots, leaf_size=8)
radius = small_tree.query([spot], k=5)[0].max()
_, _, nodes, corners = small_tree.get_arrays()

fig, ax = plt.subplots(figsize=(4.8, 4.6))
boxes_opened = []
for low, high in zip(*corners[:, nodes["is_leaf"] == 1]):
    boxes_opened.append(np.hypot(*(spot - spot.clip(low, high))) <= radius)
    tint = (plots.COLOURS[1], 0.4 * boxes_opened[-1])
    ax.add_patch(plt.Rectangle(low, *(high - low), facecolor=tint, edgecolor="grey"))
ax.plot(*dots.T, ".", markersize=4)
ax.plot(*spot, "*", color=plots.INK, markersize=12)
ax.add_patch(plt.Circle(spot, radius, fill=False, edgecolor=plots.INK))
ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
plots.show(fig, "Points grouped in 16 boxes. A small circle round the query touches only a few.")

# %% [markdown]
# The circle round the star holds its five nearest rows. Only the shaded boxes touch the circle, so no
# other box can hold a neighbour. (Each box is shrunk to fit its rows, which leaves gaps between them.)
# The answer is still exact.
#
# Does this work with more features? A tree counts the distances that it measures, so we can ask it.


# %%
def share_measured(X, queries):
    """The share of the rows of X that a tree measures, for an average query."""
    tree = KDTree(X, leaf_size=10)
    tree.query(queries, k=5)
    return tree.get_n_calls() / (len(queries) * len(X))


dimensions = [2, 4, 8, 12, 16, 24, 32]
cloud = np.random.default_rng(0).random((10_050, 32))
measured = {d: share_measured(cloud[50:, :d], cloud[:50, :d]) for d in dimensions}

fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot(dimensions, [100 * share for share in measured.values()], "o-", label="k-d tree")
ax.axhline(100, color=plots.INK, linestyle=":", label="brute force")
ax.set(xlabel="number of features", ylabel="rows measured (% of 10,000)", xticks=dimensions)
ax.legend()
plots.show(fig, "The share of rows that a tree measures climbs from near 0 to 100% by 24 features.")

# %% [markdown]
# Lower is better. On these evenly spread random rows the tree measures under 1% of them with 2
# features, over 80% with 16, and all of them with 32. This is lesson 5's curse again: when the
# neighbours are hardly nearer than anything else, the circle touches every box. The tree then does
# all the work of brute force, without the help of a matrix product.
#
# With many features, large systems give up being certain. **Approximate search** looks only where
# the neighbours probably are. One simple kind picks some rows as landmarks, and files every training
# row under its nearest landmark. A query then opens only the files of its own few nearest landmarks.

# %%
landmarks = KNNClassifier(1).fit(train.X[:40], np.arange(40))
filed_under = landmarks.predict(train.X)
found, effort = {}, {}
for n_files in [1, 2, 3, 5, 10]:
    opened = landmarks.kneighbors(test.X, n_files, return_distance=False)
    found[n_files] = (opened == filed_under[neighbour_rows[:, :1]]).any(axis=1).mean()
    effort[n_files] = (40 + np.bincount(filed_under)[opened].sum() / 360) / 1437
    print(
        f"open {n_files:2} of 40 files: {effort[n_files]:4.0%} of the distances, "
        f"true nearest row found for {found[n_files]:.1%} of queries"
    )

# %% [markdown]
# Opening three files takes 13% of the distances and finds the true nearest digit 97% of the time.
# Each further gain costs more. Searches over millions of images or documents make this same trade.

# %% [markdown]
# **Written answer 1 (2 points).** You have two jobs, each with a million training rows. One finds the
# nearest ambulance from 2 map coordinates, and must never be wrong. The other suggests similar songs
# from 300 features, and must answer at once. Choose a kind of search for each, and give a reason from
# this section. Double-click the cell below to write your answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "choose_a_search", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# For the ambulances I would use a k-d tree. It is exact, and with 2 features it can rule out nearly
# every box, so it measures a tiny share of the rows. With 300 features a tree would open almost every
# box and be no better than brute force. For the songs I would use approximate search: it measures only
# a fraction of the rows, and suggesting the second most similar song now and then does no harm.
#
# **Rubric**
#
# - 1 point: a tree for the ambulances, because it is exact and skips most rows in few dimensions.
# - 1 point: approximate search for the songs, because trees stop helping in many dimensions or because
#   an occasional miss is acceptable. Accept vectorised brute force if its cost is weighed.

# %% [markdown]
# ## 8. What speed cannot mend
#
# A fast classifier makes the same mistakes as a slow one. Ours misreads six digits. Let us look.

# %%
readings = model.predict(test.X)
misread = np.flatnonzero(readings != test.y)

fig, axes = plt.subplots(2, len(misread), figsize=(8, 3.2), squeeze=False)
for row, (above, below) in zip(misread, axes.T):
    nearest = neighbour_rows[row, 0]
    draw_digit(above, test.X[row], f"{test.y[row]}, read as {readings[row]}")
    draw_digit(below, train.X[nearest], train.y[nearest])
axes[0, 0].set_ylabel("query")
axes[1, 0].set_ylabel("nearest row")
plots.show(fig, "Six misread digits, each above the training picture that is nearest to it.")

# %% [markdown]
# Each misread digit is above its nearest training picture. Three of the six are eights. Compare the
# pairs: they share much of their ink, and the distance knows nothing else. It has no idea of loops or
# strokes. In two cases the nearest picture has the right label, but is outvoted.

# %% [markdown] tags=["practice"]
# **Practice 6.** We slide every test picture 2 pixels to the right, and leave the training pictures
# alone. The accuracy was 0.983. What is it now?
#
# <details><summary>A. Still above 0.9</summary>Not quite. You would still know most of the shapes, but the distance compares each pixel only with the pixel in the same place.</details>
# <details><summary>B. About 0.6</summary>Not quite. A single pixel already brings it down that far. Two is a quarter of the picture's width.</details>
# <details><summary>C. Below 0.2</summary>Right. It is 0.158, little better than the 0.1 of guessing. The ink now lands in different features.</details>


# %%
def slide(X, pixels):
    """Move each picture to the right, with blank paper coming in from the side."""
    return ndimage.shift(X.reshape(-1, 8, 8), (0, 0, pixels), order=0).reshape(-1, 64)


slid_scores = {pixels: model.score(slide(test.X, pixels), test.y) for pixels in range(-2, 3)}
for pixels in range(3):
    print(f"moved by {pixels}: accuracy {slid_scores[pixels]:.3f}")

# %% [markdown]
# Now slide one yourself. Once you have written `tally_votes`, it counts the votes in this figure.


# %%
def draw_slid(axes, picture, pixels):
    query = slide(test.X[picture], pixels)
    rows = model.kneighbors(query, return_distance=False)
    ours = (5 * model.predict_proba(query)).round()
    (votes,), note = widgets.attempt(
        tally_votes, train.y[rows], 10, expected=ours, name="tally_votes"
    )
    draw_digit(axes[0], query, f"query: {test.y[picture]}")
    draw_digit(axes[1], train.X[rows[0, 0]], f"nearest row: {train.y[rows[0, 0]]}")
    axes[2].bar(range(10), votes)
    axes[2].set(xlabel="digit", ylabel="votes", xticks=range(10), ylim=(0, 5))
    overall = f"Accuracy on all 360 pictures, moved this far: {slid_scores[pixels]:.3f}."
    return f"Read as {np.argmax(votes)}. {overall}{note}"


widgets.live(
    draw_slid,
    "A digit moved sideways, its nearest training picture, and the votes of five neighbours.",
    panels=3,
    picture=widgets.slider("test picture", range(20)),
    pixels=widgets.slider("pixels to the right", range(-2, 3), start=0),
)

# %% [markdown]
# The query is on the left, its nearest training picture in the middle, and the five votes on the
# right. Picture 0 is a 5. Move it one pixel right and it is read as a 9; one more and it is a 2.

# %% [markdown]
# **Written answer 2 (2 points).** Why does a move of one pixel do so much harm? Suggest a remedy, and
# say what it would cost. Double-click the cell below to write your answer.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_sliding", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# The distance compares each pixel only with the pixel in the same position. Strokes are one or two
# pixels wide, so after a move the ink is compared with blank paper, and the picture is far from others
# of its own digit. One remedy is to add moved copies of every training picture. With a copy to each
# side there are three times the rows, so each query takes three times the work and the stored data
# three times the memory.
#
# **Rubric**
#
# - 1 point: pixels are compared position by position, so moved ink counts as different ink.
# - 1 point: a workable remedy (moved copies, centring each picture, features that ignore position)
#   together with a cost of it.

# %% [markdown]
# ## Experiments
#
# 1. **Teach it to slide.** Fit a new classifier on the training pictures stacked with copies moved by
#    -1 and by 1 (`np.tile(train.y, 3)` gives the labels). How does it score on test pictures moved by
#    1? By 2?
# 2. **Give the tree real data.** Run `share_measured(train.X, test.X)`. The digits have 64 features,
#    yet the tree skips some rows. What did lesson 5 say about data like these?
# 3. **Break the shortcut.** Add `1e9` to `test.X[:5]` and to `train.X`, which changes no true
#    distance. Compare a shortcut version of `pairwise_distances` before and after. Then centre both
#    arrays on the training mean and try again.
#
# ## Recap
#
# - Brute force costs $O(nd)$ a query. Vectorising keeps that count and makes each step far cheaper.
# - One matrix product gives every distance, but rounding can make squares negative and spoil exact
#   matches.
# - A partition finds the cut-off without a full sort. A stable sort of the shortlist keeps the tie rule.
# - Chunks put a limit on memory, and still hand NumPy many queries at a time.
# - Trees are exact, and help with few features. Approximate search trades a few misses for much less
#   work.
# - No speed-up mends a distance that measures the wrong thing.
