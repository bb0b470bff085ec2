"""Accuracy against the number of points kept, for four geometric rules and two controls.

An object keeps the same k of its 2,048 surface points throughout training and scoring.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from geoclass.data.dataset import Dataset, Item
from geoclass.data.sampling import object_rng
from geoclass.experiments.cache import cached, make_clouds
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.protocols import PROTOCOLS, Budget, copies, split
from geoclass.experiments.repeats import SEEDS, SMALL, describe, repeat, within
from geoclass.features.orders import RULES, point_orders
from geoclass.progress import parallel_map, progress
from geoclass.storage import content_key

SIZES = (16, 64, 256, 1024)
# The rules take their settings from the table of methods.
SHAPING = {k: METHODS["alpha-curvature-2d"].settings[k] for k in ("radius", "n_levels", "keep")}

Orders = dict[str, np.ndarray]


def measure(dataset: Dataset, budget: Budget, validate: bool, device: str) -> dict[str, Any]:
    """Return the record's contents. ``runs[rule][size]`` is what `repeat` returns."""
    train, test = split(dataset, PROTOCOLS["official"], budget, validate)
    classifier = within(budget, SMALL, device)
    sizes = [k for k in SIZES if k <= classifier.max_points]
    both = ordered_clouds(train + test, max(sizes))
    sides = both[: len(train)], both[len(train) :]
    runs: dict[str, dict[str, Any]] = {rule: {} for rule in RULES}
    for k, rule in progress([(k, rule) for k in sizes for rule in RULES], "selections"):
        X, X_test = (np.array([S[o[rule][:k]] for S, o in side], np.float32) for side in sides)
        runs[rule][str(k)] = repeat(classifier, X, train, X_test, test)
    return {
        "protocol": "official",
        "settings": plain_settings(Method("", None, classifier)) | SHAPING,
        "seeds": list(SEEDS),
        "sizes": sizes,
        **describe(train, test),
        "runs": runs,
    }


def ordered_clouds(items: Sequence[Item], k: int) -> list[tuple[np.ndarray, Orders]]:
    """Return each object's cloud under `official`, with each rule's first k points in it."""
    clouds = make_clouds(copies(list(items), None), PROTOCOLS["official"], seed=0)
    tasks = [(item.name, cloud) for item, cloud in zip(items, clouds.value, strict=True)]
    parts = ("geometry/", "features/", "experiments/studies/selections")
    key = content_key((clouds.key, k, SHAPING), point_orders, parts)
    orders = cached(key, lambda: parallel_map(partial(_orders, k), tasks, "ordering")).value
    return list(zip(clouds.value, orders, strict=True))


def _orders(k: int, task: tuple[str, np.ndarray]) -> Orders:
    name, cloud = task
    orders = point_orders(cloud, k, object_rng(name, 0, 1), **SHAPING)
    return {rule: order.astype(np.int16) for rule, order in orders.items()}
