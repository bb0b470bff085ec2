"""Fit a method to a data set, calibrate it on held-out objects, and score it (Chapter 23)."""

from collections import Counter
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn.base import clone

from geoclass.data.dataset import Dataset, Item
from geoclass.data.download import ARCHIVES, TERMS
from geoclass.data.sampling import normalize, object_rng
from geoclass.data.shape import Shape
from geoclass.experiments.cache import naming, read_each
from geoclass.experiments.confidence import Evidence, calibration_error, held_out_temperature
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.planning import (
    check_choices,
    device_for,
    plain_settings,
    resumable,
    seeded,
)
from geoclass.experiments.poses import POSES, UPS, Pose, rotate
from geoclass.experiments.protocols import check_choice, hold_out_a_fifth
from geoclass.experiments.scores import score
from geoclass.experiments.trained import Model, subject_of
from geoclass.progress import on_workers, parallel_map, progress

N_POINTS = 2048  # As under the official protocol.


def train_model(
    dataset: Dataset,
    method: str = "geometric",
    *,
    seed: int = 0,
    up: str = "z",
    turns: bool = True,
    device: str = "auto",
    settings: dict[str, Any] | None = None,
    n_jobs: int | None = None,
) -> Model:
    """Fit a method of the table to the training objects, in whose files the axis `up` is up.

    A first fit leaves out a fifth of each class, and is calibrated on that fifth. The model is then
    fitted to all the training objects. `model.about` has its scores on the test objects, or if
    there are none the first fit's on the fifth. Without `turns`, it will try no other poses.
    What is read and each epoch of a network are kept in the cache, so an interrupted call resumes.
    """
    check_choices(method, "official", "full", seed)
    check_choice("up", up, UPS)
    chosen = seeded(METHODS[method], seed, device_for(METHODS[method], device))
    chosen = chosen.with_settings(**(settings or {}))
    train, test = ([item for item in dataset if item.split == s] for s in ("train", "test"))
    kept, held_out = _hold_out(dataset, train)

    with on_workers(n_jobs):
        [made] = read_each(partial(_input_of, chosen.read, up, seed), dict.fromkeys(dataset))
        inputs = dict(zip(dataset, made.value, strict=True))
        sizes = [0 if chosen.read else len(inputs[item]) for item in train]
        blank = Model(chosen.read, None, None, max(sizes) or N_POINTS, up, turns)

        def examine(model: Model, items: list[Item]) -> dict[str, list[Evidence]]:
            tasks = [(item, None if chosen.read else inputs[item]) for item in items]
            look = partial(_examine, model, seed)
            if model.is_network:
                seen = [look(task) for task in progress(tasks, "scoring")]
            else:
                seen = parallel_map(look, tasks, "scoring")
            return {case: [one[case] for one in seen] for case in seen[0]}

        first = _fit(blank, chosen, {item: inputs[item] for item in kept})
        seen = examine(first, held_out)
        model = _fit(blank, chosen, {item: inputs[item] for item in train})
        labels = np.searchsorted(model.classes, [item.label for item in held_out])
        for case in ("auto", "known"):
            _, scores, familiarities = zip(*(e.best() for e in seen[case]), strict=True)
            model.temperatures[case] = held_out_temperature(np.array(scores), labels)
            model.familiarities[case] = np.sort(familiarities)
        seen = examine(model, test) if test else seen

    model.about = {
        "method": method,
        "settings": plain_settings(chosen),
        "seed": seed,
        "data": dataset.name,
        "fingerprint": dataset.fingerprint,
        "terms": TERMS if dataset.name in ARCHIVES else None,
        "objects": dict(Counter(item.label for item in train)),
        "fewest_points": min(sizes),
        "versions": {n: version(n) for n in ("geoclass", "numpy", "scikit-learn", "torch")},
        "scored_on": "test" if test else "held-out",
        "scored": len(test or held_out),
        "scores": {case: _score(model, case, seen[case], test or held_out) for case in seen},
    }
    return model


def _hold_out(dataset: Dataset, train: list[Item]) -> tuple[list[Item], list[Item]]:
    """Set a fifth of each class aside, or say why these objects cannot be trained on."""
    if len(dataset.classes) < 2:
        raise ValueError(
            f"{dataset.name} has the one class {dataset.classes[0]!r}; "
            "training needs two or more, each in a folder of its own"
        )
    if untaught := set(dataset.classes) - {item.label for item in train}:
        raise ValueError(f"the class {min(untaught)!r} has no training objects")
    kept, held_out = hold_out_a_fifth(train, draw=0, at_least=1)
    if not held_out:
        raise ValueError(f"{dataset.name} is too small: with one object a class, none is to spare")
    return kept, held_out


def _standing(read: Any, up: str, seed: int, shape: Shape, name: str) -> Any:
    return rotate(subject_of(shape, read, N_POINTS, object_rng(name, seed)), Pose(up).matrix)


def _input_of(read: Any, up: str, seed: int, shape: Shape, name: str, _: None) -> Any:
    subject = _standing(read, up, seed, shape, name)
    return subject if read is None else read.transform_one(subject)


def _fit(blank: Model, method: Method, inputs: dict[Item, Any]) -> Model:
    X, y = list(inputs.values()), [item.label for item in inputs]
    represent = None if method.represent is None else clone(method.represent)
    with naming(list(inputs)):
        X = X if represent is None else represent.fit_transform(X, y)
    classifier = resumable(method).classifier.fit(X, y)
    own = method.classifier.get_params()  # A model file must not hold a path on this machine.
    classifier.set_params(**{k: v for k, v in own.items() if k.endswith("checkpoints")})
    return replace(blank, represent=represent, classifier=classifier)


def _examine(model: Model, seed: int, task: tuple[Item, Any]) -> dict[str, Evidence]:
    """Put an object, or its cloud, in a random pose, and gather the evidence that `classify` would.

    Under ``"auto"`` nothing is known of the pose, under ``"known"`` its up, and under ``"given"``
    all of it.
    """
    item, subject = task
    if model.read:
        subject = _standing(model.read, model.up, seed, item.load(), item.name)
    elif len(subject) > model.n_points:
        subject = normalize(subject[: model.n_points])
    poses = list(POSES) if model.turns else [Pose("z")]
    true = poses[object_rng(item.name, seed, 1).integers(len(poses))]
    with naming([item]):
        scores, familiarity = model.evidence(rotate(subject, true.matrix.T), poses)
    allowed = {
        "auto": [True] * len(poses),
        "known": [pose.up == true.up for pose in poses],
        "given": [pose == true for pose in poses],
    }
    return {case: Evidence(scores[rows], familiarity[rows]) for case, rows in allowed.items()}


def _score(model: Model, case: str, seen: list[Evidence], items: list[Item]) -> dict[str, Any]:
    scores = np.array([evidence.best()[1] for evidence in seen])
    truth = np.array([item.label for item in items])
    predicted = np.array(model.classes)[scores.argmax(axis=1)]
    is_right = predicted == truth
    result = score(truth.tolist(), predicted.tolist())
    # Resampling would call eight right answers out of eight a certainty.
    ends = binomtest(int(is_right.sum()), len(is_right)).proportion_ci(method="wilson")
    result["accuracy_interval"] = [float(end) for end in ends]
    result["class_accuracies"] = {
        str(c): is_right[truth == c].mean().item() for c in np.unique(truth)
    }
    if case in model.temperatures:
        confidence = softmax(scores / model.temperatures[case], axis=1).max(axis=1)
        result["calibration_error"] = calibration_error(confidence, is_right)
    return result
