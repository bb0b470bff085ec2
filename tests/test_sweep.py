"""The sweep of every representation over a data set, and its record for ModelNet10."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from geoclass.data.dataset import Item
from geoclass.data.solids import cube
from geoclass.experiments.methods import METHODS

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "book/results/modelnet10"


def test_every_recorded_method_ran_on_every_mesh_without_failure_or_warning():
    table = pd.read_csv(RESULTS / "sweep.csv", index_col=["representation", "protocol"])
    recorded = {(path.stem, path.parent.name) for path in RESULTS.glob("*/*.json")}
    assert {pair for pair in recorded if pair[0] in METHODS} <= set(table.index)
    assert (table["objects"] == len(pd.read_csv(RESULTS / "vertices.csv"))).all()
    assert not table[["failures", "warnings"]].to_numpy().any()


@pytest.mark.parametrize(
    ("step", "failures", "warnings"),
    [
        (lambda X: X, 0, 0),
        (lambda X: [X[0][:0]], 1, 0),
        (lambda X: [{"block": np.nan * X[0]}], 1, 0),
        (lambda X: X[1], 1, 0),
        (lambda X: [X[0] / 0], 0, 1),
    ],
)
def test_the_sweep_notices_what_goes_wrong(step, failures, warnings):
    outcomes = runpy.run_path(str(ROOT / "tests/benchmarks/sweep.py"))["outcomes"]
    item = Item("cube", "cube", "train", "", cube)
    [row] = outcomes(item, {("pointnet", "official"): [step]})
    assert row[3:5] == (failures, warnings)
