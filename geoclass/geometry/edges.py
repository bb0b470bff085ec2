"""The edges of a closed surface, as MeshCNN sees them: five numbers, four neighbours (Chapter 16).

Everywhere, edges come in the order of their first half-edges; see `geoclass.geometry.halfedges`.
"""

import numpy as np

from geoclass.data.areas import has_area
from geoclass.data.shape import Shape
from geoclass.geometry.halfedges import after, half_edges


def edge_features(mesh: Shape) -> np.ndarray:
    """Return (e, 5) floats that no rigid motion or scaling of a closed manifold mesh changes.

    They are the dihedral angle inside the solid, from 0 to 2π; the two angles opposite the edge,
    smaller first; and the two triangles' heights over the edge's length, smaller first.

    >>> from geoclass.data.solids import sphere
    >>> edge_features(sphere(0))[0].round(3).tolist()
    [2.412, 1.047, 1.047, 0.866, 0.866]
    """
    p, q, r, s = mesh.vertices[diamonds(*half_edges(mesh)).T]
    M, N = np.cross(q - p, r - p), np.cross(p - q, s - q)  # The two outward normals.
    twice_areas, length = np.linalg.norm([M, N], axis=2), np.linalg.norm(q - p, axis=1)
    if not has_area(mesh).all():
        raise ValueError("a triangle has no area; remesh the shape first")
    fold = np.arctan2(np.vecdot(np.cross(M, N), q - p) / length, np.vecdot(M, N))
    angles = np.arctan2(twice_areas, [np.vecdot(p - tip, q - tip) for tip in (r, s)])
    ratios = twice_areas / length**2
    return np.column_stack([np.pi - fold, *np.sort(angles, axis=0), *np.sort(ratios, axis=0)])


def diamonds(tail: np.ndarray, twin: np.ndarray) -> np.ndarray:
    """Return (e, 4) vertices: each edge's two ends, then the tips of its two triangles."""
    h = numbered(twin)[0]
    return tail[np.column_stack([h, twin[h], after(after(h)), after(after(twin[h]))])]


def edge_rings(twin: np.ndarray) -> np.ndarray:
    """Return (e, 4) edges a, b, c, d: the other sides of each edge's triangles, as they turn."""
    h, edge = numbered(twin)
    a, c = after(h), after(twin[h])
    return edge[np.column_stack([a, after(a), c, after(c)])]


def numbered(twin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each edge's first half-edge, (e,), and each half-edge's edge, (2e,)."""
    h, edge = np.flatnonzero(np.arange(len(twin)) < twin), np.empty_like(twin)
    edge[h] = edge[twin[h]] = np.arange(len(h))
    return h, edge
