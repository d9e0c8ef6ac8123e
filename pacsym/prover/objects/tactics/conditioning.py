"""X - E(X | Y) is orthogonal to each function of Y. The goal's own integrand tells which function to take."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.objects.core.abstraction import by_abstraction, numeric_facts
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.rewriting import mentions
from pacsym.prover.state.registry import DEEP
from pacsym.prover.symbolic.algebra import (
    by_degree,
    combination,
    expanded,
    gap,
    nested_atoms,
    replace_everywhere,
    tidy,
    total,
)
from pacsym.terms.substitution import alpha_normal, fresh, function
from pacsym.terms.term import RELATIONS, ZERO, Term, app, num, subterms, var

_MAX_FUNCTIONS = 4


def _integrands(goal: Term) -> list[Term]:
    """That of each mean in the goal, after that of all of them together."""
    means = [atom for atom in nested_atoms(goal) if atom.op == "E"]
    weights, _ = combination(gap(goal), means) or ({}, goal)
    return [
        total(weight * mean.args[0] for mean, weight in weights.items()),
        *[mean.args[0] for mean in means],
    ]


def _factors(integrand: Term, conditional: Term) -> Iterator[Term]:
    """What X, or else its conditional mean, is multiplied by."""
    X = conditional.args[0].args[0]
    for atom in (alpha_normal(X), alpha_normal(conditional)):
        if linear := by_degree(integrand, atom).get(1):
            yield tidy(linear / expanded(integrand)[1])


def _has_mean(context: Context, goal: Term, product: Term) -> Proof:
    """The goal may write this very mean in another order."""
    for written in (each for each in _integrands(goal)[1:] if tidy(each - product) is ZERO):
        return apply(context, "mean_between", X=written, Y=product, Z=written)
    return context.condition(app("has_mean", product), 2)


def _orthogonal(context: Context, goal: Term, conditional: Term) -> Iterator[Proof]:
    regression = conditional.args[0]
    (X, Y), y = regression.args, fresh(var("y"), goal, *context.variables)
    factors = [factor for integrand in _integrands(goal) for factor in _factors(integrand, conditional)]
    for factor in list(dict.fromkeys([*factors, num(1)]))[:_MAX_FUNCTIONS]:
        fixed = {part: part for part in subterms(factor) if not part.is_random}
        rule = replace_everywhere(factor, fixed | {Y: y})
        if not rule.is_random:
            with suppress(*FAILURES):
                product = _has_mean(
                    context, goal, replace_everywhere(rule, fixed | {y: Y}) * (X - conditional)
                )
                yield product
                yield apply(context, "conditional_def", product, X=X, Y=Y, g=function((y,), rule))


@OBJECTS.register(*RELATIONS, cost=65, depths=DEEP, when=lambda goal: mentions(goal, ["regression"]))
def by_orthogonality(context: Context, goal: Term, depth: int) -> Proof:
    found: list[Proof] = []
    for part in subterms(goal):
        if part.op == "apply" and part.args[0].op == "regression" and part.args[1] is part.args[0].args[1]:
            found += _orthogonal(context.hinting(()), goal, part)
    return by_abstraction(context, goal, [*numeric_facts(context, [goal]), *found], min(depth + 1, 4))
