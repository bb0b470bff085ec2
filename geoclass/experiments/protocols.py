"""A protocol says how a mesh becomes a cloud, and which objects are tested. A budget, how many."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from geoclass.data.dataset import Dataset, Item
from geoclass.data.sampling import distinct_points, normalize_shape, object_rng, sample_surface
from geoclass.data.shape import Shape


@dataclass(frozen=True)
class Protocol:
    """How to make an object's cloud, and whether to use the data set's own split.

    With `balance`, objects are sampled repeatedly until each training class has so many clouds.
    A method that reads meshes is given each one whole, or as `mesh` changes it; without `faces`,
    it is given the cloud.
    """

    cloud: Callable[[Shape, np.random.Generator], np.ndarray]
    own_split: bool = True
    balance: int | None = None
    mesh: Callable[[Shape, np.random.Generator], Shape] | None = None
    faces: bool = True

    def shape(self, shape: Shape, rng: np.random.Generator) -> Shape:
        """Return the normalised shape that a method which reads meshes is given."""
        if not self.faces:
            return normalize_shape(Shape(self.cloud(shape, rng)))
        return normalize_shape(self.mesh(shape, rng) if self.mesh else shape)


@dataclass(frozen=True)
class Budget:
    """Limits on the objects of a class, on a network's points, and on its share of the epochs."""

    train_per_class: int | None = None
    test_per_class: int | None = None
    max_points: int | None = None
    epoch_share: float = 1.0

    def cuts(self, settings: Mapping[str, Any]) -> dict[str, int]:
        """Return the `epochs` and `max_points` that it allows a method with these settings."""
        allowed = {}
        if "epochs" in settings:
            allowed["epochs"] = math.ceil(settings["epochs"] * self.epoch_share)
        if "max_points" in settings and self.max_points:
            allowed["max_points"] = min(settings["max_points"], self.max_points)
        return allowed


def _vertices(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    return distinct_points(shape.vertices)


def _surface(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    return sample_surface(shape, 2048, rng)


def _rotated_surface(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    points = _surface(shape, rng)
    return Rotation.random(rng=rng).apply(points)


def _rotated_mesh(shape: Shape, rng: np.random.Generator) -> Shape:
    _surface(shape, rng)  # The next draw is then the rotation that the object's cloud gets.
    return replace(shape, vertices=Rotation.random(rng=rng).apply(shape.vertices))


def _poster_surface(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    return sample_surface(shape, 1024, rng)


PROTOCOLS = {
    "thesis": Protocol(_vertices, own_split=False, faces=False),
    "official": Protocol(_surface),
    "rotated": Protocol(_rotated_surface, mesh=_rotated_mesh),
    "poster": Protocol(_poster_surface, balance=1000),
}

BUDGETS = {
    "quick": Budget(train_per_class=60, test_per_class=20, max_points=256, epoch_share=1 / 3),
    "full": Budget(),
}


def check_choice(kind: str, name: str, table: Collection[str]) -> None:
    """Raise a ValueError, listing the choices, for a name that is not in the table."""
    if name not in table:
        raise ValueError(f"unknown {kind} {name!r}; choose from {', '.join(table)}")


def split(
    dataset: Dataset, protocol: Protocol, budget: Budget, validate: bool = False
) -> tuple[list[Item], list[Item]]:
    """Return the objects to train on and the objects to score.

    With `validate`, both come from the objects that are in no protocol's test set. No split
    depends on a run's seed, so that this stays true of every run.
    """
    train, test = hold_out_a_fifth(dataset, draw=0)
    if validate:
        train, test = hold_out_a_fifth((item for item in train if item.split == "train"), draw=1)
    elif protocol.own_split:
        train = [item for item in dataset if item.split == "train"]
        test = [item for item in dataset if item.split == "test"]
        if not test:
            raise ValueError(
                f"{dataset.name} has no test objects: put some in a folder <class>/test, "
                "or score validation objects with --validate"
            )
    if not train or not test:
        raise ValueError(
            f"{dataset.name} is too small: it splits into {len(train)} objects to train on "
            f"and {len(test)} to score"
        )
    return _at_most(train, budget.train_per_class), _at_most(test, budget.test_per_class)


def copies(items: list[Item], balance: int | None) -> dict[Item, int]:
    """Return how many clouds each object gives, for every class to have `balance` of them."""
    if balance is None:
        return dict.fromkeys(items, 1)
    return {
        item: balance // len(members) + (i < balance % len(members))
        for members in _shuffled_classes(items, draw=3)
        for i, item in enumerate(members[:balance])
    }


def hold_out_a_fifth(
    items: Iterable[Item], draw: int, at_least: int = 0
) -> tuple[list[Item], list[Item]]:
    """Return the objects kept, and a fifth of each class: `at_least` so many, but never all."""
    kept, held_out = [], []
    for members in _shuffled_classes(items, draw):
        n = min(max(round(len(members) / 5), at_least), len(members) - 1)
        held_out += members[:n]
        kept += members[n:]
    return kept, held_out


def _at_most(items: list[Item], n: int | None) -> list[Item]:
    return [item for members in _shuffled_classes(items, draw=2) for item in members[:n]]


def _shuffled_classes(items: Iterable[Item], draw: int) -> list[list[Item]]:
    """Return each class's objects, in a random order that depends on their names alone."""
    order = sorted(items, key=lambda item: (item.label, _lot(item.name, draw)))
    return [list(members) for _, members in groupby(order, key=lambda item: item.label)]


@cache
def _lot(name: str, draw: int) -> float:
    return object_rng(name, 0, 0, draw).random()
