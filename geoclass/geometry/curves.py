"""Periodic cubic splines through closed plane curves, and their curvature (Chapter 10).

The thesis writes a boundary as r(θ). That is possible only if the curve is star-shaped about the
pole, for which we take the centroid of the area that it encloses. Any other curve (a U, one
with two points at the same angle, one that encloses nothing) gets the same spline for x(t) and
y(t) instead, with t the length along the polygon. Sorting its points by angle would invent a
zigzag, and measure that.
"""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

# An angle, or an area relative to the curve's size, below this is rounding error.
_TOLERANCE = 1e-7


def is_star_shaped(curve: ArrayLike) -> bool:
    """Whether the closed polygon, (m, 2) float, is a graph r(θ) about its centroid.

    >>> is_star_shaped([[0, 0], [2, 0], [2, 1], [0, 1]])
    True
    >>> is_star_shaped([[0, 0], [2, 3], [4, 0], [2, 4]])  # The centroid is outside this Λ.
    False
    """
    return _polar(_as_curve(curve))[0]


def spline_points(curve: ArrayLike, per_segment: int = 16) -> np.ndarray:
    """Trace the spline through a closed polygon, as (m · per_segment, 2) float, for drawing.

    >>> circle = spline_points([[1, 0], [0, 1], [-1, 0], [0, -1]], per_segment=2)
    >>> circle[:2].round(3).tolist()
    [[1.0, 0.0], [0.707, 0.707]]
    """
    if per_segment < 1:
        raise ValueError(f"per_segment must be at least 1, not {per_segment}")
    z = _as_curve(curve)
    if len(z) < 3:
        raise ValueError(f"a closed spline needs at least 3 points, not {len(z)}")
    traced = np.column_stack([_trace(z, i / per_segment)[0] for i in range(per_segment)]).ravel()
    return np.column_stack([traced.real, traced.imag])


def spline_curvature(curve: ArrayLike) -> np.ndarray:
    """The curvature κ ≥ 0 of the spline at each point of a closed polygon: (m, 2) to (m,) float.

    As in the thesis, κ is evaluated at the middle of each segment. A point gets the mean of the
    two segments that meet in it, taken before the sign is dropped, so that the spline's ripples
    beside a corner cancel. A lone point, and a tip at which the curve turns straight back, are
    circles of radius zero: there κ is infinite.

    >>> spline_curvature([[2, 0], [0, 2], [-2, 0], [0, -2]]).round(6).tolist()
    [0.5, 0.5, 0.5, 0.5]
    >>> spline_curvature([[0, 0], [1, 0], [2, 0], [1, 0]]).tolist()  # A line, there and back.
    [inf, 0.0, inf, 0.0]
    """
    return _curvature(_as_curve(curve))


def _as_curve(curve: ArrayLike) -> np.ndarray:
    """The points as complex numbers z = x + iy, so that polar coordinates read z = r e^(iθ)."""
    points = np.ascontiguousarray(curve, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2 or len(points) == 0:
        raise ValueError(f"a curve must have shape (m, 2) with m ≥ 1, not {points.shape}")
    z = points.view(complex).ravel()
    if not np.isfinite(z).all():
        raise ValueError("a point has a coordinate that is NaN or infinite")
    if len(z) > 1 and (z[0] == z[-1] or (z[1:] == z[:-1]).any()):
        raise ValueError("consecutive points of a curve must differ, the last and the first too")
    return z


@njit(cache=True)
def _curvature(z: np.ndarray) -> np.ndarray:
    m = len(z)
    kappa = np.full(m, np.inf)
    if m >= 3:
        middle = _trace(z, 0.5)[1]
        for i in range(m):
            if z[i - 1] != z[(i + 1) % m]:
                kappa[i] = abs(middle[i - 1] + middle[i]) / 2
    return kappa


@njit(cache=True)
def _trace(z: np.ndarray, s: float) -> tuple[np.ndarray, np.ndarray]:
    """The spline's position and signed curvature at the fraction s of every segment."""
    m = len(z)
    is_polar, pole, h = _polar(z)
    f = z.copy()
    for i in range(m):
        if is_polar:
            f[i] = abs(z[i] - pole)
        else:
            h[i] = abs(z[(i + 1) % m] - z[i])
    M = _second_derivatives(h, f)

    position, kappa = z.copy(), np.empty(m)
    for i in range(m):
        j, t = (i + 1) % m, s * h[i]
        # On this segment the spline is f[i] + b t + c t² + d t³.
        b = (f[j] - f[i]) / h[i] - h[i] * (2 * M[i] + M[j]) / 6
        c, d = M[i] / 2, (M[j] - M[i]) / (6 * h[i])
        g, g1, g2 = f[i] + t * (b + t * (c + t * d)), b + t * (2 * c + 3 * d * t), 2 * c + 6 * d * t
        if is_polar:
            r, r1, r2 = g.real, g1.real, g2.real
            position[i] = pole + r * np.exp(1j * t) * (z[i] - pole) / f[i]
            kappa[i] = (r**2 + 2 * r1**2 - r * r2) / (r**2 + r1**2) ** 1.5
        else:
            position[i] = g
            kappa[i] = (g1.real * g2.imag - g1.imag * g2.real) / abs(g1) ** 3
    return position, kappa


@njit(cache=True)
def _polar(z: np.ndarray) -> tuple[bool, complex, np.ndarray]:
    """Whether θ goes steadily once around the centroid; the centroid; and θ's steps."""
    m = len(z)
    steps = np.zeros(m)
    area, moment, size = 0.0, 0j, 0.0
    for i in range(m):
        a, b = z[i - 1] - z[0], z[i] - z[0]
        triangle = (a.conjugate() * b).imag / 2
        area += triangle
        moment += triangle * (a + b) / 3
        size = max(size, abs(b))
    if abs(area) <= _TOLERANCE * size**2:
        return False, z[0], steps
    pole = z[0] + moment / area
    for i in range(m):
        a, b = z[i] - pole, z[(i + 1) % m] - pole
        steps[i] = np.angle(a.conjugate() * b)
        forward = steps[i] * np.sign(area)
        if abs(a) < _TOLERANCE * size or not _TOLERANCE < forward < np.pi - _TOLERANCE:
            return False, pole, steps
    return abs(float(steps.sum())) < 3 * np.pi, pole, steps


@njit(cache=True)
def _second_derivatives(h: np.ndarray, f: np.ndarray) -> np.ndarray:
    """The second derivatives M of the periodic cubic spline with values f and steps h.

    Its slope is continuous if, with indices that wrap around,

        hᵢ₋₁ Mᵢ₋₁ + 2 (hᵢ₋₁ + hᵢ) Mᵢ + hᵢ Mᵢ₊₁ = 6 ((fᵢ₊₁ − fᵢ) / hᵢ − (fᵢ − fᵢ₋₁) / hᵢ₋₁).

    The diagonal is twice the rest of its row, so every Gauss–Seidel sweep at least halves the
    error, and 53 sweeps settle all the bits of a float.
    """
    m = len(f)
    jump, M = f.copy(), np.zeros(m, np.complex128)
    for i in range(m):
        jump[i] = 6 * ((f[(i + 1) % m] - f[i]) / h[i] - (f[i] - f[i - 1]) / h[i - 1])
    for _ in range(53):
        for i in range(m):
            rest = h[i - 1] * M[i - 1] + h[i] * M[i + 1 - m]
            M[i] = (jump[i] - rest) * (0.5 / (h[i - 1] + h[i]))
    return M
