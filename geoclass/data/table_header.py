"""The names in a point table's header, and so which of its columns are x, y and z."""

import re

from geoclass.data.table_cells import SEPARATORS, filled, is_numeric, split

_UNIT = r"(?:[mcdkunµμ\ufffd]?m|in(?:ch(?:es)?)?|ft|feet|met(?:re|er)s?|px)"
UNITS_OR_RULE = re.compile(rf"\W*(?:\b{_UNIT}\b\W*){{3,}}|[-=]{{4}}[-=\s]*", re.I)
_AXIS = re.compile(
    r"(?:(?:(?:p|points?|pos(?:ition)?|[ck]oord[a-z]*|vertex|location)[\s_.:-]*)?([xyz])"
    r"|points[:_]([012]))(?:[\s_.-]*(?:[ck]oord[a-z]*|pos(?:ition)?|value|axis))?"
    rf"(?:\s*[(\[](.*)[)\]]|[\s_/]+({_UNIT}))?"
)
_WHOLE = re.compile(r"-?\d+")
_SYMBOL = re.compile(r".{1,2}|theta|phi|rho|range|(lat|lon|alt|azi|ele|east|north|col)\w*")


def _axis(name: str) -> tuple[str, str]:
    """Return the axis that a column's name stands for, or "", and its unit."""
    if not (match := _AXIS.fullmatch(name.lower().strip("'"))):
        return "", ""
    return match[1] or "xyz"[int(match[2])], (match[3] or match[4] or "").strip()


def may_name(text: str) -> bool:
    """Whether a text could hold a header. Most lines are quickly seen not to."""
    return "z" in text.lower() or "points" in text.lower()


def names_in(line: str, separator: str, row: list[str]) -> list[str]:
    """Return the names in a header, or none. Its separator need not be that of the rows."""
    if not may_name(line):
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


def is_numbering(cells: list[str], rows: list[list[str]]) -> bool:
    """Recognise the names that programs give to an array's columns, above some of its `rows`.

    They are V1, V2, ... in R, Var1, Var2, ... in MATLAB, and 0, 1, ... in pandas.
    """
    has_index = cells[:1] == [""]
    names, others = cells[has_index:], [row for row in rows if row != cells]
    if len(names) < 3 or not (first := re.fullmatch(r"([^\d\s.,+-]+ ?)([01])|0", names[0])):
        return False
    stem = first[1] or ""
    if names != [f"{stem}{i}" for i, _ in enumerate(names, int(first[2] or 0))]:
        return False
    if stem or has_index:
        return bool(stem or (others and all(row[0] for row in others)))
    # Bare numbers could be a point, but not above a column that has decimals throughout.
    columns = zip(*(row[:3] for row in others), strict=False)
    return len(others) >= 3 and any(not any(map(_WHOLE.fullmatch, cells)) for cells in columns)


def is_header(line: str, separator: str, width: int) -> bool:
    """Tell a header from a title, which may have as many words or clauses as there are columns."""
    cells = split(line, separator)
    symbols = sum(bool(_SYMBOL.fullmatch(cell.lower())) for cell in cells)
    may_be_prose = separator == " " or ", " in line
    return filled(cells) == width and (symbols > width / 2 or not may_be_prose)


def name_for_each(
    names: list[str], first: list[str], rows: list[list[str]], start: int
) -> list[str]:
    """Return a name for each column. R leaves out that of the row names, and pandas the index's."""
    if filled(first) == len(names) + 1:
        labels = [row[0] for row in rows]
        steps = {float(s) - i if s.isdecimal() else None for i, s in enumerate(labels)}
        is_index = first[0] in ("0", "1") and len(rows) > 2 and len(steps) == 1
        if is_index or not any(map(is_numeric, labels)):
            return ["", *names]
    if len(names) == 3 and filled(first) in (6, 9) and all("." in cell for cell in first[:3]):
        return names  # Colours or normals follow, which nobody troubled to name.
    if filled(first) > len(names) or len(first) < filled(names):
        is_split = len(first) > len(names) and not re.search("[.,]", "".join(first))
        raise ValueError(
            f"line {start + 1} has {filled(first)} columns, but the header names {filled(names)}"
            + " (decimal commas or thousands separators?)" * is_split
        )
    return names


def axis_columns(names: list[str]) -> list[int]:
    """Return the columns of x, y and z, which must be named once each, and in one unit."""
    axes, units = zip(*map(_axis, names), strict=True)
    if twice := [axis for axis in "xyz" if axes.count(axis) > 1]:
        raise ValueError(f"its header names {twice[0]} more than once")
    columns = [axes.index(axis) for axis in "xyz"]
    if len(found := {units[i] for i in columns if re.fullmatch(_UNIT, units[i])}) > 1:
        raise ValueError(f"its x, y and z are in different units: {', '.join(sorted(found))}")
    return columns
