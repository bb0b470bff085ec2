"""Tell a data set's point tables from its notes, which have the same suffixes."""

import re
from pathlib import PurePosixPath

from geoclass.data.files import File

SHARED_SUFFIXES = (".txt", ".csv", ".npy")

_NOTES = re.compile(
    r"(read_?me|licen[cs]e|copying|copyright)(\b.*|_[a-z]+)?|labels?|classes|categories|metadata"
    r"|notes|notice|credits|authors|changelog|annotations|splits?|filelist"
)
_NOTE_WORDS = re.compile(r"read.?me|note|label|name|list|info|about|descri|source|meta")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([ed][-+]?\d+)?|[-+]?(nan|inf)")


def find_notes(files: dict[PurePosixPath, File]) -> dict[PurePosixPath, File]:
    """Return the files that are notes, and not objects.

    A file is one if it is named like one, or after a shape beside it, or if no other file of its
    suffix begins like a table of points. So among point tables, one that is empty or garbled is a
    bad object, and is reported.
    """
    notes: dict[PurePosixPath, File] = {}
    shared = {path: file for path, file in files.items() if path.suffix.lower() in SHARED_SUFFIXES}
    shapes = {path.with_suffix("") for path in files if shared and path not in shared}
    for suffix in SHARED_SUFFIXES:
        alike = {path: file for path, file in shared.items() if path.suffix.lower() == suffix}
        named = {p: f for p, f in alike.items() if _is_note(p, f) or p.with_suffix("") in shapes}
        tables = any(has_points(file) for path, file in alike.items() if path not in named)
        notes |= named if tables else alike
    return notes


def is_named_as_note(path: PurePosixPath) -> bool:
    """Say whether a file has a name such as README.txt or labels.csv."""
    return bool(_NOTES.fullmatch(path.stem.lower()))


def _is_note(path: PurePosixPath, file: File) -> bool:
    """Say also whether it has a name such as "notes on the scans", and no points."""
    hinted = _NOTE_WORDS.search(path.stem.lower())
    return is_named_as_note(path) or bool(hinted and not has_points(file))


def has_points(file: File) -> bool:
    """Say whether a file begins like a table of three or more numbers a row, or cannot be read."""
    try:
        head = file.head().replace(b"\0", b"").decode("latin-1").lower()  # UTF-16 has those zeros.
    except (OSError, ValueError):
        return True
    if head.startswith("\x93numpy"):
        return bool(re.search(r"'descr': \[|'shape': \((1, )?\d+, \d+\)", head))
    lines = (re.findall(r"[a-z\d.+_-]+", line.partition("#")[0]) for line in head.splitlines())
    counts = [(sum(map(bool, map(_NUMBER.fullmatch, cells))), len(cells)) for cells in lines]
    rows = [numbers >= 3 and 2 * numbers >= cells for numbers, cells in counts if cells]
    return any(rows) and 2 * sum(rows[-10:]) >= len(rows[-10:])
