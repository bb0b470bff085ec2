"""A richer feature matrix: many measurements of each level set, in named blocks (Chapter 20)."""

from dataclasses import dataclass

import numpy as np

from geoclass.data.points import as_points
from geoclass.data.sampling import normalize
from geoclass.features.base import CloudTransformer
from geoclass.geometry.binning import bin_of, depth_maps, equalize, spread
from geoclass.geometry.level_sets import project
from geoclass.geometry.planes import local_planes
from geoclass.geometry.slices import MEASURES, draw_levels, measure_levels
from geoclass.geometry.ties import distinct_rows

Blocks = dict[str, np.ndarray]

# These are indexed by axis and level set. The others start with the height, or have none.
LEVEL_BLOCKS = (*MEASURES, "mass", "centres", "spreads", "depths")
SURFACE_BLOCKS = (
    "normals",
    "mirrored normals",
    "ranked normals",
    "sorted normals",
    "unstretched normals",
    "roughness",
)
BLOCKS = ("proportions", *LEVEL_BLOCKS, *SURFACE_BLOCKS)

SIDE = 24  # Pixels along a level set's picture.
_THINNEST = 0.02  # A side of the box is at least this long, so that a plate is not blown up.
_POWER = 0.4  # Shares of the surface are raised to this, so that a thin leg counts beside a top.


@dataclass(eq=False, repr=False)
class GeometricFeatures(CloudTransformer):
    """Describes a cloud by a dictionary of arrays, one for each of `BLOCKS`.

    The cloud is stretched to fill the unit cube, and cut into `n_levels` level sets along each
    axis, which are drawn with discs of each of the `radii`. Normals come from `n_neighbors`, and
    are gathered in a grid with a cell for every two level sets.

    >>> cloud = np.random.default_rng(0).random((500, 3))
    >>> blocks = GeometricFeatures().transform_one(cloud)
    >>> blocks["holes"].shape, blocks["normals"].shape
    ((3, 12, 2), (6, 6, 6, 3))
    """

    n_levels: int = 12
    radii: tuple[float, ...] = (0.04, 0.08)
    n_neighbors: int = 10

    def transform_one(self, cloud: np.ndarray) -> Blocks:
        """Return the blocks of one (n, 3) cloud."""
        if (
            not isinstance(self.n_levels, int | np.integer)
            or self.n_levels < 2
            or self.n_levels % 2
        ):
            raise ValueError(f"n_levels must be a positive even number, not {self.n_levels!r}")
        if np.ndim(self.radii) != 1 or not len(self.radii):
            raise ValueError(f"radii must be a list, such as [0.04, 0.08], not {self.radii!r}")
        if not all(0 < radius <= 1 for radius in self.radii):
            raise ValueError(f"radii must be fractions of the box's side, not {self.radii!r}")
        cloud = as_points(cloud, (3,), empty=False)
        # It stays where it is, since that tells `local_planes` how coarsely it has been rounded.
        cloud = cloud[distinct_rows(cloud)[0]] / (np.abs(cloud).max() or 1)
        U, sides = to_unit_cube(normalize(cloud))
        axes = [self._level_blocks(U, axis) for axis in range(3)]
        blocks = {"proportions": np.log(sides)}
        blocks |= {name: np.stack([one[name] for one in axes]) for name in LEVEL_BLOCKS}
        blocks |= self._surface_blocks(U, sides, *local_planes(cloud, self.n_neighbors))
        return {name: block.astype(np.float32) for name, block in blocks.items()}

    def _level_blocks(self, U: np.ndarray, axis: int) -> Blocks:
        L, level, plane = self.n_levels, bin_of(U[:, axis], self.n_levels), project(U, axis)
        F = [measure_levels(draw_levels(level, plane, L, float(r), SIDE)) for r in self.radii]
        blocks = dict(zip(MEASURES, np.sqrt(F).T, strict=True))
        counts, offsets = np.bincount(level, minlength=L), (plane - 0.5).T
        blocks["mass"] = np.sqrt(counts / len(U))
        for name, power in (("centres", 1), ("spreads", 2)):
            sums = [np.bincount(level, offset**power, L) for offset in offsets]
            blocks[name] = (sums / np.maximum(counts, 1)).T
        blocks["depths"] = depth_maps(U, L, rows=axis, view=(axis + 1) % 3)
        return blocks

    def _surface_blocks(
        self, U: np.ndarray, sides: np.ndarray, N: np.ndarray, spreads: np.ndarray
    ) -> Blocks:
        """How much surface faces along x, y and z in each cell; the grids' axes are z, x, y."""
        n, facing, U, sides = self.n_levels // 2, N**2, U[:, [2, 0, 1]], sides[[2, 0, 1]]
        floor = np.array([0, 0.5, 0.5])
        unstretched = floor + (U - floor) * sides / sides.max()
        roughness = np.sqrt(spreads[:, :1] / np.maximum(spreads.sum(1, keepdims=True), 1e-30))

        def grid(points: np.ndarray, values: np.ndarray, side: int) -> np.ndarray:
            return (spread(points, values, (n, side, side)) / len(points)) ** _POWER

        normals = grid(U, facing, n)
        return {
            "normals": normals,
            "mirrored normals": fold(normals),
            "ranked normals": fold(grid(equalize(U), facing, n)),
            "sorted normals": np.sort(grid(U, facing, 10).reshape(n, 100, 3), axis=1)[:, 4::10],
            "unstretched normals": fold(grid(unstretched, facing, n)),
            "roughness": fold(grid(U, roughness, 4)),
        }


def to_unit_cube(cloud: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Stretch a normalised cloud's bounding box onto the unit cube; return it and the box's sides.

    >>> to_unit_cube(np.array([[-1.0, 0, 0], [1, 0, 0]]))[0].tolist()
    [[0.0, 0.5, 0.5], [1.0, 0.5, 0.5]]
    """
    sides = np.maximum(np.ptp(cloud.T.copy(), axis=1), _THINNEST)
    return cloud / sides + 0.5, sides


def fold(grid: np.ndarray) -> np.ndarray:
    """Make a (z, x, y, ...) grid blind to mirroring in x and in y.

    Of each cell and its mirror image, the lesser value goes first and the greater second.

    >>> fold(np.array([[[5, 0, 1, 2]]])).tolist()
    [[[2, 0, 1, 5]]]
    """
    for _ in "xy":
        half, mirrored = grid.shape[1] // 2, grid[:, ::-1]
        folded = np.maximum(grid, mirrored)
        folded[:, :half] = np.minimum(grid, mirrored)[:, :half]
        grid = folded.swapaxes(1, 2)
    return grid


def by_level_set(shares: Blocks, blocks: Blocks) -> np.ndarray:
    """Sum `shares`, a number for each feature of a cloud with these `blocks`, as (3, n_levels).

    Each layer of a grid is shared by the horizontal level sets that pass through it. The
    proportions belong to no level set.
    """
    mass, sides = blocks["mass"][2] ** 2, np.exp(blocks["proportions"])
    even = np.linspace(0, 1, len(mass) + 1)
    # Where the cuts between level sets lie in each grid. The top one takes any layers above it.
    cuts = {
        "ranked normals": np.append(0, mass.cumsum()),
        "unstretched normals": np.append(even[:-1] * sides[2] / sides.max(), 1),
    }
    total = np.zeros((3, len(mass)))
    for name, share in shares.items():
        if name in LEVEL_BLOCKS:
            total += share.reshape(*total.shape, -1).sum(axis=2)
        elif name in SURFACE_BLOCKS:
            below = np.append(0, share.reshape(len(share), -1).sum(axis=1).cumsum())
            total[2] += np.diff(np.interp(cuts.get(name, even), even[::2], below))
    return total
