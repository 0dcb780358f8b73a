"""Refuse bad input, with a message that says what to do about it.

Some messages carry a phrase of scikit-learn's, which its estimator checks look for.
"""

from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, column_or_1d

from .distances import Cosine, Custom, Metric, Minkowski
from .voting import POWERS


def check_k(k: Any, n_rows: float = np.inf) -> int:
    """Return k, if that many neighbours can be found among `n_rows`."""
    if isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1:
        raise ValueError(f"n_neighbors must be an integer, 1 or more (such as 5), not {k!r}.")
    if int(k) > n_rows:
        raise ValueError(
            f"n_neighbors={k} is more than the number of training rows (n_samples={n_rows}). "
            f"Use {n_rows} or fewer, or fit on more rows."
        )
    return int(k)


def check_weights(weights: Any) -> int:
    """Return the power of the distance that a vote is divided by."""
    return _look_up("weights", weights, POWERS)


def check_metric(metric: Any, p: Any) -> Metric:
    """Return the metric that these two settings describe."""
    if callable(metric):
        return Custom(metric)
    if metric == "minkowski":
        if isinstance(p, bool) or not isinstance(p, Real) or not float(p) > 0:
            raise ValueError(f"p must be a number above 0 (2 gives Euclidean distance), not {p!r}.")
        return Minkowski(float(p))
    metrics = {
        "euclidean": Minkowski(2),
        "manhattan": Minkowski(1),
        "chebyshev": Minkowski(np.inf),
        "minkowski": None,
        "cosine": Cosine(),
    }
    return _look_up("metric", metric, metrics, " or a function of two rows")


def _look_up(setting: str, name: Any, options: dict[str, Any], otherwise: str = "") -> Any:
    if isinstance(name, str) and name in options:
        return options[name]
    guess = get_close_matches(str(name).lower(), options, n=1)
    raise ValueError(
        f"{setting} must be one of {', '.join(map(repr, options))}{otherwise}, not {name!r}."
        + (f" Did you mean {guess[0]!r}?" if guess else "")
    )


def check_table(X: Any) -> np.ndarray:
    """Return X as a 2D array of finite numbers, without copying it where possible."""
    if issparse(X):
        raise TypeError("Sparse input is not supported. Convert it with X.toarray().")
    if isinstance(X, pd.DataFrame) and X.dtypes.nunique() > 1:
        table = _to_numbers(X)  # np.asarray might make an object of each value.
    else:
        table = _to_array(X, "X")
    if table.ndim != 2:
        raise ValueError(
            f"X must be a 2D table with one row a sample, but its shape is {table.shape}. Reshape "
            "your data: np.reshape(X, (1, -1)) is one sample, np.reshape(X, (-1, 1)) one feature."
        )
    if not table.size or not np.can_cast(table.dtype, float):
        table = _to_numbers(X)
    _check_finite(table, "X")
    return table


def check_y(y: Any, n_rows: int) -> np.ndarray:
    """Return y as a 1D array with one value for each of `n_rows` rows."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None. Call fit(X, y).")
    values = _to_array(y, "y")
    if values.dtype.kind == "U" and not isinstance(y, np.ndarray):
        originals = np.array(y, dtype=object)  # NumPy would turn ["a", 1, nan] into three strings.
        values = values if (values == originals).all() else originals
    if values.ndim != 1:
        values = column_or_1d(values, warn=True)  # Flattens one column, and refuses more.
    if len(values) != n_rows:
        raise ValueError(
            f"X has {n_rows} rows but y has {len(values)} values. Each row needs exactly one."
        )
    missing = np.flatnonzero(pd.isna(values))
    if len(missing):
        raise ValueError(f"y contains NaN or None, first in row {missing[0]}. Drop those rows.")
    return values


def check_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, and each row's place among them."""
    first_seen, labels = pd.factorize(y) if y.dtype == object else (slice(None), y)
    try:  # Python objects sort slowly, so each was listed only once above.
        classes = np.unique(labels)
    except TypeError:
        raise ValueError(
            "The labels in y cannot be put in order. Make them all strings or all numbers."
        ) from None
    numbers = np.array(classes.tolist()) if y.dtype == object else classes
    if numbers.dtype.kind in "fc":
        _check_finite(numbers, "y")
        if (numbers != numbers.real.round()).any():
            raise ValueError(
                "Unknown label type: y holds continuous numbers, not classes. "
                "To predict a number, use KNNRegressor."
            )
    return classes, classes.searchsorted(labels)[first_seen]


def check_targets(y: np.ndarray) -> np.ndarray:
    """Return a copy of y in float64."""
    try:
        targets = y.astype(float, casting="same_kind" if y.dtype.kind in "cmM" else "unsafe")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"y must hold real numbers ({error}). To predict a label, use KNNClassifier."
        ) from None
    _check_finite(targets, "y")
    return targets


def _to_array(values: Any, name: str) -> np.ndarray:
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} do not all have the same length.") from None


def _to_numbers(X: Any) -> np.ndarray:
    try:
        return check_array(X, dtype=np.float64, ensure_all_finite=False)
    except ValueError as error:
        if "could not convert" not in str(error):
            raise
        raise ValueError(
            f"X must hold only numbers ({error}). Drop or encode the columns of text."
        ) from None


@np.errstate(over="ignore", invalid="ignore")
def _check_finite(values: np.ndarray, name: str) -> None:
    # A finite sum clears every value, and einsum is the quickest way to add up.
    if values.dtype.kind not in "fc" or np.isfinite(np.einsum(values, range(values.ndim), [])):
        return
    wrong = np.argwhere(~np.isfinite(values))
    if len(wrong):
        what = "NaN (a missing value)" if np.isnan(values[tuple(wrong[0])]) else "infinity"
        where = f", first in row {wrong[0, 0]}, column {wrong[0, 1]}" if values.ndim == 2 else ""
        raise ValueError(
            f"{name} contains {what}{where}. Drop those rows, or fill the values in "
            "(sklearn.impute.SimpleImputer can)."
        )
