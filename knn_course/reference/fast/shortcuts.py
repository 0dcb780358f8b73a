"""Choose which proposers to try. A poor choice costs time, but never changes an answer.

Every cost here is in rough nanoseconds, fitted to `benchmarks/reference.py`.
"""

from collections.abc import Callable
from functools import cached_property, partial
from math import ceil
from typing import NamedTuple

import numpy as np

from ..distances import Minkowski
from .duplicates import first_copies, often_repeats
from .estimates import ByProduct, Gauge, by_differences
from .proposals import Proposal, Proposer, joined, nothing
from .sieve import TILE, pick, sift
from .tree import Tree


class Plan(NamedTuple):
    """The proposers to try, quickest first, and what the whole search should cost."""

    proposers: list[Proposer]
    cost: float


class NoShortcuts:
    """For the user's own metric, of which nothing can be proved, not even that threads suit it."""

    def plan(self, queries: np.ndarray, k: int, ranked: bool) -> Plan:
        return Plan([], cost=0)


class Shortcuts:
    """Plans the searches of one table."""

    def __init__(self, X: np.ndarray, metric: Minkowski) -> None:
        self.X, self.metric = X, metric

    def plan(self, queries: np.ndarray, k: int, ranked: bool) -> Plan:
        """Plan to find k neighbours for each of these queries."""
        n, d = self.X.shape
        if len(queries) > 32 and n > 1024 and often_repeats(self.X):
            kept = first_copies(self.X, k)
            if len(kept) * d < 2**23:
                proposers, cost = Shortcuts(self.X[kept], self.metric)._plan(queries, k, ranked)
                return Plan([partial(_among, kept, proposer) for proposer in proposers], cost)
        return self._plan(queries, k, ranked)

    def _plan(self, queries: np.ndarray, k: int, ranked: bool) -> Plan:
        (n, d), p = self.X.shape, self.metric.p
        gauges: list[Callable[[np.ndarray], Gauge]] = [partial(by_differences, self.metric)]
        if p == 2:
            # float32 is twice as quick. But a few queries do not repay converting the table, and
            # on wide rows its margin can leave long lists to measure that float64 would settle.
            too_coarse = not ranked and 80 * k > n and k * d**1.5 > 1e5
            few = len(queries) <= 16 and self.X.dtype == np.float64
            gauges.insert(0, ByProduct(self.X, self.metric, np.float64))
            if not (few or too_coarse):
                gauges.insert(0, ByProduct(self.X, self.metric, np.float32))
            cost = n * (0.3 + d / 70)
        else:
            cost = n * (1 + d / 3 if p in (1, np.inf) else 10 + 3 * d)

        size = max(TILE // n, min(512, max(TILE // (32 * k), 2 * d)))  # A large k needs long tiles.
        proposers: list[Proposer] = [partial(self._sieve, sift, gauge, size) for gauge in gauges]
        if k <= 12 and n <= 2048 and n * d <= 4 * TILE:
            proposers.insert(0, partial(self._sieve, pick, gauges[0], TILE // n))
            cost += k * (20 + n / 20)
        else:
            cost += min(n, 1024 + 100 * k) + 10 * k

        measuring = k * (60 + d) * ranked
        tree_cost = self._tree_cost(queries, k, rival=cost)
        if tree_cost < cost:
            proposers[:0] = [partial(self._tree.propose, spare=s) for s in (1, k + 8, 8 * k + 64)]
            return Plan(proposers, (tree_cost + measuring) * len(queries))
        return Plan(proposers, (cost + measuring) * len(queries) + n * d)

    @np.errstate(all="ignore")
    def _sieve(
        self,
        select: Callable[[np.ndarray, Gauge, int, int], Proposal],
        gauge: Callable[[np.ndarray], Gauge],
        size: int,
        queries: np.ndarray,
        k: int,
    ) -> Proposal:
        """Make a proposer of a way to estimate and a way to select, `size` queries at a time."""
        parts = np.array_split(queries, ceil(len(queries) / size))
        try:
            return joined(select(self.X, gauge(part), len(part), k) for part in parts)
        except OverflowError:
            return nothing(len(queries))

    def _tree_cost(self, queries: np.ndarray, k: int, rival: float) -> float:
        """A tree's time for one query, which grows exponentially with the dimension."""
        (n, d), p = self.X.shape, self.metric.p
        if p < 1 or d > 16:
            return np.inf

        def cost(dimension: float) -> float:
            visits = (2.2 if p < 2 else 1.75) ** dimension * (k + 5) ** 0.5
            return 70 * k + visits * (60 if p in (1, 2, np.inf) else 250)

        # Related columns leave the data fewer dimensions than d. On a large job, find out.
        if cost(2) < rival <= cost(d) and rival * len(queries) > 400 * n + 1e7:
            sample = self.metric.points(queries[:: ceil(len(queries) / 16)])
            return cost(np.fmin(d, self._tree.dimension(sample)))
        return cost(d)

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.metric.points(self.X), self.metric)


def _among(kept: np.ndarray, proposer: Proposer, queries: np.ndarray, k: int) -> Proposal:
    """Ask a proposer that sees only the rows `kept`, and renumber its candidates."""
    counts, candidates = proposer(queries, k)
    return counts, kept[candidates]
