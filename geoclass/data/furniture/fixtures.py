"""Things that are plumbed or plugged in: bathtubs, toilets and monitors."""

from geoclass.data.furniture.workshop import Pair, Workshop


def bathtub(w: Workshop) -> None:
    """A built-in or free-standing tub, oval to oblong, perhaps with feet and a tap."""
    width, height = w.between(0.7, 1.0), w.between(0.42, 0.7)
    size = (width * w.pick(1, 1, 1, 1.5), w.between(1.4, 1.95))
    built_in = w.chance(0.45)
    floor = 0 if built_in else w.pick(0, 0.12)
    power = w.pick(5, 10, 30) if built_in else w.between(2, 4)
    foot = 1 if built_in else w.between(0.6, 0.8)
    w.lathe("basin", size, _basin(w, (floor, height), foot, w.between(0.8, 0.92)), power=power)
    if floor:
        w.legs((0.5 * size[0], 0.45 * size[1]), floor + 0.02, 0.08)
    if w.chance(0.55):
        y, top = 0.47 * size[1], height + w.between(0.08, 0.25)
        w.rod("tap", (0, y, height - 0.02), (0, y, top), 0.022)
        w.rod("tap", (0, y + 0.02, top), (0, y - 0.2, top - 0.02), 0.02)


def toilet(w: Workshop) -> None:
    """A bowl on a foot, usually with an open or closed lid and a cistern."""
    size = (w.between(0.35, 0.43), w.between(0.44, 0.6))
    rim, power, rear = w.between(0.36, 0.45), w.pick(2, 2, 2.5, 4), size[1] / 2
    foot, waist = w.between(0.5, 0.85), w.between(0.08, 0.2)
    bowl = [(foot + w.between(0, 0.15), 0.0), *_basin(w, (waist, rim), foot, 0.75)]
    w.lathe("basin", size, bowl, power=power)
    depth = w.between(0.14, 0.24)
    w.box("base", (0.45 * size[0], rear), (0, waist + 0.05), y=0.6 * rear)
    w.box("base", (0.55 * size[0], depth), (0, rim), y=rear + depth / 2 - 0.05, radius=0.03)
    lid = w.pick("closed", "open", "none")
    if lid == "closed":
        w.lathe("lid", size, [(1.02, rim), (1.02, rim + 0.03), (0.85, rim + 0.045)], power=power)
    elif lid == "open":
        w.box("lid", (0.9 * size[0], 0.025), (rim, rim + 0.8 * size[1]), 0, rear - 0.04, 0.012)
    if w.chance(0.85):
        width, top, y = w.between(0.34, 0.52), rim + w.between(0.25, 0.48), rear + depth / 2 - 0.02
        w.box("tank", (width, depth), (rim - 0.02, top), y=y, radius=w.between(0.01, 0.06))
        w.box("tank", (width + 0.02, depth + 0.02), (top - 0.01, top + 0.025), y=y, radius=0.01)


def _basin(w: Workshop, z: Pair, foot: float, mouth: float) -> list[Pair]:
    """A profile that swells from radius `foot` to 1, crosses the rim and sinks inside."""
    n = 1 + w.steps
    fractions = [i / n for i in range(n + 1)]
    outside = [(1 - (1 - foot) * (1 - t) * (1 - t), z[0] + t * (z[1] - z[0])) for t in fractions]
    inside = [
        (mouth * r * (0.8 + 0.2 * t), height + 0.06 * (1 - t))
        for (r, height), t in zip(outside, fractions, strict=True)
    ]
    return outside + inside[::-1]


def monitor(w: Workshop) -> None:
    """A flat screen or a deep tube, on a round or square foot."""
    w.cell /= 2
    width = w.between(0.36, 0.75)
    height, bottom = width / w.between(1.2, 1.9), w.between(0.04, 0.2)
    top, depth, bezel = bottom + height, w.between(0.015, 0.06), w.between(0.01, 0.035)
    w.box("body", (width, depth), (bottom, top), radius=w.pick(0, 0.008))
    w.box("screen", (width - 2 * bezel, 0.006), (bottom + bezel, top - bezel), y=-depth / 2)
    hump = w.pick(0, 0.03, 0.03, 0.06, w.between(0.2, 0.35))
    if hump:
        z = (bottom + 0.05 * height, top - 0.2 * height)
        w.box("body", (0.7 * width, hump), z, y=hump / 2 + depth / 4, radius=0.03)
    for part in ("body", "screen"):
        w.lean(part, bottom * 0.8, bottom + height / 3)
    y, z_neck = (depth + hump) / 2, bottom + height / 3
    if w.chance(0.5):
        w.box("leg", (w.between(0.04, 0.14), 0.03), (0.01, z_neck), y=y)
    else:
        w.rod("leg", (0, y, 0.01), (0, y, z_neck), w.between(0.018, 0.035))
    foot = (width * w.between(0.35, 0.65), w.between(0.14, 0.26))
    if w.chance(0.5):
        w.lathe("base", foot, [(1, 0), (1, 0.01), (0.4, 0.025)], y=y - 0.03)
    else:
        w.box("base", foot, (0, 0.018), y=y - 0.03, radius=w.pick(0, 0.008))
