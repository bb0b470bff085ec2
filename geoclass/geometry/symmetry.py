"""Mirror symmetry, and the principal axes that it implies (Chapter 21)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from geoclass.data.points import as_points
from geoclass.geometry.ties import SWEEP, distinct_rows, level_ties, without_repeats

_TIE = 1e-7
_SAME_RANK = 1e-8  # Above the rounding of a large offset, and below most gaps in a sample.
_MOST_PAIRS = 3 * 10**7  # Of a tied point and any other. All those of a sphere tie.


def principal_axes(points: ArrayLike) -> np.ndarray:
    """Return a rotation whose rows are the covariance's eigenvectors, the widest spread first.

    Their signs are arbitrary, and so are their directions where two spreads are equal.

    >>> np.abs(principal_axes([[0, 3, 0], [0, -3, 0], [1, 0, 0], [-1, 0, 0]])).tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
    """
    S = without_repeats(as_points(points, (3,), empty=False))
    S = S - S.mean(axis=0)
    R = np.linalg.eigh(S.T @ S).eigenvectors.T[::-1]
    return R * np.sign(np.linalg.det(R))


def own_coordinates(S: np.ndarray, lean: float = 0.0) -> np.ndarray:
    """Return (n, 3) points of radius about 1 along axes that they choose for themselves.

    Each axis aims at the point farthest from the origin and the axes so far. Equals are told
    apart by a wave, summed over the cloud as it lies from each. Those that still tie are, but for
    a fluke, images of one another under a symmetry. So rotating or reflecting the cloud gives the
    same set of points. Rounding chooses among the images, unless a slight `lean` towards `SWEEP`
    does.

    >>> own_coordinates(np.array([[0, 0, -2.0], [0, 1, 1]])).tolist()
    [[2.0, 0.0, 0.0], [-1.0, 1.0, 0.0]]
    """
    own, residual, chosen = np.zeros_like(S), S, np.zeros(3)
    phases = 1 + 5 * np.vecdot(S, S)
    for r in range(3):
        lengths = np.linalg.norm(residual, axis=1)
        if lengths.max() < _TIE:
            break
        tied = np.flatnonzero(lengths > lengths.max() - _TIE)[: _MOST_PAIRS // len(S) + 1]
        waves = [np.sin(9 * S @ (chosen + S[i]) + phases).sum() for i in tied]
        i = tied[np.argmax(waves + lean * len(S) * S[tied] @ SWEEP)]
        axis = residual[i] / lengths[i]
        own[:, r], chosen = residual @ axis, 0.6 * (chosen + axis)
        residual = residual - np.outer(own[:, r], axis)
    return own


def own_shuffle(points: ArrayLike) -> np.ndarray:
    """Return the distinct ones of (n, 3) points in a random order that their shape alone decides.

    They are ranked by distance from their mean, and equals by their `own_coordinates`. Then the
    ranks are shuffled in one fixed way, so that any rows are a fair sample. The given order, units
    and position play no part. Nor does a rotation, but for the cloud's own symmetries.

    >>> cloud = np.array([[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]])
    >>> np.array_equal(own_shuffle(cloud), own_shuffle(cloud[[2, 0, 3, 1, 0]]))
    True
    """
    cloud = as_points(points, (3,), empty=False)
    cloud = cloud.take(distinct_rows(cloud)[0], axis=0)
    S = cloud - cloud[0]  # Or a large offset would blur the mean.
    S -= S.mean(axis=0)
    radii = np.sqrt(np.einsum("ij,ij->i", S, S))
    ranking, size = radii.argsort(), radii.max() or 1
    if (np.diff(radii[ranking]) <= _SAME_RANK * size).any():
        keys = *own_coordinates(S / size, lean=_TIE).T, radii / size
        ranking = np.lexsort([level_ties(key, _SAME_RANK) for key in keys])
    return cloud.take(np.random.default_rng(0).permutation(ranking), axis=0)


def mirror_errors(
    points: ArrayLike, normals: ArrayLike, limit: float = np.inf, n_probes: int = 128
) -> np.ndarray:
    """Return how far a cloud is from being its own mirror image, for each of (m, 3) unit normals.

    The mirror lies midway between the cloud's extremes along the normal. The error is the mean
    distance from a reflected point to the cloud, over at most `n_probes` points, drawn by
    `own_shuffle`. No distance counts for more than `limit`.

    >>> mirror_errors([[-1, 0, 0], [1, 0, 0], [0, 3, 0], [0, 1, 0]], np.eye(3)).round(2).tolist()
    [0.0, 1.0, 0.0]
    """
    S, N = own_shuffle(points), as_points(normals, (3,))
    if not np.allclose(np.linalg.norm(N, axis=1), 1):
        raise ValueError("the normals of the mirrors must have length 1")
    heights = N @ S.T
    middles = (heights.min(axis=1) + heights.max(axis=1)) / 2
    probes = thinned(S, n_probes)
    reflected = probes - 2 * (N @ probes.T - middles[:, None])[:, :, None] * N[:, None]
    distances, _ = KDTree(S, balanced_tree=False).query(reflected, distance_upper_bound=limit)
    return np.minimum(distances, limit).mean(axis=1)


def thinned(rows: np.ndarray, most: int) -> np.ndarray:
    """Return at most so many of the rows, evenly spaced in the list.

    >>> thinned(np.arange(10), 4).tolist()
    [0, 2, 5, 7]
    """
    if most < 1:
        raise ValueError(f"at least one point must be kept, not {most}")
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]
