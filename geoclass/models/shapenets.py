"""3D ShapeNets (Wu and others, 2015): a belief network over grids and labels (Chapter 14).

Three narrow machines stand for the paper's five, and the top one learns by plain contrastive
divergence, not the persistent kind. There is no wake-sleep stage, and the objects are taken as
they stand, without turned copies.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from geoclass.models.belief import BeliefNetwork, FeedForward, Lesson
from geoclass.models.classifier import BaseNetworkClassifier
from geoclass.models.devices import running_on
from geoclass.models.training import Recipe, train
from geoclass.models.voxnet import GridBatches


@dataclass(eq=False, repr=False, kw_only=True)
class ShapeNetsClassifier(BaseNetworkClassifier):
    """Trains a `BeliefNetwork` on (r, r, r) grids, one machine at a time, then fine-tunes a copy.

    The `epochs` are divided among the three machines and the fine-tuning in the proportions
    `shares`, and `curve_` runs through all four. The machines learn at `machine_rates`, the top
    one with `gibbs_steps`. The other settings but `batch_size` are for the fine-tuning alone.
    After `fit`, `belief_` is the model of shapes, and `network_` the copy that classifies. With
    no epoch of fine-tuning, they are one and the same.
    """

    widths: tuple[int, int, int] = (16, 32, 256)
    shares: tuple[int, int, int, int] = (1, 2, 3, 6)
    machine_rates: tuple[float, float, float] = (0.03, 0.01, 0.005)
    gibbs_steps: int = 3
    shift: int = 1
    stretch: float = 0.1
    epochs: int = 48
    batch_size: int = 16
    learning_rate: float = 3e-3
    label_smoothing: float = 0.1
    balanced: bool = True

    def build(self, n_classes: int, X: Sequence[np.ndarray]) -> BeliefNetwork:
        for name in ("widths", "machine_rates"):
            if len(values := getattr(self, name)) != 3 or min(values) <= 0:
                raise ValueError(f"{name} must be three positive numbers, not {values}")
        if self.gibbs_steps < 1:
            raise ValueError(f"gibbs_steps must be at least 1, not {self.gibbs_steps}")
        return BeliefNetwork(n_classes, len(X[0]), self.widths)

    def batches(self, X: Sequence[np.ndarray]) -> GridBatches:
        return GridBatches(X, self.shift, self.stretch)

    def stage_epochs(self) -> list[int]:
        """Return the epochs of each of the four stages. A stage with none is skipped.

        >>> ShapeNetsClassifier(epochs=10, shares=(1, 1, 1, 1)).stage_epochs()
        [2, 3, 2, 3]
        """
        if self.epochs < 1:
            raise ValueError(f"training needs at least one epoch, not {self.epochs}")
        if len(self.shares) != 4 or min(self.shares) < 0 or sum(self.shares) == 0:
            raise ValueError(f"need four shares, none negative and not all 0, not {self.shares}")
        ends = np.cumsum(self.shares) * self.epochs // sum(self.shares)
        ends[ends == ends[-1]] = self.epochs  # Shares such as 0.1 could round an epoch away.
        return np.diff(ends, prepend=0).astype(int).tolist()

    def _train(
        self, network: Any, training: Any, recipe: Recipe, watched: Any, checkpoint: Path | None
    ) -> None:
        labels, unshifted = training[1], GridBatches(training[0].grids)
        files = [checkpoint and checkpoint.with_stem(f"{checkpoint.stem}-{i}") for i in range(4)]

        def labelled(indices: np.ndarray, rng: np.random.Generator | None) -> tuple[Tensor, ...]:
            return *unshifted(indices, rng), torch.as_tensor(labels[indices])

        *lessons, tuning = self.stage_epochs()
        some = np.random.default_rng(self.seed).permutation(len(labels))[:256]
        curve = []
        for depth, epochs in enumerate(lessons):
            lesson = Lesson(network, depth, self.gibbs_steps if depth == 2 else 1)
            lesson.begin(*(tensor.to(network.top.W.device) for tensor in labelled(some, None)))
            plain = Recipe(epochs, self.batch_size, self.machine_rates[depth], seed=self.seed)
            if epochs:
                curve += train(lesson, (labelled, labels), plain, watched, files[depth])
        tuned = FeedForward(network) if tuning else network
        if tuning:
            recipe = replace(recipe, epochs=tuning)
            curve += train(tuned, training, recipe, watched, files[3])
        self.curve_ = [entry | {"epoch": epoch} for epoch, entry in enumerate(curve, start=1)]
        self.belief_, self.network_ = network, tuned

    def complete(
        self, scans: Sequence[np.ndarray], rounds: int = 10
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each scan's (r, r, r) probabilities of occupancy, and its likeliest class."""
        check_is_fitted(self, "belief_")
        seen = torch.as_tensor(np.array(scans), dtype=torch.float32)[:, None].to(self.belief_.top.W)
        with running_on(seen.device, self.seed):
            batches = [self.belief_.complete(some, rounds) for some in seen.split(32)]
        grids, votes = (torch.cat(parts).cpu().numpy() for parts in zip(*batches, strict=True))
        return grids[:, 0], self.classes_[votes.argmax(axis=1)]
