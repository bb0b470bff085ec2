"""One cloud of a given size from any shape, mesh or scan (Chapter 23)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from geoclass.data.points import as_points
from geoclass.data.sampling import distinct_points, normalize, normalize_shape, sample_surface
from geoclass.data.shape import Shape

_STEPS = 4096  # Of the grid, in the radius of the unit ball.


def cloud_of(shape: Shape, n_points: int, seed: int | np.random.Generator = 0) -> np.ndarray:
    """Return a normalised cloud: a sample of a mesh's surface, or a bare cloud swept and thinned.

    >>> cloud_of(Shape(np.eye(3), [[0, 1, 2]]), 100).shape, cloud_of(Shape(np.eye(3)), 100).shape
    ((100, 3), (3, 3))
    """
    if len(shape.faces):
        return normalize(sample_surface(normalize_shape(shape), n_points, seed))
    return normalize(sweep(thin(without_remote(shape.vertices), 4 * n_points))[:n_points])


def without_remote(points: np.ndarray) -> np.ndarray:
    """Drop strays so remote that `thin` would round the rest of an (n, 3) cloud to a few points.

    Such is a (0, 0, 0) among map coordinates. It is over 50 times the cloud's spread from its
    middle. If more than 2% of the distinct points are, the cloud is left as it is.

    >>> len(without_remote(np.outer([*range(99), 1e6], [1.0, 0, 0])))
    99
    """
    # Each value counts once, for a scanner may write the same point for all that it failed to see.
    values = [np.unique(column) for column in points.T]
    low, middle, high = np.transpose([v[len(v) * np.arange(1, 4) // 4] for v in values])
    reach = 50 * (high - low).max()
    if all(m - reach <= v[0] and v[-1] <= m + reach for v, m in zip(values, middle, strict=True)):
        return points
    is_remote = (np.abs(points - middle) > reach).any(axis=1)
    are_few = len(distinct_points(points[is_remote])) <= 0.02 * len(distinct_points(points))
    return points[~is_remote] if are_few else points


def sweep(points: np.ndarray) -> np.ndarray:
    """Drop a scan's strays: points five times as far from their fourth neighbour as is usual.

    One would be enough to stretch the bounding box. If over 2% of the points are so isolated, the
    cloud is uneven by nature, and is left as it is.

    >>> len(sweep(np.outer([*range(99), 500], [1.0, 0, 0])))
    99
    """
    reach = KDTree(points).query(points, k=5)[0][:, -1]
    is_stray = reach > 5 * np.median(reach)
    return points[~is_stray] if is_stray.mean() <= 0.02 else points


def thin(points: ArrayLike, n_points: int) -> np.ndarray:
    """Normalise an (n, 3) cloud, round it to a fine grid, and keep at most so many distinct points.

    Each grid point has a fixed, random-looking ticket, and the lowest tickets win. So the choice
    is as good as a random one, but does not depend on the points' order, repeats, units or offset.

    >>> cloud = np.random.default_rng(0).normal(size=(1000, 3))
    >>> np.array_equal(thin(cloud, 10), thin(25.4 * cloud[::-1] + 7, 10))
    True
    """
    if n_points < 1:
        raise ValueError(f"n_points must be at least 1, not {n_points}")
    cells = np.rint(_STEPS * normalize(as_points(points, (3,), empty=False))).astype(np.int64)
    tickets = ((cells + _STEPS) @ [1 << 32, 1 << 16, 1]).astype(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        tickets *= np.uint64(multiplier)  # Both steps can be undone, so no two cells ever tie.
        tickets ^= tickets >> np.uint64(31)
    ordered = np.sort(tickets)  # That is much quicker than sorting the points by their tickets.
    winning = ordered[np.append(True, ordered[1:] != ordered[:-1])][:n_points]
    winners = np.flatnonzero(tickets <= winning[-1])
    return cells[winners[np.unique(tickets[winners], return_index=True)[1]]] / _STEPS
