"""Progress bars and the parallel map, in one place."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor
from typing import Any

from joblib import Parallel, delayed, parallel_config
from joblib.parallel import LokyBackend, MultiprocessingBackend, get_active_backend
from tqdm import tqdm

from geoclass.workers import Task, last_edit, one_thread, serve


def progress[T](steps: Iterable[T], description: str, total: int | None = None) -> tqdm:
    """Iterate with a bar that appears only when the work takes more than two seconds."""
    return tqdm(steps, description, total, leave=False, delay=2, mininterval=0.5)


def n_workers(n_jobs: int | None = None) -> int:
    """Return `n_jobs` if given, else that of the reader's `joblib.parallel_config`, else −1."""
    return n_jobs or get_active_backend()[1] or -1


def on_workers(n_jobs: int | None = None) -> parallel_config:
    """Return a context in which `parallel_map` has `n_workers`: by default, one for each core."""
    return parallel_config(n_jobs=n_workers(n_jobs))


def parallel_map[T, U](
    function: Callable[[T], U], inputs: Sequence[T], description: str
) -> list[U]:
    """Return ``[function(x) for x in inputs]``, on the workers of `joblib.parallel_config`."""
    return list(parallel_results(function, inputs, description))


def parallel_results[T, U](
    function: Callable[[T], U], inputs: Sequence[T], description: str
) -> Generator[U, None, None]:
    """Yield the results of `parallel_map` as they come, in order."""
    backend, n_jobs = get_active_backend()
    # Without this, a worker would get a large array as a read-only file.
    options: dict[str, Any] = {"max_nbytes": None}
    if backend.supports_return_generator:
        options["return_as"] = "generator"
    starts_processes = isinstance(backend, LokyBackend | MultiprocessingBackend)
    if starts_processes and n_jobs not in (None, 1) and "initializer" not in backend.backend_kwargs:
        options |= {"initializer": serve, "initargs": (os.getpid(), last_edit())}
    task = delayed(Task(function))
    try:
        with one_thread():  # Threads may share one limit, which none of them must lift.
            results = Parallel(**options)(task((x, i, len(inputs))) for i, x in enumerate(inputs))
            yield from progress(results, description, len(inputs))
    except BrokenExecutor as error:
        cause = "perhaps for lack of memory; try fewer workers"
        raise ChildProcessError(f"a worker stopped while {description}: {cause}") from error
