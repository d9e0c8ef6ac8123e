"""An expectation is spread over sums and constant factors, where each part is known to have a mean."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.facts.normal import canonical, use
from pacsym.prover.goals import apply_lemma
from pacsym.prover.rewrites import laws
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.registry import REWRITE
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    atoms,
    expanded,
    split_factors,
    summands,
    tidy,
)
from pacsym.prover.symbolic.inferences import right_side
from pacsym.terms.logic import eq
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import ONE, Term, app

_MAX_SUMMANDS = 10


def random_factor(term: Term) -> tuple[Term, Term]:
    """The constant factor, and the random one."""
    return split_factors(term, lambda atom: atom.is_random)


def first_term(term: Term) -> tuple[Term, Term, Term] | None:
    """(c, X, Y) with the term equal to c*X + Y, and X and Y simpler than it."""
    monomials, below = expanded(term)
    head = (
        next(s for s in summands(term) if s.is_random)
        if 1 < len(monomials) <= _MAX_SUMMANDS and not below.is_random
        else term
    )
    scale, random = random_factor(head)
    return None if head is term and scale is ONE else (scale, random, tidy(term - head))


@REWRITE.register("E")
def rewrite_expectation(scope: Scope, atom: Term) -> Proof | None:
    (body,) = atom.args
    steady = scope.steady
    if not body.is_random:
        return inferences.linear(eq(atom, body), apply_lemma(steady, "expectation_constant", 0, c=body))
    equation = canonical(steady, body)
    if equation is not None and alpha_normal(right_side(equation)) is not alpha_normal(body):
        same = inferences.every_outcome(equation)
        return inferences.parts(
            apply_lemma(steady, "expectation_congr", 0, same, X=body, Y=right_side(equation))
        )[-1]
    inner = as_atom(body)
    if inner is not None and inner.op == "indicator":
        mean = use(scope, "mean_of_indicator", A=inner.args[0])
        return inferences.linear(
            eq(atom, app("Pr", inner.args[0])), use(scope, "pr_def", mean, A=inner.args[0])
        )
    if random_factor(body)[0] is ONE:
        for law in (
            laws.by_two_values,
            laws.by_indicator,
            laws.by_independent_pair,
            laws.by_independent_factors,
        ):
            with suppress(Stuck):
                return inferences.linear(eq(atom, right_side(found := law(steady, body))), found)
    if inner is not None and inner.op == "sum":
        return apply_lemma(steady, "expectation_sum", 0, X=summand(inner), a=inner.args[2], b=inner.args[3])
    for total in atoms(body) if random_factor(body)[0] is ONE and len(expanded(body)[0]) == 1 else ():
        if total.op == "sum" and total.is_random:
            values = {"X": summand(total), "a": total.args[2], "b": total.args[3]}
            return apply_lemma(steady, "expectation_mul_sum", 0, W=body, Z=tidy(body / total), **values)
    with suppress(Stuck):
        if parts := first_term(body):
            scale, random, rest = parts
            return apply_lemma(steady, "expectation_split", 0, Z=body, c=scale, X=random, Y=rest)
    return None
