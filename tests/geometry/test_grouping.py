from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from geoclass.geometry.grouping import ball_groups, farthest_points
from geoclass.geometry.hausdorff import hausdorff_distance

rng = np.random.default_rng(0)
CLOUDS = {
    "space": rng.normal(size=(203, 3)),
    "plane": rng.normal(size=(77, 2)),
    "ties and repeats": rng.integers(4, size=(150, 3)).astype(float),
    "many boxes": rng.normal(size=(700, 3)),
    "many boxes, with ties": rng.integers(9, size=(600, 3)).astype(float),
    "many boxes of one point": np.ones((400, 2)),
    "one point, five times": np.ones((5, 3)),
    "one point": np.ones((1, 2)),
}
each_cloud = pytest.mark.parametrize("S", CLOUDS.values(), ids=CLOUDS)


@each_cloud
def test_farthest_points_follow_the_definition(S):
    chosen, gaps = [len(S) // 2], np.inf
    while len(chosen) < len(S):
        gaps = np.minimum(gaps, cdist(S, S[chosen[-1:]])[:, 0])
        gaps[chosen] = -1
        chosen.append(gaps.argmax())
    for m in (1, 7, len(S), len(S) + 3):
        assert farthest_points(S, m, start=chosen[0]).tolist() == chosen[:m]


@each_cloud
def test_sampling_a_sample_takes_its_first_points(S):
    T = S[farthest_points(S, 40)]
    assert farthest_points(T, 10).tolist() == list(range(min(10, len(S))))


@pytest.mark.parametrize("m", [2, 3, 4])
def test_no_centres_cover_twice_as_well(m):
    S = CLOUDS["space"][:12]
    D = cdist(S, S)
    best = min(D[:, T].min(axis=1).max() for T in combinations(range(12), m))
    for start in range(12):
        T = S[farthest_points(S, m, start)]
        assert hausdorff_distance(S, T) <= min(2 * best, pdist(T).min()) + 1e-12


@each_cloud
@pytest.mark.parametrize(("radius", "k"), [(0, 3), (1, 1), (1, 8), (2, 300), (np.inf, 4)])
def test_groups_follow_the_definition(S, radius, k):
    centres = farthest_points(S, 300)
    for c, group in zip(centres, ball_groups(S, centres, radius, k), strict=True):
        inside = np.flatnonzero(cdist(S[[c]], S)[0] <= radius).tolist()
        assert group.tolist() == (inside + [c] * k)[:k]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (farthest_points, (np.empty((0, 3)), 1), "no points"),
        (farthest_points, ([[0, np.nan]], 1), "finite"),
        (farthest_points, (np.eye(4), 1), "shape"),
        (farthest_points, (np.eye(3), 0), "m must"),
        (farthest_points, (np.eye(3), 1.5), "m must"),
        (farthest_points, (np.eye(3), 2, 3), "start must"),
        (farthest_points, (np.eye(3), 2, -1), "start must"),
        (ball_groups, (np.eye(3), np.eye(3), 1, 2), "centres must"),
        (ball_groups, (np.eye(3), [3], 1, 2), "centres must"),
        (ball_groups, (np.eye(3), [-1], 1, 2), "centres must"),
        (ball_groups, (np.eye(3), [0], np.nan, 2), "radius must"),
        (ball_groups, (np.eye(3), [0], -1, 2), "radius must"),
        (ball_groups, (np.eye(3), [0], 1, 0), "k must"),
    ],
)
def test_bad_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_no_centres_have_no_groups():
    assert ball_groups(np.eye(3), np.arange(0), 1, 4).shape == (0, 4)


def test_rounding_breaks_no_tie_between_boxes():
    S = CLOUDS["many boxes, with ties"]
    assert np.array_equal(farthest_points(S * 0.1 + 7, len(S)), farthest_points(S, len(S)))
