"""Geomview's Object File Format (OFF), in which ModelNet stores its meshes.

    OFF
    n m e           the numbers of vertices, faces and edges
    x y z           n vertices
    k i₁ ... iₖ     m faces, each with its number of corners, then their indices

A vertex or face may go on with a colour or a normal, which we ignore, and ``#`` starts a comment.
Nearly every file gives each its own line, which is quick to read. The format does not demand it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from geoclass.data.cuts import check_last_number
from geoclass.data.limits import check_size
from geoclass.data.off_header import Header, in_space, read_header
from geoclass.data.polygons import triangulate_mixed
from geoclass.data.shape import Shape
from geoclass.data.text import all_numbers, as_utf8, is_whole, read_numbers

_BATCH = 20_000  # Lines.


def parse_off(content: bytes) -> Shape:
    """Parse the content of an OFF file. Polygons are cut into triangles.

    >>> parse_off(b"OFF\\n4 1 0\\n0 0 0\\n1 0 0\\n1 1 0\\n0 1 0\\n4 0 1 2 3").faces.tolist()
    [[0, 1, 2], [0, 2, 3]]
    """
    content = as_utf8(content)
    header, body = read_header(content)
    n, m, e = header[2:]
    try:
        shape = _read_by_line(header, _lines(body))
    except ValueError:
        n_lines = sum(1 for _ in _lines(read_header(content)[1]))
        if n_lines in (n + m, n + m + e):  # Some programs list the edges after the faces.
            raise
        if (found := _read_freely(header, read_header(content)[1])) is None:
            cause = "the file is truncated or its header" if n_lines < n + m else "the header"
            raise ValueError(
                f"{cause} is wrong: it announces {n} vertices and {m} faces, "
                f"but {n_lines} lines follow"
            ) from None
        shape = found
    check_last_number(content, shape)
    return shape


def _lines(body: Iterator[str]) -> Iterator[str]:
    return chain.from_iterable(filter(str.strip, text.split("\n")) for text in body)


def _batches(lines: Iterator[str], count: int) -> Iterator[list[str]]:
    for done in range(0, count, _BATCH):
        size = min(_BATCH, count - done)
        if len(batch := list(islice(lines, size))) < size:
            raise ValueError("too few lines follow the header")
        yield batch


def _read_by_line(header: Header, lines: Iterator[str]) -> Shape:
    batches = _batches(lines, header.n)
    rows = np.concatenate([read_numbers(batch, header.d, float, "vertex") for batch in batches])
    vertices = in_space(header, rows)
    faces, total = [np.empty((0, 3), dtype=np.int64)], 0
    for batch in _batches(lines, header.m):
        faces.append(_read_faces(batch, vertices))
        check_size(total := total + len(faces[-1]), "faces")
    if sum(1 for _ in lines) not in (0, header.e):
        raise ValueError("too many lines follow the header")
    return Shape(vertices, np.concatenate(faces))


def _read_faces(lines: list[str], vertices: np.ndarray) -> np.ndarray:
    """Return the triangles of faces that have a line each."""
    with suppress(ValueError):  # A face has under three corners, or is damaged. We see which below.
        rows = read_numbers(lines, 4, np.int64, "face")
        if (rows[:, 0] == 3).all():
            return rows[:, 1:]
    sizes = read_numbers(lines, 1, np.int64, "face")[:, 0]
    if (is_wrong := (sizes < 1) | (sizes > np.fromiter(map(len, lines), int))).any():
        i = is_wrong.argmax()
        raise ValueError(f"the face {lines[i][:60]!r} cannot have {sizes[i]} corners")
    check_size(sizes.max(), "corners in one face")
    corners, starts = np.empty(sizes.sum(), dtype=np.int64), np.cumsum(sizes) - sizes
    for k in np.unique(sizes):
        group = np.flatnonzero(sizes == k)
        rows = read_numbers([lines[i] for i in group], 1 + k, np.int64, "face")
        corners[starts[group, None] + np.arange(k)] = rows[:, 1:]
    return triangulate_mixed(vertices, sizes, corners)


def _read_freely(header: Header, body: Iterator[str]) -> Shape | None:
    """Read vertices and faces that are broken over lines or share them. None if the counts fail."""
    pieces, lengths = [], []
    for text in body:
        pieces.append(all_numbers(text, float, "data"))
        lengths.append(np.fromiter(map(len, map(str.split, text.split("\n"))), int))
    numbers, line_ends = np.concatenate(pieces), np.concatenate(lengths).cumsum()
    longest = np.diff(line_ends, prepend=0).max()
    width = header.d + 3 * ("N" in header.prefixes) + 2 * ("ST" in header.prefixes)
    for colour in (4, 3, 1) if "C" in header.prefixes else (0,):
        start = header.n * (width + colour)
        if header.m == 0 and longest > width + colour and longest % (width + colour):
            continue  # A cloud with longer rows, cut short, could have just as many numbers.
        for ends in (line_ends, None):
            if start <= len(numbers) and (faces := _find_faces(numbers, start, header.m, ends)):
                vertices = in_space(header, numbers[:start].reshape(header.n, -1)[:, : header.d])
                return Shape(vertices, triangulate_mixed(vertices, *faces))
    return None


def _find_faces(
    numbers: np.ndarray, start: int, m: int, line_ends: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the sizes and corners of m faces, if they use up the numbers from `start` exactly.

    With `line_ends`, each face starts a line, and the rest of its last line is its colour.
    Without, they follow one another directly, and a point or an edge is taken as a sign of damage.
    """
    if line_ends is not None and start not in line_ends:
        return None
    is_corner, sizes = np.zeros(len(numbers), dtype=bool), []
    for _ in range(m):
        k = numbers.item(start) if start < len(numbers) else 0.0
        if not (k.is_integer() and (3 if line_ends is None else 1) <= k < len(numbers) - start):
            return None
        end = start + 1 + int(k)
        is_corner[start + 1 : end] = True
        sizes.append(int(k))
        start = end if line_ends is None else line_ends.item(line_ends.searchsorted(end))
        if start - end > 4:
            return None
    if start < len(numbers) or not is_whole(numbers[is_corner]).all():
        return None
    return np.array(sizes, dtype=np.int64), numbers[is_corner].astype(np.int64)
