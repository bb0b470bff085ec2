import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from geoclass import FeatureMatrix
from geoclass.data.furniture.catalog import running_chair
from geoclass.features.neighbors import FeatureMatrixNeighbors, feature_distances


def ring(radius, z, centre=0.0):
    t = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    return np.column_stack([centre + radius * np.cos(t), radius * np.sin(t), np.full(200, z)])


def test_a_cone_has_the_areas_of_discs_and_its_slope_as_derivative():
    # The widest ring lies on the unit sphere. Rings are 0.4 apart, and slabs 0.3 thick.
    radii, heights = np.array([0.8, 0.6, 0.4, 0.2]), [-0.6, -0.2, 0.2, 0.6]
    cone = np.vstack([ring(r, z) for r, z in zip(radii, heights, strict=True)])
    N, S, d = FeatureMatrix(4, radius=1, derivatives="z").transform_one(cone).T
    assert N.tolist() == [1, 1, 1, 1]
    np.testing.assert_allclose(S, np.pi * radii**2, rtol=1e-3)
    np.testing.assert_allclose(d, [0.2 / 0.3] * 3 + [0])


def test_the_derivative_sees_a_shift_of_equal_areas_and_steps_over_empty_levels():
    leaning = np.array([[-0.6, 0, -0.8], [0.6, 0, 0.8]])
    N, S, d = FeatureMatrix(4, derivatives="z").transform_one(leaning).T
    assert (N.tolist(), S.tolist()) == ([1, 0, 0, 1], [0] * 4)
    np.testing.assert_allclose(d, [1.2 / (3 * 0.4), 0, 0, 0])


def test_the_chair_shows_four_legs_under_one_seat():
    N, S = FeatureMatrix().transform_one(running_chair().vertices).T
    assert N[:6].tolist() == [4] * 6
    assert N[S.argmax()] == 1 and S.max() > 10 * S[:6].max()


def test_each_axis_is_treated_alike():
    cloud = np.random.default_rng(0).random((300, 3)) * [1, 2, 3]
    along_x = FeatureMatrix(5, 0.3, derivatives="xyz", axis="x").transform_one(cloud)
    along_z = FeatureMatrix(5, 0.3, derivatives="zxy").transform_one(cloud[:, [1, 2, 0]])
    np.testing.assert_allclose(along_x, along_z)


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e6, 0), (10, 1e6)])
def test_units_offset_order_and_repeats_do_not_matter(scale, offset):
    cloud, features = running_chair().vertices, FeatureMatrix(derivatives="xyz")
    shuffled = np.random.default_rng(0).permutation(np.vstack([cloud, cloud[:500]]))
    same, other = features.transform([cloud, shuffled * scale + offset])
    np.testing.assert_allclose(same, other, atol=1e-6)


@pytest.mark.parametrize("cloud", [[[1, 2, 3]], [[0, 0, 0], [0, 0, 1]], ring(1, 0)])
def test_flat_and_tiny_clouds_have_finite_features(cloud):
    F = FeatureMatrix(derivatives="xyz").transform_one(cloud)
    assert F.shape == (20, 5) and np.isfinite(F).all() and F[0, 0] == 1


def test_the_distance_is_the_formula_of_section_7_2():
    rng, weights = np.random.default_rng(0), (0.3, 2, 0.7)
    F = rng.random((12, 6, 3))
    F[:, :, 0] = rng.integers(0, 5, (12, 6))
    for (i, j), distance in np.ndenumerate(feature_distances(F[:5], F, weights)):
        pairs = zip(F[i, :, 0], F[j, :, 0], strict=True)
        N = np.linalg.norm([abs(a - b) if a and b else 1 for a, b in pairs])
        others = np.linalg.norm(F[i, :, 1:] - F[j, :, 1:], axis=0)
        assert distance == pytest.approx(np.dot(weights, [N, *others]))


def test_the_distance_is_no_metric():
    F = np.array([[[1.0, 0]], [[0, 0]], [[5, 0]]])
    D = feature_distances(F, F, (1, 1))
    assert D[0, 2] > D[0, 1] + D[1, 2] and D[1, 1] == 1


def test_neighbours_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    F, y = rng.random((400, 4, 2)), rng.integers(0, 2, 100)  # Two classes cannot tie.
    F[:, :, 0] = rng.integers(0, 4, (400, 4))
    D, X = feature_distances(F, F[:100], (1, 3)), F.reshape(400, 8)
    expected = KNeighborsClassifier(5, metric="precomputed").fit(D[:100], y).predict(D[100:])
    predicted = FeatureMatrixNeighbors((1, 3)).fit(X[:100], y).predict(X[100:])
    assert predicted.tolist() == expected.tolist()


def test_a_tied_vote_goes_to_the_nearer_class():
    model = FeatureMatrixNeighbors().fit([[1, S] for S in range(5)], list("cbaab"))
    assert model.predict([[1, 0], [1, 2]]).tolist() == ["b", "a"]


def test_a_pipeline_tells_cones_from_funnels():
    radii = np.sort(np.random.default_rng(0).uniform([0.1, 0.6], [0.4, 1], (30, 2)))
    radii[::2] = radii[::2, ::-1]
    clouds = [np.vstack([ring(bottom, 0), ring(top, 1)]) for bottom, top in radii]
    pipeline = make_pipeline(FeatureMatrix(2, radius=2), FeatureMatrixNeighbors())
    assert cross_val_score(pipeline, clouds, ["cone", "funnel"] * 15, cv=3).tolist() == [1, 1, 1]


def test_mistakes_get_a_clear_error():
    X = FeatureMatrix(derivatives="z").transform([running_chair().vertices] * 5)
    with pytest.raises(ValueError, match="one weight for N"):
        FeatureMatrixNeighbors((1, 1)).fit(X, list("aabbb"))
    with pytest.raises(ValueError, match="5 neighbours among 2"):
        FeatureMatrixNeighbors((1, 1, 1)).fit(X[:2], list("ab"))
    with pytest.raises(ValueError, match="not 'w'"):
        FeatureMatrix(derivatives="w").transform_one(np.eye(3))
    with pytest.raises(ValueError, match=r"\(n, 3\)"):
        FeatureMatrix().transform([np.eye(2)])
