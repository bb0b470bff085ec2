import errno
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import joblib
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from geoclass import FeatureMatrix, load_dataset, read_shape, storage
from geoclass.data import files
from geoclass.data.download import cache_dir
from geoclass.data.shape import Shape
from geoclass.experiments.cache import cached, make_clouds, make_features
from geoclass.experiments.census import count_vertices
from geoclass.experiments.fitting import train_model
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.protocols import PROTOCOLS, copies
from geoclass.experiments.run import run
from geoclass.features.base import CloudTransformer


def clouds(items, protocol="official", seed=0):
    return make_clouds(copies(list(items), None), PROTOCOLS[protocol], seed)


def test_a_value_is_computed_once():
    first = cached("key", lambda: [1, 2])
    assert cached("key", lambda: pytest.fail("computed again")) == first


def test_a_cloud_depends_on_its_object_and_seed_alone(few):
    with joblib.parallel_config(n_jobs=2):
        together = clouds(few).value
    np.testing.assert_array_equal(clouds(few.items[7:8]).value[0], together[7])
    assert not np.allclose(clouds(few.items[7:8], seed=1).value[0], together[7])
    assert np.linalg.norm(together[7], axis=1).max() == pytest.approx(1)


def test_changed_content_settings_or_code_is_computed_anew(folder, monkeypatch):
    def key(transformer, protocol="thesis"):
        both = clouds(load_dataset(folder).items[:2], protocol)
        return make_features(transformer, both, both, ["a", "b"]).key

    keys = [key(FeatureMatrix(3)), key(FeatureMatrix(4)), key(FeatureMatrix(3), "official")]
    assert key(FeatureMatrix(3)) == keys[0]
    with monkeypatch.context() as patch:
        patch.setitem(storage._SOURCES, "geometry/alpha.py", b"edited")
        keys.append(key(FeatureMatrix(3)))
    (folder / "bathtub/train/bathtub_0069.off").write_text("OFF\n1 0 0\n1 2 3\n")
    keys.append(key(FeatureMatrix(3)))
    assert len(set(keys)) == 5
    with pytest.raises(ValueError, match=r"bathtub_0069.*no faces"):
        key(FeatureMatrix(3), "official")


def test_vertices_are_counted_with_and_without_repeats(folder):
    (folder / "chair/test/twice.off").write_text("OFF\n3 0 0\n1 2 3\n1 2 3\n0 0 0\n")
    counts = count_vertices(load_dataset(folder), n_jobs=1)
    assert counts.loc["twice"].to_dict() == {"listed": 3, "distinct": 2}


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that are read."""
    names = []
    monkeypatch.setattr(files, "read_shape", lambda p: names.append(p.stem) or read_shape(p))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    return names


@pytest.mark.parametrize("work", [run, train_model])
def test_all_bad_files_are_named_and_the_rest_are_not_read_again(folder, reads, work):
    def go():
        dataset = load_dataset(folder)
        if work is run:
            return run(dataset, "feature-matrix", "official")["objects"]["all"]
        return sum(train_model(dataset, "feature-matrix", turns=False).about["objects"].values())

    cut, flat = folder / "chair/train/chair_0070.off", folder / "monitor/test/flat.off"
    whole = cut.read_text()
    cut.write_text(whole[:200])
    flat.write_text("OFF\n3 1 0\n0 0 0\n1 0 0\n2 0 0\n3 0 1 2\n")
    with pytest.raises(ValueError, match="2 of the 46 files") as caught:
        go()
    assert re.search(r"chair_0070\.off: .*truncated", str(caught.value))
    assert re.search(r"flat\.off: .*area", str(caught.value))
    cut.write_text(whole)
    flat.unlink()
    reads.clear()
    assert go() == (45 if work is run else 36)
    assert reads == ["chair_0070"]


class Choosy(CloudTransformer):
    def transform_one(self, cloud):
        if len(cloud) == 2:
            raise ValueError("it is too small")
        return cloud.std(axis=0)


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_representations_error_names_the_file(folder, monkeypatch, split):
    (folder / "chair" / split / "pair.xyz").write_text("0 0 0\n1 2 3\n")
    dataset = load_dataset(folder)
    monkeypatch.setitem(METHODS, "choosy", Method("Choosy", Choosy(), LogisticRegression()))
    with pytest.raises(ValueError, match=r"pair\.xyz: it is too small$"):
        run(dataset, "choosy", n_jobs=1)
    with pytest.raises(ValueError, match=r"pair\.xyz: it is too small$"):
        train_model(dataset, "choosy", turns=False, n_jobs=1)


def test_a_cause_that_all_files_share_is_said_once(few):
    bare = [replace(item, load=lambda: Shape(np.eye(3))) for item in few]
    with pytest.raises(ValueError, match=r"^none of the 45 files .* no faces$"):
        clouds(bare)


def test_an_interrupted_reading_keeps_what_it_has(folder, reads, monkeypatch):
    dataset, read = load_dataset(folder), files.read_shape
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(files, "read_shape", lambda p: read(p) if len(reads) < 7 else interrupt())
        clouds(dataset)
    resumed = clouds(dataset).value
    assert reads == [item.name for item in dataset]
    shutil.rmtree(cache_dir())
    np.testing.assert_array_equal(resumed, clouds(dataset).value)


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("warm", [False, True])
def test_a_file_that_changes_under_a_data_set_is_noticed(tmp_path, zipped, warm):
    def write(x, modified):
        (path := tmp_path / "a/bed/1.off").parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".new").write_text(f"OFF\n2 0 0\n0 0 0\n{x} 1 0\n")
        os.utime(path.with_suffix(".new"), (1e9, modified))
        path.with_suffix(".new").replace(path)
        folder = str(tmp_path / "a")
        return load_dataset(shutil.make_archive(folder, "zip", folder) if zipped else folder)

    dataset = write(0, 1e9)
    write(0, 2e9)  # Saving a file again changes nothing.
    assert not warm or clouds(dataset, "thesis").value[0][1, 0] == 0
    fresh = write(1, 1e9)  # It has the first one's size and date.
    with pytest.raises(ValueError, match=r"1\.off has changed"):
        clouds(dataset, "thesis")
    assert clouds(fresh, "thesis").value[0][1, 0] == pytest.approx(0.5**0.5)


def test_an_item_with_another_load_is_another_object(few):
    item = few.items[0]
    mirrored = replace(item, load=lambda: Shape(-item.load().vertices))
    [plain], [other] = (clouds([one], "thesis").value for one in (item, mirrored))
    np.testing.assert_allclose(other, -plain[::-1])


def test_a_damaged_entry_is_computed_anew():
    value, rng = np.arange(50.0), np.random.default_rng(0)
    cached("key", lambda: value)
    [path] = (cache_dir() / "derived").iterdir()
    whole = path.read_bytes()
    for i in rng.integers(len(whole), size=30):
        for rest in (b"", bytes(len(whole) - i), rng.bytes(1) + whole[i + 1 :]):
            path.write_bytes(whole[:i] + rest)
            np.testing.assert_array_equal(cached("key", lambda: value).value, value)
    np.testing.assert_array_equal(cached("key", interrupt).value, value)


def test_a_full_disk_costs_a_warning_and_no_result(monkeypatch):
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    with pytest.warns(UserWarning, match="could not be kept.*No space"):
        assert cached("key", lambda: 7).value == 7
    assert not list((cache_dir() / "derived").iterdir())


def test_threads_share_the_cache():
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda i: cached(str(i // 4), lambda: [i // 4] * 9999).value, range(40))
        assert list(found) == [[i // 4] * 9999 for i in range(40)]
    assert len(list((cache_dir() / "derived").glob("*.zip"))) == 10
