import numpy as np
import pytest
from scipy.spatial.distance import cdist, directed_hausdorff

from geoclass.geometry.hausdorff import directed_distance, hausdorff_distance


@pytest.mark.parametrize("d", [1, 2, 3, 7])
@pytest.mark.parametrize("n, m", [(1, 1), (1, 30), (40, 25), (300, 200)])
def test_agrees_with_scipy(n, m, d):
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(n, d)), rng.normal(size=(m, d))
    there, back = directed_hausdorff(X, Y)[0], directed_hausdorff(Y, X)[0]
    assert directed_distance(X, Y) == pytest.approx(there)
    assert hausdorff_distance(X, Y) == pytest.approx(max(there, back))


def test_is_a_metric_on_sets():
    rng = np.random.default_rng(1)
    for _ in range(50):
        X, Y, Z = (rng.normal(size=(rng.integers(1, 6), 2)) for _ in range(3))
        assert hausdorff_distance(X, np.vstack([X[::-1], X])) == 0
        assert hausdorff_distance(X, Y) == hausdorff_distance(Y, X) > 0
        detour = hausdorff_distance(X, Y) + hausdorff_distance(Y, Z)
        assert hausdorff_distance(X, Z) <= detour + 1e-12


def test_a_translate_is_as_far_as_it_was_moved():
    X = np.random.default_rng(2).normal(size=(500, 3))
    assert hausdorff_distance(X, X + np.array([3, 4, 12])) == pytest.approx(13)


def test_a_subset_does_not_stray():
    X = np.arange(10.0)[:, None]
    assert (directed_distance(X[:4], X), directed_distance(X, X[:4])) == (0, 6)


@pytest.mark.parametrize(
    "Y, message",
    [
        (np.empty((0, 2)), "no points"),
        ([[0, 0, 0]], "must have shape"),
        ([0, 0], "must have shape"),
        ([[0, np.nan]], "finite"),
    ],
)
def test_bad_input(Y, message):
    for pair in ([[1, 1]], Y), (Y, [[1, 1]]):
        with pytest.raises(ValueError, match=message):
            directed_distance(*pair)


def test_agrees_with_every_pair_on_grids_full_of_ties():
    rng = np.random.default_rng(3)
    for _ in range(200):
        X, Y = (rng.integers(0, rng.integers(1, 12, 3), (rng.integers(1, 300), 3)) for _ in "XY")
        assert directed_distance(X, Y) == cdist(X, Y).min(axis=1).max()


@pytest.mark.parametrize("stray", [0, 1.001, 1e6])
def test_one_stray_among_many_is_found(stray):
    rng = np.random.default_rng(4)
    X, Y = (S / np.linalg.norm(S, axis=1, keepdims=True) for S in rng.normal(size=(2, 5000, 3)))
    X[1234] *= stray
    there, back = directed_hausdorff(X, Y)[0], directed_hausdorff(Y, X)[0]
    assert (directed_distance(X, Y), directed_distance(Y, X)) == pytest.approx((there, back))
    assert hausdorff_distance(X, Y) == hausdorff_distance(Y, X) == pytest.approx(max(there, back))
