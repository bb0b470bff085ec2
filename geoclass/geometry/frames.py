"""An object's own three axes, from its dominant normals, its box and its mirror (Chapter 21).

A frame is a rotation matrix R whose rows are the axes, so that ``points @ R.T`` lies square to
the coordinate axes. Which axis is which, and which way each points, is left open here.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError

from geoclass.data.points import as_points
from geoclass.data.sampling import normalize
from geoclass.geometry.planes import local_planes
from geoclass.geometry.rotations import frame_angles, nearest_rotation
from geoclass.geometry.symmetry import mirror_errors, own_shuffle, principal_axes, thinned

WIDTH = np.radians(7)
"""A normal at this angle to an axis gives it about 1/e of a vote."""
BOX_WEIGHT, MIRROR_WEIGHT = 0.4, 5.0
"""What a frame's score charges for the logarithm of its box's volume, and for its mirror error."""


def find_frame(points: ArrayLike) -> np.ndarray:
    """Return the frame of an (n, 3) cloud: the best of the candidates that its normals suggest.

    Rotating the cloud rotates the three axes with it, though it may rename or reverse them.

    >>> from scipy.spatial.transform import Rotation
    >>> box = np.mgrid[0:4:9j, 0:2:5j, 0:1:3j].reshape(3, -1).T
    >>> tilted = Rotation.random(rng=0).apply(box)
    >>> np.sort(np.ptp(tilted @ find_frame(tilted).T, axis=0)).round(1).tolist()
    [1.0, 2.0, 4.0]
    """
    return frame_and_normals(points)[0]


def frame_and_normals(points: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the frame R, with the `centred` points S and their normals N as it sees them.

    Repeated points count once, and a cloud of more than 2,048 points is thinned first. The
    normals that vote are drawn by `own_shuffle`, so the given order plays no part.
    """
    S = thinned(centred(own_shuffle(points)), 2048)
    N, _ = local_planes(S)
    voters = thinned(N, 768)
    frames = candidate_frames(S, voters)
    R = frames[frame_scores(S, voters, frames).argmax() if len(frames) > 1 else 0]
    return R, S @ R.T, N @ R.T


def centred(points: ArrayLike) -> np.ndarray:
    """Move the mean to the origin and the farthest point to radius 1. This commutes with rotation.

    >>> centred([[1, 1, 0], [1, 1, 4]]).tolist()
    [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0]]
    """
    S = normalize(as_points(points, (3,), empty=False))
    S = S - S.mean(axis=0)
    return S / (np.linalg.norm(S, axis=1).max() or 1.0)


def candidate_frames(S: np.ndarray, N: np.ndarray) -> np.ndarray:
    """Return a few frames, (k, 3, 3), for a `centred` cloud S with the normals N.

    Each starts from two nearly perpendicular directions, among the dominant normals of the surface
    and of its convex hull and the principal axes, and is then turned to fit those normals.
    """
    facets, areas = _hull_normals(S)
    voters, weights = np.vstack([N, facets]), np.r_[np.full(len(N), 1 / len(N)), areas]
    seeds = np.vstack([thinned(N, 64), facets[:16]])
    D = np.vstack([dominant_directions(voters, weights, seeds), principal_axes(S)])
    first, second = D[np.argwhere(np.abs(D @ D.T) < 0.4).T]
    third = np.cross(first, second)
    third /= np.linalg.norm(third, axis=1, keepdims=True)
    frames = _distinct(np.stack([first, np.cross(third, first), third], axis=1))
    for _ in range(3):
        # The axes' own small weight holds still a frame that the normals leave free to turn.
        frames = nearest_rotation(_pull(frames, voters, weights) + 1e-3 * frames)
    return _distinct(frames)


def frame_scores(S: np.ndarray, N: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Score each frame by the votes of the normals, a small box, and one good mirror."""
    axes = frames.reshape(-1, 3)
    support = votes(axes @ N.T).mean(axis=1).reshape(-1, 3).sum(axis=1)
    log_volume = np.log(np.ptp(axes @ S.T, axis=1) + 0.01).reshape(-1, 3).sum(axis=1)
    mirror = mirror_errors(S, axes, limit=0.15, n_probes=96).reshape(-1, 3).min(axis=1)
    return support - BOX_WEIGHT * log_volume - MIRROR_WEIGHT * mirror


def votes(cosines: np.ndarray) -> np.ndarray:
    """Return exp(−sin²θ / WIDTH²) for normals at angles θ to an axis, given cos θ."""
    return np.exp((cosines**2 - 1) / WIDTH**2)


def dominant_directions(
    N: np.ndarray, weights: np.ndarray, seeds: np.ndarray, most: int = 6
) -> np.ndarray:
    """Return up to `most` directions about which the weighted normals crowd, strongest first.

    They are the best supported of the unit `seeds` that lie 10° apart, each moved to the mean
    of the normals near it. A zero normal has no vote, and a zero seed is ignored.
    """
    support = votes(seeds @ N.T) @ weights * seeds.any(axis=1)
    chosen: list[int] = []
    while len(chosen) < most and support.any():
        chosen.append(support.argmax())
        support[np.abs(seeds @ seeds[chosen[-1]]) > np.cos(np.radians(10))] = 0
    D = seeds[chosen]
    for _ in range(2):
        D = _pull(D, N, weights)
        D /= np.linalg.norm(D, axis=1, keepdims=True)
    return D


def _pull(axes: np.ndarray, N: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The sum of the normals that vote for each axis, each reversed if need be to point its way."""
    cosines = axes.reshape(-1, 3) @ N.T
    return ((votes(cosines) * cosines * weights) @ N).reshape(axes.shape)


def _hull_normals(S: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The normals of the hull's faces and their shares of its area, the largest first."""
    try:
        hull = ConvexHull(S)
    except QhullError:  # The cloud is flat.
        return np.empty((0, 3)), np.empty(0)
    A, B, C = S[hull.simplices.T]
    # A flat face may be cut into triangles in any way, so put them together again.
    normals = hull.equations[:, :3]
    _, first, face = np.unique(normals.round(7), axis=0, return_index=True, return_inverse=True)
    areas = np.bincount(face, np.linalg.norm(np.cross(B - A, C - A), axis=1))
    order = np.argsort(-areas)
    return normals[first[order]], areas[order] / areas.sum()


def _distinct(frames: np.ndarray) -> np.ndarray:
    """Drop each frame that is within 3° of an earlier one."""
    return frames[~np.tril(frame_angles(frames[:, None], frames) < 3, -1).any(axis=1)]
