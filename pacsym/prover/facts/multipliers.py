"""Finds the cases and the multipliers with which the kernel checks a linear leaf without a solver."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import NamedTuple

from pacsym.kernel.farkas import closes, denial, lower_bound
from pacsym.kernel.polynomials import TooLarge, values_around_zero
from pacsym.kernel.ratios import Ratio, ratio_of, simple_fractions, summands
from pacsym.kernel.signs import ANY_SIGN, Case, Impossible, Literal, basic, gap_of
from pacsym.prover.symbolic.algebra import gap, polynomial_term, powers_term, relations, total
from pacsym.prover.symbolic.elimination import Row, conflict
from pacsym.terms.logic import eq, lt
from pacsym.terms.term import FALSE, Term, num

_MAX_CASES = 40
_MAX_UNKNOWNS = 120


class _Quantity(NamedTuple):
    """A term as a constant plus multiples of unknowns, each a monomial or one over a denominator."""

    term: Term
    multiples: dict[Term, Fraction]
    constant: Fraction


class _TooHard(Exception):
    pass


@lru_cache(maxsize=5_000)
def certificate(premises: tuple[Term, ...], conclusion: Term) -> tuple[Term, ...]:
    """As `kernel.farkas.follows` takes it. Empty if none is found, which leaves the leaf to z3."""
    try:
        return tuple(_Search([*premises, conclusion]).close(Case(), denial(premises, conclusion)))
    except (_TooHard, TooLarge):
        return ()


class _Search:
    def __init__(self, formulas: Sequence[Term]) -> None:
        self._relations = list(dict.fromkeys(basic(r)[0] for formula in formulas for r in relations(formula)))
        self._cases_left = _MAX_CASES

    def close(self, before: Case, literals: list[Literal]) -> list[Term]:
        case = Case(before)
        try:
            case.assume(literals)
        except Impossible:
            return [FALSE]
        self._cases_left -= 1
        if self._cases_left < 0:
            raise _TooHard
        in_play = [relation for relation in self._relations if relation in case.truths]
        if found := _zero_sum(case, in_play):
            return [found]
        split = next((formula for formula in _splits(case, in_play) if case.truth(formula) is None), None)
        if split is None:
            raise _TooHard
        tree = [split]
        for value in (True, False):
            branch = self.close(case, [(split, value)])
            if closes(Case(case), [], branch):  # The split was of no use.
                return branch
            tree += branch
        return tree


def _splits(case: Case, in_play: Sequence[Term]) -> Iterator[Term]:
    """The likeliest to be needed come first."""
    gaps = list(map(gap_of, in_play))
    for guard in dict.fromkeys(guard for ratio in gaps for guard in ratio.guards):
        yield eq(polynomial_term(guard), 0)
    denied = [formula for formula, _ in case.waiting if formula.op == "and"]
    for formula in [*denied, *(formula for formula, _ in case.waiting if formula.op == "or")]:
        yield from formula.args
    for relation in in_play:
        if relation.op == "=" and not case.truths[relation]:
            yield lt(*relation.args)
    factors = [p for ratio in gaps if sum(map(abs, ratio.powers.values())) > 1 for p in ratio.powers]
    unknowns = [unknown for relation in in_play for unknown in _quantity(gap(relation)).multiples]
    products = [ratio_of(unknown).powers for unknown in unknowns]
    factors += [p for powers in products if sum(map(abs, powers.values())) > 1 for p in powers]
    factors += [p for ratio in gaps for p in ratio.powers if values_around_zero(p)]
    for polynomial in dict.fromkeys(factors):
        yield from (lt(0, polynomial_term(polynomial)), lt(polynomial_term(polynomial), 0))


def _zero_sum(case: Case, in_play: Sequence[Term]) -> Term | None:
    terms = [gap(relation) for relation in in_play if case.has_value(gap_of(relation))]
    terms += [polynomial_term(p) for p, signs in case.factors.items() if signs != ANY_SIGN]
    terms += [_numerator(relation) for relation in in_play if gap_of(relation).guards]
    quantities = list(map(_quantity, dict.fromkeys(terms)))
    quantities += map(_quantity, dict.fromkeys(unknown for q in quantities for unknown in q.multiples))
    rows: list[Row] = []
    origins = []
    for quantity in quantities:
        ratio = ratio_of(quantity.term)
        for sign in (1, -1):
            if bound := lower_bound(case, Ratio(sign * ratio.scale, ratio.powers, ratio.guards)):
                constant = sign * quantity.constant - bound[0]
                scale = lcm(constant.denominator, *[k.denominator for k in quantity.multiples.values()])
                multiples: dict[Hashable, int] = {
                    unknown: sign * k.numerator * (scale // k.denominator)
                    for unknown, k in quantity.multiples.items()
                }
                rows.append(Row(multiples, int(constant * scale), bound[1], {len(rows): 1}))
                origins.append((quantity, sign * scale))
    if not (weights := conflict(rows)):
        return None
    used = [(origins[row][0], origins[row][1] * weight) for row, weight in sorted(weights.items())]
    common = gcd(*[weight for _, weight in used])
    rest = -sum(weight * quantity.constant for quantity, weight in used) / Fraction(common)
    parts = [num(weight // common) * quantity.term for quantity, weight in used]
    return total([*parts, num(rest)] if rest else parts)


@lru_cache(maxsize=5_000)
def _numerator(relation: Term) -> Term:
    return powers_term(1, {p: k for p, k in gap_of(relation).powers.items() if k > 0})


@lru_cache(maxsize=5_000)
def _quantity(term: Term) -> _Quantity:
    """Fractions stay apart, since a < b and b < c would not be linear once cleared of denominators."""
    whole = ratio_of(term)
    multiples: dict[Term, Fraction] = {}
    constant = Fraction(0)
    for ratio in summands(term, 1) if whole.guards else [whole]:
        for scale, powers in simple_fractions(ratio):
            if powers:
                unknown = powers_term(1, powers)
                multiples[unknown] = multiples.get(unknown, 0) + scale
            else:
                constant += scale
        if len(multiples) > _MAX_UNKNOWNS:
            raise TooLarge
    return _Quantity(term, {unknown: k for unknown, k in multiples.items() if k}, constant)
