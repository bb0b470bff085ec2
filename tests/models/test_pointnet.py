import copy

import pytest
import torch
from torch import nn
from torch.nn import functional as F

from geoclass import PointNet
from geoclass.models.layers import FastLayer, PlainLayer
from geoclass.models.pointnet import orthogonality_penalty
from geoclass.models.poster import PosterNet
from geoclass.models.products import affine, outer_sum
from geoclass.models.sparse_max import sparse_max

ACCELERATORS = [
    pytest.param(name, marks=pytest.mark.skipif(not present, reason=f"no {name} device"))
    for name, present in [
        ("cuda", torch.cuda.is_available()),
        ("mps", torch.backends.mps.is_available()),
    ]
]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def scrambled(module):
    """Leave the initial state, where norms scale by 1 and a T-Net's last layer is 0."""
    with torch.no_grad():
        for part in module.modules():
            if isinstance(part, nn.BatchNorm1d):
                part.weight.normal_()  # Half of the scales are negative.
                part.bias.normal_(std=0.5)
            elif isinstance(part, nn.Linear) and not part.weight.any():
                part.weight.normal_(std=0.01)
    return module


def twins(dtype):
    plain, fast = scrambled(PointNet(4, fast=False)).to(dtype), PointNet(4).to(dtype)
    fast.load_state_dict(plain.state_dict())
    return plain, fast


def step(network, points, sizes):
    """Return everything that one training step produces."""
    torch.manual_seed(1)  # The same dropout for every network.
    points = points.clone().requires_grad_()
    logits, penalty = network.with_penalty(points, sizes)
    (logits.square().mean() + penalty).backward()
    gradients = {name: p.grad for name, p in network.named_parameters()}
    return {"logits": logits, "points": points.grad, **gradients, **dict(network.named_buffers())}


@pytest.mark.parametrize("sizes", [None, torch.tensor([40, 1, 17, 33, 5])])
def test_the_fast_network_is_the_plain_one(sizes):
    plain, fast = twins(torch.float64)
    points = torch.randn(5, 40, 3, dtype=torch.float64)
    expected = step(plain, points, sizes)
    torch.testing.assert_close(step(fast, points, sizes), expected, atol=1e-9, rtol=1e-8)
    torch.testing.assert_close(fast.eval()(points, sizes), plain.eval()(points, sizes))


@pytest.mark.parametrize("device", ["cpu", *ACCELERATORS])
@pytest.mark.parametrize("pooled", [False, True])
def test_a_large_float32_layer_matches_convolution_norm_and_max(device, pooled):
    layer = scrambled(FastLayer(128, 1024))
    reference = nn.Sequential(
        nn.Conv1d(128, 1024, 1), copy.deepcopy(layer.norm), nn.ReLU()
    ).double()
    reference[0].weight.data = layer.linear.weight.detach().double()[:, :, None]
    x = torch.randn(4, 100, 128) + 3
    ours, theirs = x.to(device, copy=True).requires_grad_(), x.double().requires_grad_()
    layer.to(device)
    expected = reference(theirs.mT)
    if pooled:
        y, expected = layer.pooled(ours.flatten(0, 1), [100] * 4), expected.max(dim=2).values
    else:
        y, expected = layer(ours.flatten(0, 1)), expected.mT.flatten(0, 1)
    y.square().mean().backward()
    expected.square().mean().backward()
    for a, b in [
        (y, expected),
        (ours.grad, theirs.grad),
        (layer.linear.weight.grad, reference[0].weight.grad[:, :, 0]),
        (layer.norm.weight.grad, reference[1].weight.grad),
        (layer.norm.running_var, reference[1].running_var),
    ]:
        assert (a.cpu() - b).norm() < 1e-3 * b.norm()


def test_the_pooled_layer_keeps_no_array_of_points_by_channels():
    def largest_saved(layer):
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(lambda t: sizes.append(t.numel()), id):
            layer.pooled(torch.randn(2000, 16, requires_grad=True), [1000, 1000])
        return max(sizes)

    assert largest_saved(PlainLayer(16, 256)) == 2000 * 256
    assert largest_saved(FastLayer(16, 256)) == 2000 * 16


def test_sparse_max_has_the_numerical_gradient():
    x, W = (torch.randn(n, 3, dtype=torch.float64, requires_grad=True) for n in (9, 5))
    assert torch.autograd.gradcheck(lambda x, W: sparse_max(x, [4, 1, 4], W), (x, W))


@pytest.mark.parametrize(("n", "d", "k"), [(5, 3, 4), (3001, 64, 48)])
def test_products_are_matrix_products(n, d, k):
    x, W, b, g = torch.randn(n, d), torch.randn(k, d), torch.randn(k), torch.randn(n, k)
    torch.testing.assert_close(affine(x, W, b), x @ W.T + b, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(outer_sum(g, x), g.T @ x, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("make", [PointNet, PosterNet])
def test_order_repeats_padding_and_neighbours_in_the_batch_do_not_matter(make):
    network = scrambled(make(4)).double().eval()
    points = torch.randn(2, 30, 3, dtype=torch.float64)
    alone = network(points[:1, :12])
    torch.testing.assert_close(network(points[:1, torch.randperm(36) % 12]), alone)
    points[0, 12:] = torch.nan
    torch.testing.assert_close(network(points, torch.tensor([12, 30]))[:1], alone)


def test_the_posters_network_is_g_of_the_maximum_of_f():
    network, points = PosterNet(10), torch.randn(3, 20, 3)
    f = F.relu(network.f2(F.relu(network.f1(points))))
    torch.testing.assert_close(network(points), network.g(f.amax(dim=1)))
    shapes = [tuple(p.shape) for p in network.parameters() if p.ndim == 2]
    assert shapes == [(32, 3), (32, 32), (32, 32), (10, 32)]


def test_the_network_has_its_published_size_and_starts_with_no_penalty():
    network = PointNet(40)
    assert sum(p.numel() for p in network.parameters()) == pytest.approx(3.47e6, rel=0.003)
    assert network.with_penalty(torch.randn(2, 8, 3))[1] == 0


def test_the_penalty_measures_the_distance_from_orthogonal():
    Q = torch.linalg.qr(torch.randn(3, 5, 5)).Q
    assert orthogonality_penalty(Q) == pytest.approx(0, abs=1e-9)
    assert orthogonality_penalty(2 * Q) == pytest.approx(3 * 5 * 3**2 / 2)


@pytest.mark.parametrize("pooled", [False, True])
def test_in_bfloat16_the_fast_layer_errs_about_as_much_as_the_plain_one(pooled):
    def outcome(layer, x):
        x = x.clone().requires_grad_()
        with torch.autocast("cpu", torch.bfloat16, enabled=x.dtype == torch.bfloat16):
            y = layer.pooled(x, [500] * 8) if pooled else layer(x)
        (y * weights[: len(y)]).sum().backward()
        return y, x.grad, layer.norm.running_var, *(p.grad for p in layer.parameters())

    x = (torch.randn(4000, 8) @ torch.randn(8, 64)).relu().bfloat16()
    weights = (x.float() @ torch.randn(64, 128)).sin()
    fast, plain = scrambled(FastLayer(64, 128)), PlainLayer(64, 128)
    plain.load_state_dict(fast.state_dict())
    exact = outcome(copy.deepcopy(plain).double(), x.double())
    for a, b, right in zip(outcome(fast, x), outcome(plain, x), exact, strict=True):
        assert (a - right).norm() < 2 * (b - right).norm() + 1e-3 * right.norm()


def test_a_step_runs_under_mixed_precision():
    network = scrambled(PointNet(4))
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(torch.randn(4, 50, 3))
    logits.float().square().mean().backward()
    assert all(p.grad.isfinite().all() for p in network.parameters())


@pytest.mark.parametrize(
    ("shape", "sizes"),
    [
        ((2, 3, 8), None),
        ((8, 3), None),
        ((2, 0, 3), None),
        ((2, 8, 3), [8, 0]),
        ((2, 8, 3), [9, 1]),
    ],
)
def test_bad_batches_are_refused(shape, sizes):
    with pytest.raises(ValueError, match="expected"):
        PosterNet(2)(torch.zeros(shape), sizes and torch.tensor(sizes))
