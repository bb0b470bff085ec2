"""Cut concave polygons into triangles by clipping their ears.

An *ear* is a corner that turns left, and whose triangle with its two neighbours holds no other
corner. Every simple polygon has one, and without it is again a simple polygon.
"""

import numpy as np
from numba import njit

# An area below the first, in a polygon of size 1, is rounding error. The others are tried when no
# ear is left: in a file with few decimals, edges that should only touch may cross a little.
_TOLERANCES = (1e-14, 1e-11, 1e-8, 1e-6)


@njit(cache=True)
def clip_ears(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the (m, k − 2, 3) triangles of m counterclockwise polygons with (m, k) coordinates.

    A triangle is three places in its polygon. One that runs out of ears is cut as a fan.
    """
    m, k = x.shape
    triangles = np.zeros((m, k - 2, 3), dtype=np.int64)
    for p in range(m):
        if not _clip(x[p], y[p], triangles[p]):
            for t in range(k - 2):
                triangles[p, t, 0], triangles[p, t, 1], triangles[p, t, 2] = 0, t + 1, t + 2
    return triangles


@njit(cache=True)
def _clip(x: np.ndarray, y: np.ndarray, triangles: np.ndarray) -> bool:
    """Fill in one polygon's triangles, and tell whether that succeeded."""
    k = len(x)
    before, after = np.arange(-1, k - 1), np.arange(1, k + 1)
    before[0], after[k - 1] = k - 1, 0
    b = done = 0
    for tolerance in _TOLERANCES:
        misses = 0
        for _ in range(5 * k):  # Each ear costs a step back, so a simple polygon needs fewer.
            a, c = before[b], after[b]
            if _is_ear(x, y, after, a, b, c, tolerance):
                if done == k - 3:  # The last triangle starts at its earliest corner.
                    a = min(a, b, c)
                    b, c = after[a], before[a]
                triangles[done, 0], triangles[done, 1], triangles[done, 2] = a, b, c
                done += 1
                if done == k - 2:
                    return True
                after[a], before[c] = c, a
                b, misses = a, 0
            else:
                b, misses = c, misses + 1
                if misses > k - done:
                    break
    return False


@njit(cache=True)
def _is_ear(
    x: np.ndarray, y: np.ndarray, after: np.ndarray, a: int, b: int, c: int, tolerance: float
) -> bool:
    """Tell whether the triangle abc is flat, or turns left and holds no other remaining corner."""
    area = _area(x, y, a, b, c)
    if area <= tolerance:
        return area >= -tolerance
    p = after[c]
    while p != a:
        u, v, w = _area(x, y, a, b, p), _area(x, y, b, c, p), _area(x, y, c, a, p)
        at_a_corner = (u <= tolerance) + (v <= tolerance) + (w <= tolerance) >= 2
        if min(u, v, w) >= -tolerance and not at_a_corner:
            return False
        p = after[p]
    return True


@njit(cache=True, inline="always")
def _area(x: np.ndarray, y: np.ndarray, a: int, b: int, c: int) -> float:
    return ((x[b] - x[a]) * (y[c] - y[a]) - (y[b] - y[a]) * (x[c] - x[a])) / 2
