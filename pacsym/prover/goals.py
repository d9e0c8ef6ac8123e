"""Proves a formula in a scope: takes its logic apart, then offers each relation to the strategies."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from math import prod
from typing import Any, NamedTuple

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.numeric.exact import Undefined, truth
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.normal import detached, equation_for, normal
from pacsym.prover.state.registry import EQUATION, FORMULA, INEQUALITY, PREDICATE, SPLIT, Prover, Stage
from pacsym.prover.state.scope import Scope, is_unsampled, negation
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    factors_of,
    gap,
    guards,
    in_order,
    polynomial_term,
    powers_term,
    replace,
    tidy,
)
from pacsym.terms.logic import le, lt, ne
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import RELATIONS, Operand, Term, app


class Inequality(NamedTuple):
    """`0 < term` or `0 <= term`, in normal form and without the factors whose sign is known."""

    term: Term
    strict: bool
    whole: Term  # with those factors

    @property
    def formula(self) -> Term:
        return self.about(self.term)

    def about(self, term: Term) -> Term:
        return lt(0, term) if self.strict else le(0, term)


def first(attempts: Iterable[Callable[[], Proof]]) -> Proof:
    for attempt in attempts:
        with suppress(Stuck, TooLarge):
            return attempt()
    raise Stuck


def by_stages(scope: Scope, goal: Term | Inequality, depth: int, *stages: Stage[Any]) -> Proof:
    """The first proof that a tactic of these stages finds."""
    formula = goal if isinstance(goal, Term) else goal.formula
    for stage in stages:
        for tactic in stage.tactics_for(formula, depth):
            with suppress(Stuck, TooLarge), scope.search.at_most(tactic.work):
                return scope.attempt(tactic.name, tactic.run, goal, depth - tactic.levels)
    raise Stuck


def prove(scope: Scope, formula: Term, depth: int) -> Proof:
    """`depth` is how many strategies may still be stacked."""
    known = scope.stated.get(alpha_normal(formula)) or scope.proved.get(formula)
    if known:
        return inferences.linear(formula, known)  # It may name its bound variables otherwise.
    if scope.failed.get(formula, -1) >= depth:
        raise Stuck
    scope.failed[formula] = depth  # Set first, so that a cycle ends.
    return scope.attempt(formula, _prove_afresh, formula, depth)


def _prove_afresh(scope: Scope, formula: Term, depth: int) -> Proof:
    scope.search.spend(0.3 + formula.size / 100)
    try:
        proof = by_introduction(scope, formula, depth, prove) or _prove_atomic(scope, formula, depth)
    except TooLarge as error:
        raise Stuck from error
    proof = scope.proved[formula] = inferences.linear(formula, proof)
    return proof


def by_introduction(scope: Scope, formula: Term, depth: int, then: Prover) -> Proof | None:
    """Take off an `and`, an `implies`, a `forall` or a `surely`."""
    match formula.op, formula.args:
        case "and", parts:
            if not all(map(scope.plausible, parts)):
                raise Stuck
            return inferences.linear(formula, *[then(scope, part, depth) for part in parts])
        case "implies", (condition, consequence):
            return inferences.discharge(condition, then(scope.assuming(condition), consequence, depth))
        case "forall", (bound, body):
            variable = scope.unused(bound)
            inner = scope.with_variable(variable)
            return inferences.generalize(variable, then(inner, substitute(body, {bound: variable}), depth))
        case "surely", (body,):
            return inferences.every_outcome(then(scope.steady, body, depth))
        case "not", (body,) if negation(body) is not formula:
            return inferences.linear(formula, then(scope, negation(body), depth))
    return None


def by_cases(
    scope: Scope, formula: Term, condition: Term, depth: int, then: Prover = prove, mark: object = None
) -> Proof:
    sides = (condition, negation(condition))
    return inferences.linear(formula, *in_each_case(scope, formula, sides, depth, then, mark))


def in_each_case(
    scope: Scope, formula: Term, cases: Iterable[Term], depth: int, then: Prover = prove, mark: object = None
) -> list[Proof]:
    """That each of the cases implies the formula."""
    return [inferences.discharge(c, then(scope.assuming(c, mark=mark), formula, depth)) for c in cases]


def by_rewriting(scope: Scope, formula: Term, atom: Term, lemma: Proof, depth: int) -> Proof:
    """Put for the atom what the lemma equates it with."""
    equation, formula = equation_for(scope, atom, lemma), alpha_normal(formula)
    new = replace(formula, atom, inferences.right_side(equation))
    return inferences.transport(prove(scope, new, depth), formula, [equation])


def apply_lemma(scope: Scope, name: str, depth: int, *given: Proof, **values: Operand) -> Proof:
    """A library lemma's conclusion; the conditions that are not given are proved."""
    return detached(scope.search.lemma(name, **values), given, lambda part: prove(scope, part, depth))


def _prove_atomic(scope: Scope, formula: Term, depth: int) -> Proof:
    if formula.op in RELATIONS and not formula.free and not is_unsampled(formula):
        with suppress(Undefined):
            if truth(formula):
                return inferences.evaluate(formula)
    with suppress(Stuck):
        return by_stages(scope, formula, depth, PREDICATE)
    new, used = normal(scope, formula)
    if new is not formula:
        return inferences.transport(prove(scope, new, depth), formula, used)
    with suppress(Stuck):
        return signs.settle(scope, formula)
    if not scope.plausible(formula):
        raise Stuck("false at a sample point")
    if formula.op in ("<", "<="):
        with suppress(Stuck):
            return _prove_inequality(scope, formula, depth)
        if all(0 not in signs.of_polynomial(scope, p).values for p in guards(formula)):
            raise Stuck
    proof = leaves.thoroughly(scope, formula, depth)
    return proof or by_stages(scope, formula, depth, EQUATION, SPLIT, FORMULA)


def establish_sign(scope: Scope, term: Term, depth: int, strict: bool = True) -> int:
    """Prove the sign that the samples suggest for each factor, and remember it."""
    for polynomial, _ in in_order(ratio_of(term).powers):
        factor = polynomial_term(polynomial)
        for wanted in (lt(0, factor), lt(factor, 0), *(() if strict else (le(0, factor), le(factor, 0)))):
            sign = signs.of_polynomial(scope, polynomial)
            if not (sign.strict if strict else sign.weak):
                with suppress(Stuck):
                    signs.record(scope, prove(scope, wanted, depth))
    sign = signs.of_term(scope, term)
    if not (direction := sign.strict if strict else sign.weak):
        raise Stuck
    return direction


def _stripped(scope: Scope, term: Term, strict: bool) -> Term:
    ratio = ratio_of(term)
    direction, kept, weak = (ratio.scale > 0) - (ratio.scale < 0), {}, {}
    for polynomial, exponent in ratio.powers.items():
        sign = signs.of_polynomial(scope, polynomial)
        if sign.strict:
            direction *= sign.strict ** (exponent % 2)
        elif exponent % 2 or (strict and 0 in sign.values):
            kept[polynomial] = 2 - exponent % 2
            if sign.weak and not strict:
                weak[polynomial] = sign.weak
    if weak:
        rest = powers_term(direction * prod(weak.values()), {p: 1 for p in kept if p not in weak})
        if not scope.contradicts(le(0, rest)):
            return rest
    return powers_term(direction, kept)


def _prove_inequality(scope: Scope, formula: Term, depth: int) -> Proof:
    term, strict = gap(formula), formula.op == "<"
    for polynomial in guards(formula):
        if 0 in signs.of_polynomial(scope, polynomial).values:
            signs.record(scope, prove(scope, ne(polynomial_term(polynomial), 0), max(depth - 1, 0)))
    rest = _stripped(scope, term, strict)
    if depth and len(ratio_of(rest).powers) > 1:
        for factor, _ in factors_of(rest)[:-1]:
            with suppress(Stuck):
                establish_sign(scope, factor, depth - 1, strict)
        rest = _stripped(scope, term, strict)
    goal = Inequality(rest, strict, tidy(term))
    proof = scope.proved.get(goal.formula)
    if proof is None:
        try:
            proof = by_stages(scope, goal, depth, INEQUALITY)
        except Stuck:
            # Dropping a factor that may vanish can lose the only reason why the goal holds.
            if signs.of_term(scope, tidy(term / rest)).strict:
                raise
            return or_stuck(leaves.thoroughly(scope, formula, depth))
    return inferences.linear(formula, proof, *signs.factor_facts(scope, term))


def rescaled(scope: Scope, goal: Inequality, proof: Proof) -> Proof:
    """The goal, from the same inequality on a positive multiple of its term."""
    multiple = gap(proof.conclusion)
    facts = [*signs.factor_facts(scope, multiple), *signs.factor_facts(scope, goal.term)]
    return leaves.conclude(scope, goal.formula, proof, *facts)


def by_comparison(scope: Scope, lower: Proof, comparison: Proof, strict: bool) -> Proof:
    """From `0 <= x` and `x <= y`, where one may be strict, `0 <= y`. It needs no divisor to be nonzero."""
    x, y = comparison.conclusion.args
    transitivity = scope.search.lemma("nonneg_trans", x=x, y=y)
    return inferences.linear(app("<" if strict else "<=", 0, y), transitivity, lower, comparison)
