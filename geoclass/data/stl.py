"""STL, as text or in binary, read by trimesh.

Where trimesh would pass over a part that is cut off or that it cannot decode, we refuse the file.
"""

import io
import re
import warnings
from contextlib import suppress

import numpy as np

from geoclass.data.limits import check_size
from geoclass.data.shape import Shape
from geoclass.data.text import as_utf8, blocks

_FACET_END = re.compile(rb"endfacet", re.IGNORECASE)
_PADDING = b"\0\x1a \t\r\n"


def parse_stl(content: bytes) -> Shape:
    """Parse the content of an STL file. Each triangle has its own corners."""
    m = int.from_bytes(content[80:84], "little")
    if len(content) >= 84 + 50 * m and not content[84 + 50 * m :].strip(_PADDING):
        _check_size(m)
        corners = _read_corners(content[: 84 + 50 * m], m, is_text=False)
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
        # The normals are hidden, since trimesh logs a traceback for one that it cannot read.
        text = re.sub(r"solid.*", "", text.lower()).replace("normal", "-")
        m = max(text.count("endfacet"), text.count("endloop"), text.count("outer"))
        _check_size(total := total + m)
        corners.append(_read_corners(f"solid\n{text}\nendsolid\n".encode(), m, is_text=True))
    return np.concatenate(corners)


def _check_size(m: int) -> None:
    check_size(m, "faces")
    check_size(3 * m, "points")


def _read_corners(content: bytes, m: int, is_text: bool) -> np.ndarray:
    """Return the (3 m, 3) corners of m triangles."""
    from trimesh.exchange import stl  # It is slow to import, and the other formats do without it.

    load = stl.load_stl_ascii if is_text else stl.load_stl_binary
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        corners = load(io.BytesIO(content)).get("vertices", np.empty((0, 3)))
        if len(corners) == 3 * m:
            return corners
    raise ValueError("the file is damaged: a facet does not have three corners of three numbers")
