"""Python's and SymPy's numbers as exact terms."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from pacsym.errors import InputError
from pacsym.terms.term import Term, num

# A float with more digits than this was computed, like 1/3, and is not the number that its author meant.
MAX_FLOAT_DIGITS = 12
_MAX_FLOAT_EXPONENT = 1000


def read_rational(value: Fraction) -> Term:
    """As the reader would build it."""
    top = -num(-value.numerator) if value < 0 else num(value.numerator)
    return top if value.denominator == 1 else top / value.denominator


def read_float(given: Any) -> Term:
    # Text made by SymPy from a number, so that nothing of the user's is parsed.
    decimal = Decimal(str(sympy.Float(given, 15)))
    if abs(decimal.adjusted()) > _MAX_FLOAT_EXPONENT:
        raise InputError(f"the float {given} is too large or too small", hint="write it as a power of 10")
    digits = len(decimal.normalize().as_tuple().digits)
    value = Fraction(decimal)
    if digits > MAX_FLOAT_DIGITS or sympy.Float(sympy.Rational(value), precision=given._prec) != given:
        shown = sympy.Float(given, 17)
        cause = f"the float {shown} looks rounded, as it has more than {MAX_FLOAT_DIGITS} digits"
        raise InputError(cause, hint="write an exact number, such as Rational(1, 3)")
    return -num(-value) if value < 0 else num(value)
