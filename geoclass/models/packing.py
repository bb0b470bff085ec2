"""Batches of clouds of unequal size, as one array with a row for each point."""

from typing import NamedTuple

import torch
from torch import Tensor

from geoclass.models.replay import is_recording


class Packed(NamedTuple):
    """Rows x, of which each cloud has `sizes`. If some are padding, `real` marks the others."""

    x: Tensor
    sizes: list[int]
    real: Tensor | None = None


def pack(points: Tensor, sizes: Tensor | None) -> Packed:
    """Turn (batch, n, 3) into rows, of which the first ``sizes[i]`` of cloud i count.

    A CPU drops the padding, which then costs nothing. A GPU is quickest when every batch has one
    shape. There the padding stays, as copies of the cloud's first point, which change no maximum.
    """
    if points.ndim != 3 or points.shape[2] != 3 or points.numel() == 0:
        raise ValueError(f"expected points of shape (batch, n, 3), got {tuple(points.shape)}")
    batch, n, _ = points.shape
    if sizes is None:
        return Packed(points.reshape(-1, 3), [n] * batch)
    if not is_recording(sizes):
        counts = sizes.tolist()
        if len(counts) != batch or min(counts) < 1 or max(counts) > n:
            raise ValueError(f"expected {batch} sizes between 1 and {n}, got {counts}")
    real = torch.arange(n, device=points.device) < sizes.to(points.device)[:, None]
    if not on_gpu(points):
        return Packed(points[real], counts)
    padded = torch.where(real[:, :, None], points, points[:, :1])
    return Packed(padded.reshape(-1, 3), [n] * batch, real.flatten())


def on_gpu(x: Tensor) -> bool:
    """Whether a few large operations on x beat many that each fit a processor's cache."""
    return not x.is_cpu


def stacked(x: Tensor, sizes: list[int]) -> Tensor | None:
    """View the rows as (batch, n, d), if they are on a GPU and every cloud has n."""
    return x.unflatten(0, (len(sizes), -1)) if on_gpu(x) and len(set(sizes)) == 1 else None


def transform_each(x: Tensor, sizes: list[int], A: Tensor) -> Tensor:
    """Multiply the points of packed cloud i by the matrix ``A[i]``."""
    if (clouds := stacked(x, sizes)) is not None:
        return (clouds @ A).flatten(0, 1)
    return torch.cat([cloud @ matrix for cloud, matrix in zip(x.split(sizes), A, strict=True)])
