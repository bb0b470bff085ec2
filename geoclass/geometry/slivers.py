"""Flat Delaunay cells, which rounding errors make out of coplanar points.

They cannot be dropped, since that would tear holes in the triangulation, and their circumradii
are noise. On the convex hull the radii are huge, and the shape simply stops growing before them.
A *sliver*, a tetrahedron whose vertices lie on one circle, has a circumradius of 0/0, and is given
that of the polygon in which it lies.
"""

import numpy as np
from numba import njit

from geoclass.geometry.delaunay import TOLERANCE
from geoclass.geometry.simplices import Spheres, components

# A sliver strays from its circle by less than this fraction of its shortest edge.
_SLIVER = 1e-5

# The rounding error in the area or volume of a cell, in a cloud of size 1.
_ROUNDING = 1e-15


@njit(cache=True)
def flat_cells(
    sigma: np.ndarray, measure: np.ndarray, face_measure: np.ndarray, opposite: np.ndarray
) -> tuple[np.ndarray, float]:
    """Mark the cells no higher than `TOLERANCE`, and find a radius that admits all the others."""
    r = opposite.shape[1] - 1
    flat, complete = np.empty(len(sigma), np.bool_), 1.0
    for u in range(len(sigma)):
        base = 0.0
        for t in opposite[u]:
            base = max(base, face_measure[t])
        flat[u] = r * measure[u] <= TOLERANCE * base + _ROUNDING
        if not flat[u]:
            complete = max(complete, sigma[u])
    return flat, complete


def find_slivers(
    corners: np.ndarray, volume: np.ndarray, faces: Spheres, opposite: np.ndarray, power: np.ndarray
) -> np.ndarray:
    """Tell which tetrahedra, (m, 4, 3), have a vertex on the circle through their largest face."""
    u, j = np.arange(len(corners)), faces.measure[opposite].argmax(axis=1)
    area, radius = faces.measure[opposite[u, j]], faces.sigma[opposite[u, j]]
    p, q = np.triu_indices(4, 1)
    slack = _SLIVER * np.linalg.norm(corners[:, p] - corners[:, q], axis=2).min(axis=1)
    in_plane = 3 * volume <= slack * area
    on_sphere = np.abs(power[u, j]) <= 2 * radius * slack
    return in_plane & on_sphere & np.isfinite(radius)


def sliver_radii(
    sliver: np.ndarray, cells: Spheres, faces: Spheres, opposite: np.ndarray, power: np.ndarray
) -> np.ndarray:
    """Find where each sliver enters: with the last triangle of its polygon, as a triangle would.

    That is at the polygon's circumradius or, if the apex of a neighbouring tetrahedron is inside
    the polygon's ball, together with that tetrahedron.
    """
    _, polygon = components(len(faces.sigma), opposite[sliver])
    a = np.zeros(len(polygon))
    np.maximum.at(a, polygon, faces.sigma)
    u, j = np.nonzero((power < 0) & ~sliver[:, None])
    np.maximum.at(a, polygon[opposite[u, j]], cells.sigma[u])
    return a[polygon[opposite[sliver, 0]]]
