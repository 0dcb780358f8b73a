"""What a fast path may hand to the search: candidates, never an answer.

A *proposer* takes queries and k. It returns how many candidate rows it has for each query, and
those rows, end to end. Either it has proved that a query's list holds all its neighbours, or the
list is empty and the query goes on to the next proposer.
"""

from collections.abc import Callable, Iterable

import numpy as np

Proposal = tuple[np.ndarray, np.ndarray]
Proposer = Callable[[np.ndarray, int], Proposal]


def longest_list(n_rows: int, k: int) -> int:
    """No list may be longer: it would be slow to measure, and memory would have no bound."""
    return 16 * k + 64 + min(n_rows // 32, 1024)


def nothing(n_queries: int) -> Proposal:
    """An empty list for every query."""
    return np.zeros(n_queries, dtype=np.intp), np.empty(0, dtype=np.intp)


def joined(proposals: Iterable[Proposal]) -> Proposal:
    """One proposal from those for consecutive blocks of queries."""
    counts, candidates = zip(*proposals)
    return np.concatenate(counts), np.concatenate(candidates)


def padded(counts: np.ndarray, values: np.ndarray, k: int, filler: complex = np.inf) -> np.ndarray:
    """Lay lists that were end to end one below another, in at least k columns."""
    table = np.full((len(counts), max(counts.max(), k)), filler, dtype=values.dtype)
    table[np.arange(table.shape[1]) < counts[:, None]] = values
    return table
