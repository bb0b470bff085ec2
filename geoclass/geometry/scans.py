"""What one depth picture tells of each voxel: free, surface or unknown (Chapter 14)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from geoclass.data.areas import surface
from geoclass.data.shape import Shape
from geoclass.geometry.views import AZIMUTH, ELEVATION, camera, depth_picture, visible_points
from geoclass.geometry.voxels import occupancy

FREE, SURFACE, UNKNOWN = 0, 1, -1

_SHRINK = 2  # The camera sees only the unit ball, which holds the grid at half its size.


def scan(
    shape: Shape, resolution: int = 32, azimuth: float = AZIMUTH, elevation: float = ELEVATION
) -> np.ndarray:
    """Take one depth picture of a mesh in [−1, 1]³, and return what it shows as (r, r, r) int8.

    A voxel is `SURFACE` if it holds a point that the camera saw. Otherwise it is `FREE` if the
    camera saw past all its corners, and `UNKNOWN` if not. A voxel is four pixels wide.

    >>> floor = Shape([[-1, -1, 0.2], [1, -1, 0.2], [0, 1, 0.2]], [[0, 1, 2]])
    >>> scan(floor, 4, elevation=90)[1, 1].tolist()
    [-1, -1, 1, 0]
    """
    if resolution < 1 or resolution % 1:
        raise ValueError(f"resolution must be a positive integer, not {resolution}")
    shape = surface(shape)
    if np.abs(shape.vertices).max() > 1 + 1e-6:
        raise ValueError("the mesh must lie in the cube [−1, 1]³; normalize its vertices first")
    size = 4 * _SHRINK * int(resolution)
    picture = depth_picture(Shape(shape.vertices / _SHRINK, shape.faces), size, azimuth, elevation)

    walls = np.linspace(-1, 1, int(resolution) + 1) / _SHRINK
    corners = np.stack(np.meshgrid(walls, walls, walls, indexing="ij"), axis=-1)
    right, up, nearness = np.moveaxis(corners @ camera(azimuth, elevation).T + 1, -1, 0) / 2
    in_front = picture[((1 - up) * size).astype(int), (right * size).astype(int)]
    is_seen = nearness > in_front - 1e-8  # A corner on the surface is seen, however it is rounded.
    is_free = sliding_window_view(is_seen, (2, 2, 2)).all(axis=(3, 4, 5))

    grid = np.where(is_free, FREE, UNKNOWN).astype(np.int8)
    if picture.any():
        points = _SHRINK * visible_points(picture, azimuth, elevation)
        grid[occupancy(points.clip(-1, 1), resolution)] = SURFACE
    return grid
