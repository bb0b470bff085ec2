import matplotlib.pyplot as plt
import pandas as pd
import pytest

from geoclass.plots.results import (
    plot_confusions,
    plot_feature_matrix,
    plot_learning_curves,
    plot_scores,
    plot_vertex_counts,
)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_scores_are_drawn_where_they_lie():
    rows = pd.DataFrame({"macro F1": [0.8], "low": [0.7], "high": [0.85], "thesis F": [0.6]})
    [axes] = plot_scores(rows, "title").axes
    assert [line.get_xdata()[0] for line in axes.lines] == [0.8, 0.6]
    assert axes.collections[0].get_segments()[0][:, 0].tolist() == [0.7, 0.85]


def test_confusions_show_counts_and_any_class_name():
    names = [r"$\oops$", "b"]
    figure = plot_confusions({"method": pd.DataFrame([[3, 1], [0, 0]], names, names)}, names[0])
    figure.canvas.draw()
    cells = {text.get_position(): text.get_text() for text in figure.axes[0].texts}
    assert cells == {(0, 0): "3", (1, 0): "1"}


def test_validation_is_drawn_only_where_it_was_watched():
    entry = {"epoch": 1, "loss": 2.0, "accuracy": 0.5}
    watched = entry | {"validation_loss": 3.0, "validation_accuracy": 0.4}
    loss, accuracy = plot_learning_curves({"a": [entry], "b": [watched]}, "title").axes
    assert [line.get_ydata()[0] for line in loss.lines] == [2, 2, 3]
    assert [line.get_linestyle() for line in accuracy.lines] == ["-", "-", "--"]


def test_the_histogram_loses_no_mesh():
    counts = pd.DataFrame({"listed": [20, 500, 115050], "distinct": [20, 20, 999]})
    [axes] = plot_vertex_counts(counts, "title").axes
    assert sum(bar.get_height() for bar in axes.patches) == 6


def test_a_feature_matrix_has_a_bar_for_each_entry():
    panels = plot_feature_matrix(pd.DataFrame({"N": [4, 1], "S": [0.1, 0.8]}), "title").axes
    assert [[bar.get_width() for bar in axes.patches] for axes in panels] == [[4, 1], [0.1, 0.8]]
