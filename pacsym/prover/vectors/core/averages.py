"""Sums over a range or a set, and means over a draw or the outcome: four ways to average, with one face."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.rewriting import with_body
from pacsym.prover.objects.tactics.normal_forms import terms_of
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms_of_product, tidy
from pacsym.prover.vectors.core.words import coefficients, cofactor
from pacsym.terms.logic import equal, le
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import function
from pacsym.terms.term import ONE, ZERO, Term
from pacsym.theories.matrices import scale

OF_MATRICES = {
    "sum": "matrix_sum",
    "sum_over": "matrix_sum_over",
    "mean_over": "matrix_mean_over",
    "E": "matrix_mean",
}
EXISTENCE = {
    **{"E": "has_mean", "mean_over": "has_mean_over"},
    **{"matrix_mean": "has_matrix_mean", "matrix_mean_over": "has_matrix_mean_over"},
}
_KINDS = {op: kind for kind, matrices in OF_MATRICES.items() for op in (kind, matrices)}
_KINDS |= {predicate: _KINDS[op] for op, predicate in EXISTENCE.items()}


def kind_of(term: Term) -> tuple[str, tuple[Term, ...]] | None:
    """The same for all that average over one range, set or distribution."""
    return (_KINDS[term.op], term.outside if term.bound else ()) if term.op in _KINDS else None


class Average:
    """That of a term such as `sum(..., i, 1, n)`. Its bodies are terms of the `inner` context."""

    def __init__(self, context: Context, like: Term) -> None:
        self.context, self.like, self.op = context, like, _KINDS[like.op]
        if self.op == "E" and context.steady is not context:
            raise Stuck("something is assumed of this outcome")

    @cached_property
    def inner(self) -> Context:
        return self.context.inside(self.like)[0] if self.like.bound else self.context

    def body(self, term: Term) -> Term:
        return self.inner.body_of(term) if self.like.bound else term.args[0]

    def moves(self, term: Term) -> bool:
        return self.inner.opened in term.free if self.like.bound else term.is_random

    def of(self, body: Term) -> Term:
        op = OF_MATRICES[self.op] if is_matrix(body) else self.op
        opened = self.inner.opened if self.like.bound else None
        return Term(op, (opened, body, *self.like.outside) if opened else (body,))

    def existence(self, body: Term) -> Term:
        return Term(EXISTENCE[self.of(body).op], self.of(body).args)

    def value(self, body: Term) -> Term:
        """For a lemma's variable that stands for a body."""
        return function(self.of(body).bound, body) if self.like.bound else body

    @property
    def domain(self) -> dict[str, Term]:
        letters = {"sum": "ab", "sum_over": "H", "mean_over": "D", "E": ""}[self.op]
        return dict(zip(letters, self.like.outside, strict=False))

    def closed(self, fact: Proof) -> Proof:
        return self.inner.closed(fact) if self.like.bound else inferences.every_outcome(fact)

    def with_body(self, term: Term, bodies: Proof) -> Proof:
        """The average, or the statement that it exists, is equal to that with an equal body."""
        old, new = bodies.conclusion.args
        if term.op in EXISTENCE:
            exists = self.context.condition(self.existence(old))
            carried = self.with_body(exists.conclusion, bodies)
            self.context.record(inferences.linear(self.existence(new), exists, carried))
        if self.like.bound:
            return with_body(self.inner, term, bodies)
        law = apply(self.context, f"{term.op}_alike", self.closed(bodies), X=old, Y=new)
        return inferences.linear(equal(term, term.with_args((new,))), law)

    def nonnegative(self, fact: Proof) -> Proof:
        """From `0 <= body`."""
        body = fact.conclusion.args[1]
        name, letter = ("mean_nonneg", "X") if self.op == "E" else (f"{self.op}_nonneg", "f")
        law = apply(self.context, name, self.closed(fact), **{letter: self.value(body)}, **self.domain)
        return inferences.linear(le(0, self.of(body)), law)


def moving_terms(factor: Term, moves: Callable[[Term], bool]) -> list[tuple[Term, Term]]:
    parts, constant = terms_of(factor, moves)
    return [*parts, *([] if constant is ZERO else [(constant, ONE)])]


def weight_on(monomial: Term, matrix: Term, moves: Callable[[Term], bool]) -> Term | None:
    """A fixed Z for which `dot(Z, matrix)` has this monomial among its terms."""
    terms = (
        (word, part)
        for word, c in reversed(coefficients(matrix).items())
        for _, part in moving_terms(c, moves)
    )
    for word, factor in terms:
        fixed, moving = atoms_of_product(tidy(monomial / factor), moves)
        are_few_products = 0 < len(moving) <= 3 and all(factor.op == "dot" for factor in moving)
        if word and are_few_products and (weight := cofactor(moving, word, moves)):
            return scale(fixed, weight)
    return None
