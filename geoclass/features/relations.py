"""Naming an object's pieces by how they stand to one another, after Ma and others (Chapter 18).

Their objects are bridges. Ours are upright furniture that faces −y, every relation is read from
two bounding boxes, and the knowledge matrix is an average over labelled objects.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from geoclass.data.areas import has_area, surface
from geoclass.data.sampling import normalize_shape
from geoclass.data.shape import Shape
from geoclass.geometry.intrinsic import mesh_edges
from geoclass.geometry.stitching import seams

RELATIONS = (
    *("touching", "parallel"),
    *("above", "higher", "behind", "wider", "deeper", "taller", "larger"),
)
_SLACK = 0.02  # Lengths below this, in the unit ball, count for nothing.


class Knowledge(NamedTuple):
    """The p parts of a class, and for each pair of them the usual relations: (p, p, 9) float."""

    parts: np.ndarray
    matrix: np.ndarray


def pieces(mesh: Shape) -> np.ndarray:
    """Number the connected pieces of a mesh from 0, and return each face's piece: (m,) int.

    Faces are joined by sharing a vertex, or along `seams`. Closed solids that only touch or
    overlap stay apart. A face without area is in no piece, and gets −1.

    >>> pieces(Shape([*np.eye(3), *-np.eye(3)], [[0, 1, 2], [3, 4, 5], [0, 3, 3]])).tolist()
    [0, 1, -1]
    """
    is_real, n = has_area(mesh), len(mesh.vertices)
    faces = seams(mesh)[mesh.faces[is_real]]
    edges = mesh_edges(Shape(mesh.vertices, faces))[0]
    graph = coo_array((np.ones(len(edges)), edges.T), shape=(n, n))
    _, components = connected_components(graph, directed=False)
    piece = np.full(len(is_real), -1)
    piece[is_real] = np.unique(components[faces[:, 0]], return_inverse=True)[1]
    return piece


def piece_parts(mesh: Shape) -> np.ndarray:
    """Return the true name of each piece, which is that of its first face: (k,) str."""
    if mesh.face_parts is None:
        raise ValueError(f"the parts of {mesh!r} are not known")
    piece, first = np.unique(pieces(mesh), return_index=True)
    return mesh.face_parts[first[piece >= 0]]


def relations(mesh: Shape) -> np.ndarray:
    """Return R, where R[m, n] says how piece m stands to piece n: (k, k, 9) int.

    The first two `RELATIONS` are 1 or −1, for yes or no: whether the boxes meet, and whether their
    longest sides lie along one axis. The rest are 1 if true of m and n, −1 if true of n and m, and
    0 if there is little in it. Above means wholly above; higher and behind compare the centres.

    >>> from geoclass.data.furniture.catalog import running_chair
    >>> chair = running_chair()
    >>> piece_parts(chair)[:2].tolist(), relations(chair)[0, 1].tolist()
    (['seat', 'leg'], [1, -1, 1, 1, 1, 1, 1, -1, 1])
    """
    piece, mesh = pieces(mesh), normalize_shape(surface(mesh))
    piece = piece[piece >= 0]
    solids = [mesh.vertices[mesh.faces[piece == m].ravel()] for m in range(piece.max() + 1)]
    low, high = np.array([(S.min(axis=0), S.max(axis=0)) for S in solids]).transpose(1, 0, 2)
    centre, sides = (low + high) / 2, np.log(high - low + _SLACK)
    longest = sides.round(4).argmax(axis=1)
    reaches = (low[:, None] <= high + _SLACK).all(axis=2)

    def exceeds(values: np.ndarray, margin: float) -> np.ndarray:
        return values[:, None] > values + margin

    mutual = np.dstack([reaches & reaches.T, longest[:, None] == longest])
    ordered = np.dstack(
        [
            low[:, None, 2] > high[:, 2] - 2 * _SLACK,
            exceeds(centre[:, [2, 1]], 0.05),
            exceeds(sides, 0.2),
            exceeds(sides.sum(axis=1), 0.3),
        ]
    ).astype(int)
    return np.dstack([2 * mutual - 1, ordered - ordered.transpose(1, 0, 2)])


def knowledge_matrix(meshes: Sequence[Shape]) -> Knowledge:
    """Average R[m, n] over all pairs of pieces with the same two names, in meshes of one class.

    The result is 0 for two parts that never occur together.
    """
    if len(meshes) == 0:
        raise ValueError("knowledge needs at least one mesh")
    names = [piece_parts(mesh) for mesh in meshes]
    parts = np.unique(np.concatenate(names))
    totals = np.zeros((len(parts), len(parts), len(RELATIONS)))
    counts = np.zeros((len(parts), len(parts), 1))
    for mesh, name in zip(meshes, names, strict=True):
        index, (m, n) = parts.searchsorted(name), _pairs(len(name)).nonzero()
        np.add.at(totals, (index[m], index[n]), relations(mesh)[m, n])
        np.add.at(counts, (index[m], index[n]), 1)
    return Knowledge(parts, totals / counts.clip(1))


def cosine_match(R: ArrayLike, matrix: ArrayLike) -> np.ndarray:
    """Return how well each piece m fits each name i: (k, p) float, from −1 to 1.

    That is the mean, over the other pieces n, of the greatest cosine similarity between R[m, n]
    and any matrix[i, j]. A zero vector has similarity 0.

    >>> R = np.array([[[0], [1]], [[-1], [0]]])
    >>> cosine_match(R, matrix=-R).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    R, matrix = np.asarray(R), np.asarray(matrix)
    if any(A.ndim != 3 or A.shape != (len(A), len(A), R.shape[-1]) for A in (R, matrix)):
        raise ValueError(f"need (k, k, d) and (p, p, d) arrays, not {R.shape} and {matrix.shape}")
    S = np.tensordot(_unit(R), _unit(matrix), axes=(2, 2))  # Its axes are m, n, i, j.
    return S.max(axis=3).mean(axis=1, where=_pairs(len(R))[:, :, None])


class RelationMatcher(ClassifierMixin, BaseEstimator):
    """Learns the `knowledge_` of each class from meshes whose parts are known.

    It then names the pieces of any mesh, and recognises its class, without reading `face_parts`.
    """

    def fit(self, X: Sequence[Shape], y: Any) -> Self:
        """Make one knowledge matrix for each class."""
        check_consistent_length(X, y)
        self.classes_ = np.unique(y)
        self.knowledge_ = {
            label: knowledge_matrix([mesh for mesh, c in zip(X, y, strict=True) if c == label])
            for label in self.classes_.tolist()
        }
        return self

    def name_pieces(self, mesh: Shape, label: str) -> np.ndarray:
        """Return the name that best fits each piece, supposing that the class is `label`."""
        check_is_fitted(self)
        if label not in self.knowledge_:
            raise ValueError(f"Unknown class {label!r}; choose one of {list(self.knowledge_)}.")
        parts, matrix = self.knowledge_[label]
        return parts[cosine_match(relations(mesh), matrix).argmax(axis=1)]

    def predict(self, X: Sequence[Shape]) -> np.ndarray:
        """Return, for each mesh, the class whose best names fit its pieces best on average."""
        check_is_fitted(self)
        matrices = [known.matrix for known in self.knowledge_.values()]
        fits = [
            [cosine_match(R, M).max(axis=1).mean() for M in matrices] for R in map(relations, X)
        ]
        return self.classes_[np.argmax(fits, axis=1)]


def _pairs(k: int) -> np.ndarray:
    """Which of k pieces are compared: each with every other, or a lone one with itself."""
    return ~np.eye(k, dtype=bool) | (k == 1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30)
