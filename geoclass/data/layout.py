"""Find the objects of a folder or zip in ModelNet's layout: <class>/<train|test>/<name>.off.

An object's digest is its file's CRC-32 and size. A zip lists both in its directory, so its
members need not be read, and it agrees with the folder that it unpacks to.
"""

import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from joblib import Parallel, delayed

from geoclass.data.dataset import SPLITS, Item
from geoclass.data.read import PARSERS, parse_shape, read_shape
from geoclass.data.shape import Shape

LAYOUT = "<class>/<train|test>/<name>.off"


def folder_items(folder: Path) -> list[Item]:
    """List the objects of a folder. Each file is read once for its digest, but not parsed."""
    objects = _find_objects(folder, _walk(folder, ""))
    in_threads = Parallel(n_jobs=-1, require="sharedmem")
    digests = in_threads(delayed(_file_digest)(folder / file) for file in objects)
    return [
        Item(*identity, digest, partial(read_shape, folder / file))
        for (file, identity), digest in zip(objects.items(), digests, strict=True)
    ]


def zip_items(path: Path) -> list[Item]:
    """List the objects of a zip. They are later read in place: nothing is extracted."""
    with ZipFile(path) as archive:
        members = {member.filename: member for member in archive.infolist()}
    items = []
    for file, identity in _find_objects(path, members).items():
        digest = _digest(members[file].CRC, members[file].file_size)
        items.append(Item(*identity, digest, partial(_read_member, path, file)))
    return items


def _find_objects(source: Path, files: Iterable[str]) -> dict[str, tuple[str, str, str]]:
    """Map each file that is an object to its name, label and split."""
    found, roots = {}, set()
    for file in sorted(files):
        path = PurePosixPath(file.replace("\\", "/"))  # Some zips made on Windows use "\".
        is_mesh = path.suffix.lower() in PARSERS and not any(map(_is_hidden, path.parts))
        if not is_mesh or len(path.parts) < 3:
            continue
        *root, label, split, _ = path.parts
        if split.lower() not in SPLITS:
            raise ValueError(f"{source / path} does not fit the layout {LAYOUT}")
        found[file] = (path.stem, label, split.lower())
        roots.add(str(source.joinpath(*root)))
    if not found:
        raise ValueError(f"{source} holds no files in the layout {LAYOUT}")
    if len(roots) > 1:
        raise ValueError(f"{source} holds more than one data set: {', '.join(sorted(roots))}")

    uses = Counter(stem for stem, _, _ in found.values())
    return {
        file: (stem if uses[stem] == 1 else f"{label}-{split}-{stem}", label, split)
        for file, (stem, label, split) in found.items()
    }


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _walk(folder: Path, prefix: str) -> Iterator[str]:
    """Yield relative paths. Unlike `Path.rglob`, follow links and skip no unreadable folder."""
    for path in folder.iterdir():
        if not path.is_dir():
            yield prefix + path.name
        elif not _is_hidden(path.name):
            yield from _walk(path, f"{prefix}{path.name}/")


def _digest(crc: int, size: int) -> str:
    return f"{crc:08x}-{size}"


def _file_digest(path: Path) -> str:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 16):
            crc = zlib.crc32(block, crc)
        return _digest(crc, file.tell())


def _read_member(path: Path, member: str) -> Shape:
    def read_bytes() -> bytes:
        status = path.stat()
        try:
            return _open_zip(path, status.st_mtime_ns, status.st_size, os.getpid()).read(member)
        except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
            raise ValueError(f"it cannot be unzipped: {error}") from error

    return parse_shape(path / member, read_bytes)


@lru_cache(maxsize=4)
def _open_zip(path: Path, modified: int, size: int, process: int) -> ZipFile:
    """Parse a zip's directory once, and again if the file is replaced or the process forks.

    Forked processes that shared one open file would move each other's position in it.
    """
    return ZipFile(path)
