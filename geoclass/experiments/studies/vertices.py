"""Whether few vertices cause errors, and what sampling the surface changes (Chapter 19).

The objects and the split are those of the `thesis` protocol. Each object is given as its vertices
or as 2,048 surface points, and either whole or after the thesis's selection by 2D curvature.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from geoclass.data.dataset import Dataset
from geoclass.experiments.cache import make_features, make_sides
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.protocols import PROTOCOLS, Budget, copies, split
from geoclass.experiments.repeats import SEEDS, SMALL, describe, repeat, within

SOURCES = {"vertices": "thesis", "surface": "official"}  # The protocol that makes each cloud.
SELECTION = METHODS["alpha-curvature-2d"].represent
CLASSIFIER = clone(SMALL).set_params(max_points=256)


def measure(dataset: Dataset, budget: Budget, validate: bool, device: str) -> dict[str, Any]:
    """Return the record's contents. ``runs[source]["whole" or "selected"]`` is from `repeat`."""
    train, test = split(dataset, PROTOCOLS["thesis"], budget, validate)
    classifier = within(budget, CLASSIFIER, device)
    runs, sizes = {}, {}
    for source, protocol in SOURCES.items():
        known, new = make_sides([copies(train, None), copies(test, None)], PROTOCOLS[protocol], 0)
        _, X, X_test = make_features(SELECTION, known, new, [item.label for item in train]).value
        runs[source] = {
            "whole": repeat(classifier, known.value, train, new.value, test),
            "selected": repeat(classifier, X, train, X_test, test),
        }
        sizes[source] = [len(cloud) for cloud in new.value]
    return {
        "protocol": "thesis",
        "settings": plain_settings(Method("", SELECTION, classifier)),
        "seeds": list(SEEDS),
        **describe(train, test),
        "vertices": sizes["vertices"],
        "runs": runs,
    }


def quarters(counts: ArrayLike, labels: ArrayLike | None = None) -> np.ndarray:
    """Return each object's quarter by its count, from 0 for the smallest counts to 3.

    Given `labels`, an object is ranked within its own class, so that every quarter has about the
    same mixture of classes. Equal counts share a quarter.

    >>> quarters([1, 2, 3, 4, 50, 60, 70, 80]).tolist()
    [0, 0, 1, 1, 2, 2, 3, 3]
    >>> quarters([1, 2, 3, 4, 50, 60, 70, 80], list("aaaabbbb")).tolist()
    [0, 1, 2, 3, 0, 1, 2, 3]
    """
    series = pd.Series(np.asarray(counts))
    groups = series.groupby(np.zeros(len(series)) if labels is None else np.asarray(labels))
    return (4 * (groups.rank() - 0.5) // groups.transform("size")).to_numpy(dtype=int)
