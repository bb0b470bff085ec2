"""How many vertices a data set's meshes have (Figure 8.2 of the thesis)."""

import pandas as pd

from geoclass.data.dataset import Dataset
from geoclass.data.sampling import distinct_points
from geoclass.data.shape import Shape
from geoclass.experiments.cache import read_each
from geoclass.progress import on_workers


def count_vertices(dataset: Dataset, n_jobs: int | None = None) -> pd.DataFrame:
    """Return, by object name, the vertices that its file lists and how many are distinct."""
    with on_workers(n_jobs):
        [counts] = read_each(_count, dict.fromkeys(dataset))
    names = pd.Index([item.name for item in dataset], name="name")
    return pd.DataFrame(counts.value, names, ["listed", "distinct"])


def _count(shape: Shape, name: str, _: None) -> tuple[int, int]:
    return len(shape.vertices), len(distinct_points(shape.vertices))
