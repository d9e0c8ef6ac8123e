"""Integrals: by an antiderivative that is checked by differentiating it, and by comparing integrands."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.normal import equation_for, opened, simplified, spelt_out, summand
from pacsym.prover.goals import Inequality, apply_lemma, by_cases, first, prove
from pacsym.prover.state.registry import DEEP, EQUATION, INEQUALITY, PREDICATE, REWRITE, has_atom
from pacsym.prover.state.scope import Scope, is_unsampled, negation
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    combination,
    gap,
    nested_atoms,
    replace,
    summands,
    tidy,
    total,
)
from pacsym.prover.tactics.antiderivatives import antiderivative
from pacsym.prover.tactics.limits import limit_of
from pacsym.prover.tactics.monotonicity import by_derivative, differentiable
from pacsym.prover.tactics.series import with_values
from pacsym.terms.logic import le, lt
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import ZERO, Term, app, var

_DEPTH = 1


def _primitive(scope: Scope, integral: Term) -> tuple[Term, Term]:
    x, (body,) = opened(scope, [integral])
    inside = scope.assuming(lt(integral.args[2], x), *[lt(x, high) for high in integral.args[3:]])
    primitive = simplified(inside, antiderivative(inside, body, x))
    for atom in (atom for atom in nested_atoms(primitive) if atom.op == "log" and x in atom.free):
        if any(simplified(scope, substitute(atom.args[0], {x: end})) is ZERO for end in integral.args[2:]):
            return x, _with_power(inside, primitive, atom)
    return x, primitive


def _with_power(scope: Scope, term: Term, logarithm: Term) -> Term:
    """The normal form u*exp(v*log(u)) as u^(v + 1), which has a value at an end where u is 0."""
    (base,) = logarithm.args
    held = tidy(total(part for part in summands(term) if logarithm in nested_atoms(part)))
    plain = simplified(scope, replace(held, logarithm, ZERO))
    if plain is ZERO:
        return term
    order = sum(ratio_of(plain).powers.get(factor, 0) for factor in ratio_of(base).powers)
    exponent = simplified(scope, app("log", held / plain) / logarithm + order)
    return tidy(term - held) + tidy(plain / base**order) * base**exponent


def _fundamental(scope: Scope, integrand: Term, x: Term, primitive: Term, low: Term, high: Term) -> Proof:
    smooth = differentiable(scope, primitive, x, low, high, _DEPTH)
    return by_derivative(scope, "fundamental_theorem", _DEPTH, smooth, g=integrand)


def _forwards(scope: Scope, integral: Term) -> Proof:
    return _fundamental(scope, summand(integral), *_primitive(scope, integral), *integral.args[2:])


def _backwards(scope: Scope, integral: Term) -> Proof:
    low, high = integral.args[2:]
    prove(scope, le(high, low), 0)
    reverse = _forwards(scope, integral.with_args((*integral.args[:2], high, low)))
    law = apply_lemma(scope, "integral_reverse", 0, reverse, f=summand(integral), a=high, b=low)
    return with_values(law, [reverse])


def evaluated(scope: Scope, integral: Term) -> Proof:
    """That the integral converges, and its value."""
    low = integral.args[2]
    if integral.op == "integral":
        order = le(low, integral.args[3])
        if scope.plausible(order):
            return _forwards(scope, integral)
        if scope.plausible(le(integral.args[3], low)):
            return _backwards(scope, integral)
        value = inferences.discharge(order, _forwards(scope.assuming(order), integral))
        same = inferences.discharge(negation(order), _backwards(scope.assuming(negation(order)), integral))
        return leaves.conclude(scope, value.conclusion.args[1], value, same)
    x, primitive = _primitive(scope, integral)
    end = scope.unused(var("%end"))
    partial_integral = _fundamental(scope.assuming(le(low, end)), summand(integral), x, primitive, low, end)
    facts = [inferences.for_each(end, le(low, end), part) for part in inferences.parts(partial_integral)]
    gain = primitive - substitute(primitive, {x: low})
    limit = limit_of(scope, gain, x)
    values = {"f": summand(integral), "F": function((x,), gain), "a": low, "L": limit.conclusion.args[2]}
    return apply_lemma(scope, "tail_integral_limit", _DEPTH, *facts, limit, **values)


@PREDICATE.register("integrable")
def prove_integrable(scope: Scope, formula: Term, depth: int) -> Proof:
    x, (body,) = opened(scope, [formula])
    low, high = formula.args[2:]
    try:
        ordered = prove(scope, le(low, high), min(depth, 1))
    except Stuck:
        if ("ordered", formula) not in scope.used:
            return by_cases(scope, formula, le(low, high), depth, mark=("ordered", formula))
        reverse = prove(scope, formula.with_args((*formula.args[:2], high, low)), depth)
        law = apply_lemma(scope, "integral_reverse", 0, reverse, f=summand(formula), a=high, b=low)
        return inferences.linear(formula, law)
    with suppress(Stuck):
        smooth = differentiable(scope, body, x, low, high, min(depth, 1))
        return by_derivative(scope, "integrable_of_derivative", 0, smooth, ordered)
    if ("integrating", formula) in scope.used:
        raise Stuck
    inner = scope.marked(("integrating", formula))
    return inferences.linear(formula, evaluated(inner, Term("integral", formula.args)))


@PREDICATE.register("tail_integrable")
def prove_tail_integrable(scope: Scope, formula: Term, _: int) -> Proof:
    return inferences.linear(formula, evaluated(scope, Term("tail_integral", formula.args)))


def _as_combination(term: Term) -> tuple[dict[str, Term], Term]:
    """The term as c*integral(f) + d*integral(g) from a to b, and the rest."""
    present = [atom for atom in atoms(term) if atom.op == "integral"]
    if not 0 < len(present) <= 2 or present[0].outside != present[-1].outside:
        raise Stuck
    weights, rest = or_stuck(combination(term, present))
    one, other = present[0], present[-1]
    factors = {"c": weights[one], "d": weights[other] * (len(present) - 1)}
    return {**factors, **spelt_out(one), "g": summand(other)}, rest


@EQUATION.register("=", cost=40, depths=DEEP)
def by_equal_integrands(scope: Scope, formula: Term, depth: int) -> Proof:
    """An equation between two integrals over one interval, whichever way round its ends are."""
    values, rest = _as_combination(gap(formula))
    low, high = values["a"], values["b"]
    level = tidy(-rest / (high - low))
    facts = []
    orders = {"integral_combination": le(low, high), "integral_combination_reversed": lt(high, low)}
    for name, order in orders.items():
        if signs.holds(scope, negation(order)):
            facts.append(signs.settle(scope, negation(order)))
        else:
            equal = apply_lemma(scope.assuming(order), name, depth - 1, k=level, **values)
            facts.append(inferences.discharge(order, equal))
    return leaves.conclude(scope, formula, *facts)


@INEQUALITY.register(cost=40, levels=1, when=has_atom("integral"))
def by_integrands(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """Compare two integrals over one interval, or one with a constant."""
    values, rest = _as_combination(goal.term)
    low, high = values["a"], values["b"]

    def with_floor(floor: Term) -> Proof:
        enough = prove(scope, goal.about(floor * (high - low) + rest), depth)
        fact = apply_lemma(scope, "integral_combination_ge", depth, k=floor, **values)
        return leaves.conclude(scope, goal.formula, fact, enough)

    return first(partial(with_floor, floor) for floor in (app("neg", 0), tidy(-rest / (high - low))))


@REWRITE.register("integral", "tail_integral")
def rewrite_integral(scope: Scope, atom: Term) -> Proof | None:
    if is_unsampled(atom.args[1]) or "evaluating" in scope.used:
        return None
    return equation_for(scope, atom, evaluated(scope.marked("evaluating"), atom))
