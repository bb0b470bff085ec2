"""Compiled loops over arrays of simplices: their faces, circumspheres, sizes and components.

An array of k-simplices is (m, k + 1) int32, and indexes (n, 3) float vertices. Vectors are tuples
here, which numba keeps in registers.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

Vector = tuple[float, float, float]


class Spheres(NamedTuple):
    """The smallest spheres through the vertices of m simplices."""

    mu: np.ndarray  #: (m, 3) float, the centre, measured from the simplex's first vertex.
    sigma: np.ndarray  #: (m,) float, the radius; infinite for a flat simplex.
    measure: np.ndarray  #: (m,) float, the length, area or volume of the simplex itself.


@njit(cache=True)
def faces_of(simplices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List the distinct (k - 1)-faces of k-simplices whose rows are increasing.

    Returns:
        The faces, (f, k), and `opposite`, (m, k + 1): `opposite[u, j]` is the number of the face
        that is left when simplex u loses its vertex j.
    """
    m, k = len(simplices), simplices.shape[1] - 1
    faces, opposite = np.empty((m * (k + 1), k), np.int32), np.empty((m, k + 1), np.int32)
    # A hash table of the faces met so far: each bucket is a linked list that ends in -1.
    head, following = np.empty(2 * m + 1, np.int32), np.empty(len(faces), np.int32)
    head[:] = -1
    count = 0
    for u in range(m):
        for j in range(k + 1):
            key = 0
            for i in range(k):
                faces[count, i] = simplices[u, i + (i >= j)]
                key = 8191 * key + faces[count, i]
            bucket = key % len(head)
            t = head[bucket]
            while t >= 0 and not _same_row(faces, t, count):
                t = following[t]
            if t < 0:
                t, following[count], head[bucket] = count, head[bucket], count
                count += 1
            opposite[u, j] = t
    return faces[:count].copy(), opposite


@njit(cache=True, error_model="numpy")
def circumspheres(vertices: np.ndarray, simplices: np.ndarray) -> Spheres:
    """Find the smallest sphere through the vertices of each simplex (Chapter 9)."""
    m, k = len(simplices), simplices.shape[1] - 1
    mu, sigma, measure = np.zeros((m, 3)), np.zeros(m), np.zeros(m)
    for t in range(m if k > 0 else 0):
        u = _edge(vertices, simplices[t, 0], simplices[t, 1])
        centre, normal, size = _plus((0.0, 0.0, 0.0), 0.5, u), u, np.sqrt(_dot(u, u))
        for j in range(2, k + 1):
            # Slide the centre at right angles to the face so far, until the sphere meets v too.
            v = _edge(vertices, simplices[t, 0], simplices[t, j])
            across = _plus(v, -_dot(u, v) / _dot(u, u), u)  # Or a needle's products all cancel.
            if j == 2:
                normal = _cross(u, across)
                direction, size = _cross(normal, u), np.sqrt(_dot(normal, normal)) / 2
            else:
                direction, size = normal, abs(_dot(normal, across)) / 6
            step = (_dot(v, v) / 2 - _dot(v, centre)) / _dot(across, direction)
            centre = _plus(centre, step, direction)
        radius = np.sqrt(_dot(centre, centre))
        mu[t, 0], mu[t, 1], mu[t, 2] = centre
        sigma[t], measure[t] = radius if radius < np.inf else np.inf, size
    return Spheres(mu, sigma, measure)


@njit(cache=True)
def powers(
    vertices: np.ndarray,
    simplices: np.ndarray,
    opposite: np.ndarray,
    faces: np.ndarray,
    mu: np.ndarray,
) -> np.ndarray:
    """Compute |p - μ|² - σ² for each vertex p of each simplex and the sphere of the opposite face.

    The result is (m, k + 1), and negative where p is inside that sphere.
    """
    power = np.empty(simplices.shape)
    for u in range(len(simplices)):
        for j in range(simplices.shape[1]):
            t = opposite[u, j]
            p = _edge(vertices, faces[t, 0], simplices[u, j])
            power[u, j] = _dot(p, p) - 2 * _dot(p, (mu[t, 0], mu[t, 1], mu[t, 2]))
    return power


@njit(cache=True)
def count_components(n: int, edges: np.ndarray) -> int:
    """Count the connected components of a graph on n vertices, by union-find."""
    return n - int(joins(n, edges, np.arange(len(edges))).sum())


@njit(cache=True)
def joins(n: int, links: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Add (m, 2) links between n nodes in this order, and mark those that join two components."""
    parent, joining = np.arange(n, dtype=np.int32), np.zeros(len(links), np.bool_)
    for i in order:
        p, q = _root(parent, links[i, 0]), _root(parent, links[i, 1])
        parent[max(p, q)] = min(p, q)
        joining[i] = p != q
    return joining


@njit(cache=True)
def _root(parent: np.ndarray, i: int) -> int:
    while parent[i] != i:
        parent[i] = parent[parent[i]]
        i = parent[i]
    return i


@njit(cache=True, inline="always")
def _same_row(rows: np.ndarray, s: int, t: int) -> bool:
    same = True
    for i in range(rows.shape[1]):
        same &= rows[s, i] == rows[t, i]
    return same


@njit(cache=True)
def _edge(p: np.ndarray, i: int, j: int) -> Vector:
    return p[j, 0] - p[i, 0], p[j, 1] - p[i, 1], p[j, 2] - p[i, 2]


@njit(cache=True)
def _plus(u: Vector, c: float, v: Vector) -> Vector:
    return u[0] + c * v[0], u[1] + c * v[1], u[2] + c * v[2]


@njit(cache=True)
def _dot(u: Vector, v: Vector) -> float:
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]


@njit(cache=True)
def _cross(u: Vector, v: Vector) -> Vector:
    return u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]
