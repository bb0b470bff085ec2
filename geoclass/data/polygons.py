"""Cut polygonal faces, convex or not, into triangles that cover them exactly."""

import numpy as np

from geoclass.data.limits import check_size
from geoclass.data.shape import check_indices

_BATCH = 100_000  # Corners that are worked on at a time, to spare memory.


def triangulate(vertices: np.ndarray, polygons: np.ndarray) -> np.ndarray:
    """Cut each of m polygons with k corners into k − 2 triangles of the same orientation.

    Takes (n, 3) float vertices and (m, k) int polygons, and returns (m, k − 2, 3) int.
    A twisted polygon, which is common in modelled meshes, may cross itself as seen along its
    normal. Where that leaves no way to cut it, it becomes a fan about its first corner.

    >>> dart = np.array([[0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 4, 0]])
    >>> triangulate(dart, np.array([[0, 1, 2, 3]])).tolist()
    [[[3, 0, 1], [1, 2, 3]]]
    """
    i = np.arange(1, polygons.shape[1] - 1)
    triangles = polygons[:, np.column_stack([0 * i, i, i + 1])]
    with np.errstate(all="ignore"):  # A polygon with no extent or no normal keeps its fan.
        P = vertices[polygons] - vertices[polygons[:, :1]]
        P = P / np.abs(P).max(axis=(1, 2), keepdims=True)
        normals = np.cross(P[:, 1:-1], P[:, 2:])
        N = normals.sum(axis=1)
        N /= np.linalg.norm(N, axis=1, keepdims=True)
        # The fan is right unless it folds over, and then a triangle faces against the polygon.
        folds = np.flatnonzero(np.einsum("mkx,mx->mk", normals, N).min(axis=1) < -1e-12)
    if folds.size:
        from geoclass.data.ears import clip_ears  # Numba is slow to import, and seldom needed here.

        # Seen along the axis nearest to its normal, a polygon runs counterclockwise or is mirrored.
        axis = np.abs(N[folds]).argmax(axis=1)
        x, y = P[folds, :, (axis + 1) % 3], P[folds, :, (axis + 2) % 3]
        places = clip_ears(x * np.sign(N[folds, axis])[:, None], y)
        triangles[folds] = polygons[folds[:, None, None], places]
    return triangles


def triangulate_mixed(vertices: np.ndarray, sizes: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Return the (m, 3) triangles of polygons of any `sizes`, whose `corners` follow one another.

    >>> triangulate_mixed(np.eye(4, 3), np.array([3, 2]), np.array([0, 1, 2, 2, 3])).tolist()
    [[0, 1, 2]]
    """
    check_indices(corners, len(vertices))
    if (sizes == 3).all():
        return corners.reshape(-1, 3)
    counts = np.maximum(sizes - 2, 0)  # A lone point or edge has no triangles.
    check_size(sizes.max(), "corners in one face")
    check_size(counts.sum(), "faces")
    starts, firsts = np.cumsum(sizes) - sizes, np.cumsum(counts) - counts
    triangles = np.empty((counts.sum(), 3), dtype=np.int64)
    for k in np.unique(sizes[sizes >= 3]):
        alike = np.flatnonzero(sizes == k)
        for group in np.array_split(alike, 1 + len(alike) * k // _BATCH):
            polygons = corners[starts[group, None] + np.arange(k)]
            cut = polygons[:, None] if k == 3 else triangulate(vertices, polygons)
            triangles[firsts[group, None] + np.arange(k - 2)] = cut
    return triangles
