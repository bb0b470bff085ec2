"""Level sets as pictures: the union of discs around each slab's points (Chapter 20).

That union has the pieces and holes of the alpha complex of the same radius. Drawn on a coarse
grid it is much quicker to measure, at the price of details smaller than a pixel.
"""

import numpy as np
from numba import njit

MEASURES = ("pieces", "holes", "area", "perimeter", "overlap", "contacts")


@njit(cache=True)
def draw_levels(
    level: np.ndarray, plane: np.ndarray, n_levels: int, radius: float, side: int
) -> np.ndarray:
    """Return (n_levels, side, side) bool: which pixels' centres lie within `radius` of a point.

    `level`, (n,) int, gives each point's level set, and `plane`, (n, 2), its place in the unit
    square.

    >>> draw_levels(np.array([0]), np.array([[0.5, 0.5]]), 1, 0.4, 3).astype(int).tolist()
    [[[0, 1, 0], [1, 1, 1], [0, 1, 0]]]
    """
    if len(level) != len(plane) or (len(level) and (level.min() < 0 or level.max() >= n_levels)):
        raise ValueError("each point needs a level, from 0 to n_levels - 1")
    if not radius >= 0:
        raise ValueError("the radius must be 0 or more")
    pictures = np.zeros((n_levels, side, side), dtype=np.bool_)
    R = (radius + 1e-9) * side  # A centre on the rim is inside, however the point was rounded.
    width = int(min(2 * R + 1, side))  # Of a window on the disc. Loops of one length are quicker.
    for p in range(len(level)):
        u, v = plane[p, 0] * side - 0.5, plane[p, 1] * side - 0.5
        top = min(max(int(np.ceil(u - R)), 0), side - width)
        left = min(max(int(np.ceil(v - R)), 0), side - width)
        picture = pictures[level[p]]
        for i in range(top, top + width):
            for j in range(left, left + width):
                picture[np.uintp(i), np.uintp(j)] |= (i - u) ** 2 + (j - v) ** 2 <= R * R
    return pictures


@njit(cache=True)
def measure_levels(pictures: np.ndarray) -> np.ndarray:
    """Return the `MEASURES` of each of a stack of square pictures, as (n_levels, 6).

    A picture has side 1, and pixels are joined through their sides. The overlap is the share of
    a level set's union with the next that both cover, and the contacts are the pieces of that.

    >>> ring = np.array([[[1, 1, 1], [1, 0, 1], [1, 1, 1]]], dtype=bool)
    >>> measure_levels(ring).round(2).tolist()
    [[1.0, 1.0, 0.89, 5.33, 0.0, 0.0]]
    """
    n_levels, side, _ = pictures.shape
    F = np.zeros((n_levels, 6))
    for k in range(n_levels):
        pieces, holes, pixels, sides = _survey(pictures[k], pictures[k])
        F[k, 0], F[k, 1], F[k, 2], F[k, 3] = pieces, holes, pixels / side**2, sides / side
        if k > 0:
            contacts, _, both, _ = _survey(pictures[k - 1], pictures[k])
            either = round(F[k - 1, 2] * side**2) + pixels - both
            F[k - 1, 4], F[k - 1, 5] = both / max(either, 1), contacts
    return F


@njit(cache=True)
def _survey(A: np.ndarray, B: np.ndarray) -> tuple[int, int, int, int]:
    """Count the pieces, holes, pixels and exposed sides of what two pictures both cover.

    Each run of pixels along a row is a new piece. Where it touches a run in the row before, it
    either joins two pieces or closes a loop around a hole.
    """
    ends, width = _ends_of_runs(A, B), A.shape[1] + 1
    starts, stops = ends[::2], ends[1::2]
    parent = np.arange(len(starts))  # Following parents leads to the last run of a piece.
    pieces, holes, pixels, covered, first = len(starts), 0, 0, 0, 0
    for run in range(len(starts)):
        pixels += stops[run] - starts[run]
        start, stop = starts[run] - width, stops[run] - width  # Moved to the row before.
        while stops[first] <= start:
            first += 1
        for other in range(first, run):
            if starts[other] >= stop:
                break
            covered += min(stop, stops[other]) - max(start, starts[other])
            root = other
            while parent[root] != root:
                parent[root] = parent[parent[root]]
                root = parent[root]
            holes, pieces, parent[root] = holes + (root == run), pieces - (root != run), run
    return pieces, holes, pixels, 2 * (len(starts) + pixels - covered)


@njit(cache=True)
def _ends_of_runs(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Where A ∩ B starts and stops in turn, when read row by row with a blank after each."""
    rows, columns = A.shape
    ends, found = np.empty(rows * (columns + 1) + 1, dtype=np.int64), 0
    for i in range(rows):
        before = False
        for j in range(columns + 1):
            here = j < columns and A[i, j] & B[i, j]
            ends[found] = i * (columns + 1) + j  # Overwritten unless the colour changes.
            found, before = found + (here != before), here
    return ends[:found]
