"""Large files are read in little memory, and what is past a limit is refused in less."""

import struct
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest
import trimesh

from geoclass.data.limits import LIMITS
from geoclass.data.read import PARSERS, read_shape


@contextmanager
def within(n_bytes):
    PARSERS[".obj"](b"v 0 0 0\nf 1 1 1\n")  # Loading the compiled code is not counted.
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < n_bytes
    finally:
        tracemalloc.stop()


def ply(form, n, m=0):
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    faces = f"element face {m}\nproperty list uint int vertex_indices\n"
    return f"ply\nformat {form} 1.0\nelement vertex {n}\n{axes}{faces}end_header\n".encode()


BINARY = "binary_little_endian"
PROMISES = [
    (".off", b"OFF\n3000000000 1 0\n0 0 0\n"),
    (".off", b"OFF\n1 3000000000 0\n0 0 0\n"),
    (".off", b"OFF\n49000000 99000000 0\n0 0 0\n"),
    (".off", b"OFF\n1 1 0\n0 0 0\n3000000000 0 0 0\n"),
    (".ply", ply("ascii", 3 * 10**9) + b"0 0 0\n"),
    (".ply", ply(BINARY, 49 * 10**6) + bytes(12)),
    (".ply", ply(BINARY, 1, 99 * 10**6) + bytes(16)),
    (".ply", ply(BINARY, 1, 1) + bytes(12) + struct.pack("<4I", 4 * 10**9, 0, 0, 0)),
    (".stl", bytes(80) + struct.pack("<I", 4 * 10**9) + bytes(50)),
    (".glb", b"glTF" + struct.pack("<3I", 2, 4 * 10**9, 4 * 10**9) + b"JSON{}"),
]


@pytest.mark.parametrize(("suffix", "content"), PROMISES, ids=[s for s, _ in PROMISES])
def test_a_promise_of_billions_costs_no_memory(suffix, content):
    with within(10**6), pytest.raises(ValueError, match=r"too large|truncated|cannot have"):
        PARSERS[suffix](content)


def test_copies_in_a_scene_are_counted_before_they_are_made():
    scene = trimesh.Scene({"cloud": trimesh.PointCloud(np.zeros((100_000, 3)))})
    for i in range(500):
        scene.graph.update(f"copy {i}", geometry="cloud")
    content = scene.export(file_type="glb")
    PARSERS[".glb"](trimesh.creation.box().export(file_type="glb"))  # Its imports are not counted.
    with within(10**7), pytest.raises(ValueError, match="50,100,000 points"):
        PARSERS[".glb"](content)


@pytest.mark.parametrize("kind", ["off", "obj", "ply", "stl", "stl_ascii", "glb"])
@pytest.mark.parametrize("what", ["bytes", "points", "faces"])
def test_every_format_keeps_to_the_limits(tmp_path, monkeypatch, kind, what):
    path = tmp_path / f"box.{kind[:3]}"
    trimesh.creation.box().export(path, kind)
    monkeypatch.setitem(LIMITS, what, 7)
    with pytest.raises(ValueError, match=rf"box\....: it is too large: .* {what}, .* is 7"):
        read_shape(path)


def test_a_face_has_a_limit_on_its_corners():
    k = LIMITS["corners in one face"] + 1
    for suffix, content in {
        ".off": f"OFF 1 1\n0 0 0\n{k}{' 0' * k}\n".encode(),
        ".obj": f"v 0 0 0\nf{' 1' * k}\n".encode(),
        ".ply": ply("ascii", 1, 1) + f"0 0 0\n{k}{' 0' * k}\n".encode(),
    }.items():
        with pytest.raises(ValueError, match="corners in one face"):
            PARSERS[suffix](content)


@pytest.mark.parametrize("suffix", [".off", ".obj", ".ply"])
def test_a_scan_takes_few_bytes_for_each_point(monkeypatch, suffix):
    monkeypatch.setattr("geoclass.data.text.BLOCK", 20_000)
    n, row = 100_000, b"0.125 -2.500 3.750\n"
    header = {".off": b"OFF %d 0\n" % n, ".obj": b"", ".ply": ply("ascii", n)}[suffix]
    content = header + (b"v " + row if suffix == ".obj" else row) * n
    with within(80 * n):
        vertices = PARSERS[suffix](content).vertices
    np.testing.assert_array_equal(vertices, np.tile([0.125, -2.5, 3.75], (n, 1)))
