# %% [markdown]
# # Lesson 2: Store, search, vote

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
import numpy as np
from scipy.spatial import KDTree

from knn_course import check, hint, plots  # noqa: F401

plots.use_style()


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


# %% nbgrader={"grade": false, "grade_id": "given_search", "locked": true, "schema_version": 3, "solution": false, "task": false}
def find_neighbors(X_train, X, n_neighbors):
    """Return (distances, rows). Each has one line for each query in X, nearest first."""
    ranks = list(range(1, n_neighbors + 1))
    return KDTree(X_train).query(X, k=ranks)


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
