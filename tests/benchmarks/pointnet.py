"""Times a float32 training step of geoclass's PointNet beside the usual PyTorch one.

    python tests/benchmarks/pointnet.py [--device cuda]

The peer has the same weights, and is checked to give the same logits and gradients.
"""

import argparse
import statistics
import time

import torch
from torch import nn
from torch.nn import functional as F

from geoclass.experiments.provenance import provenance
from geoclass.models.pointnet import PENALTY_WEIGHT, PointNet, orthogonality_penalty


def shared(d, k):
    return nn.Sequential(nn.Conv1d(d, k, 1, bias=False), nn.BatchNorm1d(k), nn.ReLU())


def dense(d, k):
    return nn.Sequential(nn.Linear(d, k, bias=False), nn.BatchNorm1d(k), nn.ReLU())


class Trunk(nn.Module):
    def __init__(self, d, outputs, dropout=0.0):
        super().__init__()
        self.shared = nn.Sequential(shared(d, 64), shared(64, 128), shared(128, 1024))
        hidden = [dense(1024, 512), nn.Dropout(dropout), dense(512, 256), nn.Dropout(dropout)]
        self.dense = nn.Sequential(*hidden, nn.Linear(256, outputs))

    def forward(self, x):
        return self.dense(self.shared(x).max(dim=2).values)


class UsualPointNet(nn.Module):
    """Conv1d, BatchNorm1d and max, on (batch, channels, points)."""

    def __init__(self):
        super().__init__()
        self.input_transform = Trunk(3, 9)
        self.shared = nn.Sequential(shared(3, 64), shared(64, 64))
        self.feature_transform = Trunk(64, 64 * 64)
        self.classify = Trunk(64, 10, dropout=0.3)

    def with_penalty(self, points):
        x = points.mT
        x = self.shared(self.input_transform(x).view(-1, 3, 3).mT @ x)
        A = self.feature_transform(x).view(-1, 64, 64)
        return self.classify(A.mT @ x), PENALTY_WEIGHT * orthogonality_penalty(A)


def backpropagate(network, points, labels):
    torch.manual_seed(0)
    network.zero_grad()
    logits, penalty = network.with_penalty(points)
    (F.cross_entropy(logits, labels) + penalty).backward()
    return logits.detach(), torch.cat([p.grad.flatten() for p in network.parameters()])


def twins():
    """Return our network and the usual one, with the same weights."""
    ours, peer = PointNet(10), UsualPointNet()
    for source, target in zip(ours.parameters(), peer.parameters(), strict=True):
        target.data.copy_(source.view_as(target))
    return ours, peer


def compare(n_points, device, rounds=5):
    """Return the median seconds of a step, ours and the peer's, taking turns."""
    networks = ours, peer = [network.to(device) for network in twins()]
    batch = torch.randn(32, n_points, 3, device=device), torch.randint(10, (32,), device=device)
    for a, b in zip(backpropagate(ours, *batch), backpropagate(peer, *batch), strict=True):
        assert (a - b).norm() < 0.02 * b.norm(), "the two networks disagree"

    optimizers = [torch.optim.Adam(network.parameters(), fused=True) for network in networks]
    times = [], []
    for _ in range(rounds):
        for network, optimizer, seconds in zip(networks, optimizers, times, strict=True):
            for _ in range(2):  # The first step of a turn pays for the other network's memory.
                start = time.perf_counter()
                backpropagate(network, *batch)
                optimizer.step()
                next(network.parameters()).sum().item()  # Waits for a GPU to finish.
            seconds.append(time.perf_counter() - start)
    return [statistics.median(seconds) for seconds in times]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    torch.backends.cudnn.allow_tf32 = False
    print(provenance(device)["hardware"])
    print("points  geoclass (s)  usual (s)  ratio")
    for n_points in (64, 256, 1024, 2048):
        ours, peer = compare(n_points, device)
        print(f"{n_points:6}  {ours:12.3f}  {peer:9.3f}  {peer / ours:5.1f}", flush=True)
