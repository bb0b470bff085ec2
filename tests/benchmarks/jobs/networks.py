"""PointNet beside the usual PyTorch one, and an epoch of each of the other networks."""

import copy
from functools import partial

import numpy as np
import torch
from race import Peer, Race, job
from sklearn.base import clone
from usual_pointnet import twins, usual_step

from geoclass.experiments.methods import METHODS
from geoclass.models.training import Recipe, Step

SIZES = (128, 1024, 10_240)
OTHERS = (
    "poster",
    "voxnet",
    "shapenets",
    "mvcnn",
    "deeppano",
    "meshcnn",
    "gcnn",
    "pointnet2",
    "heat",
)


def batch(inputs, n_points, n_clouds=32):
    points = torch.tensor(np.array(inputs.clouds(n_points, n_clouds)), dtype=torch.float32)
    return points, torch.arange(n_clouds) % 10


def flat(tensors):
    return torch.cat([tensor.flatten() for tensor in tensors]).double()


def within(tolerance):
    return lambda a, b: (flat(a) - flat(b)).norm() < tolerance * flat(b).norm()


def aligned(a, b):
    return torch.cosine_similarity(flat(a), flat(b), dim=0) > 0.85


def gradients(network, step, *arguments):
    step(*arguments)
    return [weights.grad for weights in network.parameters()]


def our_step(network, points, labels, **recipe):
    step, sizes = Step(network, Recipe(**recipe), labels.numpy()), torch.full((32,), len(points[0]))
    return partial(gradients, network, step, 1e-3, labels, points, sizes)


def their_step(network, points, labels, **compiled):
    network = copy.deepcopy(network)
    return partial(gradients, network, usual_step(network, **compiled), points, labels)


@job("PointNet: a training step", threads=2)
def training(inputs):
    for n in SIZES:
        (ours, usual), data, peers = twins(), batch(inputs, n), {}
        if n < 10_000:  # There the usual network would need most of this machine's memory.
            target = 7 if n == 1024 else None
            peers["PyTorch"] = Peer(their_step(usual, *data), within(0.02), target, memory=True)
        if n == 1024:
            compiled = their_step(usual, *data, mode="default")
            peers["torch.compile"] = Peer(compiled, within(0.02), 2, memory=True)
        yield Race("32 clouds", n, "points", our_step(ours, *data), peers, long=10)


@job("PointNet: a step in mixed precision", threads=2)
def mixed(inputs):
    has = torch.cpu.get_capabilities()
    if not any(has.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")):
        return
    for n in SIZES:
        (ours, usual), data = twins(), batch(inputs, n)
        peer = Peer(their_step(usual, *data), aligned, 10 if n == 1024 else None)
        step = our_step(ours, *data, mixed_precision=True)
        yield Race("32 clouds", n, "points", step, {"PyTorch, float32": peer} if n < 10_000 else {})


@job("PointNet: predicting", threads=2)
def inference(inputs):
    torch.set_grad_enabled(False)
    ours, usual = (network.eval() for network in twins())
    for series, n_clouds in [("32 clouds", 32), ("one cloud", 1)]:
        for n in SIZES:
            points, _ = batch(inputs, n, n_clouds)
            target = 3 if (n_clouds, n) == (32, 1024) else None
            peer = Peer(partial(usual, points), within(1e-4), target)
            yield Race(series, n, "points", partial(ours, points), {"PyTorch": peer})


@job("The other networks: an epoch", threads=2)
def survey(inputs):
    meshes, clouds, labels = inputs.meshes(32), inputs.clouds(2048, 32), np.arange(32) % 10
    for name in OTHERS:
        method = METHODS[name]
        epochs = {setting: 1 for setting in method.settings if setting.endswith("epochs")}
        classifier = method.with_settings(device="cpu", **epochs).classifier
        X = method.read.transform(meshes) if method.read else clouds
        X = clone(method.represent).fit_transform(X, labels) if method.represent else X
        for copies in (1, 10):
            many = np.concatenate([X] * copies) if isinstance(X, np.ndarray) else X * copies
            fit = partial(classifier.fit, many, np.tile(labels, copies))
            yield Race(name, 32 * copies, "objects", fit)
