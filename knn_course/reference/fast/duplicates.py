"""Set aside repeated rows that can never be neighbours.

Copies of a row are equally far from any query, and ties go in row order. So a row that has k
earlier copies is never among the k nearest. Without them, ties stay short and searches quick.
"""

import numpy as np

from ..blocks import CACHE_SIZED, blocks


def often_repeats(X: np.ndarray) -> bool:
    """Judge from a sample whether looking for copies will repay its cost."""
    sample = _fingerprints(X[:: max(16, len(X) // 1024)])
    return len(np.unique(sample)) < 0.9 * len(sample)


def first_copies(X: np.ndarray, k: int) -> np.ndarray:
    """List, in order, the rows to keep: all but those seen to have k earlier copies."""
    fingerprints = _fingerprints(X)
    order = np.argsort(fingerprints, kind="stable")
    earlier, later = order[:-1], order[1:]
    # Fingerprints only bring copies side by side. Comparing the rows is what proves them equal.
    is_copy = (earlier < later) & np.concatenate(
        [
            (X[earlier[block]] == X[later[block]]).all(axis=1)
            for block in blocks(len(later), CACHE_SIZED // X.shape[1])
        ]
    )
    place = np.arange(len(X))
    run_start = np.maximum.accumulate(np.where(np.r_[False, is_copy], 0, place))
    return np.sort(order[place - run_start < k])


def _fingerprints(X: np.ndarray) -> np.ndarray:
    return np.einsum("ij,j->i", X, np.sin(np.arange(1, X.shape[1] + 1) ** 2))
