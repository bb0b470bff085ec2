"""Alpha complexes, alpha shapes and the feature matrix."""

from functools import partial

import gudhi
import numpy as np
import shapely
from alphashape import alphashape
from race import Peer, Race, job
from scipy.spatial import KDTree

from geoclass import AlphaComplex, FeatureMatrix
from geoclass.data.sampling import distinct_points, normalize
from geoclass.geometry.delaunay import TOLERANCE
from geoclass.geometry.level_sets import level_sets, project


def by_gudhi(points, precision):
    return gudhi.AlphaComplex(points=points, precision=precision).create_simplex_tree()


def same_simplices(ours, tree):
    """Count the simplices of each dimension at three radii, about the spacing of the points.

    A flat cell has no one radius, and the points of a flat side make a few. Hence the slack.
    """
    for radius in np.array([2.0, 0.7, 0.3]) / np.sqrt(len(ours.points)):
        tree.prune_above_filtration(radius**2)
        counts = [len(ours.arrivals(k, radius)[0]) for k in range(tree.dimension() + 1)]
        if not np.allclose(counts, tree.num_simplices_by_dimension(), rtol=1e-3, atol=2):
            return False
    return True


def complexes(series, clouds):
    for S in clouds:
        peers = {
            "GUDHI": Peer(partial(by_gudhi, S, "safe"), same_simplices, target=2),
            "GUDHI fast": Peer(partial(by_gudhi, S, "fast"), same_simplices),
        }
        yield Race(series, len(S), "points", partial(AlphaComplex, S), peers)


SIZES = (1000, 10_000, 100_000)


@job("Alpha complex in 2D")
def plane(inputs):
    yield from complexes("uniform", (inputs.rng().random((n, 2)) for n in SIZES))
    yield from complexes("a surface from above", (from_above(inputs, n) for n in SIZES))


@job("Alpha complex in 3D")
def space(inputs):
    yield from complexes("uniform", (inputs.rng().random((n, 3)) for n in SIZES))
    yield from complexes("a surface", (inputs.clouds(n)[0] for n in SIZES))


def from_above(inputs, n):
    """Walls crowd their points on to lines. Drop those that we would merge, and GUDHI not."""
    S = project(inputs.clouds(n)[0], axis=2)
    close = KDTree(S).query_pairs(2 * TOLERANCE, output_type="ndarray")
    return np.delete(S, close[:, 1], axis=0)


def our_shapes(points, radii):
    alpha_complex = AlphaComplex(points)
    shapes = [alpha_complex.at(radius) for radius in radii]
    return [(s, s.measure, s.n_components, s.boundary(1)) for s in shapes]


def their_shapes(points, radii):
    return [alphashape(points, 1 / radius) for radius in radii]


def filled_area(shape):
    """The area within a 2D shape's outlines, for `alphashape` fills every hole."""
    edges = shapely.linestrings(shape.points[shape.regular(1)])
    return shapely.polygonize(edges).area


def same_areas(ours, theirs):
    return np.allclose([filled_area(shape) for shape, *_ in ours], shapely.area(theirs))


@job("Alpha shapes in 2D")
def shapes(inputs):
    for series, radii, target, sizes in (
        ("one radius", [0.1], 15, (200, 2000, 20_000)),
        ("fifty radii", np.geomspace(0.02, 1, 50), 200, (100, 1000)),
    ):
        for n in sizes:
            S = from_above(inputs, n)
            peer = Peer(partial(their_shapes, S, radii), same_areas, target)
            yield Race(series, n, "points", partial(our_shapes, S, radii), {"alphashape": peer})


LEVELS, RADIUS = 7, 2.0  # As in the row feature-matrix.


def their_matrix(cloud):
    cloud = normalize(cloud)
    slabs = [np.unique(project(cloud[slab], 2), axis=0) for slab in level_sets(cloud, LEVELS)]
    shapes = [alphashape(S, 1 / RADIUS) if is_spread(S) else shapely.Polygon() for S in slabs]
    return np.column_stack([shapely.get_num_geometries(shapes), shapely.area(shapes)])


def is_spread(S):
    """`alphashape` fails on points in a line, and takes three for a triangle of any size."""
    return len(S) > 3 and np.linalg.matrix_rank(S - S[0], tol=1e-6) == 2


def same_matrices(ours, theirs):
    """Compare the areas. The peer leaves lone points and edges out of its count of clusters."""
    return np.isclose(np.array(ours)[..., 1], np.array(theirs)[..., 1], atol=1e-4).mean() >= 0.9


@job("Feature matrices")
def feature_matrix(inputs):
    def race(series, clouds):
        ours = FeatureMatrix(LEVELS, RADIUS).transform_one
        peer = Peer(lambda: [*map(their_matrix, clouds)], same_matrices, target=20)
        size = round(np.mean([len(cloud) for cloud in clouds]))
        return Race(series, size, "points", lambda: [*map(ours, clouds)], {"alphashape": peer})

    for n in (200, 2048, 20_480):
        yield race("three surfaces", inputs.clouds(n, 3))
    yield race("ten meshes' vertices", [distinct_points(m.vertices) for m in inputs.meshes(10)])
