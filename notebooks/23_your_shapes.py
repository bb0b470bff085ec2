# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["remove-cell"]
# ---
# numbering:
#   enumerator: 23.%s
#   equation: false
# ---

# %% [markdown]
# # Your own shapes
#
# Every object so far came from a tidy collection. Now you have a file of your own: a chair that you
# modelled, or scanned with a phone. It may be measured in millimetres, lie on its back, and hold a
# million points. What does it take to classify that, and how do you teach the computer classes that
# have nothing to do with furniture?
#
# **You need** [meshes and clouds](01_shapes.ipynb), and the
# [geometric classifier](20_geometry_alone.ipynb) with its
# [calibrated probabilities](20_geometry_alone.ipynb#def-calibration). **You will learn** to
# classify files, to train a model on a folder, to tell when not to trust it, and to add a method of
# your own. **It takes** about forty minutes to read, and half a minute to run.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports and style
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import trimesh
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from geoclass import FeatureMatrix, load_dataset, read_shape
from geoclass.data.furniture.catalog import make_furniture, running_chair
from geoclass.data.thinning import cloud_of
from geoclass.exercises import Case, check
from geoclass.experiments.fitting import train_model
from geoclass.experiments.methods import METHODS, Method
from geoclass.experiments.model_file import load_model, save_model
from geoclass.experiments.poses import POSES
from geoclass.experiments.records import book_results
from geoclass.experiments.reports import model_text, percent
from geoclass.plots.display import show
from geoclass.plots.interactive import slider
from geoclass.plots.shapes import plot_clouds, plot_meshes
from geoclass.plots.style import COLORS, use_style
from geoclass.plots.traces import dots
from geoclass.plots.verdicts import plot_verdicts

use_style()

# %% [markdown]
# ## Classifying a file
#
# We need some files, and a place to keep them until the end of the chapter. The library trimesh
# will play the part of your modelling program. It saves our chair as a mesh, and again as a scanner
# might: a bare cloud of 100,000 points, in other units, with $y$ pointing up and facing sideways.

# %%
workspace = tempfile.TemporaryDirectory()
folder = Path(workspace.name)

chair = running_chair()
mesh = trimesh.Trimesh(chair.vertices, chair.faces, process=False)
mesh.export(folder / "chair.obj")
points, _ = trimesh.sample.sample_surface(mesh, 100_000, seed=0)
trimesh.PointCloud(1000 * points[:, [1, 2, 0]] + 500).export(folder / "scan.ply")
print(sorted(file.name for file in folder.iterdir()))

# %% [markdown]
# The commands of this chapter are meant for a terminal. The function `terminal`, in the folded
# cell, runs one in our folder and shows what it prints. geoclass comes with a model that was
# trained on ModelNet10, and so has never seen our chair. It takes OFF, OBJ, PLY, STL and GLB files,
# [tables of points](../book/data.md#point-tables) in XYZ, CSV or TXT files, and NumPy's NPY arrays.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# A terminal for the notebook
def terminal(command):
    words = [sys.executable, "-m", *shlex.split(command)]
    settings = os.environ | {"TQDM_DISABLE": "1", "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(words, cwd=folder, env=settings, capture_output=True, encoding="utf-8")
    print(done.stdout + done.stderr, end="")


# %%
terminal("geoclass classify chair.obj scan.ply")

# %% [markdown]
# Add `--json verdicts.json` to keep every probability, or `--picture verdicts.png` for a figure
# like the next one. In Python, the same takes two lines.

# %%
model = load_model()
verdicts = {name: model.classify(read_shape(folder / name)) for name in ("chair.obj", "scan.ply")}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the two verdicts
show(
    plot_verdicts(verdicts),
    "Two very different files, as the model sees them: scaled, thinned to 2,048 points, and stood "
    "upright. It can only choose among the ten classes of ModelNet10.",
    "Two nearly identical chairs of dots, each above three bars of which the first, chair, is full.",
)

# %% [markdown]
# Normalising has disposed of the units and the offset. The pose is harder. Programs disagree on
# whether $y$ or $z$ is up, and while all of ModelNet10's chairs face one way, yours may face any of
# four. That makes eight poses, and the model simply tries them all. In each it measures the
# distance to the nearest training shape, and it keeps the pose where that is least. Here is the
# search by hand: `cloud_of` thins the scan, and `evidence` scores it in every pose. Would you
# expect a fallen chair to look like *nothing*, or like something else?

# %%
cloud = cloud_of(read_shape(folder / "scan.ply"), 2048)
scores, familiarity = model.evidence(cloud, POSES)  # Familiarity is minus that distance.
best = POSES[familiarity.argmax()]
print(best, best == verdicts["scan.ply"].pose)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the eight poses
titles = [
    f"{pose.up} up, {pose.degrees}°{' (kept)' * (pose == best)}\n"
    f"{model.classes[row.argmax()]}, distance {-nearness:.2f}"
    for pose, row, nearness in zip(POSES, scores, familiarity, strict=True)
]
figure = plot_clouds([cloud[:1000] @ pose.matrix.T for pose in POSES], titles, columns=4)
figure.set_size_inches(9, 5.4)
show(
    figure,
    "The scan in its eight poses, with the class that scores highest in each and the distance to "
    "the nearest training shape. The top row takes the wrong axis for up.",
    "Eight clouds of one chair. Four lie on their sides, and four stand, facing different ways.",
)

# %% [markdown]
# A classifier always names a class, even for a chair that has fallen over, which is why we go by
# the distance. Even so, eight tries are eight chances to be fooled. So the probabilities are
# calibrated for the *whole procedure*: some objects are *held out* of training, put in random poses
# and searched in the same way. If you know which axis is up, say `--up y` or `--up z`, and you
# remove four of those chances.
#
# The model carries its own report. Its three rows of scores are for objects whose pose is given,
# whose facing is unknown, and whose upward axis is unknown too. The last column is the average gap
# between the confidence that the model states and the accuracy that it achieves.

# %%
print(model_text(model))

# %% [markdown]
# ## When not to trust it
#
# Probabilities add up to 1, so a doughnut too must be shared out among bathtubs and toilets. The
# distance helps again. The model remembers how far each of its held-out objects was from the
# training shapes.
#
# ```{prf:definition} Typicality
# :label: def-typicality
# If $k$ of the $n$ held-out objects are at least as far from the training shapes as a new shape is,
# then the new shape's **typicality** is $(k + 1)/(n + 1)$.
# ```
#
# At 0.05 or below the model warns you. How often will it warn about an honest piece of furniture?
#
# ```{prf:proposition} False alarms are rare
# :label: prop-false-alarms
# Fix a model, and draw the $n$ held-out objects and one new object independently from the same
# population. For every $a$ between 0 and 1, the new object's typicality is at most $a$ with a
# probability of at most $a$.
# ```
#
# ```{prf:proof}
# Give each of the $n + 1$ objects a rank: the number of objects, itself included, whose distance is
# at least its own. The new object's typicality is its rank divided by $n + 1$. At most $a(n + 1)$
# objects have a rank of $a(n + 1)$ or less, because the nearest of them counts them all in its
# rank. All $n + 1$ objects were drawn alike, so each has the same probability of being one of
# those, and that probability is at most $a(n + 1)/(n + 1) = a$. $\blacksquare$
# ```
#
# For us this holds only roughly, since the model is fitted once more, to all its objects, after the
# distances are taken. Notice also what is *not* promised: that every strange shape raises the
# alarm. Which of these four do you think will slip through?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: four awkward shapes
solids = {
    "a ball": trimesh.creation.icosphere(),
    "a doughnut": trimesh.creation.torus(2, 0.8),
    "a plain box": trimesh.creation.box([2, 1, 1.5]),
}
awkward = {name: trimesh.sample.sample_surface(s, 2048, seed=0)[0] for name, s in solids.items()}
awkward["a sofa's vertices"] = make_furniture("sofa", 2).vertices
show(
    plot_verdicts({name: model.classify(points) for name, points in awkward.items()}),
    "Shapes that the model was not made for. Grey bars mean that the verdict comes with a warning.",
    "Clouds of a ball, a doughnut, a box and a sofa's corners, each above three bars.",
)

# %% [markdown]
# The doughnut makes a confident bathtub, and only the warning gives it away. The box gets through,
# and fairly so: plenty of dressers are little more than boxes. The last cloud is a trap that is
# easy to fall into. A mesh saved without its faces is only its corners, and looks nothing like the
# evenly covered surfaces that the model learned from.
#
# The next figure measures such mishaps on ModelNet10's validation objects, with a model trained
# without them. Where a dot lies well to the right of its bar, the model is overconfident.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: imperfect files
files = pd.read_csv(book_results() / "files.csv", index_col="form", encoding="utf-8")
figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6), sharey=True, width_ratios=[2, 1])
left.barh(files.index, files["accuracy"], color=COLORS["sky"], label="accuracy")
left.plot(files["confidence"], files.index, "o", color=COLORS["black"], label="mean confidence")
left.set(xlim=(0, 1), xlabel="accuracy and confidence")
left.invert_yaxis()
right.barh(files.index, files["unfamiliar"], color=COLORS["orange"])
right.set(xlim=(0, 1), xticks=[0, 0.5, 1], xlabel="share with a warning")
figure.legend(loc="outside upper center", ncols=2)
show(
    figure,
    f"The same {files['objects'].iloc[0]} validation objects of ModelNet10 in eight forms, each in "
    "a random pose. Noise is a standard deviation, as a share of the object's radius.",
    "Bars of accuracy with dots of confidence, beside bars of the share of warnings.",
)

# %% [markdown]
# The accuracy survives noise, a few stray points and a cloud of half the usual size. A file of bare
# vertices costs it dearly, but nearly always sets off the warning. The treacherous case is a slight
# tilt, which lowers the accuracy and usually goes unannounced. All these files were made from CAD
# models. A real scan also lacks its underside and includes some floor, which you should crop away.
#
# None of the eight poses undoes a tilt. Slide to see how much our chair can bear. For objects that
# may lie at any angle, train with the method `geometric-aligned` of
# [Chapter 21](21_rotations.ipynb).

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: tilting the chair
steps = {}
for degrees in range(0, 50, 5):
    tilted = Rotation.from_euler("y", degrees, degrees=True).apply(cloud_of(chair, 2048))
    verdict = model.classify(tilted)
    doubt = ", with a warning" * verdict.unfamiliar
    chance = percent(verdict.probabilities[verdict.label])
    steps[f"{degrees}°: {verdict.label} {chance}{doubt}"] = [
        dots(tilted[:700], "vermilion" if verdict.unfamiliar else "blue", size=3)
    ]
show(
    slider(steps),
    "The verdict on a leaning chair. Slide to tilt it further.",
    "A chair of dots that leans to one side as the slider moves.",
)

# %% [markdown]
# ## Training on a folder
#
# To teach new classes, make a folder for each, and fill it with meshes or clouds. We shall make
# crockery, as a potter does, by spinning a profile about the $z$ axis. Each profile is a list of
# (radius, height) pairs, which we disturb at random for every pot.

# %%
PROFILES = {
    "bottle": [(0, 0), (3, 0), (3, 8), (1, 11), (1, 14)],
    "bowl": [(0, 0), (3, 0), (6, 2), (7, 5)],
    "goblet": [(3, 0), (0.4, 0.5), (0.4, 5), (3, 7), (3, 11)],
    "vase": [(0, 0), (2.5, 0), (4, 5), (1.8, 10), (2.8, 13)],
}
rng = np.random.default_rng(0)


def throw_pot(label):
    profile = np.array(PROFILES[label], dtype=float)
    profile[:, 0] *= rng.lognormal(0, 0.25, len(profile))
    profile[:, 1] *= rng.lognormal(0, 0.2)
    return trimesh.creation.revolve(profile, sections=24)


for label in PROFILES:
    (folder / "crockery" / label).mkdir(parents=True, exist_ok=True)
    for i in range(25):
        throw_pot(label).export(folder / "crockery" / label / f"{label}_{i}.stl")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: some of the pots
crockery = load_dataset(folder / "crockery")
some = [crockery[f"{label}_{i}"] for i in range(2) for label in PROFILES]
figure = plot_meshes([item.load() for item in some], [item.label for item in some], columns=4)
figure.set_size_inches(7.5, 4)
show(
    figure,
    "Two pots of each class, read back from their files.",
    "Two rows of shaded pots: a bottle, a bowl, a goblet and a vase in each.",
)

# %% [markdown]
# One command fits the geometric classifier to the folder, and another tries it on a new pot, and
# on our chair.

# %% tags=["nbval-ignore-output"]
terminal("geoclass train crockery --out crockery.model --overwrite")
throw_pot("goblet").export(folder / "mystery.glb")
terminal("geoclass classify mystery.glb chair.obj --model crockery.model --top 2")

# %% [markdown]
# The new pot is recognised, and the chair, which is no pot at all, comes with a warning.
#
# The first command set a fifth of each class aside, fitted to the rest, and used that fifth to
# calibrate and to score. Then it fitted again, to everything. With so few objects the interval is
# wide, and the probabilities stop short of certainty. If your class folders have `train` and `test`
# subfolders, the scores are those of the test objects, which are never trained on. Training does
# not guess which way is up, so add `--up y` if your files need it, as Blender's OBJ files do.
#
# The model is one small file, which you can send to a friend. Many programs save models with
# Python's `pickle`, and opening such a file can run any code that its author chose. Ours is a zip
# of settings and arrays of numbers, and opening it runs no code from it.
#
# ## Adding a method
#
# `--method` takes any row of the book's table of methods. A row is a title, a way to represent a
# cloud, and a scikit-learn classifier, so you can add one in a line or two. Let us feed the
# [feature matrix](13_feature_matrix.ipynb#def-feature-matrix) to a logistic regression, which is a
# [softmax](02_networks.ipynb#def-softmax) with no hidden layer. Our pots all stand upright and have
# no front, so we switch off the search for a pose (on the command line, `--no-turns`).

# %% tags=["nbval-ignore-output"]
METHODS["slices"] = Method(
    "Feature matrix + logistic regression",
    FeatureMatrix(n_levels=8, radius=2.0),
    make_pipeline(StandardScaler(), LogisticRegression()),
)
mine = train_model(load_dataset(folder / "crockery"), "slices", turns=False, n_jobs=1)
print(model_text(mine))
save_model(mine, folder / "slices.model", overwrite=True)
terminal("geoclass classify mystery.glb --model slices.model --top 2")

# %% [markdown]
# The row lasts as long as this notebook runs, but the saved model works anywhere. To keep the row,
# write it into `geoclass/experiments/methods.py`. Then `geoclass reproduce --only slices
# --validate` sets it the same task as the book's own methods. The
# [manual](../book/classifying.md) explains how to store steps that you have written yourself.
#
# The [last chapter](99_experiments.ipynb) compares those methods on ModelNet10. Before we go, we
# tidy up. To keep the files and play with them, skip this cell, and look in `folder`.

# %%
workspace.cleanup()

# %% [markdown]
# ## What to take away
#
# - `geoclass classify` takes files in any units, and finds the pose by trying eight.
# - A probability is calibrated for one procedure on one population. It says little about a shape
#   from elsewhere, or a file that was made differently.
# - Comparing a distance with those of held-out objects gives a warning with few false alarms. Its
#   silence proves nothing.
# - `geoclass train` needs only a folder for each class, and a method is one row of a table.
#
# ## Exercises
#
# ```{exercise} Easy: the poses that we leave out
# :label: ex-all-poses
# An object's edges are parallel to the axes, but you know nothing else of its pose. In how many
# ways can it have been rotated? Name one that `classify` does not try, and give a reason, other
# than time, for not trying them all.
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-all-poses
# :class: dropdown
# Its top can point in six directions, $\pm x$, $\pm y$ or $\pm z$, and its front then in four, so
# there are 24 poses. We try the eight whose top points to $+y$ or $+z$, and leave out, for example,
# all that are upside down. Files rarely come that way, and each further pose is a further chance
# for the object to resemble a training shape of the wrong class: an upturned table is a passable
# four-poster bed.
# ```

# %% [markdown]
# ```{exercise} Easy: standing a file up
# :label: ex-stand-up
# Complete `stand_up`, which rotates a cloud about the $x$ axis so that what pointed along $y$ now
# points along $z$.
# ```


# %% tags=["exercise"]
def stand_up(points):
    """Return the (n, 3) y-up points as (n, 3) z-up points."""
    raise NotImplementedError


stand_cases = [
    Case((np.array([[0.0, 1, 0]]),), [[0, 0, 1]], "The old y axis must become the z axis."),
    Case((np.array([[1.0, 0, 0]]),), [[1, 0, 0]], "A rotation about x leaves that axis alone."),
    Case(
        (np.eye(3),),
        1.0,
        "A rotation has determinant 1. Merely swapping two columns makes a mirror image.",
        measure=np.linalg.det,
    ),
]
check(stand_up, stand_cases)

# %% [markdown] tags=["solution"]
# ```{solution} ex-stand-up
# :class: dropdown
# A quarter turn that carries the $y$ axis to the $z$ axis carries the $z$ axis on to $-y$. So
# $(x, y, z)$ goes to $(x, -z, y)$. Without the minus sign, every left shoe would become a right one.
# ```


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Solution: click to show the code
def stand_up_solution(points):
    x, y, z = points.T
    return np.column_stack([x, -z, y])


check(stand_up_solution, stand_cases)

# %% [markdown]
# ```{exercise} Medium: thinning by lottery
# :label: ex-lottery
# Scanners list points in the order in which they met them, so the first 2,048 may all lie on one
# leg. Instead, geoclass computes a random-looking *ticket* from each point's coordinates, different
# for different points, and keeps the $m$ distinct points with the lowest tickets. Call the result
# $L(S)$. Show that $L(S \cup T) = L(L(S) \cup T)$, and explain how this would let you thin a file
# that is too large for memory.
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-lottery
# :class: dropdown
# A point of $S$ that is not in $L(S)$ has $m$ points of $S$ with lower tickets, so it is not in
# $L(S \cup T)$ either. Hence $L(S \cup T) \subset L(S) \cup T \subset S \cup T$. Removing losers
# from a lottery does not change its winners, so $L(L(S) \cup T) = L(S \cup T)$.
#
# Now read the file a piece at a time, and after each piece keep only the $m$ winners so far. By
# induction you end with the winners of the whole file, in whatever order it was written. (Our
# tickets come from normalised coordinates, so earlier passes would have to find the centre and the
# radius.)
# ```

# %% [markdown]
# ```{exercise} Medium: sweeping up stray points
# :label: ex-strays
# One stray point can stretch a scan's bounding box, so geoclass sweeps such points away. Call a
# point's *reach* the distance to its $k$-th nearest *other* point. Complete `sweep`, which keeps,
# in order, the points whose reach is at most `factor` times the median reach.
# `KDTree(points).query` finds neighbours.
# ```


# %% tags=["exercise"]
def sweep(points, k, factor):
    """Return those of the (n, d) points that are not strays."""
    raise NotImplementedError


row = np.array([[0.0], [1], [2], [3], [4], [50], [51]])
sweep_cases = [
    Case((row[:6], 1, 3), row[:5], "A point's nearest neighbour in the tree is itself."),
    Case((row, 1, 3), row, "With k = 1, two strays keep each other company."),
    Case((row, 2, 5), row[:5], "Use the k-th neighbour, and the median rather than the mean."),
    Case((row / 1000, 2, 3), row[:5] / 1000, "The result must not depend on the units."),
]
check(sweep, sweep_cases)

# %% [markdown] tags=["solution"]
# ```{solution} ex-strays
# :class: dropdown
# Ask for $k + 1$ neighbours, since the first is the point itself, and take the last distance. The
# median is the right yardstick because the strays cannot drag it upwards, as they would the mean.
# ```


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Solution: click to show the code
def sweep_solution(points, k, factor):
    reach = KDTree(points).query(points, k + 1)[0][:, -1]
    return points[reach <= factor * np.median(reach)]


check(sweep_solution, sweep_cases)

# %% [markdown]
# ```{exercise} Hard: how many objects does a warning need?
# :label: ex-warning-size
# Assume the setting of {prf:ref}`prop-false-alarms`, and that no two distances are ever equal. Find
# the exact probability that the typicality is at most 0.05. How many held-out objects are needed
# before the model can warn at all? You classify 100 honest files: how many warnings do you expect,
# and are the warnings independent?
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-warning-size
# :class: dropdown
# Without ties the ranks are $1, \dots, n + 1$, each once, and by symmetry the new object's is
# equally likely to be any of them. It must be at most $(n + 1)/20$, which has the probability
# $\lfloor (n + 1)/20 \rfloor / (n + 1)$. That is zero until $n = 19$, so a folder needs about 95
# objects. Expectations add, so 100 files raise 100 times this many warnings on average: five at
# most. They are not independent, because all are compared with the same held-out objects. For
# $n = 19$, two given files both raise the alarm if they are the farthest two of 21 objects, with
# the probability $2/(21 \cdot 20) = 1/210$, and not $1/400$.
# ```

# %% [markdown]
# ```{exercise} Open-ended: a collection of your own
# :label: ex-own-collection
# Gather or generate three classes of shapes that interest you, with thirty or more in each. Train
# two methods on them. Then find a file that one of the models gets wrong, confidently and without a
# warning, and explain why.
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-own-collection
# :class: dropdown
# Put some objects in `test` subfolders before you begin, and compare the methods on a copy of the
# folder without them. Keep near-copies of one object on the same side, or the scores will flatter
# you. Make all classes in the same way: if only one of them was scanned, the model may learn to
# recognise your scanner. To hunt for a failure, think what the model cannot see. Normalising hides
# size, so an egg cup is a goblet, and 2,048 points hide fine detail. Look at `--picture` first, to
# see whether the pose was to blame.
# ```

# %% [markdown]
# ## Further reading
#
# - The manual's pages on [classifying and training](../book/classifying.md), which gives the
#   shipped model's origin and terms of use, and on [files and folders](../book/data.md).
# - Typicality is a *conformal p-value*. Angelopoulos and Bates (2021), *A Gentle Introduction to
#   Conformal Prediction and Distribution-Free Uncertainty Quantification*, take the idea much
#   further.
