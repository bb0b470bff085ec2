import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import f1_score

from geoclass.experiments.scores import score
from geoclass.experiments.tables import caption, class_accuracies, confusion, differences


def record(truth, predicted):
    return {
        "labels": {f"{i:03}": label for i, label in enumerate(truth)},
        "predictions": {f"{i:03}": label for i, label in enumerate(predicted)},
        "scores": score(list(truth), list(predicted)),
    }


def test_a_case_small_enough_to_check_by_hand():
    small = record("aaab", "aabb")  # F1 is 4/5 for a, and 2/3 for b.
    assert small["scores"]["accuracy"] == 0.75
    assert small["scores"]["macro_f1"] == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert small["scores"]["weighted_f1"] == pytest.approx((3 * 4 / 5 + 2 / 3) / 4)
    assert confusion(small).to_numpy().tolist() == [[2, 1], [0, 1]]
    assert class_accuracies(small).to_dict() == {"a": 2 / 3, "b": 1}


def test_the_interval_agrees_with_scipys_bootstrap():
    rng = np.random.default_rng(0)
    truth = rng.choice(4, 300, p=[0.6, 0.2, 0.1, 0.1])
    predicted = np.where(rng.random(300) < 0.7, truth, rng.choice(4, 300))
    expected = bootstrap(
        (truth, predicted),
        lambda a, b: f1_score(a, b, average="macro"),
        n_resamples=600,
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    assert score(truth, predicted)["macro_f1_interval"] == pytest.approx(expected, abs=0.012)


def test_differences_are_paired():
    records = {"one": record("ab" * 50, "aabb" * 25), "other": record("ba" * 50, "ab" * 50)}
    records["twin"] = records["one"]
    assert differences(records, ["one", "twin"]).to_numpy().tolist() == [[0, 0, 0]]
    with pytest.raises(ValueError, match="same objects"):
        differences(records, ["one", "other"])


def test_a_caption_owns_up_to_missing_meshes_and_refuses_a_mixture():
    one = {"data": "modelnet10", "protocol": "thesis", "budget": "quick", "scored_on": "test"}
    one["objects"] = {"all": 200, "scored": 40}
    assert "200 of its 4,899 meshes" in caption(one) and "quick" in caption(one)
    with pytest.raises(ValueError, match="not of one experiment"):
        caption(one, one | {"data": "furniture"})
