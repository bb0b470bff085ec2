"""The table of methods: each is a way to represent a cloud, and the classifier that it feeds."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

from sklearn.base import clone
from sklearn.pipeline import make_union

from geoclass.features.feature_matrix import FeatureMatrix
from geoclass.features.neighbors import FeatureMatrixNeighbors
from geoclass.features.selections import (
    AlphaSelection,
    CurveCurvatureSelection,
    SurfaceCurvatureSelection,
    VoxelSelection,
)
from geoclass.models.classifier import NetworkClassifier
from geoclass.models.poster import PosterNet


@dataclass(frozen=True)
class Method:
    """A scikit-learn transformer of clouds (None leaves them as they are), and a classifier."""

    title: str
    represent: Any
    classifier: Any

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters of both, by name."""
        return (
            self.represent.get_params() if self.represent else {}
        ) | self.classifier.get_params()

    def with_settings(self, **settings: Any) -> Self:
        """Return a copy in which these parameters have other values."""
        if unknown := settings.keys() - self.settings.keys():
            raise ValueError(
                f"{self.title} has no setting {min(unknown)!r}; it has {', '.join(self.settings)}"
            )
        for name, value in settings.items():
            kind = type(self.settings[name])
            accepted: dict[type, Any] = {
                int: Integral,
                float: Real,
                bool: bool,
                tuple: tuple | list,
            }
            if not isinstance(value, accepted.get(kind, object)):
                raise ValueError(f"{name} must be of type {kind.__name__}, not {value!r}")

        def changed(estimator: Any) -> Any:
            own = {k: v for k, v in settings.items() if k in estimator.get_params()}
            return clone(estimator).set_params(**own)

        represent = changed(self.represent) if self.represent else None
        return type(self)(self.title, represent, changed(self.classifier))


# Every value below that the sources leave open was chosen on validation objects.
POINTNET = NetworkClassifier()

METHODS = {
    "pointnet": Method("Original PointNet", None, POINTNET),
    "voxelized": Method("Voxelized", VoxelSelection(), POINTNET),
    "alpha": Method("α-shape", AlphaSelection(), POINTNET),
    "alpha-curvature-2d": Method("α-shape + 2D curvature", CurveCurvatureSelection(), POINTNET),
    "alpha-curvature-3d": Method("α-shape + 3D curvature", SurfaceCurvatureSelection(), POINTNET),
    "feature-matrix": Method("Feature matrix", FeatureMatrix(), FeatureMatrixNeighbors()),
    "feature-matrix-derivative": Method(
        "Feature matrix + shape derivative",
        FeatureMatrix(derivatives="z"),
        FeatureMatrixNeighbors(weights=(1, 1, 1)),
    ),
    "feature-matrix-xyz": Method(
        "Feature matrix + x-y-z shape derivative",
        FeatureMatrix(derivatives="xyz"),
        FeatureMatrixNeighbors(weights=(1, 1, 1, 1, 1)),
    ),
    # Not in the thesis: N and S too are taken along every axis, and the three matrices stacked.
    "feature-matrix-3-axes": Method(
        "Feature matrices along three axes",
        make_union(*(FeatureMatrix(6, 2.0, derivatives=axis, axis=axis) for axis in "xyz")),
        FeatureMatrixNeighbors(weights=(0.03, 1, 0.2)),
    ),
    "poster": Method(
        "The poster's PointNet", None, NetworkClassifier(PosterNet, epochs=100, one_cycle=False)
    ),
}
