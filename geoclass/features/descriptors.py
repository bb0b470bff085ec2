"""The heat, Eigen- and Fisher-shape descriptors of Fang et al. (2015) (Chapter 18).

The paper finds Eigen- and Fisher-shapes for each class, makes them the *targets* of two encoders
that read heat shape descriptors, and keeps the encoders' middle layers as a descriptor. Here one
set of each serves all the classes, and an object's coordinates along them are the *inputs* of a
classifier. The times, the bins, the weighting by area and the square roots are our own.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.utils.validation import check_is_fitted, check_X_y

from geoclass.data.shape import Shape
from geoclass.features.base import ObjectTransformer
from geoclass.geometry.heat import heat_kernel_signature
from geoclass.geometry.intrinsic import vertex_areas
from geoclass.geometry.stitching import stitch

TIMES = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.128, 0.256)
HOTTEST = 6.0  # The last bin of the signature's logarithm. At area 1 that is never below 0.


def heat_shape_descriptor(mesh: Shape, times: ArrayLike = TIMES, n_bins: int = 100) -> np.ndarray:
    """Return a histogram of log h_t(p, p) for each time, with the mesh stitched and of area 1.

    The result is (len(times), n_bins), and each row sums to 1. The bins' centres run evenly from
    0 to `HOTTEST`, and a vertex shares its area between the two nearest. The whole spectrum is
    used, so remesh anything of more than a thousand or two vertices first.

    >>> from geoclass.data.solids import cube
    >>> heat_shape_descriptor(cube(), times=[100], n_bins=3).round(6).tolist()
    [[1.0, 0.0, 0.0]]
    """
    if n_bins < 2 or n_bins % 1:
        raise ValueError(f"a histogram needs a whole number of at least 2 bins, not {n_bins}")
    mesh = stitch(mesh)
    areas = vertex_areas(mesh)
    area = areas.sum()
    signature = area * heat_kernel_signature(mesh, area * np.asarray(times))
    place = np.log(signature.clip(1, np.exp(HOTTEST))) / HOTTEST * (n_bins - 1)
    shares = (1 - np.abs(place[..., None] - np.arange(n_bins))).clip(0)
    return np.tensordot(areas / area, shares, axes=1)


class HeatShapeDescriptor(ObjectTransformer):
    """Turns each mesh, which should be a surface, into its flattened `heat_shape_descriptor`.

    It takes square roots, so that a small part such as a leg is not drowned by a large one.
    """

    def __init__(self, times: Sequence[float] = TIMES, n_bins: int = 100) -> None:
        self.times = times
        self.n_bins = n_bins

    def transform_one(self, mesh: Shape) -> np.ndarray:
        """Describe one mesh by len(times) × n_bins numbers."""
        return np.sqrt(heat_shape_descriptor(mesh, self.times, self.n_bins)).ravel()


class EigenFisher(TransformerMixin, BaseEstimator):
    """Turns descriptors into their Eigen-shape descriptors, followed by their Fisher-shape ones.

    The Eigen-shapes are the first `n_eigen` principal components, but at most a quarter as many as
    there are training objects. The Fisher-shapes, one fewer than the classes, are sought in their
    span, since the full within-class scatter has no inverse. Both parts are scaled to order 1.

    After `fit`, `eigen_shapes_` and `fisher_shapes_` hold one shape in each row.

    >>> X = np.random.default_rng(0).normal(size=(60, 20))
    >>> EigenFisher(n_eigen=5).fit_transform(X, np.arange(60) % 3).shape
    (60, 7)
    """

    def __init__(self, n_eigen: int = 64) -> None:
        self.n_eigen = n_eigen

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the shapes from (n, m) training descriptors and their classes."""
        rows, labels = check_X_y(X, y, ensure_min_samples=4)
        if self.n_eigen < 1:
            raise ValueError(f"n_eigen must be at least 1, not {self.n_eigen}")
        if (rows == rows[0]).all():
            raise ValueError("the descriptors are all the same, so they vary in no direction")
        k = min(self.n_eigen, len(rows) // 4, rows.shape[1])
        self.pca_ = PCA(k, svd_solver="full").fit(rows)
        eigen = self.pca_.transform(rows)
        _, first, member = np.unique(labels, return_index=True, return_inverse=True)
        if np.abs(eigen - eigen[first[member]]).max() < 1e-6 * eigen.std():
            # No class varies, and Fisher's ratio would divide by 0. Give each a small, round blur.
            blur = 0.1 * eigen.std() * np.vstack([np.eye(k), -np.eye(k)])
            eigen, labels = np.vstack(eigen[first, None] + blur), labels[first].repeat(2 * k)
        self.lda_ = LinearDiscriminantAnalysis().fit(eigen, labels)
        self.eigen_shapes_ = self.pca_.components_
        self.fisher_shapes_ = self.lda_.scalings_.T @ self.eigen_shapes_
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the (n, Eigen-shapes + Fisher-shapes) coordinates of these descriptors."""
        check_is_fitted(self)
        eigen = self.pca_.transform(X)
        spread = np.sqrt(self.pca_.explained_variance_.mean())
        return np.hstack([eigen / spread, self.lda_.transform(eigen)])
