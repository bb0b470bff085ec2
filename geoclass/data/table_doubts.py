"""Point tables that can be read in two ways. Each is refused, with the cause and a remedy."""

import re

import numpy as np

from geoclass.data.table_cells import GROUPED, NUMBER, to_number
from geoclass.data.table_layout import Layout

_ADD_HEADER = "add a header that names x, y and z among the columns"
_COLOUR = re.compile(r"(1?\d?\d|2[0-4]\d|25[0-5])(\.0*)?")  # 0 to 255.


def check_marks(rows: list[list[str]], layout: Layout) -> None:
    """Refuse a table in whose sample `rows` a point or comma may not be a decimal mark."""
    cells = [row[column] for row in rows for column in layout.columns]
    marked = {mark: [cell for cell in cells if mark in cell] for mark in ".,"}
    if all(marked.values()):
        raise ValueError(
            f"it has both {marked['.'][0]} and {marked[','][0]}: "
            "use one decimal mark, and no thousands separators"
        )
    for mark in ".,":
        if (layout.separator, mark) not in ((",", "."), (" ", ".")):
            _check_grouping(rows, layout, mark)
    if layout.separator == "," and not layout.is_named and _may_be_halves(rows, layout.columns[0]):
        raise ValueError(
            "some of its commas may be decimal commas or thousands separators: "
            f"separate the columns by semicolons, or {_ADD_HEADER}"
        )


def _check_grouping(rows: list[list[str]], layout: Layout, mark: str) -> None:
    """Refuse 1,234 beside 987 if no number shows that the `mark` is a decimal one."""
    columns = [[row[i] for row in rows] for i in layout.columns]
    marked = [cell for column in columns for cell in column if mark in cell]
    if not marked or not all(map(GROUPED.fullmatch, marked)):
        return
    whole = r"-?[1-9]\d{0,2}"
    if mark == ("," if layout.separator == ";" else "."):  # The usual mark is harder to doubt.
        columns, whole = [c for c in columns if mark in "".join(c)], r"-?[1-9]\d\d"
    if any(re.fullmatch(whole, cell) for column in columns for cell in column):
        raise ValueError(
            f"{marked[0]} may have a decimal mark or a thousands separator: "
            "save the numbers ungrouped, with a fixed number of decimals"
        )


def _may_be_halves(rows: list[list[str]], left: int) -> bool:
    """Say whether neighbouring cells may be the two halves of a number that a comma has split."""
    rows = [[cell for cell in row[left:] if NUMBER.fullmatch(cell)][:6] for row in rows]
    if (width := min(map(len, rows))) <= 3:
        return False
    if any("." in cell or "," in cell for row in rows for cell in row):  # As in 1,234.5.
        pairs = ([",".join(row[i : i + 2]) for row in rows] for i in range(3))
        return any(all(re.fullmatch(r"-?\d{1,3},\d{3}\.\d+", p) for p in some) for some in pairs)
    if any(re.match(r"0\d", cell) for row in rows for cell in row[1:]):  # As in 1,05.
        return True
    # Decimals have no sign. Unless all have one length, none is padded like 120. And 255 is white.
    decimals = [cell for row in rows for cell in row[1::2]]
    is_even = len(set(map(len, decimals))) == 1
    telltale = r"-.*" if is_even else r"-.*|\d+0|255"
    return width == 6 and not any(re.fullmatch(telltale, cell) for cell in decimals)


def check_index(points: np.ndarray, rows: list[list[str]], layout: Layout) -> None:
    """Refuse (n, 3) points without a header if x may be an index, and a fourth number be z."""
    x, left = points[:, 0], layout.columns[0]
    fourth = [to_number(c) for row in rows for c in row[left + 3 :][:1] if NUMBER.fullmatch(c)]
    is_enough = len(x) > (1 if layout.first[left].isdigit() else 2)  # Two rows prove little.
    if layout.is_named or not fourth or not is_enough or (x % 1).any():
        return
    if all(len(row) == left + 6 and all(map(_COLOUR.fullmatch, row[-3:])) for row in rows):
        return
    has_fractions = [(np.rint(column) != column).any() for column in (*points.T[1:], fourth)]
    is_key = len(np.unique(x)) == len(x) and (
        any(has_fractions[:2]) or (len(x) >= 10 and (x[1:] > x[:-1]).all())
    )
    if counts_rows(x) or is_key or all(has_fractions):
        raise ValueError(f"its first column may be an index or a label, not x: {_ADD_HEADER}")


def counts_rows(column: np.ndarray) -> bool:
    """Say whether an (n,) column goes up in steps of one.

    >>> counts_rows(np.array([1, 2, 3])), counts_rows(np.array([1, 2, 4]))
    (True, False)
    """
    with np.errstate(all="ignore"):
        return len(column) > 1 and bool(column[0] % 1 == 0 and (np.diff(column) == 1).all())
