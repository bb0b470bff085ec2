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

from geoclass.data.points import as_points
from geoclass.geometry.nearest import nearest_neighbors
from geoclass.geometry.orientation import outward_signs
from geoclass.geometry.quadrics import derivatives, principal_axes, scatter
from geoclass.geometry.ties import SWEEP, distinct_rows

N_NEIGHBORS = 20
_TIE = 1e-7  # Numbers of order 1 that are this close are equal, but for rounding.


def normals(points: ArrayLike, n_neighbors: int = N_NEIGHBORS) -> np.ndarray:
    """Unit normals, (n, 3) float, pointing out of a closed and well-sampled surface.

    >>> cap = [[x, y, -(x * x + y * y) / 8] for x in (0, -1, 1) for y in (0, -1, 1)]
    >>> (normals(cap)[0].round(6) + 0).tolist()
    [0.0, 0.0, 1.0]
    """
    cloud, index = _distinct(points)
    N, _, neighbors = _fit_quadrics(cloud, n_neighbors)
    return (N * outward_signs(cloud, N, neighbors)[:, None])[index]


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
    N, k, neighbors = _fit_quadrics(cloud, n_neighbors)
    if normals is None:
        signs = outward_signs(cloud, N, neighbors)[index]
    else:
        outward = np.asarray(normals, dtype=float)
        if outward.shape != (len(index), 3):
            raise ValueError(f"normals must have shape {(len(index), 3)}, not {outward.shape}")
        if not (np.isfinite(outward).all() and outward.any(axis=1).all()):
            raise ValueError("normals must be finite and not zero")
        signs = np.where(np.vecdot(N[index], outward) < 0, -1, 1)
    k = k.take(index, axis=0)
    return np.where(signs[:, None] > 0, k, -k[:, ::-1])


def gaussian_curvature(points: ArrayLike, n_neighbors: int = N_NEIGHBORS) -> np.ndarray:
    """K = k₁ k₂, as (n,) float. It does not depend on which side is the outside."""
    cloud, index = _distinct(points)
    _, k, _ = _fit_quadrics(cloud, n_neighbors)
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
    _, k, _ = _fit_quadrics(cloud, n_neighbors, index if at is None else index[at])
    return np.sqrt(np.mean(k**2, axis=1))


def _distinct(points: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The distinct points, and the index among them of each given point."""
    cloud = as_points(points, (3,), empty=False)
    rows, index = distinct_rows(cloud)
    return cloud[rows], index


def _fit_quadrics(
    cloud: np.ndarray, n_neighbors: int, at: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At each point: a normal on either side, (k₁, k₂) for that side, and the neighbours."""
    if n_neighbors < 5:
        raise ValueError(f"n_neighbors must be at least 5 to fix a quadric, not {n_neighbors}")
    # Each point finds itself, its neighbours, one more that gives the radius h, and one beyond.
    count = min(n_neighbors + 2, len(cloud))
    distances, neighbors = nearest_neighbors(cloud, count + 1, at)
    h = distances[:, count - 1] * (1 if count == n_neighbors + 2 else 2)
    h[h == 0] = 1  # A cloud of one point.

    # The frame's x, y and z are the directions of greatest, middle and least spread.
    spreads, frame = principal_axes(scatter(cloud, neighbors, h))
    P, Q, R, S, T = derivatives(cloud, neighbors, h, frame)
    S = S / np.sqrt(2)

    E, F, G, W = 1 + P**2, P * Q, 1 + Q**2, np.sqrt(1 + P**2 + Q**2)
    K = (R * T - S**2) / W**4
    H = (E * T + G * R - 2 * F * S) / (2 * W**3)
    gap = np.sqrt(np.maximum(H**2 - K, 0))
    # The bowl z = x² + y² has H > 0, and bends away from this downward normal.
    N = np.column_stack([P, Q, -np.ones_like(P)]) / W[:, None]
    k = np.column_stack([H + gap, H - gap]) / h[:, None]

    # Where several directions tie for the least spread, the one nearest to SWEEP is the normal.
    loose = np.flatnonzero(spreads[:, 1] < spreads[:, 2] + _TIE)
    least = spreads[loose] < spreads[loose, 2:] + _TIE
    N[loose], k[loose] = least * (SWEEP @ frame[loose]) + [0, 0, _TIE**2], 0
    N[loose] /= np.linalg.norm(N[loose], axis=1, keepdims=True)
    if count < len(cloud):  # A point that ties with one left out is no neighbour either.
        reach = distances[:, -1] - _TIE * h
        tied = np.flatnonzero(distances[:, -2] >= reach)
        is_in = distances[tied] < reach[tied, None]
        neighbors[tied] = np.where(is_in, neighbors[tied], neighbors[tied, :1])
    return np.einsum("nij,nj->ni", frame, N), k, neighbors[:, :count]
