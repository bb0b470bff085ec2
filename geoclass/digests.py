"""A digest of any Python object, with the reader's own code that it would run.

Equal objects have equal digests in every process, so a restarted notebook finds its work again.
"""

import dis
import hashlib
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any
from uuid import uuid4

import numpy as np

_PROCESS = uuid4().hex
_STANDARD = sysconfig.get_path("stdlib")
# What Python and scikit-learn note on a class or an object, and no result depends on.
_NOTES = {"__dict__", "__weakref__", "__slotnames__", "_abc_impl", "__firstlineno__"}
_NOTES |= {"__annotations__", "__annotations_cache__", "__static_attributes__", "_sklearn_version"}


def is_readers(name: str) -> bool:
    """Say whether a module is a notebook or file of the reader's: not ours, nor a library's."""
    top = name.partition(".")[0]
    if top in ("__main__", "geoclass") or top in sys.stdlib_module_names:
        return top == "__main__"
    if (
        file := file_of(top)
    ) is None:  # It was made on the spot, by the reader if it is not listed.
        return top not in sys.modules
    return not _is_installed(file)


@cache
def _is_installed(file: str) -> bool:
    """Say whether a module or package lies among installed ones, wherever pip has put them."""
    if file.startswith(_STANDARD) or "site-packages" in file or "dist-packages" in file:
        return True
    return any(Path(file.removesuffix("__init__.py")).parent.glob("*.dist-info"))


class Digester:
    """Call it on an object for a digest. It gathers the names of the `modules` that it meets.

    The reader's functions, classes and modules count by what they hold now, with the globals that
    they use. So does one module of ours, if named as `edited`. All others count by name.

    >>> Digester()([np.eye(2), {"a", "b"}]) == Digester()([np.eye(2).T, {"b", "a"}])
    True
    >>> Digester()(lambda x: x + 1) == Digester()(lambda x: x + 2)
    False
    """

    def __init__(self, edited: str | None = None) -> None:
        self.edited = edited
        self.modules: set[str] = set()
        self._seen: dict[int, tuple[Any, str]] = {}  # Holding an object keeps its id its own.

    def __call__(self, x: Any) -> str:
        if x is None or type(x) in (str, bytes, int, float, complex, bool):
            return repr(x)
        if type(x) in (np.ndarray, np.memmap) and not x.dtype.hasobject:
            content = hashlib.sha256(x.tobytes()).hexdigest()
            return f"{x.dtype.descr}{x.shape}{content}"
        if id(x) not in self._seen:
            self._seen[id(x)] = x, "cycle"
            pieces = repr([self(piece) for piece in self._pieces(x)])
            self._seen[id(x)] = x, hashlib.sha256(pieces.encode()).hexdigest()
        return self._seen[id(x)][1]

    def _pieces(self, x: Any) -> list[Any]:
        if type(x) in (list, tuple):
            return [type(x).__name__, *x]
        if type(x) in (set, frozenset):
            return ["set", *sorted(map(self, x))]
        if type(x) in (dict, MappingProxyType):
            return ["dict", *_entries(x)]
        if isinstance(x, CodeType):
            names = x.co_names, x.co_varnames, x.co_argcount, x.co_kwonlyargcount
            return [x.co_code, x.co_exceptiontable, x.co_consts, *names]
        if isinstance(x, ModuleType):
            held = {name: value for name, value in vars(x).items() if not name.startswith("__")}
            return [x.__name__, self._meet(x.__name__) and held]
        if isinstance(x, type):
            own = self._meet(x.__module__)
            return [x.__module__, x.__qualname__, own and (x.__bases__, vars(x))]
        if isinstance(x, FunctionType):
            return self._function(x)
        if isinstance(x, property | cached_property):
            return [x.fget, x.fset] if isinstance(x, property) else [x.func]
        if hasattr(x, "__wrapped__"):  # Such as a static, cached or compiled function.
            return [type(x), x.__wrapped__]
        try:
            if hasattr(x, "requires_grad") and hasattr(x, "numpy"):
                return [type(x), x.numpy(force=True)]
            recipe = x.__reduce_ex__(4)  # What pickle would store.
        except Exception:  # What cannot be looked into equals itself alone.
            return [_PROCESS, id(x)]
        if isinstance(recipe, str):
            return [type(x), recipe]
        return [*recipe[:3], *(list(rest or ()) for rest in recipe[3:5])]

    def _function(self, f: FunctionType) -> list[Any]:
        pieces: list[Any] = [f.__module__, f.__qualname__, f.__defaults__, f.__kwdefaults__]
        for cell in f.__closure__ or ():
            with suppress(ValueError):  # An empty cell.
                pieces.append(cell.cell_contents)
        if not self._meet(f.__globals__.get("__name__", "__main__")):
            return [*pieces, f.__name__ == "<lambda>" and f.__code__]
        steps = list(_instructions(f.__code__))
        for i, step in enumerate(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                pieces.append(f.__globals__.get(step.argval))
            elif step.opname == "IMPORT_NAME":
                name = "." * steps[i - 2].argval + step.argval
                within = [f"{name.removesuffix('.')}.{n}" for n in steps[i - 1].argval or ()]
                pieces += [_imported(n, f.__globals__.get("__package__")) for n in [name, *within]]
        return [*pieces, f.__code__, vars(f)]

    def _meet(self, module: str) -> bool:
        self.modules.add(module)
        return module == self.edited or is_readers(module)


def origin(module: str) -> object:
    """Return the source of a reader's module; of a library's, its version, or else its date."""
    file = Path(file_of(module) or "")
    if is_readers(module):
        return file.is_file() and file.read_bytes()
    version = getattr(sys.modules.get(module.partition(".")[0]), "__version__", None)
    return str(version or (file.is_file() and file.stat().st_mtime))


def file_of(module: str) -> str | None:
    """Return the file or folder that a module was imported from."""
    found = getattr(sys.modules.get(module), "__dict__", {})
    return found.get("__file__") or next(iter(found.get("__path__", ())), None)


def _imported(name: str, package: str | None) -> ModuleType | None:
    """Return a module that a function imports when it is called, if that is a module's name."""
    try:
        return import_module(name, package)
    except (ImportError, TypeError):
        return None


def _entries(mapping: Mapping[Any, Any]) -> list[Any]:
    return [part for key, value in mapping.items() if key not in _NOTES for part in (key, value)]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
