"""The mean of a product of independent vectors is the product of their means."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.tactics.normal_forms import terms_of
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic.algebra import replace_everywhere
from pacsym.prover.vectors.core.averages import weight_on
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.prover.vectors.facts.lifting import averages_in
from pacsym.terms.substitution import fresh, function
from pacsym.terms.term import Term, subterms, var


def _mentions(part: Term, term: Term) -> bool:
    return part in subterms(term)


def _as_function(of: Term, matrix: Term) -> Term:
    """The matrix, where it depends on the outcome only through that one quantity."""
    x = fresh(var("x", of.type.value), matrix)
    fixed = {part: part for part in subterms(matrix) if not part.is_random}
    body = replace_everywhere(matrix, fixed | {of: x})
    if body.is_random:
        raise Stuck
    return function((x,), body)


@FACTS.register(cost=27, depths=(1,))
def by_independence(problem: Problem) -> Iterator[Proof]:
    for fact in (fact for fact in problem.facts if fact.conclusion.op == "independent_values"):
        X, Y = fact.conclusion.args
        for average, bodies in [pair for pair in averages_in(problem) if pair[0].op == "E"]:
            monomials = [
                part for body in bodies for _, part in terms_of(problem.term(body), average.moves)[0]
            ]
            for monomial, (one, other) in product(monomials, ((X, Y), (Y, X))):
                own = [mean.args[0] for mean in problem.normaliser.averages if mean.op == "matrix_mean"]
                for A in own:
                    with suppress(*FAILURES):
                        B = or_stuck(weight_on(monomial, A, partial(_mentions, one)))
                        if B.is_random:
                            f, g = (
                                _as_function(*pair)
                                for pair in ((one, A), (other, B))[:: 1 if one is X else -1]
                            )
                            yield problem.law("independent_dot", fact, X=X, Y=Y, f=f, g=g)
                            break
