"""The Hausdorff distance between two clouds, in any dimension (Chapter 5).

The search is made for a few dimensions. In dozens, its boxes rule out little and it is slower.
"""

from math import sqrt

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from geoclass.data.points import as_points
from geoclass.geometry.kdtree import Tree, kd_tree, outside

_LEAF = 16  # Points in the smallest boxes.


def directed_distance(X: ArrayLike, Y: ArrayLike) -> float:
    """Return how far X strays from Y: the maximum over x in X of the distance from x to Y.

    X is (n, d) and Y is (m, d), and neither may be empty. The order of the two matters.

    >>> directed_distance([[0, 0]], [[1, 0], [5, 0]]), directed_distance([[1, 0], [5, 0]], [[0, 0]])
    (1.0, 5.0)
    """
    A, B = _trees(X, Y)
    return sqrt(_farthest(A.X, B.X, B.boxes, B.nodes, 0.0))


def hausdorff_distance(X: ArrayLike, Y: ArrayLike) -> float:
    """Return d_H(X, Y), the least ε for which each cloud lies in the other's ε-fattening.

    X is (n, d) and Y is (m, d), and neither may be empty.

    >>> hausdorff_distance([[0, 0]], [[1, 0], [5, 0]])
    5.0
    """
    A, B = _trees(X, Y)
    there = _farthest(A.X, B.X, B.boxes, B.nodes, 0.0)
    return sqrt(_farthest(B.X, A.X, A.boxes, A.nodes, there))


def _trees(X: ArrayLike, Y: ArrayLike) -> tuple[Tree, Tree]:
    X = as_points(X, empty=False)
    Y = as_points(Y, dimensions=(X.shape[1],), empty=False)
    return kd_tree(X, _LEAF), kd_tree(Y, _LEAF)


@njit(cache=True)
def _farthest(
    X: np.ndarray, Y: np.ndarray, boxes: np.ndarray, nodes: np.ndarray, record: float
) -> float:
    """The squared directed distance between the columns of X and of Y, or the record if greater.

    Any point of Y within the record shows that x cannot break it, and ends the search. X is in its
    tree's order, so the last witness often serves again, or else another from its `home` leaf.
    """
    stack, witness, home = np.empty(len(nodes) + 1, np.uint64), np.uint64(0), np.uint64(0)
    for stride in (4096, 64, 1):  # By striding through X, we soon meet a point that is far from Y.
        for i in range(0, X.shape[1], stride):
            nearest, stack[0], stack[1], top = _squared(X, i, Y, witness), 0, home, 2
            while top and nearest > record:
                top -= 1
                node = stack[top]
                if _gap(X, i, boxes, node) >= nearest:
                    continue
                child = np.int64(nodes[node, 2])
                if child:  # The nearer child goes on top.
                    second = _gap(X, i, boxes, child + 1) < _gap(X, i, boxes, child)
                    stack[top], stack[top + 1], top = child + 1 - second, child + second, top + 2
                    continue
                for j in range(nodes[node, 0], nodes[node, 1]):
                    squared = _squared(X, i, Y, j)
                    if squared < nearest:
                        nearest, witness, home = squared, np.uint64(j), node
            record = max(record, nearest)
    return record


@njit(cache=True, inline="always")
def _squared(X: np.ndarray, i: int, Y: np.ndarray, j: int | np.integer) -> float:
    total = 0.0
    for a in range(len(X)):
        total += (X[a, i] - Y[a, j]) ** 2
    return total


@njit(cache=True, inline="always")
def _gap(X: np.ndarray, i: int, boxes: np.ndarray, node: int | np.integer) -> float:
    """The squared distance from column i of X to the node's box."""
    total = 0.0
    for a in range(len(X)):
        total += outside(X[a, i], boxes[node, 0, a], boxes[node, 1, a])
    return total
