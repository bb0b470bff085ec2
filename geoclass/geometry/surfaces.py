"""Normals and curvatures of the surface through a cloud, by local quadric fits (Chapter 11).

Around each point the surface is written as a graph over the plane that best fits its neighbours,

    z = F(x, y) = P x + Q y + ½ R x² + S x y + ½ T y²,

and the five derivatives are found by least squares. Where the neighbours leave some of them
open (too few points, a line, two parallel edges of a CAD model) the flattest fit is taken, so
every result is finite. Where they favour no plane at all, the curvatures are 0. Repeated points
count once.

Sign convention: a curvature is positive where the surface bends away from its normal. Normals
point outwards, so a sphere of radius r has k₁ = k₂ = 1/r. Where neither side is the outside, as
on a plane, they point towards a fixed direction whose x, y and z are all positive.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

from geoclass.data.points import as_points
from geoclass.geometry.ties import SWEEP, distinct_rows

N_NEIGHBORS = 20
# Added to the diagonal of the least-squares problem, in units where the neighbourhood has
# radius 1. It settles singular fits, and moves a well-posed one by about one part in 10,000.
_RIDGE = 1e-5
_TIE = 1e-7  # Numbers of order 1 that are this close are equal, but for rounding.


def normals(points: ArrayLike, n_neighbors: int = N_NEIGHBORS) -> np.ndarray:
    """Unit normals, (n, 3) float, pointing out of a closed and well-sampled surface.

    >>> cap = [[x, y, -(x * x + y * y) / 8] for x in (0, -1, 1) for y in (0, -1, 1)]
    >>> (normals(cap)[0].round(6) + 0).tolist()
    [0.0, 0.0, 1.0]
    """
    cloud, index = _distinct(points)
    N, _, neighbors = _fit_quadrics(cloud, cloud, n_neighbors)
    return (N * _outward_signs(cloud, N, neighbors)[:, None])[index]


def principal_curvatures(
    points: ArrayLike, n_neighbors: int = N_NEIGHBORS, normals: ArrayLike | None = None
) -> np.ndarray:
    """The principal curvatures k₁ ≥ k₂ at each of the (n, 3) points, as (n, 2) float.

    `normals`, (n, 3) float, say which side is the outside; only that is read from them.
    Without them the side is estimated, which can fail on a sparse cloud or a thin plate.
    The wrong side turns (k₁, k₂) into (−k₂, −k₁).

    >>> directions = np.random.default_rng(0).normal(size=(2000, 3))
    >>> sphere = 2 * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    >>> principal_curvatures(sphere)[0].round(1).tolist()
    [0.5, 0.5]
    """
    cloud, index = _distinct(points)
    N, k, neighbors = _fit_quadrics(cloud, cloud, n_neighbors)
    if normals is None:
        signs = _outward_signs(cloud, N, neighbors)[index]
    else:
        outward = np.asarray(normals, dtype=float)
        if outward.shape != (len(index), 3):
            raise ValueError(f"normals must have shape {(len(index), 3)}, not {outward.shape}")
        if not (np.isfinite(outward).all() and outward.any(axis=1).all()):
            raise ValueError("normals must be finite and not zero")
        signs = np.where(np.vecdot(N[index], outward) < 0, -1, 1)
    return np.where(signs[:, None] > 0, k[index], -k[index, ::-1])


def gaussian_curvature(points: ArrayLike, n_neighbors: int = N_NEIGHBORS) -> np.ndarray:
    """K = k₁ k₂, as (n,) float. It does not depend on which side is the outside."""
    cloud, index = _distinct(points)
    _, k, _ = _fit_quadrics(cloud, cloud, n_neighbors)
    return k.prod(axis=1)[index]


def mean_curvature(
    points: ArrayLike, n_neighbors: int = N_NEIGHBORS, normals: ArrayLike | None = None
) -> np.ndarray:
    """H = (k₁ + k₂) / 2, the thesis's Kₘ, as (n,) float. See `principal_curvatures`."""
    return principal_curvatures(points, n_neighbors, normals).mean(axis=1)


def curvedness(
    points: ArrayLike, n_neighbors: int = N_NEIGHBORS, at: list[int] | np.ndarray | None = None
) -> np.ndarray:
    """√((k₁² + k₂²) / 2) at every point, or only at those with the indices `at`.

    It vanishes only where the surface is flat, whereas K also vanishes on a cylinder and H on
    a balanced saddle. It does not depend on which side is the outside.

    >>> saddle = [[x, y, (x * x - y * y) / 8] for x in (0, -1, 1) for y in (0, -1, 1)]
    >>> curvedness(saddle, at=[0]).round(2).tolist()
    [0.25]
    """
    cloud, index = _distinct(points)
    wanted = index if at is None else index[at]
    _, k, _ = _fit_quadrics(cloud, cloud[wanted], n_neighbors)
    return np.sqrt(np.mean(k**2, axis=1))


def _distinct(points: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The distinct points, and the index among them of each given point."""
    cloud = as_points(points, (3,), empty=False)
    rows, index = distinct_rows(cloud)
    return cloud[rows], index


def _fit_quadrics(
    cloud: np.ndarray, centres: np.ndarray, n_neighbors: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At each centre: a normal on either side, (k₁, k₂) for that side, and the neighbours."""
    if n_neighbors < 5:
        raise ValueError(f"n_neighbors must be at least 5 to fix a quadric, not {n_neighbors}")
    # Each centre finds itself, its neighbours, and one more point that gives the radius h.
    count = min(n_neighbors + 2, len(cloud))
    distances, neighbors = KDTree(cloud).query(centres, count + 1)
    distances, beyond, neighbors = distances[:, :-1], distances[:, -1:], neighbors[:, :-1]
    h = distances[:, -1:] * (1 if count == n_neighbors + 2 else 2)
    h[h == 0] = 1  # A cloud of one point.
    # The weights fall to zero at h, so it does not matter how ties in distance were broken.
    weights = (1 - (distances / h) ** 2)[..., None]
    offsets = (cloud[neighbors] - centres[:, None]) / h[..., None]

    # The frame's x, y and z are the directions of greatest, middle and least spread.
    spread = offsets - (weights.mT @ offsets) / weights.sum(axis=1, keepdims=True)
    spreads, frame = (a[..., ::-1] for a in np.linalg.eigh(spread.mT @ (weights * spread)))
    x, y, z = np.moveaxis(offsets @ frame, -1, 0)

    # With x y / √2, the ridge charges R² + 2 S² + T², which turning the frame leaves alone.
    A = np.stack([x, y, x * x / 2, x * y / np.sqrt(2), y * y / 2], axis=-1)
    AtW = (weights * A).mT
    P, Q, R, S, T = np.linalg.solve(AtW @ A + _RIDGE * np.eye(5), AtW @ z[..., None])[..., 0].T
    S = S / np.sqrt(2)

    E, F, G, W = 1 + P**2, P * Q, 1 + Q**2, np.sqrt(1 + P**2 + Q**2)
    K = (R * T - S**2) / W**4
    H = (E * T + G * R - 2 * F * S) / (2 * W**3)
    gap = np.sqrt(np.maximum(H**2 - K, 0))
    # The bowl z = x² + y² has H > 0, and bends away from this downward normal.
    N = np.column_stack([P, Q, -np.ones_like(P)]) / W[:, None]
    k = np.column_stack([H + gap, H - gap]) / h

    # Where several directions tie for the least spread, the one nearest to SWEEP is the normal.
    least = spreads < spreads[:, 2:] + _TIE
    loose = least[:, 1]
    N[loose], k[loose] = (least * (SWEEP @ frame))[loose] + [0, 0, _TIE**2], 0
    N[loose] /= np.linalg.norm(N[loose], axis=1, keepdims=True)
    # A point that ties with one left out is no neighbour either.
    neighbors = np.where(distances < beyond - _TIE * h, neighbors, neighbors[:, :1])
    return np.vecdot(frame, N[:, None]), k, neighbors


def _outward_signs(cloud: np.ndarray, N: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """The ±1 by which to multiply each normal so that all point outwards (Hoppe et al., 1992).

    A side is handed from neighbour to neighbour, along the spanning tree on which the normal
    turns least. Each connected piece is then turned to face, on the whole, away from its centre.
    """
    n, count = neighbors.shape
    # Ties go by the places of the points and the directions of the normals, never by rounding.
    neighbors, facing = np.sort(neighbors, axis=1), np.where(N @ SWEEP < 0, -1, 1)
    N = N * facing[:, None]
    turn = 2 - np.abs(np.vecdot(N[:, None], N[neighbors])).round(6)  # 0 would mean "no edge".
    starts = count * np.arange(n + 1, dtype=np.int32)  # SciPy 1.15's graphs take no wider index.
    graph = csr_array((turn.ravel(), neighbors.ravel().astype(np.int32), starts), shape=(n, n))
    forest = csgraph.minimum_spanning_tree(graph)
    _, piece = csgraph.connected_components(forest, directed=False)
    signs = np.ones(n)
    for root in np.unique(piece, return_index=True)[1]:
        order, parent = csgraph.breadth_first_order(forest, root, directed=False)
        children = order[1:]
        flips = np.where(np.vecdot(N[children], N[parent[children]]) < -_TIE, -1, 1)
        for child, flip in zip(children.tolist(), flips.tolist(), strict=True):
            signs[child] = flip * signs[parent[child]]
        away = cloud[order] - cloud[order].mean(axis=0)
        if signs[order] @ np.vecdot(N[order], away) < -_TIE * np.abs(away).sum():
            signs[order] *= -1
    return signs * facing
