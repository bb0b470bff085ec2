import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from geoclass.geometry.nearest import nearest_neighbors

RNG = np.random.default_rng(0)
CLOUDS = {
    "blob": RNG.normal(size=(700, 3)),
    "grid": np.indices((9, 9, 9)).reshape(3, -1).T,
    "scales": RNG.normal(size=(700, 3)) * 10.0 ** RNG.integers(-30, 30, (700, 1)),
    "halvings": np.outer(0.5 ** np.arange(300), [1, 0, 0]),
    "repeats": RNG.normal(size=(3, 3)).repeat(200, axis=0),
    "point": np.ones((1, 3)),
}


@pytest.mark.parametrize("k", [1, 12, 100])
@pytest.mark.parametrize("cloud", CLOUDS.values(), ids=CLOUDS)
def test_agrees_with_all_the_distances(cloud, k):
    D = cdist(cloud, cloud)
    distances, neighbors = nearest_neighbors(cloud, k)
    assert_allclose(distances, np.sort(D)[:, :k])
    assert_allclose(np.take_along_axis(D, neighbors, axis=1), distances)
    assert np.diff(np.sort(neighbors)).all()


@pytest.mark.parametrize("at", [[], [5, 699, 5, 0]])
def test_some_points_only(at):
    cloud, at = CLOUDS["blob"], np.array(at, dtype=int)
    assert np.array_equal(nearest_neighbors(cloud, 9, at)[1], nearest_neighbors(cloud, 9)[1][at])


@pytest.mark.parametrize(
    ("cloud", "k"), [(np.eye(3), 0), (np.eye(2), 1), (np.ones((0, 3)), 1), (np.eye(3) * np.nan, 1)]
)
def test_bad_input(cloud, k):
    with pytest.raises(ValueError, match="finite"):
        nearest_neighbors(cloud, k)
