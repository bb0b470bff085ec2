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
from geoclass.data.text import all_numbers, as_utf8, blocks, read_numbers

# These patterns start with the line break before a statement, which is quick to search for.
_VERTEX = re.compile(r"\n[vV][^\S\n]+(\S.*)")
_FACE = re.compile(r"\n[fF]o?[^\S\n]+(\S.*)")
# A vertex or face with nothing after it, a free-form surface, or what is no statement at all.
_UNREADABLE = re.compile(r"\n(?![vf] \S)([vf][^\S\n]*\n|surf\s|(?![a-z_]+2?\s)\S)", re.IGNORECASE)


def parse_obj(content: bytes) -> Shape:
    """Parse the content of an OBJ file. Polygons are cut into triangles.

    >>> parse_obj(b"v 0 0 0\\nv 1 0 0\\nv 1 1 0\\nv 0 1 0\\nf 1/1 2/1 3/1 -1/1\\n").faces.tolist()
    [[0, 1, 2], [0, 2, 3]]
    """
    content = as_utf8(content)
    points, faces, n, m = [], [], 0, 0
    for text in map(_statements, blocks(content)):
        if lines := _FACE.findall(text):
            check_size(m := m + len(lines), "faces")
            faces.append(_read_faces(lines, text, n))
        if lines := _VERTEX.findall(text):
            check_size(n := n + len(lines), "points")
            points.append(read_numbers(lines, 3, float, "vertex"))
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


def _statements(text: str) -> str:
    """Return the text with each statement on one line, not indented, between line breaks."""
    if "\\" in text:
        text = re.sub(r"\\\n(?=[ \t]*[-+.\d])", " ", text)
    text = re.sub(r"\n[^\S\n]+", "\n", f"\n{text}\n")
    if found := _UNREADABLE.search(text):
        line = text[found.start(1) :][:40].partition("\n")[0]
        if found[1].lower().startswith("surf"):
            raise ValueError("it has free-form surfaces; export them as a polygon mesh")
        if line.strip().lower() in ("v", "f"):
            raise ValueError(f"the file is truncated or damaged: a line holds only {line!r}")
        raise ValueError(f"expected OBJ in plain text, not {line!r}")
    return text


def _read_faces(lines: list[str], text: str, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the sizes and 0-based corners of the faces in a `text` that n vertices precede."""
    sizes = np.fromiter(map(len, map(str.split, lines)), int)
    if sizes.min() < 3:
        line = lines[sizes.argmin()][:60]
        raise ValueError(
            f"the file is truncated or damaged: the face {line!r} has fewer than three corners"
        )
    check_size(sizes.max(), "corners in one face")
    written = all_numbers(re.sub(r"/(?<=\d/)\S*", "", " ".join(lines)), np.int64, "face corner")
    if written.min() > 0:
        return sizes, written - 1
    vertex_places, face_places = ([x.start() for x in p.finditer(text)] for p in (_VERTEX, _FACE))
    so_far = np.repeat(n + np.searchsorted(vertex_places, face_places), sizes)
    corners = np.where(written < 0, written + so_far, written - 1)
    if corners.min() < 0:
        raise _out_of_range(written[corners.argmin()], so_far[corners.argmin()])
    return sizes, corners


def _out_of_range(index: int, n: int) -> ValueError:
    return ValueError(f"vertex index {index} is out of range: the vertices are numbered 1 to {n}")
