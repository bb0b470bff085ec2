# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Data, experiments and results
#
# PointNet looks at every point of a cloud, but only a few of them decide its answer. Can geometry
# tell us in advance which points to keep? Could it do without the network altogether? Mengyi
# Shan's thesis puts both questions to the test, and sums up the answers in eight rows: its
# Table 8.1. In this chapter you compute that table yourself, and then read it critically.
#
# **You need** NumPy, and the idea of a training set and a test set. Each method is recalled in a
# line here, and defined in the manual's pages on [geometry](../book/geometry.md) and
# [networks](../book/networks.md). **It takes** about an hour to read, and two minutes to run on
# two cores. A GPU is used if there is one.
#
# One setting below decides how much is computed. The data are the built-in furniture, unless the
# environment variable `GEOCLASS_DATA` names [another set](../book/data.md), such as `modelnet10`.

# %%
BUDGET = "quick"  # "full" uses every object and every epoch: about 40 minutes on ModelNet10.

# %% tags=["hide-input"]
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from geoclass import FeatureMatrix, load_dataset
from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import distinct_points, normalize, sample_surface
from geoclass.data.shape import Shape
from geoclass.experiments import published, tables
from geoclass.experiments.methods import METHODS
from geoclass.experiments.records import outcomes, read_record, read_records, read_trials
from geoclass.experiments.reproduce import reproduce
from geoclass.experiments.scores import score
from geoclass.plots import results as plots
from geoclass.plots.shapes import plot_clouds, plot_meshes
from geoclass.plots.style import use_style

use_style()
pd.set_option("display.precision", 3, "display.width", 120, "display.max_columns", 20)

# %% tags=["nbval-ignore-output"] mystnb={"image": {"alt": "One shaded mesh from each of the first ten classes of the data set."}}
dataset = load_dataset()
examples = [next(item for item in dataset if item.label == label) for label in dataset.classes[:10]]
figure = plot_meshes([item.load() for item in examples], [item.name for item in examples])
figure.suptitle(f"{dataset.name}: {len(dataset):,} objects in {len(dataset.classes)} classes")
plt.show()

# %% [markdown]
# ## The eight methods
#
# The thesis throws a mesh's faces away and takes its vertices as the cloud. It then splits the
# whole data set, four fifths to train on and one fifth to test. We call this the `thesis`
# protocol. Its first five rows all train the same PointNet, and differ only in the points that the
# network is shown.
#
# | method | keeps |
# | --- | --- |
# | `pointnet` | every vertex |
# | `voxelized` | one vertex in each occupied cell of a grid |
# | `alpha` | the outline of each horizontal slice: the boundary of its α-shape |
# | `alpha-curvature-2d` | the points of those outlines where the outline bends sharply |
# | `alpha-curvature-3d` | the points of those outlines where the surface bends sharply |
#
# Here is what each keeps of the book's chair. "Sharply" means above a threshold that is learned
# from training objects; for the picture we learn it from the chair alone.

# %% tags=["nbval-ignore-output"] mystnb={"image": {"alt": "The chair's vertices, and the sparser clouds that the four selections keep."}}
ROWS = list(published.THESIS_TABLE)
chair = normalize(distinct_points(running_chair().vertices))

kept = {"pointnet": chair}
for method in ROWS[1:5]:
    [kept[method]] = METHODS[method].with_settings().represent.fit_transform([chair])
plot_clouds(list(kept.values()), [f"{name}\n{len(kept[name]):,} points" for name in kept])
plt.show()

# %% [markdown]
# The last three rows use no network. They cut the object into slices, its *level sets*, and
# describe each by two numbers: how many pieces it has, $N$, and its area, $S$. This is the
# *feature matrix*. The *shape derivative* $d$ adds how far the outline moves from one slice to the
# next, per unit of height, along $z$ or along all three axes. An object then gets the class that
# is commonest among the five training objects with the nearest matrices.
#
# Read the chair's matrix from the bottom up: four legs, a seat, and then arms and back.

# %% mystnb={"image": {"alt": "Three bar charts of the chair's level sets: four small pieces low down, and one large piece at the seat."}}
matrix = FeatureMatrix(n_levels=20, radius=0.1, derivatives="z").transform_one(chair)
columns = pd.DataFrame(matrix, range(1, 21), ["pieces, $N$", "area, $S$", "derivative, $d$"])
plots.plot_feature_matrix(columns, "The feature matrix of the book's chair")
plt.show()

# %% [markdown]
# ## How to score a classifier
#
# Accuracy, the share of right answers, flatters a method when the classes differ in size, and
# ModelNet10 has about six chairs for each bathtub. The thesis reports an F-score instead.
#
# ```{prf:definition} Macro F1
# :label: macro-f1
# For a class $c$, let $T_c$ be the set of test objects that belong to it, and $P_c$ the set of
# those predicted to. Its F1 score is the overlap
#
# $$F_c = \frac{2\,|T_c \cap P_c|}{|T_c| + |P_c|}.$$
#
# The *macro F1* is the plain mean of $F_c$ over the classes.
# ```
#
# The thesis does not say how it averages over classes. We take the macro mean, in which a rare
# class counts as much as a common one. Suppose that of eight chairs and two bathtubs, one bathtub
# is taken for a chair. Then $F_\text{chair} = 16/17$ and $F_\text{bathtub} = 2/3$.

# %%
truth = np.array(["chair"] * 8 + ["bathtub"] * 2)
predicted = np.array(["chair"] * 9 + ["bathtub"])

F = [
    2 * np.sum((truth == c) & (predicted == c)) / (np.sum(truth == c) + np.sum(predicted == c))
    for c in ("chair", "bathtub")
]
scores = score(truth, predicted)
print(f"accuracy {scores['accuracy']:.3f}")
print(f"macro F1 {np.mean(F):.3f} by hand, {scores['macro_f1']:.3f} by geoclass")

# %% [markdown]
# Another test set would have given another score. To see by how much, draw a new test set from
# the one we have, with replacement, score it, and repeat 2,000 times. The middle 95% of these
# scores is the *bootstrap interval*. It covers the luck of the test objects, but not the luck of a
# network's random start.
#
# ## Training PointNet
#
# Every method has settings that the thesis leaves open. Trying several on the test set and
# keeping the best would fit the settings to that very test set. So we try them on *validation*
# objects, taken from those that no protocol ever tests. Let us train PointNet that way, and watch.

# %% tags=["nbval-ignore-output"] mystnb={"image": {"alt": "Loss falls and accuracy rises by epoch, on training and on validation objects."}}
trial = reproduce(dataset, budget=BUDGET, only=["pointnet"], validate=True)["pointnet"]
plots.plot_learning_curves({"pointnet": trial["curve"]}, tables.caption(trial))
plt.show()

# %% [markdown]
# The solid lines show how well the network fits the objects that it learns from, and the dashed
# lines how well that carries over to others. Early on, the dashed lines can lag and jump: batch
# normalisation scores new objects with running averages, which trail the quickly moving weights.
#
# ## Computing the table
#
# With the settings frozen, each method trains on its whole training set and meets the test set
# once. This is the code behind the command `geoclass reproduce`. Clouds, features and checkpoints
# are cached, so if you interrupt the cell and run it again, it carries on where it stopped.

# %% tags=["nbval-ignore-output"]
ours = reproduce(dataset, protocol="thesis", budget=BUDGET)
print(tables.caption(*ours.values()))
tables.results_table(ours)

# %% [markdown]
# "Points kept" is the mean size of a training cloud after selection. A network is shown at most
# 1,024 of them at a time (256 at the quick budget), and "points used" is the mean after that cut.
# A quick run shows that everything works, but its networks are far from fully trained. For
# conclusions we turn to full runs on the real data.
#
# ## The results on ModelNet10
#
# ModelNet10 holds CAD models of ten kinds of furniture, labelled through Amazon Mechanical Turk
# and turned upright (Wu et al., 2015). From here on, every score is computed from the
# [records](../book/records.md) that come with the book, whichever data you chose above. They were
# made on a copy that lacks the 72 largest files, those of 4 MiB and more.

# %% mystnb={"image": {"alt": "Two histograms of vertices per mesh, spanning four orders of magnitude; the distinct counts lie to the left of the listed ones."}}
book = next(p / "book" for p in [Path.cwd(), *Path.cwd().parents] if (p / "book").is_dir())
RESULTS = book / "results" / "modelnet10"
everything = read_records(RESULTS / "thesis")
recorded = {method: everything[method] for method in ROWS}
CAPTION = tables.caption(*recorded.values())

vertices = pd.read_csv(RESULTS / "vertices.csv", index_col="name")
plots.plot_vertex_counts(vertices, tables.describe_data(recorded["pointnet"]))
plt.show()

# %% [markdown]
# The meshes differ enormously in size, and a file often lists one vertex several times over. The
# counts in section 8.1 of the thesis resemble the listed ones. Our protocol drops the repeats,
# which tell a maximum nothing new.
#
# ### Table 8.1

# %%
hardware = recorded["pointnet"]["hardware"]
print(CAPTION)
print(f"Timed on {hardware['cores']} cores of an {hardware['processor']} ({hardware['device']})")
tables.results_table(recorded)

# %% mystnb={"image": {"alt": "Our F-score with its interval beside the thesis's, for each of the eight methods."}}
summary = tables.summary(recorded)
plots.plot_scores(summary, CAPTION)
plt.show()

# %% [markdown]
# The thesis's times are from another machine and other code, so compare only their proportions.
#
# ### Does the table reproduce?
#
# Two things could carry over from the thesis: each row's score, and the order of the rows. First
# the scores.

# %% tags=["hide-input"]
for method, row in summary.iterrows():
    verdict = "reaches" if row["macro F1"] >= row["thesis F"] else "falls short of"
    place = "inside" if row["low"] <= row["thesis F"] <= row["high"] else "outside"
    print(
        f"{method:26} {row['macro F1']:.3f} {verdict} {row['thesis F']:.2f}, "
        f"which lies {place} our interval"
    )

# %% [markdown]
# For the order, list the methods as the thesis ranks them, and ask how far each leads the next in
# our runs. Two methods tend to stumble over the same objects, so we resample *the same* test
# objects for both. If this paired interval contains 0, the test set cannot tell the two apart; if
# it lies below 0, the thesis's order is reversed.

# %%
ranked = sorted(ROWS, key=lambda method: -published.THESIS_TABLE[method][0])
print(CAPTION)
tables.differences(recorded, ranked)

# %% [markdown]
# The order holds within the feature matrices, and curvature still costs accuracy. But the thesis's
# steep fall from `pointnet` to `voxelized` to `alpha` is gone: the three are about level, and every
# network beats every feature matrix.
#
# A maximum over points responds to extremes, so a likely reason is that those two selections keep
# them. We can measure that. In a direction $u$, a cloud reaches as far as $\max_x u \cdot x$, which
# is PointNet's simplest possible feature. How much of that reach is lost by each selection?

# %% tags=["nbval-ignore-output"]
furniture = [item for item in load_dataset("furniture") if item.split == "train"][::8]
whole = [normalize(distinct_points(item.load().vertices)) for item in furniture]
u = Rotation.random(200, rng=0).apply([0, 0, 1]).T

print(f"Mean reach lost, in % of the radius, on {len(whole)} objects of furniture")
for method in ROWS[1:5]:
    selected = METHODS[method].with_settings().represent.fit_transform(whole)
    lost = [(a @ u).max(axis=0) - (b @ u).max(axis=0) for a, b in zip(whole, selected, strict=True)]
    print(f"{method:20} {100 * np.mean(lost):5.2f}")

# %% [markdown]
# Voxels and α-shapes lose almost nothing. The curvature selections lose far more: they can drop a
# whole part, as they dropped most of the chair's seat in the picture above. Plain `pointnet`,
# meanwhile, gains little from its extra points, and where a mesh has more than 1,024 its random cut
# can lose a corner too.
#
# The thesis's short epochs suggest that its α-shape rows kept far fewer points than ours do, which
# may be why they scored lower. It does not give its settings, so we cannot check. Our own epochs
# shrink less than the clouds, because the dense layers and the optimiser cost the same for any cloud.
#
# ### Where the mistakes are
#
# In a confusion matrix, each row is a true class and each column a prediction, so every count off
# the diagonal is a mistake.

# %% mystnb={"image": {"alt": "Eight confusion matrices. The largest errors lie between desk and table, and between dresser and night stand."}}
plots.plot_confusions({method: tables.confusion(recorded[method]) for method in ROWS}, CAPTION)
plt.show()

# %% [markdown]
# Desks are taken for tables, and night stands for dressers. People disagree about these too:
# ModelNet10 holds eight pairs of identical files under different labels, all within those two
# pairs of classes. And a night stand is often just a small dresser, while every cloud is scaled
# to the same size. Let us see what is left if we forgive those two confusions.

# %%
TWINS = {"desk": "table", "night_stand": "dresser"}


def forgiving_f1(record):
    merged = [[TWINS.get(label, label) for label in labels] for labels in outcomes(record)]
    return score(*merged)["macro_f1"]


print(CAPTION)
summary[["macro F1"]].assign(
    **{
        "with twins merged": [forgiving_f1(record) for record in recorded.values()],
        "weighted F1": [record["scores"]["weighted_f1"] for record in recorded.values()],
    }
)

# %% [markdown]
# Those two confusions account for much of what PointNet misses. The averaging matters as much:
# weighted by class size, `pointnet` and `feature-matrix-xyz` both pass the thesis's figures, which
# they miss as macro F1. The macro mean is pulled down by the small classes (bathtub, desk, dresser
# and night stand), and the thesis may well have averaged the other way.
#
# The thesis blames its errors on meshes with few vertices. We can check that, by splitting the
# test objects into four equal groups by their number of distinct vertices.

# %%
right = pd.DataFrame(
    {
        method: pd.Series(r["predictions"]) == pd.Series(r["labels"])
        for method, r in recorded.items()
    }
)
groups = pd.qcut(vertices["distinct"][right.index], 4, precision=0).rename("distinct vertices")
print("Accuracy.", CAPTION, sep="\n")
right.groupby(groups, observed=True).mean().T

# %% [markdown]
# The thesis is right in direction: every method does worse on the sparsest quarter than on the
# densest. The gap is widest for the curvature selections, since a curvature cannot be estimated
# from a handful of far-apart corners. (The groups also differ in their mix of classes.)
#
# ### Why the feature matrix struggles
#
# The book's chair has vertices all along its legs. A typical CAD model does not: a straight leg
# needs vertices only at its ends, and a flat board only at its corners. Here is the feature
# matrix of a plain box, from its vertices and from points sampled on its surface.

# %%
corners = np.array([[x, y, z] for x in (0, 2) for y in (0, 1) for z in (0, 1)])
box = Shape(corners, ConvexHull(corners).simplices)
clouds = {"vertices": box.vertices, "surface": sample_surface(box, 2048, seed=0)}
features = FeatureMatrix(n_levels=5, radius=0.2)
pd.concat(
    {
        name: pd.DataFrame(features.transform_one(c), columns=["N", "S"])
        for name, c in clouds.items()
    },
    axis=1,
)

# %% [markdown]
# By its vertices, a box is four legs, then nothing, then four legs. The matrix describes how the
# object was modelled as much as what shape it has. The validation runs show the way out that the
# data prefer: a few thick slices, and a large α.

# %%
trials = read_trials(RESULTS / "validation.jsonl")
tried = [t for t in trials if t["method"] == "feature-matrix"]
print("Macro F1 at the best weights.", tables.caption(*tried), sep="\n")
tables.trials_table(tried).groupby(["n_levels", "radius"])[["macro F1"]].max()

# %% [markdown]
# At a radius that large, each slice's α-shape is close to its convex hull, and $N$ says only
# whether the slice is empty. The count of legs, which made the idea attractive, plays no part.
#
# `feature-matrix-xyz` has a further limit. Its extra columns say how far an outline moves along $x$ and
# $y$, but not how large the outline is. The improvement below, which is not in the thesis, records
# $N$ and $S$ along all three axes as well.

# %%
print(CAPTION)
tables.results_table({m: everything[m] for m in ["feature-matrix-xyz", "feature-matrix-3-axes"]})

# %% [markdown]
# ### Learning curves and settings
#
# The recorded runs train on all of their training objects, so these curves have no dashed lines.
# The loss levels off above 0 because label smoothing discourages the networks from being certain.

# %% mystnb={"image": {"alt": "Training loss and accuracy of the five networks over thirty epochs; the curvature selections learn most slowly."}}
plots.plot_learning_curves({method: recorded[method]["curve"] for method in ROWS[:5]}, CAPTION)
plt.show()

# %% [markdown]
# These are the frozen settings, and the thresholds that the curvature selections learned. All
# five networks share the first row's way of training. The validation runs behind these choices
# are in `trials`.

# %% tags=["hide-input"]
for method, record in recorded.items():
    chosen = record["settings"] | {k: round(v, 2) for k, v in record["learned"].items()}
    if method != "pointnet":
        chosen = {k: v for k, v in chosen.items() if k not in recorded["pointnet"]["settings"]}
    line = f"{method}: " + ", ".join(f"{name}={value!r}" for name, value in chosen.items())
    print(textwrap.fill(line, 88, subsequent_indent="    "))

# %% [markdown]
# ## Sampling the surface: the poster, and the official split
#
# The UCSB poster keeps the faces, and samples 1,024 points evenly from each surface. Its PointNet
# is tiny, with two layers of 32 units on each side of the maximum, and it trains on 1,000 clouds
# of each class. We score it on ModelNet10's own test set, beside the full PointNet under the
# `official` protocol, which samples the surface too.

# %%
poster = read_record(RESULTS / "poster" / "poster.json")
official = read_record(RESULTS / "official" / "pointnet.json")

accuracies = pd.DataFrame(
    {
        "the poster reports": pd.Series(published.POSTER_CLASS_ACCURACY),
        "its network, our run": tables.class_accuracies(poster),
        "full PointNet": tables.class_accuracies(official),
    }
)
accuracies.loc["mean of the classes"] = accuracies.mean()
overall = [record["scores"]["accuracy"] for record in (poster, official)]
accuracies.loc["all objects"] = [published.POSTER_ACCURACY, *overall]
print("Accuracy in percent.", tables.caption(poster), tables.caption(official), sep="\n")
(100 * accuracies).round(1)

# %% mystnb={"image": {"alt": "Confusion matrices of the poster's network and the full PointNet on the official test set."}}
both = {"the poster's network": poster, "full PointNet": official}
title = f"{tables.describe_data(poster)}, the official test set, full budget"
plots.plot_confusions({name: tables.confusion(record) for name, record in both.items()}, title)
plt.show()

# %% [markdown]
# Even the tiny network does well, and our run beats the poster's figures overall, most
# clearly on bathtubs. Tables are its weak spot: it calls many of them desks. The poster does not say how it
# scaled its clouds or chose its test set, and its own per-class figures do not average to its
# headline, so the comparison is a loose one. The full PointNet, with over a thousand times the
# weights, gains most on those same look-alike classes. Neither score can be set beside Table 8.1,
# whose test objects are different ones.
#
# ## What to take away
#
# - Geometry can discard most of a mesh's vertices at no cost in accuracy, and so save training
#   time. Keeping the outline is safe; keeping only the curved points is not.
# - The feature matrix is quick and easy to read, and the shape derivative improves it. But on
#   vertices alone it stays well behind a network.
# - A score needs its protocol, its way of averaging and its interval. On about a thousand test
#   objects, a difference of a hundredth or two is luck.
#
# ## Exercises
#
# ```{exercise} Easy: a lazy classifier
# :label: lazy-classifier
# A test set has $k$ classes, and a share $p$ of its objects are chairs. What are the accuracy and
# the macro F1 of a classifier that always says "chair"?
# ```
#
# ```{solution} lazy-classifier
# :class: dropdown
# Its accuracy is $p$. Of $n$ objects, $|T| = pn$ are chairs and $|P| = n$ are called so, which
# gives $F_\text{chair} = 2p / (1 + p)$. Every other class has $F_c = 0$, so the macro F1 is
# $2p / (k(1 + p))$. For $p = 0.2$ and $k = 10$, that is $1/30$.
# ```
#
# ```{exercise} Medium: how large a test set?
# :label: test-set-size
# A classifier is right with probability $0.9$, independently for each object. About how many test
# objects do you need for a 95% interval of $\pm 0.01$ on its accuracy?
# ```
#
# ```{solution} test-set-size
# :class: dropdown
# The accuracy on $n$ objects has standard deviation $\sqrt{0.9 \cdot 0.1 / n}$, and the interval
# reaches $1.96$ of those to either side. So $n = 1.96^2 \cdot 0.09 / 0.01^2 \approx 3{,}500$,
# nearly four times the size of ModelNet10's test set.
# ```
#
# ```{exercise} Open-ended: is it the geometry?
# :label: random-control
# The curvature selections both *choose* points and *thin* them. Design a control that separates
# the two effects, [add it as a method](../book/running.md), and run it on validation objects.
# ```
#
# ```{solution} random-control
# :class: dropdown
# Write a subclass of `CurveCurvatureSelection` whose `transform_one` returns as many points as
# `select` finds, but drawn at random from the cloud with a fixed seed. Give it the same settings
# and the same classifier, and run both with `validate=True` for a few seeds. Compare them with
# `tables.differences`. If the random points do as well, curvature has not found the points that
# the network needs.
# ```
#
# ## Further reading
#
# Chapter 8 of the thesis gives the original experiments, and Qi, Su, Mo and Guibas (2017) the
# network. Both are in the [bibliography](../book/bibliography.md).
