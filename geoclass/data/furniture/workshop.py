"""The bench on which one piece of furniture is assembled, in metres, z up, facing -y."""

import math
import random
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from geoclass.data.furniture.primitives import box, lathe
from geoclass.data.shape import Shape

T = TypeVar("T")
Pair = tuple[float, float]
Point = tuple[float, float, float]

STRAIGHT = (1.0, 1.0)
TAPERED = (0.6, 1.0)
TURNED = (0.5, 0.8, 0.55, 0.7, 0.9, 1.15, 1.2, 0.7, 1.1, 1.0)


class Workshop:
    """The random choices, the tessellation and the labelled solids of one object.

    Every choice comes from `random.Random.random`, whose sequence Python keeps the same on all
    platforms and in all versions.
    """

    def __init__(self, seed: str) -> None:
        self.between = random.Random(seed).uniform
        self.solids: list[tuple[str, np.ndarray, np.ndarray]] = []
        self.sides = self.pick(8, 12, 16, 24, 24, 32)
        self.steps = self.pick(0, 1, 1, 2, 2)
        self.cell = self.pick(math.inf, self.between(0.14, 0.3), self.between(0.1, 0.16))

    def chance(self, probability: float) -> bool:
        return self.between(0, 1) < probability

    def pick(self, *options: T) -> T:
        return options[int(self.between(0, len(options)))]

    def box(
        self, part: str, size: Pair, z: Pair, x: float = 0, y: float = 0, radius: float = 0
    ) -> None:
        """Add a box of `size` (width, depth) about (x, y), between the two heights `z`."""
        extent = (*size, z[1] - z[0])
        radius = min(radius, 0.45 * min(extent)) if self.steps else 0
        vertices, faces = box(extent, self.cell, radius, self.steps)
        self.solids.append((part, vertices + np.array([x, y, (z[0] + z[1]) / 2]), faces))

    def lathe(
        self, part: str, size: Pair, profile: list[Pair], y: float = 0, power: float = 2
    ) -> None:
        """Add a solid about (0, y) whose ring at (r, z) is r times `size` (width, depth)."""
        vertices, faces = lathe(profile, self.sides * (2 if max(size) > 0.3 else 1), power)
        self.solids.append((part, vertices * (size[0] / 2, size[1] / 2, 1) + (0, y, 0), faces))

    def rod(
        self, part: str, start: Point, end: Point, radius: float, bulge: Sequence[float] = STRAIGHT
    ) -> None:
        """Add a round bar whose radius, from start to end, is `radius` times each of `bulge`."""
        step = np.subtract(end, start)
        axis = int(np.abs(step).argmax())
        n = max(len(bulge) - 1, 1 + int(abs(step[axis]) / self.cell))
        t = np.arange(n + 1) / n
        r = radius * np.interp(t * (len(bulge) - 1), range(len(bulge)), bulge)
        vertices, faces = lathe(list(zip(r, t, strict=True)), self.sides // 2)
        # The rings stay square to the nearest axis, so that a splayed leg is flat on the floor.
        along = vertices[:, 2:] * step + start
        along[:, (axis + 1) % 3] += vertices[:, 0]
        along[:, (axis + 2) % 3] += vertices[:, 1] * np.sign(step[axis])
        self.solids.append((part, along, faces))

    def legs(self, size: Pair, height: float, thickness: float, shelf: bool = False) -> None:
        """Add four square, round, tapered or turned legs under the corners of `size`."""
        bulge = self.pick(None, None, STRAIGHT, TAPERED, TURNED)
        splay = 1 + self.pick(0, 0.25) * height if bulge else 1
        a, b = (size[0] - thickness) / 2, (size[1] - thickness) / 2
        for x, y in [(-a, -b), (a, -b), (-a, b), (a, b)]:
            if bulge is None:
                self.box("leg", (thickness, thickness), (0, height), x, y)
            else:
                self.rod("leg", (splay * x, splay * y, 0), (x, y, height), thickness / 2, bulge)
        if shelf:
            reach = 2 * (splay + (1 - splay) * 0.11 / height)
            self.box("shelf", (reach * a, reach * b), (0.1, 0.12))

    def pedestal(self, width: float, height: float, radius: float) -> None:
        """Add a central column on a disc or on a star of feet."""
        if self.chance(0.5):
            self.lathe("base", (width, width), [(1, 0), (1, 0.02), (0.2, 0.07)])
        else:
            n = self.pick(3, 4, 5)
            for i in range(n):
                angle = 2 * math.pi * i / n
                x, y = width / 2 * math.sin(angle), width / 2 * math.cos(angle)
                self.rod("base", (x, y, 0.02), (0, 0, 0.02 + width / 6), 0.025, TAPERED)
        self.rod("leg", (0, 0, 0.05), (0, 0, height), radius, self.pick(STRAIGHT, TURNED))

    def lean(self, part: str, slope: float, height: float) -> None:
        """Tilt a part backwards, about the given height."""
        for name, vertices, _ in self.solids:
            if name == part:
                vertices[:, 1] += slope * (vertices[:, 2] - height)

    def finish(self, units_per_metre: float = 1.0) -> Shape:
        """Join the solids, which may overlap, into one mesh that stands on z = 0."""
        parts, vertices, faces = zip(*self.solids, strict=True)
        offsets = np.cumsum([0, *map(len, vertices[:-1])])
        counts = [len(f) for f in faces]
        points = np.concatenate(vertices)
        points[:, 2] -= points[:, 2].min()
        # Rounding to a micrometre removes the last bits, in which platforms' sines differ.
        points = (points.round(6) + 0.0) * units_per_metre
        triangles = np.concatenate(faces) + offsets.repeat(counts)[:, None]
        return Shape(points, triangles, np.repeat(parts, counts))


def spread(length: float, n: int) -> list[float]:
    """The centres of n equal pieces of the interval of this length about 0."""
    return [length * ((i + 0.5) / n - 0.5) for i in range(n)]
