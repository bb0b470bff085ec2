"""Download ModelNet's archives, once, into the cache."""

import os
import sys
from pathlib import Path

import pooch
import requests
from filelock import FileLock
from tqdm import tqdm

from geoclass.storage import replace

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

PATIENCE = 30.0  # The seconds of silence after which a connection is given up.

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
    print(TERMS, file=sys.stderr)
    partial = path.with_suffix(".partial")
    for _ in range(2 if _size(partial) else 1):  # A power cut may have damaged what was kept.
        _complete(url, partial)
        if _is_sound(partial, sha256):
            return replace(partial, path)
        partial.unlink()
    raise ValueError("what arrived has the wrong SHA256")


def _complete(url: str, partial: Path) -> None:
    """Fetch what the file lacks, and connect again for as long as that makes it longer."""
    while True:
        before = _size(partial)
        try:
            return _fetch_from(before, url, partial)
        except requests.RequestException:
            if _size(partial) <= before:
                raise


def _fetch_from(start: int, url: str, partial: Path) -> None:
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with requests.get(url, headers=headers, stream=True, timeout=PATIENCE) as response:
        if start and response.status_code == 416:  # Nothing lies past the start.
            return
        response.raise_for_status()
        start = start if response.status_code == 206 else 0  # Some servers can only send it all.
        total = start + int(response.headers.get("Content-Length", 0))
        bar = tqdm(total=total, initial=start, unit="B", unit_scale=True)
        with bar, partial.open("ab" if start else "wb") as file:
            for block in response.iter_content(1 << 16):
                bar.update(file.write(block))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
