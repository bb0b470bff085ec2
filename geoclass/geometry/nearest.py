"""The nearest neighbours of a cloud's own points, found in a k-d tree (Chapter 11).

A search is quickest when it is told how far to look. The points are taken in the tree's order, so
each lies near the last, and its neighbours probably reach about as far. If too few are found
within that guess, the search is repeated. Indices are unsigned, which spares numba a test of each.
"""

import numpy as np
from numba import njit, uint64

from geoclass.geometry.kdtree import Tree, kd_tree, outside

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
    if k < 1 or cloud.shape[1:] != (3,) or len(cloud) == 0 or not np.isfinite(cloud).all():
        raise ValueError("finite (n, 3) points are needed, with n and k at least 1")
    tree, k = kd_tree(cloud, _LEAF), min(k, len(cloud))
    places, rows = np.arange(len(cloud)), tree.order
    if at is not None:
        places = tree.order.argsort()[at]
        places, rows = np.sort(places), places.argsort()
    distances, neighbors = np.empty((len(rows), k)), np.empty((len(rows), k), np.uint32)
    _search(tree, places, rows, distances, neighbors)
    return distances, neighbors


@njit(cache=True)
def _search(
    tree: Tree, places: np.ndarray, rows: np.ndarray, distances: np.ndarray, neighbors: np.ndarray
) -> None:
    """Fill in the given rows, for the given columns of X. `limit` is a squared distance."""
    X, order, boxes, nodes = tree
    k, limit, stack = distances.shape[1], np.inf, np.empty(len(nodes) + 1, np.uint64)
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
    a = outside(x, boxes[node, 0, 0], boxes[node, 1, 0])
    b = outside(y, boxes[node, 0, 1], boxes[node, 1, 1])
    return a + b + outside(z, boxes[node, 0, 2], boxes[node, 1, 2])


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
