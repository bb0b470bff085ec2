"""The cotangent Laplacian of a triangle mesh, and its spectrum (Chapter 18).

The Laplacian is A⁻¹L, where L is `cotangent_matrix` and A is the diagonal matrix of the vertices'
areas, `vertex_areas`. Its sign makes the eigenvalues positive. As in `intrinsic`, the indices in
`faces` say what is joined to what. A triangle with next to no height has no usable cotangents and
is ignored, so any mesh gets a finite answer, though only a surface gets a meaningful one.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from geoclass.data.areas import face_areas
from geoclass.data.shape import Shape
from geoclass.geometry.intrinsic import vertex_areas

THINNEST = 1e-6  # The least height of a triangle, over the square root of the mesh's area.


def cotangent_matrix(mesh: Shape) -> sparse.csr_array:
    """Return the symmetric (n, n) matrix L, whose rows sum to 0.

    For an edge from p to q, L[p, q] is −(cot α + cot β) / 2, with the angles that face the edge.

    >>> cotangent_matrix(Shape([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])).toarray().tolist()
    [[1.0, -0.5, -0.5], [-0.5, 0.5, 0.0], [-0.5, 0.0, 0.5]]
    """
    faces, n = _without_slivers(mesh).faces, len(mesh.vertices)
    p, q = np.roll(faces, 1, axis=1), np.roll(faces, -1, axis=1)  # The side that faces a corner.
    u, v = mesh.vertices[p] - mesh.vertices[faces], mesh.vertices[q] - mesh.vertices[faces]
    cotangents = (u * v).sum(axis=2) / np.linalg.norm(np.cross(u, v), axis=2)
    halves = sparse.csr_array((cotangents.ravel() / 2, (p.ravel(), q.ravel())), shape=(n, n))
    weights = halves + halves.T
    return sparse.csr_array(sparse.diags_array(weights.sum(axis=1)) - weights)


def spectrum(mesh: Shape, k: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Solve L φ = λ A φ: return the k lowest eigenvalues, rising, and the (n, k) eigenfunctions.

    These are scaled so that φᵀAφ = 1, and are 0 at a vertex in no triangle. Each piece of the mesh
    has one eigenvalue 0. With no k, or too large a k, you get all that there are, at a cost that
    grows as n³: give a k of about 100 for a mesh of thousands of vertices.

    >>> from geoclass.data.solids import sphere
    >>> spectrum(sphere(), k=9)[0].round(1).tolist()
    [0.0, 2.0, 2.0, 2.0, 6.0, 6.0, 6.0, 6.0, 6.0]
    """
    if k is not None and k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    L, areas = cotangent_matrix(mesh), vertex_areas(_without_slivers(mesh))
    piece = connected_components(L != 0, directed=False)[1]
    pieces = [np.flatnonzero(piece == i) for i in np.unique(piece[areas > 0])]
    solved = [_connected_spectrum(L[rows][:, rows], areas[rows], k) for rows in pieces]

    values = np.concatenate([values for values, _ in solved])
    lowest = np.argsort(values, kind="stable")[:k]
    blocks = sparse.block_diag([sparse.coo_array(f) for _, f in solved], format="csc")
    functions = np.zeros((len(areas), len(lowest)))
    functions[np.concatenate(pieces)] = blocks[:, lowest].toarray()
    return values[lowest], functions


def _connected_spectrum(
    L: sparse.csr_array, areas: np.ndarray, k: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """The spectrum of one piece, from the symmetric matrix A^(−1/2) L A^(−1/2)."""
    scale = sparse.diags_array(areas**-0.5)
    symmetric, n = scale @ L @ scale, len(areas)
    if k is None or n < 400 + 2 * k:
        values, vectors = linalg.eigh(symmetric.toarray(), driver="evd")
    else:  # Lanczos's method can miss a copy of a repeated value near the last, so ask for more.
        start = np.random.default_rng(0).normal(size=n)
        values, vectors = eigsh(symmetric.tocsc(), k + 10, sigma=-1 / areas.sum(), v0=start)
    lowest = np.argsort(values)[:k]
    values = values[lowest].clip(0)
    values[0] = 0.0
    return values, scale @ vectors[:, lowest]


def _without_slivers(mesh: Shape) -> Shape:
    corners, areas = mesh.vertices[mesh.faces], face_areas(mesh)
    longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
    kept = 2 * areas > THINNEST * np.sqrt(areas.sum()) * longest
    if not kept.any():
        raise ValueError(f"the Laplacian needs a triangle with some area, but {mesh!r} has none")
    return Shape(mesh.vertices, mesh.faces[kept])
