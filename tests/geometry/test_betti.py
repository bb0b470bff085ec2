import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from geoclass.data.solids import sphere, torus
from geoclass.geometry.alpha import AlphaComplex


def grid(n, d):
    return np.array(list(itertools.product(range(n), repeat=d)), dtype=float)


def gudhi_curves(points, radii):
    gudhi = pytest.importorskip("gudhi", reason="GUDHI has no wheel for this system")
    tree = gudhi.AlphaComplex(points=points, precision="exact").create_simplex_tree()
    tree.compute_persistence(persistence_dim_max=True)
    lives = [tree.persistence_intervals_in_dimension(k).reshape(-1, 2) for k in range(3)]
    curves = [[np.sum((x[:, 0] <= r**2) & (r**2 < x[:, 1])) for x in lives] for r in radii]
    return np.array(curves)[:, : points.shape[1]]


def betti_by_ranks(shape, d):
    present = [np.vstack([shape.boundary(k), shape.interior(k)]).tolist() for k in range(d + 1)]
    ranks = np.zeros(d + 2, int)
    for k in range(1, d + 1):
        D = np.zeros((len(present[k - 1]), len(present[k])))
        for (column, T), j in itertools.product(enumerate(present[k]), range(k + 1)):
            D[present[k - 1].index(T[:j] + T[j + 1 :]), column] = (-1) ** j
        ranks[k] = np.linalg.matrix_rank(D) if D.size else 0
    return tuple(len(present[k]) - ranks[k] - ranks[k + 1] for k in range(d))


@pytest.mark.parametrize("d", [2, 3])
def test_the_curves_are_gudhis_between_every_two_events(d):
    points = 5 * np.random.default_rng(d).random((150, d))
    alpha_complex = AlphaComplex(points)
    events = np.concatenate([alpha_complex.intervals(k).a for k in range(d + 1)])
    events = np.unique(events[events < 5])
    radii = ((events[1:] + events[:-1]) / 2)[np.diff(events) > 1e-6]
    curves = alpha_complex.betti_curves(radii)
    assert (curves.max(axis=0) > 1).all()
    assert np.array_equal(curves, gudhi_curves(points, radii))


@pytest.mark.parametrize("seed", range(6))
def test_lattices_with_gaps_and_repeats_agree_with_gudhi(seed):
    rng, d = np.random.default_rng(seed), 2 + seed % 2
    points = rng.integers(5, size=(30 * (d - 1) ** 3, d)).astype(float)
    radii = [0, 0.6, 0.75, 0.9, 1.05, 1.15, 1.3, 1.7, 50]
    expected = gudhi_curves(np.unique(points, axis=0), radii)
    assert np.array_equal(AlphaComplex(points).betti_curves(radii), expected)


@pytest.mark.parametrize("d", [2, 3])
def test_the_numbers_follow_from_the_ranks_of_the_boundary_matrices(d):
    points = np.random.default_rng(0).normal(size=(25, d))
    alpha_complex = AlphaComplex(points / np.linalg.norm(points, axis=1, keepdims=True) ** 0.9)
    for radius in (0, 0.2, 0.4, 0.55, 0.7, 0.85, 1, 2, np.inf):
        shape = alpha_complex.at(radius)
        assert shape.betti_numbers == betti_by_ranks(shape, d)
        assert shape.betti_numbers[0] == shape.n_components


def test_a_sphere_and_a_torus_appear_and_fill_in():
    ball = AlphaComplex(sphere(2).vertices)
    assert ball.betti_curves([0, 0.5, 1.1]).tolist() == [[162, 0, 0], [1, 0, 1], [1, 0, 0]]
    ring = AlphaComplex(torus(12, R=3).vertices)
    assert ring.betti_curves([0.8, 1.5, 2.5]).tolist() == [[1, 2, 1], [1, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize("noise", [0, 1e-13, 1e-7])
def test_a_rotated_grid_has_its_squares_and_then_its_cubes(noise):
    points = Rotation.random(rng=0).apply(grid(4, 3))
    points += np.random.default_rng(0).normal(0, noise, points.shape)
    curves = AlphaComplex(points).betti_curves([0.4, 0.6, 0.8, 0.9, 1e4, np.inf])
    assert curves.tolist() == [[64, 0, 0], [1, 144 - 63, 0], [1, 0, 27], *[[1, 0, 0]] * 3]


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (np.empty((0, 3)), [[0, 0, 0]] * 3),
        (np.ones((5, 2)), [[1, 0]] * 3),
        (np.outer(range(4), [1, 0, 0]), [[4, 0, 0], [1, 0, 0], [1, 0, 0]]),
        (np.insert(grid(3, 2), 1, 7, axis=1), [[9, 0, 0], [1, 4, 0], [1, 0, 0]]),
    ],
)
def test_empty_repeated_straight_and_flat_clouds(points, expected):
    assert AlphaComplex(points).betti_curves([0, 0.6, np.inf]).tolist() == expected


def test_radii_come_in_any_order_and_a_tie_lets_the_simplex_in():
    square = AlphaComplex(grid(2, 2))
    assert square.betti_curves([0.5**0.5, 0, 0.5]).tolist() == [[1, 0], [4, 0], [1, 1]]
    assert square.betti_curves([]).shape == (0, 2)


@pytest.mark.parametrize("radius", [-1, np.nan])
def test_a_bad_radius_is_refused(radius):
    with pytest.raises(ValueError, match="0 or more"):
        AlphaComplex(np.eye(3)).betti_curves([1, radius])
