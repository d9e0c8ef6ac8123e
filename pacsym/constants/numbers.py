"""Exact values of closed terms, and decimals that are rounded in a stated direction."""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from pacsym.errors import InputError
from pacsym.notation.text import to_text
from pacsym.numeric.exact import enclose
from pacsym.terms.term import Term, fraction_text, num, subterms

DEFAULT_DIGITS = 6
MAX_DIGITS = 50
_SMALLEST_PLACES = 30
_LONGEST_FOLDED = 10**1000
_SMALLEST_READ = Fraction(1, 10**999)  # the language reads no exponent beyond 1000
_NEGLIGIBLE = Fraction(1, 10**100)
_LONGEST_PLAIN = 21  # digits before or zeros after the point; more are written as an exponent


def checked_digits(digits: int) -> int:
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must be from 1 to {MAX_DIGITS}, not {digits}")
    return digits


def bracket_width(near: Fraction, digits: int) -> Fraction:
    """A unit in the last of as many decimal places, or significant digits below 0.1."""
    zeros = next((n for n in range(_SMALLEST_PLACES) if abs(near) * 10 ** (n + 1) >= 1), 0)
    return Fraction(1, 10 ** (digits + zeros))


def exact_value(term: Term) -> Fraction | None:
    """The value of a closed term, if it is known to be rational."""
    ends = None if term.free else enclose(term)
    return ends[0] if ends and ends[0] == ends[1] else None


def integer_value(term: Term) -> int | None:
    value = exact_value(term)
    return int(value) if value is not None and value.denominator == 1 else None


def as_number(term: Term) -> Term:
    """A `num` if the term is rational and of modest length, or else the term itself."""
    value = exact_value(term)
    is_short = value is not None and max(abs(value.numerator), value.denominator) <= _LONGEST_FOLDED
    return num(value) if value is not None and is_short else term


def estimate(term: Term, bits: int = 128) -> Fraction | None:
    """A rational close to the value of a closed term."""
    ends = enclose(term, bits=bits)
    return ends and (ends[0] + ends[1]) / 2


def rational_parts(formulas: Iterable[Term]) -> list[Fraction]:
    values = (exact_value(part) for part in subterms(*formulas) if not part.is_formula)
    return list(dict.fromkeys(value for value in values if value is not None))


def exact_text(value: Fraction) -> str:
    """As in "1.256228" or "1/3": both `Fraction` and the language read it back exactly."""
    digits = value.numerator.bit_length() + 3 * value.denominator.bit_length()
    decimal = _decimal(value, digits + 1, ROUND_DOWN)
    return f"{decimal:f}" if Fraction(decimal) == value else fraction_text(value)


def digits_text(term: Term, digits: int = 6) -> str | None:
    """A closed term's exact value if that is short, or else its first digits and "...". None if unknown."""
    for bits in (128 + 4 * digits, 4_096):
        if (ends := enclose(term, bits=bits)) is None:
            return None
        low, high = ends
        is_plain_integer = low.denominator == 1 and abs(low) < 10**_LONGEST_PLAIN
        if low == high and (len(short := _short(low)) <= digits + 2 or is_plain_integer):
            return short
        kept = _with_integer_part(low, digits)
        cut = _decimal(low, kept, ROUND_DOWN)
        if cut == _decimal(high, kept, ROUND_DOWN):
            return _written(cut, "" if low == high == Fraction(cut) else "...")
    # It is too near a round number for its digits to be known, or too small, or known too roughly.
    if max(-low, high) < _NEGLIGIBLE and low <= 0 <= high:
        return "~0"
    near, other = (Context(prec=digits).plus(_decimal(end, 60, ROUND_DOWN)) for end in (high, low))
    return "~" + _written(near, "") if near == other else None


def safe_text(term: Term, digits: int, upward: bool) -> str | None:
    """A decimal on the given side of a closed term's value. It keeps the whole integer part."""
    ends = enclose(term, bits=128 + 8 * digits)
    if ends and (ends[1] - ends[0]) * 10 ** (digits + 2) > abs(ends[0]):  # digits have cancelled
        ends = enclose(term, bits=2_048 + 8 * digits) or ends
    if ends is None:
        return None
    value, rounding = ends[upward], ROUND_CEILING if upward else ROUND_FLOOR
    if 0 < abs(value) < _SMALLEST_READ:
        return "0" if (value < 0) == upward else "1e-999" if upward else "-1e-999"
    return _written(_decimal(value, _with_integer_part(value, digits), rounding), "")


def setting_text(value: Term) -> str:
    return _short(value.value) if value.op == "num" else to_text(value)


def _with_integer_part(value: Fraction, digits: int) -> int:
    """Enough digits that it is not cut short."""
    return max(digits, len(str(math.floor(abs(value)))) + 1) if abs(value) < 10**_LONGEST_PLAIN else digits


def _short(value: Fraction) -> str:
    if max(abs(value.numerator), value.denominator) > _LONGEST_FOLDED:
        return _written(_decimal(value, 1_000, ROUND_DOWN), "...")
    text = exact_text(value)
    return text if "/" in text else _written(Decimal(text), "")


def _decimal(value: Fraction, digits: int, rounding: str) -> Decimal:
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def _written(decimal: Decimal, mark: str) -> str:
    if not decimal or -6 <= decimal.adjusted() < _LONGEST_PLAIN:
        return f"{decimal:f}{mark}"
    mantissa, exponent = f"{decimal:e}".split("e")
    if not mark and "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return f"{mantissa}{mark}e{int(exponent)}"
