"""Progress bars and the parallel map, in one place."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

T = TypeVar("T")
U = TypeVar("U")


def progress(steps: Iterable[T], description: str, total: int | None = None) -> tqdm:
    """Iterate with a bar that appears only when the work takes more than two seconds."""
    return tqdm(steps, description, total, leave=False, delay=2, mininterval=0.5)


def parallel_map(function: Callable[[T], U], inputs: Sequence[T], description: str) -> list[U]:
    """Return ``[function(x) for x in inputs]``, on the workers of `joblib.parallel_config`."""
    results = Parallel(return_as="generator")(delayed(function)(x) for x in inputs)
    return list(progress(results, description, len(inputs)))
