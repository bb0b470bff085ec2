import subprocess
import sys

import numpy as np
import pytest
import trimesh
from scipy.stats import kstest

from geoclass.data.sampling import distinct_points, normalize, object_rng, sample_surface
from geoclass.data.shape import Shape


@pytest.mark.parametrize("d", [1, 2, 3, 5])
@pytest.mark.parametrize("n", [0, 1, 500])
def test_distinct_points_match_a_sorted_set(n, d):
    rng = np.random.default_rng(d)
    points = rng.integers(3, size=(n, d)) * rng.choice([-0.1, 0.1], size=(n, d))
    distinct = distinct_points(points)
    assert distinct.shape[1] == d
    assert list(map(tuple, distinct)) == sorted(set(map(tuple, points)))
    assert distinct.tobytes() == distinct_points(rng.permutation(points)).tobytes()
    assert not np.signbit(distinct[distinct == 0]).any()


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_normalize_ignores_units_offset_and_repeats(scale):
    points = np.random.default_rng(0).normal(size=(50, 3))
    unit = normalize(points)
    assert np.linalg.norm(unit, axis=1).max() == pytest.approx(1)
    np.testing.assert_allclose(unit.min(axis=0), -unit.max(axis=0))
    moved = scale * (np.vstack([points, points[:7]]) + np.array([1e3, -5, 0]))
    np.testing.assert_allclose(normalize(moved)[:50], unit, atol=1e-12)


def test_normalize_sends_a_single_point_to_the_origin():
    assert normalize([[0.1, 2, 3]] * 3).tolist() == [[0, 0, 0]] * 3
    with pytest.raises(ValueError, match="no points"):
        normalize(np.empty((0, 3)))


@pytest.mark.parametrize("function", [distinct_points, normalize])
def test_bad_points_are_refused(function):
    with pytest.raises(ValueError, match="NaN"):
        function([[0, np.nan, 0]])
    with pytest.raises(ValueError, match=r"shape \(n, d\)"):
        function([1, 2, 3])


def test_samples_are_uniform_in_a_triangle():
    """On x + y + z = 1, each coordinate of a uniform point follows Beta(1, 2)."""
    points = sample_surface(Shape(np.eye(3), [[0, 1, 2]]), 20_000, seed=0)
    np.testing.assert_allclose(points.sum(axis=1), 1)
    assert all(kstest(column, "beta", (1, 2)).pvalue > 0.001 for column in points.T)


def test_the_sides_of_a_box_are_hit_in_proportion_to_area():
    box = trimesh.creation.box([2, 4, 6])
    points = sample_surface(Shape(box.vertices, box.faces), 20_000, seed=0)
    shares = np.isclose(np.abs(points), [1, 2, 3]).mean(axis=0)
    np.testing.assert_allclose(shares, np.array([24, 12, 8]) / 44, atol=0.012)


def test_faces_of_zero_area_weigh_nothing():
    vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 5], [0, 0, 9]]
    points = sample_surface(Shape(vertices, [[0, 3, 4], [0, 1, 2], [3, 3, 3]]), 1000, seed=0)
    assert (points[:, 2] == 0).all()


@pytest.mark.parametrize(
    ("faces", "n_points", "cause"),
    [([], 5, "no faces"), ([[0, 1, 1]], 5, "zero area"), ([[0, 1, 2]], 0, "at least 1")],
)
def test_impossible_samples_are_refused(faces, n_points, cause):
    with pytest.raises(ValueError, match=cause):
        sample_surface(Shape(np.eye(3), faces), n_points, seed=0)


def test_the_seed_decides_the_sample():
    triangle = Shape(np.eye(3), [[0, 1, 2]])
    first, again, other = (sample_surface(triangle, 9, s) for s in (1, np.random.default_rng(1), 2))
    np.testing.assert_array_equal(first, again)
    assert (first != other).all()


def test_object_streams_are_distinct():
    keys = [("a", 0), ("b", 0), ("a", 1), ("a", 0, 0), ("a", 0, 1), ("a", 1, 0), ("a1", 0)]
    assert len({object_rng(*key).random() for key in keys}) == len(keys)


def test_object_streams_are_the_same_in_another_process():
    code = "from geoclass.data.sampling import object_rng; print(object_rng('a', 1, 2).random())"
    printed = subprocess.check_output([sys.executable, "-c", code])
    assert float(printed) == object_rng(np.str_("a"), np.int64(1), 2).random()
