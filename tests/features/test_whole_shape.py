from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import normalize, sample_surface
from geoclass.data.solids import cube, sphere, torus
from geoclass.experiments.methods import METHODS
from geoclass.experiments.planning import plain_settings
from geoclass.experiments.records import outcomes, read_record, read_trials
from geoclass.features.whole_shape import CURVE_RADII, WholeShape, layout, standard_points

RESULTS = Path(__file__).parents[2] / "book/results/modelnet10"
CHAIR = sample_surface(running_chair(), 2048, seed=0)
TURN = Rotation.random(rng=0)


@pytest.mark.parametrize(
    "change",
    [
        TURN.apply,
        lambda X: normalize(TURN.apply(X)),
        lambda X: X * 1e200,
        lambda X: X / 1000 + [5, -3, 2],
        lambda X: X * [-1, 1, 1],
        lambda X: X[::-1],
    ],
    ids=["turned", "turned and normalised", "enlarged", "shrunk and moved", "mirrored", "reversed"],
)
def test_no_similarity_changes_the_descriptor(change):
    before, after = WholeShape().transform([CHAIR, change(CHAIR)])
    assert np.array_equal(before["betti"], after["betti"])
    for name in before:
        assert after[name] == pytest.approx(before[name], abs=1e-5)


def test_stretching_changes_every_block():
    before, after = WholeShape(256).transform([CHAIR, CHAIR * [1, 1, 2]])
    assert all(np.abs(before[name] - after[name]).max() > 0.05 for name in before)


def test_the_radii_may_be_a_list_or_one_number():
    first, *others = (WholeShape(64, r).transform_one(CHAIR)["layout"] for r in [(1.0,), [1], 1])
    assert all(np.array_equal(first, other) for other in others)


def test_standard_points_are_centred_scaled_and_thinned():
    points = standard_points(CHAIR, 5000)
    assert np.allclose(points.mean(axis=0), 0) and np.isclose((points**2).sum(), len(CHAIR))
    assert np.array_equal(standard_points(CHAIR, 100), points[:100])


def test_a_sphere_has_one_cavity_and_then_the_totals_of_the_unit_ball():
    blocks = WholeShape().transform_one(7 * sphere(3).vertices)
    betti = np.expm1(blocks["betti"]).reshape(-1, 3).round()
    assert betti[[np.searchsorted(CURVE_RADII, 0.5), -1]].tolist() == [[1, 0, 1], [1, 0, 0]]
    totals = np.sinh(blocks["totals"][-4:]) * [0.1, 1, 10, 4 * np.pi]
    assert totals == pytest.approx(4 * np.pi * np.array([1 / 3, 1, 1, 1]), rel=0.01)
    assert np.allclose((blocks["histograms"] ** 2).reshape(10, -1).sum(axis=1), 1)


def test_the_layout_of_an_octahedron_starts_at_degree_four():
    points = np.vstack([np.eye(3), -np.eye(3), np.zeros(3)])
    sums = layout(points, np.array([1, 1, 1, 1, 1, 1, -5.0]), 4) ** 2
    expected = np.zeros((5, 6))
    expected[[0, 4], 3] = 1, 7 / 12  # The middle shell with itself.
    assert sums == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "cloud",
    [
        np.zeros((1, 3)),
        np.full((3000, 3), 0.1),
        np.eye(3)[:2],
        np.outer(range(9), [1, 2, 3]),
        CHAIR * [1, 1, 0],
        np.tile(cube().vertices, (200, 1)),
        np.mgrid[:5, :5, :5].reshape(3, -1).T,
    ],
)
def test_tiny_flat_and_repeated_clouds_are_described(cloud):
    values = np.concatenate(list(WholeShape().transform_one(cloud).values()))
    assert values.shape == (1181,) and np.isfinite(values).all()


@pytest.mark.parametrize(
    ("cloud", "settings", "message"),
    [
        (np.eye(2), {}, "shape"),
        (np.empty((0, 3)), {}, "no points"),
        ([[0, 0, np.nan]], {}, "finite"),
        (np.eye(3), {"n_points": 0}, "n_points must be a positive"),
        (np.eye(3), {"radii": ()}, "one radius"),
        (np.eye(3), {"radii": (-1,)}, "0 or more"),
        (np.eye(3), {"degree": 1.5}, "degree"),
    ],
)
def test_bad_input_is_refused(cloud, settings, message):
    with pytest.raises(ValueError, match=message):
        WholeShape(**settings).transform_one(cloud)


def test_the_method_names_turned_solids_after_seeing_only_upright_ones():
    solids = {"cube": cube(), "sphere": sphere(2), "torus": torus(8)}
    labels = [*solids] * 5
    clouds = [sample_surface(solids[name], 200, seed) for seed, name in enumerate(labels)]
    method = METHODS["alpha-3d"]
    model = make_pipeline(method.represent, clone(method.classifier)).fit(clouds[3:], labels[3:])
    assert model.predict([TURN.apply(cloud) for cloud in clouds[:3]]).tolist() == labels[:3]


def test_the_records_are_full_runs_of_todays_settings_and_rotation_changes_next_to_nothing():
    upright, turned = (read_record(RESULTS / p / "alpha-3d.json") for p in ("official", "rotated"))
    for record in (upright, turned):
        assert (record["budget"], record["scored_on"]) == ("full", "test")
        assert record["settings"] == plain_settings(METHODS["alpha-3d"])
    assert np.mean(np.equal(outcomes(upright)[1], outcomes(turned)[1])) > 0.99


def test_the_trials_of_the_blocks_differ_from_the_method_in_nothing_else():
    for trial in read_trials(RESULTS / "alpha-3d-blocks.jsonl"):
        assert (trial["budget"], trial["scored_on"]) == ("full", "validation")
        assert trial["settings"] | {"blocks": None} == plain_settings(METHODS["alpha-3d"])
