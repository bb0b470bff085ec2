from contextlib import suppress
from unittest.mock import Mock

import numpy as np
import pytest
import trimesh

from geoclass.data.off import parse_off
from geoclass.data.read import parse_shape, read_shape

PLAIN = "OFF\n4 2 0\n0 0 0\n1.5 0 0\n0 -2 0\n0 0 3\n3 0 1 2\n3 0 3 1\n"
VERTICES = [[0, 0, 0], [1.5, 0, 0], [0, -2, 0], [0, 0, 3]]
FACES = [[0, 1, 2], [0, 3, 1]]


@pytest.fixture
def read(tmp_path):
    def write_and_read(content):
        path = tmp_path / "mesh.off"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_shape(path)

    return write_and_read


def with_extras(keyword, extras, scale=1):
    rows = "".join(f"{scale * x} {scale * y} {scale * z}{extras}\n" for x, y, z in VERTICES)
    return f"{keyword}\n4 2 0\n{rows}3 0 1 2\n3 0 3 1\n"


SPELLINGS = {
    "plain": PLAIN,
    "glued counts": PLAIN.replace("OFF\n", "OFF"),
    "counts beside the keyword": PLAIN.replace("OFF\n", "OFF "),
    "no keyword": PLAIN.removeprefix("OFF\n"),
    "no edge count": PLAIN.replace("4 2 0", "4 2"),
    "edge count": PLAIN.replace("4 2 0", "4 2 5"),
    "listed edges": PLAIN.replace("4 2 0", "4 2 2") + "0 1\n1 2\n",
    "no last newline": PLAIN.rstrip(),
    "comments": "# OFF 1 1 0\n" + PLAIN.replace("\n", " # 1 2 3\n  #\n"),
    "Latin-1 comment": ("# chaise \xe0 bras\n" + PLAIN).encode("latin-1"),
    "blank lines": "\n" + PLAIN.replace("\n", "\n\n \t\n"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": "# old\r" + PLAIN.replace("\n", "\r"),
    "BOM": "\ufeff" + PLAIN,
    "tabs and padding": PLAIN.replace(" ", " \t").replace("\n", " \n  "),
    "exponents": PLAIN.replace("1.5", "+15E-01"),
    "colours": "COFF\n4 2 0\n"
    + "".join(f"{x} {y} {z} 255 0 0 255\n" for x, y, z in VERTICES)
    + "3 0 1 2 0.5 0.5 0.5\n3 0 3 1\n",
    "UTF-16": ("# chaise \xe0 bras\r\n" + PLAIN).encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "a long comment": PLAIN.replace("OFF\n", "OFF\n" + "# words\n" * 30_000),
    "lower-case keyword": PLAIN.lower(),
    "counts on separate lines": PLAIN.replace("4 2 0", "4\n2\n0"),
    "indices as floats": PLAIN.replace("3 0 3 1", "3.0 0.0 3.000e+00 1.0"),
    "MeshLab's NCOFF": with_extras("NCOFF", " 255 255 0 255 1 0 -5e-16 "),
    "Open3D's CNOFF": with_extras("CNOFF", " 1 0 0 255 128 0 255"),
    "textures": with_extras("STOFF", " 0.5 0.5"),
    "a dimension": with_extras("nOFF 3", ""),
    "homogeneous": with_extras("4OFF", " 2", scale=2),
    "every prefix": with_extras("STCN4nOFF\n3", " 4 0 0 1 1 1 1 1 0 0", scale=4),
    "a colour's index, RGBA": PLAIN.replace("0 1 2", "0 1 2 7").replace("3 1\n", "3 1 3 0 1 2\n"),
    "all on one line": PLAIN.replace("\n", " "),
    "a number on each line": PLAIN.replace(" ", "\n"),
    "two vertices on a line": PLAIN.replace("0\n1.5", "0 1.5"),
    "two faces on a line": PLAIN.replace("2\n3", "2 3"),
    "a broken face with a colour": PLAIN.replace("3 0 1 2", "3 0\n1 2 0.5 0.5 0.5"),
    "normals and RGBA below": with_extras("CNOFF", "\n0 0 1\n.5 .5 .5 1"),
    "RGB below": with_extras("COFF", "\n9 9 9"),
    "lone edge and point": PLAIN.replace("4 2 0", "4 4 0") + "2 0 1\n1 3\n",
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_give_the_same_mesh(read, content):
    shape = read(content)
    assert (shape.vertices.tolist(), shape.faces.tolist()) == (VERTICES, FACES)


def test_a_file_without_faces_is_a_cloud(read):
    shape = read("OFF\n1 0 0\n1 2 3\n")
    assert shape.vertices.tolist() == [[1, 2, 3]]
    assert shape.faces.shape == (0, 3)


def test_points_in_the_plane_have_z_zero(read):
    assert read("nOFF 2\n2 0 0\n1 2\n3 4\n").vertices.tolist() == [[1, 2, 0], [3, 4, 0]]


def test_mixed_polygons_keep_their_order(read):
    shape = read("OFF 5 3 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n4 0 1 2 3 9\n3 0 1 4 2\n4 3 2 1 0")
    assert shape.faces.tolist() == [[0, 1, 2], [0, 2, 3], [0, 1, 4], [3, 2, 1], [3, 1, 0]]


def test_agrees_with_trimesh(tmp_path):
    path = tmp_path / "TORUS.OFF"
    trimesh.creation.torus(2, 0.7).apply_translation([1e4, -3, 0.1]).export(path)
    ours, theirs = read_shape(str(path)), trimesh.load_mesh(path, process=False)
    np.testing.assert_array_equal(ours.vertices, theirs.vertices)
    np.testing.assert_array_equal(ours.faces, theirs.faces)


DAMAGED = [
    ("", "empty"),
    ("OFF\n", "expected a header"),
    ("<html>\n<body>", "a web page"),
    ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ("# a box\nmtllib a.mtl\nv 0 0 0\n", "content is OBJ"),
    ("ply\nformat ascii 1.0\n", "content is PLY"),
    (b"OFF BINARY\n\0\0\0\4", "binary OFF"),
    (with_extras("nOFF 4", " 1"), "4 dimensions"),
    (with_extras("4OFF", " 0"), "vertex 0 .* infinite"),
    (PLAIN.replace("0 0 3", "0 0 -1.#IND00"), "vertex 3 .* NaN"),
    (PLAIN.replace("0 -2 0\n", ""), "truncated"),
    (bytes(range(256)), "expected a header"),
    ("4" + PLAIN, "expected 4 numbers"),
    (PLAIN.replace("4 2 0", "-4 2 0"), "expected a header"),
    (PLAIN.replace("4 2 0", f"{10**30} 2 0"), "too large"),
    (PLAIN.replace("4 2 0", "3 2 0"), "header is wrong"),
    (PLAIN.removesuffix("3 0 3 1\n"), "truncated"),
    ("OFF\n0 0 0\n", "no points"),
    (PLAIN.replace("1.5", "nan"), "vertex 1 .* NaN"),
    (PLAIN.replace("1.5", "1e999"), "vertex 1 .* infinite"),
    (PLAIN.replace("1.5", "1,5"), "vertex '1,5 0 0'"),
    (PLAIN.replace("0 -2 0", "0 -2"), "vertex '0 -2'"),
    (PLAIN.replace("3 0 3 1", "3 0 4 1"), "index 4 is out of range"),
    (PLAIN.replace("3 0 3 1", "4 0 3 1 -1"), "index -1 is out of range"),
    (PLAIN.replace("3 0 3 1", "3 0 2.5 1"), "face '3 0 2.5 1'"),
    (PLAIN.replace("3 0 3 1", f"3 0 {10**30} 1"), "face '3 0 100"),
    (PLAIN.replace("3 0 3 1", "4 0 3 1"), "face '4 0 3 1'"),
    (PLAIN.replace("3 0 3 1", "99999999999 0 3 1"), "cannot have 99999999999 corners"),
]


@pytest.mark.parametrize(("content", "cause"), DAMAGED, ids=[cause for _, cause in DAMAGED])
def test_damage_is_named_with_the_file(read, content, cause):
    with pytest.raises(ValueError, match=rf"mesh\.off: .*{cause}"):
        read(content)


@pytest.mark.parametrize("name", [name for name in SPELLINGS if "long" not in name])
def test_a_file_cut_anywhere_is_refused_or_has_lost_no_geometry(name):
    content = SPELLINGS[name].encode() if isinstance(SPELLINGS[name], str) else SPELLINGS[name]
    for length in range(len(content)):
        with suppress(ValueError):
            shape = parse_off(content[:length])
            assert (shape.vertices.tolist(), shape.faces.tolist()) == (VERTICES, FACES)


@pytest.mark.parametrize("keyword", ["OFF", "COFF"])
def test_a_cut_cloud_is_not_taken_for_one_with_shorter_rows(keyword):
    content = f"{keyword}\n7 0 0\n".encode() + b"1 2 3 255 0 0 255\n" * 7
    for length in range(len(content) - len("255 0 0 255\n") - 1):
        with pytest.raises(ValueError):
            parse_off(content[:length])


def test_a_cut_within_the_last_number_shows_against_the_other_lines(read):
    cloud = "OFF\n12 0 0\n" + "".join(f"{i - 3:.3f} 0.000 {i / 8:.3f}\n" for i in range(12))
    assert read(cloud.rstrip()).vertices[-1].tolist() == [8, 0, 1.375]
    for lost in range(2, 7):
        with pytest.raises(ValueError, match=r"truncated|expected 3 numbers"):
            read(cloud[:-lost])


def test_folders_and_unreadable_files(tmp_path):
    (tmp_path / "folder.off").mkdir()
    with pytest.raises(ValueError, match=r"folder\.off: it is a folder"):
        read_shape(tmp_path / "folder.off")
    for error, cause in [(PermissionError(13, "Denied"), "Denied"), (MemoryError, ".* memory")]:
        with pytest.raises(ValueError, match=rf"locked\.off: {cause}"):
            parse_shape(tmp_path / "locked.off", Mock(side_effect=error))


def test_missing_and_unsupported_files(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.off: No such file"):
        read_shape(tmp_path / "absent.off")
    with pytest.raises(ValueError, match=r"mesh\.docx: the supported file types are \.off"):
        read_shape(tmp_path / "mesh.docx")
