"""A data set is a list of labelled objects, each loaded only when it is needed."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from geoclass.data.files import File
from geoclass.data.shape import Shape

SPLITS = ("train", "test")


@dataclass(frozen=True)
class Item:
    """One object of a data set. It holds no mesh, so it is cheap to send to another process.

    Attributes
    ----------
    name : str
        Unique within its data set, such as ``"chair_0890"``.
    label : str
        Its class.
    split : str
        ``"train"`` or ``"test"``, in the data set's own split.
    digest : str
        Changes when the object's content does.
    load : callable
        ``item.load()`` reads or builds the `Shape`.
    file : File or None
        Where it is kept, in a folder or zip.
    """

    name: str
    label: str
    split: str
    digest: str
    load: Callable[[], Shape] = field(repr=False, compare=False)
    file: File | None = field(default=None, repr=False, compare=False)


class Dataset:
    """Labelled objects: count them, loop over them, or look one up by its name.

    Attributes
    ----------
    name : str
        Safe to use as the name of a folder.
    items : tuple of Item
        Sorted by label, then by name.
    classes : tuple of str
        Sorted.
    fingerprint : str
        Changes when any object's name, label, split or content does.

    Examples
    --------
    >>> dot = Item("dot_0001", "dot", "train", "v1", lambda: Shape([[0, 0, 0]]))
    >>> Dataset("dots", [dot])["dot_0001"].load()
    Shape(1 vertices, 0 faces)
    """

    def __init__(self, name: str, items: Iterable[Item]) -> None:
        self.name = name
        self.items = tuple(sorted(items, key=lambda item: (item.label, item.name)))
        self.classes = tuple(sorted({item.label for item in self.items}))
        self._by_name = {item.name: item for item in self.items}
        if len(self._by_name) < len(self.items):
            [(repeated, count)] = Counter(item.name for item in self.items).most_common(1)
            raise ValueError(f"{count} objects of {name} are named {repeated!r}")
        listing = [(item.name, item.label, item.split, item.digest) for item in self.items]
        self.fingerprint = hashlib.sha256(repr(listing).encode()).hexdigest()[:16]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __contains__(self, key: object) -> bool:
        return key in (self.items if isinstance(key, Item) else self._by_name)

    def __getitem__(self, name: str) -> Item:
        if name not in self._by_name:
            raise KeyError(f"{self.name} has no object named {name!r}")
        return self._by_name[name]

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self)} objects, {len(self.classes)} classes)"
