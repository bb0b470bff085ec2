"""PointNet's shared layers: the plain definition, and a fast form with the same results.

Each holds a linear map and a batch norm, and acts on packed points of shape (Σ sizes, d). The
linear map has no bias, because the norm would subtract it again. Rows that are not `real` are
padding (see `pack`), and enter no statistic.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from geoclass.models.products import affine, outer_sum
from geoclass.models.sparse_max import sparse_max


class PlainLayer(nn.Module):
    """Linear map, batch norm and ReLU, as the book defines them."""

    def __init__(self, d: int, k: int) -> None:
        super().__init__()
        self.linear = nn.Linear(d, k, bias=False)
        self.norm = nn.BatchNorm1d(k)

    def forward(self, x: Tensor, real: Tensor | None = None) -> Tensor:
        """Apply the layer to every point: (n, d) to (n, k)."""
        y = torch.relu(self.norm(self.linear(x if real is None else x[real])))
        return y if real is None else y[real.cumsum(0) - 1]  # Padding copies the row before it.

    def pooled(self, x: Tensor, sizes: list[int], real: Tensor | None = None) -> Tensor:
        """Apply the layer and take each cloud's maximum: (Σ sizes, d) to (batch, k)."""
        return torch.stack([cloud.max(dim=0).values for cloud in self(x, real).split(sizes)])


class FastLayer(PlainLayer):
    """The same layer, with the norm folded into the linear map before any point is mapped.

    If the points have mean μ and covariance Σ, their images under W have mean Wμ and variances
    diag(WΣWᵀ). So the norm is known in advance, and `pooled` never holds an (n, k) array.
    """

    def forward(self, x: Tensor, real: Tensor | None = None) -> Tensor:
        return _AffineReLU.apply(x, *self.folded(x, real))

    def pooled(self, x: Tensor, sizes: list[int], real: Tensor | None = None) -> Tensor:
        # Adding b and ReLU both preserve order, so they can wait until after the maximum.
        W, b = self.folded(x, real)
        return torch.relu(sparse_max(x, sizes, W) + b)

    def folded(self, x: Tensor, real: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return the W and b for which x Wᵀ + b is ``norm(linear(x))``."""
        W = self.linear.weight
        norm: Any = self.norm
        # Under mixed precision, only the sums over all points are left in bfloat16.
        with torch.autocast(x.device.type, enabled=False):
            if self.training:
                if len(x) < 2:
                    raise ValueError("batch norm needs more than one point when training")
                n = len(x) if real is None else real.sum().to(W.dtype)
                x = x if x.dtype == torch.bfloat16 else x.to(W.dtype)  # float16 would overflow.
                mu, Sigma = (moment.to(W.dtype) for moment in _Moments.apply(x, real, n))
                mean, variance = W @ mu, ((W @ Sigma) * W).sum(dim=1).clamp(min=0)
                self._track(mean.detach(), variance.detach(), n)
            else:
                mean, variance = norm.running_mean, norm.running_var
        scale = norm.weight * torch.rsqrt(variance + norm.eps)
        return scale[:, None] * W, norm.bias - scale * mean

    def _track(self, mean: Tensor, variance: Tensor, n: Tensor | int) -> None:
        """Update the running statistics as `nn.BatchNorm1d` does."""
        norm: Any = self.norm
        norm.running_mean.lerp_(mean, norm.momentum)
        norm.running_var.lerp_(variance * n / (n - 1), norm.momentum)
        norm.num_batches_tracked += 1


class _Moments(torch.autograd.Function):
    """The mean μ and covariance Σ of the n real rows. Through these, every point gets gradient."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, real: Tensor | None, n: Tensor | int) -> tuple[Tensor, Tensor]:
        mu = (x if real is None else x * real[:, None]).sum(dim=0) / n
        ctx.save_for_backward(x, mu)
        ctx.real, ctx.n = real, n
        centred = _zero_padding(x - mu, real)
        return mu, outer_sum(centred, centred) / n

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad_mu: Tensor, grad_Sigma: Tensor) -> tuple[Tensor, None, None]:
        x, mu = ctx.saved_tensors
        G = (grad_Sigma + grad_Sigma.T) / ctx.n
        grad_x = affine(x, G, grad_mu / ctx.n - G @ mu)  # G (x − μ) + grad_μ / n
        return _zero_padding(grad_x, ctx.real), None, None


def _zero_padding(rows: Tensor, real: Tensor | None) -> Tensor:
    return rows if real is None else rows.mul_(real[:, None])


class _AffineReLU(torch.autograd.Function):
    """relu(x Wᵀ + b), in one array instead of two."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, W: Tensor, b: Tensor) -> Tensor:
        y = affine(x, W, b).relu_()
        ctx.save_for_backward(x, W, y)
        return y

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, g: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x, W, y = ctx.saved_tensors
        g = torch.ops.aten.threshold_backward(g, y, 0)  # g where y > 0, else 0
        x, W = x.to(g.dtype), W.to(g.dtype)
        return affine(g, W.T.contiguous()), outer_sum(g, x), g.sum(dim=0)
