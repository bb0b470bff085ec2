import itertools

import numpy as np
import pytest

from geoclass.geometry.predicates import BITS, FAR, NONE, in_sphere


def determinant(rows):
    """Leibniz's formula, in Python's whole numbers."""
    total = 0
    for columns in itertools.permutations(range(len(rows))):
        term = (-1) ** sum(i > j for i, j in itertools.combinations(columns, 2))
        for row, column in zip(rows, columns, strict=True):
            term *= row[column]
        total += term
    return total


def as_cell(corners):
    return tuple(np.int32([*corners, NONE][:4]))


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("noise", [0, 1e-16, 1e-15, 1e-14, 0.1])
def test_the_sign_is_exact_however_nearly_the_terms_cancel(d, flat, noise):
    rng = np.random.default_rng(0)
    for _ in range(60):
        x = rng.normal(size=(d + 2, d))
        x *= 0.5 / np.linalg.norm(x, axis=1, keepdims=True)
        if flat:
            x[:, -1] = x[:, :-1].sum(axis=1) / 3
        points = np.zeros((d + 2, 3), np.int64)
        points[:, :d] = (x + noise * rng.random(x.shape)) * 2.0**BITS
        points[:, :d] += rng.integers(100, size=x.shape)
        rows = [[*u, sum(c * c for c in u)] for u in (points[:-1] - points[-1])[:, :d].tolist()]
        corners = list(range(d + 1))
        if flat:
            far = rng.integers(d + 1)
            corners[far], rows[far] = FAR, [0] * d + [1]
        assert in_sphere(points, as_cell(corners), d + 1) == (
            determinant(rows) * (-1) ** (d + 1) > 0
        )


def test_the_largest_coordinates_do_not_overflow():
    top = 2**BITS - 1
    points = top * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1], [-1, -1, -1]])
    cell = as_cell(range(4))
    inside = in_sphere(points * [[1], [1], [1], [1], [0]], cell, 4)
    for step in (1, -1):
        points[4, 0] = step - top
        assert in_sphere(points, cell, 4) == (inside if step == 1 else not inside)


def test_an_exact_tie_is_refused():
    square = np.array([[0, 0, 0], [0, 5, 0], [5, 0, 0], [5, 5, 0]])
    with pytest.raises(ValueError, match="general position"):
        in_sphere(square, as_cell(range(3)), 3)
