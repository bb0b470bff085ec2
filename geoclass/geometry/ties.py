"""Repeated points and equal lengths, recognised through the rounding of their last digits.

A change of units or position rounds every coordinate afresh. It must not decide a tie.
"""

import numpy as np
from numba import njit

#: A unit vector in no special position, so that points of a grid seldom tie when sorted along it.
SWEEP = np.sqrt(np.array([2.0, 3.0, 7.0]) / 12)

_ROUNDING = 32 * float(np.finfo(float).eps)


def rounding(points: np.ndarray) -> float:
    """Return how much two equal lengths among (n, d) points may differ by rounding alone."""
    return _ROUNDING * float(np.abs(points).max(initial=0))


def level_ties(values: np.ndarray, tie: float) -> np.ndarray:
    """Give each run of (n,) values, which rises in steps of at most `tie`, its lowest value.

    >>> level_ties(np.array([2.01, 5, 2, np.inf]), 0.1).tolist()
    [2.0, 5.0, 2.0, inf]
    """
    rising = np.unique(values)
    lowest = np.append(rising[:1], rising[1:][rising[1:] > rising[:-1] + tie])
    if len(lowest) == len(rising):
        return values
    return lowest[np.searchsorted(lowest, values, side="right") - 1]


def level_curvatures(kappa: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Make equal those curvatures of a cloud that differ from each other, or 0, by rounding."""
    size = np.ptp(points, axis=0).max() or 1
    tie = 1000 * rounding(points) / size**2  # For points that are a hundredth of the size apart.
    return level_ties(np.where(kappa < 1e-6 / size + tie, 0, kappa), tie)


def distinct_rows(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the distinct ones among (n, 2) or (n, 3) float points, and sort them along `SWEEP`.

    Returns:
        The first row at each of the m places, (m,), and the place of each row, (n,).

    >>> distinct_rows(np.array([[0.3, 0], [0, 0], [0.1 + 0.2, 0]]))
    (array([1, 0]), array([1, 0, 1]))
    """
    scaled = np.zeros((len(points), 3))
    scaled[:, : points.shape[1]] = points / (np.abs(points).max(initial=0) or 1)
    return merge_repeats(scaled, np.arange(len(points)), _ROUNDING)[1:]


def without_repeats(points: np.ndarray) -> np.ndarray:
    """Return the points less those that repeat an earlier one, in their given order."""
    rows = distinct_rows(points)[0]
    return points if len(rows) == len(points) else points[np.sort(rows)]


def sorted_points(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct points, sorted by x, then y, then z, and the first row of each."""
    tie = rounding(points)
    keys = np.array([level_ties(x, tie) for x in points.T[::-1]])
    order = np.lexsort(keys)
    rows = order[np.append(True, np.diff(keys.take(order, axis=1)).any(axis=0))]
    return points[rows], rows


def merge_repeats(
    points: np.ndarray, indices: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sweep through (n, 3) points, keeping each that is not within `tolerance` of one already kept.

    Returns:
        The m points kept, the lowest of the `indices` at each, and which of them each point is at.
    """
    positions = _sweep_positions(points)
    return _merge(points, indices, positions, positions.argsort(), tolerance)


@njit(cache=True)
def close_gaps(points: np.ndarray, limit: float) -> np.ndarray:
    """Find how far each point, in the sweep's order, is from its nearest; at most `limit`."""
    gaps, positions = np.full(len(points), limit), _sweep_positions(points)
    for i in range(len(points)):
        for j in range(i - 1, -1, -1):
            if positions[i] - positions[j] > limit:
                break
            gap = _distance(points[i], points[j])
            gaps[i], gaps[j] = min(gaps[i], gap), min(gaps[j], gap)
    return gaps


@njit(cache=True)
def _merge(
    points: np.ndarray,
    indices: np.ndarray,
    positions: np.ndarray,
    order: np.ndarray,
    tolerance: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    kept, first, place = np.empty_like(order), np.empty_like(order), np.empty_like(order)
    m = 0
    for i in order:
        kept[m], first[m], place[i] = i, indices[i], m
        for j in range(m - 1, -1, -1):
            if positions[i] - positions[kept[j]] > tolerance:
                break
            if _distance(points[i], points[kept[j]]) <= tolerance:
                first[j], place[i] = min(first[j], indices[i]), j
                break
        m += place[i] == m
    return points[kept[:m]], first[:m], place


@njit(cache=True)
def _sweep_positions(points: np.ndarray) -> np.ndarray:
    return points[:, 0] * SWEEP[0] + points[:, 1] * SWEEP[1] + points[:, 2] * SWEEP[2]


@njit(cache=True)
def _distance(p: np.ndarray, q: np.ndarray) -> float:
    return np.sqrt((p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 + (p[2] - q[2]) ** 2)
