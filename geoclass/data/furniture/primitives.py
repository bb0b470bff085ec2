"""Closed triangle meshes whose faces turn counter-clockwise when seen from outside."""

from collections.abc import Sequence
from functools import cache

import numpy as np

Mesh = tuple[np.ndarray, np.ndarray]
"""Vertices, (n, 3) float, and faces, (m, 3) int."""


def _triangulate(grid: np.ndarray) -> np.ndarray:
    """Two triangles for each cell of a 2D grid of vertex indices."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


@cache
def _lattice(counts: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The (3, n) indices of the outermost points of a 3D grid, and the faces that join them."""
    outer = np.ones(counts, dtype=bool)
    outer[1:-1, 1:-1, 1:-1] = False
    index = outer.cumsum().reshape(counts) - 1
    faces = []
    for grid in (index, index.transpose(1, 2, 0), index.transpose(2, 0, 1)):
        faces += [_triangulate(grid[0].T), _triangulate(grid[-1])]
    return np.array(outer.nonzero()), np.concatenate(faces)


@cache
def _tube(n_rings: int, sides: int) -> np.ndarray:
    """The faces that join a stack of rings and close both of its ends."""
    index = np.arange(n_rings * sides).reshape(n_rings, sides)
    fan = np.array([(0, i, i + 1) for i in range(1, sides - 1)])
    wall = _triangulate(np.c_[index, index[:, 0]].T)
    return np.concatenate([index[0][fan[:, ::-1]], wall, index[-1][fan]])


def box(size: Sequence[float], cell: float = np.inf, radius: float = 0.0, steps: int = 1) -> Mesh:
    """A box about the origin, its flat sides cut into cells no longer than `cell`.

    A positive `radius`, below half the shortest side, rounds the edges into a cushion's, with
    2 * `steps` facets across each.

    >>> vertices, faces = box((1, 2, 3))
    >>> vertices.shape, faces.shape
    ((8, 3), (12, 3))
    """
    core = [side / 2 - radius for side in size]
    ticks = []
    for half in core:
        n = 1 + int(2 * half / cell)
        flat = [half * (2 * i / n - 1) for i in range(n + 1)]
        edge = [half + radius * (i + 1) / steps for i in range(steps)] if radius else []
        ticks.append(np.array([-t for t in reversed(edge)] + flat + edge))
    indices, faces = _lattice(tuple(map(len, ticks)))
    vertices = np.array([t[i] for t, i in zip(ticks, indices, strict=True)]).T
    if radius:
        nearest = vertices.clip(np.negative(core), core)
        outward = vertices - nearest
        vertices = nearest + radius * outward / np.linalg.norm(outward, axis=1, keepdims=True)
    return vertices, faces.copy()


def lathe(profile: Sequence[tuple[float, float]], sides: int, power: float = 2.0) -> Mesh:
    """A solid about the z axis, whose ring at each (r, z) of `profile` is |x|ᵖ + |y|ᵖ = rᵖ.

    The profile climbs the outside. If it then comes down on the inside, the solid is a basin.
    Power 2 makes the rings round, and higher powers make them squarer.

    >>> vertices, faces = lathe([(1.0, 0.0), (0.5, 2.0)], sides=8)
    >>> vertices.shape, faces.shape
    ((16, 3), (28, 3))
    """
    angle = (np.arange(sides) + 0.5) * (2 * np.pi / sides)
    ring = np.array([np.cos(angle), np.sin(angle)])
    ring = np.sign(ring) * np.abs(ring.round(12)) ** (2 / power)
    r, z = np.array(profile).T
    vertices = np.empty((len(profile), sides, 3))
    vertices[..., :2] = r[:, None, None] * ring.T
    vertices[..., 2] = z[:, None]
    return vertices.reshape(-1, 3), _tube(len(profile), sides).copy()
