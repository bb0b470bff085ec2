"""A block of text as arrays of its words and their values, from which the readers pick."""

import re
from contextlib import suppress

import numpy as np

from geoclass.data.text import plain_spaces

_WORD = re.compile(rb"[^\s\x1c-\x1f]+")


class Words:
    """The words of a text. Its lines, empty ones aside, have `counts` words, from `firsts` on.

    With `has_corners`, a corner such as 7/2/5 in a face of an OBJ file is the number 7.

    >>> words = Words("3 0 1.0 2 red\\n\\n2 4 5")
    >>> words.counts.tolist(), words.read(np.array([0, 1]), [3, 2], int, "face", skip=1).tolist()
    ([5, 3], [0, 1, 2, 4, 5])
    """

    def __init__(self, text: str, has_corners: bool = False) -> None:
        from geoclass.data import scanner  # Numba is slow to import, and only text needs it.

        self._scanner, self._text = scanner, plain_spaces(text).encode() + b"\n"
        self._bytes = np.frombuffer(self._text, np.uint8)
        self._places, self._values, self.firsts = scanner.scan_words(self._bytes, has_corners)
        self.counts = np.append(self.firsts[1:], len(self._values)) - self.firsts

    def begin_with(self, keyword: bytes) -> np.ndarray:
        """Tell which lines have this first word, in either case."""
        word = np.frombuffer(keyword, np.uint8)
        return self._scanner.are_word(self._bytes, self._places.take(self.firsts), word)

    def line(self, i: int | np.integer, skip: int = 0) -> str:
        """Return a line's text, without its first `skip` words."""
        start = self._places[self.firsts[i] + min(skip, self.counts[i] - 1)]
        return self._text[start : self._text.index(b"\n", start)].decode()

    def read(
        self, lines: np.ndarray, sizes: np.ndarray | int, dtype: type, what: str, skip: int = 0
    ) -> np.ndarray:
        """Return, in one row, the `sizes` numbers that follow `skip` words in each of the lines.

        The error quotes a line that lacks them.
        """
        sizes = np.full(len(lines), sizes)
        is_bad = self.counts.take(lines) < skip + sizes
        if not is_bad.any():
            indices = self._scanner.runs(self.firsts.take(lines) + skip, sizes, sizes.sum())
            numbers, is_good = self._numbers(indices, dtype)
            if is_good.all():
                return numbers.astype(dtype, copy=False)
            is_bad = sizes.cumsum() > is_good.argmin()
        i = is_bad.argmax()
        raise _expected(sizes[i], dtype, what, self.line(lines[i], skip))

    def read_all(self) -> np.ndarray:
        """Return every word as a float. The error quotes the first that is no number."""
        numbers, is_good = self._numbers(np.arange(len(self._values)), float)
        if not is_good.all():
            raise _expected(1, float, "data", self._word(is_good.argmin()).decode())
        return numbers

    def _numbers(self, indices: np.ndarray, dtype: type) -> tuple[np.ndarray, np.ndarray]:
        """Return these words' values, and whether each is a number of this type."""
        numbers = self._values.take(indices)
        is_good = ~np.isnan(numbers)
        for i in np.flatnonzero(~is_good):
            with suppress(ValueError):  # Python alone takes 1_000 for a number.
                numbers[i], is_good[i] = float(self._word(indices[i]).replace(b"_", b"?")), True
            if not is_good[i]:
                break
        return numbers, is_good if dtype is float else is_whole(numbers)

    def _word(self, i: int | np.integer) -> bytes:
        return next(_WORD.finditer(self._text, self._places[i]))[0]


def is_whole(numbers: np.ndarray) -> np.ndarray:
    """Tell which floats stand exactly for integers."""
    return (np.abs(numbers) < 2.0**53) & (numbers == np.floor(numbers))


def _expected(count: int, dtype: type, what: str, found: str) -> ValueError:
    kind = "numbers such as -1.5" if dtype is float else "whole numbers"
    return ValueError(f"expected {count} {kind}, separated by spaces, in the {what} {found[:60]!r}")
