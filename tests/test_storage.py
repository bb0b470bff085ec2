"""Files are written whole or not at all, and a key changes with all that a result depends on."""

import importlib
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from geoclass import GeometricClassifier, storage
from geoclass.storage import atomic, content_key

CELL = """
import functools
import numpy as np
from dataclasses import dataclass
from geoclass.features.base import CloudTransformer

TABLE = {"scale": np.array([2.0]), "axes": {"x", "y", "z"}}
UNUSED = 0

@functools.cache
def power(n=1):
    return 3 ** n

@dataclass
class Mine(CloudTransformer):
    shift: float = 0.5

    @property
    def sign(self):
        return +1

    def transform_one(self, cloud):
        return [TABLE["scale"] * p * power() * self.sign + self.shift for p in cloud]
"""


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    path = tmp_path / "kept.txt"
    with atomic(path) as slow:
        slow.write_text("the slower")
        with atomic(path) as quick:
            quick.write_text("quick")
        assert path.read_text() == "quick"
    assert path.read_text() == "the slower" and list(tmp_path.iterdir()) == [path]


def key_of_cell(source, file="cell"):
    names = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), names)
    return content_key("data", make_pipeline(make_union(names["Mine"]())), ())


@pytest.mark.parametrize(
    "edit", [("2.0", "2.5"), ("n=1", "n=2"), ("3 **", "4 **"), ("+1", "-1"), ("0.5", "0.6")]
)
def test_all_that_a_cells_transformer_uses_is_in_the_key(edit):
    assert key_of_cell(CELL.replace(*edit)) != key_of_cell(CELL)


def test_a_cell_that_is_run_again_keeps_its_key():
    assert key_of_cell("\n" + CELL.replace("UNUSED = 0", "UNUSED = 1"), "b") == key_of_cell(CELL)


def test_what_cannot_be_pickled_is_never_taken_from_the_cache():
    (circle := []).append(circle)
    for maker in ((x for x in "ab"), circle):
        with pytest.warns(UserWarning, match="cannot be cached"):
            assert content_key(0, maker, ()) != content_key(0, maker, ())


@pytest.mark.parametrize(
    "source",
    [
        "import helper\ndef f(x): return helper.g(x)",
        "from helper import g\ndef f(x): return g(x)",
        "def f(x):\n    from helper import g\n    return g(x)",
    ],
)
def test_a_readers_module_and_its_imports_are_in_the_key(tmp_path, monkeypatch, source):
    def key():
        return content_key("data", make_pipeline(make_union(FunctionTransformer(mine.f))), ())

    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "helper.py").write_text("K = 1\ndef g(x): return K * x")
    (tmp_path / "mine.py").write_text(source)
    try:
        helper, mine = map(importlib.import_module, ("helper", "mine"))
        keys = [key()]
        helper.K = 2
        keys.append(key())
        (tmp_path / "helper.py").write_text("K = 2\ndef g(x): return K * x + 1")
        assert key() == keys[-1]  # The old code still runs.
        importlib.reload(helper), importlib.reload(mine)
        assert len({*keys, key()}) == 3 and key() == key()
    finally:
        del sys.modules["helper"], sys.modules["mine"]


@pytest.mark.parametrize(
    ("file", "counts"),
    [("models/ridge.py", True), ("data/points.py", True), ("experiments/methods.py", False)],
)
def test_the_key_follows_the_packages_imports(tmp_path, monkeypatch, file, counts):
    def key():
        return content_key("data", GeometricClassifier(), ())

    before, edited = key(), storage._SOURCES[file] + b"# Edited."
    shutil.copytree(storage._ROOT, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(storage, "_ROOT", tmp_path / "copy")
    (tmp_path / "copy" / file).write_bytes(edited)
    assert len({before, key(), key()}) == (3 if counts else 1)  # It may be reloaded at any time.
    monkeypatch.setitem(storage._SOURCES, file, edited)  # As after a restart.
    assert len({before, key(), key()}) == (2 if counts else 1)


def test_the_key_follows_the_libraries_versions(monkeypatch):
    before = content_key("data", pytest.approx, ())
    monkeypatch.setattr(sys.modules["_pytest"], "__version__", "0")
    after = content_key("data", pytest.approx, ())
    monkeypatch.setattr(storage, "_versions", lambda: ["0"])
    assert len({before, after, content_key("data", pytest.approx, ())}) == 3


def test_data_count_by_value_alone():
    x = np.arange(6.0).reshape(2, 3)
    same = [[x, x], [x, x.copy()], [np.asfortranarray(x), x]]
    others = [[x, x + 1], [x, x.reshape(3, 2)], [x, x.view(np.int64)], [x]]
    assert len({content_key(data, None, ()) for data in same}) == 1
    assert len({content_key(data, None, ()) for data in same + others}) == 5


def test_a_key_is_the_same_in_another_process():
    cell = CELL.replace("from geoclass.features.base import", "from abc import ABC as")  # Quicker.
    program = f"from geoclass.storage import content_key\n{cell}\nprint(content_key(0, Mine(), ()))"
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | seed)
        for seed in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    )
    assert first == second
