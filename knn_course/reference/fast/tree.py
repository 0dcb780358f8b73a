"""Propose candidates with a k-d tree, which skips whole boxes of distant rows."""

import numpy as np
from scipy.spatial import cKDTree

from ..distances import HUGE, Minkowski
from .proposals import Proposal, nothing


class Tree:
    """SciPy's tree finds near rows, but it rounds in its own way and breaks ties as it likes."""

    def __init__(self, X: np.ndarray, metric: Minkowski) -> None:
        self.metric = metric
        self.reach = max(float(X.max()), -float(X.min()))
        if self.reach < HUGE:  # Beyond it no query is safe, and the tree's own splits may overflow.
            self.tree = cKDTree(X, leafsize=32, balanced_tree=False)

    def propose(self, queries: np.ndarray, k: int, spare: int) -> Proposal:
        """Fetch `spare` rows more than k, and propose those that may tie with the k-th.

        Proof. Every row left in the tree is at least as far as the last one fetched. If that one
        is beyond the k-th by more than rounding can explain, so are they: the list is complete.
        """
        if not self._is_safe(queries):
            return nothing(len(queries))
        distances, rows = self.tree.query(queries, k + spare, p=self.metric.p)
        close = distances <= self.metric.margin(distances[:, k - 1 : k])
        close[close[:, -1]] = False
        return k * close[:, 0] + close[:, k:].sum(axis=1), rows[close]

    def dimension(self, queries: np.ndarray) -> float:
        """Estimate the data's intrinsic dimension: r times the radius holds rᵈ times the rows."""
        if not self._is_safe(queries):
            return np.inf
        distances, _ = self.tree.query(queries, [8, 32], p=self.metric.p)
        with np.errstate(all="ignore"):
            return np.log(32 / 8) / np.median(np.log(distances[:, 1] / distances[:, 0]))

    def _is_safe(self, queries: np.ndarray) -> bool:
        """Whether no distance inside the tree can overflow."""
        widest_gap = self.reach + max(float(queries.max()), -float(queries.min()))
        return bool(self.metric.margin(np.array(widest_gap * queries.shape[1])) < np.inf)
