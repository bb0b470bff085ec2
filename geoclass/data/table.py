"""Point tables: XYZ, CSV and TXT files, as programs, spreadsheets and people write them.

A compiled loop reads the rows that are like the first. Any other row is looked at here, which
either gets past a harmless irregularity or names the line at fault.
"""

import math

import numpy as np

from geoclass.data.cuts import has_lost_digits, seems_cut
from geoclass.data.limits import LIMITS, check_size
from geoclass.data.shape import Shape
from geoclass.data.table_cells import BLANK, GROUPED, NUMBER, filled, split, to_number, uncommented
from geoclass.data.table_doubts import check_index, check_marks
from geoclass.data.table_layout import Layout, find_layout
from geoclass.data.text import as_utf8, plain_spaces, raw_blocks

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
        lines = _Lines(text)
        _check_lines(lines, number)
        start = 0
        if layout is None:
            layout = find_layout(text.split("\n", _HEAD)[:_HEAD])
            start = layout.start
        if any(sign in text for sign in "#/%"):  # Most tables have no comments.
            rows = _Lines("\n".join(map(uncommented, text.split("\n"))))
        else:
            rows = lines
        parts.append(_read_rows(rows, start, number, layout))
        check_size(sum(map(len, parts)), "points")
        some = range(start, len(lines), (len(lines) - start) // _SAMPLE + 1)
        sample += [split(row, layout.separator) for i in some if (row := uncommented(lines[i]))]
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


class _Lines:
    """A text's lines. Only those that are asked for become strings."""

    def __init__(self, text: str) -> None:
        self.content = plain_spaces(text).encode() + b"\n"
        self.bytes = np.frombuffer(self.content, np.uint8)
        self.ends = np.flatnonzero(self.bytes == ord("\n"))
        self.starts = np.append(0, self.ends[:-1] + 1)

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, i: int | np.integer) -> str:
        return self.content[self.starts[i] : self.ends[i]].decode()


def _check_lines(lines: _Lines, number: int) -> None:
    is_doubtful = lines.ends - lines.starts > _LONGEST_LINE
    if (zero := lines.content.find(b"\0")) >= 0:
        is_doubtful[lines.ends.searchsorted(zero)] = True
    for i in np.flatnonzero(is_doubtful):
        if "\0" in lines[i] or len(lines[i]) > _LONGEST_LINE:
            fault = "holds binary data" if "\0" in lines[i] else "is too long for one point"
            raise ValueError(f"line {number + i} {fault}")


def _read_rows(lines: _Lines, start: int, number: int, layout: Layout) -> np.ndarray:
    """Return the (n, 3) points of the lines from `start` on. Line 0 has this `number`."""
    from geoclass.data.scanner import scan_rows  # Numba is slow to import.

    axes = np.full(max(len(layout.first), max(layout.columns) + 1), -1)
    axes[layout.columns] = 0, 1, 2
    rows = start + np.flatnonzero((lines.ends > lines.starts)[start:])
    points = scan_rows(lines.bytes, lines.starts.take(rows), ord(layout.separator), axes)
    is_point = np.ones(len(rows), dtype=bool)
    for i in np.unique(np.flatnonzero(np.isnan(points)) // 3):
        if line := uncommented(lines[rows[i]]):
            points[i] = _read_row(line, number + rows[i], layout)
        is_point[i] = bool(line)
    return points if is_point.all() else points[is_point]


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
