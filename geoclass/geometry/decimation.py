"""Fewer triangles for the same surface: collapse the edges that matter least (Chapter 16).

Each vertex carries a quadric, a 4 × 4 matrix Q such that (x, 1)ᵀ Q (x, 1) sums the squared
distances from x to the planes of the triangles that it has absorbed. A small multiple of the
squared distances to the vertices that it has absorbed keeps the triangles plump on flat parts.
"""

import heapq

import numba
import numpy as np

from geoclass.data.areas import submesh
from geoclass.data.sampling import normalize
from geoclass.data.shape import Shape
from geoclass.geometry.halfedges import after, can_collapse, collapse, half_edges
from geoclass.geometry.stitching import stitch

_EVENNESS = 0.01  # That small multiple.
_MIN_PLUMPNESS = 0.05  # Twice a triangle's area over its sides' squares; 0.29 if equilateral.
_STEPS = 2**20  # Of the grid that the vertices are rounded to, in the mesh's radius.
_BATCHES = 6  # A short queue is quick, so only one in so many of the waiting edges joins it.


def decimate(mesh: Shape, n_faces: int) -> Shape:
    """Collapse edges of a closed, oriented manifold mesh until at most `n_faces` faces are left.

    No collapse changes the topology, turns a triangle over or makes a sliver. If none is allowed,
    more faces are left. Distant parts of the surface are not kept from crossing.

    >>> from geoclass.data.solids import sphere
    >>> decimate(sphere(), 100)
    Shape(52 vertices, 100 faces)
    """
    mesh = stitch(mesh)
    # Quadrics lose their digits far from the origin, and neither rounding nor the numbering should
    # settle ties. So work on a normalised copy, rounded to a fine grid and listed in a set order.
    unit = normalize(mesh.vertices)
    grid = np.rint(unit * _STEPS) / _STEPS
    order = np.lexsort(grid.T)
    faces = order.argsort()[mesh.faces]
    faces = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    listed = (len(grid) * faces[:, 2] + faces[:, 1]).argsort()
    coarse = decimate_in_order(Shape(grid[order], faces[listed]), n_faces)
    if len(coarse.faces) == len(faces):
        return mesh
    radius = np.ptp(mesh.vertices, axis=0).max() / np.ptp(unit)
    return Shape(mesh.vertices[0] + radius * (coarse.vertices - unit[0]), coarse.faces)


def decimate_in_order(mesh: Shape, n_faces: int) -> Shape:
    """Do the work of `decimate` on a mesh near the origin, whose numbering then settles ties."""
    tail, twin = half_edges(mesh)
    points = mesh.vertices.copy()
    surface = (points, _quadrics(points, tail), tail, twin)
    excess, before = len(mesh.faces) - n_faces, -1
    while 0 < excess != before:  # An edge that was refused may be allowed in a later round.
        before, waits = excess, np.arange(len(twin)) < twin
        while excess > 0 and len(edges := np.flatnonzero(waits & (twin >= 0))):
            costs, rank = _costs(surface, edges), len(edges) // _BATCHES
            bar = np.partition(costs, rank)[rank]
            excess = _collapse_cheapest(surface, waits, edges[costs <= bar], bar, excess)
    return submesh(Shape(points, tail.reshape(-1, 3)), twin[::3] >= 0)


@numba.njit(cache=True)
def _costs(surface: tuple, edges: np.ndarray) -> np.ndarray:
    (_, Q, tail, twin), costs = surface, np.empty(len(edges))
    for i, h in enumerate(edges):
        costs[i] = _best_place(Q, tail[h], tail[twin[h]])[0]
    return costs


@numba.njit(cache=True)
def _collapse_cheapest(
    surface: tuple, waits: np.ndarray, edges: np.ndarray, bar: float, excess: int
) -> int:
    """Collapse these edges, cheapest first. One whose cost has risen above the bar waits again."""
    points, Q, tail, twin = surface
    queue = [(_best_place(Q, tail[h], tail[twin[h]])[0], h) for h in edges]
    for h in edges:
        waits[h] = False
    heapq.heapify(queue)
    while queue and excess > 0:
        promised, h = heapq.heappop(queue)
        if twin[h] < 0:
            continue
        u, v = tail[h], tail[twin[h]]
        cost, x = _best_place(Q, u, v)
        if cost > bar:
            waits[h] = True
        elif cost > promised:  # Costs only grow, so they are brought up to date when drawn.
            heapq.heappush(queue, (cost, h))
        elif can_collapse(tail, twin, h) and _stays_sound(points, tail, twin, h, x):
            glued = twin[after(after(twin[h]))]
            leaving, excess = collapse(tail, twin, h), excess - 2
            points[u, 0], points[u, 1], points[u, 2] = x
            for i in range(4):
                for j in range(4):
                    Q[u, i, j] += Q[v, i, j]
            for g in (leaving, glued):
                if _best_place(Q, tail[g], tail[twin[g]])[0] > bar:
                    waits[g] = True
                else:
                    heapq.heappush(queue, (cost, g))
    return excess


@numba.njit(cache=True)
def _quadrics(points: np.ndarray, tail: np.ndarray) -> np.ndarray:
    """The (n, 4, 4) quadrics of the vertices, with each triangle weighted by its area."""
    Q = np.zeros((len(points), 4, 4))
    for h in range(len(tail)):
        x, y, z = points[tail[h]]
        a, b, c, area, _ = _triangle((x, y, z), points, tail[after(h)], tail[after(after(h))])
        plane = (a, b, c, -a * x - b * y - c * z)
        for i in range(4):
            for j in range(4):
                Q[tail[h], i, j] += area * plane[i] * plane[j]
        for i, p in enumerate((x, y, z)):
            for j, k, value in ((i, i, 1.0), (i, 3, -p), (3, i, -p), (3, 3, p * p)):
                Q[tail[h], j, k] += _EVENNESS * area * value
    return Q


@numba.njit(cache=True, error_model="numpy")
def _best_place(Q: np.ndarray, u: int, v: int) -> tuple[float, tuple[float, float, float]]:
    """The least value of the sum of two quadrics, and the point that gives it, by Cramer's rule."""
    a, b, c = Q[u, 0, 0] + Q[v, 0, 0], Q[u, 1, 1] + Q[v, 1, 1], Q[u, 2, 2] + Q[v, 2, 2]
    d, e, f = Q[u, 1, 2] + Q[v, 1, 2], Q[u, 0, 2] + Q[v, 0, 2], Q[u, 0, 1] + Q[v, 0, 1]
    p, q, r = Q[u, 0, 3] + Q[v, 0, 3], Q[u, 1, 3] + Q[v, 1, 3], Q[u, 2, 3] + Q[v, 2, 3]
    A, B, C = b * c - d * d, a * c - e * e, a * b - f * f
    D, E, F = e * f - a * d, d * f - b * e, d * e - c * f
    s = -1 / (a * A + f * F + e * E)
    x, y, z = s * (A * p + F * q + E * r), s * (F * p + B * q + D * r), s * (E * p + D * q + C * r)
    cost = Q[u, 3, 3] + Q[v, 3, 3] + p * x + q * y + r * z
    return np.inf if np.isnan(cost) else cost, (x, y, z)


@numba.njit(cache=True)
def _stays_sound(points: np.ndarray, tail: np.ndarray, twin: np.ndarray, h: int, x: tuple) -> bool:
    """Whether both ends of h can move to x without turning a triangle over or making a sliver."""
    for side in (h, twin[h]):
        end = (points[tail[side], 0], points[tail[side], 1], points[tail[side], 2])
        g = after(twin[after(twin[side])])
        while g != side:
            j, k = tail[after(g)], tail[after(after(g))]
            old, new = _triangle(end, points, j, k), _triangle(x, points, j, k)
            cosine = old[0] * new[0] + old[1] * new[1] + old[2] * new[2]
            if not (cosine > 0.2 and new[4] >= min(old[4], _MIN_PLUMPNESS)):
                return False
            g = after(twin[g])
    return True


@numba.njit(cache=True)
def _triangle(x: tuple, points: np.ndarray, j: int, k: int) -> tuple:
    """The unit normal's three parts, the area and the plumpness of x with the points j and k."""
    ux, uy, uz = points[j, 0] - x[0], points[j, 1] - x[1], points[j, 2] - x[2]
    vx, vy, vz = points[k, 0] - x[0], points[k, 1] - x[1], points[k, 2] - x[2]
    a, b, c = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    size = np.sqrt(a * a + b * b + c * c)
    if size == 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0
    squares = ux * (ux - vx) + uy * (uy - vy) + uz * (uz - vz) + vx * vx + vy * vy + vz * vz
    return a / size, b / size, c / size, size / 2, size / (2 * squares)
