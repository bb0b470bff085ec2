"""Find the objects of a folder or zip in ModelNet's layout: <class>/<train|test>/<name>.off."""

import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath

from joblib import Parallel, delayed

from geoclass.data.dataset import SPLITS, Item
from geoclass.data.read import PARSERS, parse_shape, read_shape
from geoclass.data.shape import Shape


def folder_items(folder: Path) -> list[Item]:
    """List the objects of a folder. Each file is read once for its digest, but not parsed."""
    paths = [*folder.glob("*/*/*"), *folder.glob("*/*/*/*")]
    objects = _find_objects(folder, (path.relative_to(folder).as_posix() for path in paths))
    digests = Parallel(n_jobs=-1, require="sharedmem")(
        delayed(_file_digest)(folder / file) for file in objects
    )
    return [
        Item(*identity, digest, partial(read_shape, folder / file))
        for (file, identity), digest in zip(objects.items(), digests, strict=True)
    ]


def _find_objects(source: Path, files: Iterable[str]) -> dict[str, tuple[str, str, str]]:
    """Map each file that is an object to its name, label and split."""
    found = {}
    for file in files:
        path = PurePosixPath(file)
        if any(part.startswith(".") or part == "__MACOSX" for part in path.parts):
            continue
        if path.suffix.lower() in PARSERS and len(path.parts) > 2 and path.parts[-2] in SPLITS:
            found[file] = (path.stem, *path.parts[-3:-1])
    if not found:
        raise ValueError(f"{source} holds no files laid out as <class>/<train|test>/<name>.off")
    uses = Counter(stem for stem, _, _ in found.values())
    return {
        file: (stem if uses[stem] == 1 else f"{label}-{split}-{stem}", label, split)
        for file, (stem, label, split) in found.items()
    }


def _file_digest(path: Path) -> str:
    content = path.read_bytes()
    return f"{zlib.crc32(content):08x}-{len(content)}"
