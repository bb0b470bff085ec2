"""The depth buffer: which triangle is nearest at each pixel (Chapter 15)."""

import numba
import numpy as np

_SLACK = 1e-4  # In pixels: enough that rounding never keeps a pixel from being tested.


@numba.njit(cache=True, error_model="numpy")
def rasterize(
    points: np.ndarray, faces: np.ndarray, rows: int, columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """Find, at each pixel [y, x], which of the (m, 3) faces has the greatest z, and that z.

    The (n, 3) points are in pixels, whose centres are at whole numbers. Both results are (rows,
    columns), with −1 and −∞ where there is no face. Sorting whole triangles instead, as matplotlib
    does, goes wrong where long ones meet or cross. Where two are equally near, as on the edge
    between them, the one that faces the camera more squarely wins, whichever came first.
    """
    nearest = np.full((rows, columns), -1)
    nearness = np.full((rows, columns), -np.inf)
    tilts = np.empty(len(faces))
    for face in range(len(faces)):
        i, j, k = np.uintp(faces[face, 0]), np.uintp(faces[face, 1]), np.uintp(faces[face, 2])
        x0, x1, x2 = points[i, 0], points[j, 0], points[k, 0]
        y0, y1, y2 = points[i, 1], points[j, 1], points[k, 1]
        z0, z1, z2 = points[i, 2], points[j, 2], points[k, 2]
        top, bottom = pixels_between(min(y0, y1, y2), max(y0, y1, y2), rows)
        left, right = pixels_between(min(x0, x1, x2), max(x0, x1, x2), columns)
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        if top >= bottom or left >= right or abs(area) < 1e-9:  # Most small faces miss every ray.
            continue
        along_x = ((z1 - z0) * (y2 - y0) - (z2 - z0) * (y1 - y0)) / area
        along_y = ((z2 - z0) * (x1 - x0) - (z1 - z0) * (x2 - x0)) / area
        tilts[face] = along_x**2 + (along_y + 0.1) ** 2  # Up and down must not tie either.
        is_wide = right - left > 4
        for y in range(top, bottom):
            if is_wide:  # Only the pixels between the points where the sides cross need testing.
                span = _widen((np.inf, -np.inf), x0, y0 - y, x1, y1 - y)
                span = _widen(span, x1, y1 - y, x2, y2 - y)
                low, high = _widen(span, x2, y2 - y, x0, y0 - y)
                left, right = pixels_between(low, high, columns)
            for x in range(left, right):
                u = ((x - x0) * (y2 - y0) - (x2 - x0) * (y - y0)) / area
                v = ((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) / area
                z = z0 + u * (z1 - z0) + v * (z2 - z0)
                if min(u, v, 1 - u - v) > -1e-9 and z > nearness[y, x] - 1e-6:
                    if z > nearness[y, x] + 1e-6:
                        nearest[y, x], nearness[y, x] = face, z
                    elif tilts[face] < tilts[nearest[y, x]] - 1e-3:
                        nearest[y, x] = face
    return nearest, nearness


@numba.njit(cache=True, error_model="numpy")
def _widen(
    span: tuple[float, float], xa: float, ya: float, xb: float, yb: float
) -> tuple[float, float]:
    """Widen an interval of x to hold the place where the segment ab meets y = 0, if it does."""
    if min(ya, yb) > _SLACK or max(ya, yb) < -_SLACK:
        return span
    if abs(ya - yb) > 0.01:  # A side that runs almost along the row counts whole.
        xa = xb = xa + (xb - xa) * ya / (ya - yb)
    return min(span[0], xa, xb), max(span[1], xa, xb)


@numba.njit(cache=True)
def pixels_between(low: float, high: float, size: int) -> tuple[int, int]:
    """Return the start and stop of the pixels whose centres lie from low to high, or nearly so."""
    first, last = np.ceil(low - _SLACK), np.floor(high + _SLACK)
    return int(min(max(first, 0.0), size)), int(max(min(last + 1, size), 0.0))
