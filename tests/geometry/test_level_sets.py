import numpy as np
import pytest

from geoclass.geometry.level_sets import level_sets, project


@pytest.mark.parametrize("axis", range(3))
def test_slabs_partition_the_cloud_like_a_histogram(axis):
    points = np.random.default_rng(axis).normal(size=(500, 3))
    slabs = level_sets(points, 20, axis)
    counts, cuts = np.histogram(points[:, axis], 20)
    assert [len(slab) for slab in slabs] == counts.tolist()
    assert sorted(np.concatenate(slabs)) == list(range(500))
    for slab, low, high in zip(slabs, cuts[:-1], cuts[1:], strict=True):
        assert ((low <= points[slab, axis]) & (points[slab, axis] <= high)).all()


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.1, 0.3), (1e-6, 0), (1e6, 0), (0.1, 1e6)])
def test_points_on_cuts_go_up_in_any_units(scale, offset):
    ladder = np.outer(np.arange(21), [0, 0, 1]) * scale + offset
    slabs = [slab.tolist() for slab in level_sets(ladder, 20)]
    assert slabs == [[i] for i in range(19)] + [[19, 20]]


def test_flat_and_empty_clouds():
    flat = [[0, 0, 0.3], [1, 0, 0.1 + 0.2], [0, 1, 0.3]]
    assert [len(slab) for slab in level_sets(flat, 3)] == [3, 0, 0]
    assert [len(slab) for slab in level_sets([[1, 2, 3]], 2)] == [1, 0]
    assert [len(slab) for slab in level_sets(np.empty((0, 3)), 2)] == [0, 0]


def test_project_keeps_the_other_axes_in_order():
    assert [project([[1, 2, 3]], axis).tolist() for axis in range(3)] == [
        [[2, 3]],
        [[1, 3]],
        [[1, 2]],
    ]
    assert project(np.empty((0, 3)), 2).shape == (0, 2)


@pytest.mark.parametrize(
    ("points", "n_levels", "axis", "cause"),
    [
        ([[0, 0]], 2, 2, "shape"),
        ([[0, 0, np.nan]], 2, 2, "finite"),
        ([[0, 0, 0]], 0, 2, "n_levels"),
        ([[0, 0, 0]], 2.5, 2, "n_levels"),
        ([[0, 0, 0]], 2, 3, "axis"),
    ],
)
def test_bad_input(points, n_levels, axis, cause):
    with pytest.raises(ValueError, match=cause):
        level_sets(points, n_levels, axis)
