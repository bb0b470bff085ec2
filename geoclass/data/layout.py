"""Find the objects of a folder or zip of class folders.

ModelNet's layout is <class>/<train|test>/<file>. The two folders may also come in the other order,
and where there is no train or test folder, every object is a training object.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from joblib import Parallel, delayed

from geoclass.data.dataset import SPLITS, Item
from geoclass.data.files import File, folder_files, is_hidden, zip_files
from geoclass.data.notes import SHARED_SUFFIXES, find_notes, has_points, is_named_as_note
from geoclass.data.read import PARSERS
from geoclass.progress import n_workers

LAYOUT = f"<class>/<train|test>/<file> or <class>/<file> ({', '.join(PARSERS)})"


def folder_items(folder: Path) -> list[Item]:
    """List the objects of a folder. Each file is read once for its digest, but not parsed."""
    objects = _find_objects(folder, folder_files(folder))
    in_threads = Parallel(n_jobs=n_workers(), require="sharedmem", batch_size=32)
    return in_threads(delayed(_item)(*found) for found in objects)


def zip_items(path: Path) -> list[Item]:
    """List the objects of a zip. They are later read in place: nothing is extracted."""
    return [_item(*found) for found in _find_objects(path, zip_files(path))]


def _item(name: str, label: str, split: str, file: File) -> Item:
    return Item(name, label, split, file.digest(), file.load, file)


def _find_objects(source: Path, listed: Iterable[File]) -> list[tuple[str, str, str, File]]:
    """Return the name, label, split and file of each object."""
    files = _by_path(source, listed)
    inner = {path: file for path, file in files.items() if len(path.parts) > 1}
    notes = find_notes(inner)
    places = {path: _place(path.parts[:-1]) for path in inner if path not in notes}
    # A file beside the class folders, or further out, belongs to no class.
    outer = {root[:n] for root, _, _ in places.values() for n in range(len(root) + 1)}
    places = {path: place for path, place in places.items() if path.parts[:-1] not in outer}
    _check_layout(source, places)
    if left := [str(p) for p in files if p not in places and _is_missed(p, files[p], outer)]:
        some = ", ".join(left[:5]) + f" and {len(left) - 5} more" * (len(left) > 5)
        warnings.warn(f"left out of {source}, as notes or in no class: {some}", stacklevel=4)

    # train/Chair and test/chair are one class.
    taught = {label for _, label, split in places.values() if split == "train"}
    spelt = {label.casefold(): label for label in sorted(taught)}
    for path, (root, label, split) in places.items():
        if label not in taught:
            places[path] = root, spelt.get(label.casefold(), label), split

    names = {path: path.stem for path in places}
    for ending in ("stem", "name"):  # Lengthen the names that are shared.
        uses = Counter(names.values())
        for path, (_, label, split) in places.items():
            if uses[names[path]] > 1:
                names[path] = f"{label}-{split}-{getattr(path, ending)}"
    return [(names[path], label, split, files[path]) for path, (_, label, split) in places.items()]


def _by_path(source: Path, listed: Iterable[File]) -> dict[PurePosixPath, File]:
    """Return the files that could be shapes, by paths that are spelt alike on every system."""
    files: dict[PurePosixPath, File] = {}
    for file in sorted(listed, key=lambda file: file.name):
        # macOS writes a letter and its accent apart, and some zips made on Windows use "\\".
        path = PurePosixPath(normalize("NFC", file.name).replace("\\", "/"))
        if path.suffix.lower() in PARSERS and not any(map(is_hidden, path.parts)):
            first = files.setdefault(path, file)
            if first is not file and first.digest() != file.digest():
                raise ValueError(f"{source} holds two different files named {path}")
    # In a zip of "../shapes", all names begin alike, and that is one more enclosing folder.
    starts = {path: re.findall(r"^(?:.*\.\./|/|\w:/)?", str(path))[0] for path in files}
    if len(set(starts.values())) > 1:
        outside = max(starts, key=lambda path: len(starts[path]))
        raise ValueError(f"{source} has an entry that leads outside it: {outside}")
    return files


def _is_missed(path: PurePosixPath, file: File, outer: set[tuple[str, ...]]) -> bool:
    """Say whether the reader might have meant a file that is left out to be an object."""
    if path.suffix.lower() not in SHARED_SUFFIXES:
        return True
    return not (path.parts[:-1] in outer or is_named_as_note(path)) or has_points(file)


def _check_layout(
    source: Path, places: dict[PurePosixPath, tuple[tuple[str, ...], str, str]]
) -> None:
    if not places:
        raise ValueError(f"{source} holds no files in the layout {LAYOUT}")
    if {label.lower() for _, label, _ in places.values()} >= set(SPLITS):
        raise ValueError(f"{source} has train and test where classes belong; expected {LAYOUT}")
    roots = sorted({root for root, _, _ in places.values()}, key=lambda root: (len(root), root))
    for path, (root, _, _) in places.items():
        if len(root) > len(roots[0]) and root[: len(roots[0])] == roots[0]:
            raise ValueError(f"{Path(f'{source}/{path}')} does not fit the layout {LAYOUT}")
    if len(roots) > 1:
        found = ", ".join(str(Path("/".join([str(source), *root]))) for root in roots)
        raise ValueError(f"{source} holds more than one data set: {found}")


def _place(folders: tuple[str, ...]) -> tuple[tuple[str, ...], str, str]:
    """Return the enclosing folders, the class and the split of a file within these folders."""
    if len(folders) > 1:
        for label, split in (folders[-2:], folders[:-3:-1]):
            if split.lower() in SPLITS:
                return folders[:-2], label, split.lower()
    return folders[:-1], folders[-1], "train"
