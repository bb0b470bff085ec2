"""Batches of clouds of unequal size, packed end to end so that padding costs nothing."""

import torch
from torch import Tensor


def pack(points: Tensor, sizes: Tensor | None) -> tuple[Tensor, list[int]]:
    """Turn (batch, n, 3) into (Σ sizes, 3), keeping the first ``sizes[i]`` points of cloud i."""
    if points.ndim != 3 or points.shape[2] != 3 or points.numel() == 0:
        raise ValueError(f"expected points of shape (batch, n, 3), got {tuple(points.shape)}")
    batch, n, _ = points.shape
    if sizes is None:
        return points.reshape(-1, 3), [n] * batch
    counts = sizes.tolist()
    if len(counts) != batch or min(counts) < 1 or max(counts) > n:
        raise ValueError(f"expected {batch} sizes between 1 and {n}, got {counts}")
    return points[torch.arange(n, device=points.device) < sizes.to(points.device)[:, None]], counts


def transform_each(x: Tensor, sizes: list[int], A: Tensor) -> Tensor:
    """Multiply the points of packed cloud i by the matrix ``A[i]``."""
    return torch.cat([cloud @ matrix for cloud, matrix in zip(x.split(sizes), A, strict=True)])
