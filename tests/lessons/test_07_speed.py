"""What lesson 07 says about its results. Nothing here rests on a clock."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy.spatial.distance import cdist

from knn_course import KNNClassifier


def test_the_digits_and_the_work_they_take(ran):
    assert (ran.train.X.shape, ran.test.X.shape) == ((1437, 64), (360, 64))
    assert (ran.train.X.min(), ran.train.X.max()) == (0, 16)
    assert round(ran.test.X.size * len(ran.train.X) / 1e6) == 33
    assert ran.growth == 8


@pytest.mark.parametrize(
    ("way", "calls"), [("two loops", 143_700), ("one loop", 100), ("no loop", 1)]
)
def test_each_way_fills_the_same_table_with_its_own_number_of_products(ran, way, calls):
    products = []

    class Counting(np.ndarray):
        def __matmul__(self, other):
            products.append(1)
            return np.asarray(self) @ np.asarray(other)

    A, B = ran.test.X[:100], ran.train.X
    assert np.array_equal(ran.ways[way](A.view(Counting), B.view(Counting)), np.inner(A, B))
    assert len(products) == calls


def test_a_column_and_a_row_broadcast_but_two_rows_do_not(ran):
    assert (ran.tens[:, None] + ran.units).shape == (3, 4)
    with pytest.raises(ValueError):
        ran.tens + ran.units


def test_the_shortcut_gives_negative_squares_and_non_zero_self_distances(ran):
    assert ran.shortcut_square == -2
    assert (ran.farther - ran.far) ** 2 == approx(0.01)
    assert len(str(int(ran.far**2))) == 17
    assert (ran.self_squares < 0).sum() > 20 and (ran.self_squares > 0).sum() > 20
    assert 0.3e-7 < np.sqrt(np.median(ran.self_squares[ran.self_squares > 0])) < 3e-7
    assert not ran.pairwise_distances(ran.train.X, ran.train.X).diagonal().any()


def test_worked_examples(ran):
    A, B = np.array([[0.0, 0], [0, 1]]), np.array([[0.0, 1], [0, -2], [0, 0]])
    assert ran.pairwise_distances(A, B).tolist() == [[1, 2, 0], [0, 3, 1]]
    D = np.array([[4, 9, 1, 4, 7, 4], [5, 0, 8, 6, 2, 3]])
    assert ran.select_nearest(D, 3).tolist() == [[2, 0, 3], [1, 4, 5]]
    labels = np.array([[2, 0, 2], [1, 1, 1]])
    assert ran.tally_votes(labels, 4).tolist() == [[1, 0, 2, 0], [0, 3, 0, 0]]
    sizes = ran.search_in_chunks(lambda chunk: [[len(chunk)]], np.ones((10, 2)), 4)
    assert sizes.ravel().tolist() == [4, 4, 2]


def test_a_partition_separates_without_sorting_and_ties_are_real(ran):
    assert set(ran.partitioned[:400]) == set(range(400))
    assert (ran.partitioned != np.arange(1000)).mean() > 0.5
    assert ran.tied_queries == 6


def test_repeated_positions_count_once(ran):
    assert ran.counters.tolist() == [1, 0, 1]


def test_memory(ran):
    assert round(ran.data_bytes / 1e6) == 61
    assert ran.table_bytes == 16e9
    assert ran.table_bytes * 200 / 20_000 == 160e6


def test_the_four_answers_make_the_reference_classifier(ran):
    assert np.array_equal(ran.my_rows, ran.neighbour_rows)
    assert np.array_equal(ran.my_digits, ran.readings)


def test_trees_stop_helping(ran):
    assert len(ran.boxes_opened) == 16 and 2 <= sum(ran.boxes_opened) <= 4
    assert ran.measured[2] < 0.01 and ran.measured[16] > 0.8
    assert ran.measured[24] > 0.995 and ran.measured[32] == 1


def test_approximate_search_trades_misses_for_work(ran):
    assert (round(ran.effort[3], 2), round(ran.found[3], 2)) == (0.13, 0.97)
    gains = np.diff(list(ran.found.values())) / np.diff(list(ran.effort.values()))
    assert (np.diff(gains) < 0).all()


def test_misread_digits(ran):
    truth = ran.test.y[ran.misread]
    assert len(truth) == 6 and (truth == 8).sum() == 3
    assert (ran.train.y[ran.neighbour_rows[ran.misread, 0]] == truth).sum() == 2


def test_sliding_ruins_the_score(ran):
    assert [round(ran.slid_scores[pixels], 3) for pixels in range(3)] == [0.983, 0.586, 0.158]
    assert ran.test.y[0] == 5
    for pixels, reading in enumerate([5, 9, 2]):
        assert f"Read as {reading}." in ran.draw_slid(Figure().subplots(1, 3), 0, pixels)


def test_experiment_moved_copies_mend_one_pixel_but_not_two(ran):
    X = np.vstack([ran.slide(ran.train.X, pixels) for pixels in (0, -1, 1)])
    model = KNNClassifier(5).fit(X, np.tile(ran.train.y, 3))
    one, two = (model.score(ran.slide(ran.test.X, pixels), ran.test.y) for pixels in (1, 2))
    assert one > 0.97 and 0.5 < two < 0.7


def test_experiment_a_tree_skips_some_digits(ran):
    assert ran.share_measured(ran.train.X, ran.test.X) < 0.8


def test_experiment_an_offset_breaks_the_shortcut_and_centring_mends_it(ran):
    A, B = ran.test.X[:5] + 1e9, ran.train.X + 1e9
    true = cdist(A, B)
    assert abs(ran.pairwise_distances(A, B) - true).max() > 10
    assert ran.pairwise_distances(A - B.mean(axis=0), B - B.mean(axis=0)) == approx(true)
