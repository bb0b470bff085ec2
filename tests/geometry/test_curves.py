import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

from geoclass.geometry.curves import is_star_shaped, spline_curvature, spline_points

U_SHAPE = np.array([[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]], dtype=float)


def from_polar(r, theta):
    return np.column_stack([r * np.cos(theta), r * np.sin(theta)])


def blob(m, seed=0):
    rng = np.random.default_rng(seed)
    theta = 2 * np.pi * (np.arange(m) + rng.uniform(0, 0.4, m)) / m
    return from_polar(rng.uniform(0.9, 1.1, m), theta) + np.array([4, -7])


def closed(values):
    return np.concatenate([values, values[:1]])


def carried_to_points(kappa):
    return np.abs(kappa + np.roll(kappa, 1)) / 2


@pytest.mark.parametrize("m", [3, 4, 50])
def test_off_centre_circle(m):
    circle = from_polar(2.5, 2 * np.pi * np.arange(m) / m) + np.array([10, 20])
    assert_allclose(spline_curvature(circle), 0.4)
    assert_allclose(np.linalg.norm(spline_points(circle) - [10, 20], axis=1), 2.5)


def test_unevenly_sampled_circle():
    theta = np.sort(np.random.default_rng(0).uniform(0, 2 * np.pi, 40))
    assert_allclose(spline_curvature(from_polar(2, theta)), 0.5, rtol=1e-3)


@pytest.mark.parametrize("centre", [(0, 0), (30, -8)])
def test_ellipse(centre):
    a, b, t = 2, 1, 2 * np.pi * np.arange(300) / 300
    ellipse = np.column_stack([a * np.cos(t), b * np.sin(t)]) + centre
    expected = a * b / np.hypot(a * np.sin(t), b * np.cos(t)) ** 3
    assert_allclose(spline_curvature(ellipse), expected, rtol=2e-3)


@pytest.mark.parametrize("m", [3, 4, 7, 40])
def test_polar_spline_agrees_with_scipy(m):
    curve = blob(m, seed=m)
    (x, y), (x1, y1) = curve.T, np.roll(curve, -1, axis=0).T
    cross = x * y1 - x1 * y
    centroid = np.array([(x + x1) @ cross, (y + y1) @ cross]) / (3 * cross.sum())
    x, y = closed(curve - centroid).T
    theta = np.unwrap(np.arctan2(y, x))
    spline = CubicSpline(theta, np.hypot(x, y), bc_type="periodic")
    middle = (theta[1:] + theta[:-1]) / 2
    r, r1, r2 = (spline(middle, order) for order in range(3))
    kappa = (r**2 + 2 * r1**2 - r * r2) / (r**2 + r1**2) ** 1.5

    assert is_star_shaped(curve)
    assert_allclose(spline_curvature(curve), carried_to_points(kappa), rtol=1e-9)
    assert_allclose(spline_points(curve, 2)[::2], curve)
    assert_allclose(spline_points(curve, 2)[1::2], centroid + from_polar(r, middle))


@pytest.mark.parametrize(
    "curve",
    [
        U_SHAPE,
        np.array([[1, 0], [2, 0], [0, 1], [-1, 0], [-2, 0], [0, -1]]),  # Angles coincide.
        np.array([[0, 0], [1, 1], [1, -1], [0, 0], [-1, -1], [-1, 1]]),  # A bow tie.
        from_polar(1, 4 * np.pi * np.arange(5) / 5),  # Twice around the centroid.
    ],
)
def test_other_curves_agree_with_scipy_along_their_length(curve):
    t = np.cumsum([0, *np.linalg.norm(np.diff(closed(curve), axis=0), axis=1)])
    spline = CubicSpline(t, closed(curve), bc_type="periodic")
    (x1, y1), (x2, y2) = (spline((t[1:] + t[:-1]) / 2, order).T for order in (1, 2))
    kappa = (x1 * y2 - y1 * x2) / np.hypot(x1, y1) ** 3

    assert not is_star_shaped(curve)
    assert_allclose(spline_curvature(curve), carried_to_points(kappa), rtol=1e-9)


@pytest.mark.parametrize("curve", [blob(12), U_SHAPE])
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_units_offset_start_and_direction_do_not_matter(curve, scale):
    index = np.roll(np.arange(len(curve)), 3)[::-1]
    moved = scale * (curve[index] + 1e6)
    assert_allclose(scale * spline_curvature(moved), spline_curvature(curve)[index], rtol=1e-6)


def test_lone_points_and_tips_are_infinitely_curved():
    assert spline_curvature([[1, 2]]).tolist() == [np.inf]
    assert spline_curvature([[1, 2], [3, 4]]).tolist() == [np.inf, np.inf]
    kappa = spline_curvature([[0, 0], [1, 0], [2, 0], [1, 0], [0, 1]])
    assert np.isfinite(kappa).tolist() == [True, True, False, True, True]


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        (np.eye(3), "shape"),
        (np.zeros((0, 2)), "shape"),
        ([[0, 0], [1, np.inf], [2, 0]], "infinite"),
        (closed(U_SHAPE), "must differ"),
        (np.repeat(U_SHAPE, 2, axis=0), "must differ"),
    ],
)
def test_bad_input(curve, message):
    with pytest.raises(ValueError, match=message):
        spline_curvature(curve)


def test_tracing_needs_a_polygon_and_a_step():
    with pytest.raises(ValueError, match="at least 3"):
        spline_points([[0, 0], [1, 1]])
    with pytest.raises(ValueError, match="per_segment"):
        spline_points(U_SHAPE, 0)
