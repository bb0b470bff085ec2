"""The distance between feature matrices, and nearest neighbours (Chapter 13)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data


def feature_distances(F1: np.ndarray, F2: np.ndarray, weights: Sequence[float]) -> np.ndarray:
    """Return ω₁ Dist(N₁, N₂) + ω₂ Dist(S₁, S₂) + … between all pairs of feature matrices.

    F1 is (p, n_levels, columns), F2 is (q, n_levels, columns), and the result is (p, q). Each
    column has its weight and its Euclidean distance. In the first, N, a level set that is empty
    in either object counts as a difference of 1, so an object can be apart from itself.

    >>> F = np.array([[[4, 0.5], [0, 0.0]]])
    >>> feature_distances(F, F, weights=(1, 1)).item()
    1.0
    """
    if not F1.shape[1:] == F2.shape[1:] == (F1.shape[1], len(weights)):
        raise ValueError(f"shapes {F1.shape} and {F2.shape} do not fit {len(weights)} weights")
    N1, N2 = F1[:, :, 0], F2[:, :, 0]
    filled1, filled2 = np.sign(N1), np.sign(N2)
    # Σ (N₁ − N₂)² over the level sets that both fill, multiplied out, plus 1 for each other.
    squares = N1**2 @ filled2.T - 2 * N1 @ N2.T + filled1 @ (N2**2).T
    distances = weights[0] * np.sqrt(squares + N1.shape[1] - filled1 @ filled2.T)
    for column in range(1, len(weights)):
        distances += weights[column] * cdist(F1[:, :, column], F2[:, :, column])
    return distances


@dataclass(eq=False, repr=False)
class FeatureMatrixNeighbors(ClassifierMixin, BaseEstimator):
    """Classifies the rows that `FeatureMatrix` makes by a vote of their nearest neighbours.

    Give one weight for each column of the matrix. A tied vote goes to the class, among those
    tied, of the nearest neighbour.
    """

    weights: Sequence[float] = (1.0, 1.0)
    n_neighbors: int = 5

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the training objects."""
        X, y = validate_data(self, X, y, dtype=np.float64)
        if not 1 <= self.n_neighbors <= len(X):
            raise ValueError(f"cannot find {self.n_neighbors} neighbours among {len(X)} objects")
        self.matrices_ = self._matrices(X)
        self.classes_, self.labels_ = np.unique(y, return_inverse=True)
        return self

    def kneighbors(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return the distances to, and indices of, the nearest training objects, nearest first."""
        check_is_fitted(self)
        F = self._matrices(validate_data(self, X, dtype=np.float64, reset=False))
        distances, indices = [], []
        for rows in gen_batches(len(F), 256):
            D = feature_distances(F[rows], self.matrices_, self.weights)
            indices.append(_smallest(D, self.n_neighbors))
            distances.append(np.take_along_axis(D, indices[-1], axis=1))
        return np.concatenate(distances), np.concatenate(indices)

    def predict(self, X: Any) -> np.ndarray:
        """Return the class that wins each object's vote."""
        nearest = self.kneighbors(X)[1]
        votes = self.labels_[nearest]
        support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
        return self.classes_[votes[np.arange(len(votes)), support.argmax(axis=1)]]

    def _matrices(self, X: np.ndarray) -> np.ndarray:
        columns = len(self.weights)
        N = X[:, ::columns]
        if X.shape[1] % columns or (N < 0).any() or (N % 1).any():
            raise ValueError(
                f"these are not feature matrices of {columns} columns: "
                "give one weight for N, one for S and one for each derivative"
            )
        return X.reshape(len(X), -1, columns)


def _smallest(D: np.ndarray, k: int) -> np.ndarray:
    """The first k columns of each row's stable sort, found by sorting only those that could be."""
    kth = np.partition(D, k - 1, axis=1)[:, k - 1, None]
    rows, columns = np.nonzero(~np.greater(D, kth))
    ranked = columns[np.lexsort((D[rows, columns], rows))]
    return ranked[np.searchsorted(rows, np.arange(len(D)))[:, None] + np.arange(k)]
