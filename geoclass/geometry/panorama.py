"""A mesh projected on to a cylinder round the z axis, and unrolled (Chapter 15)."""

import numpy as np

from geoclass.data.areas import surface
from geoclass.data.shape import Shape
from geoclass.geometry.shading import block_means
from geoclass.geometry.views import check_mesh, depth_buffer

LEVEL = 1e-8
"""A shape whose height is at most this share of its size is level, but for rounding."""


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
    picture = np.empty((height, width))
    by_corner = np.ascontiguousarray(shape.faces.T)
    x, y = np.ascontiguousarray(shape.vertices[:, :2].T)
    # A column is the middle column of a depth picture, taken from the angle θ with parallel rays.
    for column, (cos, sin) in enumerate(zip(np.cos(theta), np.sin(theta), strict=True)):
        right = y * cos - x * sin
        side = (right > LEVEL).astype(np.int8) - (right < -LEVEL)  # 0: the rays may graze it.
        a, b, c = side.take(by_corner)
        cut = shape.faces.compress((a != b) | (a != c), axis=0)
        corners = np.stack([right[cut], row[cut], x[cut] * cos + y[cut] * sin], axis=2)
        picture[:, column] = depth_buffer(corners, height, 1)[1][:, 0]
    return block_means(picture.clip(0), int(samples))
