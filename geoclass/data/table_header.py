"""What stands above a point table's rows, and so which of its columns are x, y and z."""

import re
from dataclasses import dataclass
from statistics import mode

from geoclass.data.table_cells import (
    BLANK,
    SEPARATORS,
    count_numbers,
    filled,
    find_separator,
    is_numeric,
    split,
    uncommented,
)

_UNIT = r"(?:[mcdkunµμ\ufffd]?m|in(?:ch(?:es)?)?|ft|feet|met(?:re|er)s?|px)"
_UNITS_OR_RULE = re.compile(rf"\W*(?:\b{_UNIT}\b\W*){{3,}}|[-=]{{4}}[-=\s]*", re.I)
_AXIS = re.compile(
    r"(?:(?:(?:p|points?|pos(?:ition)?|[ck]oord[a-z]*|vertex|location)[\s_.:-]*)?([xyz])"
    r"|points[:_]([012]))(?:[\s_.-]*(?:[ck]oord[a-z]*|pos(?:ition)?|value|axis))?"
    rf"(?:\s*[(\[](.*)[)\]]|[\s_/]+({_UNIT}))?"
)
_WORD_OR_DATE = re.compile(r"[^\W\de]|\d[-/:]\d|\d\.\d\d?\.\d", re.I)
_MESH = re.compile(r"\A\s*(ply|C?N?OFF\b.*)$|^v [-\d]", re.M)
_SYMBOL = re.compile(r".{1,2}|theta|phi|rho|range|(lat|lon|alt|azi|ele|east|north|col)\w*")


@dataclass(frozen=True)
class Layout:
    """How to read a table's rows."""

    separator: str
    start: int  # The number of lines above the first row.
    first: list[str]  # That row's cells.
    columns: list[int]  # Those of x, y and z.
    names: list[str]  # Of all the columns; empty if there is no header.
    count: int | None  # The number of points that the file announces.


def find_layout(lines: list[str]) -> Layout:
    """Work out the layout from a table's opening lines.

    >>> find_layout(["My scan", "id;Z (mm);X (mm);Y (mm)", "1;0,5;2;3"]).columns
    [2, 3, 1]
    """
    texts = [uncommented(line) for line in lines]
    if _MESH.search("\n".join(texts)):
        raise ValueError("it looks like an OFF, OBJ or PLY file: give it that suffix")
    last = [text for text in texts if re.search(r"\d|nan|inf", text, re.I)][-12:]
    separator = find_separator(last)
    most = max((count_numbers(text, separator) for text in last), default=0)
    if most < 2:
        raise ValueError("it has no points: no line near the top holds numbers for x, y and z")
    rows = [split(text, separator) for text in last if count_numbers(text, separator) == most]
    left = mode(next(i for i, cell in enumerate(row) if is_numeric(cell)) for row in rows[::-1])
    width = mode(map(filled, rows[::-1]))

    headers = (i for i, line in enumerate(lines) if _names_in(line, separator, rows[-1]))
    header_at = next(headers, -1)
    start, names, count = 0, [], None
    title: list[str] = []
    for start, (line, text) in enumerate(zip(lines, texts, strict=True)):
        cells = split(text, separator)
        if not line.strip(BLANK) or _UNITS_OR_RULE.fullmatch(line.strip()):
            continue
        if header := _names_in(line, separator, rows[-1]):
            names = header
        elif re.fullmatch(r"\d{1,18}", text.strip(BLANK)) and count is None:
            count = int(text.strip(BLANK))
        elif not names and _is_pandas_header(cells, rows):
            names = [{"0": "x", "1": "y", "2": "z"}.get(cell, cell) for cell in cells]
        elif start < header_at:  # Only a whole row of numbers is not a title there.
            if filled(cells) == width and all(map(is_numeric, cells[left:width])):
                break
        elif text and (names or _is_row(text, separator, left, width)):
            break
        elif not count_numbers(line, separator):
            title = split(line.strip().lstrip("#/%"), separator)
    else:
        raise ValueError("it has no points: no row of numbers follows its header")

    if names:
        names = _fitted(names, cells, rows, start)
        return Layout(separator, start, cells, _columns_of(names), names, count)
    if width < left + 3:
        raise ValueError("it has only two columns of numbers, where x, y and z are needed")
    if _is_header(title, separator, width):
        quoted = repr(separator.join(title)[:60])
        raise ValueError(f"its header {quoted} does not name x, y and z: rename those columns")
    return Layout(separator, start, cells, [left, left + 1, left + 2], [], count)


def _axis(name: str) -> tuple[str, str]:
    """Return the axis that a column's name stands for, or "", and its unit."""
    if not (match := _AXIS.fullmatch(name.lower().strip("'"))):
        return "", ""
    return match[1] or "xyz"[int(match[2])], (match[3] or match[4] or "").strip()


def _names_in(line: str, separator: str, row: list[str]) -> list[str]:
    """Return the names in a header, or none. Its separator need not be that of the rows."""
    if not re.search("z|points", line, re.I):
        return []
    line = re.sub(r"^ *[#/%]+ *", "", line)
    line = re.sub(r"^(?:columns|fields|format)\s*[:=]?\s+", "", line, flags=re.I)
    line = re.sub(r"(?<=\w) {1,4}(?=[(\[])", "", line)  # "X (mm)" is one name.
    for between in (separator, *SEPARATORS):
        names = split(line, between)
        axes = "".join(_axis(name)[0] for name in names)
        if between == " " and axes == "xyz" and len(names) > 4 and filled(row) == 3:
            return list(axes)  # A sentence, such as "x y z of a chair".
        if set(axes) == set("xyz"):
            is_padded = between != separator or (between == "\t" and len(names) > len(row))
            return [name for name in names if name or not is_padded]
    return []


def _is_pandas_header(cells: list[str], rows: list[list[str]]) -> bool:
    """Recognise the names 0, 1, 2, ... that pandas gives to the columns of an array."""
    has_index = cells[:1] == [""]
    names, others = cells[has_index:], [row for row in rows if row != cells]
    if len(names) < 3 or names != [str(i) for i in range(len(names))] or not others:
        return False
    if has_index:
        return all(row[0] for row in others)
    return not any(cell.lstrip("-").isdigit() for row in others for cell in row[:3])


def _is_row(line: str, separator: str, left: int, width: int) -> bool:
    """Tell a row from a title. A damaged row counts, so that it is reported and not skipped."""
    cells = split(line, separator)
    numeric = [is_numeric(cell) for cell in cells[left : left + 3]]
    if sum(numeric) >= 2 or 2 * sum(map(is_numeric, cells)) > filled(cells):
        return True
    if re.match(r"\W*(?!\d\d?\.\d\d?\.\d)\d+[.,]\d", line):  # A decimal, and not a date.
        return True
    if filled(cells) == width and any(numeric[:1] if separator == " " else numeric):
        return True
    return bool(re.search(r"\d", line)) and not _WORD_OR_DATE.search(line)


def _is_header(cells: list[str], separator: str, width: int) -> bool:
    """Tell a header from a title, which may have as many words as there are columns."""
    symbols = sum(bool(_SYMBOL.fullmatch(cell.lower())) for cell in cells)
    return filled(cells) == width and (separator != " " or symbols > width / 2)


def _fitted(names: list[str], first: list[str], rows: list[list[str]], start: int) -> list[str]:
    """Return a name for each column. R leaves out that of the row names, and pandas the index's."""
    if filled(first) == len(names) + 1:
        labels = [row[0] for row in rows]
        steps = {float(s) - i if s.isdecimal() else None for i, s in enumerate(labels)}
        is_index = first[0] in ("0", "1") and len(rows) > 2 and len(steps) == 1
        if is_index or not any(map(is_numeric, labels)):
            return ["", *names]
    if filled(first) > len(names) or len(first) < filled(names):
        is_split = len(first) > len(names) and not re.search("[.,]", "".join(first))
        raise ValueError(
            f"line {start + 1} has {filled(first)} columns, but the header names {filled(names)}"
            + " (decimal commas or thousands separators?)" * is_split
        )
    return names


def _columns_of(names: list[str]) -> list[int]:
    axes, units = zip(*map(_axis, names), strict=True)
    if twice := [axis for axis in "xyz" if axes.count(axis) > 1]:
        raise ValueError(f"its header names {twice[0]} more than once")
    columns = [axes.index(axis) for axis in "xyz"]
    if len(found := {units[i] for i in columns if re.fullmatch(_UNIT, units[i])}) > 1:
        raise ValueError(f"its x, y and z are in different units: {', '.join(sorted(found))}")
    return columns
