"""The course's own k-nearest neighbours."""

from .choosing_k import cross_validate_k
from .estimators import KNNClassifier, KNNRegressor

__all__ = ["KNNClassifier", "KNNRegressor", "cross_validate_k"]
