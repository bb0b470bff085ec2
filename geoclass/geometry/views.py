"""What a camera sees of a mesh: depth pictures, and the points in them (Chapters 1 and 15)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from geoclass.data.areas import surface
from geoclass.data.points import as_points
from geoclass.data.shape import Shape
from geoclass.geometry.raster import rasterize

AZIMUTH, ELEVATION = -58.0, 22.0
"""The book's usual view of an object that faces −y: from the front right and a little above."""


def camera(azimuth: float = AZIMUTH, elevation: float = ELEVATION) -> np.ndarray:
    """Return the (3, 3) rotation whose rows point right, up, and towards the camera.

    The camera stands `azimuth` degrees round the z axis from +x, and `elevation` degrees above
    the xy plane. So ``points @ camera().T`` holds each point's place in the picture, then its
    nearness.

    >>> camera(azimuth=-90, elevation=0).round().astype(int).tolist()
    [[1, 0, 0], [0, 0, 1], [0, -1, 0]]
    """
    if not np.isfinite([azimuth, elevation]).all():
        raise ValueError(f"the angles must be finite, not {azimuth} and {elevation}")
    a, e = np.radians([azimuth, elevation])
    toward = np.array([np.cos(e) * np.cos(a), np.cos(e) * np.sin(a), np.sin(e)])
    right = np.array([-np.sin(a), np.cos(a), 0])
    return np.array([right, np.cross(toward, right), toward])


def depth_picture(
    shape: Shape, size: int = 64, azimuth: float = AZIMUTH, elevation: float = ELEVATION
) -> np.ndarray:
    """Return the (size, size) float picture of a mesh that lies in the unit ball, top row first.

    The picture spans [−1, 1]². A pixel holds (1 + t) / 2, where t is the nearness of the first
    point that the ray through its centre meets, or 0 if the ray meets nothing.

    >>> wall = Shape([[-1, 0, 0], [1, 0, 0], [0, 0, -1]], [[0, 1, 2]])
    >>> depth_picture(wall, 3, azimuth=-90, elevation=0).round(6).tolist()
    [[0.0, 0.0, 0.0], [0.5, 0.5, 0.5], [0.0, 0.5, 0.0]]
    """
    shape = check_mesh(shape, size=size)
    in_pixels = (shape.vertices @ camera(azimuth, elevation).T + 1) * size / 2 - (0.5, 0.5, 0)
    _, nearness = rasterize(in_pixels, shape.faces, int(size), int(size))
    return (nearness[::-1] / size).clip(0, 1)


def visible_points(
    picture: ArrayLike, azimuth: float = AZIMUTH, elevation: float = ELEVATION
) -> np.ndarray:
    """Undo `depth_picture`: return the (n, 3) cloud with a point for each pixel that is not 0.

    >>> visible_points([[0, 0.75], [0, 0]], azimuth=-90, elevation=0).round(6).tolist()
    [[0.5, -0.5, 0.5]]
    """
    picture = np.asarray(picture, dtype=np.float64)
    if picture.ndim != 2 or picture.shape[0] != picture.shape[1]:
        raise ValueError(f"a depth picture must be square, not of shape {picture.shape}")
    rows, columns = np.nonzero(picture)
    size = len(picture)
    seen = np.column_stack(
        [(columns + 0.5) / size, 1 - (rows + 0.5) / size, picture[rows, columns]]
    )
    return as_points(2 * seen - 1) @ camera(azimuth, elevation)


def view_distance(X: ArrayLike, Y: ArrayLike) -> float:
    """Return d_V(X, Y): how far a view is from the other object's nearest view, on average.

    X is (n, d) and Y is (m, d), with a row of features for each view. Both objects count equally,
    however many views each has. Chapter 5 defines it, and Chapter 15 searches with it.

    >>> view_distance([[0, 0]], [[1, 0], [5, 0]])
    2.0
    """
    X = as_points(X, empty=False)
    D = cdist(X, as_points(Y, dimensions=(X.shape[1],), empty=False))
    return float(D.min(axis=1).mean() + D.min(axis=0).mean()) / 2


def check_mesh(shape: Shape, **counts: int) -> Shape:
    """Raise a ValueError unless this is a mesh in the unit ball, and each count is positive.

    Only its `surface` need lie there. The mesh is returned, without anything that lies outside.
    """
    for name, count in counts.items():
        if count < 1 or count % 1:
            raise ValueError(f"{name} must be a positive integer, not {count}")
    if len(shape.faces) == 0:
        raise ValueError("cannot take a picture of a point cloud: it has no faces")
    if _leaves_ball(shape) and _leaves_ball(shape := surface(shape)):
        raise ValueError("the mesh must lie in the unit ball; normalize its vertices first")
    return shape


def _leaves_ball(shape: Shape) -> bool:
    return np.einsum("ij,ij->i", shape.vertices, shape.vertices).max() > (1 + 1e-6) ** 2


def depth_buffer(
    corners: np.ndarray, size: int, width: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """`rasterize` (m, 3, 3) separate triangles. Both results are (size, size), or (size, width)."""
    points = np.reshape(corners, (-1, 3))
    faces = np.arange(len(points)).reshape(-1, 3)
    return rasterize(points, faces, size, size if width is None else width)
