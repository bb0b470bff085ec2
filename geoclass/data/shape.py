"""The one type that holds a 3D object: a triangle mesh, or a cloud if it has no faces."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Shape:
    """A triangle mesh or a point cloud.

    Attributes
    ----------
    vertices : (n, 3) float
        At least one point, all finite.
    faces : (m, 3) int
        Each row holds the indices of a triangle's corners. Empty for a cloud.
    face_parts : (m,) str or None
        The part that each face belongs to, such as ``"leg"``, where that is known.

    Examples
    --------
    >>> Shape(np.eye(3), np.array([[0, 1, 2]]))
    Shape(3 vertices, 1 faces)
    """

    vertices: np.ndarray
    faces: np.ndarray = field(default_factory=lambda: np.empty((0, 3), dtype=np.int64))
    face_parts: np.ndarray | None = None

    def __post_init__(self) -> None:
        with np.errstate(invalid="ignore"):  # Even widening a damaged number can be invalid.
            vertices = np.asarray(self.vertices, dtype=np.float64)
        if vertices.size == 0:
            raise ValueError("the shape has no points")
        if vertices.ndim != 2 or vertices.shape[1] != 3:
            raise ValueError(f"vertices must have shape (n, 3), not {vertices.shape}")
        if not np.isfinite(vertices).all():
            first = np.flatnonzero(~np.isfinite(vertices).all(axis=1))[0]
            raise ValueError(f"vertex {first} has a coordinate that is NaN or infinite")

        faces = np.asarray(self.faces)
        if faces.size == 0:
            faces = np.empty((0, 3), dtype=np.int64)
        if faces.ndim != 2 or faces.shape[1] != 3 or faces.dtype.kind not in "iu":
            raise ValueError(f"faces must be (m, 3) integers, not {faces.shape} {faces.dtype}")
        check_indices(faces, len(vertices))

        object.__setattr__(self, "vertices", vertices)
        object.__setattr__(self, "faces", faces.astype(np.int64, copy=False))
        if self.face_parts is not None:
            parts = np.asarray(self.face_parts, dtype=str)
            if parts.shape != (len(faces),):
                raise ValueError(f"face_parts must have shape ({len(faces)},), not {parts.shape}")
            object.__setattr__(self, "face_parts", parts)

    def __repr__(self) -> str:
        return f"Shape({len(self.vertices)} vertices, {len(self.faces)} faces)"

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        """Draw the shape in a notebook. Nothing else needs the plotting libraries."""
        from geoclass.plots.objects import shape_bundle

        return shape_bundle(self)


def check_indices(indices: np.ndarray, n_vertices: int) -> None:
    """Raise a ValueError unless every index names one of the vertices."""
    if indices.size and not 0 <= indices.min() <= indices.max() < n_vertices:
        outside = indices[(indices < 0) | (indices >= n_vertices)]
        raise ValueError(
            f"vertex index {outside[0]} is out of range: "
            f"the vertices are numbered 0 to {n_vertices - 1}"
        )
