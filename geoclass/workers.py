"""What makes a worker give the caller's own answer, and end when the caller does."""

import io
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import psutil
from cloudpickle.cloudpickle import list_registry_pickle_by_value
from threadpoolctl import ThreadpoolController

from geoclass.digests import is_readers

_STARTED = time.time()
_CACHED_FUNCTION = type(cache(len))
_lock = threading.Lock()


class Task:
    """A function that gives the same bits in any thread or process.

    Its linear algebra has one thread, since the order of a sum depends on their number. It takes
    the reader's code along as it is now, since a worker might import another version, or none.
    """

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __call__(self, job: tuple[Any, int, int]) -> Any:
        """Work on an input, the i-th of n. A ValueError is told that `place`."""
        x, i, n = job
        try:
            with one_thread():
                return self.function(x)
        except ValueError as error:
            vars(error)["place"] = i, n
            raise

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        try:
            with _lock, ExitStack() as stack:
                for name, module in _modules():
                    if is_readers(name) and name not in list_registry_pickle_by_value():
                        cloudpickle.register_pickle_by_value(module)
                        stack.callback(cloudpickle.unregister_pickle_by_value, module)
                _Pickler(file := io.BytesIO()).dump(self.function)
                return file.getvalue()
        except (TypeError, ValueError):  # A module that holds, say, an open file must be imported.
            return cloudpickle.dumps(self.function)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, x: Any) -> Any:
        if type(x) is _CACHED_FUNCTION and is_readers(x.__module__):  # It would go by name.
            return cache, (x.__wrapped__,)
        return super().reducer_override(x)


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Task:
    return Task(cloudpickle.loads(pickled))


def one_thread() -> AbstractContextManager[Any]:
    """Return a context in which linear algebra has one thread."""
    return _blas(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _blas(n_modules: int) -> ThreadpoolController:
    """Find the linear algebra libraries, which is slow, and again after any import."""
    return ThreadpoolController().select(user_api="blas")


def last_edit() -> float:
    """Return when a module of ours or of the reader's was last saved, or else when we started."""
    ours = [m for name, m in _modules() if name.startswith("geoclass.") or is_readers(name)]
    files = [Path(vars(module).get("__file__") or "") for module in ours]
    return max([_STARTED, *(file.stat().st_mtime for file in files if file.is_file())])


def _modules() -> list[tuple[str, ModuleType]]:
    listed = sys.modules.copy().items()
    return [(name, m) for name, m in listed if type(m) is ModuleType and m.__name__ == name]


def serve(owner: int, last_edit: float) -> None:
    """Start a worker that ends with its owner. joblib replaces it when these arguments change."""

    def watch() -> None:
        try:
            psutil.Process(owner).wait()
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
