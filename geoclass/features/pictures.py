"""A mesh as pictures: a ring of shaded views, or one panorama (Chapter 15).

The mesh may have any units and position: `in_unit_ball` places it. Pixels are stored as bytes, in
which 255 stands for 1.
"""

from dataclasses import dataclass

import numpy as np

from geoclass.data.sampling import in_unit_ball
from geoclass.data.shape import Shape
from geoclass.features.base import MeshTransformer
from geoclass.geometry.panorama import panorama
from geoclass.geometry.shading import shaded_picture
from geoclass.geometry.views import check_mesh


@dataclass(eq=False, repr=False)
class ShadedViews(MeshTransformer):
    """Takes a mesh to (n_views, size, size) uint8 pictures, from equal steps round the z axis.

    The first camera is on the side of +x, and all stand `elevation` degrees above the xy plane.

    >>> from geoclass.data.solids import cube
    >>> ShadedViews(size=16).transform_one(cube()).shape
    (12, 16, 16)
    """

    n_views: int = 12
    size: int = 48
    elevation: float = 30.0

    def transform_one(self, shape: Shape) -> np.ndarray:
        shape = check_mesh(in_unit_ball(shape), n_views=self.n_views)
        azimuths = 360 * np.arange(self.n_views) / self.n_views
        return _bytes(
            np.array([shaded_picture(shape, self.size, a, self.elevation) for a in azimuths])
        )


@dataclass(eq=False, repr=False)
class Panorama(MeshTransformer):
    """Takes a mesh to its (rows, columns) uint8 `panorama`.

    >>> from geoclass.data.solids import cube
    >>> Panorama().transform_one(cube()).shape
    (32, 64)
    """

    rows: int = 32
    columns: int = 64

    def transform_one(self, shape: Shape) -> np.ndarray:
        return _bytes(panorama(in_unit_ball(shape), self.rows, self.columns))


def _bytes(picture: np.ndarray) -> np.ndarray:
    return (255 * picture).round().astype(np.uint8)
