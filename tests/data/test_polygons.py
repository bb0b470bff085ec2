import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from geoclass.data.polygons import triangulate


def assert_covers(outline, area, scale=1.0):
    """From any first corner, in any plane, the triangles face one way and add up to the area."""
    k = len(outline)
    rotation = Rotation.random(rng=k)
    vertices = scale * (rotation.apply(np.c_[outline, np.zeros(k)]) + 100)
    for direction in (1, -1):
        polygons = np.array([np.roll(np.arange(k), shift)[::direction] for shift in range(k)])
        A, B, C = np.moveaxis(vertices[triangulate(vertices, polygons)], 2, 0)
        areas = direction * np.cross(B - A, C - A) @ rotation.apply([0, 0, 1]) / 2 / scale**2
        assert areas.min() > -1e-9
        np.testing.assert_allclose(areas.sum(axis=1), area, atol=1e-9)


OUTLINES = {
    "square": ([(0, 0), (1, 0), (1, 1), (0, 1)], 1),
    "L": ([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], 3),
    "U": ([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], 7),
    "collinear corners": ([(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 1)], 3),
    "repeated corner": ([(0, 0), (2, 0), (2, 1), (1, 1), (1, 1), (1, 2), (0, 2)], 3),
    "hole": ([(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)], 8),
    "segment": ([(0, 0), (2, 0), (1, 0), (3, 0)], 0),
    "point": ([(1, 1)] * 4, 0),
}


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize(("outline", "area"), OUTLINES.values(), ids=OUTLINES)
def test_known_areas(outline, area, scale):
    assert_covers(outline, area, scale)


@pytest.mark.parametrize("k", range(5, 13))
def test_random_stars_match_the_shoelace_formula(k):
    rng = np.random.default_rng(k)
    angles = (np.arange(k) + rng.random(k)) * 2 * np.pi / k
    x, y = rng.uniform(0.1, 1, k) * [np.cos(angles), np.sin(angles)]
    assert_covers(np.c_[x, y], (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)


def test_a_bow_tie_is_refused():
    vertices = np.array([[0, 0, 0], [1, 1, 0], [1, 0, 0], [0, 1, 0]])
    with pytest.raises(ValueError, match="crosses itself"):
        triangulate(vertices, np.array([[0, 1, 2, 3]]))
