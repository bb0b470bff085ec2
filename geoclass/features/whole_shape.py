"""A descriptor with no level sets, from the 3D alpha shapes of a whole cloud (Chapter 22)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from geoclass.data.points import as_points
from geoclass.data.sampling import normalize
from geoclass.features.base import CloudTransformer
from geoclass.geometry.alpha import AlphaComplex
from geoclass.geometry.grouping import farthest_points
from geoclass.geometry.harmonics import pair_sums
from geoclass.geometry.minkowski import curvature_measures
from geoclass.geometry.symmetry import own_coordinates
from geoclass.geometry.ties import SWEEP, distinct_rows

#: The radii at which the curves are read, in units of a cloud's root-mean-square radius.
CURVE_RADII = 2 ** np.arange(-4.5, 2.1, 0.25)

#: The distances from the centre at which each shell has its full weight.
SHELLS = np.array([0.5, 1.0, 1.5])

_BINS = np.array([-3, -1, -0.3, -0.1, -0.03, 0, 0.03, 0.1, 0.3, 1, 3])  # Of an angle defect.
_UNITS = np.array([0.1, 1, 10, 4 * np.pi])  # Beyond these, the four totals count by their ratios.
_TRACE = 1e-3  # A measure whose total is below this is faded out, as its layout is mostly noise.


@dataclass(eq=False, repr=False)
class WholeShape(CloudTransformer):
    """Describes a cloud by five blocks of numbers that no motion, reflection or scaling changes.

    The alpha complex is that of `standard_points(cloud, n_points)`, and the blocks are:

    - "betti": log(1 + β) for the three Betti numbers at each of the `CURVE_RADII`.
    - "totals": the volume, area, mean and Gaussian curvature there, on a scale like a logarithm's.
    - "histograms": the points' mean and Gaussian curvatures, binned, at each of the `radii`.
    - "layout": where the volume, the area and the positive parts of the two curvatures lie at each
      of the `radii`, by `layout` up to this `degree`.
    - "points": the layout of the points themselves, all of one weight. It needs no alpha shape.

    Where distances tie, as on a grid, the points kept and their triangulation are chosen in the
    cloud's `own_coordinates`, so that its order and its pose still play no part.

    >>> blocks = WholeShape().transform_one(np.random.default_rng(0).random((50, 3)))
    >>> {name: block.size for name, block in blocks.items()}
    {'betti': 81, 'totals': 108, 'histograms': 110, 'layout': 840, 'points': 42}
    """

    n_points: int = 1024
    radii: tuple[float, ...] = (0.125, 0.25, 0.5, 1.0, 3.0)
    degree: int = 6

    def transform_one(self, cloud: ArrayLike) -> dict[str, np.ndarray]:
        """Return the blocks of one (n, 3) cloud, each as a flat array."""
        radii = np.ravel(self.radii)
        if len(radii) == 0:
            raise ValueError("at least one radius is needed")
        points = standard_points(cloud, self.n_points)
        points = own_coordinates(points)
        alpha_complex = AlphaComplex(points)
        measures = curvature_measures(alpha_complex, [*CURVE_RADII, *radii])
        curves, shares = np.split(measures, [len(CURVE_RADII)])
        curvatures = shares[:, 2:] * [[4], [1]]  # So that the same bins suit both.
        layouts = layout(points, np.vstack([*shares, np.ones(len(points))]), self.degree)
        blocks = {
            "betti": np.log1p(alpha_complex.betti_curves(CURVE_RADII)),
            "totals": np.arcsinh(curves.sum(axis=2) / _UNITS),
            "histograms": np.sqrt(_tents(curvatures, _BINS).mean(axis=-1)),
            "layout": layouts[:-1],
            "points": layouts[-1],
        }
        return {name: block.ravel() for name, block in blocks.items()}


def standard_points(cloud: ArrayLike, n_points: int = 1024) -> np.ndarray:
    """Centre a cloud on its mean, scale its root-mean-square radius to 1, and thin it evenly.

    Repeats count once. The thinning is farthest-point sampling, from the point farthest from the
    centre. Unlike `normalize`, with its bounding box, no step here refers to the axes.

    >>> standard_points([[0, 0, 0], [0, 0, 8]]).tolist()
    [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0]]
    """
    if not isinstance(n_points, int | np.integer) or n_points < 1:
        raise ValueError(f"n_points must be a positive whole number, not {n_points!r}")
    given = as_points(cloud, dimensions=(3,), empty=False)
    given = given[distinct_rows(given)[0]] / (np.abs(given).max() or 1)  # Lest a square overflow.
    points = normalize(given)
    points -= points.mean(axis=0)
    points /= np.sqrt((points**2).sum(axis=1).mean()) or 1.0
    own = own_coordinates(points)
    order = np.argsort(own @ SWEEP)
    # The points as they were given tell `farthest_points` how coarsely they have been rounded.
    return points[order[farthest_points(given[order], n_points, int(own[order, 0].argmax()))]]


def layout(points: np.ndarray, weights: np.ndarray, degree: int) -> np.ndarray:
    """Describe where the positive parts of (..., n) weights lie among (n, 3) standard points.

    Each row is scaled to sum to 1 and shared among the `SHELLS`. The result holds the signed square
    root of `pair_sums` for each degree and each of the six pairs of shells: (..., degree + 1, 6).
    """
    weights = weights.clip(0)
    weights = weights / (weights.sum(axis=-1, keepdims=True) + _TRACE)
    # A tent at 0 takes the weight of the centre, which has no direction, and is dropped.
    shells = _tents(np.linalg.norm(points, axis=1), np.insert(SHELLS, 0, 0))[1:]
    sums = pair_sums(points, weights[..., None, :] * shells, degree)
    sums = sums[..., *np.triu_indices(len(SHELLS))]
    return np.sign(sums) * np.sqrt(np.abs(sums))


def _tents(values: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Share each of (..., n) values between the two knots beside it: (..., knots, n)."""
    numbers = np.arange(len(knots))
    place = np.interp(values, knots, numbers)
    return (1 - np.abs(place[..., None, :] - numbers[:, None])).clip(0)
