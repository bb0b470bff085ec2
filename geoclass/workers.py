"""What makes a worker give the caller's own answer, and end when the caller does."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import cloudpickle
import psutil
from cloudpickle.cloudpickle import list_registry_pickle_by_value
from threadpoolctl import ThreadpoolController

from geoclass.digests import file_of, is_readers

_lock = threading.Lock()


class Task:
    """A function that gives the same bits in any thread or process.

    Its linear algebra has one thread, since the order of a sum depends on their number. It takes
    the reader's code along as it is now, since a worker might import another version, or none.
    """

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __call__(self, boxed: tuple[Any]) -> Any:
        with one_thread():
            return self.function(*boxed)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        with _lock, ExitStack() as stack:
            for name in set(filter(is_readers, list(sys.modules))):
                if name not in list_registry_pickle_by_value():
                    with suppress(ValueError):  # Not all that is listed is a module of that name.
                        cloudpickle.register_pickle_by_value(module := sys.modules[name])
                        stack.callback(_unregister, module)
            with suppress(Exception):
                return cloudpickle.dumps(self.function)
        # Code that uses, say, an open file cannot travel, and the worker must import it.
        return cloudpickle.dumps(self.function)


def _unregister(module: Any) -> None:
    with suppress(ValueError):  # It is listed under two names.
        cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Task:
    return Task(cloudpickle.loads(pickled))


def one_thread() -> AbstractContextManager[Any]:
    """Return a context in which linear algebra has one thread."""
    return _blas(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _blas(n_modules: int) -> ThreadpoolController:
    """Find the linear algebra libraries, and again after any import."""
    return ThreadpoolController().select(user_api="blas")


def edits() -> list[float]:
    """Return when our modules and the reader's were saved, if that was after this process began."""
    names = [n for n in list(sys.modules) if n.startswith("geoclass.") or is_readers(n)]
    files = [Path(file_of(name) or "") for name in names]
    began = psutil.Process().create_time()
    return sorted({t for file in files if file.is_file() and (t := file.stat().st_mtime) > began})


def serve(owner: int, edits: list[float]) -> None:
    """Start a worker that ends with its owner. joblib replaces it when these arguments change."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(owner)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
