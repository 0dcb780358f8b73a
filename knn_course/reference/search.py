"""Which k training rows are nearest to each query.

`Index._plain` defines the answer: measure every distance, then sort stably, so that equal
distances stay in row order. Everything else here gets that same answer sooner: fast paths
propose a short list of candidates (see `fast/`), and we measure and sort only those. A
query for which no fast path can prove its list complete goes to `_plain`.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from .blocks import CACHE_SIZED, blocks, map_blocks
from .distances import Metric, Minkowski
from .fast.proposals import Proposer, longest_list, padded
from .fast.shortcuts import NoShortcuts, Shortcuts

T = TypeVar("T")
Neighbors = tuple[np.ndarray, np.ndarray]  # Distances and rows, one line a query.


class Index:
    """Training rows, ready to be searched under one metric."""

    def __init__(self, X: np.ndarray, metric: Metric) -> None:
        self.X, self.metric = X, metric
        self.shortcuts = Shortcuts(X, metric) if isinstance(metric, Minkowski) else NoShortcuts()

    def search(
        self,
        queries: np.ndarray,
        k: int,
        then: Callable[[np.ndarray, np.ndarray], T],
        *,
        ranked: bool = True,
        width: int = 1,
    ) -> list[T]:
        """Find the neighbours of one block of queries at a time.

        Parameters
        ----------
        queries : ndarray of shape (n_queries, n_features)
        k : int
        then : callable
            Is given a block's distances and rows, each of shape (block size, k).
        ranked : bool
            False if it only matters who the neighbours are, as in a uniform vote. They may then
            come in any order, with their distances unmeasured.
        width : int
            How many numbers `then` holds for each query. Blocks shrink to make room.

        Returns
        -------
        list
            What `then` made of each block.
        """
        n, d = self.X.shape
        size = 2**20 // max(longest_list(n, k), width, d)
        proposers, cost = self.shortcuts.plan(queries, k, ranked)
        if len(queries) <= min(size, 256) and d > 16 and n > 1000 * k and cost > 2e6:
            return [then(*self._by_shards(queries, k, cost))]

        def work(block: slice) -> T:
            return then(*self._nearest(self._points(queries[block]), k, proposers, ranked))

        return map_blocks(work, len(queries), size, cost)

    def _plain(self, queries: np.ndarray, k: int) -> Neighbors:
        """Measure every distance, then sort stably."""
        distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        for block in blocks(len(queries), 2**19 // len(self.X)):
            table = self.metric.table(queries[block], self.X)
            rows[block] = np.argsort(table, axis=1, kind="stable")[:, :k]
            distances[block] = np.take_along_axis(table, rows[block], axis=1)
        return distances, rows

    def _nearest(
        self, queries: np.ndarray, k: int, proposers: list[Proposer], ranked: bool
    ) -> Neighbors:
        """Rank the first proposer's candidates, and pass on the queries that it has none for."""
        if not proposers:
            return self._plain(queries, k)
        counts, candidates = proposers[0](queries, k)
        distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        unproved = counts == 0

        if not ranked:  # A complete list of just k rows is the answer already.
            settled = counts == k
            is_neighbor = np.repeat(settled, counts)
            rows[settled] = candidates[is_neighbor].reshape(-1, k)
            counts, candidates = counts * ~settled, candidates[~is_neighbor]
        if len(candidates):
            some = counts > 0
            distances[some], rows[some] = self._rank(queries[some], k, counts[some], candidates)
        if unproved.any():
            rest = self._nearest(queries[unproved], k, proposers[1:], ranked)
            distances[unproved], rows[unproved] = rest
        return distances, rows

    def _rank(
        self, queries: np.ndarray, k: int, counts: np.ndarray, candidates: np.ndarray
    ) -> Neighbors:
        """Measure each query's candidates directly, and keep the k nearest."""
        asker = np.repeat(np.arange(len(queries)), counts)
        # Complex numbers sort by real part, then by imaginary part: by distance, then by row.
        pairs = candidates * 1j
        for part in blocks(len(pairs), CACHE_SIZED // self.X.shape[1]):
            points = self.metric.points(_take(self.X, candidates[part]))
            pairs.real[part] = self.metric.between(_take(queries, asker[part]), points)
        table = padded(counts, pairs, k, filler=complex(np.inf, np.inf))
        table.sort(axis=1)
        return table.real[:, :k], table.imag[:, :k].astype(np.intp)

    def _by_shards(self, queries: np.ndarray, k: int, cost: float) -> Neighbors:
        """Share the rows among threads: with few queries, reading them is most of the work."""

        def work(shard: slice) -> Neighbors:
            index = Index(self.X[shard], self.metric)
            proposers, _ = index.shortcuts.plan(queries, k, ranked=True)
            distances, rows = index._nearest(self._points(queries), k, proposers, ranked=True)
            return distances, rows + shard.start

        distances, rows = map(np.hstack, zip(*map_blocks(work, len(self.X), len(self.X), cost)))
        order = np.argsort(distances, axis=1, kind="stable")[:, :k]  # The shards are in row order.
        return np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)

    def _points(self, queries: np.ndarray) -> np.ndarray:
        return self.metric.points(np.ascontiguousarray(queries, dtype=float))


def _take(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """X[rows]. `take` is quicker, but would first copy a table that is not stored by rows."""
    return X.take(rows, axis=0) if X.flags.c_contiguous else X[rows]
