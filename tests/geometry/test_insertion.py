import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import Delaunay

from geoclass.geometry.delaunay import triangulate
from geoclass.geometry.insertion import delaunay_cells


def as_set(cells):
    return set(map(tuple, np.sort(cells).tolist()))


def two_lines(n):
    t, zero = np.linspace(-0.5, 0.5, n), np.zeros(n)
    return np.vstack([np.column_stack([t, zero, zero]), np.column_stack([zero, t, zero + 0.5])])


def two_rings(n):
    angles = 2 * np.pi * np.arange(n) / n
    return np.array([[np.cos(t), np.sin(t), z] for t in angles for z in (0, 1)])


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("n", [4, 5, 9, 70, 3000])
def test_the_cells_are_scipys(d, n):
    points = np.random.default_rng(n).uniform(-1, 1, (n, 3)) * (np.arange(3) < d)
    cells = delaunay_cells(points, d)
    assert len(cells) == len(as_set(cells))
    assert as_set(cells) == as_set(Delaunay(points[:, :d]).simplices)


def test_room_is_made_for_a_square_number_of_cells():
    points = two_lines(100) + np.random.default_rng(0).normal(0, 1e-6, (200, 3))
    assert len(delaunay_cells(points, 3)) >= 99**2


@pytest.mark.parametrize("cloud", [two_lines(30), two_rings(150)], ids=["lines", "rings"])
def test_points_too_nearly_tied_for_floats_get_the_exact_triangulation(cloud):
    gudhi = pytest.importorskip("gudhi", reason="GUDHI has no wheel for this system")
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    points = np.round(triangulate(cloud @ turn).nudged * 2.0**60) / 2.0**60
    tree = gudhi.AlphaComplex(points=points, precision="exact").create_simplex_tree()
    cells = as_set(delaunay_cells(points, 3))
    assert cells == {tuple(simplex) for simplex, _ in tree.get_simplices() if len(simplex) == 4}
    assert max(Counter(f for c in cells for f in itertools.combinations(c, 3)).values()) == 2


@pytest.mark.parametrize("d", [2, 3])
def test_a_repeated_point_is_refused(d):
    points = np.random.default_rng(0).random((20, 3)) * (np.arange(3) < d)
    with pytest.raises(ValueError, match="general position"):
        delaunay_cells(np.vstack([points, points[7]]), d)
