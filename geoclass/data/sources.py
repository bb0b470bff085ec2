"""Load a data set by its name or its path."""

import hashlib
import os
import re
from functools import partial
from pathlib import Path
from unicodedata import normalize
from zipfile import BadZipFile

from geoclass.data.dataset import Dataset, Item
from geoclass.data.download import ARCHIVES, fetch_archive
from geoclass.data.furniture.catalog import CLASSES, make_furniture, running_chair
from geoclass.data.layout import LAYOUT, folder_items, zip_items

RUNNING_CHAIR = "chair_0001"

_N_TRAIN, _N_TEST = 80, 20  # Objects in each class of the furniture.
_GENERATOR = Path(__file__).with_name("furniture")


def load_dataset(source: str | os.PathLike[str] | None = None) -> Dataset:
    """Load a data set. No mesh is read or built until its item's ``load()`` is called.

    Parameters
    ----------
    source : str or path, optional
        ``"furniture"`` is built in. ``"modelnet10"`` and ``"modelnet40"`` are downloaded, once.
        Anything else is the path of a folder or zip laid out as
        ``<class>/<train|test>/<file>`` or ``<class>/<file>``, of any files that `read_shape`
        reads; write ``"./furniture"`` for a folder of that name.
        The default is the environment variable ``GEOCLASS_DATA``, or else ``"furniture"``.

    Examples
    --------
    >>> dataset = load_dataset("furniture")
    >>> dataset
    Dataset('furniture', 1000 objects, 10 classes)
    >>> dataset["chair_0001"].label, dataset["chair_0001"].split
    ('chair', 'train')
    """
    if source is None:
        source = os.environ.get("GEOCLASS_DATA") or "furniture"
    if source == "furniture":
        return Dataset("furniture", _furniture_items())
    if isinstance(source, str) and source in ARCHIVES:
        return Dataset(source, zip_items(fetch_archive(source)))

    path = Path(os.path.expanduser(source)).absolute()  # noqa: PTH111 (Path raises on "~name")
    try:
        if source and path.is_dir():
            return Dataset(_safe_name(Path(os.path.normpath(path)).name), folder_items(path))
        if path.is_file():
            return Dataset(_safe_name(path.stem), zip_items(path))
    except (BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not a zip, or is damaged or incomplete") from error
    except OSError as error:
        raise ValueError(f"cannot read {error.filename or path}: {error.strerror}") from error
    raise ValueError(
        f"unknown data source {str(source)!r}: choose furniture, {', '.join(ARCHIVES)}, "
        f"or the path of an existing folder or zip laid out as {LAYOUT}"
    )


def _safe_name(stem: str) -> str:
    """Return a name that any system accepts for a folder, and that is not the built-in's."""
    name = re.sub(r"[^\w.]+", "-", normalize("NFC", stem).lower()).strip("-.") or "data"
    return "furniture-local" if name == "furniture" else name


def _furniture_items() -> list[Item]:
    """List the built-in furniture. An object's content is its generator's code and its seed."""
    code = [file.read_text(encoding="utf-8") for file in sorted(_GENERATOR.glob("[!.]*.py"))]
    version = hashlib.sha256("".join(code).encode()).hexdigest()[:16]
    items = []
    for label in CLASSES:
        for seed in range(1, _N_TRAIN + _N_TEST + 1):
            name = f"{label}_{seed:04d}"
            split = "train" if seed <= _N_TRAIN else "test"
            load = running_chair if name == RUNNING_CHAIR else partial(make_furniture, label, seed)
            items.append(Item(name, label, split, f"{version}-{name}", load))
    return items
