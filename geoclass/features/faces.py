"""Classical geometric features of a mesh's faces, after Guo, Zou and Chen (Chapter 18).

They need an upright object that faces −y, with its faces turning counter-clockwise from outside,
as the built-in furniture's do. None depends on the object's size or position.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils import gen_batches

from geoclass.data.areas import face_areas, has_area, surface
from geoclass.data.sampling import normalize_shape, sample_surface
from geoclass.data.shape import Shape
from geoclass.geometry.panorama import LEVEL
from geoclass.geometry.rays import ray_lengths

RADII = (0.125, 0.25, 0.5, 1.0, 2.0)
"""The last ball holds the whole object."""

FEATURES = (
    *("height", "|x|", "y", "distance", "|normal x|", "normal y", "normal z", "thickness", "gap"),
    *("share", "spread 1", "spread 2", "spread 3", "spread x", "spread z"),
    *("offset y", "offset z", "offset N"),
)


def face_features(mesh: Shape, faces: ArrayLike | None = None) -> np.ndarray:
    """Return a table for each face, or for k chosen by index or by mask: (k, 18, 5) float32.

    The rows are the `FEATURES` and the columns the `RADII`, once the mesh is in the unit ball.
    The first nine rows belong to the face's centre and unit normal N, and are the same in every
    column. Height is a fraction of the object's. Thickness and gap are the square roots of how far
    a ray travels along −N and along N before it meets a face, or of 2 if it meets none.

    The other nine describe the points of the surface within r of the centre: the square root of
    their share of the area; their standard deviations along their principal axes, largest first,
    and along x and z; and their mean's offset from the centre. These lengths are divided by r.
    A face without area has a table of zeros, and no bearing on the others.

    >>> from geoclass.data.solids import cube
    >>> face_features(cube()).shape
    (12, 18, 5)
    """
    is_real, mesh = has_area(mesh), normalize_shape(surface(mesh))
    cloud = sample_surface(mesh, 2048, seed=0)
    index = np.arange(len(is_real)) if faces is None else np.ravel(faces)
    if index.dtype.kind not in "biu" or len(is_real[index]) == 0:
        raise ValueError("choose at least one face, by integers or by a mask")
    corners = mesh.vertices[mesh.faces]
    chosen = corners[(is_real.cumsum() - 1)[index]]
    c, N = chosen.mean(axis=1), _normals(chosen)
    z = mesh.vertices[:, 2]
    height = (c[:, 2] - z.min()) / (np.ptp(z) if np.ptp(z) > LEVEL else np.inf)
    place = [height, np.abs(c[:, 0]), c[:, 1], np.linalg.norm(c, axis=1), np.abs(N[:, 0])]
    tables = np.empty((len(c), len(FEATURES), len(RADII)), dtype=np.float32)
    tables[:, :7] = np.column_stack([*place, N[:, 1:]])[:, :, None]
    tables[:, 7:9] = np.sqrt(ray_lengths(c, N, corners))[:, :, None]
    for rows in gen_batches(len(c), 64):
        tables[rows, 9:] = _neighbourhoods(c[rows], N[rows], cloud)
    tables[~is_real[index]] = 0
    return tables


def labelled_faces(
    meshes: Iterable[Shape], n_faces: int, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Draw `n_faces` from each mesh in turn, and return all their tables and all their parts.

    A face is drawn, perhaps more than once, with probability proportional to its area. So a
    classifier's accuracy on the result estimates the mean share of area that it labels rightly.

    >>> from geoclass.data.furniture.catalog import running_chair
    >>> tables, parts = labelled_faces([running_chair()], 10)
    >>> tables.shape, parts.shape
    ((10, 18, 5), (10,))
    """
    rng = np.random.default_rng(seed)
    tables, parts = [], []
    for mesh in meshes:
        areas = face_areas(mesh)
        if mesh.face_parts is None or not areas.any():
            raise ValueError(f"need a mesh with some area and known parts, unlike {mesh!r}")
        drawn = rng.choice(len(areas), n_faces, p=areas / areas.sum())
        distinct, repeats = np.unique(drawn, return_inverse=True)
        tables.append(face_features(mesh, distinct)[repeats])
        parts.append(mesh.face_parts[drawn])
    if not tables:
        raise ValueError("need at least one mesh")
    return np.concatenate(tables), np.concatenate(parts)


def _normals(corners: np.ndarray) -> np.ndarray:
    """Unit normals, and 0 for a face with no area."""
    N = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return N / np.linalg.norm(N, axis=1, keepdims=True).clip(1e-30)


def _neighbourhoods(c: np.ndarray, N: np.ndarray, cloud: np.ndarray) -> np.ndarray:
    """The last nine rows, (k, 9, radii). Each centre counts too, so that no ball is empty."""

    def moments(p: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(p)), p, (p[:, None] * p[:, :, None]).reshape(-1, 9)])

    distances, others = cdist(c, cloud), moments(cloud)
    sums = np.array([(distances <= r) @ others for r in RADII]) + moments(c)
    means, r = sums / sums[..., :1], np.reshape(RADII, (-1, 1, 1))
    mean = means[..., 1:4]
    covariance = means[..., 4:].reshape(-1, len(c), 3, 3) - mean[..., None] * mean[..., None, :]
    variances = np.dstack(
        [np.linalg.eigvalsh(covariance)[..., ::-1], covariance[..., [0, 2], [0, 2]]]
    )
    offset = mean - c
    lengths = np.dstack([np.sqrt(variances.clip(0)), offset[..., 1:], (offset * N).sum(axis=2)])
    share = sums[..., :1] / (len(cloud) + 1)
    return np.dstack([np.sqrt(share), lengths / r]).transpose(1, 2, 0)
