"""The compiled steps of a quadric fit: a frame for each neighbourhood, then least squares in it.

A row of `neighbors` starts with the point itself. Offsets from it are in units of the row's h.
The weights fall to zero at h, so it does not matter how ties in distance were broken.
"""

import numpy as np
from numba import njit

# Added to the diagonal of the least-squares problem, in units where the neighbourhood has
# radius 1. It settles singular fits, and moves a well-posed one by about one part in 10,000.
_RIDGE = 1e-5


@njit(cache=True, error_model="numpy")
def scatter(cloud: np.ndarray, neighbors: np.ndarray, h: np.ndarray) -> np.ndarray:
    """Σ w (p − mean)(p − mean)ᵀ over each row of neighbours p, with weights w: (n, 3, 3)."""
    C = np.empty((len(h), 3, 3))
    for i in range(len(h)):
        total = x0 = y0 = z0 = xx = yy = zz = xy = xz = yz = 0.0
        for j in range(neighbors.shape[1]):
            x, y, z, w = _offset(cloud, neighbors[i, 0], neighbors[i, j], h[i])
            total, x0, y0, z0 = total + w, x0 + w * x, y0 + w * y, z0 + w * z
            xx, yy, zz = xx + w * x * x, yy + w * y * y, zz + w * z * z
            xy, xz, yz = xy + w * x * y, xz + w * x * z, yz + w * y * z
        sums, products = (x0, y0, z0), ((xx, xy, xz), (xy, yy, yz), (xz, yz, zz))
        for a in range(3):
            for b in range(3):
                C[i, a, b] = products[a][b] - sums[a] * sums[b] / total
    return C


@njit(cache=True, error_model="numpy")
def principal_axes(C: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The falling eigenvalues of (n, 3, 3) symmetric matrices, and their eigenvectors, in columns.

    Jacobi's method turns two axes at a time, so that their entry becomes 0, until C is diagonal.

    >>> principal_axes(np.array([[[2.0, 1, 0], [1, 2, 0], [0, 0, 5]]]))[0].tolist()
    [[5.0, 3.0, 1.0]]
    """
    C, V, values = C.copy(), np.zeros(C.shape), np.empty((len(C), 3))
    for i in range(len(C)):
        V[i, 0, 0] = V[i, 1, 1] = V[i, 2, 2] = 1
    turned = True
    while turned:
        turned = False
        for p, q, r in ((0, 1, 2), (0, 2, 1), (1, 2, 0)):
            for i in range(len(C)):
                a, b, c = C[i, p, p], C[i, q, q], C[i, p, q]
                if abs(c) > 1e-16 * (abs(a) + abs(b)) + 1e-100:
                    t = 2 * c / (b - a + np.copysign(np.sqrt((b - a) ** 2 + 4 * c * c), b - a))
                    cos = 1 / np.sqrt(1 + t * t)
                    sin, turned = t * cos, True
                    C[i, p, p], C[i, q, q], C[i, p, q], C[i, q, p] = a - t * c, b + t * c, 0, 0
                    u, v = C[i, r, p], C[i, r, q]
                    C[i, r, p] = C[i, p, r] = cos * u - sin * v
                    C[i, r, q] = C[i, q, r] = sin * u + cos * v
                    for k in range(3):
                        u, v = V[i, k, p], V[i, k, q]
                        V[i, k, p], V[i, k, q] = cos * u - sin * v, sin * u + cos * v
    for i in range(len(C)):
        values[i, 0], values[i, 1], values[i, 2] = C[i, 0, 0], C[i, 1, 1], C[i, 2, 2]
        for p, q in ((0, 1), (0, 2), (1, 2)):
            if values[i, p] < values[i, q]:
                values[i, p], values[i, q] = values[i, q], values[i, p]
                for k in range(3):
                    V[i, k, p], V[i, k, q] = V[i, k, q], V[i, k, p]
    return values, V


@njit(cache=True, error_model="numpy")
def derivatives(
    cloud: np.ndarray, neighbors: np.ndarray, h: np.ndarray, frame: np.ndarray
) -> np.ndarray:
    """P, Q, R, √2 S and T of the quadric that best fits each row, in its frame: (5, n)."""
    fits, M = np.empty((5, len(h))), np.empty((5, 6))  # The normal equations, right side last.
    for i in range(len(h)):
        for a in range(5):
            for b in range(6):
                M[a, b] = _RIDGE * (a == b)
        for j in range(neighbors.shape[1]):
            u, v, w, weight = _offset(cloud, neighbors[i, 0], neighbors[i, j], h[i])
            x = u * frame[i, 0, 0] + v * frame[i, 1, 0] + w * frame[i, 2, 0]
            y = u * frame[i, 0, 1] + v * frame[i, 1, 1] + w * frame[i, 2, 1]
            z = u * frame[i, 0, 2] + v * frame[i, 1, 2] + w * frame[i, 2, 2]
            # With x y / √2, the ridge charges R² + 2 S² + T², which turning the frame leaves alone.
            row = (x, y, x * x / 2, x * y * 0.5**0.5, y * y / 2, z)
            for a in range(5):
                for b in range(a, 6):
                    M[a, b] += weight * row[a] * row[b]
        for a in range(5):  # Gauss's elimination. M is symmetric, so its upper half is enough.
            for b in range(a + 1, 5):
                for c in range(b, 6):
                    M[b, c] -= M[a, b] / M[a, a] * M[a, c]
        for a in range(4, -1, -1):
            fits[a, i] = M[a, 5] / M[a, a]
            for b in range(a):
                M[b, 5] -= M[b, a] * fits[a, i]
    return fits


@njit(cache=True, error_model="numpy")
def _offset(cloud: np.ndarray, i: int, j: int, h: float) -> tuple[float, float, float, float]:
    """The x, y and z of the point j as seen from i, and its weight."""
    x, y, z = cloud[j, 0] - cloud[i, 0], cloud[j, 1] - cloud[i, 1], cloud[j, 2] - cloud[i, 2]
    x, y, z = x * (1 / h), y * (1 / h), z * (1 / h)
    return x, y, z, max(1 - x * x - y * y - z * z, 0.0)
