"""One method under one protocol, from the meshes to a record."""

import time
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from geoclass.data.dataset import Dataset
from geoclass.experiments.cache import make_features, make_sides
from geoclass.experiments.planning import check_choices, plan
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, copies, split
from geoclass.experiments.records import FORMAT, Record, outcomes
from geoclass.experiments.scores import score
from geoclass.progress import on_workers


def run(
    dataset: Dataset,
    method: str,
    protocol: str = "thesis",
    budget: str = "quick",
    *,
    seed: int = 0,
    device: str = "auto",
    validate: bool = False,
    settings: dict[str, Any] | None = None,
    n_jobs: int | None = None,
) -> Record:
    """Fit a method of the table, score it, and return the record.

    With `validate`, no protocol's test objects are touched, and `settings` may change the method.
    `n_jobs` workers serve: by default as many as `joblib.parallel_config` says, else one a core.
    """
    check_choices(method, protocol, budget, seed)
    if settings and not validate:
        raise ValueError(
            "other settings can be tried in a validation run only, not on the test set"
        )
    chosen, conditions = plan(dataset, method, budget, seed, device, settings)

    train, test = split(dataset, PROTOCOLS[protocol], BUDGETS[budget], validate)
    train_copies = copies(train, PROTOCOLS[protocol].balance)
    y = [item.label for item, n in train_copies.items() for _ in range(n)]
    truth = [item.label for item in test]

    with on_workers(n_jobs):
        sides = [train_copies, copies(test, None)]
        train_clouds, test_clouds = make_sides(sides, PROTOCOLS[protocol], seed, chosen.read)
        seconds = {"clouds": train_clouds.seconds + test_clouds.seconds}
        learned, X, X_test = {}, train_clouds.value, test_clouds.value
        if chosen.represent:
            features = make_features(chosen.represent, train_clouds, test_clouds, y)
            (learned, X, X_test), seconds["represent"] = features.value, features.seconds

        classifier, start = chosen.classifier, time.perf_counter()
        if validate and has_fit_parameter(classifier, "validation"):
            classifier.fit(X, y, validation=(X_test, truth))
        else:
            classifier.fit(X, y)
        seconds["fit"], start = time.perf_counter() - start, time.perf_counter()
        predicted = [str(label) for label in classifier.predict(X_test)]
        seconds["predict"] = time.perf_counter() - start
    curve = getattr(classifier, "curve_", [])
    if curve:  # The epochs' own times hold for a resumed run too.
        epochs = [entry["seconds"] for entry in curve]
        seconds |= {"fit": sum(epochs), "epoch": float(np.median(epochs))}

    names = [item.name for item in test]
    answers = {
        "labels": dict(sorted(zip(names, truth, strict=True))),
        "predictions": dict(sorted(zip(names, predicted, strict=True))),
    }
    return {
        "format": FORMAT,
        "method": method,
        "data": dataset.name,
        "protocol": protocol,
        "scored_on": "validation" if validate else "test",
        **conditions,
        "scores": score(*outcomes(answers)),
        "points": {}
        if chosen.read
        else _points(train_clouds.value, X, chosen.settings.get("max_points")),
        "seconds": seconds,
        "learned": learned,
        "objects": {"all": len(dataset), "train": len(train_copies), "scored": len(test)},
        "training_clouds": len(y),
        "curve": curve,
        **answers,
    }


def _points(clouds: list[np.ndarray], X: Any, max_points: int | None) -> dict[str, float]:
    """Mean points in a training cloud: as given, as kept by a selection, as used by a network."""
    sizes = {"given": [len(cloud) for cloud in clouds]}
    if np.shape(X[0])[1:] == (3,):
        sizes["kept"] = [len(cloud) for cloud in X]
        sizes["used"] = [min(n, max_points or n) for n in sizes["kept"]]
    return {name: float(np.mean(values)) for name, values in sizes.items()}
