import numpy as np
import pytest

from geoclass.geometry.binning import depth_maps, equalize, spread

POINTS = np.random.default_rng(0).random((300, 3))


def test_spreading_is_a_product_of_hat_functions():
    values, cells = np.random.default_rng(1).normal(size=(300, 2)), (3, 4, 1)
    hats = [
        np.array([np.interp(x, (np.arange(n) + 0.5) / n, row) for row in np.eye(n)])
        for x, n in zip(POINTS.T, cells, strict=True)
    ]
    grid = spread(POINTS, values, cells)
    np.testing.assert_allclose(grid, np.einsum("ip,jp,kp,pc->ijkc", *hats, values))
    np.testing.assert_allclose(grid.sum(axis=(0, 1, 2)), values.sum(axis=0))


def test_equalizing_gives_ranks():
    points = np.random.default_rng(2).beta(2, 5, (5000, 3))
    ranks = points.argsort(axis=0).argsort(axis=0) / len(points)
    np.testing.assert_allclose(equalize(points), ranks, atol=0.01)


@pytest.mark.parametrize(("rows", "view"), [(0, 1), (1, 2), (2, 0), (2, 1)])
def test_depths_agree_with_brute_force(rows, view):
    maps, cell = depth_maps(POINTS, 10, rows, view), (POINTS * 10).astype(int)
    for i, j in np.ndindex(10, 10):
        seen = POINTS[(cell[:, rows] == i) & (cell[:, 3 - rows - view] == j), view]
        assert maps[i, j].tolist() == [seen.min(initial=1), 1 - seen.max(initial=0)]


def test_points_that_are_not_finite_are_refused():
    with pytest.raises(ValueError, match="finite"):
        spread(np.full((1, 3), np.nan), np.ones((1, 1)), (2, 2, 2))
    with pytest.raises(ValueError, match="finite"):
        equalize(np.full((1, 3), np.inf))


def test_each_point_needs_values():
    with pytest.raises(ValueError, match="row of values"):
        spread(POINTS, np.ones((299, 1)), (2, 2, 2))


@pytest.mark.parametrize("n_bins", [1, 5, 32])
def test_equalizing_interpolates_the_running_total(n_bins):
    points = np.vstack([POINTS**3, [0, 1, 0.5], [-0.2, 1.2, 1]])
    counts = spread(points, np.ones((len(points), 1)), (n_bins,) * 3)[..., 0]
    for axis, ranks in enumerate(equalize(points, n_bins).T):
        below = np.append(0, np.moveaxis(counts, axis, 0).sum(axis=(1, 2)).cumsum()) / len(points)
        expected = np.interp(points[:, axis], np.linspace(0, 1, n_bins + 1), below)
        np.testing.assert_allclose(ranks, expected, atol=1e-12)
