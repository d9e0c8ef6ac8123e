"""A supremum is below a bound if each of its members is. On a finite set it is one of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof, Rejected
from pacsym.kernel.calculus import derivative
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.lookup import leaf, meanings
from pacsym.prover.objects.core.rewriting import by_algebra, mentions
from pacsym.prover.objects.tactics.existence import values_of
from pacsym.prover.objects.tactics.logic import by_first_order_logic
from pacsym.prover.objects.tactics.structure import obtained, without_name
from pacsym.prover.state.registry import DEEP, has_atom
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    by_degree,
    combination,
    gap,
    nested_atoms,
    product,
    relations,
    replace,
    root,
    tidy,
)
from pacsym.terms.logic import eq, is_existential, le
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, app
from pacsym.terms.types import REAL


def _linear_suprema(goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each with its weight in the gap between the two sides, and the rest of that gap."""
    for supremum in (atom for atom in atoms(goal) if atom.op == "sup"):
        weights, rest = combination(gap(goal), [supremum]) or ({}, ZERO)
        if weights:
            yield supremum, weights[supremum], rest


@OBJECTS.register("<=", cost=35, depths=DEEP, when=has_atom("sup"))
def by_each_member(context: Context, goal: Term, depth: int) -> Proof:
    for supremum, weight, rest in _linear_suprema(goal):
        if ratio_of(weight).scale > 0:
            continue
        factor = tidy(-weight)
        if sign := context.maybe(le(0, factor), 1):
            bound = goal.args[1] if alpha_normal(goal.args[0]) is supremum and factor is ONE else rest
            inner, body = context.inside(supremum)
            each = by_algebra(
                inner, le(factor * body, bound), inner.prove(le(product([factor, body]), bound), depth)
            )
            whole = apply(
                context, "mul_sup_le", sign, inner.closed(each), a=factor, c=bound, **values_of(supremum)
            )
            return by_algebra(context, goal, whole)
    raise Stuck


def pieces(atom: Term) -> list[tuple[Term, Term]]:
    """Of abs, min or max: each case, and its value there."""
    x, y = atom.args if atom.args[1:] else (atom.args[0], ZERO)
    values = {"abs": (x, -x), "max": (x, y), "min": (y, x)}[atom.op]
    return list(zip((le(y, x), le(x, y)), values, strict=True))


@OBJECTS.register("<=", cost=40, depths=DEEP, when=has_atom("abs", "min", "max"))
def by_pieces(context: Context, goal: Term, depth: int) -> Proof:
    """An absolute value or a maximum on the small side hides the suprema and means in it."""
    for atom in (
        a for a in atoms(goal) if a.op in ("abs", "min", "max") and mentions(a, ("sup", "mean_over"))
    ):
        weights, _ = combination(gap(goal), [atom]) or ({}, ZERO)
        is_small = weights and (ratio_of(weights[atom]).scale < 0) != (atom.op == "min")
        if is_small or any(part.op == "sup" for part in nested_atoms(atom)):
            cases = []
            for case, value in pieces(atom):
                inner = context.assuming(case)
                same = leaf(context.search, eq(atom, value), [*inner.news, *meanings(context.search, atom)])
                plain = alpha_normal(goal)
                cases.append(
                    inner.closed(
                        inferences.transport(inner.prove(replace(plain, atom, value), depth), plain, [same])
                    )
                )
            return by_algebra(context, goal, *cases)
    raise Stuck


@OBJECTS.register(
    *RELATIONS, cost=95, levels=1, depths=range(2, 100), when=lambda goal: mentions(goal, ["sup"])
)
def by_largest_member(context: Context, goal: Term, depth: int) -> Proof:
    for supremum in (atom for atom in nested_atoms(goal) if atom.op == "sup"):
        with suppress(*FAILURES):
            attained = apply(context, "sup_attained", **values_of(supremum))
            inner, plain = obtained(context, attained), alpha_normal(goal)
            value = inner.body_of(supremum)
            same = leaf(context.search, eq(supremum, value), inner.news)
            proof = inferences.transport(inner.prove(replace(plain, supremum, value), depth), plain, [same])
            return without_name(attained, inner, proof)
    raise Stuck


def _likely_points(supremum: Term) -> list[Term]:
    """Where a function of one real has no slope, and the ends of its range."""
    (x,), (body,), (domain,) = supremum.bound, supremum.inside, supremum.outside
    ends = [root(gap(part), domain.bound[0]) for part in relations(domain.inside[0])] if domain.bound else []
    try:
        slope = tidy(derivative(body, x))
    except Rejected:
        slope = ONE
    parts, flat = by_degree(slope, x), root(slope, x)
    if flat is None and parts.keys() == {0, 2}:
        flat = app("sqrt", tidy(-parts[0] / parts[2]))
    return [point for point in (flat, *ends) if point and point.free <= supremum.free]


@OBJECTS.register("<", "<=", cost=34, depths=DEEP, when=has_atom("sup"))
def by_best_point(context: Context, goal: Term, depth: int) -> Proof:
    for supremum, weight, _ in _linear_suprema(goal):
        is_wanted_large = supremum.bound[0].type is REAL and ratio_of(weight).scale > 0
        for point in _likely_points(supremum) if is_wanted_large else ():
            with suppress(*FAILURES):
                member = inferences.specialize(apply(context, "le_sup", **values_of(supremum)), point)
                below = inferences.detach(member, partial(context.condition, depth=depth))
                value = below.conclusion.args[0]
                enough = context.gradually(replace(alpha_normal(goal), supremum, value), depth)
                return by_algebra(context, goal, below, enough)
    raise Stuck


@OBJECTS.register(cost=58, depths=DEEP, when=lambda goal: is_existential(goal) and mentions(goal, ["sup"]))
def by_nearly_largest(context: Context, goal: Term, depth: int) -> Proof:
    """Some member is within any margin of the supremum."""
    (x,), (wanted,) = goal.args[0].bound, goal.args[0].inside
    for relation in (part for part in relations(wanted) if part.op in ("<", "<=")):
        for supremum in (a for a in atoms(relation) if a.op == "sup" and a.bound[0].type is x.type):
            body = substitute(supremum.inside[0], {supremum.bound[0]: x})
            for level in (tidy(body - gap(relation)), tidy(body + gap(relation))):
                if x not in level.free | supremum.free:
                    with suppress(*FAILURES):
                        near = apply(context, "sup_nearly_attained", c=level, **values_of(supremum))
                        return by_first_order_logic(context.knowing([near]), goal, depth)
    raise Stuck
