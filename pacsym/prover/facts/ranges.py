"""The bounds that a scope's facts put on a variable or an atom."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import NamedTuple

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.numeric.exact import enclose
from pacsym.prover.facts import leaves
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.symbolic.algebra import atoms, gap, occurs, relations, root
from pacsym.terms.logic import le
from pacsym.terms.term import RELATIONS, ZERO, Term

_GRAIN = 2**20


class Bound(NamedTuple):
    value: Fraction
    proof: Proof


def thresholds(formulas: Iterable[Term], atom: Term) -> list[Term]:
    """The values of the atom at which one of the relations is tight."""
    found = []
    for relation in (relation for formula in formulas for relation in relations(formula)):
        with suppress(TooLarge):
            value = root(gap(relation), atom) if atom in atoms(relation) else None
            if value is not None and not occurs(atom, value):
                found.append(value)
    return list(dict.fromkeys(found))


def stated_thresholds(scope: Scope, atom: Term) -> list[Term]:
    return thresholds((fact.conclusion for fact in scope.facts if fact.conclusion.op in RELATIONS), atom)


def _constants(scope: Scope, atom: Term) -> list[tuple[Fraction, Fraction]]:
    """Enclosures of the constants that bound the atom, or an unknown that it is compared with."""
    direct = stated_thresholds(scope, atom)
    onward = [end for other in direct for inner in atoms(other) for end in stated_thresholds(scope, inner)]
    ground = [value for value in (*direct, *onward, ZERO) if not value.free and not is_unsampled(value)]
    return [bounds for value in dict.fromkeys(ground) if (bounds := enclose(value))]


def numeric_range(scope: Scope, atom: Term) -> tuple[Bound | None, Bound | None]:
    """Proofs of `low <= atom` and of `atom <= high`, for the best rational numbers in sight."""
    return scope.cached(("range", atom), partial(_range, scope, atom))


def _range(scope: Scope, atom: Term) -> tuple[Bound | None, Bound | None]:
    lows, highs = set(), set()
    for low, high in _constants(scope, atom):
        if atom.is_integer:
            lows |= {Fraction(ceil(low)), Fraction(floor(low) + 1)}
            highs |= {Fraction(floor(high)), Fraction(ceil(high) - 1)}
        else:
            lows.add(low if low == high else Fraction(floor(low * _GRAIN), _GRAIN))
            highs.add(high if low == high else Fraction(ceil(high * _GRAIN), _GRAIN))
    below = _best(scope, {low: le(low, atom) for low in sorted(lows, reverse=True)})
    return below, _best(scope, {high: le(atom, high) for high in sorted(highs)})


def _best(scope: Scope, candidates: dict[Fraction, Term]) -> Bound | None:
    for value, relation in candidates.items():
        if not scope.contradicts(relation) and (proof := leaves.quickly(scope, relation)):
            return Bound(value, proof)
    return None
