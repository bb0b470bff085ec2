"""Point selections as orders, so that every rule can keep exactly k points (Chapter 19).

A rule gives each point a priority. Ties, of which there are many, are broken by one random
shuffle that all the rules share. That shuffle by itself is the control `random`.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, KDTree, QhullError

from geoclass.data.points import as_points
from geoclass.data.sampling import normalize
from geoclass.features.selections import CurveCurvatureSelection
from geoclass.geometry.alpha import AlphaComplex
from geoclass.geometry.grouping import farthest_points
from geoclass.geometry.level_sets import level_sets, project
from geoclass.geometry.surfaces import curvedness
from geoclass.geometry.ties import distinct_rows, level_curvatures, level_ties, rounding

RULES = {
    "alpha": "α-shape",
    "curvature-2d": "2D curvature",
    "curvature-3d": "3D curvature",
    "hull": "convex hull",
    "farthest": "farthest-point",
    "random": "random",
}


def point_orders(
    cloud: ArrayLike,
    k: int,
    seed: int | np.random.Generator = 0,
    *,
    radius: float = 2.0,
    n_levels: int = 20,
    keep: float = 0.5,
) -> dict[str, np.ndarray]:
    """Return, for each of the `RULES`, the indices of its first min(k, n) of the (n, 3) points.

    Repeats of a point play no part, and come last.

    - `alpha`: the outlines that `AlphaSelection` keeps, at random; then the other points, as a
      shrinking spoon reaches them.
    - `curvature-2d`: the most curved share `keep` of the outlines, at random; then the rest of
      the outlines by decreasing curvature; then as `alpha`.
    - `curvature-3d`: the same with the surface's curvedness, which also orders the other points.
    - `hull`: the corners of the convex hull, at random; then those of what is left, and so on.
    - `farthest`: farthest-point sampling from a random point.

    >>> grid = [[x, y, 0] for x in (0, 1, 2) for y in (0, 1, 2)]
    >>> order = point_orders(grid, 9)["hull"].tolist()
    >>> sorted(order[:4]), sorted(order[4:8]), order[8]
    ([0, 2, 6, 8], [1, 3, 5, 7], 4)
    """
    if not 0 < keep <= 1:
        raise ValueError(f"keep must be a fraction in (0, 1], not {keep}")
    if not isinstance(k, int | np.integer) or k < 1:
        raise ValueError(f"k must be a positive whole number, not {k!r}")
    points = as_points(cloud, (3,), empty=False)
    rows = np.sort(distinct_rows(points)[0])
    shuffle = np.random.default_rng(seed).permutation(rows)
    S = points[shuffle]

    outline, kappa = CurveCurvatureSelection(radius, n_levels).curvatures(S)
    spoon = level_ties(exposing_radii(S, n_levels), rounding(S))
    reach = np.ptp(S, axis=0).max() / (np.ptp(normalize(S), axis=0).max() or 1)
    bend = (reach * level_curvatures(curvedness(S), S)).round(6)  # As if in the unit ball.

    def outline_first(on: np.ndarray, off: np.ndarray) -> np.ndarray:
        """The outline by its scores `on`, whose top share is made to tie; the rest by `off`."""
        is_off, score = np.ones(len(S)), off.copy()
        threshold = np.quantile(on, 1 - keep, method="higher")
        is_off[outline], score[outline] = 0, np.minimum(on, threshold)
        return np.lexsort((-score, is_off))

    orders = {
        "alpha": outline_first(np.zeros(len(outline)), spoon),
        "curvature-2d": outline_first(kappa, spoon),
        "curvature-3d": outline_first(bend[outline], bend),
        "hull": np.argsort(hull_layers(S, k), kind="stable"),
        "farthest": farthest_points(S, k),
        "random": np.arange(len(S)),
    }
    repeats = np.delete(np.arange(len(points)), rows)
    return {rule: np.append(shuffle[order], repeats)[:k] for rule, order in orders.items()}


def exposing_radii(cloud: ArrayLike, n_levels: int = 20) -> np.ndarray:
    """Return the radius below which each point is on the boundary of its level set's alpha shape.

    >>> exposing_radii([[0, 0, 0], [2, 0, 0], [0, 2, 0], [2, 2, 0], [1, 1, 0]]).round(6).tolist()
    [inf, inf, inf, inf, 1.0]
    """
    plane = project(cloud, axis=2)
    radii = np.zeros(len(plane))
    for level in filter(len, level_sets(cloud, n_levels)):
        vertices = AlphaComplex(plane[level]).intervals(0)
        # Points above one another are a single vertex.
        nearest = KDTree(plane[level[vertices.simplices[:, 0]]]).query(plane[level])[1]
        radii[level] = vertices.b[nearest]
    return radii


def hull_layers(cloud: ArrayLike, k: int | None = None) -> np.ndarray:
    """Return each point's layer: 0 for the hull's corners, 1 for those of the rest, and so on.

    Peeling stops once k points are gone, and those that are left share the next layer.

    >>> hull_layers([[x, 0] for x in range(5)]).tolist()
    [0, 1, 2, 1, 0]
    """
    points = as_points(cloud, (2, 3), empty=False)
    rows, place = distinct_rows(points)
    points = points[rows]
    layers, left = np.zeros(len(points), dtype=int), np.arange(len(points))
    while len(left) > (0 if k is None else max(len(points) - k, 0)):
        left = np.delete(left, _corners(points[left]))
        layers[left] += 1
    return layers[place]


def _corners(points: np.ndarray) -> np.ndarray:
    """The vertices of the convex hull, taken within the line or plane of a flat cloud."""
    centred = points - points.mean(axis=0)
    centred -= centred.mean(axis=0)  # Far from the origin, the first mean is itself rounded.
    _, spreads, axes = np.linalg.svd(centred, full_matrices=False)
    within = centred @ axes[: max(np.count_nonzero(spreads > 1e-6 * spreads[0]), 1)].T
    if within.shape[1] == 1:
        return np.array([within.argmin(), within.argmax()])
    try:
        # A point that only rounding lifts off a side is no corner.
        return ConvexHull(within, qhull_options=f"C-{rounding(points) / 8}").vertices
    except QhullError:  # Sides that are flat almost to the last digit can defeat it, unless shaken.
        return ConvexHull(within, qhull_options="QJ").vertices
