"""Bowyer and Watson's algorithm: a Delaunay triangulation, built point by point (Chapter 9).

The cells whose spheres hold a new point are no longer Delaunay. Together they form a cavity, which
is filled by joining the point to each of its walls. Every face of the convex hull is joined to the
corner `FAR`, so that a point outside the hull is no special case.

Cell c has the corners `corners[4c]` to `corners[4c + 3]`, of which a triangle's last is `NONE`.
Face f is the one opposite `corners[f]`, and the cell beyond it knows it as face `twin[f]`.
"""

from typing import Any

import numpy as np
from numba import njit

from geoclass.geometry.predicates import BITS, FAR, NONE, Cell, Index, in_sphere


def delaunay_cells(points: np.ndarray, d: int) -> np.ndarray:
    """Triangulate in d = 2 or 3 dimensions, and return the cells as (c, d + 1) int32 indices.

    The points are (n, 3) float, more than d, and between -1 and 1. In 2D, z is 0. They are read
    to 18 decimals or so, and must be in general position, or a ValueError may be raised.

    >>> kite = np.array([[-0.9, 0, 0], [0.9, 0, 0], [0, -0.1, 0], [0, 0.1, 0]])
    >>> sorted(np.sort(delaunay_cells(kite, 2)).tolist())
    [[0, 2, 3], [1, 2, 3]]
    """
    points = (points * 2.0**BITS).astype(np.int64)
    order = _insertion_keys(points, d).argsort(kind="stable").astype(np.int32)
    points, room = points.take(order, axis=0), 16 * len(points)
    while not len(cells := _insert_all(points, d, room)):
        room *= 4  # In space, n points can make about n² cells.
    return order.take(cells)


@njit(cache=True)
def _insertion_keys(points: np.ndarray, d: int) -> np.ndarray:
    """Order the points in rounds, each eight times as dense as the last, and along a Z in each.

    The rounds keep the cavities small. The Z, which comes of interleaving the bits of the
    coordinates, puts each point near the one before it.
    """
    keys = np.empty(len(points), np.int64)
    for i in range(len(points)):
        key, rest = 15, i
        while key > 0 and rest % 8 == 0:
            key, rest = key - 1, rest // 8
        for bit in range(BITS, BITS - 16, -1):
            for j in range(d):
                key = 2 * key + ((points[i, j] + 2**BITS) >> bit) % 2
        keys[i] = key
    return keys


@njit(cache=True)
def _insert_all(points: np.ndarray, d: int, room: int) -> np.ndarray:
    """Return the cells, or none if there is ever no room for them."""
    corners, twin = np.empty(4 * room, np.int32), np.empty(4 * room, np.int32)
    spoiled_by = np.empty(room, np.int32)
    cavity, spare = np.empty(room, np.int32), np.empty(room, np.int32)
    walls = np.empty(4 * room, np.int32)
    for j in range(4):  # The first d points and FAR make two cells, mirror images, back to back.
        k = 1 - j if j < 2 else j
        corners[j] = corners[4 + k] = j if j < d else FAR if j == d else NONE
        twin[j], twin[4 + k], spoiled_by[j] = 4 + k, j, 0
    new: Any = np.int64(0)  # For a plain 0, numba would compile the other kernels twice.
    n_cells, n_spare = 2, 0

    for p in range(d, len(points)):
        cavity[0] = _walk(points, corners, twin, d, new, p)
        spoiled_by[cavity[0]] = p
        i, size, n_walls = 0, 1, 0
        while i < size:  # Spread through the cells whose spheres hold p.
            for f in range(4 * cavity[i], 4 * cavity[i] + d + 1):
                beyond = twin[f] // 4
                if spoiled_by[beyond] == p:
                    continue
                if in_sphere(points, _cell(corners, beyond), p):
                    spoiled_by[beyond], cavity[size], size = p, beyond, size + 1
                else:
                    walls[n_walls], n_walls = f, n_walls + 1
            i += 1

        if n_cells + n_walls > room:
            return np.empty((0, d + 1), np.int32)
        for i in range(n_walls):
            if n_spare:
                new, n_spare = spare[n_spare - 1], n_spare - 1
            else:
                new, n_cells = n_cells, n_cells + 1
            spoiled_by[new] = 0
            _build(corners, twin, walls[i], new, p)
        _glue(corners, twin, spoiled_by, d, walls[:n_walls], p)
        for i in range(size):
            corners[4 * cavity[i]], spare[n_spare], n_spare = FAR, cavity[i], n_spare + 1

    cells, m = np.empty((n_cells, d + 1), np.int32), 0
    for c in range(n_cells):
        for j in range(d + 1):
            cells[m, j] = corners[4 * c + j]
        m += _opposite(corners, c, FAR) < 0  # Keep neither the outer cells nor the spare ones.
    return cells[:m]


@njit(cache=True)
def _walk(points: np.ndarray, corners: np.ndarray, twin: np.ndarray, d: int, c: int, p: int) -> int:
    """From cell c, cross faces that hide p, until a cell's sphere holds it."""
    while not in_sphere(points, _cell(corners, c), p):
        f = _opposite(corners, c, FAR)  # From an outer cell, step inside.
        if f < 0:
            f = 4 * c
            while f < 4 * c + d and in_sphere(points, _half_space(corners, f), p):
                f += 1
        c = twin[f] // 4
    return c


@njit(cache=True, forceinline=True)
def _build(corners: np.ndarray, twin: np.ndarray, wall: int, new: int, p: int) -> None:
    """Make the new cell on a wall: a copy of the spoiled one, with p for the opposite corner."""
    for j in range(4):
        corners[4 * new + j], twin[4 * new + j] = corners[wall // 4 * 4 + j], -1
    base, outside = 4 * new + wall % 4, twin[wall]
    corners[base] = p
    twin[base], twin[outside], twin[wall] = outside, base, base


@njit(cache=True)
def _glue(
    corners: np.ndarray, twin: np.ndarray, spoiled_by: np.ndarray, d: int, walls: np.ndarray, p: int
) -> None:
    """Pair up the new cells' sides, by turning about each rim of a wall, through the cavity."""
    for wall in walls:
        for j in range(d + 1):
            side = twin[wall] // 4 * 4 + j
            if twin[side] < 0:
                f, ahead = wall // 4 * 4 + j, corners[wall]
                while spoiled_by[f // 4] == p:
                    f, ahead = _opposite(corners, twin[f] // 4, ahead), corners[twin[f]]
                twin[side], twin[f] = f, side


@njit(cache=True, forceinline=True)
def _opposite(corners: np.ndarray, c: int, corner: Index) -> int:
    """The face of cell c that is opposite this corner, or -1 if it has no such corner."""
    face = -1
    for j in range(4):
        face = 4 * c + j if corners[4 * c + j] == corner else face
    return face


@njit(cache=True, forceinline=True)
def _cell(corners: np.ndarray, c: int) -> Cell:
    return corners[4 * c], corners[4 * c + 1], corners[4 * c + 2], corners[4 * c + 3]


@njit(cache=True, forceinline=True)
def _half_space(corners: np.ndarray, f: int) -> Cell:
    """Send the corner opposite face f far away. The sphere becomes all that is on its side of f."""
    (a, b, c, d), j = _cell(corners, f // 4), f % 4
    return FAR if j == 0 else a, FAR if j == 1 else b, FAR if j == 2 else c, FAR if j == 3 else d
