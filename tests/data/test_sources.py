import pickle
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from geoclass.data import sources
from geoclass.data.furniture.catalog import CLASSES, make_furniture, running_chair
from geoclass.data.sources import RUNNING_CHAIR, load_dataset


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("GEOCLASS_DATA", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def make_folder(name):
    Path(name, "bed/train").mkdir(parents=True)
    Path(name, "bed/train/bed_0001.off").write_text("OFF\n1 0 0\n0 0 0\n")


def test_furniture_is_the_default():
    dataset = load_dataset()
    assert (dataset.name, dataset.classes) == ("furniture", CLASSES)
    assert Counter((item.label, item.split) for item in dataset) == {
        (label, split): n for label in CLASSES for split, n in [("train", 80), ("test", 20)]
    }
    assert len({item.digest for item in dataset}) == len(dataset)


def test_furniture_items_are_light_and_build_their_shape():
    dataset = load_dataset("furniture")
    assert dataset[RUNNING_CHAIR].split == "train"
    for name, shape in {
        RUNNING_CHAIR: running_chair(),
        "bed_0093": make_furniture("bed", 93),
    }.items():
        pickled = pickle.dumps(dataset[name])
        assert len(pickled) < 1000
        np.testing.assert_array_equal(pickle.loads(pickled).load().vertices, shape.vertices)


def test_furniture_digests_follow_the_generator(tmp_path, monkeypatch):
    before = load_dataset()
    monkeypatch.setattr(sources, "_GENERATOR", shutil.copytree(sources._GENERATOR, tmp_path / "g"))
    catalog = tmp_path / "g" / "catalog.py"
    catalog.write_text(catalog.read_text("utf-8"), "utf-8", newline="\r\n")
    assert load_dataset().fingerprint == before.fingerprint
    catalog.write_text(catalog.read_text("utf-8") + "SCALE = 2\n", "utf-8")
    assert not {item.digest for item in before} & {item.digest for item in load_dataset()}


def test_the_environment_sets_the_default_only(monkeypatch):
    make_folder("Mine")
    monkeypatch.setenv("GEOCLASS_DATA", "~/Mine")
    assert (load_dataset().name, load_dataset("furniture").name) == ("mine", "furniture")
    monkeypatch.setenv("GEOCLASS_DATA", "")
    assert load_dataset().name == "furniture"


@pytest.mark.parametrize(
    ("folder", "name"),
    [("ModelNet10", "modelnet10"), ("My scans (v1.2)", "my-scans-v1.2"), ("+++", "data")],
)
def test_a_folder_and_its_zip_share_a_safe_name(folder, name):
    make_folder(folder)
    archive = shutil.make_archive(folder, "zip", ".", folder)
    assert {load_dataset(s).name for s in (f"{folder}/", f"{folder}/bed/..", archive)} == {name}


def test_a_folder_called_furniture_is_not_the_built_in():
    make_folder("furniture")
    assert len(load_dataset("furniture")) == 1000
    for source in ("./furniture", Path("furniture")):
        assert (load_dataset(source).name, len(load_dataset(source))) == ("furniture-local", 1)


def test_items_survive_a_change_of_directory(monkeypatch):
    make_folder("mine")
    dataset = load_dataset("mine")
    monkeypatch.chdir("mine/bed")
    assert dataset["bed_0001"].load().vertices.shape == (1, 3)


@pytest.mark.parametrize("source", ["modelnet11", "absent.zip", "", "~absent"])
def test_an_unknown_source_lists_the_choices(source):
    make_folder("mine")
    with pytest.raises(ValueError, match=r"furniture, modelnet10, modelnet40, or .* folder or zip"):
        load_dataset(source)
