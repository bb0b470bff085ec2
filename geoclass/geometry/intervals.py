"""Algorithm 1 (§5.3): the radii at which each Delaunay simplex changes its part in the shape."""

from typing import NamedTuple

import numpy as np
from numba import njit

from geoclass.geometry.delaunay import TOLERANCE
from geoclass.geometry.simplices import circumspheres, components, faces_of, powers


class Intervals(NamedTuple):
    """The k-simplices of a triangulation, with three radii a ≤ s ≤ b for each.

    A simplex is absent for α < a, singular for a ≤ α < s, regular for s ≤ α < b, and interior for
    b ≤ α. So the thesis's B is [a, b) and its I is [b, ∞). An infinite radius is never reached.
    """

    simplices: np.ndarray  #: (m, k + 1) int.
    sigma: np.ndarray  #: (m,) float, the radius of the smallest sphere through the vertices.
    a: np.ndarray  #: (m,) float, where the simplex enters the complex.
    s: np.ndarray  #: (m,) float, where it becomes a face of another; b for a d-simplex.
    b: np.ndarray  #: (m,) float, where it leaves the boundary for the interior.


def find_intervals(
    vertices: np.ndarray, cells: np.ndarray, d: int
) -> tuple[list[Intervals], np.ndarray, float]:
    """Run Algorithm 1 on a Delaunay triangulation of size 1 that lies in a space of d dimensions.

    Returns:
        The intervals for k = 0 to d; the area or volume of each d-simplex; and the radius at which
        the shape is complete. Beyond it come only cells thinner than `TOLERANCE`, which rounding
        spreads over the flat sides of the convex hull, where they would hide boundary points.
    """
    r = cells.shape[1] - 1
    simplices = np.sort(cells, axis=1)
    _, sigma, measure = circumspheres(vertices, simplices)
    a = sigma.copy()
    b = a if r == d else np.full(len(a), np.inf)
    levels = [Intervals(simplices, sigma, a, b, b)]
    complete = 1.0

    for k in range(r - 1, -1, -1):
        faces, opposite = faces_of(simplices)
        mu, sigma, face_measure = circumspheres(vertices, faces)
        power = powers(vertices, simplices, opposite, faces, mu)
        if k == r - 1 and k > 0:
            flat, complete = _flat_cells(a, measure, face_measure, opposite)
            if r == 3 and flat.any():
                _fill_slivers(
                    vertices[simplices[flat]],
                    flat,
                    measure,
                    face_measure,
                    opposite,
                    power,
                    sigma,
                    a,
                )
        a, s, b = _descend(opposite, power, sigma, a, b, k == r - 1)
        simplices = faces
        levels.insert(0, Intervals(simplices, sigma, a, s, b))

    nothing = np.empty(0)
    for k in range(r + 1, d + 1):
        levels.append(Intervals(np.empty((0, k + 1), np.int32), nothing, nothing, nothing, nothing))
    return levels, measure if r == d else nothing, complete


@njit(cache=True)
def _descend(
    opposite: np.ndarray,
    power: np.ndarray,
    sigma: np.ndarray,
    a_above: np.ndarray,
    b_above: np.ndarray,
    below_cells: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find a, s and b for the k-simplices T from a and b of the (k + 1)-simplices U around them."""
    m = len(sigma)
    a, s, b, n_around = sigma.copy(), np.empty(m), np.zeros(m), np.zeros(m)
    s[:] = np.inf
    for u in range(len(opposite)):
        for j in range(opposite.shape[1]):
            t = opposite[u, j]
            if power[u, j] < 0:  # T's ball is not empty, so T can only enter as a face.
                a[t] = np.inf
            s[t] = min(s[t], a_above[u])
            b[t] = max(b[t], b_above[u])
            n_around[t] += 1
    for t in range(m):
        a[t] = min(a[t], s[t])
        if below_cells and n_around[t] == 1:  # On the convex hull. Faces inherit this through b.
            b[t] = np.inf
    return a, s, b


@njit(cache=True)
def _flat_cells(
    sigma: np.ndarray, measure: np.ndarray, face_measure: np.ndarray, opposite: np.ndarray
) -> tuple[np.ndarray, float]:
    """Mark the cells no higher than `TOLERANCE`, and find the largest radius of the others."""
    r = opposite.shape[1] - 1
    flat, largest = np.empty(len(sigma), np.bool_), 1.0
    for u in range(len(sigma)):
        base = 0.0
        for t in opposite[u]:
            base = max(base, face_measure[t])
        flat[u] = r * measure[u] <= TOLERANCE * base
        if not flat[u]:
            largest = max(largest, sigma[u])
    return flat, largest


def _fill_slivers(corners, flat, measure, face_measure, opposite, power, sigma, a):  # type: ignore
    u = np.flatnonzero(flat)
    j = face_measure[opposite[u]].argmax(axis=1)
    base = opposite[u, j]
    p, q = np.triu_indices(4, 1)
    slack = np.minimum(
        TOLERANCE, 1e-3 * np.linalg.norm(corners[:, p] - corners[:, q], axis=2).min(axis=1)
    )
    sliver = np.zeros(len(flat), bool)
    sliver[u] = (
        (3 * measure[u] <= slack * face_measure[base])
        & (np.abs(power[u, j]) <= 2 * slack * sigma[base])
        & np.isfinite(sigma[base])
    )
    _, polygon = components(len(sigma), opposite[sliver])
    radius = np.zeros(len(sigma))
    np.maximum.at(radius, polygon, sigma)
    entry, _, _ = _descend(
        polygon[opposite[~sliver]], power[~sliver], radius, a[~sliver], a[~sliver], False
    )
    a[sliver] = entry[polygon[opposite[sliver, 0]]]
    power[sliver] = -1
