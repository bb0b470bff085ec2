"""Writing files safely, and naming them after everything that went into them."""

import hashlib
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock

from geoclass.digests import Digester, origin

_ROOT = Path(__file__).parent
_LIBRARIES = "numba numpy pandas scikit-image scikit-learn scipy torch trimesh"
# Read on import, so that a file edited under a running notebook is not taken for the code it runs.
_SOURCES = {p.relative_to(_ROOT).as_posix(): p.read_bytes() for p in _ROOT.rglob("[!.]*.py")}


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once it has been written whole.

    A writer holds a lock of its own, which the system frees if it is killed. So the next writer in
    the folder can tell what is abandoned, and removes it.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    for lock in path.parent.glob(".geoclass-*.lock"):
        with suppress(OSError), _holding(lock, timeout=0):  # A timeout is an OSError.
            pass
    with _holding(path.with_name(f".geoclass-{uuid4().hex}.lock"), timeout=-1) as partial:
        yield partial
        replace(partial, path)


def replace(partial: Path, path: Path) -> None:
    """Put a finished file in its place, once it has reached the disk."""
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    for attempt in range(11):  # Windows refuses while another program has either file open.
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(0.005 * 2**attempt)
    raise PermissionError(f"cannot replace {path}: it is read-only, or open in another program")


@contextmanager
def _holding(lock: Path, timeout: float) -> Iterator[Path]:
    """Yield the partial file that a lock guards, and then remove them both."""
    held, partial = FileLock(lock), lock.with_suffix(".partial")
    held.acquire(timeout)
    try:
        yield partial
    finally:
        with suppress(OSError):  # What cannot go now is left to the next writer.
            try:
                partial.unlink(missing_ok=True)
            finally:
                held.release()
            lock.unlink()


def content_key(data: object, maker: Any, parts: tuple[str, ...]) -> str:
    """Return a digest of some data, of what is to work on it, and of the code behind that.

    `maker` is a function, class or estimator. Its code counts wherever it lives: in a notebook, in
    the reader's modules, in a library (by its version) or in this package. So do the `parts` of
    this package, given as the start of their paths, and all that any of these import from it.
    """
    digest = Digester()
    work = digest(maker), digest(data)
    met = {name for name in digest.modules if name.partition(".")[0] == "geoclass"}
    theirs = [(name, origin(name)) for name in sorted(digest.modules - met)]
    ours = []
    for name in _with_imports((*parts, *(start for module in met for start in _paths(module)))):
        ours.append(_SOURCES[name])
        with suppress(FileNotFoundError):
            if (now := (_ROOT / name).read_bytes()) != ours[-1]:  # It may have been reloaded.
                module = "geoclass." + name.removesuffix(".py").replace("/", ".")
                ours += [now, Digester(edited=module)(sys.modules.get(module)).encode()]
    rest = repr((work, theirs, _versions())).encode()
    return hashlib.sha256(b"\0".join([rest, *ours])).hexdigest()[:32]


def _with_imports(starts: tuple[str, ...]) -> list[str]:
    """List the package's files whose paths start so, and all that they import but the plots."""
    found = {name for name in _SOURCES if name.startswith(starts)}
    waiting = list(found)
    while waiting:
        new = _imports(_SOURCES[waiting.pop()]) - found
        found |= new
        waiting += new
    return sorted(found)


@cache
def _imports(source: bytes) -> frozenset[str]:
    modules = re.findall(rb"(?m)^ *(?:from|import) (geoclass\.(?!plots)[\w.]+)", source)
    starts = tuple(start for module in modules for start in _paths(module.decode()))
    return frozenset(name for name in _SOURCES if name.startswith(starts))


def _paths(module: str) -> tuple[str, ...]:
    """Return how the paths of a module's files start, be it one file or a folder."""
    path = "/".join(module.split(".")[1:])
    return (f"{path}.py", f"{path}/") if path else ("",)


@cache
def _versions() -> list[str]:
    return [sys.version, *map(version, _LIBRARIES.split())]
