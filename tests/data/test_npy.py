import io
import random

import numpy as np
import pytest

from geoclass import read_shape
from geoclass.data import limits
from geoclass.data.npy import parse_npy

POINTS = np.random.default_rng(0).integers(0, 100, size=(40, 3))


def saved(array, version=None):
    np.lib.format.write_array(file := io.BytesIO(), array, version)
    return file.getvalue()


def promising(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return file.getvalue() + bytes(24)


@pytest.mark.parametrize("dtype", ["<f8", ">f8", ">f4", "f2", "g", "i1", ">i4", "<u8"])
@pytest.mark.parametrize("order", "CF")
def test_any_real_type_and_order(dtype, order, tmp_path):
    (path := tmp_path / "a.NPY").write_bytes(saved(POINTS.astype(dtype, order=order)))
    vertices = read_shape(path).vertices
    assert np.array_equal(vertices, POINTS) and vertices.flags.writeable


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_other_arrangements(version):
    x, y, z = POINTS.T
    fields = np.rec.fromarrays([x.astype("U2"), z, y.astype(">f4"), x], names="é,Z,y,x")
    for array in (np.c_[POINTS, -POINTS], POINTS.T, POINTS[None], POINTS[:, None], fields):
        np.testing.assert_array_equal(parse_npy(saved(array, version)).vertices, POINTS)
    np.testing.assert_array_equal(parse_npy(saved(POINTS[:3])).vertices, POINTS[:3])


REFUSED = {
    "pickled": saved(np.array([{}])),
    "complex128 values": saved(POINTS * 1j),
    "bool values": saved(POINTS > 9),
    "do not include x, y and z": saved(np.zeros(3, "f4,f4,f4")),
    "batch or a picture": saved(np.zeros((2, 2), [(axis, "f4") for axis in "xyz"])),
    r"\(2, 20, 3\) is that of a batch": saved(POINTS.reshape(2, 20, 3)),
    r"\(40, 2\), where": saved(POINTS[:, :2]),
    r"\(120,\), where": saved(POINTS.ravel()),
    r"\(3, 6\) may be transposed": saved(POINTS[:6].T),
    r"\(6, 40\) may be transposed": saved(np.c_[POINTS, POINTS].T),
    "may be an index": saved(np.c_[range(40), POINTS]),
    "no points": saved(POINTS[:0]),
    "NaN": saved(np.array([[0, 0, np.nan]])),
    "truncated: its header promises": saved(POINTS)[:-8],
    "promises 240,000,000,000 bytes": promising((10**10, 3)),
    "header is damaged$": promising((-1, -3)),
    "header is damaged or truncated": saved(POINTS)[:30],
    "more than one array": saved(POINTS) * 2,
    "npz archive": b"PK\3\4",
    "not an array": b"",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(cause):
    with pytest.raises(ValueError, match=cause):
        parse_npy(REFUSED[cause])


def test_too_many_points_are_refused(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "points", 39)
    with pytest.raises(ValueError, match="too large"):
        parse_npy(saved(POINTS))


def fuzz(seed):
    """Damage a file's header. It is then refused, or read as NumPy reads it."""
    rng = random.Random(seed)
    content = bytearray(saved(POINTS.astype(rng.choice(["<f8", ">f4", "i2"]))))
    for _ in range(rng.randint(1, 3)):
        content[rng.randrange(8, 80)] = rng.choice(b"0123489-,() <>fiuOVSUc'\xff\n")
    try:
        vertices = parse_npy(bytes(content)).vertices
    except ValueError as error:
        assert type(error) is ValueError and "\n" not in str(error)
    else:
        np.testing.assert_array_equal(vertices, np.load(io.BytesIO(content))[:, :3].astype(float))


def test_fuzzed_headers():
    for seed in range(1000):
        fuzz(seed)
