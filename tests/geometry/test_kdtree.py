import numpy as np
import pytest

from geoclass.geometry.kdtree import kd_tree

rng = np.random.default_rng(0)
CLOUDS = {
    "space": rng.normal(size=(300, 3)),
    "ties and repeats": rng.integers(3, size=(200, 2)).astype(float),
    "ever wider gaps": 2.0 ** np.arange(100)[:, None],
    "one point": np.ones((1, 5)),
}


@pytest.mark.parametrize("S", CLOUDS.values(), ids=CLOUDS)
@pytest.mark.parametrize("leaf", [1, 7])
def test_each_node_is_boxed_tightly_and_shared_between_its_children(S, leaf):
    X, order, boxes, nodes = kd_tree(S, leaf)
    assert sorted(order) == list(range(len(S))) == list(range(*nodes[0, :2]))
    assert np.array_equal(X.T, S[order])
    for box, (start, stop, child) in zip(boxes, nodes, strict=True):
        assert np.array_equal(box, [X[:, start:stop].min(axis=1), X[:, start:stop].max(axis=1)])
        assert (child == 0) == (stop - start <= leaf)
        if child:
            cut = nodes[child, 1]
            assert nodes[child : child + 2, :2].tolist() == [[start, cut], [cut, stop]]


@pytest.mark.parametrize(("n", "leaf"), [(0, 1), (1, 0)])
def test_an_impossible_tree_is_refused(n, leaf):
    with pytest.raises(ValueError, match="at least one point"):
        kd_tree(np.ones((n, 3)), leaf)
