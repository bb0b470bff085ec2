"""A k-d tree: boxes within boxes, so that a search can pass over many points at once.

Its indices are unsigned, which spares numba a test of each for counting from the end.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, uint64


class Tree(NamedTuple):
    """A cloud of n points in d dimensions, sorted so that each node holds a run of them.

    `X`, (d, n), is their coordinates, and `order` their rows in the cloud. ``boxes[i]``, (2, d), is
    the lowest and the highest corner of node i's points. ``nodes[i]`` is its run's start and stop,
    and the first of its two children, or 0 for a leaf. Node 0 holds all the points.
    """

    X: np.ndarray
    order: np.ndarray
    boxes: np.ndarray
    nodes: np.ndarray

    def leaves(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of `boxes` and of `nodes` that belong to leaves."""
        [rows] = np.logical_not(self.nodes[:, 2]).nonzero()
        return self.boxes.take(rows, axis=0), self.nodes.take(rows, axis=0)


def kd_tree(points: np.ndarray, leaf: int) -> Tree:
    """Sort finite (n, d) points into boxes. One with more than `leaf` has its longest side halved.

    >>> kd_tree(np.array([[9.0], [0], [1]]), leaf=2).boxes[:, :, 0].tolist()
    [[0.0, 9.0], [0.0, 1.0], [9.0, 9.0]]
    """
    n, d = points.shape
    if min(n, d, leaf) < 1:
        raise ValueError("a tree needs at least one point, and room for one in a leaf")
    X, order = np.array(points.T, dtype=float, order="C"), np.arange(n)
    boxes, nodes = np.empty((2 * n, 2, d)), np.empty((2 * n, 3), np.uint64)
    count = _build(X, order, boxes, nodes, leaf)
    return Tree(X, order, boxes[:count], nodes[:count])


@njit(cache=True, inline="always")
def outside(x: float, low: float, high: float) -> float:
    """Return the square of how far x is from an interval. For a box, sum over the axes."""
    return max(low - x, x - high, 0.0) ** 2


@njit(cache=True)
def _build(
    X: np.ndarray, order: np.ndarray, boxes: np.ndarray, nodes: np.ndarray, leaf: int
) -> int:
    nodes[0, 0], nodes[0, 1], node, count = 0, len(order), 0, 1
    while node < count:
        start, stop, axis, nodes[node, 2] = nodes[node, 0], nodes[node, 1], 0, 0
        for a in range(len(X)):
            low = high = X[a, start]
            for i in range(start, stop):
                low, high = min(low, X[a, i]), max(high, X[a, i])
            boxes[node, 0, a], boxes[node, 1, a] = low, high
            if high - low > boxes[node, 1, axis] - boxes[node, 0, axis]:
                axis = a
        if stop - start > leaf:
            cut, middle = start, boxes[node, 0, axis] / 2 + boxes[node, 1, axis] / 2
            for i in range(start, stop):
                is_low = X[axis, i] < middle
                for a in range(len(X)):
                    X[a, i], X[a, cut] = X[a, cut], X[a, i]
                order[i], order[cut] = order[cut], order[i]
                cut += uint64(is_low)
            if not start < cut < stop:  # The points are all in one place.
                cut = (start + stop) // uint64(2)
            nodes[count, 0], nodes[count, 1] = start, cut
            nodes[count + 1, 0], nodes[count + 1, 1] = cut, stop
            nodes[node, 2], count = count, count + 2
        node += 1
    return count
