import itertools
import math

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull

from geoclass.geometry.alpha import AlphaComplex


def grid(n, d):
    return np.array(list(itertools.product(range(n), repeat=d)), dtype=float)


def rotation(d, seed):
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(d, d)))[0]


def ring(n, radius=1.0):
    angle = 2 * np.pi * np.arange(n) / n
    return radius * np.column_stack([np.cos(angle), np.sin(angle)])


def as_set(simplices):
    return set(map(tuple, simplices.tolist()))


def summary(shape):
    return shape.measure, shape.n_components, shape.euler_characteristic


def gudhi_radii(points):
    gudhi = pytest.importorskip("gudhi", reason="GUDHI has no wheel for this system")
    tree = gudhi.AlphaComplex(points=points, precision="exact").create_simplex_tree()
    return {tuple(simplex): math.sqrt(value) for simplex, value in tree.get_simplices()}


def assert_same_shapes_as_gudhi(points, radii):
    ours, distinct = AlphaComplex(points), np.unique(points, axis=0)
    entry, (n, d) = gudhi_radii(distinct), distinct.shape
    for radius in radii:
        present = [simplex for simplex, a in entry.items() if a <= radius]
        edges, cells = (
            np.array([s for s in present if len(s) == k], int).reshape(-1, k) for k in (2, d + 1)
        )
        volumes = np.linalg.det(distinct[cells[:, 1:]] - distinct[cells[:, :1]]) / math.factorial(d)
        n_components, _ = connected_components(coo_array((np.ones(len(edges)), edges.T), (n, n)))
        euler = sum((-1) ** (len(simplex) - 1) for simplex in present)
        assert summary(ours.at(radius)) == pytest.approx((abs(volumes).sum(), n_components, euler))


def is_exposed(points, simplex, alpha):
    """Definition 5.1: is some ball of radius alpha through the simplex's vertices empty?

    The centres lie on a sphere about μ, at right angles to the simplex. If any is clear of all the
    points, then so is one that touches as many more points as it takes to leave just two centres.
    """
    others = [i for i in range(len(points)) if i not in simplex]
    d = points.shape[1]
    for extra in itertools.combinations(others, d - len(simplex)):
        p = points[[*simplex, *extra]]
        edges = p[1:] - p[0]
        mu = np.linalg.lstsq(edges, (edges**2).sum(axis=1) / 2)[0]
        if mu @ mu < alpha**2:
            rise = np.sqrt(alpha**2 - mu @ mu) * np.linalg.svd(edges)[2][-1]
            for centre in (p[0] + mu + rise, p[0] + mu - rise):
                if np.linalg.norm(points - centre, axis=1).min() > alpha - 1e-9:
                    return True
    # Otherwise no centre touches enough points, as for a lone point; try a spread of centres.
    p = points[list(simplex)]
    edges = p[1:] - p[0]
    mu = np.linalg.pinv(edges) @ (edges**2).sum(axis=1) / 2
    if mu @ mu >= alpha**2:
        return False
    rise = np.random.default_rng(0).normal(size=(500, d))
    rise -= rise @ np.linalg.pinv(edges) @ edges
    rise *= np.sqrt(alpha**2 - mu @ mu) / np.linalg.norm(rise, axis=1, keepdims=True)
    clearance = np.linalg.norm(points - (p[0] + mu + rise)[:, None], axis=2).min(axis=1)
    return clearance.max() > alpha - 1e-9


@pytest.mark.parametrize(("d", "n"), [(2, 16), (3, 10)])
@pytest.mark.parametrize("alpha", [0.15, 0.3, 0.5, 3.0])
def test_boundary_is_the_exposed_simplices(d, n, alpha):
    points = np.random.default_rng(1).random((n, d))
    shape = AlphaComplex(points).at(alpha)
    for k in range(d):
        candidates = itertools.combinations(range(n), k + 1)
        assert as_set(shape.boundary(k)) == {s for s in candidates if is_exposed(points, s, alpha)}


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_entry_radii_are_gudhis_in_general_position(d, seed):
    points = 7 * np.random.default_rng(seed).normal(size=(150, d))
    alpha_complex, ours = AlphaComplex(points), {}
    for k in range(d + 1):
        simplices, sigma, a, s, b = alpha_complex.intervals(k)
        assert ((sigma <= a * (1 + 1e-12)) & (a <= s) & (s <= b)).all()
        ours.update(zip(map(tuple, simplices.tolist()), a, strict=True))
    assert ours == pytest.approx(gudhi_radii(points), rel=1e-9)


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("alpha", [0, 0.08, 0.2, np.inf])
def test_kinds_of_simplex_follow_from_their_cofaces(d, alpha):
    shape = AlphaComplex(np.random.default_rng(0).random((120, d))).at(alpha)
    present = [as_set(shape.boundary(k)) | as_set(shape.interior(k)) for k in range(d + 1)]
    for k in range(d):
        faces = [face for u in present[k + 1] for face in itertools.combinations(u, k + 1)]
        assert set(faces) <= present[k]
        assert as_set(shape.singular(k)) == present[k] - set(faces)
        assert as_set(shape.regular(k)) == as_set(shape.boundary(k)) & set(faces)
    assert as_set(shape.interior(d - 1)) == {face for face in faces if faces.count(face) == 2}
    assert shape.boundary(d).shape == (0, d + 1)
    assert shape.boundary_points.tolist() == sorted(shape.boundary(0).ravel())


@pytest.mark.parametrize("d", [2, 3])
def test_limits_are_the_points_and_their_convex_hull(d):
    points = np.random.default_rng(0).normal(size=(300, d))
    alpha_complex, hull = AlphaComplex(points), ConvexHull(points)
    assert summary(alpha_complex.at(0)) == (0, 300, 300)
    assert summary(alpha_complex.at(np.inf)) == pytest.approx((hull.volume, 1, 1))
    assert as_set(alpha_complex.at(np.inf).boundary(d - 1)) == as_set(np.sort(hull.simplices))


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("seed", range(10))
def test_uneven_lattices_with_gaps_and_repeats_agree_with_gudhi(d, seed):
    rng = np.random.default_rng(seed)
    ticks = rng.random((5, d)).round(2)
    points = np.take_along_axis(ticks, rng.integers(5, size=(rng.integers(5, 120), d)), axis=0)
    assert_same_shapes_as_gudhi(points, [0, *rng.random(8) / 2, 3, np.inf])


def test_cylinders_and_spheres_agree_with_gudhi():
    cylinder = np.array([[x, y, z] for x, y in ring(16) for z in (0, 0.3, 1)])
    cube = grid(11, 3) - 5
    sphere = cube[(cube**2).sum(axis=1) == 26] / 5
    for points in (cylinder, sphere, ring(40)):
        assert_same_shapes_as_gudhi(points, [0.1, 0.21, 0.3, 0.45, 0.9, 1.03, 1.2, np.inf])


@pytest.mark.parametrize("noise", [0, 1e-14, 1e-13, 1e-11, 1e-9, 1e-7])
@pytest.mark.parametrize("seed", range(3))
def test_a_rotated_and_rounded_grid_is_still_a_grid(noise, seed):
    points = grid(5, 3) @ rotation(3, seed) + np.random.default_rng(seed).normal(0, noise, (125, 3))
    alpha_complex = AlphaComplex(points)
    assert summary(alpha_complex.at(0.6)) == (0, 1, 125 - 300)  # The edges of the cubes.
    assert summary(alpha_complex.at(0.8)) == pytest.approx((0, 1, 1 + 64), abs=1e-4)  # Their faces.
    for radius in (0.9, 100, np.inf):
        assert summary(alpha_complex.at(radius)) == pytest.approx((64, 1, 1), rel=1e-5)
        assert len(alpha_complex.at(radius).boundary_points) == 125 - 27


@pytest.mark.parametrize("gap", [1e-16, 1e-10, 1e-7, 5e-7, 1e-6, 2e-6, 5e-6, 1e-4])
def test_noise_near_the_tolerance_opens_no_hole(gap):
    """Balls as large as the cloud have a star-shaped union, at every critical radius too."""
    for seed in range(30):
        rng = np.random.default_rng(seed)
        points = rng.integers(4, size=(150, 3)) / 3 * (np.arange(3) <= seed % 3)
        points = (points + gap * rng.integers(3, size=(150, 3))) @ rotation(3, seed)
        alpha_complex = AlphaComplex(points)
        radii = np.concatenate([alpha_complex.intervals(k).a for k in (2, 3)])
        assert (alpha_complex.betti_curves([2, np.inf, *radii[radii > 2]]) == [1, 0, 0]).all()


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_sphere_is_hollow_until_its_own_radius_and_then_solid(d, offset):
    points = np.random.default_rng(0).normal(size=(500, d))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    alpha_complex = AlphaComplex(points + offset)
    betti = alpha_complex.betti_curves([0.9, 1 - 1e-5, 1 - 1e-7, 1, 1 + 1e-7, np.inf])
    assert betti[:, -1].tolist() == [1, 1, 1, 0, 0, 0]
    assert (betti[:, :-1] == [1, 0][: d - 1]).all()
    assert alpha_complex.at(1).measure == pytest.approx(ConvexHull(points).volume)


def test_thousands_of_points_on_the_sides_of_a_rotated_box():
    rng = np.random.default_rng(0)
    points = rng.random((6000, 3))
    points[np.arange(6000), rng.integers(3, size=6000)] = rng.integers(2, size=6000)
    shape = AlphaComplex(points @ rotation(3, 0) + 100).at(np.inf)
    assert summary(shape) == pytest.approx((ConvexHull(points).volume, 1, 1))
    assert len(shape.boundary_points) == 6000


def test_holes_stay_holes():
    shape = AlphaComplex(np.vstack([ring(40, 1.0), ring(40, 1.2), [[5, 5]]])).at(0.3)
    area = 20 * np.sin(2 * np.pi / 40) * (1.2**2 - 1)
    assert summary(shape) == pytest.approx((area, 2, 1))
    assert (len(shape.regular(1)), shape.singular(0).tolist()) == (80, [[80]])

    cube = grid(7, 3)
    hollow = AlphaComplex(cube[abs(cube - 3).max(axis=1) >= 2]).at(0.9)
    assert (hollow.n_components, hollow.euler_characteristic) == (1, 2)


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1e6, 0), (0.3, 1e6)])
def test_units_offset_order_and_repeats_change_nothing_even_at_ties(d, scale, offset):
    rng = np.random.default_rng(0)
    points = rng.permutation(grid(6, d))[: 6**d * 3 // 4]
    source = rng.permutation(np.r_[: len(points), rng.integers(len(points), size=50)])
    plain, moved = AlphaComplex(points), AlphaComplex(points[source] * scale + offset)
    first = np.unique(source, return_index=True)[1]
    for radius in (0, 0.5, 0.5**0.5, 0.75**0.5, 1, 1.3, np.inf):
        expected, found = plain.at(radius), moved.at(radius * scale)
        assert found.measure / scale**d == pytest.approx(expected.measure)
        assert summary(found)[1:] == summary(expected)[1:]
        assert found.boundary_points.tolist() == sorted(first[expected.boundary_points])


def test_a_simplex_is_present_from_its_own_radius():
    square = AlphaComplex(grid(2, 2))
    assert summary(square.at(0.5)) == (0, 1, 0)
    assert summary(square.at(0.5**0.5)) == (1, 1, 1)
    assert summary(square.at(0.5**0.5 - 1e-6)) == (0, 1, 0)


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("n", range(5))
def test_clouds_of_up_to_four_points(d, n):
    points = np.random.default_rng(n).random((n, d))
    alpha_complex = AlphaComplex(np.vstack([points, points]))
    measure = ConvexHull(points).volume if n > d else 0
    assert summary(alpha_complex.at(np.inf)) == pytest.approx((measure, min(n, 1), min(n, 1)))
    assert summary(alpha_complex.at(0)) == (0, n, n)
    assert alpha_complex.at(0).boundary_points.tolist() == list(range(n))
    assert [alpha_complex.at(1).regular(k).shape[1] for k in range(d + 1)] == [*range(1, d + 2)]


@pytest.mark.parametrize("d", [2, 3])
def test_collinear_points_make_a_chain(d):
    shape = AlphaComplex(np.outer([3, 0, 1, 7, 4, 1], rotation(d, 0)[0])).at(1)
    assert summary(shape) == (0, 2, 2)
    assert as_set(shape.singular(1)) == {(1, 2), (0, 2), (0, 4)}
    assert shape.boundary_points.tolist() == [0, 1, 2, 3, 4]


def test_a_plane_in_space_is_its_plane_shape_and_all_boundary():
    points = np.random.default_rng(0).random((60, 2))
    plane, space = (AlphaComplex(p).at(0.12) for p in (points, points @ rotation(3, 0)[:2] + 5))
    assert summary(space) == (0, *summary(plane)[1:])
    assert as_set(space.singular(2)) == as_set(plane.interior(2))
    assert len(space.boundary_points) == 60
    assert not any(len(space.interior(k)) for k in range(4))


def test_bad_input():
    for points in ([1, 2, 3], np.zeros((5, 4)), []):
        with pytest.raises(ValueError, match="shape"):
            AlphaComplex(points)
    with pytest.raises(ValueError, match="finite"):
        AlphaComplex([[0, np.inf]])
    square = AlphaComplex(grid(2, 2))
    for radius in (-1, np.nan):
        with pytest.raises(ValueError, match="radius"):
            square.at(radius)
    for k in (-1, 3):
        with pytest.raises(ValueError, match="k must"):
            square.at(1).boundary(k)
