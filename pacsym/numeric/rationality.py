"""Shows that a number such as log(8)/log(2) or sqrt(2)*sqrt(8) is rational, which no ball can.

A number is rewritten as a sum of rational multiples of products of powers of atoms. Each rewriting is an
identity, so a rational result is right. The form is not unique, so a tie may be missed.

Atoms that are known to be positive may have any rational exponent; the others only integer ones.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from flint import fmpq, fmpz

# A rational, or (operator, *recipes). Every operation in it is known to be inside its domain.
Recipe: TypeAlias = Any
Atom: TypeAlias = tuple[Any, ...]
Monomial: TypeAlias = frozenset[tuple[Atom, Any]]
Form: TypeAlias = dict[Monomial, Any]

_UNIT: Monomial = frozenset()
_POSITIVE = frozenset({"integer", "positive", "exp", "pi"})
_MOST_PRODUCTS = 400
_MOST_BITS = 20_000
_SMALL_PRIMES = [p for p in range(2, 200) if all(p % d for d in range(2, p))]


class _TooLarge(Exception):
    pass


def rational_value(recipe: Recipe) -> fmpq | None:
    try:
        form = _form(recipe)
    except _TooLarge:
        return None
    return form.get(_UNIT, fmpq(0)) if form.keys() <= {_UNIT} else None


def _form(recipe: Recipe) -> Form:
    if not isinstance(recipe, tuple):
        return _constant(recipe)
    op, *operands = recipe
    if op == "unique":
        return _atom(recipe)
    forms = [_form(operand) for operand in operands]
    try:
        match op:
            case "+":
                return _add(*forms)
            case "-":
                return _add(forms[0], _multiply(_constant(-1), forms[1]))
            case "*":
                return _multiply(*forms)
            case "/":
                return _divide(*forms)
            case "^":
                return _power(forms[0], int(operands[1].p))
            case "exp":
                return _exp(*forms)
            case "log":
                return _log(*forms)
    except _TooLarge:
        pass
    return _atom(("pi",) if op == "pi" else ("opaque", op, *map(_frozen, forms)))


def _constant(number: Any) -> Form:
    return {_UNIT: fmpq(number)} if number != 0 else {}


def _atom(atom: Atom) -> Form:
    return {frozenset({(atom, fmpq(1))}): fmpq(1)}


def _frozen(form: Form) -> frozenset[tuple[Monomial, Any]]:
    return frozenset(form.items())


def _add(*forms: Form) -> Form:
    total: Form = {}
    for form in forms:
        for monomial, coefficient in form.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient != 0}


def _multiply(left: Form, right: Form) -> Form:
    if len(left) * len(right) > _MOST_PRODUCTS:
        raise _TooLarge
    return _add(*[_product(a * b, [*m, *n]) for m, a in left.items() for n, b in right.items()])


def _rational_power(number: Any, count: int) -> Any:
    if number.height_bits() * abs(count) > _MOST_BITS:
        raise _TooLarge
    return number**count


def _product(coefficient: Any, powers: list[tuple[Atom, Any]]) -> Form:
    """The product, with whole powers of integers and of roots multiplied out."""
    if coefficient.height_bits() > _MOST_BITS:
        raise _TooLarge
    exponents: dict[Atom, Any] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
    expanded = []
    for atom, exponent in exponents.items():
        if atom[0] == "integer":
            coefficient *= _rational_power(fmpq(atom[1]), int(exponent.floor()))
            exponents[atom] -= exponent.floor()
        elif atom[0] == "positive" and exponent.q == 1 and exponent != 0:
            factor = _power(dict(atom[1]), abs(int(exponent.p)))
            expanded.append(factor if exponent > 0 else _divide(_constant(1), factor))
            exponents[atom] = fmpq(0)
    result = {frozenset(item for item in exponents.items() if item[1] != 0): coefficient}
    for factor in expanded:
        result = _multiply(result, factor)
    return result


def _power(form: Form, count: int) -> Form:
    """Any power of a single product, or a natural power of a sum."""
    if len(form) == 1:
        ((monomial, coefficient),) = form.items()
        return _product(_rational_power(coefficient, count), [(a, e * count) for a, e in monomial])
    if not 0 <= count <= 8:
        raise _TooLarge
    result = _constant(1)
    for _ in range(count):
        result = _multiply(result, form)
    return result


def _divide(top: Form, bottom: Form) -> Form:
    if len(bottom) == 1:
        return _multiply(top, _power(bottom, -1))
    if top and top.keys() == bottom.keys():
        ratios = {top[monomial] / bottom[monomial] for monomial in top}
        if len(ratios) == 1:
            return _constant(ratios.pop())
    return _multiply(top, _atom(("reciprocal", _frozen(bottom))))


def _exp(form: Form) -> Form:
    powers = []
    for monomial, coefficient in form.items():
        atom, exponent = next(iter(monomial)) if len(monomial) == 1 else (("",), 0)
        is_logarithm = atom[0] == "log of" and exponent == 1
        powers.append((atom[1] if is_logarithm else ("exp", monomial), coefficient))
    return _product(fmpq(1), powers)


def _log(form: Form) -> Form:
    if len(form) == 1:
        ((monomial, coefficient),) = form.items()
        if coefficient > 0 and all(atom[0] in _POSITIVE for atom, _ in monomial):
            powers = [*monomial, *_factors(coefficient.p, 1), *_factors(coefficient.q, -1)]
            logs = [({a[1]: fmpq(1)} if a[0] == "exp" else _atom(("log of", a)), e) for a, e in powers]
            return _add(*[_multiply(_constant(exponent), logarithm) for logarithm, exponent in logs])
    return _atom(("log of", ("positive", _frozen(form))))


def _factors(number: fmpz, side: int) -> list[tuple[Atom, Any]]:
    """The number as a product of powers of integers above 1. They need not be prime."""
    if number.bit_length() <= 40:
        return [(("integer", int(p)), side * int(count)) for p, count in number.factor()]
    rest, factors = int(number), []
    for prime in _SMALL_PRIMES:
        count = 0
        while rest % prime == 0:
            rest, count = rest // prime, count + 1
        if count:
            factors.append((("integer", prime), side * count))
    return [*factors, (("integer", rest), side)] if rest > 1 else [*factors]
