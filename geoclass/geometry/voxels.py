"""Occupancy grids: which cells of a cubic grid a mesh or a cloud passes through (Chapter 1)."""

import numba
import numpy as np
from numpy.typing import ArrayLike

from geoclass.data.areas import surface
from geoclass.data.points import as_points
from geoclass.data.shape import Shape


def locate(
    points: ArrayLike, resolution: int, corner: ArrayLike = -1.0, width: float = 2.0
) -> tuple[np.ndarray, np.ndarray]:
    """Return each point's voxel, (n, 3) int, and its position in voxel widths, (n, 3) float.

    The grid fills a cube with this lowest `corner` and `width`, by default [−1, 1]³. A point on
    the wall between two voxels belongs to the upper one.

    >>> locate([[-1, 0, 1]], resolution=4)[0].tolist()
    [[0, 2, 3]]
    """
    if resolution < 1 or resolution % 1:
        raise ValueError(f"resolution must be a positive integer, not {resolution}")
    if not width > 0:
        raise ValueError(f"width must be positive, not {width}")
    # CAD vertices often lie exactly on a voxel's wall; rounding error must not pick the side.
    position = np.round((as_points(points, (3,)) - np.asarray(corner)) / (width / resolution), 6)
    if (np.abs(position / resolution - 0.5) > 0.5 + 1e-6).any():
        raise ValueError("a point lies outside the grid; normalize the points first")
    return np.minimum(position, resolution - 1).astype(int), position


def occupancy(shape: Shape | ArrayLike, resolution: int = 32) -> np.ndarray:
    """Return the (r, r, r) bool grid on [−1, 1]³, indexed by x, y, z, of a mesh or (n, 3) cloud.

    A voxel is occupied if it holds a point of the cloud, or of a triangle. So the inside of a
    closed mesh stays empty. A triangle that only touches a voxel's edge or corner may occupy it.
    A face without area occupies nothing, unless the mesh has no other kind.

    >>> floor = Shape([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [[0, 1, 2], [0, 2, 3]])
    >>> int(occupancy(floor, 8).sum()), int(occupancy(floor.vertices, 8).sum())
    (64, 4)
    """
    if not isinstance(shape, Shape):
        shape = Shape(as_points(shape, (3,), empty=False))
    shape = surface(shape)
    voxel, position = locate(shape.vertices, resolution)
    grid = np.zeros((int(resolution),) * 3, dtype=bool)
    if len(shape.faces):
        spans = voxel.take(shape.faces.T, axis=0)
        corners = position.take(shape.faces, axis=0)
        _mark_triangles(grid, corners, spans.min(axis=0), spans.max(axis=0))
    else:
        grid[tuple(voxel.T)] = True
    return grid


def voxel_mesh(grid: ArrayLike) -> Shape:
    """Return the walls between a grid's occupied and empty voxels, as a mesh in [−1, 1]³ to draw.

    >>> voxel_mesh([[[True]]])
    Shape(8 vertices, 12 faces)
    """
    grid = np.asarray(grid, dtype=bool)
    if grid.ndim != 3 or len(set(grid.shape)) != 1:
        raise ValueError(f"a grid must have shape (r, r, r), not {grid.shape}")
    if not grid.any():
        raise ValueError("the grid has no occupied voxel")
    triangles = []
    for axis in range(3):
        square = np.roll([[0, 0, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]], axis, axis=1)
        halves = square[[[0, 1, 2], [0, 2, 3]]]
        step = np.diff(grid.astype(int), axis=axis, prepend=0, append=0)
        for sign in (1, -1):  # Leaving the object, and entering it: each wall faces outwards.
            triangles.append(np.argwhere(step == -sign)[:, None, None] + halves[:, ::sign])
    corners, faces = np.unique(np.vstack(triangles).reshape(-1, 3), axis=0, return_inverse=True)
    return Shape(2 * corners / len(grid) - 1, faces.reshape(-1, 3))


@numba.njit(cache=True)
def _mark_triangles(
    grid: np.ndarray, corners: np.ndarray, low: np.ndarray, high: np.ndarray
) -> None:
    """Mark the voxels from `low` to `high`, (m, 3) each, that the (m, 3, 3) triangles meet."""
    for face in range(len(corners)):
        for i in range(low[face, 0], high[face, 0] + 1):
            for j in range(low[face, 1], high[face, 1] + 1):
                for k in range(low[face, 2], high[face, 2] + 1):
                    if not grid[i, j, k]:
                        grid[i, j, k] = _meets(corners[face], i + 0.5, j + 0.5, k + 0.5)


@numba.njit(cache=True)
def _meets(triangle: np.ndarray, x: float, y: float, z: float) -> bool:
    """Whether a triangle meets the unit cube centred at (x, y, z), which its bounding box meets.

    If they are apart, then so are their shadows on the triangle's normal, or on the cross product
    of an edge of each.
    """
    (x0, y0, z0), (x1, y1, z1), (x2, y2, z2) = triangle
    ux, uy, uz, vx, vy, vz = x1 - x0, y1 - y0, z1 - z0, x2 - x0, y2 - y0, z2 - z0
    normal = (uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx)
    for ex, ey, ez in ((ux, uy, uz), (vx, vy, vz), (vx - ux, vy - uy, vz - uz)):
        for a, b, c in (normal, (0.0, ez, -ey), (-ez, 0.0, ex), (ey, -ex, 0.0)):
            p = a * (x0 - x) + b * (y0 - y) + c * (z0 - z)
            q, r = p + a * ux + b * uy + c * uz, p + a * vx + b * vy + c * vz
            reach = (abs(a) + abs(b) + abs(c)) / 2 + 1e-9
            if min(p, q, r) > reach or max(p, q, r) < -reach:
                return False
    return True
