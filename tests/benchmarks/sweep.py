"""Passes every mesh of a data set through every method's representation. It scores nothing.

    python tests/benchmarks/sweep.py modelnet10 book/results/modelnet10/sweep.csv

A step fails if it raises an error, or gives anything empty or not finite, and a warning stops it
too. Steps that learn are fitted to a hundred or so of the objects. Finished batches are cached, so
the same command resumes. With `--only`, the other methods' rows stay in the file.
"""

import argparse
import time
import warnings
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.base import clone

import geoclass
from geoclass.data.download import cache_dir
from geoclass.data.sampling import normalize, object_rng
from geoclass.data.shape import Shape
from geoclass.experiments.methods import METHODS
from geoclass.experiments.protocols import PROTOCOLS
from geoclass.models.kernel import KernelClassifier
from geoclass.models.pointnet2 import PointNet2Classifier

RECORDS = Path(__file__).parents[2] / "book/results/modelnet10"
KEY = ["representation", "protocol"]


def protocols_of(name):
    """Those that it has a record for. A method of the thesis also gets surface samples."""
    found = {protocol for protocol in PROTOCOLS if (RECORDS / protocol / f"{name}.json").exists()}
    return sorted(found | {"official"} if found <= {"thesis"} else found)


def start(read, protocol, name, shape):
    """Return what a run with seed 0 starts from."""
    rng, protocol = object_rng(name, 0), PROTOCOLS[protocol]
    if read:
        return read.transform_one(protocol.shape(shape, rng))
    return normalize(protocol.cloud(shape, rng))


def later_steps(name, protocol, items):
    """Return the steps after the start, each of which takes a list of objects to a list."""
    method, steps = METHODS[name], []
    if method.represent:
        X = [start(method.read, protocol, item.name, item.load()) for item in items]
        steps.append(clone(method.represent).fit(X, [item.label for item in items]).transform)
    if isinstance(method.classifier, KernelClassifier):
        steps.append(method.classifier.describe)
    if isinstance(method.classifier, PointNet2Classifier):
        steps.append(lambda X: [method.classifier.batches(X)(np.arange(1))])
    return steps


def arrays_in(value):
    if isinstance(value, Shape):
        return [value.vertices, value.faces]
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [array for part in parts for array in arrays_in(part)]
    return [np.asarray(value)]


def attempt(step, value):
    """Return the step's result or else what went wrong, and the CPU seconds."""
    began = time.process_time()
    try:
        with warnings.catch_warnings(action="error"):
            result = step(value)
    except Exception as error:
        result = error
    return result, time.process_time() - began


def checked(step, value):
    arrays = arrays_in(result := step(value))
    if not all(a.size and np.isfinite(a).all() for a in arrays) or not any(map(np.any, arrays)):
        raise ValueError("the result is empty or not finite")
    return result


def outcomes(item, plans):
    """Yield a row for each plan. The mesh is read once, and so is a start that several share."""
    shape, starts = attempt(lambda item: item.load(), item)[0], {}
    for (name, protocol), steps in plans.items():
        read = METHODS[name].read
        if (key := (repr(read), protocol)) not in starts:
            first = partial(checked, lambda s, r=read, p=protocol: [start(r, p, item.name, s)])
            starts[key] = (shape, 0) if isinstance(shape, Exception) else attempt(first, shape)
        value, seconds = starts[key]
        for step in steps:
            if not isinstance(value, Exception):
                value, more = attempt(partial(checked, step), value)
                seconds += more
        warned = isinstance(value, Warning)
        fault = f"{item.name}: {value!r}" if isinstance(value, Exception) else ""
        yield name, protocol, 1, int(bool(fault) and not warned), int(warned), seconds, fault


def batch(key, items, plans):
    return [row for item in items for row in outcomes(item, plans)]


def sweep(items, names, n_jobs):
    """Return a row for each object, method and protocol."""
    examples = items[:: max(len(items) // 100, 1)]
    plans = {(n, p): later_steps(n, p, examples) for n in names for p in protocols_of(n)}
    code = [*sorted(Path(geoclass.__file__).parent.rglob("*.py")), Path(__file__)]
    key = joblib.hash([list(plans), [i.digest for i in items], [p.read_bytes() for p in code]])
    kept = joblib.Memory(cache_dir() / "sweep", verbose=0).cache(batch, ignore=["items", "plans"])
    batches = joblib.Parallel(n_jobs, verbose=10)(
        joblib.delayed(kept)((key, i), items[i : i + 50], plans) for i in range(0, len(items), 50)
    )
    columns = [*KEY, "objects", "failures", "warnings", "cpu_seconds", "fault"]
    return pd.DataFrame([row for rows in batches for row in rows], columns=columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("file", type=Path)
    parser.add_argument("--only", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--every", type=int, default=1, help="take one object in so many")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    rows = sweep(geoclass.load_dataset(args.data).items[:: args.every], args.only, args.jobs)
    for row in rows[rows["fault"] != ""].itertuples():
        print(row.representation, row.protocol, row.fault)
    table = rows.drop(columns="fault").groupby(KEY, as_index=False).sum().round(1)
    print(table.to_string(index=False))
    if args.file.exists():  # A row is replaced, though never by one of fewer objects.
        table = pd.concat([pd.read_csv(args.file), table]).sort_values("objects", kind="stable")
    table.drop_duplicates(KEY, keep="last").sort_values(KEY).to_csv(args.file, index=False)
    raise SystemExit(bool(rows["fault"].any()))
