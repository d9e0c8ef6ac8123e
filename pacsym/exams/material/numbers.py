"""Numbers as a teacher writes them."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction

from pacsym.exams.text import Phrasebook, Text, listed
from pacsym.numeric.exact import Budget, enclose
from pacsym.terms.logic import eq
from pacsym.terms.term import Term, free_variables, num

Values = Mapping[Term, Fraction]

WORK = 4_000  # for one evaluation; a point that needs more is no use to a student
SAY = Phrasebook("numbers")


def fractions(text: str) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, text.split()))


def as_fraction(value: Fraction | int) -> Term:
    top = num(abs(value.numerator))
    size = top if value.denominator == 1 else top / value.denominator
    return -size if value < 0 else size


def as_decimal(value: Fraction) -> Term:
    """A decimal if a short one is exact."""
    return as_fraction(value) if 10**8 % value.denominator else -num(-value) if value < 0 else num(value)


def written(value: Fraction) -> Term:
    """Halves and quarters as fractions, tenths and twentieths as decimals."""
    return as_decimal(value) if value.denominator % 5 == 0 else as_fraction(value)


def length(value: Fraction) -> int:
    """About how many digits it takes to write."""
    if max(abs(value.numerator), value.denominator) > 10**12:
        return 25
    return len(str(value.numerator)) + (value.denominator > 1) * len(str(value.denominator))


def rounded(value: Fraction, digits: int) -> Fraction:
    return Fraction(Context(prec=digits).divide(Decimal(value.numerator), value.denominator))


def value_at(term: Term, values: Values) -> tuple[Fraction, bool] | None:
    """The value to many digits, and whether it is exact."""
    ends = enclose(term, values, budget=Budget(WORK))
    if ends is None or ends[1] - ends[0] > max(map(abs, ends)) / 10**15:
        return None
    return ends[0], ends[0] == ends[1]


def shown(value: Fraction, exact: bool, digits: int = 4) -> Text:
    if exact and length(value) <= 5:
        return written(value)
    near = rounded(value, max(digits, len(str(abs(int(value))))))
    number = -num(-near) if near < 0 else num(near)
    return number if exact and near == value else SAY.about(number=number)


def sides_at(left: Term, right: Term, values: Values, most_digits: int = 4) -> tuple[Text, Text] | None:
    """Two values, with enough digits to tell them apart. None if they are too close, large or small."""
    first, second = value_at(left, values), value_at(right, values)
    if first is None or second is None:
        return None
    if any(value and not Fraction(1, 10**5) <= abs(value) < 10**8 for value, _ in (first, second)):
        return None
    for digits in range(3, most_digits + 1):
        if rounded(first[0], digits) != rounded(second[0], digits) or (first == second and first[1]):
            return shown(*first, max(digits, 4)), shown(*second, max(digits, 4))
    return None


def assignments(values: Values, *terms: Term) -> Text:
    """x = 1 and y = 2, for the variables of the terms."""
    return listed([eq(variable, written(values[variable])) for variable in free_variables(*terms)])
