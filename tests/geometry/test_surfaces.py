import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from geoclass.geometry.surfaces import (
    curvedness,
    gaussian_curvature,
    mean_curvature,
    normals,
    principal_curvatures,
)


def unit_sphere(n=1500):
    directions = np.random.default_rng(0).normal(size=(n, 3))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def torus(n=5000, R=2.0, r=0.8):
    """Points, outward normals and principal curvatures."""
    u, v = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, n))
    N = np.column_stack([np.cos(u) * np.cos(v), np.sin(u) * np.cos(v), np.sin(v)])
    points = R * np.column_stack([np.cos(u), np.sin(u), 0 * u]) + r * N
    return points, N, np.column_stack([np.full(n, 1 / r), np.cos(v) / (R + r * np.cos(v))])


def grid(*counts):
    return np.indices(counts).reshape(3, -1).T.astype(float)


def test_sphere():
    N = unit_sphere()
    points = 2 * N + [5, -3, 1]
    assert_allclose(principal_curvatures(points), 0.5, rtol=0.03)
    assert_allclose(gaussian_curvature(points), 0.25, rtol=0.06)
    assert_allclose(mean_curvature(points), 0.5, rtol=0.03)
    assert_allclose(curvedness(points), 0.5, rtol=0.03)
    assert_allclose(normals(points), N, atol=0.01)


def test_each_of_two_spheres_faces_outwards():
    N = unit_sphere(500)
    assert_allclose(normals(np.vstack([N, 2 * N + 10])), np.vstack([N, N]), atol=0.03)


def test_cylinder():
    u, z = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, 3000))
    k = principal_curvatures(np.column_stack([2 * np.cos(u), 2 * np.sin(u), z]))
    assert_allclose(k, np.tile([0.5, 0], (3000, 1)), atol=0.02)


def test_torus_with_its_inner_side():
    points, N, k = torus()
    assert_allclose(normals(points), N, atol=0.05)
    error = np.abs(principal_curvatures(points) - k)
    assert np.median(error) < 0.02
    assert error.max() < 0.2


def test_tilted_plane():
    rotation = Rotation.from_rotvec([0.3, 1, -2])
    points = rotation.apply(grid(8, 8, 1))
    assert_allclose(principal_curvatures(points), 0, atol=1e-10)
    assert_allclose(np.abs(normals(points) @ rotation.apply([0, 0, 1])), 1)


def test_given_normals_choose_the_side():
    points, N, _ = torus(2000)
    outside = principal_curvatures(points, normals=3 * N)
    assert_allclose(outside, principal_curvatures(points))
    assert_allclose(principal_curvatures(points, normals=-N), -outside[:, ::-1])


def test_curvedness_at_some_points():
    points, _, _ = torus(500)
    expected = np.sqrt((principal_curvatures(points) ** 2).mean(axis=1))
    assert_allclose(curvedness(points, at=[7, 3, 400]), expected[[7, 3, 400]])
    assert curvedness(points, at=[]).shape == (0,)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_pose_units_order_and_repeats_do_not_matter(scale):
    points = grid(9, 9, 1)
    points[:, 2] = ((points[:, :2] - 4) ** 2) @ [0.1, 0.05]  # Many ties in distance.
    index = np.random.default_rng(0).permutation(2 * len(points)) % len(points)
    moved = scale * (Rotation.from_rotvec([1, 2, 3]).apply(points[index]) + 1e6)
    expected = principal_curvatures(points)[index]
    assert_allclose(scale * principal_curvatures(moved), expected, atol=1e-6)


@pytest.mark.parametrize(
    "points",
    [grid(1, 1, 1), np.ones((30, 3)), grid(2, 1, 1), np.eye(3), np.outer(range(40), [1, 2, 3])],
)
def test_points_and_lines_are_flat(points):
    assert_allclose(principal_curvatures(points), 0, atol=1e-8)
    assert_allclose(np.linalg.norm(normals(points), axis=1), 1)


@pytest.mark.parametrize("counts", [(2, 2, 2), (30, 2, 2), (5, 5, 2), (4, 4, 4)])
def test_singular_fits_stay_on_the_scale_of_the_spacing(counts):
    k = principal_curvatures(grid(*counts))
    assert (k[:, 0] >= k[:, 1]).all()
    assert np.abs(k).max() < 10


def test_the_edges_of_a_box_are_curved_and_its_faces_are_not():
    points = grid(11, 11, 11)
    points = points[(points % 10 == 0).any(axis=1)]
    c = curvedness(points)
    assert c[(points % 10 == 0).sum(axis=1) >= 2].min() > 0.3
    assert c[(np.abs(points - 5) <= 2).sum(axis=1) == 2].max() < 1e-10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": np.zeros((5, 2))}, "shape"),
        ({"points": np.zeros((0, 3))}, "shape"),
        ({"points": [[0, 0, np.nan]]}, "NaN"),
        ({"points": np.eye(3), "n_neighbors": 4}, "n_neighbors"),
        ({"points": np.eye(3), "normals": np.ones((2, 3))}, "normals must have shape"),
        ({"points": np.eye(3), "normals": np.zeros((3, 3))}, "not zero"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        principal_curvatures(**arguments)
