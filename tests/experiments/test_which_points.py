"""The three studies of Chapter 19, and their intervals."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import hypergeom

from geoclass.experiments import repeats
from geoclass.experiments.methods import Method
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.protocols import Budget
from geoclass.experiments.records import read_record
from geoclass.experiments.repeats import estimate, resampled_runs, to_table
from geoclass.experiments.scores import resampled_mean
from geoclass.experiments.storable import ADDED
from geoclass.experiments.studies import overlap, selections, vertices
from geoclass.features.orders import RULES, hull_layers
from geoclass.models.classifier import NetworkClassifier
from geoclass.models.critical import critical_set
from geoclass.models.pointnet import PointNet
from geoclass.models.small_pointnet import SmallPointNet

RESULTS = Path(__file__).parents[2] / "book/results/modelnet10"
TINY = Budget(train_per_class=2, test_per_class=1, max_points=64, epoch_share=0.01)


def test_the_small_network_ignores_order_repeats_and_padding():
    network, S = SmallPointNet(4).eval(), torch.rand(1, 30, 3)
    changed = torch.cat([S.flip(1), S[:, :5], torch.full((1, 9, 3), 7.0)], dim=1)
    assert torch.allclose(network(changed, torch.tensor([35])), network(S), atol=1e-5)


def test_draws_are_paired_and_with_one_seed_are_those_of_the_objects():
    A, B = np.random.default_rng(0).random((2, 3, 50))
    assert np.allclose(resampled_runs(A) - resampled_runs(B), resampled_runs(A - B))
    assert np.allclose(resampled_runs(A[:1]), resampled_mean(A[0]))
    with pytest.raises(ValueError, match="seeds, objects"):
        estimate([])


def test_the_draws_have_the_variance_of_redrawing_rows_and_columns():
    rng, m, n = np.random.default_rng(0), 3, 40
    D = rng.normal(size=(m, n)) + rng.normal(size=n) + np.array([[-0.3], [0], [0.3]])
    rows, columns = D.mean(axis=1, keepdims=True), D.mean(axis=0)
    rest = D - rows - columns + D.mean()
    exact = rows.var() / m + columns.var() / n + rest.var() / (m * n)
    assert resampled_runs(D).var() == pytest.approx(exact, rel=0.1)


def test_importance_marks_the_critical_sets_and_counts_channels():
    torch.manual_seed(0)
    network, S = PointNet(3).double().eval(), overlap.chair_cloud()[:300]
    weights = overlap.importance(network, S)
    assert np.flatnonzero(weights["all"]).tolist() == critical_set(network, S).tolist()
    assert np.flatnonzero(weights["last"]).tolist() == critical_set(network, S, -1).tolist()
    assert weights["last"].sum() < weights["channels"].sum() <= 1024


def test_random_points_have_a_hypergeometric_overlap_and_an_enrichment_of_one():
    rng, n, c = np.random.default_rng(0), 2048, 500
    orders = [dict.fromkeys(RULES, rng.permutation(n)) for _ in range(500)]
    tally = overlap.tally([(np.arange(n) < c).astype(int)] * 500, orders)
    record = {"points": n, "weights": {"trained": {"all": tally}}}
    assert np.var(tally["held"]["hull"]["1024"]) == pytest.approx(hypergeom.var(n, c, 1024), 0.2)
    found = overlap.enrichment(record, "trained", "all", "hull", 256)
    assert found.mean() == pytest.approx(1, abs=0.02)


def test_quarters_within_classes_undo_a_difference_between_classes():
    counts, labels = np.r_[np.arange(40), 100 + np.arange(40)], np.repeat(["a", "b"], 40)
    assert set(vertices.quarters(counts)[labels == "a"]) == {0, 1}
    assert (pd.crosstab(vertices.quarters(counts, labels), labels) == 10).all(axis=None)
    assert len(set(vertices.quarters([5] * 8))) == 1


def test_selections_keep_exactly_k_points_and_a_second_run_trains_nothing(few, monkeypatch):
    fit, seen = NetworkClassifier.fit, []

    def watched(self, X, y):
        seen.append((self.seed, np.shape(X)))
        return fit(self, X, y)

    monkeypatch.setattr(NetworkClassifier, "fit", watched)
    record = selections.measure(few, TINY, True, "cpu")
    assert seen == [(s, (6, k, 3)) for k in (16, 64) for _ in RULES for s in repeats.SEEDS]
    assert to_table(record["runs"]["hull"]["64"]["right"]).shape == (3, 3)
    assert set(record["names"]) <= {item.name for item in few if item.split == "train"}
    assert selections.measure(few, TINY, True, "cpu") == json.loads(json.dumps(record))
    assert len(seen) == 36


def test_overlap_grows_with_the_points_kept(few):
    record = json.loads(json.dumps(overlap.measure(few, TINY, True, "cpu")))
    for tally in (t for network in record["weights"].values() for t in network.values()):
        for held in tally["held"].values():
            assert np.all(np.diff([*held.values(), tally["total"]], axis=0) >= 0)
    assert set(record["chair"]["channels"]) == set(record["chair"]["last"])


def test_vertices_are_counted_without_repeats(few):
    record = json.loads(json.dumps(vertices.measure(few, TINY, True, "cpu")))
    items = {item.name: item for item in few}
    distinct = [len(np.unique(items[name].load().vertices, axis=0)) for name in record["names"]]
    assert record["vertices"] == distinct
    assert to_table(record["runs"]["surface"]["selected"]["right"]).shape == (3, 3)


@pytest.mark.parametrize(
    ("study", "method", "more"),
    [
        ("selections", Method("", None, repeats.SMALL), selections.SHAPING),
        ("overlap", Method("", None, overlap.BRIEF_POINTNET), selections.SHAPING),
        ("vertices", Method("", vertices.SELECTION, vertices.CLASSIFIER), {}),
    ],
)
def test_the_records_are_full_runs_on_test_objects_with_todays_settings(study, method, more):
    record = read_record(RESULTS / "studies" / f"{study}.json")
    pointnet = read_record(RESULTS / record["protocol"] / "pointnet.json")
    assert (record["budget"], record["validate"]) == ("full", False)
    assert record["fingerprint"] == pointnet["fingerprint"]
    assert not record["commit"].endswith("modified")
    assert ADDED["NetworkClassifier"] | record["settings"] == plain_settings(method) | more
    scored = dict(zip(record["names"], record["labels"], strict=True))
    assert scored.items() <= pointnet["labels"].items()
    assert len(scored) == (
        10 * overlap.PER_CLASS if study == "overlap" else len(pointnet["labels"])
    )


def test_the_recorded_winners_still_refer_to_the_chair():
    """Were its points drawn differently, the winners would be no likelier to lie on the hull."""
    winners = read_record(RESULTS / "studies/overlap.json")["chair"]["channels"]
    is_corner = hull_layers(overlap.chair_cloud(), 1) == 0
    assert is_corner[winners].mean() > 3 * is_corner.mean()
