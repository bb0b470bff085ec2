"""Point tables: XYZ, CSV and TXT files, as programs, spreadsheets and people write them.

NumPy reads the rows a block at a time. A block that it refuses is gone through line by line, which
either gets past a harmless irregularity or names the line at fault.
"""

import contextlib
import math
from typing import Any

import numpy as np

from geoclass.data.cuts import has_lost_digits, seems_cut
from geoclass.data.limits import LIMITS, check_size
from geoclass.data.shape import Shape
from geoclass.data.table_cells import BLANK, GROUPED, NUMBER, filled, split, to_number, uncommented
from geoclass.data.table_doubts import check_index, check_marks
from geoclass.data.table_layout import Layout, find_layout
from geoclass.data.text import as_utf8, raw_blocks

_BLOCK, _LONGEST_LINE = 1 << 20, 10_000  # In characters.
_HEAD, _SAMPLE = 1000, 50  # Lines in which the rows must begin; rows looked at in each block.


def parse_table(content: bytes) -> Shape:
    r"""Return the cloud of a table that has a point in each row.

    >>> parse_table(b"Chair\nZ;X;Y\n0,5;1;2\n;;\n").vertices.tolist()
    [[1.0, 2.0, 0.5]]
    """
    content = as_utf8(content)
    if len(content) > LIMITS["points"] * len("0 0 0\n"):  # A smaller file needs no counting.
        n_lines = content.count(b"\n") or content.count(b"\r")
        if n_lines > LIMITS["points"] + _HEAD:
            check_size(n_lines, "points")
    layout, parts, sample, number = None, [], [], 1  # The number of a block's first line.
    for text in raw_blocks(content, _BLOCK):
        lines = _lines_of(text, number)
        if layout is None:
            layout = find_layout(lines[:_HEAD])
            number, lines = number + layout.start, lines[layout.start :]
        # Most tables have no comments, and no empty rows to take out.
        block = None if any(sign in text for sign in "#/%") else _read_regular(lines, layout)
        parts.append(_read_irregular(lines, number, layout) if block is None else block)
        check_size(sum(map(len, parts)), "points")
        some = map(uncommented, lines[:: len(lines) // _SAMPLE + 1])
        sample += [split(row, layout.separator) for row in some if row]
        number += len(lines) - 1
    if layout is None:
        raise ValueError("it is empty, and has no points")

    points = np.concatenate(parts)
    if layout.count not in (None, len(points)):
        raise ValueError(
            f"its count line promises {layout.count:,} points, but it has {len(points):,}"
            + ": it may be truncated" * (len(points) < (layout.count or 0))
        )
    last = lines[-1]  # It is empty after a final line break.
    is_open = last and last == uncommented(last).rstrip(BLANK)
    if is_open and has_lost_digits(sample, split(last, layout.separator)):
        raise seems_cut(f"the last number in line {number} seems to lack digits")
    check_marks(sample, layout)
    check_index(points, sample, layout)
    return Shape(points)


def _lines_of(text: str, number: int) -> list[str]:
    lines = text.split("\n")
    if "\0" in text or max(map(len, lines)) > _LONGEST_LINE:
        bad = next(i for i, line in enumerate(lines) if "\0" in line or len(line) > _LONGEST_LINE)
        fault = "holds binary data" if "\0" in lines[bad] else "is too long for one point"
        raise ValueError(f"line {number + bad} {fault}")
    return lines


def _read_regular(lines: list[str], layout: Layout) -> np.ndarray | None:
    """Return the (n, 3) points of lines that are all empty or like the first row, or else None."""
    rows = list(filter(None, lines))
    if not any(map(str.strip, rows)):
        return None
    separator, width = layout.separator, len(layout.first)
    # With a field for every column, NumPy refuses a row of any other length.
    fields = [(str(i), "f8" if i in layout.columns else "U1") for i in range(width)]
    if separator != "," and "," in (text := "\n".join(rows)):
        rows = text.replace(",", ".").split("\n")
    is_quoted = separator == "," and any("," in c and NUMBER.fullmatch(c) for c in layout.first)
    converters: Any = dict.fromkeys(layout.columns, to_number) if is_quoted else None
    with contextlib.suppress(ValueError):
        delimiter = None if separator == " " else separator
        table = np.loadtxt(rows, fields, None, delimiter, converters, quotechar='"', ndmin=1)
        points = np.column_stack([table[str(i)] for i in layout.columns])
        if len(points) == len(rows) and np.isfinite(points).all():
            return points
    return None


def _read_irregular(lines: list[str], number: int, layout: Layout) -> np.ndarray:
    """Return the (n, 3) points of any lines, the first of which has this `number`."""
    lines = list(map(uncommented, lines))
    if (points := _read_regular(lines, layout)) is not None:
        return points
    rows = [_read_row(line, n, layout) for n, line in enumerate(lines, number) if line]
    return np.reshape(rows, (-1, 3))


def _read_row(line: str, number: int, layout: Layout) -> list[float]:
    cells = split(line, layout.separator)
    least, most = max(filled(layout.first), max(layout.columns) + 1), len(layout.first)
    if len(cells) < least:
        fault = f"is short or truncated: it has {filled(cells)} of {least} columns"
        raise ValueError(f"line {number} {fault}, in {line.strip()[:60]!r}")
    if filled(cells) > max(most, len(layout.names)):
        hint = " (decimal commas or thousands separators?)" * (layout.separator in ", ")
        raise ValueError(
            f"line {number} has {filled(cells)} columns, "
            f"but line {layout.start + 1} has {filled(layout.first)}{hint}"
        )
    point = []
    for axis, column in zip("xyz", layout.columns, strict=True):
        if not NUMBER.fullmatch(cell := cells[column]):
            fault = "has thousands separators" if GROUPED.fullmatch(cell) else "is not a number"
        elif not math.isfinite(value := to_number(cell)):
            fault = "is NaN or infinite"
        else:
            point.append(value)
            continue
        fault = f"{cell[:30]!r} {fault}" if cell else "is missing"
        raise ValueError(f"line {number}: its {axis} {fault}")
    return point
