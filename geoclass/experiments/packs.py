"""The cache's files. A pack is a zip of pickles, so each value in it has a checksum."""

import hashlib
import pickle
import warnings
from collections.abc import Collection
from contextlib import suppress
from typing import Any
from zipfile import ZipFile, ZipInfo

from geoclass.data.download import cache_dir
from geoclass.storage import atomic


def keep(key: str, values: dict[str, Any]) -> None:
    """Add some named values to those under the key. A failure costs only a warning."""
    path = cache_dir() / "derived" / f"{_short(key)}-{_short(repr(list(values)))}.zip"
    try:
        with atomic(path) as partial, ZipFile(partial, "w") as pack:
            for name, value in values.items():
                with pack.open(ZipInfo(name), "w", force_zip64=True) as file:
                    pickle.dump(value, file, protocol=4)
    except (OSError, pickle.PicklingError, AttributeError, TypeError) as error:
        cause = getattr(error, "strerror", error)  # With no file's name, it is shown only once.
        warnings.warn(f"a result could not be kept in {path.parent}: {cause}", stacklevel=1)


def recall(key: str, names: Collection[str]) -> dict[str, Any]:
    """Return those of the named values that are kept under the key, and are sound."""
    values: dict[str, Any] = {}
    for path in (cache_dir() / "derived").glob(f"{_short(key)}-*.zip"):
        try:
            with ZipFile(path) as pack:
                for name in pack.namelist():
                    if name in names and name not in values:
                        values[name] = pickle.loads(pack.read(name))
        except (PermissionError, FileNotFoundError):  # Another process is at work on it.
            pass
        except Exception:  # Damage can show as any error.
            with suppress(OSError):
                path.unlink()
    return values


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
