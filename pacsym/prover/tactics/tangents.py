"""Jensen's inequality and its kin, for sums and means: by a tangent plane, with multipliers for constraints.

A goal that is concave in its sums follows from its tangent at their own values, which is linear in them and
so can be proved term by term. With `sum(p(i), ...) = 1` and `Z = sum(p(i)*x(i), ...)`:

    sum(p(i)*log(x(i)), ...) <= log(Z)    from   p(i)*log(x(i)) <= p(i)*(log(Z) - 1) + p(i)*x(i)/Z

The constraint lets the constant `log(Z) - 1` into the sum. Other multipliers come from the point where each
constrained term has its average value, as in `p(i)*log(p(i)/q(i)) >= p(i) - q(i)`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.family_facts import constraints
from pacsym.prover.facts.normal import normal, opened, simplified, use
from pacsym.prover.goals import apply_lemma, first, prove
from pacsym.prover.state.registry import WRITTEN
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    combination,
    gap,
    nested_atoms,
    replace,
    root,
    takes_a_mean,
    tidy,
    total,
    without_squared_roots,
)
from pacsym.prover.tactics.expectation import mean_of_terms, tangent, variable_of
from pacsym.prover.tactics.generalization import generalized, opaque_parts
from pacsym.prover.tactics.sums import merged_sum
from pacsym.terms.logic import in_range, le
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, var

_WORK = 500
_MAX_TOTALS = 8


def has_family(goal: Term) -> bool:
    return any(atom.op in ("sum", "prod", "E") and is_unsampled(atom) for atom in nested_atoms(goal))


@WRITTEN.register("<=", "=", cost=16, depths=(0,), when=has_family, work=_WORK)
def by_tangent(scope: Scope, goal: Term, _: int) -> Proof:
    small, large = goal.args
    if goal.op == "=":
        halves = [by_tangent(scope, le(*sides), 0) for sides in ((small, large), (large, small))]
        return leaves.conclude(scope, goal, *halves)
    if small.op == "abs":
        halves = [by_tangent(scope, le(side, large), 0) for side in (small.args[0], -small.args[0])]
        return leaves.conclude(scope, goal, *halves, scope.search.lemma("abs_def", x=small.args[0]))
    present = {atom.op for atom in nested_atoms(goal)}
    if "sqrt" in present and signs.holds(scope, le(0, simplified(scope, large))):  # It has no tangent at 0.
        with suppress(Stuck, TooLarge):
            squares = _by_plane(scope, without_squared_roots(simplified(scope, large**2 - small**2)))
            return generalized(scope, goal, squares)
    with suppress(Stuck, TooLarge):
        return leaves.conclude(scope, goal, _by_plane(scope, gap(goal)))
    if "prod" not in present and large.op != "exp":
        raise Stuck
    order = apply_lemma(scope, "log_order", 0, x=small, y=large)
    logarithms = _by_plane(scope, app("log", large) - app("log", small))
    return leaves.conclude(scope, goal, order, logarithms)


def _by_plane(scope: Scope, written: Term) -> Proof:
    """`0 <= written`."""
    goal, used = normal(scope, le(0, written))
    term = tidy(gap(goal))
    present = [atom for atom in nested_atoms(term) if atom.op in ("sum", "E") and is_unsampled(atom)]
    if not 0 < len(present) <= _MAX_TOTALS or any(atom.op == "prod" for atom in nested_atoms(term)):
        raise Stuck
    model = min(present, key=lambda atom: (atom.op != "E", -atom.size))
    stated = {atom: value for atom, value in constraints(scope, term).items() if _is_like(atom, model)}
    totals = [atom for atom in present if _is_like(atom, model)]
    planes = [tangent(scope, term, totals)]
    linear = combination(term, totals)  # This reads S*log(S) as a multiple of S.
    if linear and linear not in planes:
        planes.append(linear)
    proof = first(
        partial(_by_weights, scope, goal, model, weights, multipliers)
        for weights, rest in planes
        for multipliers in _multipliers(scope, model, weights, rest, stated)
    )
    return inferences.transport(proof, le(0, written), used)


def _is_like(atom: Term, model: Term) -> bool:
    """Both are means, or both are sums over one range."""
    if model.op == "E":
        return takes_a_mean(atom)
    return atom.op == "sum" and atom.outside == model.outside


def unit_like(model: Term) -> tuple[Term, Term]:
    """The mean or the sum of 1, and its value."""
    if model.op == "E":
        return app("E", ONE), ONE
    low, high = model.outside
    return alpha_normal(app("sum", *model.bound, ONE, low, high)), tidy(high - low + 1)


def _multipliers(
    scope: Scope, model: Term, weights: dict[Term, Term], rest: Term, stated: dict[Term, Term]
) -> Iterator[dict[Term, Term]]:
    """The rest goes to one constraint or to all in equal parts; or the terms get their own tangent."""
    unit, count = unit_like(model)
    measures = {atom: value for atom, value in stated.items() if value is not ZERO and model.op == "sum"}
    if rest is ZERO:
        yield {}
    else:
        yield from ({atom: tidy(rest / value)} for atom, value in (*measures.items(), (unit, count)))
        if len(measures) > 1:
            yield {atom: tidy(rest / (value * len(measures))) for atom, value in measures.items()}
    if stated:
        with suppress(Stuck, TooLarge):
            yield _at_average(scope, model, weights, stated)


def _at_average(
    scope: Scope, model: Term, weights: dict[Term, Term], stated: dict[Term, Term]
) -> dict[Term, Term]:
    """Read the term as a function of the constrained ones. Take off its tangent where each is average."""
    unit, count = unit_like(model)
    totals = list(weights | stated)
    i, terms = opened(scope, totals) if model.op == "sum" else (None, [variable_of(mean) for mean in totals])
    inside = dict(zip(totals, terms, strict=True))
    merged = total(weight * inside[atom] for atom, weight in weights.items())
    names = {atom: scope.unused(var(f"%u{n}")) for n, atom in enumerate(sorted(stated, key=lambda a: a.size))}
    for atom, name in names.items():
        own, level = inside[atom], name
        for power in (atom for atom in nested_atoms(own) if atom.op == "exp"):
            if value := root(own - level, power):
                own, level = power.args[0], app("log", value)
        solved = ((part, root(own - level, part)) for part in opaque_parts(own))
        member, value = next(((part, value) for part, value in solved if value), (name, name))
        merged = replace(merged, member, value)
        inside = {other: replace(term, member, value) for other, term in inside.items()}
    slopes, rest = tangent(scope, merged, names.values())
    averages = {name: tidy(stated[atom] / count) for atom, name in names.items()}
    found = {atom: slopes[name] for atom, name in names.items()} | {unit: rest}
    found = {atom: simplified(scope, -substitute(slope, averages)) for atom, slope in found.items()}
    if any(i in value.free or value.is_random for value in found.values()):
        raise Stuck
    return found


def _by_weights(
    scope: Scope, goal: Term, model: Term, slopes: dict[Term, Term], multipliers: dict[Term, Term]
) -> Proof:
    added = {atom: tidy(slopes.get(atom, ZERO) + more) for atom, more in multipliers.items()}
    weights = {atom: weight for atom, weight in (slopes | added).items() if weight is not ZERO}
    if not weights:
        raise Stuck
    enough = _generally(scope, le(total(weight * atom for atom, weight in weights.items()), gap(goal)))
    if model.op == "E":
        return leaves.conclude(scope, goal, enough, *mean_of_terms(scope, weights, ZERO, _generally))
    i, merged, equations = merged_sum(scope, weights)
    inside, (low, high) = in_range(i, *model.outside), model.outside
    each = generalized(scope.assuming(inside, mark="summand"), le(0, merged))
    positive = use(
        scope, "sum_nonneg", inferences.for_each(i, inside, each), f=function((i,), merged), a=low, b=high
    )
    return leaves.conclude(scope, goal, enough, positive, *equations)


def _generally(scope: Scope, goal: Term) -> Proof:
    return first([partial(prove, scope, goal, 0), partial(generalized, scope, goal)])
