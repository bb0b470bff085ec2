"""Algorithm 1 (§5.3): the radii at which each Delaunay simplex changes its part in the shape."""

from typing import NamedTuple

import numpy as np
from numba import njit

from geoclass.geometry.delaunay import TOLERANCE
from geoclass.geometry.simplices import circumspheres, faces_of, powers
from geoclass.geometry.slivers import find_slivers, flat_cells, sliver_radii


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
    cells = np.sort(cells, axis=1)
    top = circumspheres(vertices, cells)
    a = top.sigma.copy()
    b = a if r == d else np.full(len(a), np.inf)
    levels = [Intervals(cells, top.sigma, a, b, b)]
    complete, in_polygon = 1.0, None

    for k in range(r - 1, -1, -1):
        above = levels[0]
        simplices, opposite = faces_of(above.simplices)
        spheres = circumspheres(vertices, simplices)
        power = powers(vertices, above.simplices, opposite, simplices, spheres.mu)

        if k == r - 1 and k > 0:
            flat, complete = flat_cells(top.sigma, top.measure, spheres.measure, opposite)
        if k == 2 and flat.any():
            sliver = flat.copy()
            sliver[flat] = find_slivers(
                vertices[cells[flat]], top.measure[flat], spheres, opposite[flat], power[flat]
            )
            above.a[sliver] = sliver_radii(sliver, top, spheres, opposite, power)
            power[sliver], in_polygon = -np.inf, opposite[sliver].ravel()  # Its faces wait for it,
        if k == 1 and in_polygon is not None:  # and so does a diagonal that is a diameter.
            power[in_polygon] -= 2 * TOLERANCE * spheres.sigma[opposite[in_polygon]]

        a, s, b = _descend(opposite, power, spheres.sigma, above.a, above.b, k == r - 1)
        levels.insert(0, Intervals(simplices, spheres.sigma, a, s, b))

    nothing = np.empty(0)
    for k in range(r + 1, d + 1):
        levels.append(Intervals(np.empty((0, k + 1), np.int32), nothing, nothing, nothing, nothing))
    return levels, top.measure if r == d else nothing, complete


@njit(cache=True)
def _descend(
    opposite: np.ndarray,
    power: np.ndarray,
    sigma: np.ndarray,
    a_above: np.ndarray,
    b_above: np.ndarray,
    below_cells: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find a, s and b for the k-simplices T from a and b of the (k + 1)-simplices U around them.

    For a d-simplex U, both a and b are σ. (The thesis reads a from B, which is empty there.) In a
    Delaunay triangulation, T's ball is empty if it holds no vertex of the U around T.
    """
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
