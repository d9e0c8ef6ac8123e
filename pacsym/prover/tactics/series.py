"""Infinite sums: through their partial sums, by telescoping, and term by term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.normal import opened, simplified, spelt_out, summand
from pacsym.prover.goals import Inequality, apply_lemma, establish_sign, first, prove
from pacsym.prover.rewrites.sums import factored
from pacsym.prover.state.registry import INEQUALITY, PREDICATE, has_atom
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck, or_stuck, remembered
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    combination,
    constant,
    expanded,
    factors_of,
    replace,
    summands,
    tidy,
    total,
    whole,
)
from pacsym.prover.tactics.antiderivatives import antiderivative, antidifference
from pacsym.prover.tactics.limits import limit_of
from pacsym.terms.logic import all_of, eq, le
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import Term, app, var

_MAX_PARTS = 8


def _telescoped(scope: Scope, series: Term, depth: int) -> Proof:
    low = series.args[2]
    i, (body,) = opened(scope, [series])
    x = scope.unused(var("%x"))
    inside = scope.assuming(le(low, i))
    closed = replace(simplified(inside, antidifference(inside, body, i)), i, x)
    if i in closed.free:
        raise Stuck
    limit = limit_of(scope, closed, x)
    values = {"f": summand(series), "F": function((x,), closed), "a": low, "L": limit.conclusion.args[2]}
    return apply_lemma(scope, "series_telescope", depth + 1, limit, **values)


def _recognised(scope: Scope, series: Term, depth: int) -> Proof:
    """A geometric or an exponential series, known by the ratio of one term to the last."""
    low = series.args[2]
    i, (body,) = opened(scope, [series])
    inside = scope.assuming(le(0, i))
    ratio = simplified(inside, substitute(body, {i: low + i + 1}) / substitute(body, {i: low + i}))
    head = simplified(scope, substitute(body, {i: low}))
    if i not in ratio.free:
        return apply_lemma(scope, "geometric_series", depth + 1, f=summand(series), a=low, c=head, x=ratio)
    x = tidy(ratio * (low + i + 1))
    if i in x.free:
        raise Stuck
    scale = simplified(scope, head * app("factorial", low) / x**low)
    return apply_lemma(scope, "exponential_series", depth + 1, f=summand(series), a=low, c=scale, x=x)


def _shifted(scope: Scope, series: Term, depth: int) -> Proof:
    """A factor i cancels against factorial(i) one index later, and a divisor i + 1 joins it one earlier."""
    low = series.args[2]
    i, (body,) = opened(scope, [series])
    powers = dict(factors_of(simplified(scope.assuming(le(low, i)), body)))
    step = 1 if powers.get(i, 0) > 0 else -1 if powers.get(tidy(i + 1), 0) < 0 else 0
    if not step or powers.get(app("factorial", i)) != -1:
        raise Stuck
    start = whole(low - step) if signs.holds(scope, le(step, low)) else low
    moved = app("series", i, substitute(body, {i: i + step}), start or low)
    value = _in_closed_form(scope, moved, depth)
    values = {"f": summand(series), "g": summand(moved), "a": low, "b": moved.args[2]}
    return with_values(apply_lemma(scope, "series_shift", depth + 1, value, n=step, **values), [value])


def _split(scope: Scope, series: Term, depth: int) -> Proof:
    """The series of the positive summands less that of the negative ones; or else the first and the rest."""
    low = series.args[2]
    i, (body,) = opened(scope, [series])
    inside = scope.assuming(le(low, i))
    parts = summands(simplified(inside, body))
    directions = [signs.of_term(inside, part).weak for part in parts]
    if not all(directions) or not 1 < len(parts) <= _MAX_PARTS or i in atoms(expanded(parts[0])[1]):
        raise Stuck
    mixed = len(set(directions)) > 1
    one = total(part for part, sign in zip(parts, directions, strict=True) if sign > 0) if mixed else parts[0]
    halves = [one, total(parts) - one]
    movers = [factored(half, i)[1] for half in halves]
    sizes = [tidy(moving * signs.of_term(inside, moving).weak) for moving in movers]
    c, d = (tidy(half / size) for half, size in zip(halves, sizes, strict=True))
    g, h = (app("series", i, size, low) for size in sizes)
    known = [_in_closed_form(scope, part, depth) for part in (g, h)]
    values = {"f": summand(series), "g": summand(g), "h": summand(h), "a": low, "c": c, "d": d}
    return with_values(apply_lemma(scope, "series_of_parts", depth + 1, *known, **values), known)


def with_values(fact: Proof, known: list[Proof]) -> Proof:
    """A fact that ends in the value of a series or an integral, with the known values put into that."""
    *conditions, equation = inferences.parts(fact)
    left, value = equation.conclusion.args
    used = [inferences.parts(other)[-1] for other in known]
    for other in used:
        value = replace(value, alpha_normal(other.conclusion.args[0]), inferences.right_side(other))
    closed = inferences.transport(equation, eq(left, value), used)
    return inferences.linear(all_of(p.conclusion for p in (*conditions, closed)), *conditions, closed)


def _in_closed_form(scope: Scope, series: Term, depth: int) -> Proof:
    """That the series converges, and its value."""
    ways = (partial(way, scope, series, depth) for way in (_recognised, _shifted, _telescoped, _split))
    return remembered(scope.memo, ("closed form", alpha_normal(series), depth), partial(first, ways))


def _likely_bounds(scope: Scope, series: Term) -> Iterator[Term]:
    low = series.args[2]
    i, (body,) = opened(scope, [series])
    terms = [substitute(body, {i: low + n}) for n in range(2)]
    inside = scope.assuming(le(low, i))
    x = scope.unused(var("%x"))
    yield from (terms[0] + 4 * terms[1], 20 * terms[0])
    with suppress(Stuck, TooLarge):
        primitive = antiderivative(scope.assuming(le(low, x)), replace(simplified(inside, body), i, x), x)
        yield total([terms[0], -substitute(primitive, {x: low})])


def _from(fact: Proof, low: Term) -> Proof:
    """That a series converges, with its first index spelt otherwise."""
    *kept, written = fact.conclusion.args
    if written is low:
        return fact
    restated = fact.conclusion.with_args((*kept, low))
    return inferences.transport(fact, restated, [inferences.linear(eq(written, low))])


@PREDICATE.register("tail_summable")
def prove_summable(scope: Scope, formula: Term, depth: int) -> Proof:
    series = Term("series", formula.args)
    values = spelt_out(series)
    stated = [fact for fact in scope.facts if fact.conclusion.op == "tail_summable"]
    others = [_from(f, values["a"]) for f in stated if constant(f.conclusion.args[2] - values["a"]) == 0]
    attempts = [partial(leaves.conclude, scope, formula, *others)] if others else []
    attempts += [
        partial(apply_lemma, scope, "series_dominated", depth, other, g=summand(other.conclusion), **values)
        for other in others
    ]
    if depth and not is_unsampled(series):
        attempts.append(partial(_in_closed_form, scope, series, depth - 1))
        bounded = partial(apply_lemma, scope, "series_le", depth, **values)
        attempts += [partial(bounded, c=c) for c in _likely_bounds(scope, series)]
    return leaves.conclude(scope, formula, first(attempts))


@INEQUALITY.register(cost=38, levels=1, when=has_atom("series"))
def by_series(scope: Scope, goal: Inequality, depth: int) -> Proof:
    present = [atom for atom in atoms(goal.term) if atom.op == "series"]
    attempts = [partial(_bound, scope, goal, atom, depth) for atom in present]
    if len(present) == 2 and present[0].args[2] is present[1].args[2]:
        attempts.insert(0, partial(_compare, scope, goal, present, depth))
    return first(attempts)


def _compare(scope: Scope, goal: Inequality, pair: list[Term], depth: int) -> Proof:
    weights, rest = or_stuck(combination(goal.term, pair))
    c, d = weights.values()
    f, g = map(summand, pair)
    fact = apply_lemma(scope, "series_combination_nonneg", depth, c=c, d=d, f=f, g=g, a=pair[0].args[2])
    return leaves.conclude(scope, goal.formula, fact, prove(scope, goal.about(rest), depth))


def _bound(scope: Scope, goal: Inequality, series: Term, depth: int) -> Proof:
    if ("series", series) in scope.used:
        raise Stuck
    values = spelt_out(series)

    def with_fact(fact: Proof) -> Proof:
        return prove(scope.knowing(inferences.parts(fact), mark=("series", series)), goal.formula, depth)

    with suppress(Stuck):
        return with_fact(_in_closed_form(scope, series, depth))
    weights, rest = or_stuck(combination(goal.term, [series]))
    if establish_sign(scope, weights[series], 0, strict=False) > 0:
        partial_sum = partial(apply_lemma, scope, "sum_le_series", depth, **values)
        return first(partial(lambda k: with_fact(partial_sum(n=values["a"] + k)), k) for k in (0, 3, 10))
    target = tidy(-rest / weights[series])
    bound = target if not goal.strict else tidy(target - app("abs", target) / 1000)
    return with_fact(apply_lemma(scope, "series_le", depth, c=bound, **values))
