"""Cells in a real Jupyter kernel, beside the peers' cells; and every chapter, from end to end."""

from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from children import class_folders, environment, kernel, watched
from race import Peer, Race, job

CHAPTERS = Path(__file__).parents[3] / "notebooks"

# For each public name: the input's size, its unit, and a cell that prints the answer.
CELLS = {
    "load_dataset": (1000, "objects", "print(len(load_dataset('furniture')))"),
    "read_shape": (1, "mesh", "s = read_shape('mesh.off'); print(s.vertices[s.faces].sum())"),
    "AlphaComplex": (
        2048,
        "points",
        "print(AlphaComplex(np.load('clouds.npy')[0]).at(0.02).n_components)",
    ),
    "principal_curvatures": (
        2562,
        "points",
        "print(np.abs(principal_curvatures(np.load('sphere.npz')['V'])).mean())",
    ),
    "FeatureMatrix": (
        10,
        "clouds",
        "print(*FeatureMatrix(7, 2.0).transform(np.load('clouds.npy')[:10]).ravel())",
    ),
    "GeometricClassifier": (
        40,
        "clouds",
        "X, y = list(np.load('clouds.npy')), np.load('labels.npy')\n"
        "print(GeometricClassifier().fit(X[:30], y[:30]).score(X[30:], y[30:]))",
    ),
    "PointNet": (16, "clouds", "net, weights = PointNet(10), 'ours.pt'\n{infer}"),
}
INFER = """import torch
net.load_state_dict(torch.load(weights))
with torch.no_grad():
    logits = net.eval()(torch.tensor(np.load('clouds.npy')[:16, :1024]).float())
print(*logits.ravel().tolist())"""

# The peer's name, its cell, and how far its answer may be from ours.
PEERS = {
    "read_shape": (
        "trimesh",
        "import trimesh; print(trimesh.load_mesh('mesh.off', process=False).triangles.sum())",
        1e-6,
    ),
    "AlphaComplex": (
        "GUDHI",
        "import gudhi\n"
        "tree = gudhi.AlphaComplex(points=np.load('clouds.npy')[0]).create_simplex_tree(0.02**2)\n"
        "tree.compute_persistence(persistence_dim_max=True); print(tree.betti_numbers()[0])",
        0,
    ),
    "principal_curvatures": (
        "libigl",
        "import igl; sphere = np.load('sphere.npz')\n"
        "print(np.abs(igl.principal_curvature(sphere['V'], sphere['F'], 2)[2:4]).mean())",
        0.05,
    ),
    "FeatureMatrix": (
        "GUDHI",
        "from usual_script import feature_matrix\n"
        "print(*np.ravel([feature_matrix(cloud) for cloud in np.load('clouds.npy')[:10]]))",
        1e-9,
    ),
    "PointNet": (
        "PyTorch",
        "from usual_pointnet import UsualPointNet\n"
        "net, weights = UsualPointNet(), 'theirs.pt'\n{infer}",
        1e-4,
    ),
}


def whole(cell):
    return "import numpy as np\n" + cell.replace("{infer}", INFER)


def our_cell(name):
    return whole(f"from geoclass import {name}\n{CELLS[name][2]}")


def same_numbers(tolerance, ours, theirs):
    a, b = (np.array(side.value.split(), dtype=float) for side in (ours, theirs))
    return len(a) == len(b) > 0 and np.allclose(a, b, rtol=0, atol=tolerance)


def race(name, ours, theirs, once):
    peers = {}
    if name in PEERS:
        peer, cell, tolerance = PEERS[name]
        peers[peer] = Peer(partial(theirs, whole(cell)), partial(same_numbers, tolerance))
    cell = partial(ours, our_cell(name))
    return Race(f"`{name}`", *CELLS[name][:2], cell, peers, child=True, once=once)


@contextmanager
def folder_of_inputs(inputs):
    import torch
    import trimesh
    from usual_pointnet import twins

    with TemporaryDirectory() as name:
        folder, sphere = Path(name), trimesh.creation.icosphere(4)
        files = sorted(class_folders(inputs, 21, folder), key=lambda file: file.stat().st_size)
        files[len(files) // 2].rename(folder / "mesh.off")
        np.save(folder / "clouds.npy", inputs.clouds(2048, 40))
        np.save(folder / "labels.npy", [item.label for item in inputs.items(40)])
        np.savez(folder / "sphere.npz", V=sphere.vertices, F=sphere.faces)
        for network, file in zip(twins(), ("ours.pt", "theirs.pt"), strict=True):
            torch.save(network.state_dict(), folder / file)
        yield folder


@job("A notebook's first cell", threads=2)
def first_cell(inputs):
    with folder_of_inputs(inputs) as folder:
        with kernel(folder) as run:  # Each kernel below then finds the compiled code.
            for name in CELLS:
                run(our_cell(name))
        for name in CELLS:
            with kernel(folder) as ours, kernel(folder) as theirs:
                yield race(name, ours, theirs, once=True)


@job("The same cell, run again", threads=2)
def repeated_cell(inputs):
    with folder_of_inputs(inputs) as folder, kernel(folder) as ours, kernel(folder) as theirs:
        for name in CELLS:
            yield race(name, ours, theirs, once=False)


@job("The chapters, in order, on `furniture`", threads=2)
def chapters(inputs):
    import nbformat
    from nbclient import NotebookClient

    with TemporaryDirectory() as cache:
        for path in sorted(CHAPTERS.glob("[0-9]*.ipynb")):
            notebook = nbformat.read(path, 4)
            client = NotebookClient(notebook, timeout=None)
            run = partial(client.execute, cwd=CHAPTERS, env=environment(GEOCLASS_CACHE=cache))
            cells = sum(cell.cell_type == "code" for cell in notebook.cells)
            ours = partial(watched, run)
            yield Race(f"`{path.stem}`", cells, "cells", ours, child=True, once=True)
