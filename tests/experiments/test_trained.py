from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from scipy.special import softmax

from geoclass.data.dataset import Dataset
from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import sample_surface
from geoclass.data.shape import Shape
from geoclass.data.thinning import cloud_of
from geoclass.experiments.confidence import (
    calibration_error,
    evidence_of,
    held_out_temperature,
    typicality,
)
from geoclass.experiments.fitting import train_model
from geoclass.experiments.model_file import load_model
from geoclass.experiments.poses import POSES, Pose, rotate
from geoclass.features.neighbors import FeatureMatrixNeighbors
from geoclass.models.kernel import KernelClassifier
from geoclass.plots.verdicts import plot_verdicts, save_picture

CHAIR = running_chair()


@pytest.fixture(scope="module")
def shipped():
    return load_model()


def test_the_poses_are_scipys_rotations():
    for pose in POSES:
        R = Rotation.from_euler("xz", [90 * (pose.up == "y"), pose.degrees], degrees=True)
        np.testing.assert_allclose(pose.matrix, R.as_matrix(), atol=1e-12)


def test_the_verdict_ignores_pose_units_and_offset(shipped):
    first = shipped.classify(CHAIR)
    assert (first.label, first.pose.up, first.notes) == ("chair", "z", [])
    assert sum(first.probabilities.values()) == pytest.approx(1)
    for pose, unit in zip(POSES, np.logspace(-6, 6, 8), strict=True):
        moved = Shape((CHAIR.vertices @ pose.matrix + 1e4) * unit, CHAIR.faces)
        verdict = shipped.classify(moved)
        assert verdict.probabilities == pytest.approx(first.probabilities, abs=0.005)
        assert verdict.pose == Pose(pose.up, (pose.degrees + first.pose.degrees) % 360)
    assert shipped.classify(moved, up="z").pose.up == "z"


def test_a_scan_is_classified_whatever_the_order_of_its_points(shipped):
    scan = sample_surface(CHAIR, 50_000, seed=0)
    verdict = shipped.classify(scan)
    assert verdict.label == "chair" and len(verdict.cloud) == 2048
    assert shipped.classify(scan[::-1]).probabilities == verdict.probabilities


def test_doubts_are_noted(shipped):
    rng = np.random.default_rng(0)
    assert shipped.classify(rng.normal(size=(3000, 3))).unfamiliar
    for n in (1, 2, 4):
        verdict = shipped.classify(rng.random((n, 3)))
        assert f"only {n} distinct point" in verdict.notes[-1]
        assert np.isfinite(list(verdict.probabilities.values())).all()
    assert "in no face" in shipped.classify(Shape(CHAIR.vertices, CHAIR.faces[:99])).notes[-1]


def test_the_evidence_is_what_the_classifier_predicts_from(shipped):
    clouds = [sample_surface(CHAIR, 500, seed=0)]
    scores = evidence_of(shipped.classifier, clouds).scores
    np.testing.assert_allclose(scores, shipped.classifier.class_scores(clouds))
    X = [{"place": np.array(place)} for place in ([0.0, 0], [2.0, 0], [1.0, 0], [1.0, 5])]
    kernel = KernelClassifier(gamma=2, n_learning=0, n_components=1).fit(X[:2], ["a", "b"])
    np.testing.assert_allclose(
        -(evidence_of(kernel, X).familiarity ** 2), [0, 0, -1, -26], atol=1e-3
    )
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(1, 5, 300), rng.random(300)])
    voters = FeatureMatrixNeighbors().fit(X[:100], rng.integers(4, size=100))
    assert (evidence_of(voters, X).scores.argmax(axis=1) == voters.predict(X)).all()


def test_a_known_temperature_is_recovered_and_calibrates():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(20_000, 3))
    labels = (scores / 0.5 + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert held_out_temperature(scores, labels) == pytest.approx(0.5, rel=0.03)
    is_right = scores.argmax(axis=1) == labels
    errors = [calibration_error(softmax(scores / T, 1).max(axis=1), is_right) for T in (0.5, 0.1)]
    assert errors[0] < 0.015 and errors[1] > 0.15
    assert np.isfinite(held_out_temperature(scores[:1], labels[:1]))


def test_typicality_is_a_rank():
    values = np.random.default_rng(0).random(20)
    each = [typicality(value, np.delete(values, i)) for i, value in enumerate(values)]
    np.testing.assert_allclose(sorted(each), np.arange(1, 21) / 20)


def changed(dataset, change):
    return Dataset("changed", [replace(i, load=lambda i=i: change(i.load())) for i in dataset])


@pytest.fixture(scope="module")
def clouds(few):
    some = [item for item in few if int(item.name[-2:]) in (76, 77, 78, 79, 80, 81)]
    return changed(some, lambda mesh: Shape(sample_surface(mesh, 300, seed=0)))


def test_test_objects_change_the_scores_alone(clouds):
    model = train_model(clouds, n_jobs=1)
    alone = train_model(Dataset("alone", [i for i in clouds if i.split == "train"]), n_jobs=1)
    assert (model.about["scored_on"], alone.about["scored_on"]) == ("test", "held-out")
    assert model.classify(CHAIR).probabilities == alone.classify(CHAIR).probabilities
    assert model.n_points == len(model.classify(CHAIR).cloud) == 300
    assert len(model.classifier.labels_) == 15
    test = [item for item in clouds if item.split == "test"]
    predicted = model.classifier.predict([cloud_of(item.load(), 300) for item in test])
    accuracy = np.mean(predicted == [item.label for item in test])
    assert model.about["scores"]["given"]["accuracy"] == pytest.approx(accuracy)


@pytest.mark.parametrize("turns", [True, False])
def test_training_files_may_have_y_up(clouds, turns):
    lying = changed(clouds, lambda shape: rotate(shape, Pose("y").matrix.T))
    model = train_model(lying, up="y", turns=turns, n_jobs=1)
    verdict = model.classify(rotate(CHAIR, Pose("y").matrix.T))
    assert (verdict.label, verdict.pose) == ("chair", Pose("y"))
    assert model.classify(CHAIR, up="z").label == "chair"
    assert len(model.poses()) == (8 if turns else 1)


@pytest.mark.parametrize(
    ("keep", "method", "cause"),
    [
        (lambda i: i.label == "chair", "geometric", "the one class 'chair'"),
        (lambda i: i.label != "chair" or i.split == "test", "geometric", "'chair' has no training"),
        (lambda i: i.name.endswith("80"), "geometric", "too small"),
        (lambda i: True, "mvcnn", "bathtub_0076 of class bathtub: .* needs the faces"),
        (lambda i: True, "magic", "unknown method"),
    ],
)
def test_what_cannot_be_trained_is_refused(clouds, keep, method, cause):
    with pytest.raises(ValueError, match=cause):
        train_model(Dataset("some", filter(keep, clouds)), method, n_jobs=1)


def test_names_stay_text_in_a_picture(shipped, tmp_path):
    verdict = replace(shipped.classify(CHAIR), probabilities={"$\\oops$ 椅": 0.7, "<b>": 0.3})
    figure = plot_verdicts({"$x^$\udcff.obj": verdict})
    save_picture(figure, tmp_path / "a.svg")
    assert "<b>" not in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert {"$x^$?.obj", "<b>", "70%"} < {text.get_text() for text in figure.axes[0].texts}
