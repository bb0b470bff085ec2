"""Writing files safely, and naming them after everything that went into them."""

import inspect
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cloudpickle
import joblib

# Read on import, so that a file edited under a running notebook is not taken for the code it runs.
_ROOT = Path(__file__).parent
_SOURCES = {path.relative_to(_ROOT).as_posix(): path.read_bytes() for path in _ROOT.rglob("*.py")}


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once it has been written whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def content_key(data: object, maker: Any, parts: tuple[str, ...]) -> str:
    """Return a digest of some data, of what is to work on it, and of the code behind that.

    `maker` is a function, class or estimator. Its code counts wherever it lives: in a notebook, in
    a module of the reader's, or in the `parts` of this package, given as the start of their paths.
    """
    ours = [source for name, source in sorted(_SOURCES.items()) if name.startswith(parts)]
    modules = [
        inspect.getmodule(piece) for piece in (maker, *getattr(maker, "__dict__", {}).values())
    ]
    files = {Path(file) for module in modules if (file := getattr(module, "__file__", None))}
    theirs = [f.read_bytes() for f in sorted(files) if f.is_file() and _ROOT not in f.parents]
    return str(joblib.hash((data, cloudpickle.dumps(maker), ours, theirs)))
