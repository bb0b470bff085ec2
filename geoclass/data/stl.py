"""STL, which lists each triangle's normal and three corners, as text or in binary."""

import re
from contextlib import suppress

import numpy as np

from geoclass.data.limits import check_size
from geoclass.data.shape import Shape
from geoclass.data.text import as_utf8, blocks
from geoclass.data.words import Words

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
_FACET_END = re.compile(rb"endfacet", re.IGNORECASE)
_PADDING = b"\0\x1a \t\r\n"


def parse_stl(content: bytes) -> Shape:
    """Parse the content of an STL file. Each triangle has its own corners."""
    m = int.from_bytes(content[80:84], "little")
    if len(content) >= 84 + 50 * m and not content[84 + 50 * m :].strip(_PADDING):
        _check_size(m)
        corners = np.frombuffer(content, _FACET, m, offset=84)["corners"].reshape(-1, 3)
    elif (
        re.match(rb"\s*solid", text := as_utf8(content), re.IGNORECASE) and b"\0" not in text[80:84]
    ):
        corners = _read_text(text)
    elif len(content) < 84:
        raise ValueError("the file is truncated or is not STL: it is shorter than a header")
    else:
        cause = "truncated" if len(content) < 84 + 50 * m else "damaged"
        raise ValueError(
            f"the file is {cause} or is not STL: its header announces {m:,} triangles, "
            f"but it has room for {(len(content) - 84) // 50:,}"
        )
    return Shape(corners, np.arange(len(corners)).reshape(-1, 3))


def _read_text(content: bytes) -> np.ndarray:
    if not re.search(rb"end ?solid[^\r\n]*\Z", content[-1000:].rstrip(_PADDING), re.IGNORECASE):
        raise ValueError("the file is truncated: it does not end with 'endsolid'")
    corners, total = [], 0
    for text in blocks(content, ends=_FACET_END):
        # All solids become one, without their names, which could hold the format's own words.
        corners.append(_read_corners(re.sub(r"solid.*", "", text.lower())))
        _check_size(total := total + len(corners[-1]) // 3)
    return np.concatenate(corners)


def _check_size(m: int) -> None:
    check_size(m, "faces")
    check_size(3 * m, "points")


def _read_corners(text: str) -> np.ndarray:
    """Return the (3 m, 3) corners of a text's m triangles."""
    words = Words(text)
    m = max(words.begin_with(word).sum() for word in (b"outer", b"endloop", b"endfacet"))
    lines = np.flatnonzero(words.begin_with(b"vertex"))
    if len(lines) != 3 * m or m == 0:  # The word may share a line, or touch its first number.
        words = Words(text.replace("vertex", "\nvertex "))
        lines = np.flatnonzero(words.begin_with(b"vertex"))
    if len(lines) == 3 * m and (words.counts.take(lines) == 4).all():
        with suppress(ValueError):
            return words.read(lines, 3, float, "vertex", skip=1).reshape(-1, 3)
    raise ValueError("the file is damaged: a facet does not have three corners of three numbers")
