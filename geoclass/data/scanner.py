"""Compiled loops that find the numbers in a text, given as bytes that end in a line feed.

A number is read as w · 10^q, with w and q whole, and rounded to the nearest float. What is no
number, or is one of the rare ones whose rounding is in doubt, gives NaN, and is left to Python.
"""

import math

import numpy as np
from numba import njit, uint64

# As NumPy's integers. For each of Python's, numba would compile a function anew.
_TAB, _FEED, _SPACE, _QUOTE, _COMMA, _POINT, _SLASH = np.array([*b'\t\n ",./'])
_PLUS, _MINUS, _ZERO, _E, _F = np.array([*b"+-0ef"])
_SMALL = 32  # The bit that makes a letter small.
_IS_SPACE = np.array([c < 128 and chr(c).isspace() for c in range(256)])

_TENS = np.array([float(10**q) for q in range(23)])  # These are exact.
# For |q| ≤ 100, 10^q is its leading 64 bits times a power of two, and a little more.
_POWERS = [(10 ** (q + 100) << 400) // 10**100 for q in range(-100, 101)]
_LEADING = np.array([p >> (p.bit_length() - 64) for p in _POWERS], dtype=np.uint64)
_TWOS = np.array([p.bit_length() - 64 - 400 for p in _POWERS])

# Without `_nrt=False`, counting references to the text takes twice as long as reading it.
_inlined = njit(forceinline=True, _nrt=False)  # type: ignore[call-overload]


@njit(cache=True)
def scan_words(text: np.ndarray, has_corners: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each word's place and value, and the index of the first word in each line with any.

    With `has_corners`, a word such as 7/2/5 in a line that begins with f has the value 7.
    """
    most = len(text) // 2 + 1
    places, values, firsts = np.empty(most, np.int64), np.empty(most), np.empty(most, np.int64)
    i, n, lines, is_new_line, is_face = np.int64(0), 0, 0, True, False
    while i < len(text):
        if not _IS_SPACE[_at(text, i)]:
            if is_new_line:
                firsts[lines], lines = n, lines + 1
                is_new_line, is_face = False, has_corners and _at(text, i) | _SMALL == _F
            places[n] = i
            value, i = _number(text, i, _POINT)
            is_complete = _IS_SPACE[_at(text, i)] or (is_face and _at(text, i) == _SLASH)
            values[n], n = value if is_complete else np.nan, n + 1
            while not _IS_SPACE[_at(text, i)]:
                i += 1
        is_new_line |= _at(text, i) == _FEED
        i += 1
    return places[:n], values[:n], firsts[:lines]


@njit(cache=True)
def scan_rows(text: np.ndarray, starts: np.ndarray, separator: int, axes: np.ndarray) -> np.ndarray:
    """Return the (n, 3) points of the table rows that begin at `starts`; NaN for an irregular row.

    `axes` has an entry for each column: 0, 1 or 2 for x, y or z, and otherwise −1.
    """
    points = np.full((len(starts), 3), np.nan)
    for row, i in enumerate(starts):
        for column, axis in enumerate(axes):
            i = _past_blanks(text, i, separator)
            is_missing = separator == _SPACE and _at(text, i) == _FEED
            is_quoted = _at(text, i) == _QUOTE
            i += is_quoted
            if axis >= 0:
                mark = _COMMA if is_quoted or separator != _COMMA else _POINT
                points[row, axis], i = _number(text, i, mark)
            else:
                i = _cell_end(text, i, _QUOTE if is_quoted else separator)
            is_closed = is_quoted and _at(text, i) == _QUOTE
            end = i + is_closed
            i = _past_blanks(text, end, separator)
            if column == len(axes) - 1:
                is_apart = _at(text, i) == _FEED
            else:
                is_apart = i > end if separator == _SPACE else _at(text, i) == separator
            if is_missing or is_closed != is_quoted or not is_apart:
                points[row, 0] = np.nan
                break
            i += separator != _SPACE
    return points


@njit(cache=True)
def are_word(text: np.ndarray, places: np.ndarray, word: np.ndarray) -> np.ndarray:
    """Tell at which `places` this `word` of small letters stands, in either case."""
    found = np.empty(len(places), np.bool_)
    for n, i in enumerate(places):
        k = 0
        while k < len(word) and _at(text, i + k) | _SMALL == word[k]:
            k += 1
        found[n] = k == len(word) and _IS_SPACE[_at(text, i + k)]
    return found


@njit(cache=True)
def runs(firsts: np.ndarray, sizes: np.ndarray, total: int) -> np.ndarray:
    """Count on from each of the `firsts`, for as many numbers as its size says; `total` in all."""
    indices, n = np.empty(total, np.int64), 0
    for run, first in enumerate(firsts):
        for k in range(sizes[run]):
            indices[uint64(n)], n = first + k, n + 1
    return indices


@_inlined
def _at(text: np.ndarray, i: int) -> int:
    return text[uint64(i)]  # An unsigned index spares the test for a negative one.


@_inlined
def _past_blanks(text: np.ndarray, i: int, separator: int) -> int:
    while _at(text, i) == _SPACE or (_at(text, i) == _TAB and separator != _TAB):
        i += 1
    return i


@_inlined
def _cell_end(text: np.ndarray, i: int, stop: int) -> int:
    while _at(text, i) not in (stop, _FEED) and not (stop == _SPACE and _IS_SPACE[_at(text, i)]):
        i += 1
    return i


@_inlined
def _number(text: np.ndarray, i: int, mark: int) -> tuple[float, int]:
    """Return the number at i, which may have this decimal `mark` or a point, and where it ends."""
    sign, start = _sign(text, i)
    w, kept, i = _digits(text, start, uint64(0))
    q, has_digits = i - start - kept, i > start
    if _at(text, i) == _POINT or _at(text, i) == mark:
        w, kept, i = _digits(text, i + 1, w)
        q, has_digits = q - kept, has_digits or kept > 0
    if has_digits and _at(text, i) | _SMALL == _E:
        direction, start = _sign(text, i + 1)
        exponent, kept, i = _digits(text, start, uint64(0))
        q, has_digits = q + direction * np.int64(exponent), 0 < kept < 10
    return math.copysign(_nearest(w, q), sign) if has_digits else np.nan, i


@_inlined
def _sign(text: np.ndarray, i: int) -> tuple[int, int]:
    c = _at(text, i)
    return -1 if c == _MINUS else 1, i + (c in (_MINUS, _PLUS))


@_inlined
def _digits(text: np.ndarray, i: int, w: np.uint64) -> tuple[np.uint64, int, int]:
    """Append the digits at i to w, until it has 19. Return w, how many it took, and their end."""
    kept = 0
    while _ZERO <= _at(text, i) <= _ZERO + 9:
        if w < uint64(10**18):
            w, kept = uint64(10) * w + uint64(_at(text, i) - _ZERO), kept + 1
        i += 1
    return w, kept, i


@_inlined
def _nearest(w: np.uint64, q: int) -> float:
    """Return the float nearest to w · 10^q, or NaN if the leading bits cannot tell which it is."""
    if w < uint64(2**53) and abs(q) <= 22:  # Both factors are exact, so there is one rounding.
        return w * _TENS[q] if q >= 0 else w / _TENS[-q]
    if abs(q) > 100:
        return np.nan
    shift, half = 64 - math.frexp(float(w))[1], uint64(32)
    a, b = w << uint64(shift & 63), _LEADING[q + 100]
    a1, a0, b1, b0 = a >> half, a & uint64(2**32 - 1), b >> half, b & uint64(2**32 - 1)
    top = a1 * b1 + (a1 * b0 >> half) + (a0 * b1 >> half)  # The upper half of a b.
    # The bits dropped here are worth under 4, and the digits after the 19th under 16.
    if float(top) != float(top + uint64(20)):
        return np.nan
    return math.ldexp(float(top), _TWOS[q + 100] + 64 - shift)
