"""Edelsbrunner's algorithm: the radii at which each simplex changes its part (Chapter 9)."""

from typing import NamedTuple

import numpy as np
from numba import njit

from geoclass.geometry.delaunay import TOLERANCE, Triangulation
from geoclass.geometry.simplices import Spheres, circumspheres, faces_of, powers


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
    triangulation: Triangulation, d: int
) -> tuple[list[Intervals], np.ndarray, float]:
    """Run the algorithm on a triangulation in a space of d dimensions, in units of its size.

    Returns:
        The intervals for k = 0 to d; the area or volume of each d-simplex; and the radius at which
        the shape is complete. Beyond it come only cells thinner than `TOLERANCE`, which rounding
        spreads over the flat sides of the convex hull, where they would hide boundary points.
    """
    cells = np.sort(triangulation.cells, axis=1)
    r = cells.shape[1] - 1
    top, nudged_a = _spheres(triangulation, cells)
    # The simplices, σ and a of each level, from the cells down, and how it joins the next.
    found, joints, complete = [(cells, top.sigma, top.sigma.copy())], [], 1.0

    for k in range(r - 1, -1, -1):
        above, _, a_above = found[-1]
        simplices, opposite = faces_of(above)
        if k == 0:  # The vertices are there from the start.
            a = np.zeros(len(simplices))
            found.append((simplices, a, a))
            joints.append((opposite, np.zeros(opposite.shape, bool), a, a_above))
            break
        (mu, sigma, measure), nudged_sigma = _spheres(triangulation, simplices)
        power = powers(triangulation.nudged, above, opposite, simplices, mu)
        a, nudged_a, together = _enter(opposite, power, sigma, a_above, nudged_sigma, nudged_a)
        found.append((simplices, sigma, a))
        joints.append((opposite, together, a, a_above))
        if k == r - 1:
            complete = _last_solid_radius(top, measure, opposite)

    while sum(_settle(*joint) for joint in joints[:-1]):
        pass

    b = found[0][2] if r == d else np.full(len(cells), np.inf)
    levels = [Intervals(*found[0], b, b)]
    for rows, (opposite, _, a, a_above) in zip(found[1:], joints, strict=True):
        s, b = _descend(opposite, len(a), a_above, b, len(levels) == 1)
        levels.insert(0, Intervals(*rows, s, b))

    nothing = np.empty(0)
    for k in range(r + 1, d + 1):
        levels.append(Intervals(np.empty((0, k + 1), np.int32), nothing, nothing, nothing, nothing))
    return levels, top.measure if r == d else nothing, complete


def _spheres(triangulation: Triangulation, simplices: np.ndarray) -> tuple[Spheres, np.ndarray]:
    """Take centres from the nudged vertices, so that no test ties, and sizes from the true ones.

    A radius that the nudge changes noticeably belongs to a flat simplex. Its true value is noise,
    and only the nudged one fits the triangulation. All the nudged radii are returned as well.
    """
    true = circumspheres(triangulation.vertices, simplices)
    mu, sigma, _ = circumspheres(triangulation.nudged, simplices)
    return Spheres(mu, _if_close(true.sigma, sigma), true.measure), sigma


@njit(cache=True)
def _if_close(wanted: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    result = otherwise.copy()
    for i in range(len(result)):
        if abs(wanted[i] - otherwise[i]) < 1e-3 * otherwise[i]:
            result[i] = wanted[i]
    return result


@njit(cache=True)
def _enter(
    opposite: np.ndarray,
    power: np.ndarray,
    sigma: np.ndarray,
    a_above: np.ndarray,
    nudged_sigma: np.ndarray,
    nudged_above: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find a for the k-simplices T from a of the (k + 1)-simplices U around them.

    In a Delaunay triangulation, T's ball is empty if it holds no vertex of the U around T. Also
    returned are a for the nudged vertices, and with which of its faces each U enters among those.
    """
    a, nudged = sigma.copy(), nudged_sigma.copy()
    for u in range(len(opposite)):
        for j in range(opposite.shape[1]):
            if power[u, j] < 0:  # T's ball is not empty, so T can only enter as a face.
                a[opposite[u, j]] = nudged[opposite[u, j]] = np.inf
    for u in range(len(opposite)):
        for t in opposite[u]:
            a[t], nudged[t] = min(a[t], a_above[u]), min(nudged[t], nudged_above[u])
    together = np.empty(opposite.shape, np.bool_)
    for u in range(len(opposite)):
        for j in range(opposite.shape[1]):
            together[u, j] = nudged[opposite[u, j]] == nudged_above[u]
    return a, nudged, together


@njit(cache=True)
def _settle(opposite: np.ndarray, together: np.ndarray, a: np.ndarray, a_above: np.ndarray) -> bool:
    """Bring entries forward, to be no later than those that they go with; say whether any moved.

    Where radii all but tie, the true ones can be out of the nudged ones' order. A face would then
    enter ahead of the simplex that it belongs with, and wall off a hole that is not there.
    """
    moved = False
    for u in range(len(opposite)):
        for j in range(opposite.shape[1]):
            t = opposite[u, j]
            if a_above[u] < a[t]:
                a[t], moved = a_above[u], True
            elif together[u, j] and a[t] < a_above[u] - 1e-12:
                a_above[u], moved = a[t], True
    return moved


@njit(cache=True)
def _descend(
    opposite: np.ndarray, m: int, a_above: np.ndarray, b_above: np.ndarray, below_cells: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Find s and b for the m k-simplices from a and b of the (k + 1)-simplices around them.

    For a d-simplex, both a and b are σ. (The thesis reads a from B, which is empty there.)
    """
    s, b, n_around = np.full(m, np.inf), np.zeros(m), np.zeros(m)
    for u in range(len(opposite)):
        for t in opposite[u]:
            s[t] = min(s[t], a_above[u])
            b[t] = max(b[t], b_above[u])
            n_around[t] += 1
    for t in range(m):
        if below_cells and n_around[t] == 1:  # On the convex hull. Faces inherit this through b.
            b[t] = np.inf
    return s, b


@njit(cache=True)
def _last_solid_radius(cells: Spheres, face_measure: np.ndarray, opposite: np.ndarray) -> float:
    """Find the largest radius of a cell higher than `TOLERANCE`; at least 1, to close all holes."""
    r, largest = opposite.shape[1] - 1, 1.0
    for u in range(len(opposite)):
        base = 0.0
        for t in opposite[u]:
            base = max(base, face_measure[t])
        if r * cells.measure[u] > TOLERANCE * base + 1e-15:  # A needle's volume is all rounding.
            largest = max(largest, cells.sigma[u])
    return largest
