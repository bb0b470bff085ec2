"""Reading meshes and point tables, sampling a surface, and thinning a scan."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from race import Peer, Race, job

from geoclass import read_shape
from geoclass.data.sampling import normalize, object_rng, sample_surface
from geoclass.data.shape import Shape
from geoclass.data.thinning import cloud_of

POINTS = 2048  # As in the official protocol.
FACES = (500, 5_000, 50_000)


def write(mesh, path, **options):
    import trimesh

    trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(path, **options)
    return path


def by_trimesh(path):
    import trimesh

    return trimesh.load_mesh(path, process=False)


def our_samples(loads):
    """Do what a run does to make each object's cloud."""
    return [normalize(sample_surface(load(), POINTS, object_rng("", 0))) for load in loads]


def trimesh_samples(paths):
    from trimesh.sample import sample_surface

    return [sample_surface(by_trimesh(path), POINTS, seed=0)[0] for path in paths]


def same_surfaces(paths, ours, theirs):
    """Both read the same triangles, and the clouds' spreads differ by no more than chance."""
    shapes, meshes = map(read_shape, paths), map(by_trimesh, paths)
    return all(
        np.array_equal(a.vertices[a.faces], b.triangles)
        for a, b in zip(shapes, meshes, strict=True)
    ) and all(np.abs(spread(a) - spread(b)).max() < 0.1 for a, b in zip(ours, theirs, strict=True))


def spread(points):
    covariance = np.cov(points.T)
    return covariance / covariance.trace()


@job("Reading and sampling a data set")
def sampling(inputs):
    def race(series, size, unit, files):
        paths, loads = zip(*files, strict=True)
        peer = Peer(partial(trimesh_samples, paths), partial(same_surfaces, paths), target=5)
        return Race(series, size, unit, partial(our_samples, loads), {"trimesh": peer})

    with TemporaryDirectory() as folder:

        def stored(item):  # The furniture has no files, and a zip none that trimesh can open.
            if item.file and item.file.path.exists():
                return item.file.path, item.load
            path = write(item.load(), Path(folder, f"{item.name}.off"), digits=6)
            return path, partial(read_shape, path)

        yield race("drawn at random", 100, "files", map(stored, inputs.items(100)))
        stock = {item: len(item.load().faces) for item in inputs.items(300)}
        for faces in FACES:
            nearest = sorted(stock, key=lambda item: abs(np.log(stock[item] / faces)))[:5]
            size = round(np.mean([stock[item] for item in nearest]))
            yield race("five files", size, "faces each", map(stored, nearest))


def by_open3d(path):
    from open3d.io import read_triangle_mesh

    mesh = read_triangle_mesh(str(path))
    return np.asarray(mesh.vertices), np.asarray(mesh.triangles)


def by_libigl(path):
    from igl import read_triangle_mesh

    return read_triangle_mesh(str(path))


def same_triangles(ours, theirs):
    """Some readers merge vertices, and some keep only single precision."""
    pairs = [(m.vertices, m.faces) if hasattr(m, "faces") else m for m in theirs]
    return all(
        a.faces.shape == faces.shape and np.allclose(a.vertices[a.faces], V[faces], atol=1e-6)
        for a, (V, faces) in zip(ours, pairs, strict=True)
    )


READERS = {"Open3D": by_open3d, "libigl": by_libigl}
# A format's suffix, how to write it, its sizes, and its readers besides trimesh.
FORMATS = {
    "OFF": ("off", {}, FACES[1:2], "Open3D libigl"),
    "OBJ": ("obj", {}, FACES, "Open3D libigl"),
    "text PLY": ("ply", {"encoding": "ascii"}, FACES[1:2], "Open3D libigl"),
    "binary PLY": ("ply", {}, FACES[1:2], "Open3D libigl"),
    "text STL": ("stl", {"file_type": "stl_ascii"}, FACES[1:2], "Open3D libigl"),
    "binary STL": ("stl", {}, FACES[1:2], "Open3D libigl"),
    "GLB": ("glb", {}, FACES[1:2], "Open3D"),
}


def each(read, paths):
    return lambda: [read(path) for path in paths]


@job("Reading five meshes")
def formats(inputs):
    with TemporaryDirectory() as folder:
        for series, (suffix, options, sizes, others) in FORMATS.items():
            for faces in sizes:
                meshes = inputs.meshes_of(faces)
                paths = [Path(folder, f"{i}.{suffix}") for i in range(len(meshes))]
                for mesh, path in zip(meshes, paths, strict=True):
                    write(mesh, path, **options)
                readers = {"trimesh": by_trimesh} | {name: READERS[name] for name in others.split()}
                peers = {name: Peer(each(r, paths), same_triangles) for name, r in readers.items()}
                size = round(np.mean([len(mesh.faces) for mesh in meshes]))
                yield Race(series, size, "faces each", each(read_shape, paths), peers)


@job("Reading a point table")
def tables(inputs):
    import pandas as pd

    def race(series, n, path, form, separator):
        np.savetxt(path, 100 * inputs.clouds(n)[0], form, separator)
        peers = {
            "NumPy": Peer(partial(np.loadtxt, path, delimiter=separator), np.array_equal),
            "pandas": Peer(  # By default it does not round correctly.
                partial(pd.read_csv, path, sep=separator, header=None, na_filter=False),
                partial(np.allclose, rtol=1e-12),
            ),
        }
        return Race(series, n, "points", lambda: read_shape(path).vertices, peers)

    with TemporaryDirectory() as folder:
        for n in (2_000, 100_000, 1_000_000):
            yield race("CSV, six decimals", n, Path(folder, "scan.csv"), "%.6f", ",")
        yield race("XYZ, 19 digits", 100_000, Path(folder, "scan.xyz"), "%.18e", " ")


@job("Thinning a scan to 2,048 points")
def thinning(inputs):
    for n in (50_000, 500_000, 5_000_000):
        yield Race("scan", n, "points", partial(cloud_of, Shape(inputs.clouds(n)[0]), POINTS))
