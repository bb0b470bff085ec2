"""Point tables: XYZ, CSV and TXT files, as programs, spreadsheets and people write them.

NumPy reads the rows a block at a time. A block that it refuses is gone through line by line, which
either gets past a harmless irregularity or names the line at fault.
"""

import codecs
import contextlib
import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from geoclass.data.limits import LIMITS, check_size
from geoclass.data.shape import Shape
from geoclass.data.table_cells import BLANK, GROUPED, NUMBER, filled, split, to_number, uncommented
from geoclass.data.table_doubts import check_index, check_marks, is_cut
from geoclass.data.table_header import Layout, find_layout

_BLOCK, _LONGEST_LINE = 1 << 20, 10_000  # In characters.
_HEAD, _SAMPLE = 1000, 50  # Lines in which the rows must begin; rows looked at in each block.


def parse_table(content: bytes) -> Shape:
    r"""Return the cloud of a table that has a point in each row.

    >>> parse_table(b"Chair\nZ;X;Y\n0,5;1;2\n;;\n").vertices.tolist()
    [[1.0, 2.0, 0.5]]
    """
    n_lines = content.count(b"\n") or content.count(b"\r")
    if n_lines > LIMITS["points"] + _HEAD:
        check_size(n_lines, "points")
    layout, parts, sample, last = None, [], [], ""
    for number, lines in _blocks(content):
        if layout is None:
            layout = find_layout(lines[:_HEAD])
            number, lines = number + layout.start, lines[layout.start :]
        if rows := _rows_in(lines):
            parts.append(_read_block(rows, lines, number, layout))
            check_size(sum(map(len, parts)), "points")
            sample += [split(row, layout.separator) for row in rows[:: len(rows) // _SAMPLE + 1]]
        last, end = lines[-1], number + len(lines) - 1
    if layout is None:
        raise ValueError("it is empty, and has no points")

    points = np.concatenate(parts)
    if layout.count not in (None, len(points)):
        raise ValueError(
            f"its count line promises {layout.count:,} points, but it has {len(points):,}"
            + ": it may be truncated" * (len(points) < (layout.count or 0))
        )
    if last == uncommented(last).rstrip(BLANK) != "":  # Nothing follows the last number.
        cells = split(last, layout.separator)
        if is_cut([row for row in sample if row != cells], cells, layout):
            raise ValueError(
                f"it looks truncated: line {end} stops at {cells[-1][:30]!r}, short of the digits "
                "of the other rows; if it is whole, end it with a line break"
            )
    check_marks(sample, layout)
    check_index(points, sample, layout)
    return Shape(points)


def _blocks(content: bytes) -> Iterator[tuple[int, list[str]]]:
    """Yield the text in lists of lines, each with the number of its first line."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Other encodings differ from UTF-8 only in titles and names, which are not kept.
    text = io.TextIOWrapper(io.BytesIO(content), "utf-16" if is_wide else "utf-8-sig", "replace")
    number = 1
    while block := text.read(_BLOCK) + text.readline(_LONGEST_LINE + 1):
        lines = block.removesuffix("\n").split("\n")
        if "\0" in block or max(map(len, lines)) > _LONGEST_LINE:
            bad = next(i for i, s in enumerate(lines) if "\0" in s or len(s) > _LONGEST_LINE)
            fault = "holds binary data" if "\0" in lines[bad] else "is too long for one point"
            raise ValueError(f"line {number + bad} {fault}")
        if block.endswith("\n"):
            lines[-1] += "\n"
        yield number, lines
        number += len(lines)


def _rows_in(lines: list[str]) -> list[str]:
    text = "".join(lines)
    if any(sign in text for sign in "#/%"):
        lines = list(map(uncommented, lines))
    return [line for line in lines if line.strip(BLANK)]


def _read_block(rows: list[str], lines: list[str], number: int, layout: Layout) -> np.ndarray:
    """Return the (n, 3) points of the `rows` among these `lines`."""
    separator, width = layout.separator, len(layout.first)
    # With a field for every column, NumPy refuses a row of any other length.
    fields = [(str(i), "f8" if i in layout.columns else "U1") for i in range(width)]
    dotted = rows if separator == "," else [row.replace(",", ".") for row in rows]
    is_quoted = separator == "," and any("," in c and NUMBER.fullmatch(c) for c in layout.first)
    converters: Any = dict.fromkeys(layout.columns, to_number) if is_quoted else None
    with contextlib.suppress(ValueError):
        delimiter = None if separator == " " else separator
        table = np.loadtxt(dotted, fields, None, delimiter, converters, quotechar='"', ndmin=1)
        points = np.column_stack([table[str(i)] for i in layout.columns])
        if len(points) == len(rows) and np.isfinite(points).all():
            return points
    numbered = enumerate(map(uncommented, lines), number)
    return np.array([_read_row(line, n, layout) for n, line in numbered if line])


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
