"""Classifying clouds by geometry alone, and saying why (Chapter 20)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from geoclass.features.geometric import GeometricFeatures, by_level_set
from geoclass.models.kernel import Described, KernelClassifier


class Explanation(NamedTuple):
    """Why a cloud is called `label` and not `rival`, the runner-up.

    `nearest` indexes the most similar training objects, and `similarities` is their kernel.
    `contrast` indexes the most similar one of the rival class. From it to the cloud, the label's
    lead in score grows by `gain`: the sum of `blocks`, by name, and also of `level_sets`,
    (3 axes, n_levels), and the block "proportions".
    """

    label: Any
    rival: Any
    nearest: np.ndarray
    similarities: np.ndarray
    contrast: int
    gain: float
    blocks: dict[str, float]
    level_sets: np.ndarray


@dataclass(eq=False, repr=False)
class GeometricClassifier(KernelClassifier):
    """A `KernelClassifier` on the `GeometricFeatures` of a list of (nᵢ, 3) clouds.

    The clouds may have any size, units and position, but should stand and face alike, z up.

    >>> rng = np.random.default_rng(0)
    >>> clouds = [rng.random((200, 3)) * sides for sides in [(1, 1, 9), (9, 9, 1)] * 4]
    >>> model = GeometricClassifier().fit(clouds[2:], ["post", "slab"] * 3)
    >>> model.predict(clouds[:2]).tolist()
    ['post', 'slab']
    """

    n_levels: int = GeometricFeatures.n_levels
    radii: tuple[float, ...] = GeometricFeatures.radii
    n_neighbors: int = GeometricFeatures.n_neighbors

    _noise = 1e-3  # The features are of order 1, and some are roots of numbers near 0.

    def describe(self, X: Sequence[np.ndarray]) -> Described:
        """Return each cloud's blocks of features."""
        return GeometricFeatures(self.n_levels, self.radii, self.n_neighbors).transform(X)

    def explain(self, cloud: np.ndarray, n_nearest: int = 5) -> Explanation:
        """Return the training objects most like one cloud, and the level sets that decided it."""
        [z] = self.coordinates([cloud])
        [k] = self.similarities(z[None])
        label, rival = np.argsort(-k @ self.coefficients_, kind="stable")[:2]
        order = np.argsort(-k, kind="stable")
        contrast = int(order[self.labels_[order] == rival][0])
        shares = self.shares_of_lead(self.coordinates_[contrast], z, label, rival)
        blocks = {name: float(share.sum()) for name, share in shares.items()}
        nearest = order[:n_nearest]
        first, second = self.classes_[[label, rival]].tolist()
        level_sets = by_level_set(shares, dict(self.describe([cloud])[0]))
        gain = sum(blocks.values())
        return Explanation(first, second, nearest, k[nearest], contrast, gain, blocks, level_sets)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
