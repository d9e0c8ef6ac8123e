"""Counterexamples that get stronger without end, as a variable nears infinity or an open end of its range.

A numeric search stops somewhere along them, and the constant that it has reached there means nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice

from pacsym.constants.guessing.pattern_search import Point, without_equations
from pacsym.constants.numbers import exact_value
from pacsym.constants.proving.certificates import attempt
from pacsym.language.shadowing import apart_from
from pacsym.notation.text import to_text
from pacsym.numeric.exact import Budget, Undefined, truth
from pacsym.prover.state.scope import negation
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import all_of
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ZERO, Term, app, num, subterms

_MODERATE = 10**9
_FAR = app("exp", 10**30)  # where even log(log(log(x))) has moved
_MOST_PROOFS = 3
_MOST_ENDS = 6


def is_settled(claim: Claim, constant: Term, holding: Fraction, point: Point | None) -> bool:
    """Whether the counterexample at `point` seems the strongest: none further out fails at `holding`.

    It is not if the point is extreme, or if the claim cannot be evaluated a little further on.
    """
    if point is None or any(abs(v) > _MODERATE or 0 < abs(v) * _MODERATE < 1 for v in point.values()):
        return False
    failure = substitute(_failure(claim, constant), {constant: num(holding)})
    here = {x: num(value) for x, value in point.items()}
    near = [{x: num(2 * value)} for x, value in point.items()]
    near.append({x: num(2 * value) for x, value in point.items()})
    if any(_truth(failure, here | moved) is not False for moved in near):
        return False
    return not any(_truth(failure, here | moved) for moved in _escapes(claim, list(point), _FAR))


def why_none_serves(claim: Claim, constant: Term, point: Point, tried: Sequence[Fraction]) -> str:
    """Where the claim is proved to fail whatever the constant is, in words. Empty if that is not proved.

    `point` is a counterexample for one constant, and `tried` are some that the assumptions allow.
    """
    reduced, solved = without_equations(claim, constant)
    family = _counterexample_to_all(reduced, constant, {x: point[x] for x in point if x not in solved}, tried)
    if not family:
        return ""
    family |= {x: substitute(term, family) for x, term in solved.items()}
    values = sorted(f"{x.name} = {to_text(apart_from(claim.variables, family[x]))}" for x in family)
    return f"the claim fails for every {constant.name}, at {', '.join(values)}"


def _counterexample_to_all(
    claim: Claim, constant: Term, point: Point, tried: Sequence[Fraction]
) -> dict[Term, Term] | None:
    own = tuple(a for a in claim.assumptions if a.free <= {constant})
    failure = _failure(claim, constant)
    size = app("abs", constant) if 0 in tried else app("abs", constant) + 1 / app("abs", constant)
    size += 1 + math.ceil(max(map(abs, _numbers(claim.assumptions)), default=0))
    here = {x: num(value) for x, value in point.items()}
    families = (
        here | moved
        for far in (size, size**2, app("exp", size), app("exp", app("exp", size)))
        for moved in _escapes(claim, list(point), far)
    )

    def is_plausible(family: dict[Term, Term]) -> bool:
        placed, seen = substitute(failure, family), set()
        for value in tried:
            seen.add(_truth(placed, {constant: num(value)}))
            if False in seen:
                return False
        return True in seen

    for family in islice(filter(is_plausible, families), _MOST_PROOFS):
        if attempt(Claim(own, substitute(failure, family)), effort=0.5).proof:
            return family
    return None


def _failure(claim: Claim, constant: Term) -> Term:
    others = [a for a in claim.assumptions if not a.free <= {constant}]
    return all_of([*others, negation(core(claim.goal))])


def _truth(formula: Term, values: Mapping[Term, Term]) -> bool | None:
    try:
        return truth(substitute(formula, values), budget=Budget(5_000))
    except Undefined:
        return False


def _numbers(formulas: Sequence[Term]) -> list[Fraction]:
    values = (exact_value(part) for part in subterms(*formulas) if not part.is_formula)
    return list(dict.fromkeys(value for value in values if value is not None))


def _escapes(claim: Claim, variables: Sequence[Term], far: Term) -> Iterator[dict[Term, Term]]:
    """Each variable at `far` or `-far`, or 1/`far` from a number that may end its range; then all at once."""

    def out(x: Term) -> Term:
        return app("ceil", far) if x.is_integer else far

    for x in variables:
        yield from ({x: out(x)}, {x: -out(x)})
        ends = [ZERO, *map(num, _numbers([a for a in claim.assumptions if x in a.free]))]
        for end in () if x.is_integer else list(dict.fromkeys(ends))[:_MOST_ENDS]:
            yield {x: 1 / far if end is ZERO else end + 1 / far}
            yield {x: end - 1 / far}
    if len(variables) > 1:
        yield {x: out(x) for x in variables}
