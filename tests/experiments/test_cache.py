import importlib

import joblib
import numpy as np
import pytest

from geoclass import FeatureMatrix, load_dataset, storage
from geoclass.experiments.cache import cached, make_clouds, make_features
from geoclass.experiments.census import count_vertices
from geoclass.experiments.protocols import PROTOCOLS, copies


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
    monkeypatch.setitem(storage._SOURCES, "geometry/alpha.py", b"edited")
    keys.append(key(FeatureMatrix(3)))
    (folder / "bathtub/train/bathtub_0069.off").write_text("OFF\n1 0 0\n1 2 3\n")
    keys.append(key(FeatureMatrix(3)))
    assert len(set(keys)) == 5
    with pytest.raises(ValueError, match=r"bathtub_0069.*no faces"):
        key(FeatureMatrix(3), "official")


def test_the_readers_own_code_is_part_of_the_key(tmp_path, monkeypatch):
    def from_a_notebook(source):
        names = {"__name__": "__main__"}
        exec(source, names)
        return storage.content_key("data", names["f"], ())

    assert from_a_notebook("def f(x): return x") != from_a_notebook("def f(x): return -x")

    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "readers_module.py").write_text("def f(x): return x")
    f = importlib.import_module("readers_module").f
    before = storage.content_key("data", f, ())
    (tmp_path / "readers_module.py").write_text("def f(x): return -x")
    assert storage.content_key("data", f, ()) != before


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), storage.atomic(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_vertices_are_counted_with_and_without_repeats(folder):
    (folder / "chair/test/twice.off").write_text("OFF\n3 0 0\n1 2 3\n1 2 3\n0 0 0\n")
    counts = count_vertices(load_dataset(folder), n_jobs=1)
    assert counts.loc["twice"].to_dict() == {"listed": 3, "distinct": 2}
