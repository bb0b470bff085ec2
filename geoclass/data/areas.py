"""The areas of a mesh's faces, and the mesh without those that have none.

A face has no area if its corners lie on a line as nearly as their coordinates can say. So that
verdict survives a turn, a shift or a change of units, each of which rounds the coordinates.
"""

import numpy as np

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
    corners = mesh.vertices.T.take(mesh.faces.T, axis=1)  # By coordinate, corner and face.
    reach = np.maximum(corners.max(axis=(0, 1)), -corners.min(axis=(0, 1)))
    unit = 2.0 ** (np.frexp(reach.max(initial=0))[1] - 1)
    corners /= unit
    corners[:, 1:] -= corners[:, :1]
    (_, a, x), (_, b, y), (_, c, z) = corners
    twice = np.sqrt((b * z - c * y) ** 2 + (c * x - a * z) ** 2 + (a * y - b * x) ** 2)
    side = np.sqrt(np.maximum(a * a + b * b + c * c, x * x + y * y + z * z))
    return np.where(twice > _ROUNDING * (reach / unit) * side, twice / 2, 0), unit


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
