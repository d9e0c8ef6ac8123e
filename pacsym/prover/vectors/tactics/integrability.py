"""That a mean exists, since its body differs from one that has a mean by terms that have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.words import Letter
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.abstraction import by_abstraction
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.rewriting import backward, chained, forward, result
from pacsym.prover.objects.tactics.normal_forms import terms_of
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms_of_product, tidy
from pacsym.prover.vectors.core.averages import Average, kind_of, weight_on
from pacsym.prover.vectors.core.instances import clauses_in, instances_at
from pacsym.prover.vectors.core.normaliser import definition_of
from pacsym.prover.vectors.core.problem import PLAIN
from pacsym.prover.vectors.core.words import closed_parts, cofactor, loop_of, turns, word_term
from pacsym.prover.vectors.laws.averages import inner_product_with
from pacsym.terms.logic import eq
from pacsym.terms.shapes import has_matrices, is_matrix, shape_of
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, Term
from pacsym.theories.matrices import dot

_MAX_PENDING = 3
_WORK_FOR_OTHER_TACTICS = 100


def _known(context: Context, goal: Term) -> list[Proof]:
    """The statements that a mean of this kind exists."""
    found, outer = list(context.facts.all), [context]
    for each in outer:
        found += each.proved.values()
        outer += filter(None, [each.parent])
    sight = closed_parts(goal)
    for fact in (
        fact
        for fact in context.facts.all
        if fact.conclusion.op == "forall" and says_means_exist(fact.conclusion)
    ):
        found += [
            more for clause in clauses_in(context, fact) for more in instances_at(context, clause, sight)
        ]
    alike = (
        f for f in found if f.conclusion.op.startswith("has_") and kind_of(f.conclusion) == kind_of(goal)
    )
    return list({alpha_normal(fact.conclusion): fact for fact in alike}.values())


def _in_normal_form(average: Average, fact: Proof) -> Proof:
    return PLAIN.fact(average.context, fact)


def _with_term(average: Average, known: Sequence[Proof], monomial: Term) -> Iterator[Proof]:
    """Those with a body that has the monomial among its terms."""
    for fact in (_in_normal_form(average, fact) for fact in known):
        body = average.body(fact.conclusion)
        average.context.search.spend(0.1 + body.size / 200)
        if not is_matrix(body):
            yield from [fact] if any(part is monomial for _, part in terms_of(body, average.moves)[0]) else []
        elif weight := weight_on(monomial, body, average.moves):
            along = _in_normal_form(
                average, inferences.specialize(forward(fact, definition_of(fact.conclusion)), weight)
            )
            yield from _with_term(average, [along], monomial)


def _combined(average: Average, body: Term, parts: Sequence[tuple[Term, Proof]], constant: Term) -> Proof:
    context = average.context
    names = (
        ("mean_of_constant", "mean_of_combination", "XY")
        if average.op == "E"
        else ("has_mean_of_constant", "has_mean_linear", "fg")
    )
    whole = apply(context, names[0], c=constant, **average.domain)
    for weight, fact in parts:
        bodies = [average.value(average.body(each.conclusion)) for each in (fact, whole)]
        whole = apply(
            context,
            names[1],
            fact,
            whole,
            c=weight,
            **dict(zip(names[2], bodies, strict=True)),
            **average.domain,
        )
    same = PLAIN.restate(average.inner, eq(average.body(whole.conclusion), body))
    return forward(whole, average.with_body(whole.conclusion, same))


def _by_squares(average: Average, monomial: Term) -> Proof:
    """A product of two vectors has a mean if both have a mean square."""
    _, factors = atoms_of_product(monomial, average.moves)
    if average.op != "E" or not factors or len(factors) > 2:
        raise Stuck
    if len(factors) == 2:
        return apply(average.context, "mean_of_product", X=factors[0], Y=factors[1], Z=monomial)
    if factors[0].op != "dot" or factors[0].args[0] is factors[0].args[1]:
        raise Stuck
    return apply(average.context, "has_mean_dot", X=factors[0].args[0], Y=factors[0].args[1])


def _through_sum(average: Average, monomial: Term) -> Proof:
    """An inner product with a sum has a mean if that with each term has."""
    letters = [m for m, _ in loop_of(monomial)] if monomial.op == "dot" else []
    total = or_stuck(next((m for m in letters if m.op == "matrix_sum" and average.moves(m)), None))
    terms, weight = (
        Average(average.inner, total),
        or_stuck(cofactor([monomial], (Letter(total, False),), lambda _: False)),
    )
    steps = [
        PLAIN.expand(average.inner, monomial, dot(weight, total)),
        inner_product_with(terms, weight, terms.body(total)),
    ]
    spread = result(steps[-1])
    name, letter = ("mean_of_sum", "X") if average.op == "E" else ("has_mean_of_sum", "f")
    family = function((*spread.bound, *average.of(spread).bound), spread.inside[0])
    exists = apply(
        average.context, name, a=spread.args[2], b=spread.args[3], **{letter: family}, **average.domain
    )
    return backward(average.with_body(average.existence(monomial), chained(steps)), exists)


def _by_bounds(average: Average, goal: Term) -> Proof:
    """For the tactics on numbers: each inner product is at most a product of lengths."""
    context = average.context
    facts = [
        PLAIN.fact(context, f)
        for f in context.facts.all
        if f.conclusion.is_random and f.conclusion.op in ("<", "<=", "=")
    ]
    if average.op != "E" or not facts:
        raise Stuck
    for product in (part for part in closed_parts(goal) if part.op == "dot" and part.is_random):
        loop = next(
            (
                turn
                for turn in turns(loop_of(product))
                if turn[0].matrix.is_random and shape_of(turn[0].term)[0] is ONE
            ),
            None,
        )
        x, y = (loop[0].matrix, word_term(loop[1:])) if loop and loop[1:] else product.args
        facts += [apply(context, "cauchy_schwarz_norm", x=x, y=y), PLAIN.expand(context, product, dot(x, y))]
        facts += [apply(context, "length_nonneg", A=each) for each in (x, y)]
    return by_abstraction(context, goal, facts, 1)


def _from_known(average: Average, body: Term, known: Sequence[Proof], pending: tuple[Term, ...]) -> Proof:
    """The `pending` monomials wait for this body, so are of no use to it."""

    def term_by_term(rest: Term, *given: tuple[Term, Proof]) -> Proof:
        terms, constant = terms_of(tidy(rest), average.moves)
        parts = [(weight, _of_monomial(average, monomial, known, pending)) for weight, monomial in terms]
        return average.context.record(_combined(average, body, [*given, *parts], constant))

    terms = terms_of(body, average.moves)[0]
    with suppress(*FAILURES):
        if body not in pending:
            return term_by_term(body)
    for weight, monomial in terms:
        for fact in _with_term(average, known, monomial):
            with suppress(*FAILURES):
                other = average.body(fact.conclusion)
                share = next(w for w, part in terms_of(other, average.moves)[0] if part is monomial)
                return term_by_term(body - tidy(weight / share) * other, (tidy(weight / share), fact))
    raise Stuck


def _of_monomial(
    average: Average, monomial: Term, known: Sequence[Proof], pending: tuple[Term, ...]
) -> Proof:
    goal, context = average.existence(monomial), average.context
    if found := context.lookup(goal):
        return found
    if monomial in pending or len(pending) == _MAX_PENDING:
        raise Stuck
    with suppress(*FAILURES):
        return _from_known(average, monomial, known, (*pending, monomial))
    with suppress(*FAILURES):
        return _through_sum(average, monomial)
    if pending:
        raise Stuck
    with suppress(*FAILURES), context.search.only_once(goal):
        return _by_squares(average, monomial)
    with suppress(*FAILURES):
        return _by_bounds(average, goal)
    with context.search.only_once(goal), context.search.at_most(_WORK_FOR_OTHER_TACTICS):
        return context.knowing([], goal).condition(goal)


@OBJECTS.register("has_mean", "has_mean_over", cost=12, depths=DEEP)
def by_known_means(context: Context, goal: Term, _: int) -> Proof:
    if (
        goal in context.used
        or not any(has_matrices(f.conclusion) for f in context.facts.all)
        and not has_matrices(goal)
    ):
        raise Stuck
    equation = PLAIN.equation(context, goal)
    normal = result(equation) if equation else goal
    average = Average(context, normal)
    known = sorted(_known(context, normal), key=lambda fact: not is_matrix(average.body(fact.conclusion)))
    proof = context.lookup(normal) or _from_known(average, average.body(normal), known, ())
    return backward(equation, proof) if equation else proof


@OBJECTS.register("has_matrix_mean", "has_matrix_mean_over", cost=12, depths=DEEP)
def by_each_direction(context: Context, goal: Term, depth: int) -> Proof:
    equation = definition_of(goal)
    return backward(equation, context.prove(result(equation), depth))
