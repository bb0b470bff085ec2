"""The one check that an array is a cloud of points."""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike


def as_points(
    points: ArrayLike, dimensions: Collection[int] | None = None, empty: bool = True
) -> np.ndarray:
    """Return the points as an (n, d) float array, or raise a ValueError that says why not.

    They must be finite, d must be among the `dimensions` if those are given, and n may be 0 only
    if `empty` allows it.

    >>> as_points([[1, 2]], dimensions=(3,))
    Traceback (most recent call last):
    ValueError: points must have shape (n, 3), not (1, 2)
    """
    try:
        points = np.asarray(points)
        if points.dtype.kind == "c":
            raise TypeError
        points = points.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        raise ValueError("points must be rows of real numbers, all of one length") from None
    d = points.shape[1] if points.ndim == 2 else 0
    if d == 0 or (dimensions and d not in dimensions):
        wanted = " or ".join(f"(n, {allowed})" for allowed in dimensions or "d")
        raise ValueError(f"points must have shape {wanted}, not {points.shape}")
    if not empty and len(points) == 0:
        raise ValueError(f"there are no points: the array has shape {points.shape}")
    if not np.isfinite(points).all():
        raise ValueError("points must be finite, but a coordinate is NaN or infinite")
    return points
