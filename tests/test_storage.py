"""Files are written whole or not at all, and a key changes with all that a result depends on."""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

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


def test_a_killed_writers_file_is_removed_and_a_living_ones_is_not(tmp_path):
    program = """if True:
        import pathlib, sys
        from geoclass.storage import atomic
        with atomic(pathlib.Path(sys.argv[1])) as partial:
            partial.write_text("half")
            print(partial.name, flush=True)
            input()
    """
    path, pipe = tmp_path / "kept.txt", subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", program, path], stdin=pipe, stdout=pipe) as writer:
        theirs = tmp_path / writer.stdout.readline().decode().strip()
        with atomic(path) as partial:
            partial.write_text("whole")
        assert theirs.read_text() == "half"
        writer.kill()
    assert path.read_text() == "whole"
    with atomic(path) as partial:
        partial.write_text("again")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("refusals", [3, 99])
def test_a_file_that_is_open_on_windows_is_waited_for(tmp_path, monkeypatch, refusals):
    def replace(source, target, replace=Path.replace):
        if sleep.call_count < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    (path := tmp_path / "kept.txt").write_text("old")
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(storage, "time", Mock(sleep=(sleep := Mock())))
    try:
        with atomic(path) as partial:
            partial.write_text("new")
    except PermissionError as error:
        assert "kept.txt: it is read-only, or open" in str(error)
    assert path.read_text() == ("new" if refusals == 3 else "old")
    assert list(tmp_path.iterdir()) == [path]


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


def test_what_cannot_be_pickled_still_has_a_key():
    first, second = (x for x in "ab"), (x for x in "ab")
    assert content_key(0, first, ()) == content_key(0, first, ()) != content_key(0, second, ())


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
        keys.append(key())  # The old code still runs: its result must not pass for the new one's.
        importlib.reload(helper), importlib.reload(mine)
        assert len({*keys, key()}) == 4 and key() == key()
    finally:
        del sys.modules["helper"], sys.modules["mine"]


@pytest.mark.parametrize(
    ("file", "counts"),
    [("models/ridge.py", True), ("data/points.py", True), ("experiments/methods.py", False)],
)
def test_the_key_follows_the_packages_imports(monkeypatch, file, counts):
    before = content_key("data", GeometricClassifier(), ())
    monkeypatch.setitem(storage._SOURCES, file, storage._SOURCES[file] + b"# Edited.")
    assert (content_key("data", GeometricClassifier(), ()) != before) == counts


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
    program = f"from geoclass.storage import content_key\n{CELL}\nprint(content_key(0, Mine(), ()))"
    keys = [
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    ]
    assert keys[0] == keys[1]
