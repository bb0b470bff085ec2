"""The header of a PLY file: its elements, and the properties of their rows."""

import re
from typing import NamedTuple

from geoclass.data.limits import check_size

_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I"}
_TYPES |= {"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"}
_TYPES |= {"int64": "q", "uint64": "Q", "half": "e", "float16": "e"}
_TYPES |= {"float": "f", "double": "d", "float32": "f", "float64": "d"}
_LONGEST = 1_000_000  # Bytes of a header.


class Element(NamedTuple):
    """Rows of properties. Each has a name and a type; a list has its length's and its entries'.

    A type is a code that both NumPy and `struct` understand, such as ``"<f"``.
    """

    name: str
    rows: int
    properties: list[tuple[str, list[str]]]


def read_header(content: bytes) -> tuple[bool, list[Element], int]:
    """Return whether the data are text, the elements that hold any, and where they start."""
    if not re.match(rb"\s*ply\s", content, re.IGNORECASE):
        raise ValueError(f"expected a header that starts with 'ply'; found {content[:20]!r}")
    if not (end := re.search(rb"[\r\n][ \t]*end_header[ \t]*(\r?\n|\r|$)", content[:_LONGEST])):
        raise ValueError("the file is truncated or damaged: its header has no 'end_header'")
    form, elements = "", []
    for line in re.split(r"[\r\n]+", content[: end.start()].decode(errors="replace")):
        match line.lower().split():
            case ["format", name, *_] if name in _ORDERS and not form:
                form = name
            case ["element", name, rows] if form and rows.isdecimal() and len(rows) < 40:
                elements.append(Element(name[:40], int(rows), []))
            case ["property", "list", length, kind, *name] if elements and (
                types := _types([length, kind], form)
            ):
                elements[-1].properties.append((" ".join(name), types))
            case ["property", kind, *name] if elements and (types := _types([kind], form)):
                elements[-1].properties.append((" ".join(name), types))
            case ["format" | "element" | "property", *_]:
                raise ValueError(f"the header has a line that makes no sense there: {line[:60]!r}")
    elements = [element for element in elements if element.rows]
    _check(elements)
    return form == "ascii", [element for element in elements if element.properties], end.end()


def _types(names: list[str], form: str) -> list[str]:
    """Return a property's types, or none for nonsense. Text will have been turned into doubles."""
    if not {*names} <= _TYPES.keys():
        return []
    return [_ORDERS[form] + ("d" if form == "ascii" else _TYPES[name]) for name in names]


def _check(elements: list[Element]) -> None:
    kinds = [element.name for element in elements]
    if "tristrips" in kinds:
        raise ValueError("it holds triangle strips; export it with ordinary faces")
    for element in elements:
        if what := {"vertex": "points", "face": "faces"}.get(element.name):
            check_size(element.rows, what)
            names = [name for name, _ in element.properties]
            if "packed_position" in names:
                raise ValueError("it holds compressed Gaussian splats; export them uncompressed")
            for name in (element.name, "x", "y", "z", "vertex_indices", "vertex_index"):
                if (kinds + names).count(name) > 1:
                    raise ValueError(f"the header lists {name!r} twice")
