"""Classifying by geometry alone: pictures, descriptors, kernel ridge, and standing upright."""

from functools import partial

import numpy as np
from race import Peer, Race, job
from scipy import linalg, ndimage
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from geoclass import AlphaComplex
from geoclass.data.sampling import normalize, sample_surface
from geoclass.features.faces import face_features
from geoclass.features.geometric import GeometricFeatures, to_unit_cube
from geoclass.features.upright import Upright
from geoclass.features.whole_shape import WholeShape
from geoclass.geometry.binning import bin_of
from geoclass.geometry.slices import draw_levels, measure_levels
from geoclass.models.kernel import KernelClassifier
from geoclass.models.ridge import solve_by_factor

SIZES = (200, 2048, 20_480)
RADII = np.geomspace(0.01, 1, 32)


def labelled_clouds(inputs, n, points):
    """Return n clouds and their labels. Each of 100 meshes is sampled and stretched afresh."""
    rng, meshes, items = inputs.rng(), inputs.meshes(100), inputs.items(100)
    rows = np.arange(n) % len(meshes)
    clouds = [sample_surface(meshes[i], points, rng) * rng.uniform(0.7, 1, 3) for i in rows]
    return [normalize(cloud) for cloud in clouds], np.array([items[i].label for i in rows])


def measures_by_image_libraries(pictures):
    from skimage.measure import euler_number

    rows = []
    for A, B in zip(pictures, [*pictures[1:], np.zeros_like(pictures[0])], strict=True):
        pieces, both, pixels = ndimage.label(A)[1], A & B, np.count_nonzero(A)
        joined = np.count_nonzero(A[1:] & A[:-1]) + np.count_nonzero(A[:, 1:] & A[:, :-1])
        holes, sides = pieces - euler_number(A, connectivity=1), 4 * pixels - 2 * joined
        overlap = np.count_nonzero(both) / max(np.count_nonzero(A | B), 1)
        rows.append(
            [pieces, holes, pixels / A.size, sides / len(A), overlap, ndimage.label(both)[1]]
        )
    return rows


@job("Pieces and holes of pictures")
def pictures(inputs):
    for side in (12, 24, 76):
        clouds = [to_unit_cube(S)[0] for S in inputs.clouds(4 * side**2, 5)]
        stacks = [draw_levels(bin_of(U[:, 2], 12), U[:, :2], 12, 1 / side, side) for U in clouds]
        P = np.concatenate(stacks)
        peer = Peer(partial(measures_by_image_libraries, P), np.allclose)
        ours = partial(measure_levels, P)
        yield Race("60 level sets", side**2, "pixels", ours, {"SciPy and scikit-image": peer})


@job("The geometric classifier")
def classifier(inputs):
    for n in SIZES:
        describe = partial(GeometricFeatures().transform, inputs.clouds(n, 10))
        yield Race("describe ten objects", n, "points", describe)
    clouds, y = labelled_clouds(inputs, 4000, 256)
    X = GeometricFeatures().transform(clouds)
    for n in (100, 400, 4000):
        model = KernelClassifier()
        yield Race("fit, once described", n, "objects", partial(model.fit, X[:n], y[:n]))
    for n in (40, 400, 4000):
        yield Race("predict with the last", n, "objects", partial(model.predict, X[:n]))


def ridge_by_scipy(K, T):
    H = linalg.inv(K + 0.25 * np.eye(len(K)), overwrite_a=True, check_finite=False, assume_a="pos")
    A = H @ T
    return A, T - A / H.diagonal()[:, None]


@job("Kernel ridge regression")
def ridge(inputs):
    for n in (100, 300, 3000):
        K, T = rbf_kernel(inputs.rng().normal(size=(n, 20))), np.eye(10)[np.arange(n) % 10]
        model = KernelRidge(alpha=0.25, kernel="precomputed")
        peers = {
            "SciPy": Peer(partial(ridge_by_scipy, K, T), lambda a, b: np.allclose(a[:2], b)),
            "scikit-learn (no scores)": Peer(
                partial(model.fit, K, T), lambda a, b: np.allclose(a[0], b.dual_coef_)
            ),
        }
        ours = partial(solve_by_factor, K, T, 0.25)
        yield Race("with leave-one-out scores", n, "objects", ours, peers)


@job("Standing objects upright")
def upright(inputs):
    clouds, y = labelled_clouds(inputs, 300, 1024)
    for n in (10, 30, 300):
        yield Race("fit", n, "objects", partial(Upright().fit, clouds[:n], y[:n]))


def betti(S):
    return AlphaComplex(S).betti_curves(RADII)


def betti_by_gudhi(S):
    import gudhi

    tree = gudhi.AlphaComplex(points=S).create_simplex_tree()
    tree.compute_persistence(homology_coeff_field=2)
    bars = [np.sqrt(tree.persistence_intervals_in_dimension(k).reshape(-1, 2)) for k in range(3)]
    return [[((b[:, 0] <= r) & (r < b[:, 1])).sum() for b in bars] for r in RADII]


@job("Betti curves, and the whole shape")
def whole_shape(inputs):
    clouds = [inputs.clouds(n)[0] for n in SIZES]
    for S in clouds:
        peers = {"GUDHI": Peer(partial(betti_by_gudhi, S), partial(np.allclose, rtol=1e-3))}
        yield Race("curves at 32 radii", len(S), "points", partial(betti, S), peers)
    for S in clouds:
        yield Race("`WholeShape`", len(S), "points", partial(WholeShape().transform_one, S))


@job("Features of a mesh's faces")
def faces(inputs):
    for n in (200, 2000, 20_000):
        [mesh] = inputs.meshes_of(n, 1)
        yield Race("every face", len(mesh.faces), "faces", partial(face_features, mesh))
