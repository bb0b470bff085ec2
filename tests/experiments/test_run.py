import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import joblib
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from geoclass import FeatureMatrix
from geoclass.data.dataset import Dataset
from geoclass.experiments.fitting import train_model
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.planning import plan
from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, Budget, split
from geoclass.experiments.records import read_record, read_records, read_trials, write_record
from geoclass.experiments.reproduce import reproduce
from geoclass.experiments.run import run
from geoclass.experiments.tables import trials_table
from geoclass.models import training


@pytest.fixture(autouse=True)
def tiny_budget(monkeypatch):
    monkeypatch.setitem(BUDGETS, "tiny", Budget(max_points=32, epoch_share=0.01))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_leaves_a_whole_record(few, method):
    read = METHODS[method].read
    protocol = "official" if read and read.needs_faces else "thesis"
    protocol = "poster" if method == "poster" else protocol
    record = run(few, method, protocol, "tiny", n_jobs=1)
    assert json.loads(json.dumps(record, allow_nan=False)) == record
    test = split(few, PROTOCOLS[protocol], BUDGETS["tiny"])[1]
    assert record["labels"] == {item.name: item.label for item in test}
    assert record["predictions"].keys() == record["labels"].keys()
    assert record["training_clouds"] == (3000 if method == "poster" else 36)
    if "epochs" in record["settings"]:
        assert len(record["curve"]) == record["settings"]["epochs"] == 1
    if "max_points" in record["settings"]:
        assert record["points"]["used"] <= min(32, record["points"]["kept"])
    assert ("threshold_" in record["learned"]) == ("curvature" in method)


def test_a_readers_row_predicts_what_its_pipeline_does(few, monkeypatch):
    steps = FeatureMatrix(4, 0.5), KNeighborsClassifier(1)
    monkeypatch.setitem(METHODS, "mine", Method("Mine", *steps))
    record = run(few, "mine", n_jobs=1)
    train, test = split(few, PROTOCOLS["thesis"], BUDGETS["full"])
    X, y = [item.load().vertices for item in train], [item.label for item in train]
    predicted = make_pipeline(*steps).fit(X, y).predict([item.load().vertices for item in test])
    assert [record["predictions"][item.name] for item in test] == predicted.tolist()


def test_other_settings_are_for_validation_only(few, tmp_path):
    for k in (1, 3):
        options = {"out": tmp_path, "validate": True, "settings": {"n_neighbors": k}}
        reproduce(few, only=["feature-matrix"], **options)
    trials = read_trials(tmp_path / "few/validation.jsonl")
    table = trials_table(trials)
    assert table["n_neighbors"].tolist() == [1, 3] and "radius" not in table
    assert METHODS["feature-matrix"].settings["n_neighbors"] == 5
    assert not (tmp_path / "few/thesis").exists()
    with pytest.raises(ValueError, match="validation run only"):
        run(few, "feature-matrix", settings={"n_neighbors": 1})
    with pytest.raises(ValueError, match="no setting 'radios'"):
        run(few, "feature-matrix", validate=True, settings={"radios": 1})


def test_a_full_record_is_not_replaced_unasked(few, tmp_path):
    def go(budget, **options):
        return reproduce(few, budget=budget, only=["feature-matrix"], out=tmp_path, **options)

    go("quick")
    go("full")
    full = go("full")
    for budget, seed in [("quick", 0), ("full", 1)]:
        with pytest.raises(ValueError, match="holds a full run"):
            go(budget, seed=seed)
    assert read_records(tmp_path / "few/thesis") == full
    assert go("quick", overwrite=True) == read_records(tmp_path / "few/thesis")


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', '{"format": 1'])
def test_what_is_not_a_record_is_refused_by_name(tmp_path, text):
    (tmp_path / "odd.json").write_text(text)
    with pytest.raises(ValueError, match=r"odd\.json is not a record"):
        read_record(tmp_path / "odd.json")


def guesser(title="Guess", strategy="uniform", scale=1):
    sizes = FunctionTransformer(lambda X: [[scale * len(x)] for x in X])
    return Method(title, sizes, make_pipeline(DummyClassifier(strategy=strategy)))


@pytest.mark.parametrize(
    ("change", "named"),
    [({"title": "Other"}, "title"), ({"strategy": "prior"}, "strategy"), ({"scale": 2}, "defin")],
)
def test_a_changed_method_does_not_replace_a_full_record(few, tmp_path, monkeypatch, change, named):
    def go(method):
        monkeypatch.setitem(METHODS, "mine", method)
        with joblib.parallel_config(n_jobs=1):
            return reproduce(few, budget="full", only="mine", out=tmp_path)["mine"]

    # The seed reaches a step within a pipeline too.
    assert go(guesser())["predictions"] == (last := go(guesser()))["predictions"]
    with pytest.raises(ValueError, match=f"holds a full run with another .*{named}"):
        go(guesser(**change))
    assert read_record(tmp_path / "few/thesis/mine.json") == last


@pytest.mark.parametrize(
    "change", [{"budget": "quick"}, {"hardware": {"device": "mps"}}, {"objects": {"train": 3}}]
)
def test_a_full_record_is_protected_up_to_the_moment_of_writing(tmp_path, change):
    full = {"format": 1, "data": "d", "protocol": "p", "method": "m", "budget": "full"}
    full |= {"hardware": {"device": "cpu"}, "objects": {"train": 9}, "settings": {"k": (1, 2)}}
    path = write_record(full, tmp_path)
    write_record(full | {"settings": {"k": (1, 2), "added later": 0}}, tmp_path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="holds a full run"):
        write_record(read_record(path) | change, tmp_path)
    assert path.read_bytes() == before


def test_trials_that_are_written_at_once_are_all_kept(tmp_path):
    trial = {"format": 1, "data": "d", "scored_on": "validation"}
    with ThreadPoolExecutor(4) as pool:
        [path] = set(pool.map(lambda i: write_record(trial | {"seed": i}, tmp_path), range(12)))
    assert sorted(trial["seed"] for trial in read_trials(path)) == list(range(12))


@pytest.mark.parametrize("protocol", ["thesis", "official"])
@pytest.mark.parametrize("side", ["train", "test"])
def test_a_class_may_have_a_single_object(few, protocol, side):
    lone = replace(few["bathtub_0069"], split=side)
    dataset = Dataset("lone", [lone, *(item for item in few if item.label != "bathtub")])
    record = run(dataset, "feature-matrix", protocol, n_jobs=1)
    assert (lone.name in record["labels"]) == ((protocol, side) == ("official", "test"))
    assert record["objects"]["train"] + record["objects"]["scored"] == len(dataset)


def test_an_interrupted_training_resumes_to_the_same_model(few, tmp_path, monkeypatch):
    def go():
        settings = {"epochs": 3, "max_points": 16}
        return train_model(few, "poster", turns=False, device="cpu", settings=settings, n_jobs=1)

    def rate(recipe, fraction, rate=training.Recipe.rate):
        if fraction > stop:
            raise KeyboardInterrupt
        fractions.append(fraction)
        return rate(recipe, fraction)

    monkeypatch.setattr(training.Recipe, "rate", rate)
    fractions, stop = [], 1
    unbroken, steps = go(), len(fractions)
    monkeypatch.setenv("GEOCLASS_CACHE", str(tmp_path / "another"))
    fractions, stop = [], 0.6
    with pytest.raises(KeyboardInterrupt):
        go()
    stop = 1
    resumed = go()
    assert len(fractions) == steps and resumed.classifier.checkpoints is None
    chair = few["chair_0082"].load()
    assert resumed.classify(chair).probabilities == unbroken.classify(chair).probabilities


def test_a_definition_outlives_a_new_setting_and_a_new_scikit_learn(few, monkeypatch):
    def definition():
        return plan(few, "mine", "full", 0, "cpu")[1]["definition"]

    monkeypatch.setitem(METHODS, "mine", guesser())
    before = definition()
    monkeypatch.setattr("sklearn.base.__version__", "99")
    monkeypatch.setattr(METHODS["mine"].classifier, "added", 1, raising=False)
    assert definition() == before
