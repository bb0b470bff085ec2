"""The table of methods: each is a way to represent a shape, and the classifier that it feeds."""

from collections import UserDict
from dataclasses import dataclass, fields, is_dataclass
from numbers import Integral, Real
from typing import Any, Self

from sklearn.base import clone
from sklearn.pipeline import make_pipeline, make_union

from geoclass import models
from geoclass.features.base import MeshTransformer
from geoclass.features.descriptors import EigenFisher, HeatShapeDescriptor
from geoclass.features.edges import EdgeFeatures
from geoclass.features.feature_matrix import FeatureMatrix
from geoclass.features.grids import Occupancy
from geoclass.features.neighbors import FeatureMatrixNeighbors
from geoclass.features.patches import GeodesicPatches
from geoclass.features.pictures import Panorama, ShadedViews
from geoclass.features.remeshing import Remesh
from geoclass.features.selections import (
    AlphaSelection,
    CurveCurvatureSelection,
    SurfaceCurvatureSelection,
    VoxelSelection,
)
from geoclass.features.upright import Upright
from geoclass.features.whole_shape import WholeShape
from geoclass.models.geometric import GeometricClassifier
from geoclass.models.kernel import KernelClassifier


@dataclass(frozen=True)
class Method:
    """A scikit-learn transformer of clouds (None leaves them as they are), and a classifier.

    With `read`, what that makes of each mesh takes the place of the protocol's cloud.
    """

    title: str
    represent: Any
    classifier: Any
    read: MeshTransformer | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters of all its steps, by name."""
        steps = (self.read, self.represent, self.classifier)
        return {k: v for step in steps if step is not None for k, v in step.get_params().items()}

    def with_settings(self, **settings: Any) -> Self:
        """Return a copy in which these parameters have other values."""
        if unknown := settings.keys() - self.settings.keys():
            raise ValueError(
                f"{self.title} has no setting {min(unknown)!r}; it has {', '.join(self.settings)}"
            )
        steps = filter(is_dataclass, (self.read, self.represent, self.classifier))
        counts = {field.name for step in steps for field in fields(step) if field.type is int}
        for name, value in settings.items():
            if isinstance(self.settings[name], Real) and not isinstance(value, Real):
                raise ValueError(f"{name} must be a number, not {value!r}")
            if name in counts and not isinstance(value, Integral):
                raise ValueError(f"{name} must be a whole number, not {value!r}")
            if isinstance(self.settings[name], tuple) and not isinstance(value, tuple | list):
                raise ValueError(f"{name} must be a list, such as [1,2], not {value!r}")

        def changed(estimator: Any) -> Any:
            if estimator is None:
                return None
            own = {k: v for k, v in settings.items() if k in estimator.get_params()}
            return clone(estimator).set_params(**own)

        return type(self)(self.title, *map(changed, (self.represent, self.classifier, self.read)))


class Table(UserDict[str, Any]):
    """Methods by name. One that is written after ``lambda:`` is made when it is first asked for.

    So PyTorch, which takes seconds to load, is left alone until a network is wanted.
    """

    def __getitem__(self, name: str) -> Method:
        if callable(self.data[name]):
            self.data[name] = self.data[name]()
        return self.data[name]


# Every value below that the sources leave open was chosen on ModelNet10's validation objects.
def pointnet() -> Any:
    """Return the PointNet that the rows share."""
    return models.classifier.NetworkClassifier(
        learning_rate=4e-4, label_smoothing=0.2, stretch=0.2, shift=0.05
    )


METHODS = Table()
METHODS |= {
    "pointnet": lambda: Method("Original PointNet", None, pointnet()),
    "voxelized": lambda: Method("Voxelized", VoxelSelection(resolution=16), pointnet()),
    "alpha": lambda: Method("α-shape", AlphaSelection(radius=2.0), pointnet()),
    "alpha-curvature-2d": lambda: Method(
        "α-shape + 2D curvature", CurveCurvatureSelection(radius=2.0, keep=0.5), pointnet()
    ),
    "alpha-curvature-3d": lambda: Method(
        "α-shape + 3D curvature", SurfaceCurvatureSelection(radius=2.0, keep=0.5), pointnet()
    ),
    "feature-matrix": Method(
        "Feature matrix",
        FeatureMatrix(n_levels=7, radius=2.0),
        FeatureMatrixNeighbors(weights=(0.3, 1)),
    ),
    "feature-matrix-derivative": Method(
        "Feature matrix + shape derivative",
        FeatureMatrix(n_levels=7, radius=2.0, derivatives="z"),
        FeatureMatrixNeighbors(weights=(0.03, 1, 0.2)),
    ),
    "feature-matrix-xyz": Method(
        "Feature matrix + x-y-z shape derivative",
        FeatureMatrix(n_levels=4, radius=2.0, derivatives="xyz"),
        FeatureMatrixNeighbors(weights=(0.03, 1, 0.2, 0.2, 0.2)),
    ),
    # Not in the thesis: N and S too are taken along every axis, and the three matrices stacked.
    "feature-matrix-3-axes": Method(
        "Feature matrices along three axes",
        make_union(*(FeatureMatrix(6, 2.0, derivatives=a, axis=a) for a in "xyz"), n_jobs=1),
        FeatureMatrixNeighbors(weights=(0.03, 1, 0.1)),
    ),
    "poster": lambda: Method(
        "The poster's PointNet",
        None,
        models.classifier.NetworkClassifier(models.poster.PosterNet, epochs=100, one_cycle=False),
    ),
    # The systems that the thesis surveys, sized for a laptop. Their defaults were chosen likewise.
    "voxnet": lambda: Method("VoxNet", None, models.voxnet.VoxNetClassifier(), read=Occupancy()),
    "shapenets": lambda: Method(
        "3D ShapeNets",
        None,
        models.shapenets.ShapeNetsClassifier(),
        read=Occupancy(resolution=24, margin=1, solid=True),
    ),
    "mvcnn": lambda: Method("MVCNN", None, models.mvcnn.MVCNNClassifier(), read=ShadedViews()),
    "deeppano": lambda: Method(
        "DeepPano", None, models.deeppano.DeepPanoClassifier(), read=Panorama()
    ),
    "meshcnn": lambda: Method(
        "MeshCNN", EdgeFeatures(), models.meshcnn.MeshCNNClassifier(), read=Remesh()
    ),
    "gcnn": lambda: Method(
        "Geodesic CNN", GeodesicPatches(), models.gcnn.GCNNClassifier(), read=Remesh()
    ),
    "pointnet2": lambda: Method("PointNet++", None, models.pointnet2.PointNet2Classifier()),
    "heat": lambda: Method(
        "Heat descriptors",
        make_pipeline(HeatShapeDescriptor(), EigenFisher(), transform_input=None),
        models.dense.DenseClassifier(),
        read=Remesh(),
    ),
    # Past the thesis.
    "geometric": Method("Geometric classifier", None, GeometricClassifier()),
    "pointnet-rotations": lambda: Method(
        "PointNet, trained with rotations",
        None,
        models.rotating.RotatingClassifier(**pointnet().get_params()),
    ),
    "alpha-3d": Method("3D α-shape", WholeShape(), KernelClassifier(gamma=0.7, ridge=0.03)),
    "geometric-aligned": Method("Geometric, stood upright", Upright(), GeometricClassifier()),
}
