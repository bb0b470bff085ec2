"""OBJ, PLY, STL and GLB. Scenes have their own tests."""

import struct

import numpy as np
import pytest
import trimesh

from geoclass.data.read import PARSERS, read_shape

# A dart of area 6, whose fan about the first corner has area 10, and a triangle of area 2.
VERTICES = [[0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 4, 0], [0, 0, 1]]
POLYGONS = [[0, 1, 2, 3], [0, 2, 4]]
FACES = [[3, 0, 1], [1, 2, 3], [0, 2, 4]]
POINTS = "".join(f"v {x} {y} {z}\n" for x, y, z in VERTICES)
OBJ = POINTS + "f 1 2 3 4\nf 1 3 5\n"


def ply(form="ascii", polygons=POLYGONS, vertices=VERTICES):
    """Write a PLY file with a colour before the coordinates, and an element that we do not use."""
    header = (
        f"ply\nformat {form} 1.0\ncomment end_header is below\nelement vertex {len(vertices)}\n"
    )
    header += "property uchar red\nproperty float x\nproperty double y\nproperty short z\n"
    header += f"element face {len(polygons)}\nproperty list uint8 int32 vertex_indices\n"
    header += "property float quality\nelement camera 1\nproperty int width\nend_header\n"
    rows = [("Bfdh", 10, *vertex) for vertex in vertices]
    rows += [(f"B{len(p)}if", len(p), *p, 0.5) for p in polygons] + [("i", 7)]
    if form == "ascii":
        return (header + "".join(" ".join(map(str, row[1:])) + "\n" for row in rows)).encode()
    order = "<" if "little" in form else ">"
    return header.encode() + b"".join(struct.pack(order + row[0], *row[1:]) for row in rows)


@pytest.fixture
def read(tmp_path):
    def write_and_read(suffix, content):
        path = tmp_path / f"mesh.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_shape(path)

    return write_and_read


def area(shape):
    return trimesh.Trimesh(shape.vertices, shape.faces, process=False).area


BINARY = ply("binary_little_endian")
SPELLINGS = {
    "plain": ("obj", OBJ),
    "capitals, BOM and CRLF": ("OBJ", "\ufeff" + OBJ.replace("\n", "\r\n")),
    "no last newline": ("obj", OBJ.rstrip()),
    "tabs and comments": ("obj", OBJ.replace(" ", " \t").replace("\n", " # v 1\n\n  ")),
    "missing material": ("obj", "mtllib gone.mtl\nusemtl é\ns off\nl 1 2\n" + OBJ),
    "colours": ("obj", POINTS.replace("\n", " 1 0 0\n") + OBJ.removeprefix(POINTS)),
    "normals": ("obj", POINTS + "vt 0 0\nvn 0 0 1\nf 1/1 2/1 3/1 4/1\nf 1//1 3//1 5/1/1\n"),
    "continued line": ("obj", OBJ.replace("f 1 2 ", "f 1 2 \\\n")),
    "two objects": ("obj", POINTS[:32] + "f -4 -3 -2 -1\no 2\n" + POINTS[32:] + "f -5 3 -1\n"),
    "UTF-16": ("obj", OBJ.encode("utf-16")),
    "Latin-1 and CR": ("obj", ("o pi\xe8ce\n" + OBJ).replace("\n", "\r").encode("latin-1")),
    "capital statements": ("obj", OBJ.upper()),
    "faces first": ("obj", OBJ.removeprefix(POINTS) + POINTS),
    "text, UTF-16": ("ply", ply().decode().encode("utf-16")),
    "a quality of Windows' NaN": ("ply", ply().replace(b"0.5", b"-nan(ind)")),
    "a name with spaces": ("ply", BINARY.replace(b"quality", b"scalar_Scalar field")),
    "capital axes": ("ply", ply().replace(b"float x", b"float X")),
    "text": ("ply", ply()),
    "text, BOM and CRLF": ("PLY", b"\xef\xbb\xbf" + ply().replace(b"\n", b"\r\n")),
    "vertex_index": ("ply", ply().replace(b"vertex_indices", b"vertex_index")),
    "little-endian": ("ply", BINARY),
    "big-endian": ("ply", ply("binary_big_endian")),
    "binary, CRLF header": ("ply", BINARY.replace(b"\n", b"\r\n", 14)),
    "triangles only": ("ply", ply("binary_big_endian", FACES)),
}


@pytest.mark.parametrize(("suffix", "content"), SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_give_the_same_mesh(read, suffix, content):
    shape = read(suffix, content)
    assert (shape.vertices.tolist(), shape.faces.tolist()) == (VERTICES, FACES)
    assert area(shape) == pytest.approx(8)


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
def test_a_longer_face_may_follow_a_shorter(read, form):
    assert read("ply", ply(form, POLYGONS[::-1])).faces.tolist() == FACES[2:] + FACES[:2]


@pytest.mark.parametrize("form", ["ascii", "binary_big_endian"])
def test_uneven_faces_may_have_a_second_list(read, form):
    """MeshLab lists texture coordinates beside the corners."""
    header = ply(form).partition(b"element face")[0] + b"element face 2\nproperty uchar flags\n"
    header += b"property list int float texcoord\nproperty list uchar uint vertex_indices\n"
    rows = [("Bfdh", 10, *vertex) for vertex in VERTICES]
    rows += [(f"Bi{2 * len(p)}fB{len(p)}I", 9, 2 * len(p), *p, *p, len(p), *p) for p in POLYGONS]
    if form == "ascii":
        body = "\n".join(" ".join(map(str, row[1:])) for row in rows).encode()
    else:
        body = b"".join(struct.pack(">" + row[0], *row[1:]) for row in rows)
    assert read("ply", header + b"end_header\n" + body).faces.tolist() == FACES


def test_gaussian_splats_are_read_as_their_centres(read):
    names = ["x", "y", "z", "nx", "ny", "nz", "opacity", *(f"f_rest_{i}" for i in range(55))]
    rows = np.random.default_rng(0).normal(size=(50, 62)).astype("<f4")
    rows[:, 6] = np.inf
    header = "ply\nformat binary_little_endian 1.0\nelement vertex 50\n"
    header += "".join(f"property float {name}\n" for name in names) + "end_header\n"
    shape = read("ply", header.encode() + rows.tobytes())
    np.testing.assert_array_equal(shape.vertices, rows[:, :3])


@pytest.mark.parametrize(("suffix", "content"), SPELLINGS.values(), ids=SPELLINGS)
def test_the_size_of_a_block_does_not_matter(read, monkeypatch, suffix, content):
    for size in (1, 7, 20):
        monkeypatch.setattr("geoclass.data.text.BLOCK", size)
        assert read(suffix, content).faces.tolist() == FACES


def test_a_twisted_quad_is_kept(read):
    assert len(read("off", "OFF 4 1\n0 0 0\n1 1 0\n1 0 0\n0 1 0\n4 0 1 2 3\n").faces) == 2
    assert len(read("obj", "v 0 0 0\nv 1 1 0\nv 1 0 0\nv 0 1 0\nf 1 2 3 4\n").faces) == 2


EXPORTS = [("obj", "obj", {}), ("ply", "ply", {}), ("ply", "ply", {"encoding": "ascii"})]
EXPORTS += [("glb", "glb", {}), ("stl", "stl", {}), ("stl", "stl_ascii", {})]


@pytest.mark.parametrize(("suffix", "kind", "options"), EXPORTS)
def test_what_trimesh_exports_is_read(read, suffix, kind, options):
    torus = trimesh.creation.torus(2, 0.7).apply_translation([10, -3, 0.1])
    shape = read(suffix, torus.export(file_type=kind, **options))
    np.testing.assert_allclose(shape.vertices[shape.faces], torus.triangles, atol=1e-5)
    if suffix != "stl":
        cloud = trimesh.PointCloud(torus.vertices, colors=[9, 9, 9, 255])
        shape = read(suffix, cloud.export(file_type=kind, **options))
        np.testing.assert_allclose(shape.vertices, torus.vertices, atol=1e-5)
        assert shape.faces.shape == (0, 3)


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_scene_is_one_shape_with_its_transforms_applied(read, suffix):
    scene = trimesh.Scene(trimesh.creation.box())
    moved = trimesh.transformations.scale_and_translate(2, [5, 0, 0])
    scene.add_geometry(trimesh.creation.box(), transform=moved)
    shape = read(suffix, scene.export(file_type=suffix))
    assert (area(shape), shape.vertices[:, 0].max()) == pytest.approx((30, 6))


BOX = trimesh.creation.box()
STL, TEXT_STL, GLB = (BOX.export(file_type=kind) for kind in ("stl", "stl_ascii", "glb"))
BALL = trimesh.creation.icosphere(2).export(file_type="obj")
STLS = {
    "binary that starts with solid": b"solid box".ljust(80) + STL[80:],
    "binary with padding": STL + b"\0\0\r\n",
    "capitals and CR": TEXT_STL.upper().replace("\n", "\r"),
    "UTF-16": TEXT_STL.replace("\n", "\r\n").encode("utf-16"),
    "two solids": TEXT_STL.replace("endfacet", "endfacet\nendsolid a\nsolid outer vertex", 1),
    "Latin-1 name": TEXT_STL.replace("solid", "solid pi\xe8ce").encode("latin-1"),
}


@pytest.mark.parametrize("content", STLS.values(), ids=STLS)
def test_spellings_of_stl(read, monkeypatch, content):
    monkeypatch.setattr("geoclass.data.text.BLOCK", 400)
    shape = read("stl", content)
    np.testing.assert_array_equal(shape.vertices[shape.faces], BOX.triangles)


DAMAGED = [
    ("obj", "", "empty"),
    ("obj", "# nothing\no box\n", "no points"),
    ("obj", TEXT_STL, "content is STL"),
    ("obj", "OFF\n1 0 0\n0 0 0\n", "content is OFF"),
    ("obj", b"PK\3\4", "a zip"),
    ("obj", OBJ.replace("v 2 1 0", "v 2 1 1.#INF"), "vertex 1 .* NaN"),
    ("obj", POINTS + "vn 0 0 1\nf 1//1 2//1 3", "last corner is incomplete"),
    ("obj", POINTS + "vt 0 0\n", "seems truncated"),
    ("obj", "# Blender 4.2\n" + POINTS + "vn 0 0 1\nvn 0 1 0\nf 1//1 2//1 3//1\n", "truncated"),
    ("obj", "# Created by CloudCompare\n" + OBJ, "closing count"),
    ("obj", "# by Open3D\n# number of vertices: 5\n# number of triangles: 3\n" + OBJ, "announces"),
    ("obj", OBJ + "\0" * 100, "plain text"),
    ("obj", OBJ.replace("v 2 1 0", "v 2 1"), "vertex '2 1'"),
    ("obj", OBJ.replace("v 2 1 0", "v 2 nan 0"), "vertex 1 .* NaN"),
    ("obj", OBJ + "f 1 2", "fewer than three"),
    ("obj", OBJ + "f", "truncated"),
    ("obj", OBJ + "f 1 2 6", "index 6 is out of range"),
    ("obj", OBJ + "f 0 1 2", "index 0 is out of range"),
    ("obj", OBJ + "f 1 2 -6", "index -6 is out of range"),
    ("obj", OBJ + "f 1 2 3.5", "face '1 2 3.5'"),
    ("obj", OBJ + "surf 0 1 0 1 1 2 3 4", "free-form"),
    ("obj", BALL[: BALL.index("\nf") + 200].rpartition("\n")[0], "seems truncated"),
    ("obj", "# Generated by Meshlab\n# Vertices: 5\n# Faces: 3\n" + OBJ, "truncated"),
    ("ply", "1 2 3", "starts with 'ply'"),
    ("ply", ply().replace(b"float x", b"uint packed_position"), "compressed Gaussian"),
    ("ply", ply().replace(b"uchar red", b"uchar x"), "'x' twice"),
    ("ply", ply().replace(b"camera", b"vertex"), "'vertex' twice"),
    ("ply", ply(vertices=[], polygons=[]), "no points"),
    ("ply", ply().replace(b"vertex 5", b"vertex 5000000"), "truncated"),
    ("ply", ply().replace(b"face 2", b"face 5000000"), "truncated"),
    ("ply", ply() + b"3 0 1 2\n", "more data"),
    ("ply", ply().replace(b"float x", b"flaot x"), "flaot"),
    ("ply", ply().replace(b"float x", b"float w"), "x, y and z"),
    ("ply", ply().replace(b"10 2 1", b"10 2,0 1"), "2,0"),
    ("ply", ply().replace(b"10 2 1", b"10 inf 1"), "vertex 1 .* infinite"),
    ("ply", ply().replace(b"3 0 2 4", b"3 0 2 3.5"), "whole number"),
    ("ply", ply().replace(b"3 0 2 4", b"-3 0 2 4"), "list of -3"),
    ("ply", ply("binary_big_endian", [[0, 1, 5]]), "index 5 is out of range"),
    ("stl", STL[:-50], "truncated"),
    ("stl", TEXT_STL + "\n" + TEXT_STL[:500], "truncated"),
    ("stl", TEXT_STL.replace("vertex", "v", 3), "three corners"),
    ("stl", STL[:96] + struct.pack("<f", np.nan) + STL[100:], "NaN"),
    ("stl", bytes(84), "no points"),
    ("glb", GLB[:-4], "truncated"),
    ("glb", STL, "starts with 'glTF'"),
    ("glb", '{"asset": {}}', "glTF in JSON"),
    ("stl", GLB, "content is GLB"),
    ("glb", GLB.replace(b"primitives", b"primitivez"), "damaged"),
]


@pytest.mark.parametrize(
    ("suffix", "content", "cause"), DAMAGED, ids=[f"{s} {cause}" for s, _, cause in DAMAGED]
)
def test_damage_is_named_with_the_file(read, suffix, content, cause):
    with pytest.raises(ValueError, match=rf"mesh\.{suffix}: .*{cause}"):
        read(suffix, content)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".ply", ply().rstrip()),
        (".ply", BINARY),
        (".stl", STL),
        (".stl", TEXT_STL.rstrip().encode()),
        (".glb", GLB),
    ],
    ids=["text PLY", "binary PLY", "binary STL", "text STL", "GLB"],
)
def test_a_file_cut_anywhere_is_refused(suffix, content):
    for length in range(len(content)):
        with pytest.raises(ValueError):
            PARSERS[suffix](content[:length])


def test_an_obj_file_cut_within_a_line_is_refused_while_many_vertices_lack_a_face():
    content = BALL.encode()
    first = content.index(b"\nf")
    cuts = [n for n in range(first + 2, first + 1200, 3) if content[n - 1] != 10]
    assert len(cuts) > 300
    for length in cuts:
        with pytest.raises(ValueError, match="truncated"):
            PARSERS[".obj"](content[:length])


def test_a_few_unused_vertices_and_no_last_line_break_are_no_cut(read):
    spare = BALL.replace("\nf", "\nv 9 9 9\nv 8 8 8\nf", 1).rstrip()
    for content in (spare, spare + "\ns off", spare + "\nv 7 7 7"):
        assert len(read("obj", content).faces) == 320


@pytest.mark.parametrize(
    ("kind", "options"), [("obj", {}), ("off", {}), ("ply", {"encoding": "ascii"})]
)
def test_a_last_index_that_lost_digits_is_noticed(read, kind, options):
    content = trimesh.creation.icosphere(3).export(file_type=kind, **options).rstrip()
    assert len(read(kind, content).faces) == 1280
    for lost in (1, 2):
        with pytest.raises(ValueError, match="seems truncated"):
            read(kind, content[:-lost])
