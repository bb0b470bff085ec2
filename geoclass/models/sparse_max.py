"""The maximum of a linear map over a cloud, without storing the map's value at every point.

As Chapter 6 proves, a channel's maximum depends on one point alone: its winner. So the
forward pass keeps only who won, and the backward pass visits only the winners.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn import functional as F

from geoclass.models.packing import stacked
from geoclass.models.products import affine, as_image


def sparse_max(x: Tensor, sizes: list[int], W: Tensor) -> Tensor:
    """Return the maximum of x Wᵀ over each packed cloud: (Σ sizes, d) to (batch, k).

    >>> x = torch.tensor([[1.0, 0.0], [0.0, 2.0], [3.0, 1.0]])
    >>> sparse_max(x, [2, 1], torch.eye(2)).tolist()
    [[1.0, 2.0], [3.0, 1.0]]
    """
    return _SparseMax.apply(x, sizes, W)


def find_winners(x: Tensor, sizes: list[int], W: Tensor) -> tuple[Tensor, Tensor]:
    """Return each cloud's and channel's maximum, and the row of x that attains it: (batch, k)."""
    if (clouds := stacked(x, sizes)) is not None:
        maximum, row = (W @ clouds.mT).max(dim=2)
        return maximum, row + torch.arange(0, len(x), sizes[0], device=x.device)[:, None]
    maxima, winners, start = [], [], 0
    for cloud in x.split(sizes):
        # Pooling compares whole rows at once, many times faster than Tensor.max(dim=0).
        scores = as_image(affine(cloud, W))
        maximum, row = F.max_pool2d(scores, (len(cloud), 1), return_indices=True)
        maxima.append(maximum.flatten())
        winners.append(row.flatten() + start)
        start += len(cloud)
    return torch.stack(maxima), torch.stack(winners)


class _SparseMax(torch.autograd.Function):
    """y[i, c] = x[winners[i, c]] · W[c]. `embedding_bag` forms weighted sums of chosen rows."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, sizes: list[int], W: Tensor) -> Tensor:
        maxima, winners = find_winners(x, sizes, W.to(x.dtype))
        ctx.save_for_backward(x, W, winners)
        return maxima

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, g: Tensor) -> tuple[Tensor, None, Tensor]:
        x, W, winners = ctx.saved_tensors
        g = g.to(x.dtype)
        # Channel c collects g[i, c] · x[winners[i, c]] from every cloud i.
        grad_W = F.embedding_bag(winners.T, x, mode="sum", per_sample_weights=g.T.contiguous())
        # A point collects g[i, c] · W[c] from every channel c that it won. Most won none.
        rows, channels = winners.sort(dim=1, stable=True)
        grad_x = F.embedding_bag(
            channels.flatten(),
            W.to(x.dtype),
            offsets=torch.searchsorted(rows.flatten(), torch.arange(len(x), device=x.device)),
            mode="sum",
            per_sample_weights=g.gather(1, channels).flatten(),
        )
        return grad_x, None, grad_W
