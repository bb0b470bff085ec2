import numpy as np
import pytest
import trimesh

from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import normalize_shape, sample_surface
from geoclass.data.shape import Shape
from geoclass.data.solids import cube, sphere, torus
from geoclass.features.remeshing import Remesh
from geoclass.geometry.decimation import decimate
from geoclass.geometry.hausdorff import hausdorff_distance
from geoclass.geometry.intrinsic import euler_characteristic, vertex_areas
from geoclass.geometry.remesh import remesh, wrap
from geoclass.geometry.subdivision import subdivide


def solid(mesh):
    """The mesh in trimesh, which must agree that it is closed and faces outwards."""
    other = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    assert other.is_volume
    return other


def two_cubes(size, shift):
    box = cube()
    vertices = np.vstack([box.vertices - 0.4, size * box.vertices + shift])
    return Shape(vertices, np.vstack([box.faces, box.faces + 8]))


@pytest.mark.parametrize(
    "shape",
    [
        normalize_shape(running_chair()),
        Shape(np.random.default_rng(0).uniform(-1, 1, (90, 3)), np.arange(90).reshape(-1, 3)),
        Shape([[-1, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2], [2, 1, 0], [0, 0, 1]]),
        Shape([[-1, 0, 0], [1, 0, 0], [0, 0, 0]], [[0, 1, 2]]),
        Shape([[0, 0, 0]], [[0, 0, 0]]),
    ],
    ids=["chair", "tangle", "sheet", "needle", "point"],
)
def test_any_triangles_become_one_closed_surface(shape):
    mesh = Remesh(300).transform_one(shape)
    other = solid(mesh)
    assert (len(mesh.faces), other.body_count) == (300, 1)
    assert other.face_angles.min() > np.radians(3)


def test_the_surface_stays_near_and_ignores_how_the_triangles_were_joined():
    ring = normalize_shape(torus())
    mesh = remesh(ring)
    assert euler_characteristic(mesh) == 0
    assert hausdorff_distance(*(sample_surface(m, 20_000, 0) for m in (ring, mesh))) < 0.1
    corners = np.random.default_rng(0).permuted(ring.faces, axis=1).ravel()
    soup = Shape(ring.vertices[corners], np.arange(len(corners)).reshape(-1, 3))
    assert np.array_equal(remesh(soup).vertices, mesh.vertices)


def test_what_is_enclosed_or_small_and_loose_is_lost_but_a_large_piece_is_joined():
    alone = remesh(two_cubes(1, -0.4))
    assert np.array_equal(remesh(two_cubes(0.8, -0.4)).vertices, alone.vertices)
    assert np.array_equal(remesh(two_cubes(0.1, 0.8)).vertices, alone.vertices)
    joined = remesh(two_cubes(0.7, [0.55, -0.4, -0.4]))
    assert solid(joined).body_count == 1 and np.ptp(joined.vertices[:, 0]) > 1.7


@pytest.mark.parametrize("n_faces", [20, 22, 32, 34, 500])
def test_far_corners_are_joined_and_the_last_grid_gives_a_mesh(n_faces):
    corners = Shape([[-1, -1, -1], [1, 1, 1]], [[0, 0, 0], [1, 1, 1]])
    assert np.array_equal(remesh(corners, n_faces).faces, remesh(cube(), n_faces, 1).faces)
    assert len(solid(remesh(corners, n_faces)).faces) == n_faces


def test_it_gives_up_clearly_if_decimation_always_sticks(monkeypatch):
    monkeypatch.setattr("geoclass.geometry.remesh.decimate_in_order", lambda mesh, n_faces: mesh)
    with pytest.raises(ValueError, match="no grid gives"):
        remesh(cube(), 22, resolution=6)


def test_wrapping_is_closed_whatever_the_voxels():
    solid(wrap(np.random.default_rng(0).random((14, 14, 14)) < 0.5))


def test_decimation_keeps_a_cube_and_stops_at_what_the_topology_needs():
    assert solid(decimate(subdivide(subdivide(cube())), 100)).volume == pytest.approx(1, abs=0.01)
    assert len(decimate(sphere(1), 0).faces) >= 4
    least = decimate(torus(), 0)
    assert len(least.faces) >= 14 and euler_characteristic(least) == 0


def test_subdivision_moves_nothing():
    ring = torus(4)
    finer = subdivide(ring)
    assert (len(finer.faces), euler_characteristic(finer)) == (4 * len(ring.faces), 0)
    assert solid(finer).volume == pytest.approx(solid(ring).volume)


def test_subdividing_onto_a_sphere_quarters_the_error():
    finer = subdivide(sphere(3))
    pushed = Shape(finer.vertices / np.linalg.norm(finer.vertices, axis=1)[:, None], finer.faces)
    coarse, fine = (4 * np.pi - vertex_areas(mesh).sum() for mesh in (sphere(3), pushed))
    assert fine / coarse == pytest.approx(1 / 4, abs=0.005)


def test_bad_input():
    for function in (remesh, subdivide):
        with pytest.raises(ValueError, match="no faces"):
            function(Shape(np.eye(3)))
    for n_faces in (2, 501):
        with pytest.raises(ValueError, match="even number"):
            remesh(cube(), n_faces)
    for outside in (torus(), Shape(np.eye(3) * [0, 1, 1] + [1 + 1e-6, 0, 0], [[0, 1, 2]])):
        with pytest.raises(ValueError, match="normalize"):
            remesh(outside)
    for grid in (np.zeros((3, 3, 3), dtype=bool), np.ones((1, 2, 5), dtype=bool)):
        with pytest.raises(ValueError, match="full voxel"):
            wrap(grid)
