"""The compiled reader of numbers, against Python's own `float`."""

import math
from decimal import Decimal, localcontext

import numpy as np
import pytest

from geoclass.data.scanner import scan_words
from geoclass.data.table import parse_table
from geoclass.data.words import Words


def floats(n, most):
    rng = np.random.default_rng(0)
    return (rng.normal(size=n) * 10.0 ** rng.integers(-most, most + 1, n)).tolist()


def assert_read_as_by_python(words):
    expected = np.array(list(map(float, words)))
    assert Words(" ".join(words)).read_all().tobytes() == expected.tobytes()


@pytest.mark.parametrize("form", ["%r", "%.6f", "%g", "%+.15E", "%.18e", "%.25f", "%.40e", "%d"])
@pytest.mark.parametrize("most", [3, 30, 305])
def test_numbers_are_correctly_rounded(form, most):
    assert_read_as_by_python([form % x for x in floats(3000, most)])


@pytest.mark.parametrize("digits", [16, 17, 18, 19, 20, 22, 400])
def test_so_are_those_nearly_or_exactly_halfway_between_two_floats(digits):
    with localcontext(prec=400):
        halves = [(Decimal(x) + Decimal(math.nextafter(x, 0))) / 2 for x in floats(3000, 40)]
        assert_read_as_by_python([f"{half:.{digits - 1}e}" for half in halves])


def test_so_are_the_extremes_and_the_whole_numbers_near_a_power_of_two():
    words = "-0 0e999 0e50 1e999 -1e-999 5e-324 1e23 .5 5. 1e00000000001 1e99999999999999999999 inf"
    near = [f"{2**k + i}e{q}" for k in range(52, 70) for i in range(-9, 10) for q in (-30, 0, 5)]
    assert_read_as_by_python([*words.split(), *near, "0." + "0" * 50 + "1", "9" * 50])


@pytest.mark.parametrize("form", ["%r", "%.6f", "%.18e", "%.40e"])
def test_python_is_seldom_asked(form):
    text = " ".join(form % x for x in floats(3000, 10)).encode() + b"\n"
    assert np.isnan(scan_words(np.frombuffer(text, np.uint8), False)[1]).mean() < 0.03


def test_a_word_is_a_number_only_if_python_agrees():
    rng = np.random.default_rng(0)
    for _ in range(2000):
        word = "".join(rng.choice(list("0123+-..eE/,x"), rng.integers(1, 6)))
        try:
            float(word)
        except ValueError:
            with pytest.raises(ValueError, match="expected 1 numbers"):
                Words(word).read_all()
        else:
            assert_read_as_by_python([word])


@pytest.mark.parametrize("word", ["1_0", "١", "1\x002"])
def test_a_number_has_plain_digits(word):
    with pytest.raises(ValueError, match="in the data"):
        Words(f"1 {word}").read_all()


def test_every_kind_of_space_parts_words():
    words = Words("1\t2\xa03\x1c4\u20035\n \x0c\n6")
    assert words.counts.tolist() == [5, 1] and words.read_all().tolist() == [1, 2, 3, 4, 5, 6]


def test_a_table_leaves_its_hard_numbers_to_python():
    points = np.reshape(floats(300, 305), (-1, 3))
    text = "".join(f"{x!r},{y!r},{z!r}\n" for x, y, z in points.tolist())
    assert np.array_equal(parse_table(text.encode()).vertices, points)
