"""GLB files built here, node by node."""

import base64
import json
import struct

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from geoclass.data.scenes import parse_glb

# A tetrahedron of volume 1/6, with its faces outwards. Each vertex is followed by a fourth number.
POINTS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
DATA = np.c_[POINTS, [7] * 4].astype("<f4").tobytes() + np.array(FACES, "<u2").tobytes()
POSITION = {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}
INDICES = {"bufferView": 1, "componentType": 5123, "count": 12, "type": "SCALAR"}


def glb(nodes=({"mesh": 0},), roots=(0,), primitive=(("indices", 1),), data=DATA, **changes):
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **dict(primitive)}]}],
        "accessors": [POSITION, INDICES],
        "bufferViews": [
            {"buffer": 0, "byteLength": 64, "byteStride": 16},
            {"buffer": 0, "byteLength": 24, "byteOffset": 64},
        ],
        "buffers": [{"byteLength": len(DATA)}],
    }
    text = json.dumps(tree | changes).encode()
    chunks = [(text + b" " * (-len(text) % 4), b"JSON"), (data, b"BIN")]
    body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for chunk, kind in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def volume(shape):
    return np.linalg.det(shape.vertices[shape.faces]).sum() / 6


def test_nested_transforms_apply_from_the_inside_out():
    turn = Rotation.from_euler("z", 90, degrees=True)
    outer = {"translation": [10, 0, 0], "rotation": turn.as_quat().tolist(), "scale": [2, 1, 1]}
    inner = {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]}
    shape = parse_glb(glb([outer | {"children": [1]}, inner]))
    expected = turn.apply((POINTS + np.array([1, 2, 3])) * [2, 1, 1]) + np.array([10, 0, 0])
    np.testing.assert_allclose(shape.vertices, expected, atol=1e-12)
    assert shape.faces.tolist() == FACES


def test_every_copy_counts_and_a_mirrored_one_faces_outwards():
    nodes = [{"mesh": 0}, {"mesh": 0, "scale": [-2, 1, 1], "children": [2]}]
    nodes += [{"mesh": 0, "scale": [1, -3, 1]}, {"mesh": 0, "name": "in no scene"}]
    assert volume(parse_glb(glb(nodes, [0, 1]))) == pytest.approx((1 + 2 + 6) / 6)


def test_a_camera_may_carry_a_mesh_and_children():
    nodes = [{"camera": 0, "mesh": 0, "children": [1]}, {"mesh": 0}]
    assert len(parse_glb(glb(nodes)).faces) == 8


def test_a_long_chain_of_nodes():
    chain = [{"translation": [1, 0, 0], "children": [i + 1]} for i in range(2000)]
    assert parse_glb(glb([*chain, {"mesh": 0}])).vertices[0].tolist() == [2000, 0, 0]


@pytest.mark.parametrize("seed", range(3))
def test_random_scenes_agree_with_trimesh(seed):
    rng, scene, names = np.random.default_rng(seed), trimesh.Scene(), [None]
    for i in range(6):
        T = trimesh.transformations.compose_matrix(*rng.uniform(0.5, 2, (4, 3)))
        part = trimesh.creation.cylinder(1, 2, sections=3 + i)
        names.append(scene.add_geometry(part, f"n{i}", None, names[rng.integers(i + 1)], T))
    shape = parse_glb(scene.export(file_type="glb"))
    ours, theirs = shape.vertices[shape.faces].mean(axis=1), scene.to_mesh().triangles_center
    np.testing.assert_allclose(np.sort(ours, axis=0), np.sort(theirs, axis=0), atol=1e-4)


@pytest.mark.parametrize(
    ("mode", "faces"), [(0, []), (1, []), (5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]])]
)
def test_points_lines_strips_and_fans(mode, faces):
    shape = parse_glb(glb(primitive={"mode": mode}))
    assert (shape.vertices.tolist(), shape.faces.tolist()) == (POINTS.tolist(), faces)


EMBEDDED = "data:application/octet-stream;base64," + base64.b64encode(DATA).decode()
QUANTISED = np.pad(32767 * POINTS, [(0, 0), (0, 5)]).astype("<i2").tobytes() + DATA[64:]
SPELLINGS = {
    "data within the description": glb(buffers=[{"uri": EMBEDDED}], data=b""),
    "no scene": glb([{"children": [1]}, {"mesh": 0}], scenes=[]),
    "missing texture": glb(images=[{"uri": "gone.png"}]),
    "quantised": glb(
        accessors=[POSITION | {"componentType": 5122, "normalized": True}, INDICES], data=QUANTISED
    ),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_give_the_same_mesh(content):
    shape = parse_glb(content)
    assert (shape.vertices.tolist(), shape.faces.tolist()) == (POINTS.tolist(), FACES)


DAMAGED = {
    "contains itself": glb([{"children": [1]}, {"mesh": 0, "children": [0]}]),
    "no entry -1 in meshes": glb([{"mesh": -1}]),
    "transform is damaged": glb([{"mesh": 0, "scale": [1, 2]}]),
    "NaN or infinite": glb([{"mesh": 0, "scale": [1, 1, np.inf]}]),
    "no points": glb([{}]),
    "index 3 is out of range": glb(accessors=[POSITION | {"count": 3}, INDICES]),
    "3000000000 rows do not fit": glb(accessors=[POSITION | {"count": 3 * 10**9}, INDICES]),
    "11 corners": glb(accessors=[POSITION, INDICES | {"count": 11}]),
    "sparse": glb(accessors=[POSITION, INDICES | {"sparse": {}}]),
    "draco": glb(extensionsUsed=["KHR_draco_mesh_compression"]),
    "within its description": glb(buffers=[{"uri": EMBEDDED[:-3]}]),
    "another file": glb(buffers=[{"uri": "scene.bin"}]),
    "nodes in a scene": glb([{"children": [i + 1] * 300} for i in range(9)] + [{"mesh": 0}]),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_damage_is_named(cause):
    with pytest.raises(ValueError, match=cause):
        parse_glb(DAMAGED[cause])
