"""Download ModelNet's archives, once, into the cache."""

import os
import sys
from pathlib import Path
from typing import Any

import pooch
from filelock import FileLock

# Each data set's address and SHA-256.
ARCHIVES = {
    "modelnet10": (
        "https://3dvision.princeton.edu/projects/2014/3DShapeNets/ModelNet10.zip",
        "9d8679435fc07d1d26f13009878db164a7aa8ea5e7ea3c8880e42794b7307d51",
    ),
    "modelnet40": (
        "http://modelnet.cs.princeton.edu/ModelNet40.zip",
        "42dc3e656932e387f554e25a4eb2cc0e1a1bd3ab54606e2a9eae444c60e536ac",
    ),
}

TERMS = (
    "ModelNet (Wu et al., 2015) is provided by Princeton for academic research only; "
    "the models' authors keep their copyright."
)


def cache_dir() -> Path:
    """Return the folder for downloads and derived data: `GEOCLASS_CACHE`, else the user's cache."""
    folder = os.environ.get("GEOCLASS_CACHE") or pooch.os_cache("geoclass")
    return Path(folder).expanduser().absolute()


def fetch_archive(name: str) -> Path:
    """Return the path of a data set's zip, downloading it unless the cache has a sound copy.

    A download that was cut off goes on from where it stopped. Two that are asked for take turns.
    """
    url, sha256 = ARCHIVES[name]
    path = cache_dir() / "downloads" / f"{name}.zip"
    try:
        if not _is_sound(path, sha256):
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not _is_sound(path, sha256):
                    _download(url, sha256, path)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"could not download {name} from {url} ({error}). Try again to resume. If you have a "
            "copy, point at its zip or folder: load_dataset(PATH), --data PATH, or the environment "
            'variable GEOCLASS_DATA. The data set "furniture" needs no network.'
        ) from error
    return path


def _is_sound(path: Path, sha256: str) -> bool:
    return path.exists() and pooch.file_hash(str(path)) == sha256


def _download(url: str, sha256: str, path: Path) -> None:
    """Fetch what an earlier attempt left out. `pooch.retrieve` would start from nothing."""
    print(TERMS, file=sys.stderr)
    with (partial := path.with_suffix(".partial")).open("ab") as file:

        def check_range(response: Any, **_: Any) -> None:
            if response.status_code == 200:  # This server can only send it all.
                file.truncate(0)

        start = file.truncate(max(file.tell() - 1, 0))  # An empty range would be refused.
        asked = {"headers": {"Range": f"bytes={start}-"}, "hooks": {"response": check_range}}
        pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16, **asked)(url, file, None)
    if not _is_sound(partial, sha256):
        partial.unlink()
        raise ValueError("what arrived has the wrong SHA256")
    partial.replace(path)
