from collections import Counter

import numpy as np
import pytest

from geoclass.geometry.alpha import AlphaComplex
from geoclass.geometry.boundary import boundary_curves


def signed_area(polygon):
    x, y = polygon.T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def lengths_and_areas(points, radius):
    points = np.array(points, dtype=float)
    curves = boundary_curves(AlphaComplex(points).at(radius))
    return sorted((len(curve), round(signed_area(points[curve]), 9)) for curve in curves)


def test_a_hole_runs_clockwise():
    frame = [[x, y] for x in range(7) for y in range(7) if max(abs(x - 3), abs(y - 3)) >= 2]
    assert lengths_and_areas(frame, 0.8) == [(12, -14), (24, 36)]


def test_a_pinch_point_is_passed_twice():
    bow_tie = [[0, 0], [1, 0.5], [1, -0.5], [-1, 0.5], [-1, -0.5]]
    assert lengths_and_areas(bow_tie, 0.7) == [(6, 1)]


def test_a_ring_of_singular_edges_is_walked_outside_and_inside():
    assert lengths_and_areas([[0, 0], [1, 0], [1, 1], [0, 1]], 0.6) == [(4, -1), (4, 1)]


def test_lines_and_lone_points():
    assert lengths_and_areas([[0, 0], [1, 1], [2, 2], [9, 9]], 1) == [(1, 0), (4, 0)]
    assert lengths_and_areas([[3, 4]], 1) == [(1, 0)]


@pytest.mark.parametrize("kind", ["random", "grid", "turned grid"])
@pytest.mark.parametrize("seed", range(5))
def test_curves_account_for_the_whole_shape(kind, seed):
    points = np.random.default_rng(seed).uniform(0, 12, (120, 2))
    if kind != "random":
        points = np.unique(points.round(), axis=0)
    if kind == "turned grid":
        points = points @ [[0.6, 0.8], [-0.8, 0.6]]
    alpha_complex = AlphaComplex(points)
    for radius in (0.1, 0.55, 0.75, 1.05, 2, 100):
        shape = alpha_complex.at(radius)
        curves = boundary_curves(shape)
        assert sum(signed_area(points[c]) for c in curves) == pytest.approx(shape.measure, abs=1e-9)
        assert set(np.concatenate(curves)) == set(shape.boundary_points)
        n_holes = shape.n_components - shape.euler_characteristic
        assert len(curves) == shape.n_components + n_holes

        steps = [step for c in curves if len(c) > 1 for step in zip(c, np.roll(c, 1), strict=True)]
        edges = [*shape.regular(1), *shape.singular(1), *shape.singular(1)]
        assert Counter(map(frozenset, steps)) == Counter(map(frozenset, edges))


def test_a_shape_in_space_has_no_boundary_curves():
    points = np.random.default_rng(0).random((10, 3))
    with pytest.raises(ValueError, match=r"\(n, 2\)"):
        boundary_curves(AlphaComplex(points).at(1))
