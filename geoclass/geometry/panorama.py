"""A mesh projected on to a cylinder round the z axis, and unrolled (Chapter 15)."""

import numba
import numpy as np

from geoclass.data.areas import surface
from geoclass.data.shape import Shape
from geoclass.geometry.raster import pixels_between, rasterize
from geoclass.geometry.shading import block_means
from geoclass.geometry.views import check_mesh

LEVEL = 1e-8
"""A shape whose height is at most this share of its size is level, but for rounding."""

# Zones about a column's rays, a bit for each. A face is not seen if its corners share one.
_RIGHT, _LEFT, _GRAZED, _BEHIND = 1, 2, 4, 8


def panorama(shape: Shape, rows: int = 32, columns: int = 64, samples: int = 2) -> np.ndarray:
    """Return the (rows, columns) float panorama of a mesh in the unit ball, top row first.

    The rows share out the mesh's height, and the columns the angles θ from 0 to 360°, starting at
    +x and turning towards +y. A level ray leaves the z axis at each height and angle, and records
    how far out it last meets the mesh, or 0. Each pixel is the mean of `samples` × `samples` rays.
    A face that the rays meet edge on is invisible, so a level sheet has a blank panorama.

    >>> from geoclass.data.solids import cube
    >>> panorama(cube(), rows=1, columns=4, samples=1).round(3).tolist()  # towards the corners
    [[0.707, 0.707, 0.707, 0.707]]
    """
    shape = check_mesh(surface(shape), rows=rows, columns=columns, samples=samples)
    height, width = int(rows * samples), int(columns * samples)
    z = shape.vertices[:, 2]
    if np.ptp(z) <= LEVEL * np.ptp(shape.vertices, axis=0).max():
        return np.zeros((int(rows), int(columns)))
    row = (z.max() - z) / np.ptp(z) * height - 0.5
    theta = 2 * np.pi * (np.arange(width) + 0.5) / width
    x, y = np.ascontiguousarray(shape.vertices[:, :2].T)
    faces = _meeting_rows(shape.faces, row, height)
    picture = _reach(x, y, row, faces, np.column_stack([np.cos(theta), np.sin(theta)]), height)
    return block_means(picture.clip(0), int(samples))


@numba.njit(cache=True)
def _reach(
    x: np.ndarray, y: np.ndarray, row: np.ndarray, faces: np.ndarray, rays: np.ndarray, height: int
) -> np.ndarray:
    """Return how far out each ray last meets the mesh, or a negative number if it does not.

    `rays` holds cos θ and sin θ for each column. That column is the middle one of a depth picture,
    taken from the angle θ with parallel rays.
    """
    picture, points = np.empty((height, len(rays))), np.empty((len(x), 3))
    right, out, zones = np.empty(len(x)), np.empty(len(x)), np.empty(len(x), np.uint8)
    cut = np.empty_like(faces)
    for column, (cos, sin) in enumerate(rays):
        for v in range(len(x)):
            right[v], out[v] = y[v] * cos - x[v] * sin, x[v] * cos + y[v] * sin
            side = _RIGHT if right[v] > LEVEL else _LEFT if right[v] < -LEVEL else _GRAZED
            zones[v] = side | (_BEHIND if out[v] < -0.01 else 0)
        n = 0
        for f in range(len(faces)):
            i, j, k = faces[f, 0], faces[f, 1], faces[f, 2]
            if not zones[i] & zones[j] & zones[k]:
                cut[n, 0], cut[n, 1], cut[n, 2], n = i, j, k, n + 1
                for v in (i, j, k):
                    points[v, 0], points[v, 1], points[v, 2] = right[v], row[v], out[v]
        picture[:, column] = rasterize(points, cut[:n], height, 1)[1][:, 0]
    return picture


@numba.njit(cache=True)
def _meeting_rows(faces: np.ndarray, row: np.ndarray, height: int) -> np.ndarray:
    """Drop the faces that lie between two rows of rays. Unsigned indices are faster to use."""
    is_met = np.empty(len(faces), np.bool_)
    for f in range(len(faces)):
        a, b, c = row[faces[f, 0]], row[faces[f, 1]], row[faces[f, 2]]
        start, stop = pixels_between(min(a, b, c), max(a, b, c), height)
        is_met[f] = start < stop
    return faces[is_met].astype(np.uintp)
