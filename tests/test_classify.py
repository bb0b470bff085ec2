"""`geoclass classify` on every format, on degenerate clouds, and when things go wrong."""

import errno
import io
import json
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import trimesh

from geoclass.cli import main
from geoclass.data.furniture.catalog import running_chair
from geoclass.data.read import PARSERS
from geoclass.data.sampling import sample_surface
from geoclass.experiments import reports
from geoclass.experiments.model_file import load_model
from geoclass.experiments.outputs import check_output, say
from geoclass.progress import parallel_map

CHAIR = running_chair()
SCAN = (sample_surface(CHAIR, 3000, seed=0) * 1024).round() / 1024  # Every format holds these.
CLOUDS = {
    "scan": SCAN,
    **{f"{n} points": SCAN[:n] for n in (1, 2, 3, 4)},
    "line": np.outer(range(101), [1, 2, 2]) / 100,
    "long line": np.outer(range(2**14 + 1), [0, 0, 1]) / 2**14,
    "plane": np.indices((41, 1, 31)).reshape(3, -1).T / 40,
    "grid": np.indices((12, 12, 12)).reshape(3, -1).T / 11,
}


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("a.npy", SCAN)


def results(*arguments, status=0):
    assert main(["classify", *arguments, "--json", "v.json"]) == status
    return json.loads(Path("v.json").read_text(encoding="utf-8"))["results"]


def test_the_same_points_get_the_same_verdict_in_every_format():
    np.savetxt("a.xyz", SCAN)
    np.savetxt("a.obj", SCAN, "v %.10f %.10f %.10f")
    np.savetxt("a.off", SCAN, header=f"OFF\n{len(SCAN)} 0 0", comments="")
    frame = pd.DataFrame(SCAN, columns=list("XYZ"))[::-1]
    frame.to_csv("a.csv", sep=";", decimal=",")
    frame.to_csv("a.txt", sep="\t", encoding="utf-16")
    for name in ("a.ply", "a.glb"):
        trimesh.PointCloud(SCAN).export(name)
    for suffix in ("off", "obj", "ply", "stl", "glb"):
        vertices = (CHAIR.vertices * 64).round() / 64
        trimesh.Trimesh(vertices, CHAIR.faces, process=False).export(f"mesh.{suffix}")
    clouds, meshes = results("a.*"), results("mesh.*")
    assert {Path(entry.pop("file")).suffix for entry in clouds + meshes} == set(PARSERS)
    for entries in (clouds, meshes):
        assert entries[0]["label"] == "chair" and entries == entries[:1] * len(entries)


@pytest.mark.parametrize("name", CLOUDS)
def test_a_verdict_ignores_units_offset_order_and_repeats(name, model):
    cloud = CLOUDS[name]
    first = model.classify(cloud)
    assert sum(first.probabilities.values()) == pytest.approx(1)
    assert bool(first.notes) == (name != "scan")
    shuffled = np.random.default_rng(0).permutation(np.vstack([cloud, cloud[::3]]))
    for other in (1e-6 * shuffled, 1e6 * cloud, 0.3 * cloud + 1e6):
        verdict = model.classify(other)
        assert (verdict.probabilities, verdict.pose) == (first.probabilities, first.pose)


@pytest.mark.parametrize("failure", [MemoryError(), IndexError("a\nb"), ZeroDivisionError()])
def test_no_kind_of_failure_costs_the_other_files(failure, monkeypatch, capsys):
    def read_shape(file, read=reports.read_shape):
        if file == "bad.ply":
            raise failure
        return read(file)

    monkeypatch.setattr(reports, "read_shape", read_shape)
    entries = results("bad.ply", "a.npy", "*.stl", "--picture", "v.svg", status=1)
    assert [entry.get("label") for entry in entries] == [None, "chair", None]
    first, second = capsys.readouterr().err.splitlines()
    assert "cannot classify bad.ply" in first and second.endswith("no file matches *.stl")
    assert Path("v.svg").exists()


def test_an_error_does_not_keep_its_file_in_memory(model):
    Path("cut.xyz").write_text("1 2 3\n4 5")
    [(_, error)] = reports.classify_files(model, ["cut.xyz"])
    assert "line 2" in str(error)
    assert error.__traceback__ is error.__context__ is error.__cause__ is None


def test_workers_give_many_files_the_same_verdicts_in_order(monkeypatch, tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("elsewhere")), joblib.parallel_config(n_jobs=2):
        assert parallel_map(abs, [-1, -2], "starting the workers") == [1, 2]
    np.save("b.npy", CLOUDS["grid"])
    files = "a.npy", "missing.obj", "b.npy"
    alone = results(*files, status=1)
    monkeypatch.setattr(reports, "MANY_FILES", 2)
    with joblib.parallel_config(n_jobs=2):
        shared = results(*files, status=1)
    for ours, theirs in zip(alone, shared, strict=True):
        assert ours.pop("probabilities", 0) == pytest.approx(theirs.pop("probabilities", 0), 1e-3)
        assert ours == theirs


def test_wildcards_are_expanded_without_a_shell(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    Path("my scans [old]").mkdir()
    np.save(path := Path("my scans [old]", "a b.npy"), SCAN)
    entries = results("my scans [old]/*.npy", "**/? b.npy", "[ab].npy", "~/*.npy")
    expected = [path, path, Path("a.npy"), tmp_path / "a.npy"]
    assert [Path(entry["file"]) for entry in entries] == expected


def test_a_console_need_not_have_the_letters_of_a_name(monkeypatch):
    np.save(name := "chaise à 椅子.npy", SCAN)
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert results(name, "--picture", "à.png")[0]["file"] == name
    assert console.buffer.getvalue().startswith(b"chaise \xe0 \\u6905\\u5b50.npy")


def test_a_closed_pipe_loses_no_output_file():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "geoclass", "classify", "a.npy", "a.npy", "--json", "v.json"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(json.loads(Path("v.json").read_bytes())["results"]) == 2


def test_a_full_disk_is_not_taken_for_a_closed_pipe():
    class Full(io.StringIO):
        def write(self, text):
            raise OSError(errno.ENOSPC, "No space left")

    with pytest.raises(OSError, match="No space"):
        say("chair", Full())


def test_verdicts_may_go_in_a_text_file_but_never_over_a_table():
    assert check_output("new.txt", "list of verdicts").name == "new.txt"
    np.savetxt("scan.txt", SCAN[:3])
    with pytest.raises(ValueError, match="will not replace"):
        check_output("scan.txt", "list of verdicts")
