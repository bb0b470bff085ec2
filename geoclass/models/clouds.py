"""Serving clouds to a network: batches of at most so many points, varied during training."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor


class CloudBatches:
    """Makes a network's inputs, ``(points, sizes)``, for any choice of the given clouds.

    A cloud of more than `max_points` is thinned at random: afresh in each training batch, and
    always in the same way otherwise. Training also stretches each axis by a factor between
    1 / (1 + `stretch`) and 1 + `stretch`, and shifts it by up to `shift`. Every batch is padded to
    the same length.
    """

    def __init__(
        self, clouds: Sequence[np.ndarray], max_points: int, stretch: float = 0, shift: float = 0
    ) -> None:
        self.clouds = [np.asarray(cloud, dtype=np.float32) for cloud in clouds]
        for i, cloud in enumerate(self.clouds):
            if cloud.shape[1:] != (3,) or len(cloud) == 0 or not np.isfinite(cloud).all():
                raise ValueError(f"cloud {i} is not a finite, non-empty array of shape (n, 3)")
        self.sizes = np.minimum([len(cloud) for cloud in self.clouds], max_points)
        self.stretch, self.shift = stretch, shift

    def __len__(self) -> int:
        return len(self.clouds)

    def __call__(
        self, indices: np.ndarray, rng: np.random.Generator | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return the batch of these clouds. Only training passes an `rng`."""
        sizes = self.sizes[indices]
        points = np.zeros((len(indices), self.sizes.max(), 3), dtype=np.float32)
        for row, i, size in zip(points, indices, sizes, strict=True):
            cloud = self.clouds[i]
            if len(cloud) > size:
                cloud = cloud[(rng or np.random.default_rng(0)).choice(len(cloud), size, False)]
            row[:size] = cloud
        if rng and (self.stretch or self.shift):
            factors, offsets = rng.uniform(-1, 1, (2, len(indices), 1, 3)).astype(np.float32)
            points = points * (1 + self.stretch) ** factors + self.shift * offsets
        return torch.from_numpy(points), torch.from_numpy(sizes)
