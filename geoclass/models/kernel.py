"""A kernel machine that learns how much each block of features should count (Chapter 20)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from geoclass.features.regression import MAX_OBJECTS
from geoclass.models.ridge import fit_temperature, learn_weights, solve_by_factor

Described = Sequence[Mapping[str, np.ndarray]]


@dataclass(eq=False, repr=False)
class KernelClassifier(ClassifierMixin, BaseEstimator):
    """Kernel ridge regression on objects that are each a dictionary of arrays, the blocks.

    The kernel is exp(−Σ ω D), where D is a block's squared distance over its mean in training.
    The weights ω start equal, summing to `gamma`, and are learned on at most `n_learning`
    objects (0 leaves them equal); `caution` holds them back. `blocks` names those to use; None
    means all. Each object is then kept as its `n_components` principal coordinates, in half
    precision.

    After `fit`: `weights_` by block, `coordinates_` and `labels_` of the training objects, their
    leave-one-out scores `held_out_`, and the `temperature_` that makes probabilities of those.

    >>> X = [{"length": np.array([x])} for x in (0.0, 0.1, 0.2, 1.0, 1.1, 1.2)]
    >>> KernelClassifier().fit(X, list("aaabbb")).predict([{"length": np.array([0.9])}]).tolist()
    ['b']
    """

    blocks: tuple[str, ...] | None = None
    gamma: float = 1.5
    ridge: float = 0.25
    n_learning: int = 1200
    caution: float = 1.5
    n_components: int = 256
    seed: int = 0

    _noise = 0.0  # How far rounding alone can move a feature.

    def describe(self, X: Any) -> Described:
        """Return the objects' blocks. A subclass that takes other objects overrides this."""
        return X

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the kernel, the coefficients and the temperature."""
        self._check_settings()
        check_consistent_length(X, y)
        check_classification_targets(y)
        self.classes_, self.labels_ = np.unique(column_or_1d(y), return_inverse=True)
        if len(self.classes_) < 2 or len(X) > MAX_OBJECTS:
            raise ValueError(f"give two classes or more, and at most {MAX_OBJECTS:,} objects")
        X = self.describe(X)
        self.shapes_ = {name: _block(X[0], name).shape for name in self.blocks or X[0]}
        F, T = self._matrix(X), np.eye(len(self.classes_))[self.labels_]
        self.mean_ = F.mean(axis=0, dtype=float).astype(F.dtype)
        F -= self.mean_
        parts = list(self._split(F).values())
        spreads = np.array([2 * np.square(part).sum() / len(F) for part in parts])
        # A block that never varies is left out, lest its rounding be scaled up like the rest.
        spreads[(spreads == 0) | [np.abs(part).max() <= self._noise for part in parts]] = np.inf
        omega = self._weights(parts, spreads, T)
        self.weights_ = dict(zip(self.shapes_, omega.tolist(), strict=True))
        self.scale_ = np.sqrt(omega / spreads).repeat([p.shape[1] for p in parts]).astype(F.dtype)
        F *= self.scale_
        axes = randomized_svd(F, min(self.n_components, *F.shape), n_iter=3, random_state=self.seed)
        self.components_ = axes[2].astype(np.float16)
        self.coordinates_ = (F @ self.components_.T).astype(np.float16)
        K = self.similarities(self.coordinates_)
        self.coefficients_, self.held_out_ = (
            a.astype(np.float32) for a in solve_by_factor(K, T, self.ridge)[:2]
        )
        self.temperature_ = fit_temperature(self.held_out_, T)
        return self

    def coordinates(self, X: Any) -> np.ndarray:
        """Return the objects as points whose distance is the learned one, (objects, components)."""
        return self._weighted(X) @ self.components_.T

    def similarities(self, Z: np.ndarray) -> np.ndarray:
        """Return the kernel between objects, given by their coordinates, and the training ones."""
        return rbf_kernel(Z.astype(float), self.coordinates_.astype(float), gamma=1)

    def class_scores(self, X: Any) -> np.ndarray:
        """Return (objects, classes): about 1 for the class that fits, and 0 for the others."""
        Z = self.coordinates(X)
        batches = gen_batches(len(Z), 1024)
        return np.vstack([self.similarities(Z[rows]) @ self.coefficients_ for rows in batches])

    def scores_and_distances(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return a few objects' `class_scores`, and their distances to the nearest training one."""
        F = self._weighted(X)
        Z = F @ self.components_.T
        # What the coordinates leave out is just what is new in a shape, so the distance counts it.
        left_out = np.square(F).sum(axis=1) - np.square(Z).sum(axis=1)
        squares = cdist(Z, self.coordinates_, "sqeuclidean").min(axis=1) + left_out
        return self.similarities(Z) @ self.coefficients_, np.sqrt(squares.clip(0))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probabilities at `temperature_`, taking all classes to be equally common."""
        return softmax(self.class_scores(X) / self.temperature_, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """Return each object's likeliest class."""
        likeliest = self.class_scores(X).argmax(axis=1)
        return self.classes_[likeliest]

    def shares_of_lead(
        self, start: np.ndarray, end: np.ndarray, first: int, second: int
    ) -> dict[str, np.ndarray]:
        """Share out, among the features, how much one class's lead over another grows on a path.

        The path runs straight between two objects' coordinates. A feature's share is its change
        times the mean of the lead's derivative by it (an *integrated gradient*).
        """
        t, dt = np.polynomial.legendre.leggauss(16)
        step = end.astype(float) - start
        path = start + np.outer((t + 1) / 2, step)
        terms = self.similarities(path) * (
            self.coefficients_[:, first] - self.coefficients_[:, second]
        )
        gradients = 2 * (terms @ self.coordinates_ - terms.sum(axis=1, keepdims=True) * path)
        shares = (step @ self.components_) * (dt / 2 @ gradients @ self.components_)
        return {
            name: part.reshape(self.shapes_[name]) for name, part in self._split(shares).items()
        }

    def _check_settings(self) -> None:
        if not (self.gamma > 0 and self.ridge > 0 and self.n_components > 0):
            raise ValueError("gamma, ridge and n_components must be positive")
        if not (self.n_learning >= 0 and self.caution >= 0):
            raise ValueError("n_learning and caution must not be negative")
        if isinstance(self.blocks, str):
            raise ValueError(f'blocks must be a list of names, such as ["{self.blocks}"]')

    def _weights(self, parts: list[np.ndarray], spreads: np.ndarray, T: np.ndarray) -> np.ndarray:
        start = np.full(len(parts), self.gamma / len(parts))
        if not self.n_learning:
            return start
        rng, quota = np.random.default_rng(self.seed), max(self.n_learning // T.shape[1], 1)
        rows = np.concatenate([rng.permutation(np.flatnonzero(t))[:quota] for t in T.T])
        D = np.empty((len(parts), len(rows), len(rows)), dtype=np.float32)
        for b, part in enumerate(parts):
            D[b] = euclidean_distances(part[rows], squared=True) / spreads[b]
        return learn_weights(start, D, T[rows], self.ridge, self.caution)

    def _weighted(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "coordinates_")
        return (self._matrix(self.describe(X)) - self.mean_) * self.scale_

    def _matrix(self, X: Described) -> np.ndarray:
        if len(X) == 0 or any(_block(x, k).shape != v for x in X for k, v in self.shapes_.items()):
            raise ValueError(f"expected one or more objects with blocks of shapes {self.shapes_}")
        rows = [np.concatenate([np.ravel(x[name]) for name in self.shapes_]) for x in X]
        F = np.array(rows, dtype=np.float32)
        if not np.isfinite(F).all():
            raise ValueError("features must be finite")
        return F

    def _split(self, F: np.ndarray) -> dict[str, np.ndarray]:
        ends = np.cumsum([int(np.prod(shape)) for shape in self.shapes_.values()])
        return dict(zip(self.shapes_, np.split(F, ends[:-1], axis=-1), strict=True))


def _block(one: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    if not isinstance(one, Mapping):
        raise ValueError("each object must be a dictionary of arrays")
    if name not in one:
        raise ValueError(f"an object lacks a block {name!r}; it has {', '.join(map(str, one))}")
    return np.asarray(one[name])
