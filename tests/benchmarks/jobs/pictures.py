"""Voxels, depth pictures, shaded views and panoramas of real meshes, and sparse voting."""

from functools import cache, partial

import numpy as np
from race import Peer, Race, job

from geoclass.geometry.panorama import panorama
from geoclass.geometry.scans import scan
from geoclass.geometry.shading import LAMP, Phong, block_means, shaded_picture
from geoclass.geometry.views import camera, depth_picture
from geoclass.geometry.voting import vote
from geoclass.geometry.voxels import occupancy

FACES = (500, 5_000, 50_000)
AZIMUTHS, ELEVATION = 30.0 * np.arange(12), 30.0  # The ring of views that MVCNN reads.


def five_meshes(inputs, series, faces, ours, peers, agree, target=None, size=None):
    """A race on five meshes of about so many faces. Its `size` is that, or a count and a unit."""
    meshes = inputs.meshes_of(faces)

    def on_each(function):
        return lambda: [function(mesh) for mesh in meshes]

    size = size or (round(np.mean([len(mesh.faces) for mesh in meshes])), "faces each")
    racers = {name: Peer(on_each(run), agree, target) for name, run in peers.items()}
    return Race(series, *size, on_each(ours), racers)


def open3d_voxels(mesh, resolution):
    from open3d import geometry, utility

    surface = geometry.TriangleMesh(
        utility.Vector3dVector(mesh.vertices), utility.Vector3iVector(mesh.faces.astype(np.int32))
    )
    return geometry.VoxelGrid.create_from_triangle_mesh_within_bounds(
        surface, 2 / resolution, -np.ones(3), np.ones(3)
    )


def same_voxels(ours, theirs):
    """They differ where a face only touches a voxel, as one on the wall between two does."""
    from scipy.ndimage import binary_dilation

    for grid, voxels in zip(ours, theirs, strict=True):
        other = np.zeros_like(grid)
        cells = np.array([voxel.grid_index for voxel in voxels.get_voxels()])
        other[tuple(cells.clip(0, len(grid) - 1).T)] = True
        beside = binary_dilation(grid, np.ones((3, 3, 3)))
        if other[grid].mean() < 0.98 or not beside[other].mean() > 0.98:
            return False
    return True


@job("Voxelising five meshes")
def voxels(inputs):
    def race(series, faces, r, size=None):
        ours, peer = partial(occupancy, resolution=r), partial(open3d_voxels, resolution=r)
        return five_meshes(inputs, series, faces, ours, {"Open3D": peer}, same_voxels, 1, size)

    for faces in FACES:
        yield race("32³ voxels", faces, 32)
    for r in (16, 64, 160):
        yield race("of 5,000 faces", FACES[1], r, (r, "voxels a side"))


def by_embreex(mesh, rays):
    """Return how far each of the (n, 6) rays goes, or ∞, and the normal where it ends."""
    from embreex.mesh_construction import TriangleMesh
    from embreex.rtcore_scene import EmbreeScene

    scene = EmbreeScene(embree_device())
    TriangleMesh(scene, mesh.vertices.astype(np.float32), mesh.faces.astype(np.int32))
    hits = scene.run(rays[:, :3], rays[:, 3:], output=1)
    return np.where(hits["primID"] < 0, np.inf, hits["tfar"]), hits["Ng"]


@cache
def embree_device():
    from embreex.rtcore import EmbreeDevice

    return EmbreeDevice()


def by_open3d(mesh, rays):
    from open3d.core import Tensor
    from open3d.t.geometry import RaycastingScene

    scene = RaycastingScene(nthreads=1)
    scene.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    hits = scene.cast_rays(Tensor.from_numpy(rays), nthreads=1)
    return hits["t_hit"].numpy(), hits["primitive_normals"].numpy()


def casters(finish):
    return {"embreex": partial(finish, by_embreex), "Open3D": partial(finish, by_open3d)}


def as_rays(origins, directions):
    """The peers are spared this: their rays are made once, for all the meshes."""
    return np.concatenate(np.broadcast_arrays(origins, directions), -1, dtype="f4").reshape(-1, 6)


def pixels(size):
    """Return the (size², 3) centres of a picture's pixels on [−1, 1]², top row first."""
    steps = (2 * np.arange(size) + 1) / size - 1
    return np.stack(np.meshgrid(steps, -steps, 0), axis=-1).reshape(-1, 3)


def same_pictures(ours, theirs):
    """Single precision decides a few rays otherwise, which graze an edge or meet a thin wall."""
    return (np.abs(np.subtract(ours, theirs)) < 2e-3).mean() > 0.99


@job("Depth pictures of five meshes")
def depth(inputs):
    def race(series, faces, side, size=None):
        rays = as_rays(np.add(pixels(side), (0, 0, 1)) @ camera(), -camera()[2])

        def theirs(cast, mesh):
            return (1 - cast(mesh, rays)[0] / 2).clip(0).reshape(side, side)

        ours = partial(depth_picture, size=side)
        return five_meshes(inputs, series, faces, ours, casters(theirs), same_pictures, 1, size)

    for faces in FACES:
        yield race("64² pixels", faces, 64)
    yield race("of 5,000 faces", FACES[1], 640, (640, "pixels a side"))


def unit(vectors):
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]


@job("Twelve shaded views of five meshes")
def views(inputs):
    def race(series, faces, side, size=None):
        cameras = np.array([camera(azimuth, ELEVATION) for azimuth in AZIMUTHS])
        directions = unit(pixels(2 * side) - (0, 0, np.sqrt(3**2 - 1)))
        rays = as_rays(3 * cameras[:, 2:], directions @ cameras)
        lamps = np.repeat(LAMP @ cameras, len(directions), axis=0).astype("f4")

        def theirs(cast, mesh):  # One tree serves all the views.
            t, normals = cast(mesh, rays)
            hit, shades = np.flatnonzero(t < np.inf), np.zeros(len(t))
            eye, ray = np.hsplit(rays.take(hit, axis=0), 2)
            L = unit(lamps.take(hit, axis=0) - eye - t[hit, None] * ray)
            shades[hit] = Phong().shade(unit(normals.take(hit, axis=0)), L, -ray)
            return block_means(shades.reshape(-1, 2 * side), 2).reshape(-1, side, side)

        def ours(mesh):
            return [shaded_picture(mesh, side, azimuth, ELEVATION) for azimuth in AZIMUTHS]

        return five_meshes(inputs, series, faces, ours, casters(theirs), same_pictures, 1, size)

    for faces in FACES:
        yield race("48² pixels", faces, 48)
    yield race("of 5,000 faces", FACES[1], 224, (224, "pixels a side"))


@job("Panoramas of five meshes")
def panoramas(inputs):
    theta = 2 * np.pi * (np.arange(128) + 0.5) / 128
    outwards = np.column_stack([np.cos(theta), np.sin(theta), 0 * theta])
    level = as_rays(2 * outwards, -outwards)

    def theirs(cast, mesh):  # The last hit on the way out is the first on the way in.
        z, rays = mesh.vertices[:, 2], np.tile(level, (64, 1))
        rays[:, 2] = np.repeat(z.max() - np.ptp(z) * (np.arange(64) + 0.5) / 64, 128)
        return block_means((2 - cast(mesh, rays)[0]).clip(0).reshape(64, 128), 2)

    for faces in FACES:
        peers = casters(theirs)
        yield five_meshes(inputs, "32 × 64 pixels", faces, panorama, peers, same_pictures, 1)


@job("Free, surface and unknown voxels of five meshes")
def scans(inputs):
    for faces in FACES:
        yield five_meshes(inputs, "32³ voxels", faces, scan, {}, None)


@job("Sparse voting with a kernel of 5³")
def voting(inputs):
    from scipy.signal import correlate

    W = inputs.rng().normal(size=(5, 5, 5)).astype(np.float32)
    for r in (32, 64, 128):
        grid = occupancy(inputs.meshes(1)[0], r).astype(np.float32)
        peer = Peer(partial(correlate, grid, W, "valid"), partial(np.allclose, atol=1e-3))
        ours = partial(vote, np.argwhere(grid), W, grid.shape)
        yield Race("one mesh's grid", r, "voxels a side", ours, {"SciPy": peer})
