"""Compiled loops are kept between runs, never go stale, and say when they are compiled."""

import ast
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from numba import njit

import geoclass.kernels

PACKAGE = Path(geoclass.__file__).parent
TREES = {path: ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
KERNELS = [
    (path, node, ast.unparse(decorator))
    for path, tree in TREES.items()
    for node in ast.walk(tree)
    for decorator in getattr(node, "decorator_list", [])
    if any(word in ast.unparse(decorator) for word in ("jit(", "njit", "vectorize", "cfunc"))
]


def test_every_kernel_is_cached_and_has_one_thread():
    assert len(KERNELS) > 50
    for path, kernel, decorator in KERNELS:
        assert "njit(" in decorator and "cache=True" in decorator, (path, kernel.name)
        assert "parallel" not in decorator, (path, kernel.name)


def test_a_kernel_uses_no_file_whose_changes_would_go_unseen():
    """Numba freezes the constants that a kernel reads, and only files with kernels are watched."""
    watched = {path for path, _, _ in KERNELS}
    for path, kernel, _ in KERNELS:
        homes = {
            alias.asname or alias.name: PACKAGE.parent / f"{node.module.replace('.', '/')}.py"
            for node in TREES[path].body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("geoclass.")
            for alias in node.names
        }
        used = {node.id for line in kernel.body for node in ast.walk(line) if hasattr(node, "id")}
        assert {homes[name] for name in used & homes.keys()} <= watched, (path, kernel.name)


def test_the_set_up_precedes_every_kernel():
    for path in {path for path, _, _ in KERNELS if path.parent.name not in ("data", "geometry")}:
        text = path.read_text(encoding="utf-8")
        assert re.search(r"(?m)^from geoclass\.(data|geometry|features\.patches)", text), path


@pytest.fixture
def answer(tmp_path):
    """Run a kernel that calls one of another file, in a copy of the package with no home folder."""
    copy = tmp_path / "geoclass"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__", "*.model"))
    kernel = "from numba import njit\n@njit(cache=True)\ndef {}(): return {}\n".format
    caller = "from geoclass.geometry.inner import f\n" + kernel("g", "f()")
    (copy / "geometry/outer.py").write_text(caller)
    (blocked := tmp_path / "a file").touch()
    env = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    env |= {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    code = "from geoclass.geometry.outer import g; print(g(), len(g.stats.cache_hits))"

    def run(value):
        (copy / "geometry/inner.py").write_text(kernel("f", value))
        command = [sys.executable, "-B", "-c", code]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_a_kernel_is_kept_until_one_that_it_calls_changes(answer):
    assert [answer(value).stdout for value in (1, 22, 1)] == ["1 0\n", "22 0\n", "1 1\n"]


@pytest.mark.skipif(sys.platform == "win32", reason="its user's cache is not under HOME")
def test_the_error_says_what_to_do_where_nothing_can_be_kept(answer, tmp_path):
    (tmp_path / "geoclass/geometry/__pycache__").touch()
    assert "OSError: set NUMBA_CACHE_DIR to a folder" in answer(1).stderr


@pytest.mark.skipif("TQDM_DISABLE" in os.environ, reason="progress is turned off")
@pytest.mark.parametrize("module", ["geoclass.geometry.mine", "__main__"])
def test_a_terminal_is_told_of_compiling_our_kernels_only(module, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def one():
        return 1

    one.__module__ = module
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert njit(one)() == 1
    assert ("compiling one" in terminal.getvalue()) == (module != "__main__")
    assert "\n" not in terminal.getvalue()
