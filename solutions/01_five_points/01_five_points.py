# %% [markdown]
# # Lesson 1: One prediction by hand

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np

from knn_course import check, hint, plots  # noqa: F401

plots.use_style()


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

# %% [markdown] tags=["practice"]
# **Practice 1.** The question. Pick an answer, run the next cell, then open your choice.
#
# <details><summary>A. First option</summary>Not quite. Why it tempts, and why it is wrong.</details>
# <details><summary>B. Second option</summary>Right. Why.</details>
# <details><summary>C. Third option</summary>Not quite. Why.</details>

# %% [markdown]
# **Written answer (2 points).** The question.

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_ties", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}
# A model answer.
#
# **Rubric**
#
# - 1 point: ...
# - 1 point: ...
