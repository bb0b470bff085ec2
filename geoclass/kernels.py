"""Keeping what Numba compiles fresh, and saying when it compiles. Importing this sets both up.

Numba builds into a kernel the kernels that it calls, but looks for changes in its own file only.
So the name under which one of ours is kept includes a checksum of all the files that went into it.
Processes that run different versions of the code then never touch each other's files.
"""

import sys
import zlib
from functools import cache
from typing import Any

from numba.core import caching, event
from tqdm import tqdm

from geoclass.storage import imported_sources

_LOCATORS: Any = caching.CacheImpl._locator_classes  # Asked in turn where to keep a kernel.
_USUAL = tuple(_LOCATORS)


class Locator:
    """Keeps our kernels where Numba would, under a name that changes with their sources."""

    @staticmethod
    def from_function(function: Any, file: str) -> Any:
        if not _is_ours(function):
            return None
        for usual in _USUAL:
            if locator := usual.from_function(function, file):
                name = f"{locator.get_disambiguator()}-{_checksum(function.__module__):08x}"
                locator.get_disambiguator = lambda name=name: name
                return locator
        raise OSError("set NUMBA_CACHE_DIR to a folder that you can write in, for compiled code")


class Notice(event.Listener):
    """A line that stands in a terminal or a notebook for as long as a kernel is being compiled."""

    def __init__(self) -> None:
        self.lines: dict[Any, tqdm] = {}

    def on_start(self, started: Any) -> None:
        kernel = started.data["dispatcher"]
        is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
        if is_watched and not self.lines and _is_ours(kernel.py_func):
            text = f"compiling {kernel.__name__}, on its first use only"
            self.lines[kernel] = tqdm(bar_format=text, leave=False, position=0)

    def on_end(self, ended: Any) -> None:
        if (kernel := ended.data["dispatcher"]) in self.lines:
            self.lines.pop(kernel).close()


def _is_ours(function: Any) -> bool:
    return str(function.__module__).startswith("geoclass.")


@cache
def _checksum(module: str) -> int:
    """Sum up the files with kernels among a module and all that it imports, however remotely."""
    return zlib.crc32(b"".join(text for text in imported_sources(module) if b"njit" in text))


_LOCATORS.insert(0, Locator)
event.register("numba:compile", Notice())
