"""Means and sums are linear. So an inequality between them holds if it does at each point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.objects.core.abstraction import by_abstraction, is_opaque, numeric_facts
from pacsym.prover.objects.core.clauses import parts_of
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.rewriting import by_algebra, result
from pacsym.prover.objects.tactics.existence import values_of
from pacsym.prover.state.registry import DEEP, has_atom
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, combination, gap, product, tidy, total
from pacsym.prover.tactics.expectation import variable_of
from pacsym.terms.logic import eq, le
from pacsym.terms.objects import has_objects
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, ZERO, Term, app

LINEAR = ("mean_over", "sum_over", "sum")
Weighted = Sequence[tuple[Term, Term]]  # each weight, with a body in terms of the inner context's variable


def size_of(binder: Term) -> Term:
    """What it makes of the body 1."""
    if binder.op == "sum":
        return binder.args[3] - binder.args[2] + 1
    return ONE if binder.op == "mean_over" else app("card", binder.outside[0])


def spread(context: Context, like: Term, inner: Context, parts: Weighted, constant: Term) -> Proof:
    """A binder's value at the combination of these bodies, from its value at each."""
    assert inner.opened
    x, domain = inner.opened, {letter: end for letter, end in values_of(like).items() if letter != "f"}
    if like.op == "sum" and constant is ZERO:
        equation = apply(context, "sum_zero", **domain)
    else:
        equation = apply(context, f"{like.op}_const", c=constant, **domain)
    for weight, body in parts:
        rest = equation.conclusion.args[0]
        values = {"c": weight, "f": function((x,), body), "g": values_of(rest)["f"], **domain}
        if like.op == "mean_over":
            context.record(apply(context, "has_mean_linear", **values))
        step = apply(context, f"{like.op}_linear", **values)
        whole, (scaled, _) = step.conclusion.args[0], step.conclusion.args[1].args
        step = inferences.linear(eq(whole, scaled + rest), step)
        equation = inferences.transport(step, eq(whole, scaled + result(equation)), [equation])
    return equation


def _groups(goal: Term) -> list[list[Term]]:
    """The means over one distribution, or the sums over one set."""
    groups: dict[object, list[Term]] = {}
    for atom in atoms(goal):
        if atom.op in LINEAR and has_objects(atom):
            groups.setdefault((atom.op, atom.outside), []).append(atom)
    return sorted(groups.values(), key=lambda group: (-len(group), -max(atom.size for atom in group)))


@OBJECTS.register("<=", cost=45, depths=DEEP, when=has_atom(*LINEAR))
def by_pointwise(context: Context, goal: Term, depth: int) -> Proof:
    for group in _groups(goal):
        weights, rest = combination(gap(goal), group) or ({}, ZERO)
        for constant in _shares(group[0], rest) if weights else ():
            with suppress(*FAILURES):
                return at_each_point(context, goal, weights, constant, depth)
    raise Stuck


def _shares(like: Term, rest: Term) -> Iterator[Term]:
    """What each point may be given of the rest of the goal."""
    if like.op == "mean_over" or all(atom.op != like.op for atom in atoms(rest)):
        yield tidy(rest / size_of(like))
    if like.op != "mean_over" and rest is not ZERO:
        yield ZERO


def at_each_point(
    context: Context, goal: Term, weights: dict[Term, Term], constant: Term, depth: int
) -> Proof:
    like = next(iter(weights))
    inner, _ = context.inside(like)
    parts = [(weight, inner.body_of(atom)) for atom, weight in weights.items()]
    left_over = tidy(gap(goal) - total(w * atom for atom, w in weights.items()) - constant * size_of(like))
    enough = [] if left_over is ZERO else [context.gradually(le(0, left_over), depth)]
    each = inner.prove(_as_written(inner, goal, weights) or two_sided([*parts, (constant, ONE)]), depth)
    equation = spread(context, like, inner, parts, constant)
    merged = equation.conclusion.args[0]
    each = by_algebra(inner, le(0, inner.body_of(merged)), each)
    positive = apply(context, f"{like.op}_nonneg", inner.closed(each), **values_of(merged))
    positive = inferences.transport(
        inferences.linear(le(0, merged), positive), le(0, result(equation)), [equation]
    )
    return by_algebra(context, goal, positive, *enough)


def _as_written(inner: Context, goal: Term, weights: dict[Term, Term]) -> Term | None:
    """Where each side is one mean or has none, the goal keeps its form, and a hint can still match it."""
    sides = []
    for side in goal.args:
        if alpha_normal(side) in weights:
            sides.append(inner.body_of(side))
        elif next(iter(weights)).op == "mean_over" and weights.keys().isdisjoint(atoms(side)):
            sides.append(side)
    return le(*sides) if len(sides) == 2 else None


def two_sided(parts: Weighted) -> Term:
    """That the weighted bodies add up to at least 0, with those that count against it on the left."""
    against = [product([tidy(-weight), body]) for weight, body in parts if ratio_of(weight).scale < 0]
    return le(
        total(against), total(product([weight, body]) for weight, body in parts if ratio_of(weight).scale > 0)
    )


@OBJECTS.register("<=", cost=46, depths=DEEP, when=has_atom("E", "Pr"))
def by_each_outcome(context: Context, goal: Term, depth: int) -> Proof:
    """The tactics for numbers do the rest, but see no connection between two events that speak of objects."""
    means = [atom for atom in atoms(goal) if atom.op in ("E", "Pr")]
    weights, rest = combination(gap(goal), means) or ({}, ZERO)
    if not any(part.bound and is_opaque(part) for mean in weights for part in parts_of(mean)):
        raise Stuck
    parts = [(weight, variable_of(mean)) for mean, weight in weights.items()]
    each = inferences.every_outcome(context.steady.prove(two_sided([*parts, (rest, ONE)]), depth))
    return by_abstraction(context, goal, [*numeric_facts(context, [goal]), each], 2)
