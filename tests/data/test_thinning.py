import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.stats import chisquare

from geoclass.data.sampling import normalize, sample_surface
from geoclass.data.shape import Shape
from geoclass.data.solids import cube
from geoclass.data.thinning import cloud_of, thin, without_remote

CLOUD = np.random.default_rng(0).random((20_000, 3))


def test_the_choice_ignores_order_repeats_units_and_offset():
    repeated = np.random.default_rng(1).permutation(np.vstack([CLOUD, CLOUD[:500].repeat(9, 0)]))
    for other in (repeated, 1e-6 * CLOUD, 1e6 * CLOUD, CLOUD + 1e6):
        np.testing.assert_array_equal(thin(other, 300), thin(CLOUD, 300))


def test_the_points_kept_are_distinct_points_of_the_cloud():
    distances, nearest = KDTree(normalize(CLOUD)).query(thin(CLOUD, 300))
    assert distances.max() < 1 / 4096 and len(set(nearest)) == 300


def test_a_regular_grid_is_thinned_evenly():
    grid = np.indices((40, 40, 40)).reshape(3, -1).T
    counts, _ = np.histogramdd(thin(grid, 2048), bins=4)
    assert chisquare(counts.ravel()).pvalue > 0.001


def test_small_clouds_keep_their_distinct_points():
    assert thin([[5, 5, 5]] * 3, 10).tolist() == [[0, 0, 0]]
    assert len(thin(CLOUD[:7].repeat(2, axis=0), 10)) == 7
    with pytest.raises(ValueError, match="at least 1"):
        thin(CLOUD, 0)


def test_strays_are_swept_from_a_scan_but_an_uneven_cloud_is_kept():
    scan = sample_surface(cube(), 3000, seed=0)
    swept = cloud_of(Shape(np.vstack([scan, [[9, 0, 0], [9.1, 0, 0], [0, -5, 7]]])), 1000)
    np.testing.assert_allclose(np.ptp(swept, axis=0), 2 / 3**0.5, atol=0.05)
    uneven = np.vstack([CLOUD[:100] / 20, cube().vertices])
    assert len(cloud_of(Shape(uneven), 1000)) == 108


@pytest.mark.parametrize("repeats", [1, 5000])
@pytest.mark.parametrize("offset", [300, 5e6])
def test_a_remote_stray_changes_nothing(offset, repeats):
    for cloud in (CLOUD, np.indices((6, 5, 4)).reshape(3, -1).T / 8, CLOUD * [1, 1, 0]):
        scan = cloud + np.multiply(offset, [0.1, 1, 0])
        with_stray = np.vstack([np.zeros((repeats, 3)), scan])
        np.testing.assert_array_equal(cloud_of(Shape(with_stray), 500), cloud_of(Shape(scan), 500))


def test_a_remote_part_is_no_stray():
    cloud = np.vstack([CLOUD[:90], CLOUD[90:100] + 1000])
    np.testing.assert_array_equal(without_remote(cloud), cloud)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_mesh_is_sampled_alike_in_any_unit(unit):
    scaled = Shape(cube().vertices * unit, cube().faces)
    np.testing.assert_allclose(cloud_of(scaled, 50), cloud_of(cube(), 50), atol=1e-12)
