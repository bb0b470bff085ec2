"""Finding the surface in a mesh whose file left its faces unjoined, as an STL file does."""

import numpy as np

from geoclass.data.areas import has_area, submesh
from geoclass.data.shape import Shape
from geoclass.geometry.intrinsic import is_new_triangle
from geoclass.geometry.pairs import first_sides


def stitch(mesh: Shape) -> Shape:
    """Close the `seams`, and drop repeated faces, unused vertices and loose faces without area.

    Unlike `weld`, it leaves a closed manifold as it is, even where it touches itself or another.
    What is kept stays in order. A mesh with no area is returned as it is.

    >>> from geoclass.data.solids import cube
    >>> stitch(Shape(cube().vertices[cube().faces.ravel()], np.arange(36).reshape(12, 3)))
    Shape(8 vertices, 12 faces)
    """
    is_real = has_area(mesh)
    if not is_real.any():
        return mesh
    faces = seams(mesh)[mesh.faces]
    kept = is_new_triangle(faces)
    if not is_real.all():  # One that has a neighbour on each side holds the surface together.
        kept[kept] = is_real[kept] | (_sharing(faces[kept]) == 2).all(axis=1)
    return submesh(Shape(mesh.vertices, faces, mesh.face_parts), kept)


def seams(mesh: Shape) -> np.ndarray:
    """Return the vertex that stands for each vertex: (n,) int.

    Where vertices on the boundary have equal coordinates, the first stands for them all.

    >>> seams(Shape(np.eye(4, 3)[[0, 1, 2, 2, 1, 3]], [[0, 1, 2], [3, 4, 5]])).tolist()
    [0, 1, 2, 2, 1, 5]
    """
    faces = mesh.faces.compress(is_new_triangle(mesh.faces), axis=0)
    index, is_loose = np.arange(len(mesh.vertices)), _sharing(faces) == 1
    if is_loose.any():
        rim = np.unique(faces[is_loose | np.roll(is_loose, 1, axis=1)])
        _, first, place = np.unique(mesh.vertices[rim], True, True, axis=0)
        index[rim] = rim[first[place.ravel()]]
    return index


def _sharing(faces: np.ndarray) -> np.ndarray:
    """How many faces hold the side from each corner to the next: (m, 3) int."""
    first = first_sides(faces)
    return np.bincount(first)[first].reshape(-1, 3)
