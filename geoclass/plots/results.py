"""Figures of an experiment's results. Each takes a title, which should name the data."""

import math
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from geoclass.plots.style import COLORS


def plot_scores(summary: pd.DataFrame, title: str) -> Figure:
    """Draw each row's "macro F1", between "low" and "high", and its "thesis F" if there is one."""
    figure, axes = plt.subplots(figsize=(8, 1.4 + 0.34 * len(summary)))
    rows = np.arange(len(summary))
    axes.hlines(rows, summary["low"], summary["high"], COLORS["blue"])
    axes.plot(summary["macro F1"], rows, "o", color=COLORS["blue"], label="ours, with 95% interval")
    if "thesis F" in summary:
        color = COLORS["vermilion"]
        axes.plot(summary["thesis F"], rows, "D", color=color, fillstyle="none", label="the thesis")
    axes.set_yticks(rows, summary.index, parse_math=False)
    axes.set(xlabel="F-score", ylim=(len(rows) - 0.5, -0.5))
    axes.grid()
    figure.legend(loc="outside lower center", ncols=2)
    return _titled(figure, title)


def plot_confusions(matrices: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """Draw confusion matrices, each cell holding its count and shaded by its share of the row."""
    columns = min(len(matrices), 2)
    rows = math.ceil(len(matrices) / columns)
    figure = plt.figure(figsize=(max(4.6 * columns, 7.5), 4.3 * rows), layout="constrained")
    for panel, (name, counts) in enumerate(matrices.items(), start=1):
        axes = figure.add_subplot(rows, columns, panel)
        cells = counts.to_numpy()
        shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), 1)
        axes.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1)  # The root brings out errors.
        for i, j in np.argwhere(cells):
            color = "white" if shares[i, j] > 0.35 else "black"
            size = min(8, 120 / len(cells))
            axes.text(j, i, cells[i, j], ha="center", va="center", color=color, size=size)
        ticks = range(len(cells))
        axes.set_xticks(ticks, counts.columns, rotation=45, ha="right", parse_math=False)
        axes.set_yticks(ticks, counts.index, parse_math=False)
        axes.set(xlabel="predicted class", ylabel="true class")
        axes.set_title(name, parse_math=False)
    return _titled(figure, title)


def plot_learning_curves(curves: Mapping[str, Sequence[dict[str, float]]], title: str) -> Figure:
    """Draw loss and accuracy by epoch: solid in training, dashed on validation objects."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.8))
    for axes, measure in zip(panels, ["loss", "accuracy"], strict=True):
        for i, (name, curve) in enumerate(curves.items()):
            history = pd.DataFrame(curve).set_index("epoch")
            axes.plot(history[measure], color=f"C{i}", label=name)
            if f"validation_{measure}" in history:
                watched = history[f"validation_{measure}"]
                axes.plot(watched, "--", color=f"C{i}", label=f"{name}, validation")
        axes.set(xlabel="epoch", ylabel="cross-entropy (nats)" if measure == "loss" else measure)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return _titled(figure, title)


def plot_vertex_counts(counts: pd.DataFrame, title: str) -> Figure:
    """Draw a histogram of each column, on a logarithmic axis."""
    figure, axes = plt.subplots()
    bins = np.geomspace(counts.min(axis=None), counts.max(axis=None) + 1, 41).tolist()
    for name, column in counts.items():
        axes.hist(column, bins, alpha=0.6, label=f"{name} (median {column.median():,.0f})")
    axes.set(xscale="log", xlabel="vertices in a mesh", ylabel="meshes")
    axes.legend()
    return _titled(figure, title)


def plot_feature_matrix(matrix: pd.DataFrame, title: str) -> Figure:
    """Draw each column as bars, one for each level set, with the lowest at the bottom."""
    figure, [panels] = plt.subplots(1, matrix.shape[1], sharey=True, squeeze=False)
    for i, (name, column) in enumerate(matrix.items()):
        panels[i].barh(matrix.index, column, color=f"C{i}")
        panels[i].set_xlabel(name)
    panels[0].set_ylabel("level set")
    panels[0].yaxis.set_major_locator(MaxNLocator(integer=True))
    return _titled(figure, title)


def _titled(figure: Figure, title: str) -> Figure:
    figure.suptitle(title, size="medium", parse_math=False)
    return figure
