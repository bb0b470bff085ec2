"""Derived clouds and features, kept on disk under a key of content, settings and code."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from sklearn.base import clone

from geoclass.data.dataset import Item
from geoclass.data.sampling import normalize, object_rng
from geoclass.data.shape import Shape
from geoclass.digests import digest
from geoclass.experiments.packs import keep, recall
from geoclass.experiments.protocols import Protocol
from geoclass.features.base import MeshTransformer
from geoclass.progress import parallel_results
from geoclass.storage import content_key

SAVE_EVERY = 2.0  # Seconds, while objects are being read.


class Derived(NamedTuple):
    """A stage's result, the key that it is kept under, and the time that computing it took.

    A list of clouds also has the object that each came from, in `items`.
    """

    value: Any
    key: str
    seconds: float
    items: Sequence[Item] = ()


def cached(key: str, compute: Callable[[], Any]) -> Derived:
    """Return what is kept under the key, computing it the first time."""
    if not (kept := recall(key, ["value"])):
        start = time.perf_counter()
        keep(key, kept := {"value": (compute(), time.perf_counter() - start)})
    value, seconds = kept["value"]
    return Derived(value, key, seconds)


def read_each(make: Callable[[Shape, str, Any], Any], *sides: Mapping[Item, Any]) -> list[Derived]:
    """Return, for each side, the list of ``make(shape, name, side[item])`` for its objects.

    Each object's result is kept by itself. If some cannot be used, the others are still made and
    kept, and one ValueError names them all.
    """
    key = content_key(None, make, ("data/", "experiments/cache"))
    listed = [[(_entry(*task), task) for task in side.items()] for side in sides]
    tasks = {entry: task for side in listed for entry, task in side}
    _refuse([error for item, _ in tasks.values() if (error := _change_in(item))], len(tasks))
    kept, errors = recall(key, tasks), []
    missing = {entry: task for entry, task in tasks.items() if entry not in kept}
    results = parallel_results(partial(_made_or_error, make), list(missing.values()), "reading")
    new: dict[str, Any] = {}
    saved = last = time.perf_counter()
    try:
        for entry, result in zip(missing, results if missing else (), strict=True):
            now = time.perf_counter()
            if isinstance(result, ValueError):
                errors.append(result)
            else:
                new[entry] = kept[entry] = result, now - last
            if new and now - saved > SAVE_EVERY:
                keep(key, new)
                new, saved = {}, time.perf_counter()
            last = now
    finally:
        results.close()
        if new:
            keep(key, new)
    _refuse(errors, len(tasks))
    return [
        Derived([kept[e][0] for e in side], digest((key, side)), sum(kept[e][1] for e in side))
        for side in ([entry for entry, _ in side] for side in listed)
    ]


def make_clouds(
    copies: dict[Item, int], protocol: Protocol, seed: int, read: MeshTransformer | None = None
) -> Derived:
    """Return a list of normalised clouds: so many for each object, in order.

    With `read`, the list holds what that makes of each mesh instead.
    """
    return make_sides([copies], protocol, seed, read)[0]


def make_sides(
    sides: list[dict[Item, int]], protocol: Protocol, seed: int, read: MeshTransformer | None = None
) -> list[Derived]:
    """Do as `make_clouds` does for each side of a split, and name the bad files of all at once."""
    made = read_each(partial(_clouds_of, protocol, seed, read), *sides)
    return [
        each._replace(
            value=[x for clouds in each.value for x in clouds],
            items=[item for item, n in side.items() for _ in range(n)],
        )
        for each, side in zip(made, sides, strict=True)
    ]


def make_features(transformer: Any, train: Derived, test: Derived, labels: list[str]) -> Derived:
    """Fit the transformer to the training clouds; return what it learned and both transforms."""
    parts = ("data/sampling", "geometry/", "features/", "experiments/cache")
    key = content_key(repr((train.key, test.key, labels)), transformer, parts)

    def compute() -> tuple[Any, Any, Any]:
        fitted = clone(transformer)
        with naming(train.items):
            X = fitted.fit_transform(train.value, labels)
        learned = {k: v for k, v in vars(fitted).items() if k[-1] == "_" and isinstance(v, float)}
        with naming(test.items):
            return learned, X, fitted.transform(test.value)

    return cached(key, compute)


@contextmanager
def naming(items: Sequence[Item]) -> Iterator[None]:
    """Name the object in a ValueError from a transformer that is given one input for each."""
    try:
        yield
    except ValueError as error:
        i, n = (0, 1) if len(items) == 1 else getattr(error, "place", (0, -1))
        if n != len(items):
            raise
        raise ValueError(f"{_where(items[i])}: {error}") from error


def _where(item: Item) -> str:
    return str(item.file.path) if item.file else f"{item.name} of class {item.label}"


def _entry(item: Item, argument: Any) -> str:
    """Name an object's result. A `load` of the reader's counts too, since it may change a shape."""
    module = str(getattr(getattr(item.load, "func", item.load), "__module__", ""))
    load = None if module.startswith("geoclass.data.") else item.load
    return digest((item.name, item.digest, argument, load))


def _change_in(item: Item) -> ValueError | None:
    if item.file and item.file.has_changed():
        return ValueError(f"{item.file.path} has changed or gone: load the data set again")
    return None


def _made_or_error(make: Callable[[Shape, str, Any], Any], task: tuple[Item, Any]) -> Any:
    item, argument = task
    try:
        shape = item.load()
    except ValueError as error:
        return ValueError(str(error) if item.file else f"{item.name}: {error}")
    try:
        return _change_in(item) or make(shape, item.name, argument)
    except ValueError as error:
        return ValueError(f"{_where(item)}: {error}")


def _refuse(errors: list[ValueError], total: int) -> None:
    if len(errors) == 1:
        raise errors[0]
    if len(errors) == total > 10:  # The cause is then no one file's.
        raise ValueError(f"none of the {total} files can be used; for example, {errors[0]}")
    if errors:
        summary = f"{len(errors)} of the {total} files cannot be used:"
        raise ValueError("\n  ".join([summary, *sorted(map(str, errors))]))


def _clouds_of(
    protocol: Protocol, seed: int, read: MeshTransformer | None, shape: Shape, name: str, n: int
) -> list[Any]:
    rng = object_rng(name, seed)
    if read:
        return [read.transform_one(protocol.shape(shape, rng))] * n
    return [normalize(protocol.cloud(shape, rng)) for _ in range(n)]
