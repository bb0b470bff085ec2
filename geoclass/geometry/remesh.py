"""From a soup of triangles to a closed surface: thicken, wrap and decimate (Chapter 16)."""

import warnings

import numpy as np
from scipy import ndimage
from skimage.measure import marching_cubes

from geoclass.data.shape import Shape
from geoclass.geometry.decimation import decimate_in_order
from geoclass.geometry.subdivision import subdivide
from geoclass.geometry.voxels import occupancy


def remesh(shape: Shape, n_faces: int = 500, resolution: int = 48) -> Shape:
    """Return a closed, connected manifold mesh round any triangles in the cube [−1, 1]³.

    It has exactly `n_faces` faces, an even number, which turn counter-clockwise from outside.
    It wraps the voxels that the triangles meet, so a sheet becomes a slab, whatever is enclosed is
    lost, and so are loose pieces that hold at most a tenth of the voxels. If more is loose, or
    there are too many handles for so few faces, coarser grids are tried, which close wider gaps.
    The last is a single voxel, which has neither loose pieces nor handles.

    >>> remesh(Shape(np.eye(3), [[0, 1, 2]]), n_faces=100)
    Shape(52 vertices, 100 faces)
    """
    if n_faces < 20 or n_faces % 2:
        raise ValueError(f"n_faces must be an even number, at least 20, not {n_faces}")
    if len(shape.faces) == 0:
        raise ValueError("cannot remesh a point cloud: it has no faces")
    while True:  # The resolution falls in every round.
        solid, share = thicken(shape, resolution)
        if share >= 0.9:
            mesh = wrap(solid)
            while len(mesh.faces) < n_faces:
                mesh = subdivide(mesh)
            mesh = decimate_in_order(mesh, n_faces)
            if len(mesh.faces) == n_faces:
                return mesh
        if resolution == 1:
            raise ValueError(f"no grid gives this shape a mesh of {n_faces} faces; ask for more")
        resolution = resolution * 5 // 6


def thicken(shape: Shape, resolution: int = 48) -> tuple[np.ndarray, float]:
    """Return the largest piece of the occupancy grid, with its cavities filled, and its share.

    >>> from geoclass.data.solids import cube
    >>> solid, share = thicken(cube(), resolution=6)
    >>> int(solid.sum()), share
    (64, 1.0)
    """
    pieces = ndimage.label(occupancy(shape, resolution))[0]
    sizes = np.bincount(pieces.ravel())[1:]
    if len(sizes) == 0:
        raise ValueError("the triangles lie just outside the grid; normalize the shape first")
    spaces = ndimage.label(np.pad(pieces != 1 + sizes.argmax(), 1, constant_values=True))[0]
    solid = (spaces != spaces[0, 0, 0])[1:-1, 1:-1, 1:-1]
    return solid, float(solid[pieces > 0].mean())


def wrap(solid: np.ndarray) -> Shape:
    """Return the surface of an (r, r, r) bool grid on [−1, 1]³, found by marching cubes.

    >>> wrap(np.ones((1, 1, 1), dtype=bool))
    Shape(6 vertices, 8 faces)
    """
    if np.shape(solid) != (len(solid),) * 3 or not np.any(solid):
        raise ValueError(f"an (r, r, r) grid with a full voxel is needed: {np.shape(solid)}")
    # scikit-image 0.26 reshapes arrays in a way that NumPy 2.5 warns of.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        vertices, faces, _, _ = marching_cubes(
            np.pad(solid, 1), level=0.5, gradient_direction="ascent", method="lorensen"
        )
    return Shape((2 * vertices.astype(float) - 1) / len(solid) - 1, faces)
