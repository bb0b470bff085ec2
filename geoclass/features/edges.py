"""What MeshCNN is told of a mesh: its edges' features and connections, but no position."""

from typing import NamedTuple

import numpy as np

from geoclass.data.shape import Shape
from geoclass.features.base import MeshTransformer
from geoclass.geometry.edges import edge_features
from geoclass.geometry.halfedges import half_edges
from geoclass.geometry.stitching import stitch


class Edges(NamedTuple):
    """A mesh's (e, 5) float32 `edge_features`, and its `half_edges` as (2e,) int32."""

    features: np.ndarray
    tail: np.ndarray
    twin: np.ndarray


class EdgeFeatures(MeshTransformer):
    """Turns each closed manifold mesh, such as `Remesh` makes, into `Edges` (Chapter 16)."""

    def transform_one(self, mesh: Shape) -> Edges:
        """Describe one mesh, once it is stitched."""
        mesh = stitch(mesh)
        tail, twin = np.array(half_edges(mesh), dtype=np.int32)
        return Edges(edge_features(mesh).astype(np.float32), tail, twin)
