"""The areas of a mesh's faces, and the mesh without those that have none.

A face has no area if its corners lie on a line as nearly as their coordinates can say. So that
verdict survives a turn, a shift or a change of units, each of which rounds the coordinates.
"""

import math

import numpy as np
from numba import njit

from geoclass.data.shape import Shape

_ROUNDING = 8 * np.finfo(np.float64).eps  # The least height of a face, over its largest coordinate.


def face_areas(mesh: Shape) -> np.ndarray:
    """Return the area of each face: (m,) float.

    >>> face_areas(Shape([[0, 0, 0], [2, 0, 0], [0, 3, 0]], [[0, 1, 2]])).tolist()
    [3.0]
    """
    areas, unit = scaled_areas(mesh)
    return areas * unit * unit


def has_area(mesh: Shape) -> np.ndarray:
    """Return whether each face has any area: (m,) bool.

    >>> has_area(Shape(np.outer([1, 2, 7], [0.1, 0.2, 0.3]), [[0, 1, 2]])).tolist()
    [False]
    """
    return scaled_areas(mesh)[0] > 0


def scaled_areas(mesh: Shape) -> tuple[np.ndarray, float]:
    """Return the (m,) areas in a unit of length that keeps their squares in range, and that unit.

    It is a power of two, so dividing by it rounds nothing.
    """
    return _scaled_areas(np.ascontiguousarray(mesh.vertices), np.ascontiguousarray(mesh.faces))


@njit(cache=True, error_model="numpy")
def _scaled_areas(V: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, float]:
    reach, areas, largest = np.zeros(len(faces)), np.empty(len(faces)), 0.0
    for f in range(len(faces)):
        for corner in range(3):
            i = faces[f, corner]
            reach[f] = max(reach[f], max(abs(V[i, 0]), abs(V[i, 1]), abs(V[i, 2])))
        largest = max(largest, reach[f])
    unit = math.ldexp(0.5, math.frexp(largest)[1])
    P = V / unit
    for f in range(len(faces)):
        i, j, k = faces[f, 0], faces[f, 1], faces[f, 2]
        a, b, c = P[j, 0] - P[i, 0], P[j, 1] - P[i, 1], P[j, 2] - P[i, 2]
        x, y, z = P[k, 0] - P[i, 0], P[k, 1] - P[i, 1], P[k, 2] - P[i, 2]
        twice = math.sqrt((b * z - c * y) ** 2 + (c * x - a * z) ** 2 + (a * y - b * x) ** 2)
        side = math.sqrt(max(a * a + b * b + c * c, x * x + y * y + z * z))
        areas[f] = twice / 2 if twice > _ROUNDING * (reach[f] / unit) * side else 0
    return areas, unit


def surface(shape: Shape) -> Shape:
    """Return the faces that have area, with their vertices alone. If none has, all are kept.

    A cloud is returned as it is.

    >>> surface(Shape(np.eye(4, 3), [[0, 1, 2], [0, 3, 3]]))
    Shape(3 vertices, 1 faces)
    """
    kept = has_area(shape)
    return submesh(shape, kept if kept.any() else ~kept)


def submesh(mesh: Shape, kept: np.ndarray) -> Shape:
    """Return the faces of an (m,) bool mask, with their parts and their vertices, all in order."""
    faces = mesh.faces.compress(kept, axis=0)
    used = np.bincount(faces.ravel(), minlength=len(mesh.vertices)) > 0
    if kept.all() and (used.all() or len(faces) == 0):
        return mesh
    parts = None if mesh.face_parts is None else mesh.face_parts[kept]
    return Shape(mesh.vertices.compress(used, axis=0), (np.cumsum(used) - 1).take(faces), parts)
