"""What a camera sees of a mesh: the depth buffer, and depth pictures (Chapters 1 and 15)."""

import numba
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from geoclass.data.areas import surface
from geoclass.data.points import as_points
from geoclass.data.shape import Shape

AZIMUTH, ELEVATION = -58.0, 22.0
"""The book's usual view of an object that faces −y: from the front right and a little above."""

_SLACK = 1e-4  # In pixels: enough that rounding never keeps a pixel from being tested.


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
    _, nearness = depth_buffer(in_pixels[shape.faces], int(size))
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


@numba.njit(cache=True)
def depth_buffer(
    corners: np.ndarray, size: int, width: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Find, at each pixel [y, x], which of the (m, 3, 3) triangles has the greatest z, and that z.

    Corners are in pixels, whose centres are at whole numbers. Both results are (size, size), or
    (size, width), with −1 and −∞ where there is no triangle. Sorting whole triangles instead, as
    matplotlib does, goes wrong where long ones meet or cross. Where two are equally near, as on
    the edge between them, the one that faces the camera more squarely wins, whichever came first.
    """
    columns = size if width is None else width
    nearest = np.full((size, columns), -1)
    nearness = np.full((size, columns), -np.inf)
    tilts = np.empty(len(corners))
    for face in range(len(corners)):
        x0, x1, x2 = corners[face, 0, 0], corners[face, 1, 0], corners[face, 2, 0]
        y0, y1, y2 = corners[face, 0, 1], corners[face, 1, 1], corners[face, 2, 1]
        z0, z1, z2 = corners[face, 0, 2], corners[face, 1, 2], corners[face, 2, 2]
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        if abs(area) < 1e-9:
            continue
        along_x = ((z1 - z0) * (y2 - y0) - (z2 - z0) * (y1 - y0)) / area
        along_y = ((z2 - z0) * (x1 - x0) - (z1 - z0) * (x2 - x0)) / area
        tilts[face] = along_x**2 + (along_y + 0.1) ** 2  # Up and down must not tie either.
        for y in _pixels(min(y0, y1, y2), max(y0, y1, y2), size):
            # Only the pixels between the points where the sides cross this row need testing.
            span = _widen((np.inf, -np.inf), x0, y0 - y, x1, y1 - y)
            span = _widen(span, x1, y1 - y, x2, y2 - y)
            low, high = _widen(span, x2, y2 - y, x0, y0 - y)
            for x in _pixels(low, high, columns):
                u = ((x - x0) * (y2 - y0) - (x2 - x0) * (y - y0)) / area
                v = ((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) / area
                z = z0 + u * (z1 - z0) + v * (z2 - z0)
                if min(u, v, 1 - u - v) > -1e-9 and z > nearness[y, x] - 1e-6:
                    if z > nearness[y, x] + 1e-6:
                        nearest[y, x], nearness[y, x] = face, z
                    elif tilts[face] < tilts[nearest[y, x]] - 1e-3:
                        nearest[y, x] = face
    return nearest, nearness


@numba.njit(cache=True)
def _widen(
    span: tuple[float, float], xa: float, ya: float, xb: float, yb: float
) -> tuple[float, float]:
    """Widen an interval of x to hold the place where the segment ab meets y = 0, if it does."""
    if min(ya, yb) > _SLACK or max(ya, yb) < -_SLACK:
        return span
    if abs(ya - yb) > 0.01:  # A side that runs almost along the row counts whole.
        xa = xb = xa + (xb - xa) * ya / (ya - yb)
    return min(span[0], xa, xb), max(span[1], xa, xb)


@numba.njit(cache=True)
def _pixels(low: float, high: float, size: int) -> range:
    """The pixels whose centres lie from low to high, or nearly so."""
    first, last = np.ceil(low - _SLACK), np.floor(high + _SLACK)
    return range(int(min(max(first, 0), size)), int(max(min(last + 1, size), 0)))
