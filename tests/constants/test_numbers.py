from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.bounds.sweeps import read_sweep
from pacsym.constants.numbers import digits_text, exact_text, safe_text
from pacsym.constants.posing.reading import read_settings
from pacsym.errors import InputError
from pacsym.language.formulas import parse_expression
from pacsym.terms.term import num


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, Fraction(1, 20)) for text in ("0.05", "1/20", "5e-2", " .05 ", "5*10^-2", "5E-2")],
        ("2^20", 2**20),
        ("−3", -3),
    ],
)
def test_values_are_read_exactly(text, value):
    assert read_settings([f"x={text}"])["x"].value == value


@pytest.mark.parametrize(
    "setting", ["x", "x=", "=1", "x=0,05", "x=1 000", "x=5%", "x=1/0", "x=y", "x=1,y=2", "x,y=1", "x=oo"]
)
def test_what_could_be_misread_is_refused(setting):
    with pytest.raises(InputError):
        read_settings([setting])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2/3", "2/3"),
        ("exp(1)", "2.71828..."),
        ("1 - exp(-40)", "0.999999..."),
        ("-pi*1e-9", "-3.14159...e-9"),
        ("1e7*pi", "31415926.5..."),
        ("exp(100)", "2.68811...e43"),
        ("log(8)/log(2)", "3"),
        ("0", "0"),
    ],
)
def test_digits_are_cut_and_not_rounded(text, shown):
    assert digits_text(parse_expression(text)) == shown


def test_a_value_too_small_to_enclose_gets_no_digits():
    assert digits_text(parse_expression("(1e-999)^50")) == "~0"


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.fractions(), st.integers(-40, 40))
def test_texts_are_exact_or_on_the_safe_side(fraction, power):
    value = fraction * Fraction(10) ** power
    assert Fraction(exact_text(value)) == value
    low, high = (Fraction(safe_text(num(value), 6, upward)) for upward in (False, True))
    assert low <= value <= high
    assert high - low <= abs(value) / 10**4
    cut = Fraction(digits_text(num(value)).replace("...", ""))
    assert 0 <= abs(value) - abs(cut) <= abs(value) / 10**5


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2, 5", [1, 2, 5]),
        ("3..1", [3, 2, 1]),
        ("0.1..0.3:0.1", ["0.1", "0.2", "0.3"]),
        ("1..10:x3, max(4, 20)", [1, 3, 9, 20]),
        ("1e-1..1e-3:x10", ["0.1", "0.01", "0.001"]),
        ("0.1,0.05", ["0.1", "0.05"]),
    ],
)
def test_sweeps(text, values):
    assert [term.value for term in read_sweep(f"d={text}", {})[1]] == [Fraction(value) for value in values]


@pytest.mark.parametrize(
    "text", ["0,05", "1,000", "0.1..0.5", "1..5:0", "0..5:x2", "1..1e9", "1,,2", "1...5", "1.."]
)
def test_bad_sweeps_are_refused(text):
    with pytest.raises(InputError):
        read_sweep(f"d={text}", {})
