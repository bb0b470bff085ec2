"""What the readers of text formats share. They take a block of lines at a time, to spare memory."""

import re
from collections.abc import Iterator

import numpy as np

BLOCK = 100_000  # Bytes.
_LINE_END = re.compile(rb"(?<!\\)(?<!\\\r)(\r\n?|\n)")  # After a backslash, an OBJ line goes on.


def as_utf8(content: bytes) -> bytes:
    """Drop a byte-order mark, and recode the UTF-16 that Notepad and PowerShell may write."""
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(b"\xef\xbb\xbf")


def raw_blocks(
    content: bytes, size: int, start: int = 0, ends: re.Pattern[bytes] = _LINE_END
) -> Iterator[str]:
    """Yield the text in pieces of some `size` bytes, with every line break a line feed.

    Latin-1 and its kin differ from UTF-8 only in names and titles, which are not kept.
    """
    while start < len(content):
        end = found.end() if (found := ends.search(content, start + size)) else len(content)
        text = content[start:end].decode(errors="replace")
        yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        start = end


def blocks(content: bytes, start: int = 0, ends: re.Pattern[bytes] = _LINE_END) -> Iterator[str]:
    """Yield a mesh's text in pieces, without its ``#`` comments."""
    for text in raw_blocks(content, BLOCK, start, ends):
        if "#" in text or "(" in text:  # On Windows, C writes 1.#INF and nan(ind).
            text = re.sub(r"#.*", "", re.sub(r"1\.#(INF|IND|[QS]NAN)\d*|nan\(\w+\)", "nan", text))
        yield text


def read_numbers(lines: list[str], count: int, dtype: type, what: str) -> np.ndarray:
    """Return the first `count` numbers of each line, or quote the first line that lacks them.

    >>> read_numbers(["3 0 1.0 2 red"], 4, np.int64, "face").tolist()
    [[3, 0, 1, 2]]
    """
    if (numbers := _parse(lines, range(count), dtype)) is not None:
        return numbers
    if len(lines) == 1:
        kind = "numbers such as -1.5" if dtype is float else "whole numbers"
        raise ValueError(
            f"expected {count} {kind}, separated by spaces, in the {what} {lines[0][:60]!r}"
        )
    middle = len(lines) // 2  # Bisect down to the bad line.
    halves = lines[:middle], lines[middle:]
    return np.concatenate([read_numbers(half, count, dtype, what) for half in halves])


def all_numbers(text: str, dtype: type, what: str) -> np.ndarray:
    """Return the numbers of a text in one row, or quote the first word that is not a number."""
    if not text.strip():
        return np.empty(0, dtype)
    numbers = _parse([text.replace("\n", " ")], None, dtype)
    return (read_numbers(text.split(), 1, dtype, what) if numbers is None else numbers).ravel()


def _parse(lines: list[str], columns: range | None, dtype: type) -> np.ndarray | None:
    try:
        return np.loadtxt(lines, dtype, comments=None, usecols=columns, ndmin=2)
    except ValueError:
        numbers = None if dtype is float else _parse(lines, columns, float)
    return numbers.astype(dtype) if numbers is not None and is_whole(numbers).all() else None


def is_whole(numbers: np.ndarray) -> np.ndarray:
    """Tell which floats stand exactly for integers."""
    return (np.abs(numbers) < 2.0**53) & (numbers == np.floor(numbers))
