"""Cauchy-Schwarz for three sums or means in sight, of which one's term squared is the others' product."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts.family_facts import constraints
from pacsym.prover.facts.normal import normal, opened, summand
from pacsym.prover.goals import apply_lemma
from pacsym.prover.state.registry import WRITTEN
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import nested_atoms, tidy
from pacsym.prover.tactics.generalization import generalized, would_suffice
from pacsym.prover.tactics.tangents import has_family, unit_like
from pacsym.terms.logic import le
from pacsym.terms.term import ZERO, Term, app

_WORK = 300
_MAX_TOTALS = 6


@WRITTEN.register("<", "<=", cost=15, depths=(0,), when=has_family, work=_WORK)
def by_cauchy_schwarz(scope: Scope, goal: Term, _: int) -> Proof:
    for u, v, w in dict.fromkeys([*_splits(scope, goal), *_splits(scope, normal(scope, goal)[0])]):
        with suppress(Stuck, TooLarge):
            if would_suffice(scope, goal, le(w**2, u * v)):
                return generalized(scope, goal, _split(scope, u, v, w))
    raise Stuck


def _splits(scope: Scope, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    ours = [atom for atom in nested_atoms(goal) if atom.op in ("sum", "E")][:_MAX_TOTALS]
    for unit in dict.fromkeys(unit_like(atom)[0] for atom in ours):
        known = dict.fromkeys([*ours, *constraints(scope, goal), unit])
        totals = [atom for atom in known if unit_like(atom)[0] is unit]
        terms = opened(scope, totals)[1] if unit.op == "sum" else [mean.args[0] for mean in totals]
        inside = dict(zip(totals, terms, strict=True))
        for w, (u, v) in product(totals, combinations(totals, 2)):
            excess = _square(_square(inside[w])) - _square(_times(inside[u], inside[v]))
            if w not in (u, v) and tidy(excess) is ZERO:
                yield u, v, w


def _split(scope: Scope, u: Term, v: Term, w: Term) -> Proof:
    if w.op == "E":
        return apply_lemma(scope.steady, "sq_mean_le_of_split", 0, U=u.args[0], V=v.args[0], W=w.args[0])
    limits = dict(zip("ab", w.outside, strict=True))
    return apply_lemma(scope, "sq_sum_le_of_split", 0, u=summand(u), v=summand(v), w=summand(w), **limits)


def _square(term: Term) -> Term:
    """With no square root, absolute value or halved exponent left among its factors."""
    match term.op, term.args:
        case "*" | "/", parts:
            return term.with_args(tuple(map(_square, parts)))
        case "^", (base, exponent):
            return _square(base) ** exponent
        case "exp", (exponent,) if ratio_of(exponent).scale.denominator == 2:
            return app("exp", tidy(2 * exponent))
    return term.args[0] if term.op == "sqrt" else _square(*term.args) if term.op == "abs" else term**2


def _times(one: Term, other: Term) -> Term:
    return Term("*", one.args if {one.op, other.op} == {"min", "max"} else (one, other))
