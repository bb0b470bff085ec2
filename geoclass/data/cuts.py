"""Signs that a text file was cut short, where no count in its header would show it.

A cut nearly always falls within a line. But some programs end a whole file without a line break,
so a file is refused only on further evidence.
"""

import re

import numpy as np

from geoclass.data.shape import Shape

_TYPED = 100  # A mesh of up to this many vertices may have been typed, and follow no pattern.

# MeshLab and Open3D give the counts in an OBJ file's opening comment.
_COUNTS = re.compile(
    rb"by (?:Meshlab|Open3D).*?# (?:number of )?vertices: (\d{1,20})\s+"
    rb"# (?:faces|number of triangles): (\d{1,20})",
    re.DOTALL | re.IGNORECASE,
)


def check_last_number(content: bytes, shape: Shape) -> None:
    """Refuse an OFF or PLY text whose last number seems to have lost digits."""
    if content.endswith((b"\n", b"\r")):
        return
    if _last_corner_strays(shape) if len(shape.faces) else _last_line_is_short(content):
        raise _seems_cut("its last number seems to lack digits")


def check_obj(content: bytes, shape: Shape, m: int) -> None:
    """Refuse an OBJ text of m faces that seems to have lost its end. The format has no counts."""
    n, opening = len(shape.vertices), content[:1000]
    if (counts := _COUNTS.search(opening)) and (n < int(counts[1]) or m < int(counts[2])):
        raise ValueError(
            f"the file is truncated: its opening comment announces {int(counts[1])} vertices and "
            f"{int(counts[2])} faces, but it holds {n} and {m}"
        )
    if m and b"by CloudCompare" in opening and not re.search(rb"#\d+ faces", content):
        raise ValueError("the file is truncated: CloudCompare's closing count of faces is missing")
    # Texture coordinates serve only faces, and Blender writes only the normals that faces use.
    normals = content.count(b"\nvn ") if opening.startswith(b"# Blender") else 0
    normal_is_unused = normals and not re.search(rb"/%d\b(?!/)" % normals, content)
    if normal_is_unused or (m == 0 and b"\nvt " in content):
        raise ValueError(
            "the file seems truncated: faces for its 'vt' or 'vn' lines are missing "
            "(if it is whole, delete those lines)"
        )
    if content.endswith((b"\n", b"\r")):
        return
    unused = n - np.count_nonzero(np.bincount(shape.faces.ravel()))
    is_mesh = m > 0 or re.search(rb"^mtllib |by CloudCompare", opening, re.MULTILINE)
    if is_mesh and not counts and unused > (8 if n <= _TYPED else 0):
        raise _seems_cut(f"{unused} of its {n} vertices are in no face")
    if n > _TYPED and re.search(rb"[\r\n](?:[osu]|vt)[^\r\n]*\Z", content[-1000:]):
        raise _seems_cut("that line opens a part that does not follow")
    if _last_line_is_short(content) or (m and _last_corner_strays(shape)):
        raise _seems_cut("that line is unlike the ones before it")


def _last_line_is_short(content: bytes) -> bool:
    """Tell whether the last line stops short of a pattern that the nine before it all follow.

    In a line's pattern, a number's sign and whole part are one 0, and each decimal is another.
    """
    tail = re.sub(rb"\d", b"0", re.sub(rb"(?<![\d.])[-+]?\d+", b"0", content[-10_000:]))
    *others, last = (line.rstrip() for line in tail.splitlines()[-10:])
    return len(others) == 9 and len({*others}) == 1 and others[0][:-1].startswith(last)


def _last_corner_strays(shape: Shape) -> bool:
    """Tell whether the last index has room for another digit, and names a vertex far from its face.

    Far means that the vertex is in other faces, but in none with the face's other corners.
    """
    *others, c = shape.faces[-1]
    if len(shape.vertices) <= max(_TYPED, 10 * c):
        return False
    around = shape.faces[:-1][(shape.faces[:-1] == c).any(axis=1)]
    return len(around) > 0 and not np.isin(others, around).any()


def _seems_cut(sign: str) -> ValueError:
    return ValueError(
        f"the file seems truncated: it stops within a line, and {sign} "
        "(if it is whole, end it with a line break)"
    )
