"""The command line, each time in a new process: starting, classifying, training, reproducing."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
from children import class_folders, python
from race import Peer, Race, job

from geoclass import load_dataset
from geoclass.data.sampling import sample_surface
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, split
from geoclass.experiments.records import read_trials

OBJECTS = (50, 150, 1500)
SCRIPT = Path(__file__).parents[1] / "usual_script.py"

geoclass = partial(python, "-m", "geoclass")


@job("Starting", threads=2)
def starting(inputs):
    for series, arguments in {
        "Python alone": ["-c", "pass"],
        "`import geoclass`": ["-c", "import geoclass"],
        "`geoclass --help`": ["-m", "geoclass", "--help"],
    }.items():
        yield Race(series, 1, "run", partial(python, *arguments), child=True)


@job("`geoclass classify`", threads=2)
def classify(inputs):
    import trimesh

    with TemporaryDirectory() as folder:
        files = class_folders(inputs, 1000, Path(folder, "meshes"))
        first = partial(geoclass, "classify", files[0], NUMBA_CACHE_DIR=Path(folder, "compiled"))
        yield Race("the first run, which compiles", 1, "file", first, child=True, once=True)
        for some in (files[:1], files[:10], files[:100], files):
            ours, unit = partial(geoclass, "classify", *some), "file" + "s" * (len(some) > 1)
            yield Race("meshes", len(some), unit, ours, child=True, once=some is files)

        [mesh], scan = inputs.meshes(1), Path(folder, "scan.ply")
        ours = partial(geoclass, "classify", scan)
        for n in (50_000, 500_000, 5_000_000):
            points = sample_surface(mesh, n, inputs.rng()) + inputs.rng().normal(0, 0.002, (n, 3))
            trimesh.PointCloud(points).export(scan)
            yield Race("a scan, as binary PLY", n, "points", ours, child=True)
        np.savetxt(text := scan.with_suffix(".xyz"), points[:100], "%.6f")
        geoclass("classify", text)  # Its reader may have to be compiled.
        np.savetxt(text, points, "%.6f")
        ours = partial(geoclass, "classify", text)
        yield Race("a scan, as text", n, "points", ours, child=True, once=True)


def with_empty_cache(folder, *arguments):
    return geoclass(*arguments, GEOCLASS_CACHE=mkdtemp(dir=folder))


@job("`geoclass train`", threads=2)
def train(inputs):
    for n in OBJECTS:
        with TemporaryDirectory() as folder:
            files = class_folders(inputs, n, data := Path(folder, "meshes"))
            arguments = "train", data, "--out", Path(folder, "model"), "--overwrite"
            ours = partial(with_empty_cache, folder, *arguments)
            if n == OBJECTS[0]:
                ours()  # It may have to compile.
            yield Race("`geometric`", len(files), "meshes", ours, child=True, once=True)


def same_accuracy(trials, ours, theirs):
    """Rounding may tip a vote among equal neighbours, so one object in a hundred may differ."""
    trial = read_trials(trials)[-1]
    slack = 0.01 + 1e-9 if trial["objects"]["scored"] >= 100 else 1e-9
    return abs(trial["scores"]["accuracy"] - float(theirs.value)) <= slack


@job("`geoclass reproduce`", threads=2)
def reproduce(inputs):
    with TemporaryDirectory() as folder:
        sets = [class_folders(inputs, n, Path(folder, str(n))) for n in OBJECTS]
        command = "reproduce", "--validate", "--budget", "full", "--out", folder
        rows = "feature-matrix", "feature-matrix-derivative", "feature-matrix-xyz"

        def race(series, files, run, *only, **options):
            ours = partial(run, *command, "--data", files[0].parents[1], "--only", *only)
            return Race(series, len(files), "meshes", ours, child=True, **options)

        empty = partial(with_empty_cache, folder)
        race("", sets[0], empty, *rows).ours()  # It may have to compile.
        for files in sets:
            dataset = load_dataset(files[0].parents[1])
            sides = split(dataset, PROTOCOLS["thesis"], BUDGETS["full"], validate=True)
            paths = [[str(item.file.path) for item in side] for side in sides]
            (listing := Path(folder, "split.json")).write_text(json.dumps(paths))
            agree = partial(same_accuracy, Path(folder, dataset.name, "validation.jsonl"))
            peers = {"trimesh and GUDHI": Peer(partial(python, SCRIPT, listing), agree)}
            yield race("`feature-matrix`", files, empty, rows[0], peers=peers, once=True)

        kept = partial(geoclass, GEOCLASS_CACHE=Path(folder, "cache"))
        yield race("the three feature-matrix rows", sets[-1], kept, *rows, once=True)
        yield race("the same again, from the cache", sets[-1], kept, *rows)
