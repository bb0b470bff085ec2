"""The lines and cells of a point table, and the separator between the cells."""

import csv
import re
from collections.abc import Sequence

SEPARATORS = (";", "\t", " ", ",")  # Where two fit, a comma is a decimal comma.

NUMBER = re.compile(r"[-+]?((\d+(\.\d*|,\d+)?|[.,]\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.I | re.A)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’\s]\d{3})+([.,]\d+)?")  # Such as 1,234.5.
BLANK = ' \t\n,;"'

# A spreadsheet's #N/A, #DIV/0! and ##### stand for missing numbers.
_COMMENT = re.compile(r"^\s*(#(?!N/A|NV\b|[A-Z/0¡]+[!?]|##+[,;\t])|//|% ).*|\s#\s.*")


def uncommented(line: str) -> str:
    """Return a line without its comment, or "" if nothing but separators is left.

    >>> uncommented("1 2 3 # a corner"), uncommented("# 1 2 3"), uncommented(",,")
    ('1 2 3', '', '')
    """
    line = _COMMENT.sub("", line) if "#" in line or "/" in line or "%" in line else line
    return line if line.strip(BLANK) else ""


def split(line: str, separator: str) -> list[str]:
    """Return a line's cells, unquoted. The separator " " stands for any run of spaces and tabs.

    >>> split('1, "a,b",', ",")
    ['1', 'a,b', '']
    """
    if '"' in line:
        line = " ".join(line.split()) if separator == " " else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    return [cell.strip() for cell in cells]


def filled(cells: Sequence[str]) -> int:
    """Count the cells up to the last one that is not empty."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1]), 0)


def is_numeric(cell: str) -> bool:
    """Say whether a cell is meant as a number, even if it is not one that can be read."""
    return bool(NUMBER.fullmatch(cell) or GROUPED.fullmatch(cell))


def to_number(cell: str) -> float:
    """Read a number with a decimal point or a decimal comma."""
    return float(cell.replace(",", "."))


def count_numbers(line: str, separator: str) -> int:
    """Count a line's numeric cells, up to the three that a point needs."""
    return min(sum(map(is_numeric, split(line, separator))), 3)


def find_separator(lines: Sequence[str]) -> str:
    r"""Return the separator that finds x, y and z in most of these lines.

    >>> find_separator(["1,5;2,5;3"]), find_separator(["1, 2, 3"]), find_separator(["1,5 2\t3"])
    (';', ',', ' ')
    """
    best = max(SEPARATORS, key=lambda s: sum(count_numbers(line, s) for line in lines))
    # Tabs that only line the columns up vary in number, while the words do not.
    rows = [line for line in lines if count_numbers(line, "\t") == 3] if best == "\t" else []
    if len({len(row.split()) for row in rows}) == 1 < len({row.count("\t") for row in rows}):
        return " "
    return best
