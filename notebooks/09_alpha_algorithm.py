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
#   enumerator: 9.%s
#   equation: false
# ---

# %% [markdown]
# # Computing alpha shapes
#
# In [Chapter 8](08_alpha_shapes.ipynb) we found an alpha shape by trying the spoon on every pair of
# points. In space we would have to try every triple, and a cloud of a thousand points has more than
# 166 million of them. Then we would start again for the next $\alpha$. Can we do better?
#
# We can do far better. All the alpha shapes of a cloud, for every radius, are parts of a single
# triangulation, and one pass over it tells us when each part appears. With that tool in hand we
# shall take the chair apart, slice by slice, and choose the points that the thesis gives to
# PointNet.
#
# **You need** [exposed simplices](08_alpha_shapes.ipynb#def-exposed) and the idea of
# [sliding a ball](08_alpha_shapes.ipynb#lem-sliding). **You will learn** to run Edelsbrunner's
# algorithm by hand and in NumPy, to prove it right, and to describe an object by its level sets.
# **It takes** about an hour and a half to read, and a few seconds to run. On a first reading you
# may skip the proofs: the pictures and the table of five points carry the story.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports and style
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from scipy.spatial import ConvexHull, Delaunay, Voronoi

from geoclass import AlphaComplex
from geoclass.data.furniture.catalog import running_chair
from geoclass.data.furniture.primitives import box
from geoclass.data.sampling import normalize, sample_surface
from geoclass.data.shape import Shape
from geoclass.exercises import Case, check
from geoclass.features.selections import AlphaSelection, VoxelSelection
from geoclass.geometry.level_sets import level_sets
from geoclass.plots.alpha import draw_alpha, plot_level_sets
from geoclass.plots.display import show
from geoclass.plots.interactive import slider
from geoclass.plots.shapes import plot_clouds
from geoclass.plots.style import COLORS, use_style
from geoclass.plots.traces import dots, segments, triangles

use_style()

# %% [markdown]
# ## One triangulation for every spoon
#
# Five points will serve us for the first half of the chapter. There are ten ways to choose a
# triangle from them, but only four of those triangles have an empty circumcircle. Look at how the
# four fit together.

# %%
five = np.array([[0.0, 0], [8, 0], [3, 2], [0, 3], [6, 6]])

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: empty circles, and Voronoi cells
name_places = five + np.array([[-0.6, -0.6], [0.6, -0.6], [0.1, -0.8], [-0.7, 0.4], [0.4, 0.6]])


def draw_five(panel, color):
    panel.triplot(*five.T, Delaunay(five).simplices, color=color, lw=1.5)
    panel.scatter(*five.T, s=22, color="black", zorder=4)
    for i, place in enumerate(name_places):
        panel.text(*place, f"$p_{i}$", ha="center", va="center")
    panel.set(aspect="equal", xlabel="x", xlim=(-2, 10), ylim=(-4.4, 7.5))


# Four distant points give every cell of the five a far end to draw.
voronoi = Voronoi(np.vstack([five, 100 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])]))
walls = [voronoi.vertices[wall] for wall in voronoi.ridge_vertices if min(wall) >= 0]
centres = voronoi.vertices[np.linalg.norm(voronoi.vertices, axis=1) < 20]

figure, panels = plt.subplots(1, 2, figsize=(7.2, 5.2), sharey=True)
for centre in centres:
    radius = np.linalg.norm(five - centre, axis=1).min()
    panels[0].add_patch(Circle(centre, radius, fill=False, color=COLORS["orange"]))
panels[1].add_collection(LineCollection(walls, color=COLORS["vermilion"], ls="--"))
for panel, color in zip(panels, (COLORS["blue"], "0.75"), strict=True):
    draw_five(panel, color)
    panel.scatter(*centres.T, marker="x", color=COLORS["vermilion"], zorder=4)
panels[0].set(title="the Delaunay triangulation", ylabel="y")
panels[1].set(title="the Voronoi cells", ylim=(-8, 9.5))
show(
    figure,
    "The triangles with empty circumcircles tile the convex hull. The centres of those circles "
    "(crosses) are the corners of the Voronoi cells (dashed).",
    "Five points joined into four triangles, each with its circle, and the same points in five "
    "cells bounded by dashed lines.",
)

# %% [markdown]
# As before, $S$ is a cloud in [general position](08_alpha_shapes.ipynb#def-general-position) in
# $\mathbb{R}^d$, with $d = 2$ or 3.
#
# ```{prf:definition} Delaunay triangulation and Voronoi cells
# :label: def-delaunay
# The **Delaunay triangulation** $\mathrm{DT}(S)$ consists of the $d$-simplices whose vertices are
# all touched by one empty ball, together with all their faces. The **Voronoi cell** of $p \in S$ is
# the set of places that are at least as near to $p$ as to any other point of $S$.
# ```
#
# If the points are post offices, a Voronoi cell is the district that one of them serves. The two
# pictures hold the same information. A place on the wall between two districts is equally far from
# two offices and no nearer to any other, so it is the centre of an empty ball that touches both.
# Each wall therefore belongs to a Delaunay edge, and each corner to a Delaunay triangle. Here is
# why this matters to us.
#
# ```{prf:proposition} Exposed simplices are Delaunay
# :label: prop-exposed-delaunay
# $\Delta_T$ belongs to $\mathrm{DT}(S)$ if and only if some empty ball touches all of $T$. In
# particular, a simplex that is $\alpha$-exposed for any $\alpha$ belongs to $\mathrm{DT}(S)$.
# ```
#
# ```{prf:proof}
# A face of a Delaunay $d$-simplex is touched by that simplex's ball. Conversely, if an empty ball
# touches $T$, we can [slide it](08_alpha_shapes.ipynb#lem-sliding) until it touches $d + 1$ points
# that include $T$. They span a Delaunay $d$-simplex, with $\Delta_T$ as a face. $\blacksquare$
# ```
#
# It was no accident that the four triangles fitted together.
#
# ```{prf:theorem} It is a triangulation
# :label: thm-delaunay-tiles
# The simplices of $\mathrm{DT}(S)$ cover $\operatorname{conv} S$, and two of them meet only in a
# common face, if at all.
# ```
#
# ```{prf:proof}
# We have already proved the [covering](08_alpha_shapes.ipynb#lem-covering). Let $x$ lie in both
# $\Delta_T$ and $\Delta_U$, which are touched by empty balls with centres $c, c'$ and radii
# $\rho, \rho'$. Put
#
# $$f(y) = \big(\|y - c\|^2 - \rho^2\big) - \big(\|y - c'\|^2 - \rho'^2\big).$$
#
# The terms $\|y\|^2$ cancel, so $f$ is linear plus a constant, and its value at an average of
# points is the average of its values. Each bracket is 0 on its own sphere, and at least 0 at every
# point of $S$, since the balls are empty. So $f \le 0$ on $T$ and $f \ge 0$ on $U$.
#
# As $x$ is an average of $T$ and also of $U$, we get $f(x) = 0$, and both averages give weight only
# to vertices where $f = 0$. These all lie on the first sphere, so by general position they span a
# simplex, in which the weights of $x$ are unique. The two averages are thus the same, and use only
# points of $T \cap U$. $\blacksquare$
# ```
#
# So the radius $R$ in [the two limits](08_alpha_shapes.ipynb#thm-alpha-limits) is the largest
# Delaunay circumradius, and no smaller spoon gives the hull: no other simplex can fill the gap
# that the largest one leaves.
#
# The saving is enormous. In the plane, $\mathrm{DT}(S)$ has fewer than $3n$ edges
# ({ref}`ex-count-delaunay`), out of about $n^2/2$ pairs. Finding it is a classical problem, which
# this chapter leaves to SciPy's `Delaunay`. {ref}`ex-lifting` shows one way to do it. Another, which
# geoclass takes, is Bowyer and Watson's: add the points one at a time, remove the cells whose
# spheres hold the new point, and join it to the walls of the hole.
#
# ## The alpha test
#
# We know where to look. Now, which Delaunay simplices belong to the shape for a given $\alpha$? In
# the plane, a triangle has one circumcircle, and enters when $\alpha$ reaches its radius. An edge
# has many circles, and we try the smallest. In general, let $\mu_T$ be the centre of the smallest
# sphere through $T$, and recall that $\sigma_T$ is its radius.
#
# To find it, measure from one vertex $p_0$, and put $e_j = p_j - p_0$ and $u = \mu_T - p_0$. The
# conditions $\|u - e_j\|^2 = \|u\|^2$ simplify to the linear equations $2 e_j \cdot u = \|e_j\|^2$.
# For a $d$-simplex they have one solution. For a lower simplex they have many, one for each sphere
# through $T$, and $\|u\|$ is that sphere's radius. So we want the shortest solution, which is just
# what NumPy's `lstsq` returns.


# %%
def smallest_ball(T):
    """Return the centre and radius of the smallest sphere through the rows of T."""
    E = T[1:] - T[0]  # Its rows are the vectors e_j.
    u = np.linalg.lstsq(2 * E, (E**2).sum(axis=1))[0]
    return T[0] + u, np.linalg.norm(u)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the smallest balls of two edges
figure, panels = plt.subplots(1, 2, figsize=(7, 3.8), sharey=True)
styles = [{"color": COLORS["orange"], "alpha": 0.45}, {"fill": False, "ls": "--"}]
for panel, edge, style in zip(panels, ([2, 4], [0, 1]), styles, strict=True):
    panel.add_patch(Circle(*smallest_ball(five[edge]), **style))
    draw_five(panel, "0.7")
    panel.plot(*five[edge].T, color=COLORS["blue"], lw=3)
panels[0].set(title="empty, with σ = 2.5", ylabel="y")
panels[1].set(title="not empty, with σ = 4")
show(
    figure,
    "The edge p₂p₄ is exposed as soon as the spoon can span it. A spoon that just spans p₀p₁ would "
    "cover p₂, so that edge must wait for its triangle.",
    "The triangulation twice: one edge is the diameter of a shaded, empty disc, and another of a "
    "dashed circle with a point inside.",
)

# %% [markdown]
# ```{prf:definition} The alpha test and the alpha complex
# :label: def-alpha-complex
# A simplex $\Delta_T$ of $\mathrm{DT}(S)$ passes the **alpha test** if $\sigma_T \le \alpha$ and
# its *smallest ball*, with centre $\mu_T$ and radius $\sigma_T$, is empty. The **alpha complex**
# $\mathcal{C}_\alpha$ consists of the simplices that pass, together with all their faces.
# ```
#
# A vertex has $\sigma_T = 0$, and always passes. (The thesis asks for $\sigma_T < \alpha$, which
# differs only at a tie.) The complex is a list of simplices, and we now show that the region they
# cover is the shape of the last chapter.
#
# ```{prf:proposition} The complex fills the shape
# :label: prop-complex-shape
# $\Delta_T$ belongs to $\mathcal{C}_\alpha$ if and only if an empty ball of radius at most $\alpha$
# touches all of $T$. Hence the union of $\mathcal{C}_\alpha$ is the
# [alpha shape](08_alpha_shapes.ipynb#def-alpha-boundary) $\mathcal{S}_\alpha$.
# ```
#
# ```{prf:proof}
# A face of a simplex that passes is touched by that simplex's smallest ball, or, for a lone vertex,
# by any small enough ball through it. Conversely, take an empty ball of radius at most $\alpha$
# that touches $T$, and let $U$ be all the points that it touches. Slide its centre straight towards
# $\mu_U$, so that it shrinks and still touches $U$. Either it arrives empty, and $\Delta_U$ passes
# the test, or it first touches a new point, and we start again with a larger $U$. As $U$ cannot
# grow for ever, $\Delta_T$ is a face of a simplex that passes.
#
# Finally, an empty ball exposes the simplex of all the points that it touches. So the simplices
# just described are the faces of those that are exposed at some radius up to $\alpha$.
# $\blacksquare$
# ```
#
# ## Inside or on the boundary?
#
# We are after the outline, so we must tell which simplices are buried. Call a point of a simplex
# *inner* if it gives positive weight to every vertex. A simplex of $\mathcal{C}_\alpha$ is
# **interior** if each of its inner points has a small ball around it that lies wholly in
# $\mathcal{S}_\alpha$. Otherwise it is on the **boundary**. In the plane you would expect an edge
# to be interior when it has a filled triangle on both sides, and that is the whole story.
#
# ```{prf:theorem} Interior simplices
# :label: thm-alpha-interior
# Let $\Delta_T$ belong to $\mathcal{C}_\alpha$. If it lies on the convex hull, it is on the
# boundary. Otherwise it is interior if and only if every simplex of $\mathrm{DT}(S)$ that has it as
# a face belongs to $\mathcal{C}_\alpha$. It is enough to check the $d$-simplices.
# ```
#
# ```{prf:proof}
# Let $x$ be an inner point of $\Delta_T$. On the hull, every ball around $x$ sticks out of
# $\operatorname{conv} S$, and so out of the shape. Off the hull, a small ball around $x$ lies in
# $\operatorname{conv} S$, and is covered by Delaunay $d$-simplices. By
# {prf:ref}`thm-delaunay-tiles`, those that contain $x$ are those with $\Delta_T$ as a face, and we
# can shrink the ball until it misses all the others.
#
# If all these $d$-simplices are in $\mathcal{C}_\alpha$, then the ball lies in the shape, and their
# faces, which include every simplex around $\Delta_T$, are in $\mathcal{C}_\alpha$ too. If one is
# missing, its inner points belong to no other simplex, and so are outside the shape. They come
# arbitrarily near to $x$. $\blacksquare$
# ```
#
# This settles a promise from the last chapter. The proof is {ref}`ex-exposed-boundary`.
#
# ```{prf:corollary} The spoon finds the boundary
# :label: cor-exposed-boundary
# If $\alpha$ is none of the radii $\sigma_T$, the boundary simplices of $\mathcal{C}_\alpha$ are
# exactly the $\alpha$-exposed simplices.
# ```
#
# ## Every radius at once
#
# As $\alpha$ grows, simplices enter the complex and never leave. So each one goes through up to
# four stages, always in the same order, and three numbers record its whole life.
#
# ```{prf:definition} Singular, regular and interior
# :label: def-alpha-intervals
# A boundary simplex is **singular** if it is a face of no other simplex of $\mathcal{C}_\alpha$,
# like a lone point or an edge that sticks out as a whisker, and **regular** otherwise. The radii
# $a_T \le s_T \le b_T$ are those for which
#
# $$\Delta_T \text{ is } \begin{cases}
# \text{absent} & \text{for } \alpha < a_T, \\
# \text{singular} & \text{for } a_T \le \alpha < s_T, \\
# \text{regular} & \text{for } s_T \le \alpha < b_T, \\
# \text{interior} & \text{for } b_T \le \alpha.
# \end{cases}$$
# ```
#
# The numbers of a simplex follow from those of the simplices just above it, so we work downwards,
# from triangles to edges to vertices.
#
# ```{prf:algorithm} Edelsbrunner's algorithm
# :label: alg-edelsbrunner
# **Input:** a cloud $S$. **Output:** $a_T$, $s_T$ and $b_T$ for every Delaunay simplex.
#
# 1. Compute $\mathrm{DT}(S)$.
# 2. For each $d$-simplex, set $a_T = s_T = b_T = \sigma_T$.
# 3. For $k = d - 1, \dots, 0$, and each $k$-simplex $\Delta_T$, let $\Delta_U$ run over the
#    Delaunay $(k + 1)$-simplices that have it as a face, and set
#    - $s_T = \min_U a_U$;
#    - $a_T = \sigma_T$ if the smallest ball of $T$ is empty, and $a_T = s_T$ if not;
#    - $b_T = \infty$ if $\Delta_T$ lies on the convex hull, and $b_T = \max_U b_U$ if not.
# ```
#
# Each line is something that we have proved. A $d$-simplex is interior from the moment that it
# passes the test, which is step 2. A lower simplex stops being singular when the *first* simplex
# above it arrives, which gives $s_T$. As for $a_T$, the simplex enters either by passing the test
# or as a face of that first arrival, by {prf:ref}`def-alpha-complex`, and if it can pass it does so
# no later, since no sphere through $T$ is smaller than $\sigma_T$. Finally, it is buried when the
# *last* $d$-simplex around it arrives, by {prf:ref}`thm-alpha-interior`, and the maximum in $b_T$
# hands that radius down.
#
# (In the transcription that we worked from, the thesis reads $a_U$ from the interval that
# $\Delta_U$ spends on the boundary. For a $d$-simplex that interval is empty, and step 2 mends
# this; see the [errata](../book/errata.md).)
#
# The code is hardly longer than the recipe. We name a simplex by the sorted tuple of its vertices'
# indices, such as `(2, 4)`, and keep its three radii in three dictionaries. Between Python's sets,
# `<` means "is a proper subset of", and so tests for a face.


# %%
def edelsbrunner(S):
    """Return the dictionaries a, s and b, with an entry for each Delaunay simplex."""
    d = S.shape[1]
    largest = np.sort(Delaunay(S).simplices).tolist()  # The d-simplices.
    hull = ConvexHull(S).simplices  # The hull's edges, or in space its triangles.
    a, s, b = {}, {}, {}
    for k in range(d, -1, -1):
        # Any k + 1 vertices of a d-simplex make a k-simplex. The set drops the repeats.
        for T in sorted({T for U in largest for T in combinations(U, k + 1)}):
            mu, sigma = smallest_ball(S[list(T)])
            if k == d:
                a[T] = s[T] = b[T] = sigma
                continue
            above = [U for U in a if len(U) == k + 2 and set(T) < set(U)]
            is_empty = np.linalg.norm(np.delete(S, T, axis=0) - mu, axis=1).min() >= sigma
            on_hull = any(set(T) <= set(side) for side in hull)
            s[T] = min(a[U] for U in above)
            a[T] = sigma if is_empty else s[T]
            b[T] = np.inf if on_hull else max(b[U] for U in above)
    return a, s, b


a, s, b = edelsbrunner(five)
print(f"{'simplex':10}{'σ':>7}{'a':>7}{'s':>7}{'b':>7}")
for T in a:
    sigma = smallest_ball(five[list(T)])[1]
    print(f"{' '.join(f'p{i}' for i in T):10}{sigma:7.2f}{a[T]:7.2f}{s[T]:7.2f}{b[T]:7.2f}")

# %% [markdown]
# Work through three rows with a pencil, with the last figure beside you.
#
# - The edge $p_2 p_4$ has length 5 and an empty smallest ball, so $a = 2.5$. It lies between the
#   triangles $p_1 p_2 p_4$ and $p_2 p_3 p_4$. The smaller of their radii is its $s$, and the larger
#   its $b$.
# - The edge $p_0 p_1$ has $\sigma = 4$, but its ball contains $p_2$. It takes both $a$ and $s$ from
#   its only triangle, and so is never singular. It lies on the hull, so $b = \infty$.
# - The vertex $p_2$ is alone until its first edge, $p_2 p_3$, arrives. It is the only vertex off
#   the hull, and is buried when the last of its four triangles is filled.
#
# Sort the column $a$, and you have the script of a film. Before you slide through it, use the table
# to predict when the shape has a hole.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the events, one by one
five_complex = AlphaComplex(five)
steps = {}
for alpha in sorted(set(a.values())):
    shape = five_complex.at(alpha + 1e-9)  # Just past the event, whatever the rounding.
    new = " and ".join("".join(f"p{'₀₁₂₃₄'[i]}" for i in T) for T in a if a[T] == alpha)
    steps[f"α = {alpha:.2f}: {new if alpha else 'the vertices'}"] = [
        triangles(five, shape.interior(2), opacity=0.4),
        segments(five, shape.singular(1), "vermilion", "singular", 3).update(line_dash="dot"),
        segments(five, shape.regular(1), "blue", "regular", 4),
        segments(five, shape.interior(1), "black", "interior", 1),
    ]
names = dots(name_places).update(mode="text", text=[f"p{i}" for i in "₀₁₂₃₄"], textfont_size=15)
show(
    slider(steps, [dots(five, "black", size=9), names], start=5),
    "Each step is a radius at which something enters. Between these radii nothing changes.",
    "Five points that gain edges and triangles one at a time, with a slider for α.",
)

# %% [markdown]
# A hole opens twice, each time that three edges arrive before the triangle between them. Notice too
# that there are only eleven pictures: a cloud has finitely many alpha shapes.
#
# `AlphaComplex` runs the same algorithm, with compiled loops and without our slow searches, and
# `intervals(k)` returns its table for the $k$-simplices. We compare every entry, for our five
# points and for a random cloud in space.


# %%
def tables_agree(S):
    a, s, b = edelsbrunner(S)
    matches = []
    for k in range(S.shape[1] + 1):
        table = AlphaComplex(S).intervals(k)
        for row, T in enumerate(map(tuple, table.simplices)):
            theirs = table.a[row], table.s[row], table.b[row]
            matches.append(np.allclose(theirs, (a[T], s[T], b[T])))
    return len(matches) == len(a) and all(matches)


print("five points in the plane:", tables_agree(five))
print("thirty points in space:  ", tables_agree(np.random.default_rng(0).random((30, 3))))

# %% [markdown]
# ## The chair, slice by slice
#
# The thesis makes most use of alpha shapes in the plane, by treating an object as a medical scanner
# does: as a stack of slices. A plane of one exact height would miss nearly every point of a cloud,
# so a slice needs some thickness.
#
# ```{prf:definition} Level sets
# :label: def-level-set
# Let the heights of a cloud $S \subset \mathbb{R}^3$ run from $z_{\min}$ to $z_{\max} > z_{\min}$.
# Choose a number of levels $m$, and put $\delta = (z_{\max} - z_{\min})/m$. For
# $i = 0, \dots, m - 1$, **level set** $i$ is the plane cloud
#
# $$\{(x, y) : (x, y, z) \in S,\ i\delta \le z - z_{\min} < (i + 1)\delta\}.$$
#
# The highest points are counted in the last level set.
# ```
#
# In words, cut the cloud into $m$ slabs of thickness $\delta$, and look at each from above. Here
# and in later chapters we number them from 0, as Python does, so level 0 is at the floor.
#
# We cut a sample of the chair's surface into twenty level sets, and draw the alpha shape of each.
# How many pieces do you expect near the floor, and at the seat?

# %%
chair = normalize(sample_surface(running_chair(), 4096, seed=0))
levels = level_sets(chair, n_levels=20)  # levels[i] holds the indices of the points in level i.
shapes = [AlphaComplex(chair[level, :2]).at(0.1) for level in levels]
print("pieces, from the floor up:", *(shape.n_components for shape in shapes))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: all twenty level sets
show(
    plot_level_sets(chair, n_levels=20, radius=0.1),
    "The chair's level sets with their alpha shapes, for α = 0.1: four legs, the seat, the back "
    "with the two posts of the arms, the armrests, and the back alone.",
    "Twenty small panels. Eight show four dots, two a filled square, three a bar and two dots, one "
    "a U, and six a single bar.",
)

# %% [markdown]
# You can read the chair off that row of numbers, and [Chapter 13](13_feature_matrix.ipynb) will
# classify furniture by little more. The slider puts the slices back where they came from.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: a slice that moves up the chair
steps = {}
for i in range(1, 20, 2):
    shape, z = shapes[i], chair[:, 2].min() + (i + 0.5) * np.ptp(chair[:, 2]) / 20
    lifted = np.c_[shape.points, np.full(len(shape.points), z)]
    steps[f"level {i}, z = {z:.2f}, pieces: {shape.n_components}"] = [
        segments(lifted, shape.boundary(1), "vermilion", width=3)
    ]
sparse_chair = VoxelSelection(resolution=23).transform_one(chair)
show(
    slider(steps, [dots(sparse_chair, "grey", size=4)], start=6),
    "The outline of every second level set, at its own height. Slide to raise it; drag to turn.",
    "A grey chair of dots with the outline of one horizontal slice, and a slider for its height.",
)

# %% [markdown]
# ## The chair in space
#
# Nothing in the algorithm cares whether $d$ is 2 or 3. In space the spoon is a ball, the shape is
# filled with tetrahedra, and its skin is made of triangles. An alpha shape draws itself when it is
# the last line of a cell. To keep the picture light we use `sparse_chair`, the grey dots above,
# which are an evenly thinned copy of our sample.

# %%
solid = AlphaComplex(sparse_chair)
solid.at(0.07)

# %% [markdown]
# We gave it only points, and it has given us back a surface. The middle rods of the back are so
# thinly sampled that they survive only as singular edges, some of which join the wrong neighbours.
# Now let the spoon grow. Which will fill in first: the back, the space between the legs, or the
# place where you sit?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the chair in space as α grows
steps = {}
for alpha in (0.05, 0.07, 0.12, 0.2, 0.3, 0.4, 1, np.inf):
    shape = solid.at(alpha)
    label = f"α = {alpha:g}, volume {shape.measure:.2f}".replace("inf", "∞")
    steps[label] = [triangles(sparse_chair, shape.boundary(2))]
show(
    slider(steps, start=3),
    "The boundary triangles of the chair's alpha shape. The narrowest gaps close first, and at the "
    "end the chair is shrink-wrapped.",
    "A chair that grows from scattered triangles into a solid block, with a slider for α.",
)

# %% [markdown]
# The back closes first, and then the openings under the arms. The two large hollows, above the seat
# and below it, hold out until the spoon is about as wide as the chair.
#
# ## Choosing points for PointNet
#
# Now we can make our first geometric guess at the
# [critical points](06_critical_sets.ipynb#def-critical-set). In each level set, keep the points on
# the boundary of the alpha shape, at their original heights, and throw the rest away. This is
# `AlphaSelection`. The thesis trains PointNet on such outlines in place of the whole cloud. (It
# mentions the shape in space as well, and does not say which its experiment used; we take the
# slices, on which its next chapter builds.) We select with a small spoon and a large one, and check
# the first against the twenty shapes that we already have.

# %%
kept = {alpha: AlphaSelection(alpha, n_levels=20).select(chair) for alpha in (0.1, 2)}

# boundary_points counts within one level, and levels[i] turns that into an index of the chair.
by_hand = np.concatenate([levels[i][shapes[i].boundary_points] for i in range(20)])
print("The same points as by hand:", np.array_equal(np.sort(by_hand), kept[0.1]))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: the points that are kept
titles = [f"α = {alpha}: {len(chosen):,} points" for alpha, chosen in kept.items()]
selected = [chair[chosen] for chosen in kept.values()]
figure = plot_clouds([chair, *selected], [f"all {len(chair):,} points", *titles])
figure.set_size_inches(9, 3.4)
show(
    figure,
    "The selection empties the seat and keeps its rim. A larger spoon keeps fewer points.",
    "Three chairs of dots: a dense one, one with a hollow seat, and a sparse outline.",
)

# %% [markdown]
# A point that is buried stays buried, so a larger $\alpha$ never keeps more points. The experiments
# of [Chapter 24](99_experiments.ipynb) use $\alpha = 2$, chosen on validation objects. At that
# radius each outline is close to the convex hull of its slice, and yet PointNet does about as well
# as with the whole cloud. {ref}`ex-selection-reach` suggests why.
#
# ## Where it goes wrong
#
# A level set contains only the points that we give it. The thesis takes a mesh's vertices as its
# cloud, and a designer needs just eight vertices for a plain cupboard. Here is one, in five slices,
# first by its vertices and then by a sample of its surface.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Figure: a cupboard, by its vertices and by its surface
cupboard = Shape(*box((1, 0.8, 1.5)))
clouds = {"vertices": cupboard.vertices, "surface": sample_surface(cupboard, 1500, seed=0)}

figure, panels = plt.subplots(2, 5, figsize=(8.6, 3.4), sharex=True, sharey=True)
for row, (name, cloud) in zip(panels, clouds.items(), strict=True):
    for panel, level in zip(row, level_sets(cloud, 5), strict=True):
        draw_alpha(panel, AlphaComplex(cloud[level, :2]).at(0.15), size=20 if len(level) < 9 else 4)
    row[0].set(ylabel=f"{name}\ny", xlim=(-0.6, 0.6), ylim=(-0.5, 0.5))
for i in range(5):
    panels[0, i].set_title(f"level {i}")
    panels[1, i].set_xlabel("x")
show(
    figure,
    "One cupboard, two descriptions, both with α = 0.15. By its vertices it has four pieces at "
    "each end and nothing in between.",
    "Two rows of five panels. The upper has four dots in its first and last panels. The lower has "
    "filled rectangles there, and hollow ones between.",
)

# %% [markdown]
# No choice of $\alpha$ can mend an empty slice. Sampling the surface does, but notice that the
# middle slices are then hollow: their only area is in the corners that the spoon cannot reach. And
# all of this assumes that the object stands upright. Tip it over, and every level set changes.
#
# Designed objects also ignore general position. The four corners of a square lie on one circle, so
# either diagonal gives a Delaunay triangulation, and no empty ball touches exactly three corners.
# Taken literally, Chapter 8 would never fill the square. `AlphaComplex` breaks such ties with
# an imperceptible shake, which decides the diagonals but not the region covered. For a
# $5 \times 5 \times 5$ grid we should get a cube of volume $4^3 = 64$, with $5^3 - 3^3 = 98$ points
# on its boundary, once $\alpha$ passes half the diagonal of a cell, $\sqrt{3}/2 \approx 0.866$.

# %%
grid = AlphaComplex(np.indices((5, 5, 5)).reshape(3, -1).T)  # All (i, j, k), from 0 to 4.
for alpha in (0.86, 0.87):
    shape = grid.at(alpha)
    outside = len(shape.boundary_points)
    print(f"α = {alpha}: volume {shape.measure:.0f}, with {outside} boundary points")

# %% [markdown]
# The cube appears, and all at once. On a regular grid, a tiny change of $\alpha$ can change
# everything, so keep your radius well away from such ties.
#
# ## What to take away
#
# - The simplices that an empty ball can touch form the Delaunay triangulation, which contains every
#   alpha shape of the cloud.
# - A simplex enters the alpha complex by passing the alpha test, or as a face of one that does. Off
#   the hull, it is buried when all the simplices around it have entered.
# - Edelsbrunner's algorithm works down from the largest simplices, and gives each one three radii.
#   After that, any $\alpha$ is a matter of looking up a table.
# - Level sets turn an object into a stack of plane shapes, and their outlines select a part of its
#   points. They depend on how the object was sampled, and on which way is up.
#
# Our selection still keeps every point along a straight side, where the two ends would say as much.
# To find the places where an outline *turns*, we need the curvature of
# [Chapter 10](10_curves.ipynb).
#
# ## Exercises
#
# ```{exercise} Easy: the algorithm by hand
# :label: ex-intervals-by-hand
# Run {prf:ref}`alg-edelsbrunner` on $p_0 = (-4, 0)$, $p_1 = (4, 0)$, $p_2 = (0, 2)$. Give $a$, $s$
# and $b$ for all seven simplices. Does the shape ever have a hole?
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-intervals-by-hand
# :class: dropdown
# The circumcentre is $(0, y)$ with $16 + y^2 = (2 - y)^2$, so $y = -3$ and the radius is 5. The
# short edges have length $2\sqrt{5}$ and empty smallest balls. The smallest ball of the long edge
# has radius 4, and contains $p_2$. Every edge and vertex is on the hull.
#
# | simplex | $a$ | $s$ | $b$ |
# | --- | --- | --- | --- |
# | $p_0 p_1 p_2$ | 5 | 5 | 5 |
# | $p_0 p_1$ | 5 | 5 | $\infty$ |
# | $p_0 p_2$ and $p_1 p_2$ | $\sqrt{5}$ | 5 | $\infty$ |
# | each vertex | 0 | $\sqrt{5}$ | $\infty$ |
#
# There is never a hole, because the edge that would close the loop arrives with the triangle.
# ```

# %% [markdown]
# ```{exercise} Easy: counting holes
# :label: ex-count-holes
# A *hole* is an empty region that the shape surrounds completely. For an alpha complex in the
# plane, Euler's formula says that
#
# $$\text{vertices} - \text{edges} + \text{triangles} = \text{pieces} - \text{holes}.$$
#
# Complete `my_holes`. It is given the dictionary `a` that `edelsbrunner` returns, a radius, and the
# number of pieces at that radius.
# ```


# %% tags=["exercise"]
def my_holes(a, alpha, pieces):
    """Return the number of holes. `a` maps tuples of indices to entry radii."""
    raise NotImplementedError


entries = edelsbrunner(five)[0]
holes_cases = [
    Case((entries, 1.0, 5), 0, "Count only the simplices that have entered."),
    Case((entries, 1.85, 3), 1, "Three edges enclose a hole here. Check your signs."),
    Case((entries, 4.0, 1), 0, "A triangle fills the hole that its edges made."),
    Case((entries, 0.0, 5), 0, "A simplex is present when α equals its entry radius."),
]
check(my_holes, holes_cases)

# %% [markdown] tags=["solution"]
# ```{solution} ex-count-holes
# :class: dropdown
# A simplex with $a_T \le \alpha$ adds 1 to the left side if it has one or three vertices, and $-1$
# if it has two. Subtract that sum from the number of pieces. The sum is the *Euler characteristic*,
# which we shall [meet again](12_intrinsic.ipynb#def-euler-characteristic).
# ```


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Solution: click to show the code
def holes_solution(a, alpha, pieces):
    return pieces - sum((-1) ** (len(T) - 1) for T in a if a[T] <= alpha)


check(holes_solution, holes_cases)

# %% [markdown]
# ```{exercise} Medium: how large is the triangulation?
# :label: ex-count-delaunay
# A plane cloud has $n$ points, of which $h$ lie on the hull. By adding up angles, show that
# $\mathrm{DT}(S)$ has $2n - h - 2$ triangles. Then show that it has $3n - h - 3$ edges, and check
# both counts on our five points.
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-count-delaunay
# :class: dropdown
# The angles of $t$ triangles add up to $t\pi$. By {prf:ref}`thm-delaunay-tiles` they fill a whole
# turn around each of the $n - h$ points off the hull, and also the corners of a convex polygon with
# $h$ sides, which add up to $(h - 2)\pi$. So $t = 2(n - h) + h - 2 = 2n - h - 2$.
#
# Counting three sides for each triangle counts the $h$ edges on the hull once and all other edges
# twice. So $3t = 2e - h$, and $e = 3n - h - 3$. With $n = 5$ and $h = 4$ we get four triangles and
# eight edges, as in the table.
# ```

# %% [markdown]
# ```{exercise} Medium: Delaunay from a convex hull
# :label: ex-lifting
# Lift each point $(x, y)$ to $(x, y, x^2 + y^2)$, on a bowl. Show that a circle lifts into a plane,
# and that the points inside the circle lift to points below that plane. Conclude that the Delaunay
# triangles are the downward faces of the convex hull of the lifted points.
#
# Then complete `my_delaunay`, without `Delaunay`. For `hull = ConvexHull(points)`, the rows of
# `hull.simplices` are the faces, and each row of `hull.equations` starts with the three coordinates
# of that face's outward normal.
# ```


# %% tags=["exercise"]
def my_delaunay(S):
    """Return the Delaunay triangles of n > 3 plane points, as rows of indices."""
    raise NotImplementedError


def in_order(faces):
    return np.unique(np.sort(faces), axis=0)


scattered = np.random.default_rng(1).normal(size=(20, 2))
lifting_cases = [
    Case(
        (five,),
        in_order(five_complex.intervals(2).simplices),
        "Six rows are the whole hull, and two are its lid. Check the heights too.",
        measure=in_order,
    ),
    Case(
        (scattered,),
        in_order(AlphaComplex(scattered).intervals(2).simplices),
        "Lift to the squared length, with no square root.",
        measure=in_order,
    ),
]
check(my_delaunay, lifting_cases)

# %% [markdown] tags=["solution"]
# ```{solution} ex-lifting
# :class: dropdown
# A point $p$ is inside the circle with centre $c$ and radius $\rho$ when $\|p - c\|^2 < \rho^2$,
# that is, when
#
# $$\|p\|^2 < 2\, c \cdot p + \rho^2 - \|c\|^2.$$
#
# The left side is the height of the lifted point, and the right side is the height of a plane above
# $p$. Equality holds on the circle. So a triangle's circumcircle is empty exactly when no lifted
# point is below the plane through its three lifted corners, and that is what it means to be a
# downward face of the hull.
# ```


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Solution: click to show the code
def lifting_solution(S):
    hull = ConvexHull(np.c_[S, (S**2).sum(axis=1)])
    return hull.simplices[hull.equations[:, 2] < 0]


check(lifting_solution, lifting_cases)

# %% [markdown]
# ```{exercise} Medium: what the selection keeps
# :label: ex-selection-reach
# One of the simplest features that PointNet can pool is $\max_{p \in S} u \cdot p$, for a unit
# vector $u = (u_x, u_y, u_z)$. Let $S'$ be the points that `AlphaSelection` keeps, from level sets
# of thickness $\delta$. Prove that, whatever $\alpha$ is,
#
# $$0 \le \max_{p \in S} u \cdot p - \max_{p \in S'} u \cdot p \le |u_z|\, \delta.$$
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-selection-reach
# :class: dropdown
# The first inequality holds because $S' \subseteq S$. For the second, let $p$ attain the maximum
# over $S$, and look at its level set. Every point of that plane cloud is an average of the corners
# of its convex hull, so some corner $q$ has $u_x q_x + u_y q_y \ge u_x p_x + u_y p_y$. By
# {prf:ref}`thm-alpha-interior`, $q$ is on the boundary for every $\alpha$, and so it is kept. The
# heights of $p$ and $q$ differ by at most $\delta$. Hence
# $u \cdot q \ge u \cdot p - |u_z|\,\delta$. (A level set too thin to hold a triangle is kept
# whole.) In a horizontal direction nothing at all is lost.
# ```

# %% [markdown]
# ```{exercise} Hard: the two boundaries agree
# :label: ex-exposed-boundary
# Prove {prf:ref}`cor-exposed-boundary`. *Hint:* if two empty balls touch $T$, what can you say
# about the balls through $T$ whose centres lie between theirs?
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-exposed-boundary
# :class: dropdown
# As $\alpha$ is no tie, no $d$-simplex is $\alpha$-exposed, and none is ever on the boundary. So
# let $|T| \le d$.
#
# Suppose that $\Delta_T$ is $\alpha$-exposed. It is in $\mathcal{C}_\alpha$ by
# {prf:ref}`prop-complex-shape`. By the [sliding lemma](08_alpha_shapes.ipynb#lem-sliding), it is
# either on the hull or a face of a Delaunay $d$-simplex with $\sigma_U \ge \alpha$. Then
# $\sigma_U > \alpha$, so that simplex is absent. In both cases {prf:ref}`thm-alpha-interior` puts
# $\Delta_T$ on the boundary.
#
# Conversely, let $\Delta_T$ be on the boundary. It is a face of a simplex that passes the test, so
# an empty ball of radius less than $\alpha$ touches $T$. There is also an empty ball of radius more
# than $\alpha$ that touches $T$ and nothing else. On the hull,
# [the two limits](08_alpha_shapes.ipynb#thm-alpha-limits) provide it. Off the hull, take the ball
# of an absent $d$-simplex around $\Delta_T$, and slide it a very little, in a direction that keeps
# $T$ level and leaves the other vertices behind.
#
# Now move the centre $c$ along the segment from the small ball to the large one. For $p \in T$ and
# $q \in S$, the quantity $\|q - c\|^2 - \|p - c\|^2$ changes linearly. For $q \in T$ it is 0
# throughout. For any other $q$ it starts at 0 or more and ends positive, so it is positive after
# the start. All these balls therefore expose $\Delta_T$, and on the way the radius passes through
# $\alpha$.
# ```

# %% [markdown]
# ```{exercise} Open-ended: slices or space?
# :label: ex-slices-or-space
# Select the chair's points in another way, with `AlphaComplex(chair).at(alpha).boundary_points`.
# Compare this with `AlphaSelection`: how many points does each keep, which parts does each lose,
# and what happens when the chair is tilted? Which would you give to PointNet?
# ```

# %% [markdown] tags=["solution"]
# ```{solution} ex-slices-or-space
# :class: dropdown
# Plot the share of points kept against $\alpha$ for both, and compare them at equal numbers of
# points, since equal radii mean different things. Measure the loss by the
# [Hausdorff distance](05_pointnet.ipynb#def-hausdorff) to the whole cloud, and by the reach of
# {ref}`ex-selection-reach`.
#
# A surface sample is nearly all boundary already, so in space a small spoon saves little. A very
# large one keeps only the corners of the hull, which lose no reach in any direction but forget
# every dent. The selection in space depends only on distances, so it keeps the same points however
# the chair is turned. Slices save points even with a small spoon, because they treat a horizontal
# face as filling, and that saving changes when the seat is tilted. To settle the last question,
# train on both and compare them on validation objects.
# ```

# %% [markdown]
# ## Further reading
#
# - Shan (2020), *Geometric Unified Method in 3D Object Classification*, sections 5.3 and 5.4, which
#   this chapter follows.
# - Edelsbrunner and Mücke (1994), *Three-Dimensional Alpha Shapes*, builds the whole family of
#   shapes in space, in time at worst proportional to $n^2$, and discusses a robust implementation.
# - Edelsbrunner, *A Short Course in Computational Geometry and Topology*, goes from Voronoi
#   diagrams through alpha complexes to *persistence*, the study of how long pieces and holes
#   survive as $\alpha$ grows.
# - The manual's [page on geometry](../book/geometry.md) gives the tolerances of `AlphaComplex`, and
#   compares its speed with GUDHI's.
