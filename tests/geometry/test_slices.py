import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist
from skimage.measure import euler_number

from geoclass import AlphaComplex
from geoclass.geometry.slices import draw_levels, measure_levels


@pytest.mark.parametrize("radius", [0, 0.02, 0.11, 0.49, np.inf])
def test_drawing_agrees_with_brute_force(radius):
    rng = np.random.default_rng(0)
    level, plane = rng.integers(3, size=40), rng.random((40, 2))
    centres = (np.argwhere(np.ones((20, 20))) + 0.5) / 20
    for k, picture in enumerate(draw_levels(level, plane, 3, radius, 20)):
        assert (picture.ravel() == (cdist(centres, plane[level == k]).min(axis=1) <= radius)).all()


@pytest.mark.parametrize("density", [0, 0.3, 0.6, 0.9, 1])
def test_measures_agree_with_image_libraries(density):
    pictures = np.random.default_rng(1).random((4, 15, 15)) < density
    above = [*pictures[1:], np.zeros((15, 15), dtype=bool)]
    for row, A, B in zip(measure_levels(pictures), pictures, above, strict=True):
        pieces = ndimage.label(A)[1]
        sides = sum(np.diff(np.pad(A, 1), axis=axis).sum() for axis in (0, 1))
        overlap = (A & B).sum() / max((A | B).sum(), 1)
        holes = pieces - euler_number(A, connectivity=1)
        expected = [pieces, holes, A.mean(), sides / 15, overlap, ndimage.label(A & B)[1]]
        np.testing.assert_allclose(row, expected)


@pytest.mark.parametrize("radius", [0.03, 0.12, 0.4])
def test_a_fine_picture_has_the_topology_of_the_alpha_shape(radius):
    t = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    ring = 0.5 + 0.3 * np.column_stack([np.cos(t), np.sin(t)])
    pieces, holes = measure_levels(draw_levels(np.zeros(12, int), ring, 1, radius, 200))[0, :2]
    shape = AlphaComplex(ring).at(radius)
    assert (pieces, pieces - holes) == (shape.n_components, shape.euler_characteristic)


def test_a_level_out_of_range_is_refused():
    with pytest.raises(ValueError, match="needs a level"):
        draw_levels(np.array([2]), np.zeros((1, 2)), 2, 0.1, 8)


@pytest.mark.parametrize("radius", [-0.1, np.nan])
def test_a_radius_that_is_no_length_is_refused(radius):
    with pytest.raises(ValueError, match="radius must"):
        draw_levels(np.array([0]), np.zeros((1, 2)), 2, radius, 8)
