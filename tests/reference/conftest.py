"""The naive kNN that the reference package is held to."""

import numpy as np
import pytest

FORMULAS = {
    "euclidean": lambda gaps, p: np.sqrt((gaps**2).sum(axis=1)),
    "manhattan": lambda gaps, p: gaps.sum(axis=1),
    "chebyshev": lambda gaps, p: gaps.max(axis=1),
    "minkowski": lambda gaps, p: (gaps**p).sum(axis=1) ** (1 / p),
}


def naive_neighbors(X, queries, k, metric="euclidean", p=2):
    X, queries = np.array(X, dtype=float, order="C"), np.array(queries, dtype=float)
    table = np.array([FORMULAS[metric](abs(X - query), p) for query in queries])
    rows = np.argsort(table, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(table, rows, axis=1), rows


@pytest.fixture(scope="session")
def oracle():
    return naive_neighbors


@pytest.fixture
def rng():
    return np.random.default_rng(0)
