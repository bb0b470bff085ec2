"""Point tables that can be read in two ways. Each is refused, with the cause and a remedy."""

import re

import numpy as np

from geoclass.data.table_cells import GROUPED, NUMBER, to_number
from geoclass.data.table_header import Layout

_ADD_HEADER = "add a header that names x, y and z among the columns"


def check_marks(rows: list[list[str]], layout: Layout) -> None:
    """Refuse a table in whose sample `rows` a point or comma may not be a decimal mark."""
    cells = [row[column] for row in rows for column in layout.columns]
    marked = {mark: [cell for cell in cells if mark in cell] for mark in ".,"}
    if all(marked.values()):
        raise ValueError(
            f"it has both {marked['.'][0]} and {marked[','][0]}: "
            "use one decimal mark, and no thousands separators"
        )
    for mark, numbers in marked.items():
        # 1,234 beside 987 may be the larger of the two. An unusual mark needs less to be doubted.
        is_usual = mark == ("," if layout.separator == ";" else ".")
        whole = re.compile(r"-?[1-9]\d\d" if is_usual else r"-?[1-9]\d{0,2}")
        may_group = numbers and (layout.separator, mark) != (",", ".")
        if may_group and all(map(GROUPED.fullmatch, numbers)) and any(map(whole.fullmatch, cells)):
            raise ValueError(
                f"{numbers[0]} may have a decimal mark or a thousands separator: "
                "save the numbers ungrouped, with a fixed number of decimals"
            )
    if layout.separator == "," and not layout.names and _may_be_halves(rows, layout.columns):
        raise ValueError(
            "some of its commas may be decimal commas or thousands separators: "
            f"separate the columns by semicolons, or {_ADD_HEADER}"
        )


def _may_be_halves(rows: list[list[str]], columns: list[int]) -> bool:
    """Say whether neighbouring cells may be the two halves of a number that a comma has split."""
    numbers = [[cell for cell in row[columns[0] :] if NUMBER.fullmatch(cell)] for row in rows]
    if min(map(len, numbers)) <= 3:
        return False
    is_whole = not any(mark in cell for row in numbers for cell in row for mark in ".,")
    return is_whole or any(
        all(GROUPED.fullmatch(",".join(row[i : i + 2])) and "." not in row[i] for row in numbers)
        for i in range(3)
    )


def check_index(points: np.ndarray, rows: list[list[str]], layout: Layout) -> None:
    """Refuse (n, 3) points without a header if x may be an index, and a fourth number be z."""
    x, left = points[:, 0], layout.columns[0]
    fourth = [to_number(c) for row in rows for c in row[left + 3 :][:1] if NUMBER.fullmatch(c)]
    is_enough = len(x) > (1 if layout.first[left].isdigit() else 2)  # Two rows prove little.
    if layout.names or not fourth or not is_enough or (x % 1).any():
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


def is_cut(rows: list[list[str]], last: list[str], layout: Layout) -> bool:
    """Say whether the `last` cell of the file has lost digits that the other `rows` all have."""
    column = len(last) - 1
    others = [row[column] for row in rows if column < len(row)]
    if not others:
        return False
    if column in layout.columns:  # A row that was typed in by hand is short throughout.
        others += [last[i] for i in layout.columns if i != column]
    tails = [re.sub(r"^[^.,]*[.,]?", "", cell) for cell in (last[column], *others)]
    kept, *usual = map(len, tails)
    if not all(tail[:1].isdigit() for tail in tails[1:]):
        return False
    is_padded = any(tail.endswith("0") for tail in tails[1:])
    if min(usual) == max(usual) >= (3 if is_padded else 6):
        return kept < min(usual)
    return len(rows) >= 10 and kept < min(usual) - 6
