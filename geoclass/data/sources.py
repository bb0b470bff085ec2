"""Load a data set by its name or its path."""

import hashlib
import os
import re
from functools import partial
from pathlib import Path

from geoclass.data.dataset import Dataset, Item
from geoclass.data.layout import folder_items


def load_dataset(source: str | os.PathLike[str] | None = None) -> Dataset:
    """Load a data set."""
    if source is None:
        source = os.environ.get("GEOCLASS_DATA") or "furniture"
    if source == "furniture":
        return Dataset("furniture", _furniture_items())
    path = Path(source).expanduser().absolute()
    if path.is_dir():
        return Dataset(re.sub(r"[^\w-]+", "-", path.name.lower()), folder_items(path))
    raise ValueError(f"unknown data source {str(source)!r}")


def _furniture_items() -> list[Item]:
    from geoclass.data.furniture.catalog import CLASSES, make_furniture, running_chair

    files = sorted(Path(__file__).with_name("furniture").glob("*.py"))
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
    return [
        Item(
            f"{label}_{k:04d}",
            label,
            "train" if k <= 80 else "test",
            f"{version}-{label}-{k}",
            running_chair if (label, k) == ("chair", 1) else partial(make_furniture, label, k),
        )
        for label in CLASSES
        for k in range(1, 101)
    ]
