"""What the jobs are timed on: a data set's meshes, drawn by a seed, and clouds made from them."""

from functools import cached_property

import numpy as np

from geoclass import load_dataset
from geoclass.data.sampling import normalize, normalize_shape, sample_surface


class Inputs:
    """`source` is as for `load_dataset`. Only training objects are drawn."""

    def __init__(self, source, seed):
        self.source, self.seed = source, seed

    @cached_property
    def dataset(self):
        return load_dataset(self.source)

    def rng(self):
        return np.random.default_rng(self.seed)

    def items(self, n):
        """Return n objects at random. A longer list begins with the shorter."""
        training = [item for item in self.dataset if item.split == "train"]
        return [training[i] for i in self.rng().permutation(len(training))[:n]]

    def meshes(self, n):
        """Return the shapes of n objects, in the unit ball."""
        return [normalize_shape(item.load()) for item in self.items(n)]

    def meshes_of(self, faces, n=5):
        """Return the n shapes, among 300 at random, whose number of faces is nearest to this."""
        nearest = sorted(self._stock, key=lambda mesh: abs(np.log(len(mesh.faces) / faces)))
        return [normalize_shape(mesh) for mesh in nearest[:n]]

    def clouds(self, points, n=1):
        """Return so many points from the surface of each of n objects, in the unit ball."""
        rng = self.rng()
        return [normalize(sample_surface(m, points, rng)).astype(float) for m in self.meshes(n)]

    @cached_property
    def _stock(self):
        return [item.load() for item in self.items(300)]
