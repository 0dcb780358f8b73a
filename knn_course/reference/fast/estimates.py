"""Cheap estimates of distance, each with a proved margin of error."""

from collections.abc import Callable
from functools import cached_property
from math import ceil, expm1
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..distances import Minkowski


class Gauge(NamedTuple):
    """Estimates for one block of queries.

    `estimate(rows)` has one line a query and one column a row. `margin` promises that if k rows
    have estimates of at most t, no true neighbour has an estimate above `margin(t)`.
    """

    estimate: Callable[[np.ndarray], np.ndarray]
    margin: Callable[[np.ndarray], np.ndarray]


def by_differences(metric: Minkowski, queries: np.ndarray) -> Gauge:
    """Use SciPy's distances, which differ from ours by less than the metric's own margin."""

    def estimate(rows: np.ndarray) -> np.ndarray:
        if metric.p in (1, 2, np.inf):
            return cdist(queries, metric.points(rows), "minkowski", p=metric.p)
        return metric.table(queries, rows)  # NumPy takes other powers faster than SciPy does.

    return Gauge(estimate, metric.margin)


class ByProduct:
    """Use D = |x − q|² = |x|² − 2 x·q + |q|², which is one matrix product, in `dtype`.

    Proof of the margin. Let Q = |q|². All the roundings together, those of the direct distance
    included, move an estimate by at most c (|x| + |q|)², where c allows for 2d + 16 roundings in
    `dtype` and eight times as many in float64. As |x| ≤ |q| + √D, that is at most c (8Q + 2D).
    So k estimates of at most t put the k-th true D at (t + 8cQ) / (1 − 2c) or less, and a row
    as near as that has an estimate of at most (t + 8cQ) (1 + 2c) / (1 − 2c) + 8cQ.

    Raises OverflowError if the numbers are too large, or too many, for that to hold in `dtype`.
    """

    def __init__(self, X: np.ndarray, metric: Minkowski, dtype: type[np.floating]) -> None:
        self.X, self.metric, self.dtype = X, metric, dtype

    def __call__(self, queries: np.ndarray) -> Gauge:
        d, precision = queries.shape[1], np.finfo(self.dtype)
        c = expm1((d + 8) * (float(precision.eps) + 8 * np.finfo(float).eps))
        if c > 0.25:
            raise OverflowError
        factors = self._with_squared_lengths(queries)
        Q = factors[:, d].astype(float)  # The same for every row, so only `margin` adds it.
        factors *= -2
        factors[:, d] = 1
        slack = 8 * c * Q + 8 * d * float(precision.tiny)  # The second term covers underflow.

        def estimate(rows: np.ndarray) -> np.ndarray:
            points = self.metric.points(rows)
            usable = points.dtype == self.dtype and points.strides[1] == points.itemsize
            if usable and self._centre is None and len(queries) < d:
                return factors[:, :d] @ points.T + self._squared_lengths(points)  # Saves a copy.
            table = self._with_squared_lengths(points)
            if len(queries) < min(d, 64):  # The matrix library prefers the long side first.
                return np.ascontiguousarray((table @ factors.T).T)
            return factors @ table.T

        return Gauge(estimate, lambda t: (t + Q + slack) * ((1 + 2 * c) / (1 - 2 * c)) + slack - Q)

    @cached_property
    def _centre(self) -> np.ndarray | None:
        """A new origin for data that is far from the old one, since the error grows with Q."""
        sample = self.metric.points(self.X[:: ceil(len(self.X) / 15)]).astype(float)
        centre = np.sort(sample, axis=0)[len(sample) // 2]
        spread = np.sort(((sample - centre) ** 2).sum(axis=1))[len(sample) // 2]
        return centre if centre @ centre > 4 * spread else None

    def _with_squared_lengths(self, points: np.ndarray) -> np.ndarray:
        table = np.empty((len(points), points.shape[1] + 1), self.dtype)
        if self._centre is None:
            table[:, :-1] = points
        else:
            np.subtract(points, self._centre, out=table[:, :-1])
        table[:, -1] = self._squared_lengths(table[:, :-1])
        return table

    def _squared_lengths(self, points: np.ndarray) -> np.ndarray:
        lengths = np.vecdot(points, points)
        if not lengths.max() < np.finfo(self.dtype).max / 16:
            raise OverflowError
        return lengths
