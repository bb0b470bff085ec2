"""What stands above a point table's rows: titles, a count and a header."""

import re
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from geoclass.data import table_header as header
from geoclass.data.table_cells import (
    BLANK,
    count_numbers,
    filled,
    find_separator,
    is_numeric,
    split,
    uncommented,
)

_WORD_OR_DATE = re.compile(r"[^\W\de]|\d[-/:]\d|\d\.\d\d?\.\d", re.I)
_HAS_NUMBER = re.compile(r"\d|nan|inf", re.I)
_MESH_HEADER, _OBJ_VERTEX = re.compile(r"\s*(ply|C?N?OFF\b.*)$", re.M), re.compile(r"\nv [-\d]")


@dataclass(frozen=True)
class Layout:
    """How to read a table's rows."""

    separator: str
    start: int  # The number of lines above the first row.
    first: list[str]  # That row's cells.
    columns: list[int]  # Those of x, y and z.
    names: list[str]  # Of all the columns; empty if there is no header.
    count: int | None  # The number of points that the file announces.
    is_named: bool  # Whether the header names x, y and z. Otherwise they are the first numbers.


def find_layout(lines: list[str]) -> Layout:
    """Work out the layout from a table's opening lines.

    >>> find_layout(["My scan", "id;Z (mm);X (mm);Y (mm)", "1;0,5;2;3"]).columns
    [2, 3, 1]
    """
    texts = [uncommented(line) for line in lines]
    if _MESH_HEADER.match(opening := "\n".join(["", *texts])) or _OBJ_VERTEX.search(opening):
        raise ValueError("it looks like an OFF, OBJ or PLY file: give it that suffix")
    last = list(islice(filter(_HAS_NUMBER.search, reversed(texts)), 12))[::-1]
    separator = find_separator(last)
    most = max((count_numbers(text, separator) for text in last), default=0)
    if most < 2:
        raise ValueError("it has no points: no line near the top holds numbers for x, y and z")
    rows = [split(text, separator) for text in last if count_numbers(text, separator) == most]
    left = mode(next(i for i, cell in enumerate(row) if _is_value(cell)) for row in rows[::-1])
    width = mode(map(filled, rows[::-1]))

    named = lines if header.may_name("".join(lines)) else []
    headers = (i for i, line in enumerate(named) if header.names_in(line, separator, rows[-1]))
    header_at = next(headers, -1)
    start, names, count, is_named = 0, [], None, False
    title = ""
    for start, (line, text) in enumerate(zip(lines, texts, strict=True)):
        cells = split(text, separator)
        if not line.strip(BLANK) or header.UNITS_OR_RULE.fullmatch(line.strip()):
            continue
        if found := header.names_in(line, separator, rows[-1]):
            names, is_named = found, True
        elif re.fullmatch(r"\d{1,18}", text.strip(BLANK)) and count is None:
            count = int(text.strip(BLANK))
        elif not names and header.is_numbering(cells, rows):
            names = cells
        elif start < header_at:  # Only a whole row of numbers is not a title there.
            if filled(cells) == width and all(map(is_numeric, cells[left:width])):
                break
        elif text and (names or _is_row(text, separator, left, width)):
            break
        elif not count_numbers(line, separator):
            title = line.strip().lstrip("#/%")
    else:
        raise ValueError("it has no points: no row of numbers follows its header")

    if names:
        names = header.name_for_each(names, cells, rows, start)
        if is_named:
            return Layout(separator, start, cells, header.axis_columns(names), names, count, True)
        left = max(left, names[0] == "")  # An index has no name.
    if width < left + 3:
        raise ValueError("it has only two columns of numbers, where x, y and z are needed")
    if not names and header.is_header(title, separator, width):
        raise ValueError(f"its header {title[:60]!r} does not name x, y and z: rename the columns")
    # A first row 0, 1, 2 is in doubt, unless the next row goes on counting.
    numbering = [str(i) for i in range(2 * width)]
    second = split("".join(texts[1:2]), separator)
    if start == 0 and cells == numbering[:width] and any(second) and second != numbering[width:]:
        raise ValueError(
            "its first row may be a point, or the names that pandas gives to columns: "
            "put a header that names x, y and z above it, or in its place"
        )
    return Layout(separator, start, cells, [left, left + 1, left + 2], names, count, False)


def _is_value(cell: str) -> bool:
    """Tell a number from a name. One that is spoilt, as in "(1.5" or "−1.5", is still no name."""
    return is_numeric(cell) or bool(re.fullmatch(r"\W*\d+\.\d[^.]*|[(\[−]+[-\d].*", cell))


def _is_row(line: str, separator: str, left: int, width: int) -> bool:
    """Tell a row from a title. A damaged row counts, so that it is reported and not skipped."""
    cells = split(line, separator)
    numeric = [is_numeric(cell) for cell in cells[left : left + 3]]
    if sum(numeric) >= 2 or 2 * sum(map(is_numeric, cells)) > filled(cells):
        return True
    if re.match(r"\W*(?!\d\d?\.\d\d?\.\d)\d+[.,]\d", line):  # A decimal, and not a date.
        return True
    is_caption = separator == " " and "point" in line.lower()  # Such as "100 random points".
    if filled(cells) == width and any(numeric[:1] if separator == " " else numeric):
        return not is_caption
    return bool(re.search(r"\d", line)) and not _WORD_OR_DATE.search(line)
