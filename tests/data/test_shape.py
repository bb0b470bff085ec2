import numpy as np
import pytest

from geoclass.data.shape import Shape


def test_types_are_uniform():
    shape = Shape(np.eye(3, dtype=np.float32), np.array([[0, 1, 2]], dtype=np.uint8), ["leg"])
    assert (shape.vertices.dtype, shape.faces.dtype) == (np.float64, np.int64)
    assert (shape.face_parts == "leg").all()
    assert Shape(np.eye(3)).faces.shape == Shape(np.eye(3), []).faces.shape == (0, 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.empty((0, 3)),), "no points"),
        ((np.eye(2),), r"shape \(n, 3\)"),
        (([[0, 0, 0], [0, np.inf, 0]],), "vertex 1 .* infinite"),
        ((np.eye(3), [[0, 1, 3]]), "index 3 is out of range"),
        ((np.eye(3), [[0, 1, -1]]), "index -1 is out of range"),
        ((np.eye(3), [[0, 1, 1.5]]), "integers"),
        ((np.eye(3), [[0, 1, 2, 0]]), r"\(m, 3\)"),
        ((np.eye(3), [[0, 1, 2]], ["leg", "arm"]), "face_parts"),
    ],
)
def test_bad_shapes_are_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Shape(*arguments)
