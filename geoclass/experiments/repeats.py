"""Training a small network with several seeds, and intervals that count the seeds (Chapter 19).

In a record, one run's outcomes are a string with a 1 for each object that it named rightly.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from geoclass.data.dataset import Item
from geoclass.data.download import cache_dir
from geoclass.experiments.cache import cached
from geoclass.experiments.protocols import Budget
from geoclass.experiments.scores import RESAMPLES, interval, resampled_mean
from geoclass.models.classifier import NetworkClassifier
from geoclass.models.small_pointnet import SmallPointNet
from geoclass.storage import content_key

SEEDS = (0, 1, 2)
# Chosen on ModelNet10's validation objects, each given as 64 random points.
SMALL = NetworkClassifier(
    SmallPointNet,
    epochs=15,
    learning_rate=0.01,
    label_smoothing=0.2,
    balanced=True,
    stretch=0.1,
    shift=0.02,
)


def within(budget: Budget, classifier: NetworkClassifier, device: str) -> NetworkClassifier:
    """Return a copy of the classifier for this device, cut to the budget's epochs and points."""
    return clone(classifier).set_params(device=device, **budget.cuts(classifier.get_params()))


def repeat(
    classifier: NetworkClassifier, X: Any, train: Sequence[Item], X_test: Any, test: Sequence[Item]
) -> dict[str, list[Any]]:
    """Train once with each seed. Return each run's outcomes, `right`, and its `seconds`.

    Every run is kept in the cache, and one that is interrupted resumes from its last epoch.
    """
    y, truth = [item.label for item in train], [item.label for item in test]
    key = content_key((X, y, X_test, truth), classifier, ("models/", "experiments/repeats"))

    def run(seed: int) -> tuple[str, float]:
        model = clone(classifier).set_params(seed=seed, checkpoints=cache_dir() / "checkpoints")
        right = to_text(model.fit(X, y).predict(X_test) == truth)
        return right, round(sum(entry["seconds"] for entry in model.curve_), 1)

    runs = [cached(f"{key} {seed}", partial(run, seed)).value for seed in SEEDS]
    return {"right": [right for right, _ in runs], "seconds": [seconds for _, seconds in runs]}


def describe(train: Sequence[Item], test: Sequence[Item]) -> dict[str, Any]:
    """Return what a record says of its objects: counts, and the scored ones' names and classes."""
    return {
        "objects": {"train": len(train), "scored": len(test)},
        "names": [item.name for item in test],
        "labels": [item.label for item in test],
    }


def to_text(right: Iterable[bool]) -> str:
    """Write one run's outcomes as a record holds them."""
    return "".join("01"[bool(outcome)] for outcome in right)


def to_table(runs: str | Sequence[str]) -> np.ndarray:
    """Read the outcomes of m runs on n objects, as an (m, n) array of zeros and ones.

    >>> to_table([to_text([True, False, True]), "001"]).tolist()
    [[1, 0, 1], [0, 0, 1]]
    >>> to_table("001").tolist()  # One run needs no list.
    [[0, 0, 1]]
    """
    runs = [runs] if isinstance(runs, str) else runs
    return np.array([[int(outcome) for outcome in run] for run in runs])


def resampled_runs(table: ArrayLike) -> np.ndarray:
    """Return the mean of an (m seeds, n objects) table in 2,000 redraws of both its axes.

    The draws depend on the table's shape alone, so those of two tables are paired. With one seed
    this is `resampled_mean`.

    >>> interval(resampled_runs([[1, 1, 1, 1], [0, 0, 0, 0]]))  # Here only the seed matters.
    [0.0, 1.0]
    """
    table = np.asarray(table, dtype=float)
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"expected a table of shape (seeds, objects), not {table.shape}")
    m = len(table)
    times_drawn = np.random.default_rng(1).multinomial(m, np.full(m, 1 / m), RESAMPLES)
    return np.vecdot(times_drawn, resampled_mean(table.T)) / m


def estimate(table: ArrayLike) -> tuple[float, float, float]:
    """Return the mean of a (seeds, objects) table, or of one row, and the ends of its interval.

    Of the difference of two methods' tables, that is the paired 95% interval.

    >>> estimate([True] * 90 + [False] * 10)
    (0.9, 0.84, 0.95)
    """
    table = np.atleast_2d(table)
    low, high = interval(resampled_runs(table))
    return float(table.mean()), low, high
