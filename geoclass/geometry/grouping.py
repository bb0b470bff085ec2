"""Choosing well-spread centres in a cloud, and the points around each (Chapter 17)."""

from numbers import Integral

import numpy as np
from numba import njit, uint64
from numpy.typing import ArrayLike

from geoclass.data.points import as_points
from geoclass.geometry.kdtree import kd_tree, outside
from geoclass.geometry.ties import rounding


def farthest_points(points: ArrayLike, m: int, start: int = 0) -> np.ndarray:
    """Return min(m, n) rows of the (n, 2) or (n, 3) points, each farthest from those before it.

    The first row is `start`, and a tie, up to rounding, goes to the earlier row. No row is chosen
    twice, and repeats come last.

    >>> farthest_points([[0, 0], [1, 0], [4, 0], [7.5, 0], [10, 0]], 4).tolist()
    [0, 4, 2, 3]
    """
    S = _in_space(points)
    if not isinstance(m, Integral) or m < 1:
        raise ValueError(f"m must be a positive whole number, not {m!r}")
    if not isinstance(start, Integral) or not 0 <= start < len(S):
        raise ValueError(f"start must be a row from 0 to {len(S) - 1}, not {start!r}")
    chosen = np.full(min(int(m), len(S)), int(start))
    # Each step looks at every leaf's box, and into a few. That is quickest with about √n points in
    # each, unless there are too few steps to repay so much sorting.
    tree = kd_tree(S, leaf=200 + int(3 * len(S) ** 0.5) + 8 * len(S) // len(chosen))
    boxes, leaves = tree.leaves()
    _farthest(tree.X, tree.order, boxes.T.copy(), leaves, chosen, rounding(tree.boxes[0]))
    return chosen


def ball_groups(points: ArrayLike, centres: ArrayLike, radius: float, k: int) -> np.ndarray:
    """Return, for each of m centres, the first k rows within `radius` of it: shape (m, k).

    The `centres` are rows of the (n, 2) or (n, 3) points. A ball with fewer than k points is
    filled up with its centre, since a repeat changes no maximum. Where a ball has more, the order
    of the points decides; in that of `farthest_points`, the first k are spread through the ball.

    >>> ball_groups([[0, 0], [1, 0], [2, 0], [3, 0], [9, 0]], [2, 4], radius=2, k=3).tolist()
    [[0, 1, 2], [4, 4, 4]]
    """
    S = _in_space(points)
    rows = np.asarray(centres)
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= len(S))).any():
        raise ValueError(f"centres must be a list of rows, each from 0 to {len(S) - 1}")
    if not radius >= 0:
        raise ValueError(f"the radius must be 0 or more, not {radius!r}")
    if not isinstance(k, Integral) or k < 1:
        raise ValueError(f"k must be a positive whole number, not {k!r}")
    X, groups = S.T.copy(), np.empty((len(rows), k), dtype=np.int64)
    if len(rows):
        tree, reach = kd_tree(S[rows], leaf=128), float(radius) + rounding(X)
        for box, leaf in zip(*tree.leaves(), strict=True):
            few = tree.order[leaf[0] : leaf[1]]
            groups[few] = _balls(X, rows[few].astype(np.int64), box, reach, int(k))
    return groups


def _in_space(points: ArrayLike) -> np.ndarray:
    points = as_points(points, dimensions=(2, 3), empty=False)
    return points if points.shape[1] == 3 else np.column_stack([points, np.zeros(len(points))])


@njit(cache=True)
def _farthest(
    X: np.ndarray,
    order: np.ndarray,
    boxes: np.ndarray,
    leaves: np.ndarray,
    chosen: np.ndarray,
    tie: float,
) -> None:
    """Fill in the rows that are `chosen` after the first. The boxes are (3, 2, leaves)."""
    # Each point's squared distance to the nearest centre, and the widest of those in each leaf.
    gaps, widest = np.full(len(order), _bits(np.inf)), np.full(len(leaves), _bits(np.inf))
    near, column = np.empty(len(leaves), np.bool_), np.empty_like(order)
    for i in range(len(order)):
        column[order[i]] = i
    x, y, z = X[0], X[1], X[2]
    for j in range(1, len(chosen)):
        c = column[chosen[j - 1]]
        cx, cy, cz, gaps[c] = x[c], y[c], z[c], -1
        for b in range(len(leaves)):  # A centre beyond a leaf's widest gap changes nothing in it.
            gap = outside(cx, boxes[0, 0, b], boxes[0, 1, b])
            gap += outside(cy, boxes[1, 0, b], boxes[1, 1, b])
            gap += outside(cz, boxes[2, 0, b], boxes[2, 1, b])
            near[b] = _bits(gap) <= widest[b]
        for b in range(len(leaves)):
            if near[b]:
                most = -1
                for i in range(leaves[b, 0], leaves[b, 1]):
                    squared = (x[i] - cx) ** 2 + (y[i] - cy) ** 2 + (z[i] - cz) ** 2
                    gaps[i] = min(gaps[i], _bits(squared))
                    most = max(most, gaps[i])
                widest[b] = most
        most = -1
        for b in range(len(leaves)):
            most = max(most, widest[b])
        least = max(np.sqrt(np.int64(most).view(np.float64)) - tie, 0.0)
        first, enough = len(order), _bits(least**2)
        for b in range(len(leaves)):
            if widest[b] >= enough:
                for i in range(leaves[b, 0], leaves[b, 1]):
                    first = min(first, order[i] if gaps[i] >= enough else len(order))
        chosen[j] = first


@njit(cache=True, inline="always")
def _bits(square: float) -> np.int64:
    """An integer in the same order. Only for those are maxima compiled to take several at once."""
    return np.float64(square).view(np.int64)


@njit(cache=True)
def _balls(
    X: np.ndarray, centres: np.ndarray, box: np.ndarray, radius: float, k: int
) -> np.ndarray:
    """The groups of centres that lie in one box. Only the points near that box can belong."""
    inside, rows = np.empty(X.shape[1] + 8, np.uint8), np.empty(X.shape[1], np.int64)
    (x0, y0, z0), (x1, y1, z1) = box
    x, y, z = X[0], X[1], X[2]
    for i in range(len(x)):
        gap = outside(x[i], x0, x1) + outside(y[i], y0, y1) + outside(z[i], z0, z1)
        inside[i] = gap <= radius**2
    rows = rows[: _first(inside, len(x), rows)]
    x, y, z = x[rows], y[rows], z[rows]
    groups, found = np.empty((len(centres), k), np.int64), np.empty(k, np.int64)
    for j, c in enumerate(centres):
        cx, cy, cz = X[0, c], X[1, c], X[2, c]
        for i in range(len(x)):
            inside[i] = (x[i] - cx) ** 2 + (y[i] - cy) ** 2 + (z[i] - cz) ** 2 <= radius**2
        size = _first(inside, len(x), found)
        for i in range(k):
            groups[j, i] = rows[found[i]] if i < size else c
    return groups


@njit(cache=True, inline="always")
def _first(flags: np.ndarray, n: int, places: np.ndarray) -> int:
    """Fill in the first places at which n flags are 1, and say how many there was room for."""
    flags[n : n + 8], found = 0, 0
    eights = flags[: (n + 7) // 8 * 8].view(np.uint64)  # Most are 0, so skip them eight at a time.
    for block in range(len(eights)):
        if eights[block]:
            for i in range(8 * block, 8 * block + 8):
                places[uint64(found)] = i  # Overwritten unless its flag is 1.
                found += flags[uint64(i)]
                if found == len(places):
                    return found
    return found
