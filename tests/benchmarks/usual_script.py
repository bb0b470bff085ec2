"""The row feature-matrix as a reader might script it, with trimesh, GUDHI, SciPy and joblib.

    python tests/benchmarks/usual_script.py SPLIT

SPLIT is a JSON file of two lists of meshes, to train on and to score. It prints the accuracy.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import gudhi
import numpy as np

LEVELS, RADIUS, WEIGHTS = 7, 2.0, (0.3, 1)


def area(points):
    tree = gudhi.AlphaComplex(points=points).create_simplex_tree(max_alpha_square=RADIUS**2)
    triangles = [simplex for simplex, _ in tree.get_skeleton(2) if len(simplex) == 3]
    corners = points[np.array(triangles, dtype=int).reshape(-1, 3)]
    return np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])).sum() / 2


def feature_matrix(points):
    """At this radius a level set is one cluster, unless it is empty, so nothing is counted."""
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    points /= np.linalg.norm(points, axis=1).max()
    height = points[:, 2] - points[:, 2].min()
    cuts = height.max() * np.arange(1, LEVELS) / LEVELS
    level = np.searchsorted(cuts, height + 1e-8 * np.ptp(points, axis=0).max())
    slabs = [np.unique(points[level == i, :2], axis=0) for i in range(LEVELS)]
    return np.array([[1, area(slab)] if len(slab) else [0, 0] for slab in slabs])


def of_file(file):
    import trimesh

    return feature_matrix(np.asarray(trimesh.load_mesh(file, process=False).vertices))


def main(training, scored):
    from joblib import Parallel, delayed
    from scipy.spatial.distance import cdist

    F = np.array(Parallel(n_jobs=-1)(map(delayed(of_file), training + scored)))
    (N1, S1), (N2, S2) = (np.moveaxis(side, 2, 0) for side in np.split(F, [len(training)]))
    distances = WEIGHTS[0] * np.sqrt(LEVELS - N2 @ N1.T) + WEIGHTS[1] * cdist(S2, S1)
    labels = np.array([Path(file).parent.name for file in training + scored])
    votes = labels[distances.argsort(axis=1, kind="stable")[:, :5]]
    predicted = [Counter(row).most_common(1)[0][0] for row in votes]
    print(np.mean(predicted == labels[len(training) :]))


if __name__ == "__main__":
    main(*json.loads(Path(sys.argv[1]).read_bytes()))
