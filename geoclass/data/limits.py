"""How large a file may be. Past a limit, reading stops at once instead of exhausting the memory.

Each limit is far above real use: a dense scan has some 5 million points.
"""

LIMITS = {
    "bytes": 4_000_000_000,  # Of one file, once unpacked.
    "points": 50_000_000,  # Of one shape. A scene's mesh counts each time that it is placed.
    "faces": 100_000_000,  # Likewise, before and after they are cut into triangles.
    "corners in one face": 20_000,
    "nodes in a scene": 100_000,
}


def check_size(count: int, what: str) -> None:
    """Raise a ValueError if `count` is over the limit on `what`, a key of `LIMITS`.

    >>> check_size(5_000_000, "points")
    >>> check_size(3_000_000_000, "points")
    Traceback (most recent call last):
    ValueError: it is too large: 3,000,000,000 points, where the limit is 50,000,000
    """
    if count > LIMITS[what]:
        raise ValueError(f"it is too large: {count:,} {what}, where the limit is {LIMITS[what]:,}")
