import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import normalize_shape
from geoclass.data.shape import Shape
from geoclass.data.solids import cube, sphere, torus
from geoclass.geometry.panorama import panorama

HEIGHTS = 1 - (2 * np.arange(8)[:, None] + 1) / 8
THETA = 2 * np.pi * (np.arange(12) + 0.5) / 12


def test_closed_forms():
    circle = np.sqrt(1 - HEIGHTS**2)
    assert np.allclose(panorama(sphere(4), 8, 12, samples=1), circle, atol=0.003)
    # Only the outer wall of a ring shows.
    assert np.allclose(panorama(torus(64, 0.6, 0.3), 8, 12, 1), 0.6 + 0.3 * circle, atol=0.003)
    square = 0.5 / np.maximum(abs(np.cos(THETA)), abs(np.sin(THETA)))
    assert np.allclose(panorama(cube(), 8, 12, samples=1), square)


def test_the_top_row_is_first_and_the_angle_runs_from_x_to_y():
    wall = Shape([[0.1, 0.5, 0.5], [0.7, 0.5, 0.5], [0.7, 0.5, -0.5]], [[0, 1, 2]])
    assert np.allclose(panorama(wall, 2, 4, samples=1), [[np.sqrt(0.5), 0, 0, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize("columns", [1, 7, 16])
def test_a_turn_about_z_is_a_shift(columns):
    chair = normalize_shape(running_chair())
    turn = Rotation.from_euler("z", 2 * np.pi * columns / 64)
    turned = panorama(Shape(turn.apply(chair.vertices), chair.faces[:, ::-1]))
    assert np.allclose(turned, np.roll(panorama(chair), columns, axis=1))


def test_a_level_sheet_is_invisible():
    assert not panorama(Shape([[-1, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2], [0, 0, 1]])).any()


@pytest.mark.parametrize("settings", [{"rows": 0}, {"columns": 2.5}, {"samples": -1}])
def test_bad_input(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        panorama(cube(), **settings)


@pytest.mark.parametrize("extent", [0.03, 0.3])
def test_scattered_triangles_against_every_ray(extent):
    rng = np.random.default_rng(0)
    corners = rng.uniform(-0.25, 0.25, (300, 1, 3)) + rng.uniform(-extent, extent, (300, 3, 3))
    A, B, C = corners.transpose(1, 0, 2)
    z, expected = corners[..., 2], np.zeros((8, 12))
    for row, column in np.ndindex(8, 12):
        start = [0, 0, z.min() + np.ptp(z) * (1 + HEIGHTS[row, 0]) / 2]
        ray = np.tile([np.cos(THETA[column]), np.sin(THETA[column]), 0], (300, 1))
        system = np.stack([ray, A - B, A - C], axis=2)
        t, u, v = np.linalg.solve(system, (A - start)[..., None])[..., 0].T
        expected[row, column] = t[(u >= 0) & (v >= 0) & (u + v <= 1)].max(initial=0)
    mesh = Shape(corners.reshape(-1, 3), np.arange(900).reshape(-1, 3))
    assert expected.any() and np.allclose(panorama(mesh, 8, 12, samples=1), expected)
