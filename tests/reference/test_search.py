"""Whichever path a query takes, its neighbours are those of subtraction and a stable sort."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from knn_course.reference import KNNClassifier, KNNRegressor, blocks
from knn_course.reference.distances import Cosine, Minkowski
from knn_course.reference.fast import sieve
from knn_course.reference.fast.duplicates import first_copies
from knn_course.reference.fast.estimates import ByProduct, by_differences
from knn_course.reference.fast.shortcuts import Shortcuts
from knn_course.reference.fast.tree import Tree
from knn_course.reference.search import Index

METRICS = [
    ("euclidean", 2),
    ("manhattan", 2),
    ("chebyshev", 2),
    ("minkowski", 3),
    ("minkowski", 0.5),
]


def clusters(rng, shape, apart, spread):
    centres = rng.normal(size=(4, shape[1])) * apart
    return centres[rng.integers(4, size=shape[0])] + rng.normal(size=shape) * spread


def shell(rng, shape):
    """Rows whose distances from the last one differ by less than float32 can see."""
    rows = rng.normal(size=shape)
    rows *= (1 + 1e-9 * rng.random((shape[0], 1))) / np.linalg.norm(rows, axis=1, keepdims=True)
    rows[-1] = 0
    return rows


KINDS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "grid": lambda rng, shape: rng.integers(4, size=shape),
    "tenths": lambda rng, shape: rng.integers(30, size=shape) / 10,
    "duplicates": lambda rng, shape: rng.normal(size=(9, shape[1]))[rng.integers(9, size=shape[0])],
    "constant": lambda rng, shape: np.ones(shape),
    "offset": lambda rng, shape: 1e7 + rng.normal(size=shape),
    "offset grid": lambda rng, shape: 1e7 + rng.integers(6, size=shape),
    "far clusters": partial(clusters, apart=1e3, spread=1),
    "tight far clusters": partial(clusters, apart=1e7, spread=1e-4),
    "outliers": lambda rng, shape: rng.standard_cauchy(size=shape) ** 3,
    "mixed units": lambda rng, shape: rng.normal(size=shape) * np.logspace(-6, 6, shape[1]),
    "beyond float32": lambda rng, shape: rng.normal(size=shape) * 1e30,
    "below float32": lambda rng, shape: rng.normal(size=shape) * 1e-22,
    "sorted": lambda rng, shape: np.sort(rng.normal(size=shape), axis=0),
    "shell": shell,
    "float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32),
    "bytes": lambda rng, shape: rng.integers(256, size=shape, dtype=np.uint8),
    "bits": lambda rng, shape: rng.random(shape) < 0.5,
}


def draw(kind, rng, n, d, n_queries=40):
    """Training rows, and queries of which a quarter are training rows."""
    rows = KINDS[kind](rng, (n + n_queries * 3 // 4, d))
    return rows[:n], rows[-n_queries:]


def neighbors(X, queries, k, metric="euclidean", p=2):
    return KNNRegressor(k, metric=metric, p=p).fit(X, np.zeros(len(X))).kneighbors(queries)


def assert_same(found, expected):
    assert_array_equal(found[1], expected[1])
    assert_array_equal(found[0], expected[0])


def fast_paths(X, metric):
    """Every proposer that can serve this metric, whether or not a plan would choose it."""
    gauges = {"differences": partial(by_differences, metric)}
    if metric.p == 2:
        gauges |= {t.__name__: ByProduct(X, metric, t) for t in (np.float32, np.float64)}
    paths = {
        f"{select.__name__} {name}": partial(Shortcuts(X, metric)._sieve, select, gauge, 25)
        for select in (sieve.pick, sieve.sift)
        for name, gauge in gauges.items()
    }
    if metric.p >= 1:
        tree = Tree(metric.points(X), metric)
        paths |= {f"tree {spare}": partial(tree.propose, spare=spare) for spare in (1, 20)}
    return paths


def assert_paths_agree_with_plain(X, queries, k, metric):
    index, points = Index(X, metric), metric.points(queries.astype(float))
    expected = index._plain(points, k)
    for name, path in fast_paths(X, metric).items():
        distances, rows = index._nearest(points, k, [path], ranked=True)
        assert_array_equal(rows, expected[1], err_msg=name)
        assert_array_equal(distances, expected[0], err_msg=name)
        _, rows = index._nearest(points, k, [path], ranked=False)
        assert_array_equal(np.sort(rows), np.sort(expected[1]), err_msg=name)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("n", "d", "k"), [(150, 2, 5), (60, 9, 60), (2500, 3, 7), (2100, 20, 14)])
def test_search_matches_the_oracle(oracle, rng, kind, n, d, k):
    X, queries = draw(kind, rng, n, d)
    for metric, p in METRICS[: 5 if n * d < 10_000 else 2]:
        assert_same(neighbors(X, queries, k, metric, p), oracle(X, queries, k, metric, p))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", [Cosine(), *map(Minkowski, (2, 1, np.inf, 3))], ids=str)
def test_each_fast_path_alone_matches_the_plain_path(monkeypatch, rng, kind, metric):
    monkeypatch.setattr(sieve, "TILE", 1000)  # So that 400 rows make ten tiles.
    for d, k in [(2, 1), (30, 6)]:
        assert_paths_agree_with_plain(*draw(kind, rng, 400, d), k, metric)


@pytest.mark.parametrize("unit", [1e-161, 1e-107, 1e102, 1e153])
@pytest.mark.parametrize("p", [2, 3])
def test_fast_paths_where_powers_begin_to_underflow_or_overflow(rng, unit, p):
    X, queries = draw("normal", rng, 400, 3)
    assert_paths_agree_with_plain(X * unit, queries * unit, 5, Minkowski(p))


@pytest.mark.parametrize("kind", ["normal", "offset", "sorted"])
def test_fast_paths_prove_most_lists_and_keep_them_short(monkeypatch, rng, kind):
    monkeypatch.setattr(sieve, "TILE", 1000)
    X, queries = draw(kind, rng, 400, 6)
    for name, path in fast_paths(X, Minkowski(2)).items():
        counts, _ = path(queries, 5)
        assert (counts == 5).mean() > 0.9, name


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    rows=arrays(
        float,
        st.tuples(st.integers(4, 40), st.integers(1, 9)),
        elements=st.integers(-2, 2) | st.floats(allow_nan=False, allow_infinity=False),
    ),
    k=st.integers(1, 40),
    metric=st.sampled_from([Cosine(), *map(Minkowski, (0.5, 1, 2, 3, 400, np.inf))]),
)
@pytest.mark.filterwarnings("error")
def test_fast_paths_are_exact_on_any_finite_numbers(rows, k, metric):
    X = rows[:-3]
    assert_paths_agree_with_plain(X, rows[-6:], min(k, len(X)), metric)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    rows=arrays(int, st.tuples(st.integers(4, 60), st.integers(1, 9)), elements=st.integers(-3, 3)),
    k=st.integers(1, 60),
    unit=st.sampled_from([1, 0.1, 1e-30, 1e30]),
    offset=st.sampled_from([0, 1e7]),
    metric=st.sampled_from(METRICS),
)
def test_ties_go_in_row_order(oracle, rows, k, unit, offset, metric):
    rows = (rows + offset) * unit
    X, queries, k = rows[:-3], rows[-6:], min(k, len(rows) - 3)
    assert_same(neighbors(X, queries, k, *metric), oracle(X, queries, k, *metric))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [2.0**-1000, 2.0**-530, 2.0**520, 2.0**1000])
@pytest.mark.parametrize(("n", "d"), [(200, 12), (3000, 2)])
def test_units_whose_squares_do_not_fit_a_float(oracle, rng, unit, n, d):
    X, queries = draw("grid", rng, n, d)
    distances, rows = oracle(X, queries, 5)
    assert_same(neighbors(X * unit, queries * unit, 5), (distances * unit, rows))


@pytest.mark.filterwarnings("error")
def test_many_rows_near_the_largest_float(oracle, rng):
    X, queries = rng.uniform(1, 1.9, size=(20_000, 2)), rng.uniform(1, 1.9, size=(3, 2))
    assert_array_equal(
        neighbors(X * 2.0**1023, queries * 2.0**1023, 5)[1], oracle(X, queries, 5)[1]
    )


def test_a_large_p_approaches_chebyshev(oracle, rng):
    X, queries = rng.normal(size=(2, 50, 3)) * 1000
    distances, _ = neighbors(X, queries, 3, "minkowski", p=5000)
    assert_allclose(distances, oracle(X, queries, 3, "chebyshev")[0], rtol=1e-3)
    assert_same(neighbors(X, queries, 3, "minkowski", np.inf), oracle(X, queries, 3, "chebyshev"))


def test_cosine_is_exact_for_one_direction_right_angles_and_zero_rows():
    X = [[0, 0, 7], [0, 0, 0], [3, 9, 0], [-1, -3, 0], [1e200, 0, 0], [1, 3, 0]]
    distances, rows = neighbors(X, [[7, 21, 0], [0, 0, 0]], 6, "cosine")
    assert rows.tolist() == [[2, 5, 4, 0, 1, 3], [1, 0, 2, 3, 4, 5]]
    assert distances[0, [0, 1, 3, 4]].tolist() == [0, 0, 1, 1]
    assert distances[0, [2, 5]] == pytest.approx([1 - 10**-0.5, 2])
    assert distances[1].tolist() == [0, 1, 1, 1, 1, 1]


def test_a_callable_is_given_copies_of_two_rows(oracle, rng):
    def careless_manhattan(a, b):
        a -= b
        return abs(a).sum()

    X, queries = draw("grid", rng, 50, 3)
    assert_same(neighbors(X, queries, 9, careless_manhattan), oracle(X, queries, 9, "manhattan"))


def test_tables_stored_by_columns(oracle, rng):
    X, queries = map(np.asfortranarray, draw("tenths", rng, 2100, 20, n_queries=12))
    (found,) = Index(X, Minkowski(2)).search(queries, 5, lambda *both: both)
    assert_same(found, oracle(X, queries, 5))


def test_columns_that_hide_a_low_dimension_get_the_tree(oracle, rng):
    rows = rng.normal(size=(22_000, 2)) @ rng.normal(size=(2, 12))
    X, queries = rows[:20_000], rows[20_000:]
    proposers, _ = Shortcuts(X, Minkowski(2)).plan(queries, 5, ranked=True)
    assert isinstance(proposers[0].func.__self__, Tree)
    assert_array_equal(neighbors(X, queries, 5)[1][:20], oracle(X, queries[:20], 5)[1])


def test_only_surplus_copies_are_set_aside():
    X = np.array([[1, 2], [3, 4], [1, 2], [1, 2], [3, 4], [1, 2], [2, 1]])
    assert first_copies(X, 2).tolist() == [0, 1, 2, 4, 6]


@pytest.mark.parametrize("trouble", [None, "no threads", "no libraries"])
def test_a_large_job_with_and_without_threads(monkeypatch, oracle, rng, trouble):
    def refuse(error):
        raise error

    if trouble == "no libraries":
        monkeypatch.setattr(blocks, "_blas", partial(refuse, PermissionError))
    else:
        monkeypatch.setattr(blocks, "_allowed_threads", lambda: 3)
    if trouble == "no threads":
        monkeypatch.setattr("threading.Thread.start", lambda _: refuse(RuntimeError))
    X, queries = draw("tenths", rng, 5000, 20, n_queries=2000)
    distances, rows = neighbors(X, queries, 5)
    assert_same((distances[::50], rows[::50]), oracle(X, queries[::50], 5))


@pytest.mark.parametrize("kind", ["bits", "duplicates", "offset"])
@pytest.mark.parametrize("threads", [1, 3])
def test_few_queries_share_the_rows_among_threads(monkeypatch, oracle, rng, kind, threads):
    monkeypatch.setattr(blocks, "_allowed_threads", lambda: threads)
    X, queries = draw(kind, rng, 20_000, 20, n_queries=200)
    distances, rows = Index(X, Minkowski(2))._by_shards(queries, 5, cost=1e9)
    assert_same((distances[::10], rows[::10]), oracle(X, queries[::10], 5))
    assert_same(neighbors(X, queries, 5), (distances, rows))


def test_a_small_job_starts_no_thread(monkeypatch, rng):
    monkeypatch.setattr("threading.Thread.start", lambda _: pytest.fail("started a thread"))
    assert neighbors(*draw("normal", rng, 1500, 64, n_queries=100), 5)[1].shape == (100, 5)


@pytest.mark.parametrize("kind", ["normal", "bits", "far clusters"])
def test_memory_is_far_below_a_full_table(monkeypatch, rng, kind):
    monkeypatch.setattr(blocks, "_allowed_threads", lambda: 1)
    X, queries = draw(kind, rng, 20_000, 20, n_queries=4000)  # The table would take 640 MB.
    tracemalloc.start()
    try:
        KNNClassifier().fit(X, np.arange(len(X)) % 3).predict(queries)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 60e6
