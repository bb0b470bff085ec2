"""From a mesh to a point cloud: its distinct vertices, or a uniform sample of its surface."""

import hashlib
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from geoclass.data.areas import has_area, scaled_areas, submesh
from geoclass.data.points import as_points
from geoclass.data.shape import Shape


def distinct_points(points: ArrayLike) -> np.ndarray:
    """Drop repeated points, and sort the rest by their first coordinate, then the second, ...

    The result depends on the *set* of points alone: (n, d) float in, (k, d) float out.

    >>> distinct_points([[1, 0], [0, 2], [1, -0.0]]).tolist()
    [[0.0, 2.0], [1.0, 0.0]]
    """
    points = as_points(points) + 0.0  # Adding zero turns -0.0 into 0.0.
    points = points[np.lexsort(points.T[::-1])]
    is_first = np.ones(len(points), dtype=bool)
    is_first[1:] = (points[1:] != points[:-1]).any(axis=1)
    return points[is_first]


def normalize(points: ArrayLike) -> np.ndarray:
    """Move the bounding box's centre to the origin, and scale the farthest point to radius 1.

    Unlike the mean, that centre does not move when points are repeated or crowd in one
    place. A single point goes to the origin. (n, d) float in and out.

    >>> normalize([[2, 5], [6, 5], [3, 5]]).tolist()
    [[-1.0, 0.0], [1.0, 0.0], [-0.5, 0.0]]
    """
    points = as_points(points)
    if len(points) == 0:
        raise ValueError("cannot normalize a cloud with no points")
    centred = points.T.copy()  # With a row for each coordinate, the steps below are much faster.
    centred -= (centred.min(axis=1) / 2 + centred.max(axis=1) / 2)[:, None]
    if centred.any():
        centred /= np.abs(centred).max()  # The squares below then neither overflow nor vanish.
        centred /= np.linalg.norm(centred, axis=0).max()
    return centred.T.copy()


def normalize_shape(shape: Shape) -> Shape:
    """Return the shape with its vertices normalised. A mesh is placed by its surface alone.

    So it loses the vertices that no face with area uses, and their faces. If no face has area,
    each is kept as its longest side, to which rounding can lend none.

    >>> mesh = Shape([[0, 0, 0], [9, 9, 9], [8, 0, 0], [0, 6, 0]], [[0, 2, 3], [0, 1, 1]])
    >>> normalize_shape(mesh).vertices.tolist()
    [[-0.8, -0.6, 0.0], [0.8, -0.6, 0.0], [-0.8, 0.6, 0.0]]
    """
    mesh = _trimmed(shape)
    return replace(mesh, vertices=normalize(mesh.vertices))


def in_unit_ball(shape: Shape) -> Shape:
    """Normalise a shape, unless it already surrounds the origin and reaches just to radius 1.

    So a shape that was normalised and then turned keeps its centre.

    >>> in_unit_ball(Shape([[0, 0, 0], [8, 6, 0]])).vertices.tolist()
    [[-0.8, -0.6, 0.0], [0.8, 0.6, 0.0]]
    """
    mesh = _trimmed(shape)
    coordinates = mesh.vertices.T.copy().clip(-2, 2)
    low, high = coordinates.min(axis=1).round(9), coordinates.max(axis=1).round(9)
    radius = np.linalg.norm(coordinates, axis=0).max()
    if abs(radius - 1) < 1e-9 and np.array_equal(np.sign(low), -np.sign(high)):
        return mesh
    return replace(mesh, vertices=normalize(mesh.vertices))


def sample_surface(shape: Shape, n_points: int, seed: int | np.random.Generator) -> np.ndarray:
    """Draw points uniformly from a mesh's surface, as an (n_points, 3) float array.

    A triangle ABC is chosen with probability proportional to its area. In it, the point is
    A + u (B − A) + v (C − A), with (u, v) uniform on u, v ≥ 0, u + v ≤ 1.

    >>> triangle = Shape(np.eye(3), np.array([[0, 1, 2]]))
    >>> sample_surface(triangle, 3, seed=0).sum(axis=1).round(9).tolist()
    [1.0, 1.0, 1.0]
    """
    if n_points < 1:
        raise ValueError(f"n_points must be at least 1, not {n_points}")
    if len(shape.faces) == 0:
        raise ValueError("cannot sample the surface of a point cloud: it has no faces")
    areas, _ = scaled_areas(shape)
    if not areas.any():
        raise ValueError("cannot sample the surface: every face has zero area")

    rng = np.random.default_rng(seed)
    chosen = rng.choice(len(areas), size=n_points, p=areas / areas.sum())
    u, v = rng.random((2, n_points, 1))
    # (u, v) is uniform on a square, whose far half folds back onto the triangle.
    u, v = np.where(u + v > 1, (1 - u, 1 - v), (u, v))
    A, B, C = shape.vertices.take(shape.faces[chosen].T, axis=0)
    return A + u * (B - A) + v * (C - A)


def object_rng(name: str, seed: int, *more_ints: int) -> np.random.Generator:
    """Return one object's own random generator, the same in every process.

    So an object's cloud does not depend on which others are loaded, or in what order.
    Further integers give independent streams, say one for sampling and one for rotating.

    >>> object_rng("chair_0001", 0).random() == object_rng("chair_0001", 0).random()
    True
    """
    key = repr((str(name), *map(int, (seed, *more_ints))))
    return np.random.default_rng(int.from_bytes(hashlib.sha256(key.encode()).digest()))


def _trimmed(shape: Shape) -> Shape:
    """The faces among the surface's vertices. One without area may be what keeps it closed."""
    is_real = has_area(shape)
    if is_real.all():
        return submesh(shape, is_real)
    if is_real.any():
        on_surface = np.zeros(len(shape.vertices), dtype=bool)
        on_surface[shape.faces.compress(is_real, axis=0)] = True
        a, b, c = on_surface.take(shape.faces.T)
        return submesh(shape, a & b & c)
    wire = submesh(shape, ~is_real)
    corners = wire.vertices[wire.faces]
    longest = np.abs(corners - np.roll(corners, 1, axis=1)).max(axis=2).argmax(axis=1)
    return replace(wire, faces=np.take_along_axis(wire.faces, longest[:, None] - [1, 0, 0], axis=1))
