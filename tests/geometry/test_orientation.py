import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from geoclass.geometry.nearest import nearest_neighbors
from geoclass.geometry.orientation import outward_signs


def test_normals_agree_along_scipys_spanning_tree_and_face_outwards():
    cloud, N = np.random.default_rng(0).normal(size=(2, 200, 3))
    N /= np.linalg.norm(N, axis=1, keepdims=True)
    neighbors, graph = nearest_neighbors(cloud, 8)[1], np.zeros((200, 200))
    np.put_along_axis(graph, neighbors, 2 - np.abs(np.vecdot(N[:, None], N[neighbors])), axis=1)
    i, j = minimum_spanning_tree(graph).nonzero()
    N *= outward_signs(cloud, N, neighbors)[:, None]
    assert len(i) == 199 and (np.vecdot(N[i], N[j]) > 0).all()
    assert np.vecdot(N, cloud - cloud.mean(axis=0)).sum() > 0
