"""The plane that best fits each point's neighbours: quick normals with no side (Chapter 20)."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from geoclass.data.points import as_points
from geoclass.geometry.nearest import nearest_neighbors
from geoclass.geometry.ties import distinct_rows, rounding


def local_planes(points: ArrayLike, n_neighbors: int = 10) -> tuple[np.ndarray, np.ndarray]:
    """Return a unit normal at each of (n, 3) points, and the spreads of its neighbourhood.

    The neighbourhood is the point and its nearest `n_neighbors`, with any others that are as near
    as the last of them; repeats count once. Its spreads, (n, 3), are the eigenvalues of its
    covariance in increasing order, and the normal belongs to the least. The normal's sign is
    arbitrary. Where the neighbourhood fixes no plane, the normal is zero.

    >>> N, spreads = local_planes([[x, y, 5] for x in range(3) for y in range(3)])
    >>> np.abs(N[0]).tolist(), spreads[0].round(2).tolist()
    ([0.0, 0.0, 1.0], [0.0, 0.67, 0.67])
    """
    cloud = as_points(points, (3,), empty=False)
    if n_neighbors < 2:
        raise ValueError(f"n_neighbors must be at least 2 to fix a plane, not {n_neighbors}")
    rows, place = distinct_rows(cloud)
    cloud, k = cloud[rows], min(n_neighbors + 1, len(rows))
    tie = max(rounding(cloud), 1e-9 * max(np.ptp(x) for x in cloud.T))
    N, spreads = np.empty((2, len(cloud), 3))
    left, asked = np.arange(len(cloud)), k + 1
    while len(left):  # Where even the last point found ties, look further.
        distances, neighbors = nearest_neighbors(cloud, asked, left)
        counts = k + (distances[:, k:] <= distances[:, k - 1 : k] + tie).sum(axis=1)
        N[left], spreads[left] = _fit_planes(cloud, neighbors, counts)
        left, asked = left[counts == asked], 2 * asked
    return N[place], spreads[place]


@njit(cache=True)
def _fit_planes(
    cloud: np.ndarray, neighbors: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    N, spreads = np.zeros((len(counts), 3)), np.zeros((len(counts), 3))
    C, mean = np.empty((3, 3)), np.empty(3)
    for i, k in enumerate(counts):
        C[:], mean[:], own = 0, 0, neighbors[i, 0]
        for j in neighbors[i, :k]:
            for a in range(3):
                offset = (cloud[j, a] - cloud[own, a]) / k
                mean[a] += offset
                for b in range(3):
                    C[a, b] += offset * (cloud[j, b] - cloud[own, b])
        for a in range(3):
            for b in range(3):
                C[a, b] -= mean[a] * mean[b]
        _least_direction(C, N[i], spreads[i])
    return N, spreads


@njit(cache=True)
def _least_direction(C: np.ndarray, normal: np.ndarray, spreads: np.ndarray) -> None:
    """Fill in a covariance's eigenvalues, by Viète's cosines, and the least one's eigenvector."""
    size = C[0, 0] + C[1, 1] + C[2, 2]
    if size <= 0:
        return
    a, b, c = C[0, 0] / size - 1 / 3, C[1, 1] / size - 1 / 3, C[2, 2] / size - 1 / 3
    d, e, f = C[0, 1] / size, C[0, 2] / size, C[1, 2] / size
    p = max(np.sqrt((a * a + b * b + c * c + 2 * (d * d + e * e + f * f)) / 6), 1e-30)
    determinant = a * b * c + 2 * d * e * f - a * f * f - b * e * e - c * d * d
    angle = np.arccos(min(max(determinant / (2 * p**3), -1.0), 1.0)) / 3
    least, most = 2 * p * np.cos(angle + 2 * np.pi / 3), 2 * p * np.cos(angle)
    for i, value in enumerate((least, -least - most, most)):
        spreads[i] = max(value + 1 / 3, 0.0) * size
    if spreads[1] - spreads[0] < 1e-6 * size:
        if spreads[0] < 1e-7 * size:  # A line. The cosines find a double root to 8 digits only.
            spreads[:2] = 0
        return
    # Every row of the adjugate of C − λI is a multiple of the eigenvector. Take the longest.
    a, b, c = a - least, b - least, c - least
    xx, yy, zz = b * c - f * f, a * c - e * e, a * b - d * d
    xy, xz, yz = e * f - d * c, d * f - e * b, d * e - a * f
    x, y, z = (xx, xy, xz) if xx >= max(yy, zz) else (xy, yy, yz) if yy >= zz else (xz, yz, zz)
    length = np.sqrt(x * x + y * y + z * z)
    normal[0], normal[1], normal[2] = x / length, y / length, z / length
