"""The cotangent Laplacian of a triangle mesh, and its spectrum (Chapter 18).

The Laplacian is A⁻¹L, where L is `cotangent_matrix` and A is the diagonal matrix of the vertices'
areas, `vertex_areas`. Its sign makes the eigenvalues positive. As in `intrinsic`, the indices in
`faces` say what is joined to what. A triangle with next to no height has no usable cotangents and
is ignored, so any mesh gets a finite answer, though only a surface gets a meaningful one.
"""

import numpy as np
from numba import njit
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh, splu

from geoclass.data.areas import face_areas
from geoclass.data.shape import Shape
from geoclass.geometry.halfedges import after

THINNEST = 1e-6  # The least height of a triangle, over the square root of the mesh's area.
_SYMMETRIC = {  # How SuperLU keeps the factors of a positive definite matrix sparse.
    "permc_spec": "MMD_AT_PLUS_A",
    "diag_pivot_thresh": 0,
    "relax": 1,
    "options": {"SymmetricMode": True},
}


def cotangent_matrix(mesh: Shape) -> sparse.csr_array:
    """Return the symmetric (n, n) matrix L, whose rows sum to 0.

    For an edge from p to q, L[p, q] is −(cot α + cot β) / 2, with the angles that face the edge.

    >>> cotangent_matrix(Shape([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])).toarray().tolist()
    [[1.0, -0.5, -0.5], [-0.5, 0.5, 0.0], [-0.5, 0.0, 0.5]]
    """
    return _matrix_and_areas(mesh)[0]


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
    L, areas = _matrix_and_areas(mesh)
    count, piece = connected_components(L, connection="strong")  # Quicker, and L is symmetric.
    if count == 1:
        return _connected_spectrum(L, areas, k)
    pieces = [np.flatnonzero(piece == i) for i in dict.fromkeys(piece[areas > 0].tolist())]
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
    """The spectrum of one piece, from the symmetric matrix S = A^(−1/2) L A^(−1/2)."""
    scale, n = areas**-0.5, len(areas)
    entries = scale.repeat(np.diff(L.indptr)) * L.data * scale[L.indices]
    S = sparse.csc_array((entries, L.indices, L.indptr), L.shape)
    if k is None or n < 400 + 2 * k:
        values, vectors = linalg.eigh(S.toarray(), overwrite_a=True, driver="evd")
    else:
        sigma, start = -1 / areas.sum(), np.random.default_rng(0).normal(size=n)
        factors = splu(S - sigma * sparse.eye_array(n, format="csc"), **_SYMMETRIC)
        inverse = LinearOperator(S.shape, factors.solve, dtype=float)
        # Lanczos's method can miss a copy of a repeated value near the last, so ask for more.
        values, vectors = eigsh(S, k + 10, sigma=sigma, OPinv=inverse, v0=start)
        values, vectors = np.sort(values), vectors[:, np.argsort(values)]
    values = values[:k].clip(0)
    values[0] = 0.0
    return values, scale[:, None] * vectors[:, :k]


def _matrix_and_areas(mesh: Shape) -> tuple[sparse.csr_array, np.ndarray]:
    """L, and the vertices' areas, both without the slivers."""
    areas, n = face_areas(mesh), len(mesh.vertices)
    halves = _half_cotangents(mesh.vertices, mesh.faces, areas, THINNEST * np.sqrt(areas.sum()))
    if not areas.any():
        raise ValueError(f"the Laplacian needs a triangle with some area, but {mesh!r} has none")
    corners = mesh.faces.ravel()
    starts = np.append(0, np.cumsum(2 * np.bincount(corners, minlength=n) + 1))
    L = sparse.csr_array((*_rows(corners, halves, starts), starts), shape=(n, n))
    L.eliminate_zeros()
    return L, np.bincount(corners, areas.repeat(3), n) / 3


@njit(cache=True, error_model="numpy")
def _half_cotangents(
    V: np.ndarray, faces: np.ndarray, areas: np.ndarray, height: float
) -> np.ndarray:
    """(cot α) / 2 at each corner: (3m,). A sliver, of no more than this height, loses its area."""
    halves = np.zeros(faces.size)
    for face in range(len(faces)):
        p, q, r = faces[face, 0], faces[face, 1], faces[face, 2]
        at_p = at_q = at_r = 0.0  # The dot product of the sides at each corner.
        for i in range(3):
            u, v, w = V[q, i] - V[p, i], V[r, i] - V[q, i], V[p, i] - V[r, i]
            at_p, at_q, at_r = at_p - w * u, at_q - u * v, at_r - v * w
        longest = np.sqrt(max(at_p + at_q, at_q + at_r, at_r + at_p))
        if 2 * areas[face] > height * longest:
            for i, dot in enumerate((at_p, at_q, at_r)):
                halves[3 * face + i] = dot / (4 * areas[face])
        else:
            areas[face] = 0
    return halves


@njit(cache=True)
def _rows(
    corners: np.ndarray, halves: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The entries of L and their columns, with row p at starts[p], and zeros in its spare room."""
    n = len(starts) - 1
    entries, columns = np.zeros(starts[n]), np.zeros(starts[n], np.int64)
    first, link = np.full(n, -1), np.empty_like(corners)
    for c in range(len(corners) - 1, -1, -1):  # Chain the corners at each vertex.
        link[c], first[corners[c]] = first[corners[c]], c
    last, latest = starts[:n] - 1, np.full(n, -1)  # Each row's last entry, and its column.
    for q in range(n):  # Column by column, so that the parts of an entry arrive together.
        last[q], latest[q], c = last[q] + 1, q, first[q]
        columns[last[q]] = q
        while c >= 0:
            a, b = after(c), after(after(c))
            for p, half in ((corners[a], halves[b]), (corners[b], halves[a])):
                last[p], latest[p] = last[p] + (latest[p] != q), q
                columns[last[p]] = q
                entries[last[p]] -= half
                entries[last[q]] += half
            c = link[c]
    return entries, columns
