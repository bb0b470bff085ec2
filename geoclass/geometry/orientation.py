"""Turning a cloud's normals so that all point outwards (Chapter 11), as Hoppe et al. (1992) do.

A side is handed from neighbour to neighbour, along the spanning tree on which the normal turns
least. Each connected piece is then turned to face, on the whole, away from its centre.
"""

import numpy as np
from numba import njit

from geoclass.geometry.ties import SWEEP

_TIE = 1e-7  # Numbers of order 1 that are this close are equal, but for rounding.
_PLACES = 2**40  # More than there can be edges.
_NONE = 2**62  # Dearer than any edge.


def outward_signs(cloud: np.ndarray, N: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """The ±1 by which to multiply each of (n, 3) unit normals, given (n, k) neighbours' indices.

    >>> points, N = np.array([[1.0, 0, 0], [0, 1, 0]]), np.array([[1.0, 0, 0], [-0.6, -0.8, 0]])
    >>> outward_signs(points, N, np.array([[1], [0]], np.uint32)).tolist()
    [1.0, -1.0]
    """
    # Ties go by the places of the points and the directions of the normals, never by rounding.
    facing = np.where(N @ SWEEP < 0, -1.0, 1.0)
    N = N * facing[:, None]
    piece, signs = _hand_on(N, np.sort(neighbors, axis=1))
    sizes = np.bincount(piece)[piece]
    away = np.array([x - np.bincount(piece, x)[piece] / sizes for x in cloud.T])
    outwards = np.bincount(piece, signs * np.einsum("ij,ji->i", N, away))
    is_wrong = outwards < -_TIE * np.bincount(piece, np.abs(away).sum(axis=0))
    return np.where(is_wrong[piece], -signs, signs) * facing


@njit(cache=True)
def _hand_on(N: np.ndarray, neighbors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point's piece, and its sign, which is +1 at the piece's first point.

    The tree is Borůvka's: in each round, every piece is joined to another by its cheapest edge.
    """
    n, k = neighbors.shape
    costs, cheapest = np.empty((n, k), np.int64), np.empty(n, np.int64)
    piece, ring = np.empty(n, np.uint32), np.empty(n, np.uint32)  # A ring links a piece's points.
    sizes, signs, on_rim = np.empty(n), np.empty(n), np.empty(n, np.bool_)
    for i in range(n):
        piece[i], ring[i], sizes[i], signs[i], on_rim[i], cheapest[i] = i, i, 1, 1, True, _NONE
        for slot in range(k):  # The turn, to six digits, and then the edge's place.
            turn = 1e6 - np.rint(1e6 * abs(_dot(N, i, neighbors[i, slot])))
            costs[i, slot] = int(turn) * _PLACES + i * k + slot
    joined = True
    while joined:
        for i in range(n):
            if on_rim[i]:
                own, least = piece[i], _NONE
                for slot in range(k):
                    other, cost = piece[neighbors[i, slot]], costs[i, slot]
                    if other != own:
                        least, cheapest[other] = min(least, cost), min(cheapest[other], cost)
                cheapest[own], on_rim[i] = min(cheapest[own], least), least < _NONE
        joined = False
        for name in range(n):
            if cheapest[name] < _NONE:
                i, slot = divmod(cheapest[name] % _PLACES, k)
                j, cheapest[name], joined = neighbors[i, slot], _NONE, True
                flip = signs[i] * signs[j] * (-1 if _dot(N, i, j) < -_TIE else 1)
                a, b = piece[i], piece[j]
                if a != b:  # The smaller piece takes the other's name and side.
                    a, b = (a, b) if sizes[a] < sizes[b] else (b, a)
                    ring[a], ring[b], sizes[b] = ring[b], ring[a], sizes[a] + sizes[b]
                    p = ring[b]
                    while piece[p] == a:
                        piece[p], signs[p], p = b, flip * signs[p], ring[p]
    first = np.empty(n)
    for i in range(n - 1, -1, -1):
        first[piece[i]] = signs[i]
    for i in range(n):
        signs[i] *= first[piece[i]]
    return piece, signs


@njit(cache=True)
def _dot(N: np.ndarray, i: int, j: int) -> float:
    return N[i, 0] * N[j, 0] + N[i, 1] * N[j, 1] + N[i, 2] * N[j, 2]
