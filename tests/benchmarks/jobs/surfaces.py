"""Curvatures and normals of a cloud."""

import numpy as np
from race import Peer, Race, job
from scipy.spatial import ConvexHull, Delaunay

from geoclass import principal_curvatures
from geoclass.geometry.planes import local_planes


def torus(n, rng):
    """Return n random points of a torus, their Delaunay triangles, and the true (k₁, k₂)."""
    flat = rng.random((n, 2)) * [2, 1]
    flat = flat[np.lexsort([flat[:, 1], np.floor(flat[:, 0] * n**0.5)])]  # In rows, as a scan is.
    tiles = np.vstack([flat + shift for shift in np.mgrid[-2:3:2, -1:2].reshape(2, -1).T])
    near = np.flatnonzero((np.abs(tiles - [1, 0.5]) < np.add([1, 0.5], 8 / n**0.5)).all(axis=1))
    faces = near[Delaunay(tiles[near]).simplices]
    faces = faces[(np.abs(tiles[faces].mean(axis=1) - [1, 0.5]) < [1, 0.5]).all(axis=1)] % n
    u, v = flat.T * [[np.pi], [2 * np.pi]]
    rho = 2 + np.cos(v)
    points = np.column_stack([rho * np.cos(u), rho * np.sin(u), np.sin(v)])
    return points, faces, np.column_stack([np.ones(n), np.cos(v) / rho])


def ellipsoid(n, rng):
    """Likewise, for an ellipsoid."""
    U, axes = rng.normal(size=(n, 3)), np.array([1, 0.7, 0.5])
    U /= np.linalg.norm(U, axis=1, keepdims=True)
    U = U[np.lexsort([np.arctan2(U[:, 0], U[:, 1]), np.floor(U[:, 2] * n**0.5 / 4)])]
    faces = ConvexHull(U).simplices
    faces = np.where(np.linalg.det(U[faces])[:, None] > 0, faces, faces[:, ::-1])
    points, h = U * axes, 1 / np.linalg.norm(U / axes, axis=1)
    K = h**4 / axes.prod() ** 2
    H = h**3 * (axes @ axes - np.vecdot(points, points)) / (2 * axes.prod() ** 2)
    return points, faces, H[:, None] + np.outer(np.sqrt((H**2 - K).clip(0)), [1, -1])


def curvature_race(series, V, F, exact):
    import igl
    import pymeshlab

    def libigl():
        return np.sort(np.column_stack(igl.principal_curvature(V, F, 2)[2:4]))[:, ::-1]

    def meshlab(kind="Mean Curvature"):  # It fits both curvatures, but hands out one number a run.
        meshes.compute_curvature_principal_directions_per_vertex(
            method="Quadric Fitting", curvcolormethod=kind, autoclean=False
        )
        return meshes.current_mesh().vertex_scalar_array()

    def error(k):
        return np.abs(k - exact).mean() / np.abs(exact).mean()

    meshes = pymeshlab.MeshSet()
    meshes.add_mesh(pymeshlab.Mesh(V, F))
    both = np.sort(np.column_stack([meshlab("Min Curvature"), meshlab("Max Curvature")]))[:, ::-1]
    errors = {"geoclass": principal_curvatures(V), "libigl": libigl(), "PyMeshLab": both}
    facts = {f"error of {name}": f"{100 * error(k):.2g}%" for name, k in errors.items()}

    def no_worse(ours, theirs):
        return error(ours) <= error(theirs) < 0.25

    def same_mean(ours, H):
        return np.allclose(H, both.mean(axis=1), atol=1e-4) and no_worse(ours, both)

    peers = {"libigl": Peer(libigl, no_worse, 2), "PyMeshLab": Peer(meshlab, same_mean, 2)}
    return Race(series, len(V), "points", lambda: principal_curvatures(V), peers, facts)


@job("Principal curvatures of a cloud")
def curvatures(inputs):
    for surface, series in ((torus, "a torus"), (ellipsoid, "an ellipsoid")):
        for n in (1000, 10_000, 100_000):
            yield curvature_race(series, *surface(n, inputs.rng()))
    for n in (1000, 10_000, 100_000):
        (S,) = inputs.clouds(n)
        yield Race("a real object", n, "points", lambda S=S: principal_curvatures(S))


def normals_race(clouds):
    import open3d as o3d

    def by_open3d():
        found = [o3d.geometry.PointCloud(o3d.utility.Vector3dVector(S)) for S in clouds]
        for cloud in found:
            cloud.estimate_normals(o3d.geometry.KDTreeSearchParamKNN(11))
        return [np.asarray(cloud.normals) for cloud in found]

    def parallel(A, B):
        return np.quantile(np.abs(np.vecdot(A, B)), 0.01) > 1 - 1e-6

    peers = {"Open3D": Peer(by_open3d, parallel)}
    ours = lambda: [local_planes(S, 10)[0] for S in clouds]  # noqa: E731
    return Race(f"{len(clouds)} objects", len(clouds[0]), "points", ours, peers)


@job("Normals of a cloud")
def normals(inputs):
    for n in (256, 2048, 20_480):
        yield normals_race(inputs.clouds(n, 5))
