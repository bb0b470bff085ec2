"""How much of a PointNet's critical set each rule's first k points hold (Chapter 19).

A point's importance is weighed in three ways: `all` is 1 on the critical set C_S, `last` is 1 on
the winners of the last pool alone, and `channels` counts the channels that it wins there. The
same network before training is a second control, beside chance.
"""

import copy
import math
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from torch import nn

from geoclass.data.dataset import Dataset
from geoclass.data.download import cache_dir
from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import normalize, sample_surface
from geoclass.experiments.cache import make_sides
from geoclass.experiments.methods import Method, pointnet
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.protocols import PROTOCOLS, Budget, copies, split
from geoclass.experiments.repeats import describe, to_text, within
from geoclass.experiments.studies.selections import SHAPING, SIZES, Orders, ordered_clouds
from geoclass.features.orders import RULES
from geoclass.models.critical import point_features
from geoclass.progress import progress

# The table's recipe, for a fifth of its epochs: three to five minutes on one core.
BRIEF_POINTNET = pointnet().set_params(epochs=6)
PER_CLASS = 20  # The objects of a class that are scored, at the full budget.
WEIGHINGS = ("all", "last", "channels")


def measure(dataset: Dataset, budget: Budget, validate: bool, device: str) -> dict[str, Any]:
    """Return the record's contents.

    ``weights[network][weighing]`` is what `tally` returns. ``right[rule][size]`` holds the trained
    network's outcomes when it is shown those points alone, and ``chair`` lists, for each weighing,
    the points of `chair_cloud` that count, each as many times as it counts.
    """
    per_class = math.ceil(PER_CLASS * budget.epoch_share)
    budget = replace(budget, test_per_class=min(per_class, budget.test_per_class or per_class))
    train, test = split(dataset, PROTOCOLS["official"], budget, validate)
    X = make_sides([copies(train, None), copies(test, None)], PROTOCOLS["official"], 0)[0].value
    y, truth = [item.label for item in train], [item.label for item in test]

    trained = within(budget, BRIEF_POINTNET, device)
    # With a rate of zero no weight moves, but batch norm learns the scale of its inputs.
    untrained = clone(trained).set_params(learning_rate=0.0, epochs=1, max_points=64).fit(X, y)
    trained.set_params(checkpoints=cache_dir() / "checkpoints").fit(X, y)
    networks = {
        name: copy.deepcopy(classifier.network_).cpu().double()
        for name, classifier in (("trained", trained), ("untrained", untrained))
    }

    scored = ordered_clouds(test, max(SIZES))
    weights = {}
    for name, network in networks.items():
        each = [importance(network, S) for S, _ in progress(scored, name)]
        weights[name] = {w: tally([e[w] for e in each], [o for _, o in scored]) for w in WEIGHINGS}

    def outcomes(rule: str, k: int) -> str:
        return to_text(trained.predict([S[orders[rule][:k]] for S, orders in scored]) == truth)

    on_chair = importance(networks["trained"], chair_cloud())
    return {
        "protocol": "official",
        "settings": plain_settings(Method("", None, trained)) | SHAPING,
        "seconds": sum(entry["seconds"] for entry in trained.curve_),
        "points": len(X[0]),
        "sizes": list(SIZES),
        **describe(train, test),
        "weights": weights,
        "right": {rule: {str(k): outcomes(rule, k) for k in SIZES} for rule in RULES},
        "chair": {w: np.repeat(np.arange(len(v)), v).tolist() for w, v in on_chair.items()},
    }


def chair_cloud() -> np.ndarray:
    """Return the 2,048 points of the running chair to which a record's ``chair`` refers."""
    return normalize(sample_surface(running_chair(), 2048, seed=0))


def importance(network: nn.Module, cloud: np.ndarray) -> dict[str, np.ndarray]:
    """Return each point's weight, (n,) int, under each of the `WEIGHINGS`.

    A channel on which the whole cloud ties has no winner.
    """
    wins = [
        np.bincount(H.argmax(axis=0)[np.ptp(H, axis=0) > 1e-9], minlength=len(H))
        for H in point_features(network, cloud)
    ]
    return {"all": np.sign(sum(wins)), "last": np.sign(wins[-1]), "channels": wins[-1]}


def tally(weights: list[np.ndarray], orders: list[Orders]) -> dict[str, Any]:
    """Return each cloud's `total` weight, and as ``held[rule][size]`` that of its first points."""
    pairs = list(zip(weights, orders, strict=True))
    return {
        "total": [int(w.sum()) for w in weights],
        "held": {
            rule: {str(k): [int(w[order[rule][:k]].sum()) for w, order in pairs] for k in SIZES}
            for rule in RULES
        },
    }


def enrichment(
    record: dict[str, Any], network: str, weighing: str, rule: str, k: int
) -> np.ndarray:
    """Return, for each object, the weight of a rule's k points over that expected of k at random.

    Each of n points is among k random ones with probability k / n, so chance gives 1 on average.
    """
    weights = record["weights"][network][weighing]
    by_chance = np.array(weights["total"]) * k / record["points"]
    return weights["held"][rule][str(k)] / by_chance
