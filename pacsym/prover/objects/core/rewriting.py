"""Rewrites a term at any depth, with a proof. Under a binder, a law may use the range of its variable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.state.search_state import OutOfWork, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import gap, guards, is_arithmetic, polynomial_term
from pacsym.prover.symbolic.matching import fingerprint
from pacsym.prover.symbolic.reduction import OPENED
from pacsym.terms.logic import equal, iff, ne, sides_of
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import OUTCOME_BINDERS, RELATIONS, Term, app


class Laws(NamedTuple):
    """`step` gives an equation for a term with one of the `heads`, or None. It may raise Stuck."""

    heads: frozenset[str]
    step: Callable[[Context, Term], Proof | None]
    enters: frozenset[str] = OPENED
    keeps_grants: bool = True


def sides(equation: Proof) -> tuple[Term, ...]:
    found = sides_of(equation.conclusion)
    assert found, "an equation or an equivalence"
    return found


def result(equation: Proof) -> Term:
    return sides(equation)[1]


def congruent(old: Term, new: Term, equations: Iterable[Proof]) -> Proof:
    return Proof("congruence", equal(old, new), tuple(equations))


def restated(equation: Proof, left: Term) -> Proof:
    """With other names for the bound variables on its left."""
    return inferences.linear(equal(left, result(equation)), equation)


def chained(equations: Sequence[Proof]) -> Proof:
    first = equations[0]
    for following in equations[1:]:
        start, middle = sides(first)
        first = inferences.transport(first, equal(start, result(following)), [restated(following, middle)])
    return first


def forward(fact: Proof, equation: Proof | None) -> Proof:
    """The fact, as the equivalence restates it."""
    return (
        inferences.transport(fact, result(equation), [restated(equation, fact.conclusion)])
        if equation
        else fact
    )


def backward(equation: Proof, proof: Proof) -> Proof:
    """The left side of the equivalence, from a proof of its right side."""
    return inferences.transport(inferences.linear(result(equation), proof), sides(equation)[0], [equation])


def with_body(inner: Context, binder: Term, bodies: Proof) -> Proof:
    """The binder is equal to that with another body, since the bodies are equal inside it."""
    assert inner.opened
    old, new = (binder.with_args((inner.opened, body, *binder.outside)) for body in sides(bodies))
    return restated(Proof("extensionality", equal(old, new), (inner.closed(bodies),)), binder)


@lru_cache(maxsize=20_000)
def _operators(term: Term) -> frozenset[str]:
    return frozenset([term.op]).union(*map(_operators, term.args))


def mentions(term: Term, operators: Iterable[str]) -> bool:
    return not _operators(term).isdisjoint(operators)


def rewritten(context: Context, term: Term, laws: Laws) -> Proof | None:
    """That the term is equal to what the laws make of it, from the inside out. None if they leave it."""
    if not mentions(term, laws.heads):
        return None
    key = (laws.step, term)
    if key not in context.memo:
        context.search.spend(0.03)
        context.memo[key] = None  # A law that leads back here must not loop.
        try:
            context.memo[key] = _rewritten_afresh(context, term, laws)
        except OutOfWork:  # Only a side task may have run out.
            del context.memo[key]
            raise
    found: Proof | None = context.memo[key]
    return found


def _rewritten_afresh(context: Context, term: Term, laws: Laws) -> Proof | None:
    steps = list(_in_parts(context, term, laws))
    current = result(steps[-1]) if steps else term
    if current.op in laws.heads:
        with suppress(*FAILURES):
            if own := laws.step(context, current):
                steps += filter(None, (restated(own, current), rewritten(context, result(own), laws)))
    return chained(steps) if steps else None


def _in_parts(context: Context, term: Term, laws: Laws) -> Iterable[Proof]:
    if term.op in OUTCOME_BINDERS:
        return
    plain = term.args[:1] if term.op == "implies" else term.outside
    changes = {arg: change for arg in plain if (change := rewritten(context, arg, laws))}
    if changes:
        outside = [result(changes[arg]) if arg in changes else arg for arg in plain]
        args = (*outside, term.args[1]) if term.op == "implies" else (*term.bound, *term.inside, *outside)
        with suppress(*FAILURES):  # An index must stay an integer.
            new = term.with_args(args)
            _carry_grant(context, laws, term, new, lambda old, new: congruent(old, new, changes.values()))
            yield congruent(term, new, changes.values())
            term = new
    if term.op == "implies" and (
        change := rewritten(inner := context.assuming(term.args[0]), term.args[1], laws)
    ):
        yield inferences.linear(iff(term, app("implies", term.args[0], result(change))), inner.closed(change))
    elif term.op in laws.enters and mentions(term.inside[0], laws.heads):
        inner, body = context.inside(term)
        if bodies := rewritten(inner, body, laws):
            whole = with_body(inner, term, bodies)
            _carry_grant(context, laws, term, result(whole), lambda old, _: with_body(inner, old, bodies))
            yield whole


def _carry_grant(
    context: Context, laws: Laws, old: Term, new: Term, same: Callable[[Term, Term], Proof]
) -> None:
    """A mean or a supremum that exists still does once it is rewritten."""
    if laws.keeps_grants and old.op in OPERATORS:
        granted = OPERATORS[old.op].granted
        for before, after in zip(granted(*old.args), granted(*new.args), strict=False):
            if known := context.maybe(before):
                context.record(forward(known, same(before, after)))


def by_algebra(context: Context, formula: Term, *premises: Proof) -> Proof:
    """What is the premises in other words, or an identity, once the divisors are known not to be zero."""
    divisors = dict.fromkeys(
        p for f in (formula, *[premise.conclusion for premise in premises]) for p in guards(f)
    )
    return inferences.linear(
        formula, *premises, *[context.condition(ne(polynomial_term(p), 0), 2) for p in divisors]
    )


def aligned(context: Context, one: Term, other: Term) -> Proof:
    """That two terms with one fingerprint are equal: they differ only by algebra, at any depth."""
    if alpha_normal(one) is alpha_normal(other):
        return inferences.linear(equal(one, other), congruent(one, one, ()))
    if fingerprint(one) != fingerprint(other):
        raise Stuck
    context.search.spend(0.1)
    if one.op in RELATIONS or is_arithmetic(one) or is_arithmetic(other):
        return _by_atoms(context, one, other)
    if one.op != other.op or len(one.args) != len(other.args) or one.op in OUTCOME_BINDERS:
        raise Stuck
    theirs = list(other.outside)
    if list(map(fingerprint, theirs)) != list(map(fingerprint, one.outside)):
        return _in_any_order(context, one, other)
    equations = [aligned(context, a, b) for a, b in zip(one.outside, theirs, strict=True) if a is not b]
    middle = one.with_args((*one.bound, *one.inside, *theirs))
    steps = [congruent(one, middle, equations)]
    if alpha_normal(middle) is not alpha_normal(other):
        if one.op not in OPENED or one.bound[0].type is not other.bound[0].type:
            raise Stuck
        inner, body = context.inside(middle)
        steps.append(with_body(inner, middle, aligned(inner, body, inner.body_of(other))))
    return inferences.linear(equal(one, other), chained(steps))


def _in_any_order(context: Context, one: Term, other: Term) -> Proof:
    """The arguments of `and`, `or` or `same` may come in another order."""
    by_print = {fingerprint(arg): arg for arg in other.args}
    if one.op not in ("and", "or", "same") or set(map(fingerprint, one.args)) != set(by_print):
        raise Stuck
    equations = [aligned(context, arg, by_print[fingerprint(arg)]) for arg in one.args]
    return inferences.linear(
        equal(one, other), congruent(one, one.with_args(tuple(map(result, equations))), equations)
    )


def _unknowns(term: Term) -> list[Term]:
    is_open = term.op in RELATIONS or is_arithmetic(term)
    return [part for arg in term.args for part in _unknowns(arg)] if is_open else [term]


def _by_atoms(context: Context, one: Term, other: Term) -> Proof:
    """Each atom gives way to the first with its fingerprint, and the rest is an identity."""
    first: dict[int, Term] = {}
    for atom in (*_unknowns(other), *_unknowns(one)):
        first.setdefault(fingerprint(atom), atom)
    equations: dict[Term, Proof] = {}

    def uniform(term: Term) -> Term:
        if term.op in RELATIONS or is_arithmetic(term):
            return term.with_args(tuple(map(uniform, term.args)))
        if alpha_normal(chosen := first[fingerprint(term)]) is alpha_normal(term):
            return term
        equations[term] = aligned(context, term, chosen)
        return chosen

    identity = equal(uniform(one), uniform(other))
    if identity.op == "=" and ratio_of(gap(identity)).scale:
        raise Stuck
    return inferences.transport(by_algebra(context, identity), equal(one, other), equations.values())
