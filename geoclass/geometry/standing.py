"""A rule of thumb for which way up an object stands, once it lies square (Chapter 21)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError

from geoclass.data.points import as_points
from geoclass.geometry.frames import centred
from geoclass.geometry.rotations import CUBE
from geoclass.geometry.symmetry import mirror_errors
from geoclass.geometry.ties import without_repeats

FLOOR = 0.04
"""Points this near the bottom, in units of the cloud's radius, touch the floor."""
_TOPPLES = -0.3  # The margin of a pose that plainly cannot stand; none counts for less.


def standing_scores(points: ArrayLike) -> np.ndarray:
    """Score the 24 poses ``points @ G.T``, for G in `CUBE`, by how likely an object is to stand so.

    A good pose balances, touches the floor with little of its surface, has a mirror between left
    and right (x) but none between top and bottom (z), and carries its weight at the back (+y).

    >>> top = [(x, y, 0) for x in range(-3, 4) for y in range(-2, 3)]
    >>> legs = [(x, y, z) for x in (-3, 3) for y in (-2, 2) for z in (1, 2, 3)]
    >>> CUBE[standing_scores(top + legs).argmax()][2] + 0  # The table lay on its back.
    array([ 0.,  0., -1.])
    """
    S = centred(without_repeats(as_points(points, (3,), empty=False)))
    sides = np.maximum(np.ptp(S, axis=0), 1e-3)  # Or a flat cloud's rounding would be blown up.
    off_centre = -(S.min(axis=0) + S.max(axis=0)) / 2 / sides
    asymmetry = np.log(mirror_errors(S, np.eye(3), limit=0.15) + 1e-3)
    by_up = {}
    for up in map(tuple, np.vstack([np.eye(3), -np.eye(3)])):
        heights = S @ up
        feet = S[heights < heights.min() + FLOOR]
        margin = balance_margin((feet / sides)[:, np.equal(up, 0)], [0, 0])
        by_up[up] = 2 * max(margin, _TOPPLES) - 3 * np.sqrt(len(feet) / len(S))
    right, back, top = CUBE.swapaxes(0, 1)
    resting = np.array([by_up[tuple(up)] for up in top])
    return resting + (0.7 * np.abs(top) - 0.5 * np.abs(right)) @ asymmetry + 0.5 * back @ off_centre


def balance_margin(feet: ArrayLike, centre: ArrayLike) -> float:
    """Return how far inside the convex hull of the (n, 2) feet the centre of mass lies, from above.

    It is negative if the object would topple, and −∞ if the feet lie along one line.

    >>> balance_margin([[0, 0], [4, 0], [4, 2], [0, 2]], [3.5, 1])
    0.5
    """
    try:
        hull = ConvexHull(as_points(feet, (2,), empty=False))
    except QhullError:
        return -np.inf
    if hull.volume < 1e-7 * hull.area**2:  # A line, but for rounding.
        return -np.inf
    return float(-(hull.equations @ np.append(centre, 1)).max())
