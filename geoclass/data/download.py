"""Where geoclass keeps its files."""

import os
from pathlib import Path

import pooch


def cache_dir() -> Path:
    """Return the folder for downloads and derived data: $GEOCLASS_CACHE, else the user's cache."""
    return Path(os.environ.get("GEOCLASS_CACHE") or pooch.os_cache("geoclass")).expanduser()
