import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from geoclass.models import training
from geoclass.models.classifier import NetworkClassifier
from geoclass.models.clouds import CloudBatches
from geoclass.models.devices import choose_device
from geoclass.models.poster import PosterNet
from geoclass.models.training import Recipe


def rods(n, seed=0):
    """Clouds of unequal size, long along the axis that names their class."""
    rng = np.random.default_rng(seed)
    axes = np.arange(n) % 3
    clouds = [rng.uniform(-1, 1, (rng.integers(10, 40), 3)) * (0.1 + np.eye(3)[a]) for a in axes]
    return clouds, np.array(list("xyz"))[axes]


def assert_same_weights(a, b):
    torch.testing.assert_close(a.network_.state_dict(), b.network_.state_dict(), atol=0, rtol=0)


def test_pointnet_learns_on_the_best_device():
    model = NetworkClassifier(epochs=8, batch_size=16).fit(*rods(96), validation=rods(30, 1))
    assert model.score(*rods(30, 1)) == model.curve_[-1]["validation_accuracy"] > 0.9
    assert model.curve_[-1]["loss"] < model.curve_[0]["loss"] / 2
    assert next(model.network_.parameters()).device.type == choose_device().type
    np.testing.assert_allclose(model.predict_proba(rods(4)[0]).sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("device", sorted({"cpu", choose_device().type} - {"mps"}))
def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch, device):
    model = NetworkClassifier(epochs=3, batch_size=8, max_points=20, stretch=0.2, device=device)
    unbroken = clone(model).fit(*rods(17))  # The last batch would hold one object.
    epochs, train_epoch = [], training._train_epoch

    def interrupted_once(*arguments):
        entry = train_epoch(*arguments)
        epochs.append(arguments[-1])
        if len(epochs) == 2:
            raise KeyboardInterrupt
        return entry

    monkeypatch.setattr(training, "_train_epoch", interrupted_once)
    model.set_params(checkpoints=tmp_path)
    with pytest.raises(KeyboardInterrupt):
        clone(model).fit(*rods(17))
    assert_same_weights(clone(model).fit(*rods(17)), unbroken)
    assert_same_weights(clone(model).fit(*rods(17)), unbroken)
    assert epochs == [0, 1, 1, 2]


def test_other_data_or_settings_never_resume_a_checkpoint(tmp_path):
    model = NetworkClassifier(PosterNet, epochs=1, checkpoints=tmp_path)
    X, y = rods(9)
    model.fit(X, y).fit(X, y).fit(X, y[::-1]).fit(*rods(9, seed=1))
    for change in ({"seed": 1}, {"max_points": 12}, {"shift": 0.1}, {"epochs": 2}):
        clone(model).set_params(**change).fit(X, y)
    assert len(list(tmp_path.glob("*.pt"))) == 7


def test_the_seed_decides_and_validation_does_not():
    model, state = NetworkClassifier(PosterNet, epochs=2, device="cpu"), torch.get_rng_state()
    first = clone(model).fit(*rods(12))
    assert_same_weights(first, clone(model).fit(*rods(12), validation=rods(6, 1)))
    assert first.curve_[0]["loss"] != model.set_params(seed=1).fit(*rods(12)).curve_[0]["loss"]
    assert torch.equal(state, torch.get_rng_state())


def test_one_cycle_rises_to_its_rate_and_falls_to_nothing():
    rates = np.array([Recipe(learning_rate=2).rate(t) for t in np.linspace(0, 1, 101)])
    assert (np.diff(rates[:21]) > 0).all() and (np.diff(rates[20:]) < 0).all()
    assert rates[[20, 60, 100]] == pytest.approx([2, 1, 0])
    assert Recipe(one_cycle=False).rate(0.9) == 1e-3


def test_large_clouds_are_thinned_afresh_only_in_training():
    cloud = np.arange(300).reshape(100, 3)
    batches, rng, both = (
        CloudBatches([cloud, cloud[:4]], 10),
        np.random.default_rng(0),
        np.arange(2),
    )
    points, sizes = batches(both)
    assert sizes.tolist() == [10, 4]
    assert len({*map(tuple, points[0].tolist())} & {*map(tuple, cloud.tolist())}) == 10
    assert torch.equal(points[0], batches(both[::-1])[0][1])
    assert not torch.equal(batches(both, rng)[0][0], batches(both, rng)[0][0])


def test_mistakes_get_a_clear_error():
    X, y = rods(6)
    with pytest.raises(NotFittedError):
        NetworkClassifier().predict(X)
    with pytest.raises(ValueError, match="cloud 1 is not"):
        NetworkClassifier().fit([X[0], X[1] * np.nan], y[:2])
    with pytest.raises(ValueError, match="at least one epoch"):
        NetworkClassifier(PosterNet, epochs=0).fit(X, y)
    with pytest.raises(ValueError, match="lower learning rate"):
        NetworkClassifier(PosterNet, learning_rate=1e30).fit(X, y)


@pytest.mark.parametrize(("n", "batch_size"), [(2, 32), (3, 2), (9, 4), (9, 8), (10, 4)])
def test_every_object_is_seen_once_and_none_is_alone_in_its_batch(n, batch_size):
    seen = []

    def batches(indices, rng):
        seen.append(indices)
        return (torch.randn(len(indices), 2),)

    network = torch.nn.BatchNorm1d(2)
    training.train(network, (batches, np.arange(n) % 2), Recipe(1, batch_size))
    assert sorted(np.concatenate(seen)) == list(range(n))
    assert all(2 <= len(indices) <= batch_size + 1 for indices in seen)


def test_weights_ruined_by_the_very_last_step_are_neither_kept_nor_saved(tmp_path):
    network = torch.nn.Linear(1, 2)
    network.weight.register_hook(lambda gradient: gradient * torch.nan)
    data = (lambda indices, rng: (torch.ones(len(indices), 1),), np.array([0, 1]))
    with pytest.raises(ValueError, match="not finite in epoch 1"):
        training.train(network, data, Recipe(1), checkpoint=tmp_path / "saved.pt")
    assert not list(tmp_path.glob("*.pt"))


def test_an_output_that_overflows_names_no_class():
    model = NetworkClassifier(PosterNet, epochs=1).fit(*rods(6))
    model.network_.f1.weight.data *= 1e30
    with pytest.raises(ValueError, match="output for object 1 is not finite"):
        model.predict([np.zeros((1, 3)), 1e30 * np.eye(3)])


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.99])
def test_a_damaged_checkpoint_is_named_and_left_alone(tmp_path, share):
    data, path = (CloudBatches(rods(9)[0], 20), np.arange(9) % 3), tmp_path / "saved.pt"
    training.train(PosterNet(3), data, Recipe(1), checkpoint=path)
    path.write_bytes(cut := path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(ValueError, match=r"saved\.pt is not a whole checkpoint"):
        training.train(PosterNet(3), data, Recipe(1), checkpoint=path)
    assert path.read_bytes() == cut


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_classifier_trains_again_past_a_damaged_checkpoint(tmp_path, is_cut):
    model = NetworkClassifier(PosterNet, epochs=2, checkpoints=tmp_path, device="cpu")
    unbroken = clone(model).fit(*rods(9))
    [path] = tmp_path.glob("*.pt")
    saved, weights = path.read_bytes(), unbroken.network_.f2.weight.detach().numpy().tobytes()
    assert weights in saved
    path.write_bytes(saved[:-99] if is_cut else saved.replace(weights, bytes(len(weights))))
    assert_same_weights(model.fit(*rods(9)), unbroken)


def test_a_checkpoint_that_cannot_be_written_loses_no_training(tmp_path):
    (tmp_path / "file").touch()
    model = NetworkClassifier(PosterNet, epochs=2, device="cpu")
    with pytest.warns(UserWarning, match="no checkpoint in"):
        warned = clone(model).set_params(checkpoints=tmp_path / "file" / "folder").fit(*rods(9))
    assert_same_weights(warned, model.fit(*rods(9)))


def test_a_balanced_loss_forgets_how_common_each_class_is():
    X, y = [np.zeros((1, 3))] * 40, ["common"] * 32 + ["rare"] * 8
    model = NetworkClassifier(PosterNet, epochs=60, batch_size=40, learning_rate=0.02)
    for balanced, expected in [(False, [0.8, 0.2]), (True, [0.5, 0.5])]:
        model.set_params(balanced=balanced).fit(X, y)
        np.testing.assert_allclose(model.predict_proba(X[:1]), [expected], atol=0.02)


def test_weight_decay_shrinks_a_weight_that_gets_no_gradient():
    network = torch.nn.Linear(1, 2)
    before = network.weight.detach().clone()
    data = (lambda indices, rng: (torch.zeros(len(indices), 1),), np.array([0, 1]))
    training.train(network, data, Recipe(3, learning_rate=0.1, one_cycle=False, weight_decay=2))
    torch.testing.assert_close(network.weight, before * (1 - 0.1 * 2) ** 3)


def test_a_checkpoint_that_states_no_decay_or_balance_still_opens(tmp_path):
    data, path = (CloudBatches(rods(9)[0], 20), np.arange(9) % 3), tmp_path / "saved.pt"
    curve = training.train(PosterNet(3), data, Recipe(2), checkpoint=path)
    saved = torch.load(path)
    del saved["recipe"]["weight_decay"], saved["recipe"]["balanced"]
    torch.save(saved, path)
    assert training.train(PosterNet(3), data, Recipe(2), checkpoint=path) == curve
