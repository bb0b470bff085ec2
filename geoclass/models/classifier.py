"""A network behind scikit-learn's `fit` and `predict`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import filterfalse
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_consistent_length, check_is_fitted
from torch import nn

from geoclass.models.clouds import CloudBatches
from geoclass.models.devices import choose_device, running_on
from geoclass.models.pointnet import PointNet
from geoclass.models.training import Batches, Labelled, Recipe, is_whole, predict, train
from geoclass.storage import content_key


@dataclass(eq=False, repr=False, kw_only=True)
class BaseNetworkClassifier(ClassifierMixin, BaseEstimator):
    """Trains a network by a `Recipe`. Subclasses write `build` and `batches`.

    Given a folder for `checkpoints`, a fit of the same data, settings and code resumes where the
    last one stopped. After `fit`, `network_` is the trained network and `curve_` its history.
    """

    epochs: int = Recipe.epochs
    batch_size: int = Recipe.batch_size
    learning_rate: float = Recipe.learning_rate
    one_cycle: bool = Recipe.one_cycle
    label_smoothing: float = Recipe.label_smoothing
    seed: int = Recipe.seed
    weight_decay: float = Recipe.weight_decay
    balanced: bool = Recipe.balanced
    device: str = "auto"
    checkpoints: Path | str | None = None

    def build(self, n_classes: int, X: Any) -> nn.Module:
        """Return an untrained network for objects like X."""
        raise NotImplementedError

    def batches(self, X: Any) -> Batches:
        """Return what serves these objects to the network."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any, validation: tuple[Any, Any] | None = None) -> Self:
        """Train on objects X with labels y, watching ``validation=(objects, labels)`` if given."""
        check_consistent_length(X, y)
        device = choose_device(self.device)
        self.classes_, labels = np.unique(y, return_inverse=True)
        batches = self.batches(X)
        recipe = Recipe(**{k: getattr(self, k, usual) for k, usual in asdict(Recipe()).items()})
        watched = None
        if validation:
            if not np.isin(validation[1], self.classes_).all():
                raise ValueError("the validation objects have a class that training lacks")
            watched = (self.batches(validation[0]), np.searchsorted(self.classes_, validation[1]))
        checkpoint = None
        if self.checkpoints:
            unfitted = clone(self).set_params(device=device.type, checkpoints=None)
            key = content_key((batches, labels, watched), unfitted, ("geometry/", "models/"))
            checkpoint = Path(self.checkpoints) / f"{key}.pt"
            for damaged in filterfalse(is_whole, checkpoint.parent.glob(f"{key}*.pt")):
                damaged.unlink(missing_ok=True)
        with running_on(device, self.seed):
            network = self.build(len(self.classes_), X).to(device)
        self._train(network, (batches, labels), recipe, watched, checkpoint)
        return self

    def _train(
        self,
        network: Any,
        training: Labelled,
        recipe: Recipe,
        watched: Any,
        checkpoint: Path | None,
    ) -> None:
        """Set `curve_` and `network_`. A network that learns in stages overrides this."""
        self.curve_ = train(network, training, recipe, watched, checkpoint)
        self.network_ = network

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the softmax of each object's logits, in the order of `classes_`."""
        check_is_fitted(self, "network_")
        logits = predict(self.network_, self.batches(X), len(X))
        return logits.softmax(dim=1).numpy()

    def predict(self, X: Any) -> np.ndarray:
        """Return each object's likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


@dataclass(eq=False, repr=False)
class NetworkClassifier(BaseNetworkClassifier):
    """Trains ``network(n_classes)`` on a list of (nᵢ, 3) clouds, each within the unit ball.

    `CloudBatches` explains `max_points`, `stretch` and `shift`.
    """

    network: Callable[[int], nn.Module] = PointNet
    max_points: int = 1024
    stretch: float = 0.0
    shift: float = 0.0
    mixed_precision: bool = Recipe.mixed_precision
    cuda_graphs: bool = Recipe.cuda_graphs

    def build(self, n_classes: int, X: Sequence[np.ndarray]) -> nn.Module:
        return self.network(n_classes)

    def batches(self, X: Sequence[np.ndarray]) -> Batches:
        return CloudBatches(X, self.max_points, self.stretch, self.shift)
