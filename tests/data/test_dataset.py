from dataclasses import replace

import pytest

from geoclass.data.dataset import Dataset, Item
from geoclass.data.shape import Shape

ITEMS = [
    Item(name, label, "train", "digest", lambda: Shape([[0, 0, 0]]))
    for name, label in [("a", "sofa"), ("c", "bed"), ("b", "bed")]
]


def test_order_and_lookup():
    dataset = Dataset("tiny", ITEMS)
    assert [item.name for item in dataset] == ["b", "c", "a"]
    assert (len(dataset), dataset.classes, dataset["a"]) == (3, ("bed", "sofa"), ITEMS[0])
    assert "a" in dataset and ITEMS[0] in dataset and "z" not in dataset
    with pytest.raises(KeyError, match="tiny has no object named 'z'"):
        dataset["z"]


@pytest.mark.parametrize("field", ["name", "label", "split", "digest"])
def test_the_fingerprint_follows_the_items_alone(field):
    fingerprint = Dataset("tiny", ITEMS).fingerprint
    assert Dataset("renamed", reversed(ITEMS)).fingerprint == fingerprint
    changed = [replace(ITEMS[0], **{field: "test"}), *ITEMS[1:]]
    assert Dataset("tiny", changed).fingerprint != fingerprint


def test_repeated_names_are_refused():
    with pytest.raises(ValueError, match="2 objects of tiny are named 'a'"):
        Dataset("tiny", [*ITEMS, ITEMS[0]])
