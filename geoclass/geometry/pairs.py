"""Finding the repeats among pairs of indices, such as the sides of a mesh, without sorting."""

import numpy as np
from numba import njit


def first_sides(faces: np.ndarray) -> np.ndarray:
    """For the side from each corner to the next, the first side on the same edge: (3m,) int.

    >>> first_sides(np.array([[0, 1, 2], [2, 1, 3]])).tolist()
    [0, 1, 2, 1, 4, 5]
    """
    tail, head = faces.ravel(), faces.take([1, 2, 0], axis=1).ravel()
    return first_equal(np.minimum(tail, head), np.maximum(tail, head))


def first_equal(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For each pair (a[i], b[i]) of indices, none negative, the lowest i that has the same pair.

    >>> first_equal(np.array([7, 7, 2, 7]), np.array([1, 4, 1, 1])).tolist()
    [0, 1, 2, 0]
    """
    first = np.empty(len(a), np.int64)
    _match(a, b, np.full(a.max(initial=0) + 1, -1), np.full(b.max(initial=0) + 1, -1), first)
    return first


@njit(cache=True)
def _match(
    a: np.ndarray, b: np.ndarray, start: np.ndarray, seen: np.ndarray, first: np.ndarray
) -> None:
    for i in range(len(a) - 1, -1, -1):  # Chain the pairs of each a. For now, `first` is the link.
        first[i], start[a[i]] = start[a[i]], i
    for i in start:
        while i >= 0:  # `seen` is this chain's first pair with each b, or is left from another.
            j = seen[b[i]]
            j = j if (j >= 0) & (a[j] == a[i]) else i
            seen[b[i]], first[i], i = j, j, first[i]
