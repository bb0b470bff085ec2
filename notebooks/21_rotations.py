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
#   enumerator: 21.%s
#   equation: false
# ---

# %% [markdown]
# # Objects that do not stand straight
#
# Tip a van-load of furniture down a hillside, and you could still name every piece at the bottom.
# Most of our classifiers could not. They have been spoiled by data in which someone has already
# stood each object on its feet and turned it to face the front. The thesis calls this the greatest
# limitation of its level sets, and suggests a cure for future work: find the right direction,
# perhaps from symmetry. In this chapter we build that cure, under a strict condition. Even the
# training objects will be lying at random, so that the method has no example of standing properly,
# and only a few rules of thumb to go on.
#
# **You need** [normals and the covariance matrix](11_surfaces.ipynb), and
# [kernels](20_geometry_alone.ipynb#def-kernel) and the geometric classifier of the last chapter.
# **You will learn** to find an object's own axes, to settle which way is up, and to build a kernel
# that ignores the pose. **It takes** about an hour and a half to read, and under a minute to run.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports and style

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from geoclass import load_dataset
from geoclass.data.furniture.catalog import running_chair
from geoclass.data.sampling import sample_surface
from geoclass.exercises import Case, check
from geoclass.experiments import tables
from geoclass.experiments.captioned import Captioned
from geoclass.experiments.poses import rotate
from geoclass.experiments.practice import practice_clouds
from geoclass.experiments.records import book_results, outcomes, read_record, read_records
from geoclass.experiments.repeats import estimate
from geoclass.features.poses import SHUFFLES, pose_descriptor, summed_kernel
from geoclass.features.upright import Upright, turned
from geoclass.geometry.frames import centred, find_frame, votes
from geoclass.geometry.planes import local_planes
from geoclass.geometry.rotations import CUBE, frame_angles, rotation_between
from geoclass.geometry.standing import standing_scores
from geoclass.geometry.symmetry import mirror_errors, principal_axes
from geoclass.models.geometric import GeometricClassifier
from geoclass.plots.display import show
from geoclass.plots.interactive import slider
from geoclass.plots.shapes import plot_meshes
from geoclass.plots.style import COLORS, use_style
from geoclass.plots.traces import curve, dots

use_style()

# %% [markdown]
# We load the practice objects twice. The `rotated` protocol gives the same points as `official`,
# but turns each object by a rotation of its own, chosen uniformly at random. Comparing the two
# copies tells us the rotation that would put each object back. We keep that `truth` for marking our
# answers, and never let a method see it.

# %%
dataset = load_dataset()
training, validation = practice_clouds(dataset, "rotated")
_, straight = practice_clouds(dataset, "official")
truth = np.array(list(map(rotation_between, validation.clouds, straight.clouds)))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the objects as they fell
shown = np.unique(validation.labels, return_index=True)[1][:10]


def gallery(shapes, titles, columns, height):
    figure = plot_meshes(shapes, titles, columns)
    figure.set_size_inches(8.6, height)
    return figure


fallen = [rotate(validation.items[i].load(), truth[i].T) for i in shown]
show(
    gallery(fallen, [""] * len(shown), columns=5, height=3.5),
    f"Objects of {dataset.name} under the rotated protocol, one of each class. How many can you "
    "name? Notice whether you turn them upright in your mind first.",
    "Pieces of furniture tumbled at random angles.",
)

# %% [markdown]
# ## Three ways to cope
#
# We could **train with rotations**: show a network each object at a fresh angle every time, and
# hope that it learns to disregard the angle. We could use an **invariant descriptor**, which no
# rotation changes, like the [radial profile](07_two_questions.ipynb) or the descriptor of the
# [next chapter](22_whole_shape.ipynb). Or we could **stand the object up**, and then use any
# method that we already have. The third way is ours, and it forgets nothing about the shape.
#
# A *rotation* is a $3 \times 3$ matrix $R$ whose rows are perpendicular unit vectors, in
# right-handed order: $R^\top R = I$ and $\det R = 1$. The coordinates of $Rx$ say how far $x$ lies
# along each row. So choosing a rotation is the same as choosing three axes, a **frame**, for the
# object. We write $RS$ for the turned cloud, which in NumPy is `S @ R.T`.
#
# The axes must belong to the object, and turn when it turns. That is all it takes.
#
# ```{prf:proposition} Standing up gives invariance
# :label: prop-standing-invariance
# Suppose that a rule gives each cloud $S$ a frame $R(S)$, and that $R(QS) = R(S)\,Q^\top$ for every
# rotation $Q$. Then, whatever the classifier $f$, the answer $f\bigl(R(S)\,S\bigr)$ does not change
# when $S$ is rotated.
# ```
#
# ```{prf:proof}
# The cloud that $f$ is given is $R(QS)\,QS = R(S)\,Q^\top Q\,S = R(S)\,S$, as before.
# $\blacksquare$
# ```
#
# Invariance alone is cheap, though. To be of use, the rule must also stand *different* chairs
# alike. We split that task in two: first lay the object square to the axes, and then choose among
# the ways of lying square.
#
# ## Mirrors and principal axes
#
# Nearly everything made for a person to use has a left side that mirrors its right, as people do.
#
# ```{prf:definition} Symmetry plane
# :label: def-symmetry-plane
# The **reflection** in the plane through $p$ with unit normal $N$ sends $x$ to
#
# $$x - 2 \, \bigl((x - p) \cdot N\bigr) \, N.$$
#
# The plane is a **symmetry plane**, or *mirror*, of a set $S$ if the reflection carries $S$ onto
# itself. Its **mirror error** for a cloud $S$ is the mean distance from a reflected point to the
# nearest point of $S$.
# ```
#
# A sampled cloud is never exactly symmetric, so even a true mirror has an error about as large as
# the gaps between points. Below we look down on the chair, and swing a vertical plane round it. We
# always put the plane midway between the two extreme points, where a true mirror must be.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: a mirror to swing
chair = centred(sample_surface(running_chair(), 2048, seed=0))
steps = {}
for degrees in [-90, -60, -40, -20, -10, 0, 10, 20, 40, 60, 90]:
    normal, along, _ = Rotation.from_euler("z", -degrees, degrees=True).as_matrix()
    heights = chair @ normal
    middle = (heights.min() + heights.max()) / 2
    image = chair - 2 * np.outer(heights - middle, normal)
    [error] = mirror_errors(chair, [normal], n_probes=len(chair))
    steps[f"{degrees}°: mirror error {error:.3f}"] = [
        dots(image[:700, :2], "vermilion", "its reflection", size=3),
        curve((middle * normal + np.outer([-0.8, 0.8], along))[:, :2], "black", "the plane"),
    ]
show(
    slider(steps, [dots(chair[:700, :2], "sky", "the chair", size=6)], start=3),
    "The chair from above, and its reflection. Slide until they coincide. The error is measured in "
    "three dimensions, in units of the cloud's radius.",
    "A square cloud of dots, a line through it, and a reflected copy that turns as the line does.",
)

# %% [markdown]
# Must we try every plane in this way? Happily not. The covariance matrix $\Sigma$ of a cloud is
# symmetric, so it has three perpendicular eigenvectors, the cloud's **principal axes**. Each one's
# eigenvalue is the cloud's *spread* along it, the mean squared offset from the mean, and we list
# the widest first. (Finding them is *principal component analysis*, or PCA.)
#
# ```{prf:theorem} A mirror's normal is a principal axis
# :label: thm-mirror-axis
# A symmetry plane of a finite set $S$ passes through the mean of $S$, and its normal $N$ is an
# eigenvector of the covariance matrix.
# ```
#
# ```{prf:proof}
# The reflection of the mean is the mean of the reflected points. These are the same points in
# another order, so the mean stays where it is, and must lie on the plane. Take it as the origin.
# The reflection is then the matrix $M = I - 2NN^\top$, with $M^\top = M$ and $M^2 = I$, and
# $\Sigma$ is the average of $xx^\top$. Averaging over the reflected points instead gives
# $\Sigma = M \Sigma M$, and so $M\Sigma = \Sigma M$. Therefore
#
# $$M (\Sigma N) = \Sigma (M N) = -\Sigma N.$$
#
# The only vectors that $M$ reverses are the multiples of $N$, so $\Sigma N$ is one. $\blacksquare$
# ```
#
# Try it on a rhombus with corners $(\pm 3, 0, 0)$ and $\pm(0, 1, 1)$. Its mirrors have normals
# along its two diagonals, where the spreads are $18/4$ and $4/4$, and at right angles to both,
# where the spread is $0$. We hide them by a random rotation, and find them again.

# %%
Q = Rotation.random(rng=0).as_matrix()
rhombus = np.array([[3, 0, 0], [-3, 0, 0], [0, 1, 1], [0, -1, -1]]) @ Q.T

offsets = rhombus - rhombus.mean(axis=0)
spreads, vectors = np.linalg.eigh(offsets.T @ offsets / len(offsets))
ours = vectors.T[::-1]  # As rows, with the widest spread first.
print("spreads:", np.abs(spreads[::-1]).round(6))
print("all three are mirrors:", np.allclose(mirror_errors(rhombus, ours), 0))
print("as in geoclass, signs apart:", np.allclose(np.abs(ours), np.abs(principal_axes(rhombus))))

# %% [markdown]
# It is tempting to stop here and take the principal axes as our frame. But a chair has only one
# mirror, and the theorem says nothing about its other two axes. Seen from the side, along which
# line does a chair spread most?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: principal axes, and the votes of the normals
N, _ = local_planes(chair)
pitches = np.arange(-45, 136)
directions = Rotation.from_euler("x", pitches[:, None], degrees=True).apply([0, 0, 1])
figure, (side, poll) = plt.subplots(1, 2, figsize=(8.6, 3.6), width_ratios=[1, 1.7])
side.scatter(*chair[:, 1:].T, s=2, color=COLORS["sky"], linewidths=0)
poll.plot(pitches, votes(directions @ N.T).mean(axis=1), color=COLORS["blue"])
for name, R, style in [
    ("principal axes", principal_axes(chair), {"color": COLORS["vermilion"], "ls": "--"}),
    ("the frame that we shall find", find_frame(chair), {"color": "black", "lw": 1}),
]:
    for _, y, z in R[np.abs(R[:, 0]) < 0.5]:
        side.plot([-0.8 * y, 0.8 * y], [-0.8 * z, 0.8 * z], **style)
        line = poll.axvline((np.degrees(np.arctan2(-y, z)) + 45) % 180 - 45, **style)
    line.set_label(name)
side.set(xlabel="y", ylabel="z", aspect="equal")
poll.set(xlabel="angle from the vertical (degrees)", ylabel="support", xticks=range(-45, 136, 45))
figure.legend(loc="outside lower center", ncols=2)
show(
    figure,
    "Left: the chair's principal axes lean, because its back is high and behind. Right: the "
    "support that its normals give to each direction in this side view, as defined below.",
    "A chair from the side with a leaning cross and a level one, beside a curve with sharp peaks.",
)

# %% [markdown]
# The axes lean, and by another angle for a chair with a lower back. There is a second trouble. If
# two spreads are equal, as for a square table, *every* direction in their plane is an eigenvector
# ({ref}`ex-square-table`), and the luck of the sample decides which we get.
#
# ## Letting the normals vote
#
# A carpenter would lay a set square against the flat faces. We can do likewise, since the points of
# a flat face all share one normal. Let each normal $N_i$ vote for the directions near it, and call
# the mean vote for a unit vector $a$ its **support**:
#
# $$v(a) = \frac1n \sum_{i=1}^n \exp\Bigl(-\frac{1 - (a \cdot N_i)^2}{w^2}\Bigr).$$
#
# The numerator is $\sin^2$ of the angle between $a$ and $N_i$, so it does not matter which side of
# the surface a normal points to. We take the width $w \approx 0.12$, which is $7°$ in radians. The
# peaks of $v$ are the **dominant normals**. In the figure above, the high one is the seat's, and
# the low one belongs to the sloping back.
#
# To climb a peak, replace $a$ by the sum of the normals that vote for it, each weighted by its vote
# and by $a \cdot N_i$, which turns it to point the same way. If we do that for all three axes of a
# frame, they will no longer be quite perpendicular, so we move to the nearest frame that is. The
# *singular value decomposition* supplies it. Any square matrix can be written as $U D V^\top$,
# where $U$ and $V$ each have perpendicular unit rows, and $D$ is diagonal with no negative entry.
# All the stretching is in $D$, so we just drop it ({ref}`ex-nearest-frame`). Here we start about
# ten degrees out, and let the chair's normals, the rows of `N`, pull us in.

# %%
R = Rotation.from_euler("xyz", [6, -5, 7], degrees=True).as_matrix()
for step in range(31):
    if step in (0, 1, 3, 10, 30):
        print(f"step {step:2}: {frame_angles(R, np.eye(3)):4.1f}° from square")
    cosines = R @ N.T  # One row for each axis, and one column for each normal.
    weights = np.exp(-(1 - cosines**2) / np.radians(7) ** 2) * cosines
    U, _, Vt = np.linalg.svd(weights @ N)
    R = U @ Vt
print(f"and {frame_angles(R, find_frame(chair)):.1f}° from the frame that geoclass finds")

# %% [markdown]
# We end nearly square, though our normals are only estimates. However, climbing finds only
# the nearest peak, so `find_frame` starts from several frames. It builds them from pairs of
# dominant normals and principal axes, the latter for the sake of the mirror. It also gives votes to
# the faces of the [convex hull](08_alpha_shapes.ipynb#def-convex-hull), for the floor is one of
# those, even under a chair with no flat part at all. Of the frames that it reaches, it keeps the
# one whose axes $a_1, a_2, a_3$ have the greatest
#
# $$v(a_1) + v(a_2) + v(a_3) - 0.4 \log(\text{volume of the bounding box})
# - 5 \, (\text{least of the three mirror errors}).$$
#
# The box and the three mirrors are set square to the frame on trial. So nothing in this recipe
# mentions the coordinate axes, and the axes that it finds turn with the object. We shall mark them
# shortly. First there is a harder question.
#
# ## Which way is up?
#
# The frame gives three lines, but no names or arrows for them. Any of a box's six faces can go on
# top, and then any of four to the front. That makes 24 **poses**, one for each rotation $G$ that
# carries a cube onto itself. Which would you choose, if you had never seen a chair?
#
# Physics rules some out. An object topples unless its centre of mass, for which we take the cloud's
# mean, lies above the convex hull of its feet. Habits of manufacture make others unlikely. Our
# **standing score** $s(G)$ adds up five clues. It favours a pose that
#
# 1. has its centre of mass well inside the hull of its feet;
# 2. touches the floor with few of its points, as legs do and a table top would not;
# 3. has no mirror between top and bottom;
# 4. has a mirror between left and right;
# 5. carries its weight at the back, which is a mere convention, to settle which way it faces.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the 24 poses, in order of merit
scores = standing_scores(chair).round(6)
ranking = np.argsort(-scores, kind="stable")
poses = [rotate(running_chair(), CUBE[g]) for g in ranking]
show(
    gallery(poses, [f"{scores[g] - scores.max():.1f}" for g in ranking], columns=8, height=4.2),
    "The chair's 24 poses, best first, with each one's standing score less the best score.",
    "Twenty-four small pictures of a chair: upright, on its back, on its side and upside down.",
)

# %% [markdown]
# The rule gets our chair right. But it is only a rule of thumb: a sofa balances nicely on its back,
# and a bathtub on its rim. You set a sofa upright because you *recognise* it. So we seem to be
# going in a circle, needing the class to find the pose, and the pose to find the class.
#
# ## Recognising an object in all its poses at once
#
# With only 24 poses left, we can afford to try them all. Cut the bounding box into
# $6 \times 6 \times 6$ cells, and note how much surface faces along $x$, $y$ and $z$ in each. Do it
# again with cuts that share the points out equally, and append the box's proportions. Turning the
# object by $G$ carries cells to cells and axes to axes. So it merely *shuffles* this descriptor
# $d$, into a vector that we call $Gd$, and nothing has to be measured again. Each row of `SHUFFLES`
# lists the new order for one of the rotations in `CUBE`, so `d[SHUFFLES]` holds all 24 vectors.

# %%
d = pose_descriptor(chair, N)
measured_again = [pose_descriptor(chair @ G.T, N @ G.T) for G in CUBE]
print(f"{len(d)} numbers; shuffling gives all 24 poses:", np.allclose(d[SHUFFLES], measured_again))

# %% [markdown]
# Now compare two objects with the [Gaussian kernel](20_geometry_alone.ipynb#prop-gaussian-kernel)
# $k(d, e) = \exp(-\gamma \|d - e\|^2)$, where $\gamma > 0$ says how fussy it is. Do so in every
# pose, and add. If some pose makes them alike, that term is large, and we need not know which.
#
# ```{prf:theorem} The summed kernel
# :label: thm-summed-kernel
# The sum $\bar k(d, e) = \sum_G k(Gd, e)$ over the cube's rotations does not change when either
# object is put in another pose, and it is again a [kernel](20_geometry_alone.ipynb#def-kernel).
# ```
#
# ```{prf:proof}
# Let $H$ be one of the 24 rotations. As $G$ runs through them all, so does $GH$: each product
# carries the cube onto itself, and no two are equal, since $H$ can be undone. Hence
# $\bar k(Hd, e) = \bar k(d, e)$. Shuffling two vectors in the same way keeps their distance, so
# $k(Gd, He) = k(H^\top G d, e)$. As $H^\top G$ also runs through all 24,
# $\bar k(d, He) = \bar k(d, e)$. Averaging this over $H$,
#
# $$\bar k(d, e) = \frac1{24} \sum_G \sum_H k(Gd, He),$$
#
# which is symmetric in $d$ and $e$. For any descriptors $d_i$ and numbers $c_i$, the sum
# $\sum_{i,j} c_i c_j \, \bar k(d_i, d_j)$ is therefore $\frac1{24}$ of the same kind of sum for
# $k$, over all the vectors $G d_i$, each with its number $c_i$. As $k$ is a kernel, that is never
# negative. $\blacksquare$
# ```
#
# Here is our chair against a second sample of its surface, which is in pose number 9.

# %%
other = centred(sample_surface(running_chair(), 2048, seed=1)) @ CUBE[9].T
e = pose_descriptor(other, local_planes(other)[0])

k = np.exp(-0.1 * np.sum((d[SHUFFLES] - e) ** 2, axis=1))  # One value for each pose.
print(f"as they lie: {k[0]:.2f}; in the best pose, number {k.argmax()}: {k.max():.2f}")
theirs = summed_kernel(d[None], e[None], gamma=0.1)
print("the sum agrees with geoclass:", np.allclose(k.sum(), theirs, rtol=1e-3))

# %% [markdown]
# That breaks the circle. [Kernel ridge regression](20_geometry_alone.ipynb#def-kernel-ridge) with
# $\bar k$ guesses the class with no pose at all, and the members of that class can then show the
# newcomer how to stand. Nobody has shown *them* how to stand, but in most classes the rule is right
# more often than it is wrong in any one way, so the many can correct the few.
#
# ```{prf:algorithm} Standing objects upright
# :label: alg-upright
# Lay every cloud square in its frame, and take its descriptor $d$ and standing scores $s$. To
# *match* it to a class is to give it the pose $G$ with the greatest
#
# $$s(G) + \log \sum_e k(Gd, e),$$
#
# where $e$ runs over the other training objects of that class, in their present poses. Here $k$
# has a larger $\gamma$ than in $\bar k$, so that the closest look-alikes have the most say.
#
# **To learn** from labelled clouds:
#
# 1. Give each the pose with the best standing score.
# 2. Three times over, match each to its own class.
# 3. Fit kernel ridge regression with the summed kernel $\bar k$.
#
# **To stand a cloud up**, guess its class by step 3, and match it to that class.
# ```
#
# The geometric classifier then has the last word. We train it on objects that were stood up by a
# guess made [without their own labels](20_geometry_alone.ipynb#thm-leave-one-out), so that it meets
# the same mistakes in training as in use. `Upright` does all this, and its `place` reports each
# cloud's rotation. How much do you expect the classifier to gain?

# %% tags=["nbval-ignore-output"]
upright = Upright()
stood = upright.fit_transform(training.clouds, training.labels)
placed = upright.place(validation.clouds)

print(f"Validation accuracy on {dataset.name}, rotated")
for name, X, X_new in [
    ("as they fell", training.clouds, validation.clouds),
    ("stood upright", stood, turned(validation.clouds, placed.rotations)),
]:
    answers = GeometricClassifier().fit(X, training.labels).predict(X_new)
    print(f"{name}: {np.mean(answers == validation.labels):.2f}")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the same objects, picked up
picked_up = [rotate(shape, R) for shape, R in zip(fallen, placed.rotations[shown], strict=True)]
show(
    gallery(picked_up, validation.labels[shown], columns=5, height=4),
    f"The objects of {dataset.name} from the first figure, as the algorithm stands them, with "
    "their true classes. Has it made a mistake?",
    "The same pieces of furniture, now square to the floor.",
)

# %% [markdown]
# ## How well does it work?
#
# For the full answer we turn to ModelNet10's test set and the book's
# [records](../book/records.md), whichever data you chose above. All the constants in this chapter
# were chosen beforehand on its training and validation objects. For the frame's score and the
# standing score we looked at those objects' true poses, so our rules of thumb are tuned to
# furniture. The first figure asks how often the three axes, and the upward direction, come within
# $10°$ of those in the file. It compares three ways: the principal axes with the best standing
# score (the "rule"), our frame with the rule, and the whole algorithm, which also asks the class.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the axes and the upward direction, by class
RESULTS = book_results()
study = read_record(RESULTS / "studies" / "frames.json")
labels = np.array(study["labels"])
DATA = f"{tables.describe_data(study)}, {len(labels)} test objects"
figure, panels = plt.subplots(1, 2, figsize=(8.6, 4.4), sharey=True)
styles = [("vermilion", "x", 7), ("orange", "s", 9), ("blue", "o", 5)]
for axes, error, title in zip(panels, ["axes", "up"], ["the three axes", "up"], strict=True):
    for (name, way), (color, marker, size) in zip(study["ways"].items(), styles, strict=True):
        found = pd.Series(way[error]) < 10
        shares = {**found.groupby(labels).mean(), "all objects": found.mean()}
        axes.plot(shares.values(), list(shares), marker, color=COLORS[color], ms=size, label=name)
    axes.set(title=title, xlabel="share within 10°", xlim=(-0.04, 1.04))
    axes.grid()
axes.invert_yaxis()
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
figure.suptitle(DATA, size="medium")
show(
    figure,
    "Left: our frame finds the axes far more often than the principal axes do. Right: up is "
    "harder, and asking the class mends many of the rule's mistakes.",
    "Two dot charts with a row for each class, comparing three ways of standing objects up.",
)

# %% [markdown]
# The axes are nearly always found, whereas the principal axes miss almost every chair, sofa and
# toilet. Up is hardest for dressers and bathtubs, and most of those that go wrong are standing on
# their heads. A closed box offers few clues, and a tub rests on its rim as well as on its base.
#
# What does each stage buy? We fitted the geometric classifier after each way of standing the
# objects up. The fourth row is the exception: it takes the summed kernel's guess as the answer.
# The intervals come from resampling the test objects, and each gain is
# [paired](19_which_points.ipynb#def-paired-interval) with the row above.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Table: accuracy after each stage
rotated, official = (read_records(RESULTS / protocol) for protocol in ("rotated", "official"))


def recorded(method):
    return [rotated[method]["predictions"][name] for name in study["names"]]


stages = {
    "as they fell": recorded("geometric"),
    **{way: study["ways"][way]["predictions"] for way in ("principal axes, rule", "frame, rule")},
    "frame, the summed kernel's guess": study["guesses"],
    "frame, rule, class": recorded("geometric-aligned"),
}
right = 1.0 * (np.array(list(stages.values())) == labels)[:, np.argsort(study["names"])]
accuracies = ["{:.3f} ({:.3f} to {:.3f})".format(*estimate(row)) for row in right]
differences = [*np.diff(right, axis=0), right[-1] - right[1]]
gains = ["{:+.3f} ({:+.3f} to {:+.3f})".format(*estimate(row)) for row in differences]
columns = {"accuracy": [*accuracies, ""], "gain": ["", *gains]}
table = pd.DataFrame(columns, [*stages, "the last three gains together"])
Captioned(f"{DATA}, rotated protocol, with 95% intervals", table)

# %% [markdown]
# The first row may surprise you: with thousands of examples, the classifier learns a good deal even
# from objects lying at random. The second may surprise you more. The principal axes are wrong about
# half of the time, yet they bring most of the gain. The likely reason is that they are wrong in
# much the same way for similar objects, and chairs that all lean alike are easy to compare. The
# next three intervals all hold 0, so we cannot say that any one of those steps helps. Together
# they gain about two hundredths, but even that interval just holds 0. Their plain benefit is the
# one in the figure above: the object comes out upright.
#
# Finally, here is every method that has been recorded under `rotated`, beside its accuracy on the
# same objects standing straight. Each was trained under the protocol on which it is scored.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: every method, straight and rotated
order = sorted(rotated, key=lambda method: rotated[method]["scores"]["accuracy"])
figure, axes = plt.subplots(figsize=(8.6, 1.5 + 0.42 * len(order)))
for name, records, marker, shift in [
    ("rotated", rotated, "o", 0),
    ("official", official, "D", 0.2),
]:
    rows = [row for row, method in enumerate(order) if method in records]
    hits = [np.equal(*outcomes(records[order[row]])) for row in rows]
    accuracy, low, high = np.transpose([estimate(hit) for hit in hits])
    [line] = axes.plot(accuracy, np.add(rows, shift), marker, label=name)
    axes.hlines(np.add(rows, shift), low, high, line.get_color())
axes.set_yticks(range(len(order)), [rotated[method]["title"] for method in order])
axes.set(xlabel="accuracy, with 95% interval", xlim=(None, 1), title=DATA)
axes.set_ylim(-0.5, len(order) - 0.3)
axes.grid()
figure.legend(loc="outside lower center", ncols=2)
show(
    figure,
    "The gap between a method's two marks is what rotation costs it. A method with one mark has "
    "been recorded under the rotated protocol only.",
    "A dot chart of accuracy, with a row for each method and a mark for each protocol.",
)

# %% [markdown]
# The thesis was right to worry: rotation costs the feature matrices about half of their accuracy.
# Standing the objects up wins back most of what the geometric classifier loses, though not all:
# whoever aligned the files knew what each object was, and we have to guess. Our method's two marks
# agree, as they should. It gives the same answer however an object is turned, so it neither suffers
# from a rotation nor profits from the lack of one. The same goes for the 3D α-shape, which is the
# next chapter's invariant descriptor.
#
# A network has no such guarantee, and PointNet's T-Nets do not save it. Plain PointNet meets each
# training object at one random angle. Turning every cloud afresh in every batch wins back a part of
# the loss, but leaves it well behind both geometric remedies. (It keeps the settings and the thirty
# epochs that suit upright objects, and longer training might narrow the gap.)
#
# ## Where the method fails
#
# Every clue that we used is a fact about manufactured things: flat faces, right angles, a mirror,
# a floor. Take them away, and the frame still turns with the cloud, but it hangs on accidents of
# the sample. To see that, we sample the chair afresh a few times, and then a smooth, lumpy pebble,
# and ask how far each frame is from the first one found.


# %%
def pebble(seed):
    """Return random points of the unit sphere, pushed in and out by two gentle waves."""
    u = np.random.default_rng(seed).normal(size=(2048, 3))
    u /= np.linalg.norm(u, axis=1, keepdims=True)
    waves = np.sin(3 * u @ [1, 0.5, 0] + 1) + np.sin(3 * u @ [0, 1, 0.7] + 1)
    return u * (1 + 0.1 * waves[:, None])


for name, samples in [
    ("chair", [sample_surface(running_chair(), 2048, seed) for seed in range(12)]),
    ("pebble", [pebble(seed) for seed in range(12)]),
]:
    first, *others = map(find_frame, samples)
    print(f"{name}: the frames differ by up to {frame_angles(others, first).max():.1f}°")

# %% [markdown]
# The chair's frame is steady, and the pebble's jumps about. That is the price of picking one best
# frame: a tiny change in the cloud can let the runner-up win. For pebbles or cells, it may be wiser
# to need no frame at all, which is the plan of the [next chapter](22_whole_shape.ipynb).
#
# ## What to take away
#
# - A frame that turns with the object makes any classifier invariant. It is useful if it also
#   stands similar objects alike.
# - The normal of a mirror is a principal axis, but the other principal axes may lean or spin.
#   Dominant normals find the axes of manufactured things far more reliably.
# - The hard part is the choice among 24 poses. A kernel summed over them recognises an object
#   without choosing, and its class can then show it how to stand.
# - A classifier gains most from objects that stand *alike*, even if not the right way up.
#
# ## Exercises
#
# ```{exercise} Easy: counting poses
# :label: ex-counting-poses
# How many of the 24 poses look different for a chair, for a plain rectangular table, for a square
# table, and for a brick with three different sides?
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-counting-poses
# :class: dropdown
# Two poses look the same when they differ by a rotation that carries the object onto itself. If
# there are $m$ such rotations among the 24, counting the identity, the poses fall into groups of
# $m$. The chair has only the identity, since its mirror is not a rotation, and so it has 24 poses.
# The rectangular table also has a half turn, which leaves 12. The square table has four turns about
# the vertical, which leaves 6. The brick has a half turn about each of three axes, so again $m = 4$
# and there are 6.
# ```

# %% [markdown]
# ```{exercise} Easy: through the looking glass
# :label: ex-reflect
# Complete `my_reflect`, following {prf:ref}`def-symmetry-plane`. The normal that you are given need
# not have length 1.
# ```


# %% tags=["exercise"]
def my_reflect(S, p, normal):
    """Return the (n, 3) cloud S reflected in the plane through p with this normal."""
    raise NotImplementedError


pair = np.array([[1.0, 2, 3], [0, 0, -1]])
origin, vertical = np.zeros(3), np.array([0.0, 0, 1])
reflect_cases = [
    Case((pair, origin, vertical), [[1, 2, -3], [0, 0, 1]], "Go twice the distance to the plane."),
    Case((pair, origin + 1, vertical), [[1, 2, -1], [0, 0, 3]], "Measure heights from p."),
    Case((pair, origin, np.array([2.0, -2, 0])), [[2, 1, 3], [0, 0, -1]], "Rescale the normal."),
]
check(my_reflect, reflect_cases)

# %% [markdown] tags=["solution"]
# ```{solution} ex-reflect
# :class: dropdown
# Divide the normal by its length. Each point's height above the plane is then $(x - p) \cdot N$,
# and `np.outer` turns the list of heights into a list of steps along $N$.
# ```


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Solution: click to show the code
def reflect_solution(S, p, normal):
    unit = normal / np.linalg.norm(normal)
    return S - 2 * np.outer((S - p) @ unit, unit)


check(reflect_solution, reflect_cases)

# %% [markdown]
# ```{exercise} Medium: the square table
# :label: ex-square-table
# A quarter turn about the $z$ axis carries a cloud onto itself. Prove that every horizontal
# direction is an eigenvector of its covariance matrix. Must each then be the normal of a mirror?
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-square-table
# :class: dropdown
# The turn keeps the mean, which therefore lies on the axis, and we take it as the origin. The turn
# sends $(x, y, z)$ to $(-y, x, z)$, and changes no average over the cloud. Writing a bar for the
# average, $\overline{x^2} = \overline{y^2}$ and $\overline{xy} = -\overline{xy}$. Also
# $\overline{xz} = -\overline{yz}$ and $\overline{yz} = \overline{xz}$. So the three mixed terms
# vanish, and $\Sigma$ is diagonal with its first two entries equal. It multiplies every horizontal
# vector by that number. A square table has only four vertical mirrors, so the converse of
# {prf:ref}`thm-mirror-axis` is false.
# ```

# %% [markdown]
# ```{exercise} Medium: a set square with no search
# :label: ex-set-square
# Once up is known, one angle remains. The walls of a box have normals at the angles $\theta$,
# $\theta + 90°$, $\theta + 180°$ and $\theta + 270°$, and we are given noisy measurements of some
# of them. Their plain mean is useless. Find a multiple of the angles on which all four walls agree,
# average *that* as a point on the unit circle, and so complete `my_wall_angle`.
# ```


# %% tags=["exercise"]
def my_wall_angle(degrees):
    """Return θ, between −45 and 45, from an (n,) array of the normals' angles in degrees."""
    raise NotImplementedError


wall_cases = [
    Case((np.array([10.0]),), 10.0, "Convert to radians and back, and undo the multiple."),
    Case((np.array([20.0, 110, 200]),), 20.0, "Normals 90° apart must count as the same."),
    Case((np.array([60.0, 150]),), -30.0, "Use arctan2 or np.angle, to land between −45 and 45."),
    Case((np.array([42.0, 46]),), 44.0, "Average points on the circle, not their angles."),
]
check(my_wall_angle, wall_cases)

# %% [markdown] tags=["solution"]
# ```{solution} ex-set-square
# :class: dropdown
# Multiplying by four turns steps of $90°$ into whole turns, so all the walls give the angle
# $4\theta$. Average the points $(\cos 4\theta_i, \sin 4\theta_i)$, take the angle of the result,
# and divide by four. Complex numbers make that one line. For a round table the points cancel, and
# their short mean warns us that there is no angle to be found.
# ```


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Solution: click to show the code
def wall_angle_solution(degrees):
    return np.angle(np.exp(4j * np.radians(degrees)).mean(), deg=True) / 4


check(wall_angle_solution, wall_cases)

# %% [markdown]
# ```{exercise} Medium: a rule that cannot exist
# :label: ex-no-perfect-frame
# Prove that no rule can satisfy the hypothesis of {prf:ref}`prop-standing-invariance` for *every*
# cloud. Then weaken the hypothesis, so that your example is allowed and the conclusion still holds.
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-no-perfect-frame
# :class: dropdown
# Let $S$ be the corners of a rectangle about the origin, and $Q$ a half turn with $QS = S$. The
# hypothesis gives $R(S) = R(QS) = R(S)\,Q^\top$, and so $Q = I$, which is false. No rule can tell
# the two ends of a symmetric object apart.
#
# Nor does it need to. Ask only that $R(QS) = R(S)\,P\,Q^\top$ for some rotation $P$ with $PS = S$.
# Then $R(QS)\,QS = R(S)\,PS = R(S)\,S$, and the classifier still sees the same cloud.
# ```

# %% [markdown]
# ```{exercise} Hard: the nearest frame
# :label: ex-nearest-frame
# Let $A = U D V^\top$ be a singular value decomposition of a $3 \times 3$ matrix. Prove that, of
# all matrices $R$ with $R^\top R = I$, the sum of the squared entries of $A - R$ is least for
# $R = U V^\top$. You may use that this sum is the *trace* of $(A - R)^\top (A - R)$, the sum of its
# diagonal, and that $BC$ and $CB$ have the same trace. When is the answer a rotation?
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-nearest-frame
# :class: dropdown
# The sum is $\operatorname{tr}(A^\top A) + 3 - 2 \operatorname{tr}(R^\top A)$, so we must make the
# last trace greatest. With $W = V^\top R^\top U$,
#
# $$\operatorname{tr}(R^\top U D V^\top) = \operatorname{tr}(W D) = \sum_i W_{ii} D_{ii}.$$
#
# The columns of $W$ are unit vectors, so $W_{ii} \le 1$, and as $D_{ii} \ge 0$ the trace is at most
# $\sum_i D_{ii}$. That is reached when $W = I$, which means $R = U V^\top$.
#
# Since $\det A = \det(U V^\top) \det D$, the answer is a rotation if $\det A > 0$, and has the
# determinant $-1$ if $\det A < 0$. In that case geoclass's `nearest_rotation` reverses the column
# of $U$ that belongs to the least $D_{ii}$.
# ```

# %% [markdown]
# ```{exercise} Open-ended: a sixth clue
# :label: ex-sixth-clue
# Find the validation objects that the rule alone stands wrongly, with
# `tilt_angles(placed.by_rule, truth)` from `geoclass.geometry.rotations`, and draw them. How do
# *you* know which way up they go? Turn your reason into a number, add it to the standing score, and
# see what it mends and what it breaks.
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-sixth-clue
# :class: dropdown
# One clue is that things are made to hold or carry other things, so they have level surfaces that
# are open to the sky: a seat, a shelf, the bottom of a tub. For each of the six upward directions,
# find the highest point in each cell of a grid, and count those whose normals are vertical and
# which lie well below the top. Choose the clue's weight on the training objects, whose true poses
# you can get as we got `truth`, and report the share stood within $10°$ on the validation objects,
# class by class. Then ask separately whether the *accuracy* has changed. It may not, if the class
# was standing alike already.
# ```

# %% [markdown]
# ## Further reading
#
# - The thesis asks for this chapter in the first item of its section 8.4.
# - Fu, Cohen-Or, Dror and Sheffer, *Upright Orientation of Man-Made Objects*, also start from the
#   poses in which an object can rest. They learn to score them from examples that stand correctly.
# - Haasdonk and Burkhardt (2007), *Invariant Kernel Functions for Pattern Analysis and Machine
#   Learning*, build invariant kernels in general, by integrating over transformations as we summed
#   over poses.
