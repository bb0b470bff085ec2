"""Binary glTF (GLB). A scene of several meshes is one shape, its transforms applied.

The file holds a description in JSON, and then binary data. *Nodes* form a tree, in which each has a
transform and may place a *mesh*. A mesh is a list of *primitives*, whose vertices and indices are
found in the data through *accessors*.
"""

import base64
import json
from collections import defaultdict
from typing import Any

import numpy as np

from geoclass.data.limits import check_size
from geoclass.data.shape import Shape, check_indices

_UNREAD = ("draco", "meshopt", "instancing")
_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6  # The lower modes are points and lines.

_Json = dict[str, Any]


def parse_glb(content: bytes) -> Shape:
    """Parse the content of a binary glTF file, in its rest pose. Its y axis is meant to be up."""
    version, length, size = (int.from_bytes(content[i : i + 4], "little") for i in (4, 8, 12))
    if not b"glTF".startswith(content[:4]):
        raise ValueError(f"expected a header that starts with 'glTF'; found {content[:20]!r}")
    if len(content) < max(length, 20 + size):
        raise ValueError(f"the file is truncated: it stops after {len(content)} bytes")
    if version != 2:
        raise ValueError(f"it is glTF {version}; export it as glTF 2")
    try:
        tree = json.loads(content[20 : 20 + size].rstrip(b"\0").decode("utf-8-sig", "replace"))
        for name in tree.get("extensionsUsed", []):
            if any(word in name for word in _UNREAD):
                raise ValueError(
                    f"it uses {name!r:.60}; export it as plain, uncompressed triangles"
                )
        data = memoryview(content)[28 + size :]
        with np.errstate(all="ignore"):  # What is not finite is refused in the end.
            return _assemble(tree, [_buffer(entry, data) for entry in tree.get("buffers", [])])
    except (
        json.JSONDecodeError, LookupError, TypeError, AttributeError, OverflowError, RecursionError
    ) as error:  # fmt: skip
        raise ValueError(f"its description of the scene is damaged ({error!r:.80})") from error


def _buffer(entry: _Json, data: memoryview) -> memoryview:
    if "uri" not in entry:
        return data
    if not entry["uri"].startswith("data:"):
        raise ValueError("it keeps its data in another file; export it as one GLB")
    try:  # Open3D writes the data into the description.
        return memoryview(base64.b64decode(entry["uri"].partition(",")[2]))
    except ValueError as error:
        raise ValueError("the data within its description are damaged") from error


def _entry(tree: _Json, kind: str, index: int) -> _Json:
    if not 0 <= index < len(tree[kind]):
        raise IndexError(f"no entry {index} in {kind}")
    return tree[kind][index]


def _assemble(tree: _Json, buffers: list[memoryview]) -> Shape:
    """Count what the scene would hold, and only then build it."""
    parts, n, m = [], 0, 0
    for mesh, transforms in _placements(tree).items():
        stacked = np.array(transforms)
        for primitive in _entry(tree, "meshes", mesh)["primitives"]:
            accessor = _entry(tree, "accessors", primitive["attributes"]["POSITION"])
            points, indices = _array(tree, buffers, accessor, "VEC3"), None
            if "indices" in primitive:
                entry = _entry(tree, "accessors", primitive["indices"])
                indices = _array(tree, buffers, entry, "SCALAR")[:, 0]
            mode, k = primitive.get("mode", _TRIANGLES), len(points if indices is None else indices)
            if mode not in range(7) or (mode == _TRIANGLES and k % 3):
                raise IndexError(f"{k} corners in mode {mode}")
            count = {_TRIANGLES: k // 3, _STRIP: max(k - 2, 0), _FAN: max(k - 2, 0)}.get(mode, 0)
            check_size(n := n + len(points) * len(stacked), "points")
            check_size(m := m + count * len(stacked), "faces")
            is_fraction = accessor.get("normalized") and points.dtype.kind != "f"
            unit = np.iinfo(points.dtype).max if is_fraction else 1
            if k:
                parts.append((points, unit, indices, mode, stacked))

    vertices, faces, n = [np.empty((0, 3))], [np.empty((0, 3), dtype=np.int64)], 0
    for points, unit, indices, mode, T in parts:
        triangles = _triangles(indices, len(points), mode)
        placed = (points.astype(float) / unit) @ T[:, :3, :3].mT + T[:, None, :3, 3]
        vertices.append(placed.reshape(-1, 3))
        # A mirror would turn the faces inside out.
        mirrors = np.linalg.det(T[:, :3, :3]) < 0
        copies = np.where(mirrors[:, None, None], triangles[:, ::-1], triangles)
        copies += n + len(points) * np.arange(len(T))[:, None, None]
        faces.append(copies.reshape(-1, 3))
        n += len(vertices[-1])
    return Shape(np.concatenate(vertices), np.concatenate(faces))


def _placements(tree: _Json) -> dict[int, list[np.ndarray]]:
    """Return, for each mesh in the scene, the (4, 4) transforms that place its copies."""
    nodes = tree.get("nodes", [])
    if tree.get("scenes"):
        roots = _entry(tree, "scenes", tree.get("scene", 0)).get("nodes", [])
    else:
        roots = sorted({*range(len(nodes))}.difference(*(x.get("children", []) for x in nodes)))
    placements, queue = defaultdict(list), [(root, np.eye(4), 1) for root in roots]
    for index, parent, depth in queue:  # The queue grows as we go.
        node = _entry(tree, "nodes", index)
        if depth > len(nodes):
            raise ValueError("its description of the scene is damaged: a node contains itself")
        transform = parent @ _transform(node)
        if "mesh" in node:
            placements[node["mesh"]].append(transform)
        queue += [(child, transform, depth + 1) for child in node.get("children", [])]
        check_size(len(queue), "nodes in a scene")
    return placements


def _transform(node: _Json) -> np.ndarray:
    """Return a node's (4, 4) matrix: it scales, then rotates, then translates."""
    from scipy.spatial.transform import Rotation  # Slow to import, and only this format needs it.

    T = np.eye(4)
    try:
        if "rotation" in node:
            T[:3, :3] = Rotation.from_quat(np.array(node["rotation"], float).reshape(4)).as_matrix()
        T[:3, :3] *= np.array(node.get("scale", [1, 1, 1]), float).reshape(3)
        T[:3, 3] = np.array(node.get("translation", [0, 0, 0]), float).reshape(3)
        return np.array(node["matrix"], float).reshape(4, 4).T @ T if "matrix" in node else T
    except ValueError as error:
        raise ValueError(f"a node's transform is damaged ({error!s:.80})") from error


def _array(tree: _Json, buffers: list[memoryview], accessor: _Json, kind: str) -> np.ndarray:
    """Return an accessor's rows, without copying them."""
    if "sparse" in accessor or "bufferView" not in accessor:
        raise ValueError("it uses sparse or compressed data; export it as plain triangles")
    view = _entry(tree, "bufferViews", accessor["bufferView"])
    dtype, width = np.dtype(_TYPES[accessor["componentType"]]), 3 if kind == "VEC3" else 1
    n, row = accessor["count"], width * dtype.itemsize
    start, offset = view.get("byteOffset", 0), accessor.get("byteOffset", 0)
    data = buffers[view["buffer"]][start : start + view["byteLength"]]
    stride = view.get("byteStride") or row
    if accessor["type"] != kind or min(n, start, offset) < 0 or stride < row:
        raise TypeError(f"an accessor does not describe rows of type {kind}")
    if offset + (n - 1) * stride + row > len(data):
        raise ValueError(f"the file is truncated or damaged: {n} rows do not fit in their data")
    return np.ndarray((n, width), dtype, data, offset, (stride, dtype.itemsize))


def _triangles(indices: np.ndarray | None, n: int, mode: int) -> np.ndarray:
    """Return the (m, 3) triangles of a primitive with n vertices."""
    if mode < _TRIANGLES:
        return np.empty((0, 3), dtype=np.int64)
    corners = np.arange(n) if indices is None else indices.astype(np.int64, casting="safe")
    check_indices(corners, n)
    if mode == _TRIANGLES:
        return corners.reshape(-1, 3)
    i = np.arange(len(corners) - 2)
    places = [0 * i, i + 1, i + 2] if mode == _FAN else [i, i + 1 + i % 2, i + 2 - i % 2]
    return corners[np.column_stack(places)]
