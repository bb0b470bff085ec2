import hashlib

import numpy as np
import pytest
import trimesh
from scipy.cluster.hierarchy import fclusterdata
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from geoclass.data.furniture.catalog import CLASSES, make_furniture, running_chair
from geoclass.data.furniture.primitives import box, lathe

DEFINING_PART = {
    "bathtub": "basin",
    "bed": "mattress",
    "chair": "seat",
    "desk": "top",
    "dresser": "drawer",
    "monitor": "screen",
    "night_stand": "drawer",
    "sofa": "seat",
    "table": "top",
    "toilet": "basin",
}


@pytest.fixture(scope="module")
def showroom():
    return {label: [make_furniture(label, seed) for seed in range(40)] for label in CLASSES}


def volume(mesh):
    solid = trimesh.Trimesh(*mesh, process=False)
    assert solid.is_volume and solid.euler_number == 2
    return solid.volume


def edges(shape):
    return shape.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def solid_of_each_vertex(shape):
    links, n = edges(shape), len(shape.vertices)
    return connected_components(coo_array((np.ones(len(links)), links.T), shape=(n, n)))[1]


def part_vertices(shape, part):
    return shape.vertices[np.unique(shape.faces[shape.face_parts == part])]


@pytest.mark.parametrize("cell", [np.inf, 0.7, 0.2])
def test_box_has_the_volume_of_a_box(cell):
    assert volume(box((1, 2, 3), cell)) == pytest.approx(6)


def test_cushion_approaches_steiners_formula():
    a, b, c, r = 1, 2, 3, 0.5
    exact = a * b * c + 2 * (a * b + b * c + c * a) * r + np.pi * r**2 * (a + b + c + 4 * r / 3)
    cushion = box((a + 2 * r, b + 2 * r, c + 2 * r), radius=r, steps=12)
    assert volume(cushion) == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize("sides", [3, 6, 32])
def test_lathe_makes_frustums_and_basins(sides):
    polygon = sides / 2 * np.sin(2 * np.pi / sides)
    assert volume(lathe([(2, 0), (1, 3)], sides)) == pytest.approx(7 * polygon)
    assert volume(lathe([(2, 0), (2, 3), (1, 3), (1, 1)], sides)) == pytest.approx(10 * polygon)


@pytest.mark.parametrize("label", CLASSES)
def test_every_solid_is_closed_and_faces_outwards(showroom, label):
    for shape in showroom[label]:
        forward, backward = (np.sort(edges(shape) @ key) for key in ([10**6, 1], [1, 10**6]))
        assert np.array_equal(forward, backward) and np.diff(forward).all()
        cones = np.linalg.det(shape.vertices[shape.faces])
        assert (np.bincount(solid_of_each_vertex(shape)[shape.faces[:, 0]], cones) > 0).all()


@pytest.mark.parametrize("label", CLASSES)
def test_objects_stand_on_the_floor_and_no_solid_floats(showroom, label):
    for shape in showroom[label]:
        assert shape.vertices[:, 2].min() == 0
        solid = solid_of_each_vertex(shape)
        pieces = [shape.vertices[solid == k] for k in range(solid.max() + 1)]
        low, high = np.array([(p.min(axis=0), p.max(axis=0)) for p in pieces]).swapaxes(0, 1)
        touching = (low[:, None] <= high + 1e-5 * high.max()).all(axis=2)
        assert connected_components(touching & touching.T)[0] == 1


@pytest.mark.parametrize("label", CLASSES)
def test_a_class_varies_in_parts_proportions_and_units(showroom, label):
    parts = {frozenset(shape.face_parts) for shape in showroom[label]}
    assert all(DEFINING_PART[label] in names for names in parts)
    assert len(parts) > 1 or label == "monitor"
    width, _, height = np.array([np.ptp(shape.vertices, axis=0) for shape in showroom[label]]).T
    assert (width / height).max() > 1.5 * (width / height).min()
    assert height.max() > 100 * height.min()


@pytest.mark.parametrize(("label", "rear"), [("sofa", "back"), ("monitor", "leg")])
def test_objects_face_the_same_way(showroom, label, rear):
    for shape in showroom[label]:
        front = part_vertices(shape, DEFINING_PART[label])
        assert front[:, 1].mean() < part_vertices(shape, rear)[:, 1].mean()


def test_vertex_counts_vary_as_in_cad_models(showroom):
    counts = [len(np.unique(s.vertices, axis=0)) for shapes in showroom.values() for s in shapes]
    assert 20 <= min(counts) < 60
    assert 330 < np.median(counts) < 470
    assert 1500 < max(counts) < 2600


def test_a_seed_gives_the_same_bits_everywhere(showroom):
    """Recorded results depend on these meshes, so the digest changes only with a recipe."""
    digest = hashlib.sha256()
    for shape in [running_chair(), *(s for shapes in showroom.values() for s in shapes)]:
        digest.update(shape.vertices.astype("<f8").tobytes() + shape.faces.astype("<i8").tobytes())
    assert digest.hexdigest()[:16] == "be91d330b85fcedb"


def test_changing_a_shape_does_not_affect_later_ones(showroom):
    shape = make_furniture("bed", np.int64(3))
    shape.vertices[:], shape.faces[:] = 0, 0
    again = make_furniture("bed", 3)
    assert np.array_equal(again.vertices, showroom["bed"][3].vertices)
    assert np.array_equal(again.faces, showroom["bed"][3].faces)


def test_an_unknown_class_is_refused():
    with pytest.raises(ValueError, match=r"'lamp'.*bathtub"):
        make_furniture("lamp", 0)


def test_slabs_of_the_running_chair_show_legs_then_seat_then_arms_and_back():
    points = running_chair().vertices
    slab = np.minimum(20 * points[:, 2] // points[:, 2].max(), 19)
    clusters = [fclusterdata(points[slab == k, :2], 0.04, "distance").max() for k in range(20)]
    legs, seat, posts, arms, spindles, rail = [4] * 8, [1] * 2, [8] * 3, [6], [6] * 3, [1] * 3
    assert clusters == legs + seat + posts + arms + spindles + rail


def test_the_running_chair_is_symmetric():
    points = running_chair().vertices
    assert np.array_equal(np.unique(points, axis=0), np.unique(points * (-1, 1, 1), axis=0))
