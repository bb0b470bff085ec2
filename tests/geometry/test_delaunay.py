import math

import numpy as np
import pytest
from scipy.spatial import ConvexHull, KDTree

from geoclass.geometry.delaunay import TOLERANCE, triangulate
from geoclass.geometry.simplices import circumspheres


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("on_lattice", [False, True])
def test_cells_have_empty_balls_and_tile_the_hull(d, on_lattice):
    rng = np.random.default_rng(d)
    points = rng.integers(6, size=(150, d)) * 0.3 if on_lattice else rng.random((150, d))
    vertices, _, cells, indices, size = triangulate(points)
    mu, sigma, measure = circumspheres(vertices, cells)
    solid = measure > 1e-12
    clearance, _ = KDTree(vertices).query((vertices[cells[:, 0]] + mu)[solid])
    np.testing.assert_allclose(clearance, sigma[solid], rtol=1e-9)
    assert measure.sum() * size**d == pytest.approx(ConvexHull(points).volume)
    edges = points[indices[cells[:, 1:]]] - points[indices[cells[:, :1]]]
    assert measure * size**d == pytest.approx(abs(np.linalg.det(edges)) / math.factorial(d))
    assert sorted(indices) == sorted(np.unique(points, axis=0, return_index=True)[1])


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("spread", [1e-9, 2e-6, 1e-5])
def test_every_point_of_tight_clusters_is_at_a_vertex_in_use(d, spread):
    rng = np.random.default_rng(0)
    points = (rng.random((10, 1, d)) + spread * rng.random((10, 30, d))).reshape(-1, d)
    vertices, _, cells, indices, size = triangulate(points)
    assert len(np.unique(cells)) == len(vertices)
    assert KDTree(points[indices]).query(points)[0].max() <= 2 * TOLERANCE * size
    assert not KDTree(vertices).query_pairs(TOLERANCE)


@pytest.mark.parametrize(("d", "r"), [(2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2), (3, 3)])
def test_a_cloud_is_triangulated_in_its_own_span(d, r):
    rng = np.random.default_rng(0)
    points = rng.random((30, r)) @ rng.normal(size=(r, d)) + 1
    assert triangulate(points.astype(np.float32).astype(float)).cells.shape[1] == r + 1
