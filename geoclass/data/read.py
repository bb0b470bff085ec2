"""Read a shape from a file, in the format that its suffix names."""

import os
from collections.abc import Callable
from pathlib import Path

from geoclass.data.limits import check_size
from geoclass.data.npy import parse_npy
from geoclass.data.obj import parse_obj
from geoclass.data.off import parse_off
from geoclass.data.ply import parse_ply
from geoclass.data.scenes import parse_glb
from geoclass.data.shape import Shape
from geoclass.data.signatures import other_kind
from geoclass.data.stl import parse_stl
from geoclass.data.table import parse_table

PARSERS: dict[str, Callable[[bytes], Shape]] = {
    ".off": parse_off,
    ".obj": parse_obj,
    ".ply": parse_ply,
    ".stl": parse_stl,
    ".glb": parse_glb,
    ".xyz": parse_table,
    ".csv": parse_table,
    ".txt": parse_table,
    ".npy": parse_npy,
}


def read_shape(path: str | os.PathLike[str]) -> Shape:
    """Read a mesh or a point cloud from an OFF, OBJ, PLY, STL, GLB, XYZ, CSV, TXT or NPY file.

    The vertices, (n, 3) float, are as in the file: not moved, merged or reordered. The faces,
    (m, 3) int, are triangles, and empty for a cloud. A file that is missing or damaged raises
    a ValueError that names the file and the cause.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "triangle.off")
    ...     _ = path.write_bytes(b"OFF\\n3 1 0\\n0 0 0\\n1 0 0\\n0 1 0\\n3 0 1 2\\n")
    ...     read_shape(path)
    Shape(3 vertices, 1 faces)
    """
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path raises on "~name.off")
    return parse_shape(path, lambda: _read_file(path))


def parse_shape(path: Path, read_bytes: Callable[[], bytes]) -> Shape:
    """Parse the file that `read_bytes` returns; `path` gives its format, and names it in errors."""
    parse = PARSERS.get(path.suffix.lower())
    if parse is None:
        raise ValueError(f"cannot read {path}: the supported file types are {', '.join(PARSERS)}")
    try:
        if not (content := read_bytes()):
            raise ValueError("the file is empty")
        try:
            return parse(content)
        except ValueError as error:
            raise ValueError(other_kind(content, path.suffix.lower()) or error) from error
    except MemoryError as error:
        raise ValueError(f"cannot read {path}: there is not enough memory") from error
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror or error}") from error
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from error


def _read_file(path: Path) -> bytes:
    if path.is_dir():
        raise ValueError("it is a folder, not a file")
    check_size(path.stat().st_size, "bytes")
    return path.read_bytes()
