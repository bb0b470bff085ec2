import shutil
import subprocess
import sys

import pytest

from geoclass.cli import main
from geoclass.experiments.records import read_record, read_trials

ROW = ["reproduce", "--only", "feature-matrix"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folder_and_its_zip_give_one_result(folder, capsys, monkeypatch):
    archive = shutil.make_archive("Zipped", "zip", folder.parent, folder.name)
    assert main([*ROW, "--data", archive, "--out", "mine"]) == 0
    monkeypatch.setenv("GEOCLASS_DATA", str(folder))
    assert main(ROW) == 0
    zipped = read_record("mine/zipped/thesis/feature-matrix.json")
    plain = read_record("results/shapes/thesis/feature-matrix.json")
    assert (zipped["fingerprint"], zipped["scores"]) == (plain["fingerprint"], plain["scores"])
    printed = capsys.readouterr().out
    assert "shapes (45 objects), thesis protocol, quick budget" in printed
    assert f"{plain['scores']['macro_f1']:.3f}" in printed and "thesis F" not in printed


def test_methods_without_a_network_do_not_load_pytorch(folder):
    commands = [[*ROW, "--validate", "--data", str(folder)], ["train", str(folder), "--out", "m"]]
    code = (
        "import sys, joblib; from geoclass.cli import main; joblib.parallel_config(n_jobs=1);"
        f"print(*map(main, {commands}), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert printed.splitlines()[-1] == "0 0 False"


def test_settings_reach_a_validation_run(folder):
    settings = ["--set", "weights=[1,2]", "radius=0.5", "axis=x"]
    assert main([*ROW, "--data", str(folder), "--validate", *settings]) == 0
    [trial] = read_trials("results/shapes/validation.jsonl")
    assert [trial["settings"][name] for name in ("weights", "radius", "axis")] == [[1, 2], 0.5, "x"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--data", "nowhere"], "unknown data source 'nowhere'"),
        (["--only", "pointnut"], "choose from pointnet, voxelized"),
        (["--protocol", "theses"], "unknown protocol"),
        (["--budget", "huge"], "unknown budget"),
        (["--device", "tpu"], "no device 'tpu'"),
        (["--seed", "-1"], "the seed must"),
        (["--set", "radius=1"], "validation run only"),
        (["--validate", "--set", "radius=wide"], "radius must be a number"),
        (["--validate", "--set", "n_levels=1.5"], "n_levels must be a whole number"),
    ],
)
def test_a_mistake_ends_in_one_line_before_any_work(arguments, cause, capsys):
    assert main([*ROW, *arguments]) == 1
    printed = capsys.readouterr()
    assert cause in printed.err and printed.err.count("\n") == 1 and not printed.out
