"""A digest of any Python object, with the reader's own code that it would run.

It is the hash of a pickle. A plain cloudpickle would not serve: it holds line numbers, a random tag
for each class and sets in any order, so a restarted notebook would not find its work again.
"""

import dis
import hashlib
import pickle
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any
from uuid import uuid4

import cloudpickle
import numpy as np

# What Python notes on a class or a module, and no result depends on.
_NOTES = {"__dict__", "__weakref__", "__slotnames__", "_abc_impl", "__firstlineno__", "__doc__"}
_NOTES |= {"__annotations__", "__annotations_cache__", "__annotate_func__", "__warningregistry__"}
_NOTES |= {"__builtins__", "__file__", "__cached__", "__path__", "__spec__", "__loader__"}


def digest(x: Any, modules: set[str] | None = None) -> str:
    """Return a digest that is the same in every process. Add the modules met to `modules`.

    The reader's functions, classes and modules count by what they hold now, with the globals that
    they use. All others count by name. What cannot be pickled equals nothing, not even itself.

    >>> digest([np.eye(2), {"a", "b"}]) == digest([np.eye(2).T, {"b", "a"}])
    True
    >>> digest(lambda x: x + 1) == digest(lambda x: x + 2)
    False
    """
    hashed = hashlib.sha256()
    pickler = _Pickler(SimpleNamespace(write=hashed.update), protocol=4)
    pickler.modules, pickler.seen = set() if modules is None else modules, {}
    pickler.fast = True  # Write equal values alike, whether or not they are one object.
    try:
        pickler.dump(x)
    except (pickle.PicklingError, TypeError, ValueError, RuntimeError) as error:
        warnings.warn(f"this work cannot be cached: {error}", stacklevel=2)
        return uuid4().hex
    return hashed.hexdigest()[:32]


class _Pickler(cloudpickle.Pickler):
    modules: set[str]
    seen: dict[Any, int]

    def persistent_id(self, x: Any) -> Any:
        """Return what to write in the place of x, or None to pickle it as usual."""
        if type(x) in (str, int, float, tuple, list, dict):
            return None
        if isinstance(x, type | FunctionType | ModuleType):
            if x in self.seen:  # Code may refer to itself.
                return self.seen[x]
            self.seen[x] = len(self.seen)
            return self._definition(x)
        if isinstance(x, CodeType):
            return x.co_code, x.co_consts, x.co_names, x.co_varnames, x.co_exceptiontable
        if isinstance(x, set | frozenset):
            return sorted(digest(member, self.modules) for member in x)
        if type(x) in (np.ndarray, np.memmap) and not x.dtype.hasobject:
            return x.dtype.descr, x.shape, hashlib.sha256(x.tobytes()).digest()
        if (torch := sys.modules.get("torch")) and isinstance(x, torch.Tensor):
            return [x.numpy(force=True)]
        if isinstance(x, cached_property):
            return [x.func]
        return [x.__wrapped__] if hasattr(x, "__wrapped__") else None  # A cached or compiled one.

    def _definition(self, x: type | FunctionType | ModuleType) -> list[Any]:
        if isinstance(x, FunctionType):
            self.modules.add(module := x.__globals__.get("__name__", "__main__"))
            parts = [module, x.__qualname__, x.__defaults__, x.__kwdefaults__, x.__closure__]
            if is_readers(module):
                return [*parts, x.__code__, vars(x), list(_used_by(x.__code__, x.__globals__))]
            return [*parts, x.__name__ == "<lambda>" and x.__code__]
        self.modules.add(module := x.__module__ if isinstance(x, type) else x.__name__)
        if not is_readers(module):
            return [module, x.__name__]
        held = {name: value for name, value in vars(x).items() if name not in _NOTES}
        return [x.__name__, isinstance(x, type) and x.__bases__, held]


def _used_by(code: CodeType, names: dict[str, Any]) -> Iterator[Any]:
    """Yield the globals that some code reads, and the modules that it imports as it runs."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield names.get(step.argval)
        elif step.opname == "IMPORT_NAME":
            with suppress(ImportError, ValueError):
                yield __import__(step.argval, fromlist=code.co_names)
        elif isinstance(step.argval, CodeType):
            yield from _used_by(step.argval, names)


def is_readers(module: str) -> bool:
    """Say whether a module is a notebook or file of the reader's: not ours, nor a library's."""
    top = module.partition(".")[0]
    if top in ("__main__", "geoclass") or top in sys.stdlib_module_names:
        return top == "__main__"
    if top not in sys.modules:  # It was made on the spot.
        return True
    found = getattr(sys.modules[top], "__dict__", {})
    file = found.get("__file__") or next(iter(found.get("__path__", ())), None)
    return file is not None and not _is_installed(file)


@cache
def _is_installed(file: str) -> bool:
    if file.startswith(sysconfig.get_path("stdlib")) or re.search("(site|dist)-packages", file):
        return True
    return any(Path(file.removesuffix("__init__.py")).parent.glob("*.dist-info"))
