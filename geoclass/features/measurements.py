"""Six simple measurements of a cloud: the inputs of the networks of Chapters 2 and 3."""

import numpy as np
from numpy.typing import ArrayLike

from geoclass.data.points import as_points
from geoclass.data.sampling import normalize
from geoclass.geometry.ties import without_repeats

MEASUREMENTS = ("height", "balance", "length", "breadth", "spread", "lean")


def measure(points: ArrayLike) -> np.ndarray:
    """Return the six `MEASUREMENTS` of an (n, 3) cloud with z up, as a (6,) float array.

    The cloud is normalised first, which puts the centre of its bounding box at the origin.

    - height: the box's vertical side;
    - balance: how far the mean point lies above the box's centre;
    - length, breadth: the longer and the shorter of the box's horizontal sides;
    - spread: the standard deviation of z;
    - lean: the distance of the mean point from the box's vertical axis.

    None depends on the cloud's position, size, order or repeats, or on a quarter turn about the
    z-axis, so it does not matter whether a data set's objects face along x or along y.

    >>> measure([[0, 0, 0], [0, 0, 4], [0, 3, 4]]).round(2).tolist()
    [1.6, 0.27, 1.2, 0.0, 0.75, 0.2]
    """
    S = normalize(without_repeats(as_points(points, dimensions=(3,), empty=False)))
    sides, mean = np.ptp(S, axis=0), S.mean(axis=0)
    breadth, length = np.sort(sides[:2])
    return np.array([sides[2], mean[2], length, breadth, S[:, 2].std(), np.hypot(*mean[:2])])
