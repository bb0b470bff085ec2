"""How many vertices a data set's meshes have (Figure 8.2 of the thesis)."""

import joblib
import pandas as pd

from geoclass.data.dataset import Dataset, Item
from geoclass.data.sampling import distinct_points
from geoclass.experiments.cache import cached
from geoclass.progress import parallel_map
from geoclass.storage import content_key


def count_vertices(dataset: Dataset, n_jobs: int = -1) -> pd.DataFrame:
    """Return, by object name, the vertices that its file lists and how many are distinct."""
    key = content_key(dataset.fingerprint, _count, ("data/", "experiments/census"))
    with joblib.parallel_config(n_jobs=n_jobs):
        counts = cached(key, lambda: parallel_map(_count, dataset.items, "counting")).value
    names = pd.Index([item.name for item in dataset], name="name")
    return pd.DataFrame(counts, names, ["listed", "distinct"])


def _count(item: Item) -> tuple[int, int]:
    vertices = item.load().vertices
    return len(vertices), len(distinct_points(vertices))
