"""The one question that a Delaunay triangulation asks, answered without error (Chapter 9).

Is p inside the sphere of a cell? Lift each corner x to the row (x − p, ‖x − p‖²). If the corners
are listed the right way round, p is inside when the determinant of these rows is positive.
"""

import numpy as np
from numba import njit

#: Coordinates are whole numbers, smaller in size than 2 to this power.
BITS = 60
#: A corner infinitely far away. A sphere through it is the plane of the other corners.
FAR = np.int32(-1)
#: The fourth corner of a triangle. Its row makes a 4 × 4 determinant of the triangle's 3 × 3 one.
NONE = np.int32(-2)

type Index = int | np.integer
type Cell = tuple[Index, Index, Index, Index]
type Offset = tuple[int, int, int, int]
type Row = tuple[float, float, float, float]

_ERROR = 20 * 2.0**-53  # In floats, no term of the determinant is rounded more than 18 times.
_BASE, _DIGITS = 2**28, 12  # Enough for a product of five coordinates.


@njit(cache=True)
def in_sphere(points: np.ndarray, cell: Cell, p: int) -> bool:
    """Whether p is inside the cell's sphere, for indices into (n, 3) int64 points.

    Floats give the answer unless the terms all but cancel. If p is exactly on the sphere, the
    points are not in general position, and this raises a ValueError.

    >>> points = np.array([[0, 0, 0], [0, 10**18, 0], [10**18, 0, 0], [10**18, 10**18 - 1, 0]])
    >>> in_sphere(points, tuple(np.int32([0, 1, 2, NONE])), 3)
    True
    """
    s, t = _offset(points, cell[0], p), _offset(points, cell[1], p)
    u, v = _offset(points, cell[2], p), _offset(points, cell[3], p)
    a, b, c, d = _lift(s), _lift(t), _lift(u), _lift(v)
    determinant = _expand(a, b, c, d, -1.0)
    if abs(determinant) > _ERROR * _expand(_abs(a), _abs(b), _abs(c), _abs(d), 1.0):
        return determinant > 0
    return _exactly_positive((s, t, u, v))


@njit(cache=True, forceinline=True)
def _offset(points: np.ndarray, i: Index, p: int) -> Offset:
    """Return x - p, and an extra term for its square. FAR's row is thus (0, 0, 0, 1)."""
    x, y, z = points[i, 0] - points[p, 0], points[i, 1] - points[p, 1], points[i, 2] - points[p, 2]
    return (x, y, z, 0) if i >= 0 else (0, 0, int(i == NONE), 1)


@njit(cache=True)
def _lift(offset: Offset) -> Row:
    x, y, z = float(offset[0]), float(offset[1]), float(offset[2])
    return x, y, z, x * x + y * y + z * z + offset[3]


@njit(cache=True, forceinline=True)
def _expand(a: Row, b: Row, c: Row, d: Row, s: float) -> float:
    """Laplace's expansion by 2 × 2 minors: the determinant if s = -1, and all terms added if 1."""
    return (
        (a[0] * b[1] + s * a[1] * b[0]) * (c[2] * d[3] + s * c[3] * d[2])
        + (a[2] * b[0] + s * a[0] * b[2]) * (c[1] * d[3] + s * c[3] * d[1])
        + (a[0] * b[3] + s * a[3] * b[0]) * (c[1] * d[2] + s * c[2] * d[1])
        + (a[1] * b[2] + s * a[2] * b[1]) * (c[0] * d[3] + s * c[3] * d[0])
        + (a[3] * b[1] + s * a[1] * b[3]) * (c[0] * d[2] + s * c[2] * d[0])
        + (a[2] * b[3] + s * a[3] * b[2]) * (c[0] * d[1] + s * c[1] * d[0])
    )


@njit(cache=True)
def _abs(row: Row) -> Row:
    return abs(row[0]), abs(row[1]), abs(row[2]), abs(row[3])


@njit(cache=True)
def _exactly_positive(offsets: tuple[Offset, ...]) -> bool:
    """The same determinant in long arithmetic, where a number is an array of digits."""
    rows = np.zeros((4, 4, _DIGITS), np.int64)
    for r in range(4):
        for i in range(4):
            rest = offsets[r][i]
            for digit in range(_DIGITS):
                rows[r, i, digit], rest = rest % _BASE, rest // _BASE
        for i in range(3):
            _add_product(rows[r, 3], 1, rows[r, i], rows[r, i])
    # Expand each minor along its last column. The bits of its number say which rows it has.
    minors = np.zeros((16, _DIGITS), np.int64)
    minors[0, 0] = 1
    for m in range(1, 16):
        column, sign = (m & 1) + (m >> 1 & 1) + (m >> 2 & 1) + (m >> 3) - 1, 1
        for r in range(3, -1, -1):
            if m & 2**r:
                _add_product(minors[m], sign, rows[r, column], minors[m - 2**r])
                sign = -sign
    if not minors[15].any():
        raise ValueError("the points are not in general position")
    return minors[15, -1] < _BASE // 2  # A negative number wraps round, as on an odometer.


@njit(cache=True)
def _add_product(total: np.ndarray, sign: int, u: np.ndarray, v: np.ndarray) -> None:
    """Long multiplication: add ± uv to the total."""
    carry = 0
    for i in range(_DIGITS):
        carry += total[i]
        for j in range(i + 1):
            carry += sign * u[j] * v[i - j]
        total[i], carry = carry % _BASE, carry // _BASE
