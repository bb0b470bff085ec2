"""A method of the table, made ready for a run: its seed, device, budget and checkpoints."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from geoclass import models
from geoclass.data.dataset import Dataset
from geoclass.data.download import cache_dir
from geoclass.digests import digest
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, check_choice
from geoclass.experiments.provenance import provenance
from geoclass.experiments.records import Record


def plan(
    dataset: Dataset,
    method: str,
    budget: str,
    seed: int,
    device: str,
    settings: dict[str, Any] | None = None,
) -> tuple[Method, Record]:
    """Return the method as it will be run, and what its record will say of the conditions."""
    device = device_for(METHODS[method], device)
    chosen = resumable(seeded(METHODS[method], seed, device))
    chosen = chosen.with_settings(**BUDGETS[budget].cuts(chosen.settings) | (settings or {}))
    steps = chosen.read, chosen.represent, chosen.classifier
    return chosen, {
        "title": chosen.title,
        "budget": budget,
        "seed": seed,
        "settings": plain_settings(chosen),
        "definition": digest(_code_in([*steps, *_portable(chosen).values()]))[:16],
        "fingerprint": dataset.fingerprint,
        **provenance(device if takes_device(chosen) else None),
    }


def check_choices(method: str, protocol: str, budget: str, seed: int) -> None:
    """Raise a ValueError, listing the choices, for a name that is in no table."""
    check_choice("method", method, list(METHODS))
    check_choice("protocol", protocol, list(PROTOCOLS))
    check_choice("budget", budget, list(BUDGETS))
    read = METHODS[method].read
    if read and read.needs_faces and not PROTOCOLS[protocol].faces:
        raise ValueError(
            f"{method} needs the faces of each mesh, which the {protocol} protocol ignores; "
            "choose another, such as --protocol official"
        )
    if not 0 <= seed < 2**32:
        raise ValueError(f"the seed must lie between 0 and {2**32 - 1}, not {seed}")


def takes_device(method: Method) -> bool:
    """Say whether a method has a step that runs on a device, as a network does."""
    return any(_last(name) == "device" for name in method.settings)


def device_for(method: Method, name: str) -> str:
    """Return the device that a name stands for, without loading PyTorch where none is needed."""
    if name in ("auto", "cpu") and not takes_device(method):
        return "cpu"
    return str(models.devices.choose_device(name))


def seeded(method: Method, seed: int, device: str) -> Method:
    """Pass on the seed and the device, to a method that has settings for them."""
    return _passed_on(method, seed=seed, random_state=seed, device=device)


def resumable(method: Method) -> Method:
    """Pass on the cache's folder for checkpoints, likewise, unless it has one of its own."""
    unset = [k for k, v in method.settings.items() if _last(k) == "checkpoints" and v is None]
    return method.with_settings(**dict.fromkeys(unset, cache_dir() / "checkpoints"))


def _passed_on(method: Method, **given: Any) -> Method:
    names = [name for name in method.settings if _last(name) in given]
    return method.with_settings(**{name: given[_last(name)] for name in names})


def _last(name: str) -> str:
    """Return a setting's own name. Within a pipeline, it follows its step's and two underscores."""
    return name.rpartition("__")[2]


def plain_settings(method: Method) -> dict[str, Any]:
    """Return the settings as JSON can hold them, without those that belong to one machine."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, tuple | list):
            return [plain(entry) for entry in value]
        if value is None or isinstance(value, str | int | float):
            return value
        return getattr(value, "__name__", type(value).__name__)

    return {name: plain(value) for name, value in _portable(method).items()}


def _portable(method: Method) -> dict[str, Any]:
    return {k: v for k, v in method.settings.items() if _last(k) not in ("device", "checkpoints")}


def _code_in(value: Any) -> list[Any]:
    """List what `plain_settings` can only name, such as functions and the classes of steps."""
    if isinstance(value, tuple | list):
        return [piece for entry in value for piece in _code_in(entry)]
    if value is None or isinstance(value, str | int | float | np.ndarray | np.generic):
        return []
    return [type(value) if isinstance(value, BaseEstimator) else value]
