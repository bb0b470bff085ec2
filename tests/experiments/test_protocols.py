from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from geoclass.data.dataset import Dataset
from geoclass.data.furniture.catalog import running_chair
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, copies, split

FULL = BUDGETS["full"]


def test_the_thesis_holds_out_a_fifth_of_each_class_from_the_whole_set(furniture):
    train, test = split(furniture, PROTOCOLS["thesis"], FULL)
    assert Counter(train + test) == Counter(furniture)
    assert Counter(item.label for item in test) == dict.fromkeys(furniture.classes, 20)
    assert {item.split for item in test} == {"train", "test"}


@pytest.mark.parametrize("name", ["official", "rotated", "poster"])
def test_the_others_use_the_data_sets_own_split(furniture, name):
    train, test = split(furniture, PROTOCOLS[name], FULL)
    assert Counter(train + test) == Counter(furniture)
    assert {item.split for item in train} == {"train"} and {item.split for item in test} == {"test"}


@pytest.mark.parametrize("budget", BUDGETS.values())
@pytest.mark.parametrize("protocol", PROTOCOLS.values())
def test_validation_touches_no_protocols_test_set(furniture, protocol, budget):
    tested = {item for p in PROTOCOLS.values() for item in split(furniture, p, FULL)[1]}
    train, validation = split(furniture, protocol, budget, validate=True)
    assert not tested & {*train, *validation} and not {*train} & {*validation}


def test_the_quick_budget_takes_a_subset_of_each_side(furniture):
    quick, full = (split(furniture, PROTOCOLS["thesis"], BUDGETS[b]) for b in ("quick", "full"))
    assert {*quick[0]} < {*full[0]} and {*quick[1]} <= {*full[1]}


@pytest.mark.parametrize("balance", [7, 1000])
def test_balancing_fills_every_class_evenly(few, balance):
    counts = copies(list(few), balance)
    labels = Counter(item.label for item in Counter(counts).elements())
    assert labels == dict.fromkeys(few.classes, balance)
    assert max(counts.values()) - min(counts.values()) <= 1


def test_rotated_is_official_under_a_uniform_rotation():
    chair, rotations = running_chair(), []
    for seed in range(200):
        still, turned = (
            PROTOCOLS[name].cloud(chair, np.random.default_rng(seed))[:20]
            for name in ("official", "rotated")
        )
        np.testing.assert_allclose(pdist(still), pdist(turned))
        rotations.append(np.linalg.lstsq(still, turned)[0])
    np.testing.assert_allclose(np.linalg.det(rotations), 1)
    np.testing.assert_allclose(np.mean(rotations, axis=0), 0, atol=0.15)


def test_a_data_set_with_nothing_to_score_is_refused(few):
    with pytest.raises(ValueError, match="too small"):
        split(Dataset("two", few.items[:2]), PROTOCOLS["thesis"], FULL)
