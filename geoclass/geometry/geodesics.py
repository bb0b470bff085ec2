"""Geodesic polar patches on a manifold mesh, found by unfolding triangles (Chapter 16).

A geodesic is straight once the triangles that it crosses are laid flat, side by side. That takes
the lengths of the edges and nothing else, so bending the mesh changes no patch.
"""

from typing import NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from geoclass.data.shape import Shape
from geoclass.geometry.halfedges import after


class PolarPatches(NamedTuple):
    """For each vertex, ray and ring, the point of the mesh that has those polar coordinates."""

    corners: np.ndarray  #: (n, rays, rings, 3) int, the vertices of the triangle that holds it.
    weights: np.ndarray  #: (n, rays, rings, 3) float, its barycentric coordinates there.

    def sample(self, f: ArrayLike) -> np.ndarray:
        """The patch operator D: interpolate (n, ...) values at the vertices on every patch.

        The result is (n, rays, rings, ...). Sample the vertices themselves to draw the patches.
        """
        f = np.asarray(f)
        if f.shape[:1] != self.corners.shape[:1]:
            raise ValueError(f"f needs a row for each of {len(self.corners)} vertices: {f.shape}")
        return np.einsum("ijkc,ijkc...->ijk...", self.weights, f[self.corners])


def polar_patches(mesh: Shape, radii: ArrayLike, n_rays: int = 8, turn: float = 0) -> PolarPatches:
    """Walk straight out from every vertex along `n_rays` rays, and stop at each of the `radii`.

    Ray j has θ = `turn` + 2π (j + ½) / `n_rays`, the middle of its angular bin. θ is measured
    anticlockwise from an arbitrary edge, and is scaled so that the angles at the vertex make 2π.
    A ray ends early at a boundary, and passes a vertex that it hits on one side or the other.
    Where two fans of faces touch at a vertex, its patch lies on just one of them.

    On a flat sheet, the patch is an ordinary polar grid:

    >>> from geoclass.data.solids import sheet
    >>> mesh = sheet(*np.mgrid[-2:3, -2:3], 0)
    >>> points = polar_patches(mesh, [0.5, 1.5], n_rays=3).sample(mesh.vertices)
    >>> np.linalg.norm(points[12], axis=-1).round(6).tolist()
    [[0.5, 1.5], [0.5, 1.5], [0.5, 1.5]]
    """
    radii = np.array(radii, dtype=float, ndmin=1)
    if radii.ndim != 1 or not np.isfinite(radii).all() or (np.diff(radii, prepend=0) < 0).any():
        raise ValueError(f"radii must be finite, at least 0 and in rising order, not {radii}")
    if len(radii) == 0 or n_rays < 1 or n_rays % 1:
        raise ValueError(f"need a radius and a whole number of rays, not {radii} and {n_rays}")
    if not np.isfinite(turn):
        raise ValueError(f"turn must be finite, not {turn}")
    # Side 3t + i of triangle t runs from its corner i to the next. Its twin runs back.
    tails, heads = mesh.faces.ravel(), np.roll(mesh.faces, -1, axis=1).ravel()
    lengths = np.linalg.norm(mesh.vertices[heads] - mesh.vertices[tails], axis=1)
    if not lengths.any():
        raise ValueError(f"a mesh with at least one triangle is needed, but {mesh!r} has none")
    twins = _twins(tails, heads, len(mesh.vertices))
    first = np.full(len(mesh.vertices), -1)
    first[tails] = np.arange(len(tails))
    first[tails[twins < 0]] = np.flatnonzero(twins < 0)  # An open fan starts at the boundary.
    lengths += 1e-10 * lengths.mean()  # Now every triangle has some area.
    shares = (turn / (2 * np.pi) + (np.arange(n_rays) + 0.5) / n_rays) % 1
    sides, weights = _walk(twins, lengths, _apexes(lengths), first, shares, radii)
    corners = tails[np.stack([sides, after(sides), after(after(sides))], axis=-1)]
    corners[first < 0] = np.flatnonzero(first < 0)[:, None, None, None]  # These go nowhere.
    return PolarPatches(corners, weights)


def _twins(tails: np.ndarray, heads: np.ndarray, n: int) -> np.ndarray:
    """For each side, the side of the triangle across the same edge, or −1 on the boundary."""
    keys, sides = np.unique(tails * n + heads, return_index=True)
    if len(keys) < len(tails) or (tails == heads).any():
        raise ValueError(
            "geodesics need a manifold mesh whose faces all turn one way: stitch or remesh it"
        )
    places = np.searchsorted(keys, heads * n + tails) % len(keys)
    return np.where(keys[places] == heads * n + tails, sides[places], -1)


def _apexes(lengths: np.ndarray) -> np.ndarray:
    """For each side, its triangle's third corner as a complex number, if the side is 0 to 1."""
    base, far, near = (np.roll(lengths.reshape(-1, 3), -i, axis=1).ravel() for i in range(3))
    x = (base + (near - far) * (near + far) / base) / 2
    return (x + 1j * np.sqrt(np.maximum(near**2 - x**2, (1e-8 * near) ** 2))) / base


@numba.njit(cache=True)
def _walk(
    twins: np.ndarray,
    lengths: np.ndarray,
    apexes: np.ndarray,
    first: np.ndarray,
    shares: np.ndarray,
    radii: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For each stop, a side of its triangle, and its weights from that side's tail onwards."""
    sides = np.zeros((len(first), len(shares), len(radii)), np.int64)
    weights = np.full((len(first), len(shares), len(radii), 3), 1 / 3)
    fan, ends = np.empty(len(twins), np.int64), np.zeros(len(twins) + 1)
    for p in range(len(first)):
        side, n = first[p], 0  # Go round p, noting each side that leaves it and the angle so far.
        while side >= 0 and (n == 0 or side != first[p]):
            fan[n], ends[n + 1] = side, ends[n] + np.angle(apexes[side])
            side, n = twins[after(after(side))], n + 1
        for j in range(len(shares) if n else 0):
            angle, k = shares[j] * ends[n], 0
            while ends[k + 1] < angle:
                k += 1
            # Lay the triangles flat, with p at 0 and the ray along the real axis. The present one
            # has the corners a, b and c, and `side` runs from a to b.
            side, a, b = fan[k], 0j, lengths[fan[k]] * np.exp(1j * (ends[k] - angle))
            c, by_bc, steps = b * apexes[side], True, 0
            for ring in range(len(radii)):
                while True:
                    right, left = (b, c) if by_bc else (c, a)  # The ray leaves between these.
                    t = _clip(right.imag / min(right.imag - left.imag, -1e-300), 1)
                    crossing = (right + t * (left - right)).real
                    across = twins[after(side) if by_bc else after(after(side))]
                    # The count of steps ends a ray that whirls round a tiny piece of the mesh.
                    if radii[ring] <= crossing or across < 0 or steps > 1000 + len(twins):
                        break
                    side, a, b, steps = across, left, right, steps + 1
                    c = a + (b - a) * apexes[side]
                    by_bc = c.imag > 0
                z = (min(radii[ring], crossing) - a) / (b - a or 1)  # This is u + v · apex.
                v = _clip(z.imag / apexes[side].imag, 1)
                u = _clip(z.real - v * apexes[side].real, 1 - v)
                sides[p, j, ring], weights[p, j, ring] = side, (1 - v - u, u, v)
    return sides, weights


@register_jitable
def _clip(x: float, most: float) -> float:
    return min(max(x, 0.0), most)
