"""The curvature of a triangle mesh, measured from within: angle defects (Chapter 12).

The indices in `faces` say what is joined to what. Vertices in the same place are different
vertices until `weld` merges them. A face that names a vertex twice is no triangle, and is ignored.
"""

import numba
import numpy as np

from geoclass.data.areas import face_areas
from geoclass.data.connectivity import edge_keys
from geoclass.data.shape import Shape


def angle_defects(mesh: Shape) -> np.ndarray:
    """Return Ω(p), in radians, for each vertex: (n,) float, and 0 for a vertex in no triangle.

    It is 2π less the angles at p, or on the boundary π less them. Both are cases of
    2π − π (edges at p − triangles at p) − angles, with which the defects of any mesh, a surface or
    not, sum to 2πχ. A defect is *integrated* curvature: divide by `vertex_areas` to estimate K.

    >>> from geoclass.data.solids import cube
    >>> np.degrees(angle_defects(cube())).round(6).tolist()
    [90.0, 90.0, 90.0, 90.0, 90.0, 90.0, 90.0, 90.0]
    """
    faces, n = _triangles(mesh), len(mesh.vertices)
    angles = _angle_sums(mesh.vertices, faces)
    n_triangles = np.bincount(faces.ravel(), minlength=n)
    n_edges = np.bincount(_edges(faces, n)[0].ravel(), minlength=n)
    return np.where(n_triangles > 0, np.pi * (2 - n_edges + n_triangles) - angles, 0.0)


def vertex_areas(mesh: Shape) -> np.ndarray:
    """Return A(p), a third of the area of the triangles at each vertex: (n,) float.

    >>> vertex_areas(Shape([[0, 0, 0], [2, 0, 0], [0, 3, 0]], [[0, 1, 2]])).tolist()
    [1.0, 1.0, 1.0]
    """
    faces = _triangles(mesh)
    areas = face_areas(Shape(mesh.vertices, faces))
    return np.bincount(faces.ravel(), areas.repeat(3), len(mesh.vertices)) / 3


def euler_characteristic(mesh: Shape) -> int:
    """Return χ = V − E + F. A vertex in no triangle is not counted.

    >>> from geoclass.data.solids import sphere, torus
    >>> euler_characteristic(sphere()), euler_characteristic(torus())
    (2, 0)
    """
    faces = _triangles(mesh)
    return len(np.unique(faces)) - len(_edges(faces, len(mesh.vertices))[0]) + len(faces)


def mesh_edges(mesh: Shape) -> tuple[np.ndarray, np.ndarray]:
    """Return the (e, 2) edges, lower index first, and the (e,) numbers of triangles that hold them.

    That number is 2 inside a surface, 1 on its boundary, and more where the mesh is no surface.

    >>> edges, counts = mesh_edges(Shape(np.eye(3), [[0, 1, 2]]))
    >>> edges.tolist(), counts.tolist()
    ([[0, 1], [0, 2], [1, 2]], [1, 1, 1])
    """
    return _edges(_triangles(mesh), len(mesh.vertices))


def weld(mesh: Shape) -> Shape:
    """Merge vertices with equal coordinates, and drop collapsed faces and repeats of a face.

    >>> weld(Shape(np.tile(np.eye(3), (2, 1)), [[0, 1, 2], [5, 4, 3], [0, 3, 1]]))
    Shape(3 vertices, 1 faces)
    """
    vertices, index = np.unique(mesh.vertices, axis=0, return_inverse=True)
    faces = index.ravel()[mesh.faces]
    kept = is_new_triangle(faces)
    return Shape(vertices, faces[kept], None if mesh.face_parts is None else mesh.face_parts[kept])


def is_new_triangle(faces: np.ndarray) -> np.ndarray:
    """Return which (m, 3) faces have three vertices, and not the three of an earlier face.

    >>> is_new_triangle(np.array([[0, 1, 2], [2, 1, 0], [0, 1, 1]])).tolist()
    [True, False, False]
    """
    corners = np.sort(faces, axis=1)
    order, is_new = np.lexsort(corners.T), _is_triangle(faces)
    is_new[order[1:]] &= np.diff(corners[order], axis=0).any(axis=1)
    return is_new


def _edges(faces: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    keys, counts = np.unique(edge_keys(faces, n), return_counts=True)
    return np.column_stack(np.divmod(keys, n)), counts


def _is_triangle(faces: np.ndarray) -> np.ndarray:
    i, j, k = faces.T
    return (i != j) & (j != k) & (k != i)


def _triangles(mesh: Shape) -> np.ndarray:
    faces = mesh.faces.compress(_is_triangle(mesh.faces), axis=0)
    if len(faces) == 0:
        raise ValueError(f"a mesh with at least one triangle is needed, but {mesh!r} has none")
    return faces


@numba.njit(cache=True)
def _angle_sums(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """The sum of the angles at each vertex. A triangle's add up to π, even where its area is 0."""
    sums, sides, sizes = np.zeros(len(vertices)), np.empty((3, 3)), np.empty(3)
    for face in range(len(faces)):
        for i in range(3):  # Side i leaves corner i. It is scaled, so that no product overflows.
            for k in range(3):
                sides[i, k] = vertices[faces[face, i - 2], k] - vertices[faces[face, i], k]
            sizes[i] = max(abs(sides[i, 0]), abs(sides[i, 1]), abs(sides[i, 2]))
            for k in range(3):
                sides[i, k] /= sizes[i] or 1.0
        for i in range(3):
            (a, b, c), (x, y, z) = sides[i], sides[i - 1]
            sine = np.sqrt((b * z - c * y) ** 2 + (c * x - a * z) ** 2 + (a * y - b * x) ** 2)
            angle = np.arctan2(sine, -(a * x + b * y + c * z))
            if sizes[i] == 0 or sizes[i - 1] == 0:  # The ends of a side of length 0 share π.
                angle = np.pi / (2 if sizes.any() else 3)
            sums[faces[face, i]] += angle
    return sums
