"""How far a ray travels before it meets a face of a mesh (Chapter 18)."""

import numpy as np
from numba import njit

from geoclass.geometry.kdtree import kd_tree

Vector = tuple[float, float, float]


def ray_lengths(c: np.ndarray, N: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Return the distances from each c to the nearest face along −N and along N, or 2: (k, 2).

    The points c and unit vectors N are (k, 3), and the faces' `corners` (m, 3, 3), in the unit
    ball. A ray ignores a face that it runs along, and any that it starts on.

    >>> ray_lengths(np.zeros((1, 3)), np.array([[0.0, 0, 1]]), np.eye(3)[None]).tolist()
    [[2.0, 1.0]]
    """
    if c.shape != N.shape or c.shape[1:] != (3,) or corners.shape[1:] != (3, 3):
        raise ValueError("expected (k, 3) points, as many directions, and (m, 3, 3) corners")
    tree = kd_tree(corners.reshape(-1, 9), leaf=8)  # A face is a point with nine coordinates.
    A, B, C = np.split(tree.boxes, 3, axis=2)
    low, high = np.minimum(np.minimum(A, B), C)[:, 0], np.maximum(np.maximum(A, B), C)[:, 1]
    return _cast(c, N, corners.take(tree.order, axis=0), low - 1e-6, high + 1e-6, tree.nodes)


@njit(cache=True)
def _cast(
    c: np.ndarray,
    N: np.ndarray,
    corners: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    nodes: np.ndarray,
) -> np.ndarray:
    lengths, stack = np.full((len(c), 2), 2.0), np.empty(len(nodes), np.int64)
    for ray in range(len(c)):
        stack[0], top = 0, 1
        while top:
            node, top = stack[top - 1], top - 1
            enters, leaves = -lengths[ray, 0], lengths[ray, 1]  # The t with c + tN in the box.
            for a in range(3):
                speed = N[ray, a] if N[ray, a] else 1e-30
                s, t = (low[node, a] - c[ray, a]) / speed, (high[node, a] - c[ray, a]) / speed
                enters, leaves = max(enters, min(s, t)), min(leaves, max(s, t))
            if enters > leaves:
                continue
            if nodes[node, 2]:
                stack[top], stack[top + 1], top = nodes[node, 2], nodes[node, 2] + 1, top + 2
                continue
            for face in range(nodes[node, 0], nodes[node, 1]):
                t = _crossing(c[ray], N[ray], corners[face])
                if abs(t) > 1e-5:
                    lengths[ray, int(t > 0)] = min(lengths[ray, int(t > 0)], abs(t))
    return lengths


@njit(cache=True)
def _crossing(c: np.ndarray, N: np.ndarray, face: np.ndarray) -> float:
    """The t for which c + tN = A + u AB + v AC lies in the face, by Cramer's rule; or else 0."""
    AB, AC, Ac = _minus(face[1], face[0]), _minus(face[2], face[0]), _minus(c, face[0])
    direction = N[0], N[1], N[2]
    across, moment = _cross(AB, AC), _cross(Ac, direction)
    determinant = _dot(direction, across)
    if determinant**2 <= 1e-12 * _dot(across, across):
        return 0.0
    u, v = -_dot(moment, AC) / determinant, _dot(moment, AB) / determinant
    return -_dot(Ac, across) / determinant if min(u, v, 1 - u - v) > -1e-7 else 0.0


@njit(cache=True)
def _minus(p: np.ndarray, q: np.ndarray) -> Vector:
    return p[0] - q[0], p[1] - q[1], p[2] - q[2]


@njit(cache=True)
def _cross(p: Vector, q: Vector) -> Vector:
    return p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]


@njit(cache=True)
def _dot(p: Vector, q: Vector) -> float:
    return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]
