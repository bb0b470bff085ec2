"""Geomview's Object File Format (OFF), in which ModelNet stores its meshes.

    OFF
    n m e           the numbers of vertices, faces and edges
    x y z           n vertices
    k i₁ ... iₖ     m faces, each with its number of corners, then their indices

A vertex or face may go on with a colour or a normal, which we ignore, and ``#`` starts a comment.
Nearly every file gives each its own line, which is quick to read. The format does not demand it.
"""

from collections.abc import Iterator

import numpy as np

from geoclass.data.cuts import check_last_number
from geoclass.data.limits import check_size
from geoclass.data.off_header import Header, in_space, read_header
from geoclass.data.polygons import triangulate_mixed
from geoclass.data.shape import Shape
from geoclass.data.text import as_utf8
from geoclass.data.words import Words, is_whole


def parse_off(content: bytes) -> Shape:
    """Parse the content of an OFF file. Polygons are cut into triangles.

    >>> parse_off(b"OFF\\n4 1 0\\n0 0 0\\n1 0 0\\n1 1 0\\n0 1 0\\n4 0 1 2 3").faces.tolist()
    [[0, 1, 2], [0, 2, 3]]
    """
    content = as_utf8(content)
    header, body = read_header(content)
    n, m, e = header[2:]
    try:
        shape = _read_by_line(header, body)
    except ValueError:
        n_lines = sum(len(Words(text).counts) for text in read_header(content)[1])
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


def _read_by_line(header: Header, body: Iterator[str]) -> Shape:
    n, m, e = header[2:]
    rows, faces, seen, total = [], [np.empty((0, 3), dtype=np.int64)], 0, 0
    for words in map(Words, body):
        lines = np.arange(len(words.counts))
        first_face, first_edge = max(n - seen, 0), max(n + m - seen, 0)
        seen += len(lines)
        if first_face:
            rows.append(words.read(lines[:first_face], header.d, float, "vertex"))
            if seen >= n:
                vertices = in_space(header, np.concatenate(rows).reshape(n, -1))
                rows.clear()
        if len(lines := lines[first_face:first_edge]):
            faces.append(_read_faces(words, lines, vertices))
            check_size(total := total + len(faces[-1]), "faces")
    if seen not in (n + m, n + m + e):
        raise ValueError("too few or too many lines follow the header")
    return Shape(vertices, np.concatenate(faces))


def _read_faces(words: Words, lines: np.ndarray, vertices: np.ndarray) -> np.ndarray:
    """Return the triangles of faces that have a line each."""
    sizes = words.read(lines, 1, np.int64, "face")
    for i in np.flatnonzero((sizes < 1) | (sizes >= words.counts.take(lines))):
        line = words.line(lines[i])
        if not 1 <= sizes[i] <= len(line):
            raise ValueError(f"the face {line[:60]!r} cannot have {sizes[i]} corners")
    numbers = words.read(lines, 1 + sizes, np.int64, "face")
    return triangulate_mixed(vertices, sizes, np.delete(numbers, np.cumsum(1 + sizes) - 1 - sizes))


def _read_freely(header: Header, body: Iterator[str]) -> Shape | None:
    """Read vertices and faces that are broken over lines or share them. None if the counts fail."""
    pieces, lengths = [], []
    for words in map(Words, body):
        pieces.append(words.read_all())
        lengths.append(words.counts)
    numbers, line_ends = np.concatenate(pieces), np.concatenate(lengths).cumsum()
    longest = np.diff(line_ends, prepend=0).max(initial=0)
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
