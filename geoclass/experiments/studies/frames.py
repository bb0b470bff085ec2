"""How often is a rotated object's frame recovered, and what does each stage buy? (Chapter 21)"""

from typing import Any

import numpy as np

from geoclass.data.dataset import Dataset, Item
from geoclass.experiments.cache import make_sides
from geoclass.experiments.protocols import PROTOCOLS, Budget, split
from geoclass.features.upright import Placement, Upright, turned
from geoclass.geometry.rotations import CUBE, frame_angles, rotation_between, tilt_angles
from geoclass.geometry.standing import standing_scores
from geoclass.geometry.symmetry import principal_axes
from geoclass.models.geometric import GeometricClassifier


def measure(dataset: Dataset, budget: Budget, validate: bool, device: str) -> dict[str, Any]:
    """Stand the rotated objects up in three ways, and measure each object's errors in degrees.

    The true rotations serve for that alone. A `GeometricClassifier` is fitted after the first two
    ways; after the third, it is the method `geometric-aligned`, which has a record of its own.
    "guesses" are the classes that `Upright` guesses on its way.
    """
    train, test = split(dataset, PROTOCOLS["rotated"], budget, validate)
    (X, X_test), y = _clouds("rotated", train, test), [item.label for item in train]
    truth = np.array(list(map(rotation_between, X_test, *_clouds("official", test))))
    upright = Upright()
    fitted, placed = upright.fit_place(X, y), upright.place(X_test)
    known, found = _ways(X, fitted), _ways(X_test, placed)
    ways = {
        way: {
            "axes": frame_angles(R, truth).round(1).tolist(),
            "up": tilt_angles(R, truth).round(1).tolist(),
        }
        for way, R in found.items()
    }
    for way in list(ways)[:2]:
        classifier = GeometricClassifier().fit(turned(X, known[way]), y)
        ways[way]["predictions"] = classifier.predict(turned(X_test, found[way])).tolist()
    return {
        "settings": upright.get_params(),
        "objects": {"all": len(dataset), "train": len(train), "scored": len(test)},
        "names": [item.name for item in test],
        "labels": [item.label for item in test],
        "guesses": placed.guesses.tolist(),
        "ways": ways,
    }


def _clouds(protocol: str, *sides: list[Item]) -> list[list[np.ndarray]]:
    made = make_sides([dict.fromkeys(side, 1) for side in sides], PROTOCOLS[protocol], 0)
    return [side.value for side in made]


def _ways(X: list[np.ndarray], placement: Placement) -> dict[str, np.ndarray]:
    def by_principal_axes(cloud: np.ndarray) -> np.ndarray:
        R = principal_axes(cloud)
        return CUBE[standing_scores(cloud @ R.T).argmax()] @ R

    return {
        "principal axes, rule": np.array([by_principal_axes(cloud) for cloud in X]),
        "frame, rule": placement.by_rule,
        "frame, rule, class": placement.rotations,
    }
