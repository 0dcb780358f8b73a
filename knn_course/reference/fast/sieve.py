"""Propose candidates by estimating every distance cheaply and sifting out the clearly distant."""

from math import ceil

import numpy as np

from .estimates import Gauge
from .proposals import Proposal, longest_list, padded

TILE = 2**19  # How many estimates exist at a time.


def pick(X: np.ndarray, gauge: Gauge, n_queries: int, k: int) -> Proposal:
    """Take out the smallest estimate k times. For a small table and k, nothing is quicker.

    Proof. If the smallest estimate left is beyond the margin of the k-th, so are all the others.
    """
    estimates = gauge.estimate(X)
    flat, starts = estimates.reshape(-1), np.arange(n_queries) * len(X)
    rows, smallest = np.empty((k + 1, n_queries), dtype=np.intp), np.empty((k + 1, n_queries))
    for turn in range(k + 1):
        places = starts + estimates.argmin(axis=1, out=rows[turn])
        smallest[turn] = flat[places]
        flat[places] = np.inf
    complete = smallest[k] > gauge.margin(smallest[k - 1])
    return k * complete, rows[:k].T.compress(complete, axis=0).ravel()


def sift(X: np.ndarray, gauge: Gauge, n_queries: int, k: int) -> Proposal:
    """Go through the rows a tile at a time, and keep those whose estimate is within a limit.

    Proof. A query's limit is always the margin of the k-th smallest estimate among some of the
    rows, so it never drops a true neighbour. It tightens as more rows are seen.
    """
    tile_rows = min(TILE // n_queries, max(TILE // 4, n_queries * 1024) // X.shape[1])
    n_tiles = ceil(len(X) / max(tile_rows, 4 * k))
    most = longest_list(len(X), k)
    counts, kept = np.zeros(n_queries, dtype=np.intp), []

    def limits(estimates: np.ndarray) -> np.ndarray:
        return gauge.margin(np.partition(estimates, k - 1)[:, k - 1]).astype(estimates.dtype)

    for tile in range(n_tiles):
        estimates = gauge.estimate(X[tile::n_tiles])  # A fair sample, even if X is sorted.
        if tile == 0:
            limit = limits(estimates)
        hits = np.flatnonzero(estimates <= limit[:, None])
        query = hits // estimates.shape[1]
        row = hits - query * estimates.shape[1]
        counts += np.bincount(query, minlength=n_queries)
        if n_tiles == 1 and counts.max() <= most:
            return counts, row
        kept.append((query, row * n_tiles + tile, estimates.take(hits)))

        if tile in (2, 8, 26, 80, 242, n_tiles - 1) or counts.max() > most:
            query, row, values = map(np.concatenate, zip(*kept))
            order = np.argsort(query, kind="stable")
            # No estimate is within a limit of NaN, so the queries given up stay empty.
            table = padded(counts, values[order], k)
            limit = np.where((counts > most) | np.isnan(limit), np.nan, limits(table))
            order = order[(values <= limit[query])[order]]
            kept = [(query[order], row[order], values[order])]
            counts = np.bincount(kept[0][0], minlength=n_queries)
            if not len(order):
                break
    return counts, kept[0][1]
