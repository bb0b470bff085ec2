"""Furniture with a flat top. As in real rooms, some desks are tables and some dressers small."""

from geoclass.data.furniture.workshop import Pair, Workshop, spread


def table(w: Workshop) -> None:
    """A dining or coffee table, round or oblong, on legs, panels or a pedestal."""
    height = w.pick(w.between(0.35, 0.55), w.between(0.7, 0.8), w.between(0.7, 0.95))
    under, depth = height - w.between(0.02, 0.07), w.between(0.55, 1.15)
    width = depth * w.pick(1, w.between(1.2, 2.4), w.between(1.2, 2.4))
    is_round = w.chance(0.35)
    if is_round:
        w.lathe("top", (width, depth), [(0.97, under), (1, height - 0.01), (1, height)])
    else:
        w.box("top", (width, depth), (under, height), radius=w.pick(0, 0.015))
    if w.chance(0.6 if is_round else 0.12):
        w.pedestal(depth * w.between(0.5, 0.8), under, w.between(0.035, 0.09))
        return
    inset = 0.68 if is_round else w.between(0.8, 0.98)
    shelf = height < 0.55 and w.chance(0.5)
    _supports(w, (inset * width, inset * depth), under, w.chance(0.15), shelf)


def desk(w: Workshop) -> None:
    """A writing table, or a desk with drawers at one or both ends, a return or a hutch."""
    width, depth, height = w.between(1.0, 2.0), w.between(0.5, 0.9), w.between(0.7, 0.8)
    under, case = height - w.between(0.02, 0.05), min(w.between(0.32, 0.45), 0.27 * width)
    w.box("top", (width, depth), (under, height), radius=w.pick(0, 0.015))
    ends = w.pick((), (), (-1,), (1,), (-1, 1), (-1, 1))
    floor, panels = w.pick(0, 0, w.between(0.1, 0.5)), w.chance(0.55)
    if len(ends) < 2 or floor:
        _supports(w, (width - 0.04, depth - 0.04), under, panels)
    rows = 1 if floor > 0.35 else w.pick(2, 3, 4)
    for end in ends:
        _drawers(w, (case, depth - 0.06), (floor, under), rows, 1, end * (width - case - 0.06) / 2)
    if panels:
        w.box("panel", (width - 0.08, 0.02), (w.between(0.05, 0.45), under), y=depth / 2 - 0.05)
    if w.chance(0.2):
        x, length = w.pick(-1, 1) * (width - 0.5) / 2, w.between(0.6, 1.1)
        w.box("top", (0.5, length), (under, height), x, -(depth + length) / 2)
        w.box("leg", (0.48, 0.03), (0, under), x, 0.03 - depth / 2 - length)
    if w.chance(0.2):
        top, y = height + w.between(0.2, 0.75), depth / 2 - 0.13
        for x in (0.02 - width / 2, width / 2 - 0.02):
            w.box("shelf", (0.025, 0.25), (height, top), x, y)
        for z in (top, (height + top) / 2):
            w.box("shelf", (width, 0.26), (z, z + 0.02), y=y)


def dresser(w: Workshop) -> None:
    """A low and wide or a tall and narrow chest of drawers, sometimes with a mirror."""
    w.cell *= 1.3
    width, depth, height = w.between(0.5, 1.7), w.between(0.38, 0.58), w.between(0.6, 1.3)
    rows = max(2, int(height / w.between(0.2, 0.3)))
    _cabinet(w, (width, depth), height, w.pick(0, 0.06, 0.1, 0.18), rows, 1 + (width > 1.1))
    if height < 1 and w.chance(0.3):
        z = (height, height + w.between(0.5, 0.9))
        w.box("mirror", (width * w.between(0.5, 0.9), 0.03), z, y=depth / 2 - 0.03, radius=0.01)


def night_stand(w: Workshop) -> None:
    """A small chest, or a drawer on long legs, often with a shelf below."""
    width, depth, height = w.between(0.38, 0.85), w.between(0.32, 0.5), w.between(0.45, 0.8)
    w.cell *= 0.8
    if w.chance(0.6):
        _cabinet(w, (width, depth), height, w.pick(0, 0.05, 0.1, 0.15), w.pick(1, 2, 2, 3, 3), 1)
    else:
        _cabinet(w, (width, depth), height, height - w.between(0.13, 0.25), 1, 1)


def _supports(w: Workshop, size: Pair, height: float, panels: bool, shelf: bool = False) -> None:
    """A panel at each end, or four legs and perhaps an apron."""
    if panels:
        for x in (0.02 - size[0] / 2, size[0] / 2 - 0.02):
            w.box("leg", (0.04, size[1]), (0, height), x)
        if shelf:
            w.box("shelf", (size[0] - 0.04, size[1]), (0.1, 0.12))
        return
    w.legs(size, height, w.between(0.035, 0.09), shelf)
    if w.chance(0.5):
        w.box("frame", (size[0] - 0.02, size[1] - 0.02), (height - w.between(0.05, 0.12), height))


def _cabinet(w: Workshop, size: Pair, height: float, floor: float, rows: int, columns: int) -> None:
    """A case of drawers under a top, on legs or a plinth."""
    under, lip = height - w.between(0.015, 0.04), w.between(0, 0.06)
    w.box("top", (size[0] + lip, size[1] + lip), (under, height), radius=w.pick(0, 0.01))
    _drawers(w, size, (floor, under), rows, columns)
    if floor > 0.1 or (floor and w.chance(0.5)):
        w.legs(size, floor, w.between(0.03, 0.06), shelf=floor > 0.25 and w.chance(0.6))
    elif floor:
        w.box("base", (size[0] + lip - 0.03, size[1] + lip - 0.03), (0, floor))


def _drawers(w: Workshop, size: Pair, z: Pair, rows: int, columns: int, x: float = 0) -> None:
    """A case about (x, 0) with a grid of drawer fronts and their knobs or bars."""
    w.box("body", size, z, x)
    width, height = (size[0] - 0.02) / columns, (z[1] - z[0] - 0.01) / rows
    front, handle = -size[1] / 2, w.pick("knob", "knob", "bar", "bar", "none")
    for dx in spread(width * columns, columns):
        for dz in spread(height * rows, rows):
            u, v, half = x + dx, (z[0] + z[1]) / 2 + dz, height / 2 - 0.012
            w.box("drawer", (width - 0.025, 0.03), (v - half, v + half), u, front)
            if handle == "knob":
                w.rod("handle", (u, front, v), (u, front - 0.05, v), 0.022, (0.5, 0.5, 1, 0.7))
            elif handle == "bar":
                w.box("handle", (0.35 * width, 0.03), (v - 0.01, v + 0.01), u, front - 0.025)
