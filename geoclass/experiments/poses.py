"""The eight ways in which a file may hold an upright object: two axes up, four facings each."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from geoclass.data.shape import Shape

UPS = ("z", "y")

_QUARTER_TURN = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])  # About z: x goes to y.
_STAND = {"z": np.eye(3, dtype=int), "y": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])}


class Pose(NamedTuple):
    """Bring the axis `up` to z, and then turn anticlockwise about z by so many `degrees`.

    >>> (Pose("y", 90).matrix @ [0, 1, 0]).tolist(), (Pose("z", 90).matrix @ [1, 0, 0]).tolist()
    ([0, 0, 1], [0, 1, 0])
    """

    up: str
    degrees: int = 0

    @property
    def matrix(self) -> np.ndarray:
        """The (3, 3) rotation. It only swaps and negates coordinates, so it is exact."""
        return np.linalg.matrix_power(_QUARTER_TURN, self.degrees // 90) @ _STAND[self.up]


POSES = tuple(Pose(up, degrees) for up in UPS for degrees in (0, 90, 180, 270))


def rotate[Subject: (np.ndarray, Shape)](subject: Subject, R: np.ndarray) -> Subject:
    """Apply a (3, 3) rotation to an (n, 3) cloud or to a shape."""
    if isinstance(subject, Shape):
        return replace(subject, vertices=subject.vertices @ R.T)
    return subject @ R.T
