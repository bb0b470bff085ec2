"""A network on point clouds, behind scikit-learn's `fit` and `predict`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted
from torch import nn

from geoclass.models.clouds import CloudBatches
from geoclass.models.devices import choose_device
from geoclass.models.pointnet import PointNet
from geoclass.models.training import Recipe, predict, train
from geoclass.storage import content_key


@dataclass(eq=False, repr=False)
class NetworkClassifier(ClassifierMixin, BaseEstimator):
    """Trains ``network(n_classes)`` on a list of (nᵢ, 3) clouds, each within the unit ball.

    `CloudBatches` explains `max_points`, `stretch` and `shift`, and `Recipe` the other settings.
    Given a folder for `checkpoints`, a fit of the same data, settings and code resumes where the
    last one stopped. After `fit`, `network_` is the trained network and `curve_` its history.
    """

    network: Callable[[int], nn.Module] = PointNet
    max_points: int = 1024
    stretch: float = 0.0
    shift: float = 0.0
    epochs: int = Recipe.epochs
    batch_size: int = Recipe.batch_size
    learning_rate: float = Recipe.learning_rate
    one_cycle: bool = Recipe.one_cycle
    label_smoothing: float = Recipe.label_smoothing
    seed: int = Recipe.seed
    device: str = "auto"
    checkpoints: Path | str | None = None

    def fit(
        self, X: Sequence[np.ndarray], y: Any, validation: tuple[Sequence, Any] | None = None
    ) -> Self:
        """Train on clouds X with labels y, watching ``validation=(clouds, labels)`` if given."""
        check_consistent_length(X, y)
        device = choose_device(self.device)
        self.classes_, labels = np.unique(y, return_inverse=True)
        batches = CloudBatches(X, self.max_points, self.stretch, self.shift)
        recipe = Recipe(**{field.name: getattr(self, field.name) for field in fields(Recipe)})
        watched = None
        if validation:
            if not np.isin(validation[1], self.classes_).all():
                raise ValueError("the validation objects have a class that training lacks")
            watched = (
                CloudBatches(validation[0], self.max_points),
                np.searchsorted(self.classes_, validation[1]),
            )
        checkpoint = None
        if self.checkpoints:
            key = content_key(
                (batches, labels, watched, asdict(recipe), device.type), self.network, ("models/",)
            )
            checkpoint = Path(self.checkpoints) / f"{key}.pt"
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            network = self.network(len(self.classes_)).to(device)
        self.curve_ = train(network, (batches, labels), recipe, watched, checkpoint)
        self.network_ = network
        return self

    def predict_proba(self, X: Sequence[np.ndarray]) -> np.ndarray:
        """Return the softmax of each cloud's logits, in the order of `classes_`."""
        check_is_fitted(self, "network_")
        logits = predict(self.network_, CloudBatches(X, self.max_points), len(X))
        return logits.softmax(dim=1).numpy()

    def predict(self, X: Sequence[np.ndarray]) -> np.ndarray:
        """Return each cloud's likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
