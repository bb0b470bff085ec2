"""The stored records, and the pages that quote the package."""

import json
import re
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from geoclass.cli import main
from geoclass.data.dataset import Dataset, Item
from geoclass.experiments.methods import METHODS
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, split
from geoclass.experiments.published import FAMILIES, THESIS_TABLE
from geoclass.experiments.records import outcomes, read_record, read_records, read_trials
from geoclass.experiments.scores import score
from geoclass.experiments.storable import ADDED
from geoclass.experiments.study import STUDIES

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "book/results/modelnet10"
RECORDS = sorted(path for protocol in PROTOCOLS for path in RESULTS.glob(f"{protocol}/*.json"))
COMPARED = ("pointnet", "geometric", "geometric-aligned", "alpha-3d")
every_record = pytest.mark.parametrize("path", RECORDS, ids=lambda p: f"{p.parent.name}/{p.stem}")


def test_every_experiment_is_recorded_in_full_on_one_data_set():
    wanted = {(protocol, method) for method in THESIS_TABLE for protocol in ("thesis", "official")}
    wanted |= {(protocol, method) for method in COMPARED for protocol in ("official", "rotated")}
    wanted |= {("rotated", "pointnet-rotations"), ("rotated", "feature-matrix-xyz")}
    wanted |= {("official", method) for method in FAMILIES} | {("poster", "poster")}
    records = [read_record(path) for path in RECORDS]
    assert wanted <= {(r["protocol"], r["method"]) for r in records}
    assert {(r["budget"], r["scored_on"], r["objects"]["all"]) for r in records} == {
        ("full", "test", 4827)
    }
    trials = read_trials(RESULTS / "validation.jsonl")
    assert len({r["fingerprint"] for r in records + trials}) == 1


@every_record
def test_every_score_follows_from_the_predictions(path):
    record = read_record(path)
    predictions, scores = record["predictions"], record["scores"]
    truth = {name: name.rsplit("_", 1)[0] for name in predictions}
    assert truth == record["labels"] and len(truth) == record["objects"]["scored"]
    actual, called = Counter(truth.values()), Counter(predictions.values())
    hits = Counter(label for name, label in truth.items() if predictions[name] == label)
    f1 = [2 * hits[c] / (actual[c] + called[c]) for c in actual]
    assert scores["accuracy"] == pytest.approx(hits.total() / len(truth))
    assert scores["macro_f1"] == pytest.approx(np.mean(f1))
    assert scores["weighted_f1"] == pytest.approx(np.average(f1, weights=list(actual.values())))
    again = score(*outcomes(record))["macro_f1_interval"]
    assert scores["macro_f1_interval"] == pytest.approx(again, abs=0.003)


@every_record
def test_every_record_has_the_settings_of_todays_method(path):
    record = read_record(path)
    assert (record["protocol"], record["method"]) == (path.parent.name, path.stem)
    today = plain_settings(METHODS[record["method"]])
    unstated = {"weight_decay": 0.0, "balanced": False} if record["curve"] else {}
    unstated |= ADDED.get(type(METHODS[record["method"]].classifier).__name__, {})
    assert unstated | record["settings"] == json.loads(json.dumps(today))
    assert len(record["curve"]) == today.get("epochs", 0)
    assert re.fullmatch("[0-9a-f]{40}", record["commit"])


def test_the_thesis_rows_tested_the_objects_that_the_protocol_picks():
    names = pd.read_csv(RESULTS / "vertices.csv")["name"]
    dataset = Dataset("names", [Item(n, n.rsplit("_", 1)[0], "train", "", None) for n in names])
    test = {item.name for item in split(dataset, PROTOCOLS["thesis"], BUDGETS["full"])[1]}
    for record in read_records(RESULTS / "thesis").values():
        assert record["predictions"].keys() == test


def test_the_survey_was_scored_on_one_test_set_and_every_row_has_its_costs():
    records = read_records(RESULTS / "official")
    assert all(r["labels"] == records["pointnet"]["labels"] for r in records.values())
    assert list(pd.read_csv(RESULTS / "costs.csv")["method"]) == list(FAMILIES)


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_is_recorded_in_full_on_the_same_data(name):
    study = read_record(RESULTS / f"studies/{name}.json")
    assert (study["study"], study["budget"], study["validate"]) == (name, "full", False)
    assert study["fingerprint"] == read_record(RECORDS[0])["fingerprint"]
    assert re.fullmatch("[0-9a-f]{40}", study["commit"])


def test_the_readme_quotes_the_records():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for method, (published, _) in THESIS_TABLE.items():
        f1 = read_record(RESULTS / f"thesis/{method}.json")["scores"]["macro_f1"]
        assert f"| `{method}` | {f1:.3f} | {published:.2f} |" in readme
    for method in FAMILIES.keys() - THESIS_TABLE.keys() | {"pointnet"}:
        accuracy = read_record(RESULTS / f"official/{method}.json")["scores"]["accuracy"]
        assert f"| `{method}` | {accuracy:.1%} |" in readme
    for method in COMPARED:
        both = (read_record(RESULTS / f"{p}/{method}.json") for p in ("official", "rotated"))
        assert (
            " | ".join([f"`{method}`", *(f"{r['scores']['accuracy']:.1%}" for r in both)]) in readme
        )
    assert f"{read_record(RESULTS / 'poster/poster.json')['scores']['accuracy']:.1%}" in readme


@pytest.mark.parametrize(
    "page",
    [
        "data",
        "geometry",
        "networks",
        "survey",
        "geometric",
        "running",
        "records",
        "teaching",
        "writing",
    ],
)
def test_the_manuals_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / f"book/{page}.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    with patch.dict(METHODS):
        for example in examples:
            exec(example, {})


def test_the_manual_lists_every_option_of_the_command(capsys):
    with pytest.raises(SystemExit):
        main(["reproduce", "--help"])
    options = set(re.findall(r"--[a-z]+", capsys.readouterr().out)) - {"--help"}
    page = (ROOT / "book/running.md").read_text(encoding="utf-8")
    assert options == set(re.findall(r"^\| `(--[a-z]+)", page, re.MULTILINE))


def test_the_reference_covers_every_module_that_a_chapter_imports():
    def found(pattern, files):
        return {
            name
            for path in ROOT.glob(files)
            for name in re.findall(pattern, path.read_text("utf-8"))
        }

    imported = found(r"from (geoclass\.\S+) import [A-Za-z(]", "notebooks/*.py")
    modules = {name for name in imported if (ROOT / f"{name.replace('.', '/')}.py").exists()}
    assert modules - found(r"automodule:: (\S+)", "book/reference/*.md") == set()
