"""What differs on a GPU. The padded batches and the errors are tested on the CPU too."""

import copy

import numpy as np
import pytest
import torch
from sklearn.base import clone
from torch import nn

from geoclass.experiments.methods import METHODS
from geoclass.experiments.run import run
from geoclass.models import packing, training
from geoclass.models.classifier import NetworkClassifier
from geoclass.models.devices import choose_device, running_on
from geoclass.models.pointnet import PointNet
from geoclass.models.poster import PosterNet
from geoclass.models.replay import is_replayable
from geoclass.models.small_pointnet import SmallPointNet

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no cuda device")
NETWORKS = [name for name, method in METHODS.items() if "device" in method.settings]


def blobs(n):
    rng = np.random.default_rng(0)
    clouds = [rng.normal(size=(rng.integers(5, 300), 3)) * [1, 1, 1 + i % 3] / 6 for i in range(n)]
    return clouds, np.arange(n) % 3


def outcome(network, points, sizes):
    """The logits, every gradient and the running statistics, on the CPU."""
    points = points.clone().requires_grad_()
    logits = network(points, sizes)
    logits.square().mean().backward()
    tensors = [logits, points.grad, *(p.grad for p in network.parameters()), *network.buffers()]
    return [tensor.cpu() for tensor in tensors]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
@pytest.mark.parametrize(
    "make", [PointNet, lambda n: PointNet(n, fast=False), PosterNet, SmallPointNet]
)
def test_padding_that_is_kept_changes_nothing(make, device, monkeypatch):
    torch.manual_seed(0)
    network, points = make(4).double(), torch.randn(5, 40, 3, dtype=torch.float64)
    for part in network.modules():
        if isinstance(part, nn.Dropout):
            part.p = 0
    for weights in network.parameters():
        weights.data += 0.02 * torch.randn_like(weights)
    sizes = torch.tensor([40, 1, 17, 33, 5])
    points[torch.arange(40) >= sizes[:, None]] = torch.nan
    twin = copy.deepcopy(network).to(device)
    expected = outcome(network, points, sizes)
    monkeypatch.setattr(packing, "on_gpu", lambda x: True)
    assert len(packing.pack(points, sizes).x) == 200
    found = outcome(twin, points.to(device), sizes.to(device))
    torch.testing.assert_close(found, expected, atol=1e-9, rtol=1e-7)


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_an_accelerator_is_preferred(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device().type == expected


@pytest.mark.parametrize("name", ["cuda:99", "gpu", "tpu", ""])
def test_an_absent_device_is_named_with_the_choices(name):
    with pytest.raises(ValueError, match=f"^no device '{name}' here; choose from auto, .*cpu$"):
        NetworkClassifier(device=name).fit(*blobs(4))


def test_an_operation_that_the_device_lacks_ends_in_one_line():
    class Searching(nn.Linear):  # PyTorch's "meta" device holds no values, so it cannot do this.
        def forward(self, x):
            return super().forward(x.unique(dim=0))

    network = Searching(1, 2, device="meta")
    data = (lambda indices, rng: (torch.zeros(len(indices), 1),), np.array([0, 1]))
    line = r"^this cannot run on meta \(.*unique.*\); choose the CPU.*'$"
    with pytest.raises(ValueError, match=line):
        training.train(network, data, training.Recipe())
    with pytest.raises(ValueError, match=line):
        training.predict(network, data[0], 2)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
@pytest.mark.parametrize("network", [PointNet, PosterNet, SmallPointNet])
def test_mixed_precision_learns_as_float32_does(network, device):
    model = NetworkClassifier(network, max_points=64, epochs=3, batch_size=16, device=device)
    full = clone(model).fit(*blobs(48))
    mixed = model.set_params(mixed_precision=True).fit(*blobs(48))
    losses = [np.mean([entry["loss"] for entry in fitted.curve_]) for fitted in (full, mixed)]
    assert losses[0] != losses[1] and losses[0] == pytest.approx(losses[1], rel=0.15)
    assert {weights.dtype for weights in mixed.network_.parameters()} == {torch.float32}


@needs_cuda
def test_a_full_gpu_ends_in_one_line():
    device, line = torch.device("cuda"), r"^this cannot run on cuda \(CUDA out of memory\); .*'$"
    with pytest.raises(ValueError, match=line), running_on(device):
        torch.empty(2**42, device=device)


@needs_cuda
@pytest.mark.parametrize("network", [PointNet, PosterNet, SmallPointNet])
def test_replayed_steps_end_with_the_weights_of_plain_ones(network, monkeypatch):
    model = NetworkClassifier(network, epochs=3, batch_size=8, stretch=0.2, weight_decay=0.1)
    model.set_params(cuda_graphs=True)
    state = torch.cuda.get_rng_state()
    replayed = clone(model).fit(*blobs(41))  # The last batch has a shape of its own.
    assert is_replayable(replayed.network_) and torch.equal(state, torch.cuda.get_rng_state())
    assert not torch.are_deterministic_algorithms_enabled()

    def plainly(self, step, *batch):
        step(*(tensor.cuda() for tensor in batch))

    monkeypatch.setattr(training.Replay, "__call__", plainly)
    plain = model.fit(*blobs(41))
    assert [e["loss"] for e in plain.curve_] == [e["loss"] for e in replayed.curve_]
    weights = (fitted.network_.state_dict() for fitted in (plain, replayed))
    torch.testing.assert_close(*weights, atol=0, rtol=0)


@needs_cuda
def test_a_subclass_is_not_replayed():
    class Counting(PosterNet):
        calls = 0

        def forward(self, *inputs):
            self.calls += 1
            return super().forward(*inputs)

    model = NetworkClassifier(Counting, epochs=3, batch_size=4, cuda_graphs=True)
    assert model.fit(*blobs(8)).network_.calls == 6


@needs_cuda
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("method", NETWORKS)
def test_every_network_trains_on_cuda_and_its_seed_repeats_it(method, few):
    def losses(device):
        settings = {"epochs": 4, "batch_size": 8, "checkpoints": None}
        options = {"device": device, "validate": True, "settings": settings, "n_jobs": 1}
        record = run(few, method, "official", **options)
        return [[entry["loss"], entry["validation_loss"]] for entry in record["curve"]]

    first = losses("cuda")
    assert first == losses("cuda")
    assert first[0][1] == pytest.approx(losses("cpu")[0][1], rel=0.2)
