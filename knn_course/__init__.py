"""A course on k-nearest neighbours: the reference estimators and the exercise checker."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from knn_course.exercises import check, hint, progress
    from knn_course.reference import KNNClassifier, KNNRegressor, cross_validate_k

__version__ = "0.1.0"
__all__ = ["KNNClassifier", "KNNRegressor", "check", "cross_validate_k", "hint", "progress"]


def __getattr__(name: str) -> Any:
    # scikit-learn takes a second to import, so each name is loaded when it is first asked for.
    if name not in __all__:
        raise AttributeError(f"module 'knn_course' has no attribute {name!r}")
    home = "exercises" if name in ("check", "hint", "progress") else "reference"
    return getattr(import_module(f"knn_course.{home}"), name)


def __dir__() -> list[str]:
    return __all__
