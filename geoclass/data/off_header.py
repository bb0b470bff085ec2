"""The header of an OFF file: its keyword, and the numbers of vertices, faces and edges."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from geoclass.data.limits import check_size
from geoclass.data.shape import Shape
from geoclass.data.text import blocks

# The keyword is optional, and some ModelNet files have no space after it, as in "OFF490 518 0".
# Its prefixes, which programs write in any order, announce texture coordinates (ST), a colour (C),
# a normal (N), a last coordinate that divides the others (4) and a dimension before the counts (n).
_KEYWORD = re.compile(r"\s*(?:((?:ST|[CN4n]){0,5})(?i:OFF)\s*)?")
_DIMENSION = re.compile(r"(\d{1,9})\s+")
# The number of edges may be left out, unless the counts are on separate lines.
_N = r"\d{1,40}"
_COUNTS = re.compile(rf"(?:{_N}[^\S\n]*\n\s*{_N}\s+{_N}|{_N}\s+{_N}(?:[^\S\n]+{_N})?)(?!\S)")


class Header(NamedTuple):
    """What an OFF file announces: n vertices of d coordinates, m faces and e edges."""

    prefixes: str
    d: int
    n: int
    m: int
    e: int


def read_header(content: bytes) -> tuple[Header, Iterator[str]]:
    """Return the header, and the text after it in blocks."""
    rest = filter(str.strip, blocks(content))
    text = "".join(islice(rest, 5))  # Long comments could put each of its words in another block.
    prefixes, start, d = "", 0, 3
    if keyword := _KEYWORD.match(text):
        prefixes, start = keyword[1] or "", keyword.end()
    if text.startswith("BINARY", start):
        raise ValueError("it is binary OFF; export it as text")
    if "n" in prefixes and (dimension := _DIMENSION.match(text, start)):
        d, start = int(dimension[1]), dimension.end()
    if (counts := _COUNTS.match(text, start)) is None:
        raise ValueError(
            "expected a header: OFF, then the numbers of vertices, faces and edges; "
            f"found {' '.join(text.lstrip()[:40].split())!r}"
        )
    n, m, e = [*map(int, counts[0].split()), 0][:3]
    if d not in (2, 3):
        raise ValueError(f"its vertices have {d} dimensions, not 2 or 3")
    if n == 0:
        raise ValueError("the file has no points")
    check_size(n, "points")
    check_size(m, "faces")
    return Header(prefixes, d + ("4" in prefixes), n, m, e), chain([text[counts.end() :]], rest)


def in_space(header: Header, rows: np.ndarray) -> np.ndarray:
    """Return the (n, 3) vertices that (n, d) coordinates stand for."""
    if "4" in header.prefixes:
        with np.errstate(all="ignore"):  # A point at infinity is refused below.
            rows = rows[:, :-1] / rows[:, -1:]
    return Shape(np.pad(rows, [(0, 0), (0, 1)]) if rows.shape[1] == 2 else rows).vertices
