"""PointNet for classification (Qi, Su, Mo and Guibas, 2017; Chapters 5 and 6)."""

import torch
from torch import Tensor, nn

from geoclass.models.layers import FastLayer, PlainLayer
from geoclass.models.packing import pack, transform_each

PENALTY_WEIGHT = 0.001


class Summary(nn.Module):
    """Shared layers d → 64 → 128 → 1024, the maximum over each cloud, dense layers 512 → 256."""

    def __init__(self, d: int, layer: type[PlainLayer], dropout: float = 0.0) -> None:
        super().__init__()
        self.shared = nn.Sequential(layer(d, 64), layer(64, 128))
        self.widest = layer(128, 1024)
        self.dense = nn.Sequential(
            PlainLayer(1024, 512), nn.Dropout(dropout), PlainLayer(512, 256), nn.Dropout(dropout)
        )

    def forward(self, x: Tensor, sizes: list[int], real: Tensor | None = None) -> Tensor:
        """(Σ sizes, d) to (batch, 256)."""
        return self.dense(self.widest.pooled(_through(self.shared, x, real), sizes, real))


class TNet(nn.Module):
    """Predicts a d×d matrix for each cloud, starting from the identity."""

    def __init__(self, d: int, layer: type[PlainLayer]) -> None:
        super().__init__()
        self.summary = Summary(d, layer)
        self.entries = nn.Linear(256, d * d)
        with torch.no_grad():
            self.entries.weight.zero_()
            self.entries.bias.copy_(torch.eye(d).flatten())

    def forward(self, x: Tensor, sizes: list[int], real: Tensor | None = None) -> Tensor:
        """(Σ sizes, d) to (batch, d, d)."""
        d = x.shape[1]
        return self.entries(self.summary(x, sizes, real)).view(-1, d, d)


class PointNet(nn.Module):
    """The full network, with both T-Nets: (batch, n, 3) points to (batch, n_classes) logits.

    For clouds of unequal size, pad them to one length and pass their `sizes`; the padding
    affects no result. ``fast=False`` builds the plain definition, which has the same weights,
    outputs and gradients.

    >>> PointNet(10)(torch.rand(2, 50, 3), sizes=torch.tensor([50, 20])).shape
    torch.Size([2, 10])
    """

    def __init__(self, n_classes: int, fast: bool = True) -> None:
        super().__init__()
        layer = FastLayer if fast else PlainLayer
        self.input_transform = TNet(3, layer)
        self.shared = nn.Sequential(layer(3, 64), layer(64, 64))
        self.feature_transform = TNet(64, layer)
        self.summary = Summary(64, layer, dropout=0.3)
        self.logits = nn.Linear(256, n_classes)

    @property
    def replayable(self) -> bool:
        """Whether a training step can be replayed; see `geoclass.models.replay`."""
        return isinstance(self.summary.widest, FastLayer)

    def forward(self, points: Tensor, sizes: Tensor | None = None) -> Tensor:
        """Return the logits."""
        return self._logits_and_transform(points, sizes)[0]

    def with_penalty(self, points: Tensor, sizes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return the logits, and the penalty that training adds to the loss."""
        logits, B = self._logits_and_transform(points, sizes)
        return logits, PENALTY_WEIGHT * orthogonality_penalty(B)

    def _logits_and_transform(self, points: Tensor, sizes: Tensor | None) -> tuple[Tensor, Tensor]:
        x, counts, real = pack(points, sizes)
        A = self.input_transform(x, counts, real)
        x = _through(self.shared, transform_each(x, counts, A), real)
        B = self.feature_transform(x, counts, real)
        return self.logits(self.summary(transform_each(x, counts, B), counts, real)), B


def _through(layers: nn.Sequential, x: Tensor, real: Tensor | None) -> Tensor:
    for layer in layers:
        x = layer(x, real)
    return x


def orthogonality_penalty(B: Tensor) -> Tensor:
    """Return ½ ‖BBᵀ − I‖², summed over a batch of matrices."""
    I = torch.eye(B.shape[-1], dtype=B.dtype, device=B.device)
    return (B @ B.mT - I).square().sum() / 2
