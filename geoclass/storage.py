"""Writing files safely, and naming them after everything that went into them."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from geoclass.digests import digest

_ROOT = Path(__file__).parent
_LIBRARIES = "numba numpy pandas scikit-image scikit-learn scipy torch"
# Read on import, so that a file edited under a running notebook is not taken for the code it runs.
_SOURCES = {p.relative_to(_ROOT).as_posix(): p.read_bytes() for p in _ROOT.rglob("[!.]*.py")}


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once it is whole, and has reached the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".geoclass-{uuid4().hex}.partial")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def content_key(data: object, maker: Any, parts: tuple[str, ...]) -> str:
    """Return a digest of some data, of what is to work on it, and of the code behind that.

    `maker` is a function, class or estimator. Its code counts wherever it lives: in a notebook, in
    the reader's modules, in a library (by its version) or in this package. So do the `parts` of
    this package, given as the start of their paths, and all that any of these import from it.
    """
    met: set[str] = set()
    work = digest((maker, data), met)
    files = _with_imports(parts + tuple(start for module in met for start in _paths(module)))
    if any((_ROOT / name).read_bytes() != _SOURCES[name] for name in files):
        return uuid4().hex  # Whether the old or the edited code will run is unknown.
    packages = sorted({module.partition(".")[0] for module in met} - sys.stdlib_module_names)
    versions = [str(getattr(sys.modules.get(name), "__version__", "")) for name in packages]
    return digest((work, [_SOURCES[name] for name in files], versions, _versions()))


def imported_sources(module: str) -> list[bytes]:
    """Return the code of one of our modules, and of those that it imports, however remotely."""
    return [_SOURCES[name] for name in _with_imports(_paths(module))]


def _with_imports(starts: tuple[str, ...]) -> list[str]:
    """List the package's files whose paths start so, and all that they import but the plots."""
    found = [name for name in sorted(_SOURCES) if name.startswith(starts)]
    for name in found:  # The list grows as it is read.
        found += [new for new in _imports(_SOURCES[name]) if new not in found]
    return found


@cache
def _imports(source: bytes) -> list[str]:
    modules = re.findall(rb"(?m)^ *(?:from|import) (geoclass\.(?!plots)[\w.]+)", source)
    starts = tuple(start for module in modules for start in _paths(module.decode()))
    return [name for name in sorted(_SOURCES) if name.startswith(starts)]


def _paths(module: str) -> tuple[str, ...]:
    """Return how the paths of a module's files start, if it is ours, be it a file or a folder."""
    top, _, path = module.replace(".", "/").partition("/")
    return () if top != "geoclass" else (f"{path}.py", f"{path}/") if path else ("",)


@cache
def _versions() -> list[str]:
    return [sys.version, *map(version, _LIBRARIES.split())]
