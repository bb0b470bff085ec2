"""Data for the chapters to learn from and to be scored on, with no test object in it."""

from typing import Any, NamedTuple

import numpy as np

from geoclass.data.dataset import Dataset, Item
from geoclass.experiments.cache import make_sides
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, check_choice, split
from geoclass.features.base import MeshTransformer


class Clouds(NamedTuple):
    """Objects, their normalised (n, 3) clouds, and their classes as an array of strings."""

    items: list[Item]
    clouds: list[np.ndarray]
    labels: np.ndarray


class Examples(NamedTuple):
    """Objects, what a transformer made of their meshes, and their classes."""

    items: list[Item]
    inputs: list[Any]
    labels: np.ndarray


def practice_items(dataset: Dataset) -> tuple[list[Item], list[Item]]:
    """Return up to 60 training and 20 validation objects a class, all in no protocol's test set.

    >>> from geoclass import load_dataset
    >>> training, validation = practice_items(load_dataset("furniture"))
    >>> {item.split for item in training + validation}
    {'train'}
    """
    return split(dataset, PROTOCOLS["official"], BUDGETS["quick"], validate=True)


def practice_clouds(dataset: Dataset, protocol: str = "official") -> tuple[Clouds, Clouds]:
    """Return the same objects as clouds: 2,048 surface points, or under `thesis` the vertices."""
    training, validation = (Clouds(*side) for side in _read(dataset, protocol))
    return training, validation


def practice_meshes(
    dataset: Dataset, read: MeshTransformer, protocol: str = "official"
) -> tuple[Examples, Examples]:
    """Return the same objects as `read` represents their normalised meshes."""
    training, validation = _read(dataset, protocol, read)
    return training, validation


def _read(dataset: Dataset, protocol: str, read: MeshTransformer | None = None) -> list[Examples]:
    check_choice("protocol", protocol, PROTOCOLS)
    sides = practice_items(dataset)
    made = make_sides([dict.fromkeys(items, 1) for items in sides], PROTOCOLS[protocol], 0, read)
    return [
        Examples(items, inputs.value, np.array([item.label for item in items]))
        for items, inputs in zip(sides, made, strict=True)
    ]
