import io
import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from geoclass import FeatureMatrix
from geoclass.data.dataset import Dataset
from geoclass.data.furniture.catalog import running_chair
from geoclass.experiments import model_file
from geoclass.experiments.encoding import decode, encode
from geoclass.experiments.fitting import train_model
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.model_file import SHIPPED, load_model, save_model
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.storable import STORABLE
from geoclass.models.geometric import GeometricClassifier

FORMAT_1 = Path(__file__).with_name("format-1.model")
STORED_NAMES = Path(__file__).with_name("stored_names.txt").read_text().splitlines()
OURS = {name for name, module in STORABLE.items() if module.startswith("geoclass.")}
OWN = {
    "svm": Method("", FeatureMatrix(4), SVC()),
    "logistic": Method("", FeatureMatrix(4), make_pipeline(StandardScaler(), LogisticRegression())),
}


@pytest.fixture
def eight(few, monkeypatch):
    monkeypatch.setattr("geoclass.experiments.fitting.N_POINTS", 256)
    chosen = [item for item in few if item.label != "bathtub" and int(item.name[-2:]) < 73]
    return Dataset("eight", chosen)


def stored_names(path):
    """Return a line for each object of ours in a model file: its class, and the names it holds."""
    lines = set()

    def note(kind, state):
        names = list(state)
        for name, entry in state.items():  # A network's layers and a kernel's blocks have names.
            if isinstance(entry, dict) and "dict" in entry:
                names += [f"{name}.{key}" for key, _ in entry["dict"]]
        lines.add(f"{kind}: {' '.join(sorted(names))}".strip())

    def visit(node):
        if node.get("object") in OURS:
            note(node["object"], node["state"])
        if node.get("class") in OURS:
            lines.add(f"class {node['class']}")
        return node

    with ZipFile(path) as archive:
        note("Model", json.loads(archive.read("model.json"), object_hook=visit)["model"])
    return lines


@pytest.mark.parametrize("name", [*METHODS, *OWN])
def test_every_method_says_the_same_after_saving(name, eight, tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, name, method := (METHODS | OWN)[name])
    settings = {"epochs": 1} if "epochs" in method.settings else {}
    model = train_model(eight, name, turns=False, device="cpu", settings=settings, n_jobs=1)
    save_model(model, tmp_path / "a.model")
    opened, shape = load_model(tmp_path / "a.model"), eight.items[0].load()
    expected = model.classify(shape).probabilities
    assert opened.classify(shape).probabilities == pytest.approx(expected, abs=1e-4)
    assert opened.about == model.about
    changed = sorted(stored_names(tmp_path / "a.model") - set(STORED_NAMES))
    assert not changed, "\n".join(["see the top of stored_names.txt, which lacks", *changed])


def test_a_step_of_ones_own_is_stored_once_it_is_in_the_table(eight, tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, "dummy", Method("", FeatureMatrix(4), DummyClassifier()))
    model = train_model(eight, "dummy", n_jobs=1)
    with pytest.raises(ValueError, match="cannot hold a DummyClassifier"):
        save_model(model, tmp_path / "a.model")
    assert not list(tmp_path.glob("*.model*"))
    monkeypatch.setitem(STORABLE, "DummyClassifier", DummyClassifier.__module__)
    save_model(model, tmp_path / "a.model")
    assert load_model(tmp_path / "a.model").classes == ["chair", "monitor"]


def test_the_table_names_classes_that_exist():
    assert all(isinstance(getattr(import_module(m), name), type) for name, m in STORABLE.items())


def test_no_class_that_was_ever_stored_leaves_the_table():
    lines = [line.removeprefix("class ") for line in STORED_NAMES if not line.startswith("#")]
    assert {line.partition(":")[0] for line in lines} <= {"Model", *STORABLE}


def test_a_file_of_format_1_says_what_it_always_said(monkeypatch):
    """Never remake this file: it stands for the models that readers have already trained."""
    monkeypatch.setattr(GeometricClassifier, "radii", (0.5,))
    verdict = load_model(FORMAT_1).classify(running_chair())
    expected = {"chair": 0.86715, "table": 0.07583, "toilet": 0.05701}
    assert verdict.probabilities == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("name", ["pointnet", "pointnet-rotations"])
def test_a_network_stored_before_a_setting_existed_has_its_old_value(name, monkeypatch):
    classifier = METHODS[name].classifier
    tree = encode(classifier, keep=None)
    for setting in ("mixed_precision", "cuda_graphs"):
        del tree["state"][setting]
        monkeypatch.setattr(type(classifier), setting, True)
    assert vars(decode(tree, fetch=None)) == vars(classifier)


def test_the_shipped_model_is_small_current_and_holds_no_points():
    model = load_model()
    assert SHIPPED.stat().st_size <= 5_000_000
    assert model.about["settings"] == plain_settings(METHODS["geometric"])
    assert (model.about["data"], sum(model.about["objects"].values())) == ("modelnet10", 3928)
    assert "academic research only" in model.about["terms"]
    arrays = [a for a in vars(model.classifier).values() if isinstance(a, np.ndarray)]
    assert all(a.ndim < 3 and a.shape[1:] != (3,) for a in arrays)


def test_classifying_needs_neither_pytorch_nor_matplotlib(folder):
    code = (
        "import sys; from geoclass.cli import main; main(['classify', sys.argv[1]]);"
        "print({'torch', 'matplotlib'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, folder / "chair/train/chair_0070.off"]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert (lines[1].split()[0], lines[-1]) == ("chair", "set()")


def edited(path, old, new, member="model.json"):
    with ZipFile(FORMAT_1) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == member:
                assert old is None or old in content
                content = new if old is None else content.replace(old, new)
            target.writestr(name, content)
    return path


def pickled():
    np.save(content := io.BytesIO(), np.array([{}]), allow_pickle=True)
    return content.getvalue()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ((b'"format": 1', b'"format": 2'), "format 2.*upgrade"),
        ((b'"geoclass model"', b'"other"'), "not a geoclass model"),
        ((None, b"[1"), "not a geoclass model"),
        ((None, json.dumps({"kind": "geoclass model", "format": 1}).encode()), "damaged"),
        ((b'"GeometricClassifier"', b'"collections.Counter"'), "STORABLE lacks"),
        ((b'"ridge": 0', b'"predict": 0'), "tries to replace"),
        ((b'"ridge": 0.25', b'"ridge": {"class": "print"}'), "STORABLE lacks"),
        ((b'"ridge": 0', b'"__class__": 0'), "tries to replace"),
        ((b'"array"', b'"call"'), "unknown kind"),
        ((b'"0.npy"', b'"gone.npy"'), "damaged"),
        ((b'"coefficients_"', b'"lost"'), "damaged"),
        ((b'"temperatures"', b'"lost"'), "damaged"),
        ((None, pickled(), "0.npy"), "allow_pickle=False"),
        ((b'"n_levels": ', b'"n_levels": 100'), "n_levels is 100.*at most"),
        ((b'"n_points": ', b'"n_points": 9999'), "n_points is 9999.*at most"),
        ((b'"2.npy"', b'"3.npy"'), "damaged"),
        ((b"(3,), }" + b" " * 12, b"(3000000000000,), }", "0.npy"), "damaged|EOF"),
        ((b"(3,)", b"(2,)", "0.npy"), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_newer_and_edited_files_are_refused(edit, cause, tmp_path):
    with pytest.raises(ValueError, match=rf"cannot open .*({cause})"):
        load_model(edited(tmp_path / "a.model", *edit))


def test_missing_cut_corrupt_and_huge_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"a\.model: No such file"):
        load_model(path := tmp_path / "a.model")
    whole = FORMAT_1.read_bytes()
    for content in (b"", whole[:-30], whole[:9000] + bytes(10) + whole[9010:]):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"a\.model: .*damaged"):
            load_model(path)
    for limit, what in (("MOST_JSON_BYTES", "model.json"), ("MOST_BYTES", "the model")):
        monkeypatch.setattr(model_file, limit, 1000)
        with pytest.raises(ValueError, match=f"{what} would unzip to more"):
            load_model(FORMAT_1)


def test_the_manual_quotes_the_shipped_model_and_its_example_runs():
    root = Path(__file__).parents[2]
    page = (root / "book/classifying.md").read_text(encoding="utf-8")
    for scores in load_model().about["scores"].values():
        assert f"| {scores['accuracy']:.3f} | {scores['accuracy_interval'][0]:.3f} to" in page
    for row in pd.read_csv(root / "book/results/modelnet10/files.csv").itertuples():
        assert f"| {row.form} | {row.accuracy:.2f} | {row.confidence:.2f} |" in page
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
