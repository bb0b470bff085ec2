"""The only classes that a model file can hold, and the module that each is imported from.

A file names a class and never a module, so a class may move. To store a step of your own, add it
here, or in your program set ``STORABLE["MyStep"] = MyStep.__module__``.

Saved models hold these classes' names and the names of their attributes, so neither may change.
"""

_CLASSES = {
    "geoclass.features.descriptors": "EigenFisher HeatShapeDescriptor",
    "geoclass.features.edges": "EdgeFeatures",
    "geoclass.features.feature_matrix": "FeatureMatrix",
    "geoclass.features.geometric": "GeometricFeatures",
    "geoclass.features.grids": "Occupancy",
    "geoclass.features.neighbors": "FeatureMatrixNeighbors",
    "geoclass.features.patches": "GeodesicPatches",
    "geoclass.features.pictures": "Panorama ShadedViews",
    "geoclass.features.remeshing": "Remesh",
    "geoclass.features.selections": (
        "AlphaSelection CurveCurvatureSelection SurfaceCurvatureSelection VoxelSelection"
    ),
    "geoclass.features.upright": "Upright",
    "geoclass.features.whole_shape": "WholeShape",
    "geoclass.models.belief": "BeliefNetwork FeedForward",
    "geoclass.models.classifier": "NetworkClassifier",
    "geoclass.models.deeppano": "DeepPano DeepPanoClassifier _Wrap",
    "geoclass.models.dense": "DenseClassifier DenseNetwork",
    "geoclass.models.edge_layers": "MeshConv",
    "geoclass.models.gcnn": "GCNN GCNNClassifier GeodesicConvolution",
    "geoclass.models.geometric": "GeometricClassifier",
    "geoclass.models.kernel": "KernelClassifier",
    "geoclass.models.layers": "FastLayer PlainLayer",
    "geoclass.models.meshcnn": "MeshCNN MeshCNNClassifier",
    "geoclass.models.mvcnn": "MVCNN MVCNNClassifier",
    "geoclass.models.pointnet": "PointNet Summary TNet",
    "geoclass.models.pointnet2": "PointNet2 PointNet2Classifier SetAbstraction",
    "geoclass.models.poster": "PosterNet",
    "geoclass.models.rbm": "ConvRBM LabelRBM",
    "geoclass.models.rotating": "RotatingClassifier",
    "geoclass.models.shapenets": "ShapeNetsClassifier",
    "geoclass.models.voxnet": "VoxNet VoxNetClassifier",
    "sklearn.decomposition": "PCA",
    "sklearn.discriminant_analysis": "LinearDiscriminantAnalysis",
    "sklearn.linear_model": "LogisticRegression",
    "sklearn.pipeline": "FeatureUnion Pipeline",
    "sklearn.preprocessing": "StandardScaler",
    "sklearn.svm": "SVC",
    "torch.nn": (
        "AdaptiveAvgPool2d BatchNorm1d BatchNorm2d BatchNorm3d Conv1d Conv2d Conv3d Dropout "
        "Flatten GroupNorm LeakyReLU Linear MaxPool2d MaxPool3d ModuleList ReLU Sequential"
    ),
}

STORABLE = {name: module for module, names in _CLASSES.items() for name in names.split()}

# A step's grids and pictures grow with these settings. Beyond these values one shape takes
# gigabytes or minutes, so they are taken for damage.
LARGEST = {
    "GeometricClassifier": {"n_levels": 128},
    "GeodesicPatches": {"n_rays": 1024},
    "Occupancy": {"resolution": 256},
    "Panorama": {"rows": 2048, "columns": 2048},
    "ShadedViews": {"n_views": 256, "size": 512},
    "WholeShape": {"degree": 64},
}
LARGEST_OTHER = {"n_levels": 10_000, "n_faces": 100_000, "n_bins": 100_000, "n_points": 100_000}

ADDED = {
    name: {"mixed_precision": False, "cuda_graphs": False}
    for name in ("NetworkClassifier", "RotatingClassifier")
}
"""Settings that older files lack, each with the value that says how such a model was made."""
