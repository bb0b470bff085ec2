"""The point selections of the thesis's Table 8.1: four guesses at a cloud's critical points.

Each returns some of the cloud's own points, at least one, and a repeated point only once.
Lengths are in the cloud's units; the defaults suit a cloud that fills the unit ball.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree
from sklearn.utils.validation import check_is_fitted

from geoclass.data.points import as_points
from geoclass.features.base import CloudTransformer
from geoclass.geometry.alpha import AlphaComplex, AlphaShape
from geoclass.geometry.boundary import boundary_curves
from geoclass.geometry.curves import spline_curvature
from geoclass.geometry.level_sets import level_sets, project
from geoclass.geometry.surfaces import N_NEIGHBORS, curvedness
from geoclass.geometry.ties import level_curvatures, sorted_points
from geoclass.geometry.voxels import locate
from geoclass.progress import parallel_map

# A threshold is learned from at most this many clouds, evenly spaced through the training set.
_MAX_TRAINING_CLOUDS = 500


class PointSelection(CloudTransformer):
    """Keeps some points of each cloud. Subclasses write `_choose`, for sorted, distinct points."""

    def select(self, cloud: np.ndarray) -> np.ndarray:
        """The indices, in increasing order, of the points kept from an (n, 3) cloud."""
        points, index = sorted_points(as_points(cloud, (3,), empty=False))
        return np.sort(index[self._choose(points)])

    def transform_one(self, cloud: np.ndarray) -> np.ndarray:
        """The points kept, as (k, 3) float."""
        return np.asarray(cloud)[self.select(cloud)]

    def _choose(self, points: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class VoxelSelection(PointSelection):
    """Keeps the point nearest to the centre of each occupied voxel.

    The voxels are cubes, `resolution` of them along the longest side of the bounding box.

    >>> VoxelSelection(resolution=2).select([[x, 0, 0] for x in (0, 1, 3, 4)]).tolist()
    [1, 2]
    """

    def __init__(self, resolution: int = 32) -> None:
        self.resolution = resolution

    def _choose(self, points: np.ndarray) -> np.ndarray:
        width = np.ptp(points, axis=0).max() or 1
        voxel, position = locate(points, self.resolution, points.min(axis=0), width)
        distance = np.round(np.linalg.norm(position - (voxel + 0.5), axis=1), 6)
        number = np.ravel_multi_index(tuple(voxel.T), tuple(voxel.max(axis=0) + 1))
        nearest_first = np.argsort(distance, kind="stable")
        return nearest_first[np.unique(number[nearest_first], return_index=True)[1]]


class AlphaSelection(PointSelection):
    """Keeps the boundary of the 2D alpha shape of each level set along z (Chapter 9).

    >>> square = [[x, y, 0] for x in (0, 1, 2) for y in (0, 1, 2)]
    >>> AlphaSelection(radius=1).select(square).tolist()
    [0, 1, 2, 3, 5, 6, 7, 8]
    """

    def __init__(self, radius: float = 0.5, n_levels: int = 20) -> None:
        self.radius = radius
        self.n_levels = n_levels

    def _choose(self, points: np.ndarray) -> np.ndarray:
        on_boundary = [
            level[np.bincount(shape.boundary_points, minlength=len(level))[vertex_of] > 0]
            for level, shape, vertex_of in self._level_shapes(points)
        ]
        return np.concatenate(on_boundary)

    def _level_shapes(
        self, points: np.ndarray
    ) -> Iterator[tuple[np.ndarray, AlphaShape, np.ndarray]]:
        """For each occupied level: its points' indices, its shape, and each point's vertex.

        Points above one another are a single vertex of the shape, and so share their fate.
        """
        plane = project(points, axis=2)
        for level in filter(len, level_sets(points, self.n_levels)):
            alpha_complex = AlphaComplex(plane[level])
            vertices = alpha_complex.at(0).boundary_points
            nearest = np.arange(len(level))
            if len(vertices) < len(level):
                nearest = KDTree(plane[level[vertices]]).query(plane[level])[1]
            yield level, alpha_complex.at(self.radius), vertices[nearest]


class _CurvatureSelection(AlphaSelection):
    """Keeps the boundary points whose curvature reaches a threshold, learned in `fit`."""

    def __init__(
        self, radius: float = 0.5, n_levels: int = 20, keep: float = 0.5, min_points: int = 16
    ) -> None:
        super().__init__(radius, n_levels)
        self.keep = keep
        self.min_points = min_points

    def fit(self, X: Sequence[np.ndarray], y: Any = None) -> Self:
        """Learn `threshold_`, at which the average cloud keeps the share `keep` of its boundary.

        Every cloud has the same weight, whatever its size. Where ties (at zero or infinity, say)
        rule that share out, the finite threshold that comes nearest to it is taken.
        """
        if not 0 < self.keep <= 1:
            raise ValueError(f"keep must be a fraction in (0, 1], not {self.keep}")
        if len(X) == 0:
            raise ValueError("cannot learn a threshold from no clouds")
        sample = np.linspace(0, len(X) - 1, min(len(X), _MAX_TRAINING_CLOUDS)).round().astype(int)
        results = parallel_map(self.curvatures, [X[i] for i in sample], "Learning the threshold")
        kappas = [kappa for _, kappa in results]
        weights = [np.full(len(kappa), 1 / len(kappa) / len(kappas)) for kappa in kappas]
        values, rank = np.unique(np.concatenate(kappas), return_inverse=True)
        share_kept = np.bincount(rank, np.concatenate(weights))[::-1].cumsum()[::-1]
        miss = np.abs(share_kept - self.keep)[np.isfinite(values)]
        self.threshold_ = float(values[miss.argmin()]) if len(miss) and self.keep < 1 else 0.0
        return self

    def curvatures(self, cloud: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The indices of a cloud's boundary points and their curvatures, (k,) each."""
        points, index = sorted_points(as_points(cloud, (3,), empty=False))
        boundary, kappa = self._rounded_curvatures(points)
        return index[boundary], kappa

    def _choose(self, points: np.ndarray) -> np.ndarray:
        check_is_fitted(self, "threshold_")
        if self.min_points < 1:
            raise ValueError(f"min_points must be at least 1, not {self.min_points}")
        boundary, kappa = self._rounded_curvatures(points)
        count = max(np.count_nonzero(kappa >= self.threshold_), self.min_points)
        return boundary[np.argsort(-kappa, kind="stable")[:count]]

    def _rounded_curvatures(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Without their last digits, so that flat means 0 and mirror images tie."""
        boundary, kappa = self._curvatures(points)
        return boundary, level_curvatures(kappa, points).astype(np.float32).astype(float)

    def _curvatures(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = True
        return tags


class CurveCurvatureSelection(_CurvatureSelection):
    """Of `AlphaSelection`'s points, keeps those where the boundary's spline bends (Chapter 10).

    A point that the boundary passes several times has the greatest of its curvatures. A cloud
    left with fewer than `min_points` keeps that many of its most curved boundary points.

    >>> square = np.array([[x, y, 0] for x in range(5) for y in range(5)])
    >>> CurveCurvatureSelection(radius=1, keep=0.25, min_points=4).fit([square]).select(square)
    array([ 0,  4, 20, 24])
    """

    def _curvatures(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        kappa = np.full(len(points), -1.0)  # Negative until found on a boundary.
        for level, shape, vertex_of in self._level_shapes(points):
            at_vertex = np.full(len(level), -1.0)
            for curve in boundary_curves(shape):
                np.maximum.at(at_vertex, curve, spline_curvature(shape.points[curve]))
            kappa[level] = at_vertex[vertex_of]
        return np.flatnonzero(kappa >= 0), kappa[kappa >= 0]


class SurfaceCurvatureSelection(_CurvatureSelection):
    """Of `AlphaSelection`'s points, keeps those where the surface bends (Chapter 11).

    The curvature is the curvedness √((k₁² + k₂²) / 2), with neighbours from the whole cloud. A
    cloud left with fewer than `min_points` keeps that many of its most curved boundary points.
    """

    def __init__(
        self,
        radius: float = 0.5,
        n_levels: int = 20,
        keep: float = 0.5,
        n_neighbors: int = N_NEIGHBORS,
        min_points: int = 16,
    ) -> None:
        super().__init__(radius, n_levels, keep, min_points)
        self.n_neighbors = n_neighbors

    def _curvatures(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        boundary = np.sort(AlphaSelection._choose(self, points))
        return boundary, curvedness(points, self.n_neighbors, at=boundary)
