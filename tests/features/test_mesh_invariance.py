"""What is made of a mesh depends on its surface, and not on how a file happened to list it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from geoclass.data.areas import face_areas, surface
from geoclass.data.furniture.primitives import box
from geoclass.data.sampling import normalize, normalize_shape, sample_surface
from geoclass.data.shape import Shape
from geoclass.data.solids import cube, sheet, sphere
from geoclass.data.thinning import cloud_of
from geoclass.features.descriptors import EigenFisher, heat_shape_descriptor
from geoclass.features.edges import EdgeFeatures
from geoclass.features.faces import face_features
from geoclass.features.grids import Occupancy
from geoclass.features.patches import GeodesicPatches
from geoclass.features.pictures import Panorama, ShadedViews
from geoclass.features.relations import relations
from geoclass.features.remeshing import Remesh
from geoclass.geometry.decimation import decimate
from geoclass.geometry.frames import find_frame
from geoclass.geometry.intrinsic import angle_defects
from geoclass.geometry.laplacian import spectrum
from geoclass.geometry.panorama import panorama
from geoclass.geometry.scans import FREE, SURFACE, UNKNOWN, scan
from geoclass.geometry.shading import shaded_picture
from geoclass.geometry.stitching import stitch
from geoclass.geometry.subdivision import subdivide
from geoclass.geometry.views import depth_picture
from geoclass.geometry.voxels import occupancy, voxel_mesh

TETRAHEDRON = Shape(np.eye(4, 3), [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
CLOSED = {
    "tetrahedron": TETRAHEDRON,
    "box": Shape(*box((4, 2, 1), cell=1.1)),
    "steps": voxel_mesh(np.indices((3, 3, 3)).sum(axis=0) < 4),
    "sphere": sphere(1),
    "needle": Shape(TETRAHEDRON.vertices * [1, 0.002, 0.001], TETRAHEDRON.faces),
}
MESHES = CLOSED | {
    "triangle": Shape(np.eye(3), [[0, 1, 2]]),
    "plate": sheet(*np.mgrid[:4, :3], 0),
    "wall": sheet(np.arange(3)[:, None], 0, np.arange(5)),
}


def with_junk(mesh):
    """Add faces that name a vertex twice, or are collinear but for rounding, and reach far out."""
    (a, b, _), n = mesh.faces[0], len(mesh.vertices)
    far = mesh.vertices[a] + np.outer([7.1, 23.3], [0.1, 0.7, 0.3])
    return Shape([*mesh.vertices, *far], [*mesh.faces, [a, n, n + 1], [a, b, b], [n, n, n]])


def renumbered(mesh):
    order = np.random.default_rng(0).permutation(len(mesh.vertices))
    return Shape(mesh.vertices[order], order.argsort()[mesh.faces])


def there_and_back(mesh):
    turn = Rotation.from_rotvec([1, 2, 3])
    return Shape(turn.inv().apply(turn.apply(mesh.vertices)), mesh.faces)


CHANGES = {
    "tiny": lambda m: Shape(1e-6 * m.vertices, m.faces),
    "huge": lambda m: Shape(1e6 * m.vertices, m.faces),
    "far": lambda m: Shape(m.vertices + np.array([1e6, -1e6, 1e6]) / 0.97, m.faces),
    "rounded": there_and_back,
    "unused": lambda m: Shape([[50, 60, 70], *m.vertices, *m.vertices], m.faces + 1),
    "soup": lambda m: Shape(m.vertices[m.faces.ravel()], np.arange(m.faces.size).reshape(-1, 3)),
    "junk": with_junk,
    "far junk": lambda m: CHANGES["far"](with_junk(m)),
    "vertex order": renumbered,
    "face order": lambda m: Shape(m.vertices, np.roll(m.faces[::-1], 1, axis=1)),
    "two-sided": lambda m: Shape(m.vertices, [*m.faces, *m.faces[:, ::-1]]),
    "one face twice": lambda m: Shape(m.vertices, [*m.faces, m.faces[0]]),
}
OF_FACES = ("face order", "two-sided", "one face twice")


def unordered(rows):
    return np.sort(np.reshape(rows, (len(rows), -1)).astype(float), axis=0)


def on_patches(mesh):
    signals, _, corners, weights = GeodesicPatches(n_rays=7).transform_one(mesh)
    return unordered((signals[corners, 0] * (weights / 255)).sum(axis=-1))


def cut_down(mesh):
    coarse = decimate(mesh, 30)
    return (coarse.vertices[coarse.faces] - coarse.vertices.mean(axis=0)) / size(coarse)


def size(mesh):
    return np.ptp(surface(mesh).vertices, axis=0).max()


def real_rows(tables):
    return tables[tables.any(axis=(1, 2))]


# For each representation: how it is made, its tolerance, and the changes that it may notice.
REPRESENTATIONS = {
    "sample": (lambda m: normalize(sample_surface(m, 50, 0)), 1e-8, OF_FACES),
    "cloud": (lambda m: cloud_of(m, 50), 1e-8, OF_FACES),
    "voxels": (Occupancy(12, 1).transform_one, 0, ()),
    "solid": (Occupancy(9, 0, solid=True).transform_one, 0, ()),
    "scan": (lambda m: scan(Occupancy(9, 0).place(m), 6, 0, 0), 0, ()),
    "depth": (lambda m: depth_picture(normalize_shape(m), 15, 90, 0), 1e-7, ()),
    "views": (ShadedViews(8, 15).transform_one, 1, ()),
    "panorama": (Panorama(6, 10).transform_one, 1, ()),
    "remesh": (lambda m: Remesh(20).transform_one(m).vertices, 0, ()),
    "subdivision": (lambda m: Occupancy(8, 0).transform_one(subdivide(m)), 0, ()),
    "decimation": (lambda m: unordered(cut_down(m).reshape(-1, 3)), 1e-5, ()),
    "edges": (lambda m: unordered(EdgeFeatures().transform_one(m).features), 1e-4, ()),
    "signals": (lambda m: unordered(GeodesicPatches().transform_one(m).signals), 5e-3, ()),
    "patches": (on_patches, 0.02, ("face order",)),
    "heat": (heat_shape_descriptor, 1e-5, ()),
    "spectrum": (lambda m: spectrum(m, 3)[0] * size(m) ** 2, 1e-4, ("soup", "one face twice")),
    "defects": (lambda m: unordered(angle_defects(stitch(m))), 1e-6, ()),
    "faces": (lambda m: real_rows(face_features(m)), 1e-4, OF_FACES),
    "rays": (lambda m: unordered(real_rows(face_features(m))[:, :9]), 1e-4, OF_FACES[1:]),
    "relations": (relations, 0, ()),
}
CASES = [
    (name, mesh)
    for name in REPRESENTATIONS
    for mesh in {"decimation": CLOSED, "edges": CLOSED, "remesh": ["needle"]}.get(name, MESHES)
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "mesh"), CASES)
def test_only_the_surface_matters(name, mesh):
    represent, tolerance, noticed = REPRESENTATIONS[name]
    expected = np.asarray(represent(MESHES[mesh]), dtype=float)
    assert expected.size and np.isfinite(expected).all()
    for change in sorted(CHANGES.keys() - noticed):
        found = represent(CHANGES[change](MESHES[mesh]))
        assert_allclose(found, expected, rtol=1e-5, atol=tolerance, err_msg=change)


@pytest.mark.parametrize("change", CHANGES)
def test_a_sample_has_the_same_law_but_a_repeated_face_weighs_twice(change):
    mesh = CHANGES[change](TETRAHEDRON)
    points = sample_surface(normalize_shape(mesh), 20_000, 0)
    is_slanted = (points > points.min(axis=0) + 1e-7).all(axis=1)
    slanted = np.sqrt(3) * (2 if change == "one face twice" else 1)
    assert is_slanted.mean() == pytest.approx(slanted / (slanted + 3), abs=0.012)


@pytest.mark.parametrize("change", ["tiny", "huge", "far", "rounded", "junk", "soup"])
def test_a_line_has_no_area_to_sample_and_a_needle_has(change):
    line = np.outer([0.1, 0.7, 2.3], [0.3, 0.7, 1.1])
    wire = CHANGES[change](Shape(line, [[0, 1, 2]]))
    assert not face_areas(wire).any()
    for shape in (wire, normalize_shape(wire)):
        with pytest.raises(ValueError, match="zero area"):
            sample_surface(shape, 5, 0)
    needle = CHANGES[change](Shape(line + np.diag([0, 1e-7, 0]), [[0, 1, 2]]))
    assert np.ptp(cloud_of(needle, 50), axis=0).min() > 0.3


@pytest.mark.parametrize("change", ["unused", "junk", "soup", "rounded", "face order"])
def test_a_box_on_the_voxels_walls_is_seen_in_its_own_frame(change):
    mesh, walls = CHANGES[change](cube()), np.zeros((8, 8, 8), dtype=bool)
    walls[2:7, 2:7, 2:7], walls[3:6, 3:6, 3:6] = True, False  # A wall goes to the upper voxel.
    assert_array_equal(occupancy(mesh, 8), walls)
    assert scan(mesh, 8, elevation=90)[4, 4].tolist() == [UNKNOWN] * 6 + [SURFACE, FREE]
    assert scan(mesh, 8, elevation=-90)[4, 4].tolist() == [FREE] * 2 + [SURFACE] + [UNKNOWN] * 5
    assert_allclose(depth_picture(mesh, 4, 0, 0), np.pad(np.full((2, 2), 0.75), 1), atol=1e-9)
    assert_allclose(panorama(mesh, 3, 4, samples=1), np.sqrt(0.5))
    assert_allclose(shaded_picture(mesh, 9), shaded_picture(cube(), 9), atol=1e-9)


@pytest.mark.parametrize("axes", [[0, 1, 2], [2, 1, 0]])
def test_a_ray_that_meets_an_edge_ignores_the_order_of_the_faces(axes):
    fold = np.array([[0, 0, -0.5], [0, 0, 0.5], [-0.5, 0.1, 0], [0.3, 0.7, 0]])[:, axes]
    orders = [[0, 1, 2], [0, 1, 3]], [[0, 1, 3], [0, 1, 2]]
    assert_allclose(*(shaded_picture(Shape(fold, f), 9, -90, 0, samples=1) for f in orders))


def test_a_normalised_shape_keeps_its_centre_when_it_is_turned():
    mesh = normalize_shape(MESHES["steps"])
    turned = Shape(Rotation.from_euler("z", np.pi / 4).apply(mesh.vertices), mesh.faces)
    before, after = Panorama(4, 8).transform([mesh, turned])
    assert_array_equal(np.roll(before, 1, axis=1), after)


def test_stitching_spares_closed_solids_that_touch_and_flat_faces_that_close_them():
    one = cube()
    pair = Shape([*one.vertices, *one.vertices + np.eye(3)[0]], [*one.faces, *one.faces + 8])
    assert_array_equal(stitch(pair).faces, pair.faces)
    faces = [[0, 4, 2], [4, 1, 2], [0, 1, 4], *TETRAHEDRON.faces[1:]]
    capped = Shape([*TETRAHEDRON.vertices, [0.5, 0.5, 0]], faces)
    assert_allclose(np.sum(angle_defects(stitch(normalize_shape(capped)))), 4 * np.pi)


CLOUDS = {f"{n} points": np.random.default_rng(0).normal(size=(n, 3)) for n in range(1, 5)} | {
    "line": np.outer(np.arange(9), [1, 2, 3]),
    "plane": MESHES["plate"].vertices,
    "grid": np.mgrid[:6, :5, :4].reshape(3, -1).T,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cloud", CLOUDS.values(), ids=CLOUDS)
def test_a_bare_cloud_has_one_grid_and_one_box(cloud):
    def sides(S):
        return np.sort(np.ptp(S @ find_frame(S).T, axis=0)) / (np.ptp(S, axis=0).max() or 1)

    read = Occupancy(12, 1).transform_one
    assert read(Shape(cloud)).sum() == len(cloud)
    for same in (1e-6 * cloud, 1e6 * cloud, cloud + 1e6, cloud[::-1], [*cloud, *[cloud[0]] * 9]):
        assert_array_equal(read(Shape(same)), read(Shape(cloud)))
        assert_allclose(sides(np.array(same)), sides(cloud), atol=0.005)


@pytest.mark.parametrize("copies", [1, 3])
def test_classes_that_do_not_vary_still_get_fisher_shapes(copies):
    classes = np.tile(np.arange(4), copies)
    X = np.random.default_rng(0).random((4, 20))[classes]
    found = EigenFisher().fit_transform(X, classes)
    assert len(np.unique(found.round(6), axis=0)) == 4 and np.abs(found).max() < 100
