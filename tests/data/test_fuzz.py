"""Mutated mesh files give a shape or a one-line ValueError of ours that names the file.

FUZZ_ROUNDS sets the number of mutants of each file, for a longer run.
"""

import os
import re
import struct
import warnings
from pathlib import Path

import numpy as np
import pytest
import trimesh

from geoclass.data.read import parse_shape

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 250))
WORDS = b"0 1 2 3 4 5 -1 -7 255 65536 4294967295 1e308 -1e308 1e-320 nan inf 0.5 1,5 / // # \\ - ."
WORDS += b' v f vt OFF 4nOFF list double char element face solid endsolid vertex null [] {} "" true'
TOKENS = [*WORDS.split(), b"9" * 25, b"9" * 5000, b"\n", b"\r", b"\0", b"\xff", b"\xc2\x85", b""]


def originals():
    points = ["0 0 0", "2 1 0", "4 0 0", "3 2 0", "2 4 0", "0 0 1"]
    body = "\n".join([*points, "5 0 1 2 3 4", "3 0 2 5", "4 0 1 2 4", ""])
    header = "ply\nformat {} 1.0\nelement vertex 6\nproperty float x\nproperty float y\n"
    header += "property float z\nelement face 3\nproperty list int int vertex_indices\nend_header\n"
    numbers = np.array(body.split(), dtype=int)
    binary = numbers[:18].astype(">f4").tobytes() + numbers[18:].astype(">i4").tobytes()
    obj = "".join(f"v {p}\n" for p in points) + "vn 0 0 1\nf 1 2 3 4 5\nf -6//1 3//1 \\\n6//1\n"
    part = trimesh.Trimesh(np.eye(4, 3), [[0, 1, 2], [0, 1, 3]])
    scene = trimesh.Scene({"part": part})
    scene.graph.update("copy", "part", geometry="part", translation=[1, 2, 3])
    return {
        "lines.off": f"OFF\n6 3 0\n{body}".encode(),
        "free.off": ("nOFF 3 6 3 0\n" + body.replace(" ", "\n", 9)).encode(),
        "mesh.obj": obj.encode(),
        "text.ply": (header.format("ascii") + body).encode(),
        "binary.ply": header.format("binary_big_endian").encode() + binary,
        "text.stl": part.export(file_type="stl_ascii").encode(),
        "binary.stl": part.export(file_type="stl"),
        "scene.glb": scene.export(file_type="glb"),
    }


def mutate(content, rng):
    """Replace a word, a stretch or a byte; repeat a stretch; or cut the end off."""
    i, j = sorted(rng.integers(len(content) + 1, size=2))
    token = TOKENS[rng.integers(len(TOKENS))]
    if (words := list(re.finditer(rb"[-\w.]+", content))) and rng.random() < 0.6:
        i, j = words[rng.integers(len(words))].span()
        return content[:i] + token + content[j:]
    choices = [
        (token, j),
        (token, i),
        (rng.bytes(1), i + 1),
        (content[i:j], i),
        (b"", len(content)),
    ]
    middle, end = choices[rng.integers(len(choices))]
    return content[:i] + middle + content[end:]


def mutate_description(glb, rng):
    """Mutate a GLB file's JSON, and keep its lengths right so that the reader goes on."""
    end = 20 + int.from_bytes(glb[12:16], "little")
    text = mutate(glb[20:end], rng)
    sizes = struct.pack("<2I", 20 + len(text) + len(glb[end:]), len(text))
    return glb[:8] + sizes + b"JSON" + text + glb[end:]


@pytest.mark.parametrize(("name", "original"), originals().items(), ids=list(originals()))
def test_a_mutant_is_read_or_refused(name, original, caplog):
    rng, n_read = np.random.default_rng(0), 0
    for _ in range(ROUNDS):
        content = original
        change = mutate_description if "glb" in name and rng.random() < 0.8 else mutate
        for _ in range(rng.integers(1, 4)):
            content = change(content, rng)
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                shape = parse_shape(Path(name), lambda content=content: content)
            except ValueError as error:
                assert re.fullmatch(rf"cannot read {name}: [^\n\r]{{9,500}}", str(error)), content
            else:
                assert np.isfinite(shape.vertices[shape.faces]).all()
                n_read += 1
        assert not caught, content
    assert 0 < n_read < ROUNDS
    assert not caplog.records
