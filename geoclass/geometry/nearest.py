"""The nearest neighbours of a cloud's own points, found in a k-d tree (Chapter 11).

A search is quickest when it is told how far to look. The points are taken in the tree's order, so
each lies near the last, and its neighbours probably reach about as far. If too few are found
within that guess, the search is repeated. Indices are unsigned, which spares numba a test of each.
"""

import numpy as np
from numba import njit, uint64

_LEAF = 48  # A box that holds more points is cut in two.
_BLOCK = 16  # The processor compares about so many numbers at once.


def nearest_neighbors(
    cloud: np.ndarray, k: int, at: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Find the k nearest to each of (n, 3) finite points, or to those with the indices `at`.

    Returns:
        Their distances in rising order, and their indices: a row for each point asked about, with
        k columns, or n if that is less. A point is at the distance 0 from itself.

    >>> nearest_neighbors(np.outer([0, 1, 5], [1, 0, 0]), k=2)[0].tolist()
    [[0.0, 1.0], [0.0, 1.0], [0.0, 4.0]]
    """
    n, k = len(cloud), min(k, len(cloud))
    X, order = np.array(cloud.T, dtype=float, order="C"), np.arange(n)
    if k < 1 or len(X) != 3 or not np.isfinite(X).all():
        raise ValueError("finite (n, 3) points are needed, with n and k at least 1")
    boxes, nodes = np.empty((2 * n, 2, 3)), np.zeros((2 * n, 3), np.uint64)
    _build(X, order, boxes, nodes)
    places, rows = np.arange(n), order
    if at is not None:
        places = order.argsort()[at]
        places, rows = np.sort(places), places.argsort()
    distances, neighbors = np.empty((len(rows), k)), np.empty((len(rows), k), np.uint32)
    _search(X, order, boxes, nodes, places, rows, distances, neighbors)
    return distances, neighbors


@njit(cache=True)
def _build(X: np.ndarray, order: np.ndarray, boxes: np.ndarray, nodes: np.ndarray) -> None:
    """Rearrange the columns of X, and their `order`, so that each node holds a run of them.

    A node is the run's start and stop, and the first of its two children, or 0. Its box is the
    lowest and the highest corner of its points, and is cut across the middle of its longest side.
    """
    nodes[0, 1], node, count = len(order), 0, 1
    while node < count:
        start, stop, axis = nodes[node, 0], nodes[node, 1], 0
        for a in range(3):
            low = high = X[a, start]
            for i in range(start, stop):
                low, high = min(low, X[a, i]), max(high, X[a, i])
            boxes[node, 0, a], boxes[node, 1, a] = low, high
            if high - low > boxes[node, 1, axis] - boxes[node, 0, axis]:
                axis = a
        if stop - start > _LEAF:
            cut, middle = start, boxes[node, 0, axis] / 2 + boxes[node, 1, axis] / 2
            for i in range(start, stop):
                is_low = X[axis, i] < middle
                for a in range(3):
                    X[a, i], X[a, cut] = X[a, cut], X[a, i]
                order[i], order[cut] = order[cut], order[i]
                cut += uint64(is_low)
            if not start < cut < stop:  # The points are all in one place.
                cut = (start + stop) // uint64(2)
            nodes[count, 0], nodes[count, 1] = start, cut
            nodes[count + 1, 0], nodes[count + 1, 1] = cut, stop
            nodes[node, 2], count = count, count + 2
        node += 1


@njit(cache=True)
def _search(
    X: np.ndarray,
    order: np.ndarray,
    boxes: np.ndarray,
    nodes: np.ndarray,
    places: np.ndarray,
    rows: np.ndarray,
    distances: np.ndarray,
    neighbors: np.ndarray,
) -> None:
    """Fill in the given rows, for the given columns of X. `limit` is a squared distance."""
    k, limit, stack = distances.shape[1], np.inf, np.empty(len(nodes), np.uint64)
    room = 3 * k + _LEAF + _BLOCK
    squares, found = np.empty(room), np.empty(room, np.int64)
    best, which = np.empty(room), np.empty(room, np.int64)
    for q in range(len(rows)):
        x, y, z, m = X[0, places[q]], X[1, places[q]], X[2, places[q]], 0
        while m < k:
            m, top, stack[0] = 0, 0, 0
            while top >= 0:
                node, top = stack[uint64(top)], top - 1
                start, stop, left = nodes[node, 0], nodes[node, 1], nodes[node, 2]
                if left:  # Stack the children that are in reach, with the nearer on top.
                    right = left + uint64(1)
                    a, b = _gap(boxes, left, x, y, z), _gap(boxes, right, x, y, z)
                    stack[uint64(top + 1)] = right if a <= b else left
                    top += max(a, b) <= limit
                    stack[uint64(top + 1)] = left if a <= b else right
                    top += min(a, b) <= limit
                    continue
                for i in range(start, stop):
                    best[i - start] = (X[0, i] - x) ** 2 + (X[1, i] - y) ** 2 + (X[2, i] - z) ** 2
                for i in range(start, stop):  # Each is written down, but kept only if in reach.
                    squares[uint64(m)], found[uint64(m)] = best[i - start], order[i]
                    m += best[i - start] <= limit
                if m > 3 * k:  # Keep the k best, and look no further than the last of them.
                    _sort(squares, found, m, best, which)
                    for j in range(k):
                        squares[j], found[j] = best[j], which[j]
                    m, limit = k, best[k - 1]
            limit = 2 * limit or np.inf
        _sort(squares, found, m, best, which)
        for j in range(k):
            distances[rows[q], j], neighbors[rows[q], j] = np.sqrt(best[j]), which[j]
        limit = 1.4 * best[k - 1]


@njit(cache=True)
def _gap(boxes: np.ndarray, node: int, x: float, y: float, z: float) -> float:
    """The squared distance from a point to a node's box."""
    a = max(boxes[node, 0, 0] - x, x - boxes[node, 1, 0], 0.0)
    b = max(boxes[node, 0, 1] - y, y - boxes[node, 1, 1], 0.0)
    c = max(boxes[node, 0, 2] - z, z - boxes[node, 1, 2], 0.0)
    return a * a + b * b + c * c


@njit(cache=True)
def _sort(keys: np.ndarray, items: np.ndarray, m: int, best: np.ndarray, which: np.ndarray) -> None:
    """Sort m keys into `best`, and their items into `which`. A key's rank is the count of lower.

    That is m² comparisons, but made in blocks and without a branch, which is quickest for so few.
    """
    for i in range(_BLOCK):
        keys[m + i] = np.inf
    for i in range(m):
        which[i] = -1
    for i in range(m):
        rank = 0
        for j in range((m + _BLOCK - 1) // _BLOCK * _BLOCK):
            rank += keys[j] < keys[i]
        while which[uint64(rank)] >= 0:  # An equal key has the place.
            rank += 1
        best[uint64(rank)], which[uint64(rank)] = keys[i], items[i]
