"""Work in blocks, so that memory stays bounded and large jobs use several cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from math import ceil
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

CACHE_SIZED = 2**16  # This many numbers stay in a core's cache between two NumPy calls.
MAX_THREADS = 8  # Each thread holds a block, so this bounds memory too.


def blocks(length: int, size: int) -> list[slice]:
    """Cut `range(length)` into slices of `size`, or of 1 if `size` is 0."""
    size = max(size, 1)
    return [slice(start, start + size) for start in range(0, length, size)]


def map_blocks(work: Callable[[slice], T], length: int, size: int, cost: float) -> list[T]:
    """Call `work` on slices of at most `size`, and return the results in order.

    `cost` is the whole job's, in nanoseconds. A thread is only worth starting for a millisecond.
    """
    allowed = _allowed_threads() if cost > 2e5 else 1
    if allowed == 1:
        return list(map(work, blocks(length, size)))

    threads = min(allowed, MAX_THREADS, length, int(cost / 1e6))
    # The matrix library's own threads would wait on each other at every small product.
    with _blas().limit(limits=1):
        if threads > 1:
            rounds = ceil(length / (max(size, 1) * threads))
            # A confined process may be refused threads. Then this one does the whole job.
            with suppress(RuntimeError), ThreadPoolExecutor(threads) as pool:
                return list(pool.map(work, blocks(length, ceil(length / (rounds * threads)))))
        return list(map(work, blocks(length, size)))


def _allowed_threads() -> int:
    """As many as the matrix library may use, which honours OMP_NUM_THREADS and joblib."""
    try:
        libraries = _blas().info()
    except OSError:  # A confined process may not look its libraries up.
        return 1
    return min((library["num_threads"] for library in libraries), default=os.cpu_count() or 1)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
