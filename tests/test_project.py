"""The package's public face, and the files that must stay in step with one another."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZipFile

import yaml
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import geoclass

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
REQUIRED = [Requirement(text) for text in PROJECT["dependencies"] + EXTRAS["book"] + EXTRAS["test"]]
PINS = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "pins.txt").read_text("utf-8"), re.MULTILINE))


def test_importing_loads_no_heavy_library():
    code = (
        "import sys, geoclass.cli; from geoclass import read_shape, load_dataset, AlphaComplex;"
        "print({'torch', 'matplotlib', 'plotly'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"
    )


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


def test_every_route_installs_one_python_and_the_pins():
    version = (ROOT / ".python-version").read_text("utf-8").strip()
    python, _, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    assert (python, PROJECT["requires-python"]) == (f"python={version}", f">={version}")
    assert pip["pip"] == ["--constraint pins.txt", f"--editable .[{','.join(EXTRAS)}]"]


def test_the_package_imports_just_what_it_declares():
    names = set()
    for path in (ROOT / "geoclass").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module.split(".")[0])
    names -= {*sys.stdlib_module_names, "geoclass", "IPython"}  # A notebook brings IPython.
    providers = packages_distributions()
    used = {canonicalize_name(project) for name in names for project in providers[name]}
    assert used == {Requirement(text).name for text in PROJECT["dependencies"]}


def test_a_wheel_built_from_the_sdist_holds_the_code_and_the_model(tmp_path):
    [sdist] = SdistBuilder(str(ROOT)).build(directory=str(tmp_path))
    shutil.unpack_archive(sdist, tmp_path)
    [wheel] = WheelBuilder(sdist.removesuffix(".tar.gz")).build(directory=str(tmp_path))
    assert Path(sdist).stat().st_size < 1.1 * Path(wheel).stat().st_size
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = [*ROOT.glob("geoclass/**/*.py"), ROOT / "geoclass/experiments/modelnet10.model"]
    assert packed == {path.relative_to(ROOT).as_posix() for path in sources}
