"""Fitted estimators as JSON and arrays, and back, without pickle.

Numbers, text, None and lists stand for themselves. Anything else becomes a JSON object whose first
key says what it is. An estimator is its class's name and its attributes, settings included, so
later defaults cannot change it. Decoding makes an empty instance of a class that `STORABLE` lists,
and fills in those attributes: it imports nothing else, and calls nothing that the file names.
"""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from geoclass.experiments.storable import ADDED, LARGEST, LARGEST_OTHER, STORABLE


def encode(value: Any, keep: Callable[[np.ndarray], str]) -> Any:
    """Return the value as JSON can hold it. `keep` stores an array, and returns its name.

    >>> encode({"weights": (1, np.ones(3))}, keep=lambda array: "0.npy")
    {'dict': [['weights', {'tuple': [1, {'array': '0.npy'}]}]]}
    """
    torch = sys.modules.get("torch")  # If it has not been imported, there are no tensors.
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        return {"array" if isinstance(value, np.ndarray) else "scalar": keep(np.asarray(value))}
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) is list:
        return [encode(entry, keep) for entry in value]
    if type(value) is tuple or (torch and isinstance(value, torch.Size)):
        return {"tuple": encode(list(value), keep)}
    if isinstance(value, dict):
        return {"dict": [encode([key, entry], keep) for key, entry in value.items()]}
    if torch and isinstance(value, torch.Tensor):
        kind = "parameter" if isinstance(value, torch.nn.Parameter) else "tensor"
        return {kind: keep(value.detach().cpu().contiguous().numpy())}
    if isinstance(value, type):
        return {"class": _name_of(value)}
    name, state = _name_of(type(value)), vars(value)
    check_settings(name, state)
    if torch and isinstance(value, torch.nn.Module):  # Its hooks are PyTorch's own affair.
        hooks = vars(torch.nn.Module()).keys() - {"training", "_parameters", "_buffers", "_modules"}
        state = {key: entry for key, entry in state.items() if key not in hooks}
    return {"object": name, "state": {key: encode(entry, keep) for key, entry in state.items()}}


def decode(tree: Any, fetch: Callable[[str], np.ndarray]) -> Any:
    """Undo `encode`. `fetch` returns the array of a given name."""
    match tree:
        case None | str() | int() | float():
            return tree
        case list():
            return [decode(entry, fetch) for entry in tree]
        case {"tuple": list(entries)}:
            return tuple(decode(entries, fetch))
        case {"dict": list(pairs)}:
            return dict(decode(pairs, fetch))
        case {"array": str(name)}:
            return fetch(name)
        case {"scalar": str(name)}:
            return fetch(name)[()]
        case {"tensor": str(name)}:
            return import_module("torch").from_numpy(fetch(name))
        case {"parameter": str(name)}:
            return import_module("torch").nn.Parameter(decode({"tensor": name}, fetch))
        case {"class": str(name)}:
            return _class_named(name)
        case {"object": str(name), "state": dict(state)}:
            attributes = {key: decode(entry, fetch) for key, entry in state.items()}
            return _instance(_class_named(name), ADDED.get(name, {}) | attributes)
    raise ValueError(f"it holds an entry of an unknown kind, {tree!r:.60}")


def check_settings(name: str, state: dict[str, Any]) -> None:
    """Raise a ValueError if an object of this class has a setting too large for a model file."""
    for key, most in (LARGEST_OTHER | LARGEST.get(name, {})).items():
        if isinstance(value := state.get(key), int | float | np.number) and value > most:
            raise ValueError(f"{name}.{key} is {value}, and a model file allows at most {most:,}")


def _instance(cls: type, state: dict[str, Any]) -> Any:
    check_settings(cls.__name__, state)
    for key in state:
        if key.startswith("__") or inspect.isroutine(getattr(cls, key, None)):
            raise ValueError(f"it tries to replace {cls.__name__}.{key}")
    instance: Any = object.__new__(cls)
    torch = sys.modules.get("torch")
    if torch and issubclass(cls, torch.nn.Module):
        torch.nn.Module.__init__(instance)
        instance.__setstate__(state)  # This also brings layers of an older PyTorch up to date.
    else:
        vars(instance).update(state)
    return instance


def _name_of(cls: type) -> str:
    if cls.__name__ not in STORABLE or _class_named(cls.__name__) is not cls:
        raise ValueError(
            f"a model file cannot hold a {cls.__name__}, which is not in the table STORABLE "
            "of geoclass.experiments.storable"
        )
    return cls.__name__


def _class_named(name: str) -> type:
    if name not in STORABLE:
        raise ValueError(f"it needs a {name!r:.60}, which this release's table STORABLE lacks")
    return getattr(import_module(STORABLE[name]), name)
