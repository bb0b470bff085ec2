"""Keeping what numba compiles, and saying when it is at work. Importing this module sets that up.

By itself, numba recompiles a kernel when its own file changes, but not when that of a kernel which
it calls does. And it refuses to run if it finds no folder to write in.
"""

import atexit
import shutil
import sys
import tempfile
import warnings
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, config, event

from geoclass.storage import imported_sources

_USUAL = ("UserProvidedCacheLocator", "InTreeCacheLocator", "UserWideCacheLocator")
_OTHERS = ("IPythonCacheLocator", "ZipCacheLocator")


class Locator(caching.InTreeCacheLocator):
    """Tells numba where one of our kernels is kept, and whether it is still fresh."""

    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)
        usual = (getattr(caching, name).from_function(function, file) for name in _USUAL)
        self.usual = next(filter(None, usual), None)
        self.module, self.file = function.__module__, file

    @classmethod
    def from_function(cls, function: Any, file: str) -> Any:
        return super().from_function(function, file) if _is_ours(function) else None

    def get_cache_path(self) -> str:
        if self.usual:
            return self.usual.get_cache_path()
        return str(Path(_temporary_folder(), self.get_suitable_cache_subpath(self.file)))

    def get_source_stamp(self) -> Any:
        own, others = super().get_source_stamp(), _kernels_behind(self.module)
        return (own, others) if others else own


class Notice(event.Listener):
    """A line that stands in a terminal or a notebook for as long as a kernel is being compiled."""

    def __init__(self) -> None:
        self.lines: dict[Any, Any] = {}

    def on_start(self, started: Any) -> None:
        kernel = started.data["dispatcher"]
        is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
        if is_watched and not self.lines and _is_ours(kernel.py_func):
            from tqdm import tqdm

            text = f"compiling {kernel.__name__}, on its first use only"
            self.lines[kernel] = tqdm(bar_format=text, leave=False, position=0)

    def on_end(self, ended: Any) -> None:
        if (kernel := ended.data["dispatcher"]) in self.lines:
            self.lines.pop(kernel).close()


def _is_ours(function: Any) -> bool:
    return str(function.__module__).startswith("geoclass.")


@cache
def _kernels_behind(module: str) -> list[int]:
    """Return a checksum of each other file with kernels that a module imports, however remotely."""
    return [zlib.crc32(text) for text in imported_sources(module) if b"njit(" in text]


@cache
def _temporary_folder() -> str:
    warnings.warn(
        "compiled code cannot be kept, so every run will compile it again: "
        "set NUMBA_CACHE_DIR to a folder that you can write in",
        stacklevel=1,
    )
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(), ignore_errors=True)
    return folder


event.register("numba:compile", Notice())
if not vars(config).get("CACHE_LOCATOR_CLASSES"):  # The reader's own choice stands.
    vars(config)["CACHE_LOCATOR_CLASSES"] = ",".join([f"{__name__}.Locator", *_USUAL, *_OTHERS])
