"""The poster's PointNet: F(A) = g(max of f(a) over a in A), with two small dense networks."""

import torch
from torch import Tensor, nn

from geoclass.models.packing import pack
from geoclass.models.sparse_max import sparse_max


class PosterNet(nn.Module):
    """f: 3 → 32 → 32 and g: 32 → 32 → n_classes, with ReLU. Called like `PointNet`.

    >>> PosterNet(10)(torch.rand(2, 50, 3)).shape
    torch.Size([2, 10])
    """

    replayable = True

    def __init__(self, n_classes: int) -> None:
        super().__init__()
        self.f1, self.f2 = nn.Linear(3, 32), nn.Linear(32, 32)
        self.g = nn.Sequential(nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, n_classes))

    def forward(self, points: Tensor, sizes: Tensor | None = None) -> Tensor:
        """Return the logits; the loss applies the softmax."""
        x, counts, _ = pack(points, sizes)
        pooled = sparse_max(self.f1(x).relu_(), counts, self.f2.weight) + self.f2.bias
        return self.g(torch.relu(pooled))
