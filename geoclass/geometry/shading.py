"""Shaded pictures of a mesh: perspective, a depth buffer, and Phong's reflection (Chapter 15)."""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import ArrayLike

from geoclass.data.shape import Shape
from geoclass.geometry.raster import rasterize
from geoclass.geometry.views import AZIMUTH, ELEVATION, camera, check_mesh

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
    rays, points = int(size) * int(samples), shape.vertices @ camera(azimuth, elevation).T.copy()
    hit, N, L, V = _look(points, shape.faces, rays, float(distance), np.array(lamp, dtype=float))
    picture = np.zeros((rays, rays))
    picture[hit] = material.shade(N.T, L.T, V.T)
    return block_means(picture[::-1], int(samples))


def block_means(picture: np.ndarray, side: int) -> np.ndarray:
    """Shrink a picture by averaging each square of `side` × `side` pixels.

    >>> block_means(np.eye(4), 2).tolist()
    [[0.5, 0.0], [0.0, 0.5]]
    """
    return np.mean([picture[i::side, j::side] for i, j in np.ndindex(side, side)], axis=0)


def _dot(u: ArrayLike, v: ArrayLike) -> np.ndarray:
    u, v = np.asarray(u), np.asarray(v)
    return u[..., 0] * v[..., 0] + u[..., 1] * v[..., 1] + u[..., 2] * v[..., 2]


@numba.njit(cache=True, error_model="numpy")
def _look(
    P: np.ndarray, faces: np.ndarray, rays: int, distance: float, lamp: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return which of the (rays, rays) rays hit, and N, L and V, each (3, k), at the k hits.

    P holds the (n, 3) vertices in the camera's frame.
    """
    f, middle = np.sqrt(distance**2 - 1) * rays / 2, (rays - 1) / 2  # Both are in pixels.
    projected = np.empty_like(P)
    for i in range(len(P)):
        # Across a flat face it is 1 / depth, not depth, that is an affine function of the pixel.
        scale = f / (distance - P[i, 2])
        x, y = P[i, 0] * scale + middle, P[i, 1] * scale + middle
        projected[i] = x, y, distance * scale
    nearest, nearness = rasterize(projected, faces, rays, rays)

    hit = nearest >= 0
    rows, columns = np.nonzero(hit)
    N, L, V = np.empty((3, len(rows))), np.empty((3, len(rows))), np.empty((3, len(rows)))
    for n in range(len(rows)):
        row, column = rows[n], columns[n]
        face = nearest[row, column]
        i, j, k = faces[face, 0], faces[face, 1], faces[face, 2]
        a, b, c = P[j, 0] - P[i, 0], P[j, 1] - P[i, 1], P[j, 2] - P[i, 2]
        x, y, z = P[k, 0] - P[i, 0], P[k, 1] - P[i, 1], P[k, 2] - P[i, 2]
        N[0, n], N[1, n], N[2, n] = _unit(b * z - c * y, c * x - a * z, a * y - b * x)
        # The point that the ray sees is the eye, less t times the vector from its pixel to the eye.
        x, y, t = middle - column, middle - row, distance / nearness[row, column]
        V[0, n], V[1, n], V[2, n] = _unit(x, y, f)
        x, y, z = -x * t, -y * t, distance - f * t
        L[0, n], L[1, n], L[2, n] = _unit(lamp[0] - x, lamp[1] - y, lamp[2] - z)
    return hit, N, L, V


@numba.njit(cache=True, error_model="numpy")
def _unit(x: float, y: float, z: float) -> tuple[float, float, float]:
    length = np.sqrt(x * x + y * y + z * z + 1e-300)
    return x / length, y / length, z / length
