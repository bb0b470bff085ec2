"""Walking on a closed surface, and collapsing its edges (Chapter 16).

Half-edge h = 3f + i is the side of face f that leaves its corner i. Two flat arrays describe the
surface: `tail[h]` is the vertex that h leaves, and `twin[h]` is the half-edge that runs back along
the same edge in the neighbouring face, or −1 once the face has been collapsed.
"""

from typing import Any

import numba
import numpy as np

from geoclass.data.shape import Shape
from geoclass.geometry.pairs import first_sides


def half_edges(mesh: Shape) -> tuple[np.ndarray, np.ndarray]:
    """Return `tail` and `twin`, (3m,) int each, of a closed, oriented manifold mesh of m faces.

    Any other mesh raises a ValueError that says what is wrong with it.

    >>> from geoclass.data.solids import cube
    >>> tail, twin = half_edges(cube())
    >>> len(twin), twin[twin][:4].tolist()
    (36, [0, 1, 2, 3])
    """
    tail, head = mesh.faces.flatten(), mesh.faces.take([1, 2, 0], axis=1).ravel()
    h, twin = np.arange(len(tail)), first_sides(mesh.faces)
    second = np.flatnonzero(twin != h)
    first = twin[second]
    problem = "the mesh is not a closed, oriented manifold: {}; stitch or remesh it first"
    if len(tail) == 0 or (tail == head).any():
        raise ValueError(problem.format("it has no faces, or a face names a vertex twice"))
    if (np.bincount(twin)[twin] != 2).any():
        raise ValueError(problem.format("an edge does not lie in exactly two faces"))
    if (tail[first] == tail[second]).any():
        raise ValueError(problem.format("two neighbouring faces turn opposite ways"))
    twin[first] = second
    if (head[after(first)] == head[after(second)]).any():
        raise ValueError(problem.format("two faces have the same corners"))
    if _n_fans(twin) != np.count_nonzero(np.bincount(tail)):
        raise ValueError(problem.format("two fans of faces meet at one vertex"))
    return tail, twin


@numba.njit(cache=True)
def _n_fans(twin: np.ndarray) -> int:
    count, is_seen = 0, np.zeros(len(twin), np.bool_)
    for h in range(len(twin)):
        count += not is_seen[h]
        while not is_seen[h]:
            is_seen[h], h = True, after(twin[h])
    return count


@numba.njit(cache=True)
def after(h: Any) -> Any:
    """The next half-edge of the same face. So `after(twin[h])` is the next to leave `tail[h]`."""
    return h + 1 - 3 * (h % 3 == 2)


@numba.njit(cache=True)
def can_collapse(tail: np.ndarray, twin: np.ndarray, h: int) -> bool:
    """The link condition: the ends of h share just two neighbours, and are in no tetrahedron."""
    shared, pairs, g = 0, 0, after(twin[h])
    while g != h:
        k = after(h)
        while k != twin[h]:
            shared += tail[twin[g]] == tail[twin[k]]
            pairs += 1
            k = after(twin[k])
        g = after(twin[g])
    return shared == 2 and pairs > 4


@numba.njit(cache=True)
def collapse(tail: np.ndarray, twin: np.ndarray, h: int) -> int:
    """Merge the head of h into its tail, in place, and return a half-edge that leaves it."""
    g = after(h)
    leaving = twin[after(g)]
    while g != twin[h]:
        tail[g] = tail[h]
        g = after(twin[g])
    for side in (h, twin[h]):  # Each face at the edge vanishes, and its other sides are glued.
        a, b = twin[after(side)], twin[after(after(side))]
        twin[a], twin[b] = b, a
        twin[side] = twin[after(side)] = twin[after(after(side))] = -1
    return leaving
