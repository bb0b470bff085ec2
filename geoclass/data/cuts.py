"""Signs that a text file was cut short, where no count in its header would show it.

A cut nearly always falls within a line. But some programs end a whole file without a line break,
so a file is refused only on further evidence.
"""

import re

import numpy as np

from geoclass.data.shape import Shape

_PADDED = re.compile(r"[.,]\d+0(?!\d)|[.,]\d{18}e")  # The second is numpy.savetxt's form.

# MeshLab and Open3D give the counts in an OBJ file's opening comment.
_COUNTS = re.compile(
    rb"by (?:Meshlab|Open3D).*?# (?:number of )?vertices: (\d{1,20})\s+"
    rb"# (?:faces|number of triangles): (\d{1,20})",
    re.DOTALL | re.IGNORECASE,
)


def has_lost_digits(rows: list[list[str]], last: list[str]) -> bool:
    """Tell whether the `last` row's last number stops short of those in some other `rows`.

    A number may be short because it is round. So the others must show that their writer pads with
    zeros, or else gives every digit.

    >>> has_lost_digits([["0", "1.250", "2.500"]], ["1", "1.125", "2.5"])
    True
    >>> has_lost_digits([["0", "1.251", "2.501"]], ["1", "1.125", "2.5"])
    False
    """
    rows = [row for row in rows if len(row) == len(last) > 2 and row != last]
    *tails, own = ([re.sub(r"^[^.,]*", "", cell) for cell in row] for row in [*rows, last])
    if not (tails := [row for row in tails if row[-1]]):  # A tail runs from the decimal mark.
        return False
    kept, usual = len(own[-1]), {len(row[-1]) for row in tails}
    if any(_PADDED.match(tail) for row in tails for tail in row if {len(tail)} == usual):
        is_typed = len(own[-2]) < len(tails[-1][-2])  # Such a row is short throughout.
        return kept < min(usual) and not is_typed
    return len(tails) >= 10 and len(".125") < kept < min(usual) - 4


def check_last_number(content: bytes, shape: Shape, first_index: int = 0) -> None:
    """Refuse a text whose last coordinate, or a mesh's last index, seems to have lost digits."""
    if content[-1:].isspace():
        return
    *rows, last = map(str.split, content[-5000:].decode(errors="replace").splitlines())
    is_mesh = len(shape.faces) > 0
    if _ends_astray(shape, last, first_index) if is_mesh else has_lost_digits(rows, last):
        raise seems_cut("its last number seems to lack digits")


def check_obj(content: bytes, shape: Shape, m: int) -> None:
    """Refuse an OBJ text of m faces that seems to have lost its end. The format has no counts."""
    n, opening = len(shape.vertices), content[:1000]
    if (counts := _COUNTS.search(opening)) and (n < int(counts[1]) or m < int(counts[2])):
        raise ValueError(
            f"the file is truncated: its opening comment announces {int(counts[1])} vertices and "
            f"{int(counts[2])} faces, but it holds {n} and {m} (if it is whole, delete the comment)"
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
    if is_mesh and not counts and unused > max(8, n / 10):
        raise seems_cut(f"{unused} of its {n} vertices are in no face")
    # In the form of a corner, such as 0/0/0, each index is a 0.
    line = re.sub(rb"-?\d+", b"0", content[-1000:].splitlines()[-1])
    if re.fullmatch(rb"f.* (\S+)\S+ \1", line):
        raise seems_cut("its last corner is incomplete")
    check_last_number(content, shape, first_index=1)


def _ends_astray(shape: Shape, last: list[str], first_index: int) -> bool:
    """Tell whether the `last` line ends in an index far from its face, where a longer one is near.

    Near a face are the vertices of the faces that meet its other corners, and those not yet used.
    """
    earlier, (a, b, c) = shape.faces[:-1], shape.faces[-1]
    if c + first_index == 0 or last[-1:] != [str(c + first_index)]:
        return False
    is_near = np.bincount(earlier.ravel(), minlength=len(shape.vertices)) == 0
    is_near[earlier[np.isin(earlier, [a, b]).any(axis=1)]] = True
    near = np.flatnonzero(is_near) + first_index
    return not is_near[c] and any(c + first_index in near // 10**k for k in range(1, 8))


def seems_cut(sign: str) -> ValueError:
    """Return the error for a text that ends in no line break, and shows this `sign` of a cut."""
    return ValueError(
        f"the file seems truncated: it stops within a line, and {sign} "
        "(if it is whole, end it with a line break)"
    )
