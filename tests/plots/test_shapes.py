import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest

from geoclass.data.furniture.catalog import make_furniture, running_chair
from geoclass.data.furniture.primitives import box
from geoclass.data.shape import Shape
from geoclass.plots.shapes import plot_clouds, plot_meshes
from geoclass.plots.style import COLORS, use_style

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
CLOUD = np.random.default_rng(0).normal(size=(50, 3)) * (1, 2, 5)


@pytest.fixture(autouse=True)
def styled():
    plt.switch_backend("agg")
    with mpl.rc_context():
        use_style()
        yield
    plt.close("all")


def pictures(*shapes):
    return [np.asarray(panel.images[0].get_array()) for panel in plot_meshes(shapes).axes]


def test_the_style_cycles_through_the_palette():
    assert [plt.plot([0, 1])[0].get_color() for _ in COLORS] == list(COLORS.values())


def test_meshes_fill_a_titled_grid():
    figure = plot_meshes([make_furniture("desk", k) for k in range(5)], list("abcde"), columns=3)
    figure.canvas.draw()
    assert [panel.get_title() for panel in figure.axes] == list("abcde")
    assert figure.axes[0].get_gridspec().get_geometry() == (2, 3)


def test_the_legend_gives_each_part_its_own_colour():
    (legend,) = plot_meshes([running_chair()]).legends
    assert [text.get_text() for text in legend.texts] == ["arm", "back", "leg", "seat"]
    assert len({patch.get_facecolor() for patch in legend.get_patches()}) == 4


def test_a_ball_is_drawn_as_a_disc_without_holes():
    (picture,) = pictures(Shape(*box((2, 2, 2), radius=0.999, steps=8)))
    ink = (picture < 255).any(axis=2)
    width, height = ink.any(axis=0).sum(), ink.any(axis=1).sum()
    assert width == pytest.approx(height, abs=2)
    assert ink.sum() == pytest.approx(np.pi / 4 * width * height, rel=0.01)


def test_up_is_up():
    (picture,) = pictures(Shape([[-1, 0, 0], [1, 0, 0], [0, 0, 3]], [[0, 1, 2]]))
    widths = (picture < 255).any(axis=2).sum(axis=1)
    assert widths[: len(widths) // 2].sum() < widths[len(widths) // 2 :].sum() / 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_part_inside_another_is_hidden(order):
    (outer, faces), (inner, small_faces) = box((4, 2, 1)), box((3.9, 1.9, 0.9), cell=0.3)
    parts = np.array(["shell"] * len(faces) + ["core"] * len(small_faces))
    all_faces = np.vstack([faces, small_faces + len(outer)])
    both = Shape(np.vstack([outer, inner]), all_faces[::order], parts[::order])
    nested, alone = pictures(both, Shape(outer, faces, parts[: len(faces)]))
    assert (nested != alone).mean() < 1e-3


def test_a_picture_ignores_units_offset_winding_and_faces_of_no_area():
    vertices, faces = box((1, 2, 3))
    messy = Shape(1e-3 * vertices + 50, np.vstack([faces[:, ::-1], [[0, 0, 1]]]))
    first, second = pictures(Shape(vertices, faces), messy)
    assert (first != second).mean() < 1e-3


def test_clouds_share_the_frame_of_their_background():
    figure = plot_clouds([CLOUD[:7], CLOUD[:1], CLOUD[:0]], list("abc"), background=CLOUD)
    figure.canvas.draw()
    for panel, n in zip(figure.axes, (7, 1, 0), strict=True):
        assert [len(dots.get_offsets()) for dots in panel.collections] == [50, n]
        low, high = np.reshape(panel.get_w_lims(), (3, 2)).T
        assert np.allclose(high - low, np.ptp(figure.axes[0].get_zlim()))
        assert ((low <= CLOUD) & (high >= CLOUD)).all()


def test_a_lone_point_and_an_empty_cloud_are_drawn():
    figure = plot_clouds([CLOUD[:1], CLOUD[:0]])
    figure.canvas.draw()
    assert np.mean(figure.axes[0].get_zlim()) == pytest.approx(CLOUD[0, 2])


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot_meshes([]), "at least one"),
        (lambda: plot_meshes([Shape(CLOUD)]), "no faces"),
        (lambda: plot_clouds([CLOUD], ["a", "b"]), "2 titles for 1"),
        (lambda: plot_clouds([CLOUD[:, :2]]), r"\(n, 3\)"),
        (lambda: plot_clouds([CLOUD], background=CLOUD * np.nan), "finite"),
    ],
)
def test_bad_input_is_refused_before_a_figure_is_opened(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
    assert not plt.get_fignums()
