"""The Delaunay triangulation of any cloud, however repeated, flat or symmetric its points."""

from typing import NamedTuple

import numpy as np
from numba import njit

from geoclass.geometry.insertion import delaunay_cells
from geoclass.geometry.ties import close_gaps, merge_repeats

#: Lengths below this fraction of a cloud's size (the longest side of its bounding box) are taken
#: for rounding errors. It is well above the rounding of float32 coordinates.
TOLERANCE = 1e-6

# The two perturbations of `_break_ties`: a shear in no special position, and a far smaller jitter.
_SHEAR = 1e-7 * np.sqrt(np.array([[0, 2, 3], [0, 5, 7], [0, 0, 0.1]]))
_JITTER = 1e-10
# A vertex nearer than `_CLOSE` to another is jittered by `_LEAST_SEEN` over that gap.
_CLOSE, _LEAST_SEEN = 2e-4, 1e-13


class Triangulation(NamedTuple):
    """A Delaunay triangulation of m distinct points, in the flat of r dimensions that they span."""

    vertices: np.ndarray  #: (m, 3) float, in units of `size`; only the first r columns are not 0.
    nudged: np.ndarray  #: (m, 3) float, the vertices moved into general position.
    cells: np.ndarray  #: (c, r + 1) int, indices into `vertices`.
    indices: np.ndarray  #: (m,) int, the first of the given points that lies at each vertex.
    size: float  #: The longest side of the bounding box, or 1 for a box that is a point.


def triangulate(points: np.ndarray) -> Triangulation:
    """Triangulate (n, 2) or (n, 3) finite float points; those within `TOLERANCE` are one vertex.

    >>> triangulate(np.array([[0.0, 0], [1, 1], [1, 1], [2, 2]])).cells
    array([[0, 1],
           [1, 2]], dtype=int32)
    """
    vertices, size = _fit_unit_box(points)
    indices = np.arange(len(points))
    r = points.shape[1]
    while True:
        vertices, indices, _ = merge_repeats(vertices, indices, TOLERANCE)
        rank, in_span = _span(vertices)
        if rank == r:
            break
        vertices, r = in_span, rank  # Flattening can bring points together, so merge again.

    m = len(vertices)
    gaps = close_gaps(vertices, _CLOSE) if r == 3 else np.full(m, _CLOSE)
    nudged = _break_ties(vertices, r, gaps)
    if r <= 1 or m == r + 1:  # A chain of segments, sorted by the sweep, or a single simplex.
        cells = np.arange(m - r, dtype=np.int32)[:, None] + np.arange(r + 1, dtype=np.int32)
    else:
        cells = delaunay_cells(nudged, r)
    return Triangulation(vertices, nudged, cells, indices, size)


@njit(cache=True)
def _fit_unit_box(points: np.ndarray) -> tuple[np.ndarray, float]:
    """Centre the points, scale them to size 1, and give each three coordinates."""
    n, d = points.shape
    centre, size = np.zeros(d), 0.0
    for j in range(d if n else 0):
        low = high = points[0, j]
        for i in range(n):
            low, high = min(low, points[i, j]), max(high, points[i, j])
        centre[j], size = (low + high) / 2, max(size, high - low)
    size = size or 1.0
    vertices = np.zeros((n, 3))
    for i in range(n):
        for j in range(d):
            vertices[i, j] = (points[i, j] - centre[j]) / size
    return vertices, size


@njit(cache=True)
def _dot(u: np.ndarray, v: np.ndarray) -> float:
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]


@njit(cache=True)
def _break_ties(vertices: np.ndarray, r: int, gaps: np.ndarray) -> np.ndarray:
    """Move the vertices imperceptibly into the general position that Chapter 8 assumes.

    Exact ties are slow to decide, and can make flat cells, whose circumradius is 0/0. The jitter
    breaks every tie. The shear gets there first for the corners of a rectangle, and takes them
    off their circle without lifting one out of their plane, so they seldom become a flat cell.

    A jitter counts in a sphere by its product with the gap between the points. In space that is
    too little in a tight cluster, whose vertices therefore get more.
    """
    nudged = np.zeros((len(vertices), 3))
    state, modulus = 1, 2**31 - 1
    for i in range(len(vertices)):
        for j in range(r):
            state = 48271 * state % modulus  # Lehmer's generator: the same jitter on every run.
            amount = _JITTER if gaps[i] == _CLOSE else _LEAST_SEEN / gaps[i]
            jitter = amount * (2 * state / modulus - 1)
            nudged[i, j] = vertices[i, j] + _dot(_SHEAR[j], vertices[i]) + jitter
    return nudged


@njit(cache=True)
def _span(points: np.ndarray) -> tuple[int, np.ndarray]:
    """Find the dimension of the flat that the points span, and their coordinates within it.

    This is Gram-Schmidt, with each new axis aimed at the point farthest from the flat so far.
    """
    n = len(points)
    residual, coordinates, axis = np.empty((n, 3)), np.zeros((n, 3)), np.empty(3)
    for i in range(n):
        for j in range(3):
            residual[i, j] = points[i, j] - points[0, j]
    for r in range(3):
        farthest, squared_distance = 0, 0.0
        for i in range(n):
            if _dot(residual[i], residual[i]) > squared_distance * (1 + TOLERANCE):  # Not on a tie.
                farthest, squared_distance = i, _dot(residual[i], residual[i])
        if squared_distance <= TOLERANCE**2:
            return r, coordinates
        for j in range(3):
            axis[j] = residual[farthest, j] / np.sqrt(squared_distance)
        for i in range(n):
            coordinates[i, r] = _dot(residual[i], axis)
            for j in range(3):
                residual[i, j] -= coordinates[i, r] * axis[j]
    return 3, coordinates
