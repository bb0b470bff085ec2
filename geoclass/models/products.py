"""The two large matrix products of a shared layer, each by the quickest route.

A linear map applied to every point is a 1×1 convolution. On a CPU, PyTorch hands float32
convolutions to oneDNN, which on recent AMD processors is twice as fast as the library behind ``@``.
"""

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.grad import conv2d_weight

# Dilation means nothing to a 1×1 kernel, but without it a single thread does not go to oneDNN.
_DILATION = 2
# Without these instructions, oneDNN takes over twice as long for a convolution's gradient.
_HAS_AVX512 = torch.backends.cpu.get_cpu_capability() == "AVX512"


def affine(x: Tensor, W: Tensor, b: Tensor | None = None) -> Tensor:
    """Return x Wᵀ + b for x of shape (n, d) and W of shape (k, d)."""
    if not _convolve(x, len(W)):
        return F.linear(x, W, b)
    n = len(x)
    if spare := -n % _granule(n):
        x = torch.cat([x, x[:spare]])
    y = F.conv2d(as_image(x), W[:, :, None, None], b, dilation=_DILATION)
    return y.permute(0, 2, 3, 1).reshape(len(x), len(W))[:n]


def outer_sum(g: Tensor, x: Tensor) -> Tensor:
    """Return gᵀx for g of shape (n, k) and x of shape (n, d), as a convolution's gradient."""
    k, d = g.shape[1], x.shape[1]
    if not (_HAS_AVX512 and _convolve(x, k)):
        return g.T @ x
    n = len(x) - len(x) % _granule(len(x))
    most = conv2d_weight(as_image(x[:n]), (k, d, 1, 1), as_image(g[:n]), dilation=_DILATION)
    return most.reshape(k, d) + g[n:].T @ x[n:]


def as_image(x: Tensor) -> Tensor:
    """View (n, d) as one picture, n pixels high and one wide, of d channels, without copying."""
    return x.reshape(1, len(x), 1, -1).permute(0, 3, 1, 2)


def _convolve(x: Tensor, k: int) -> bool:
    """Whether the product is of the kind and size at which a convolution pays."""
    return x.is_cpu and x.dtype == torch.float32 and x.numel() * k > 2**22


def _granule(n: int) -> int:
    """A power of two, at most n / 16, to a multiple of which n rows are rounded.

    oneDNN compiles and keeps a kernel for each size. With clouds of every size, that would cost
    time in each step, and fragment gigabytes of memory over a run.
    """
    return 2 ** max(n.bit_length() - 5, 0)
