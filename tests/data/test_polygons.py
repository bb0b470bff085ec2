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


def comb(k):
    x = np.repeat(np.arange(k // 2), 2)
    return np.c_[x, np.where(np.arange(k) % 4 % 3, 9, 1) - (np.arange(k) % (k - 1) == 0)][::-1]


def spiral(k):
    t = np.linspace(1, 60, k // 2)
    z = np.r_[(t + 2) * np.exp(1j * t), (t * np.exp(1j * t))[::-1]]
    return np.c_[z.real, z.imag]


@pytest.mark.parametrize("outline", [comb(4000), spiral(4000), spiral(400) * [1, 1e-5]])
def test_long_and_thin_outlines_match_the_shoelace_formula(outline):
    x, y = outline.T
    vertices = np.c_[x, y, 0 * x]
    A, B, C = np.moveaxis(vertices[triangulate(vertices, np.arange(len(x))[None])[0]], 1, 0)
    area = np.abs(np.cross(B - A, C - A)).sum() / 2
    assert area == pytest.approx(abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2, rel=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_staircases_with_collinear_corners(seed):
    heights = np.random.default_rng(seed).integers(1, 4, 8)
    top = [(i + side, h) for i, h in enumerate(heights) for side in (0, 1)]
    assert_covers([(i, 0) for i in range(9)] + top[::-1], heights.sum())


def test_a_bow_tie_becomes_a_fan():
    vertices = np.array([[0, 0, 0], [2, 2, 0], [2, 0, 0], [0, 1, 0]])
    assert triangulate(vertices, np.array([[0, 1, 2, 3]])).tolist() == [[[0, 1, 2], [0, 2, 3]]]
