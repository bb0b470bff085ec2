"""The package's public face, and the files that must stay in step with one another."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

import geoclass

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
REQUIRED = [Requirement(text) for text in PROJECT["dependencies"] + EXTRAS["book"] + EXTRAS["test"]]
PINS = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "pins.txt").read_text(), re.MULTILINE))


def test_importing_loads_no_heavy_library():
    code = (
        "import sys, geoclass.cli; from geoclass import read_shape, load_dataset, AlphaComplex;"
        "print({'torch', 'matplotlib', 'plotly'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_exists():
    assert [getattr(geoclass, name).__name__ for name in geoclass.__all__] == geoclass.__all__
    assert not hasattr(geoclass, "missing")


def test_imports_run_one_way():
    order = ["data", "geometry", "features", "models", "experiments"]
    for rank, part in enumerate(order):
        for path in (ROOT / "geoclass" / part).rglob("*.py"):
            imported = re.findall(r"^from geoclass\.(\w+)", path.read_text("utf-8"), re.MULTILINE)
            assert not {*imported} & {*order[rank + 1 :], "plots", "cli"}, path


def test_the_pins_satisfy_pyproject():
    assert [r for r in REQUIRED if PINS[r.name] not in r.specifier] == []


def test_the_conda_environment_matches_pyproject():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    renamed = {"pytorch": "torch", "matplotlib-base": "matplotlib", "dask-core": "dask"}
    listed = [Requirement(text) for text in conda + pip["pip"] if not text.startswith("-")]
    found = {renamed.get(r.name, r.name): r.specifier for r in listed}
    assert found.pop("distributed") == found["dask"]
    del found["python"], found["pip"]
    assert found == {r.name: r.specifier for r in REQUIRED} | {"torch": f"=={PINS['torch']}"}
