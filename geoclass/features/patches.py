"""What a geodesic network reads: a mesh's polar patches, and signals to look at (Chapter 16)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geoclass.data.shape import Shape
from geoclass.features.base import ObjectTransformer
from geoclass.geometry.geodesics import PolarPatches, polar_patches
from geoclass.geometry.heat import heat_kernel_signature
from geoclass.geometry.intrinsic import angle_defects, vertex_areas
from geoclass.geometry.stitching import stitch

TIMES = np.geomspace(0.002, 0.25, 8)  # For the heat kernel signature of a mesh of area 1.


class PatchedMesh(NamedTuple):
    """A mesh of n vertices, stored small: 30 kB for 500 faces, with the default settings."""

    signals: np.ndarray  #: (n, d) float16.
    areas: np.ndarray  #: (n,) float32, each vertex's share of the area.
    corners: np.ndarray  #: (n, rays, rings, 3) unsigned int, as in `PolarPatches`.
    weights: np.ndarray  #: (n, rays, rings, 3) uint8, likewise, but in 255ths.


class GeodesicPatches(ObjectTransformer):
    """Turns each manifold mesh, scaled to area 1, into a `PatchedMesh` with rings at the `radii`.

    The ten signals are the heat kernel signature at eight times, the angle defect and the root of
    the vertex's area. They are intrinsic, so neither moving nor bending the mesh changes them.
    Without `intrinsic` there are more, which bending does change: the vertex's distance from the
    centroid, its height above the centroid along its normal, and each ring's mean distance from
    the vertex and mean height above it.

    >>> from geoclass.data.solids import sphere
    >>> patched = GeodesicPatches().transform_one(sphere(2))
    >>> patched.signals.shape, patched.corners.shape
    ((162, 10), (162, 8, 2, 3))
    """

    def __init__(
        self, radii: Sequence[float] = (0.07, 0.15), n_rays: int = 8, intrinsic: bool = True
    ) -> None:
        self.radii, self.n_rays, self.intrinsic = radii, n_rays, intrinsic

    def transform_one(self, mesh: Shape) -> PatchedMesh:
        """Represent one manifold mesh, such as `Remesh` makes. The rows are those of `stitch`."""
        mesh = stitch(mesh)
        areas = vertex_areas(mesh)
        if not areas.any():
            raise ValueError("cannot lay patches on the surface: every face has zero area")
        area, shares = areas.sum(), areas / areas.sum()
        mesh = Shape((mesh.vertices - shares @ mesh.vertices) / np.sqrt(area), mesh.faces)
        patches = polar_patches(mesh, self.radii, self.n_rays)
        heat = np.log1p(heat_kernel_signature(mesh, TIMES))
        signals = [heat, angle_defects(mesh), np.sqrt(shares)]
        if not self.intrinsic:
            signals += _extrinsic_signals(mesh, patches)
        return PatchedMesh(
            np.column_stack(signals).astype(np.float16),
            shares.astype(np.float32),
            patches.corners.astype(np.min_scalar_type(len(areas) - 1)),
            # Rounding the running totals keeps the sum at exactly 255.
            np.diff(np.rint(255 * patches.weights.cumsum(axis=-1)), prepend=0).astype(np.uint8),
        )


def _extrinsic_signals(mesh: Shape, patches: PolarPatches) -> list[np.ndarray]:
    """Lengths, and parts along the normal, of the vectors from the origin and to the rings."""
    p = mesh.vertices
    A, B, C = p[mesh.faces.T]
    N = np.zeros_like(p)
    np.add.at(N, mesh.faces, np.cross(B - A, C - A)[:, None])
    N /= np.linalg.norm(N, axis=1, keepdims=True).clip(1e-12)
    chords = patches.sample(p) - p[:, None, None]
    return [
        np.linalg.norm(p, axis=1),
        (p * N).sum(axis=1),
        np.linalg.norm(chords, axis=-1).mean(axis=1),
        (chords * N[:, None, None]).sum(axis=-1).mean(axis=1),
    ]
