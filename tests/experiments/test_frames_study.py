import json
from pathlib import Path

import numpy as np
import pytest

from geoclass.experiments.methods import METHODS
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.records import read_record
from geoclass.experiments.run import run
from geoclass.experiments.study import run_study
from geoclass.features.upright import Upright

RESULTS = Path(__file__).parents[2] / "book/results/modelnet10"


def test_the_study_on_a_few_objects(few):
    study = json.loads(json.dumps(run_study(few, "frames", validate=True)))
    principal, by_rule, matched = study["ways"].values()
    assert by_rule["axes"] == matched["axes"]
    assert np.mean(matched["axes"]) < np.mean(principal["axes"])
    assert len(principal["predictions"]) == len(by_rule["predictions"]) == len(study["names"])
    assert np.mean(np.equal(study["guesses"], study["labels"])) > 0.6


def test_the_method_answers_alike_under_both_protocols(few):
    official, rotated = (
        run(few, "geometric-aligned", protocol, validate=True, n_jobs=1)
        for protocol in ("official", "rotated")
    )
    assert official["predictions"] == rotated["predictions"]


@pytest.mark.parametrize(
    ("protocol", "method"),
    [("rotated", "geometric-aligned"), ("official", "geometric-aligned"), ("rotated", "geometric")],
)
def test_the_records_are_full_runs_with_todays_settings(protocol, method):
    record = read_record(RESULTS / protocol / f"{method}.json")
    assert (record["budget"], record["scored_on"]) == ("full", "test")
    assert not record["commit"].endswith("modified")
    assert record["settings"] == plain_settings(METHODS[method])


def test_the_recorded_study_is_of_the_same_objects_and_settings():
    study = read_record(RESULTS / "studies/frames.json")
    method = read_record(RESULTS / "rotated/geometric-aligned.json")
    assert (study["budget"], study["validate"]) == ("full", False)
    assert study["fingerprint"] == method["fingerprint"]
    assert study["settings"] == Upright().get_params()
    assert dict(zip(study["names"], study["labels"], strict=True)) == method["labels"]
