"""The Laplacian, heat, curvature and geodesics of a mesh, and making a coarser one."""

import numpy as np
from race import Peer, Race, job
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

from geoclass.data.sampling import sample_surface
from geoclass.data.shape import Shape
from geoclass.features.remeshing import Remesh
from geoclass.geometry.decimation import decimate
from geoclass.geometry.geodesics import polar_patches
from geoclass.geometry.heat import heat_kernel_signature
from geoclass.geometry.intrinsic import angle_defects, vertex_areas
from geoclass.geometry.laplacian import cotangent_matrix
from geoclass.geometry.remesh import remesh, thicken, wrap


def surfaces(inputs, n_faces, n):
    """Return n real objects as closed surfaces of area 1."""
    meshes = [remesh(m, n_faces, max(48, int(n_faces**0.5 / 2))) for m in inputs.meshes(n)]
    return [Shape(m.vertices / vertex_areas(m).sum() ** 0.5, m.faces) for m in meshes]


def race(series, meshes, ours, peers, agree, target=None, facts=None):
    """Race functions of one mesh over all the meshes. ``agree`` sees one mesh's two results."""

    def on_all(function):
        return lambda: [function(mesh) for mesh in meshes]

    def all_agree(A, B):
        return all(agree(a, b) for a, b in zip(A, B, strict=True))

    size = round(np.mean([len(mesh.faces) for mesh in meshes]))
    peers = {name: Peer(on_all(run), all_agree, target) for name, run in peers.items()}
    return Race(series, size, "faces", on_all(ours), peers, facts or {})


@job("Heat kernel signature")
def heat(inputs):
    import igl

    times = np.geomspace(0.01, 0.25, 8)

    def by_libigl(mesh, k):
        V, F = mesh.vertices, mesh.faces
        L = -igl.cotmatrix(V, F)
        areas = igl.massmatrix(V, F, igl.MASSMATRIX_TYPE_BARYCENTRIC).diagonal()
        s = areas**-0.5  # The symmetric problem is solved sooner than the generalised one.
        if k is None:
            values, vectors = linalg.eigh(s[:, None] * L.toarray() * s, driver="evd")
        else:
            values, vectors = eigsh(sparse.diags_array(s) @ L @ sparse.diags_array(s), k, sigma=-1)
        return vectors**2 @ np.exp(-np.outer(values, times)) / areas[:, None]

    for k, sizes in ((None, (100, 500, 5000)), (100, (2000, 5000, 20_000))):
        for n_faces in sizes:
            yield race(
                f"{k} eigenvalues" if k else "whole spectrum",
                surfaces(inputs, n_faces, 1),
                lambda mesh, k=k: heat_kernel_signature(mesh, times, k),
                {"libigl and SciPy": lambda mesh, k=k: by_libigl(mesh, k)},
                lambda a, b, k=k: np.allclose(a, b, rtol=1e-3 if k else 1e-7),
                target=1,
            )


@job("Cotangent Laplacian and angle defects")
def laplacian(inputs):
    import igl

    stock = [surfaces(inputs, n_faces, 3) for n_faces in (500, 5000, 50_000)]
    peers = {"libigl": lambda mesh: igl.cotmatrix(mesh.vertices, mesh.faces)}
    for meshes in stock:
        yield race(
            "Laplacians of 3 objects",
            meshes,
            cotangent_matrix,
            peers,
            lambda a, b: abs(a + b).max() < 1e-8,
        )
    peers = {"libigl": lambda mesh: igl.gaussian_curvature(mesh.vertices, mesh.faces)}
    for meshes in stock:
        yield race("defects of 3 objects", meshes, angle_defects, peers, np.allclose)


def distances(mesh, other):
    """Return how far from the other surface each of some random points of this one is."""
    import igl

    points = sample_surface(mesh, 2000, 0)
    return igl.point_mesh_squared_distance(points, other.vertices, other.faces)[0] ** 0.5


@job("Decimation to a tenth of the faces")
def decimation(inputs):
    import fast_simplification
    import igl
    import open3d as o3d

    def by_open3d(V, F, count):
        V, F = o3d.utility.Vector3dVector(V), o3d.utility.Vector3iVector(F.astype(np.int32))
        coarse = o3d.geometry.TriangleMesh(V, F).simplify_quadric_decimation(count)
        return np.array(coarse.vertices), np.array(coarse.triangles)

    def tenth(mesh):
        return max(len(mesh.faces) // 20 * 2, 100)

    def on_shape(function):
        return lambda mesh: Shape(*function(mesh.vertices, mesh.faces, tenth(mesh))[:2])

    def ours(mesh):
        return decimate(mesh, tenth(mesh))

    peers = {
        "fast-simplification": on_shape(
            lambda V, F, count: fast_simplification.simplify(V, F, target_count=count)
        ),
        "Open3D": on_shape(by_open3d),
        "libigl": on_shape(igl.qslim),
    }
    for resolution in (24, 48, 152):
        meshes = [wrap(thicken(mesh, resolution)[0]) for mesh in inputs.meshes(2)]
        facts = {}
        for name, run in ({"geoclass": ours} | peers).items():
            error = np.mean([distances(mesh, run(mesh)) for mesh in meshes]) * resolution / 2
            facts[f"error of {name}"] = f"{error:.2g} voxels"

        def agree(a, b, voxel=2 / resolution):
            return 0.5 < len(a.faces) / len(b.faces) < 2 and np.median(distances(a, b)) < voxel

        yield race("2 wrapped objects", meshes, ours, peers, agree, facts=facts)


@job("Remeshing to 500 faces")
def remeshing(inputs):
    for n_faces in (500, 5000, 50_000):
        yield race("3 objects", inputs.meshes_of(n_faces, 3), Remesh().transform_one, {}, None)


def patches_race(mesh, radius=0.15, step=1e-5):
    import potpourri3d

    # The peer is told each ray's first face and its direction there, from our first short step.
    V, F = mesh.vertices, mesh.faces
    near = polar_patches(mesh, [step, 2 * step])
    directions = np.diff(near.sample(V), axis=2).reshape(-1, 3) * (radius - step) / step
    corners, weights = (a[:, :, 0].reshape(-1, 3) for a in near)
    numbers = {frozenset(face): i for i, face in enumerate(F.tolist())}
    faces = [numbers[frozenset(face)] for face in corners.tolist()]
    weights = ((F[faces][:, :, None] == corners[:, None]) * weights[:, None]).sum(axis=2)
    rays = list(zip(faces, weights, directions, strict=True))

    def by_potpourri(mesh):
        tracer = potpourri3d.GeodesicTracer(V, F)
        return [tracer.trace_geodesic_from_face(*ray)[-1] for ray in rays]

    def agree(patches, ends):
        return np.quantile(np.abs(patches.sample(V).reshape(-1, 3) - ends), 0.98) < 1e-4

    peers = {"potpourri3d": by_potpourri}
    return race("8 rays a vertex", [mesh], lambda m: polar_patches(m, [radius]), peers, agree)


@job("Geodesic patches")
def patches(inputs):
    for n_faces in (100, 500, 5000):
        yield patches_race(*surfaces(inputs, n_faces, 1))
