"""PointNet's shared layers: the plain definition, and a fast form with the same results.

Each holds a linear map and a batch norm, and acts on packed points of shape (Σ sizes, d). The
linear map has no bias, because the norm would subtract it again.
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

    def forward(self, x: Tensor) -> Tensor:
        """Apply the layer to every point: (n, d) to (n, k)."""
        return torch.relu(self.norm(self.linear(x)))

    def pooled(self, x: Tensor, sizes: list[int]) -> Tensor:
        """Apply the layer and take each cloud's maximum: (Σ sizes, d) to (batch, k)."""
        return torch.stack([cloud.max(dim=0).values for cloud in self(x).split(sizes)])


class FastLayer(PlainLayer):
    """The same layer, with the norm folded into the linear map before any point is mapped.

    If the points have mean μ and covariance Σ, their images under W have mean Wμ and variances
    diag(WΣWᵀ). So the norm is known in advance, and `pooled` never holds an (n, k) array.
    """

    def forward(self, x: Tensor) -> Tensor:
        return _AffineReLU.apply(x, *self.folded(x))

    def pooled(self, x: Tensor, sizes: list[int]) -> Tensor:
        # Adding b and ReLU both preserve order, so they can wait until after the maximum.
        W, b = self.folded(x)
        return torch.relu(sparse_max(x, sizes, W) + b)

    def folded(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Return the W and b for which x Wᵀ + b is ``norm(linear(x))``."""
        W = self.linear.weight
        norm: Any = self.norm
        # Statistics are formed in the weights' precision, whatever the layers around them use.
        with torch.autocast(x.device.type, enabled=False):
            if self.training:
                mu, Sigma = _Moments.apply(x.to(W.dtype))
                mean, variance = W @ mu, ((W @ Sigma) * W).sum(dim=1).clamp(min=0)
                self._track(mean.detach(), variance.detach(), len(x))
            else:
                mean, variance = norm.running_mean, norm.running_var
        scale = norm.weight * torch.rsqrt(variance + norm.eps)
        return scale[:, None] * W, norm.bias - scale * mean

    def _track(self, mean: Tensor, variance: Tensor, n: int) -> None:
        """Update the running statistics as `nn.BatchNorm1d` does."""
        if n < 2:
            raise ValueError("batch norm needs more than one point when training")
        norm: Any = self.norm
        norm.running_mean.lerp_(mean, norm.momentum)
        norm.running_var.lerp_(variance * n / (n - 1), norm.momentum)
        norm.num_batches_tracked += 1


class _Moments(torch.autograd.Function):
    """The mean μ and covariance Σ of the rows of x. Through these, every point gets gradient."""

    @staticmethod
    def forward(ctx: Any, x: Tensor) -> tuple[Tensor, Tensor]:
        mu = x.mean(dim=0)
        ctx.save_for_backward(x, mu)
        centred = x - mu
        return mu, outer_sum(centred, centred) / len(x)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad_mu: Tensor, grad_Sigma: Tensor) -> Tensor:
        x, mu = ctx.saved_tensors
        G = (grad_Sigma + grad_Sigma.T) / len(x)
        return affine(x, G, grad_mu / len(x) - G @ mu)  # G (x − μ) + grad_μ / n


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
        g = torch.ops.aten.threshold_backward(g, y, 0).to(W.dtype)  # g where y > 0, else 0
        return affine(g, W.T.contiguous()), outer_sum(g, x.to(W.dtype)), g.sum(dim=0)
