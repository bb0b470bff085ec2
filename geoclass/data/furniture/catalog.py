"""Seeded furniture of ModelNet10's ten classes, and the book's running chair."""

import operator

from geoclass.data.furniture.cabinetry import desk, dresser, night_stand, table
from geoclass.data.furniture.fixtures import bathtub, monitor, toilet
from geoclass.data.furniture.seating import bed, chair, sofa
from geoclass.data.furniture.workshop import TAPERED, Workshop, spread
from geoclass.data.shape import Shape

_RECIPES = {
    recipe.__name__: recipe
    for recipe in (bathtub, bed, chair, desk, dresser, monitor, night_stand, sofa, table, toilet)
}
_UNITS_PER_METRE = (1.0, 100.0, 1000.0, 1 / 0.0254)

CLASSES = tuple(_RECIPES)


def make_furniture(label: str, seed: int) -> Shape:
    """A random object of the class `label`, the same for the same seed on every platform.

    It stands on z = 0 and faces -y, in metres, centimetres, millimetres or inches. Like a CAD
    model it is a collection of closed solids that may overlap; `face_parts` names each face's part.

    >>> "top" in make_furniture("table", seed=0).face_parts
    True
    """
    if label not in _RECIPES:
        raise ValueError(f"Unknown class {label!r}; choose one of {', '.join(CLASSES)}.")
    w = Workshop(f"{label} {operator.index(seed)}")
    _RECIPES[label](w)
    return w.finish(w.pick(*_UNITS_PER_METRE))


def running_chair() -> Shape:
    """The armchair that the book carries through every chapter, in metres.

    Its vertices are dense enough that each of 20 horizontal slabs shows its cross-section: four
    legs, then the seat, then the arms and the back.

    >>> sorted(set(running_chair().face_parts.tolist()))
    ['arm', 'back', 'leg', 'seat']
    """
    w = Workshop("running chair")
    w.sides, w.steps, w.cell = 16, 1, 0.031
    under, seat, arm, rail, top = 0.41, 0.48, 0.68, 0.86, 0.98
    w.box("seat", (0.52, 0.48), (under, seat), radius=0.025)
    for x in (-0.225, 0.225):
        for y in (-0.2, 0.2):
            w.rod("leg", (1.12 * x, 1.2 * y, 0), (x, y, under + 0.01), 0.028, TAPERED)
        w.rod("back", (x, 0.2, seat - 0.01), (x, 0.2, rail + 0.01), 0.021)
        w.rod("arm", (x, -0.17, seat - 0.01), (x, -0.19, arm - 0.02), 0.018)
        w.box("arm", (0.06, 0.48), (arm - 0.03, arm), x, 0.005, 0.012)
    for x in spread(0.36, 4):
        w.rod("back", (x, 0.2, seat - 0.01), (x, 0.2, rail + 0.01), 0.012)
    w.box("back", (0.54, 0.05), (rail, top), y=0.2, radius=0.02)
    w.lean("back", 0.18, seat)
    return w.finish()
