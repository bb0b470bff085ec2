"""Gathering the points of the unit cube on a grid (Chapter 20)."""

import numpy as np
from numba import njit


def bin_of(coordinates: np.ndarray, n_bins: int) -> np.ndarray:
    """Return which of `n_bins` equal parts of [0, 1] each coordinate lies in.

    One on a cut, give or take rounding, belongs above it.

    >>> bin_of(np.array([0, 0.5 - 1e-12, 1]), 4).tolist()
    [0, 2, 3]
    """
    return np.clip(coordinates * n_bins + 1e-6, 0, n_bins - 1).astype(np.intp)


@njit(cache=True)
def spread(points: np.ndarray, values: np.ndarray, cells: tuple[int, int, int]) -> np.ndarray:
    """Sum the (n, c) values of (n, 3) points on a grid, as ``(*cells, c)``.

    Each point shares its values among the eight nearest cells' centres, the nearer the more, so
    that the sums vary continuously with the points.

    >>> spread(np.array([[0.375, 0.5, 0.5]]), np.array([[8.0]]), (2, 1, 1)).ravel().tolist()
    [6.0, 2.0]
    """
    _check(points, min(cells))
    if len(points) != len(values):
        raise ValueError("each point needs a row of values")
    grid = np.zeros((*cells, values.shape[1]))
    for p in range(len(points)):
        xs = _shares(points[p, 0] * cells[0] - 0.5, cells[0])
        ys = _shares(points[p, 1] * cells[1] - 0.5, cells[1])
        zs = _shares(points[p, 2] * cells[2] - 0.5, cells[2])
        for channel in range(values.shape[1]):
            value = values[p, channel]
            for x in range(2):
                for y in range(2):
                    for z in range(2):
                        (i, a), (j, b), (k, c) = xs[x], ys[y], zs[z]
                        grid[i, j, k, channel] += a * b * c * value
    return grid


@njit(cache=True)
def _shares(place: float, n: int) -> tuple[tuple[np.uintp, float], tuple[np.uintp, float]]:
    """The two of 0, 1, …, n − 1 that are nearest to the place, each with its share."""
    place = min(max(place, 0.0), n - 1.0)
    below = int(place)  # As an unsigned index, it need not be checked for counting from the end.
    return (np.uintp(below), 1 - (place - below)), (np.uintp(min(below + 1, n - 1)), place - below)


@njit(cache=True)
def _check(points: np.ndarray, n_cells: int) -> None:
    if points.shape[1] != 3 or n_cells < 1 or not np.isfinite(points).all():
        raise ValueError("expected finite (n, 3) points and at least one cell")


@njit(cache=True)
def equalize(points: np.ndarray, n_bins: int = 32) -> np.ndarray:
    """Replace each coordinate by the share of the points that lie below it, smoothed over bins.

    Equal cells then hold about equal amounts of surface, however high a table's top may be.

    >>> equalize(np.array([[0.0] * 3] * 3 + [[0.5] * 3, [1.0] * 3]))[:, 0].tolist()
    [0.0, 0.0, 0.0, 0.7, 1.0]
    """
    _check(points, n_bins)
    ranks = np.empty(points.shape)
    for axis in range(3):
        below = np.zeros(n_bins + 1)  # How many points lie below each cut.
        for x in points[:, axis]:
            for i, share in _shares(x * n_bins - 0.5, n_bins):
                below[i + 1] += share
        for cut in range(n_bins):
            below[cut + 1] += below[cut]
        for p in range(len(points)):
            (i, a), (j, b) = _shares(points[p, axis] * n_bins, n_bins + 1)
            ranks[p, axis] = (a * below[i] + b * below[j]) / len(points)
    return ranks


def depth_maps(points: np.ndarray, side: int, rows: int, view: int) -> np.ndarray:
    """Return how far a look along the axis `view` gets into the cube, from each end.

    The result is (side, side, 2), with its rows along the axis `rows`; it is 1 where no point is.

    >>> depth_maps(np.array([[0.25, 0, 0]]), side=1, rows=2, view=0).tolist()
    [[[0.25, 0.75]]]
    """
    pixel = bin_of(points[:, rows], side) * side + bin_of(points[:, 3 - rows - view], side)
    depths, along = np.ones((2, side * side)), points[:, view].astype(float)
    np.minimum.at(depths[0], pixel, along)
    np.minimum.at(depths[1], pixel, 1 - along)
    return depths.T.reshape(side, side, 2)
