"""NumPy's ``.npy`` files. The header is checked before any memory is set aside for the array."""

import io
import math
import warnings

import numpy as np
from numpy.lib import format as npy

from geoclass.data.limits import check_size
from geoclass.data.shape import Shape
from geoclass.data.table_doubts import counts_rows

_USUAL_COLUMNS, _MOST_COLUMNS = 16, 64


def parse_npy(content: bytes) -> Shape:
    """Return the cloud of an (n, 3 or more) array, a (3, n) one, or one with fields x, y and z."""
    array = _view(content)
    if array.dtype.names:
        fields = {name.lower(): array[name] for name in array.dtype.names}
        if not fields.keys() >= set("xyz"):
            raise ValueError(f"its fields {array.dtype.names!r:.80} do not include x, y and z")
        if array.size not in array.shape or any(fields[a].shape != array.shape for a in "xyz"):
            raise ValueError("it is a batch or a picture, not a list of points: save one cloud")
        columns = [fields[axis].ravel() for axis in "xyz"]
    else:
        columns = list(_rows_of(array).T[:3])
    for column in columns:
        if column.dtype.kind not in "iuf":
            raise ValueError(f"it holds {column.dtype.name} values, not real numbers")
    check_size(len(columns[0]), "points")
    with np.errstate(all="ignore"):  # Shape reports whatever is not finite.
        return Shape(np.stack(columns, axis=1, dtype=np.float64))


def _view(content: bytes) -> np.ndarray:
    """Return the array of a ``.npy`` file as a read-only view. Nothing is unpickled."""
    if not content.startswith(npy.MAGIC_PREFIX):
        is_zip = content.startswith(b"PK")
        raise ValueError(f"it is {'an .npz archive, ' * is_zip}not an array from numpy.save")
    file = io.BytesIO(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            is_first = npy.read_magic(file) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            shape, is_fortran, dtype = read_header(file)
    except Exception as error:  # The header is Python source, which can fail in many ways.
        raise ValueError("its header is damaged or truncated") from error
    if dtype.hasobject:
        raise ValueError("it holds pickled objects, which are unsafe to open: save plain numbers")
    if min(shape, default=0) < 0 or max(shape, default=0) >= 2**63 or not dtype.itemsize:
        raise ValueError("its header is damaged")
    promised, found = math.prod(shape) * dtype.itemsize, len(content) - file.tell()
    if promised != found:
        fault = "it is truncated" if found < promised else "it holds more than one array's data"
        raise ValueError(f"{fault}: its header promises {promised:,} bytes, and {found:,} follow")
    flat = np.frombuffer(content, dtype, offset=file.tell())
    return flat.reshape(shape, order="F" if is_fortran else "C")


def _rows_of(array: np.ndarray) -> np.ndarray:
    """Return an (n, 3 or more) view, with a point in each row."""
    shape = array.shape
    if array.size == 0:
        raise ValueError(f"it has no points: its shape is {shape}")
    if array.ndim == 3 and 1 in shape[:2]:  # A batch of one, or OpenCV's (n, 1, 3).
        array = array.reshape(-1, shape[2])
    if array.ndim > 2:
        raise ValueError(f"its shape {shape} is that of a batch or a grid: save one (n, 3) cloud")
    if array.ndim < 2 or array.shape[1] < 3:
        raise ValueError(f"its shape is {shape}, where (n, 3) is needed for x, y and z")
    n, width = array.shape
    if n == 3 and width > _USUAL_COLUMNS:
        return array.T
    if (n == 3 < width) or width > min(max(n, _USUAL_COLUMNS), _MOST_COLUMNS):
        raise ValueError(f"its shape {shape} may be transposed, or a picture: save it as (n, 3)")
    if width > 3 and array.dtype.kind in "iuf" and counts_rows(array[:, 0]):
        raise ValueError("its first column may be an index, not x: save it as (n, 3)")
    return array
