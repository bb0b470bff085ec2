"""A trained model, and what it says of a shape of unknown units and pose (Chapter 23)."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from geoclass.data.sampling import normalize_shape
from geoclass.data.shape import Shape
from geoclass.data.thinning import cloud_of
from geoclass.experiments.confidence import Evidence, evidence_of, typicality
from geoclass.experiments.poses import POSES, UPS, Pose, rotate
from geoclass.experiments.protocols import check_choice

UNFAMILIAR = 0.05  # A shape whose typicality is no higher is said to be like no training shape.


@dataclass(frozen=True, eq=False)
class Verdict:
    """What a model says of one shape.

    Attributes
    ----------
    probabilities : dict
        Of every class, the likeliest first.
    pose : Pose
        The one in which the shape was recognised best.
    typicality : float
        The share of held-out objects that were recognised no better.
    notes : list of str
        Reasons for doubt, in words.
    cloud : (n, 3) float
        The shape, normalised and in that pose.
    """

    probabilities: dict[str, float]
    pose: Pose
    typicality: float
    notes: list[str]
    cloud: np.ndarray = field(repr=False)

    @property
    def label(self) -> str:
        """The likeliest class."""
        return next(iter(self.probabilities))

    @property
    def unfamiliar(self) -> bool:
        """Whether the shape is like none of the training shapes."""
        return self.typicality <= UNFAMILIAR


@dataclass(eq=False, repr=False)
class Model:
    """A method's fitted steps, with what is needed to use them on files.

    It sees at most `n_points` of a cloud. Without `turns` it tries a single pose, and by default
    takes the axis `up` for upright, as in its training files. `temperatures` and the held-out
    objects' `familiarities` are kept for an up that is ``"known"`` and for ``"auto"``. `about`
    holds its origin and its held-out scores.
    """

    read: Any
    represent: Any
    classifier: Any
    n_points: int
    up: str
    turns: bool
    temperatures: dict[str, float] = field(default_factory=dict)
    familiarities: dict[str, np.ndarray] = field(default_factory=dict)
    about: dict[str, Any] = field(default_factory=dict)

    @property
    def classes(self) -> list[str]:
        """The classes that it knows, sorted."""
        return [str(label) for label in self.classifier.classes_]

    @property
    def is_network(self) -> bool:
        """Whether it runs on a device. Workers cannot share one, so it is not sent to them."""
        return hasattr(self.classifier, "device")

    def poses(self, up: str = "auto") -> list[Pose]:
        """Return the poses to try on a file in which this axis is up."""
        check_choice("up", up, ("auto", *UPS))
        if not self.turns:
            return [Pose(self.up if up == "auto" else up)]
        return [pose for pose in POSES if up in ("auto", pose.up)]

    def evidence(self, subject: Any, poses: list[Pose]) -> Evidence:
        """Score what `subject_of` returned, in each of these poses."""
        X = [rotate(subject, pose.matrix) for pose in poses]
        for step in (self.read, self.represent):
            X = X if step is None else step.transform(X)
        return evidence_of(self.classifier, X)

    def classify(self, shape: Shape | ArrayLike, up: str = "auto") -> Verdict:
        """Classify a shape or an (n, 3) cloud, in any units, whose y or z axis is up."""
        shape = shape if isinstance(shape, Shape) else Shape(np.asarray(shape))
        poses, case = self.poses(up), "auto" if up == "auto" else "known"
        subject = subject_of(shape, self.read, self.n_points)
        best, scores, familiarity = self.evidence(subject, poses).best()
        p = softmax(scores / self.temperatures[case])
        if not np.isfinite(p).all():
            raise ValueError("the model's scores for it are not finite")
        cloud = subject if self.read is None else cloud_of(shape, self.n_points)
        typical = typicality(familiarity, self.familiarities[case])
        return Verdict(
            {self.classes[i]: float(p[i]) for i in np.argsort(-p, kind="stable")},
            poses[best],
            typical,
            self._notes(shape, len(cloud), typical),
            rotate(cloud, poses[best].matrix),
        )

    def _notes(self, shape: Shape, n_points: int, typical: float) -> list[str]:
        notes = []
        if typical <= UNFAMILIAR:
            notes.append("like none of the training shapes: do not trust the probabilities")
        if n_points < self.about["fewest_points"] / 4:
            notes.append(
                f"only {n_points} distinct point{'s' * (n_points > 1)}, where the training shapes "
                f"had {self.about['fewest_points']} or more: do not trust the probabilities"
            )
        used = np.count_nonzero(np.bincount(shape.faces.ravel()))
        if 0 < used < 0.9 * len(shape.vertices):
            notes.append(f"{len(shape.vertices) - used} vertices are in no face, and were ignored")
        return notes

    def __repr__(self) -> str:
        method, data = self.about.get("method"), self.about.get("data")
        return f"Model({method!r}, trained on {data!r}, {len(self.classes)} classes)"


def subject_of(shape: Shape, read: Any, n_points: int, seed: Any = 0) -> Any:
    """Return what a method starts from: a normalised cloud, or for a `read` step a shape."""
    if read is None:
        return cloud_of(shape, n_points, seed)
    if read.needs_faces and len(shape.faces) == 0:
        raise ValueError("it is a bare cloud, and this method needs the faces of a mesh")
    return normalize_shape(shape)
