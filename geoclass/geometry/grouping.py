"""Choosing well-spread centres in a cloud, and the points around each (Chapter 17)."""

from numbers import Integral

import numba
import numpy as np
from numpy.typing import ArrayLike

from geoclass.data.points import as_points
from geoclass.geometry.ties import rounding


def farthest_points(points: ArrayLike, m: int, start: int = 0) -> np.ndarray:
    """Return min(m, n) rows of the (n, 2) or (n, 3) points, each farthest from those before it.

    The first row is `start`, and a tie, up to rounding, goes to the earlier row. No row is chosen
    twice, and repeats come last.

    >>> farthest_points([[0, 0], [1, 0], [4, 0], [7.5, 0], [10, 0]], 4).tolist()
    [0, 4, 2, 3]
    """
    x, y, z = xyz = _coordinates(points)
    if not isinstance(m, Integral) or m < 1:
        raise ValueError(f"m must be a positive whole number, not {m!r}")
    if not isinstance(start, Integral) or not 0 <= start < len(x):
        raise ValueError(f"start must be a row from 0 to {len(x) - 1}, not {start!r}")
    return _farthest(x, y, z, min(int(m), len(x)), int(start), rounding(xyz))


def ball_groups(points: ArrayLike, centres: ArrayLike, radius: float, k: int) -> np.ndarray:
    """Return, for each of m centres, the first k rows within `radius` of it: shape (m, k).

    The `centres` are rows of the (n, 2) or (n, 3) points. A ball with fewer than k points is
    filled up with its centre, since a repeat changes no maximum. Where a ball has more, the order
    of the points decides; in that of `farthest_points`, the first k are spread through the ball.

    >>> ball_groups([[0, 0], [1, 0], [2, 0], [3, 0], [9, 0]], [2, 4], radius=2, k=3).tolist()
    [[0, 1, 2], [4, 4, 4]]
    """
    x, y, z = xyz = _coordinates(points)
    rows = np.asarray(centres)
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= len(x))).any():
        raise ValueError(f"centres must be a list of rows, each from 0 to {len(x) - 1}")
    if not radius >= 0:
        raise ValueError(f"the radius must be 0 or more, not {radius!r}")
    if not isinstance(k, Integral) or k < 1:
        raise ValueError(f"k must be a positive whole number, not {k!r}")
    return _balls(x, y, z, rows.astype(np.int64), float(radius) + rounding(xyz), int(k))


def _coordinates(points: ArrayLike) -> np.ndarray:
    """The (3, n) rows x, y and z, along which a processor can treat several points at once."""
    points = as_points(points, dimensions=(2, 3), empty=False)
    coordinates = np.zeros((3, len(points)))
    coordinates[: points.shape[1]] = points.T
    return coordinates


@numba.njit(cache=True)
def _farthest(
    x: np.ndarray, y: np.ndarray, z: np.ndarray, m: int, start: int, tie: float
) -> np.ndarray:
    chosen = np.full(m, start)
    # Squared distances to the nearest centre. Their bits, read as integers, are in the same order,
    # and only for integers does the compiler take a maximum several at a time.
    gaps = np.full(len(x), np.inf).view(np.int64)
    for j in range(1, m):
        c = chosen[j - 1]
        cx, cy, cz, gaps[c], widest = x[c], y[c], z[c], -1, -1
        for i in range(len(x)):
            squared = np.float64((x[i] - cx) ** 2 + (y[i] - cy) ** 2 + (z[i] - cz) ** 2)
            gaps[i] = min(gaps[i], squared.view(np.int64))
            widest = max(widest, gaps[i])
        least = max(np.sqrt(np.int64(widest).view(np.float64)) - tie, 0.0)
        first, enough = len(x), np.float64(least**2).view(np.int64)
        for i in range(len(x)):
            first = min(first, i if gaps[i] >= enough else len(x))
        chosen[j] = first
    return chosen


@numba.njit(cache=True)
def _balls(
    x: np.ndarray, y: np.ndarray, z: np.ndarray, centres: np.ndarray, radius: float, k: int
) -> np.ndarray:
    groups = np.empty((len(centres), k), dtype=np.int64)
    inside = np.zeros(-(-len(x) // 8) * 8, dtype=np.uint8)
    eights = inside.view(np.uint64)  # Most points are outside, so we skip them eight at a time.
    for j, c in enumerate(centres):
        cx, cy, cz, found = x[c], y[c], z[c], 0
        for i in range(len(x)):
            inside[i] = (x[i] - cx) ** 2 + (y[i] - cy) ** 2 + (z[i] - cz) ** 2 <= radius**2
        for block, eight in enumerate(eights):
            if eight and found < k:
                for i in range(8 * block, 8 * block + 8):
                    if found < k:
                        groups[j, found] = i  # Overwritten unless it is inside.
                        found += inside[i]
        groups[j, found:] = c
    return groups
