import numpy as np
from numpy.testing import assert_allclose

from geoclass.geometry.nearest import nearest_neighbors
from geoclass.geometry.quadrics import derivatives, principal_axes, scatter


def test_principal_axes_with_repeated_and_zero_values():
    rng = np.random.default_rng(0)
    turns = np.linalg.qr(rng.normal(size=(300, 3, 3)))[0]
    exact = np.sort(rng.choice([0, 1e-9, 1, 1 + 1e-9, 3], (300, 3)))[:, ::-1]
    C = turns * exact[:, None] @ turns.mT
    values, V = principal_axes(C)
    assert_allclose(values, exact, atol=1e-14)
    assert_allclose(C @ V, V * values[:, None], atol=1e-14)
    assert_allclose(V.mT @ V, np.broadcast_to(np.eye(3), C.shape), atol=1e-14)


def test_the_fit_agrees_with_numpys_least_squares():
    cloud = np.random.default_rng(0).normal(size=(40, 3))
    distances, neighbors = nearest_neighbors(cloud, 15)
    h = distances[:, -1].copy()
    C = scatter(cloud, neighbors, h)
    frames = principal_axes(C)[1]
    for i, fit in enumerate(derivatives(cloud, neighbors, h, frames).T):
        offsets, w = (cloud[neighbors[i]] - cloud[i]) / h[i], 1 - (distances[i] / h[i]) ** 2
        assert_allclose(C[i], w.sum() * np.cov(offsets.T, aweights=w, bias=True))
        x, y, z = (offsets @ frames[i]).T
        A = np.sqrt(w)[:, None] * np.column_stack([x, y, x * x / 2, x * y / 2**0.5, y * y / 2])
        rows, right = np.vstack([A, 1e-5**0.5 * np.eye(5)]), np.append(np.sqrt(w) * z, np.zeros(5))
        assert_allclose(fit, np.linalg.lstsq(rows, right)[0])
