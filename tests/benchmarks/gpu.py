"""Checks a CUDA GPU against the CPU, times PointNet on it, and trains Table 8.1's networks on it.

    python tests/benchmarks/gpu.py DATA OUT

It writes OUT/benchmark.json, and the records of five runs at the full budget under OUT.
"""

import argparse
import copy
import statistics
import time
from pathlib import Path

import numpy as np
import torch
from usual_pointnet import backpropagate, twins, usual_step

from geoclass import load_dataset
from geoclass.experiments.methods import METHODS
from geoclass.experiments.provenance import provenance
from geoclass.experiments.published import THESIS_TABLE
from geoclass.experiments.records import write_json
from geoclass.experiments.reproduce import reproduce
from geoclass.models.devices import running_on
from geoclass.models.training import Recipe, Step

CUDA = torch.device("cuda")


def check():
    """Return the relative errors of our float32 step on the GPU, against float64 on the CPU."""
    ours, peer = twins()
    points, labels = torch.randn(32, 1024, 3), torch.randint(10, (32,))
    found = backpropagate(ours.cuda(), points.cuda(), labels.cuda())
    exact = backpropagate(peer.double(), points.double(), labels)
    errors = [float((a.cpu() - b).norm() / b.norm()) for a, b in zip(found, exact, strict=True)]
    assert errors[0] < 1e-3 and errors[1] < 0.02, f"the GPU and the CPU disagree: {errors}"
    return dict(zip(("logits", "gradients"), errors, strict=True))


def benchmark(n_points, rounds=7, n_batches=40):
    """Return the median seconds of a step on batches that lie on the GPU, taking turns."""
    torch.backends.cudnn.allow_tf32 = False  # Every product is in float32.
    points = torch.randn(n_batches, 32, n_points, 3, device=CUDA)
    labels = torch.randint(10, (n_batches, 32), device=CUDA)
    sizes = torch.full((32,), n_points, device=CUDA)
    network, peer = (network.cuda() for network in twins())
    ours = Step(copy.deepcopy(network), Recipe(), np.arange(10))
    replayed = Step(network, Recipe(cuda_graphs=True), np.arange(10))
    steps = {
        "geoclass": lambda x, y: ours(1e-3, y, x, sizes),
        "geoclass with graphs": lambda x, y: replayed(1e-3, y, x, sizes),
        "eager": usual_step(copy.deepcopy(peer)),
        "compiled": usual_step(copy.deepcopy(peer), mode="default"),
        "compiled with graphs": usual_step(peer, mode="reduce-overhead"),
    }
    times = {name: [] for name in steps}
    for _ in range(1 + rounds):
        for name, step in steps.items():
            with running_on(CUDA if "geoclass" in name else torch.device("cpu")):
                start = time.perf_counter()
                for batch in zip(points, labels, strict=True):
                    step(*batch)
                torch.cuda.synchronize()
                times[name].append(time.perf_counter() - start)
    return {
        name: {"step": statistics.median(later) / n_batches, "first_round": first}
        for name, (first, *later) in times.items()
    }


def main(dataset, out):
    record = provenance("cuda") | {"errors": check(), "points": 1024, "seconds": benchmark(1024)}
    write_json(record, Path(out, "benchmark.json"))
    print(record, flush=True)
    networks = [method for method in THESIS_TABLE if "device" in METHODS[method].settings]
    records = reproduce(dataset, "thesis", "full", networks, device="cuda", out=out)
    for method, run in records.items():
        print(f"{method}: macro F1 {run['scores']['macro_f1']:.3f}, {run['seconds']['fit']:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("out")
    options = parser.parse_args()
    main(load_dataset(options.data), options.out)
