"""The scikit-learn interface shared by everything that works on one cloud at a time."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from geoclass.progress import parallel_map


class CloudTransformer(TransformerMixin, BaseEstimator):
    """Turns a list of (nᵢ, 3) clouds into a list of arrays. Subclasses write `transform_one`."""

    def fit(self, X: Sequence[np.ndarray], y: Any = None) -> Self:
        """Learn nothing. A subclass with something to learn overrides this."""
        return self

    def transform(self, X: Sequence[np.ndarray]) -> Any:
        """Apply `transform_one` to every cloud."""
        return parallel_map(self.transform_one, X, type(self).__name__)

    def transform_one(self, cloud: np.ndarray) -> np.ndarray:
        """Represent a single (n, 3) cloud."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.two_d_array = False
        return tags
