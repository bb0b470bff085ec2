"""Tell from a file's first bytes what it really is, to explain why it could not be read."""

import re

from geoclass.data.text import as_utf8

_OURS = {
    ".off": rb"(?:#[^\n]*\n\s*)*(?:ST|[CN4n]){0,5}OFF[\s\d]",
    ".ply": rb"ply\s",
    ".stl": rb"solid\b[^\0]*facet",
    ".glb": rb"glTF",
    ".npy": rb"\x93NUMPY",
    ".obj": rb"(?:(?:#|mtllib |[og] )[^\n]*\n\s*)*vn? +[-+.\d]",
}
_OTHERS = {
    "a zip archive; unpack it": rb"PK\x03\x04",
    "compressed with gzip; unpack it": rb"\x1f\x8b",
    "a web page; download the file itself": rb"(?i:<!doctype html|<html)",
    "a pointer of Git LFS; fetch the file with 'git lfs pull'": rb"version https://git-lfs",
    "glTF in JSON; export it as GLB": rb'\{\s*"(?:accessors|asset|extensions\w+|scenes?)"',
    "a Blender project; export the mesh": rb"BLENDER",
    "FBX; export it as OBJ or GLB": rb"Kaydara FBX|; FBX",
    "rich text; save it as plain text": rb"\{\\rtf",
    "a picture": rb"\x89PNG|\xff\xd8\xff",
}


def other_kind(content: bytes, suffix: str) -> str | None:
    """Return what a file is and what to do about it, if it is plainly not what its suffix says.

    >>> other_kind(b"ply\\nformat ascii 1.0", ".obj")
    'its content is PLY; change its suffix to .ply'
    """
    start = as_utf8(content[:1000]).lstrip()
    kinds = {
        f"{s[1:].upper()}; change its suffix to {s}": p for s, p in _OURS.items() if s != suffix
    }
    for kind, pattern in (kinds | _OTHERS).items():
        if re.match(pattern, start):
            return f"its content is {kind}"
    return None
