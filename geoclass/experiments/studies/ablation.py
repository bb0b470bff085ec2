"""What each part of the geometric classifier buys, and whether it tells look-alikes apart.

Every variant is fitted afresh, with the settings of the whole and none of its own (Chapter 20).
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

from geoclass.data.dataset import Dataset, Item
from geoclass.experiments.cache import make_features, make_sides
from geoclass.experiments.methods import METHODS
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.protocols import PROTOCOLS, Budget, copies, split
from geoclass.experiments.repeats import describe, to_text
from geoclass.features.geometric import BLOCKS, LEVEL_BLOCKS, SURFACE_BLOCKS, GeometricFeatures
from geoclass.geometry.slices import MEASURES
from geoclass.models.kernel import KernelClassifier

# In the order of the ladder, which starts from the thesis's two measures.
FAMILIES = {
    "pieces, area": ("pieces", "area"),
    "holes, perimeter": ("holes", "perimeter"),
    "overlap, contacts": ("overlap", "contacts"),
    "moments": ("mass", "centres", "spreads"),
    "depths": ("depths",),
    "proportions": ("proportions",),
    "normals": SURFACE_BLOCKS,
}
LOOK_ALIKES = [("desk", "table"), ("dresser", "night_stand")]
THESIS = "feature-matrix-xyz"


class Problem(NamedTuple):
    """Described objects to train on and to score, with their classes."""

    X: Any
    y: list[str]
    X_test: Any
    truth: list[str]

    def right(self, classifier: Any) -> str:
        """Fit the classifier, and return its outcomes as a record holds them."""
        return to_text(classifier.fit(self.X, self.y).predict(self.X_test) == self.truth)


def measure(dataset: Dataset, budget: Budget, validate: bool, device: str) -> dict[str, Any]:
    """Return the record's contents. Outcomes are strings for `repeats.to_table`.

    ``families[name]`` holds those of a family `alone`, `added` to the ones before it, and `left
    out` of the whole. ``radii`` are those of the blocks that have a radius, `MEASURES`, with no
    others. ``confidence`` is the whole classifier's highest probability.
    """
    train, test = split(dataset, PROTOCOLS["official"], budget, validate)
    features = GeometricFeatures()
    problem, sparse = (_problem(features, train, test, p) for p in ("official", "poster"))
    model = KernelClassifier()
    whole = problem.right(model)

    @cache
    def using(names: frozenset[str]) -> str:
        blocks = tuple(name for name in BLOCKS if name in names)
        return whole if blocks == BLOCKS else problem.right(KernelClassifier(blocks))

    families, so_far = {}, frozenset[str]()
    for family, names in FAMILIES.items():
        so_far = so_far.union(names)
        ways = {
            "alone": frozenset(names),
            "added": so_far,
            "left out": frozenset(BLOCKS) - {*names},
        }
        families[family] = {way: using(blocks) for way, blocks in ways.items()}

    radii = {"all": using(frozenset(MEASURES))}
    for i, radius in enumerate(features.radii):
        X, X_test = (
            [{name: x[name][..., i] for name in MEASURES} for x in side]
            for side in (problem.X, problem.X_test)
        )
        radii[str(radius)] = problem._replace(X=X, X_test=X_test).right(KernelClassifier())

    placed = problem._replace(X=model.coordinates_, X_test=model.coordinates(problem.X_test))
    pairs = [pair for pair in LOOK_ALIKES if {*pair} <= {*problem.y}]
    if pairs != LOOK_ALIKES:
        pairs = most_confused(model)[: len(LOOK_ALIKES)]
    return {
        "protocol": "official",
        "settings": plain_settings(METHODS["geometric"]),
        **describe(train, test),
        "weights": model.weights_,
        "temperature": model.temperature_,
        "held_out_accuracy": float(np.mean(model.held_out_.argmax(axis=1) == model.labels_)),
        "confidence": model.predict_proba(problem.X_test).max(axis=1).round(4).tolist(),
        "whole": whole,
        "families": families,
        "radii": radii,
        "variants": {
            "equal weights": problem.right(KernelClassifier(n_learning=0)),
            "nearest neighbours": placed.right(KNeighborsClassifier(min(5, len(train)))),
            "1,024 points": sparse.right(KernelClassifier()),
            "1,024 points, in scoring only": to_text(model.predict(sparse.X_test) == sparse.truth),
        },
        "pairs": [_two_classes(pair, problem, train, test) for pair in pairs],
    }


def most_confused(model: KernelClassifier) -> list[tuple[str, str]]:
    """Rank the pairs of classes by the leave-one-out probability that each gives to the other."""
    p = softmax(model.held_out_ / model.temperature_, axis=1)
    given = np.array([p[model.labels_ == c].mean(axis=0) for c in range(p.shape[1])])
    mutual, names = given + given.T, model.classes_.tolist()
    pairs = sorted(combinations(range(len(names)), 2), key=lambda pair: -mutual[pair])
    return [(names[a], names[b]) for a, b in pairs]


def _two_classes(
    pair: tuple[str, str], problem: Problem, train: Sequence[Item], test: Sequence[Item]
) -> dict[str, Any]:
    """Train and score on the objects of two classes alone."""
    sides = [[item for item in side if item.label in pair] for side in (train, test)]
    X, X_test = (
        [x for x, item in zip(described, side, strict=True) if item.label in pair]
        for described, side in ((problem.X, train), (problem.X_test, test))
    )
    thesis = _problem(METHODS[THESIS].represent, sides[0], sides[1], "official")
    neighbors = clone(METHODS[THESIS].classifier)
    neighbors.n_neighbors = min(neighbors.n_neighbors, len(X))
    ours = thesis._replace(X=X, X_test=X_test)
    choices = {"pieces, area": FAMILIES["pieces, area"], "level sets": LEVEL_BLOCKS, "whole": None}
    right = {name: ours.right(KernelClassifier(blocks)) for name, blocks in choices.items()}
    return {
        "classes": list(pair),
        **describe(*sides),
        "right": {THESIS: thesis.right(neighbors)} | right,
    }


def _problem(features: Any, train: list[Item], test: list[Item], protocol: str) -> Problem:
    clouds = make_sides([copies(train, None), copies(test, None)], PROTOCOLS[protocol], 0)
    y, truth = ([item.label for item in side] for side in (train, test))
    _, X, X_test = make_features(features, clouds[0], clouds[1], y).value
    return Problem(X, y, X_test, truth)
