"""Functions defined piece by piece, where the piece is known."""

from __future__ import annotations

from contextlib import suppress
from math import floor

from pacsym.kernel import Proof
from pacsym.prover.facts.normal import by_law, by_normal_signs
from pacsym.prover.state.registry import REWRITE
from pacsym.prover.state.scope import Scope, negation, split
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import expanded, monomial_term, offset, tidy, total
from pacsym.terms.logic import eq, le
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import ONE, ZERO, Term, num


def branches(atom: Term) -> tuple[tuple[Term, Term], tuple[Term, Term]]:
    """Each condition, with the atom's value under it."""
    if atom.op == "indicator":
        return (atom.args[0], ONE), (negation(atom.args[0]), ZERO)
    if atom.op == "abs":
        return (le(0, atom.args[0]), atom.args[0]), (le(atom.args[0], 0), -atom.args[0])
    x, y = atom.args
    return (le(x, y), x if atom.op == "min" else y), (le(y, x), y if atom.op == "min" else x)


@REWRITE.register("abs", "min", "max", "indicator")
def rewrite_piecewise(scope: Scope, atom: Term) -> Proof | None:
    values = dict(zip("A" if atom.op == "indicator" else "xy", atom.args, strict=False))
    for condition, value in branches(atom):
        with suppress(Stuck):
            known = scope.stated.get(alpha_normal(condition)) or by_normal_signs(scope, condition)
            definition = split(scope.search.lemma(f"{atom.op}_def", **values))
            return inferences.linear(eq(atom, value), known, *definition)
    return None


@REWRITE.register("floor")
def rewrite_floor(scope: Scope, atom: Term) -> Proof | None:
    """Integers come out of a floor."""
    monomials, below = expanded(atom.args[0])
    if below is not ONE:
        return None
    parts = [monomial_term(monomial, value) for monomial, value in monomials if monomial]
    parts.append(num(floor(offset(atom.args[0]))))
    parts = [part for part in parts if part.is_integer and part is not ZERO]
    if not parts:
        return None
    integer = total(parts)
    return by_law(scope, atom, "floor_add_int", x=tidy(atom.args[0] - integer), n=integer)
