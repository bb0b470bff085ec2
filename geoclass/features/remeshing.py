"""The first step of every method that needs a true surface (Chapter 16)."""

from geoclass.data.sampling import in_unit_ball
from geoclass.data.shape import Shape
from geoclass.features.base import MeshTransformer
from geoclass.geometry.remesh import remesh


class Remesh(MeshTransformer):
    """Turns each mesh into a closed, connected, oriented manifold mesh of `n_faces` faces."""

    def __init__(self, n_faces: int = 500) -> None:
        self.n_faces = n_faces

    def transform_one(self, shape: Shape) -> Shape:
        """Remesh one shape of any units and position, once `in_unit_ball` has placed it."""
        return remesh(in_unit_ball(shape), self.n_faces)
