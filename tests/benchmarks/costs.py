"""Measures what each method costs in time and memory, on one core and on the same objects.

    python tests/benchmarks/costs.py modelnet10 book/results/modelnet10/costs.csv

Each method gets a fresh process. It trains briefly, since a step costs the same however good the
weights are, and it meets no test object. Memory is read from /proc, so this needs Linux.
"""

import math
import os
import pickle
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from race import resident

from geoclass import load_dataset
from geoclass.experiments.cache import _clouds_of
from geoclass.experiments.methods import METHODS
from geoclass.experiments.practice import practice_items
from geoclass.experiments.protocols import PROTOCOLS
from geoclass.experiments.published import FAMILIES


def measure(source, name):
    method, protocol = METHODS[name], PROTOCOLS["official"]
    if "epochs" in method.settings:
        method = method.with_settings(
            epochs=math.ceil(method.settings["epochs"] / 10), device="cpu"
        )

    def from_file(item):
        return _clouds_of(protocol, 0, method.read, item.load(), item.name, 1)[0]

    def classify(items):
        X = [from_file(item) for item in items]
        return method.classifier.predict(method.represent.transform(X) if method.represent else X)

    training, validation = practice_items(load_dataset(source))
    X, y = [from_file(item) for item in training[::3]], [item.label for item in training[::3]]
    if method.represent:
        X = method.represent.fit_transform(X, y)

    warm = METHODS["poster"].with_settings(epochs=1, device="cpu")  # Loads PyTorch's own code.
    warm.classifier.fit([[[0, 0, 0]], [[1, 0, 0]]], [0, 1])
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    before = resident("VmRSS")
    method.classifier.fit(X, y)
    growth = resident("VmHWM") - before

    classify(validation[:32])
    start = time.perf_counter()
    classify(validation)
    network = getattr(method.classifier, "network_", None)
    return {
        "classify_seconds": (time.perf_counter() - start) / len(validation),
        "object_bytes": len(pickle.dumps(X)) // len(X),
        "training_bytes": growth,
        "weights": sum(w.numel() for w in network.parameters()) if network else 0,
    }


if __name__ == "__main__":
    source, out = sys.argv[1:]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["OMP_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = {name: pool.submit(measure, source, name).result() for name in FAMILIES}
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")
    table.to_csv(out, float_format="%.3g")
    print(table)
