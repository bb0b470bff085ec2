import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import ConvexHull
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from geoclass.features.selections import (
    AlphaSelection,
    CurveCurvatureSelection,
    SurfaceCurvatureSelection,
    VoxelSelection,
)

BY_CURVATURE = [CurveCurvatureSelection, SurfaceCurvatureSelection]
ALL = [VoxelSelection, AlphaSelection, *BY_CURVATURE]


def ellipsoid(n, axes=(1, 0.5, 0.7), seed=0):
    directions = np.random.default_rng(seed).normal(size=(n, 3))
    return axes * directions / np.linalg.norm(directions, axis=1, keepdims=True)


def grid(*counts):
    return np.indices(counts).reshape(3, -1).T / 10


def box():
    index = np.indices((11, 8, 6)).reshape(3, -1).T
    return index[(index % [10, 7, 5] == 0).any(axis=1)] / 10


def as_set(points):
    return set(map(tuple, points))


def test_voxels_keep_the_point_nearest_each_centre():
    cloud = np.vstack([np.random.default_rng(0).uniform(0, 4, (300, 3)), [0, 0, 0], [4, 4, 4]])
    voxels = {}
    for i, point in enumerate(cloud):
        voxel = np.minimum(point // 1, 3)
        voxels.setdefault(tuple(voxel), []).append((np.linalg.norm(point - voxel - 0.5), i))
    expected = sorted(min(members)[1] for members in voxels.values())
    assert VoxelSelection(4).select(cloud).tolist() == expected


def test_a_large_radius_keeps_the_hull_of_each_level():
    cloud = np.random.default_rng(0).random((300, 3))
    cloud[:2, 2] = 0, 1
    levels = [np.flatnonzero(np.minimum(cloud[:, 2] * 4 // 1, 3) == i) for i in range(4)]
    hulls = [level[ConvexHull(cloud[level, :2]).vertices] for level in levels]
    assert_array_equal(AlphaSelection(1e6, 4).select(cloud), np.sort(np.concatenate(hulls)))


def test_points_above_one_another_are_all_kept():
    cloud = grid(5, 5, 6)
    on_wall = np.isin(cloud[:, :2], [0, 0.4]).any(axis=1)
    assert_array_equal(AlphaSelection(n_levels=2).select(cloud), np.flatnonzero(on_wall))


@pytest.mark.parametrize(
    ("selection", "expected"),
    [(CurveCurvatureSelection, 2), (SurfaceCurvatureSelection, 2 / np.sqrt(2))],
)
def test_curvature_of_a_cylinder(selection, expected):
    u, z = np.meshgrid(2 * np.pi * np.arange(60) / 60, np.arange(10) / 20)
    cloud = np.column_stack([np.cos(u.ravel()) / 2, np.sin(u.ravel()) / 2, z.ravel()])
    index, kappa = selection(radius=0.3, n_levels=5).curvatures(cloud)
    assert len(index) == len(cloud)
    assert_allclose(kappa, expected, rtol=0.03)


def test_curve_curvature_finds_the_upright_edges_of_a_box():
    cloud = box()
    upright = np.isin(cloud[:, 0], [0, 1]) & np.isin(cloud[:, 1], [0, 0.7])
    kept = CurveCurvatureSelection(keep=24 / 204).fit([cloud]).select(cloud)
    assert_array_equal(kept, np.flatnonzero(upright))


@pytest.mark.parametrize("selection", BY_CURVATURE)
@pytest.mark.parametrize("keep", [0.2, 0.6, 1])
def test_the_average_cloud_keeps_the_share_asked_for(selection, keep):
    clouds = [ellipsoid(3000, (0.1, 0.2, 0.1)), ellipsoid(300), ellipsoid(400, (1, 0.8, 0.9))]
    fitted = selection(n_levels=5, keep=keep, min_points=1).fit(clouds)
    shares = []
    for cloud in clouds:
        boundary, kept = AlphaSelection(n_levels=5).select(cloud), fitted.select(cloud)
        assert set(kept) <= set(boundary)
        shares.append(len(kept) / len(boundary))
    assert np.mean(shares) == pytest.approx(keep, abs=0.02)


def test_the_threshold_is_finite_when_most_curvatures_are_not():
    lone_points, ring = 100 * grid(4, 4, 1), ellipsoid(100, (0.3, 0.2, 0))
    fitted = CurveCurvatureSelection(keep=0.1).fit([lone_points, ring])
    assert fitted.threshold_ == fitted.curvatures(ring)[1].max()
    assert CurveCurvatureSelection().fit([lone_points]).threshold_ == 0


def test_the_threshold_is_positive_when_most_curvatures_are_zero():
    plane = grid(8, 8, 1) @ [[1, 0, 0.3], [0, 1, 0.1], [0, 0, 1]]
    fitted = SurfaceCurvatureSelection().fit([plane, plane, box()])
    assert not fitted.curvatures(plane)[1].any()
    assert fitted.threshold_ > 0


@pytest.mark.parametrize("selection", BY_CURVATURE)
def test_a_smooth_cloud_keeps_its_most_curved_points(selection):
    cloud = ellipsoid(500)
    fitted = selection(n_levels=4, keep=0.1).fit([cloud / 1000])
    index, kappa = fitted.curvatures(cloud)
    assert_array_equal(fitted.select(cloud), np.sort(index[np.argsort(kappa)[-16:]]))


@pytest.mark.parametrize("selection", ALL)
@pytest.mark.parametrize("cloud", [ellipsoid(300), box()])
def test_order_and_repeats_do_not_matter(selection, cloud):
    fitted = selection().fit([cloud])
    shuffled = np.random.default_rng(0).permutation(np.vstack([cloud, cloud[:100]]))
    kept, again = fitted.transform([cloud, shuffled])
    assert as_set(kept) == as_set(again)
    assert len(kept) == len(again)
    assert (np.diff(fitted.select(shuffled)) > 0).all()
    assert_array_equal(again, shuffled[fitted.select(shuffled)])


@pytest.mark.parametrize("selection", ALL)
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_units_and_offset_do_not_matter(selection, scale):
    cloud, moved = box(), scale * (box() + 1000)
    settings = {"resolution": 5} if selection is VoxelSelection else {"radius": 0.5}
    expected = selection(**settings).fit([cloud]).select(cloud)
    if "radius" in settings:
        settings["radius"] *= scale
    assert_array_equal(selection(**settings).fit([moved]).select(moved), expected)


@pytest.mark.parametrize("selection", ALL)
@pytest.mark.parametrize("counts", [(1, 1, 1), (2, 1, 1), (1, 1, 9), (9, 1, 1), (1, 3, 3)])
def test_degenerate_clouds_are_kept_whole(selection, counts):
    cloud = grid(*counts)
    assert_array_equal(selection().fit_transform([cloud])[0], cloud)


@pytest.mark.parametrize("selection", BY_CURVATURE)
def test_the_threshold_is_learned_in_fit_alone(selection):
    fitted = selection(keep=0.3).fit([box()])
    with pytest.raises(NotFittedError):
        clone(fitted).transform([box()])
    copy = pickle.loads(pickle.dumps(fitted))
    copy.transform([ellipsoid(100)])
    assert copy.threshold_ == fitted.threshold_


@pytest.mark.parametrize(
    ("selection", "clouds", "message"),
    [
        (VoxelSelection(0), [box()], "resolution"),
        (VoxelSelection(2.5), [box()], "resolution"),
        (VoxelSelection(), [np.zeros((0, 3))], "shape"),
        (AlphaSelection(), box(), "shape"),
        (AlphaSelection(), [[[0, 0, np.nan]]], "NaN"),
        (AlphaSelection(radius=-1), [box()], "radius"),
        (AlphaSelection(n_levels=0), [box()], "n_levels"),
        (CurveCurvatureSelection(keep=0), [box()], "keep"),
        (CurveCurvatureSelection(min_points=0), [box()], "min_points"),
        (SurfaceCurvatureSelection(), [], "no clouds"),
    ],
)
def test_bad_input(selection, clouds, message):
    with pytest.raises(ValueError, match=message):
        selection.fit_transform(clouds)
