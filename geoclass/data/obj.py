"""Wavefront's OBJ format.

    v x y z         a vertex, perhaps followed by a colour
    f i j k ...     a face; a corner may go on with its texture and normal, as in i/t/n

Vertices are numbered from 1 through the whole file, and −1 is the latest one so far. Objects,
groups, materials and lines are ignored, so a file is one shape and needs no material file.
"""

import re

import numpy as np

from geoclass.data.cuts import check_obj
from geoclass.data.limits import check_size
from geoclass.data.polygons import triangulate_mixed
from geoclass.data.shape import Shape
from geoclass.data.text import as_utf8, blocks
from geoclass.data.words import Words

_KEYWORDS = (b"v", b"vt", b"vn", b"f", b"fo")  # Those of nearly every line.
# A vertex or face with nothing after it, a free-form surface, or what is no statement at all.
_UNREADABLE = re.compile(r"[vf]\s*$|surf(\s|$)|(?![a-z_]+2?(\s|$))", re.IGNORECASE)


def parse_obj(content: bytes) -> Shape:
    """Parse the content of an OBJ file. Polygons are cut into triangles.

    >>> parse_obj(b"v 0 0 0\\nv 1 0 0\\nv 1 1 0\\nv 0 1 0\\nf 1/1 2/1 3/1 -1/1\\n").faces.tolist()
    [[0, 1, 2], [0, 2, 3]]
    """
    content = as_utf8(content)
    points, faces, n, m = [], [], 0, 0
    for words, vertex_lines, face_lines in map(_statements, blocks(content)):
        if len(face_lines):
            check_size(m := m + len(face_lines), "faces")
            faces.append(_read_faces(words, face_lines, vertex_lines, n))
        check_size(n := n + len(vertex_lines), "points")
        points.append(words.read(vertex_lines, 3, float, "vertex", skip=1).reshape(-1, 3))
    if n == 0:
        raise ValueError("the file has no points")
    shape = Shape(np.concatenate(points))
    del points
    triangles, total = [shape.faces], 0
    while faces:  # A face may come before its vertices, so they are cut only now.
        sizes, corners = faces.pop(0)
        if corners.max() >= n:
            raise _out_of_range(corners.max() + 1, n)
        triangles.append(triangulate_mixed(shape.vertices, sizes, corners))
        check_size(total := total + len(triangles[-1]), "faces")
    shape = Shape(shape.vertices, np.concatenate(triangles))
    check_obj(content, shape, m)
    return shape


def _statements(text: str) -> tuple[Words, np.ndarray, np.ndarray]:
    """Return a text's words with a line for each statement, and the lines of vertices and faces."""
    if "\\" in text:
        text = re.sub(r"\\\n(?=[ \t]*[-+.\d])", " ", text)
    words = Words(text, has_corners=True)
    v, vt, vn, f, fo = (words.begin_with(k) & (words.counts > 1) for k in _KEYWORDS)
    for line in filter(_UNREADABLE.match, map(words.line, np.flatnonzero(~(v | vt | vn | f | fo)))):
        if line.lower().startswith("surf"):
            raise ValueError("it has free-form surfaces; export them as a polygon mesh")
        if line.strip().lower() in ("v", "f"):
            raise ValueError(f"the file is truncated or damaged: a line holds only {line[:40]!r}")
        raise ValueError(f"expected OBJ in plain text, not {line[:40]!r}")
    return words, np.flatnonzero(v), np.flatnonzero(f | fo)


def _read_faces(
    words: Words, lines: np.ndarray, vertex_lines: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sizes and 0-based corners of the faces in a text that n vertices precede."""
    sizes = words.counts.take(lines) - 1
    if sizes.min() < 3:
        line = words.line(lines[sizes.argmin()], skip=1)[:60]
        raise ValueError(
            f"the file is truncated or damaged: the face {line!r} has fewer than three corners"
        )
    check_size(sizes.max(), "corners in one face")
    written = words.read(lines, sizes, np.int64, "face", skip=1)
    if written.min() > 0:
        return sizes, written - 1
    so_far = np.repeat(n + np.searchsorted(vertex_lines, lines), sizes)
    corners = np.where(written < 0, written + so_far, written - 1)
    if corners.min() < 0:
        raise _out_of_range(written[corners.argmin()], so_far[corners.argmin()])
    return sizes, corners


def _out_of_range(index: int, n: int) -> ValueError:
    return ValueError(f"vertex index {index} is out of range: the vertices are numbered 1 to {n}")
