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
    pictures = np.zeros((n_levels, side, side), dtype=np.bool_)
    R = (radius + 1e-9) * side  # A centre on the rim is inside, however the point was rounded.
    for p in range(len(level)):
        u, v = plane[p, 0] * side - 0.5, plane[p, 1] * side - 0.5
        for i in range(max(int(np.ceil(u - R)), 0), min(int(u + R) + 1, side)):
            for j in range(max(int(np.ceil(v - R)), 0), min(int(v + R) + 1, side)):
                pictures[level[p], i, j] |= (i - u) ** 2 + (j - v) ** 2 <= R * R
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
    for k, A in enumerate(pictures):
        # Pixels are the vertices of a complex, neighbours its edges, and 2 × 2 blocks its faces.
        across, along = A[1:] & A[:-1], A[:, 1:] & A[:, :-1]
        V, E, blocks = A.sum(), across.sum() + along.sum(), (along[1:] & along[:-1]).sum()
        pieces = _count_pieces(A)
        F[k, :4] = np.array(
            [pieces, pieces - (V - E + blocks), V / side**2, (4 * V - 2 * E) / side]
        )
        if k + 1 < n_levels:
            both = A & pictures[k + 1]
            F[k, 4] = both.sum() / max((A | pictures[k + 1]).sum(), 1)
            F[k, 5] = _count_pieces(both)
    return F


@njit(cache=True)
def _count_pieces(A: np.ndarray) -> int:
    """Wipe out one piece after another, and count them."""
    width = len(A) + 2
    framed = np.zeros((width, width), dtype=np.bool_)
    framed[1:-1, 1:-1] = A
    left, stack, count = framed.ravel(), np.empty(width * width, dtype=np.int64), 0
    for start in range(len(left)):
        if left[start]:
            count, left[start], stack[0], top = count + 1, False, start, 1
            while top:
                top -= 1
                here = stack[top]
                for neighbor in (here - 1, here + 1, here - width, here + width):
                    if left[neighbor]:
                        left[neighbor], stack[top], top = False, neighbor, top + 1
    return count
