"""The course's own k-nearest neighbours: store the rows, search them, vote.

Read it in this order:

    distances.py    how far apart two rows are
    search.py       which k rows are nearest
    voting.py       what those neighbours predict
    estimators.py   the three steps behind scikit-learn's `fit` and `predict`
    choosing_k.py   cross-validating many values of k for the price of one

That is all of kNN. `validation.py` refuses bad input. `blocks.py` and `fast/` save memory and
time, and never change an answer.
"""

from .choosing_k import cross_validate_k
from .estimators import KNNClassifier, KNNRegressor

__all__ = ["KNNClassifier", "KNNRegressor", "cross_validate_k"]
