"""The Object File Format (OFF), in which ModelNet stores its meshes."""

import re

import numpy as np

from geoclass.data.shape import Shape

_HEADER = re.compile(r"(?:ST)?C?N?OFF\s*(\d+)\s+(\d+)(?:\s+\d+)?\s*")


def parse_off(content: bytes) -> Shape:
    """Parse the content of an OFF file."""
    text = re.sub(r"#[^\r\n]*", "", content.decode("utf-8-sig", errors="replace"))
    lines = list(filter(str.strip, text.splitlines()))
    start = 1 if lines and _HEADER.fullmatch(lines[0].strip()) else 2
    header = _HEADER.fullmatch(" ".join(lines[:start]).strip())
    if not header:
        raise ValueError("it does not begin with OFF and the numbers of vertices and faces")
    n, m = map(int, header.groups())
    if n == 0 or len(lines) - start != n + m:
        raise ValueError(f"{len(lines) - start} lines for {n} vertices and {m} faces")
    vertices = np.loadtxt(lines[start : start + n], usecols=(0, 1, 2), ndmin=2)
    if m == 0:
        return Shape(vertices)
    faces = np.loadtxt(lines[start + n :], dtype=np.int64, usecols=(0, 1, 2, 3), ndmin=2)
    if (faces[:, 0] != 3).any():
        raise ValueError("a face is not a triangle")
    return Shape(vertices, faces[:, 1:])
