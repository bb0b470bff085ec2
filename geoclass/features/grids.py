"""A mesh or a cloud as the occupancy grid that a voxel network reads (Chapter 14)."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from geoclass.data.sampling import normalize_shape
from geoclass.data.shape import Shape
from geoclass.features.base import MeshTransformer
from geoclass.geometry.voxels import occupancy


@dataclass(eq=False, repr=False)
class Occupancy(MeshTransformer):
    """Turns each shape into an (r, r, r) bool grid, which it fills but for a `margin` of voxels.

    Only the surface is marked, or with `solid` also every voxel that the marked ones enclose.

    >>> corners = Shape([[0, 0, 0], [5, 0, 0]])
    >>> np.argwhere(Occupancy(resolution=8, margin=1).transform_one(corners)).tolist()
    [[1, 4, 4], [6, 4, 4]]
    """

    resolution: int = 32
    margin: int = 2
    solid: bool = False

    needs_faces = False

    def place(self, shape: Shape) -> Shape:
        """Centre the shape in [−1, 1]³, and scale it until it reaches the margin.

        Its longest side then runs from the middle of one voxel to the middle of another, so that
        no rounding error can move the flat ends of a box to the next layer.
        """
        span = self.resolution - 2 * self.margin - 1
        if self.margin < 0 or self.margin % 1 or span < 1:
            raise ValueError(
                f"the margin must be a whole number, 0 or more, and leave at least two of the "
                f"{self.resolution} voxels, not {self.margin}"
            )
        shape = normalize_shape(shape)
        reach = np.abs(shape.vertices).max() or 1
        return Shape(shape.vertices * span / self.resolution / reach, shape.faces)

    def transform_one(self, shape: Shape) -> np.ndarray:
        """Return one shape's grid."""
        grid = occupancy(self.place(shape), self.resolution)
        return ndimage.binary_fill_holes(grid) if self.solid else grid
