import matplotlib
import pytest

from geoclass.data.dataset import Dataset
from geoclass.data.sources import load_dataset

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    """Keep every test away from the reader's own cache and choice of data."""
    monkeypatch.setenv("GEOCLASS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GEOCLASS_DATA", raising=False)


@pytest.fixture(scope="session")
def furniture():
    return load_dataset("furniture")


@pytest.fixture(scope="session")
def few(furniture):
    """Three classes, of twelve training and three test objects each."""
    chosen = [item for item in furniture if item.label in ("chair", "monitor", "bathtub")]
    return Dataset("few", [item for item in chosen if 69 <= int(item.name[-4:]) <= 83])


@pytest.fixture
def folder(few, tmp_path):
    """The same objects as OFF files, in ModelNet's layout."""
    for item in few:
        shape = item.load()
        path = tmp_path / "Shapes" / item.label / item.split / f"{item.name}.off"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = ["OFF", f"{len(shape.vertices)} {len(shape.faces)} 0"]
        lines += [f"{x} {y} {z}" for x, y, z in shape.vertices.tolist()]
        lines += [f"3 {a} {b} {c}" for a, b, c in shape.faces.tolist()]
        path.write_text("\n".join(lines))
    return tmp_path / "Shapes"
