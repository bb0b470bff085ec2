"""A model file: a zip of ``model.json`` and of NumPy arrays. Opening one runs no code from it."""

import io
import json
import os
import zlib
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from geoclass.data.solids import torus
from geoclass.experiments.encoding import check_settings, decode, encode
from geoclass.experiments.outputs import check_output
from geoclass.experiments.trained import Model
from geoclass.storage import atomic

FORMAT = 1
SHIPPED = Path(__file__).with_name("modelnet10.model")
MOST_BYTES = 2**31  # Once unzipped.
MOST_JSON_BYTES = 2**25  # Parsed, JSON can take thirty times its size.

_KIND = "geoclass model"


def save_model(model: Model, path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Write a model to a file, whole or not at all. `overwrite` replaces nothing but a model."""
    path = check_output(path, "model", overwrite)
    members: dict[str, bytes] = {}

    def keep(array: np.ndarray) -> str:
        np.save(content := io.BytesIO(), array, allow_pickle=False)
        members[name := f"{len(members)}.npy"] = content.getvalue()
        return name

    parts = {name: encode(part, keep) for name, part in vars(model).items() if name != "about"}
    tree = {"kind": _KIND, "format": FORMAT, "about": model.about, "model": parts}
    members = {"model.json": json.dumps(tree, indent=1).encode()} | members
    _check_sizes({name: len(content) for name, content in members.items()})
    with atomic(path) as partial, ZipFile(partial, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)


def load_model(path: str | os.PathLike[str] | None = None) -> Model:
    """Open a model file; by default the one that ships with geoclass, trained on ModelNet10.

    A file that is damaged, of another kind or from a newer release raises a ValueError.
    """
    path = SHIPPED if path is None else Path(os.path.expanduser(path))  # noqa: PTH111
    try:
        with ZipFile(path) as archive:
            tree = _read_tree(archive)
            unread = {member.filename: member for member in archive.infolist()}

            def fetch(name: str) -> np.ndarray:
                with archive.open(unread.pop(name)) as file:  # Once each, or sizes would multiply.
                    array = np.lib.format.read_array(file, allow_pickle=False)
                    if file.read(1):  # The checksum is tested only at the end.
                        raise BadZipFile(name)
                return array

            parts = {name: decode(part, fetch) for name, part in tree["model"].items()}
            check_settings("Model", parts)
            model = Model(**parts, about=tree["about"])
        # A file may be a sound zip and still lack a part. That shows when the model is first used.
        model.classify(torus())
        return model
    except OSError as error:
        raise ValueError(f"cannot open {path}: {error.strerror or error}") from error
    except (BadZipFile, zlib.error, EOFError) as error:
        cause = "it is not a geoclass model, or is damaged or incomplete"
        raise ValueError(f"cannot open {path}: {cause}") from error
    except ValueError as error:
        raise ValueError(f"cannot open {path}: {error}") from error
    except Exception as error:  # A wrong part can upset any step, in any way.
        raise ValueError(f"cannot open {path}: it is damaged ({error!r:.100})") from error


def _check_sizes(sizes: dict[str, int]) -> None:
    if sum(sizes.values()) > MOST_BYTES:
        raise ValueError(f"the model would unzip to more than {MOST_BYTES:,} bytes")
    if sizes.get("model.json", 0) > MOST_JSON_BYTES:
        raise ValueError(f"its model.json would unzip to more than {MOST_JSON_BYTES:,} bytes")


def _read_tree(archive: ZipFile) -> dict[str, Any]:
    members = archive.infolist()
    _check_sizes({member.filename: member.file_size for member in members})
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise ValueError("it is not a geoclass model")  # Other methods unzip without a bound.
    try:
        with archive.open("model.json") as file:
            tree = json.loads(file.read(MOST_JSON_BYTES))
    except (KeyError, ValueError):
        tree = None
    if not isinstance(tree, dict) or tree.get("kind") != _KIND:
        raise ValueError("it is not a geoclass model")
    if tree["format"] > FORMAT:
        raise ValueError(
            f"it has format {tree['format']}, and this release reads up to format {FORMAT}; "
            "upgrade geoclass"
        )
    return tree
