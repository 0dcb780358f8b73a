"""How far apart two rows are, by direct subtraction in float64."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from .blocks import CACHE_SIZED, blocks

# A sum between these two is safely clear of float64's underflow and overflow.
TINY, HUGE = 1e-290, 1e290


class Metric(ABC):
    """A way to measure. Its result is all that ever decides the order of two neighbours."""

    def points(self, X: np.ndarray) -> np.ndarray:
        """Put a table's rows in the form that `between` takes."""
        return X

    @abstractmethod
    def between(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """Measure along the last axis, pairing the points of A and B as NumPy broadcasts them."""

    def table(self, queries: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Measure from each query point to each row of X, a cache-sized piece at a time."""
        table = np.empty((len(queries), len(X)))
        for part in blocks(len(X), CACHE_SIZED // X.shape[1]):
            points = self.points(X[part])
            for block in blocks(len(queries), CACHE_SIZED // points.size):
                table[block, part] = self.between(queries[block, None], points)
        return table


@dataclass(frozen=True)
class Minkowski(Metric):
    """(Σ |a − b|ᵖ)^(1/p): Manhattan at p = 1, Euclidean at 2 and Chebyshev at infinity."""

    p: float

    @np.errstate(over="ignore", under="ignore", invalid="ignore")
    def between(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        gaps = np.subtract(A, B, dtype=np.float64, order="C")
        if self.p == np.inf:
            return np.abs(gaps, out=gaps).max(axis=-1)
        totals = self._sum_of_powers(gaps)
        distances = totals ** (1 / self.p)

        # The square of 1e200 overflows, and that of 1e-200 would pass for an exact match.
        # Measure such a pair again, in units of its largest gap.
        unsafe = (totals < TINY) | (totals == np.inf)
        if self.p > 1 and unsafe.any():
            gaps = np.subtract(A, B, dtype=np.float64)[unsafe]
            unit = np.abs(gaps).max(axis=-1).clip(5e-324, np.finfo(float).max)
            if self.p == 2:  # A power of two changes no rounding, so ties stay ties.
                unit = np.ldexp(0.5, np.frexp(unit)[1])
            distances[unsafe] = unit * self._sum_of_powers(gaps / unit[:, None]) ** (1 / self.p)
        return distances

    def _sum_of_powers(self, gaps: np.ndarray) -> np.ndarray:
        """Σ |gap|ᵖ along the last axis. To save memory, it overwrites `gaps`."""
        if self.p != 2:
            np.abs(gaps, out=gaps)
        gaps **= self.p
        return _row_sums(gaps)

    def margin(self, distances: np.ndarray) -> np.ndarray:
        """Raise each distance by more than two ways of computing it can disagree.

        Summing d non-negative terms in any order is off by about d × 1e-16 of the total at most,
        far below 1e-7. Underflow loses less than TINY, and near overflow we promise nothing.
        """
        root = 1 / self.p if 1 < self.p < np.inf else 1
        return np.where(distances < HUGE**root, distances, np.inf) * (1 + 1e-7) + TINY**root


@dataclass(frozen=True)
class Cosine(Minkowski):
    """1 − cos(angle between the rows).

    On rows of length 1 this is half the squared Euclidean distance, so both give the same
    neighbours and every Euclidean shortcut applies.
    """

    p: float = 2

    def points(self, X: np.ndarray) -> np.ndarray:
        """Scale rows to length 1. A row of zeros points along an extra axis of its own."""
        X = X.astype(float, copy=False)
        peak = np.abs(X).max(axis=1)
        units = np.empty((len(X), X.shape[1] + 1))
        units[:, -1] = peak == 0
        np.divide(X, (peak + units[:, -1])[:, None], out=units[:, :-1])  # No square can overflow.
        units *= 1 / np.sqrt(np.einsum("ij,ij->i", units, units))[:, None]
        return units

    def between(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        # The first form gives exactly 0 for one direction, the second exactly 1 at right angles.
        near = self._sum_of_powers(A - B) / 2
        return np.where(near < 0.25, near, 1 - _row_sums(A * B))


@dataclass(frozen=True)
class Custom(Metric):
    """The user's own function of two rows. We know nothing about it, so it gets no shortcut."""

    function: Callable[[np.ndarray, np.ndarray], float]

    def between(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        A, B = np.broadcast_arrays(A, B)
        # Copies, in case the function changes its arguments.
        A_rows, B_rows = (rows.astype(float, order="C").reshape(-1, A.shape[-1]) for rows in (A, B))
        results = list(map(self.function, A_rows, B_rows))
        distances = np.array(results)
        if distances.dtype.kind not in "biuf" or distances.size != len(results):
            raise ValueError(
                f"The metric must return one number for two rows, but it returned {results[0]!r}."
            )
        wrong = distances[~(distances >= -1e-9)]  # 1 − cos can round to just below 0.
        if wrong.size:
            raise ValueError(f"The metric returned {wrong[0]}, but a distance must be 0 or more.")
        return distances.astype(float).clip(min=0).reshape(A.shape[:-1])


def _row_sums(terms: np.ndarray) -> np.ndarray:
    if terms.shape[-1] < 8:  # The same additions in the same order, but quicker on short rows.
        return reduce(np.add, terms.T).T
    return terms.sum(axis=-1)
