"""What no function of a cloud may depend on: its units, position, order, repeats or array type."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from geoclass import AlphaComplex, FeatureMatrix, GeometricClassifier, principal_curvatures
from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import distinct_points, normalize, sample_surface
from geoclass.data.solids import sphere
from geoclass.features import selections
from geoclass.features.geometric import GeometricFeatures
from geoclass.features.measurements import measure
from geoclass.features.neighbors import FeatureMatrixNeighbors
from geoclass.features.orders import hull_layers, point_orders
from geoclass.features.upright import Upright
from geoclass.features.whole_shape import WholeShape
from geoclass.geometry.boundary import boundary_curves
from geoclass.geometry.curves import spline_curvature
from geoclass.geometry.grouping import ball_groups, farthest_points
from geoclass.geometry.hausdorff import hausdorff_distance
from geoclass.geometry.level_sets import level_sets
from geoclass.geometry.minkowski import curvature_measures
from geoclass.geometry.planes import local_planes
from geoclass.geometry.standing import standing_scores
from geoclass.geometry.surfaces import normals
from geoclass.geometry.symmetry import mirror_errors, own_shuffle, thinned

pytestmark = pytest.mark.filterwarnings("error")


def grid(*sides):
    return np.indices(sides).reshape(3, -1).T.astype(float)


TURN = Rotation.random(rng=1).as_matrix()
CIRCLE = 2 * np.array([[np.cos(a), np.sin(a), 0] for a in np.arange(24) * np.pi / 12])
CUBE = grid(7, 7, 7) - 3
CLOUDS = {
    "random": 4 * np.random.default_rng(0).random((60, 3)),
    "grid": grid(5, 4, 3),
    "turned grid": grid(4, 4, 4) @ TURN,
    "plane": grid(5, 1, 6),
    "tilted plane": grid(6, 5, 1) @ TURN,
    "line": grid(1, 1, 9),
    "tilted line": grid(9, 1, 1) @ TURN,
    "circle": CIRCLE,
    "tilted circle": CIRCLE @ TURN,
    "sphere": CUBE[(CUBE**2).sum(axis=1) == 9],  # Its points are of two kinds.
    "one": np.array([[1.0, 2, 3]]),
    "two": np.array([[0.0, 0, 0], [1, 2, 2]]),
    "three": np.eye(3),
    "square": grid(2, 2, 1),
    "tetrahedron": np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]),
}
RADII = np.sqrt([0, 0.1, 1 / 4, 2 / 4, 3 / 4, 1, 3, 4, 9, np.inf])  # Nearly all are critical.


def awkward(points):
    view = np.asfortranarray(points.repeat(2, axis=1))[:, ::2]
    view.flags.writeable = False
    return view


def moved(scale, offset=0):
    return lambda P: (scale * P + offset, scale, np.arange(len(P)))


def listed(rows_of):
    return lambda P: (P[rows_of(len(P))], 1, rows_of(len(P)))


def typed(convert):
    return lambda P: (convert(P), 1, np.arange(len(P)))


# Each returns the changed cloud, its unit of length, and which old point each of its rows is.
CHANGES = {
    "shrunk": moved(1e-6),
    "enlarged": moved(1e6),
    "far away": moved(0.3, 1e6),
    "shuffled": listed(lambda n: np.random.default_rng(0).permutation(n)),
    "repeated": listed(lambda n: np.r_[:n, : n // 2, 0, 0]),
    "list": typed(np.ndarray.tolist),
    "read-only view": typed(awkward),
    "float32": typed(lambda P: P.astype(np.float32)),
    "int8": typed(lambda P: P.astype(np.int8)),
}


def each(values, old):
    """One value for each old point."""
    return values[np.unique(old, return_index=True)[1]]


def among(rows, old):
    """Which of the old points these rows are."""
    return np.isin(np.unique(old), old[rows])


def flat(blocks):
    return np.concatenate([np.ravel(block) for block in blocks])


def shapes(P, unit, old):
    whole = AlphaComplex(P)
    same = (whole.points[:, None] == whole.points).all(axis=2)  # A vertex goes by its first row.
    facts = [
        (
            s.measure / unit**whole.dimension,
            s.n_components,
            *among(same[s.boundary_points].any(axis=0), old),
        )
        for s in map(whole.at, unit * RADII)
    ]
    return np.column_stack([facts, whole.betti_curves(unit * RADII)])


def outlines(P, unit, old):
    whole = AlphaComplex(np.array(P)[:, :2])
    curves = [c for radius in unit * RADII[2:5] for c in boundary_curves(whole.at(radius))]
    return np.sort(np.arctan(unit * flat(spline_curvature(whole.points[c]) for c in curves)))


def selected(kind):
    return lambda P, unit, old: among(kind(2 * unit, 3, min_points=3).fit([P]).select(P), old)


def ordered(P, unit, old):
    orders = point_orders(P, min(old.max() + 1, 20), radius=2 * unit, n_levels=3)
    return old[flat(orders.values())]


def stood(P, unit, old):
    """Up to a symmetry of the cloud, and turning a flat one over."""
    return np.sort(np.ptp(upright().transform([P])[0], axis=0))


@cache
def upright():
    return Upright().fit([CLOUDS["random"] ** power for power in (1, 2, 3, 4)], list("aabb"))


FUNCTIONS = {
    "3D alpha shapes": shapes,
    "2D alpha shapes": lambda P, unit, old: shapes(np.array(P)[:, :2], unit, old),
    "principal curvatures": lambda P, unit, old: unit * each(principal_curvatures(P), old),
    "feature matrix": lambda P, unit, old: FeatureMatrix(4, 0.3, "xyz").transform_one(P),
    "geometric": lambda P, unit, old: flat(GeometricFeatures().transform_one(P).values()),
    "whole shape": lambda P, unit, old: flat(WholeShape(20).transform_one(P).values()),
    "normalize": lambda P, unit, old: each(normalize(P), old),
    "distinct": lambda P, unit, old: len(distinct_points(P)),
    "measurements": lambda P, unit, old: measure(P),
    "level sets": lambda P, unit, old: [among(rows, old) for rows in level_sets(P, 4)],
    "outlines": outlines,
    "normals": lambda P, unit, old: each(normals(P), old),
    "planes": lambda P, unit, old: (
        each(np.hstack(local_planes(P)) / np.repeat([1, unit**2], 3), old) ** 2
    ),
    "Minkowski": lambda P, unit, old: (
        curvature_measures(AlphaComplex(P), unit * RADII).sum(axis=2)
        / float(unit) ** np.array([3, 2, 1, 0])
    ),
    "Hausdorff": lambda P, unit, old: hausdorff_distance(P, np.array(P)[old == 0]) / unit,
    "mirrors": lambda P, unit, old: mirror_errors(P, TURN) / unit,
    "few probes": lambda P, unit, old: mirror_errors(P, TURN, n_probes=3) / unit,
    "standing": lambda P, unit, old: standing_scores(P),
    "upright": stood,
    "voxels": lambda P, unit, old: among(selections.VoxelSelection(2).select(P), old),
    "alpha": lambda P, unit, old: among(selections.AlphaSelection(unit, 3).select(P), old),
    "2D curvature": selected(selections.CurveCurvatureSelection),
    "3D curvature": selected(selections.SurfaceCurvatureSelection),
    "hull layers": lambda P, unit, old: each(hull_layers(P), old),
    "balls": lambda P, unit, old: among(ball_groups(P, [old.argmin()], 2 * unit, 200)[0], old),
    "farthest": lambda P, unit, old: old[farthest_points(P, old.max() + 1)],
    "orders": ordered,
}
# The first two are defined by the order of the rows. The rest have no axes of their own.
EXCEPTIONS = {("farthest", "shuffled"), ("orders", "shuffled")}
EXCEPTIONS |= {("upright", cloud) for cloud in ("circle", "tilted circle", "sphere", "three")}


@pytest.mark.parametrize("cloud", CLOUDS)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_change_of_form_changes_a_result(name, cloud):
    function, P = FUNCTIONS[name], CLOUDS[cloud]
    expected = np.array(function(P, 1, np.arange(len(P))), dtype=float)
    assert np.isfinite(expected).all()
    for how, change in CHANGES.items():
        changed = change(P)
        is_lossy = how in ("float32", "int8") and not np.array_equal(changed[0], P)
        if not is_lossy and not {(name, how), (name, cloud)} & EXCEPTIONS:
            # Some features are roots of numbers near 0, which magnifies the offset's rounding.
            tolerance = 1e-3 if name in ("geometric", "whole shape") else 1e-6
            found = np.array(function(*changed), dtype=float)
            np.testing.assert_allclose(found, expected, rtol=1e-6, atol=tolerance, err_msg=how)


CHAIR = sample_surface(running_chair(), 2500, seed=0)
BALL = grid(21, 21, 21) - 10
# Only some of their points are probed. In all but the first, distances from the mean tie.
LARGE = {
    "chair": CHAIR,
    "mirrored chair": np.vstack([CHAIR[:600], CHAIR[:600] * (-1, 1, 1)]),
    "stairs": np.array([p for p in grid(8, 11, 9) if p[2] <= p[1] // 3 * 2 + p[0] // 6]),
    "block": grid(6, 7, 9),
    "large sphere": BALL[(BALL**2).sum(axis=1) == 101],
}


@pytest.mark.parametrize("how", ["shrunk", "enlarged", "far away", "shuffled", "repeated"])
@pytest.mark.parametrize("cloud", LARGE)
def test_no_change_of_form_changes_the_probes(cloud, how):
    P = LARGE[cloud]
    Q, unit, _ = CHANGES[how](P)
    before, after = own_shuffle(P), own_shuffle(Q)
    assert sorted(before.tolist()) == sorted(P.tolist())
    np.testing.assert_allclose((after - after[0]) / unit, before - before[0], atol=1e-6)
    np.testing.assert_allclose(mirror_errors(Q, TURN) / unit, mirror_errors(P, TURN), atol=1e-6)
    np.testing.assert_allclose(standing_scores(Q), standing_scores(P), atol=1e-6)


@pytest.mark.parametrize("cloud", LARGE)
def test_a_turn_changes_the_probes_only_by_a_symmetry(cloud):
    before, after = own_shuffle(LARGE[cloud]), own_shuffle(LARGE[cloud][::-1] @ TURN)
    np.testing.assert_allclose(pdist(after[:200]), pdist(before[:200]), atol=1e-9)


@pytest.mark.parametrize("cloud", LARGE)
def test_the_probes_are_as_fair_as_a_random_draw(cloud):
    P = LARGE[cloud]
    for n in (64, 96, 128):
        bias = thinned(own_shuffle(P), n).mean(axis=0) - P.mean(axis=0)
        assert (np.abs(bias) < 3 * P.std(axis=0) / np.sqrt(n)).all()


@pytest.mark.parametrize("cloud", [*LARGE, *CLOUDS])
def test_no_order_or_repeat_changes_how_a_cloud_is_stood_up(cloud):
    P = (CLOUDS | LARGE)[cloud]
    placed = upright().place([P, CHANGES["shuffled"](P)[0], CHANGES["repeated"](P)[0]])
    np.testing.assert_allclose(placed.rotations, placed.rotations[[0, 0, 0]], atol=1e-9)


@pytest.mark.parametrize("cloud", ["chair", "stairs"])
def test_a_cloud_without_symmetry_stands_alike_whatever_is_done_to_it(cloud):
    P = LARGE[cloud]
    before, after = upright().transform([P, 0.3 * P[::-1] @ TURN + 1e6])
    np.testing.assert_allclose(after[::-1], before, atol=1e-6)


@pytest.mark.parametrize("n_points", [20, 1024])
@pytest.mark.parametrize("cloud", [*CLOUDS.values(), np.delete(CUBE, [66, -67], axis=0)])
def test_no_turn_or_reflection_changes_the_whole_shape_even_at_ties(cloud, n_points):
    before, after = (WholeShape(n_points).transform_one(P) for P in (cloud, -cloud[::-1] @ TURN))
    np.testing.assert_allclose(flat(after.values()), flat(before.values()), atol=1e-5)


@pytest.mark.parametrize("how", ["shrunk", "enlarged", "far away", "shuffled", "repeated"])
def test_the_classifiers_agree_with_themselves(how):
    # Boxes are symmetric, so the block of centres holds nothing but rounding.
    boxes = [grid(5, 5, 5) * (1, 1 + i / 9, height) for height in (0.3, 3) for i in range(4)]
    changed, labels = [CHANGES[how](box)[0] for box in boxes], ["slab"] * 4 + ["post"] * 4
    first, second = (GeometricClassifier().fit(X, labels) for X in (boxes, changed))
    expected = first.predict_proba(boxes)
    for model, X in ((first, changed), (second, boxes)):
        assert model.predict(X).tolist() == labels
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-2)
    F, G = (FeatureMatrix(4, 1).transform(X) for X in (boxes, changed))
    assert FeatureMatrixNeighbors(n_neighbors=3).fit(F, labels).predict(G).tolist() == labels


@pytest.mark.parametrize("cloud", ["plane", "tilted plane", "line", "tilted line", "tilted circle"])
def test_flat_clouds_have_no_curvature_and_one_side(cloud):
    P = CLOUDS[cloud] + 1e6
    N = normals(P)
    np.testing.assert_allclose(principal_curvatures(P), 0, atol=1e-6)
    np.testing.assert_allclose(N @ (P - P[0]).T, 0, atol=1e-6)
    np.testing.assert_allclose(N @ N[0], 1)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_globe_whose_poles_and_seam_repeat_up_to_rounding_is_a_sphere(offset):
    u, v = np.indices((49, 25)).reshape(2, -1) * np.pi / 24
    globe = np.column_stack([np.cos(u) * np.sin(v), np.sin(u) * np.sin(v), np.cos(v)])
    np.testing.assert_allclose(principal_curvatures(2 * globe + offset, 60), 0.5, rtol=0.1)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_grid_has_the_totals_of_its_box_from_the_critical_radius_on(offset):
    whole = AlphaComplex(grid(5, 4, 3) @ TURN + offset)
    totals = curvature_measures(whole, [0.75**0.5, np.inf]).sum(axis=2)
    np.testing.assert_allclose(totals, [[24, 52, 9 * np.pi, 4 * np.pi]] * 2, rtol=1e-6)


@pytest.mark.parametrize("points", [[[1, 2, 3], [4, 5]], [["a", "b", "c"]], [[1j, 0, 0]], sphere()])
def test_what_is_no_array_of_real_numbers_is_refused(points):
    with pytest.raises(ValueError, match="rows of real numbers"):
        AlphaComplex(points)
