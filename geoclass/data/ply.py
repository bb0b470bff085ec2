"""The Polygon File Format (PLY), which most scanners write, as text or in binary.

A header lists *elements*, such as ``vertex`` and ``face``, each with its number of rows and the
*properties* of a row. A property is a number, or a list that starts with its length. We keep the
vertices' x, y and z and the faces' corners.
"""

import re
import struct
from array import array
from contextlib import suppress
from struct import calcsize

import numpy as np

from geoclass.data.cuts import check_last_number
from geoclass.data.ply_header import Element, read_header
from geoclass.data.polygons import triangulate_mixed
from geoclass.data.shape import Shape
from geoclass.data.text import as_utf8, blocks
from geoclass.data.words import Words

_CORNERS = ("vertex_indices", "vertex_index")
_WANTED = {"vertex": ("x", "y", "z"), "face": _CORNERS}

# For each property that we want: how many numbers each row has, and all those numbers in order.
_Columns = dict[str, tuple[np.ndarray, np.ndarray]]


def parse_ply(content: bytes) -> Shape:
    """Parse the content of a PLY file. Polygons are cut into triangles.

    >>> header = ["ply", "format ascii 1.0", "element vertex 1"]
    >>> header += [f"property float {axis}" for axis in "zyx"] + ["end_header"]
    >>> parse_ply("\\n".join([*header, "3 2 1"]).encode()).vertices.tolist()
    [[1.0, 2.0, 3.0]]
    """
    content = as_utf8(content)
    is_text, elements, start = read_header(content)
    body = _as_doubles(content, start) if is_text else memoryview(content)[start:]
    found, position = {}, 0
    for element in elements:
        found[element.name], position = _read_element(body, position, element)
    if position < len(body) and (is_text or re.search(rb"\S", body[position:])):
        raise ValueError("the header is wrong: the file holds more data than it announces")
    with np.errstate(invalid="ignore"):  # What is not finite is refused.
        shape = _assemble(found)
    if is_text:
        check_last_number(content, shape)
    return shape


def _as_doubles(content: bytes, start: int) -> memoryview:
    """Turn the numbers of a text into binary."""
    doubles = bytearray()
    for text in blocks(content, start):
        doubles += Words(text).read_all().data
    return memoryview(doubles)


def _read_element(body: memoryview, start: int, element: Element) -> tuple[_Columns, int]:
    """Return the element's columns and its end. Rows that are all alike are read in place."""
    n, wanted = element.rows, _WANTED.get(element.name, ())
    if start + n * sum(calcsize(types[0]) for _, types in element.properties) > len(body):
        raise _truncated(element)
    lengths, end = _list_lengths(body, start, element, 1)
    width, first = end - start, iter(lengths[0])
    if start + n * width <= len(body):
        columns, offset = {}, start
        for name, types in element.properties:
            k = next(first) if len(types) == 2 else 1
            if len(types) == 2:
                if (np.ndarray(n, types[0], body, offset, (width,)) != k).any():
                    break
                offset += calcsize(types[0])
            if name in wanted:
                values = np.ndarray((n, k), types[-1], body, offset, (width, calcsize(types[-1])))
                columns[name] = np.broadcast_to(k, n), values
            offset += k * calcsize(types[-1])
        else:
            return columns, start + n * width
    return _read_uneven(body, start, element)


def _read_uneven(body: memoryview, start: int, element: Element) -> tuple[_Columns, int]:
    """Return the columns and the end of an element whose lists differ in length."""
    lengths, end = _list_lengths(body, start, element, element.rows)
    lists = [types for _, types in element.properties if len(types) == 2]
    widths = lengths @ [calcsize(types[1]) for types in lists]
    widths += sum(calcsize(types[0]) for _, types in element.properties)
    columns, offsets, each = {}, start + np.cumsum(widths) - widths, iter(lengths.T)
    for name, types in element.properties:
        k = next(each) if len(types) == 2 else np.broadcast_to(1, len(widths))
        size = calcsize(types[-1])
        offsets += calcsize(types[0]) * (len(types) - 1)
        if name in _WANTED.get(element.name, ()):
            places = np.repeat(offsets - size * (np.cumsum(k) - k), k)
            places += np.arange(0, size * len(places), size)
            at_each_byte = np.ndarray(max(len(body) - size + 1, 0), types[-1], body, 0, (1,))
            columns[name] = k, at_each_byte[places]
        offsets += k * size
    return columns, end


def _list_lengths(
    body: memoryview, position: int, element: Element, n: int
) -> tuple[np.ndarray, int]:
    """Step through n rows; return the (n, lists) lengths of their lists, and where they end."""
    steps, lengths = [], array("q")
    gap = 0  # The bytes of the plain numbers before a list.
    for _, types in element.properties:
        if len(types) == 2:
            unpack = struct.Struct(types[0]).unpack_from
            steps.append((gap, unpack, gap + calcsize(types[0]), calcsize(types[1])))
        gap = 0 if len(types) == 2 else gap + calcsize(types[0])
    size = len(body)
    with suppress(struct.error):
        for _ in range(n):
            for before, unpack, skip, step in steps:
                (k,) = unpack(body, position + before)
                if k < 0 or k % 1:
                    raise ValueError(f"a {element.name} cannot have a list of {k:g} numbers")
                if (position := position + skip + int(k) * step) > size:
                    raise _truncated(element)
                lengths.append(int(k))
            position += gap
        if position <= size:
            return np.array(lengths, dtype=np.int64).reshape(n, len(steps)), position
    raise _truncated(element)


def _truncated(element: Element) -> ValueError:
    return ValueError(
        "the file is truncated or its header is wrong: "
        f"it ends within the {element.rows} rows of {element.name!r} that are announced"
    )


def _assemble(found: dict[str, _Columns]) -> Shape:
    if "vertex" not in found:
        raise ValueError("the file has no points")
    if not all(axis in found["vertex"] and (found["vertex"][axis][0] == 1).all() for axis in "xyz"):
        raise ValueError("the vertices lack one of the properties x, y and z")
    cloud = Shape(
        np.stack([found["vertex"][axis][1].reshape(-1) for axis in "xyz"], 1, dtype=float)
    )
    if "face" not in found:
        return cloud
    if not (faces := found["face"].get(_CORNERS[0]) or found["face"].get(_CORNERS[1])):
        raise ValueError("the faces lack the property vertex_indices")
    sizes, corners = faces[0], faces[1].astype(np.int64).reshape(-1)
    if (corners.reshape(faces[1].shape) != faces[1]).any():
        raise ValueError("a face has a corner that is not a whole number")
    return Shape(cloud.vertices, triangulate_mixed(cloud.vertices, sizes, corners))
