"""Shaded pictures of a mesh: perspective, a depth buffer, and Phong's reflection (Chapter 15)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from geoclass.data.shape import Shape
from geoclass.geometry.views import AZIMUTH, ELEVATION, camera, check_mesh, depth_buffer

LAMP = (0.0, 1.0, 2.5)
"""Where the lamp hangs, in the camera's frame: above the line of sight, so that it favours
neither left nor right, and the mirror image of an object has mirror images for its pictures."""


@dataclass(frozen=True)
class Phong:
    """A material, whose shade is C (cos i (1 − d) + d) + W cosⁿ s.

    It reflects the share `C` of the light diffusely, `d` is the ambient share of that light, `W`
    is the strength of the highlight, and the greater `n` is, the smaller the highlight.
    """

    C: float = 0.8
    d: float = 0.25
    W: float = 0.2
    n: float = 10.0

    def __post_init__(self) -> None:
        if not (all(0 <= share <= 1 for share in (self.C, self.d, self.W)) and self.n > 0):
            raise ValueError(f"C, d and W must lie from 0 to 1, and n be positive, not {self}")

    def shade(self, N: ArrayLike, L: ArrayLike, V: ArrayLike) -> np.ndarray:
        """Shade points with normals N, given the directions L to the lamp and V to the eye.

        All three are (..., 3) unit vectors. N and −N give the same shade: the side that the eye
        sees is the one that is lit, or gets only ambient light if the lamp is behind it.

        >>> float(Phong(C=0.5, d=0.2, W=0).shade([0, 0, 1], [0.8, 0, 0.6], [0, 0, 1]).round(6))
        0.34
        """
        facing = _dot(N, V)
        cos_i = np.where(facing < 0, -1, 1) * _dot(N, L)
        cos_s = 2 * cos_i * np.abs(facing) - _dot(L, V)  # R · V, where R = 2 (N · L) N − L
        highlight = np.where(cos_i > 0, cos_s.clip(0) ** self.n, 0)
        return self.C * (cos_i.clip(0) * (1 - self.d) + self.d) + self.W * highlight


def shaded_picture(
    shape: Shape,
    size: int = 64,
    azimuth: float = AZIMUTH,
    elevation: float = ELEVATION,
    *,
    distance: float = 3.0,
    samples: int = 2,
    material: Phong = Phong(),
    lamp: ArrayLike = LAMP,
) -> np.ndarray:
    """Return the (size, size) float picture of a mesh in the unit ball, top row first, on 0.

    The eye is at `distance` from the origin, and the unit ball just fills its picture. Each pixel
    is the mean of `samples` × `samples` rays. Faces are flat, and nothing casts a shadow. No
    shade exceeds the material's C + W.

    >>> wall = Shape([[-1, 0, 0], [1, 0, 0], [0, 0, -1]], [[0, 1, 2]])
    >>> shaded_picture(wall, 3, azimuth=-90, elevation=0, samples=1).round(1).tolist()[2]
    [0.0, 0.7, 0.0]
    """
    shape = check_mesh(shape, size=size, samples=samples)
    if not 1.001 <= distance < np.inf:
        raise ValueError(f"the eye must be outside the unit ball, not at distance {distance}")
    if np.shape(lamp) != (3,) or not 1 < np.linalg.norm(lamp) < np.inf:
        raise ValueError(f"the lamp must be a point outside the unit ball, not {lamp!r}")
    size, samples = int(size), int(samples)
    rays, eye = size * samples, np.array([0, 0, distance])
    f, middle = np.sqrt(distance**2 - 1) * rays / 2, (rays - 1) / 2  # Both are in pixels.

    # Across a flat face it is 1 / depth, not depth, that is an affine function of the pixel.
    points = shape.vertices @ camera(azimuth, elevation).T
    scale = f / (distance - points[:, 2])
    x, y = points[:, 0] * scale + middle, points[:, 1] * scale + middle
    projected = np.column_stack([x, y, distance * scale])
    nearest, nearness = depth_buffer(projected.take(shape.faces, axis=0), rays)

    # For each ray that hits, find the point that it sees and the normal there.
    hit = nearest >= 0
    rows, columns = np.nonzero(hit)
    to_eye = np.array([middle - columns, middle - rows, np.full(len(rows), f)]).T
    seen = eye - to_eye * (distance / nearness[hit])[:, None]
    faces = np.flatnonzero(np.bincount(nearest[hit]))  # Only the faces in view need a normal.
    A, B, C = points.take(shape.faces[faces].T, axis=0)
    normals = np.empty((len(shape.faces), 3))
    normals[faces] = _unit(np.cross(B - A, C - A))
    picture = np.zeros((rays, rays))
    N = normals.take(nearest[hit], axis=0)
    picture[hit] = material.shade(N, _unit(np.asarray(lamp) - seen), _unit(to_eye))
    return block_means(picture[::-1], samples)


def block_means(picture: np.ndarray, side: int) -> np.ndarray:
    """Shrink a picture by averaging each square of `side` × `side` pixels.

    >>> block_means(np.eye(4), 2).tolist()
    [[0.5, 0.0], [0.0, 0.5]]
    """
    return np.mean([picture[i::side, j::side] for i, j in np.ndindex(side, side)], axis=0)


def _dot(u: ArrayLike, v: ArrayLike) -> np.ndarray:
    u, v = np.asarray(u), np.asarray(v)
    return u[..., 0] * v[..., 0] + u[..., 1] * v[..., 1] + u[..., 2] * v[..., 2]


def _unit(v: np.ndarray) -> np.ndarray:
    return v / np.sqrt(_dot(v, v) + 1e-300)[..., None]
