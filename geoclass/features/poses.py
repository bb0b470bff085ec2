"""A descriptor that the cube's rotations merely shuffle, and comparing it in all 24 (Chapter 21).

A pose is an index into `CUBE`: an object that lies square, turned by that rotation.
"""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from geoclass.geometry.binning import equalize, spread
from geoclass.geometry.frames import frame_and_normals
from geoclass.geometry.rotations import CUBE
from geoclass.geometry.standing import standing_scores

CELLS = 6


def _shuffle(G: np.ndarray) -> np.ndarray:
    """For each entry of a descriptor after the rotation G, where it stood before."""
    centres = np.indices((CELLS,) * 3).reshape(3, -1).T - (CELLS - 1) / 2
    cells = (centres @ G + (CELLS - 1) / 2) @ [CELLS**2, CELLS, 1]
    triples = np.r_[cells, CELLS**3 + cells, 2 * CELLS**3].astype(int)
    return (3 * triples[:, None] + np.abs(G).argmax(axis=1)).ravel()


SHUFFLES = np.array([_shuffle(G) for G in CUBE])
"""If d describes an object, ``d[SHUFFLES[g]]`` describes it in the pose g."""


def pose_descriptor(S: np.ndarray, N: np.ndarray) -> np.ndarray:
    """Describe a cloud S of radius about 1, with normals N, by 1,299 numbers.

    They say how much surface faces along x, y and z in each of 6 × 6 × 6 cells of its bounding
    box: first with equal cells, and then with slabs that hold equal shares of the points. They end
    with the box's proportions.
    """
    sides = np.maximum(np.ptp(S, axis=0), 0.02)
    in_cube = (S - (S.min(axis=0) + S.max(axis=0)) / 2) / sides + 0.5
    grids = [spread(U, N**2 / len(S), (CELLS,) * 3) for U in (in_cube, equalize(in_cube))]
    # The power lets a thin leg count beside a table top; the offset tames it near zero.
    shares = (np.ravel(grids) + 1e-7) ** 0.3
    return np.append(shares, 3 * np.log(sides / np.linalg.norm(sides))).astype(np.float32)


def examine(cloud: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a cloud's frame and, as it lies in that, its descriptor and `standing_scores`."""
    R, S, N = frame_and_normals(cloud)
    return R, pose_descriptor(S, N), standing_scores(S)


def posed(D: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """Return each of the descriptors D in its own pose."""
    return np.take_along_axis(D, SHUFFLES[poses], axis=1)


def pose_kernel(D: np.ndarray, E: np.ndarray, gamma: float) -> np.ndarray:
    """Return exp(−γ ‖g·d − e‖²) for each row d of D, pose g, and row e of E, in that order."""
    K = (D[:, SHUFFLES].reshape(-1, D.shape[1]) @ E.T).reshape(len(D), len(CUBE), len(E))
    K -= np.einsum("ij,ij->i", D, D)[:, None, None] / 2
    K -= np.einsum("ij,ij->i", E, E) / 2
    K *= 2 * gamma
    return np.exp(np.clip(K, -80, 0, out=K), out=K)


def summed_kernel(D: np.ndarray, E: np.ndarray, gamma: float) -> np.ndarray:
    """Return the `pose_kernel` summed over the poses, which no change of pose alters."""
    batches = gen_batches(len(D), 32)
    return np.vstack([pose_kernel(D[rows], E, gamma).sum(axis=1) for rows in batches])


def best_poses(
    D: np.ndarray, scores: np.ndarray, E: np.ndarray, gamma: float, own: np.ndarray | None = None
) -> np.ndarray:
    """Return, for each row d of D, the pose g that maximises score(g) + log Σₑ k(g·d, e).

    The `scores` are (len(D), 24), and e runs over the rows of E. ``own[i, j]`` is true where
    object i is the example j itself, which then has no say.
    """
    likeness = np.empty(scores.shape)
    for rows in gen_batches(len(D), 32):
        K = pose_kernel(D[rows], E, gamma)
        likeness[rows] = (K if own is None else K * ~own[rows, None]).sum(axis=2)
    return (scores + np.log(likeness + 1e-40)).argmax(axis=1)
