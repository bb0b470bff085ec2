"""Furniture to sit or lie on: chairs, sofas and beds."""

from geoclass.data.furniture.workshop import Workshop, spread


def chair(w: Workshop) -> None:
    """A dining chair, an office chair, a stool or an upholstered armchair."""
    kind = w.pick("dining", "dining", "dining", "office", "office", "armchair", "armchair", "stool")
    if kind == "armchair":
        _upholstered(w, w.between(0.65, 1.15), n_seats=1)
        return
    width, depth = w.between(0.38, 0.58), w.between(0.38, 0.54)
    seat = w.between(0.45, 0.78) if kind == "stool" else w.between(0.38, 0.5)
    under = seat - w.between(0.025, 0.09)
    if kind == "office" or (kind == "stool" and w.chance(0.4)):
        w.pedestal(width * w.between(1, 1.3), under, w.between(0.02, 0.035))
    else:
        inset = 0.64 if kind == "stool" else 0.95
        w.legs((inset * width, inset * depth), under, w.between(0.025, 0.05))
    if kind == "stool":
        w.lathe("seat", (width, width), [(0.95, under), (1, seat - 0.01), (0.9, seat)])
        return
    w.box("seat", (width, depth), (under, seat), radius=w.pick(0, 0.03))
    top, y = seat + w.between(0.3, 0.65), depth / 2 - 0.02
    _backrest(w, width, (seat, top), y, padded=kind == "office")
    slope = w.between(0, 0.25)
    w.lean("back", slope, seat)
    if w.chance(0.7 if kind == "office" else 0.25):
        rise = w.between(0.17, 0.24)
        for x in (0.02 - width / 2, width / 2 - 0.02):
            w.rod("arm", (x, -0.35 * depth, under), (x, -0.35 * depth, seat + rise), 0.015)
            w.box("arm", (0.05, depth), (seat + rise, seat + rise + 0.025), x, slope * rise)


def _backrest(w: Workshop, width: float, z: tuple[float, float], y: float, padded: bool) -> None:
    """Two posts that carry a pad, upright spindles or a ladder of slats."""
    seat, top = z
    for x in (0.02 - width / 2, width / 2 - 0.02):
        w.box("back", (0.035, 0.035), (seat, top - 0.02), x, y)
    style = "pad" if padded else w.pick("pad", "spindles", "ladder")
    bottom = seat + w.between(0, 0.6) * (top - seat) if style == "pad" else top - 0.07
    w.box("back", (width, w.between(0.04, 0.08)), (bottom, top), y=y, radius=w.pick(0, 0.03))
    if style == "spindles":
        for x in spread(0.8 * width, w.pick(2, 3, 4, 5)):
            w.rod("back", (x, y, seat), (x, y, bottom), 0.012)
    elif style == "ladder":
        for offset in spread(bottom - seat, w.pick(1, 2, 3)):
            middle = (seat + bottom) / 2 + offset
            w.box("back", (width - 0.04, 0.015), (middle - 0.02, middle + 0.02), y=y)


def sofa(w: Workshop) -> None:
    """A love seat or a long sofa, sometimes with a chaise at one end."""
    n_seats = w.pick(2, 2, 3, 3, 4)
    w.cell *= n_seats
    _upholstered(w, 0.3 + n_seats * w.between(0.55, 0.75), n_seats)


def _upholstered(w: Workshop, width: float, n_seats: int) -> None:
    depth, seat, top = w.between(0.7, 1.05), w.between(0.36, 0.5), w.between(0.65, 0.95)
    floor, soft = w.pick(0, 0.05, 0.1, 0.17), w.between(0.02, 0.08)
    arm, back = w.pick(0, 0.08, 0.12, 0.15, 0.2), w.between(0.1, 0.24)
    inner, frame = width - 2 * arm, seat - w.between(0.08, 0.15)
    if floor:
        w.legs((width - 0.06, depth - 0.06), floor, w.between(0.04, 0.07))
    w.box("frame", (width - arm, depth - 0.04), (floor, frame))
    w.box("back", (width - arm, back), (frame, top), y=(depth - back) / 2, radius=soft)
    n, pillows = w.pick(1, n_seats, n_seats), w.chance(0.5)
    for x in spread(inner, n):
        w.box("seat", (inner / n, depth - back), (frame, seat), x, -back / 2, soft)
        if pillows:
            w.box("back", (inner / n, 0.14), (seat, top + 0.05), x, depth / 2 - back - 0.05, soft)
    w.lean("back", w.between(0, 0.25), frame)
    if n_seats > 2 and w.chance(0.3):
        x, length = w.pick(*spread(inner, n_seats)[:: n_seats - 1]), w.between(0.5, 1.1)
        w.box("seat", (inner / n_seats, length), (0, seat), x, -(depth + length) / 2, soft)
    height, rolled = w.between(seat + 0.1, max(seat + 0.12, top - 0.1)), w.chance(0.3)
    for x in ((arm - width) / 2, (width - arm) / 2) if arm else ():
        w.box("arm", (arm, depth), (floor, height), x, radius=0 if rolled else soft)
        if rolled:
            w.rod("arm", (x, -depth / 2 - 0.01, height), (x, depth / 2 + 0.01, height), 0.7 * arm)


def bed(w: Workshop) -> None:
    """A single or double bed: plain, with boards at its ends, four-poster or bunk."""
    w.cell *= 2.5
    width, length = w.between(0.9, 2.0), w.between(1.9, 2.25)
    floor = w.pick(0, 0.08, 0.15, 0.25)
    frame, top = floor + w.between(0.08, 0.25), w.between(0.7, 1.4)
    surface, rim = frame + w.between(0.12, 0.28), w.pick(0.04, 0.06, 0.25)
    kind = w.pick("posts", "bunk", "bare", *["headboard"] * 5, *["footboard"] * 3)
    outer, n_pillows = (width + rim, length + rim), w.pick(0, 1, 1, 1) * (1 + (width > 1.3))
    for lift in (0, 1.1) if kind == "bunk" else (0,):
        z = surface + lift
        w.box("frame", outer, (floor + lift, frame + lift))
        w.box("mattress", (width, length), (frame + lift, z), radius=0.06)
        for x in spread(width, n_pillows):
            size = (0.8 * width / n_pillows, 0.4)
            w.box("pillow", size, (z - 0.01, z + 0.12), x, length / 2 - 0.28, 0.06)
    if kind in ("posts", "bunk"):
        for x in (-outer[0] / 2, outer[0] / 2):
            for y in (-outer[1] / 2, outer[1] / 2):
                w.rod("leg", (x, y, 0), (x, y, surface + 1.35), 0.04)
    elif floor:
        w.legs(outer, floor, w.between(0.05, 0.1))
    boards = [("headboard", outer[1] / 2, max(top, surface + 0.15))] * (kind != "bare")
    boards += [("footboard", -outer[1] / 2, surface + 0.1)] * (kind == "footboard")
    n_bars = w.pick(0, 0, 0, 6, 9)
    for part, y, height in boards:
        w.box(part, (outer[0] + 0.02, 0.06), (height - 0.08 if n_bars else floor, height), y=y)
        for x in spread(outer[0] * 1.08, n_bars):
            w.box(part, (0.04, 0.03), (floor, height - 0.08), x, y)
