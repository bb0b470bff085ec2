import json
from pathlib import Path

import numpy as np
import pytest

from geoclass.experiments.methods import METHODS
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, split
from geoclass.experiments.records import read_record
from geoclass.experiments.repeats import to_text
from geoclass.experiments.run import run
from geoclass.experiments.studies import ablation
from geoclass.experiments.study import run_study
from geoclass.features.geometric import BLOCKS
from geoclass.models.kernel import KernelClassifier

RESULTS = Path(__file__).parents[2] / "book/results/modelnet10"


def outcomes_of(method, study):
    return to_text(method["predictions"][n] == method["labels"][n] for n in study["names"])


def test_every_block_is_in_one_family():
    assert sorted(name for names in ablation.FAMILIES.values() for name in names) == sorted(BLOCKS)


def test_the_variants_get_their_own_blocks_and_the_whole_is_the_method(few, monkeypatch):
    method, fitted = run(few, "geometric", "official", validate=True, n_jobs=1), []

    class Watched(KernelClassifier):
        def fit(self, X, y):
            super().fit(X, y)
            fitted.append((self.shapes_, len(self.classes_)))
            return self

    monkeypatch.setattr(ablation, "KernelClassifier", Watched)
    study = json.loads(json.dumps(run_study(few, "ablation", validate=True)))
    assert study["whole"] == outcomes_of(method, study) == study["families"]["normals"]["added"]
    used, so_far = [set(shapes) for shapes, n in fitted if n == 3], set()
    for names in ablation.FAMILIES.values():
        so_far |= {*names}
        assert {*names} in used and so_far in used and {*BLOCKS} - {*names} in used
    assert sum(shapes.get("holes") == (3, 12) for shapes, _ in fitted) == 2  # One for each radius.

    _, validation = split(few, PROTOCOLS["official"], BUDGETS["quick"], validate=True)
    assert len(study["confidence"]) == len(validation) and len(study["pairs"]) == 2
    for pair in study["pairs"]:
        assert pair["names"] == [i.name for i in validation if i.label in pair["classes"]]
        assert {len(right) for right in pair["right"].values()} == {len(pair["names"])}


def test_the_most_confused_classes_are_those_that_overlap_most():
    y = np.repeat(list("abcd"), 40)
    x = np.random.default_rng(0).normal(np.repeat([0, 10, 0.5, 12], 40))
    model = KernelClassifier().fit([{"x": one} for one in x[:, None]], y)
    assert ablation.most_confused(model)[:2] == [("a", "c"), ("b", "d")]


@pytest.fixture(scope="module")
def method():
    return read_record(RESULTS / "official/geometric.json")


def test_the_methods_record_is_a_full_run_with_todays_settings(method):
    assert (method["budget"], method["scored_on"]) == ("full", "test")
    assert method["settings"] == plain_settings(METHODS["geometric"])


def test_the_recorded_study_agrees_with_the_recorded_method(method):
    study = read_record(RESULTS / "studies/ablation.json")
    assert (study["budget"], study["validate"]) == ("full", False)
    assert not study["commit"].endswith("modified")
    assert (study["fingerprint"], study["settings"]) == (method["fingerprint"], method["settings"])
    assert sorted(study["names"]) == sorted(method["labels"])
    assert study["whole"] == outcomes_of(method, study)
    assert list(study["families"]) == list(ablation.FAMILIES)
    assert [tuple(pair["classes"]) for pair in study["pairs"]] == ablation.LOOK_ALIKES
