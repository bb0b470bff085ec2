"""The curvature of a triangle mesh, measured from within: angle defects (Chapter 12).

The indices in `faces` say what is joined to what. Vertices in the same place are different
vertices until `weld` merges them. A face that names a vertex twice is no triangle, and is ignored.
"""

import numba
import numpy as np

from geoclass.data.areas import face_areas
from geoclass.data.connectivity import edge_keys
from geoclass.data.shape import Shape
from geoclass.geometry.pairs import first_equal, first_sides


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
    angles = np.arctan2(*_sines_and_cosines(mesh.vertices, faces))
    return _defects(faces, first_sides(faces), angles, n)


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
    i, j, k = faces.T
    low, high = np.minimum(np.minimum(i, j), k), np.maximum(np.maximum(i, j), k)
    first = first_equal(first_equal(low, high), i + j + k - low - high)
    return _is_triangle(faces) & (first == np.arange(len(faces)))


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
def _defects(faces: np.ndarray, first: np.ndarray, angles: np.ndarray, n: int) -> np.ndarray:
    halves, sums = np.zeros(n), np.zeros(n)  # Half turns: 2 − edges + triangles.
    for face in range(len(faces)):
        for i in range(3):
            halves[faces[face, i]] = 2
    for face in range(len(faces)):
        for i in range(3):
            p, q, is_new = faces[face, i], faces[face, i - 2], first[3 * face + i] == 3 * face + i
            halves[p], halves[q] = halves[p] + 1 - is_new, halves[q] - is_new
            sums[p] += angles[face, i]
    return np.pi * halves - sums


@numba.njit(cache=True)
def _sines_and_cosines(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each corner, (m, 3), but for a factor. The angles make π, even where the area is 0."""
    sines, cosines = np.empty(faces.shape), np.empty(faces.shape)
    for face in range(len(faces)):
        p, q, r = faces[face, 0], faces[face, 1], faces[face, 2]
        sides = _direction(vertices, p, q), _direction(vertices, q, r), _direction(vertices, r, p)
        for i in range(3):  # Side i leaves corner i.
            (a, b, c, size), (x, y, z, other) = sides[i], sides[i - 1]
            sine = np.sqrt((b * z - c * y) ** 2 + (c * x - a * z) ** 2 + (a * y - b * x) ** 2)
            cosine = -(a * x + b * y + c * z)
            if size == 0 or other == 0:  # The ends of a side of length 0 share π.
                sine, cosine = (1.0, 0.0) if size or other else (np.sqrt(3), 1.0)
            sines[face, i], cosines[face, i] = sine, cosine
    return sines, cosines


@numba.njit(cache=True, error_model="numpy")
def _direction(vertices: np.ndarray, p: int, q: int) -> tuple[float, float, float, float]:
    """The step from p to q over its size, so that no product overflows, and that size."""
    x, y = vertices[q, 0] - vertices[p, 0], vertices[q, 1] - vertices[p, 1]
    z = vertices[q, 2] - vertices[p, 2]
    size = max(abs(x), abs(y), abs(z))
    return x / size, y / size, z / size, size
