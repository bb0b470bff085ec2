import numpy as np
import pytest

from geoclass.geometry.rays import ray_lengths


def test_lengths_agree_with_solving_for_every_face():
    rng = np.random.default_rng(0)
    corners = rng.uniform(-0.5, 0.5, (300, 1, 3)) + rng.normal(0, 0.08, (300, 3, 3))
    c, N = rng.uniform(-0.5, 0.5, (90, 3)), np.vstack([rng.normal(size=(87, 3)), np.eye(3)])
    N /= np.linalg.norm(N, axis=1, keepdims=True)
    A, B, C = corners.swapaxes(0, 1)
    for start, direction, lengths in zip(c, N, ray_lengths(c, N, corners), strict=True):
        M = np.stack([B - A, C - A, np.tile(-direction, (300, 1))], axis=2)
        u, v, t = np.linalg.solve(M, (start - A)[..., None])[..., 0].T
        t = t[(u >= 0) & (v >= 0) & (u + v <= 1)]
        assert lengths == pytest.approx([(-t[t < 0]).min(initial=2), t[t > 0].min(initial=2)])


def test_a_ray_ignores_a_face_that_it_starts_on_or_runs_along():
    floor = np.array([[[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]])
    c = np.array([[0.2, 0.2, 0], [-0.5, 0.2, 0], [0.2, 0.2, 0.5]])
    N = np.array([[0.0, 0, 1], [1, 0, 0], [0, 0, 0]])
    assert (ray_lengths(c, N, floor) == 2).all()


def test_each_ray_needs_a_direction():
    with pytest.raises(ValueError, match="as many directions"):
        ray_lengths(np.zeros((2, 3)), np.ones((1, 3)), np.eye(3)[None])
