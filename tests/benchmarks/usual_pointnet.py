"""PointNet as it is usually written in PyTorch: the peer of ours, with the same weights."""

import torch
from torch import nn
from torch.nn import functional as F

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

    def forward(self, points):
        return self.logits_and_transform(points)[0]

    def with_penalty(self, points):
        logits, A = self.logits_and_transform(points)
        return logits, PENALTY_WEIGHT * orthogonality_penalty(A)

    def logits_and_transform(self, points):
        x = points.mT
        x = self.shared(self.input_transform(x).view(-1, 3, 3).mT @ x)
        A = self.feature_transform(x).view(-1, 64, 64)
        return self.classify(A.mT @ x), A


def backpropagate(network, points, labels):
    network.zero_grad()
    logits, penalty = network.with_penalty(points)
    (F.cross_entropy(logits, labels) + penalty).backward()
    return logits.detach(), torch.cat([p.grad.flatten() for p in network.parameters()])


def twins():
    """Return our network and the usual one, with the same weights.

    Neither has dropout, which another device or a compiler would draw differently.
    """
    torch.manual_seed(0)
    ours, peer = PointNet(10), UsualPointNet()
    for part in [*ours.modules(), *peer.modules()]:
        if isinstance(part, nn.Dropout):
            part.p = 0
    for transform in (ours.input_transform, ours.feature_transform):
        nn.init.normal_(transform.entries.weight, std=1e-3)  # At 0, no gradient would pass it.
    for source, target in zip(ours.parameters(), peer.parameters(), strict=True):
        target.data.copy_(source.view_as(target))
    return ours, peer


def usual_step(network, **compiled):
    """Return a step of the usual PyTorch loop, under `torch.compile` if given its options."""
    optimizer = torch.optim.AdamW(network.parameters(), fused=True)

    def loss(points, labels):
        logits, penalty = network.with_penalty(points)
        return F.cross_entropy(logits, labels) + penalty

    loss = torch.compile(loss, dynamic=False, **compiled) if compiled else loss

    def step(points, labels):
        optimizer.zero_grad()
        loss(points, labels).backward()
        optimizer.step()

    return step
