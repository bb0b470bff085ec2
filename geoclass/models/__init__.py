"""Networks, one a file, and the one loop that trains them.

``models.voxnet`` imports that file when it is first used, since PyTorch takes seconds to load.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any


def __getattr__(name: str) -> Any:
    if not find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
