"""A PointNet small enough to train many times over (Chapter 19)."""

from torch import Tensor, nn

from geoclass.models.layers import FastLayer, PlainLayer
from geoclass.models.packing import pack


class SmallPointNet(nn.Module):
    """Shared layers 3 → 32 → 256, the maximum, and one dense layer of 128. It has no T-Nets.

    >>> import torch
    >>> SmallPointNet(10)(torch.rand(2, 50, 3)).shape
    torch.Size([2, 10])
    """

    replayable = True

    def __init__(self, n_classes: int) -> None:
        super().__init__()
        self.shared = FastLayer(3, 32)
        self.widest = FastLayer(32, 256)
        self.dense = nn.Sequential(PlainLayer(256, 128), nn.Linear(128, n_classes))

    def forward(self, points: Tensor, sizes: Tensor | None = None) -> Tensor:
        """Return the logits of (batch, n, 3) points, of which the first `sizes` count."""
        x, counts, real = pack(points, sizes)
        return self.dense(self.widest.pooled(self.shared(x, real), counts, real))
